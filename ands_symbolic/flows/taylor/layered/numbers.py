"""What the nodes need of their numbers, and the arithmetic in which each is one GMP integer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import call, itemgetter
from typing import Any, Protocol, TypeAlias

import numpy as np
from gmpy2 import bit_length, mpq, mpz

from ....exact.real import Scalar
from ....numerics.rounding import Exponents, Floats
from ..arithmetic import FLOAT_PLACES, Coefficients, ScaleTooLong, Vector
from ..integers import sizes
from ..products import PRODUCT_ERROR, Fixed, products
from ..weights import nearest_multiple
from .matrix import StepMatrix

Row: TypeAlias = Any
"""The coefficients of one order of all series. A slice of it is a ``Vector``."""


class RowArithmetic(Protocol):
    """Makes operations on vectors. Each is called for k = 1, 2, ..., the order of its result.

    Those that multiply series are made from the coefficients of order 0.
    """

    def rows(self, first: list[Fixed], states: list[Fixed]) -> list[Row]:
        """One for each order: ``first``, one that begins with ``states``, and blank ones."""

    def mapper(self, matrix: StepMatrix, columns: Sequence[int]) -> Callable[[Row, int], Vector]:
        """The matrix times these entries of a row."""

    def integrator(
        self, matrix: StepMatrix, columns: Sequence[int]
    ) -> Callable[[Row, int], Vector]:
        """Likewise from the row before, times scale/k."""

    def scaler(self, factor: Scalar) -> Callable[[Vector, int], Vector]: ...

    def sum(self, a: Vector, b: Vector) -> Vector: ...

    def multiplier(self, a: Vector, b: Vector) -> Callable[[Vector, Vector, int], Vector]:
        """From a_k and b_k to (ab)_k."""

    def squarer(self, a: Vector) -> Callable[[Vector, int], Vector]:
        """From a_k to -(a²)_k."""

    def chainer(self, size: int, sign: int = 1) -> Callable[[Vector, Vector, int], Vector]:
        """From z_(k-1) and u_k to y_k, where y' = sign·z u'."""

    def finished(self, rows: list[Row]) -> tuple[Exponents, float]:
        """The sizes by order and series, and the most ulps by which an operation erred.

        It raises ``ScaleTooLong`` if some number outgrew its room.
        """

    def polynomials(self, rows: list[Row], part: slice) -> Coefficients: ...

    def first_floats(self, rows: list[Row], columns: Sequence[int]) -> Floats:
        """Of the first orders, within the errors stated at ``FLOAT_ERROR``."""


class IntegerRows:
    """``RowArithmetic`` for coefficients up to the size ``largest``."""

    def __init__(self, scale: mpq, order: int, point: int, largest: int) -> None:
        self._scale, self._order, self._point, self._largest = scale, order, point, largest
        self._products = products(point, 2 * largest + order.bit_length(), order)
        self._size = point + largest

    def rows(self, first: list[Fixed], states: list[Fixed]) -> list[Row]:
        blank = [mpz(0)] * len(first)
        return [
            first,
            states + blank[len(states) :],
            *(blank.copy() for _ in range(1, self._order)),
        ]

    def mapper(self, matrix: StepMatrix, columns: Sequence[int]) -> Callable[[Row, int], Vector]:
        if matrix.selected is not None:
            select = _gatherer([columns[j] for j in matrix.selected])
            return lambda row, _: select(row)
        gather, apply = _gatherer(columns), matrix.fixed(self._size).apply
        return lambda row, _: apply(gather(row), 1, 1)

    def integrator(
        self, matrix: StepMatrix, columns: Sequence[int]
    ) -> Callable[[Row, int], Vector]:
        top, bottom = self._scale.numerator, self._scale.denominator
        gather, apply = _gatherer(columns), matrix.fixed(self._size + bit_length(top)).apply
        return lambda row, k: apply(gather(row), top, bottom * k)

    def scaler(self, factor: Scalar) -> Callable[[Vector, int], Vector]:
        shift = self._size + 1
        whole = nearest_multiple(factor, mpz(1) << shift)
        return lambda a, _: [c * whole >> shift for c in a]

    def sum(self, a: Vector, b: Vector) -> Vector:
        return list(map(mpz.__add__, a, b))

    def multiplier(self, a: Vector, b: Vector) -> Callable[[Vector, Vector, int], Vector]:
        times = [self._products.product() for _ in a]

        def following(a: Vector, b: Vector, _: int) -> Vector:
            return list(map(call, times, zip(a, b)))  # noqa: B905  a keyword is slow

        following(a, b, 0)
        return following

    def squarer(self, a: Vector) -> Callable[[Vector, int], Vector]:
        squares = [self._products.negated_square() for _ in a]
        list(map(call, squares, a))
        return lambda a, _: list(map(call, squares, a))

    def chainer(self, size: int, sign: int = 1) -> Callable[[Vector, Vector, int], Vector]:
        times = [self._products.product() for _ in range(size)]

        def following(z: Vector, u: Vector, k: int) -> Vector:
            divisor = sign * k
            return [f((a, b * k)) // divisor for f, a, b in zip(times, z, u)]  # noqa: B905

        return following

    def finished(self, rows: list[Row]) -> tuple[Exponents, float]:
        found = sizes(rows, self._point)
        if found.max() > self._largest:
            raise ScaleTooLong
        return found, PRODUCT_ERROR + 1

    def polynomials(self, rows: list[Row], part: slice) -> Coefficients:
        return [row[part] for row in rows]

    def first_floats(self, rows: list[Row], columns: Sequence[int]) -> Floats:
        drop, gather = max(0, self._point - FLOAT_PLACES), _gatherer(columns)
        kept = [float(c >> drop) for row in rows for c in gather(row)]
        values: Floats = np.ldexp(kept, drop - self._point)
        return values.reshape(len(rows), len(columns))


def _gatherer(columns: Sequence[int]) -> Callable[[Row], Sequence[Fixed]]:
    first = columns[0] if columns else 0
    run = range(first, first + len(columns))
    return (
        itemgetter(slice(first, run.stop)) if list(run) == list(columns) else itemgetter(*columns)
    )
