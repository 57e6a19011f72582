"""The search for a polynomial that solves the equations at the nodes. Nothing here is trusted.

The first node holds the start. The last is the end of the step, so a fast error dies there.
Newton's method runs in floats, and its last matrix then refines the values in Arb.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat, ctx
from numpy.polynomial.chebyshev import chebpts2, chebval
from scipy.linalg.lapack import dgetrf, dgetrs

from ...exact.balls import two_to
from ...fields.field import FloatField
from ...numerics.rounding import Floats
from ...runtime.budget import spend
from .chebyshev import float_interpolation, interpolation, midpoints

_ROUGH_DEGREE, _ROUGH_CHANGE = 8, 1e-4
"""Newton's first iterations are cheap at this degree, down to this relative correction."""
_FINE_CHANGE, _MOST_ITERATIONS = 1e-8, 10
"""A matrix from this close to the solution gains at least ``_USUAL_GAIN`` bits a refinement."""
_USUAL_GAIN, _LEAST_GAIN = 20, 3
_DOUBLE_BITS = 48
"""Of a double, less what a sum loses."""


class TooLong(Exception):
    """The step failed, and about this ``share`` of its length may do."""

    def __init__(self, share: float = 0.4) -> None:
        super().__init__(share)
        self.share = share


@dataclass(frozen=True, eq=False)
class NewtonMatrix:
    """The factored derivative of the equations at all nodes but the first, with rows of size 1."""

    factors: Floats
    pivots: Floats
    row_sizes: Floats

    @property
    def sure_bits(self) -> int:
        """Of a correction, however the fast terms cancel. Mostly far more are right."""
        return max(_DOUBLE_BITS - math.frexp(self.row_sizes.max())[1], _LEAST_GAIN)

    @classmethod
    def of(cls, jacobians: Floats) -> NewtonMatrix:
        degree, n, _ = jacobians.shape
        matrix = np.zeros((degree, n, degree, n))
        matrix[:, range(n), :, range(n)] = float_interpolation(degree)[1][1:, 1:]
        matrix[range(degree), :, range(degree)] -= jacobians
        sizes = (np.abs(jacobians).max(axis=2) + degree).reshape(-1, 1)
        square = matrix.reshape(degree * n, -1)
        square /= sizes
        factors, pivots, _ = dgetrf(square.T, overwrite_a=True)
        return cls(factors, pivots, sizes)

    def correction(self, residuals: Floats) -> Floats:
        """A row for each node, which holds a vector, or a matrix row by row."""
        sides = residuals[1:].reshape(len(self.factors), -1) / self.row_sizes
        solved, _ = dgetrs(self.factors, self.pivots, sides, trans=1)
        if not np.isfinite(solved).all():
            raise TooLong
        return np.vstack([np.zeros_like(residuals[0]), solved.reshape(len(residuals) - 1, -1)])


def in_floats(
    f: FloatField, start: Floats, half: float, degree: int
) -> tuple[Floats, NewtonMatrix]:
    """The values at the nodes, for x' = half·f(x)."""
    rough, _ = _newton(f, np.tile(start, (_ROUGH_DEGREE + 1, 1)), half, _ROUGH_CHANGE)
    coefficients = float_interpolation(_ROUGH_DEGREE)[0] @ rough
    guess = np.asarray(chebval(chebpts2(degree + 1), coefficients), np.float64).T
    guess[0] = start
    return _newton(f, guess, half, _FINE_CHANGE)


def _newton(
    f: FloatField, values: Floats, half: float, enough: float
) -> tuple[Floats, NewtonMatrix]:
    slopes, last = float_interpolation(len(values) - 1)[1], math.inf
    for _ in range(_MOST_ITERATIONS):
        spend()
        matrix = NewtonMatrix.of(half * f.jacobian(0.0, values[1:].T))
        change = matrix.correction(slopes @ (values - values[0]) - half * f.at_rows(values))
        values = values - change
        size = np.abs(change).max() / max(1, np.abs(values).max())
        if size < enough or last / 4 < size < 2.0**-matrix.sure_bits:  # or rounding stalls it
            return values, matrix
        if size > 2 * last:
            break
        last = size
    raise TooLong


def refined(
    start: Sequence[arb],
    guess: Floats,
    velocity: Callable[[arb_mat], arb_mat],
    matrix: NewtonMatrix,
    aim: int,
) -> arb_mat:
    """Exact coefficients of a polynomial whose values are within about 2^aim of the solution's."""
    tables = interpolation(len(guess) - 1, ctx.prec)
    values, last = arb_mat([list(start), *guess[1:].tolist()]).mid(), None
    while last is None or last - min(_USUAL_GAIN, matrix.sure_bits) > aim:
        spend()
        unit = last or 0  # keeps the floats far from underflow
        residuals = (tables.slopes * values - velocity(values)) * two_to(-unit)
        change = matrix.correction(midpoints(residuals))
        if not change.any():
            break
        values = (values - arb_mat(change.tolist()) * two_to(unit)).mid()
        size = unit + math.frexp(np.abs(change).max())[1]
        if last is not None and size > last - _LEAST_GAIN:
            raise TooLong
        last = size
    return (tables.coefficients * values).mid()
