"""Trajectories in floating point, for pictures and for first guesses. Nothing here is proved."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import sparse
from scipy.integrate import LSODA, OdeSolution, solve_ivp

from ..fields.field import FloatField
from ..numerics.rounding import Floats
from ..runtime.budget import spend
from ..runtime.errors import Undecided
from ..runtime.turn import Lock, exclusive

_ONE_LSODA = Lock()
"""In older releases of SciPy, LSODA keeps the state of one problem for the whole process."""

_FRACTIONS = np.arange(1, 4) / 3
"""Of a step, at which a point is kept, so that the curve looks smooth."""

_FEW_STATES = 10
"""Up to here LSODA follows the derivative too. On a stiff system it factors n^4 entries."""

_STIFF, _PROBED_STARTS = 2000, 4
"""A stiff solver pays if the time is this many of the fastest decay, at one of these starts."""


class BrokeOff(Undecided):
    """The steps shrank to nothing, after this ``share`` of the time."""

    def __init__(self, share: float) -> None:
        super().__init__("a trajectory could not be followed in floating point")
        self.share = share


@dataclass(frozen=True, eq=False)
class Sketch:
    times: Floats
    """In the order of travel; several to each step of the solver."""
    points: Floats
    """One row for each time."""
    at: Callable[[Any], Floats]
    ending: Literal["arrived", "settled", "escaped", "cut"]
    """At the time asked for; at rest; beyond the reach; or out of steps."""


@contextmanager
def _unwarned() -> Iterator[None]:
    """LSODA warns of a failure that its status shows too."""
    with warnings.catch_warnings():  # noqa: TID251
        warnings.filterwarnings("ignore", "lsoda: ")
        yield


@_ONE_LSODA.held()
@exclusive(_unwarned)
def sketch(
    f: FloatField,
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


def with_derivative(f: FloatField, point: Floats, time: float) -> tuple[Floats, Floats]:
    """The states on the way, one in each column, and the derivative of the last by the first."""
    n = len(point)

    def linearised(t: float, y: Floats) -> Floats:
        spend()
        return np.append(f(t, y[:n]), f.jacobian(t, y[:n]) @ y[n:].reshape(n, n))

    def blocks(t: float, y: Floats) -> Any:
        """The derivative of ``linearised``, but for the second derivatives of f."""
        jacobian = f.jacobian(t, y[:n])
        return sparse.block_diag([jacobian, sparse.kron(jacobian, sparse.eye(n), "csc")], "csc")

    solver: dict[str, Any] = {"method": "LSODA" if n <= _FEW_STATES else "DOP853"}
    if n > _FEW_STATES and _is_stiff(f, point[None], np.array([time])):
        solver = {"method": "BDF", "jac": blocks}
    with _ONE_LSODA.held(), np.errstate(all="ignore"):
        y = np.append(point, np.eye(n))
        path = solve_ivp(linearised, (0, time), y, rtol=1e-11, atol=1e-13, **solver).y
    return path[:n], path[n:, -1].reshape(n, n)


def bundle(
    f: FloatField, starts: Floats, times: Floats, parts: int, *, rtol: float, atol: float | Floats
) -> Floats:
    """From each row of ``starts`` for its own time, in equal parts: (moment, trajectory, state)."""

    def together(_: float, x: Floats) -> Floats:
        spend()
        return (times[:, None] * f.at_rows(x.reshape(starts.shape))).ravel()

    each = np.broadcast_to(atol, starts.shape).ravel()
    solve = partial(
        solve_ivp, together, (0, 1), starts.ravel(), rtol=rtol, atol=each, dense_output=True
    )
    if _is_stiff(f, starts[:_PROBED_STARTS], times[:_PROBED_STARTS]):
        band = starts.shape[1] - 1  # no trajectory reads another
        with _ONE_LSODA.held(), exclusive(_unwarned):
            found = solve(method="LSODA", lband=band, uband=band)
        if not np.isfinite(found.y).all():
            raise BrokeOff(found.t[np.isfinite(found.y).all(axis=0)][-1])
    else:
        found = solve()
    if not found.success or found.sol is None:
        raise BrokeOff(found.t[-1])
    return np.asarray(found.sol(np.linspace(0, 1, parts + 1))).T.reshape(-1, *starts.shape)


def _is_stiff(f: FloatField, starts: Floats, times: Floats) -> bool:
    with np.errstate(all="ignore"):
        jacobians = times[:, None, None] * f.jacobian(0.0, starts.T)
        if not _STIFF < np.abs(jacobians).sum(axis=2).max(initial=0) < np.inf:
            return False
    return bool(np.linalg.eigvals(jacobians).real.min() < -_STIFF)


def time_scales(f: FloatField) -> tuple[float, float]:
    """Rough times in which the quickest and the slowest motions happen."""
    rates = np.concatenate(f.rough_rates())
    rates = rates[rates > 1e-14 * rates.max()] if rates.any() else np.ones(1)
    return float(1 / rates.max()), float(1 / rates.min())


def saturation(f: FloatField) -> float:
    """About how far the units can drive a leaky state."""
    return time_scales(f)[1] * float(f.rough_rates()[1].max())
