"""Filling in a formula, and finding numbers that break a claim."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence

from gmpy2 import mpq

from ...exact.decide import is_zero, vanishes
from ...exact.functions import derivative, substitute
from ...exact.reading import Reader
from ...exact.real import Real, Scalar, parameters
from ...exact.relations import compared
from ...exact.vectors import Vector
from ...runtime.errors import BadInput, Undecided
from .base import Exercise, Judgement, right, wrong
from .wording import entries, joined, value

_POSITIVE = (mpq(1), mpq(2), mpq(1, 2))
_OTHERS = (mpq(-1), mpq(0), mpq(3))
_ALWAYS_POSITIVE = {"tau", "L", "T", "eps"}
_MOST_TRIES = 500
_RELATIONS = ("<", "<=", "=", "!=", ">=", ">")


class Blanks(Exercise[Vector]):
    """Given: ``blanks``, the ``letters`` that they may use, and ``equations`` with ; between.

    The equations must hold for all values of the other letters. A side may start with ``d/dt``.
    The variable of an identity is not among the ``letters``, so a copied side cannot pass.
    """

    def names(self, key: str) -> list[str]:
        return self.given.get(key, "").split()

    def lines(self) -> list[str]:
        return self.given["equations"].split("; ")

    def how(self) -> str:
        blanks, letters = self.names("blanks"), self.names("letters")
        kind = f"in terms of {joined(letters)}" if letters else "exactly"
        return f"Type {', '.join(blanks)} {kind}" + (
            ", with commas between." if blanks[1:] else "."
        )

    def read(self, answer: str) -> Vector:
        return entries(answer, self.names("blanks"), self.names("letters"))

    def assess(self, values: Vector) -> Judgement:
        filled = dict(zip(self.names("blanks"), values, strict=True))
        for line in self.lines():
            try:
                left, other = (_side(side, filled) for side in line.split(" = "))
            except BadInput:
                return wrong(f"With your answer, {line} is not defined.")
            if not vanishes(left - other):
                where = f"In {line}: " if self.lines()[1:] else ""
                return wrong(where + _difference(left, other))
        return right("Both sides are equal, exactly.")


def _side(written: str, filled: dict[str, Scalar]) -> Scalar:
    x = Reader(names=filled).scalar(written.removeprefix("d/dt "))
    return derivative(x, "t") if written.startswith("d/dt ") else x


def _difference(left: Scalar, other: Scalar) -> str:
    for point in _points(sorted(parameters(left) | parameters(other))):
        try:
            a, b = substitute(left, point), substitute(other, point)
            if not is_zero(a - b):
                at = f"At {_assigned(point)}, the" if point else "The"
                shown = value(a), value(b)
                gap = f"; they differ by {value(a - b)}" if shown[0] == shown[1] else ""
                return f"{at} left side is {shown[0]} and the right side is {shown[1]}{gap}."
        except (BadInput, Undecided):
            continue  # a side is not defined here, or this point settles nothing
    raise Undecided("the sides agree at the points tried, but were not proved equal")


def _points(names: Sequence[str]) -> Iterator[dict[str, Scalar]]:
    for more in ((), _OTHERS):
        ranges = [_POSITIVE if name in _ALWAYS_POSITIVE else more + _POSITIVE for name in names]
        for values in itertools.islice(itertools.product(*ranges), _MOST_TRIES):
            yield dict(zip(names, values, strict=True))


def _assigned(point: Mapping[str, Scalar]) -> str:
    return ", ".join(f"{name} = {value(x)}" for name, x in point.items())


class FillInNumbers(Exercise[Vector]):
    """Given: ``blanks``, and the comparisons that they must meet, ``wanted``, with ; between.

    With ``whole``, only integers will do.
    """

    def lines(self) -> list[str]:
        return self.given["wanted"].split("; ")

    def how(self) -> str:
        return f"Type a number for {joined(self.given['blanks'].split())}."

    def read(self, answer: str) -> Vector:
        values = entries(answer, self.given["blanks"].split())
        if "whole" in self.given and any(isinstance(x, Real) or x % 1 for x in values):
            raise BadInput("give a whole number")
        return values

    def assess(self, values: Vector) -> Judgement:
        filled = dict(zip(self.given["blanks"].split(), values, strict=True))
        found = []
        for line in self.lines():
            relation = next(word for word in line.split() if word in _RELATIONS)
            try:
                left, other = (_side(side, filled) for side in line.split(f" {relation} "))
            except BadInput:
                return wrong(f"At {_assigned(filled)}, {line} is not defined.")
            found.append(f"the left side is {value(left)} and the right side is {value(other)}")
            if not compared(left, relation, other).holds():
                return wrong(f"{line} fails: {found[-1]}.")
        return right(f"In {self.lines()[-1]}, {found[-1]}.")
