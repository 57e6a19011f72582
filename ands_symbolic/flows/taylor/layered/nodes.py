"""The operations on vectors of series from which every layer is made.

All series of a step stand side by side in one table, and a node owns a slice of its columns. Each
node says three things: its values at s = 0, its coefficient of order k, and its error. The numbers
(N1) to (N5) are those of docs/methods/taylor-layered.md.

Steps that are worked on together each have a *lane*. Lanes are the last axis of every bound, and
in a row of the table the lanes of one series follow each other.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self, TypeAlias

import numpy as np
from flint import arb
from gmpy2 import bit_length, mpq, mpz

from ....exact.balls import precision
from ....exact.pacing import paced
from ....exact.real import ONE, ZERO, Scalar
from ....model.activations import is_tanh
from ....numerics.rounding import UP, Floats, exp_up, safe
from ..arithmetic import TANH_SATURATION
from ..products import Fixed
from ..weights import nearest_multiple
from .matrix import StepMatrix
from .numbers import Row, RowArithmetic

LARGEST_SIZE = 400
"""No value may pass 2 to this power, so that the product of two is a double."""

MOST_AMPLIFICATION = 7.0
"""Within a step, a unit may amplify its own rounding by e to this power."""

_GUARD_BITS = 16
"""Beyond the point, in a first try at a function's value, whose radius is then checked."""

_SATURATION_PER_BIT = {"tanh": TANH_SATURATION, "exp": 2 * TANH_SATURATION}
"""Beyond this times the bits, plus 1, the function is within an ulp of its limit."""
_LARGEST_MARGIN = 1 << 500
"""Fits a double."""

Recurrence: TypeAlias = Callable[[Row, Row, int], None]
"""Takes the row of order k - 1, that of order k, and k; fills in its part of the second."""


class Unbounded(Exception):
    """A value has passed 2^LARGEST_SIZE."""


class NeedsDigits(Exception):
    """At this precision a function's argument is not shown to be within its domain."""


@dataclass(frozen=True)
class Bounds:
    """For each series and lane, bounds that hold over the whole step."""

    sizes: Floats
    """On its absolute value."""
    slack: Floats
    """What the rules suppose its error to stay below. The caller confirms that afterwards."""
    travel: Floats
    """On the integral of the absolute value of its derivative."""
    margins: Floats
    """For a saturated unit, how far its argument may move; 0 for any other."""
    errors: Floats
    """By series, unit and lane: multiples of some units. It starts as what the series' own
    operation lost, and ``SeriesNode.add_errors`` makes it the distance from the true value."""

    def roomy(self, part: slice) -> Floats:
        """On the true values, in the shape of ``errors``."""
        return (self.sizes[part] + self.slack[part])[:, None]


class SeriesNode(ABC):
    out: slice

    @abstractmethod
    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        """Fill in the values at s = 0, each within 4 ulps, and the margins of saturated units."""

    @abstractmethod
    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence: ...

    @abstractmethod
    def add_errors(self, bounds: Bounds) -> None: ...

    def factors(self) -> list[tuple[slice, slice, slice]]:
        """(c, a, b) if c lacks the late terms of ab, or of the integral of a b'."""
        return []

    def widened(self, lanes: int) -> Self:
        """For ``start`` and ``recurrence`` on rows with this many lanes."""
        parts = ((name, part) for name, part in vars(self).items() if isinstance(part, slice))
        wider = {name: slice(part.start * lanes, part.stop * lanes) for name, part in parts}
        return replace(self, **wider)  # type: ignore[type-var]

    def _raise(self, errors: Floats, part: slice, more: Floats) -> None:
        errors[part] = safe(errors[part] + more)


@dataclass(frozen=True)
class Map(SeriesNode):
    """A matrix times some series, and its bias unless they are derivatives."""

    out: slice
    matrix: StepMatrix
    columns: list[int]
    biased: bool

    def value(self, row: list[Fixed], point: int, factors: Sequence[mpq]) -> list[Fixed]:
        """Times a factor for each lane."""
        lanes, one = len(factors), mpz(self.biased) << point
        read = [row[j * lanes : (j + 1) * lanes] for j in self.columns] + [[one] * lanes]
        tops, bottoms = [f.numerator for f in factors], [f.denominator for f in factors]
        size = max(point + 1, *map(bit_length, chain(*read))) + max(map(bit_length, tops))
        by_lane = map(self.matrix.fixed(size).apply, zip(*read, strict=True), tops, bottoms)
        return list(chain(*zip(*by_lane, strict=True)))

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        lanes = (self.out.stop - self.out.start) // self.matrix.rows
        if self.matrix.selected is None or (self.biased and self.matrix.has_bias):
            row[self.out] = self.value(row, point, [ONE] * lanes)
        else:
            firsts = [self.columns[j] * lanes for j in self.matrix.selected]
            row[self.out] = [c for j in firsts for c in row[j : j + lanes]]

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        out, apply = self.out, numbers.mapper(self.matrix, self.columns)

        def fill(_: Row, row: Row, k: int) -> None:
            row[out] = apply(row, k)

        return fill

    def carried(self, errors: Floats) -> Floats:
        return mapped(self.matrix.bounds, errors[self.columns])

    def add_errors(self, bounds: Bounds) -> None:
        self._raise(bounds.errors, self.out, self.carried(bounds.errors))  # (N1)


@dataclass(frozen=True)
class Scaled(SeriesNode):
    """factor·a + offset, where |factor| <= ``MOST_FACTOR``."""

    MOST_FACTOR = 2

    out: slice
    a: slice
    factor: Scalar
    offset: Scalar = ZERO

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        shift = max(map(bit_length, row[self.a])) + 1
        factor = nearest_multiple(self.factor, mpz(1) << shift)
        offset = nearest_multiple(self.offset, mpz(1) << point)
        row[self.out] = [(c * factor >> shift) + offset for c in row[self.a]]

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        out, a, scale = self.out, self.a, numbers.scaler(self.factor)

        def fill(_: Row, row: Row, k: int) -> None:
            row[out] = scale(row[a], k)

        return fill

    def add_errors(self, bounds: Bounds) -> None:
        self._raise(bounds.errors, self.out, self.MOST_FACTOR * bounds.errors[self.a])  # (N1)


@dataclass(frozen=True)
class Sum(SeriesNode):
    out: slice
    a: slice
    b: slice

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        row[self.out] = [a + b for a, b in zip(row[self.a], row[self.b], strict=True)]

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        out, a, b, add = self.out, self.a, self.b, numbers.sum

        def fill(_: Row, row: Row, k: int) -> None:
            row[out] = add(row[a], row[b])

        return fill

    def add_errors(self, bounds: Bounds) -> None:
        self._raise(bounds.errors, self.out, bounds.errors[self.a] + bounds.errors[self.b])  # (N1)


@dataclass(frozen=True)
class Product(SeriesNode):
    """Only the error of ``a`` is supposed to stay within its slack."""

    out: slice
    a: slice
    b: slice

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        row[self.out] = [a * b >> point for a, b in zip(row[self.a], row[self.b], strict=True)]

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        out, a, b = self.out, self.a, self.b
        times = numbers.multiplier(first[a], first[b])

        def fill(_: Row, row: Row, k: int) -> None:
            row[out] = times(row[a], row[b], k)

        return fill

    def factors(self) -> list[tuple[slice, slice, slice]]:
        return [(self.out, self.a, self.b)]

    def add_errors(self, bounds: Bounds) -> None:
        e, a, b = bounds.errors, self.a, self.b
        self._raise(e, self.out, bounds.roomy(a) * e[b] + bounds.sizes[b, None] * e[a])  # (N2)


@dataclass(frozen=True)
class NegatedSquare(Product):
    """-a², where ``b`` is ``a``. It takes half the work of a product."""

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        row[self.out] = [-(a * a >> point) for a in row[self.a]]

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        out, a, square = self.out, self.a, numbers.squarer(first[self.a])

        def fill(_: Row, row: Row, k: int) -> None:
            row[out] = square(row[a], k)

        return fill


@dataclass(frozen=True)
class Riccati(SeriesNode):
    """y = tanh u, exp u or 1/u, with the slope z = 1 - y², y (the same series) or -y²."""

    out: slice
    slope: slice
    u: slice
    function: str

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        u, one, is_odd = row[self.u], mpz(1) << point, is_tanh(self.function)
        limits = {}
        if self.function in _SATURATION_PER_BIT:
            threshold = int(point * _SATURATION_PER_BIT[self.function]) + 2
            far = max(map(bit_length, u)) - point >= threshold.bit_length()
            for j, c in enumerate(u) if far else ():
                if (margin := ((abs(c) if is_odd else -c) >> point) - threshold) > 0:
                    margins[self.out.start + j] = min(margin, _LARGEST_MARGIN) / UP
                    limits[j] = (one if c > 0 else -one) if is_odd else mpz(0)
        found = iter(
            values(_RICCATI[self.function], [c for j, c in enumerate(u) if j not in limits], point)
        )
        y = [limits[j] if j in limits else next(found) for j in range(len(u))]
        row[self.out] = y
        if self.function != "exp":
            row[self.slope] = [is_odd * one - (c * c >> point) for c in y]

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        y, z, u = self.out, self.slope, self.u
        chain = numbers.chainer(y.stop - y.start)
        square = None if self.function == "exp" else numbers.squarer(first[y])

        def fill(before: Row, row: Row, k: int) -> None:
            row[y] = found = chain(before[z], row[u], k)
            if square is not None:
                row[z] = square(found, k)

        return fill

    def factors(self) -> list[tuple[slice, slice, slice]]:
        square = [] if self.function == "exp" else [(self.slope, self.out, self.out)]
        return [(self.out, self.slope, self.u), *square]

    def steepness(self, sizes: Floats, slack: Floats) -> Floats:
        """A bound on the derivative of the slope by y."""
        if self.function == "exp":
            return np.ones_like(slack[self.out])
        return 2 * ((1 if is_tanh(self.function) else sizes[self.out]) + slack[self.out])

    def add_errors(self, bounds: Bounds) -> None:  # (N3)
        e, y, z, travel = bounds.errors, self.out, self.slope, bounds.travel[self.u]
        steepness = self.steepness(bounds.sizes, bounds.slack)
        moving = np.where(travel < bounds.margins[y], 0, travel)
        own = e[y] if self.function == "exp" else e[y] + moving[:, None] * e[z]
        grown = own * exp_up(steepness * moving * UP)[:, None]
        e[y] = safe(grown + bounds.roomy(z) * e[self.u])
        if self.function != "exp":
            self._raise(e, z, steepness[:, None] * e[y])


_RICCATI: dict[str, Callable[[arb], arb]] = {
    "tanh": arb.tanh,
    "exp": arb.exp,
    "inv": lambda u: 1 / u,
}
RICCATI_FUNCTIONS = frozenset(_RICCATI)


@dataclass(frozen=True)
class Wave(SeriesNode):
    """y = sin u or cos u, and its slope z. Either way y' = z u' and z' = -y u'."""

    out: slice
    slope: slice
    u: slice
    function: Callable[[arb], arb]
    derivative: Callable[[arb], arb]

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        for part, f in ((self.out, self.function), (self.slope, self.derivative)):
            row[part] = values(f, row[self.u], point)

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        y, z, u = self.out, self.slope, self.u
        forth, back = (numbers.chainer(y.stop - y.start, sign) for sign in (1, -1))

        def fill(before: Row, row: Row, k: int) -> None:
            moved = row[u]
            row[y], row[z] = forth(before[z], moved, k), back(before[y], moved, k)

        return fill

    def factors(self) -> list[tuple[slice, slice, slice]]:
        return [(self.out, self.slope, self.u), (self.slope, self.out, self.u)]

    def add_errors(self, bounds: Bounds) -> None:
        e = bounds.errors
        self._raise(e, self.out, e[self.slope] + e[self.u])  # (N4)
        e[self.slope] = e[self.out]


@dataclass(frozen=True)
class Integral(SeriesNode):
    """y = f(u), where earlier nodes have made f'(u) from the same series u."""

    out: slice
    slope: slice
    u: slice
    function: Callable[[arb], arb]

    def start(self, row: list[Fixed], point: int, margins: Floats) -> None:
        row[self.out] = values(self.function, row[self.u], point)

    def recurrence(self, numbers: RowArithmetic, first: Row) -> Recurrence:
        y, z, u = self.out, self.slope, self.u
        chain = numbers.chainer(y.stop - y.start)

        def fill(before: Row, row: Row, k: int) -> None:
            row[y] = chain(before[z], row[u], k)

        return fill

    def factors(self) -> list[tuple[slice, slice, slice]]:
        return [(self.out, self.slope, self.u)]

    def add_errors(self, bounds: Bounds) -> None:
        e, z, u = bounds.errors, self.slope, self.u
        self._raise(e, self.out, bounds.travel[u, None] * e[z] + bounds.roomy(z) * e[u])  # (N5)


def mapped(matrix: Floats, array: Floats) -> Floats:
    """The matrix times the first axis of the array."""
    rest = array.shape[1:]
    product: Floats = matrix @ array.reshape(len(array), math.prod(rest))
    return product.reshape(len(matrix), *rest)


def values(function: Callable[[arb], arb], arguments: list[Fixed], point: int) -> list[Fixed]:
    """Each within 2 ulps. Call it at a precision a little above the point."""
    ulp, scale, one, found = arb((1, -point)), arb((1, point)), arb(1), []
    for u in paced(arguments, 100):
        y = function(arb(int(u)) * ulp) * scale
        if not y.rad() < one:
            y = _with_more_digits(function, u, point)
        mantissa, exponent = map(int, y.mid().man_exp())
        found.append(
            mpz(mantissa << exponent if exponent >= 0 else mantissa >> min(-exponent, 1 << 30))
        )
    return found


def _with_more_digits(function: Callable[[arb], arb], u: Fixed, point: int) -> arb:
    """The value in ulps, with a radius below 1."""
    with precision(bit_length(u) + point + LARGEST_SIZE + _GUARD_BITS):
        y = function(arb((int(u), -point))) * arb((1, point))
    if y.is_finite() and not abs(y) < arb((1, point + LARGEST_SIZE)):
        raise Unbounded
    if not y.rad() < 1:
        raise NeedsDigits
    return y
