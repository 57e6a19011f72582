"""A draft for a statement that has a proof already, which the new proof may follow or ignore."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from ..logic.claims import Formula
from ..logic.kernel import Kernel
from ..logic.obligations import INDUCTION
from ..logic.reading import reference, variables
from ..logic.statements import Algebra, Choice, Deduction, Statement, Step, Supposition
from ..logic.terms import TRUE, Quantified, Term, Variable, both, free, opened, substitute
from ..runtime.budget import Budget, current, spend
from ..runtime.errors import BadInput, Undecided
from .judging import CheckedLine, Judge
from .lettering import Lettering, Renaming, renaming, same
from .meaning import Named
from .phrases import Phrase
from .premises import EFFORT, core_of
from .sentences import Sentence
from .shelf import OWN, Premise, Shelf
from .terms import source
from .witnesses import GLANCE

_SECONDS = 2
"""For a try at the goal by logic alone. On products of reals, z3 can far outrun its effort."""


def said(step: Step) -> Term:
    """What a step claims. For a choice, that there is something to choose."""
    if isinstance(step.by, Choice):
        return Quantified("exists", variables(step.by.names), step.term)
    return step.term


def working_sentences(statement: Statement) -> int:
    """How many sentences that the conclusions need use algebra, induction, a fact or a result."""
    steps = {step.name: step for step in statement.proof}
    inner = {*steps, *(hypothesis.name for hypothesis in statement.hypotheses)}
    wanted, found = {step.name for step in statement.conclusions}, set()
    for step in reversed(statement.proof):
        if step.name in wanted:
            wanted.update(step.names_used)
            if isinstance(step.by, Algebra) or not inner.issuperset(step.names_used):
                found.add(step.why)
    return len(found)


class Reproof(Judge):
    """The ``model`` is barred. Where a line says what one of its steps says, the reasons of that
    step are tried first. They only guide the search: the kernel checks each line as ever.
    """

    _reader: Lettering

    def __init__(self, model: Statement, shelf: Shelf, letters: Mapping[Variable, str]) -> None:
        self._model = model
        self._inner = {s.name: s.claim for s in model.proof} | {
            h.name: h.claim for h in model.hypotheses
        }
        goal, reader = both([*map(said, model.conclusions)]), Lettering(model, shelf.own, letters)
        names = reader.names(variables(model.fixed))
        super().__init__(replace(model, id=f"{OWN}proof"), goal, shelf, [model.id], reader, names)

    def fork(self) -> Reproof:
        """One that can go on without changing this one."""
        other = copy(self)
        other._reader, other._history, other._concluded = self._reader.fork(), [], None
        return other

    @property
    def depth(self) -> int:
        """How many suppositions are open."""
        return len(self._state.cases)

    @property
    def established(self) -> list[tuple[Term, Step, int]]:
        """What is known besides the hypotheses: each formula, its step, and its depth."""
        steps = {step.name: step for step in self._state.steps}
        starts = [len(case.before.known) for case in self._state.cases]
        return [
            (premise.term, steps[premise.name], sum(start < place for start in starts))
            for place, premise in enumerate(self._state.known)
            if premise.name in steps and premise.term != TRUE
        ]

    @property
    def concluded(self) -> Statement | None:
        return self._concluded

    @property
    def has_stated_goal(self) -> bool:
        parts = map(said, self._model.conclusions)
        return bool(self._stated(self._goal)) or all(map(self._stated, parts))

    def end_supposition(self) -> None:
        """What was chosen under it loses its letter, unless the model speaks of that later."""
        if not self.depth:
            raise BadInput("nothing is supposed here, so there is nothing to end")
        closing = [s for s in self._model.proof if s.closes]
        lasting = {self._reader.reserved[v] for step in closing for v in free(said(step))}
        inside = {} if self._state.cases[-1].letters else self._state.names
        self._close()
        self._change(names={k: inside[k] for k in lasting & inside.keys()} | {**self._state.names})

    def meaning(self, sentence: Sentence) -> Term | None:
        """How its formula would be read. Nothing is judged."""
        if not isinstance(phrase := sentence.phrase, Phrase) or sentence.kind == "induction":
            return None
        if sentence.kind in ("claim", "choose"):
            return self._closed(phrase)
        new = [*sentence.letters, *self._new_letters(phrase, sentence.letters)]
        names, term = self._reader.read(phrase, self._state.names, new)
        self._change(names=names)
        return term

    def settle(self) -> bool:
        """Concludes, if the goal follows from what is known by logic alone."""
        before, self._why = self._state, "The claim."
        try:
            self._close_to(0)
            known = [premise for premise in self._state.known if premise.name != INDUCTION]
            conclusions = []
            for number, part in enumerate(map(said, self._model.conclusions), 1):
                if (step := self._stated(part) or self._by_logic(part, known)) is None:
                    return False
                conclusions.append(replace(step, name=f"conclusion-{number}"))
            self._concluded = replace(self._so_far(self._state.steps), conclusions=(*conclusions,))
            return True
        finally:
            self._state = before

    def _stated(self, term: Term) -> Step | None:
        """The step that has shown just this, outside all suppositions."""
        known = self._state.cases[0].before.known if self.depth else self._state.known
        names = {p.name for p in known if not p.closes and same(p.term, term)}
        shown = (s for s in self._state.steps if isinstance(s.by, Algebra | Deduction))
        return next((step for step in shown if step.name in names), None)

    def _by_logic(self, term: Term, known: Sequence[Premise]) -> Step | None:
        """With little effort, since it is tried after every line."""
        start, hasty = len(self._state.steps), Kernel(self.shelf.library, effort=EFFORT)
        with suppress(Undecided), Budget(min(_SECONDS, current().remaining())).enforced():
            if (core := core_of(term, known)) is not None:
                self._deduce(term, core)
                (ruling,) = hasty.rulings(self._so_far(self._state.steps), start)
                return self._state.steps[-1] if ruling.status.holds else None
        spend()
        return None

    def _apart(self, term: Term) -> Term:
        """The goal's own bound letters never name anything here, so they can stay."""
        is_goal = any(term == said(step) for step in self._model.conclusions)
        return term if is_goal else super()._apart(term)

    def _claim(
        self,
        line: CheckedLine,
        goal: Term,
        cited: Collection[str],
        renames: bool = False,
        names_witnesses: bool = True,
    ) -> CheckedLine:
        """Most false claims fail on a tiny network, which is quicker found than any proof."""
        if (refuted := self._refuted(line, goal, GLANCE)) is not None:
            return refuted
        if getattr(goal, "head", "") == "forall":  # An induction refers to the goal's own letters.
            goal = next((c for c in map(said, self._model.conclusions) if same(c, goal)), goal)
        return super()._claim(line, goal, cited, renames, names_witnesses)

    def _prove_in_parts(self, goal: Term, cited: Collection[str]) -> list[str] | None:
        before = self._state
        for step, premises in self._model_routes(goal):
            uses = [premise.name for premise in premises]
            if isinstance(step.by, Algebra):
                proved = self._step(goal, Algebra(), uses)
            elif isinstance(step.by, Choice) and not any(p.closes for p in premises):
                proved = self._by_choice(goal, said(step), premises)
            else:
                proved = self._deduce(goal, premises)
            if self._passes(before):
                self._know(proved)
                keys = dict.fromkeys(name.partition("/")[0] for name in step.names_used)
                return [key for key in keys if key not in {*self._inner, INDUCTION}]
        return super()._prove_in_parts(goal, cited)

    def _by_choice(self, goal: Term, model: Term, premises: Sequence[Premise]) -> Premise:
        """The kernel's rule for choices can do more than that for "there is". It can choose a
        function point by point, and take the very objects that a premise offers by name."""
        before, proved = self._state, self._deduce(goal, premises)
        if not isinstance(goal, Quantified):
            return proved
        offers = [
            offer.variables
            for offer in (self._apart(goal), *(p.term for p in premises), model)
            if isinstance(offer, Quantified) and offer.head == "exists"
            if [v.sort for v in offer.variables] == [v.sort for v in goal.variables]
        ]
        for chosen in offers:
            if self._passes(before):
                break
            proved = self._choose(goal, chosen, [premise.name for premise in premises])
        return proved

    def _choose(self, goal: Quantified, chosen: Sequence[Variable], uses: Sequence[str]) -> Premise:
        """Adds the choice, unchecked."""
        letters, pairs = self._reader.letters, dict(zip(goal.variables, chosen, strict=True))
        self._reader.written |= {new: letters[old] for old, new in pairs.items()}
        self._reader.named |= {new: Named(new) for new in chosen}
        named = {letters[old]: Named(new) for old, new in pairs.items()}
        self._change(names={**self._state.names, **named})
        choice = Choice.of(chosen)
        return self._step(substitute(goal.body, pairs), choice, uses)

    def _model_routes(self, goal: Term) -> Iterator[tuple[Step, list[Premise]]]:
        """Each step that says the goal, with its premises."""
        fixed = {variable: variable for variable in self._fixed}
        for step in self._model.proof:
            if isinstance(step.by, Supposition) or not isinstance(step.claim, Formula):
                continue
            if (letters := renaming(said(step), goal, fixed)) is not None:
                yield step, self._premises_of(step, goal, letters)

    def _premises_of(self, step: Step, goal: Term, letters: Renaming) -> list[Premise]:
        """The step's uses, in the draft's names and letters. Those not known yet are left out."""
        inner = self._inner
        found: dict[str, tuple[Premise, Mapping[str, str]]] = {}
        for name in step.names_used:
            if name not in inner:
                found[name] = Premise(name, TRUE), {}
            elif isinstance(claim := inner[name], Formula):
                for premise, term in self._at_hand():
                    if (more := renaming(claim.term, term, letters)) is not None:
                        pairs = zip(opened(claim.term)[0], opened(term)[0], strict=False)
                        letters, found[name] = more, (premise, {a.name: b.name for a, b in pairs})
                        break
        by_letter = {
            old: named.term
            for old, name in self._reader.reserved.items()
            if (named := self._state.names.get(name)) and named.term.sort == old.sort
        }
        claims = [said(step), goal]
        if isinstance(step.by, Choice):
            claims = [claim.body for claim in claims if isinstance(claim, Quantified)]
        bound = dict(zip(opened(claims[0])[0], opened(claims[1])[0], strict=False))
        meant: dict[Variable, Term] = {**by_letter, **letters, **bound}
        premises = []
        for name, values in map(reference, step.uses):
            if name in found and (name != INDUCTION or self._state.induction):
                premise, keys = found[name]
                given = [
                    f"{keys.get(k, k)}={source(substitute(v, meant))}" for k, v in values.items()
                ]
                suffix = f"[{', '.join(given)}]" if given else ""
                premises.append(replace(premise, name=premise.name + suffix))
        return premises

    def _at_hand(self) -> Iterator[tuple[Premise, Term]]:
        """What is known, the latest first, each without the ended suppositions that it is under."""
        terms = {step.name: step.term for step in self._state.steps}
        for premise in reversed(self._state.known):
            yield premise, terms.get(premise.name, premise.term)
