"""Vectors and matrices of scalars, and the operations that spend no time on zeros.

A vector is a tuple or, if it is long and nearly all 0, a ``Sparse``. Which of the two it is never
changes a result.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress
from typing import Any, TypeAlias

from .pacing import paced
from .real import ONE, ZERO, Scalar, total
from .sparse import Sparse

Vector: TypeAlias = "tuple[Scalar, ...]"
Matrix: TypeAlias = "tuple[Vector, ...]"

SHORTEST_SPARSE, ENTRIES_PER_NONZERO = 64, 8
"""A shorter or fuller vector is as quick to work with as a tuple."""


def is_thin(length: int, nonzero: int) -> bool:
    """Whether so many entries, of which so many are not 0, are best stored without the zeros."""
    return length >= SHORTEST_SPARSE and nonzero * ENTRIES_PER_NONZERO <= length


def sparse_row(length: int, entries: Iterable[tuple[int, Scalar]]) -> Vector:
    """The vector with these entries at these places, and 0 elsewhere.

    >>> len(sparse_row(10**9, [(5, ONE)]))
    1000000000
    """
    if length >= SHORTEST_SPARSE:
        given = dict(entries)
        places = list(compress(given, given.values()))
        if is_thin(length, len(places)):
            places.sort()
            return Sparse(length, tuple(places), tuple(map(given.__getitem__, places)))
        entries = given.items()
    row = [ZERO] * length
    for j, x in entries:
        row[j] = x
    return tuple(row)


def zeros(length: int) -> Vector:
    return sparse_row(length, ())


def unit_vector(n: int, i: int) -> Vector:
    """e_i, whose 1 comes after the bias."""
    return sparse_row(n + 1, [(i, ONE)])


def as_matrix(rows: Iterable[Iterable[Scalar]]) -> Matrix:
    """The rows as vectors. One that is sparse stays so."""
    return tuple([row if isinstance(row, Sparse) else tuple(row) for row in rows])


def stored(v: Iterable[Any]) -> Iterable[Any]:
    """The entries in order, perhaps without the zeros."""
    return v.values if isinstance(v, Sparse) else v


def stored_in(rows: Sequence[Sequence[Scalar]]) -> Iterable[Scalar]:
    """``stored`` for each row in turn."""
    if has_sparse(rows):
        return chain.from_iterable(map(stored, paced(rows, cost=row_cost(rows))))
    return chain.from_iterable(paced(rows, cost=len(rows[0]) if rows else 1))


def row_cost(rows: Sequence[Sequence[Scalar]]) -> int:
    """The entries that one of these rows stores on average, as ``paced`` asks for them."""
    return 1 + sum([len(v.values if isinstance(v, Sparse) else v) for v in rows]) // len(rows)


def has_sparse(rows: Iterable[Sequence[Scalar]]) -> bool:
    return any(issubclass(kind, Sparse) for kind in set(map(type, rows)))


def nonzeros(v: Sequence[Scalar]) -> Iterable[tuple[int, Scalar]]:
    """The entries that are not written as 0, in order, each after its place."""
    if isinstance(v, Sparse):
        return zip(v.places, v.values, strict=True)
    return compress(enumerate(v), v)


def differences(u: Vector, v: Vector) -> Iterable[tuple[Scalar, Scalar]]:
    """The pairs of entries at one place that are not written alike, in order."""
    if isinstance(u, Sparse) and isinstance(v, Sparse) and len(u) == len(v):
        left, right = dict(nonzeros(u)), dict(nonzeros(v))
        pairs: Any = ((left.get(j, ZERO), right.get(j, ZERO)) for j in sorted(left | right))
    else:
        pairs = zip(u, v, strict=True)
    return ((x, y) for x, y in pairs if x != y)


def mapped(f: Callable[[Scalar], Scalar], v: Vector) -> Vector:
    """f of each entry, where f(0) is 0."""
    if isinstance(v, Sparse):
        if all(values := tuple(map(f, v.values))):
            return Sparse(v.length, v.places, values)
        return sparse_row(v.length, zip(v.places, values, strict=True))
    if all(v):
        return tuple(map(f, v))
    return tuple([f(x) if x else x for x in v])  # the zeros stay one object


def negated(v: Vector) -> Vector:
    if type(v) is tuple and all(v):  # the commonest step of all, so without a further call
        return tuple(map(operator.neg, v))
    return mapped(operator.neg, v)


def scaled(v: Vector, factor: Scalar) -> Vector:
    return mapped(lambda x: x * factor, v)


def scaled_rows(rows: Iterable[Sequence[Scalar]], factor: Scalar) -> Matrix:
    matrix = as_matrix(rows)
    if factor == 1 or not matrix:
        return matrix
    return tuple([scaled(row, factor) for row in paced(matrix, 4 * row_cost(matrix))])


def vector_sum(vectors: Sequence[Vector]) -> Vector:
    """The sum of one or more vectors of one length."""
    if len(vectors) == 1:
        return vectors[0]
    if not has_sparse(vectors):
        return tuple(map(total, paced(zip(*vectors, strict=True), 4 * len(vectors))))
    [length] = set(map(len, vectors))
    terms: dict[int, list[Scalar]] = {}
    for v in paced(vectors, cost=row_cost(vectors)):
        for j, x in nonzeros(v):
            terms.setdefault(j, []).append(x)
    return sparse_row(length, [(j, total(xs)) for j, xs in terms.items()])


def added(u: Vector, v: Vector, side: int = 1) -> Vector:
    """u + v, or u - v if ``side`` is -1."""
    operation = operator.add if side > 0 else operator.sub
    if isinstance(u, Sparse) and isinstance(v, Sparse):
        entries = dict(nonzeros(u))
        for j, x in nonzeros(v):
            entries[j] = operation(entries.get(j, ZERO), x)
        return sparse_row(len(u), entries.items())
    if type(v) is tuple and all(v):
        return tuple(map(operation, u, v))
    result = list(u)  # without new zeros, of which a large network has millions
    for j, x in nonzeros(v):
        result[j] = operation(result[j], x)
    return tuple(result)


def permuted(rows: Sequence[Vector], order: Sequence[int]) -> Matrix:
    """Each row with its entry ``order[j]`` at place j. The order lists every place once."""
    places = {old: new for new, old in enumerate(order)}
    return tuple(
        sparse_row(len(row), [(places[j], x) for j, x in nonzeros(row)])
        if isinstance(row, Sparse)
        else tuple(map(row.__getitem__, order))
        for row in paced(rows, cost=len(order))
    )


def transposed(rows: Sequence[Sequence[Scalar]]) -> Matrix:
    if not has_sparse(rows):
        return tuple(paced(zip(*rows, strict=True), cost=len(rows)))
    [width] = set(map(len, rows))
    columns: list[list[tuple[int, Scalar]]] = [[] for _ in range(width)]
    for i, row in enumerate(paced(rows, cost=row_cost(rows))):
        for j, x in nonzeros(row):
            columns[j].append((i, x))
    return from_entries(columns, len(rows))


def from_entries(rows: Iterable[Iterable[tuple[int, Scalar]]], width: int) -> Matrix:
    """``sparse_row`` for each row. The rows without entries are one object."""
    empty = zeros(width)
    return tuple(sparse_row(width, row) if row else empty for row in paced(rows, cost=width))


class _Key(Sparse):
    __slots__ = ()

    def __hash__(self) -> int:
        return hash((self.places, self.values))


def as_key(v: Vector) -> Vector:
    """The same vector, quick to hash. Only among such keys do equal vectors have one hash."""
    if len(v) < SHORTEST_SPARSE:
        return v if type(v) is tuple else tuple(v)
    if not is_thin(len(v), sum(map(bool, stored(v)))):
        return tuple(v)
    if isinstance(v, Sparse):
        return _Key(v.length, v.places, v.values)
    entries = dict(nonzeros(v))
    return _Key(len(v), tuple(entries), tuple(entries.values()))
