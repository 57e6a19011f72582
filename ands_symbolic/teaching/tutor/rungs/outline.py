"""A checked proof as the rungs see it: the steps that a student meets, and what each needs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ....lemmas.lettering import Lettering
from ....lemmas.premises import EFFORT
from ....lemmas.shelf import Shelf
from ....lemmas.terms import renamed
from ....logic import display
from ....logic.claims import Formula
from ....logic.kernel import Kernel
from ....logic.obligations import INDUCTION, Scope, theorem
from ....logic.reading import variables
from ....logic.results import CheckedStatement
from ....logic.statements import Algebra, Choice, Deduction, Statement, Step, Supposition
from ....logic.terms import Term, Variable, free
from ....runtime.lazy import cached_property
from ..board import BoardLine

CACHED = 256
"""Outlines for which each of the rungs' caches keeps a result: more than there are statements."""


def is_reasoned(step: Step) -> bool:
    """Whether the kernel derives it from premises."""
    return isinstance(step.claim, Formula) and isinstance(step.by, Algebra | Deduction | Choice)


def can_be_typed(step: Step) -> bool:
    """The notation for proofs has no way to bind the size r."""
    return isinstance(step.claim, Formula) and "for_some_r" not in step.claim.source


class ProofOutline:
    """A lecturer's proof has routine steps that the kernel filled in. Those are never shown.

    For such a proof, ``shown`` names the other steps, ``letters`` are the lecturer's, and
    ``written`` is the proof line by line.
    """

    def __init__(
        self,
        statement: Statement,
        shelf: Shelf,
        *,
        shown: Collection[str] | None = None,
        letters: Mapping[Variable, str] | None = None,
        written: Sequence[str] | None = None,
    ) -> None:
        self.statement, self.shelf, self.written = statement, shelf, written
        self.letters = letters or {}
        self.all_steps = {step.name: step for step in statement.proof}
        self.steps = {k: s for k, s in self.all_steps.items() if shown is None or k in shown}
        self.hypotheses = {h.name: h.claim.term for h in statement.hypotheses}
        self._hasty = Kernel(shelf.library, effort=EFFORT)
        self._holding: set[str] = set()

    @property
    def checked(self) -> CheckedStatement:
        """By a kernel that forgets a check for which the time ran out."""
        return self.shelf.kernel.extended().check(self.statement.id)

    def holds(self, step: Step) -> bool:
        """Whether the kernel accepts the step as it stands, with what it uses taken for granted.

        So a student does not wait for a check of all the results that the statement rests on.
        """
        if step.name not in self._holding:
            if is_reasoned(step):
                holds = self.accepts(self.before(step), step, self.shelf.kernel)
            else:
                holds = isinstance(step.by, Supposition) or any(
                    c.step.name == step.name and c.own.status.holds for c in self.checked.proof
                )
            self._holding.update([step.name] if holds else [])
        return step.name in self._holding

    def reader(self) -> Lettering:
        return Lettering(self.statement, self.shelf.own, self.letters)

    def before(self, step: Step) -> tuple[Step, ...]:
        return self.statement.proof[: list(self.all_steps).index(step.name)]

    def sources(self, names: Iterable[str]) -> list[str]:
        """These premises, with each routine step replaced by those that it comes from."""
        found: list[str] = []
        for name in names:
            found += self._behind.get(name, [name])
        return list(dict.fromkeys(found))

    @cached_property
    def _behind(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, step in self.all_steps.items():
            if name not in self.steps:
                inner = (n for used in step.names_used for n in found.get(used, [used]))
                found[name] = list(dict.fromkeys(inner))
        return found

    def choosers(self, step: Step) -> list[Step]:
        """The earlier steps that name the letters which it speaks of."""
        letters = free(step.claim.term) if isinstance(step.claim, Formula) else frozenset()
        choices = [(s, s.by.names) for s in self.before(step) if isinstance(s.by, Choice)]
        return [s for s, names in choices if not letters.isdisjoint(variables(names))]

    def needs(self, step: Step) -> list[str]:
        """The shown steps that it builds on, or whose letters it uses."""
        names = [*step.names_used, *(chooser.name for chooser in self.choosers(step))]
        return [name for name in self.sources(names) if name in self.steps]

    @cached_property
    def supposing(self) -> dict[str, frozenset[str]]:
        """For each step, the suppositions that it depends on."""
        scope, found = Scope(self.shelf.library, self.statement), {}
        for step in self.statement.proof:
            found[step.name] = frozenset(scope.supposing(step))
            scope.enter(step)
        return found

    def may_use(self, step: Step, name: str) -> bool:
        """Whether that premise brings in no supposition which the step is free of."""
        if name in self.all_steps and not isinstance(self.all_steps[name].claim, Formula):
            return False
        return self.supposing.get(name, frozenset()) <= self.supposing[step.name].union(step.closes)

    def follows(self, step: Step, premises: Collection[str]) -> bool:
        """Whether the kernel derives the step from these premises alone."""
        own = self.sources(step.names_used)
        if set(own) <= set(premises):
            return self.holds(step)
        if not is_reasoned(step):
            return False
        kept = [u for u in step.uses if set(self.sources([u.partition("[")[0]])) <= set(premises)]
        more = [name for name in premises if name not in own and self.may_use(step, name)]
        earlier = self.before(step)
        later = [s for s in self.statement.proof[len(earlier) + 1 :] if s.name in more]
        return self.accepts([*earlier, *later], replace(step, uses=(*kept, *sorted(more))))

    def accepts(self, earlier: Sequence[Step], step: Step, kernel: Kernel | None = None) -> bool:
        """The check of a step after these; by default with little effort, since a student waits."""
        trial = replace(self.statement, steps=(*earlier, step))
        rulings = (kernel or self._hasty).rulings(trial, len(earlier))
        return all(ruling.status.holds for ruling in rulings)

    def assumed(self, step: Step) -> list[Term]:
        """What a counterexample to the step must meet: hypotheses, suppositions and choices."""
        wanted, found = {step.name}, []
        for other in reversed([*self.before(step), step]):
            if other.name in wanted:
                wanted |= {*self.supposing[other.name], *(s.name for s in self.choosers(other))}
                found += [other.term] if other.name != step.name else []
        return [*self.hypotheses.values(), *found]

    def formula(self, term: Term, letters: Mapping[Variable, str] | None = None) -> BoardLine:
        lettered = renamed(term, letters or self.letters)
        return BoardLine(text=display.text(lettered), latex=display.latex(lettered))

    def opening(self, step: Step, letters: Mapping[Variable, str] | None = None) -> str:
        if isinstance(step.by, Choice):
            chosen = (self.formula(v, letters).text for v in variables(step.by.names))
            return f"Choose {', '.join(chosen)} such that"
        return "Suppose" if isinstance(step.by, Supposition) else ""

    def line(self, step: Step, label: str = "", note: str = "") -> BoardLine:
        if not isinstance(step.claim, Formula):
            return BoardLine(label=label, text=step.claim.text(), note=note)
        shown = self.formula(step.claim.term)
        return replace(shown, label=label, opening=self.opening(step), note=note)

    def numbered(self, steps: Iterable[Step]) -> tuple[BoardLine, ...]:
        """Steps of the proof, each with its number there and its reason."""
        return tuple(
            self.line(s, self.number(s.name), s.why) for s in steps if s.name in self.steps
        )

    def number(self, name: str) -> str:
        return str(list(self.steps).index(name) + 1)

    def title(self, key: str) -> str:
        """Of a result. The number of an auxiliary one says little, so its subject is added."""
        result = self.shelf.library.statements[key]
        is_auxiliary = result.name == key and result.section
        return self.shelf.title(key) + (f" ({result.title})" if is_auxiliary else "")

    def premise(self, name: str) -> BoardLine:
        """A hypothesis, a step, a fact or a result, as a student would refer to it."""
        library = self.shelf.library
        if name in self.steps:
            shown = self.line(self.steps[name])
            return replace(shown, opening=f"Step {self.number(name)}: {shown.opening}".strip())
        if name in self.hypotheses:
            return replace(self.formula(self.hypotheses[name]), opening="The hypothesis")
        if name == INDUCTION:
            return BoardLine(text="The induction hypothesis: the statement, for smaller values.")
        if name in library.facts:
            return BoardLine(text=library.facts[name].says)
        key, _, part = name.partition("/")
        result = library.statements[key]
        title = self.title(key)
        parts = [c for c in result.conclusions if c.name == part and result.conclusions[1:]]
        if parts and isinstance(parts[0].claim, Formula):
            return replace(self.formula(theorem(result, parts[0])), opening=f"{title}:")
        return BoardLine(opening=f"{title}:", text=result.says)
