"""How a box is cut, and which method follows a piece."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats
from .carry import Method, variables
from .course import Course
from .polynomials import products, size

MAX_ORDER = 8
MAX_TERMS = 1000
"""Of a basis, whose tables grow like the square of that."""
_MOST_WORK = 800_000
"""Multiplications of coefficients in one step: a few milliseconds."""
_MIDDLE_ORDER = 3
"""It is often enough, and costs little more than a zonotope."""
_STRIDE_WITH_SIGNALS = 0.1
"""A signal's effect is overestimated by about a quarter of the stride."""


class Cut(NamedTuple):
    """The lower or the upper half of a side."""

    side: int
    upper: bool


Piece: TypeAlias = tuple[Cut, ...]
"""A part of a box, by the cuts that lead to it."""


def part(box: BallArray, piece: Piece) -> BallArray:
    """Balls around a piece. The two halves of a piece cover it, whatever the rounding."""
    for side, upper in piece:
        half = np.where(np.arange(len(box)) == side, box.rad / 2, 0.0)
        moved = BallArray(box.mid, box.rad - half) + (half if upper else -half)
        box = BallArray(moved.mid, np.where(half > 0, moved.rad, box.rad))
    return box


def halves(piece: Piece, influence: Floats) -> tuple[Piece, Piece]:
    """Across the side that causes most of the piece's width."""
    cuts = np.bincount(np.array([cut.side for cut in piece], int), minlength=len(influence))
    side = int(np.argmax(np.ldexp(influence, -cuts)))
    return (*piece, Cut(side, upper=False)), (*piece, Cut(side, upper=True))


def methods(course: Course, box: BallArray) -> list[Method]:
    """From a zonotope up to the highest order that is cheap for these many sides and units."""
    count = variables(box)
    units = max(phase.program.units for phase in course.phases) + 1
    cheap = [
        q
        for q in range(2, MAX_ORDER + 1)
        if count
        and size(count, q, q + 2) <= MAX_TERMS
        and products(count, q, q + 2) * units * (q + 2) <= _MOST_WORK
    ]
    orders = [_MIDDLE_ORDER] * (_MIDDLE_ORDER + 2 in cheap) + cheap[-1:]
    found = [Method(), *(Method(q, q + 2 + (q < cheap[-1])) for q in orders)]
    return (
        [replace(m, stride=_STRIDE_WITH_SIGNALS) for m in found] if course.signals.any() else found
    )


def low_order(course: Course, box: BallArray, order: int) -> Method:
    """The best method whose degree is at most ``order``, which is 2 or more."""
    best = methods(course, box)[-1]
    return Method(min(best.order, order - 1), min(best.degree, order))
