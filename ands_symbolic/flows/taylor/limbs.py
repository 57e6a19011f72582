"""The arithmetic for many units: all of them at once, as matrices of limbs (see ``grid``).

Coefficients fall about geometrically, so the late ones need few digits. The coefficient of order k
is therefore kept times stretch^k, which makes all of one size, and with fewer limbs as k rises.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from gmpy2 import bit_length, mpq, mpz

from ...numerics.rounding import UP, Exponents, Floats
from .arithmetic import Coefficients
from .convolutions import Convolution
from .grid import GUARD_LIMBS, Carrier, Grid
from .products import Fixed

_MOST_BITS = 1400
"""Of the precision, and the order, up to which the last limb, once lifted, is a normal double."""
_LIFT = 500
"""Magnitudes are summed times 2^this, so that even the last limb counts."""

_LEAST_NORMAL = 2.0**-1020
"""Covers underflow in a size, and keeps 0 from having the exponent 0."""

_MOST_STRETCH = 6
"""No order that is chosen by default lets the coefficients fall faster."""
_STRETCHED_ROOM = 2.0**10
LIMB_ROOM = 2.0**16
"""The largest integer part of a number, with and without a stretch of time. It fits one limb."""

CUT_ERROR = 4
"""Units of the last limb that a sum loses with its guard limbs."""
CONVERSION_ERROR = 2
"""Ulps: ``integers`` moves a number by less, and the first x came with as much."""
_INVERSE_BITS = 32
"""Beyond the point, in stretch^-k. Times a number below ``LIMB_ROOM``, it errs far below an ulp."""

_FEWEST_UNITS, _BREAK_EVEN, _OVERHEAD_BITS = 8, 4600, 150
"""NumPy's cost for a call outweighs what it saves until units·(bits + overhead) breaks even."""
_SHORT_VECTOR = 4
"""With this many rows to a column, spreading the vector costs less than spreading the product."""


class LimbVectors:
    """Vectors of coefficients as limbs by units, and the operations that need no model."""

    def __init__(self, layout: LimbLayout, grid: Grid, lanes: int = 1) -> None:
        self._layout, self._grid, self._counts = layout, grid, layout.counts
        self._lanes = lanes
        """Each unit has this many columns, which follow each other."""
        room = _STRETCHED_ROOM if layout.stretch > 1 and lanes == 1 else LIMB_ROOM
        self._room = min(room, 2.0 ** (grid.width - 2))
        self._carrier = functools.cache(functools.partial(Carrier, grid.width))
        """By limbs and columns. They hold working arrays, so they are not shared."""
        self._integer_parts: list[Floats] = []

    @staticmethod
    def pays(units: float, order: int, point: int) -> bool:
        """Whether limbs are possible, and quicker than integers for vectors of this length."""
        fewest = max(_FEWEST_UNITS, _BREAK_EVEN / (point + _OVERHEAD_BITS))
        return units >= fewest and max(point, order) <= _MOST_BITS

    def load(self, values: list[Fixed]) -> Floats:
        return self._loaded(values, mpq(1), self._counts[0])

    def _loaded(self, values: list[Fixed], factor: mpq, count: int) -> Floats:
        """Rounded down. A number that does not fit becomes one that ``_largest`` will notice."""
        factor *= mpq(mpz(1) << self._grid.width * (count - 1), mpz(1) << self._layout.point)
        top, bottom = factor.numerator, factor.denominator
        scaled, room = (
            [c * top // bottom for c in values],
            mpz(self._room) << self._grid.width * (count - 1),
        )
        if max(map(abs, scaled)) > room:
            scaled = [c if abs(c) < room else room for c in scaled]
        return self._noted(self._grid.split(scaled, count))

    def convolver(
        self, units: int, *, square: bool = False
    ) -> Callable[[Floats, Floats, int], Floats]:
        counts = self._counts
        following = Convolution(len(counts), counts[0], units, square=square).following
        return lambda a, b, k: self._noted(following(a, b, self._carrier(counts[k], units)))

    def _mapped(self, matrix: Floats, vector: Floats, k: int) -> Floats:
        count = self._counts[k]
        matrix = matrix[:count]
        used, columns, rows = matrix.shape
        diagonals = self._carrier(count, rows * self._lanes).diagonals[:, : used * count]
        if self._lanes > 1:
            pairs = matrix.transpose(0, 2, 1)[:, None] @ vector.reshape(count, columns, -1)
            return self._product(diagonals, pairs.reshape(used * count, -1), count)
        if _SHORT_VECTOR * columns > rows:
            return self._product(diagonals, (vector @ matrix).reshape(-1, rows), count)
        # The vector is short, so it is the one that is spread over the diagonals.
        spread = diagonals.reshape(-1, count).dot(vector).reshape(-1, used * columns)
        return self._product(spread, matrix.reshape(-1, rows), count)

    def _product(self, left: Floats, right: Floats, count: int) -> Floats:
        carrier = self._carrier(count, right.shape[1])
        left.dot(right, carrier.sums)
        return self._noted(carrier.carried())

    def _noted(self, vector: Floats) -> Floats:
        self._integer_parts.append(vector[0])
        return vector

    def _largest(self) -> Floats:
        """For each lane, a bound on every number so far; infinity if one outgrew its room."""
        # The first inexact sum would have needed a large integer part among the exact results.
        parts = np.abs(np.concatenate(self._integer_parts)).reshape(-1, self._lanes).max(axis=0)
        self._integer_parts = [parts]
        return np.where(parts + 1 < self._room, parts + 1, np.inf)

    def integers(self, vectors: list[Floats], first: int) -> Coefficients:
        layout, rows, n = self._layout, self._counts[first], vectors[0].shape[1]
        columns = np.zeros((rows, len(vectors), n))
        for k, vector in enumerate(vectors):
            columns[: len(vector), k] = vector
        values = self._grid.join(columns.reshape(rows, -1))
        shift = layout.shift + self._grid.width * (rows - 1) - layout.point
        return [
            [c * inverse >> shift for c in values[k * n : (k + 1) * n]]
            for k, inverse in enumerate(layout.inverses[first : first + len(vectors)])
        ]

    def _sizes(self, vectors: list[Floats], first: int, *, factor: float = 1.0) -> Exponents:
        layout, orders = self._layout, slice(first, first + len(vectors))
        # A leading limb is at least 1, the rest add under 0.55, and so ``floats`` loses little to
        # cancellation: the sizes of the terms add up to less than 4 times the value.
        bounds = np.abs(self._lifted(vectors)) * UP
        factors = layout.mantissas[orders] * factor
        exponents = np.frexp(bounds * factors + _LEAST_NORMAL)[1] - _LIFT
        sizes: Exponents = np.maximum(exponents + layout.exponents[orders], -layout.point)
        return sizes

    def floats(self, vectors: list[Floats]) -> Floats:
        layout, count = self._layout, len(vectors)
        scaled = self._lifted(vectors) * layout.mantissas[:count]
        values: Floats = np.ldexp(scaled, layout.exponents[:count] - _LIFT)
        return values

    def _lifted(self, vectors: list[Floats]) -> Floats:
        places = np.ldexp(1.0, _LIFT - self._grid.width * np.arange(self._counts[0]))
        return np.array([places[: len(vector)].dot(vector) for vector in vectors])


@dataclass(frozen=True)
class LimbLayout:
    point: int
    guard: int
    """A unit of the last limb is, once the stretch is undone, at most 2^-guard ulps."""
    stretch: mpq
    counts: list[int]
    """The limbs of each order."""
    shift: int
    inverses: list[Fixed]
    """stretch^-k·2^shift, rounded down."""
    mantissas: Floats
    exponents: Exponents
    """stretch^-k is mantissas[k]·2^exponents[k], to a float's precision."""


def stretches(decay: float) -> list[mpq]:
    """To try in turn, if each coefficient is guessed to be ``decay`` times the next."""
    return list(dict.fromkeys([mpq(int(8 * min(max(decay, 1), _MOST_STRETCH)), 8), mpq(1)]))


@functools.lru_cache(maxsize=32)
def limb_layout(grid: Grid, order: int, point: int, guard: int, stretch: mpq) -> LimbLayout:
    powers = [stretch**k for k in range(order + 1)]
    gained = [bit_length(power.numerator // power.denominator) - 1 for power in powers]
    shift = point + _INVERSE_BITS
    return LimbLayout(
        point=point,
        guard=guard,
        stretch=stretch,
        counts=[grid.limbs(point + guard - bits) for bits in gained],
        shift=shift,
        inverses=[(power.denominator << shift) // power.numerator for power in powers],
        mantissas=np.array([[float(2**b / p)] for b, p in zip(gained, powers, strict=True)]),
        exponents=-np.array(gained)[:, None],
    )


@functools.lru_cache(maxsize=16)
def multipliers(grid: Grid, ratio: mpq, count: int, limbs: int) -> Floats:
    """For k = 1, ..., count, the matrix that multiplies a column of limbs by ratio/k."""
    rows = limbs + GUARD_LIMBS
    top = mpz(ratio.numerator) << grid.width * (rows - 1)
    columns = grid.split([top // (ratio.denominator * k) for k in range(1, count + 1)], rows)
    lags = np.subtract.outer(np.arange(rows), np.arange(limbs))
    matrices: Floats = columns.T[:, lags] * ((lags >= 0) * 2.0**-grid.width)
    return matrices
