"""The normal form of a model, and whether a given change carries one normal form to another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import add, mul, sub
from typing import Any

from ...exact.codes import codes
from ...exact.decide import is_zero, vanishes
from ...exact.linear import Rows, ZeroTest, matrix_product
from ...exact.pacing import paced
from ...exact.real import ONE, Real, Scalar, parameters, total
from ...exact.vectors import Matrix, Vector, negated, scaled_rows, transposed
from ...model.activations import TANH, Activation
from ...model.change import Change
from ...model.representation import Representation
from ..claim import confirm
from ..minimality import confirm_theorem

_ROW_COST = 100
"""For ``paced``: the steps that arithmetic on one row is taken to need."""


@dataclass(frozen=True)
class ReducedField:
    """X(x) = b + L x + Σ w_j h(c_j + a_j·x), with h odd.

    Without parameters, no w_j or a_j is 0, and no two rows (c_j, a_j) are equal or opposite.
    The *signed units* 2j and 2j + 1 are unit j and its flip, so ``u ^ 1`` flips u.
    """

    affine: Matrix
    """The rows of (b L)."""
    rows: Matrix
    """Each (c_j, a_j)."""
    columns: Matrix
    """Each w_j."""
    g: Activation
    """h is g - g(0)."""
    numbers: dict[int, int]
    """The signed unit that each unit of the model, counted from 1, has become part of."""

    @property
    def n(self) -> int:
        return len(self.affine)

    @property
    def r(self) -> int:
        return len(self.rows)

    @property
    def linear(self) -> Matrix:
        return tuple(row[1:] for row in self.affine)

    @property
    def weights(self) -> Matrix:
        """The n rows of the matrix with the columns w_j."""
        return transposed(self.columns) or ((),) * self.n

    def unit(self, number: Any) -> int:
        """The signed unit that a certificate means by a signed number."""
        known = type(number) is int and abs(number) in self.numbers
        confirm(known, "it names a unit that the normal form does not have")
        return self.numbers[abs(number)] ^ int(number < 0)

    def row(self, unit: int) -> Vector:
        return negated(self.rows[unit // 2]) if unit % 2 else self.rows[unit // 2]

    def column(self, unit: int) -> Vector:
        return negated(self.columns[unit // 2]) if unit % 2 else self.columns[unit // 2]


def normal_form(mu: Representation) -> ReducedField:
    """Each step is an identity of g, so the field is the same whatever the parameters are."""
    n, g = mu.n, mu.g
    offset, height, steepness = g.in_tanh or (ONE * g.require_reflection() / 2, ONE, ONE)
    rows, columns = mu.arguments, mu.w[1:]
    labels = codes(rows, strict=not mu.parameters)
    bias = [mu.w[0]]
    members: dict[tuple[Any, ...], list[int]] = {}
    for number, (label, w) in enumerate(paced(zip(labels, columns, strict=True), 4 * n), 1):
        if not any(label[1:]):
            bias += scaled_rows([w], g.exact(rows[number - 1][0])) if any(w) else []
            continue
        if offset:
            bias += scaled_rows([w], offset)
        if next(filter(None, label)) > 0:
            members.setdefault(label, []).append(number)
        else:
            members.setdefault(negated(label), []).append(-number)
    kept_rows: list[Vector] = []
    kept_columns, numbers = [], {}
    for group in paced(members.values(), 4 * n):
        first = group[0]
        w = columns[abs(first) - 1]
        for other in group[1:]:
            w = tuple(map(add if first * other > 0 else sub, w, columns[abs(other) - 1]))
        if any(w) and (mu.is_rational or not all(map(is_nought, w))):
            for other in group:
                numbers[abs(other)] = 2 * len(kept_rows) + (first * other < 0)
            kept_rows.append(rows[abs(first) - 1])
            kept_columns.append(w)
    b = map(total, zip(*bias, strict=True))
    affine = tuple((c, *row) for c, row in zip(b, mu.linear, strict=True))
    h = TANH if g.in_tanh else g
    return ReducedField(
        affine, scaled_rows(kept_rows, steepness), scaled_rows(kept_columns, height), h, numbers
    )


def confirm_independence(*forms: ReducedField) -> tuple[str, ...]:
    """That every change must match the units of these forms, and the theorem that says so."""
    used = {form.g for form in forms if form.r}
    confirm(len(used) <= 1, "no theorem tells the units of these two activations apart")
    for g in used:
        confirm_theorem(g)
    return tuple(g.independence for g in used)


def induced(first: ReducedField, second: ReducedField, change: Change) -> list[int] | None:
    """If Y(P x + q) = s P X(x) term by term, the image of each signed unit. Otherwise None,
    which is a proof that the terms differ if there are no parameters."""
    if first.r != second.r or (first.r and first.g != second.g):
        return None
    lifted, push = change.lifted, scaled_rows(change.matrix, change.speed)
    if not agree(product(second.affine, lifted), product(push, first.affine)):
        return None
    rows = (*first.rows, *product(second.rows, lifted))
    labels = codes(rows, strict=not change.parameters)
    place = {label: 2 * k for k, label in enumerate(paced(labels[first.r :], first.n))}
    images = []
    for label in paced(labels[: first.r], 4 * first.n):
        k = place.pop(label, None)
        if k is None:
            if (k := place.pop(negated(label), None)) is None:
                return None
            k += 1
        images += [k, k ^ 1]
    sent = product(first.columns, transposed(push))
    return images if agree(sent, map(second.column, images[::2])) else None


def is_nought(x: Scalar) -> bool:
    """True proves that x is 0. False proves that it is not, unless it has parameters."""
    if not isinstance(x, Real):
        return not x
    return vanishes(x) if parameters(x) else is_zero(x)


def agree(
    left: Iterable[Sequence[Scalar]],
    right: Iterable[Sequence[Scalar]],
    is_zero: ZeroTest = is_nought,
) -> bool:
    pairs = paced(zip(left, right, strict=True), _ROW_COST)
    return all(xs == ys or all(map(is_zero, map(sub, xs, ys))) for xs, ys in pairs)


def product(left: Rows, right: Rows) -> Matrix:
    return tuple(map(tuple, matrix_product(left, right)))


def dots(left: Matrix, right: Matrix) -> Vector:
    """The product of each row with the row in the same place."""
    return tuple([sum(map(mul, x, y)) for x, y in paced(zip(left, right, strict=True), _ROW_COST)])


def applied(rows: Matrix, v: Vector) -> Vector:
    """The matrix times a column."""
    return dots(rows, (v,) * len(rows))


def minus(left: Rows, right: Rows) -> Matrix:
    pairs = paced(zip(left, right, strict=True), _ROW_COST)
    return tuple(tuple(map(sub, x, y)) for x, y in pairs)
