"""LaTeX as MathML that is checked, and that breaks across lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree import ElementTree

from latex2mathml.converter import convert

from .markup import Html, html, tag

_TOKEN = re.compile(r"\\text\{(?:\\.|[^{}\\])*\}|\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|.", re.S)
_BREAK_AFTER = {r"\Rightarrow", r"\Leftrightarrow", "=", r"\le", r"\lt", r"\ ", r"\quad"}
_LINES = re.compile(r"\\begin\{array\}\{l\}(.*)\\end\{array\}", re.S)
_SHORTEST_PIECE = 24


class Garbled(ValueError):
    """latex2mathml passes on what it does not know, without complaint."""


@lru_cache(maxsize=4096)
def mathml(latex: str) -> Html:
    r"""
    >>> print(mathml(r"x \lt 1"))
    <math><mrow><mi>x</mi><mo>&lt;</mo><mn>1</mn></mrow></math>
    """
    try:
        root = ElementTree.fromstring(convert(latex))
    except ElementTree.ParseError:
        raise Garbled(f"this does not become MathML: {latex}") from None
    root.attrib.clear()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.tag == "mtext":
            element.text = re.sub(r"\\([{}$&#%_])", r"\1", element.text or "")
    if re.search(r"[\\&]", re.sub(r"<mtext>.*?</mtext>", _commands, unescape(_text(root)))):
        raise Garbled(f"a command is left over in the MathML of {latex}")
    for parent in list(root.iter()):
        _draw_brackets(parent)
        _space_out(parent)
    return Html(_text(root))


def _text(root: ElementTree.Element) -> str:
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


def _commands(found: re.Match[str]) -> str:
    return found[0].replace("&", "")


def _draw_brackets(parent: ElementTree.Element) -> None:
    """Brackets stretch only in a mathematical font, which not every reader has. CSS draws these."""
    children = list(parent)
    for left, middle, right in zip(children, children[1:], children[2:], strict=False):
        table = middle if middle.tag == "mtable" else middle[0] if len(middle) == 1 else None
        if (
            table is not None
            and table.tag == "mtable"
            and f"{left.text}{right.text}" in ("()", "[]")
        ):
            table.set("class", "matrix")
            parent.remove(left)
            parent.remove(right)
    for child in parent:
        if child.tag == "mo" and child.text in tuple("()[]{}|‖") and parent.find("mtable") is None:
            child.attrib.update(stretchy="false", lspace="0", rspace="0")


def _space_out(parent: ElementTree.Element) -> None:
    """A minus after another operator is a sign, and takes no space; tanh after a factor does."""
    for before, child in pairwise(parent):
        after_operator = before.tag == "mo" and before.text not in tuple(")]}|‖!′")
        if child.text == "−" and (after_operator or before.text in (":", "\u00a0")):
            child.set("form", "prefix")
        if child.text in ("tanh", "exp", "log", "sin") and before.tag != "mo":
            child.set("style", "margin-left: .17em")


def prose(sentence: str) -> Html:
    """
    >>> print(prose("F_W(u) < M_r^n"))
    F<sub>W</sub>(u) &lt; M<sub>r</sub><sup>n</sup>
    >>> print(prose("w_{n+k} τ^(k-1)"))
    w<sub>n+k</sub> τ<sup>k-1</sup>
    """
    first, *rest = re.split(r"(?<=\S)([_^])([^\W_]+|\{[^{}]+\}|\([^()]+\))", sentence)
    bare = (x[1:-1] if x[0] in "{(" else x for x in rest[1::3])
    scripts = zip(rest[::3], bare, rest[2::3], strict=True)
    return html(first, ((tag("sub" if k == "_" else "sup", x), after) for k, x, after in scripts))


def typeset(latex: str) -> Html:
    """A formula in pieces, between which a line may break: browsers never break inside MathML."""
    if lines := _LINES.fullmatch(latex):
        latex = lines[1]
    return tag("span.formula", (_piece(piece) for piece in _pieces(latex) if piece.strip()))


def _piece(latex: str) -> Html:
    if latex == r"\\":
        return tag("br")
    if latex.startswith(r"\text{") and _TOKEN.fullmatch(latex):
        return html(re.sub(r"\\(.)", r"\1", latex[len(r"\text{") : -1]))
    return html(mathml(latex), Html("<wbr>"))


def _pieces(latex: str) -> Iterator[str]:
    piece, depth = "", 0
    for token in _TOKEN.findall(latex):
        depth += token in ("{", r"\left") or token.startswith(r"\begin{")
        depth -= token in ("}", r"\right") or token.startswith(r"\end{")
        if not depth and token.startswith((r"\text{", r"\\")) and not piece.endswith(("_", "^")):
            yield from (piece, token)
            piece = ""
        elif not depth and token in _BREAK_AFTER and len(piece) >= _SHORTEST_PIECE:
            yield f"{piece}{token}{{}}"
            piece = ""
        else:
            piece += token
    yield piece
