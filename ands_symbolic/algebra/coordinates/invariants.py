"""Numbers that a change of coordinates keeps, and a time scale s multiplies by a power of s."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...exact.linear import Rows, echelon, matrix_product, null_space, solve, trace
from ...exact.real import ONE, ZERO, Scalar, dot, total
from ...exact.vectors import Vector, transposed
from ...model.result import Json
from ...runtime.errors import Undecided
from .form import FieldNormalForm
from .rows import added_rows, applied, dots, is_generically_zero


class Total(NamedTuple):
    """A number of the whole model."""

    name: Literal["trace", "loops", "couplings", "drifts"]
    power: int = 0

    @property
    def degree(self) -> int:
        """The power of s that multiplies it."""
        m = self.power
        return {"trace": m, "loops": 1, "couplings": 2 * m + 2, "drifts": 2}[self.name]

    def __str__(self) -> str:
        return {
            "trace": f"the trace of {_power_of_l(self.power)}",
            "loops": "the sum of the loop gains a_j·w_j",
            "couplings": f"the sum of the squares of all {_coupling(self.power, 'k')}",
            "drifts": "the sum of the squares of the units' drifts",
        }[self.name]

    def to_json(self) -> Json:
        return self._asdict()


class Invariant(NamedTuple):
    """A number of each signed unit, or of each pair of them."""

    name: Literal["coupling", "rows", "columns", "offset", "return", "sign"]
    power: int = 0

    @property
    def degree(self) -> int:
        m = self.power
        return {"coupling": m + 1, "offset": m, "return": 2}.get(self.name, 0)

    @property
    def is_of_pairs(self) -> bool:
        return self.name in ("coupling", "rows", "columns")

    @property
    def is_odd(self) -> bool:
        """Whether flipping a unit negates its own value."""
        return self.name in ("offset", "sign")

    def __str__(self) -> str:
        """The name of a unit's own value."""
        return {
            "coupling": f"loop gain {_coupling(self.power, 'j')}",
            "rows": "leverage among the rows a_j",
            "columns": "leverage among the outgoing weights w_j",
            "offset": "drift" if self.power else "centred bias",
            "return": "two-step loop gain Σ_k (a_j·w_k)(a_k·w_j)",
            "sign": "sign",
        }[self.name]

    def to_json(self) -> Json:
        return self._asdict()


class Pairing(NamedTuple):
    """An r by r matrix as its two factors: entry jk is left[j]·right[k]."""

    left: Rows
    right: Rows


def traces(form: FieldNormalForm) -> Iterator[tuple[Total, Scalar]]:
    """Those of L, L², ..., L^n, which fix the eigenvalues."""
    power = form.linear
    for m in range(1, form.n + 1):
        yield Total("trace", m), trace(power)
        if any(map(any, power)):
            power = matrix_product(power, form.linear)


def other_totals(form: FieldNormalForm) -> Iterator[tuple[Total, Scalar]]:
    """For a nilpotent L, whose traces say nothing."""
    if not form.r:
        return
    yield Total("loops"), total(dots(form.slopes, form.w))
    rows, columns = _gram(form.slopes), _gram(form.w)
    for m in range(form.n):
        yield Total("couplings", m), total(dots(rows, columns))
        if any(map(any, columns)):
            columns = matrix_product(matrix_product(form.linear, columns), transposed(form.linear))
    drifts = _offsets(form, 1)
    yield Total("drifts"), dot(drifts, drifts)


def pairing(form: FieldNormalForm, invariant: Invariant) -> Pairing:
    if invariant.name == "coupling":
        left = form.slopes
        for _ in range(invariant.power):
            left = matrix_product(left, form.linear)
        return Pairing(left, form.w)
    return _projection(form.slopes if invariant.name == "rows" else form.w)


def of_units(form: FieldNormalForm, invariant: Invariant) -> Vector:
    """The value of an invariant that is not one of pairs, for each unit."""
    if invariant.name == "offset":
        return _offsets(form, invariant.power)
    if invariant.name == "sign":
        return (ONE,) * form.r
    feedback = matrix_product(transposed(form.w), form.slopes)
    return tuple(dots(matrix_product(form.slopes, feedback), form.w))


def _offsets(form: FieldNormalForm, power: int) -> Vector:
    """Each unit's argument (power 0) or a_j·(L x + b) (power 1) at the *centre* x.

    The centre makes the first of these least in the sense of squares, and then the second.
    """
    biases = tuple(row[0] for row in form.a)
    arguments = _least(form.slopes, biases)
    if not power:
        return arguments
    [centre] = transposed(_solved(form.slopes, transposed(added_rows([arguments], [biases], -ONE))))
    drifts = applied(form.slopes, applied(form.affine_part[1:], (ONE, *centre)))
    if unseen := null_space(form.slopes, form.n, is_generically_zero):
        moves = matrix_product(form.slopes, matrix_product(form.linear, transposed(unseen)))
        return _least(moves, drifts)
    return drifts


def _least(rows: Rows, constants: Vector) -> Vector:
    """The shortest of the vectors rows·x + constants."""
    if not any(constants) or not any(map(any, rows)):
        return constants
    left, right = _projection(rows)
    return tuple(
        added_rows([constants], [applied(left, applied(transposed(right), constants))], -ONE)[0]
    )


def _projection(rows: Rows) -> Pairing:
    """On the column space: B (BᵀB)⁻¹ Bᵀ, for a basis B in echelon form, which has short entries."""
    basis = echelon(transposed(rows), is_generically_zero)[0] or [[ZERO] * len(rows)]
    columns = transposed(basis)
    return Pairing(transposed(_solved(_gram(columns), basis)), columns)


def _gram(rows: Rows) -> Rows:
    return matrix_product(transposed(rows), rows)


def _solved(left: Rows, right: Rows) -> Rows:
    if (found := solve(left, right, is_generically_zero)) is None:
        raise Undecided("the equations of a projection could not be solved")
    return found


def _power_of_l(m: int) -> str:
    return "L" if m == 1 else f"L^{m}"


def _coupling(m: int, other: str) -> str:
    return f"a_j {_power_of_l(m)} w_{other}" if m else f"a_j·w_{other}"
