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
from .arithmetic import Coefficients, ScaleTooLong
from .convolutions import Convolution
from .grid import GUARD_LIMBS, Carrier, Grid
from .products import Fixed
from .weights import TanhWeights

_MOST_BITS = 1400
"""Of the precision, and the order, up to which the last limb, once lifted, is a normal double."""
_LIFT = 500
"""Magnitudes are summed times 2^this, so that even the last limb counts."""

_LEAST_NORMAL = 2.0**-1020
"""Covers underflow in a size, and keeps 0 from having the exponent 0."""

_MOST_STRETCH = 6
"""No order that is chosen by default lets the coefficients fall faster."""
_STRETCHED_ROOM = 2.0**10
_ROOM = 2.0**16
"""The largest integer part of a number, with and without a stretch of time. It fits one limb."""

CUT_ERROR = 4
"""Units of the last limb that a sum loses with its guard limbs."""
CONVERSION_ERROR = 2
"""Ulps: ``integers`` moves a number by less, and the first x came with as much."""
_INVERSE_BITS = 32
"""Beyond the point, in stretch^-k. Times a number below ``_ROOM``, it errs far below an ulp."""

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
        room = _STRETCHED_ROOM if layout.stretch > 1 and lanes == 1 else _ROOM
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


class Limbs(LimbVectors):
    """An ``Arithmetic``."""

    def __init__(self, weights: TanhWeights, scale: mpq, layout: LimbLayout, grid: Grid) -> None:
        super().__init__(layout, grid)
        self._weights, self._scale, most = weights, abs(float(scale)), layout.counts[0]
        self._field, self._arguments = weights.limbs(grid, most)
        self._rate = scale * layout.stretch * weights.field_factor
        """Rates are kept without this factor, which ``integrals`` applies with the division."""
        self._steps = multipliers(grid, self._rate, len(layout.counts), most)

    @classmethod
    def suited(
        cls, weights: TanhWeights, scale: mpq, order: int, point: int, stretch: mpq
    ) -> Limbs | None:
        """This arithmetic, unless the sizes rule it out or make it slow."""
        if not cls.pays(weights.units, order, point):
            return None
        field, arguments = weights.row_sums
        rate, columns = abs(scale) * stretch * weights.field_factor, weights.n + weights.units
        if max((field + 1) * (arguments + 1), rate, 1 / rate) > _ROOM / 2:
            return None
        # About the terms that ``rounding`` counts. It is sound for any guard, and small for this.
        guard = int((2 * order + weights.n) * max(1, rate) + rate * columns).bit_length() + 2
        if (grid := Grid.for_sums(max(columns, order), point + guard)) is None:
            return None
        return cls(weights, scale, limb_layout(grid, order, point, guard, stretch), grid)

    def load_rate(self, values: list[Fixed]) -> Floats:
        return self._loaded(values, self._layout.stretch / self._rate, self._counts[1])

    def multiplier(self) -> Callable[[Floats, Floats, int], Floats]:
        return self.convolver(self._weights.units)

    def squarer(self) -> Callable[[Floats, int], Floats]:
        times = self.convolver(self._weights.units, square=True)
        return lambda y, k: times(y, -y, k)

    def velocity(self, x: Floats, y: Floats, k: int) -> Floats:
        return self._mapped(self._field, np.concatenate((x, y), axis=1)[: self._counts[k]], k)

    def argument(self, x: Floats, k: int) -> Floats:
        return x if self._weights.only_visible else self._mapped(self._arguments, x, k)

    def integrals(self, first: Floats, second: Floats, k: int) -> tuple[Floats, Floats]:
        count, width = self._counts[k], first.shape[1]
        step = self._steps[k - 1, : count + GUARD_LIMBS, :count]
        both = self._product(step, np.concatenate((first, second), axis=1), count)
        return both[:, :width], both[:, width:]

    def rounding(self) -> float:
        if not np.isfinite(largest := float(self._largest()[0])):
            raise ScaleTooLong
        weights, (field, arguments) = self._weights, self._weights.row_sums
        # In units of its last limb, a sum of products a·b errs by under Σ|a| + Σ|b| for the limbs
        # that the factors lack, and ``CUT_ERROR``; with one guard limb, ``limbs`` more a term.
        rate, order = abs(float(self._rate)), len(self._counts)
        products = (order * (2 * largest + self._counts[0]) + CUT_ERROR) * max(1, rate)
        maps = ((weights.n + weights.units) * largest + field + CUT_ERROR) * rate
        moves = (weights.n * largest + arguments + CUT_ERROR) * max(1, rate)
        units = max(products, maps, moves) + 2 * (1 + arguments)
        # Once at each end of the step, and again through L and A.
        moved = CONVERSION_ERROR * (2 + self._scale * weights.leak_row_sum + arguments)
        return (units * 2.0**-self._layout.guard + moved) * UP

    def sizes(self, vectors: list[Floats], first: int, *, rates: bool = False) -> Exponents:
        return self._sizes(vectors, first, factor=abs(float(self._rate)) if rates else 1)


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
