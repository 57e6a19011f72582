"""Elementary functions and their Taylor coefficients f^(k)(x)/k!, on arrays of balls.

Every transcendental value comes from Arb; NumPy's own functions promise no accuracy.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

import numpy as np
from flint import arb, fmpq_poly
from gmpy2 import mpq

from ..exact.balls import precision
from .arrays import BallArray
from .rounding import Floats

_GRID = 64
"""tanh is tabulated at the multiples of 1/_GRID."""

_FLAT = 20
"""From here on tanh is within 2^-56 of 1."""


def tail(distance: Floats) -> Floats:
    """At least 1 - tanh(d) for d >= 0, which is below 2·e^(-2d) <= 2·2^(-2.88 d)."""
    halvings = np.minimum(np.nan_to_num(2.88 * distance), 300).astype(np.int32)
    return np.ldexp(2.0, -halvings)


def tanh(x: BallArray) -> BallArray:
    """By the addition theorem from the nearest tabulated point, then the mean value theorem.

    >>> value = tanh(BallArray.exact(np.array([0.5])))
    >>> round(float(value.mid[0]), 12), bool(value.rad[0] < 1e-14)
    (0.46211715726, True)
    """
    mid = np.clip(np.nan_to_num(x.mid), -_FLAT, _FLAT)
    index = np.rint(mid * _GRID)
    d = BallArray.exact(mid - index / _GRID)  # exact by Sterbenz's lemma, and at most 2^-7
    square = d * d
    # The series alternates with falling terms, and the next is 62/2835·d^9 < 2^-68.
    near = d + d * square * polynomial(_tanh_series(), square)
    known = _tanh_table()[index.astype(np.intp) + _FLAT * _GRID]
    value = ((known + near) * (known * near + 1).inverse()).widened(2.0**-55)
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


def taylor_coefficients(function: str, x: BallArray, order: int) -> BallArray:
    """f^(k)(ξ)/k! for all ξ in x and k = 0..order, along a new first axis.

    ``function`` is inv, exp, log, sin, cos or tanh. Where it is not smooth on the whole of a ball,
    the coefficients are undefined.
    """
    column = (order + 1, *[1] * x.mid.ndim)
    match function:
        case "tanh":
            values = powers(tanh(x), order + 1).reshape(order + 2, -1)
            return (_tanh_derivatives(order) @ values).reshape(order + 1, *x.mid.shape)
        case "inv":
            return -powers(-x.inverse(), order + 1)[1:]
        case "log":
            value = _by_arb(arb.log, x)[None]
            rest = -powers(-x.inverse(), order) * _reciprocals(order, int).reshape(*column)
            return BallArray.joined([value, rest[1:]])
        case "exp":
            derivatives = _by_arb(arb.exp, x)[None]
        case _:
            sin, cos = _by_arb(arb.sin, x)[None], _by_arb(arb.cos, x)[None]
            cycle = BallArray.joined([sin, cos, -sin, -cos])
            derivatives = cycle[(np.arange(order + 1) + (function == "cos")) % 4]
    return derivatives * _reciprocals(order, math.factorial).reshape(*column)


def _by_arb(function: Callable[[arb], arb], x: BallArray) -> BallArray:
    defined = np.abs(x.mid) + x.rad < 2.0**1000  # Arb would bound the sine of anything by 1
    pairs = zip(x.mid[defined].tolist(), x.rad[defined].tolist(), strict=True)
    values = BallArray.of_arb([function(arb(mid, rad)) for mid, rad in pairs])
    result = BallArray(np.full(x.mid.shape, np.nan), np.full(x.mid.shape, np.nan))
    result.mid[defined], result.rad[defined] = values.mid, values.rad
    return result


@functools.cache
def _reciprocals(order: int, of: Callable[[int], int]) -> BallArray:
    return BallArray.of_scalars([mpq(1, of(k) or 1) for k in range(order + 1)])


@functools.cache
def _tanh_series() -> BallArray:
    return BallArray.of_scalars([mpq(-1, 3), mpq(2, 15), mpq(-17, 315)])


@functools.cache
def _tanh_table() -> BallArray:
    with precision(128):
        points = range(-_FLAT * _GRID, _FLAT * _GRID + 1)
        return BallArray.of_arb([arb(k / _GRID).tanh() for k in points])


@functools.cache
def _tanh_derivatives(order: int) -> BallArray:
    """Row k is tanh^(k)/k! as a polynomial in tanh."""
    rows = [fmpq_poly([0, 1])]
    for k in range(1, order + 1):
        rows.append(rows[-1].derivative() * fmpq_poly([1, 0, -1]) / k)
    return BallArray.of_scalars([[mpq(str(row[m])) for m in range(order + 2)] for row in rows])
