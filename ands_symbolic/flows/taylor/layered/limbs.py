"""The arithmetic for wide layers: all units at once, as matrices of limbs (see ``grid``)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from gmpy2 import mpq, mpz

from ....exact.real import Scalar
from ....numerics.rounding import UP, Exponents, Floats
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


class LimbRows(LimbVectors):
    """``RowArithmetic``. A row has a line for each series, and a column for each limb."""

    def __init__(self, circuit: Circuit, scale: mpq, layout: LimbLayout, grid: Grid) -> None:
        super().__init__(layout, grid)
        self._circuit, self._rate = circuit, scale * layout.stretch

    @classmethod
    def suited(
        cls, circuit: Circuit, scale: mpq, order: int, point: int, stretch: mpq
    ) -> LimbRows | None:
        """This arithmetic, unless the sizes rule it out or make it slow."""
        work = len(circuit.truncated) + circuit.weights / _PRODUCTS_PER_UNIT
        if not cls.pays(work / circuit.operations, order, point):
            return None
        rate = abs(scale) * stretch
        if max(circuit.row_sum, rate) > _LARGEST_FACTOR:
            return None
        terms = max(circuit.widest, order)
        guard = int(2 * terms * _USUAL_SIZE * max(1, rate)).bit_length()
        if (grid := Grid.for_sums(terms, point + guard)) is None:
            return None
        return cls(circuit, scale, limb_layout(grid, order, point, guard, stretch), grid)

    def rows(self, first: list[Fixed], states: list[Fixed]) -> list[Floats]:
        rows = [np.zeros((count, len(first))).T for count in self._counts]
        rows[0][:] = self.load(first).T
        rows[1][: len(states)] = self._loaded(states, self._layout.stretch, self._counts[1]).T
        return rows

    def mapper(self, matrix: StepMatrix, columns: Sequence[int]) -> Callable[[Floats, int], Floats]:
        counts = self._counts
        if not columns:
            return lambda _, k: np.zeros((matrix.rows, counts[k]))
        if matrix.selected is not None:
            selected = np.array(columns)[matrix.selected]
            return lambda row, k: row[selected, : counts[k]]
        weights, read = matrix.limbs(self._grid, counts[0]), np.array(columns)
        return lambda row, k: self._mapped(weights, row.T[: counts[k]].take(read, axis=1), k).T

    def integrator(
        self, matrix: StepMatrix, columns: Sequence[int]
    ) -> Callable[[Floats, int], Floats]:
        apply, steps = self.mapper(matrix, columns), self._divisions(self._rate)
        return lambda row, k: self._times(steps[k - 1], apply(row, k).T, k)

    def scaler(self, factor: Scalar) -> Callable[[Floats, int], Floats]:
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

    def finished(self, rows: list[Floats]) -> tuple[Exponents, float]:
        largest, circuit = self._largest(), self._circuit
        # As in ``Limbs.rounding``. A multiplication by one number may follow either sum.
        products = len(self._counts) * (2 * largest + self._counts[0])
        maps = (circuit.widest * largest + circuit.row_sum + CUT_ERROR) * max(1, abs(self._rate))
        units = max(products + CUT_ERROR, float(maps)) + largest + CUT_ERROR
        # The states of order 1 came from the integers, and all states go back there.
        rounding = (units * 2.0**-self._layout.guard + 2 * CONVERSION_ERROR) * UP
        return self._sizes([row.T for row in rows], 0), rounding

    def polynomials(self, rows: list[Floats], part: slice) -> Coefficients:
        return self.integers([row[part].T for row in rows], 0)

    def first_floats(self, rows: list[Floats], columns: Sequence[int]) -> Floats:
        return self.floats([row.T for row in rows])[:, columns]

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
