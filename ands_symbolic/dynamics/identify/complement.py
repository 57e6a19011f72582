"""Exact vectors orthogonal to V, and with them the upper bound on dim V."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb

from ...exact.balls import BITS_LOST_PER_ROW, enclose, precision, rising
from ...exact.decide import vanishes
from ...exact.enclosure import Enclosure
from ...exact.limits import AMPLE_BITS, MAX_HOPEFUL_BITS, REPORTED_BITS
from ...exact.linear import Rows, null_space
from ...exact.linear_relations import rational_relations, unrelated
from ...exact.real import ONE, ZERO, Scalar, dot, parts, total
from ...exact.vectors import Matrix, Vector
from ...numerics.boxes import width as log_radius
from ...runtime.budget import current, spend
from ...runtime.errors import TooLarge, Undecided
from ..derivatives import BallArithmetic, Span

MAX_TERMS = 20_000
"""Terms in all the determinants from which the irrational vectors are made."""
MAX_MINOR = 100
"""Rows of irrational numbers past which no vector is sought, exact or not."""


@dataclass(frozen=True)
class Complement:
    upper: int
    vectors: tuple[Vector, ...]
    """Orthogonal to V. Each has a nonzero entry where all later ones have 0."""
    repeats: tuple[Vector, ...]
    """Independent rational combinations of the points' outputs that the directions span."""
    enclosed: tuple[tuple[Enclosure, ...], ...] = ()
    """Balls around further vectors, whose exact entries would be too long."""
    normals: Matrix = ()
    outputs: Matrix = ()
    """Each enclosed vector combines the rational normals, and is orthogonal to the outputs."""


def complement(outputs: Sequence[Vector], directions: Sequence[Vector]) -> Complement:
    """For the span of these outputs and rational directions.

    A null vector of k rows of tanh values has about k! terms an entry, so with many rows some
    vectors are left out; the count of rows then gives the bound.
    """
    width = len(outputs[0])
    normals = null_space(list(set(directions)), width)
    basis = [{j: c for j, c in enumerate(v) if c} for v in normals]
    rows = [[total(c * row[j] for j, c in v.items()) for v in basis] for row in outputs]
    spend()
    repeats = rational_relations(zip(*rows, strict=True), len(rows))
    found = rational_relations(rows, len(basis))
    rows = [rows[i] for i in unrelated(repeats, len(rows))]
    columns = unrelated(found, len(basis))
    exact, enclosed = _null_vectors(rows, columns)
    vectors = tuple(_expanded(v, basis, width, ZERO) for v in (*found, *exact))
    with precision(AMPLE_BITS):
        ball_basis = [{j: enclose(c) for j, c in v.items()} for v in basis]
        balls = [_expanded(v, ball_basis, width, arb(0)) for v in enclosed]
    return Complement(
        width - len(basis) + min(len(rows), len(basis) - len(vectors)),
        vectors,
        tuple(map(tuple, repeats)),
        tuple(tuple(map(Enclosure.of, v)) for v in balls),
        tuple(map(tuple, normals)) if balls else (),
        tuple(outputs) if balls else (),
    )


def _expanded(c: Sequence[Any], basis: list[dict[int, Any]], width: int, zero: Any) -> Any:
    """The combination c of sparse vectors."""
    vector = [zero] * width
    for factor, v in zip(c, basis, strict=True):
        for j, x in v.items() if factor else ():
            vector[j] += factor * x
    return tuple(vector)


def _null_vectors(rows: Rows, columns: list[int]) -> tuple[Rows, Rows]:
    """Null vectors on these columns: exact ones, and balls around those that are too long.

    Balls choose a minor, Cramer's rule gives the vectors, and exact algebra confirms them.
    """
    tried, too_long = 0, False
    vectors: list[list[Scalar]] = []
    for bits in rising(MAX_HOPEFUL_BITS, AMPLE_BITS):
        with precision(bits + BITS_LOST_PER_ROW * min(len(rows), MAX_MINOR)):
            span = Span(BallArithmetic(bits), len(columns))
            chosen: list[Sequence[Scalar]] = []
            others: list[Sequence[Scalar]] = []
            for row in rows:
                if len(chosen) > MAX_MINOR or not current().remaining():
                    return vectors, []
                is_new = span.add(np.array([enclose(row[j]) for j in columns], dtype=object))
                (chosen if is_new else others).append(row)
                if len(chosen) == len(columns):
                    return [], []
            balls = span.null_vectors()
        if len(chosen) > tried:
            tried, pivots = len(chosen), [columns[k] for k in span.pivots]
            minors, vectors, too_long = _Minors(chosen), [], False
            try:
                for free in (j for j in columns if j not in pivots):
                    vector = minors.null_vector(sorted([*pivots, free]))
                    if not all(vanishes(dot(row, vector)) for row in others):
                        break
                    vectors.append(vector)
                else:
                    return vectors, []
            except Undecided:
                too_long = True
        # The balls solve the chosen rows alone, and close points leave them wide at first.
        radii = (log_radius(list(map(arb, v))) for v in balls)
        if too_long and not others and all(radius < -REPORTED_BITS for radius in radii):
            vectors = vectors if {columns[k] for k in span.pivots} == set(pivots) else []
            sparse = [dict(zip(columns, v, strict=True)) for v in balls[len(vectors) :]]
            return vectors, [[v.get(j, 0) for j in range(len(rows[0]))] for v in sparse]
    return vectors, []


class _Minors:
    """Determinants by Laplace expansion, which needs no division and so no zero test."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.terms = rows, 0
        self.known: dict[tuple[int, ...], Scalar] = {(): ONE}

    def null_vector(self, columns: Sequence[int]) -> list[Scalar]:
        vector = [ZERO] * len(self.rows[0])
        for k, j in enumerate(columns):
            vector[j] = (-1) ** (len(columns) - 1 - k) * self._minor(
                (*columns[:k], *columns[k + 1 :])
            )
        return vector

    def _minor(self, columns: tuple[int, ...]) -> Scalar:
        """On these columns and as many of the last rows."""
        if columns not in self.known:
            spend()
            row = self.rows[-len(columns)]
            value = total(
                (-1) ** k * row[j] * self._minor(columns[:k] + columns[k + 1 :])
                for k, j in enumerate(columns)
                if row[j]
            )
            self.terms += 1 + len(parts(value)[0])
            if self.terms > MAX_TERMS:
                raise TooLarge("the determinants have too many terms")
            self.known[columns] = value
        return self.known[columns]
