"""The size of the late terms that a product of series leaves out."""

from __future__ import annotations

import numpy as np

from ...numerics.rounding import Exponents

NOTHING = -(1 << 40)
"""The size of an empty sum."""


def tail(a: Exponents, b: Exponents, first: int) -> int:
    """A size for Σ |a_i||b_j| over i + j >= first, the largest over the columns.

    Both have the same length, and ``first`` is that length or one less.

    >>> tail(np.array([[0], [-3], [-6]]), np.array([[0], [-3], [-6]]), 3)
    -7
    """
    return int(column_tails(a, b, first).max(initial=NOTHING))


def column_tails(a: Exponents, b: Exponents, first: int) -> Exponents:
    """``tail`` for each column."""
    length = len(a)
    count = 2 * length - 1 - first
    if not a.size or count <= 0:
        return np.full(a.shape[1], NOTHING)
    # Σ_(j >= i) |b_j| is below their number times the largest, and below 2·max |b_j| 2^(j - i).
    backwards, steps = b[::-1][:count], np.arange(count)[:, None]
    suffixes = np.minimum(
        np.maximum.accumulate(backwards) + (count - 1).bit_length(),
        np.maximum.accumulate(backwards - steps) + steps + 1,
    )
    sizes: Exponents = (a[length - count :] + suffixes).max(axis=0) + (count - 1).bit_length()
    return sizes
