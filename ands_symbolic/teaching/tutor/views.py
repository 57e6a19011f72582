"""What the tutor hands to a front end."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ...logic.claims import Claim
from ...logic.results import CheckedStatement, CheckedStep
from ...model.representation import Representation
from ...model.result import NotABoolean
from ..explaining import latex_of, opening
from .board import BoardLine, RungEntry, heading, task_label


@dataclass(frozen=True, repr=False)
class Reply(NotABoolean):
    """The tutor's response to one action."""

    kind: Literal["right", "partly", "wrong", "unknown", "error", "note", "page", "moved", "quit"]
    """A ``note`` goes beside the step; a ``page`` is read on its own."""
    text: str = ""
    mistake: str = ""
    """For a wrong answer on a rung, its kind, in words that are the same for all students."""

    instead = 'a reply has many kinds; compare its .kind with "right"'

    def besides(self, hints: Iterable[str]) -> list[str]:
        """The hints to show with this reply, which may itself be the newest."""
        return [hint for hint in hints if not self.text.endswith(hint)]

    def __repr__(self) -> str:
        return f"{_OPENINGS.get(self.kind, '')}{self.text}"

    def _repr_html_(self) -> str:
        from .card import note

        return note(self)


_OPENINGS = {"right": "Right. ", "partly": "Good. ", "wrong": "Not yet. ", "error": "Error: "}


@dataclass(frozen=True, kw_only=True)
class Task:
    """The question on the screen."""

    prompt: str
    networks: dict[str, Representation]
    lines: tuple[str, ...]
    how: str
    """How to write an answer."""
    hints: tuple[str, ...]
    """Those that were asked for so far."""
    closed: bool
    state: str
    """``open``, ``revealed`` or ``solved``."""

    @property
    def label(self) -> str:
        return task_label(self.closed, self.state)


@dataclass(frozen=True, kw_only=True)
class MapEntry:
    """One statement on the map."""

    id: str
    name: str
    title: str
    section: str
    solved: int
    questions: int
    started: bool
    finished: bool
    """Whether the student has reached its end."""
    rungs: tuple[RungEntry, ...] = ()

    @property
    def heading(self) -> str:
        return heading(self.name, self.title)

    @property
    def chapter(self) -> str:
        return self.section.partition(".")[0]

    @property
    def complete(self) -> bool:
        return self.finished and self.solved == self.questions

    @property
    def score(self) -> str:
        return f"{self.solved} of {self.questions} solved" if self.questions else ""

    @property
    def brief(self) -> str:
        """The id, with a tick or with how many questions are solved."""
        count = f"[{self.solved}/{self.questions}]" if self.started and self.questions else ""
        return self.id + ("✓" if self.complete else count)


@dataclass(frozen=True, kw_only=True)
class Screen:
    """One place in a lesson. Before the first step and after the last, ``step`` is None."""

    checked: CheckedStatement
    entry: MapEntry
    known: tuple[CheckedStep, ...]
    """The earlier steps, but for those that stood under a supposition that has ended."""
    step: CheckedStep | None
    task: Task | None
    ended: bool

    @property
    def used(self) -> tuple[CheckedStep, ...]:
        """The earlier steps that this one builds on."""
        names = () if self.step is None else self.step.step.names_used
        return tuple(step for step in self.checked.proof if step.step.name in names)

    def number(self, step: CheckedStep) -> int:
        return self.checked.proof.index(step) + 1

    def line(self, step: CheckedStep) -> BoardLine:
        return _line(step.step.claim, str(self.number(step)), opening(step).strip())

    @property
    def given(self) -> list[BoardLine]:
        return [_line(hypothesis.claim) for hypothesis in self.checked.statement.hypotheses]

    @property
    def label(self) -> str:
        """Of the ``claims``."""
        if self.step is None:
            return "Shown" if self.ended else "To show"
        return f"Step {self.number(self.step)}/{len(self.checked.proof)}"

    @property
    def claims(self) -> list[BoardLine]:
        """The present step or, without one, the conclusions."""
        steps = self.checked.conclusions if self.step is None else [self.step]
        return [_line(step.step.claim, "", opening(step).strip()) for step in steps]


def _line(claim: Claim, label: str = "", opening: str = "") -> BoardLine:
    return BoardLine(label=label, opening=opening, text=claim.text(), latex=latex_of(claim))
