"""Affine changes of coordinates, with a change of the unit of time."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from flint import arb
from gmpy2 import mpq

from ..exact.balls import enclose
from ..exact.conditions import Condition
from ..exact.decide import sample, vanishes
from ..exact.limits import MAX_ENTRIES
from ..exact.linear import (
    Rows,
    adjugate_and_determinant,
    identity,
    is_rational,
    matrix_product,
    solve,
)
from ..exact.pacing import paced
from ..exact.reading import Reader
from ..exact.real import ONE, ZERO, Scalar, dot, parameters, parameters_in
from ..exact.vectors import Matrix, Vector, scaled, unit_vector
from ..exact.writing import brief, text
from ..runtime.budget import Budget
from ..runtime.errors import BadInput, Undecided, quoted
from ..runtime.lazy import cached_property
from . import change_display, display
from .leak import diagonal
from .parameters import open_conditions, same_values, value_hash
from .result import Json, latex_table

KINDS = COORDINATES, TIME = "coordinates", "time"
"""What a change may alter: P and q, and s."""
_SOLVER_SECONDS = 5
"""For z3 to derive from the assumptions that P is invertible, or s positive."""
_WORK_AT_ONCE, _FEWEST_COLUMNS = 2 * 10**9, 4
"""For an inverse, in nonzero entries times bits times columns: under a second. With fewer columns,
most of the time would go into setting up each system."""


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Change:
    """The change y = P x + q of coordinates, with a speed s: P is invertible, and s > 0.

    It carries the field X to the field Y with Y(P x + q) = s P X(x). So if x(t) is a trajectory
    of X, then P x(s t) + q is one of Y. By default P = I, q = 0 and s = 1. A number for P is that
    multiple of I; ``n`` is the number of states, where P and q do not tell it. ``assume``
    restricts parameters, as in ``"k > 0"``.

    >>> change = Change([[2]], [1])
    >>> print(change)
    y = 2*x + 1
    >>> print(change.inverse())
    y = 1/2*x - 1/2
    >>> change * change, change([3])
    (Change([[4]], [3]), (7,))
    >>> change.P, change.q, change.s
    (Matrix([[2]]), Matrix([[1]]), 1)
    """

    matrix: Matrix
    """The rows of P."""
    shift: Vector
    """q."""
    speed: Scalar
    """s."""
    assumptions: tuple[Condition, ...]
    symbols: Mapping[str, Any]

    def __init__(
        self, P: Any = None, q: Any = None, s: Any = None, *, n: int | None = None, assume: Any = ()
    ) -> None:
        if n is not None and (type(n) is not int or n < 1):
            raise BadInput("n must be the number of states, a positive integer")
        reader = Reader()
        rows = reader.matrix(P, "P") if _is_array(P) else None
        shift = None if q is None else _read_vector(reader, q, "q")
        n = n or (len(rows) if rows is not None else None if shift is None else len(shift))
        if not n:
            raise BadInput("the number of states is missing; give P as a matrix, or q, or n")
        if rows is None:
            _check_size(n)
            factor = ONE if P is None else reader.scalar(P, "P")
            rows = diagonal([factor] * n)
        if (shape := (len(rows), len(rows[0]) if rows else 0)) != (n, n):
            raise BadInput(
                f"P is {shape[0]} by {shape[1]}; it must be {n} by {n}, "
                "with a row and a column for each state"
            )
        if shift is not None and len(shift) != n:
            raise BadInput(f"q must have one entry for each state, {n}, and it has {len(shift)}")
        speed = ONE if s is None else reader.scalar(s, "s")
        self.__dict__.update(
            matrix=rows,
            shift=shift or (ZERO,) * n,
            speed=speed,
            assumptions=open_conditions([*reader.conditions(assume), *reader.domain]),
            symbols=reader.symbols,
        )
        if not _holds(Condition(speed, ">"), self.assumptions, "whether s is positive"):
            raise BadInput(f"s is {brief(speed)}; it must be positive, since time runs forward")
        _ = self.inverse_matrix

    @classmethod
    def of(
        cls,
        matrix: Rows,
        shift: Sequence[Scalar] | None = None,
        speed: Scalar = ONE,
        *,
        assumptions: Iterable[Condition] = (),
        symbols: Mapping[str, Any] | None = None,
    ) -> Self:
        """From exact scalars, which are not read or checked again."""
        change = object.__new__(cls)
        change.__dict__.update(
            matrix=tuple(map(tuple, matrix)),
            shift=(ZERO,) * len(matrix) if shift is None else tuple(shift),
            speed=speed,
            assumptions=tuple(dict.fromkeys(assumptions)),
            symbols=symbols or {},
        )
        return change

    @classmethod
    def of_rows(cls, rows: Rows, speed: Scalar = ONE) -> Self:
        """As ``of``, from the ``rows`` of (q P)."""
        return cls.of([row[1:] for row in rows], [row[0] for row in rows], speed)

    @classmethod
    def identity(cls, n: int) -> Self:
        _check_size(n)
        return cls.of(identity(n))

    @property
    def n(self) -> int:
        return len(self.matrix)

    @property
    def rows(self) -> Matrix:
        """Those of (q P): each new state as an affine function of the old ones, bias first."""
        return tuple((c, *row) for c, row in zip(self.shift, self.matrix, strict=True))

    @property
    def lifted(self) -> Matrix:
        """[[1, 0], [q, P]], which takes the column (1, x) to (1, P x + q)."""
        return (unit_vector(self.n, 0), *self.rows)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        values = chain(self.entries(), (c.value for c in self.assumptions))
        return tuple(sorted(parameters_in(values)))

    @cached_property
    def inverse_matrix(self) -> Matrix:
        """The rows of P⁻¹."""
        if not parameters_in(chain(*self.matrix)):
            rows = _inverse(self.matrix)
        else:  # a pivot might be 0 at values where P is invertible
            rows, size = adjugate_and_determinant(self.matrix)
            holds = _holds(Condition(size, "!="), self.assumptions, "whether P is invertible")
            rows = [[x / size for x in row] for row in rows] if holds else None
        if rows is None:
            raise BadInput("P is singular; a change of coordinates needs an invertible matrix")
        return tuple(map(tuple, rows))

    @property
    def is_identity(self) -> bool:
        return self == Change.identity(self.n)

    def at(self, x: Sequence[Scalar]) -> Vector:
        """P x + q, for exact scalars."""
        return tuple(dot(row, x) + c for row, c in zip(self.matrix, self.shift, strict=True))

    def __call__(self, x: Any) -> tuple[Any, ...]:
        """The point P x + q, in SymPy's numbers."""
        reader = Reader(symbols=dict(self.symbols))
        point = _read_vector(reader, x, "the point")
        if len(point) != self.n:
            raise BadInput(f"the point must have one entry for each state, {self.n}")
        return tuple(_sympy_matrix([self.at(point)], reader.symbols))

    def __mul__(self, other: Change) -> Change:
        """self ∘ other: ``other`` acts first."""
        if not isinstance(other, Change):
            return NotImplemented
        self.require_states(other.n)
        return Change.of(
            _product(self.matrix, other.matrix),
            self.at(other.shift),
            self.speed * other.speed,
            assumptions=self.assumptions + other.assumptions,
            symbols={**self.symbols, **other.symbols},
        )

    def inverse(self) -> Change:
        back = Change.of(
            self.inverse_matrix,
            [-dot(row, self.shift) for row in self.inverse_matrix],
            ONE / self.speed,
            assumptions=self.assumptions,
            symbols=self.symbols,
        )
        back.__dict__["inverse_matrix"] = self.matrix
        return back

    def require_states(self, n: int) -> None:
        if n != self.n:
            raise BadInput(f"the numbers of states differ: {self.n} in this change, and {n} here")

    def carried_columns(self, columns: Rows) -> Matrix:
        """s P w for each w: what velocities, and so outgoing weights, become."""
        return _product(columns, [scaled(c, self.speed) for c in zip(*self.matrix, strict=True)])

    def carried_rows(self, rows: Rows) -> Matrix:
        """Each affine function of x, bias first, as a function of y."""
        return _product(rows, self.inverse().lifted)

    def carried_linear_part(self, linear: Matrix) -> Matrix:
        """s P L P⁻¹."""
        faster = tuple(scaled(row, self.speed) for row in paced(linear, self.n))
        if faster == diagonal([faster[0][0]] * self.n):  # a single tau
            return faster
        return _product(_product(self.matrix, faster), self.inverse_matrix)

    # The SymPy views import SymPy when first used.

    @property
    def P(self) -> Any:
        return _sympy_matrix(self.matrix, self.symbols)

    @property
    def q(self) -> Any:
        """A column."""
        return _sympy_matrix([(c,) for c in self.shift], self.symbols)

    @property
    def s(self) -> Any:
        return _sympy_matrix([(self.speed,)], self.symbols)[0]

    def latex(self) -> str:
        """The equations as an ``array`` environment, for use in mathematics."""
        return latex_table(change_display.formulas(self), 1)

    def to_json(self) -> Json:
        """P, q and s as exact text, so that ``Change(**change.to_json())`` is the same change."""
        assume = {"assume": list(map(str, self.assumptions))} if self.assumptions else {}
        P = [list(map(text, row)) for row in paced(self.matrix, cost=self.n)]
        return {"P": P, "q": list(map(text, self.shift)), "s": text(self.speed), **assume}

    def __str__(self) -> str:
        return ", ".join(change_display.summary(self))

    def __repr__(self) -> str:
        if self.n**2 > display.MOST_ENTRIES:
            return f"<Change of {self.n} states>"
        q, s = (display.literal((values,))[1:-1] for values in (self.shift, (self.speed,)))
        parts = [display.literal(self.matrix), q if any(self.shift) else ""]
        parts.append("" if self.speed == 1 else f"s={s[1:-1]}")
        parts.append(f"assume={list(map(str, self.assumptions))}" if self.assumptions else "")
        return f"Change({', '.join(filter(None, parts))})"

    def _repr_latex_(self) -> str | None:
        return f"$${self.latex()}$$" if self.is_short else None

    @property
    def is_short(self) -> bool:
        """Whether it has few enough entries to print."""
        return sum(map(bool, self.entries())) <= display.MOST_ENTRIES

    def entries(self) -> Iterable[Scalar]:
        return chain(*self.matrix, self.shift, (self.speed,))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Change):
            return NotImplemented
        return self.n == other.n and same_values(self.entries(), other.entries())

    def __hash__(self) -> int:
        return self._digits

    @cached_property
    def _digits(self) -> int:
        """Of a sum that weighs each place differently, so that permutations are told apart."""
        terms = [(k, x) for k, x in enumerate(self.entries(), 2) if x]
        values = sample(self.parameters)
        return value_hash(lambda: (enclose(x, values) * arb(k).sqrt() for k, x in terms))


def kinds_of_change(up_to: Any) -> tuple[str, ...]:
    """The argument ``up_to``: None, one of ``KINDS``, or several in a collection or in one text.

    >>> kinds_of_change("time, coordinates"), kinds_of_change(None)
    (('coordinates', 'time'), ())
    """
    items = up_to if isinstance(up_to, list | tuple | set | frozenset) else [up_to]
    named: set[str] = set()
    for item in () if up_to is None else items:
        words = re.split(r"\s+and\s+|[\s,]+", item.strip().lower()) if type(item) is str else [""]
        words = list(KINDS) if words == ["both"] else words
        if not set(words) <= set(KINDS):
            raise BadInput(
                f'{quoted(item)} is no kind of change; give "coordinates", "time" or both'
            )
        named.update(words)
    return tuple(kind for kind in KINDS if kind in named)


def _check_size(n: int) -> None:
    if n * n > MAX_ENTRIES:
        raise BadInput(f"P would have more than {MAX_ENTRIES:,} entries, which is the limit")


def _inverse(matrix: Matrix) -> Rows | None:
    """A large one some columns at a time, since nothing can interrupt FLINT while it solves."""
    n, columns = len(matrix), list[Vector]()
    width = n
    if is_rational(matrix):
        # By Hadamard's bound, the entries of the inverse are about as long as this.
        sizes = (max(max(abs(x.numerator), x.denominator) for x in map(mpq, row)) for row in matrix)
        bits = sum(size.bit_length() for size in paced(sizes, n))
        work = sum(sum(map(bool, row)) for row in matrix) * bits
        width = max(_FEWEST_COLUMNS, _WORK_AT_ONCE // max(1, work))
    units = identity(n)
    for start in paced(range(0, n, width)):
        if (found := solve(matrix, [row[start : start + width] for row in units])) is None:
            return None
        columns += zip(*found, strict=True)
    return list(zip(*columns, strict=True))


def _holds(condition: Condition, known: Collection[Condition], question: str) -> bool:
    """Whether a condition holds. One with parameters must follow from those that are known."""
    if not parameters(condition.value) or vanishes(condition.value):
        return condition.holds()
    if condition.is_among(known):
        return True
    from ..exact.solver import candidates

    with contextlib.suppress(Undecided), Budget(_SOLVER_SECONDS).enforced():
        if next(candidates([], [*known, condition.negated()], []), None) is None:
            return True
    raise BadInput(f'{question} depends on the parameters; assume "{condition}"')


def _is_array(value: Any) -> bool:
    return isinstance(value, list | tuple) or bool(getattr(value, "shape", ()))


def _read_vector(reader: Reader, value: Any, place: str) -> Vector:
    """A list of numbers, a matrix of one column or one row, or a single number."""
    if not _is_array(value):
        return (reader.scalar(value, place),)
    if len(shape := getattr(value, "shape", ())) == 2 and 1 in shape:
        return tuple(chain.from_iterable(reader.matrix(value, place)))
    return reader.vector(value, place)


def _product(left: Rows, right: Rows) -> Matrix:
    return tuple(map(tuple, matrix_product(left, right)))


def _sympy_matrix(rows: Rows, symbols: Mapping[str, Any]) -> Any:
    from ..exact.symbolic import to_matrix

    return to_matrix(rows, len(rows[0]), symbols)
