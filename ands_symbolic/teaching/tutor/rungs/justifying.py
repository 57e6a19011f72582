"""The second rung: say what a step follows from."""

from __future__ import annotations

from random import Random

from ....logic.statements import Step
from ....runtime.lazy import cached_property
from ...exercises.wording import NOTHING, joined
from .base import Ruled, Rung, Situation, accepted, declined, labelled, lettered, picked
from .outline import ProofOutline, is_reasoned

_STEPS_ASKED = 5
"""In one round. Another round draws others."""
_DECOYS = 3


def _askable(outline: ProofOutline) -> list[Step]:
    return [s for s in outline.steps.values() if is_reasoned(s) and outline.sources(s.names_used)]


class Justifying(Rung):
    """A move is the name of a step that has been justified."""

    takes = "several"
    how = "Type the letters of all that it needs, as in A C."

    @staticmethod
    def fits(outline: ProofOutline) -> bool:
        return bool(_askable(outline))

    @cached_property
    def drawn(self) -> list[Step]:
        steps = _askable(self.outline)
        places = Random(self.seed).sample(range(len(steps)), min(_STEPS_ASKED, len(steps)))
        return [steps[place] for place in sorted(places)]

    def usable(self) -> int:
        names = [step.name for step in self.drawn]
        return len(self.moves) if list(self.moves) == names[: len(self.moves)] else 0

    @property
    def step(self) -> Step:
        return self.drawn[min(len(self.moves), len(self.drawn) - 1)]

    @cached_property
    def granted(self) -> list[str]:
        """The definitions that the step uses, unless it uses nothing else."""
        facts, used = self.outline.shelf.library.facts, self.outline.sources(self.step.names_used)
        definitions = [name for name in used if name in facts and facts[name].kind == "definition"]
        return definitions if definitions != used else []

    @cached_property
    def premises(self) -> list[str]:
        return [n for n in self.outline.sources(self.step.names_used) if n not in self.granted]

    @cached_property
    def offered(self) -> dict[str, str]:
        """Its premises, among earlier steps, hypotheses, and results that other steps use."""
        outline, random = self.outline, Random(f"{self.seed}/{self.step.name}")
        library = outline.shelf.library
        used = outline.sources(n for step in _askable(outline) for n in step.names_used)
        results = [n for n in used if n not in outline.steps and n not in library.facts]
        earlier = [s.name for s in outline.before(self.step) if s.name in outline.steps]
        near = [
            n for n in [*earlier, *outline.hypotheses, *results] if outline.may_use(self.step, n)
        ]
        far = [name for name, fact in library.facts.items() if fact.kind == "background"]
        pool = [*random.sample(near, len(near)), *random.sample(far, len(far))]
        seen = {outline.premise(name): name for name in self.premises}
        decoys = {line: n for n in pool[: 4 * _DECOYS] if (line := outline.premise(n)) not in seen}
        names = [*self.premises, *list(decoys.values())[:_DECOYS]]
        return lettered(random.sample(names, len(names)))

    def situation(self) -> Situation:
        outline, step = self.outline, self.step
        count = f"{self.drawn.index(step) + 1} of {len(self.drawn)}"
        free = " Definitions go without saying." * bool(self.granted)
        return Situation(
            f"What does this step follow from? ({count}){free}",
            outline.numbered(outline.before(step)),
            (outline.line(step, outline.number(step.name)),),
            labelled({label: outline.premise(name) for label, name in self.offered.items()}),
        )

    def _suffice(self, labels: list[str]) -> bool:
        return self.outline.follows(self.step, {*self.granted, *(self.offered[k] for k in labels)})

    def judge(self, answer: str) -> Ruled:
        labels = [] if NOTHING.fullmatch(answer.strip()) else picked(answer, list(self.offered))
        where = f"step {self.outline.number(self.step.name)}"
        if not self._suffice(labels):
            text = f"The step was not seen to follow from {joined(labels, 'nothing')} alone."
            return declined(
                f"{text} Something that it needs is missing.", f"too little for {where}"
            )
        for label in labels:
            others = [other for other in labels if other != label]
            if self.offered[label] not in self.premises and self._suffice(others):
                return declined(f"It follows, but without {label} too.", f"too much for {where}")
        return accepted(self.step.why, self.step.name, last=self.step is self.drawn[-1])

    def hints(self) -> tuple[str, ...]:
        return (
            f"The proof uses {len(self.premises)} of these.",
            f"The reason in words: {self.step.why}",
            f"One of them is {self.solution().split()[0]}.",
        )

    def solution(self) -> str:
        return " ".join(label for label, name in self.offered.items() if name in self.premises)
