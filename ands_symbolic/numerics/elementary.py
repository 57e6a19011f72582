"""Elementary functions and their Taylor coefficients f^(k)(x)/k!, on arrays of balls.

Every transcendental value comes from Arb; NumPy's own functions promise no accuracy.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq_poly
from gmpy2 import mpq

from ..exact.pacing import paced
from .arrays import HUGE, BallArray, arithmetic
from .rounding import Floats

Coefficients: TypeAlias = Callable[[BallArray, int], BallArray]
"""Takes x and an order; gives f^(k)(ξ)/k! for all ξ in x and k = 0..order, along a new first axis.
Where f is not smooth on the whole of a ball, they are undefined."""

TANH_GRID = 64
"""tanh is tabulated at the multiples of 1/TANH_GRID."""

TANH_FLAT = 20
"""From here on tanh is within 2^-56 of 1."""

_TRUNCATION = 2.0**-55
"""Covers that, and the terms that ``tanh`` leaves out of its series."""

_HALVINGS_PER_UNIT = 2.88
"""Below 2·log2(e), the rate at which e^(-2d) halves."""

_MOST_HALVINGS = 300
"""Keeps ``tail`` far from underflow."""


def tail(distance: Floats) -> Floats:
    """At least 1 - tanh(d) for d >= 0, which is below 2·e^(-2d)."""
    halvings = np.minimum(np.nan_to_num(_HALVINGS_PER_UNIT * distance), _MOST_HALVINGS).astype(
        np.int32
    )
    return np.ldexp(2.0, -halvings)


def tanh(x: BallArray) -> BallArray:
    """By the addition theorem from the nearest tabulated point, then the mean value theorem.

    >>> value = tanh(BallArray.exact(np.array([0.5])))
    >>> round(float(value.mid[0]), 12), bool(value.rad[0] < 1e-14)
    (0.46211715726, True)
    """
    mid = np.clip(np.nan_to_num(x.mid), -TANH_FLAT, TANH_FLAT)
    index = np.rint(mid * TANH_GRID)
    d = BallArray.exact(mid - index / TANH_GRID)  # exact by Sterbenz's lemma, and at most 2^-7
    square = d * d
    # The series alternates with falling terms, and the next is 62/2835·d^9 < 2^-68.
    near = d + d * square * polynomial(_tanh_series(), square)
    known = tanh_table()[index.astype(np.intp) + TANH_FLAT * TANH_GRID]
    value = ((known + near) * (known * near + 1).inverse()).widened(_TRUNCATION)
    # tanh' = 1 - tanh² <= 2(1 - tanh)
    return value.widened(x.rad * np.minimum(1.0, 2 * tail(x.clearance())))


def polynomial(coefficients: BallArray, x: BallArray) -> BallArray:
    """Horner's rule, the constant coefficient first."""
    value = coefficients[-1]
    for k in range(len(coefficients) - 2, -1, -1):
        value = value * x + coefficients[k]
    return value


def powers(x: BallArray, order: int) -> BallArray:
    """1, x, ..., x^order along a new first axis."""
    found = [BallArray.exact(np.ones_like(x.mid)), x]
    while len(found) <= order:
        found.append(found[-1] * x)
    return BallArray.joined([power[None] for power in found[: order + 1]])


def tanh_coefficients(x: BallArray, order: int) -> BallArray:
    values = powers(tanh(x), order + 1).reshape(order + 2, -1)
    return (_tanh_derivatives(order) @ values).reshape(order + 1, *x.mid.shape)


def inverse_coefficients(x: BallArray, order: int) -> BallArray:
    return -powers(-x.inverse(), order + 1)[1:]


def log_coefficients(x: BallArray, order: int) -> BallArray:
    rest = _divided(-powers(-x.inverse(), order), order, int)
    return BallArray.joined([_by_arb(lambda u: [u.log()], x, 1), rest[1:]])


def exp_coefficients(x: BallArray, order: int) -> BallArray:
    return _divided(_by_arb(lambda u: [u.exp()], x, 1), order, math.factorial)


def sin_coefficients(x: BallArray, order: int, quarter_turns: int = 0) -> BallArray:
    both = _by_arb(arb.sin_cos, x, 2)
    derivatives = BallArray.joined([both, -both])[(np.arange(order + 1) + quarter_turns) % 4]
    return _divided(derivatives, order, math.factorial)


def cos_coefficients(x: BallArray, order: int) -> BallArray:
    return sin_coefficients(x, order, quarter_turns=1)


def entry_by_entry(taylor: Callable[[arb, int], Sequence[arb]]) -> Coefficients:
    """For any function whose coefficients are known on one ball. It is slow."""
    return lambda x, order: _by_arb(lambda u: taylor(u, order), x, order + 1)


def _by_arb(function: Callable[[arb], Sequence[arb]], x: BallArray, count: int) -> BallArray:
    """The ``count`` values of a function at each entry, along a new first axis."""
    defined = np.abs(x.mid) + x.rad < HUGE  # Arb would bound the sine of anything by 1
    pairs = paced(zip(x.mid[defined].tolist(), x.rad[defined].tolist(), strict=True), 10 * count)
    found = [value for mid, rad in pairs for value in function(arb(mid, rad))]
    values = BallArray.of_arb(found).reshape(-1, count).T
    result = BallArray(*np.full((2, count, *x.mid.shape), np.nan))
    result.mid[:, defined], result.rad[:, defined] = values.mid, values.rad
    return result


def _divided(terms: BallArray, order: int, by: Callable[[int], int]) -> BallArray:
    """Term k over by(k), for k = 0..order."""
    return terms * _reciprocals(order, by).reshape(order + 1, *[1] * (terms.mid.ndim - 1))


@functools.cache
def _reciprocals(order: int, of: Callable[[int], int]) -> BallArray:
    return BallArray.of_scalars([mpq(1, of(k) or 1) for k in range(order + 1)])


@functools.cache
def _tanh_series() -> BallArray:
    return BallArray.of_scalars([mpq(-1, 3), mpq(2, 15), mpq(-17, 315)])


@functools.cache
def tanh_table() -> BallArray:
    """At the multiples of 1/TANH_GRID, from -TANH_FLAT to TANH_FLAT."""
    with arithmetic():
        points = range(-TANH_FLAT * TANH_GRID, TANH_FLAT * TANH_GRID + 1)
        return BallArray.of_arb([arb(k / TANH_GRID).tanh() for k in points])


def tanh_polynomials(order: int) -> list[fmpq_poly]:
    """tanh^(k)/k! as a polynomial in tanh, for k = 0..order."""
    rows = [fmpq_poly([0, 1])]
    for k in range(1, order + 1):
        rows.append(rows[-1].derivative() * fmpq_poly([1, 0, -1]) / k)
    return rows


@functools.cache
def _tanh_derivatives(order: int) -> BallArray:
    rows = tanh_polynomials(order)
    return BallArray.of_scalars([[mpq(str(row[m])) for m in range(order + 2)] for row in rows])
