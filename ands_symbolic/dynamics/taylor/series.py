"""The Taylor recurrence, in fixed point, in the time s = (t - t0)/scale.

With u = A x + a, y = tanh u and z = 1 - y², the system is polynomial: x' = scale·(L x + W y + b)
and y' = z u'. Nothing here bounds an error; ``defect`` does that from the sizes of the results.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import call
from typing import TypeAlias

import gmpy2
import numpy as np
from gmpy2 import bit_length, mpq, mpz

from ...exact.limits import Deadline
from .floats import Exponents
from .products import Fixed, products
from .weights import Weights

Coefficients: TypeAlias = list[list[Fixed]]
"""A vector of polynomials: entry k lists the coefficients of s^k."""

ROOM = 8
"""Bits by which a coefficient may exceed its natural size before the scale counts as too long."""


class ScaleTooLong(Exception):
    """The coefficients outgrew their slots, so they mean nothing."""


@dataclass(frozen=True)
class Series:
    """x to degree ``order``; y, z and u' to one less. A *size* e says: below 2^e."""

    point: int
    scale: mpq
    x: Coefficients
    z: Coefficients
    x_sizes: Exponents
    y_sizes: Exponents
    z_sizes: Exponents
    slope_sizes: Exponents
    """Of u', with 0 standing in for the saturated units."""
    saturated: dict[int, tuple[Fixed, Fixed]]
    """For each unit taken as ±1: how far u may move before that fails, and a bound on ∫|u'|."""

    @property
    def order(self) -> int:
        return len(self.z)


def expand(
    weights: Weights, start: list[Fixed], scale: mpq, order: int, point: int, deadline: Deadline
) -> Series:
    """The series of the solution through ``start``."""
    one = mpz(1) << point
    numerator, denominator = int(scale.numerator), int(scale.denominator)
    largest = max(point + 1, *map(bit_length, start)) + ROOM
    field, arguments = weights.maps(largest + max(numerator.bit_length(), order.bit_length(), 10))
    velocity, argument = field.apply, arguments.apply
    multipliers = products(point, 2 * ROOM, order)
    squares = [multipliers.square() for _ in range(weights.units)]
    times = [multipliers.product() for _ in range(weights.units)]

    # Beyond the threshold 1 - |tanh u| < 2 e^(-2|u|) is below an ulp.
    threshold = (point * 35 // 100 + 2) * one
    u = argument([*start, one], 1, 1)
    margins = {j: abs(c) - threshold for j, c in enumerate(u) if abs(c) > threshold + 2 * one}
    y = _tanh(u, point)
    for j in margins:
        y[j] = one if u[j] > 0 else -one
    z = [one - c for c in map(call, squares, y)]
    x = velocity([*start, *y, one], numerator, denominator)
    slope = argument(x, 1, 1)
    xs, ys, zs, slopes = [start, x], [y], [z], [slope]
    for k in range(1, order):
        deadline.check()
        y = [c // k for c in map(call, times, zip(z, slope, strict=True))]
        z = [-c for c in map(call, squares, y)]
        x = velocity(x + y, numerator, denominator * (k + 1))
        slope = argument(x, k + 1, 1)
        xs.append(x)
        ys.append(y)
        zs.append(z)
        slopes.append(slope)

    x_sizes, y_sizes, z_sizes, slope_sizes = (sizes(c, point) for c in (xs, ys, zs, slopes))
    # A saturated unit has z = 0, so its products are 0 however large u' is.
    slope_sizes[:, list(margins)] = -point
    if x_sizes.max() + point > largest or any(
        e.max(initial=0) > ROOM for e in (y_sizes, z_sizes, slope_sizes)
    ):
        raise ScaleTooLong
    saturated = {
        j: (margin, sum(abs(c[j]) // k for k, c in enumerate(slopes, 1)) + 4 * order)
        for j, margin in margins.items()
    }
    return Series(point, scale, xs, zs, x_sizes, y_sizes, z_sizes, slope_sizes, saturated)


@dataclass(frozen=True)
class Variation:
    """The derivative M of one step with respect to its start, flattened column by column."""

    m: Coefficients
    m_sizes: Exponents
    """By order: the largest over all entries."""
    moved_sizes: Exponents
    """Of A M, by order and unit: the largest over the columns."""


def vary(weights: Weights, series: Series, deadline: Deadline) -> Variation:
    """The series of M' = scale·(L + W diag(z) A) M from M = I."""
    n, point, order = weights.n, series.point, series.order
    numerator, denominator = int(series.scale.numerator), int(series.scale.denominator)
    reach = int(weights.into.max(initial=0) * n + 1).bit_length() + 2 * ROOM
    field, arguments = weights.maps(point + reach + ROOM + max(numerator.bit_length(), 10) + 16)
    multipliers = products(point, reach + ROOM, order)
    m: Coefficients = [[] for _ in range(order + 1)]
    moved_sizes = np.full((order, weights.units), -point)
    for j in range(n):
        times = [multipliers.product() for _ in range(weights.units)]
        column = [mpz(i == j) << point for i in range(n)]
        moves = []
        for k, z in enumerate(series.z):
            deadline.check()
            m[k] += column
            moves.append(arguments.apply(column, 1, 1))
            y = map(call, times, zip(z, moves[-1], strict=True))
            column = field.apply([*column, *y], numerator, denominator * (k + 1))
        m[order] += column
        moved_sizes = np.maximum(moved_sizes, sizes(moves, point))
    m_sizes = sizes(m, point).max(axis=1)
    if m_sizes.max() > 2 * ROOM - 1 or moved_sizes.max(initial=0) > reach:
        raise ScaleTooLong
    return Variation(m, m_sizes, moved_sizes)


def sizes(coefficients: Coefficients, point: int) -> Exponents:
    shape = len(coefficients), len(coefficients[0])
    lengths = map(bit_length, chain.from_iterable(coefficients))
    return np.fromiter(lengths, np.int64, shape[0] * shape[1]).reshape(shape) - point


def evaluate(coefficients: Sequence[list[Fixed]], numerator: Fixed, shift: int) -> list[Fixed]:
    """The polynomials at s = numerator·2^-shift in [0, 1], within one ulp for each degree."""
    values = []
    for polynomial in zip(*reversed(coefficients), strict=True):
        value = mpz(0)
        for c in polynomial:
            value = (value * numerator >> shift) + c
        values.append(value)
    return values


def _tanh(u: list[Fixed], point: int) -> list[Fixed]:
    """Within 2 ulps: MPFR rounds correctly, and |u| sech² u < 1 tames the rounding of u."""
    with gmpy2.context(precision=point + 2):
        ulp, one = gmpy2.exp2(-point), gmpy2.exp2(point)
        return [mpz(gmpy2.tanh(c * ulp) * one) for c in u]
