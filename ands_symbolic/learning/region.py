"""Choose a plan under which ``bounds.tubes`` proves a small region and a small gain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.integrate import solve_ivp

from ..bounds.arrays import Balls, Floats
from ..bounds.distance import rounded_up
from ..bounds.smooth import SmoothField
from ..bounds.tubes import Plan, Reach, TooCoarse, reach
from ..exact.errors import OutOfTime, TooLarge, Undecided
from ..exact.limits import Deadline
from ..exact.parallel import Workers
from .request import spread_points

HOPELESS = 1e12
"""A gain at which the fields would have to agree to about the last digit of a float."""

_MOMENTS = 128
_LEVELS = 14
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
    def of(cls, target: SmoothField, box: Balls, times: Sequence[float], limit: Deadline) -> Survey:
        starts = box.mid + box.rad * spread_points(target.n, 64)
        paths = np.hstack([_paths(target, starts, time, limit) for time in times])
        steps = np.repeat(times, len(starts)) / _MOMENTS
        slopes = [target.jacobian(Balls.exact(x)).mid * steps[:, None, None] for x in paths[1::2]]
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

    def scales(self, deadline: Deadline) -> Floats:
        """Units for the states in which the gain is small: a fast pendulum's orbits are round."""
        scales = np.ones(len(self.low))
        gain = self.gain(scales)
        for factor in (4, 4, 2, 2, 1.4, 1.2, 1.1, 1.05):
            for j, power in product(range(len(scales)), (1, -1)):
                deadline.check()
                trial = np.where(np.arange(len(scales)) == j, scales * factor**power, scales)
                trial = np.round(trial / trial.min(), 2)
                if (found := self.gain(trial)) < 0.8 * gain:
                    scales, gain = trial, found
        return scales


def _paths(target: SmoothField, starts: Floats, time: float, deadline: Deadline) -> Floats:
    def field(_: float, x: Floats) -> Floats:
        deadline.check()
        return target(x.reshape(starts.shape)).ravel()

    if not (defined := np.isfinite(target(starts)).all(1)).all():
        place = ", ".join(f"{x:.4g}" for x in starts[~defined][0])
        raise Undecided(f"the target is undefined or overflows near ({place:.200})")
    found = solve_ivp(field, (0, time), starts.ravel(), rtol=1e-5, atol=1e-9, dense_output=True)
    if not found.success:
        raise Undecided(
            f"a trajectory seems to blow up, or to leave the target's domain, near t = "
            f"{found.t[-1]:.3g}; take a shorter time or a smaller box"
        )
    paths: Floats = found.sol(np.linspace(0, time, _MOMENTS + 1)).T.reshape(-1, *starts.shape)
    return paths


def planned(
    target: SmoothField, box: Balls, times: Sequence[float], error: float, workers: Workers
) -> tuple[Plan, Reach]:
    """Try ever finer grids, until the proof is nearly as good as the survey or gets too long."""
    survey = Survey.of(target, box, times, workers.deadline)
    scales = survey.scales(workers.deadline)
    if not (ideal := survey.gain(scales)) < HOPELESS:
        raise Undecided(
            f"Gronwall's inequality amplifies the field's error more than {HOPELESS:g} times; "
            "take a shorter time"
        )
    size = (
        max(((survey.high - survey.low) / scales).max(), 1e-6 * np.abs(survey.high).max()) or error
    )
    margin = float(rounded_up(np.clip(1.01 * error, size / 1000, size / 20), 2))
    growth = np.maximum(survey.exponents(scales), 0).sum(0).max()
    choices = sorted({1, max(1, round(growth / 0.9))} - ({1} if growth > 6 else set()))
    sides = survey.high - survey.low + (size / 10 + 2 * margin) * scales

    def excess(found: Reach) -> float:
        """Roughly the logarithm of the factor by which the fit must be better than ideally."""
        wider = np.maximum((found.high - found.low) / sides, 1)
        return math.log(found.gain / ideal) + 4 * float(np.log(wider).sum())

    results: list[tuple[Plan, Reach]] = []
    obstacle, previous, budget = "", math.inf, math.inf
    for level in range(_LEVELS):
        width = float(rounded_up(size / (128 if target.n == 1 else 16) / 2 ** (level / 1.5), 2))
        for slices in list(choices):
            plan = Plan(scales, width, slices, margin)
            try:
                with workers.share(0.3 if results else 0.9):
                    results.append((plan, reach(target, box, times, plan, workers, budget=budget)))
            except TooCoarse as failure:
                obstacle = str(failure)
            except TooLarge as failure:
                obstacle = str(failure)
                choices.remove(slices)
            except OutOfTime:
                obstacle, choices = "the time limit passed", []
                break
        if results:
            plan, found = min(results, key=lambda result: excess(result[1]))
            choices = [slices for slices in choices if slices == plan.slices]
            next_work = found.work * 1.6 ** (target.n + 1)
            budget = _POLISH * (1 if excess(found) < 4 else 5)
            if excess(found) < 0.7 or previous - 0.4 < excess(found) < 4 or next_work > budget:
                return plan, found
            previous = excess(found)
    if not results:
        raise Undecided(f"no region for the trajectories was proved: {obstacle}")
    return plan, found
