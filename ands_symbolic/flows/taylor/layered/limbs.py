"""The arithmetic for wide layers: all units at once, as matrices of limbs (see ``grid``)."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from gmpy2 import mpq, mpz

from ....exact.real import Scalar
from ....numerics.rounding import UP, Exponents, Floats
from ....runtime.budget import spend
from ..arithmetic import Coefficients
from ..grid import GUARD_LIMBS, Grid
from ..limbs import CONVERSION_ERROR, CUT_ERROR, LimbLayout, LimbVectors, limb_layout, multipliers
from ..products import Fixed
from ..weights import nearest_multiple
from .circuit import Circuit
from .matrix import StepMatrix

_LARGEST_FACTOR = 2.0**14
"""Of a row's weights together, and of the scale. It fits one limb of any grid."""
_USUAL_SIZE = 8
"""A guess at the largest number, for the guard bits. The true one is used afterwards."""
_PRODUCTS_PER_UNIT = 16
"""Of a weight with a number: so many cost the integers about as much as one unit does."""
SHARE_BITS = 16
"""Lanes are multiplied by whole numbers over 2 to this power, which fit one limb of any grid."""


class LimbRows(LimbVectors):
    """A ``RowArithmetic``, and after ``fill`` a ``FilledRows``.

    A row has a line for each lane of each series, and a column for each limb.
    """

    def __init__(
        self, circuit: Circuit, scales: Sequence[mpq], layout: LimbLayout, grid: Grid
    ) -> None:
        super().__init__(layout, grid, len(scales))
        common = _common_scale(scales)
        self._circuit, self._rate = circuit, common * layout.stretch
        self._shares = self._whole([scale / common for scale in scales])
        self._rows: list[Floats] = []

    @classmethod
    def pays_for(cls, circuit: Circuit, order: int, point: int, lanes: int = 1) -> bool:
        work = len(circuit.truncated) + circuit.weights / _PRODUCTS_PER_UNIT
        return cls.pays(lanes * work / circuit.operations, order, point)

    @classmethod
    def suited(
        cls,
        circuit: Circuit,
        scales: Sequence[mpq],
        order: int,
        point: int,
        stretch: mpq,
        size: int = _USUAL_SIZE,
    ) -> LimbRows | None:
        """This arithmetic, unless the sizes rule it out. ``size`` guesses the largest number.

        Several scales must have one sign, and be multiples of ``finest_scale``.
        """
        rate = abs(float(_common_scale(scales) * stretch))
        if max(circuit.row_sum, rate) > _LARGEST_FACTOR:
            return None
        terms = max(circuit.widest, order)
        guard = int(2 * terms * size * max(1, rate)).bit_length()
        if (grid := Grid.for_sums(terms, point + guard)) is None:
            return None
        return cls(circuit, scales, limb_layout(grid, order, point, guard, stretch), grid)

    def fill(self, first: list[Fixed], states: list[Fixed]) -> None:
        """From order 0 of all series, and order 1 of the states."""
        self._rows = rows = [np.zeros((count, len(first))).T for count in self._counts]
        rows[0][:] = self.load(first).T
        rows[1][: len(states)] = self._loaded(states, self._layout.stretch, self._counts[1]).T
        circuit, lanes = self._circuit, self._lanes
        recurrences = [node.recurrence(self, rows[0]) for node in circuit.widened(lanes)]
        rates = [
            (r.widened(lanes).out, self.integrator(r.matrix, r.columns)) for r in circuit.rates
        ]
        for k, (before, row) in enumerate(pairwise(rows[:-1]), 1):
            spend()
            for recurrence in recurrences:
                recurrence(before, row, k)
            for out, integrate in rates:
                rows[k + 1][out] = integrate(row, k + 1)

    def mapper(self, matrix: StepMatrix, columns: Sequence[int]) -> Callable[[Floats, int], Floats]:
        counts = self._counts
        if not columns:
            return lambda _, k: np.zeros((matrix.rows * self._lanes, counts[k]))
        if matrix.selected is not None:
            selected = self._lines([columns[j] for j in matrix.selected])
            return lambda row, k: row[selected, : counts[k]]
        weights, read = matrix.limbs(self._grid, counts[0]), self._lines(columns)
        return lambda row, k: self._mapped(weights, row.T[: counts[k], read], k).T

    def integrator(
        self, matrix: StepMatrix, columns: Sequence[int]
    ) -> Callable[[Floats, int], Floats]:
        apply, steps = self.mapper(matrix, columns), self._divisions(self._rate)
        if self._lanes == 1:
            return lambda row, k: self._times(steps[k - 1], apply(row, k).T, k)
        shares = np.tile(self._shares, matrix.rows)
        return lambda row, k: self._times(steps[k - 1], self._shared(apply(row, k).T, shares), k)

    def scaler(self, factor: Scalar) -> Callable[[Floats, int], Floats]:
        if factor == -1:
            return lambda a, _: -a
        unit = mpz(1) << self._grid.width * (self._counts[0] + GUARD_LIMBS)
        ratio = mpq(nearest_multiple(factor, unit), unit)
        (matrix,) = multipliers(self._grid, ratio, 1, self._counts[0])
        return lambda a, k: self._times(matrix, a.T, k)

    def sum(self, a: Floats, b: Floats) -> Floats:
        return self._carried((a + b).T).T

    def multiplier(self, a: Floats, b: Floats) -> Callable[[Floats, Floats, int], Floats]:
        times = self.convolver(len(a))
        times(a.T, b.T, 0)
        return lambda a, b, k: times(a.T, b.T, k).T

    def squarer(self, a: Floats) -> Callable[[Floats, int], Floats]:
        times = self.convolver(len(a), square=True)
        times(a.T, -a.T, 0)
        return lambda a, k: times(a.T, -a.T, k).T

    def chainer(self, size: int, sign: int = 1) -> Callable[[Floats, Floats, int], Floats]:
        times, steps = self.convolver(size), self._divisions(mpq(sign))
        return lambda z, u, k: self._times(steps[k - 1], times(z.T, self._carried(u.T * k), k), k)

    def measured(self) -> tuple[Exponents, Floats]:
        largest, circuit = self._largest(), self._circuit
        if (overflowed := ~np.isfinite(largest)).any():
            for row in self._rows:  # so that they can still be converted along with the others
                row[np.tile(overflowed, circuit.width)] = 0
        # A lane's share may follow a map, and one more factor either sum.
        products = len(self._counts) * (2 * largest + self._counts[0]) + CUT_ERROR
        maps = circuit.widest * largest + circuit.row_sum + 2 * CUT_ERROR
        units = np.fmax(products, maps * max(1, abs(float(self._rate)))) + largest + CUT_ERROR
        # The states of order 1 came from the integers, and all states go back there.
        rounding = (units * 2.0**-self._layout.guard + 2 * CONVERSION_ERROR) * UP
        sizes = self._sizes([row.T for row in self._rows], 0)
        return sizes.reshape(len(sizes), -1, self._lanes), rounding

    def polynomials(self, part: slice, lanes: Sequence[int]) -> list[Coefficients]:
        series = np.arange(part.start, part.stop)
        lines = np.add.outer(lanes, series * self._lanes).ravel()
        found, n = self.integers([row[lines].T for row in self._rows], 0), len(series)
        return [[row[j : j + n] for row in found] for j in range(0, len(lines), n)]

    def first_floats(self, count: int, columns: Sequence[int]) -> Floats:
        found = self.floats([row.T for row in self._rows[:count]])
        return found.reshape(count, -1, self._lanes)[:, columns]

    def ends(self, reach: Floats) -> list[Fixed]:
        """x at s = reach in each lane, within 4 ulps for each coefficient, by Horner's rule.

        The stretch must be 2 or 4, so that no sum is above twice its largest term.
        """
        if self._layout.stretch not in (2, 4):
            raise ValueError("the stretch must be 2 or 4")
        lines = self._circuit.n * self._lanes
        shares = np.tile(self._whole(reach / float(self._layout.stretch)), self._circuit.n)
        total = np.zeros((self._counts[0], lines))
        for row, count in zip(self._rows[::-1], self._counts[::-1], strict=True):
            total[:count] = self._shared(total[:count], shares) + row[:lines].T
        return self.integers([self._carried(total)], 0)[0]

    def _lines(self, series: Sequence[int]) -> Any:
        """An index of all lanes of these series."""
        if list(series) == list(range(series[0], series[-1] + 1)):
            return slice(series[0] * self._lanes, (series[-1] + 1) * self._lanes)
        return np.add.outer(np.array(series) * self._lanes, np.arange(self._lanes)).ravel()

    def _whole(self, shares: Any) -> Floats:
        """Shares from 0 to 1, in the form that ``_shared`` takes."""
        floats = np.fromiter(map(float, shares), float)
        if (np.ldexp(floats, SHARE_BITS) % 1).any() or not 0 <= floats.min() <= floats.max() <= 1:
            raise ValueError("a lane's factor does not fit one limb")
        return floats

    def _shared(self, vector: Floats, shares: Floats) -> Floats:
        """Each column times its share. In units of the next limb the products are whole."""
        count, columns = vector.shape
        carrier = self._carrier(count, columns)
        carrier.sums[0] = carrier.sums[count + 1 :] = 0
        np.multiply(vector, shares, carrier.sums[1 : count + 1])
        return self._noted(carrier.carried())

    def _divisions(self, ratio: mpq) -> Floats:
        return multipliers(self._grid, ratio, len(self._counts), self._counts[0])

    def _times(self, matrix: Floats, vector: Floats, k: int) -> Floats:
        count = self._counts[k]
        return self._product(matrix[: count + GUARD_LIMBS, :count], vector, count).T

    def _carried(self, vector: Floats) -> Floats:
        """The same numbers, exactly, with short limbs again."""
        count, columns = vector.shape
        carrier = self._carrier(count, columns)
        np.divide(vector, carrier.base, carrier.sums[:count])
        carrier.sums[count:] = 0
        return self._noted(carrier.carried())


def finest_scale(longest: float) -> float:
    """Lanes whose scales are no longer than this one can have any multiple of the result."""
    return math.ldexp(1, math.frexp(longest)[1] - SHARE_BITS)


def _common_scale(scales: Sequence[mpq]) -> mpq:
    """Each lane's scale is a share of it."""
    if len(scales) == 1:
        return scales[0]
    longest = float(max(scales, key=abs))
    return mpq(math.copysign(finest_scale(longest) * 2**SHARE_BITS, longest))
