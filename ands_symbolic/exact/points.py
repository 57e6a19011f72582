"""Points and boxes, as users type them or pass them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, TypeAlias

from ..runtime.errors import BadInput, OutOfTime, Undecided
from .functions import require
from .reading import Reader, at_fault, listed
from .real import Scalar, parameters
from .tokens import split_commas
from .vectors import Vector

Box: TypeAlias = "tuple[tuple[Scalar, Scalar], ...]"


class Interval(ABC):
    """One side of a box that knows its own ends: an ``Enclosure``."""

    @abstractmethod
    def ends(self) -> tuple[Scalar, Scalar]: ...


def number(value: Any, place: str) -> Scalar:
    """One exact number without parameters."""
    if isinstance(value, Interval):
        raise BadInput(f"{place} must be one number, but is an enclosure; its .mid is a number")
    x = Reader().scalar(value, place)
    if names := sorted(parameters(x)):
        raise BadInput(f"{place} must be a number, but has the parameter {names[0]}")
    return x


def point(value: Any, n: int, place: str = "the point") -> Vector:
    """n numbers without parameters, from a list or from text such as ``-3.5,0.5,1/3``.

    >>> point("(-3.5, 1/3)", 2)
    (mpq(-7,2), mpq(1,3))
    """
    if isinstance(value, str):
        inner = split_commas(value.strip()[1:-1])
        wrapped = value.strip()[:1] + value.strip()[-1:]
        value = inner if wrapped == "[]" or (wrapped == "()" and inner[1:]) else split_commas(value)
    elif not hasattr(value, "__len__"):
        value = [value]
    entries = listed(value, place, "a list of numbers")
    if len(entries) != n:
        found = f"{len(entries)} coordinate{'s' * (len(entries) != 1)}"
        raise BadInput(f"{place} has {found}; give {n}, separated by commas")
    return tuple(number(x, f"{place}, coordinate {j}") for j, x in enumerate(entries, 1))


def box(value: Any, n: int, place: str = "the box") -> Box:
    """n intervals (low, high), from pairs, enclosures or text such as ``-1:1,-2:2``.

    One interval serves for all.

    >>> box("-1:1", 2)
    ((mpq(-1,1), mpq(1,1)), (mpq(-1,1), mpq(1,1)))
    """
    value = [value] if isinstance(value, Interval) else value
    sides = split_commas(value) if isinstance(value, str) else listed(value, place, "a list")
    if len(sides) not in (1, n):
        raise BadInput(f"{place} has {len(sides)} intervals; give {n}, as in -1:1,-2:2")
    intervals = []
    for k, side in enumerate(sides, 1):
        where = f"{place}, interval {k}"
        side = side.ends() if isinstance(side, Interval) else side
        ends = side.split(":") if isinstance(side, str) else listed(side, where, "a pair")
        if len(ends) != 2:
            raise BadInput(f"{where} needs two ends, as in -1:1")
        low, high = (number(end, where) for end in ends)
        try:
            require(high - low, ">=", f"{where} ends below its start; swap its ends")
        except OutOfTime:
            raise
        except Undecided as error:
            raise at_fault(error, where) from None
        intervals.append((low, high))
    return tuple(intervals * (n // len(intervals)))
