"""A model in floating point, for SciPy and for searches. Nothing here is certified."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..exact.balls import enclose, precision, rising
from ..exact.decide import vanishes
from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.pacing import paced
from ..exact.real import Real, Scalar
from ..exact.vectors import Matrix, has_sparse, nonzeros
from ..exact.writing import brief
from ..formats.matrices import Model
from ..model.activations import Activation
from ..model.pair import as_representation
from ..numerics.rounding import Floats
from ..runtime.errors import BadInput
from ..runtime.lazy import cached_property
from .field import FloatField
from .matrices import Matrices

_FIRST_BITS, _ACCURATE_BITS = 128, 60
"""The first precision tried, and the accuracy that suffices for the 53 bits of a float."""


@dataclass(frozen=True, eq=False)
class NumpyField(FloatField):
    """X(x) = L x + bias + weights @ g(slopes @ x + offsets).

    ``x`` is a point, or has one point in each column, as ``solve_ivp(vectorized=True)`` passes it.
    """

    L: Floats
    bias: Floats
    weights: Floats
    slopes: Floats
    offsets: Floats
    g: Activation

    def __call__(self, t: float, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        velocity: Floats = self.weights.dot(self.g.floats(self._arguments(x)))
        velocity += self.L.dot(x)
        velocity += self.bias if x.ndim == 1 else self.bias[:, None]
        return velocity

    def jacobian(self, t: float, x: ArrayLike) -> Floats:
        steepness = self.g.float_slopes(self._arguments(np.asarray(x, dtype=float))).T
        n = len(self.L)
        if self._is_one_unit_per_state:
            return np.asarray(self.L + self.weights * steepness[..., None, :])
        if steepness.ndim == 1 or len(steepness) < n:
            return np.asarray(self.L + (self.weights * steepness[..., None, :]) @ self.slopes)
        # One product serves all points, once each unit's own n × n matrix is formed.
        by_unit = (self.weights.T[:, :, None] * self.slopes[:, None, :]).reshape(-1, n * n)
        return np.asarray(self.L + (steepness @ by_unit).reshape(-1, n, n))

    def pulled_back(self, points: Floats, covectors: Floats) -> Floats:
        steepness = self.g.float_slopes(self._arguments(points.T)).T
        return np.asarray(covectors @ self.L + (covectors @ self.weights * steepness) @ self.slopes)

    def rough_rates(self) -> tuple[Floats, Floats]:
        return np.abs(np.linalg.eigvals(self.L)), abs(self.weights).sum(axis=1) + abs(self.bias)

    @cached_property
    def _is_one_unit_per_state(self) -> bool:
        """As in a network without hidden units, whose Jacobian needs no product of matrices."""
        return np.array_equal(self.slopes, np.eye(len(self.L)))

    def _arguments(self, x: Floats) -> Floats:
        u: Floats = self.slopes.dot(x)
        u += self.offsets if x.ndim == 1 else self.offsets[:, None]
        return u


def network_floats(model: Model) -> NumpyField:
    """Its ``weights`` have a column for each of the n + r units, the visible ones first."""
    mu = as_representation(model)
    mu.require_numbers("a NumPy function")
    linear, bias, outgoing, arguments, g = Matrices.as_written(mu)
    w, a = float_matrix((bias, *outgoing)), float_matrix(arguments)
    return NumpyField(
        float_matrix(linear), w[0], w[1:].T.copy(), a[:, 1:].copy(), a[:, 0].copy(), g
    )


def float_matrix(rows: Matrix) -> Floats:
    """Exact entries without parameters, each rounded to a float."""
    if not has_sparse(rows):
        return np.array([list(map(to_float, row)) for row in paced(rows)], dtype=float)
    matrix = np.zeros((len(rows), len(rows[0])))
    for i, row in enumerate(paced(rows)):
        for j, x in nonzeros(row):
            matrix[i, j] = to_float(x)
    return matrix


def to_float(x: Scalar) -> float:
    """x within a unit in the last place, also where its terms nearly cancel."""
    try:
        value = _rounded(x) if isinstance(x, Real) else float(x)
    except OverflowError:
        value = np.inf
    if not -np.inf < value < np.inf:
        raise BadInput(f"{brief(x)} is too large for floating point; rescale the model")
    return value


def _rounded(x: Real) -> float:
    for bits in rising(MAX_HOPEFUL_BITS, _FIRST_BITS):
        with precision(bits):
            ball = enclose(x)
            if ball.rel_accuracy_bits() >= _ACCURATE_BITS:
                break
        if bits == _FIRST_BITS and vanishes(x):
            return 0.0
    return float(ball.mid())
