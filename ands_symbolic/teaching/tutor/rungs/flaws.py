"""For an erratum: find the flaw in the argument as it was printed."""

from __future__ import annotations

from ....logic.results import CheckedStep
from ....proofs.questions.flaws import ARGUMENTS, Argument
from ..board import BoardLine
from .base import Ruled, Rung, Situation, accepted, declined, labelled, lettered, picked_one
from .outline import ProofOutline


class FindingTheFlaw(Rung):
    """A step of the erratum confirms or refutes each line, and the kernel checks that step."""

    takes = "one"
    how = "Type the letter of the line that is wrong."

    @staticmethod
    def fits(outline: ProofOutline) -> bool:
        return outline.statement.id in ARGUMENTS

    @property
    def argument(self) -> Argument:
        return ARGUMENTS[self.outline.statement.id]

    def _evidence(self, name: str) -> CheckedStep:
        return next(step for step in self.outline.checked.proof if step.step.name == name)

    def situation(self) -> Situation:
        lines = lettered([BoardLine(text=line.says) for line in self.argument.lines])
        return Situation("One of these lines is wrong. Which?", choices=labelled(lines))

    def judge(self, answer: str) -> Ruled:
        lines = lettered(self.argument.lines)
        label = picked_one(answer, list(lines))
        evidence = self._evidence(lines[label].step)
        if not evidence.status.holds:
            return Ruled("unknown", f"The check of that line is {evidence.status}.")
        if not lines[label].is_flawed:
            return declined(f"Line {label} is true ({evidence.status}).", f"blamed line {label}")
        text = f"{evidence.step.why} ({evidence.status})\n{self.outline.statement.says}"
        return accepted(text, label, last=True)

    def hints(self) -> tuple[str, ...]:
        sound = [k for k, line in lettered(self.argument.lines).items() if not line.is_flawed]
        return self.argument.hint, f"Line {sound[-1]} is true."

    def solution(self) -> str:
        return next(k for k, line in lettered(self.argument.lines).items() if line.is_flawed)
