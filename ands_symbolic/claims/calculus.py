"""Claims about real functions, by exact derivatives, balls and z3."""

from __future__ import annotations

from dataclasses import dataclass

from ..checker.claim import confirm
from ..exact.conditions import Condition
from ..exact.functions import substitute
from ..exact.reading import split_commas
from ..exact.real import ONE, ZERO, Scalar, parameter, parameters
from ..exact.syntax import checked_name
from ..runtime.errors import BadInput, Undecided
from .audit import Audit, Kind
from .notation import EQUALS, Shown, equation, formula, indented, relations, words
from .reals import Assuming, confirm_equal, differentiated


def _fixed(at: str, audit: Audit) -> dict[str, Scalar]:
    """The numbers in a text such as ``L = 1, T = 2``."""
    pairs = [item.partition("=") for item in split_commas(at) if item]
    values = {checked_name(name.strip()): Assuming(audit).value(value) for name, _, value in pairs}
    confirm(len(values) == len(pairs), f"{at} gives one letter two values")
    confirm(not any(map(parameters, values.values())), f"{at} does not give numbers")
    return values


@dataclass(frozen=True)
class Holds(Kind):
    """Equations and inequalities, ``at`` some numbers and for all values of the other letters.

    >>> Holds("x^2 > x", given="x > 0").check().status.value
    'rejected'
    """

    claim: str
    given: str = ""
    at: str = ""

    def lines(self) -> list[Shown]:
        openings = [("For ", self.at), ("Whenever ", self.given)]
        lines = [word + relations(source) + ":" for word, source in openings if source]
        return [*lines, indented(relations(self.claim))] if lines else [relations(self.claim)]

    def decide(self, audit: Audit) -> str:
        values = _fixed(self.at, audit)
        scope = Assuming(audit)
        for premise in filter(None, split_commas(self.given)):
            scope.given += scope.conditions(premise, values)
        confirm(not scope.is_empty(), f"no values satisfy {self.given}, so this says nothing")
        goals = scope.conditions(self.claim, values)
        scope.prove(goals)
        if any(parameters(goal.value) for goal in goals):
            return "no real values break it"
        return "the signs of the differences are certain"


@dataclass(frozen=True)
class HasDerivative(Kind):
    """A derivative of some order, for all values of the letters."""

    function: str
    variable: str
    order: int
    value: str

    def lines(self) -> list[Shown]:
        f = Shown("f", "f")
        argument = Shown(f"({self.variable})", f"({formula(self.variable).latex})")
        primes = Shown("'" * self.order, "'" * self.order)
        return [
            "If " + f + argument + EQUALS + formula(self.function) + ", then",
            indented(f + primes + argument + EQUALS + formula(self.value)),
        ]

    def decide(self, audit: Audit) -> str:
        scope = Assuming(audit)
        confirm(self.order >= 0, "the order is negative")
        found = scope.value(self.function)
        for _ in range(self.order):
            found = differentiated(found, checked_name(self.variable))
        confirm_equal([found], [scope.value(self.value)], "the derivative")
        return "the difference cancels identically"


@dataclass(frozen=True, kw_only=True)
class BlowsUp(Kind):
    """The solution of x' = ``side`` from ``start`` tends to infinity at ``time``.

    The field must be positive from the start on, and ``clock`` the primitive of its reciprocal
    that is 0 at the start. The solution is then the inverse of the clock, and ends at its limit.
    """

    side: str
    start: str
    clock: str
    time: str

    def lines(self) -> list[Shown]:
        return [
            "The solution of " + equation("x", self.side) + " from " + formula(self.start),
            words("reaches each larger x at the time"),
            indented(formula(self.clock)) + ",",
            "so it tends to infinity at " + formula("t") + EQUALS + formula(self.time),
        ]

    def decide(self, audit: Audit) -> str:
        start, time = Assuming(audit).value(self.start), Assuming(audit).value(self.time)
        scope = Assuming(audit, [Condition(parameter("x") - start, ">=")])
        side, clock = scope.value(self.side), scope.value(self.clock)
        confirm(parameters(side) | parameters(clock) <= {"x"}, "the only letter must be x")
        scope.prove([Condition(side, ">")])
        confirm_equal([differentiated(clock, "x") * side], [ONE], "the clock's rate")
        confirm_equal([substitute(clock, {"x": start})], [ZERO], "the clock at the start")
        # As a function of y = 1/x the clock is continuous wherever it is defined.
        try:
            limit = substitute(substitute(clock, {"x": ONE / parameter("y")}), {"y": ZERO})
        except BadInput:
            raise Undecided("the clock's limit is not found by putting 1/x = 0") from None
        confirm_equal([limit], [time], "the clock's limit")
        return "the field is positive, and that time has the right derivative, start and limit"
