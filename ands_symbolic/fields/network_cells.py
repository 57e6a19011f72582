"""A network on many cells at once, with Taylor models that cost one matrix product a degree."""

from __future__ import annotations

import functools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..exact.vectors import transposed
from ..model.activations import TANH, Activation
from ..numerics.arrays import BallArray
from ..numerics.elementary import tail, tanh_coefficients
from ..numerics.jets import Jet, TaylorModels, count, monomials, stacked
from ..numerics.rounding import Floats, square_root
from .field import CellField, taylor_coefficients
from .matrices import Matrices
from .numeric import NumpyField

_POLE = 2.467
"""Just below (π/2)²: tanh has its nearest poles at ±iπ/2."""


@dataclass(frozen=True, eq=False)
class NetworkCells(CellField):
    """The field (1 x)·affine + g((1 x)·rows)·outgoing, for x a row."""

    affine: BallArray
    """1 + n by n: the bias, then the transpose of L."""
    rows: BallArray
    """1 + n by units: the transpose of A."""
    outgoing: BallArray
    """Units by n."""
    g: Activation

    @classmethod
    def of(cls, matrices: Matrices) -> NetworkCells:
        linear, bias, outgoing, arguments, g = matrices
        return cls(
            BallArray.of_scalars([bias, *transposed(linear)]),
            BallArray.of_scalars(arguments).reshape(len(outgoing), len(bias) + 1).T,
            BallArray.of_scalars(outgoing).reshape(len(outgoing), len(bias)),
            g,
        )

    @property
    def n(self) -> int:
        return len(self.affine) - 1

    def midpoints(self) -> NumpyField:
        """Like ``Field.floats``, but a weight that overflows is infinite, and no error."""
        affine, rows = self.affine.mid, self.rows.mid
        return NumpyField(affine[1:].T, affine[0], self.outgoing.mid.T, rows[1:].T, rows[0], self.g)

    def series(self, x: list[Jet]) -> BallArray:
        states = stacked(x)
        size, cells, _ = states.mid.shape
        # The series of the constant 1, which the biases multiply.
        one = BallArray.exact(np.eye(size, 1)[:, :, None].repeat(cells, axis=1))
        affine = BallArray.joined([one, states], axis=2)
        arguments = Jet((affine @ self.rows).reshape(size, -1), x[0].variables, x[0].order)
        units = arguments.apply(taylor_coefficients(self.g)).rows(size)
        return affine @ self.affine + units.reshape(size, cells, len(self.outgoing)) @ self.outgoing

    def slopes(self, boxes: BallArray) -> BallArray:
        steepness = taylor_coefficients(self.g)(boxes @ self.rows[1:] + self.rows[0], 1)[1]
        return (self.outgoing.T * steepness[:, None, :]) @ self.rows[1:].T + self.affine[1:].T

    def entries_per_cell(self, order: int) -> int:
        per_unit = 1 if self.g == TANH else super().entries_per_cell(order)
        return per_unit * len(self.outgoing)

    def taylor(self, centres: BallArray, radii: Floats, order: int) -> TaylorModels:
        """Taylor models on the cells centres + radii·s.

        In tanh(u + b·s) the coefficient of s^α is tanh^(k)(u)/k! · (k choose α) · b^α, for k = |α|.
        All cells share b, so the sum over the units is a matrix product, and large weights cancel
        in it.
        """
        if self.g != TANH:
            return super().taylor(centres, radii, order)
        (cells, n), units = centres.mid.shape, len(self.outgoing)
        u = centres @ self.rows[1:] + self.rows[0]
        slopes = self.rows[1:] * radii[:, None]
        remainders, expanded = _remainders(u, slopes.total(0), order)
        series = tanh_coefficients(u, order)
        blocks = [(series[0] @ self.outgoing + centres @ self.affine[1:] + self.affine[0])[None]]
        # The powers of a slope that no cell uses might overflow, and spoil every cell.
        used = slopes.rearranged(lambda x: np.where(expanded.any(0), x, 0.0))
        products = BallArray.exact(np.ones((1, units)))
        for k in range(1, order + 1):
            parents, factors, orderings = _degree(n, k)
            products = products[parents] * used[factors]
            weights = (products * orderings[:, None]).T[:, :, None]
            spread = (weights * self.outgoing[:, None, :]).reshape(units, len(parents) * n)
            block = (series[k].rearranged(lambda x: x * expanded) @ spread).reshape(cells, -1, n)
            blocks.append(block.rearranged(lambda x: x.swapaxes(0, 1)))
        blocks[1] += (self.affine[1:] * radii[:, None])[:, None, :]
        sizes = self.outgoing.magnitude()
        side_shares = (remainders * sizes.sum(1)) @ (slopes.magnitude() / slopes.total(0)).T
        return TaylorModels(
            BallArray.joined(blocks),
            (BallArray.exact(remainders) @ sizes).upper(),
            order * side_shares,
        )


def _remainders(u: BallArray, reach: Floats, order: int) -> tuple[Floats, Floats]:
    """What each unit's polynomial misses of tanh(u + v) for |v| <= reach, and 1 or 0: is it used?

    tanh z is the sum of 1/(z - p) over its poles p, and the sum of 1/|p|² is 1. So for real z and
    k >= 1, |tanh^(k)(z)/k!| <= (z² + π²/4)^((1 - k)/2), which bounds Lagrange's remainder. A steep
    unit does better as the constant tanh u.
    """
    distance = u.widened(reach).clearance()
    squared = (BallArray.exact(distance) * distance + _POLE).inverse() * reach * reach
    lagrange = BallArray.exact(reach)
    for _ in range(order // 2):
        lagrange *= squared
    if order % 2:
        lagrange *= square_root(squared.upper())
    expanded = lagrange.upper() <= tail(distance)
    return np.where(expanded, lagrange.upper(), tail(distance)), expanded.astype(np.float64)


@functools.cache
def _degree(n: int, k: int) -> tuple[list[int], list[int], Floats]:
    """Each monomial of degree k as one of degree k - 1 times a variable, and its multinomial
    coefficient, which is an exact float for k <= 18."""
    lower = {m: i for i, m in enumerate(m for m in monomials(n, k - 1) if len(m) == k - 1)}
    terms = monomials(n, k)[count(n, k - 1) :]
    repeats = [math.prod(map(math.factorial, Counter(m).values())) for m in terms]
    orderings = np.array([float(math.factorial(k) // x) for x in repeats])
    return [lower[m[:-1]] for m in terms], [m[-1] for m in terms], orderings
