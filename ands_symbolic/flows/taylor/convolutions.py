"""Products of series on a ``grid``, for all units at once, one order at a time."""

from __future__ import annotations

import numpy as np

from ...numerics.rounding import Floats
from .grid import Carrier

_MANY_UNITS, _FEW_LIMBS = 150, 13
"""Then a matrix product for each unit is too small for BLAS."""


class Convolution:
    """The product of two series of at most ``length`` coefficients, each as limbs by units.

    With ``square``, the two may differ only in sign, and half of the work is saved.
    """

    def __init__(self, length: int, limbs: int, units: int, *, square: bool) -> None:
        self._seen, self._square = 0, square
        self._across = units >= _MANY_UNITS and limbs <= _FEW_LIMBS
        # Either way the axes are order, limb and unit; only their order in memory differs.
        self._rising, self._falling = (
            np.empty((2, limbs, length, units)).transpose(0, 2, 1, 3)
            if self._across
            else np.empty((2, units, length, limbs)).transpose(0, 2, 3, 1)
        )

    def following(self, a: Floats, b: Floats, carrier: Carrier) -> Floats:
        """Take the next coefficients, and give that of the product."""
        count, seen = carrier.limbs, self._seen + 1
        self._seen = seen
        # A square has each term twice, but for the middle one.
        terms, middle = ((seen + 1) // 2, seen % 2) if self._square else (seen, 0)
        rising, falling = self._rising, self._falling
        rising[seen - 1, :count], falling[-seen, :count] = a[:count], b[:count]
        first = len(falling) - seen
        left, right = rising[:terms, :count], falling[first : first + terms, :count]
        if middle:
            left[-1] /= 2
        (_across_units if self._across else _by_unit)(left, right, carrier)
        if middle:
            left[-1] *= 2
        if self._square:
            carrier.sums *= 2
        return carrier.carried()


def _by_unit(left: Floats, right: Floats, carrier: Carrier) -> None:
    """One matrix product for each unit gives the products of all pairs of limbs."""
    pairs = left.T @ right.transpose(2, 0, 1)
    carrier.diagonals.dot(pairs.reshape(len(pairs), -1).T, carrier.sums)


def _across_units(left: Floats, right: Floats, carrier: Carrier) -> None:
    """Long rows of units, and only the pairs of limbs that reach the first guard limb."""
    count, sums = carrier.limbs, carrier.sums
    sums[count + 1 :] = 0
    for place in range(count + 1):
        used = slice(max(0, place - count + 1), place + 1)
        np.einsum("klu,klu->u", left[:, used], right[:, used][:, ::-1], out=sums[place])
    sums *= 1 / carrier.base
