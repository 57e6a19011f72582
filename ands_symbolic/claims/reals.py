"""Identities, inequalities and sets of real numbers, decided for all values of their letters."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ..algebra.answers import Answer, listed
from ..algebra.parameters.space import Values
from ..checker.claim import Rejected, confirm
from ..exact.conditions import Condition
from ..exact.decide import vanishes
from ..exact.functions import derivative, substitute
from ..exact.reading import Reader, Vector, split_commas
from ..exact.real import Scalar, all_atoms, parameters
from ..exact.writing import brief
from ..runtime.budget import current
from ..runtime.errors import BadInput, Undecided
from .audit import Audit
from .notation import Shown, sign, vector

Relation: TypeAlias = Literal["=", "!=", "!=±", "<", "<=", ">", ">="]
Clause: TypeAlias = tuple[Condition, ...]
"""One condition, or several of the form ``!=`` of which at least one holds."""
Region: TypeAlias = list[tuple[Clause, ...]]
"""A union of cases, in each of which every clause holds."""

_EMPTINESS_SHARE = 1 / 10
"""Of the time, to look for a contradiction. The claim may be decided even if that is not."""


class Assuming:
    """Reads formulas where the ``given`` conditions hold, and refuses one not defined there."""

    def __init__(self, audit: Audit, given: Iterable[Condition] = ()) -> None:
        self.audit, self.given = audit, list(given)

    def values(self, source: str, names: dict[str, Scalar] | None = None) -> Vector:
        reader = Reader(names=names or {})
        found = reader.vector(split_commas(source), source)
        self.prove(reader.domain)
        return found

    def value(self, source: str, names: dict[str, Scalar] | None = None) -> Scalar:
        found = self.values(source, names)
        confirm(len(found) == 1, f"{source} is not one formula")
        return found[0]

    def conditions(self, source: str, names: dict[str, Scalar] | None = None) -> list[Condition]:
        reader = Reader(names=names or {})
        found = reader.conditions(source)
        self.prove(reader.domain)
        return found

    def prove(self, goals: Iterable[Condition]) -> None:
        for goal in goals:
            if not parameters(goal.value):
                confirm(goal.holds(), f"{brief(goal.value)} {goal.relation} 0 is false")
            elif not self._is_plain(goal):
                failing = tuple((c,) for c in (*self.given, goal.negated()))
                refuse_any([failing], self.audit, f"{goal} fails")

    def is_empty(self) -> bool:
        """Whether the given conditions are shown to contradict each other."""
        if not self.given:
            return False
        try:
            with current().share(_EMPTINESS_SHARE).enforced():
                refuse_any([tuple((c,) for c in self.given)], Audit(), "")
        except (Rejected, Undecided):
            return False
        return True

    def _is_plain(self, goal: Condition) -> bool:
        if goal.relation == "!=" and Condition(goal.value, ">") in self.given:
            return True
        return goal in self.given or (goal.relation in ("==", ">=") and vanishes(goal.value))


def confirm_equal(found: Sequence[Scalar], printed: Sequence[Scalar], what: str) -> None:
    """Entry by entry, for all values of the letters."""
    confirm(len(found) == len(printed), f"{what} has {len(found)} entries, not {len(printed)}")
    for k, (x, y) in enumerate(zip(found, printed, strict=True), 1):
        confirm(vanishes(x - y), f"entry {k} of {what} is {brief(x)}, not {brief(y)}")


def differentiated(x: Scalar, name: str) -> Scalar:
    """The derivative of a formula that is smooth wherever it is defined."""
    confirm(all(a.kind != "radical" for a in all_atoms(x)), "a root may have no derivative")
    return derivative(x, name)


@dataclass(frozen=True)
class Comparison:
    """Of two numbers or tuples. ``!=±`` says that they are neither equal nor opposite.

    Only single numbers have an order.
    """

    left: str
    relation: Relation
    right: str

    def __post_init__(self) -> None:
        if self.relation not in get_args(Relation):
            known = ", ".join(get_args(Relation))
            raise BadInput(f"a comparison is one of {known}, not {self.relation!r:.20}")

    def shown(self) -> Shown:
        either = Shown("±", r"\pm") if self.relation == "!=±" else ""
        return vector(self.left) + sign(self.relation.rstrip("±")) + either + vector(self.right)

    def clauses(self, scope: Assuming) -> list[Clause]:
        left, right = scope.values(self.left), scope.values(self.right)
        confirm(len(left) == len(right), f"{self.shown().text} compares unequal lengths")
        sides = list(zip(left, right, strict=True))
        match self.relation, sides:
            case "=", _:
                return [(Condition(x - y, "=="),) for x, y in sides]
            case "!=", _:
                return [tuple(Condition(x - y, "!=") for x, y in sides)]
            case "!=±", _:
                return [tuple(Condition(x - rho * y, "!=") for x, y in sides) for rho in (1, -1)]
            case (">", [(larger, smaller)]) | ("<", [(smaller, larger)]):
                return [(Condition(larger - smaller, ">"),)]
            case (">=", [(larger, smaller)]) | ("<=", [(smaller, larger)]):
                return [(Condition(larger - smaller, ">="),)]
        raise Rejected(f"{self.shown().text} orders tuples")


def described(comparisons: Iterable[Comparison], audit: Audit) -> Region:
    """Where all of them hold."""
    return [tuple(clause for c in comparisons for clause in c.clauses(Assuming(audit)))]


def derived(answer: Answer, audit: Audit) -> Region:
    """Where an answer with parameters says that its claim holds."""
    if answer.holds_when is None:
        raise Undecided(f"the exact set of values was not found: {answer.reason}")
    audit.rests_on += answer.rests_on
    return [
        tuple(
            tuple(Condition(x._left - x._right, "==" if x.equal else "!=") for x in clause)
            for clause in case
        )
        for case in answer.holds_when.cases
    ]


def meet(*regions: Region) -> Region:
    return [tuple(itertools.chain(*cases)) for cases in itertools.product(*regions)]


def outside(region: Region) -> Region:
    """The complement, for conditions that are defined everywhere."""
    failures: list[Region] = [
        [tuple((c.negated(),) for c in clause) for clause in case] for case in region
    ]
    return meet(*failures)


def refuse_any(region: Region, audit: Audit, fault: str) -> None:
    """The region must be empty, which z3 decides. A point of it is confirmed exactly."""
    from ..exact.solver import candidates

    for case in region:
        wide = [clause for clause in case if clause[1:]]
        if any(c.relation != "!=" for clause in wide for c in clause):
            raise Undecided("a choice between equations is not a form that is decided here")
        names = sorted({name for clause in case for c in clause for name in parameters(c.value)})
        single = [clause[0] for clause in case if not clause[1:]]
        excluded = [[c.value for c in clause] for clause in wide]
        for values in candidates(names, single, excluded):
            if all(any(_holds(c, values) for c in clause) for clause in case):
                raise Rejected(f"{fault} at {listed(values)}")
    audit.rests_on.append("z3")


def _holds(condition: Condition, values: Values) -> bool:
    try:
        return Condition(substitute(condition.value, values), condition.relation).holds()
    except BadInput:
        return False
