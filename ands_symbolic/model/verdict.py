"""What every question returns: proved, refuted with a witness, or unknown with a reason."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ..exact.conditions import Condition
from ..exact.errors import Undecided

Status: TypeAlias = Literal["proved", "refuted", "unknown"]
Json: TypeAlias = dict[str, Any]

CERTIFICATE_FORMAT = 1
_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "{}$&#%_"} | {"\\": "/", "~": "-", "`": "'"}
    | {"<": r"}\lt\text{", ">": r"}\gt\text{", "^": r"}{}^\wedge\text{"}
    | {"≠": r"}\neq\text{", "∫": r"}\int\text{"}
)  # fmt: skip


def latex_text(sentence: str) -> str:
    """Any text, safe inside LaTeX mathematics."""
    return rf"\text{{{sentence.translate(_ESCAPES)}}}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict:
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

    def __bool__(self) -> bool:
        raise TypeError('a verdict may be unknown; compare its .status with "proved"')

    def details(self) -> Json:
        """What a subclass adds to ``to_json``."""
        return {}

    def lines(self) -> list[str]:
        """What a subclass adds to ``str``: its witness, for a mathematician, kept short."""
        return []

    def formulas(self) -> list[str]:
        """What a subclass shows in a notebook, in LaTeX. By default, its ``lines``."""
        return [latex_text(line) for line in self.lines()]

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
            "assumptions": list(map(str, self.assumptions)),
            "rests_on": list(self.rests_on),
        }

    def footnotes(self) -> list[str]:
        notes = {"Assuming": list(map(str, self.assumptions)), "Rests on": list(self.rests_on)}
        return [f"{title}: {'; '.join(shortened(xs))}." for title, xs in notes.items() if xs]

    def __repr__(self) -> str:
        return "\n".join([f"{self.status}: {self.reason}", *self.lines(), *self.footnotes()])

    def _repr_latex_(self) -> str:
        head = rf"\textbf{{{self.status}: }}{latex_text(self.reason)}"
        rows = [head, *self.formulas(), *map(latex_text, self.footnotes())]
        return r"$$\begin{array}{l}" + r" \\ ".join(rows) + r"\end{array}$$"


def shortened(lines: list[str], most: int = 12, count: int | None = None) -> list[str]:
    """The first lines of a long list, and how many more there are (of ``count`` in all)."""
    count = len(lines) if count is None else count
    return lines if count <= most else [*lines[:most], f"... and {count - most:,} more"]
