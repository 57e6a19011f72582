"""What every question returns: proved, refuted with a witness, or unknown with a reason."""

from __future__ import annotations

from dataclasses import dataclass

from ..exact.conditions import Condition
from ..runtime.errors import Undecided
from .result import Json, Result, Status, latex_rows, shortened

CERTIFICATE_FORMAT = 1


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Result):
    """The answer to one claim. Each question has a subclass that adds its witness.

    ``bool(verdict)`` raises, since it would have to merge *unknown* with one of the others.
    """

    status: Status
    """One of "proved", "refuted" and "unknown"."""
    reason: str
    """One sentence: what was proved, what the witness shows, or why the answer is unknown."""
    rests_on: tuple[str, ...] = ()
    assumptions: tuple[Condition, ...] = ()
    """The values of the parameters that the answer speaks of."""

    instead = 'a verdict may be unknown; compare its .status with "proved"'

    @property
    def outcome(self) -> Status:
        return self.status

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
        assumptions = list(map(str, self.assumptions))
        head = {"verdict": self.status, "reason": self.reason}
        return head | super().to_json() | {"assumptions": assumptions}

    def headline(self) -> str:
        return f"{self.status}: {self.reason}"

    def footnotes(self) -> list[str]:
        notes = {"Assuming": list(map(str, self.assumptions)), "Rests on": list(self.rests_on)}
        lines = [f"{title}: {'; '.join(shortened(xs))}." for title, xs in notes.items() if xs]
        return super().footnotes() + lines

    def _latex_headline(self) -> list[str]:
        first, *rest = latex_rows(self.reason) or [""]
        return [rf"\textbf{{{self.status}: }}{first}", *rest]
