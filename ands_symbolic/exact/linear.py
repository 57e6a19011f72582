"""Rank, null space and linear systems. Each pivot is proved nonzero, or it is ``Undecided``."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import repeat
from operator import add, mul
from typing import Any, TypeAlias

from flint import arb_mat, fmpq_mat
from gmpy2 import mpq

from .balls import BITS_LOST_PER_ROW, ball_sign, enclose, precision, to_fmpq
from .decide import first_found, is_zero
from .limits import FINE_BITS
from .pacing import batches, paced
from .real import ONE, ZERO, Real, Scalar, dot, parameters, total

Rows: TypeAlias = "Sequence[Sequence[Scalar]]"
ZeroTest: TypeAlias = "Callable[[Scalar], bool]"

_MOST_TERMS_WITHOUT_FLINT = 6
"""A sum of so few products takes less time than moving its numbers to FLINT and back."""


def is_rational(rows: Rows) -> bool:
    return all(Real not in map(type, row) for row in rows)


def identity(n: int) -> tuple[tuple[Scalar, ...], ...]:
    return tuple((ZERO,) * i + (ONE,) + (ZERO,) * (n - 1 - i) for i in range(n))


def trace(rows: Rows) -> Scalar:
    return total(row[i] for i, row in enumerate(rows))


def matrix_product(left: Rows, right: Rows) -> list[list[Scalar]]:
    if left and right and is_rational(left) and is_rational(right):
        if len(right) <= _MOST_TERMS_WITHOUT_FLINT < len(left) and right[0]:
            return [row for rows in batches(left, len(right) ** 2) for row in _narrow(rows, right)]
        return _from_flint(_to_flint(left) * _to_flint(right))
    columns = list(zip(*right, strict=True))
    return [[dot(row, column) for column in columns] for row in paced(left)]


def echelon(rows: Rows, is_zero: ZeroTest = is_zero) -> tuple[list[list[Scalar]], list[int]]:
    """The nonzero rows of the reduced row echelon form, and their pivot columns."""
    if not rows or not rows[0]:
        return [], []
    if is_rational(rows):
        form, count = _to_flint(rows).rref()
        reduced = _from_flint(form)[:count]
        return reduced, [next(j for j, x in enumerate(row) if x) for row in reduced]
    reduced, pivots, waiting = [], [], [list(row) for row in rows]
    for j in paced(range(len(rows[0]))):
        k = _pivot([row[j] for row in waiting], is_zero)
        if k is None:
            for row in waiting:
                row[j] = ZERO
            continue
        scale = ONE / waiting[k][j]
        lead = [x * scale for x in waiting.pop(k)]
        lead[j] = ONE
        for row in (*reduced, *waiting):
            if factor := row[j]:
                row[:] = [x - factor * y if y else x for x, y in zip(row, lead, strict=True)]
        reduced.append(lead)
        pivots.append(j)
    return reduced, pivots


def rank(rows: Rows) -> int:
    """
    >>> from ands_symbolic.exact.reading import Reader
    >>> rank(Reader().matrix([["tanh(2)", 2], ["tanh(1)", "1 + tanh(1)^2"]], "M"))
    1
    """
    if rows and rows[0] and not is_rational(rows) and _has_full_rank(rows):
        return min(len(rows), len(rows[0]))
    return len(echelon(rows)[1])


def null_space(rows: Rows, width: int, is_zero: ZeroTest = is_zero) -> list[list[Scalar]]:
    """A basis of the vectors v of this width with rows·v = 0."""
    if len(rows) >= width and not is_rational(rows) and _has_full_rank(rows):
        return []
    reduced, pivots = echelon(rows, is_zero)
    basis = []
    for free in sorted(set(range(width)) - set(pivots)):
        vector = [ZERO] * width
        vector[free] = ONE
        for row, j in zip(reduced, pivots, strict=True):
            vector[j] = -row[free]
        basis.append(vector)
    return basis


def solve(left: Rows, right: Rows, is_zero: ZeroTest = is_zero) -> list[list[Scalar]] | None:
    """One X with left·X = right, or None if there is none."""
    width = len(left[0])
    rows = [[*a, *b] for a, b in zip(left, right, strict=True)]
    # Independent rows fix X, and one product checks the rest. With many right sides, that is far
    # faster than eliminating them all.
    is_tall = min(len(left), len(right[0])) > width > 0 and is_rational(rows)
    if is_tall:
        rows = [rows[i] for i in echelon(list(zip(*left, strict=True)))[1]]
    reduced, pivots = echelon(rows, is_zero)
    if pivots and pivots[-1] >= width:
        return None
    solution = [[ZERO] * len(right[0]) for _ in range(width)]
    for row, j in zip(reduced, pivots, strict=True):
        solution[j] = row[width:]
    if is_tall and matrix_product(left, solution) != list(map(list, right)):
        return None
    return solution


def adjugate_and_determinant(rows: Rows) -> tuple[list[list[Scalar]], Scalar]:
    """By the Faddeev-LeVerrier recursion, which divides only by integers."""
    n = len(rows)
    term, coefficient = [[ZERO] * n for _ in rows], ONE
    product = term
    for k in range(1, n + 1):
        term = [[*row[:i], row[i] + coefficient, *row[i + 1 :]] for i, row in enumerate(product)]
        product = matrix_product(rows, term)
        coefficient = -trace(product) / k
    sign = ONE if n % 2 else -ONE
    return [[x * sign for x in row] for row in term], -coefficient * sign


def _pivot(column: list[Scalar], is_zero: ZeroTest) -> int | None:
    """The place of an entry proved nonzero, a rational if possible; None if all are proved 0."""
    places = sorted(range(len(column)), key=lambda k: isinstance(column[k], Real))
    return first_found(places, lambda k: None if is_zero(column[k]) else k)


def _has_full_rank(rows: Rows) -> bool:
    """Whether a ball around the Gram determinant excludes 0, which spares exact elimination."""
    if any(parameters(x) for row in rows for x in row):
        return False
    # The Gram matrix squares the condition number, so it loses twice the bits.
    with precision(FINE_BITS + 2 * BITS_LOST_PER_ROW * min(len(rows), len(rows[0]))):
        m = arb_mat([[enclose(x) for x in row] for row in paced(rows)])
        gram = m * m.transpose() if m.nrows() < m.ncols() else m.transpose() * m
        return ball_sign(gram.det()) is not None


def _narrow(left: Rows, right: Rows) -> list[list[Scalar]]:
    """The product of rational matrices, a whole column at a time."""
    columns, plus = list(zip(*left, strict=True)), partial(map, add)

    def combined(weights: Sequence[Scalar]) -> Any:
        terms = [map(mul, xs, repeat(mpq(c))) for xs, c in zip(columns, weights, strict=True) if c]
        return reduce(plus, terms) if terms else repeat(ZERO, len(left))

    return list(map(list, zip(*map(combined, zip(*right, strict=True)), strict=True)))


def _to_flint(rows: Rows) -> fmpq_mat:
    return fmpq_mat([[to_fmpq(x) for x in row] for row in paced(rows)])


def _from_flint(matrix: fmpq_mat) -> list[list[Scalar]]:
    return [[mpq(int(x.p), int(x.q)) for x in row] for row in paced(matrix.tolist())]
