"""Boxes as lists of Arb balls, one for each side."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from flint import arb, arb_mat

BallVector: TypeAlias = list[arb]

_PRINT_BITS = 8
"""Beyond the digits asked for, so that rounding them in print costs none."""


def column(entries: Sequence[arb]) -> arb_mat:
    return arb_mat(len(entries), 1, entries)


def identity(n: int) -> arb_mat:
    return arb_mat(n, n, [int(i == j) for i in range(n) for j in range(n)])


def finite(balls: Iterable[arb]) -> bool:
    return all(map(arb.is_finite, balls))


def inside(inner: BallVector, outer: BallVector) -> bool:
    return all(b.is_finite() and b.contains(a) for a, b in zip(inner, outer, strict=True))


def overlap(first: BallVector, second: BallVector) -> bool:
    """False proves that the boxes are disjoint."""
    return all(map(arb.overlaps, first, second))


def cube(centre: BallVector, radius: arb) -> BallVector:
    return [arb(x.mid(), radius.upper()) for x in centre]


def magnitude(balls: Iterable[arb]) -> float:
    """About log2 of the largest of these finite balls, also far outside the range of floats."""
    sizes = (x.abs_upper().man_exp() for x in balls)
    return max((int(e) + m.bit_length() for m, e in sizes if m), default=-math.inf)


def width(box: BallVector) -> float:
    """About log2 of the largest radius."""
    return magnitude(x.rad() for x in box)


def places(digits: int) -> int:
    """Binary places that give this many decimal ones, with room for rounding them in print."""
    return math.ceil(digits * math.log2(10)) + _PRINT_BITS


def halves(box: BallVector, axis: int) -> list[BallVector]:
    x, half = box[axis].mid(), box[axis].rad() / 2
    return [[*box[:axis], x + side * half + arb(0, half), *box[axis + 1 :]] for side in (-1, 1)]


def merged(boxes: list[BallVector], most: int = 12) -> list[BallVector]:
    """At most ``most`` boxes that cover these: the hulls of groups that lie close together."""
    hulls: list[BallVector] = []
    for box in sorted(boxes, key=lambda box: box[0].mid()):
        while near := [k for k, hull in enumerate(hulls) if overlap(box, _doubled(hull))]:
            box = list(map(arb.union, box, hulls.pop(near[0])))
        if len(hulls) == most:
            box = list(map(arb.union, box, hulls.pop()))
        hulls.append(box)
    return hulls


def _doubled(box: BallVector) -> BallVector:
    return [x + arb(0, x.rad()) for x in box]
