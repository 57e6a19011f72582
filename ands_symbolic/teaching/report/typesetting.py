"""LaTeX as MathML that is checked, and that breaks or shrinks to fit its column."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import unescape
from itertools import pairwise, zip_longest
from xml.etree import ElementTree

from latex2mathml.converter import convert

from .markup import Html, html, tag

_TOKEN = re.compile(r"\\text\{(?:\\.|[^{}\\])*\}|\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|.", re.S)
_RELATIONS = {r"\Rightarrow", r"\Leftrightarrow", "=", r"\le", r"\lt", r"\ ", r"\quad"}
_OPERATORS = {"+", "-", ",", r"\,", r"\ne", r"\in", r"\ge", r"\gt", r"\perp", r"\prec"}
_LINES = re.compile(r"\\begin\{array\}\{l\}(.*)\\end\{array\}", re.S)
_BRACKETED_TABLE = r"\\left[(\[]\s*\\begin\{(?:matrix|array)\}.*?\\right[)\]]"
_STRETCH = re.compile(rf"({_BRACKETED_TABLE})|\\(?:left|right)(?![A-Za-z])\.?", re.S)
# The signs in a piece before a line may break: after a relation, after another operator, and
# inside brackets. A phone shows about 30.
_BEFORE_RELATION, _BEFORE_OPERATOR, _INSIDE_BRACKETS = 6, 12, 20
_ALWAYS_FITS = 12
"""In ems: the narrowest column that a formula is given."""
_SCRIPT_LETTERS = dict(zip("BCFGMSW", "ℬ𝒞ℱ𝒢ℳ𝒮𝒲", strict=True))
_IN_SCRIPT = re.compile(
    r"\b(?:[GM](?=_)|G(?=μ| is )|S(?=_[dr])|F(?=\([μνκ]\))|W(?=(?:_A)?\(W\*))"
    r"|(?:(?<=\bin )|(?<=\bof )|(?<=[Ff]rom )|(?<=into )|(?<=outside )|(?<=leaves )|(?<=set ))"
    r"[BCM]\b(?![(₀₁]| and row| with row)|^[BC](?=:| allows)"
)
"""Where a sentence names a set or a map that formulas write with a script letter."""
_NUMBERED_LETTER = re.compile(r"\b(?!z3)([puxz])(\d)\b")
"""A coordinate or an iterate, such as x1; z3 is a program."""


class Garbled(ValueError):
    """latex2mathml passes on what it does not know, without complaint."""


@lru_cache(maxsize=4096)
def mathml(latex: str) -> Html:
    r"""
    >>> print(mathml(r"x \lt 1"))
    <math><mrow><mi>x</mi><mo>&lt;</mo><mn>1</mn></mrow></math>
    """
    try:
        root = ElementTree.fromstring(convert(latex.replace(r"\epsilon", r"\varepsilon")))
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
        _join_words(parent)
        _draw_brackets(parent)
        _space_out(parent)
    return Html(_text(root))


def _text(root: ElementTree.Element) -> str:
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


def _commands(found: re.Match[str]) -> str:
    return found[0].replace("&", "")


def _join_words(parent: ElementTree.Element) -> None:
    """latex2mathml spells an upright word as one element for each letter."""
    upright = [x for x in parent if x.tag == "mi" and x.get("mathvariant") == "normal"]
    if parent.tag == "mrow" and len(upright) == len(parent) > 1:
        upright[0].text = "".join(letter.text or "" for letter in upright)
        del parent[1:]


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
    F<sub>W</sub>(u) &lt; ℳ<sub>r</sub><sup>n</sup>
    >>> print(prose("w_{n+k} τ^(k-1)"))
    w<sub>n+k</sub> τ<sup>k-1</sup>
    """
    sentence = _IN_SCRIPT.sub(lambda letter: _SCRIPT_LETTERS[letter[0]], sentence)
    sentence = _NUMBERED_LETTER.sub(r"\1_\2", sentence)
    first, *rest = re.split(r"(?<=\S)([_^])([^\W_]+|\{[^{}]+\}|\([^()]+\))", sentence)
    bare = (x[1:-1] if x[0] in "{(" else x for x in rest[1::3])
    scripts = zip(rest[::3], bare, rest[2::3], strict=True)
    return html(first, ((tag("sub" if k == "_" else "sup", x), after) for k, x, after in scripts))


def typeset(latex: str, links: Mapping[str, str] | None = None) -> Html:
    """A formula in pieces, between which a line may break: browsers never break inside MathML.

    A piece that is wider than its column shrinks. ``links`` has the anchor of each sign that is to
    be a link; see ``Notation.signs``.
    """
    if lines := _LINES.fullmatch(latex):
        latex = lines[1]
    pieces = _pieces(_STRETCH.sub(lambda found: found[1] or "", latex))
    return tag("span.formula", (_piece(piece, links or {}) for piece in pieces if piece.strip()))


def _piece(latex: str, links: Mapping[str, str]) -> Html:
    if latex == r"\\":
        return tag("br")
    if latex.startswith(r"\text{") and _TOKEN.fullmatch(latex):
        words = re.split(r"(\w{2,})", re.sub(r"\\(.)", r"\1", latex[len(r"\text{") : -1]))
        return html(tag("a", w, href=f"#{links[w]}") if w in links else w for w in words)
    root = ElementTree.fromstring(mathml(latex))
    if (width := _width(root)) > _ALWAYS_FITS:
        root.set("style", f"font-size: min(1em, {100 / width:.2f}cqw)")
    for letter, sign in list(_signs(root)):
        if sign in links and not len(letter):
            ElementTree.SubElement(letter, "a", href=f"#{links[sign]}").text = _slanted(letter)
            letter.text = None
    return html(Html(_text(root)), Html("<wbr>"))


def _slanted(element: ElementTree.Element) -> str:
    """Its text as MathML would show it. Firefox does not slant a letter that is inside a link."""
    letter = element.text or ""
    if not re.fullmatch("[A-Za-zα-ω]", letter) or element.get("mathvariant"):
        return letter
    name = re.sub(r"^\w+ (\w+) LETTER", r"MATHEMATICAL ITALIC \1", unicodedata.name(letter))
    return unicodedata.lookup("PLANCK CONSTANT" if letter == "h" else name)


def _signs(root: ElementTree.Element) -> Iterator[tuple[ElementTree.Element, str]]:
    """Each letter, with the names under which it may be a sign, the most particular first."""
    for element in root.iter():
        if element.tag in ("msub", "msubsup"):
            below = "".join(element[1].itertext())
            yield element[0], f"{element[0].text}_{below if below.isdecimal() else ''}"
        if element.tag == "msup":
            yield from ((mark, f"^{mark.text}") for mark in element[1].iter())
        if element.tag == "mover":
            yield from ((letter, f"{letter.text}~") for letter in element[0].iter())
        if element.tag in ("mi", "mo"):
            yield element, element.text or ""


def _width(element: ElementTree.Element) -> float:
    """In ems, and rather too much, since the reader's font is not known."""
    parts = [_width(child) for child in element]
    match element.tag:
        case "mtable":
            rows = ([_width(cell) for cell in row] for row in element)
            return 1 + sum(map(max, zip_longest(*rows, fillvalue=0.0)))
        case "mtd":
            return 0.8 + sum(parts)
        case "mfrac" | "mover" | "munder" | "munderover":
            return 0.2 + max(parts)
        case "msub" | "msup" | "msubsup":
            return parts[0] + 0.75 * max(parts[1:])
        case "mo":
            return 0.5 if element.text in tuple("()[]{}|,;′") else 1.4
        case "mspace":
            return 1
    letters = element.text or ""
    return sum(parts) + sum(0.66 if x.isdecimal() or x.islower() else 0.9 for x in letters)


def _pieces(latex: str) -> Iterator[str]:
    piece, signs, depth, brackets = "", 0, 0, 0
    for token in _TOKEN.findall(latex):
        depth += token in ("{", r"\left") or token.startswith(r"\begin{")
        depth -= token in ("}", r"\right") or token.startswith(r"\end{")
        brackets += (token in ("(", "[")) - (token in (")", "]"))
        shortest = _BEFORE_RELATION if token in _RELATIONS else _BEFORE_OPERATOR
        if brackets > 0 and token not in _RELATIONS:
            shortest = _INSIDE_BRACKETS
        is_sign = token == "-" and piece.rstrip().endswith(("(", "[", ",", "="))
        may_break = token in _RELATIONS | _OPERATORS and signs >= shortest and not is_sign
        if not depth and token.startswith((r"\text{", r"\\")) and not piece.endswith(("_", "^")):
            yield from (piece, token)
            piece, signs = "", 0
        elif not depth and may_break:
            yield f"{piece}{token}{{}}"
            piece, signs = "", 0
        else:
            piece += token
            signs += token not in tuple("{}_^ ")
    yield piece
