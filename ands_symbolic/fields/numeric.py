"""A model in floating point, for SciPy and for searches. Nothing here is certified."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..exact.balls import enclose, precision, rising
from ..exact.decide import vanishes
from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.pacing import paced
from ..exact.reading import Matrix
from ..exact.real import Real, Scalar
from ..exact.writing import brief
from ..formats.matrices import Model
from ..model.pair import as_representation
from ..numerics.rounding import Floats
from ..runtime.errors import BadInput


@dataclass(frozen=True, eq=False)
class NumpyField:
    """X(x) = L x + bias + weights @ g(slopes @ x + offsets), over all n + r units, visible first.

    ``x`` is a point, or has one point in each column, as ``solve_ivp(vectorized=True)`` passes it.
    """

    L: Floats
    bias: Floats
    weights: Floats
    slopes: Floats
    offsets: Floats
    activation: str

    def __call__(self, t: float, x: ArrayLike) -> Floats:
        points = np.asarray(x, dtype=float).T
        field: Floats = points @ self.L.T + self.bias + self._units(points) @ self.weights.T
        return field.T

    def jacobian(self, t: float, x: ArrayLike) -> Floats:
        """The n × n matrix ∂X_i/∂x_j at one point."""
        g = self._units(np.asarray(x, dtype=float))
        steepness = 1 - g * g if self.activation == "tanh" else g * (1 - g)
        matrix: Floats = self.L + (self.weights * steepness) @ self.slopes
        return matrix

    def _units(self, points: Floats) -> Any:
        u = points @ self.slopes.T + self.offsets
        return np.tanh(u) if self.activation == "tanh" else (1 + np.tanh(u / 2)) / 2


def to_numpy(model: Model) -> NumpyField:
    """The field as ``f(t, x)``, for ``solve_ivp(f, span, start, jac=f.jacobian)``.

    >>> from ands_symbolic import loads
    >>> f = to_numpy(loads("x' = -x + 3 tanh(2x) + 1"))
    >>> f(0, [0.0]), f.jacobian(0, [0.0])
    (array([1.]), array([[5.]]))
    """
    mu = as_representation(model)
    mu.require_numbers("a NumPy function")
    w, a = float_matrix(mu.w), float_matrix(mu.arguments)
    return NumpyField(
        L=float_matrix(mu.linear),
        bias=w[0],
        weights=np.ascontiguousarray(w[1:].T),
        slopes=np.ascontiguousarray(a[:, 1:]),
        offsets=a[:, 0].copy(),
        activation=mu.activation,
    )


def float_matrix(rows: Matrix) -> Floats:
    """Exact entries without parameters, each rounded to a float."""
    return np.array([list(map(to_float, row)) for row in paced(rows)], dtype=float)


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
    for bits in rising(MAX_HOPEFUL_BITS, 128):
        with precision(bits):
            ball = enclose(x)
            if ball.rel_accuracy_bits() >= 60:
                break
        if bits == 128 and vanishes(x):
            return 0.0
    return float(ball.mid())
