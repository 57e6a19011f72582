"""The third rung: supply a missing step."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random

from ....lemmas.judging import at_values
from ....lemmas.lettering import same
from ....lemmas.sentences import SentenceReader
from ....lemmas.terms import claimed
from ....lemmas.witnesses import GLANCE, described, witness
from ....logic.reading import variables
from ....logic.statements import Algebra, Choice, Deduction, Justification, Step
from ....logic.terms import FALSE, TRUE, Term, Variable
from ....runtime.errors import BadInput
from ....runtime.lazy import cached_property
from ..board import BoardLine
from .base import Ruled, Rung, Situation, accepted, declined
from .outline import CACHED, ProofOutline, can_be_typed, is_reasoned
from .script import beginning, typed

_SHORTEST = 3
"""The gap is drawn from this many of the shortest steps, since it has to be typed."""
_OWN = "your-step"


def _users(outline: ProofOutline, step: Step) -> list[Step]:
    return [other for other in outline.statement.proof if step.name in other.names_used]


def _candidates(outline: ProofOutline) -> list[Step]:
    steps = [s for s in outline.steps.values() if is_reasoned(s) and can_be_typed(s)]
    steps = [s for s in steps if s.term != FALSE]
    steps = [s for s in steps if s in outline.statement.steps and not isinstance(s.by, Choice)]
    return [s for s in steps if (users := _users(outline, s)) and all(map(is_reasoned, users))]


def _bridges(outline: ProofOutline, gap: Step, term: Term) -> bool:
    """Whether the later steps go through with this formula in the place of the gap."""
    mine = replace(gap, claim=claimed(term))
    for user in _users(outline, gap):
        earlier = [mine if step is gap else step for step in outline.before(user)]
        uses = [gap.name if use.partition("[")[0] == gap.name else use for use in user.uses]
        if not outline.accepts(earlier, replace(user, uses=tuple(dict.fromkeys(uses)))):
            return False
    return True


@lru_cache(CACHED)
def gaps(outline: ProofOutline) -> list[Step]:
    """The shortest steps that the proof cannot do without, or else the shortest of all."""
    steps, found = sorted(_candidates(outline), key=lambda step: len(step.claim.text())), []
    for step in steps:
        found += [] if _bridges(outline, step, TRUE) else [step]
        if len(found) == _SHORTEST:
            break
    return found or steps[:1]


class Filling(Rung):
    """Any formula is right that follows at the gap, and from which the proof goes on."""

    takes = "text"
    how = "Type the step as a formula or a sentence, such as: w(mu, k) != 0 for every unit k of mu."

    @staticmethod
    def fits(outline: ProofOutline) -> bool:
        return bool(_candidates(outline))

    @cached_property
    def gap(self) -> Step:
        return Random(self.seed).choice(gaps(self.outline))

    def situation(self) -> Situation:
        outline, gap = self.outline, self.gap
        number = outline.number(gap.name)
        missing = outline.line(gap, number) if self.moves else BoardLine(label=number, text="?")
        users = [step for step in outline.steps.values() if gap.name in outline.needs(step)]
        return Situation(
            f"Step {number} is missing. Supply one that follows, and leads to what comes after it.",
            outline.numbered(outline.before(gap)),
            (missing, *(outline.line(step, outline.number(step.name)) for step in users)),
        )

    def _read(self, text: str) -> tuple[Term, dict[Variable, str]]:
        outline, reader = self.outline, self.outline.reader()
        chosen = [s.by.names for s in outline.before(self.gap) if isinstance(s.by, Choice)]
        names = reader.names(variables(",".join([outline.statement.fixed, *chosen])))
        sentences = SentenceReader(text).proof()
        if len(sentences) != 1 or sentences[0].kind not in ("claim", "choose"):
            raise BadInput("the missing step is one claim; join its parts with 'and'")
        if (phrase := sentences[0].phrase) is None:
            raise BadInput("the missing step is a formula")
        return reader.closed(phrase, names, reader.undeclared(phrase, names)), reader.letters

    def preview(self, text: str) -> tuple[BoardLine, ...]:
        return (self.outline.formula(*self._read(text)),)

    def judge(self, answer: str) -> Ruled:
        outline, gap = self.outline, self.gap
        term, letters = self._read(answer)
        where, theory = f"step {outline.number(gap.name)}", outline.shelf.kernel.theory
        if same(term, gap.term) and outline.holds(gap):
            return accepted(gap.why, answer, last=True)
        if (values := witness(theory, term, outline.assumed(gap), GLANCE)) is not None:
            text = f"That is false{at_values(described(values, letters))}."
            return declined(text, f"a false claim for {where}")
        later = outline.statement.proof[len(outline.before(gap)) + 1 :]
        if any(is_reasoned(step) and same(term, step.term) for step in later):
            return declined("That is a later step. What leads to it?", f"leapt over {where}")
        if not self._follows(term):
            text = f"{outline.formula(term, letters).text} was not seen to follow at this point."
            return declined(text, f"an unsupported claim for {where}")
        if not self._serves(term):
            text = "That is true, but the next step was not seen to follow from it."
            return declined(text, f"too weak a claim for {where}")
        return accepted("It follows, and the proof goes on from it.", answer, last=True)

    def _follows(self, term: Term) -> bool:
        outline, gap = self.outline, self.gap
        earlier = [*outline.before(gap), gap]
        known = [step.name for step in earlier if outline.may_use(gap, step.name)]
        wide = tuple(dict.fromkeys([*gap.uses, *known, *outline.hypotheses]))
        by = gap.by if isinstance(gap.by, Deduction) else Deduction()
        tries: list[tuple[Justification, tuple[str, ...]]] = [
            (by, wide),
            (Algebra(), gap.uses),
            (Algebra(), (gap.name,)),
        ]
        return outline.holds(gap) and any(
            outline.accepts(earlier, Step(_OWN, claimed(term), by, "", uses)) for by, uses in tries
        )

    def _serves(self, term: Term) -> bool:
        """It gives the proof's own step back, or it takes that step's place."""
        outline, gap = self.outline, self.gap
        earlier = [*outline.before(gap), replace(gap, name=_OWN, claim=claimed(term))]
        if _bridges(outline, gap, term) and not _bridges(outline, gap, TRUE):
            return True
        return any(
            outline.accepts(earlier, replace(gap, by=by, uses=(_OWN,)))
            and not outline.accepts(earlier, replace(gap, by=by, uses=()))
            for by in (Deduction(), Algebra())
        )

    def hints(self) -> tuple[str, ...]:
        outline = self.outline
        used = [outline.premise(name) for name in outline.sources(self.gap.names_used)]
        listed = "".join(f"\n- {line.opening} {line.text}".replace("-  ", "- ") for line in used)
        return (
            f"It follows from:{listed}" if used else "It needs no earlier step.",
            f"In words: {self.gap.why}",
            f"It begins: {beginning(self.solution())}",
        )

    def solution(self) -> str:
        with suppress(BadInput):
            if self.outline.written and same(self._read(self.gap.why)[0], self.gap.term):
                return self.gap.why
        return typed(self.outline, self.gap)
