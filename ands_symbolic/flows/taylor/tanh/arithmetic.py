"""The recurrence's numbers: GMP integers for few units or very many digits, and limbs for many."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from operator import call
from typing import Protocol

import numpy as np
from gmpy2 import bit_length, mpq

from ....numerics.rounding import UP, Exponents, Floats
from ..arithmetic import ROOM, Coefficients, ScaleTooLong, Vector, as_floats, sizes
from ..grid import GUARD_LIMBS, Grid
from ..limbs import (
    CONVERSION_ERROR,
    CUT_ERROR,
    LIMB_ROOM,
    LimbLayout,
    LimbVectors,
    limb_layout,
    multipliers,
)
from ..products import PRODUCT_ERROR, Fixed, products
from .weights import TanhWeights


class Arithmetic(Protocol):
    """Operations on vectors of coefficients. Each is told k, the order of its result.

    A *rate* is a coefficient of a derivative in s, kept in a form of its own; that of s^(k-1) is
    of order k.
    """

    def load(self, values: list[Fixed]) -> Vector:
        """Of order 0, exactly."""

    def load_rate(self, values: list[Fixed]) -> Vector:
        """Of order 1."""

    def multiplier(self) -> Callable[[Vector, Vector, int], Vector]:
        """Takes the next coefficients of a and b, and gives that of ab. It is a rate if b is."""

    def squarer(self) -> Callable[[Vector, int], Vector]:
        """Takes the next coefficients of y, and gives that of -y²."""

    def velocity(self, x: Vector, y: Vector, k: int) -> Vector:
        """The rate scale·(L x + W y)."""

    def argument(self, x: Vector, k: int) -> Vector:
        """A x. It is a rate if x is."""

    def integrals(self, first: Vector, second: Vector, k: int) -> tuple[Vector, Vector]:
        """Two rates divided by k."""

    def rounding(self) -> float:
        """A bound in ulps on the error of each coefficient so far, given those before it.

        It holds with x replaced by its ``integers``; for that of u' of order k, k times it holds.
        It raises ``ScaleTooLong`` if there is no bound.
        """

    def integers(self, vectors: list[Vector], first: int) -> Coefficients:
        """Of consecutive orders from ``first``."""

    def sizes(self, vectors: list[Vector], first: int, *, rates: bool = False) -> Exponents:
        """Likewise. None is below that of an ulp."""

    def floats(self, vectors: list[Vector]) -> Floats:
        """Of the first orders from 0, within the errors stated at ``FLOAT_ERROR``."""


class Integers:
    """An ``Arithmetic``, if the caller confirms these sizes afterwards: at most ``ROOM`` for the
    first factor of a product, ``room`` for the second, and ``largest`` for every x."""

    def __init__(
        self, weights: TanhWeights, scale: mpq, order: int, point: int, largest: int, room: int
    ) -> None:
        self._units, self._point = weights.units, point
        self._numerator, self._denominator = scale.numerator, scale.denominator
        # A rate is up to ``order`` times a coefficient, and a product adds that many terms.
        widest = max(largest, room + ROOM) + order.bit_length() + 1
        size = point + widest + max(bit_length(scale.numerator), 8)
        self._field, self._arguments = (maps(size).apply for maps in weights.maps)
        self._products = products(point, ROOM + room, order)
        self._weights = weights

    def load(self, values: list[Fixed]) -> list[Fixed]:
        return values

    load_rate = load

    def multiplier(self) -> Callable[[list[Fixed], list[Fixed], int], list[Fixed]]:
        times = [self._products.product() for _ in range(self._units)]
        return lambda a, b, _: list(map(call, times, zip(a, b)))  # noqa: B905  a keyword is slow

    def squarer(self) -> Callable[[list[Fixed], int], list[Fixed]]:
        squares = [self._products.negated_square() for _ in range(self._units)]
        return lambda y, _: list(map(call, squares, y))

    def velocity(self, x: list[Fixed], y: list[Fixed], k: int) -> list[Fixed]:
        """One more entry of y weighs the bias."""
        return self._field(x + y, self._numerator, self._denominator)

    def argument(self, x: list[Fixed], k: int) -> list[Fixed]:
        """One more entry of x weighs the bias."""
        return x[: self._units] if self._weights.only_visible else self._arguments(x, 1, 1)

    def integrals(
        self, first: list[Fixed], second: list[Fixed], k: int
    ) -> tuple[list[Fixed], list[Fixed]]:
        return [c // k for c in first], [c // k for c in second]

    def rounding(self) -> float:
        # Dividing by k moves x by under an ulp, which A passes on to u.
        return (PRODUCT_ERROR + 1 + self._weights.row_sums[1]) * UP

    def integers(self, vectors: Coefficients, first: int) -> Coefficients:
        return vectors

    def sizes(self, vectors: Coefficients, first: int, *, rates: bool = False) -> Exponents:
        return sizes(vectors, self._point)

    def floats(self, vectors: Coefficients) -> Floats:
        values = as_floats(chain.from_iterable(vectors), self._point)
        return values.reshape(len(vectors), self._units)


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
        if max((field + 1) * (arguments + 1), rate, 1 / rate) > LIMB_ROOM / 2:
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
