"""Numbers that a change (P, q, s) multiplies by a power of s, their *degree*.

It takes a_j to ±a_j P⁻¹, w_j to ±s P w_j and L to s P L P⁻¹, and keeps ±(c_j + a_j·x).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...exact.linear import echelon, identity, null_space, solve, trace
from ...exact.pacing import paced
from ...exact.real import ONE, ZERO, Scalar, dot, total
from ...exact.vectors import Matrix, Vector, transposed
from ...runtime.errors import Undecided
from ..claim import Rejected, confirm, field
from .forms import ReducedField, applied, dots, product


@dataclass(frozen=True)
class UnitValues:
    """One number for each unit. If ``is_odd``, it changes sign when the unit is flipped."""

    degree: int
    values: Vector
    is_odd: bool


@dataclass(frozen=True)
class PairValues:
    """The number left_j·right_k for each two units. It changes sign when either is flipped."""

    degree: int
    left: Matrix
    right: Matrix

    def diagonal(self) -> UnitValues:
        return UnitValues(self.degree, dots(self.left, self.right), is_odd=False)

    def with_unit(self, k: int, sign: int) -> tuple[UnitValues, UnitValues]:
        """The numbers of each unit with this one, in both orders."""
        forth = applied(self.left, tuple(sign * x for x in self.right[k]))
        back = applied(self.right, tuple(sign * x for x in self.left[k]))
        return UnitValues(self.degree, forth, True), UnitValues(self.degree, back, True)


def named(entry: Any, form: ReducedField) -> tuple[str, int]:
    name = field(entry, "name", str)
    power = 0 if entry.get("power") is None else field(entry, "power", int)
    # By Cayley and Hamilton, higher powers of L say nothing new.
    confirm(0 <= power <= 2 * form.n, f"a power must be from 0 to {2 * form.n}")
    return name, power


def of_model(entry: Any, form: ReducedField) -> tuple[int, Scalar]:
    """The degree and the value of a total."""
    match named(entry, form):
        case "trace", power:
            return power, trace(_after(identity(form.n), form, power))
        case "loops", _:
            return 1, total(dots(_slopes(form), form.columns))
        case "couplings", power:
            grams = _gram(_after(_slopes(form), form, power)), _gram(form.columns)
            return 2 * power + 2, total(dots(*grams))
        case "drifts", _:
            drifts = _offsets(form, 1)
            return 2, dot(drifts, drifts)
    raise Rejected("it names a total that is not known")


def of_units(entry: Any, form: ReducedField) -> UnitValues | PairValues:
    a, w = _slopes(form), form.columns
    match named(entry, form):
        case "coupling", power:
            return PairValues(power + 1, _after(a, form, power), w)
        case "rows", _:
            return _projection(a)
        case "columns", _:
            return _projection(w)
        case "offset", 0 | 1 as power:
            return UnitValues(power, _offsets(form, power), is_odd=True)
        case "return", _:
            return UnitValues(2, dots(product(a, product(transposed(w), a)), w), is_odd=False)
    raise Rejected("it names an invariant that is not known")


def _slopes(form: ReducedField) -> Matrix:
    return tuple(row[1:] for row in form.rows)


def _after(rows: Matrix, form: ReducedField, power: int) -> Matrix:
    """rows·L^power."""
    for _ in paced(range(power)):
        rows = product(rows, form.linear)
    return rows


def _gram(rows: Matrix) -> Matrix:
    return product(transposed(rows), rows)


def _solution(gram: Matrix, right: Matrix) -> Matrix:
    if (found := solve(gram, right)) is None:
        raise Undecided("the normal equations of a least-squares problem were not solved")
    return tuple(map(tuple, found))


def _projection(rows: Matrix) -> PairValues:
    """B (BᵀB)⁻¹ Bᵀ, where B is a basis among the columns of this matrix."""
    pivots = echelon(rows if rows and len(rows) <= len(rows[0]) else _gram(rows))[1]
    if len(pivots) == len(rows):
        return PairValues(0, identity(len(rows)), identity(len(rows)))
    basis = tuple(tuple(row[i] for i in pivots) for row in rows)
    return PairValues(0, product(basis, _solution(_gram(basis), identity(len(pivots)))), basis)


def _least(rows: Matrix, v: Vector) -> tuple[Vector, Vector]:
    """An x for which rows·x + v is shortest, and that shortest vector."""
    right = tuple((-dot(column, v),) for column in transposed(rows))
    (x,) = transposed(_solution(_gram(rows), right))
    return x, tuple(y + c for y, c in zip(applied(rows, x), v, strict=True))


def _offsets(form: ReducedField, power: int) -> Vector:
    """The units' arguments (power 0), or their rates a_j·(L x + b) (power 1), at a point x where
    the arguments are least in the sum of squares, and among such points the rates."""
    if not form.r:
        return ()
    a = _slopes(form)
    x, arguments = _least(a, tuple(row[0] for row in form.rows))
    if not power:
        return arguments
    rates = applied(a, applied(form.affine, (ONE, *x)))
    if free := null_space(_gram(a), form.n):
        steps = transposed([(ZERO, *v) for v in free])
        return _least(product(a, product(form.affine, steps)), rates)[1]
    return rates
