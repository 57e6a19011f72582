"""Boxes of balls as the verdicts of this layer hold and print them."""

from __future__ import annotations

from collections.abc import Iterable

from flint import arb

from ..exact.enclosure import Enclosure


def enclosures(box: Iterable[arb]) -> tuple[Enclosure, ...]:
    return tuple(map(Enclosure.of, box))


def shown(digits: int | None) -> int | None:
    """Digits to print, so that the radius as printed stays below 10^-digits·max(1, |mid|)."""
    return None if digits is None else digits + 2


def vector_json(box: Iterable[Enclosure], digits: int | None) -> list[dict[str, str]]:
    return [x.to_json(shown(digits)) for x in box]


def vector_text(box: Iterable[Enclosure], digits: int | None) -> str:
    return f"({', '.join(x.text(shown(digits)) for x in box)})"
