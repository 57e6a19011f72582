"""Conditions on the state, such as ``x > 2 or (0 < x < 1 and y >= x^2)``."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from ...exact.relations import chains
from ...numerics.rounding import Floats
from ...runtime.errors import BadInput, quoted

_RELATION = re.compile("[<>≤≥⩽⩾≦≧]")


@dataclass(frozen=True)
class StateCondition:
    """Alternatives, each of which is some comparisons that all hold.

    A comparison's *margin* is its greater side less its smaller side. Only a margin that is not 0
    ever decides, so ``<`` and ``<=`` need not be told apart.

    >>> condition = StateCondition.read("x > 2 or (0 < y <= x)")
    >>> condition.comparisons, condition.alternatives
    ((('x', '2'), ('y', '0'), ('x', 'y')), ((0,), (1, 2)))
    """

    text: str
    comparisons: tuple[tuple[str, str], ...]
    """The greater side and the smaller side of each."""
    alternatives: tuple[tuple[int, ...], ...]

    @classmethod
    def read(cls, text: object) -> StateCondition:
        if not isinstance(text, str):
            raise BadInput(f'a condition is text, such as "x > 2", not {quoted(text, 40)}')
        if re.search(r"(?i)\bnot\b|\|", text.replace("||", "")):
            raise BadInput(
                "a condition has no 'not' and no |x|; turn the comparison round, "
                "or write x > 1 or x < -1"
            )
        comparisons: list[tuple[str, str]] = []
        alternatives = []
        for alternative in re.split(r"(?i)\bor\b|\|\||∨", text):
            first = len(comparisons)
            for clause, parts in chains(_unwrapped(alternative)):
                comparisons += _comparisons(clause, parts)
            alternatives.append(tuple(range(first, len(comparisons))))
        if not all(alternatives):
            raise BadInput(f"{quoted(text, 60)} lacks a comparison, such as x > 2")
        return cls(" ".join(text.split()), tuple(comparisons), tuple(alternatives))

    def margin(self, margins: Floats) -> Floats:
        """From those of the comparisons, along the first axis. The condition holds where this is
        positive and fails where it is negative. It rises with each margin, and NaN stays."""
        each = [margins[list(alternative)].min(0) for alternative in self.alternatives]
        return np.asarray(np.max(each, axis=0) + 0.0 * margins.sum(0))


def _comparisons(clause: str, parts: list[str]) -> list[tuple[str, str]]:
    sides, relations = [side.strip() for side in parts[::2]], parts[1::2]
    if not relations or not all(sides) or not set(relations) <= {"<", "<=", ">", ">="}:
        raise BadInput(
            f"{quoted(clause.strip(), 60)} is no comparison by <, <=, > or >=; "
            "for x = 2, write a band such as 1.99 < x < 2.01"
        )
    if any(side.count("(") != side.count(")") for side in sides):
        raise BadInput("in a condition, brackets may only go around a whole alternative of 'or'")
    pairs = zip(sides, relations, sides[1:], strict=False)
    return [(a, b) if ">" in relation else (b, a) for a, relation, b in pairs]


def _unwrapped(text: str) -> str:
    """Without a pair of brackets around all of it."""
    text = text.strip()
    depths = np.cumsum([(c == "(") - (c == ")") for c in text])
    whole = text[:1] + text[-1:] == "()" and depths[:-1].min() > 0
    return _unwrapped(text[1:-1]) if whole and _RELATION.search(text) else text
