"""What every public call returns, and the one way in which it is printed."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, TypeAlias

from gmpy2 import mpq

from ..exact.real import Real

Status: TypeAlias = Literal["proved", "refuted", "unknown"]
Json: TypeAlias = dict[str, Any]

BALL_ARITHMETIC = "ball arithmetic (Arb)"
KRAWCZYK = "the Krawczyk test"
"""What ``rests_on`` names when enclosures decide, and when they isolate a zero."""
Z3 = "z3, which found that no real values satisfy a set of conditions"

_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "{}$&#%_"} | {"\\": "/", "~": "-", "`": "'"}
    | {"<": r"}\lt\text{", ">": r"}\gt\text{", "^": r"}{}^\wedge\text{"}
    | {"≠": r"}\neq\text{", "∫": r"}\int\text{"}
)  # fmt: skip
_MATHEMATICS = re.compile(
    r"(±|\b[0-9]+(?:\.[0-9]+)?e-?[0-9]+\b"
    r"|\b[A-Za-zθ](?=[_^])(?:_[a-z0-9]+)?(?:\^[a-z0-9]+)?(?![\w^]))"
)
_WIDTH = 100
"""Characters in a row of a notebook."""
_MOST_NAMES, _MOST_LINES = 100, 12
"""Lists of parameters, and all other lists, are cut here, so that an answer fits a screen."""
_MOST_DIGITS = 30
"""A count with more is rounded in a sentence."""


def latex_text(sentence: str) -> str:
    """Any text, safe inside LaTeX mathematics."""
    return rf"\text{{{sentence.translate(_ESCAPES)}}}"


def latex_rows(sentence: str) -> list[str]:
    """A sentence as rows that fit a notebook, with its indices and powers of ten typeset.

    >>> print(*latex_rows("a_2 is 1e-9"))
    a_{2}\\text{ is }1 \\cdot 10^{-9}
    """
    return [
        "".join(
            _typeset(piece) if k % 2 else latex_text(piece)
            for k, piece in enumerate(_MATHEMATICS.split(row))
            if piece
        )
        for row in textwrap.wrap(sentence, _WIDTH, break_long_words=False, break_on_hyphens=False)
    ]


def _typeset(piece: str) -> str:
    if piece[0].isdigit():
        return re.sub(r"e(.+)", r" \\cdot 10^{\1}", piece)
    return r" \pm " if piece == "±" else re.sub(r"([_^])([a-z0-9]+)", r"\1{\2}", piece)


class NotABoolean:
    """An answer with more than two outcomes. Python would take every one of them for True."""

    instead: ClassVar[str]
    """Why, and what to test."""

    def __bool__(self) -> bool:
        raise TypeError(self.instead)


class Result(NotABoolean):
    """What a call returns. It prints as text, displays in a notebook, and gives LaTeX and JSON.

    The text is a headline, lines below it and footnotes. A subclass gives those that it has.
    """

    instead = "a result is neither true nor false; for one that may be missing, test `is None`"

    rests_on: tuple[str, ...] = ()
    """The cited results, outside solvers and arithmetic that it trusts, beyond exact algebra."""

    @property
    def outcome(self) -> Status:
        """What the exit status of a command says of it. A plain value counts as proved."""
        return "proved"

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that the question was read to have. A mistyped name shows here."""
        return ()

    def headline(self) -> str:
        """The first line of the answer."""
        raise NotImplementedError

    def lines(self) -> list[str]:
        """What follows the headline, for a mathematician, kept short."""
        return []

    def formulas(self) -> list[str]:
        """The same in LaTeX. By default, the ``lines`` as they are."""
        return [row for line in self.lines() for row in latex_rows(line)]

    def footnotes(self) -> list[str]:
        """Sentences that close both the text and the LaTeX."""
        return parameters_line(self.parameters)

    def details(self) -> Json:
        """Its own keys in ``to_json``."""
        return {}

    def to_json(self) -> Json:
        """The answer as plain data, as ``--json`` prints it."""
        named = {"parameters": list(self.parameters)} if self.parameters else {}
        return {**self.details(), **named, "rests_on": list(self.rests_on)}

    def __repr__(self) -> str:
        return "\n".join([self.headline(), *self.lines(), *self.footnotes()])

    def latex(self) -> str:
        """An ``array`` environment, for use in mathematics."""
        notes = [row for note in self.footnotes() for row in latex_rows(note)]
        rows = [*self._latex_headline(), *self.formulas(), *notes]
        return latex_table(rows, 1)

    def _latex_headline(self) -> list[str]:
        return latex_rows(self.headline())

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"


class InSymPy:
    """An attribute that gives users the private one of its name, with SymPy's numbers for ours.

    It converts when it is read, so that an answer which is only printed never imports SymPy.

    >>> from ands_symbolic.exact.reading import scalar
    >>> class Point:
    ...     _x, x = (scalar("sqrt(8)"), None), InSymPy()
    >>> Point().x
    (2*sqrt(2), None)
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._private = f"_{name}"

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else in_sympy(getattr(instance, self._private))


def in_sympy(value: Any) -> Any:
    """The value with each exact number in SymPy, also inside plain tuples, lists and dicts."""
    if isinstance(value, mpq | Real):
        from ..exact.symbolic import to_sympy

        return to_sympy(value)
    if type(value) is dict:
        return {key: in_sympy(x) for key, x in value.items()}
    return type(value)(map(in_sympy, value)) if type(value) in (tuple, list) else value


def latex_table(rows: Sequence[str], columns: int) -> str:
    """Rows whose cells are parted by ``&``, as one formula."""
    return rf"\begin{{array}}{{{'l' * columns}}}" + r" \\ ".join(rows) + r"\end{array}"


def parameters_line(names: Sequence[str]) -> list[str]:
    """The line of an answer that names its parameters, if it has any."""
    return [f"Parameters: {', '.join(shortened(list(names), _MOST_NAMES))}."] if names else []


def rounded_count(count: int) -> str:
    """The first digits of a count that is too long for a sentence; "" for any other.

    >>> rounded_count(7**99), rounded_count(7)
    ('about 4.620e83', '')
    """
    digits = str(mpq(count))  # Python refuses to write a very long ``int``
    is_long = len(digits) > _MOST_DIGITS
    return f"about {digits[0]}.{digits[1:4]}e{len(digits) - 1}" if is_long else ""


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def itemised(items: Sequence[object]) -> list[str]:
    """The first of many items, one a line. The others are counted, but never written."""
    return shortened(indented(list(map(str, items[:_MOST_LINES]))), count=len(items))


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "fold"), counted(2, "fold"), counted(3, "equilibrium", "equilibria")
    ('1 fold', '2 folds', '3 equilibria')
    """
    return f"{count} {one if count == 1 else many or one + 's'}"


def shortened(lines: list[str], most: int = _MOST_LINES, count: int | None = None) -> list[str]:
    """The first lines of a long list, and how many more there are (of ``count`` in all)."""
    count = len(lines) if count is None else count
    return lines if count <= most else [*lines[:most], f"... and {count - most:,} more"]
