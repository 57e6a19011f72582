"""A set of errors under a ball matrix, coordinate by coordinate: (S8) of docs/methods/stiff.md.

In a fast jump one error is 1/τ times another. ``Spread.carried`` adds a ball, which would put a
share of the large error into the small one for good.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from flint import arb

from ...exact.balls import two_to
from ...numerics.arrays import BallArray
from ...numerics.rounding import TINY, UP, Floats, above, slack, upward
from ..taylor.spread import LEAST_GROWTH, MOST_SHRINKING, Length, Spread


def bounds(matrix: Floats, spread: Spread, extra: Sequence[arb]) -> list[arb]:
    """At least matrix·|e| + |extra|, for each e in the set. The matrix has no negative entry."""
    unit, carried = two_to(int(spread.exponent)), upward(matrix @ spread.half_widths(), len(matrix))
    return [(unit * a + abs(b)).abs_upper() for a, b in zip(carried.tolist(), extra, strict=True)]


def image(matrix: BallArray, spread: Spread, extra: Sequence[arb]) -> Spread:
    """Holds M e + w, for each M in the matrix, e in the set and w with |w_i| <= |extra_i|."""
    n, old = len(matrix), int(spread.exponent)
    # The second term is for the rounding of the frame.
    missed = bounds(upward(matrix.rad + slack(n) * np.abs(matrix.mid)), spread, extra)
    grown = math.frexp(float((np.abs(matrix.mid) @ spread.half_widths()).max()))[1]
    exponent = max(old + max(grown, -MOST_SHRINKING), *(int(Length.of(w).size) for w in missed))
    # The set is convex and symmetric, so shrinking it too little is safe.
    m = np.ldexp(matrix.mid, max(old - exponent, -2 * MOST_SHRINKING))
    box = n * np.array([above(w * two_to(-exponent)) + TINY for w in missed]) ** 2
    shape = m @ spread.shape @ m.T
    rounding = n * slack(2 * n + 4) * (np.abs(m) @ np.sqrt(spread.shape.diagonal())) ** 2
    grow = 1 + LEAST_GROWTH + math.sqrt(box.sum() / (abs(shape.trace()) + rounding.sum() + TINY))
    shape = (shape + shape.T) * (grow / 2) + np.diag(
        (rounding + box / (grow - 1) + TINY) * grow * UP
    )
    return Spread(shape, None if spread.frame is None else m @ spread.frame, exponent)
