"""Coefficients in fixed point, as both integrators hold them: their sizes, floats and values.

A *size* e of a number says that the number is below 2^e in absolute value.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from gmpy2 import bit_length, mpq, mpz

from ...exact.balls import to_mpq
from ...numerics.rounding import Exponents, Floats
from .products import Fixed

Coefficients: TypeAlias = list[list[Fixed]]
"""A vector of polynomials in fixed point: entry k lists the coefficients of s^k."""

Vector: TypeAlias = Any
"""The coefficients of one order, in the form that an arithmetic keeps them in."""

ROOM = 8
"""Bits by which a coefficient may exceed its natural size before the scale counts as too long."""

MOST_FLOAT_ORDERS, FLOAT_ERROR, FLOAT_PLACES = 40, 2.0**-40, 460
"""This many orders may become floats, each within FLOAT_ERROR·2^size + 2^-FLOAT_PLACES. Long
numbers are cut at that many places, so that they fit a double."""

TANH_SATURATION = mpq(35, 100)
"""Above ln(2)/2. Beyond this times the bits, plus 1, 1 - |tanh u| < 2 e^(-2|u|) is below an ulp."""


class ScaleTooLong(Exception):
    """The coefficients outgrew the room that was made for them, so they mean nothing."""


def sizes(coefficients: Coefficients, point: int) -> Exponents:
    shape = len(coefficients), len(coefficients[0])
    lengths = map(bit_length, chain.from_iterable(coefficients))
    return np.fromiter(lengths, np.int64, shape[0] * shape[1]).reshape(shape) - point


def size_of(values: list[Fixed], point: int) -> int:
    """An e >= 0 such that all are below 2^e."""
    return max(0, int(max(map(bit_length, values))) - point)


def in_ulps(balls: Sequence[arb], point: int) -> list[Fixed]:
    """Their midpoints, rounded down."""
    exact = [to_mpq(ball) * (mpz(1) << point) for ball in balls]
    return [c.numerator // c.denominator for c in exact]


def as_floats(values: Iterable[Fixed], point: int) -> Floats:
    drop = max(0, point - FLOAT_PLACES)
    kept = np.fromiter(map(float, (c >> drop for c in values) if drop else values), float)
    floats: Floats = np.ldexp(kept, drop - point)
    return floats


def evaluate(coefficients: Sequence[list[Fixed]], numerator: int, shift: int) -> list[Fixed]:
    """The polynomials at s = numerator·2^-shift in [0, 1], within one ulp for each degree."""
    values, factor = [], mpz(numerator)
    for polynomial in zip(*reversed(coefficients), strict=True):
        value = mpz(0)
        for c in polynomial:
            value = (value * factor >> shift) + c
        values.append(value)
    return values
