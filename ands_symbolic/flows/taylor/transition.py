"""The matrix that carries a small error through one step, in floats, with a bound on its own error.

It solves M' = J M, where J(s) = scale·(L + W diag(z(s)) A). Errors need few digits, so a low order
and hardware arithmetic do, at any working precision. docs/methods/taylor.md has the argument.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...exact.pacing import paced
from ...numerics.rounding import EPSILON, TINY, UP, Floats, norms, operator_norms, powers_of_two
from .arithmetic import FLOAT_ERROR, FLOAT_PLACES, MOST_FLOAT_ORDERS
from .series import Series
from .weights import TanhWeights

_EXTRA_ROUNDINGS = 8
"""Beside the sum over the units: those of W, A, L and the scale to floats, and of using them."""

_LARGE_TERMS = 4
"""The later ones are too small to repay a tight bound on their norms."""


@dataclass(frozen=True)
class Jacobian:
    """A polynomial in s that is close to J(s) for 0 <= s <= 1."""

    terms: Floats
    norms: Floats
    """Of the terms: bounds on the operator norms."""
    size: float
    """A bound on the sum of their Frobenius norms."""
    gap: float
    """A bound on its distance from J."""

    @classmethod
    def of(cls, weights: TanhWeights, series: Series, accuracy: float) -> Jacobian:
        scale = float(series.scale)
        bounds = powers_of_two(series.z_sizes)
        by_order = np.minimum(
            bounds @ weights.gain, bounds.max(axis=1, initial=0) * weights.coupling
        )
        left_out = np.cumsum(by_order[::-1])[::-1] * abs(scale)
        count = min(max(1, int(np.count_nonzero(left_out > accuracy))), MOST_FLOAT_ORDERS)
        terms = (weights.W * series.z_floats(count)[:, None]) @ weights.A
        terms[0] += weights.L
        terms *= scale
        relative = (weights.units + _EXTRA_ROUNDINGS) * EPSILON + FLOAT_ERROR
        rounding = relative * (series.z_bounds @ weights.gain + weights.leak) * abs(scale)
        # The places of z that were cut off, doubled to cover underflow.
        cut_off = count * 2 * 2.0**-FLOAT_PLACES * abs(scale) * (weights.total_gain + 1)
        gap = rounding + cut_off + (left_out[count] if count < series.order else 0)
        return cls.from_terms(terms, float(gap))

    @classmethod
    def from_terms(cls, terms: Floats, gap: float) -> Jacobian:
        crude = norms(terms)
        return cls(
            terms,
            norms=np.concatenate((operator_norms(terms[:_LARGE_TERMS]), crude[_LARGE_TERMS:])),
            size=float(crude.sum()) * UP,
            gap=gap * UP + TINY,
        )

    def integral(self, reach: float) -> float:
        """A bound on ∫‖this polynomial‖ ds from 0 to reach."""
        degrees = np.arange(1, len(self.norms) + 1)
        return float(self.norms @ (_powers(reach, len(self.norms)) / degrees)) * reach * UP + TINY


@dataclass(frozen=True)
class Transition:
    """A polynomial M(s) with M(0) = I that nearly solves M' = J M for 0 <= s <= reach."""

    terms: Floats
    residual: float
    """A bound on ∫‖M' - J M‖ ds, where J is the polynomial of the ``Jacobian``."""
    bound: float
    """On ‖M‖."""
    speed: float
    """A bound on ‖M'‖."""

    @classmethod
    def of(cls, jacobian: Jacobian, reach: float, accuracy: float) -> Transition:
        count, n, _ = jacobian.terms.shape
        degree = _degree(jacobian.integral(reach), count, accuracy)
        # With the J_i side by side and the M_j stacked in falling order, an order is one product.
        row = jacobian.terms.transpose(1, 0, 2).reshape(n, count * n)
        stack = np.empty(((degree + 1) * n, n))
        stack[degree * n :] = np.eye(n)
        for k in paced(range(1, degree + 1)):
            top = (degree - k + 1) * n
            earlier = stack[top : top + count * n]
            stack[top - n : top] = row[:, : len(earlier)] @ earlier / k
        terms = stack.reshape(degree + 1, n, n)[::-1]

        powers = _powers(reach, degree + count)
        j, m = jacobian.norms * powers[:count], norms(terms) * powers[: degree + 1]
        left_out = np.convolve(j, m)[degree:].sum() / (degree + 1)
        bound = float(m.sum()) * UP
        rounding = (count * n + 2) * EPSILON * jacobian.size * bound
        return cls(
            terms,
            residual=float(left_out + rounding) * reach * UP + TINY,
            bound=bound,
            speed=float(m @ np.arange(degree + 1)) / reach * UP + TINY,
        )

    def at(self, s: float) -> tuple[Floats, float]:
        """M(s), and a bound on what rounding has done to it."""
        count, n, _ = self.terms.shape
        value = (_powers(s, count) @ self.terms.reshape(count, n * n)).reshape(n, n)
        return value, 2 * count * EPSILON * self.bound


def powers_up(x: float, count: int) -> Floats:
    """Bounds on 1, x, x², ..., for 0 <= x <= 1."""
    return _powers(x, count) * UP + TINY


def _powers(x: float, count: int) -> Floats:
    factors = np.full(count, x)
    factors[0] = 1
    return factors.cumprod()


def _degree(growth: float, least: int, accuracy: float) -> int:
    """Enough terms of e^growth, by a guess: the residual is bounded afterwards."""
    degree, term = 0, 1.0
    while term > accuracy:
        degree += 1
        term *= growth / degree
    return max(degree, least) + 1
