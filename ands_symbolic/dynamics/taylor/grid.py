"""Long numbers as columns of short *limbs* in doubles, so that BLAS multiplies them exactly.

A column v stands for Σ v_l·2^(-width·l), where each v_l is a whole number of either sign and v_0 is
the integer part. Doubles add and multiply whole numbers exactly, in any order, while every partial
sum stays below 2^53. ``Grid.for_sums`` chooses the width so that they stay below 2^52.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpz, pack, unpack

from .floats import Floats
from .products import Fixed, halves

GUARD_LIMBS = 2
"""Sums are formed to this many more limbs than are kept."""

_LIMB_BOUND = 0.54
"""Two carries leave a limb at most 2^width/2 + 2^(52 - 2·width) + 1: below this times 2^width."""


@dataclass(frozen=True)
class Grid:
    """
    >>> grid = Grid(20)
    >>> limbs = grid.split([mpz(-3) << 39], 3)
    >>> limbs.ravel().tolist(), grid.join(limbs)
    ([-1.0, -524288.0, 0.0], [mpz(-1649267441664)])
    """

    width: int

    @classmethod
    def for_sums(cls, terms: int, bits: int) -> Grid | None:
        """The widest that can add ``terms`` products of numbers with ``bits`` after the point."""
        for width in (22, 21, 20, 19):
            grid = cls(width)
            if terms * grid.limbs(bits) * (_LIMB_BOUND * 2**width) ** 2 < 2**52:
                return grid
        return None

    def limbs(self, bits: int) -> int:
        """How many hold the integer part and this many bits after the point."""
        return 1 + max(1, -(-bits // self.width))

    def split(self, values: Sequence[Fixed], limbs: int) -> Floats:
        """The columns for integers in units of the last limb, which fit with a bit to spare."""
        width, count = self.width, len(values)
        bias = halves(limbs, width)
        whole = pack([x + bias for x in values], limbs * width)
        data = np.frombuffer(whole.to_bytes(count * limbs * width // 8 + 8, "little"), np.uint8)
        # Each limb lies within the 8 bytes that start at its first byte.
        words = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        starts = np.arange(count * limbs, dtype=np.uint64) * np.uint64(width)
        digits = (words[starts >> np.uint64(3)] >> (starts & np.uint64(7))) & np.uint64(
            2**width - 1
        )
        centred: Floats = digits.reshape(count, limbs).T[::-1] - 2.0 ** (width - 1)
        return np.ascontiguousarray(centred)

    def join(self, columns: Floats) -> list[Fixed]:
        """The inverse of ``split``, for limbs below 2^width."""
        width, limbs = self.width, len(columns)
        # Each limb, made positive, goes to the word of 32 bits in which it starts. A word gets two
        # at most, so their sum is exact in a double, and reaches only into the next word.
        starts = width * np.arange(limbs)[::-1]
        words = 2 * ((limbs * width + 2) // 64 + 1)
        placing = (starts[:, None] // 32 == np.arange(words)) * (1 << starts[:, None] % 32)
        placed = ((columns.T + 2.0**width) @ placing.astype(float)).astype("<u8")
        even, odd = (mpz.from_bytes(placed[:, k::2].tobytes(), "little") for k in (0, 1))
        bias = 2 * halves(limbs, width)
        return [c - bias for c in unpack(even + (odd << 32), 32 * words)]


class Carrier:
    """Turns sums of products of limbs into numbers of ``limbs`` limbs."""

    def __init__(self, width: int, limbs: int) -> None:
        rows, self.limbs, self.base = limbs + GUARD_LIMBS, limbs, 2.0**width
        pairs = np.add.outer(np.arange(limbs), np.arange(limbs)).ravel()
        self.diagonals: Floats = (np.arange(rows)[:, None] == pairs) / self.base
        """Adds the products of limbs l and m, flattened, into row l + m, as ``carried`` wants."""
        self._carry = np.eye(rows, k=1) / self.base - np.diag(np.arange(rows) > 0)

    def carried(self, sums: Floats) -> Floats:
        """From sums divided by 2^width. Only the dropping of the guard limbs changes the value."""
        carry = self._carry
        sums += carry.dot(np.rint(sums))
        sums += carry.dot(np.rint(sums))
        return sums[: self.limbs] * self.base


@functools.lru_cache(maxsize=256)
def carrier(width: int, limbs: int) -> Carrier:
    return Carrier(width, limbs)
