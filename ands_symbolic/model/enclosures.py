"""Boxes of balls as the verdicts of this layer hold and print them."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral

from flint import arb

from ..exact.enclosure import Enclosure
from ..runtime.errors import BadInput

MOST_DIGITS = 10_000


def checked_digits(digits: object) -> int:
    if not isinstance(digits, Integral) or not 1 <= int(digits) <= MOST_DIGITS:
        raise BadInput(
            f"digits must be a whole number from 1 to {MOST_DIGITS:,}, not {digits!r:.20}"
        )
    return int(digits)


def enclosures(box: Iterable[arb]) -> tuple[Enclosure, ...]:
    return tuple(map(Enclosure.of, box))


def shown(digits: int | None) -> int | None:
    """Digits to print, so that the radius as printed stays below 10^-digits·max(1, |mid|)."""
    return None if digits is None else digits + 2


def vector_json(box: Iterable[Enclosure], digits: int | None) -> list[dict[str, str]]:
    return [x.to_json(shown(digits)) for x in box]


def vector_text(box: Iterable[Enclosure], digits: int | None) -> str:
    return f"({', '.join(x.text(shown(digits)) for x in box)})"
