"""Whether two A-NDS fields are within an error on a box. The search and the checker share this."""

from __future__ import annotations

import math
from dataclasses import replace

from flint import arb
from gmpy2 import mpq

from ..exact.balls import enclose, precision, rising
from ..exact.decide import by_value, sign
from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.pacing import paced
from ..exact.points import Box
from ..exact.reading import Vector
from ..exact.real import Scalar, dot, total
from ..model.representation import Representation
from ..numerics.arrays import BallArray, arithmetic, float_below, hull
from ..runtime.budget import spend
from ..runtime.errors import Undecided
from ..runtime.workers import Workers
from .network import Network
from .subdivision import Gap, Supremum, supremum

RESTS_ON = ("IEEE 754 double precision in NumPy, with every rounding error bounded",)

MAX_MERGED = 4_000
"""Units among which near neighbours are sought, which takes quadratic time."""


def plainly_within(gap: Representation, box: Box, error: Scalar) -> bool:
    """Whether |tanh| <= 1 proves the bound on a ``difference``, exactly. False proves nothing.

    This settles what rounding cannot: equal fields, and a gap that is exactly the error.
    """
    try:
        sizes = []
        for linear, (bias, *weights) in paced(zip(gap.linear, gap.rows, strict=True)):
            terms = [
                sorted((c * x for x in side), key=by_value)
                for c, side in zip(linear, box, strict=True)
            ]
            low, high = (bias + total(ends) for ends in zip(*terms, strict=True))
            sizes.append(max(-low, high, key=by_value) + total(sign(w) * w for w in weights))
        return sign(error * error - dot(sizes, sizes)) >= 0
    except Undecided:
        return False


def largest_length(
    gap: Representation,
    box: Box,
    error: Scalar,
    workers: Workers,
) -> Supremum:
    """Try to prove that a ``difference`` is at most ``error`` long on the box."""
    sides, goal = hull(box), float_below(error)
    with arithmetic():
        network, best = Network.of(gap), math.inf
        # Copies of a network that differ by rounding have units in close pairs. Merging those
        # needs no subdivision, and so works in any dimension.
        for within in (0.3, 3e-2, 3e-3, 3e-4, 1e-5, 1e-8) if gap.r <= MAX_MERGED else ():
            spend()
            merged, moved = network.merged(sides, within)
            bound = float((BallArray.exact(merged.size_on(sides)) + moved).upper())
            if bound <= goal:
                return Supremum(bound, sides.mid)
            best = bound if bound < best else best
        found = supremum(Gap(network), sides, goal, workers)
        return replace(found, bound=min(found.bound, best))


def length_beyond(gap: Representation, x: Vector, error: Scalar) -> arb | None:
    """A ball around the length of the field at x, if that is proved to exceed ``error``."""
    for bits in rising(MAX_HOPEFUL_BITS if gap.r <= 20 else 2048, 128):
        with precision(bits):
            values = gap.field_ball([enclose(c) for c in x])
            square, limit = sum((v * v for v in values), arb(0)), enclose(error)
            if square > limit * limit and square.rel_accuracy_bits() > 30:
                return square.sqrt()
            if square < limit * limit:
                break
    return None


def rounded_up(x: float, digits: int = 3) -> mpq:
    """The least decimal of this many digits that is at least the finite float x.

    >>> rounded_up(0.0012341), rounded_up(-1.239)
    (mpq(31,25000), mpq(-123,100))
    """
    unit = mpq(10) ** (math.floor(math.log10(abs(x) or 1)) + 1 - digits)
    return math.ceil(mpq(x) / unit) * unit
