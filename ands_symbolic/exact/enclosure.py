"""A ball as users get it: it pickles, prints with its radius, and converts to mpmath."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpz
from gmpy2 import mpq

from ..runtime.errors import BadInput, TooLarge, Undecided, quoted
from .balls import enclose, precision
from .limits import AMPLE_BITS, MAX_BITS, MAX_DIGITS, QUICK_BITS
from .points import Interval, number

_DECIMAL = re.compile(r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE](?P<exponent>[-+]?[0-9]+))?")
_MOST_EXPONENT_DIGITS = 10_000
"""Arb reads a decimal with so long an exponent in about a second."""
_BITS_PER_DIGIT = 4
"""log2(10), rounded up."""
_FLOAT_EXPONENT = 500
"""A product of two powers of 2 below this one is an ordinary float."""
_GUARD_DIGITS = 20
"""Arb's own rounding to decimal is made this far below ours."""


@dataclass(frozen=True, repr=False)
class Enclosure(Interval):
    """The true value lies within ``rad`` of ``mid``. It serves as a side of any box.

    >>> from ands_symbolic import flow, loads
    >>> [third] = flow(loads("x' = -3x + 1"), ["1/3"], 1).enclosures
    >>> third.contains("1/3"), third.to_json(5)
    (True, {'mid': '0.33333', 'rad': '3.4e-6'})
    """

    # Both are kept as (m, e), meaning m·2^e.
    centre: tuple[int, int]
    radius: tuple[int, int]

    @classmethod
    def of(cls, ball: arb) -> Enclosure:
        if not ball.is_finite():
            raise Undecided("the enclosure is unbounded")
        (m, e), (k, f) = ball.mid().man_exp(), ball.rad().man_exp()
        return cls((int(m), int(e)), (int(k), int(f)))

    @classmethod
    def from_json(cls, data: Any) -> Enclosure:
        """A ball that contains everything within ``mid ± rad`` as printed, and little more."""
        if not isinstance(data, dict) or set(data) != {"mid", "rad"}:
            raise BadInput('an enclosure is {"mid": "...", "rad": "..."}')
        with precision(QUICK_BITS + _BITS_PER_DIGIT * min(len(str(data["mid"])), MAX_DIGITS)):
            mid, rad = decimal_ball(data["mid"]), decimal_ball(data["rad"])
            return cls.of(mid + arb(0, 1) * rad)

    def ball(self) -> arb:
        """An Arb ball that contains this enclosure, whatever the current precision."""
        with precision(max(QUICK_BITS, self.centre[0].bit_length() + 2)):
            return arb(arb(self.centre), arb(self.radius))

    @property
    def mid(self) -> Any:
        """The midpoint as an mpmath number, with all its digits whatever ``mp.dps`` is."""
        return _mpf(*self.centre)

    @property
    def rad(self) -> Any:
        """The radius, as an mpmath number."""
        return _mpf(*self.radius)

    def ends(self) -> tuple[mpq, mpq]:
        """``mid - rad`` and ``mid + rad``, exactly."""
        if max(abs(self.centre[1]), abs(self.radius[1])) > MAX_BITS:
            raise TooLarge(f"the ends of {self.text(5):.60} are too long to write exactly")
        mid, rad = (m * mpq(2) ** e for m, e in (self.centre, self.radius))
        return mid - rad, mid + rad

    def __float__(self) -> float:
        mantissa, exponent = self.centre
        if max(mantissa.bit_length(), abs(exponent)) < _FLOAT_EXPONENT:  # ten times quicker
            return math.ldexp(mantissa, exponent)
        return float(self.ball().mid())

    def contains(self, value: Any) -> bool:
        """Whether an exact number certainly lies inside."""
        x = number(value, "the value")
        with precision(AMPLE_BITS + 2 * self.centre[0].bit_length()):
            return bool(abs(enclose(x) - arb(self.centre)) <= arb(self.radius))

    def overlaps(self, other: Enclosure) -> bool:
        return bool(self.ball().overlaps(other.ball()))

    def to_json(self, digits: int | None = None) -> dict[str, str]:
        """Two decimals, with the true value within ``mid ± rad`` as printed.

        ``mid`` has as many digits as mean something, and at most ``digits``.
        """
        ball, length = self.ball(), self.centre[0].bit_length()
        # A short midpoint may have a tiny radius; an exact one has a decimal digit for each bit.
        bits = 4 * length if ball.is_exact() else min(ball.rel_accuracy_bits(), 4 * MAX_DIGITS)
        available = digits or math.ceil(max(bits, length) * math.log10(2))
        mid, rad, exponent = ball.mid_rad_10exp(available + _GUARD_DIGITS)
        mid_digits, rad_digits = len(str(abs(mid))), len(str(rad))
        drop = max(0, rad_digits - 2, mid_digits - digits if digits else 0)
        scale = fmpz(10) ** drop
        rounded = (2 * mid + scale) // (2 * scale)
        rad += abs(mid - rounded * scale)
        coarse = max(0, len(str(rad)) - 2)
        return {
            "mid": _written(rounded, exponent + drop),
            "rad": _written(-(-rad // fmpz(10) ** coarse), exponent + coarse, plain=False),
        }

    def text(self, digits: int | None = None) -> str:
        data = self.to_json(digits)
        return data["mid"] if data["rad"] == "0" else f"{data['mid']} ± {data['rad']}"

    def latex(self, digits: int | None = None) -> str:
        written = re.sub(r"e(-?[0-9]+)", r" \\cdot 10^{\1}", self.text(digits))
        return written.replace("±", r"\pm")

    def __repr__(self) -> str:
        return self.text()

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


class _Unbounded(Enclosure):
    """All the real numbers: 0 ± inf."""

    def ball(self) -> arb:
        return arb(0, math.inf)

    @property
    def rad(self) -> Any:
        from mpmath import inf

        return inf

    def contains(self, value: Any) -> bool:
        number(value, "the value")
        return True

    def ends(self) -> tuple[mpq, mpq]:
        raise BadInput("an unbounded enclosure has no ends; give a box of your own")

    def to_json(self, digits: int | None = None) -> dict[str, str]:
        return {"mid": "0", "rad": "inf"}

    def latex(self, digits: int | None = None) -> str:
        return r"0 \pm \infty"


UNBOUNDED: Enclosure = _Unbounded((0, 0), (0, 0))


def decimal_ball(written: Any) -> arb:
    """A ball around a decimal of any magnitude, at the current precision."""
    match = _DECIMAL.fullmatch(written) if isinstance(written, str) else None
    if match is None or len(written) > MAX_DIGITS:  # Arb would also read nan, or a whole interval
        raise BadInput(f"{quoted(written, 40)} is not a decimal number in quotes")
    if len(match["exponent"] or "") > _MOST_EXPONENT_DIGITS:
        raise TooLarge(f"the exponent of {written:.40} is past the limit")
    return arb(written)


def _mpf(mantissa: int, exponent: int) -> Any:
    from mpmath import libmp, mp

    return mp.make_mpf(libmp.from_man_exp(mantissa, exponent))


def _written(mantissa: fmpz, exponent: fmpz, *, plain: bool = True) -> str:
    """mantissa·10^exponent."""
    if mantissa == 0:
        return "0"
    minus, padded = "-" if mantissa < 0 else "", str(abs(mantissa))
    digits, point = padded.rstrip("0"), len(padded) + int(exponent)
    if 0 < point <= (max(len(digits), 16) if plain else 1):
        return f"{minus}{digits[:point].ljust(point, '0')}.{digits[point:]}".rstrip(".")
    if plain and -4 < point <= 0:
        return f"{minus}0.{'0' * -point}{digits}"
    return f"{minus}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{fmpz(point - 1)}"
