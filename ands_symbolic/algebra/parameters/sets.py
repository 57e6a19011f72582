"""The set of parameter values for which a claim holds, as users get it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...exact.conditions import Condition
from ...exact.decide import is_zero
from ...exact.functions import substitute
from ...exact.points import number
from ...exact.real import Scalar, parameter
from ...exact.writing import text
from ...model.result import InSymPy, NotABoolean
from ...runtime.errors import BadInput
from ...runtime.turn import exclusive
from .cases import Case
from .equations import Alternative


@dataclass(frozen=True)
class Literal:
    """``left = right``, or ``left != right``."""

    _left: Scalar
    _right: Scalar
    equal: bool

    left = InSymPy()
    right = InSymPy()

    @classmethod
    def of(cls, alternative: Alternative, equal: bool) -> Literal:
        name, value = alternative
        if name is not None:
            return cls(parameter(name), value, equal)
        left, _, right = Condition(value, "==").sides()
        return cls(left, right, equal)

    def holds(self, values: Mapping[str, Scalar]) -> bool:
        """An undefined side equals nothing."""
        try:
            gap = substitute(self._left, values) - substitute(self._right, values)
        except BadInput:
            return not self.equal
        return is_zero(gap) == self.equal

    def __str__(self) -> str:
        return f"{text(self._left)} {'=' if self.equal else '!='} {text(self._right)}"


Clause = tuple[Literal, ...]
"""At least one of these holds."""


@dataclass(frozen=True)
class Piece:
    """The part of ``case`` that lies in none of ``excluded``, each of which lies inside it."""

    case: Case
    excluded: tuple[Case, ...] = ()

    def clauses(self) -> list[Clause]:
        own = self.case.own
        equal = [(Literal.of(option, True),) for option in own]
        unequal = (
            tuple(Literal.of(option, False) for option in other.own if not self._implies(option))
            for other in self.excluded
        )
        return [*equal, *sorted(dict.fromkeys(unequal), key=lambda c: (len(c), _written(c)))]

    def _implies(self, option: Alternative) -> bool:
        """A name solved here is solved in an excluded case too, and follows from the others."""
        return option in self.case.own or option.name in self.case.values


@dataclass(frozen=True, repr=False)
class ParameterSet(NotABoolean):
    """A union of cases, each a conjunction of clauses, within the assumptions of the question."""

    cases: tuple[tuple[Clause, ...], ...]

    instead = "a set of values may be empty; look at its .cases, or compare it with None"

    @classmethod
    def of(cls, pieces: Iterable[Piece]) -> ParameterSet:
        cases = dict.fromkeys(tuple(piece.clauses()) for piece in pieces)
        return cls(tuple(sorted(cases, key=lambda case: (len(case), list(map(_written, case))))))

    def contains(self, values: Mapping[Any, Any]) -> bool:
        """Whether these exact values, one for each parameter, are in the set."""
        given = {str(name): number(x, f"the value of {name}") for name, x in values.items()}
        return any(
            all(any(literal.holds(given) for literal in clause) for clause in case)
            for case in self.cases
        )

    def to_json(self) -> list[list[str]]:
        """A list of cases, each a list of conditions that all hold. ``[[]]`` is always."""
        return [list(map(_written, case)) for case in self.cases]

    @exclusive()
    def to_sympy(self, symbols: Mapping[str, Any] | None = None) -> Any:
        import sympy

        from ...exact.symbolic import to_sympy

        def relation(literal: Literal) -> Any:
            sides = (to_sympy(x, symbols) for x in (literal._left, literal._right))
            return (sympy.Eq if literal.equal else sympy.Ne)(*sides, evaluate=False)

        return sympy.Or(
            *(sympy.And(*(sympy.Or(*map(relation, c)) for c in case)) for case in self.cases)
        )

    def lines(self) -> list[str]:
        """One line a case."""
        if not self.cases:
            return ["never"]
        return [
            " and ".join(
                f"({_written(c)})" if len(c) > 1 and len(case) > 1 else _written(c) for c in case
            )
            or "always"
            for case in self.cases
        ]

    def __repr__(self) -> str:
        return "; or ".join(self.lines())

    def latex(self) -> str:
        from ...exact.symbolic import to_latex

        return to_latex(self.to_sympy())

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


ALWAYS = ParameterSet(((),))


def _written(clause: Sequence[Literal]) -> str:
    return " or ".join(map(str, clause))
