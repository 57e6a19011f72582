"""Directed rounding: upper bounds from IEEE 754 doubles, whatever order NumPy adds in.

Each of + - * / and sqrt errs by a relative ``EPSILON`` at most, or by 2^-1022 on underflow. So a
sum of k products, in any order and fused or not, errs by at most (k + 1)·EPSILON times the sum of
their sizes, plus underflow. There are two ways to make a computed bound safe:

- ``upward(x, k)`` adds little more than that. Ball arrays use it, as their radii compound.
- ``safe(x)`` needs no count of terms. It is for error bounds, which need few digits.
"""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Exponents: TypeAlias = NDArray[np.int64]


EPSILON = 2.0**-52
"""Twice the largest relative error of one operation."""

UP = 1 + 2.0**-20
"""Covers the rounding of a bound that is made of fewer than 2^30 positive terms."""

_TINY_EXPONENT = -500
TINY = 2.0**_TINY_EXPONENT
"""Covers underflow, also under a square root: it is far above the root of 2^-1022."""

LEAST_RADIUS = 2.0**-400
"""What ``upward`` adds for underflow. A product of two such radii is still a normal double."""

_LARGEST_FLOAT, _LEAST_FLOAT = 2.0**900, 2.0**-1000
"""Between these an Arb number becomes a double without overflow or underflow."""

_EXPONENT_BIAS, _FRACTION_BITS = 1023, 52
"""The layout of a double."""

_GRAM_ROUNDING = 2.0**-19
"""Among matrices of norm below 1 a product or a division errs by less than 2^-22. The square of a
Gram matrix collects seven such errors: four from the division, two from the first product."""

_MOST_EXPONENT, _SQUARINGS = 64, 10
"""``exp_up`` takes k = 2^_SQUARINGS, which must be well above x. No caller has use for e^64."""


def slack(terms: int) -> float:
    """Over twice the relative error of a sum of this many products."""
    return (terms + 3) * 2 * EPSILON


def upward(x: Any, terms: int = 1) -> Floats:
    """At least the true value of a non-negative sum of this many products, computed as x."""
    result: Floats = x * (1 + slack(terms)) + LEAST_RADIUS
    return result


def safe(bound: Any) -> Floats:
    """At least the true value of a bound that floats computed from terms that are not negative."""
    result: Floats = bound * UP + TINY
    return result


def above(x: arb) -> float:
    """A float that is at least |x|; infinity if x is huge."""
    return float(x.abs_upper()) * UP + _LEAST_FLOAT if abs(x) < _LARGEST_FLOAT else math.inf


def square_root(x: Floats) -> Floats:
    """At least the square root."""
    return upward(np.sqrt(x))


def norm(matrix: Floats) -> float:
    """A bound on the Frobenius norm, so on the operator norm of the matrix and of its sizes."""
    return float(safe(math.sqrt(np.vdot(matrix, matrix))))


def norms(matrices: Floats) -> Floats:
    """``norm`` of each matrix in a stack."""
    return safe(np.sqrt(np.einsum("kij,kij->k", matrices, matrices)))


def operator_norms(matrices: Floats) -> Floats:
    """Bounds on the largest singular values, from their eighth powers: tighter than ``norms``.

    >>> [round(float(f(np.eye(100)[None])[0]), 2) for f in (norms, operator_norms)]
    [10.0, 1.78]
    """
    crude = norms(matrices)
    unit = matrices / crude[:, None, None]
    if unit.shape[1] < unit.shape[2]:
        unit = unit.transpose(0, 2, 1)
    gram = unit.transpose(0, 2, 1) @ unit
    bounds: Floats = np.sqrt(np.sqrt(norms(gram @ gram) + _GRAM_ROUNDING)) * crude * UP
    return bounds


def powers_of_two(exponents: Exponents) -> Floats:
    """Bounds on 2^e. No exponent may be above 1000."""
    # A double with a biased exponent and no fraction: many times quicker than ldexp.
    biased = np.maximum(exponents, _TINY_EXPONENT, dtype=np.int64) + _EXPONENT_BIAS
    bounds: Floats = (biased << _FRACTION_BITS).view(np.float64)
    return bounds


def exp_up(x: Any) -> Any:
    """A bound on e^x for each x >= 0, from e^x <= (1 - x/k)^-k: no library's exp is trusted."""
    bounds = 1 / (1 - np.minimum(x, _MOST_EXPONENT) / 2**_SQUARINGS)
    for _ in range(_SQUARINGS):
        bounds *= bounds
    return np.where(x <= _MOST_EXPONENT, bounds * UP, np.inf)[()]
