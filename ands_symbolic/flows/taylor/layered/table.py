"""The Taylor recurrence of a circuit, in fixed point, in the time s = (t - t0)/scale."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from gmpy2 import bit_length, mpq, mpz

from ....numerics.rounding import Exponents, Floats
from ....runtime.budget import spend
from ..arithmetic import ROOM, Coefficients, ScaleTooLong
from ..control import StepSettings
from ..limbs import stretches
from ..products import Fixed
from .circuit import Circuit
from .limbs import LimbRows
from .nodes import LARGEST_SIZE, Unbounded
from .numbers import IntegerRows, Row, RowArithmetic

_ORDERS_PER_LOOK = 4
"""At the budget, which costs as much as one order of a small field."""
_SIZE_STEP = 4
"""Sizes are rounded up to a multiple of this, so that steps share their layouts."""
_START_ERROR = 4
"""Ulps: what ``SeriesNode.start`` promises."""


@dataclass(frozen=True)
class SeriesTable:
    """The states to degree ``order``, and every other series to one less."""

    numbers: RowArithmetic
    rows: list[Row]
    sizes: Exponents
    """By order, from 0 to ``order``, and series."""
    rounding: float
    """The most ulps by which one operation has erred."""
    margins: Floats
    """See ``Bounds``."""

    @classmethod
    def of(
        cls, circuit: Circuit, x: list[Fixed], scale: mpq, order: int, settings: StepSettings
    ) -> SeriesTable:
        n, point, margins = circuit.n, settings.point, np.zeros(circuit.width)
        first = [*x, *[mpz(0)] * (circuit.width - n)]
        for j in range(n, circuit.states, n + 1):
            first[j] = mpz(1) << point
        for node in circuit.nodes:
            node.start(first, point, margins)
            if max(map(bit_length, first[node.out])) - point > LARGEST_SIZE:
                raise Unbounded
        size = max(0, max(map(bit_length, first)) - point)
        if size > LARGEST_SIZE:
            raise Unbounded
        second = [rate.value(first, point, scale) for rate in circuit.rates]
        largest = size + ROOM + -size % _SIZE_STEP
        if max(bit_length(c) for part in second for c in part) - point > largest:
            raise ScaleTooLong

        def filled(numbers: RowArithmetic) -> SeriesTable:
            rows = _rows(circuit, numbers, first, second)
            sizes, rounding = numbers.finished(rows)
            return cls(numbers, rows, sizes, max(rounding, _START_ERROR), margins)

        # Limbs have little room above the point, so large values are left to the integers.
        for stretch in stretches(settings.decay(order)) if size <= ROOM + 1 else ():
            if (limbs := LimbRows.suited(circuit, scale, order, point, stretch)) is None:
                continue
            try:
                return filled(limbs)
            except ScaleTooLong:
                if stretch == 1:
                    raise
        return filled(IntegerRows(scale, order, point, largest))

    def polynomials(self, part: slice) -> Coefficients:
        return self.numbers.polynomials(self.rows, part)


def _rows(
    circuit: Circuit, numbers: RowArithmetic, first: list[Fixed], second: list[list[Fixed]]
) -> list[Row]:
    rows = numbers.rows(first, [c for part in second for c in part])
    recurrences = [node.recurrence(numbers, rows[0]) for node in circuit.nodes]
    rates = [(rate.out, numbers.integrator(rate.matrix, rate.columns)) for rate in circuit.rates]
    for k in range(1, len(rows) - 1):
        if k % _ORDERS_PER_LOOK == 1:
            spend()
        before, row, after = rows[k - 1 : k + 2]
        for fill in recurrences:
            fill(before, row, k)
        for out, integrate in rates:
            after[out] = integrate(row, k + 1)
    return rows
