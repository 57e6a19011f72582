"""The grammar of conditions: chains of comparisons, with commas or "and" between them."""

from __future__ import annotations

import re
from itertools import pairwise

from ..runtime.errors import BadInput
from .ambiguity import refuse
from .conditions import Condition
from .real import Scalar
from .tokens import names_in, split_commas

_SIGNS = str.maketrans(
    {"≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!="}
)
_RELATION = re.compile(r"(<=|>=|==|!=|[<>=])")
_SIDE_BY_SIDE = re.compile(r"[\w).]\s+[\w(]")


def chains(text: str) -> list[tuple[str, list[str]]]:
    """Each clause of a condition, with its sides and the relations between them.

    >>> chains("0 < a ≤ 1 and b != 0")
    [('0 < a <= 1 ', ['0 ', '<', ' a ', '<=', ' 1 ']), (' b != 0', [' b ', '!=', ' 0'])]
    """
    if word := re.search(r"(?i)\b(?:or|not)\b|[|∨]", text):
        raise BadInput(
            f"{word.group()!r} cannot stand in an assumption; list conditions that all hold, "
            "and ask about each alternative in turn"
        )
    parts = [re.split(r"(?i)\band\b|&+|∧", part) for part in split_commas(text.translate(_SIGNS))]
    found = [(clause, _pieces(clause)) for part in parts for clause in part]
    for before, after in pairwise(parts):
        _refuse_shared_bounds(before[-1], after[0])
    return found


def compared(left: Scalar, relation: str, right: Scalar) -> Condition:
    if relation in ("<", "<="):
        return Condition(right - left, ">" if relation == "<" else ">=")
    if relation in (">", ">="):
        return Condition(left - right, ">" if relation == ">" else ">=")
    return Condition(left - right, "!=" if relation == "!=" else "==")


def _pieces(clause: str) -> list[str]:
    pieces = _RELATION.split(clause)
    if len(pieces) == 1:
        raise BadInput(f'{clause!r:.60} compares nothing; write a condition like "a > 0"')
    if any(map(_SIDE_BY_SIDE.search, pieces[2:-1:2])):  # as in a > 1 b > 0
        fix = "put a comma between conditions, and * between factors"
        refuse(BadInput(f"{clause!r:.60} may be one condition or several; {fix}"))
    if pieces[1::2].count("!=") > 1:
        refuse(BadInput(f"{clause!r:.60} may or may not compare its ends; write each != apart"))
    return pieces


def _refuse_shared_bounds(before: str, after: str) -> None:
    """In a paper, 0 < a, b < 1 puts both a and b between 0 and 1."""
    first, second = _RELATION.split(before), _RELATION.split(after)
    if len(first) == len(second) == 3 and first[1][0] == second[1][0] in "<>":
        has_names = [bool(names_in(side)) for side in (*first[::2], *second[::2])]
        if has_names == [False, True, True, False] and first[2].strip() != second[0].strip():
            both = f"{before}, {after}"
            fix = "write each range in full, or each name before its bound"
            refuse(BadInput(f"{both!r:.60} may give both bounds to both names; {fix}"))
