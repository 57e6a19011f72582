"""The table of kinds."""

from __future__ import annotations

from typing import Any

from ...logic.statements import Question
from .base import Exercise
from .counting import Count
from .formulas import Blanks, FillInNumbers
from .networks import Conditions, WriteNetwork
from .reducing import Reducing
from .symmetries import Commutator, Element, Flips, MatchUnits, NormalForm
from .trajectories import Row, Start

KINDS: dict[str, type[Exercise[Any]]] = {
    "blanks": Blanks,
    "numbers": FillInNumbers,
    "conditions": Conditions,
    "network": WriteNetwork,
    "element": Element,
    "matching": MatchUnits,
    "flips": Flips,
    "normal-form": NormalForm,
    "commutator": Commutator,
    "reduction": Reducing,
    "count": Count,
    "start": Start,
    "row": Row,
}


def exercise(question: Question, seed: str = "") -> Exercise[Any]:
    """
    >>> given = {"blanks": "c", "equations": "2 tanh(x) + 3 tanh(-x) = c*tanh(x)"}
    >>> asked = exercise(Question(prompt="", kind="blanks", answer="", equivalent="", given=given))
    >>> asked.judge("2 - 3").outcome
    'right'
    >>> asked.judge("5").text
    'At x = 1, the left side is about -0.76159 and the right side is about 3.8080.'
    """
    return KINDS[question.kind](question, seed)
