"""The text of a claim to a tree. Arithmetic is read by the parser of model files.

claim      = denial {"and" denial}, with "or" between such groups
denial     = {"not"} comparison
comparison = sum {relation sum}
primary    = as in a model | name "(" items ")" | "(" items ")" | "[" items "]"
             | "{" items "}" | primary "[" sum "]" | text in double quotes
items      = [name "="] claim {"," [name "="] claim}
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable, Collection
from typing import Any

from ..exact import juxtaposition
from ..exact.limits import MAX_NESTING
from ..exact.opaque import OPAQUE
from ..exact.syntax import Node, Parser
from ..exact.tokens import FUNCTIONS, SMOOTH_FUNCTIONS, checked_name, plain_name
from ..runtime.errors import BadInput

MAX_LENGTH = 20_000
"""Characters in one claim. Large matrices belong in a model."""
MAX_DEPTH = MAX_NESTING // 2
"""Brackets inside brackets. Each level costs twice as many frames of Python as in a model."""
ABOUT = "≈"

_WORDS = {"and": "and", "∧": "and", "or": "or", "∨": "or", "not": "not", "¬": "not"}
_RELATIONS = {
    "==": "==", "=": "==", "!=": "!=", "≠": "!=", "<": "<", ">": ">", "<=": "<=", "≤": "<=",
    "⩽": "<=", ">=": ">=", "≥": ">=", "⩾": ">=", "~=": ABOUT, ABOUT: ABOUT, "in": "in", "∈": "in",
    "∉": "not in",
}  # fmt: skip
_INFIX = ("implies", "iff")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_KEYWORD = re.compile(r"\s*=(?!=)")
_HINTS = {
    ",": "write decimals with a point, and join claims with and",
    "&": "write and",
    "|": "write or, or abs(...)",
    "!": "write not, or !=",
    "±": "write each sign in turn, as in x in {1, -1}",
    "=>": "write implies(condition, consequence)",
    "->": "write implies(condition, consequence)",
    "implies": "write implies(condition, consequence)",
    "iff": "write iff(one claim, the other)",
    ":": "write a range as (low, high)",
    ".": "a claim has no attributes; write count(...) or period(...)",
}


def parse(text: str, known: Collection[str] = (), line: int = 1) -> Node:
    """The tree of a claim that starts at this line of a file.

    >>> [node.op for node in parse("not minimal(mu) or 2x < 1").walk()]
    ['or', 'not', 'call', 'name', 'compare', 'mul', 'number', 'name', 'number']
    """
    if len(text) > MAX_LENGTH:
        fault = f"this claim has more than {MAX_LENGTH:,} characters, which is the limit"
        raise Node("", line=line).error(fault)
    text = re.sub(r'("[^"\n]*")|#.*', lambda found: found[1] or " " * len(found[0]), text)
    parser = _ClaimParser(text, set(known), line)
    tree = parser.claim(0)
    if parser.kind != "end":
        raise parser.unexpected()
    return tree


class _ClaimParser(Parser):
    pattern = re.compile(r'(?P<text>"[^"\n]*")|(?P<pair>[=!<>~]=|[=-]>)|' + Parser.pattern.pattern)

    def __init__(self, text: str, known: set[str], line: int) -> None:
        self.introduced = known
        self.breaks = [found.end() for found in re.finditer("\n", text)]
        self.decimals: dict[str, str] = {}
        """Each number as it is written, by its place."""
        super().__init__(text, FUNCTIONS, known, line, 1)

    def advance(self) -> None:
        super().advance()
        is_infix = self.token in _INFIX and not self.text.startswith("(", self.end)
        if self.token in _WORDS or self.token in _RELATIONS or is_infix:
            self.kind = "word"

    def node(self, op: str, args: tuple[Node, ...], start: int, value: Any = None) -> Node:
        passed = bisect.bisect(self.breaks, start)
        column = start + 1 - (self.breaks[passed - 1] if passed else 0)
        return Node(op, args, value, (self.line or 1) + passed, column)

    def unexpected(self) -> BadInput:
        if self.token in _HINTS:
            return self.error(f"unexpected {self.token!r}; {_HINTS[self.token]}")
        if self.kind in ("word", "text", "pair") or self.token in ("]", "}"):
            return self.error(f"unexpected {self.token[:20]!r}; something is missing before it")
        return super().unexpected()

    def claim(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep, which is the limit")
        return self.joined("or", lambda: self.joined("and", lambda: self.denial(depth)))

    def joined(self, word: str, part: Callable[[], Node]) -> Node:
        start, parts = self.start, [part()]
        while _WORDS.get(self.token) == word:
            self.advance()
            parts.append(part())
        return self.node(word, tuple(parts), start) if parts[1:] else parts[0]

    def denial(self, depth: int) -> Node:
        if _WORDS.get(self.token) != "not":
            return self.comparison(depth)
        if depth > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep, which is the limit")
        start = self.start
        self.advance()
        return self.node("not", (self.denial(depth + 1),), start)

    def comparison(self, depth: int) -> Node:
        start, sides = self.start, [self.side(depth)]
        relations: list[str] = []
        while self.token in _RELATIONS or self.token == "not":
            if self.token == "not":
                self.advance()
                if self.token != "in":
                    raise self.error("and or or is missing before this not")
            relations.append("not in" if self.before == "not" else _RELATIONS[self.token])
            if relations[1:] and not {"!=", ABOUT, "in", "not in"}.isdisjoint(relations):
                raise self.error("only ==, <, <=, > and >= form a chain; write each apart")
            self.advance()
            side = self.side(depth)
            sides.append(self.printed(side) if relations[-1] == ABOUT else side)
        if not relations:
            return sides[0]
        return self.node("compare", tuple(sides), start, tuple(relations))

    def side(self, depth: int) -> Node:
        start, tree = self.start, self.sum(depth)
        text = self.text[start : self.before_end]
        if quantity := juxtaposition.of_whole(text, self.known):
            self.ambiguous(quantity[0], start + quantity[1])
        if tree.op == "add":
            self.ambiguous(juxtaposition.of_last_term(text), start)
        return tree

    def printed(self, node: Node) -> Node:
        """The right side of ≈, whose decimals keep their digits."""
        if node.op == "tuple":
            return node._replace(args=tuple(map(self.printed, node.args)))
        sign, number = ("-", node.args[0]) if node.op == "neg" else ("", node)
        if number.op != "number" or number.place not in self.decimals:
            raise node.error("≈ speaks of printed digits, so a decimal such as 16.29 must follow")
        return node._replace(op="digits", args=(), value=sign + self.decimals[number.place])

    def primary(self, depth: int) -> Node:
        start, token = self.start, self.token
        if self.kind == "text":
            self.advance()
            return self.node("text", (), start, token[1:-1])
        if token in _CLOSING:
            items = self.items(depth)
            is_bracket = token == "(" and len(items) == 1
            op = "set" if token == "{" else "tuple"
            node = items[0] if is_bracket else self.node(op, items, start)
        else:
            is_number, node = self.kind == "number", super().primary(depth)
            if is_number:
                self.decimals[node.place] = token
        while self.token == "[" and self.start == self.before_end:
            depth += 1
            node = self.node("entry", (node, *self.items(depth)), start)
        return node

    def named(self, name: str, start: int, depth: int) -> Node:
        if self.token == "(" and name in SMOOTH_FUNCTIONS:
            raise self.error(f"{name} may stand in a model, but not in a claim's numbers", start)
        if self.token != "(" or name in self.functions or name in OPAQUE or name == "pi":
            return super().named(name, start, depth)
        binds = name in ("forall", "exists", "let")
        return self.node("call", self.items(depth, binds=binds), start, name)

    def items(self, depth: int, *, binds: bool = False) -> tuple[Node, ...]:
        opened, closing = self.start, _CLOSING[self.token]
        self.advance()
        items = []
        while self.token != closing and self.kind != "end":
            items.append(item := self.item(depth + 1))
            if binds:
                self.introduced.add(item.value if item.op in ("name", "keyword") else "")
                self.introduced.update(x.value for x in item.args if x.op == "name")
            if self.token != ",":
                break
            self.advance()
        if self.kind == "end":
            raise self.error(f"this bracket is never closed; add {closing}", opened)
        if self.token != closing:
            raise self.unexpected()
        self.advance()
        return tuple(items)

    def item(self, depth: int) -> Node:
        if self.kind != "name" or not _KEYWORD.match(self.text, self.end):
            return self.claim(depth)
        start, name = self.start, plain_name(self.token)
        try:
            checked_name(name)
        except BadInput as error:
            raise self.error(str(error)) from None
        self.advance()
        self.advance()
        return self.node("keyword", (self.claim(depth),), start, name)
