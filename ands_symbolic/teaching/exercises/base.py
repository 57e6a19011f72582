"""What every kind of question has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, TypeVar

from ...formats.files import loads
from ...logic.statements import Question
from ...model.pair import as_representation
from ...model.representation import Representation
from ...model.result import NotABoolean
from ...runtime.errors import BadInput, Undecided

T = TypeVar("T")

LONGEST_ANSWER = 500


@dataclass(frozen=True)
class Judgement(NotABoolean):
    instead = 'an answer may be undecided; compare the .outcome with "right"'

    outcome: Literal["right", "partly", "wrong", "unknown"]
    """``partly`` accepts one move of several."""
    text: str
    """What was confirmed or, for a wrong answer, a small counterexample."""


def right(text: str) -> Judgement:
    return Judgement("right", text)


def wrong(text: str) -> Judgement:
    return Judgement("wrong", text)


def network(source: str) -> Representation:
    """A question's network, with the states x, y and z."""
    mu = as_representation(loads(source))
    return mu.replace(states=tuple("xyz"[: mu.n]))


class Exercise(ABC, Generic[T]):
    """A question as one student meets it. The seed makes whatever it generates.

    An answer is judged by what it does, and is never compared with the model answer.
    """

    syntax: ClassVar[str]

    def __init__(self, question: Question, seed: str = "") -> None:
        self.question, self.given = question, question.given
        self.networks = {
            letter: network(self.given[key])
            for key, letter in (("mu", "μ"), ("nu", "ν"))
            if key in self.given
        }
        if "fresh" in self.given:
            self.generate(seed)

    @property
    def mu(self) -> Representation:
        return self.networks["μ"]

    def generate(self, seed: str) -> None:
        raise LookupError(f"questions of the kind {self.question.kind} cannot be generated")

    @abstractmethod
    def read(self, answer: str) -> T:
        """What an answer means. A typo is ``BadInput``."""

    @abstractmethod
    def assess(self, value: T) -> Judgement: ...

    def lines(self) -> list[str]:
        """What the student sees besides the prompt and the networks."""
        return []

    def how(self) -> str:
        """How to write an answer."""
        return self.syntax

    def hints(self) -> tuple[str, ...]:
        return self.question.hints

    def solution(self) -> str:
        """A right answer or, where there are several moves, a right next one."""
        return self.question.answer

    def judge(self, answer: str) -> Judgement:
        if len(answer) > LONGEST_ANSWER:
            raise BadInput(f"an answer may have {LONGEST_ANSWER} characters; this needs far fewer")
        if not answer.strip():
            raise BadInput("the answer is empty")
        try:
            value = self.read(answer.strip())
            judgement = self.assess(value)
        except Undecided as error:
            return Judgement("unknown", f"This was not decided: {error}. Try a simpler form.")
        if judgement.outcome == "wrong":
            for known in self.question.wrong:
                if self.read(known.answer) == value:
                    return wrong(f"{judgement.text}\n{known.why}")
        return judgement
