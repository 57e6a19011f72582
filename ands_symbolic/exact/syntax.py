"""Users' text to a tree of our own. Nothing here computes, and nothing reaches ``eval``."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz

from ..runtime.errors import BadInput, quoted
from .limits import MAX_DIGITS, MAX_EXPONENT, MAX_NESTING

FUNCTIONS = frozenset({"sqrt", "tanh", "sigmoid", "atanh", "exp", "log", "root", "det"})
"""The functions of exact numbers. ``root(k, c_d, ..., c_0)`` is a polynomial's k-th real root,
and ``det(a11, a12, ..., akk)`` a determinant."""

_SYNONYMS = {"ln": "log", "logistic": "sigmoid", "arctanh": "atanh", "artanh": "atanh", "π": "pi"}
_NOT_NUMBERS = frozenset({"nan", "inf", "infinity", "oo", "zoo"})
_OTHER_FUNCTIONS = frozenset({"sin", "cos", "tan", "sinh", "cosh", "atan", "relu", "abs", "sign"})
"""Names that may be parameters, but that nobody means as one in ``sin x``."""
_SIGNS = str.maketrans("−–‐‑＋×·⋅∗÷⁄∕（）", "----+****///()")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RAISED = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SUBSCRIPTS = "₀-₉ₐ-ₜᵢ-ᵪⱼ"
_LETTER = rf"[^\W{_SUPERSCRIPTS}{_SUBSCRIPTS}¼-¾⅐-⅞]"
NAME = rf"(?![\d_]){_LETTER}+[{_SUBSCRIPTS}]*"
"""A regular expression for a name, which a subscript ends. See ``plain_name`` for its spelling."""
_TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})|(?P<name>{NAME})|(?P<raised>⁻?[{_SUPERSCRIPTS[:-1]}]+)"
    r"|(?P<sign>\*\*|\S)"
)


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

    def error(self, message: str) -> BadInput:
        line = "" if self.line is None else f"line {self.line}, "
        return BadInput(f"{line}column {self.column}: {message}")

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()


def plain_name(name: str) -> str:
    """The one spelling of a name: ``x₁`` is ``x1``, and a pasted italic ``𝑥`` is ``x``."""
    name = unicodedata.normalize("NFKC", name)
    return _SYNONYMS.get(name, name)


def checked_name(name: object) -> str:
    """A name for a state or a parameter that reads back as itself."""
    if isinstance(name, str) and re.fullmatch(NAME, name):
        plain = plain_name(name)
        reserved = plain in FUNCTIONS or plain == "pi" or plain.lower() in _NOT_NUMBERS
        if re.fullmatch(NAME, plain) and not reserved:
            return plain
    raise BadInput(
        f"{quoted(name)} cannot be a name: use a letter, then letters, digits or _, "
        "and not the name of a function or constant"
    )


def _is_raised(letter: str) -> bool:
    return unicodedata.decomposition(letter).startswith("<super>")


def decimal(text: str) -> mpq:
    """The exact value of an unsigned decimal such as ``1.5e-3``."""
    if len(text) > MAX_DIGITS:
        raise BadInput(f"a number has more than {MAX_DIGITS:,} digits, which is the limit")
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    shift = mpz(exponent) if exponent else 0
    if abs(shift) > MAX_EXPONENT:
        raise BadInput(f"the exponent of {text:.30} is past the limit of {MAX_EXPONENT:,}")
    shift -= len(fraction)
    digits = mpz(whole + fraction)
    return mpq(digits * mpz(10) ** shift) if shift >= 0 else mpq(digits, mpz(10) ** -shift)


def parse(
    text: str, *, functions: Collection[str] = FUNCTIONS, line: int | None = None, column: int = 1
) -> Node:
    """The tree of an expression. ``line`` and ``column`` say where ``text`` starts in its file.

    >>> [node.op for node in parse("2x − tanh(y)").walk()]
    ['add', 'mul', 'number', 'name', 'neg', 'tanh', 'name']
    """
    parser = _Parser(text, functions, line, column)
    tree = parser.sum(0)
    if parser.kind != "end":
        raise parser.unexpected()
    return tree


class _Parser:
    """Recursive descent, one token ahead."""

    def __init__(
        self, text: str, functions: Collection[str], line: int | None, column: int
    ) -> None:
        self.tokens = _TOKEN.finditer(text.translate(_SIGNS))
        self.functions, self.line = functions, line
        self.offset, self.end = column, column + len(text.rstrip())
        self.advance()

    def advance(self) -> None:
        match = next(self.tokens, None)
        if match is None:
            self.kind, self.token, self.column = "end", "", self.end
        else:
            self.kind, self.token = str(match.lastgroup), match.group()
            self.column = self.offset + match.start()

    def error(self, message: str, column: int | None = None) -> BadInput:
        return Node("", line=self.line, column=column or self.column).error(message)

    def unexpected(self) -> BadInput:
        if self.kind == "end":
            return self.error("the expression ends too soon; a number or a name is missing")
        if self.kind == "number":
            return self.error(f"an operator is missing before {self.token:.20}")
        hint = {
            ",": "; write decimals with a point, as in 1.5",
            ")": "; it closes no bracket, or follows an operator",
            "[": "; use round brackets",
            "{": "; use round brackets",
            "√": "; write sqrt(...)",
        }.get(self.token, "; an expression has numbers, names, + - * / ^ and round brackets")
        return self.error(f"unexpected {self.token[:20]!r}{hint}")

    def sum(self, depth: int) -> Node:
        column = self.column
        terms = [self.product(depth)]
        while self.token in ("+", "-"):
            terms.append(self.product(depth))
        return terms[0] if len(terms) == 1 else Node("add", tuple(terms), None, self.line, column)

    def product(self, depth: int) -> Node:
        column, negative = self.column, self.signs()
        start = self.column
        factors = [self.power(depth)]
        while True:
            if self.token in ("*", "/"):
                divide = self.token == "/"
                self.advance()
                factor = self.signed_power(depth)
                if divide:
                    factor = Node("inv", (factor,), None, self.line, factor.column)
            elif self.kind == "name" or self.token == "(":
                if factors[-1].op == "inv":
                    raise self.error("a/b c is ambiguous; write (a/b)*c or a/(b*c)")
                factor = self.power(depth)
            else:
                break
            factors.append(factor)
        node = Node("mul", tuple(factors), None, self.line, start) if factors[1:] else factors[0]
        return Node("neg", (node,), None, self.line, column) if negative else node

    def signs(self) -> bool:
        negative = False
        while self.token in ("+", "-"):
            negative ^= self.token == "-"
            self.advance()
        return negative

    def signed_power(self, depth: int) -> Node:
        column, negative = self.column, self.signs()
        node = self.power(depth)
        return Node("neg", (node,), None, self.line, column) if negative else node

    def power(self, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise self.error(f"nested more than {MAX_NESTING} deep, which is the limit")
        base = self.primary(depth)
        if self.token in ("^", "**"):
            self.advance()
            exponent = self.signed_power(depth + 1)
        elif self.kind == "raised":
            value = mpq(self.token.translate(_RAISED))
            exponent = Node("number", (), value, self.line, self.column)
            self.advance()
        else:
            return base
        return Node("pow", (base, exponent), None, self.line, base.column)

    def primary(self, depth: int) -> Node:
        token, column = self.token, self.column
        if self.kind == "number":
            try:
                value = decimal(token)
            except BadInput as error:
                raise self.error(str(error)) from None
            self.advance()
            return Node("number", (), value, self.line, column)
        if self.kind == "name":
            if not token.isascii() and any(map(_is_raised, token)):
                raise self.error(f"{token:.40} has a raised letter; write a power with ^")
            self.advance()
            return self.named(plain_name(token), column, depth)
        if token == "(":
            return self.bracketed(depth, several=False)[0]
        raise self.unexpected()

    def named(self, name: str, column: int, depth: int) -> Node:
        if name in self.functions:
            if self.token != "(":
                raise self.error(f"{name} needs its argument in brackets: {name}(...)", column)
            args = self.bracketed(depth, several=name in ("root", "det"))
            return Node(name, args, None, self.line, column)
        if name == "pi":
            return Node("pi", (), None, self.line, column)
        if self.token == "(" or (self.kind == "name" and name in _OTHER_FUNCTIONS):
            meant = ["sigmoid"] if name == "σ" else difflib.get_close_matches(name, self.functions)
            known = ", ".join(sorted(self.functions))
            hint = f"did you mean {meant[0]}?" if meant else f"the functions are {known}."
            raise self.error(
                f"unknown function {name:.40}; {hint} For a product, write {name:.40}*(...)", column
            )
        if name.lower() in _NOT_NUMBERS:
            raise self.error(f"{name} is not a real number; give a finite value", column)
        if not (name.isascii() and name.isalpha()) and not re.fullmatch(NAME, name):
            raise self.error(f"{name!r:.40} cannot be a name; use letters, digits and _", column)
        return Node("name", (), name, self.line, column)

    def bracketed(self, depth: int, *, several: bool) -> tuple[Node, ...]:
        opened = self.column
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
