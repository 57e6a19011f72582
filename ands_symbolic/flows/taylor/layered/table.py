"""The Taylor recurrence of a circuit, in fixed point, in the time s = (t - t0)/scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq, mpz

from ....numerics.rounding import Exponents, Floats
from ..arithmetic import ROOM, Coefficients, ScaleTooLong, size_of
from ..control import StepSettings
from ..limbs import stretches
from ..products import Fixed
from .circuit import Circuit
from .integers import IntegerRows
from .limbs import LimbRows
from .nodes import LARGEST_SIZE, Unbounded
from .numbers import FilledRows

_SIZE_STEP = 4
"""Sizes are rounded up to a multiple of this, so that steps share their layouts."""
_START_ERROR = 4
"""Ulps: what ``SeriesNode.start`` promises."""


@dataclass(frozen=True)
class Opening:
    """What the recurrence starts from. The lanes of one series follow each other."""

    first: list[Fixed]
    """Order 0 of every series."""
    second: list[Fixed]
    """Order 1 of the states."""
    margins: Floats
    """See ``Bounds``."""
    scales: Sequence[mpq]

    @classmethod
    def of(cls, circuit: Circuit, x: list[Fixed], scales: Sequence[mpq], point: int) -> Opening:
        n, lanes = circuit.n, len(scales)
        first, margins = (
            [*x, *[mpz(0)] * (circuit.width - n) * lanes],
            np.zeros(circuit.width * lanes),
        )
        for j in range(n, circuit.states, n + 1):
            first[j * lanes : (j + 1) * lanes] = [mpz(1) << point] * lanes
        if size_of(x, point) > LARGEST_SIZE:
            raise Unbounded
        for node in circuit.widened(lanes):
            node.start(first, point, margins)
            if size_of(first[node.out], point) > LARGEST_SIZE:
                raise Unbounded
        second = [c for rate in circuit.rates for c in rate.value(first, point, scales)]
        return cls(first, second, margins.reshape(-1, lanes), scales)


@dataclass(frozen=True)
class SeriesTable:
    """The states to some degree, the *order*, and every other series to one less."""

    numbers: FilledRows
    scales: Floats
    sizes: Exponents
    """By order, series and lane."""
    rounding: Floats
    """The most ulps by which one operation has erred. It is infinite in a lane that overflowed."""
    margins: Floats

    @classmethod
    def filled(cls, numbers: FilledRows, opening: Opening) -> SeriesTable:
        sizes, rounding = numbers.measured()
        scales = np.fromiter(map(float, opening.scales), float)
        return cls(numbers, scales, sizes, np.maximum(rounding, _START_ERROR), opening.margins)

    @classmethod
    def of(
        cls, circuit: Circuit, x: list[Fixed], scale: mpq, order: int, settings: StepSettings
    ) -> SeriesTable:
        """One lane, in the quicker arithmetic; or ``ScaleTooLong``."""
        point = settings.point
        opening = Opening.of(circuit, x, [scale], point)
        size = size_of(opening.first, point)
        largest = size + ROOM + -size % _SIZE_STEP
        if size_of(opening.second, point) > largest:
            raise ScaleTooLong

        # Limbs have little room above the point, so large values are left to the integers.
        in_limbs = size <= ROOM + 1 and LimbRows.pays_for(circuit, order, point)
        for stretch in stretches(settings.decay(order)) if in_limbs else ():
            if (limbs := LimbRows.suited(circuit, [scale], order, point, stretch)) is None:
                continue
            limbs.fill(opening.first, opening.second)
            if np.isfinite((table := cls.filled(limbs, opening)).rounding[0]):
                return table
            if stretch == 1:
                raise ScaleTooLong
        numbers = IntegerRows(
            circuit, opening.first, opening.second, scale, (order, point, largest)
        )
        if not np.isfinite((table := cls.filled(numbers, opening)).rounding[0]):
            raise ScaleTooLong
        return table

    def polynomials(self, part: slice) -> Coefficients:
        """Of the first lane."""
        return self.numbers.polynomials(part, [0])[0]
