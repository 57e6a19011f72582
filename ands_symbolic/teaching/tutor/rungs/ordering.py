"""The first rung: put shuffled steps in order, among a few false ones."""

from __future__ import annotations

from random import Random

from ....logic.statements import Step
from ....runtime.lazy import cached_property
from .base import Ruled, Rung, Situation, accepted, declined, labelled, lettered, picked_one
from .falsehoods import Falsehood, falsehoods
from .outline import ProofOutline, is_reasoned


class Ordering(Rung):
    """A move is the name of a step. It may come as soon as the kernel derives it."""

    takes = "one"
    how = "Type the letter of a step that can come next."

    @staticmethod
    def fits(outline: ProofOutline) -> bool:
        return any(is_reasoned(step) and outline.needs(step) for step in outline.steps.values())

    def usable(self) -> int:
        gone = (k for k, name in enumerate(self.moves) if name not in self.outline.steps)
        return next(gone, len(self.moves))

    @cached_property
    def left(self) -> dict[str, Step | Falsehood]:
        """The blocks that are not placed yet. Each keeps its letter."""
        blocks: list[Step | Falsehood] = [*self.outline.steps.values(), *falsehoods(self.outline)]
        Random(self.seed).shuffle(blocks)
        return {
            label: block
            for label, block in lettered(blocks).items()
            if isinstance(block, Falsehood) or block.name not in self.moves
        }

    def situation(self) -> Situation:
        outline = self.outline
        placed = [outline.steps[name] for name in self.moves]
        choices = {
            label: outline.line(block) if isinstance(block, Step) else outline.formula(block.term)
            for label, block in self.left.items()
        }
        return Situation(
            "Which step can come next? Any order that is valid is right. Some steps are false.",
            tuple(outline.line(step, str(k), step.why) for k, step in enumerate(placed, 1)),
            choices=labelled(choices),
        )

    def judge(self, answer: str) -> Ruled:
        outline, block = self.outline, self.left[picked_one(answer, list(self.left))]
        if isinstance(block, Falsehood):
            text = outline.formula(block.term).text
            return declined(
                f"That step belongs to no proof. {block.reason}", f"took for true: {text}"
            )
        early = f"placed too early: {outline.line(block).text}"
        unnamed = outline.sources(chooser.name for chooser in outline.choosers(block))
        if any(name in outline.steps and name not in self.moves for name in unnamed):
            return declined("That step speaks of something that has not been chosen yet.", early)
        outside = [n for n in outline.sources(block.names_used) if n not in outline.steps]
        if not outline.follows(block, {*outside, *outline.hypotheses, *self.moves}):
            return declined("That step builds on one that is not placed yet.", early)
        done = {*self.moves, block.name} >= {c.name for c in outline.statement.conclusions}
        return accepted(block.why + " The proof is complete." * done, block.name, last=done)

    def _ready(self) -> dict[str, Step]:
        steps = {k: b for k, b in self.left.items() if isinstance(b, Step)}
        return {k: s for k, s in steps.items() if set(self.outline.needs(s)) <= set(self.moves)}

    def hints(self) -> tuple[str, ...]:
        false = [label for label, block in self.left.items() if isinstance(block, Falsehood)]
        return (
            "Look for a step that needs only what is given, earlier results, and what is placed.",
            *(f"Step {label} is false." for label in false[:1]),
            f"One step that can come next has this reason: {self._ready()[self.solution()].why}",
        )

    def solution(self) -> str:
        ready = self._ready()
        return min(ready, key=lambda label: list(self.outline.steps).index(ready[label].name))
