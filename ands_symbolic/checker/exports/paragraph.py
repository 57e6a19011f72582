"""A paragraph of LaTeX, which needs only ``amsmath``."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from ...exact.conditions import Condition
from ...exact.pacing import paced
from ...exact.real import Real, Scalar, parameter
from ...exact.spelling import as_latin
from ...exact.symbolic import LONGEST_LATEX, latex, to_latex, to_sympy
from ...exact.vectors import Matrix, Vector
from ...exact.writing import text
from ...model.activations import TANH, Activation
from ...model.display import affine, latex_combination
from ...model.representation import Representation
from ...model.result import Json
from ...runtime.errors import TooLarge
from ..claim import Claim
from ..models import values_in
from .notation import MARK, WIDTH, check_size

_RELATIONS = {"==": "=", "!=": r"\ne", ">": ">", ">=": r"\ge", "<": "<", "<=": r"\le"}
_LINE = 50
"""About as many characters of plain text as fit on a displayed line."""
_ROOT = re.compile(r"\\operatorname\{CRootOf\} \{\\left\(([^,]*), (\d+)\\right\)\}")
"""How SymPy writes a root of a polynomial, counted from 0. A paper gives it a letter."""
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
        units = [_summands([*zip(a[1:], names, strict=True), (a[0], "")]) for a in mu.arguments]
        for name, leak, row in zip(names, mu.linear, mu.rows, strict=True):
            terms = [[term] for term in _summands(zip(leak, names, strict=True))]
            for c, (first, *rest) in zip(row[1:], (u or ["0"] for u in units), strict=True):
                for opening in _summands([(c, mu.g.latex)]):
                    terms.append([rf"{opening}\bigl({first.removeprefix('+ ')}", *rest])
                    terms[-1][-1] += r"\bigr)"
            terms += [[term] for term in _summands([(row[0], "")])]
            lines.append(rf"\frac{{d{name}}}{{dt}} &= {_broken(terms).removeprefix('+ ') or 0}")
        self.display(lines)

    def matrices(self, **named: Matrix) -> None:
        """Each as an array if that fits a page, and otherwise row by row in the running text."""
        _check_fit(*named.values())
        for name, rows in named.items():
            width = max((len("  ".join(map(text, row))) for row in rows), default=0)
            if rows and width <= _LINE and 2 * len(rows) <= _LINE:
                body = " \\\\\n".join("{}" + " & ".join(map(number, row)) for row in rows)
                array = rf"\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}"
                self.display([rf"{name} = \left({array}\right)"])
            else:
                listed = ", ".join(map(vector, rows))
                self.say(f"(${name}$ has the rows {listed})" if rows else f"(${name}$ is empty)")

    def text(self) -> str:
        body = re.sub(r"[^\x00-\x7f]", lambda found: _letter(found[0]), "\n".join(self._lines))
        for k, found in enumerate({root[0]: root for root in _ROOT.finditer(body)}.values(), 1):
            letter = rf"{{\hat\xi_{{{k}}}}}"
            body = body.replace(found[0], letter) + (
                f"\nHere ${letter}$ is real root number {int(found[2]) + 1}, counted from the "
                f"least, of ${found[1]}$."
            )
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


def _summands(terms: Iterable[tuple[Scalar, str]]) -> list[str]:
    """Each term that is not 0, with its sign."""
    written = (latex_combination([term]) for term in paced(terms, cost=1000) if term[0])
    return [term if term.startswith("-") else f"+ {term}" for term in written]


def _broken(terms: list[list[str]]) -> str:
    """A sum in lines. A term is broken between its pieces only if it has no room on one line."""
    pieces, used = [], 0
    for term in terms:
        for piece in [" ".join(term)] if sum(map(_width, term)) <= _LINE else term:
            if used and used + _width(piece) > _LINE:
                pieces.append("\\\\\n&\\quad")
                used = 0
            pieces.append(piece)
            used += _width(piece)
    return " ".join(pieces)


def _width(formula: str) -> int:
    """Roughly, in digits: a sign takes the room of two, and a command that of one."""
    shown = re.sub(r"\\(left|right|big.)|\\(?=tanh|arctan)", "", _ROOT.sub("xi", formula))
    shown = re.sub(r"[{}_^ ]", "", re.sub(r"\\[a-z]+", "c", shown))
    return len(shown) + shown.count("+") + shown.count("-")


def _check_fit(*matrices: Matrix) -> None:
    for rows in matrices:
        check_size(rows)
        if any(len(text(x)) > LONGEST_LATEX for row in rows for x in row):
            raise TooLarge(f"a paragraph holds weights of at most {LONGEST_LATEX:,} characters")


def _letter(letter: str) -> str:
    """A letter that pdfLaTeX cannot read: Greek by its command, any other by its code point."""
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if not found or as_latin(letter) != letter or not "Α" <= letter <= "ω":
        return rf"\mbox{{[U+{ord(letter):04X}]}}"
    name = found[2].lower().replace("lamda", "lambda")
    return f"{{\\{name if found[1] == 'SMALL' else name.title()}}}"
