"""The left side of an equation: its derivative, and the equation solved for that."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...exact.ambiguity import refuse
from ...exact.syntax import Node
from ...exact.tokens import NAME, PAD, plain_signs
from .lines import FileStatement

INITIAL_VALUE = "a model holds no initial values; remove this, and give a start with --from"
MARK = "Ḋ"
"""The letter that stands for the derivative while a left side is parsed."""

_DOT = "\u0307"
_OF_T = r"(?:\s*\(t\))?"
_DERIVATIVE = re.compile(
    rf"[0-9.]+(?:[eE][-+]?[0-9]+)?"
    rf"|d\s*/\s*dt\s+({NAME}){_OF_T}|d(?:\s+(?!d))?({NAME}){_OF_T}\s*/\s*d\s*t\b"
    rf"|({NAME})\s*['′’˙]{_OF_T}|([^\W\d_]{_DOT}\w*|{NAME}){_OF_T}"
)
_ITEM_MARK = re.compile(
    r"(?:(?:[0-9]+\s*)?-(?=\s)|\+(?=\s)|[0-9]+\.(?![0-9eE])|\(\s*\w+(?:[-.]\w+)*\.?\s*\))(?!\s*[*/^])"
)
"""How a list or a paper begins a line: - or 2 - or + or 2. or (2a)."""
_LEADING_NUMBER = re.compile(r"([0-9]+\.)?([0-9]{1,9})([a-z]?)\s+(?=[\w(])")
_ONE_DERIVATIVE = (
    "the left side must have one first derivative, as in x', tau*x' or tau*dx/dt + x; "
    "write an equation of higher order as several of first order"
)


class LeftSide(NamedTuple):
    statement: FileStatement
    state: str
    text: str
    """With ``MARK`` for the derivative, and every column where it was."""
    start: int
    """Where the mark stands."""

    def solved(self, tree: Node, right: Node) -> Node:
        """The derivative, from ``tree = right``, where the tree is this side's: c*x' + rest."""
        place = self.statement.place(self.start)

        def holds_it(node: Node) -> bool:
            return any(x.op == "name" and (x.line, x.column) == place for x in node.walk())

        while tree.op != "name":
            if tree.op not in ("add", "mul", "neg") or not holds_it(tree):
                raise self.statement.error(_ONE_DERIVATIVE)
            undo = "inv" if tree.op == "mul" else "neg"
            rest = [
                x._replace(op=undo, args=(x,), value=None) for x in tree.args if not holds_it(x)
            ]
            right = tree._replace(args=(right, *rest))
            tree = next(filter(holds_it, tree.args))
        return right


def left_side(statement: FileStatement, text: str) -> LeftSide | None:
    """What stands before the = of a statement, if it has a derivative."""
    found = _derivatives(text)
    if not found:
        return None
    state, start, end = found[0]
    if found[1:] or re.match(r"\s*['′’]", text[end:]):
        raise statement.error(_ONE_DERIVATIVE)
    if re.match(r"\s*\(\s*[0-9]", text[end:]):
        raise statement.error(INITIAL_VALUE)
    if unicodedata.normalize("NFD", text[start:end]).find(_DOT) > 1:
        raise statement.error("put * between a factor and a dotted state, as in τ*ẋ")
    if mark := _ITEM_MARK.match(plain_signs(text)):
        refuse(
            statement.error(
                f"{mark[0]:.20} may number or mark the equation; remove it, or if it is a factor "
                "write it as in 2*x' or -x'"
            )
        )
    marked = text[:start] + MARK.ljust(end - start, PAD) + text[end:]
    return LeftSide(statement, statement.name(state), marked, start)


def refuse_numbering(sides: Sequence[LeftSide]) -> None:
    """``2 x'`` has a time constant, unless it stands between ``1 w'`` and ``3 y'``.

    Numbers such as 2a and 2b count up by their letter.
    """
    numbers = [_LEADING_NUMBER.match(side.text) for side in sides]
    if sides[1:] and all(numbers):
        counts = [(f"{x[1]}{x[2]}", ord(x[3])) if x[3] else (x[1], int(x[2])) for x in numbers if x]
        if all(after == (chapter, k + 1) for (chapter, k), after in pairwise(counts)):
            refuse(
                sides[0].statement.error(
                    "the equations seem to be numbered; remove the numbers, or if they are "
                    "factors write them as in 2*x'"
                )
            )


def _derivatives(text: str) -> list[tuple[str, int, int]]:
    """The state, start and end of each derivative."""
    found = []
    for match in _DERIVATIVE.finditer(text):
        letters = unicodedata.normalize("NFD", match[4] or "")
        dotted = unicodedata.normalize("NFC", letters.replace(_DOT, "", 1)) * (_DOT in letters)
        if name := match[1] or match[2] or match[3] or dotted:
            found.append((name, *match.span()))
    return found
