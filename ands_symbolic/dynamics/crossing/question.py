"""A proof that planar visible trajectories cross, so that a pair is no dynamical system.

Example 1 has a trajectory that crosses itself, and Example 2 two that meet at a nonzero angle. Of a
smooth system with more than two states, or with a drive, the first two states are visible.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from flint import arb

from ...exact import points
from ...exact.balls import enclose, precision
from ...exact.enclosure import Enclosure
from ...exact.functions import require
from ...exact.real import Scalar
from ...exact.writing import text
from ...fields.numeric import to_float
from ...flows.meeting import Meeting, Strayed, meeting_of
from ...flows.records import Asked, written_box
from ...flows.taylor.layered.step import Singular
from ...model.enclosures import enclosures, shown, vector_json, vector_text
from ...model.pair import Pair
from ...model.representation import Representation
from ...model.result import BALL_ARITHMETIC, KRAWCZYK, Json
from ...model.system import SmoothSystem
from ...model.verdict import Verdict
from ...numerics.boxes import BallVector, places, width
from ...numerics.krawczyk import isolate
from ...runtime.budget import Budget, Progress, long_call
from ...runtime.errors import BadInput, Undecided
from ...runtime.options import checked_digits
from .search import Curve, guesses

_MOST_ATTEMPTS = 6
"""Guessed crossings that are handed to the Krawczyk test."""

_GUESS_BITS = 64
"""For an orbit that only gives floats."""
_GUARD, _GRAZING_GUARD, _SHARPENINGS = 16, 160, 4
"""Bits lost at an ordinary angle and at a tiny one, and the tries at reaching the digits asked."""
_LEAST_REACH = 1e-3
"""Gives Newton's method room around a guess at time 0."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Crossing(Verdict):
    """The claim that two passages through ``point`` have velocities that are not parallel."""

    times: tuple[Enclosure, ...] = ()
    """The two times, each counted from the start of its own trajectory."""
    point: tuple[Enclosure, ...] = ()
    velocities: tuple[tuple[Enclosure, ...], ...] = ()
    cross_product: Enclosure | None = None
    """Of the first velocity with the second. It excludes 0."""
    angle: Enclosure | None = None
    """Between the velocities, in radians from 0 to π."""
    digits: int = 15
    rests_on: tuple[str, ...] = (KRAWCZYK, BALL_ARITHMETIC)
    _asked: Asked | None = field(default=None, compare=False)
    _restart: Scalar | None = None

    def evidence(self) -> tuple[str, Json]:
        if self._asked is None:
            return super().evidence()
        restart = None if self._restart is None else text(self._restart)
        zero = written_box([t.ball() for t in self.times])
        return "crossing", self._asked.to_json() | {"restart": restart, "zero": zero}

    def details(self) -> Json:
        digits = shown(self.digits)
        return {
            "times": vector_json(self.times, self.digits) or None,
            "point": vector_json(self.point, self.digits) or None,
            "velocities": [vector_json(v, self.digits) for v in self.velocities] or None,
            "cross_product": self.cross_product and self.cross_product.to_json(digits),
            "angle": self.angle and self.angle.to_json(digits),
        }

    def lines(self) -> list[str]:
        if self.angle is None:
            return []
        return [
            "at the times " + " and ".join(t.text(shown(self.digits)) for t in self.times),
            f"at the point {vector_text(self.point, self.digits)}",
            f"at the angle {self.angle.text(shown(self.digits))} radians",
        ]


@long_call
def crossing(
    pair: Representation | Pair | SmoothSystem,
    start: Any,
    other: Any = None,
    *,
    restart: Any = None,
    time: Any = None,
    inputs: Mapping[Any, Any] | None = None,
    digits: int = 15,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Crossing:
    """Prove that the visible trajectory from ``start`` crosses itself; finding none is unknown.

    With ``other``, prove that it crosses the trajectory from there. With ``restart`` = T, the
    other start is exactly φ^T(start), as in Example 2. The search covers -``time`` to ``time``.
    Of a ``SmoothSystem``, or a network with ``inputs``, the first two states are the visible ones.

    >>> example = Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1])
    >>> found = crossing(example, "1/10,-1/20", digits=4)
    >>> found.status, [round(float(t), 4) for t in found.times]
    ('proved', [0.1505, 2.856])
    """
    budget, digits = Budget(timeout, progress), checked_digits(digits)
    if other is not None and restart is not None:
        raise BadInput("both a second start and a restart are given; keep one of them")
    restart = None if restart is None else points.number(restart, "the restart")
    if time is not None:
        time = points.number(time, "the time")
        require(time, ">", "the time to search must be positive, not {}")
    given = [x for x in (start, other) if x is not None]
    system = meeting_of(pair, given, restart, inputs)
    if system is None:
        kind = "a planar autonomous system" if isinstance(pair, SmoothSystem) else "an A-NDS"
        reason = f"none was sought: this is {kind}, and the trajectories of those never cross"
        return Crossing(status="unknown", reason=reason, rests_on=())
    try:
        with budget.enforced():
            found = _search(system, time, digits)
            starts = tuple(points.point(x, pair.n, "the start") for x in given)
            return replace(found, _asked=Asked(pair, starts, inputs), _restart=restart)
    except Undecided as error:
        return Crossing(status="unknown", reason=f"no crossing was proved: {error}", rests_on=())


def _search(system: Meeting, time: Scalar | None, digits: int) -> Crossing:
    if system.restart is not None:
        # The two meet at the restart by construction, however small the angle there may be.
        for guard in (_GUARD, _GRAZING_GUARD):
            with precision(4 * guard):
                known = [enclose(system.restart), arb(0)]
            if (found := prove(system, known, digits, guard)) is not None:
                return found
    f, span = system.field.floats, None if time is None else to_float(time)
    orbits = system.orbits(_GUESS_BITS)[: 1 if system.is_single else 2]
    starts = (np.array(list(map(float, orbit.state(arb(0))))) for orbit in orbits)
    curves = [Curve.of(f, u, span) for u in starts]
    for guess in itertools.islice(guesses(curves[0], curves[-1]), _MOST_ATTEMPTS):
        if (found := prove(system, list(map(arb, guess)), digits)) is not None:
            return found
    low, high = max(c.times[0] for c in curves), min(c.times[-1] for c in curves)
    raise Undecided(f"none was found between the times {low:.3g} and {high:.3g}")


def prove(system: Meeting, guess: BallVector, digits: int, guard: int = _GUARD) -> Crossing | None:
    """The crossing that Newton's method finds from a guess at the two times, if it is proved."""
    system.reach = 2 * max(abs(float(t)) for t in guess) + _LEAST_REACH
    wanted = places(digits)
    bits = wanted
    for _ in range(_SHARPENINGS):
        try:
            times = isolate(system, guess, bits + guard, guard)
        except (Strayed, Singular):
            return None
        if times is None:
            return None
        point = system.states(times, bits + guard)[0][:2]
        v, w = system.velocities(times, bits + guard)
        with precision(system.field.working(point, 2 * bits + guard)):
            area = v[0] * w[1] - v[1] * w[0]
            angle = arb.atan2(abs(area), v[0] * w[0] + v[1] * w[1])
        distinct = not system.is_single or times[0] < times[1]
        transversal = area > 0 or area < 0
        if distinct and transversal and width([*point, *v, *w, area, angle]) <= -wanted:
            subject = "trajectory crosses itself" if system.is_single else "trajectories cross"
            so = (
                "so the pair does not produce" if system.pair else "so the first two states are not"
            )
            return Crossing(
                status="proved",
                reason=f"the visible {subject} at a nonzero angle, {so} a dynamical system",
                times=enclosures(times),
                point=enclosures(point),
                velocities=(enclosures(v), enclosures(w)),
                cross_product=Enclosure.of(area),
                angle=Enclosure.of(angle),
                digits=digits,
            )
        guess, bits = times, 2 * bits
    return None
