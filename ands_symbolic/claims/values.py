"""What the terms of a claim stand for, and the form of a row in the table of questions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..exact.conditions import Condition
from ..exact.real import Scalar

CLAIM = "a claim"
NUMBERS = "a number or a tuple"
MODEL = "a model"
TEXT = 'a text in "quotes"'
SYMMETRY = "a symmetry"
CHANGE = "a change of coordinates"
EQUILIBRIUM = "an equilibrium"
CYCLE = "a cycle"
CROSSING = "a crossing"
BIFURCATION = "a bifurcation"
"""The sorts of terms. ``set_of`` makes more, and a new question may bring its own."""

WHOLE = "a whole number"
"""For an argument only: numbers that reach the question as an ``int``."""
AFFINE = "a function of x, y, z"
"""For an argument only: numbers in which x, y, z and x1, x2, ... are the function's variables."""
VARIABLE = "[xyz][0-9]*"
LETTER = "a letter"
"""For the second argument only: the first reaches the question as a ``FunctionOfLetter`` of it."""
VARIED = "the letter that varies"
"""For the second argument only: the call binds it in the first, and gets the name that it has
there."""
ANY_SET = "a set"

_SET = "a set, each member of which is "


def set_of(sort: str) -> str:
    return _SET + sort


def member_of(sort: str) -> str | None:
    return sort.removeprefix(_SET) if sort.startswith(_SET) else None


@dataclass(frozen=True)
class Between:
    """A number of which only bounds are known. ``high`` is None if there is no upper one."""

    low: Scalar | int
    high: Scalar | int | None
    is_infinite: bool = False
    """Whether it counts a set that is proved infinite, so that any ``low`` would do."""


@dataclass(frozen=True)
class FunctionOfLetter:
    """A formula in one letter, and the conditions under which it is defined."""

    value: Scalar
    letter: str
    domain: tuple[Condition, ...]


@dataclass(frozen=True)
class Members:
    """What is known of a set. Unless it is ``complete``, it may have any further members."""

    certain: tuple[Any, ...]
    possible: tuple[Any, ...] = ()
    """Each may or may not belong to it."""
    complete: bool = True
    distinct: bool = True
    """Whether no two of those listed are the same."""
    doubt: str = ""
    """Why it is not known exactly."""
    size: int | None = None
    """How many members it has, if that is known without listing them."""
    is_infinite: bool = False
    """Whether it is proved to be."""
    contains: Callable[[Any], bool] | None = None
    """Decides, without the list, whether a value that has no letters is a member."""


@dataclass(frozen=True)
class QuestionRow:
    """One row of the table: a name that a claim may call.

    ``ask`` gets the arguments, and ``read`` picks the value from what it returns. Rows with the
    same ``ask`` share one call, and any ``Result`` that it returns is kept as evidence.

    The value of a claim is a ``Verdict``, or True, False or None. That of numbers is a scalar, an
    ``int``, an ``Enclosure``, a ``Between``, or a tuple of those. That of a set is ``Members``, or
    an ``UnlistedSet``. A ``TermValue`` around a value adds the conditions under which it is
    defined. Either function may raise ``Undecided``.
    """

    name: str
    takes: Mapping[str, str]
    """Names and sorts of the arguments. One that ends in ? is optional, and one that ends in *
    takes all that are left, as a tuple."""
    gives: str
    ask: Callable[..., Any]
    words: str = ""
    """How it is read aloud, with {0} for the first argument; after a |, how its denial is."""
    read: Callable[[Any], Any] = field(default=lambda answer: answer)
    symbolic: bool = False
    """Whether its arguments may hold letters. A ``proved`` must then be for all their values."""
    digits: bool = False
    """Whether ``ask`` is told the ``digits`` that the claim needs."""
    on_balls: Callable[[list[Any]], Any] | None = None
    """For one argument whose entries are only enclosed: a ball around the value, from theirs."""
    between: str = ", "
    """What its ``words`` put between the arguments that a * takes."""

    @property
    def usage(self) -> str:
        forms = {"?": "{}=...", "*": "{}..."}
        names = (forms.get(name[-1], "{}").format(name.rstrip("?*")) for name in self.takes)
        return f"{self.name}({', '.join(names)})"
