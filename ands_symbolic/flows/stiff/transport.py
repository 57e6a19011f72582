"""How a step carries errors: (S4) to (S7) of docs/methods/stiff.md.

The step is cut into cells, on each of which the field's derivative lies in a ball matrix. The
transition over a tiny part of a cell is squared until it covers the cell. Each entry keeps its
own radius, so a fast row's large uncertainty dies with its large decay, and reaches no slow row.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...fields.functions import smooth_function
from ...fields.layered_arrays import ArrayAffine, LayeredCells
from ...fields.program import PRODUCT
from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats, slack, upward
from ...runtime.budget import spend
from .chebyshev import on_cells
from .collocation import TooLong
from .residual import on_states

_FIRST_BITS = 5
"""Squaring starts from a time in which no row of the derivative sums to more than 2^-this."""
_WORTH_TURNING = 1.0
"""Bits for each large row, by which the rows must be larger than the singular values for another
basis to be worth it. Those of a random matrix are larger by 0.72."""
_MOST_SKEW = 1e4
"""Of a basis: its condition number."""
_MOST_GROWTH = 2.0**90
"""Of an error in one step, which keeps the set of errors within the range of doubles."""


@dataclass(frozen=True, eq=False)
class StepBasis:
    """Coordinates η = forward·δ, in which only as many rows are fast as have to be."""

    forward: Floats
    back: BallArray
    """Holds the inverse."""

    @classmethod
    def of(cls, jacobian: Floats) -> StepBasis:
        """The states themselves, if each is fast or slow. Else the slow coordinates are those
        that the fast terms leave alone, and the fast ones those that the fast terms read."""
        n = len(jacobian)
        if not np.isfinite(np.vdot(jacobian, jacobian)):
            raise TooLong
        left, values, right = np.linalg.svd(jacobian)
        rows = np.linalg.norm(jacobian, axis=1)
        if np.log2((1 + rows) / (1 + values)).sum() <= _WORTH_TURNING * (1 + (rows > 1).sum()):
            return cls(np.eye(n), BallArray.exact(np.eye(n)))
        fast = 1 + int(np.diff(np.log2(1 + values)).argmin())
        forward = np.vstack([right[:fast], left.T[fast:]])
        if not np.linalg.cond(forward) < _MOST_SKEW:
            forward = left.T
        # If X·forward = I - E with ‖E‖ <= e <= 1/2, the inverse is within 2e·max|X| of X.
        back = np.linalg.inv(forward)
        off = float((BallArray.exact(back) @ forward - np.eye(n)).total(1).max())
        if not off <= 1 / 2:
            raise TooLong
        return cls(forward, BallArray.exact(back).widened(upward(2 * off * np.abs(back).max())))


def derivatives(
    program: LayeredCells, x: BallArray, tube: float, basis: StepBasis, cells: int
) -> BallArray:
    """forward·DX·back, within ``tube`` of x in each coordinate: (cell, row, column)."""
    n = program.n
    # Of a state, ``values`` holds only the offset from its polynomial.
    values = BallArray(np.zeros((cells, n)), np.full((cells, n), tube))
    gradients = basis.back.rearranged(lambda a: np.broadcast_to(a, (cells, n, n)))

    def at(m: ArrayAffine) -> BallArray:
        return on_cells(on_states(m, x), cells) + values[:, m.columns] @ m.weights.T + m.bias

    for function, maps in program.layers:
        spend()
        u, du = list(map(at, maps)), [m.weights @ gradients[:, m.columns] for m in maps]
        if function == PRODUCT:
            units, gained = u[0] * u[1], du[0] * u[1][:, :, None] + du[1] * u[0][:, :, None]
        else:
            both = smooth_function(function).coefficients(u[0], 1)
            units, gained = both[0], du[0] * both[1][:, :, None]
        values = BallArray.joined([values, units], 1)
        gradients = BallArray.joined([gradients, gained], 1)
    # The basis meets the weights first, so that fast terms cancel before they become wide.
    outputs = program.outputs
    return (BallArray.exact(basis.forward) @ outputs.weights) @ gradients[:, outputs.columns]


class _Passage(NamedTuple):
    """For a stack of time spans: each transition matrix over the whole of one is within ``radius``
    of I + ``change``, and each from its start to any time in it is at most ``most`` in size."""

    change: Floats
    radius: Floats
    most: Floats

    @classmethod
    def short(cls, a: BallArray) -> _Passage:
        """(S5), for a unit of time and a matrix whose rows sum to at most 1 in size."""
        size, n = a.magnitude(), a.mid.shape[-1]
        square = upward(size @ size, n)
        cube = upward(square @ size, n)
        rows, columns = cube.sum(axis=2, keepdims=True), size.max(axis=1, keepdims=True)
        late = upward(cube / 6 + rows * columns / 18, n + 3)
        change = (a + (a @ a) * 0.5).widened(late)
        return cls(change.mid, change.rad, upward(np.eye(n) + size + square / 2 + late, 4))

    def then(self, later: _Passage) -> _Passage:
        """(S6). Keeping I apart saves the digits of a slow row, which is very near that of I."""
        n = self.change.shape[-1]
        eye, own = np.eye(n), np.abs(self.change)
        first = np.abs(self.change + eye)
        second, other = (
            (first, own) if later is self else (np.abs(later.change + eye), np.abs(later.change))
        )
        first = first + self.radius
        rounding = slack(n + 2) * (own + other + other @ own)
        return _Passage(
            self.change + later.change + later.change @ self.change,
            upward(second @ self.radius + later.radius @ first + rounding, 3 * n + 6),
            np.maximum(self.most, upward(later.most @ first, n + 2)),
        )

    def every_other(self, first: int) -> _Passage:
        return _Passage(*(part[first::2] for part in self))


@dataclass(frozen=True, eq=False)
class Transport:
    """In the states' own coordinates, with the error and the defect in the same unit."""

    matrix: BallArray
    drift: Floats
    """The last error is a member of ``matrix`` times the first, give or take this."""
    most: Floats
    most_drift: Floats
    """Each error on the way is at most ``most`` times the first one's sizes, plus this."""

    @classmethod
    def of(
        cls, slopes: BallArray, forcing: Floats, basis: StepBasis, lengths: BallArray
    ) -> Transport:
        """For η' = slopes·η ± forcing, on cells of these lengths. Their number is a power of 2."""
        cells, n, _ = slopes.mid.shape
        # A last coordinate that is always 1 makes the equations homogeneous.
        whole = BallArray(*np.zeros((2, cells, n + 1, n + 1)))
        whole.mid[:, :n, :n], whole.rad[:, :n, :n] = slopes.mid, slopes.rad
        whole.rad[:, :n, n] = forcing
        whole = whole * lengths[:, None, None]
        rate = float(whole.total(2).max())
        if not math.isfinite(rate):
            raise TooLong
        squarings = max(0, math.frexp(rate)[1] + _FIRST_BITS)
        passage = _Passage.short(whole * math.ldexp(1, -squarings))
        for _ in range(squarings):
            spend()
            passage = passage.then(passage)
        while len(passage.change) > 1:
            passage = passage.every_other(0).then(passage.every_other(1))
        if not (np.abs(passage) < _MOST_GROWTH).all():
            raise TooLong

        end = BallArray(passage.change[0], passage.radius[0]) + np.eye(n + 1)
        back, most = basis.back.magnitude(), passage.most[0]
        return cls(
            basis.back @ end[:n, :n] @ basis.forward,
            upward(back @ end[:n, n].magnitude(), n),
            upward(back @ most[:n, :n] @ np.abs(basis.forward), 2 * n),
            upward(back @ most[:n, n], n),
        )
