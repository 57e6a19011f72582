"""What every kind of claim shares: how it is shown, and how its check becomes an outcome."""

from __future__ import annotations

import textwrap
from abc import abstractmethod
from dataclasses import dataclass, field

from ..checker.certificates import check
from ..checker.claim import Rejected, confirm
from ..logic.claims import Instance
from ..logic.shapes import require_shape
from ..logic.status import Ruling, Status
from ..logic.terms import Malformed
from ..model.activations import TANH
from ..model.result import Json, counted, latex_table
from ..model.verdict import Verdict
from ..runtime.errors import Undecided
from .notation import WIDTH, Shown


@dataclass
class Audit:
    """Collects what one check trusted."""

    rests_on: list[str] = field(default_factory=list)
    certificates: int = 0
    all_weights: bool = False
    """Set by a check in which every weight was a free symbol."""

    def expect(self, verdict: Verdict) -> None:
        """It must be proved."""
        if verdict.status == "unknown":
            raise Undecided(verdict.reason)
        confirm(verdict.status == "proved", verdict.reason)
        self.rests_on += verdict.rests_on

    def recheck(self, certificate: Json) -> None:
        """The independent checker must accept it."""
        self.expect(check(certificate, timeout=None))
        self.certificates += 1


class Kind(Instance):
    """A subclass says its claim in ``lines``, and decides it in ``decide``."""

    @abstractmethod
    def lines(self) -> list[Shown]: ...

    @abstractmethod
    def decide(self, audit: Audit) -> str:
        """Say what was found, or raise ``Rejected`` or ``Undecided``."""

    def text(self) -> str:
        rows = (row for line in self.lines() for row in line.text.splitlines())
        return "\n".join(map(_wrapped, rows))

    def latex(self) -> str:
        rows = [line.latex for line in self.lines()]
        return latex_table(rows, 1) if rows[1:] else rows[0]

    def check(self) -> Ruling:
        audit = Audit()
        try:
            require_shape(self, Instance, "the claim")
            found = self.decide(audit)
        except (Rejected, Malformed) as fault:
            return Ruling(Status.REJECTED, str(fault))
        if audit.certificates:
            found += f"; {counted(audit.certificates, 'certificate')} re-checked"
        lemma = TANH.independence
        sources = (lemma if lemma.startswith(name) else name for name in audit.rests_on)
        status = Status.LISTED_SIZES if audit.all_weights else Status.INSTANCE
        return Ruling(status, found, tuple(dict.fromkeys(sources)))


def _wrapped(row: str) -> str:
    indent = " " * (len(row) - len(row.lstrip()) + 4)
    return textwrap.fill(
        row, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
