"""The matrix that carries a small error through one step, in floats, with a bound on its own error.

It solves M' = J M, where J(s) = scale·(L + W diag(z(s)) A). Errors need few digits, so a low order
and hardware arithmetic do, at any working precision. (T1) to (T3) are in docs/flows.md.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import chain

import numpy as np

from .floats import EPSILON, TINY, UP, Floats, norms, powers_of_two
from .series import Series
from .weights import Weights

_MOST_TERMS = 40
_KEPT_BITS = 460
"""Enough that even the steepest unit loses nothing that matters, and within a float's range."""


@dataclass(frozen=True)
class Jacobian:
    """A polynomial in s that is close to J(s) for 0 <= s <= 1."""

    terms: Floats
    norms: Floats
    gap: float
    """A bound on its distance from J."""
    z_bounds: Floats
    """For each unit, a bound on |z|."""

    @classmethod
    def of(cls, weights: Weights, series: Series, accuracy: float) -> Jacobian:
        scale = float(series.scale)
        bounds = powers_of_two(series.z_sizes)
        left_out = np.cumsum((bounds @ weights.gain)[::-1])[::-1] * abs(scale)
        count = min(max(1, int(np.count_nonzero(left_out > accuracy))), _MOST_TERMS)
        drop = max(0, series.point - _KEPT_BITS)
        kept = [float(c >> drop) for c in chain.from_iterable(series.z[:count])]
        z = np.ldexp(kept, drop - series.point).reshape(count, 1, weights.units)
        terms = (weights.W * z) @ weights.A
        terms[0] += weights.L
        terms *= scale
        rounding = (weights.units + 8) * EPSILON * (left_out[0] + abs(scale) * weights.leak)
        shifted = count * 2.0**-_KEPT_BITS * abs(scale) * (weights.total_gain + 1)
        gap = rounding + shifted + (left_out[count] if count < series.order else 0)
        return cls(terms, norms(terms), float(gap) * UP + TINY, bounds.sum(axis=0) * UP)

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
        stack = np.zeros(((degree + count) * n, n))
        stack[degree * n : (degree + 1) * n] = np.eye(n)
        for k in range(1, degree + 1):
            top = (degree - k + 1) * n
            np.divide(row @ stack[top : top + count * n], k, out=stack[top - n : top])
        terms = stack[: (degree + 1) * n].reshape(degree + 1, n, n)[::-1]

        powers = _powers(reach, degree + count)
        j, m = jacobian.norms * powers[:count], norms(terms) * powers[: degree + 1]
        products = np.convolve(j, m)
        left_out = products[degree:].sum() / (degree + 1)
        rounding = (count * n + 2) * EPSILON * products.sum()
        return cls(
            terms,
            residual=float(left_out + rounding) * reach * UP + TINY,
            bound=float(m.sum()) * UP,
            speed=float(m @ np.arange(degree + 1)) / reach * UP + TINY,
        )

    def at(self, s: float) -> tuple[Floats, float]:
        """M(s), and a bound on what rounding has done to it."""
        count, n, _ = self.terms.shape
        value = (_powers(s, count) @ self.terms.reshape(count, n * n)).reshape(n, n)
        return value, 2 * count * EPSILON * self.bound


def _powers(x: float, count: int) -> Floats:
    factors = np.full(count, x)
    factors[0] = 1
    return factors.cumprod()


def _degree(growth: float, least: int, accuracy: float) -> int:
    """Enough terms of e^growth, by a guess: the residual is bounded afterwards."""
    degree, term = 0, math.exp(growth)
    while term > accuracy:
        degree += 1
        term *= growth / degree
    return max(degree, least) + 1
