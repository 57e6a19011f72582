"""What the tutor hands to a front end."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ...logic.results import CheckedStatement, CheckedStep
from ...model.representation import Representation
from ...model.result import NotABoolean
from .board import RungEntry


@dataclass(frozen=True, repr=False)
class Reply(NotABoolean):
    """The tutor's response to one action."""

    kind: Literal["right", "partly", "wrong", "unknown", "error", "note", "page", "moved", "quit"]
    """A ``note`` goes beside the step; a ``page`` is read on its own."""
    text: str = ""
    mistake: str = ""
    """For a wrong answer on a rung, its kind, in words that are the same for all students."""

    instead = 'a reply has many kinds; compare its .kind with "right"'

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
        return "Task" if not self.closed else "Solved" if self.state == "solved" else "Seen"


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
