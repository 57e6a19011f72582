"""A first guess at a periodic orbit, in floating point: follow, wait for a return, and shoot."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from ...fields.field import FloatField
from ...flows.sketch import Sketch, sketch, time_scales, with_derivative
from ...numerics.rounding import Floats
from ...runtime.errors import Undecided

_STEPS = (600, 600, 1_200, 2_400, 4_800, 9_600, 19_200)
"""The lengths of the stretches after which a return is looked for."""

FOREVER = 1e9
"""In units of the slowest time scale: a stretch then ends by its steps, or at rest."""
_AT_REST, _COLLAPSED = 1e-8, 1e-9
"""Relative extents at which a trajectory, and a loop, are within the solver's error of a point."""
_ENDS, _MOST_TURNS = 64, 16
"""The late points from which a return is sought, and the earlier passes tried for each."""
_NEAR_MISS, _CLOSED_IN, _HIT = 0.05, 1e-2, 3e-4
"""Gaps, relative to the swing: worth shooting from; on the loop; as good as none."""
_CLEARLY_LESS = 0.9
"""An earlier return replaces a later one only if its score is below this share."""
_NEWTON_STEPS, _ERRATIC_STEPS, _CONVERGED = 20, 3, 1e-5
"""After the first few, steps must shrink; after one this small, the proof can take over."""
_NEUTRAL = 1 + 1e-3
"""Above the multiplier 1 that every loop has, as floats find it."""
_PERIODS_FOLLOWED, _MOST_ROUNDS = (16, 32, 64, 128, 256), 12
"""Of the forcing: in each stretch before a return is looked for, and at most in one response."""


@dataclass(frozen=True, eq=False)
class Loop:
    point: Floats
    period: float
    stable: bool


def settle(f: FloatField, start: Floats) -> tuple[Loop, bool]:
    """A loop near the trajectory, and whether the trajectory was seen to close in on it."""
    passed, horizon = None, FOREVER * time_scales(f)[1]
    for steps in _STEPS:
        path = sketch(f, start, horizon, steps=steps)
        start = path.points[-1]
        extent = np.ptp(path.points[len(path.points) // 2 :], axis=0).max()
        if path.ending == "settled" or extent < _AT_REST * (1 + abs(start).max()):
            place = ", ".join(f"{round(x, 8) + 0:.6g}" for x in start.tolist())
            raise Undecided(f"the trajectory seems to come to rest, near ({place})")
        if path.ending != "cut":
            raise Undecided("the trajectory seems to run off to infinity")
        guess = _best_return(f, path)
        if guess and (loop := shoot(f, *guess)):
            if loop.stable and abs(loop.point - guess[0]).max() < _CLOSED_IN * extent:
                return loop, True
            passed = passed or loop
    if passed is None:
        raise Undecided("the trajectory was not seen to close up; try another start, or a period")
    return passed, False


def _best_return(f: FloatField, path: Sketch) -> tuple[Floats, float] | None:
    """A late point that the trajectory had passed closely before, and the time since then.

    A near miss after one turn must lose to a hit after two, and a hit after two to one after one.
    """
    count, best, least = len(path.times), None, math.inf
    for end in range(count - 1, count // 2, -max(1, count // (2 * _ENDS))):
        offsets = path.points[end::-1] - path.points[end]
        ahead = offsets @ f(0, path.points[end])
        for k in np.flatnonzero((ahead[1:-1] > 0) & (ahead[2:] <= 0))[:_MOST_TURNS] + 1:
            share, swings = ahead[k] / (ahead[k] - ahead[k + 1]), np.ptp(offsets[: k + 1], axis=0)
            miss = offsets[k] + share * (offsets[k + 1] - offsets[k])
            gap = (abs(miss) / (swings + swings.max() / 100)).max()
            late, early = path.times[end - k], path.times[end - k - 1]
            period = path.times[end] - late + share * (late - early)
            if gap < _NEAR_MISS and (score := (gap + _HIT) * period) < _CLEARLY_LESS * least:
                best, least = (path.points[end], period), score
    return best


def shoot(f: FloatField, point: Floats, period: float) -> Loop | None:
    """Newton's method for a closed orbit, on the plane through ``point`` across the flow."""
    n, normal, first, last = len(point), f(0, point), period, math.inf
    for count in range(_NEWTON_STEPS):
        path, monodromy = with_derivative(f, point, period)
        end = path[:, -1]
        matrix = np.block([[monodromy - np.eye(n), f(0, end)[:, None]], [normal, 0]])
        try:
            step = np.linalg.solve(matrix, np.append(point - end, 0))
        except np.linalg.LinAlgError:
            return None
        point, period, extent = point + step[:n], period + step[n], np.ptp(path, axis=1).max()
        if not (first / 2 < period < 2 * first and extent > _COLLAPSED * (1 + abs(point).max())):
            return None
        size = max(abs(step[:n]).max() / extent, abs(step[n]) / period)
        if size < _CONVERGED:
            return Loop(point, period, bool(abs(np.linalg.eigvals(monodromy)).max() < _NEUTRAL))
        if count > _ERRATIC_STEPS and size > last:
            return None
        last = size
    return None


def response(
    f: FloatField, start: Floats, forcing: float, period: float | None
) -> tuple[Floats, int, bool]:
    """A periodic response of a field whose last state is the time, and has the period ``forcing``.

    It gives the other states at t = 0, the periods of the forcing after which they return, and
    whether the trajectory was seen to close in on it. With a ``period`` it looks at the start.
    """
    x, passed = start[:-1], None
    if period is not None:
        rounds = max(1, round(period / forcing))
        if (found := _fixed_point(f, x, rounds * forcing)) is None:
            raise Undecided("none was found near this start and period")
        return found[0], rounds, False
    for count in _PERIODS_FOLLOWED:
        path = sketch(f, np.append(x, 0), count * forcing, steps=10**6, tolerance=1e-9)
        if path.ending in ("escaped", "cut"):
            raise Undecided("the trajectory seems to run off to infinity, or to leave the domain")
        x, *earlier = path.at(forcing * (count - np.arange(_MOST_ROUNDS + 1))).T[:, :-1]
        extent = np.ptp(path.points[len(path.points) // 2 :, :-1], axis=0).max()
        extent += _AT_REST / _HIT * (1 + abs(x).max())
        for rounds, before in enumerate(earlier, 1):
            if abs(before - x).max() < _NEAR_MISS * extent and (
                found := _fixed_point(f, x, rounds * forcing)
            ):
                if found[1] and abs(found[0] - x).max() < _CLOSED_IN * extent:
                    return found[0], rounds, True
                passed = passed or (found[0], rounds, False)
                if found[1]:
                    break
    if passed is None and (found := _fixed_point(f, x, forcing)):
        return found[0], 1, False
    if passed is None:
        raise Undecided("the response was not seen to repeat; try another start, or a period")
    return passed


def _fixed_point(f: FloatField, x: Floats, time: float) -> tuple[Floats, bool] | None:
    """Newton's method for states that return after this time, and whether they seem to attract."""
    last = math.inf
    for count in range(_NEWTON_STEPS):
        path, whole = with_derivative(f, np.append(x, 0), time)
        monodromy = whole[:-1, :-1]
        try:
            step = np.linalg.solve(monodromy - np.eye(len(x)), x - path[:-1, -1])
        except np.linalg.LinAlgError:
            return None
        x, size = x + step, abs(step).max() / (1 + abs(x).max())
        if size < _CONVERGED:
            return x, bool(abs(np.linalg.eigvals(monodromy)).max() < _NEUTRAL)
        if not math.isfinite(size) or (count > _ERRATIC_STEPS and size > last):
            return None
        last = size
    return None


def plain_section(path: Sketch) -> tuple[int, mpq]:
    """The last state that swings widely, and the simplest decimal near the middle of its swing."""
    swings = np.ptp(path.points, axis=0)
    j = int(np.flatnonzero(swings >= swings.max() / 4)[-1])
    middle = mpq(float(path.points[:, j].min() + swings[j] / 2))
    units = (mpq(10) ** -k for k in itertools.count(-math.ceil(math.log10(swings[j])) - 1))
    levels = (round(middle / unit) * unit for unit in units)
    return j, next(level for level in levels if abs(level - middle) <= float(swings[j]) / 4)


def rising_through(f: FloatField, path: Sketch, j: int, level: float) -> Floats | None:
    """Where state j rises through this level most quickly."""
    heights = path.points[:, j] - level
    # The loop closes only up to rounding, so its last step is taken to end at its first point.
    heights[-1] = heights[0]
    found = []
    for k in np.flatnonzero((heights[:-1] <= 0) & (heights[1:] > 0)):
        t = np.interp(0, heights[k : k + 2], path.times[k : k + 2])
        for _ in range(3):
            if (speed := f(0, x := path.at(t))[j]) > 0:
                t -= (x[j] - level) / speed
        found.append(path.at(t))
    return max(found, key=lambda x: f(0, x)[j], default=None)
