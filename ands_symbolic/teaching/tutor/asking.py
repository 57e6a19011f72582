"""One student at one question of a proof that is being read: each action, and what it stores."""

from __future__ import annotations

from collections.abc import Sequence

from ...logic.statements import Question
from ...runtime.errors import BadInput
from ..exercises.kinds import exercise
from .progress import Work
from .views import Reply, Task


def next_hint(work: Work, hints: Sequence[str], instead: str) -> Reply:
    if work.hints >= len(hints):
        return Reply("note", f"There are no more hints. {instead}")
    work.hints += 1
    return Reply("note", f"Hint {work.hints} of {len(hints)}: {hints[work.hints - 1]}")


class Asking:
    """The question after the moves made so far."""

    def __init__(self, question: Question, work: Work, seed: str) -> None:
        self._prompt, self._work = question.prompt, work
        self._asked = exercise(question, f"{seed}/{work.round}")
        for count, move in enumerate(work.moves):
            if not self._replayed(move):  # another version generated another network
                del work.moves[count:]
                break

    def _replayed(self, move: str) -> bool:
        try:
            return self._asked.judge(move).outcome == "partly"
        except BadInput:
            return False

    def task(self) -> Task:
        asked, work = self._asked, self._work
        return Task(
            prompt=self._prompt,
            networks=asked.networks,
            lines=tuple(asked.lines()),
            how=asked.how(),
            hints=asked.hints()[: work.hints],
            closed=work.closed,
            state=work.state,
        )

    def answer(self, answer: str) -> Reply:
        judgement = self._asked.judge(answer)
        if not self._work.closed:
            move = answer if judgement.outcome == "partly" else ""
            self._work.accept(move, is_last=judgement.outcome == "right")
        return Reply(judgement.outcome, judgement.text)

    def hint(self) -> Reply:
        return next_hint(self._work, self._asked.hints(), "Try example, or reveal.")

    def reveal(self) -> Reply:
        answer = self._asked.solution()
        self._work.helped |= not self._work.closed
        return Reply("note", f"An answer: {answer}\n{self.answer(answer).text}")
