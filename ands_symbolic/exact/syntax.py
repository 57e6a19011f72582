"""Users' text to a tree of our own. Nothing here computes, and nothing reaches ``eval``."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Collection, Container, Iterator
from typing import Any, NamedTuple

from gmpy2 import mpq

from ..runtime.budget import spend
from ..runtime.errors import BadInput
from . import juxtaposition
from .ambiguity import refuse
from .juxtaposition import Factor
from .limits import MAX_NESTING
from .opaque import OPAQUE
from .tokens import (
    FUNCTIONS,
    NAME,
    NOT_NUMBERS,
    PAD,
    RAISED,
    SMOOTH_FUNCTIONS,
    TOKEN,
    decimal,
    plain_name,
    plain_signs,
)

_ARITHMETIC = frozenset({"number", "add", "neg", "mul", "inv", "pow"})
_HINTS = {
    ",": "write decimals with a point, as in 1.5, and remove any number of the equation",
    ")": "it closes no bracket, or follows an operator",
    "[": "use round brackets, and write a state as x1",
    "{": "use round brackets",
    "√": "write sqrt(...)",
    "%": "start a comment with #",
    "!": "start a comment with #",
    "'": "a derivative may stand only on the left side of its own equation",
    ".": "write * / ^ and function names without a point, and continue a line with + or -",
}


class Node(NamedTuple):
    """One operation, and where it starts in the text.

    ``op`` is ``"number"`` or ``"name"`` (see ``value``), ``"pi"``, ``"add"`` or ``"mul"``
    (any number of ``args``), ``"neg"``, ``"inv"`` (1/arg), ``"pow"``, or a function's name.
    """

    op: str
    args: tuple[Node, ...] = ()
    value: Any = None
    line: int | None = None
    column: int = 1

    @property
    def place(self) -> str:
        return ("" if self.line is None else f"line {self.line}, ") + f"column {self.column}"

    def error(self, message: str) -> BadInput:
        return BadInput(f"{self.place}: {message}")

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()


def _is_raised(letter: str) -> bool:
    return unicodedata.decomposition(letter).startswith("<super>")


def parse(
    text: str,
    *,
    functions: Collection[str] = FUNCTIONS,
    known: Container[str] = (),
    line: int | None = None,
    column: int = 1,
) -> Node:
    """The tree of an expression. ``line`` and ``column`` say where ``text`` starts in its file.

    ``known`` are the names that the file introduces, which cannot be prose, units or labels.

    >>> [node.op for node in parse("2x − tanh(y)").walk()]
    ['add', 'mul', 'number', 'name', 'neg', 'tanh', 'name']
    """
    parser = Parser(text, functions, known, line, column)
    tree = parser.sum(0)
    if parser.kind != "end":
        raise parser.unexpected()
    if quantity := juxtaposition.of_whole(parser.text, known):
        parser.ambiguous(*quantity)
    if tree.op == "add":
        parser.ambiguous(juxtaposition.of_last_term(parser.text), tree.args[-1].column - column)
    return tree


class _Power(NamedTuple):
    """A factor with its exponent, if it has one, and where its base stands in the text."""

    node: Node
    base: Node
    start: int
    end: int
    has_caret: bool


class Parser:
    """Recursive descent, one token ahead.

    sum     = product {sign product}
    product = {sign} power {("*" | "/") {sign} power | power}
    power   = primary [("^" | "**") {sign} power | raised digits]
    primary = number | name | function "(" sum {"," sum} ")" | "(" sum ")"

    Two powers side by side are a product only as far as ``juxtaposition`` allows.
    """

    pattern = TOKEN

    def __init__(
        self,
        text: str,
        functions: Collection[str],
        known: Container[str],
        line: int | None,
        column: int,
    ) -> None:
        self.pasted, self.text = text, plain_signs(text)
        self.tokens = self.pattern.finditer(self.text)
        self.functions, self.known, self.line, self.offset = functions, known, line, column
        self.token, self.end = "", 0
        self.advance()

    def advance(self) -> None:
        self.before, self.before_end = self.token, self.end
        match = next(self.tokens, None)
        if match is None:
            self.kind, self.token, self.start = "end", "", self.end
        else:
            self.kind, self.token = str(match.lastgroup), match.group()
            self.start, self.end = match.span()

    def node(self, op: str, args: tuple[Node, ...], start: int, value: Any = None) -> Node:
        return Node(op, args, value, self.line, self.offset + start)

    def error(self, message: str, start: int | None = None) -> BadInput:
        return self.node("", (), self.start if start is None else start).error(message)

    def ambiguous(self, message: str | None, start: int, name: str | None = None) -> None:
        if message is not None:
            refuse(self.error(message, start), name)

    def unexpected(self) -> BadInput:
        if self.kind == "end":
            return self.error("the expression ends too soon; a number or a name is missing")
        if self.kind == "number":
            return self.error(f"an operator is missing before {self.token:.20}")
        hint = _HINTS.get(
            self.token, "an expression has numbers, names, + - * / ^ and round brackets"
        )
        return self.error(f"unexpected {self.token[:20]!r}; {hint}")

    def sum(self, depth: int) -> Node:
        start = self.start
        terms = [self.product(depth)]
        while self.token in ("+", "-"):
            terms.append(self.product(depth))
        return terms[0] if len(terms) == 1 else self.node("add", tuple(terms), start)

    def product(self, depth: int) -> Node:
        signed, negative = self.start, self.signs()
        start, last = self.start, self.power(depth)
        factors, is_first = [last.node], True
        while True:
            spend()
            if self.token in ("*", "/"):
                divide = self.token == "/"
                self.advance()
                last, is_first = self.signed_power(depth), True
                factor = last.node
                if divide:
                    factor = Node("inv", (factor,), None, factor.line, factor.column)
            elif self.kind == "name" or self.token == "(":
                if factors[-1].op == "inv":
                    raise self.error("a/b c is ambiguous; write (a/b)*c or a/(b*c)")
                last, is_first = self.juxtaposed(last, depth, is_first=is_first), False
                factor = last.node
            else:
                break
            factors.append(factor)
        node = self.node("mul", tuple(factors), start) if factors[1:] else factors[0]
        return self.node("neg", (node,), signed) if negative else node

    def juxtaposed(self, last: _Power, depth: int, *, is_first: bool) -> _Power:
        """The next factor, which follows the last one without an operator."""
        power = self.power(depth)
        left, right = self.factor(last), self.factor(power)
        rest = self.text[power.start : power.start + 40]
        fault = juxtaposition.of_pair(left, right, rest, is_first=is_first)
        if fault is None and right.kind == "bracket" and power.node is power.base:
            fault = juxtaposition.of_bracket(
                left,
                right,
                has_names=any(x.op not in _ARITHMETIC for x in power.base.walk()),
                is_sum=power.base.op == "add",
                is_last=self.token in ("", "+", "-"),
            )
        self.ambiguous(fault, power.start)
        return power

    def factor(self, power: _Power) -> Factor:
        base, text, before = power.base, self.text[power.start : power.end], power.start
        while before and self.text[before - 1].isspace():
            before -= 1
        gap = self.text[before : power.start].replace(PAD, "")
        if text.startswith("("):
            kind, free = "bracket", not any(map(self.is_introduced, base.walk()))
        elif base.op == "name":
            kind, text, free = "name", base.value, not self.is_introduced(base)
        elif base.op == "number":
            kind, free = "number", False
        else:
            kind, free = (
                "call",
                not any(x.value in self.known for x in base.walk() if x.op == "name"),
            )
        return Factor(kind, text, gap, free, power.has_caret)

    def is_introduced(self, node: Node) -> bool:
        return node.value in self.known if node.op == "name" else node.op not in _ARITHMETIC

    def signs(self) -> bool:
        negative = False
        while self.token in ("+", "-"):
            if self.token == "-" and self.before_end == self.start:
                self.glued_minus()
            negative ^= self.token == "-"
            self.advance()
        return negative

    def glued_minus(self) -> None:
        """A program may write x--0.5 or x+-y. People write -- before a remark, and +- for ±."""
        after = self.text[self.end : self.end + 1]
        if self.before == "-" and not after.isdigit():
            self.ambiguous("-- may start a remark; use # for that, or write +", self.start - 1)
        elif self.before == "+" and after.isspace():
            self.ambiguous("+- may be ±; give one value, or write -", self.start - 1)

    def signed_power(self, depth: int) -> _Power:
        start, operator = self.start, self.before
        is_glued = not self.text[self.before_end - len(operator) - 1].isspace()
        is_signed, negative = self.token in ("+", "-"), self.signs()
        if is_signed and is_glued and self.before_end < self.start:
            fault = f"{operator} may mark the name before it, as in x* - 1; use x_star, or brackets"
            self.ambiguous(fault, start)
        power = self.power(depth)
        return power._replace(node=self.node("neg", (power.node,), start)) if negative else power

    def power(self, depth: int) -> _Power:
        if depth > MAX_NESTING:
            raise self.error(f"nested more than {MAX_NESTING} deep, which is the limit")
        start, base = self.start, self.primary(depth)
        end, has_caret = self.before_end, self.token in ("^", "**")
        if has_caret:
            self.advance()
            exponent = self.signed_power(depth + 1).node
        elif self.kind == "raised":
            exponent = self.node("number", (), self.start, mpq(self.token.translate(RAISED)))
            self.advance()
        else:
            return _Power(base, base, start, end, False)
        if base.value == "e" and "e" not in self.known:
            fault = (
                "e is only a name here; for Euler's number write exp(...), or declare e a parameter"
            )
            self.ambiguous(fault, start, "e")
        node = Node("pow", (base, exponent), None, base.line, base.column)
        return _Power(node, base, start, end, has_caret)

    def primary(self, depth: int) -> Node:
        token, start = self.token, self.start
        if self.kind == "number":
            try:
                value = decimal(token)
            except BadInput as error:
                raise self.error(str(error)) from None
            if self.before not in ("/", "^", "**"):
                leads = self.before != "*"
                self.ambiguous(juxtaposition.of_number(self.pasted, start, leads=leads), start)
            self.advance()
            return self.node("number", (), start, value)
        if self.kind == "name":
            if not token.isascii() and any(map(_is_raised, token)):
                raise self.error(f"{token:.40} has a raised letter; write a power with ^")
            self.advance()
            return self.named(plain_name(token), start, depth)
        if token == "(":
            return self.bracketed(depth, several=False)[0]
        raise self.unexpected()

    def named(self, name: str, start: int, depth: int) -> Node:
        if name in self.functions:
            if self.token != "(":
                raise self.error(f"{name} needs its argument in brackets: {name}(...)", start)
            return self.node(name, self.bracketed(depth, several=name in ("root", "det")), start)
        # A file's own function of that name hides every spelling of it.
        if self.token == "(" and name in OPAQUE and OPAQUE[name].function not in self.functions:
            return self.node(OPAQUE[name].function, self.bracketed(depth, several=False), start)
        if self.token == "(" and name in SMOOTH_FUNCTIONS:
            return self.node(name, self.bracketed(depth, several=False), start)
        if name == "pi":
            return self.node("pi", (), start)
        if self.token == "(":
            functions = {*self.functions, *SMOOTH_FUNCTIONS, *(g.function for g in OPAQUE.values())}
            close = difflib.get_close_matches(name.lower(), functions)
            meant = ["sigmoid"] if name == "σ" else close
            known = ", ".join(sorted(functions))
            hint = f"did you mean {meant[0]}?" if meant else f"the functions are {known}."
            raise self.error(
                f"unknown function {name:.40}; {hint} For a product, write {name:.40}*(...)", start
            )
        if name.lower() in NOT_NUMBERS:
            raise self.error(f"{name} is not a real number; give a finite value", start)
        if not (name.isascii() and name.isalpha()) and not re.fullmatch(NAME, name):
            raise self.error(f"{name!r:.40} cannot be a name; use letters, digits and _", start)
        return self.node("name", (), start, name)

    def bracketed(self, depth: int, *, several: bool) -> tuple[Node, ...]:
        opened = self.start
        self.advance()
        args = [self.sum(depth + 1)]
        while several and self.token == ",":
            self.advance()
            args.append(self.sum(depth + 1))
        if self.kind == "end":
            raise self.error("this bracket is never closed; add )", opened)
        if self.token != ")":
            raise self.unexpected()
        self.advance()
        return tuple(args)
