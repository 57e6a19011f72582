"""Choose a plan under which tubes, or a trap, prove a small region and a small gain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np
from gmpy2 import mpq

from ..fields.distance import rounded_up
from ..fields.field import Field
from ..fields.of_model import program_of
from ..flows import trap
from ..flows.sketch import BrokeOff, bundle
from ..flows.trap import TrapPlan
from ..flows.tubes import Reach, TooCoarse, TubePlan, reach
from ..numerics.arrays import BallArray, hull
from ..numerics.rounding import Floats
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, TooLarge, Undecided
from ..runtime.workers import Workers
from .fit.ridges import is_polynomial
from .request import spread_points
from .trap_search import trap_plans

Region: TypeAlias = tuple[tuple[mpq, mpq], ...]

HOPELESS = 1e12
"""A gain at which the fields would have to agree to about the last digit of a float."""

_NEARLY_IDEAL, _TOLERABLE, _WORTHWHILE = 0.7, 4, 0.4
"""In the logarithm of how much closer than ideally the fit must be: twice as close costs the fit
little, and 55 times is bearable if a dearer plan has just gained less than half as much again."""

_MUCH_STRETCHING = 4.5
"""The logarithm of the growth of a ball, past which tubes need very many."""
_BESIDE_A_TRAP, _QUICK_SECONDS = 0.1, 8
"""The share of the time that tubes get once a trap is proved, and the most."""
_CLOSEST_FIT = 1e-12
"""Of the size of a polynomial field."""

_MOMENTS = 128
"""At which the survey looks at each trajectory."""
_LEVELS = 24
"""Of ever finer grids."""
_POLISH = 1_500_000
"""Steps that one attempt may take to improve a region that is already proved."""


@dataclass(frozen=True, eq=False)
class Survey:
    """What some trajectories do, in floating point: the best that a proof could show."""

    low: Floats
    high: Floats
    jacobians: Floats
    """Times the signed time between moments: (moment, trajectory, i, j)."""
    steps: Floats
    """For each trajectory, the time between moments."""

    @classmethod
    def of(cls, target: Field, box: BallArray, times: Sequence[float]) -> Survey:
        starts = box.mid + box.rad * spread_points(target.n, 64)
        paths = np.hstack([_paths(target, starts, time) for time in times])
        steps = np.repeat(times, len(starts)) / _MOMENTS
        slopes = [target.floats.jacobian(0, x.T) * steps[:, None, None] for x in paths[1::2]]
        if not np.isfinite(slopes).all():
            raise Undecided("the target is not smooth along some trajectories")
        return cls(paths.min((0, 1)), paths.max((0, 1)), 2 * np.array(slopes), 2 * np.abs(steps))

    def exponents(self, scales: Floats) -> Floats:
        """The logarithmic norm times the step, for each moment and trajectory."""
        scaled = self.jacobians * scales / scales[:, None]
        exponents: Floats = np.linalg.eigvalsh(scaled + scaled.mT)[..., -1] / 2
        return exponents

    def gain(self, scales: Floats) -> float:
        gains, largest = np.zeros_like(self.steps), 0.0
        for z in self.exponents(scales) + 1e-200:
            gains = gains * np.exp(z) + self.steps * np.expm1(z) / z
            largest = max(largest, gains.max())
        return float(largest * scales.max())

    def scales(self) -> Floats:
        """Units for the states in which the gain is small: a fast pendulum's orbits are round."""
        scales = np.ones(len(self.low))
        gain = self.gain(scales)
        for factor in (4, 4, 2, 2, 1.4, 1.2, 1.1, 1.05):
            for j, power in product(range(len(scales)), (1, -1)):
                spend()
                trial = np.where(np.arange(len(scales)) == j, scales * factor**power, scales)
                trial = np.round(trial / trial.min(), 2)
                if (found := self.gain(trial)) < 0.8 * gain:
                    scales, gain = trial, found
        return scales


def _paths(target: Field, starts: Floats, time: float) -> Floats:
    if not (defined := np.isfinite(target.floats.at_rows(starts)).all(1)).all():
        place = ", ".join(f"{x:.4g}" for x in starts[~defined][0])
        raise Undecided(f"the target is undefined or overflows near ({place:.200})")
    try:
        return bundle(
            target.floats, starts, np.full(len(starts), time), _MOMENTS, rtol=1e-5, atol=1e-9
        )
    except BrokeOff as failure:
        raise Undecided(
            f"a trajectory seems to blow up, or to leave the target's domain, near t = "
            f"{failure.share * time:.3g}; take a shorter time or a smaller box"
        ) from None


def _singularity(target: Field, box: BallArray) -> str:
    """A point of the box where the target is not smooth, which samples would miss; "" if none."""
    centres, radii = box.mid[None], box.rad.copy()
    for step in range(30 * target.n):
        slopes = target.cells.jacobian(BallArray.exact(centres).widened(radii))
        centres = centres[~np.isfinite(slopes.rad).all((1, 2))][:64]
        if not len(centres):
            return ""
        radii[step % target.n] /= 2
        shift = radii * (np.arange(target.n) == step % target.n)
        centres = np.vstack([centres - shift, centres + shift])
    return ", ".join(f"{x:.4g}" for x in np.round(centres[0] / box.rad, 6) * box.rad + 0.0)


def stated(target: Field, reached: Reach) -> tuple[Region, mpq]:
    """The region and the gain in short decimals, with room for another machine's rounding when it
    checks them. The room is less if it would take in the edge of the target's domain."""
    for parts in (1e2, 1e3, 1e4, 1e6):
        sides = []
        for low, high in zip(reached.low.tolist(), reached.high.tolist(), strict=True):
            unit = mpq(10) ** int(np.floor(np.log10((high - low) / parts)))
            sides.append(((mpq(low) // unit - 1) * unit, (mpq(high) // unit + 2) * unit))
        if not (place := _singularity(target, hull(tuple(sides)))):
            return tuple(sides), rounded_up(1.01 * reached.gain)
    raise Undecided(
        f"the target must be smooth on a box around all its trajectories, and is not near "
        f"({place}); take a shorter time or a smaller box"
    )


def planned(
    target: Field, box: BallArray, times: Sequence[float], error: float, workers: Workers
) -> tuple[TubePlan | TrapPlan, Reach]:
    """Tubes; but where a polynomial field stretches them much, a trap unless they are quick."""
    if place := _singularity(target, box):
        raise Undecided(f"the target is undefined, not smooth or too large near ({place})")
    survey = Survey.of(target, box, times)
    scales = survey.scales()
    if not survey.gain(scales) < HOPELESS:
        raise Undecided(
            f"Gronwall's inequality amplifies the field's error more than {HOPELESS:g} times; "
            "take a shorter time"
        )
    by_tubes = partial(_by_tubes, target, box, times, error, workers, survey, scales)
    stretches = np.maximum(survey.exponents(scales), 0).sum(0).max() > _MUCH_STRETCHING
    suits = target.n <= trap.MAX_STATES and is_polynomial(program_of(target)) and min(times) > 0
    found = _by_trap(target, box, times, error, survey, scales) if stretches and suits else None
    if found is None:
        return by_tubes()
    with suppress(Undecided), current().share(_BESIDE_A_TRAP, most=_QUICK_SECONDS).enforced():
        found = min(found, by_tubes(), key=lambda planned: planned[1].gain)
    return found


def followed(
    target: Field,
    box: BallArray,
    times: Sequence[float],
    plan: TubePlan | TrapPlan,
    workers: Workers,
) -> Reach:
    if isinstance(plan, TrapPlan):
        return trap.trapped(target, box, times, plan)
    return reach(target, box, times, plan, workers)


def _by_trap(
    target: Field,
    box: BallArray,
    times: Sequence[float],
    error: float,
    survey: Survey,
    scales: Floats,
) -> tuple[TubePlan | TrapPlan, Reach] | None:
    """The first whose gain leaves the fit a goal that doubles can reach."""
    swept = BallArray.between(survey.low, survey.high)
    margin = float(rounded_up(min(1.01 * error, swept.rad.max() / 100), 2))
    points = swept.mid + swept.rad * spread_points(target.n, 64)
    speed = np.abs(target.floats.at_rows(points)).max()
    slopes = target.floats.jacobian(0, points.T)
    # One logarithmic norm serves the whole box, so the scales are chosen for the worst point.
    worst = replace(survey, jacobians=slopes[None] * times[0], steps=np.full(len(points), times[0]))
    scales = min(scales, worst.scales(), key=worst.gain)
    with suppress(OutOfTime), current().share(0.25).enforced():
        for plan in trap_plans(target, box, swept, times[0], scales, margin):
            with suppress(TooCoarse):
                found = trap.trapped(target, box, times, plan)
                return (plan, found) if margin / found.gain > _CLOSEST_FIT * speed else None
    return None


def _by_tubes(
    target: Field,
    box: BallArray,
    times: Sequence[float],
    error: float,
    workers: Workers,
    survey: Survey,
    scales: Floats,
) -> tuple[TubePlan | TrapPlan, Reach]:
    """Try ever dearer plans, until the proof is nearly as good as the survey or gets too long."""
    ideal = survey.gain(scales)
    size = max(((survey.high - survey.low) / scales).max(), 1e-6 * np.abs(survey.high).max())
    size = size if size > 1e-100 else error
    margin = float(rounded_up(np.clip(1.01 * error, size / 1000, size / 20), 2))
    sides = survey.high - survey.low + (size / 10 + 2 * margin) * scales

    def excess(found: Reach) -> float:
        """Roughly the logarithm of the factor by which the fit must be better than ideally."""
        wider = np.maximum((found.high - found.low) / sides, 1)
        return math.log(found.gain / ideal) + 4 * float(np.log(wider).sum())

    plans = _plans(survey, box, TubePlan(scales, size, 1, margin))
    best: tuple[TubePlan, Reach] | None = None
    obstacle, previous, max_work = "the trajectories spread too fast", math.inf, math.inf
    while plans:
        balls, plan = plans.pop(0)
        try:
            with current().share(0.3 if best else 0.6).enforced():
                found = reach(target, box, times, plan, workers, max_work=max_work)
        except (TooCoarse, TooLarge) as failure:
            obstacle = str(failure)
            if isinstance(failure, TooLarge):
                plans = [other for other in plans if other[1].slices != plan.slices]
            continue
        except OutOfTime:
            obstacle = "that takes more than its share of the time limit"
            break
        if excess(found) < previous:
            best = plan, found
        if excess(found) < _NEARLY_IDEAL or previous - _WORTHWHILE < excess(found) < _TOLERABLE:
            break
        previous = min(previous, excess(found))
        max_work = _POLISH * (1 if previous < _TOLERABLE else 5)
        affordable = balls * max_work / found.work / 1.5
        plans = [p for p in plans if p[1].slices == plan.slices and p[0] <= affordable]
    if best is None:
        raise Undecided(f"no region for the trajectories was proved: {obstacle}")
    return best


def _plans(survey: Survey, box: BallArray, coarsest: TubePlan) -> list[tuple[float, TubePlan]]:
    """Plans that may work, each with roughly its number of balls, the fewest first.

    In one slice only the box is covered, but with balls so small that they may grow all the way.
    In several, the balls are larger, and cover all that the trajectories reach.
    """
    scales, size = coarsest.scales, coarsest.width
    growth = np.maximum(survey.exponents(scales), 0).sum(0).max()
    start, swept = 2 * box.rad / scales, (survey.high - survey.low) / scales
    plans = []
    for level in range(_LEVELS):
        width = float(rounded_up(size / (128 if len(box) == 1 else 16) / 2 ** (level / 1.5), 2))
        # A wide margin blurs the Jacobian as large balls do, so it shrinks with them.
        margin = min(coarsest.margin, float(rounded_up(max(width / 2, size / 1000), 2)))
        plan = replace(coarsest, width=width, margin=margin)
        balls = float(np.maximum(1, start / width).prod())
        if np.clip(start.max(), width / 64, width) * np.exp(growth) < size:
            plans.append((balls, plan))
        if (slices := round(growth / 0.9)) > 1:
            balls += float((1 + swept / width).prod())
            plans.append((balls, replace(plan, slices=slices)))
    return sorted(plans, key=lambda pair: pair[0])
