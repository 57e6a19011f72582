"""What a rung hands to a front end. It is all plain text and numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

RUNGS = {
    "order": "Put the steps in order",
    "justify": "Say what each step follows from",
    "fill": "Supply a missing step",
    "prove": "Write the whole proof",
    "flaw": "Find the flaw",
}
"""The command that opens each rung, and its title. From the easiest to the hardest."""


@dataclass(frozen=True, kw_only=True)
class BoardLine:
    """A hypothesis, a step, or something to choose. It reads ``opening``, then the formula."""

    label: str = ""
    """Such as ``2`` or ``B``. For a choice, it is what the student types."""
    opening: str = ""
    """Such as ``Suppose``."""
    text: str
    latex: str = ""
    """The same as ``text``. It is empty if that is a sentence and no formula."""
    note: str = ""
    """Words to go with it: its reason, or what the student typed."""
    depth: int = 0
    """How many suppositions it stands under."""


@dataclass(frozen=True, kw_only=True)
class RungEntry:
    """One rung of one statement, with the student's progress."""

    rung: str
    title: str
    state: str
    """``open``, ``revealed`` or ``solved``."""
    started: bool


@dataclass(frozen=True, kw_only=True)
class Board:
    """All that is in view on a rung."""

    rung: str
    id: str
    name: str
    title: str
    says: str
    letters: str
    """What the letters stand for, and how to type them."""
    given: tuple[BoardLine, ...]
    goal: tuple[BoardLine, ...]
    known: tuple[BoardLine, ...]
    """The proof so far."""
    prompt: str
    asked: tuple[BoardLine, ...] = ()
    """The step that the prompt is about."""
    choices: tuple[BoardLine, ...] = ()
    takes: Literal["one", "several", "text"]
    """The answer is the label of one choice, the labels of several, or a line of proof."""
    how: str
    hints: tuple[str, ...] = ()
    """Those that were asked for so far."""
    draft: str = ""
    """What was typed and is not accepted yet."""
    can_undo: bool = False
    closed: bool = False
    state: str = "open"

    @property
    def heading(self) -> str:
        return heading(self.name, self.title)

    @property
    def label(self) -> str:
        return task_label(self.closed, self.state)


def heading(name: str, title: str) -> str:
    """A lecturer's lemma has its title in its name."""
    return name if name.endswith(title) else f"{name}: {title}"


def task_label(closed: bool, state: str) -> str:
    return "Task" if not closed else "Solved" if state == "solved" else "Seen"
