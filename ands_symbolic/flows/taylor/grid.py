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
from gmpy2 import mpz, unpack

from ...numerics.rounding import Floats
from .products import Fixed, halves, pack

GUARD_LIMBS = 2
"""Sums are formed to this many more limbs than are kept."""

_LIMB_BOUND = 0.54
"""c carries leave a limb at most 2^width/2 + 2^(52 - c·width) + 1: below this times 2^width, with
two carries from a width of ``_TWO_CARRIES``, and three for the narrower ``_WIDTHS``."""
_WIDTHS, _TWO_CARRIES = range(22, 16, -1), 19

_LARGEST_SUM = 2**52
"""Half of what a double holds exactly, which leaves room for a carry."""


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
        for width in _WIDTHS:
            grid = cls(width)
            if terms * grid.limbs(bits) * (_LIMB_BOUND * 2**width) ** 2 < _LARGEST_SUM:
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
    """Turns sums of products of limbs into ``columns`` numbers of ``limbs`` limbs.

    Write the sums, divided by 2^width, into ``sums``, and call ``carried``. NumPy's cost for a call
    is most of the time here, so the arrays are made once and a carry is one matrix product.
    """

    def __init__(self, width: int, limbs: int, columns: int) -> None:
        rows, self.limbs, self.base = limbs + GUARD_LIMBS, limbs, 2.0**width
        diagonals, *carries, self._final = _matrices(width, limbs)
        self.diagonals = diagonals
        """Adds the products of limbs l and m, flattened, into row l + m, as ``sums`` wants."""
        stages = np.empty((len(carries) + 1, 2 * rows, columns))
        self.sums: Floats = stages[0, :rows]
        *early, self._last = ((both[:rows], both[rows:], both) for both in stages)
        self._carries = list(zip(early, carries, stages[1:, :rows], strict=True))

    def carried(self) -> Floats:
        """Only the dropping of the guard limbs changes the value."""
        for (sums, whole, both), carry, following in self._carries:
            np.rint(sums, whole)
            carry.dot(both, following)
        sums, whole, both = self._last
        np.rint(sums, whole)
        limbs: Floats = self._final.dot(both)
        return limbs


@functools.lru_cache(maxsize=256)
def _matrices(width: int, limbs: int) -> tuple[Floats, ...]:
    """``Carrier.diagonals``, and then the carries, which act on sums above their whole parts."""
    rows, base = limbs + GUARD_LIMBS, 2.0**width
    pairs = np.add.outer(np.arange(limbs), np.arange(limbs)).ravel()
    carry = np.hstack((np.eye(rows), np.eye(rows, k=1) / base - np.diag(np.arange(rows) > 0)))
    early = [carry] * (1 if width >= _TWO_CARRIES else 2)
    return (np.arange(rows)[:, None] == pairs) / base, *early, carry[:limbs] * base
