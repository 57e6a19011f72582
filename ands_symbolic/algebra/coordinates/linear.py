"""The changes that fit a given matching of units, by linear algebra.

A change is handled as the matrix T = [[1, 0], [q, P]], which takes (1, x) to (1, P x + q). With
M the ``affine_part`` of a form, it must satisfy M₂ T = s T M₁, and for each pair j → k of units
(c_k, a_k) T = (c_j, a_j) and (0, w_k) = s T (0, w_j).
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from gmpy2 import mpq

from ...exact.linear import (
    Rows,
    ZeroTest,
    echelon,
    identity,
    is_rational,
    matrix_product,
    null_space,
    solve,
)
from ...exact.real import ONE, ZERO, Scalar, total
from ...exact.vectors import scaled_rows, transposed
from ...model.change import Change
from ...runtime.errors import Undecided
from . import sylvester
from .form import FieldNormalForm, Pairs, signed_rows
from .inverse import inverse_of
from .rows import added_rows, are_equal, is_generically_zero

Failure: TypeAlias = Literal["forward", "backward", "similarity", "every scale"]
"""The equations have no solution; those for the inverse have none; s M₁ and M₂ are not similar;
or, where s is not known, one of the first two holds for each s."""

_REVERSED: dict[Failure, Failure] = {"forward": "backward", "backward": "forward"}
_FEWEST_STATES_TO_TURN_BACK, _LONG_ENTRY_BITS = 24, 1000
"""Below either, solving for T takes a fraction of a second however short its inverse is."""
_QUICK_TRIES, _MOST_TRIES = 6, 60
"""Solutions tried before we ask whether any is invertible, and after we know that one is. Their
entries grow, so that each of the later ones is singular with a tiny probability."""


class _Equations(NamedTuple):
    """known·T = images, and after·T = T·before. For outgoing weights, T stands transposed."""

    known: Rows
    images: Rows
    after: Rows
    before: Rows


@dataclass(frozen=True)
class ChangeSpace:
    """All solutions T, singular ones too: ``base`` + ``left``·Z·``right``, with Z in ``free``."""

    first: FieldNormalForm
    second: FieldNormalForm
    pairs: Pairs
    s: Scalar
    is_zero: ZeroTest
    base: Rows
    left: Rows = ()
    right: Rows = ()
    free: sylvester.Solutions | None = None

    @property
    def dimension(self) -> int:
        return self.free.dimension if self.free else 0

    @property
    def point(self) -> Rows:
        return self._at([[ZERO] * len(kernel) for kernel in self._kernels])

    def directions(self) -> Iterator[Rows]:
        """A basis of the differences between solutions."""
        point = self.point
        for i, kernel in enumerate(self._kernels):
            for unit in identity(len(kernel)):
                weights = [unit if k == i else [ZERO] * len(x) for k, x in enumerate(self._kernels)]
                yield added_rows(self._at(weights), point, -ONE)

    def invertible(self) -> Change | None:
        """An invertible solution, a simple one if possible. None proves that there is none."""
        found = self.decided()
        return found if isinstance(found, Change) else None

    def decided(self) -> Change | Failure:
        """An invertible solution, or why there is none."""
        tried = map(self._as_change, self._samples())
        if change := next(filter(None, islice(tried, _QUICK_TRIES)), None):
            return change
        first, second, s = self.first, self.second, self.s
        if changes(second, first, inverted(self.pairs), ONE / s, self.is_zero) is None:
            return "backward"
        if not sylvester.are_similar(
            scaled_rows(first.affine_part, s), second.affine_part, self.is_zero
        ):
            return "similarity"
        if change := next(filter(None, islice(tried, _MOST_TRIES)), None):
            return change
        raise Undecided("no invertible matrix was found among the solutions")

    def holds_at(self, t: Rows) -> bool:
        """Whether T satisfies every equation. A change is accepted on this test alone."""
        rows, columns = _equations(self.first, self.second, self.pairs, self.s)
        return (
            are_equal(matrix_product(rows.known, t), rows.images, self.is_zero)
            and are_equal(
                matrix_product(columns.known, transposed(t)), columns.images, self.is_zero
            )
            and are_equal(
                matrix_product(rows.after, t), matrix_product(t, rows.before), self.is_zero
            )
        )

    @property
    def _kernels(self) -> list[Rows]:
        return self.free.kernels if self.free else []

    def _at(self, weights: Sequence[Sequence[Scalar]]) -> Rows:
        if self.free is None:
            return self.base
        part = matrix_product(matrix_product(self.left, self.free.at(weights)), self.right)
        return added_rows(self.base, part)

    def _samples(self) -> Iterator[Rows]:
        if not self.dimension:
            yield self.point
            return
        yield identity(self.first.n + 1)
        sizes, rng = list(map(len, self._kernels)), random.Random(0)
        # Each chain takes another vector of its kernel, which gives a sparse matrix.
        yield self._at([[mpq(j == i % k) for j in range(k)] for i, k in enumerate(sizes)])
        reach = 1
        while True:
            yield self._at([[mpq(rng.randint(-reach, reach)) for _ in range(k)] for k in sizes])
            reach *= 2

    def _as_change(self, t: Rows) -> Change | None:
        if self.dimension and not self.holds_at(t):  # ``changes`` has tested a lone solution
            return None
        if len(echelon(t, self.is_zero)[1]) < len(t):
            return None
        return Change.of_rows(t[1:], self.s)


def changes(
    first: FieldNormalForm,
    second: FieldNormalForm,
    pairs: Pairs,
    s: Scalar = ONE,
    is_zero: ZeroTest = is_generically_zero,
) -> ChangeSpace | None:
    """The solutions for these pairs, which need not be all units. None if there are none."""
    size = first.n + 1
    rows, columns = _equations(first, second, pairs, s)
    if (by_rows := _closed(rows, is_zero)) is None:
        return None
    question = first, second, pairs, s, is_zero
    if len(by_rows.pivots) == size:
        space = ChangeSpace(*question, by_rows.images)
    elif (by_columns := _closed(columns, is_zero)) is None:
        return None
    else:
        base, left, right = _fitting_both(by_rows, by_columns, size, is_zero)
        # The w_j have a first entry 0, so they never span, and ``right`` is not empty.
        free_rows, free_columns = by_rows.free(size), by_columns.free(size)
        after, before = [rows.after[i] for i in free_rows], _cut(rows.before, free_columns)
        excess = added_rows(
            matrix_product([base[i] for i in free_rows], before),
            matrix_product(after, _cut(base, free_columns)),
            -ONE,
        )
        free = sylvester.solutions(
            matrix_product(after, left), matrix_product(right, before), excess, is_zero
        )
        if free is None:
            return None
        space = ChangeSpace(*question, base, left, right, free)
    return space if space.holds_at(space.point) else None


def fitting(
    first: FieldNormalForm, second: FieldNormalForm, pairs: Pairs, s: Scalar
) -> Change | Failure:
    """A change with this s that matches these pairs and the affine parts, or why there is none."""
    if _inverse_is_far_shorter(first, second, pairs, s):
        back = changes(second, first, inverted(pairs), ONE / s)
        found = "forward" if back is None else back.decided()
        return inverse_of(found) if isinstance(found, Change) else _REVERSED.get(found, found)
    space = changes(first, second, pairs, s)
    return "forward" if space is None else space.decided()


def _inverse_is_far_shorter(
    first: FieldNormalForm, second: FieldNormalForm, pairs: Pairs, s: Scalar
) -> bool:
    """Judged by the sums of the rows of T and of its inverse, which are cheap to solve for."""
    if min(first.n, len(pairs)) < _FEWEST_STATES_TO_TURN_BACK:
        return False
    some = dict(islice(pairs.items(), 2 * first.n))
    ours, theirs = signed_rows(first.a, list(some)), signed_rows(second.a, list(some.values()))
    tables = ours, theirs, first.w, second.w, first.affine_part, second.affine_part, [[s]]
    if not all(map(is_rational, tables)):
        return False

    def length(known: Rows, images: Rows) -> int:
        sums = solve([row[1:] for row in known], [[total(row[1:])] for row in images]) or []
        return max((mpq(x).denominator.bit_length() for [x] in sums), default=0)

    forward = length(theirs, ours)
    return forward > _LONG_ENTRY_BITS and 2 * length(ours, theirs) < forward


def inverted(pairs: Pairs) -> Pairs:
    return {abs(k): j if k > 0 else -j for j, k in pairs.items()}


def _equations(
    first: FieldNormalForm, second: FieldNormalForm, pairs: Pairs, s: Scalar
) -> tuple[_Equations, _Equations]:
    """Those of the rows, and those of the outgoing weights. All of s is on the second's side."""
    ours, theirs = list(pairs), list(pairs.values())
    after, before = scaled_rows(second.affine_part, ONE / s), first.affine_part
    constant = (ONE,) + (ZERO,) * first.n
    rows = _Equations(
        [constant, *signed_rows(second.a, theirs)],
        [constant, *signed_rows(first.a, ours)],
        after,
        before,
    )
    return rows, _Equations(
        [(ZERO, *w) for w in signed_rows(first.w, ours)],
        [(ZERO, *w) for w in scaled_rows(signed_rows(second.w, theirs), ONE / s)],
        transposed(before),
        transposed(after),
    )


class _Closure(NamedTuple):
    """known·T = images, where ``known`` is in reduced echelon form with these ``pivots``."""

    known: Rows
    images: Rows
    pivots: list[int]

    def free(self, size: int) -> list[int]:
        return sorted(set(range(size)) - set(self.pivots))


def _closed(equations: _Equations, is_zero: ZeroTest) -> _Closure | None:
    """The equations, with all that follow: if u T = v then (u·after) T = v·before.

    None if they contradict each other. It stops early once T is fixed.
    """
    known, images, after, before = equations
    size = len(after)
    form: list[list[Scalar]] = []
    pivots: list[int] = []

    def include(known: Rows, images: Rows) -> bool:
        """Whether that adds something, and leaves T neither fixed nor impossible."""
        nonlocal form, pivots
        rank = len(pivots)
        form, pivots = echelon(
            [*form, *([*u, *v] for u, v in zip(known, images, strict=True))], is_zero
        )
        return rank < len(pivots) < size and pivots[-1] < size

    is_open = include(known[: 2 * size], images[: 2 * size])  # as a rule, a few rows span
    if is_open and len(known) > 2 * size:
        include(known[2 * size :], images[2 * size :])
        is_open = len(pivots) < size and pivots[-1] < size
    while is_open and include(
        matrix_product([row[:size] for row in form], after),
        matrix_product([row[size:] for row in form], before),
    ):
        after, before = matrix_product(after, after), matrix_product(before, before)
    if pivots and pivots[-1] >= size:
        return None
    return _Closure([row[:size] for row in form], [row[size:] for row in form], pivots)


def _fitting_both(
    rows: _Closure, columns: _Closure, size: int, is_zero: ZeroTest
) -> tuple[Rows, Rows, Rows]:
    """(base, left, right), such that each T that fits both closures is base + left·Z·right."""
    left = transposed(null_space(rows.known, size, is_zero))
    base = [[ZERO] * size for _ in range(size)]
    for i, image in zip(rows.pivots, rows.images, strict=True):
        base[i] = list(image)
    free = rows.free(size)
    free_rows = [[ZERO] * size for _ in free]
    for j, image in zip(columns.pivots, columns.images, strict=True):
        for row, i in zip(free_rows, free, strict=True):
            row[j] = image[i]
    right = null_space(columns.known, size, is_zero)
    return added_rows(base, matrix_product(left, free_rows)), left, right


def _cut(rows: Rows, columns: list[int]) -> Rows:
    return [[row[j] for j in columns] for row in rows]
