"""The kernel's steps behind a proof: claims, choices, and suppositions that open and close."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..logic.statements import (
    Algebra,
    Choice,
    Deduction,
    Justification,
    Statement,
    Step,
    Supposition,
)
from ..logic.terms import (
    TRUE,
    Apply,
    Quantified,
    Term,
    Variable,
    both,
    conjuncts,
    forall,
    free,
    implies,
    substitute,
)
from .meaning import Interpreter, Named
from .premises import LAW, routes
from .sentences import Sentence
from .shelf import Premise, Shelf
from .terms import claimed


@dataclass(frozen=True)
class _Case:
    """A supposition that is open, with the letters that it introduced, and the state before it."""

    supposition: Premise
    letters: tuple[Variable, ...]
    is_case: bool
    column: int
    before: ProofState
    indented: bool = False


@dataclass(frozen=True)
class ProofState:
    names: Mapping[str, Named]
    known: tuple[Premise, ...]
    steps: tuple[Step, ...] = ()
    cases: tuple[_Case, ...] = ()
    last_case: Term | None = None
    induction: str = ""


class Reasoning:
    """It works on terms. ``Draft`` adds the sentences that they come from."""

    def __init__(
        self,
        statement: Statement,
        shelf: Shelf,
        barred: Collection[str],
        reader: Interpreter,
        names: Mapping[str, Named],
    ) -> None:
        self.shelf, self._statement, self._barred, self._reader = shelf, statement, barred, reader
        known = tuple(Premise(h.name, h.claim.term) for h in statement.hypotheses)
        self._state = ProofState(names, known)
        self._why = "By hypothesis."
        for hypothesis in known:
            self._name_witnesses(hypothesis)

    def _change(self, **changes: Any) -> None:
        self._state = replace(self._state, **changes)

    def _so_far(self, steps: Sequence[Step]) -> Statement:
        return replace(self._statement, steps=tuple(steps), induction=self._state.induction)

    def _step(self, term: Term, by: Justification, uses: Sequence[str] = ()) -> Premise:
        """Adds a step, unchecked."""
        step = Step(f"step-{len(self._state.steps) + 1}", claimed(term), by, self._why, (*uses,))
        self._change(steps=(*self._state.steps, step))
        return Premise(step.name, term)

    def _deduce(self, term: Term, premises: Sequence[Premise], *closes: str) -> Premise:
        ended = dict.fromkeys([*closes, *(name for p in premises for name in p.closes)])
        return self._step(term, Deduction(tuple(ended)), [premise.name for premise in premises])

    def _passes(self, before: ProofState) -> bool:
        """Whether the kernel accepts the steps since that state. If not, they are taken back."""
        rulings = self.shelf.kernel.rulings(self._so_far(self._state.steps), len(before.steps))
        if all(ruling.status.holds for ruling in rulings):
            return True
        self._state = before
        return False

    def _know(self, premise: Premise) -> None:
        self._change(known=(*self._state.known, premise))

    def _prove(self, goal: Term, cited: Collection[str]) -> list[str] | None:
        """The ids of the facts and results that were needed, if the goal follows."""
        before = self._state
        for route in routes(self.shelf, goal, before.known, cited, self._barred):
            premises = [
                self._step(p.term, Algebra()) if p.name == LAW else p for p in route.premises
            ]
            if route.by_algebra:
                proved = self._step(goal, Algebra(), [premise.name for premise in premises])
            else:
                proved = self._deduce(goal, premises)
            if self._passes(before):
                self._know(proved)
                drawn = [p.name for p in route.premises if p.name != LAW and p not in before.known]
                return list(dict.fromkeys(n.partition("[")[0].partition("/")[0] for n in drawn))
        return None

    def _prove_in_parts(self, goal: Term, cited: Collection[str]) -> list[str] | None:
        before, used, parts = self._state, [], conjuncts(goal)
        for part in [*map(self._apart, parts), goal] if len(parts) > 1 else [goal]:
            if (more := self._prove(part, cited)) is None:
                self._state = before
                return None
            used += more
        self._change(known=(*before.known, self._state.known[-1]))
        return list(dict.fromkeys(used))

    def _apart(self, term: Term) -> Term:
        """The kernel lets no claim bind a variable that names something, so each gets new ones."""
        if not isinstance(term, Quantified):
            return term
        new = tuple(map(self._reader.twin, term.variables))
        body = substitute(term.body, dict(zip(term.variables, new, strict=True)))
        return Quantified(term.head, new, body)

    def _name_witnesses(self, premise: Premise, renames: bool = False) -> None:
        """After "there is a k with ...", the letter k names one, unless it names something else."""
        for part in conjuncts(premise.term):
            if not (isinstance(part, Quantified) and part.head == "exists"):
                continue
            written = [self._reader.written[v] for v in part.variables if v in self._reader.written]
            taken = not renames and not self._state.names.keys().isdisjoint(written)
            if taken or len(written) < len(part.variables):
                continue
            before, offer = self._state, self._apart(part)
            offered = premise if part is premise.term and self._is_new(part) else None
            offered = offered or self._deduce(offer, [premise])
            chosen = offered.term
            if isinstance(chosen, Quantified):
                named = self._step(chosen.body, Choice.of(chosen.variables), [offered.name])
                if self._passes(before):
                    self._know(named)
                    new = {self._reader.written[v]: self._reader.named[v] for v in chosen.variables}
                    self._change(names={**self._state.names, **new})

    def _is_new(self, term: Quantified) -> bool:
        return Choice.of(term.variables) not in [step.by for step in self._state.steps]

    def _open(
        self, term: Term, letters: Sequence[Variable], names: Mapping[str, Named], at: Sentence
    ) -> None:
        before = self._state
        if letters:
            self._step(TRUE, Choice.of(letters))  # Its place is filled when the case ends.
        supposition = self._step(term, Supposition())
        case = _Case(supposition, tuple(letters), at.kind != "suppose", at.at.column, before)
        self._know(supposition)
        self._change(names=names, cases=(*before.cases, case), last_case=None)
        self._name_witnesses(supposition)

    def _close_to(self, depth: int) -> None:
        while len(self._state.cases) > depth:
            self._close()

    def _close(self) -> None:
        """What was shown under the latest supposition stays known, as following from it."""
        case = self._state.cases[-1]
        supposition, before = case.supposition, case.before
        inside = self._state.known[len(before.known) + 1 :]
        under = [
            Premise(p.name, implies([supposition.term], p.term), (supposition.name, *p.closes))
            for p in inside
        ]
        self._change(
            names=before.names,
            known=(*before.known, *([] if case.letters else under)),
            cases=self._state.cases[:-1],
            last_case=None if case.letters else supposition.term,
        )
        if case.letters:
            self._generalize(case, inside, under)

    def _generalize(self, case: _Case, inside: Sequence[Premise], under: list[Premise]) -> None:
        """What holds of arbitrary objects holds of all.

        The kernel has no such rule, and needs none. Were there a counterexample, the objects
        could be chosen to be one; and the steps about them hold whichever they are.
        """
        start = len(case.before.steps)
        later = [s.by.names for s in self._state.steps[start + 1 :] if isinstance(s.by, Choice)]
        inner = {name for names in later for name in names.split(", ")}
        plain = [p.term for p in inside if inner.isdisjoint(v.name for v in free(p.term))]
        others = [p.term for p in inside if p.term not in plain]
        chosen = sorted((v for v in free(both(others)) if v.name in inner), key=lambda v: v.name)
        some = [Quantified("exists", tuple(chosen), both(others))] if others else []
        for shown_here in filter(None, dict.fromkeys([(*plain, *some), (*plain,), (*plain[-1:],)])):
            before = self._state
            supposed = [part for part in conjuncts(case.supposition.term) if part != TRUE]
            general = implies(supposed, both(shown_here))
            failure = Apply("not", (general,), general.sort)
            name = before.steps[start].name
            exists = claimed(Quantified("exists", case.letters, failure))
            suppose = Step(f"{name}-if", exists, Supposition(), "Suppose a counterexample.")
            choose = replace(before.steps[start], claim=claimed(failure), uses=(suppose.name,))
            steps = before.steps
            self._change(steps=(*steps[:start], suppose, choose, *steps[start + 1 :]))
            checked_so_far = self._state
            particular = self._deduce(general, under)
            premises = [particular, Premise(name, failure)]
            everywhere = self._apart(forall(case.letters, general))
            result = self._deduce(everywhere, premises, suppose.name)
            if self._passes(checked_so_far):
                self._know(result)
                return
            self._state = before
