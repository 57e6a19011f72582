"""Matrices of exact weights, as they act on integers, on limbs and on floats."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import mul

import numpy as np
from gmpy2 import bit_length, lcm, mpq, mpz, unpack

from ...exact.balls import tight_ball, to_mpq
from ...exact.pacing import paced
from ...exact.real import Real, Scalar
from ...numerics.rounding import Floats
from ...runtime.errors import TooLarge
from .grid import Grid
from .products import Fixed, halves, packed

MAP_ERROR = 2
"""Each entry of a matrix times a vector lies within this many ulps of the true one."""

MAX_WEIGHT_BITS = 100
"""Weights and steps stay below 2 to this power, which keeps the float bounds in range."""


_SIZE_STEP, _KEPT_MAPS = 32, 4
"""Sizes are rounded up to a multiple of the first, so that a few maps serve all the steps."""

_SPLIT_AT_ONCE = 1 << 15
"""Weights that are cut into limbs between two looks at the budget."""

_FLOAT_BITS = 560
"""An irrational weight is taken to this many bits before it is rounded to a float."""


class FixedMap:
    """A matrix, given by its columns, that multiplies vectors of integers.

    The result is right if each entry of the vector, times the numerator, is below 2^size in size.
    The caller checks that afterwards. A vector that is too short is continued by zeros.

    >>> FixedMap([[mpq(1, 2), mpq(-3)]], size=16).apply([mpz(100)], 2, 5)
    [mpz(20), mpz(-120)]
    """

    def __init__(self, columns: Sequence[Sequence[Scalar]], size: int) -> None:
        rows = len(columns[0])
        size += len(columns).bit_length()
        denominator = common_denominator(columns, size)
        entries = [[nearest_multiple(x, denominator) for x in column] for column in paced(columns)]
        slot = size + max(map(bit_length, chain(*entries)), default=0) + 2
        self.apply = _applier([packed(c, slot) for c in paced(entries)], rows, slot, denominator)
        """Takes a vector, a numerator and a denominator; gives their product with the matrix."""


class FixedMaps:
    """Gives the ``FixedMap`` of one matrix for at least a size, and keeps the last few."""

    def __init__(self, columns: Sequence[Sequence[Scalar]]) -> None:
        self._columns, self._kept = columns, dict[int, FixedMap]()

    def __call__(self, size: int) -> FixedMap:
        size += -size % _SIZE_STEP
        if size not in self._kept:
            if len(self._kept) > _KEPT_MAPS:
                self._kept.clear()
            self._kept[size] = FixedMap(self._columns, size)
        return self._kept[size]


def _applier(
    columns: list[Fixed], rows: int, slot: int, common: Fixed
) -> Callable[[Sequence[Fixed], int, int], list[Fixed]]:
    half = mpz(1) << (slot - 1)
    bias, top = halves(rows, slot), mpz(1) << rows * slot
    every = top - 1

    def apply(vector: Sequence[Fixed], numerator: int, denominator: int) -> list[Fixed]:
        # The mask and the top bit keep the number of slots right even if one overflows.
        slots = unpack((sum(map(mul, vector, columns)) * numerator + bias) & every | top, slot)
        slots.pop()
        divisor = common * denominator
        return [(c - half) // divisor for c in slots]

    return apply


def split_columns(
    columns: Sequence[Sequence[Scalar]], factor: mpq, grid: Grid, count: int
) -> Floats:
    """The entries times the factor, within a unit of the last limb; final zero limbs left off."""
    if not columns:
        return np.zeros(0)
    top, bottom = factor.numerator << grid.width * count, factor.denominator
    values = [nearest_multiple(x, top) // bottom if x else 0 for x in _entries(columns)]
    starts = paced(range(0, len(values), _SPLIT_AT_ONCE))
    limbs = np.hstack(
        [grid.split(values[k : k + _SPLIT_AT_ONCE], count + 1)[:count] for k in starts]
    )
    used = 1 + np.flatnonzero(limbs.any(axis=1)).max(initial=0)
    return limbs[:used].reshape(used, len(columns), -1).copy()


def _entries(columns: Sequence[Sequence[Scalar]]) -> Iterator[Scalar]:
    return chain.from_iterable(paced(columns))


def common_denominator(columns: Sequence[Sequence[Scalar]], size: int) -> Fixed:
    """One that makes all entries whole if there is a short one, and otherwise 2^(size + 1)."""
    common, rounded = mpz(1), mpz(2) << size
    for x in _entries(columns):
        if isinstance(x, Real) or (common := lcm(common, x.denominator)) > rounded:
            return rounded
    return common


def nearest_multiple(x: Scalar, factor: Fixed) -> Fixed:
    """An integer within 2 of x·factor; that number itself if it is whole and x is rational."""
    x = _rational(x, bit_length(factor))
    return x.numerator * factor // x.denominator


def _rational(x: Scalar, bits: int) -> mpq:
    """A rational number within 2^-bits of x."""
    return to_mpq(tight_ball(x, bits)) if isinstance(x, Real) else x


def float_columns(columns: Sequence[Sequence[Scalar]], rows: int) -> Floats:
    values = [_rational(x, _FLOAT_BITS) for x in _entries(columns)]
    if max(map(abs, values), default=0) >= 2**MAX_WEIGHT_BITS:
        raise TooLarge(
            f"a weight or 1/tau is above 1e{math.floor(MAX_WEIGHT_BITS * math.log10(2))}; "
            "rescale the states or the time"
        )
    return np.array(list(map(float, values))).reshape(len(columns), rows)
