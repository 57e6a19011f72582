"""A paragraph of LaTeX, which needs only ``amsmath``."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from ...exact.conditions import Condition
from ...exact.reading import Matrix, Vector
from ...exact.real import Real, Scalar, parameter
from ...exact.spelling import as_latin
from ...exact.symbolic import latex, to_latex, to_sympy
from ...exact.writing import text
from ...model.activations import TANH, Activation
from ...model.display import affine, latex_combination
from ...model.representation import Representation
from ...model.result import Json
from ...runtime.budget import spend
from ...runtime.errors import TooLarge
from ..claim import Claim
from ..models import values_in
from .notation import MARK, WIDTH, check_size

_RELATIONS = {"==": "=", "!=": r"\ne", ">": ">", ">=": r"\ge", "<": "<", "<=": r"\le"}
_LINE = 60
"""About as many characters of plain text as fit on a displayed line."""
_LONGEST_NUMBER = 1000
"""Past this, ``exact.symbolic.latex`` leaves digits out."""
LEMMA = "Sussmann's lemma (Lemma~4.3 of Kimura's thesis)"


class Paragraph:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._lines: list[str] = []

    def say(self, *sentences: str) -> None:
        joined = " ".join(filter(None, sentences))
        self._lines += textwrap.wrap(joined, WIDTH, break_long_words=False, break_on_hyphens=False)

    def display(self, lines: Iterable[str]) -> None:
        self._lines += [r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"]

    def scope(self, certificate: Json, names: Iterable[str], given: Iterable[Condition]) -> None:
        """The opening sentence on the parameters, if there are any."""
        if not (names := sorted(set(names))):
            return
        if certificate["verdict"] == "refuted":
            values = values_in(certificate)
            fixed = (f"${symbol(name)} = {number(values[name])}$" for name in names)
            self.say(f"Fix the parameters at {', '.join(fixed)}.")
            return
        sides = (c.sides() for c in dict.fromkeys(given))
        conditions = " and ".join(f"${number(x)} {_RELATIONS[r]} {number(y)}$" for x, r, y in sides)
        listed = ", ".join(f"${symbol(name)}$" for name in names)
        self.say(f"Let {listed} be real" + f", with {conditions}" * bool(conditions) + ".")

    def equations(self, mu: Representation) -> None:
        """A model, with each equation broken into lines that fit a page."""
        _check_fit(mu.rows, mu.a)
        names, lines = list(map(symbol, mu.states)), []
        units = [(unit(mu.g, a, mu.states), len(affine(a, mu.states))) for a in mu.arguments]
        parts = [*((name, 1) for name in names), *units, ("", 0)]
        for name, leak, row in zip(names, mu.linear, mu.rows, strict=True):
            pieces, used = [rf"\frac{{d{name}}}{{dt}} &="], 0
            for c, (factor, width) in zip((*leak, *row[1:], row[0]), parts, strict=True):
                if c:
                    spend()
                    term, width = latex_combination([(c, factor)]), width + len(text(c)) + 7
                    joint = "+ " * (bool(used) and not term.startswith("-"))
                    if used and used + width > _LINE:
                        joint, used = "\\\\\n&\\quad " + joint, 0
                    pieces.append(joint + term)
                    used += width
            lines.append(" ".join(pieces) + " 0" * (not used))
        self.display(lines)

    def matrices(self, **named: Matrix) -> None:
        """Each as an array if that fits a page, and otherwise row by row in the running text."""
        _check_fit(*named.values())
        for name, rows in named.items():
            if rows and max(len("  ".join(map(text, row))) for row in rows) <= _LINE >= 2 * len(
                rows
            ):
                body = " \\\\\n".join("{}" + " & ".join(map(number, row)) for row in rows)
                array = rf"\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}"
                self.display([rf"{name} = \left({array}\right)"])
            else:
                listed = ", ".join(map(vector, rows))
                self.say(f"(${name}$ has the rows {listed})" if rows else f"(${name}$ is empty)")

    def text(self) -> str:
        body = re.sub(r"[^\x00-\x7f]", lambda found: _letter(found[0]), "\n".join(self._lines))
        heading = f"% {MARK}\n% It needs the package amsmath.\n"
        return f"{heading}{{\\allowdisplaybreaks\n{body}\\par}}\n"


def number(x: Scalar) -> str:
    return to_latex(to_sympy(x)) if isinstance(x, Real) or len(text(x)) > _LINE else latex(x)


def symbol(name: str) -> str:
    return number(parameter(name))


def vector(xs: Vector) -> str:
    """With its own dollar signs, so that a line may break after each entry."""
    return "$(" + "$, $".join(map(number, xs)) + ")$"


def unit(g: Activation, a: Vector, names: Iterable[str]) -> str:
    return rf"{g.latex}\left({affine(a, list(map(symbol, names)), latex_combination)}\right)"


def identities(*activations: Activation) -> str:
    """What a reader must know of these activations to compare two units."""
    facts = []
    for g in dict.fromkeys(activations):
        if g.reflection is not None:
            facts.append(f"${g.latex}(-u) = {g.reflection or ''} - {g.latex}(u)$")
        if g.in_tanh and g is not TANH:
            offset, height, steepness = g.in_tanh
            inner = rf"\tanh({latex_combination([(steepness, 'u')])})"
            facts.append(f"${g.latex}(u) = {latex_combination([(offset, ''), (height, inner)])}$")
    return " and ".join(facts)


def _check_fit(*matrices: Matrix) -> None:
    for rows in matrices:
        check_size(rows)
        if any(len(text(x)) > _LONGEST_NUMBER for row in rows for x in row):
            raise TooLarge(f"a paragraph holds weights of at most {_LONGEST_NUMBER:,} characters")


def _letter(letter: str) -> str:
    """A letter that pdfLaTeX cannot read: Greek by its command, any other by its code point."""
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if not found or as_latin(letter) != letter or not "Α" <= letter <= "ω":
        return rf"\mbox{{[U+{ord(letter):04X}]}}"
    name = found[2].lower().replace("lamda", "lambda")
    return f"{{\\{name if found[1] == 'SMALL' else name.title()}}}"
