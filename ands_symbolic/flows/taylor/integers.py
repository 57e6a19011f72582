"""The arithmetic for few units or very many digits: each coefficient is one GMP integer."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from operator import call

import numpy as np
from gmpy2 import bit_length, mpq

from ...numerics.rounding import UP, Exponents, Floats
from .arithmetic import FLOAT_PLACES, ROOM, Coefficients
from .products import PRODUCT_ERROR, Fixed, products
from .weights import TanhWeights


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
        field, arguments = weights.maps(point + widest + max(bit_length(scale.numerator), 8))
        self._field, self._arguments = field.apply, arguments.apply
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
        drop = max(0, self._point - FLOAT_PLACES)
        kept = [float(c >> drop) for c in chain.from_iterable(vectors)]
        values: Floats = np.ldexp(kept, drop - self._point)
        return values.reshape(len(vectors), self._units)


def sizes(coefficients: Coefficients, point: int) -> Exponents:
    shape = len(coefficients), len(coefficients[0])
    lengths = map(bit_length, chain.from_iterable(coefficients))
    return np.fromiter(lengths, np.int64, shape[0] * shape[1]).reshape(shape) - point
