"""Products of series on a ``grid``, for all units at once, one order at a time.

Each function here makes a multiplier. That takes the next coefficients of the two factors, as
limbs by units, with the ``Carrier`` for the result; it returns the sums that the carrier wants.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .floats import Floats
from .grid import GUARD_LIMBS, Carrier

Multiplier: TypeAlias = Callable[[Floats, Floats, Carrier], Floats]


def multiplier(length: int, limbs: int, units: int, *, square: bool) -> Multiplier:
    """For at most ``length`` orders. With ``square``, the factors may differ only in sign."""
    if units >= 150 and limbs <= 13:
        return _across_units(length, limbs, units, square)
    return _by_unit(length, limbs, units)


def _by_unit(length: int, limbs: int, units: int) -> Multiplier:
    """One small matrix product for each unit gives the products of all pairs of limbs."""
    rising, falling = np.empty((2, units, length, limbs))
    rising_rows, falling_rows = rising.transpose(1, 2, 0), falling.transpose(1, 2, 0)
    left, seen = rising.transpose(0, 2, 1), 0

    def convolve(a: Floats, b: Floats, carrier: Carrier) -> Floats:
        nonlocal seen
        count = carrier.limbs
        rising_rows[seen, :count] = a[:count]
        seen += 1
        falling_rows[-seen, :count] = b[:count]
        pairs = left[:, :count, :seen] @ falling[:, -seen:, :count]
        sums: Floats = carrier.diagonals.dot(pairs.reshape(units, -1).T)
        return sums

    return convolve


def _across_units(length: int, limbs: int, units: int, square: bool) -> Multiplier:
    """With many units and few limbs those products are too small for BLAS, and most pairs of limbs
    too small to matter. This takes long rows of units, and one guard limb."""
    rising, falling = np.empty((2, limbs, length, units))
    seen = 0

    def convolve(a: Floats, b: Floats, carrier: Carrier) -> Floats:
        nonlocal seen
        count = carrier.limbs
        rising[:count, seen] = a[:count]
        seen += 1
        falling[:count, -seen] = b[:count]
        # A square has each term twice, but for the middle one.
        terms, middle = ((seen + 1) // 2, seen % 2) if square else (seen, 0)
        left, right = rising[:count, :terms], falling[:count, -seen:][:, :terms]
        if middle:
            left[:, -1] /= 2
        sums = np.zeros((count + GUARD_LIMBS, units))
        for place in range(count + 1):
            used = slice(max(0, place - count + 1), place + 1)
            np.einsum("lku,lku->u", left[used], right[used][::-1], out=sums[place])
        if middle:
            left[:, -1] *= 2
        sums *= (1 + square) / carrier.base
        return sums

    return convolve
