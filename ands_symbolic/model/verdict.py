"""What every question returns: proved, refuted with a witness, or unknown with a reason."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

from ..exact.conditions import Condition
from ..runtime.errors import Undecided

Status: TypeAlias = Literal["proved", "refuted", "unknown"]
Json: TypeAlias = dict[str, Any]

CERTIFICATE_FORMAT = 1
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
_MOST_NAMES = 100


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


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(NotABoolean):
    """The answer to one claim. Each question has a subclass that adds its witness.

    ``bool(verdict)`` raises, since it would have to merge *unknown* with one of the others.
    """

    status: Status
    reason: str
    """One sentence: what was proved, what the witness shows, or why the answer is unknown."""
    rests_on: tuple[str, ...] = ()
    """The cited results and outside solvers that the answer trusts."""
    assumptions: tuple[Condition, ...] = ()
    """The values of the parameters that the answer speaks of."""

    instead = 'a verdict may be unknown; compare its .status with "proved"'

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that the question was read to have. A mistyped name shows here."""
        return ()

    def details(self) -> Json:
        """What a subclass adds to ``to_json``."""
        return {}

    def lines(self) -> list[str]:
        """What a subclass adds to ``str``: its witness, for a mathematician, kept short."""
        return []

    def formulas(self) -> list[str]:
        """What a subclass shows in a notebook, in LaTeX. By default, its ``lines``."""
        return [row for line in self.lines() for row in latex_rows(line)]

    def evidence(self) -> tuple[str, Json]:
        """The kind of a subclass's certificate, and its body, models included."""
        raise Undecided("this kind of answer has no certificate")

    def certificate(self) -> Json:
        """JSON from which ``check`` confirms this answer without searching again."""
        if self.status == "unknown":
            raise Undecided(f"an unknown answer has no certificate: {self.reason}")
        kind, body = self.evidence()
        return {"format": CERTIFICATE_FORMAT, "kind": kind, "verdict": self.status, **body}

    def to_json(self) -> Json:
        return {
            "verdict": self.status,
            "reason": self.reason,
            **self.details(),
            **({"parameters": list(self.parameters)} if self.parameters else {}),
            "assumptions": list(map(str, self.assumptions)),
            "rests_on": list(self.rests_on),
        }

    def footnotes(self) -> list[str]:
        notes = {"Assuming": list(map(str, self.assumptions)), "Rests on": list(self.rests_on)}
        lines = [f"{title}: {'; '.join(shortened(xs))}." for title, xs in notes.items() if xs]
        return parameters_line(self.parameters) + lines

    def __repr__(self) -> str:
        return "\n".join([f"{self.status}: {self.reason}", *self.lines(), *self.footnotes()])

    def _repr_latex_(self) -> str:
        first, *rest = latex_rows(self.reason) or [""]
        notes = [row for note in self.footnotes() for row in latex_rows(note)]
        rows = [rf"\textbf{{{self.status}: }}{first}", *rest, *self.formulas(), *notes]
        return r"$$\begin{array}{l}" + r" \\ ".join(rows) + r"\end{array}$$"


def parameters_line(names: Sequence[str]) -> list[str]:
    """The line of an answer that names its parameters, if it has any."""
    return [f"Parameters: {', '.join(shortened(list(names), _MOST_NAMES))}."] if names else []


def shortened(lines: list[str], most: int = 12, count: int | None = None) -> list[str]:
    """The first lines of a long list, and how many more there are (of ``count`` in all)."""
    count = len(lines) if count is None else count
    return lines if count <= most else [*lines[:most], f"... and {count - most:,} more"]
