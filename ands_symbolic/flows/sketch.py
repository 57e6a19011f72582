"""Trajectories in floating point, for pictures and for first guesses. Nothing here is proved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.integrate import LSODA, OdeSolution

from ..fields.numeric import NumpyField
from ..numerics.rounding import Floats
from ..runtime.budget import spend
from ..runtime.turn import Lock

ONE_LSODA = Lock()
"""In older releases of SciPy, LSODA keeps the state of one problem for the whole process."""

_FRACTIONS = np.arange(1, 4) / 3


@dataclass(frozen=True, eq=False)
class Sketch:
    times: Floats
    """In the order of travel; several to each step of the solver."""
    points: Floats
    """One row for each time."""
    at: Callable[[Any], Floats]
    ending: Literal["arrived", "settled", "escaped", "cut"]
    """At the time asked for; at rest; beyond the reach; or out of steps."""


@ONE_LSODA.held()
def sketch(
    f: NumpyField,
    start: Floats,
    until: float,
    *,
    steps: int = 20_000,
    reach: float = 1e30,
    tolerance: float = 1e-10,
) -> Sketch:
    """Follow a trajectory from time 0, forward or backward, while it is within ``reach`` of 0."""
    solver = LSODA(f, 0.0, start, until, rtol=tolerance, atol=tolerance / 100, jac=f.jacobian)
    pieces: list[Any] = []
    knots, times, points = [0.0], [np.zeros(1)], [start[None, :]]
    ending: Any = "cut"
    while len(pieces) < steps and ending == "cut":
        spend()
        before = solver.y.copy()
        with np.errstate(all="ignore"):
            solver.step()
        if solver.status == "failed" or solver.t == knots[-1] or not np.isfinite(solver.y).all():
            break
        pieces.append(solver.dense_output())
        times.append(knots[-1] + (solver.t - knots[-1]) * _FRACTIONS)
        points.append(pieces[-1](times[-1]).T)
        knots.append(solver.t)
        size = abs(solver.y).max()
        if size > reach:
            ending = "escaped"
        elif solver.status == "finished":
            at_rest = abs(solver.y - before).max() <= 100 * tolerance * (1 + size)
            ending = "settled" if at_rest else "arrived"
    at = OdeSolution(knots, pieces) if pieces else lambda t: np.multiply.outer(start, t * 0 + 1)
    return Sketch(np.concatenate(times), np.concatenate(points), at, ending)


def time_scales(f: NumpyField) -> tuple[float, float]:
    """Rough times in which the quickest and the slowest motions happen."""
    leaks = abs(np.linalg.eigvals(f.L))
    rates = np.concatenate([leaks, _drives(f)])
    rates = rates[rates > 1e-14 * rates.max()] if rates.any() else np.ones(1)
    return float(1 / rates.max()), float(1 / rates.min())


def saturation(f: NumpyField) -> float:
    """About how far the units can drive a leaky state."""
    return time_scales(f)[1] * float(_drives(f).max())


def _drives(f: NumpyField) -> Floats:
    drives: Floats = abs(f.weights).sum(axis=1) + abs(f.bias)
    return drives
