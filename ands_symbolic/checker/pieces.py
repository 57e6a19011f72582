"""The pieces into which a certificate cuts a box of starts."""

from __future__ import annotations

from typing import Any

from ..flows.sets.forms import MAX_DEGREE
from ..flows.sets.pieces import MAX_TERMS, Cut, Piece
from ..flows.sets.polynomials import size
from .claim import confirm, field

_MOST_CUTS = 10_000
"""Of one piece: far beyond what a search can reach."""


def read_piece(entry: Any, states: int) -> Piece:
    cuts = field(entry, "cuts", list)
    confirm(
        len(cuts) <= _MOST_CUTS and all(type(c) is int and 0 <= c < 2 * states for c in cuts),
        '"cuts" must name halves of the sides',
    )
    return tuple(Cut(c // 2, bool(c % 2)) for c in cuts)


def read_degrees(entry: Any, wide: int) -> tuple[int, int]:
    """The order and the degree with which a piece with this many wide sides is followed."""
    order, degree = field(entry, "order", int), field(entry, "degree", int)
    confirm(
        0 <= order < degree
        and 2 <= degree <= MAX_DEGREE
        and size(max(wide, 1), order, degree) <= MAX_TERMS,
        '"order" or "degree" is out of range',
    )
    return order, degree


def covers(pieces: list[Piece]) -> bool:
    """Whether putting together the two halves of a piece, again and again, gives the whole box."""
    whole: list[Piece] = []
    for piece in sorted(pieces):
        while piece and whole and whole[-1] == (*piece[:-1], Cut(piece[-1].side, upper=False)):
            if not piece[-1].upper:
                return False
            piece = whole.pop()[:-1]
        whole.append(piece)
    return whole == [()]
