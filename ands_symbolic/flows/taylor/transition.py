"""The matrix that carries a small error through one step, in floats, with a bound on its own error.

It solves M' = J M, where J(s) = scale·DX along the step. Errors need few digits, so a low order
and hardware arithmetic do, at any working precision. docs/methods/taylor.md has the argument.
Every array and number may have a first axis of *lanes*, with one step in each.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...exact.pacing import paced
from ...numerics.rounding import EPSILON, UP, Floats, norms, operator_norms, safe

_LARGE_TERMS = 4
"""The later ones are too small to repay a tight bound on their norms."""


@dataclass(frozen=True)
class Jacobian:
    """A polynomial in s that is close to J(s) for 0 <= s <= 1."""

    terms: Floats
    norms: Floats
    """Of the terms: bounds on the operator norms."""
    size: Any
    """A bound on the sum of their Frobenius norms."""
    gap: Any
    """A bound on its distance from J."""

    @classmethod
    def of(cls, terms: Floats, gap: Any) -> Jacobian:
        bounds = _of_each(norms, terms)
        size = bounds.sum(axis=-1) * UP
        bounds[..., :_LARGE_TERMS] = _of_each(operator_norms, terms[..., :_LARGE_TERMS, :, :])
        return cls(terms, norms=bounds, size=size, gap=safe(gap))

    def integral(self, reach: Any) -> Any:
        """A bound on ∫‖this polynomial‖ ds from 0 to reach."""
        count = self.norms.shape[-1]
        return safe((self.norms * _powers(reach, count)) @ (1 / np.arange(1, count + 1)) * reach)


@dataclass(frozen=True)
class Transition:
    """A polynomial M(s) with M(0) = I that nearly solves M' = J M for 0 <= s <= reach."""

    terms: Floats
    """From the highest order down."""
    residual: Any
    """A bound on ∫‖M' - J M‖ ds, where J is the polynomial of the ``Jacobian``."""
    bound: Any
    """On ‖M‖."""
    speed: Any
    """A bound on ‖M'‖."""

    @classmethod
    def of(cls, jacobian: Jacobian, reach: Any, growth: float, accuracy: float) -> Transition:
        """``growth`` guesses ∫‖J‖, and ``accuracy`` is the residual that is hoped for."""
        *lanes, count, n, _ = jacobian.terms.shape
        degree = _degree(growth, count, accuracy)
        # With the J_i side by side and the M_j stacked in falling order, an order is one product.
        row = jacobian.terms.swapaxes(-3, -2).reshape(*lanes, n, count * n)
        stack = np.empty((*lanes, (degree + 1) * n, n))
        stack[..., degree * n :, :] = np.eye(n)
        for k in paced(range(1, degree + 1)):
            top, used = (degree - k + 1) * n, min(k, count) * n
            stack[..., top - n : top, :] = row[..., :used] @ stack[..., top : top + used, :] / k
        falling = stack.reshape(*lanes, degree + 1, n, n)

        powers = _powers(reach, degree + 1)
        j, m = jacobian.norms * powers[..., :count], _of_each(norms, falling) * powers[..., ::-1]
        # J_i meets the highest i + 1 terms of M in the orders that were left out.
        left_out = (j * m[..., :count].cumsum(axis=-1)).sum(axis=-1) / (degree + 1)
        bound = m.sum(axis=-1) * UP
        rounding = (count * n + 2) * EPSILON * jacobian.size * bound
        return cls(
            falling,
            residual=safe((left_out + rounding) * reach),
            bound=bound,
            speed=safe(m @ np.arange(degree, -1, -1) / reach),
        )

    def lane(self, k: int) -> Transition:
        """A copy, so that a step that is kept does not keep all the others."""
        return Transition(self.terms[k].copy(), self.residual[k], self.bound[k], self.speed[k])

    def at(self, s: Any) -> tuple[Floats, Any]:
        """M(s), and a bound on what rounding has done to it."""
        *lanes, count, n, _ = self.terms.shape
        powers = _powers(s, count)[..., None, ::-1].copy()
        value = powers @ self.terms.reshape(*lanes, count, n * n)
        return value.reshape(*lanes, n, n), 2 * count * EPSILON * self.bound


def powers_up(x: Any, count: int) -> Floats:
    """Bounds on 1, x, x², ..., along a last axis, for 0 <= x <= 1."""
    return safe(_powers(x, count))


def _powers(x: Any, count: int) -> Floats:
    factors = np.asarray(x, float)[..., None].repeat(count, axis=-1)
    factors[..., 0] = 1
    return factors.cumprod(axis=-1)


def _of_each(norm: Callable[[Floats], Floats], matrices: Floats) -> Floats:
    return norm(matrices.reshape(-1, *matrices.shape[-2:])).reshape(matrices.shape[:-2])


def _degree(growth: float, least: int, accuracy: float) -> int:
    """Enough terms of e^growth, by a guess: the residual is bounded afterwards."""
    degree, term = 0, 1.0
    while term > accuracy:
        degree += 1
        term *= growth / degree
    return max(degree, least) + 1
