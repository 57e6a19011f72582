"""What can drive a parameter of a model: a formula, a schedule, or an unknown in an interval."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

from ..exact.decide import sign
from ..exact.points import box, number
from ..exact.reading import Reader, at_fault, listed
from ..exact.real import ZERO, Scalar
from ..exact.syntax import Node, parse
from ..exact.tokens import split_commas
from ..exact.trees import tree_of, written
from ..exact.writing import brief, text
from ..runtime.budget import spend
from ..runtime.errors import BadInput

MAX_SWITCHES = 100_000
"""Of one schedule. The integration starts anew at each."""

_UNTIL = re.compile(r"\buntil\b")


@dataclass(frozen=True, init=False)
class _Unknown:
    low: Scalar
    high: Scalar

    def __init__(self, low: Any, high: Any) -> None:
        [(low, high)] = box([(low, high)], 1, "the range")
        self.__dict__.update(low=low, high=high)

    def __str__(self) -> str:
        return f"{text(self.low)}:{text(self.high)}"


class UnknownConstant(_Unknown):
    """Some number from ``low`` to ``high``, the same at all times."""


class UnknownSignal(_Unknown):
    """Any function of time that stays from ``low`` to ``high``, however often it jumps."""


@dataclass(frozen=True, init=False, repr=False)
class Schedule:
    """An input that switches at given times: pairs (time, the value from then on), up to ``end``.

    A value is a number, or a formula in t. Without ``end``, the last one holds for ever.

    >>> Schedule([(0, 1), (5, 0), (15, "sin(t)")], end=20)
    <Schedule 1 until 5, 0 until 15, sin(t) until 20>
    """

    times: tuple[Scalar, ...]
    """Rising, from 0."""
    values: tuple[Node, ...]
    end: Scalar | None

    def __init__(self, steps: Iterable[tuple[Any, Any]], end: Any = None) -> None:
        given = (
            steps if hasattr(steps, "__getitem__") or not hasattr(steps, "__iter__") else [*steps]
        )
        rows = listed(given, "a schedule", "a list of pairs (time, value)")
        if not 0 < len(rows) <= MAX_SWITCHES:
            raise BadInput(f"a schedule has from 1 to {MAX_SWITCHES:,} steps, not {len(rows):,}")
        times, values = [], []
        for k, row in enumerate(rows, 1):
            spend()
            if len(pair := listed(row, f"step {k}", "a pair (time, value)")) != 2:
                raise BadInput(f"step {k} must be a pair (time, value)")
            times.append(number(pair[0], f"the time of step {k}"))
            values.append(read_formula(pair[1], f"the value of step {k}"))
        if sign(times[0]):
            raise BadInput(f"a schedule starts at the time 0, and not at {brief(times[0])}")
        end = None if end is None else number(end, "the end")
        for before, after in pairwise(times if end is None else [*times, end]):
            if sign(after - before) <= 0:
                raise BadInput(f"the times must rise, but {brief(after)} follows {brief(before)}")
        self.__dict__.update(times=tuple(times), values=tuple(values), end=end)

    @classmethod
    def read(cls, steps: str) -> Schedule:
        """From text such as ``1 until 5, 0 until 15, 1``."""
        *closed, last = (_UNTIL.split(step) for step in split_commas(steps))
        if any(len(step) != 2 for step in closed) or len(last) > 2:
            raise BadInput("write a schedule as in: 1 until 5, 0 until 15, 1")
        times = [ZERO, *(step[1] for step in closed)]
        values = [step[0] for step in (*closed, last)]
        return cls(zip(times, values, strict=True), *last[1:])

    def __str__(self) -> str:
        ends = [*self.times[1:], self.end]
        return ", ".join(
            written(value) + ("" if end is None else f" until {text(end)}")
            for value, end in zip(self.values, ends, strict=True)
        )

    def __repr__(self) -> str:
        return f"<Schedule {self}>"


Input: TypeAlias = Node | Schedule | UnknownConstant | UnknownSignal


def read_input(value: Any, place: str) -> Input:
    """In text, ``low:high`` is an unknown signal, and ``until`` makes a schedule."""
    if isinstance(value, Input):
        return value
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        raise BadInput(
            f"{place} is a list; give Schedule([(time, value), ...]), UnknownSignal(low, high) "
            "or UnknownConstant(low, high)"
        )
    try:
        if isinstance(value, str) and _UNTIL.search(value):
            return Schedule.read(value)
        if isinstance(value, str) and ":" in value:
            return UnknownSignal(*box(value, 1, "the range")[0])
    except BadInput as error:
        raise at_fault(error, place) from None
    return read_formula(value, place)


def read_formula(value: Any, place: str, known: Iterable[str] = ()) -> Node:
    """The tree of a number, or of a formula in text. ``known`` are names that it may mean."""
    if isinstance(value, Node):
        return value
    if not isinstance(value, str):
        return tree_of(Reader().scalar(value, place))
    try:
        return parse(value, known={"t", *known})
    except BadInput as error:
        raise at_fault(error, place) from None
