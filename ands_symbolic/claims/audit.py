"""What every kind of claim shares: how it is shown, and how its check becomes an outcome."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from flint import arb

from ..checker.certificates import check
from ..checker.claim import Rejected, confirm
from ..exact.balls import precision
from ..exact.enclosure import Enclosure, decimal_ball
from ..exact.reading import split_commas
from ..logic.claims import Instance
from ..logic.shapes import require_shape
from ..logic.status import Ruling, Status
from ..logic.terms import Malformed
from ..model.activations import TANH
from ..model.verdict import Verdict
from ..runtime.errors import Undecided
from .notation import Shown, counted

GUARD_DIGITS = 4
"""Asked for beyond those written, so that an enclosure seldom straddles a point of rounding."""
_BITS_PER_DIGIT = 4  # log2(10), rounded up
_GUARD_BITS = 64  # keeps the rounding of a few operations far below the last digit


@dataclass
class Audit:
    """Collects what one check trusted."""

    rests_on: list[str] = field(default_factory=list)
    certificates: int = 0
    all_weights: bool = False
    """Set by a check in which every weight was a free symbol."""

    def expect(self, verdict: Verdict, status: str = "proved") -> None:
        """For the answers that have no certificate."""
        if verdict.status == "unknown":
            raise Undecided(verdict.reason)
        confirm(verdict.status == status, verdict.reason)
        self.rests_on += verdict.rests_on

    def certify(self, verdict: Verdict, status: str = "proved") -> None:
        """The answer must be this one, and the independent checker must accept its certificate."""
        Audit().expect(verdict, status)
        self.expect(check(verdict.certificate(), timeout=None))
        self.certificates += 1


class Kind(Instance):
    """A subclass says its claim in ``lines``, and decides it in ``decide``."""

    @abstractmethod
    def lines(self) -> list[Shown]: ...

    @abstractmethod
    def decide(self, audit: Audit) -> str:
        """Say what was found, or raise ``Rejected`` or ``Undecided``."""

    def text(self) -> str:
        return "\n".join(line.text for line in self.lines()).replace(" \n", "\n")

    def latex(self) -> str:
        rows = [line.latex for line in self.lines()]
        return r"\begin{array}{l} " + r" \\ ".join(rows) + r" \end{array}" if rows[1:] else rows[0]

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


def confirm_digits(found: Sequence[Enclosure], decimals: str, what: str) -> None:
    """This is the meaning of ≈: each number is within half a unit of the last digit written."""
    written = split_commas(decimals)
    confirm(len(written) == len(found), f"{what} has {len(found)} entries")
    for enclosure, decimal in zip(found, written, strict=True):
        with precision(bits_for(len(decimal))):
            gap = abs(enclosure.ball() - decimal_ball(decimal))
            half = arb(10) ** int(Decimal(decimal).as_tuple().exponent) / 2
            if gap > half:
                raise Rejected(f"{what} has {enclosure.text(len(decimal) + 2)}, not {decimal}")
            if not gap < half:
                raise Undecided(f"{what} is not known well enough to confirm {decimal}")


def digits_for(*decimals: str) -> int:
    """Enough digits to ask for, so that ``confirm_digits`` can decide."""
    return GUARD_DIGITS + max(len(x) for entries in decimals for x in split_commas(entries))


def bits_for(digits: int) -> int:
    return _GUARD_BITS + _BITS_PER_DIGIT * digits
