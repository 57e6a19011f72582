"""What each step of a proof has to show, from which premises. This is the kernel's logic.

A premise is always the very formula of a fact, a hypothesis, a step or a conclusion, or an instance
of it. Free variables are the statement's fixed ones, and those that a ``Choice`` has named.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .claims import Formula
from .reading import build, expression, reference, variables
from .sizes import witnessed
from .statements import Choice, Library, Statement, Step, Supposition
from .terms import (
    INT,
    Apply,
    Malformed,
    Number,
    Quantified,
    Term,
    Variable,
    forall,
    free,
    implies,
    instance,
    opened,
    sorts,
    substitute,
)
from .vocabulary import LABELS, SIZE, is_sized

INDUCTION = "induction"


@dataclass(frozen=True)
class Obligation:
    goal: Term
    premises: tuple[Term, ...]


def borrowed(library: Library, name: str) -> tuple[Statement, tuple[Step, ...]]:
    """The statement and the conclusions that ``"prop-4.1"`` or ``"prop-4.1/involution"`` names."""
    key, _, part = name.partition("/")
    statement = library.statements.get(key)
    parts = [c for c in statement.conclusions if part in ("", c.name)] if statement else []
    if not statement or not parts:
        raise Malformed(f"{name} is not an earlier step, a fact or a statement")
    return statement, tuple(parts)


def theorem(statement: Statement, conclusion: Step, *conditions: Term) -> Term:
    """A conclusion as a closed formula, with the statement's variables and hypotheses."""
    fixed = variables(statement.fixed)
    body = implies([h.claim.term for h in statement.hypotheses], conclusion.term)
    if loose := free(body).difference(fixed):
        raise Malformed(f"{statement.id} does not fix {_listed(loose)}")
    return forall(fixed, implies(conditions, body))


class Scope:
    """What is known at one point of a proof. ``enter`` moves past a step."""

    def __init__(self, library: Library, statement: Statement) -> None:
        self._library, self._statement = library, statement
        self._hypotheses = {h.name: h.claim for h in statement.hypotheses}
        self._steps: dict[str, Step] = {}
        self._supposing: dict[str, tuple[str, ...]] = {}
        self._outside: dict[str, list[Term]] = {}
        self._named = list(map(str.strip, statement.fixed.split(",")))

    def enter(self, step: Step) -> None:
        self._supposing[step.name] = self.supposing(step)
        self._steps[step.name] = step
        if isinstance(step.by, Choice):
            self._named.append(step.by.names)

    def supposing(self, step: Step) -> tuple[str, ...]:
        """The suppositions that the step depends on and does not close."""
        names = [s for name in step.names_used for s in self._supposing.get(name, ())]
        if isinstance(step.by, Supposition):
            names.append(step.name)
        return tuple(name for name in dict.fromkeys(names) if name not in step.closes)

    def is_assumption(self, name: str) -> bool:
        return name in self._hypotheses or (name == INDUCTION and bool(self._statement.induction))

    def admit(self, step: Step, *, conclusion: bool) -> None:
        """Refuse a step that breaks a rule about names, variables or suppositions."""
        # A step or a hypothesis may hide a statement's id, so a new statement breaks no proof.
        taken = (self._steps, self._hypotheses, self._library.facts)
        if step.name == INDUCTION or any(step.name in names for names in taken):
            raise Malformed(f"the name {step.name} is taken")
        if clash := self._hypotheses.keys() & self._library.facts.keys():
            raise Malformed(f"the name {min(clash)} is taken")
        later = {s.name for s in self._statement.proof}.difference(self._steps)
        if ahead := later.intersection(step.names_used):
            raise Malformed(f"{min(ahead)} is not an earlier step")
        if len(self._hypotheses) < len(self._statement.hypotheses):
            raise Malformed("two hypotheses have one name")
        for name, claim in self._hypotheses.items():
            if loose := free(claim.term).difference(variables(self._statement.fixed)):
                raise Malformed(f"the hypothesis {name} is about {_listed(loose)}, not fixed")
        if conclusion and (isinstance(step.by, Choice) or self.supposing(step)):
            raise Malformed("a conclusion cannot be a choice, or depend on a supposition")
        if not isinstance(step.claim, Formula):
            return
        if conclusion:
            theorem(self._statement, step)
        chosen = step.by.names if isinstance(step.by, Choice) else ""
        named = variables(",".join([*self._named, chosen]))
        if loose := free(step.claim.term).difference(named):
            raise Malformed(f"{_listed(loose)} is neither fixed, chosen nor bound")
        if hidden := frozenset(opened(step.claim.term)[0]).intersection(named):
            raise Malformed(f"{_listed(hidden)} already names something; use another letter")

    def obligation(self, step: Step) -> Obligation:
        goal = step.term
        premises = [premise for use in step.uses for premise in self._premises(use, step)]
        if not isinstance(step.by, Choice):
            return Obligation(goal, (*premises, *witnessed(goal)))
        chosen = variables(step.by.names)
        named = variables(",".join(self._named))
        for k, premise in enumerate(premises):
            # What a premise offers for each value of a bound variable is not one object.
            if not free(premise).issubset(named):
                continue
            match premise:
                case Quantified("exists", offered, body) if offered == chosen:
                    # This premise offers objects by the same names, and those are the ones chosen.
                    return Obligation(goal, (*premises[:k], body, *premises[k + 1 :]))
        return Obligation(_existence(chosen, goal), tuple(premises))

    def known(self, steps: Iterable[Step]) -> list[Term]:
        """What these steps claim and use, but for what holds only in a case or by induction."""
        found: list[Term] = []
        for step in steps:
            if isinstance(step.claim, Formula) and not self.supposing(step):
                found.append(step.claim.term)
            for use in step.uses:
                name = use.partition("[")[0]
                if name not in self._steps and not self.is_assumption(name):
                    if use not in self._outside:
                        self._outside[use] = list(self._premises(use, step))
                    found += self._outside[use]
        return found

    def _premises(self, use: str, step: Step) -> Iterator[Term]:
        name, values = reference(use)
        if SIZE in values:
            yield self._at_size(name, values.pop(SIZE), values)
        elif name in self._steps:
            closed = [s for s in self._supposing[name] if s in step.closes]
            cases = [self._steps[s].term for s in closed]
            yield implies(cases, instance(self._steps[name].term, values))
        elif name in self._hypotheses:
            yield instance(self._hypotheses[name].term, values)
        elif self.is_assumption(name):
            yield self._induction(values)
        elif name in self._library.facts:
            fact = self._library.facts[name].claim.term
            if loose := free(fact):
                raise Malformed(f"the fact {name} does not bind {_listed(loose)}")
            yield instance(fact, values)
        else:
            statement, parts = borrowed(self._library, name)
            yield from (instance(theorem(statement, part), values) for part in parts)

    def _at_size(self, name: str, size: Term, values: dict[str, Term]) -> Term:
        """An earlier step holds for every r, so for r = size, if only the number r depends on r."""
        if name not in self._steps or self._supposing[name] or self._statement.induction:
            raise Malformed("r takes a value only in an earlier step that supposes nothing")
        general = theorem(self._statement, self._steps[name])
        if sized := [sort for sort in sorts(general) if is_sized(sort)]:
            raise Malformed(f"r cannot take a value in {name}, which involves the sort {sized[0]}")
        other = Variable("other", INT)
        claim = instance(_replaced(general, build(SIZE), other), values)
        return substitute(implies([build(">=", other, Number(0, INT))], claim), {other: size})

    def _induction(self, values: dict[str, Term]) -> Term:
        statement, measure = self._statement, expression(self._statement.induction)
        if len(statement.conclusions) != 1:
            raise Malformed("a statement that is proved by induction has one conclusion")
        if measure.sort != INT or not free(measure).issubset(variables(statement.fixed)):
            raise Malformed("induction needs an integer that depends on the fixed variables alone")
        present = Variable("present", INT)
        smaller = build("<=", Number(0, INT), measure), build("<", measure, present)
        earlier = instance(theorem(statement, statement.conclusions[0], *smaller), values)
        return substitute(earlier, {present: measure})


def _existence(chosen: tuple[Variable, ...], claim: Term) -> Term:
    """For a function σ that occurs only as σ(k), under ∀k, one value for each k is enough."""
    match chosen, claim:
        case (function,), Quantified("forall", (k,), body) if (function.sort, k.sort) == (
            LABELS,
            INT,
        ):
            value = Variable("value", INT)
            pointwise = _replaced(body, build("at", function, k), value)
            if function not in free(pointwise):
                return forall([k], Quantified("exists", (value,), pointwise))
    return Quantified("exists", chosen, claim)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    if isinstance(term, Apply):
        return Apply(term.head, tuple(_replaced(arg, old, new) for arg in term.args), term.sort)
    if isinstance(term, Quantified) and free(old).isdisjoint(term.variables):
        return Quantified(term.head, term.variables, _replaced(term.body, old, new))
    return term


def _listed(names: frozenset[Variable]) -> str:
    return ", ".join(sorted(v.name for v in names))
