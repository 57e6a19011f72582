"""Text and LaTeX, side by side, from the very strings that a claim's check reads.

A formula keeps the shape in which it was typed: ``2 + 1/tau`` is not brought over one denominator.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context

from gmpy2 import mpq

from ..exact.syntax import Node, parse
from ..exact.tokens import FUNCTIONS, split_commas
from ..exact.writing import text
from ..model.result import latex_text

WIDTH = 72
"""Characters in a line of the tutor, after its indent."""
_LONG = 10**40
"""Past this, a number is written with an exponent or as a fraction."""
_GREEK = {"tau": "τ", "delta": "δ", "epsilon": "ε", "mu": "μ", "nu": "ν"}
_RELATIONS = {
    "<=": ("≤", r"\le"),
    ">=": ("≥", r"\ge"),
    "!=": ("≠", r"\ne"),
    "<": ("<", r"\lt"),
    ">": (">", r"\gt"),
    "=": ("=", "="),
}
_SIGNS = _RELATIONS | {
    "==": ("=", "="), "≈": ("≈", r"\approx"), "in": ("∈", r"\in"), "not in": ("∉", r"\notin"),
    "->": ("↦", r"\mapsto"),
}  # fmt: skip

_SUM, _NEGATION, _PRODUCT, _POWER, _ATOM = range(5)  # from the loosest binding to the tightest
_BINDING = {"add": _SUM, "neg": _NEGATION, "mul": _PRODUCT, "inv": _PRODUCT, "pow": _POWER}


@dataclass(frozen=True)
class Shown:
    """A piece of a sentence. Adding a ``str`` to it adds words.

    >>> ("so " + formula("x/tau")).text
    'so x/τ'
    """

    text: str
    latex: str

    def __add__(self, other: Shown | str) -> Shown:
        other = words(other) if isinstance(other, str) else other
        return Shown(self.text + other.text, f"{self.latex} {other.latex}")

    def __radd__(self, other: str) -> Shown:
        return words(other) + self


def words(sentence: str) -> Shown:
    return Shown(sentence, latex_text(sentence) if sentence else "")


COMMA = Shown(", ", r",\ ")


def sign(relation: str) -> Shown:
    plain, latex = _SIGNS[relation]
    return Shown(f" {plain} ", latex)


EQUALS = sign("=")


def joined(pieces: Iterable[Shown], between: Shown = COMMA) -> Shown:
    pieces = list(pieces)
    return Shown(
        between.text.join(piece.text for piece in pieces),
        f" {between.latex} ".join(piece.latex for piece in pieces),
    )


def bracketed(inner: Shown, brackets: str = "()") -> Shown:
    left, right = (f"\\{x}" if x in "{}" else x for x in brackets)
    return Shown(inner.text.join(brackets), rf"\left{left} {inner.latex} \right{right}")


def letter(name: str) -> Shown:
    """A name such as ``tau``, ``w12`` or ``mu_tilde``. Any other word stays as it is."""
    match = re.fullmatch(r"([A-Za-z]+)_?([0-9]*)(_tilde)?", name)
    if match is None or (match[1][1:] and match[1] not in _GREEK):
        return words(name)
    stem, index, tilde = match.groups()
    latex = rf"\{stem}" if stem in _GREEK else stem
    latex = (rf"\tilde{{{latex}}}" if tilde else latex) + (f"_{{{index}}}" if index else "")
    plain = _GREEK.get(stem, stem) + "\u0303" * bool(tilde)
    return Shown(plain + name[len(stem) :].removesuffix("_tilde"), latex)


def formula(source: str) -> Shown:
    r"""
    >>> print(formula("-x1/tau + 2 tanh(x1 - 1)^2").latex)
    -\frac{x_{1}}{\tau} + 2 \tanh\left(x_{1} - 1\right)^{2}
    """
    plain = re.sub("[a-z]+", lambda name: _GREEK.get(name[0], name[0]), source.strip())
    if re.fullmatch(r"-?[0-9.]+", plain):
        return Shown(plain, plain)
    return Shown(plain, latex_of(parse(source, functions=FUNCTIONS | {"sin"})))


def relations(source: str) -> Shown:
    """Conditions such as ``0 < x <= 1, y != 0``."""

    def chain(clause: str) -> Shown:
        pieces = re.split(f"({'|'.join(_RELATIONS)})", clause)
        return joined((sign(p) if p in _RELATIONS else formula(p) for p in pieces), words(""))

    return joined(map(chain, split_commas(source)))


def vector(source: str) -> Shown:
    """Entries with commas between, in brackets if there are several."""
    entries = split_commas(source)
    inner = joined(map(formula, entries))
    return bracketed(inner) if entries[1:] else inner


def cells(source: str) -> list[list[str]]:
    """The rows of a matrix that is written with commas and semicolons."""
    return [split_commas(row) for row in source.split(";") if row.strip()]


def matrix(source: str) -> Shown:
    rows = [list(map(formula, row)) for row in cells(source)]
    plain = "; ".join(" ".join(x.text.replace(" ", "") for x in row) for row in rows)
    return Shown(f"({plain})", matrix_latex(rows))


def matrix_latex(rows: Iterable[Iterable[Shown]]) -> str:
    body = r" \\ ".join(" & ".join(x.latex for x in row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def block(source: str) -> Shown:
    """A matrix that, as text, starts a new line for each row and aligns its columns."""
    rows = [[formula(x).text for x in row] for row in cells(source)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
    return Shown("".join(f"\n  ( {line} )" for line in lines), matrix(source).latex)


def equation(state: str, side: str) -> Shown:
    return formula(state) + Shown("'", "'") + EQUALS + formula(side)


def indented(piece: Shown) -> Shown:
    return Shown("  ", r"\quad") + piece


def latex_of(node: Node, least: int = _SUM) -> str:
    """In brackets, if it binds less tightly than ``least``."""
    if _BINDING.get(node.op, _ATOM) < least:
        return rf"\left({latex_of(node)}\right)"
    match node.op:
        case "number":
            plain = decimal_text(node.value)
            return plain if plain.isdigit() else f"{{{plain}}}"
        case "name":
            return letter(node.value).latex
        case "shown":
            return str(node.value.latex)
        case "add":
            return " + ".join(latex_of(arg, _NEGATION) for arg in node.args).replace("+ -", "- ")
        case "neg":
            return f"-{latex_of(node.args[0], _PRODUCT)}"
        case "mul" | "inv":
            return _fraction(node.args if node.op == "mul" else (node,))
        case "pow":
            return f"{latex_of(node.args[0], _ATOM)}^{{{latex_of(node.args[1])}}}"
        case "pi":
            return r"\pi"
    name = rf"\{node.op}" if node.op in ("tanh", "exp", "log", "sin") else latex_text(node.op)
    return rf"{name}\left({', '.join(map(latex_of, node.args))}\right)"


def decimal_text(x: mpq) -> str:
    """A number of the syntax is a decimal, so this many digits make the quotient exact."""
    top, bottom = int(x.numerator), int(x.denominator)
    if max(abs(top), bottom) >= _LONG:
        return text(x)
    return f"{Context(prec=top.bit_length() + bottom.bit_length()).divide(top, bottom):f}"


def _fraction(factors: tuple[Node, ...]) -> str:
    if factors[0].op == "neg":
        return f"-{_fraction((*factors[0].args, *factors[1:]))}"

    def product(nodes: list[Node], alone: int) -> str:
        pieces = [latex_of(node, _PRODUCT if nodes[1:] else alone) for node in nodes]
        dotted = (rf"\cdot {p}" if k and re.match(r"\{?\d", p) else p for k, p in enumerate(pieces))
        return " ".join(dotted) or "1"

    above = [node for node in factors if node.op != "inv"]
    below = [node.args[0] for node in factors if node.op == "inv"]
    if not below:
        return product(above, _PRODUCT)
    return rf"\frac{{{product(above, _SUM)}}}{{{product(below, _SUM)}}}"
