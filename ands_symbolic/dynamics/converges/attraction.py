"""Whether a cycle that ``cycle`` has proved is the limit of given starts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ...exact.points import Box
from ...fields.numeric import to_float
from ...fields.of_model import field_of
from ...flows.limits.arrival import Approach
from ...flows.limits.claim import RESTS_ON, ConvergenceClaim, Fate
from ...flows.limits.orbits import AttractingCycle
from ...model.verdict import Verdict
from ...numerics.arrays import BallArray, arithmetic
from ...runtime.errors import Undecided
from ...runtime.workers import Workers, one_blas_thread
from ..cycle.question import Cycle
from .atlas import Atlas
from .routes import route
from .search import LimitSearch, Parted


def attracts(cycle: Cycle, boxes: Sequence[Box]) -> Verdict:
    """Whether every trajectory from each of the boxes tends to it; or ``Undecided``."""
    answer = partial(Verdict, rests_on=tuple(dict.fromkeys(cycle.rests_on + RESTS_ON)))
    if cycle._asked is None or cycle._asked.inputs or cycle._forcing_period:
        raise Undecided("convergence to a cycle under inputs is not decided")
    whole = field_of(cycle._asked.model, "attracts")
    atlas = Atlas(whole)
    with one_blas_thread(), Workers() as workers:
        target = Fate(ConvergenceClaim(whole, None), _gated(cycle, atlas))
        for box in boxes:
            try:
                fate = LimitSearch(ConvergenceClaim(whole, box), {None: atlas}).run(workers)
            except Parted as parted:
                return answer(status="refuted", reason=f"{parted}.")
            if fate.limit is not target.limit:
                with arithmetic():
                    if fate.differs_from(target):
                        return answer(status="refuted", reason=f"{fate.statement()}.")
                raise Undecided("a limit could not be told apart from this cycle")
    return answer(status="proved", reason="every trajectory from these starts tends to the cycle.")


def _gated(cycle: Cycle, atlas: Atlas) -> AttractingCycle:
    """The same orbit, since its own point is carried to the gate."""
    if cycle._asked and cycle._section and cycle.period and cycle.stable and not cycle.conserved:
        j, level = cycle._asked.model.states.index(cycle._section[0]), cycle._section[1]
        with arithmetic():
            point = BallArray.of_arb([x.ball() for x in cycle.point])
            found = atlas.cycle_at(point.mid, j, to_float(level), float(cycle.period))
        course = ConvergenceClaim(atlas.field, None).course
        if found is not None and route(Approach(course, point, found), ()) is not None:
            atlas.limits.append(found)
            return found
    raise Undecided("the cycle is not shown to attract all starts near it")
