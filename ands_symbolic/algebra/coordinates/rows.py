"""Small matrix routines, on lists of rows, that the search for a change shares."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul

from ...exact import decide
from ...exact.linear import Rows, ZeroTest, identity, is_rational
from ...exact.pacing import paced
from ...exact.real import ONE, ZERO, Real, Scalar, dot, parameters
from ...exact.vectors import Vector, scaled_rows


def is_generically_zero(x: Scalar) -> bool:
    """Whether a number is 0; or, for a formula with parameters, whether it is 0 for all values."""
    if not isinstance(x, Real):
        return not x
    return decide.vanishes(x) if parameters(x) else decide.is_zero(x)


def added_rows(left: Rows, right: Rows, factor: Scalar = ONE) -> Rows:
    """left + factor·right."""
    return [
        [x + factor * y if y else x for x, y in zip(xs, ys, strict=True)]
        for xs, ys in paced(zip(left, right, strict=True), 4 * len(left))
    ]


def are_equal(left: Rows, right: Rows, is_zero: ZeroTest = is_generically_zero) -> bool:
    pairs = zip(map(tuple, left), map(tuple, right), strict=True)
    return all(
        xs == ys or all(x == y or is_zero(x - y) for x, y in zip(xs, ys, strict=True))
        for xs, ys in paced(pairs, cost=len(left[0]) if left else 1)
    )


def is_scalar(matrix: Rows, is_zero: ZeroTest = is_generically_zero) -> bool:
    """Whether it is a multiple of I."""
    return are_equal(matrix, scaled_rows(identity(len(matrix)), matrix[0][0]), is_zero)


def dots(left: Rows, right: Rows) -> list[Scalar]:
    """The product of each row with the row in the same place: a diagonal, without its matrix."""
    pairs = paced(zip(left, right, strict=True), cost=4 * len(left[0]) if left else 1)
    if is_rational(left) and is_rational(right):
        return [sum(map(mul, x, y), ZERO) for x, y in pairs]
    return [dot(x, y) for x, y in pairs]


def applied(rows: Rows, vector: Sequence[Scalar]) -> Vector:
    """The matrix times a column."""
    return tuple(dots(rows, [vector] * len(rows)))
