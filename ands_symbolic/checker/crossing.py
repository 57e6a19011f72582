"""Confirm a crossing by one Krawczyk test, on the two times that its certificate gives."""

from __future__ import annotations

from ..exact import points
from ..exact.enclosure import Enclosure
from ..exact.writing import brief
from ..flows.meeting import meeting_of
from ..model.result import BALL_ARITHMETIC, KRAWCZYK, Json, shortened
from ..numerics.krawczyk import krawczyk
from .claim import Claim, Rejected, confirm, field
from .isolated import asked_in, box_in, named

_DIGITS = 10
"""In the claim."""


def check(certificate: Json) -> Claim:
    confirm(certificate["verdict"] == "proved", "a crossing is never refuted")
    asked, restart = asked_in(certificate), None
    if certificate.get("restart") is not None:
        restart = points.number(field(certificate, "restart", str), "the restart")
    confirm(len(asked.starts) + (restart is not None) <= 2, "it has more than two trajectories")
    system = meeting_of(asked.model, list(asked.starts), restart, asked.inputs)
    if system is None:
        raise Rejected("trajectories of this model never cross")
    # The test also shows that the derivative, which is the two velocities, is invertible.
    times = krawczyk(system, *box_in(certificate, 2))
    if times is None:
        raise Rejected("its box is not shown to hold the times of a crossing")
    starts = [f"({', '.join(shortened(list(map(brief, x))))})" for x in asked.starts]
    if restart is not None:
        starts.append(f"where that is at t = {brief(restart)}")
    other = f"the one from {starts[1]}" if starts[1:] else "itself"
    when = " and ".join(Enclosure.of(t).text(_DIGITS) for t in times)
    return Claim(
        f"the visible trajectory of {named(asked)} from {starts[0]} crosses {other} at a nonzero "
        f"angle, at the times {when}.",
        (KRAWCZYK, BALL_ARITHMETIC),
    )
