"""What all rungs have in common."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import ClassVar, Literal, TypeVar

from ....runtime.errors import BadInput
from ...exercises.base import Judgement
from ..board import BoardLine
from .outline import ProofOutline

T = TypeVar("T")


@dataclass(frozen=True)
class Situation:
    """The part of the board that differs from rung to rung."""

    prompt: str
    known: tuple[BoardLine, ...] = ()
    asked: tuple[BoardLine, ...] = ()
    choices: tuple[BoardLine, ...] = ()


@dataclass(frozen=True)
class Ruled(Judgement):
    """A judgement on a rung."""

    move: str = ""
    """What to store, if the answer is accepted."""
    mistake: str = ""
    """The kind of mistake, in words that are the same for all students."""


class Rung(ABC):
    """One rung of one statement, after the accepted ``moves``. Judging does not change it.

    The seed makes whatever is drawn or shuffled.
    """

    takes: ClassVar[Literal["one", "several", "text"]]
    how: ClassVar[str]

    def __init__(self, outline: ProofOutline, seed: str, moves: Sequence[str] = ()) -> None:
        self.outline, self.seed, self.moves = outline, seed, tuple(moves)

    @staticmethod
    @abstractmethod
    def fits(outline: ProofOutline) -> bool:
        """Whether the statement has this rung. The map asks, so it checks nothing."""

    @abstractmethod
    def situation(self) -> Situation: ...

    @abstractmethod
    def judge(self, answer: str) -> Ruled:
        """A typo is ``BadInput``."""

    @abstractmethod
    def hints(self) -> tuple[str, ...]:
        """For the next move, from the vaguest to the plainest."""

    @abstractmethod
    def solution(self) -> str:
        """A right next move."""

    def usable(self) -> int:
        """How many of the moves still stand. Another version may have had another proof."""
        return len(self.moves)

    def preview(self, text: str) -> tuple[BoardLine, ...]:
        return ()


def declined(text: str, mistake: str) -> Ruled:
    return Ruled("wrong", text, mistake=mistake)


def accepted(text: str, move: str, *, last: bool) -> Ruled:
    return Ruled("right" if last else "partly", text, move)


def lettered(items: Sequence[T]) -> dict[str, T]:
    """Under the labels A to Z, then AA, AB and so on."""
    starts = ["", *ascii_uppercase]
    labels = (start + letter for start in starts for letter in ascii_uppercase)
    return dict(zip(labels, items, strict=False))


def labelled(lines: dict[str, BoardLine]) -> tuple[BoardLine, ...]:
    return tuple(replace(line, label=label) for label, line in lines.items())


def picked(answer: str, labels: Sequence[str]) -> list[str]:
    """
    >>> picked("(a), C and b.", "ABC")
    ['A', 'C', 'B']
    """
    words = [word for word in re.findall(r"[^\s,;.()\[\]]+", answer) if word.lower() != "and"]
    for word in words or [answer]:
        if word.upper() not in list(labels):
            raise BadInput(f"{word!r:.30} is not one of the choices {', '.join(labels)}")
    return list(dict.fromkeys(word.upper() for word in words))


def picked_one(answer: str, labels: Sequence[str]) -> str:
    first, *others = picked(answer, labels)
    if others:
        raise BadInput("choose one at a time")
    return first
