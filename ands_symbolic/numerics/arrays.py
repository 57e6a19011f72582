"""Ball arithmetic on NumPy arrays, so that one matrix product serves all units in all cells.

The contract is Arb's: the result contains the true value. It rests on IEEE 754 doubles alone,
through the bounds of ``rounding``.

A ball that overflowed or is undefined has a radius of inf or NaN. So ask "is it at most?", and
never negate the answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from gmpy2 import mpq

from ..exact.balls import enclose, precision
from ..exact.pacing import paced
from ..exact.points import Box
from ..exact.real import Scalar
from .rounding import EPSILON, Floats, slack, square_root, upward

Operand: TypeAlias = "BallArray | Floats | float"

_WORKING_BITS = 128
"""Arb's precision for a value that becomes a double: its own error is then negligible."""

HUGE = 2.0**1000
"""Finite, with room for a few more operations."""


@contextmanager
def arithmetic() -> Iterator[None]:
    """Where balls are computed: overflow shows in the radius, and Arb has a fixed precision."""
    with np.errstate(all="ignore"), precision(_WORKING_BITS):
        yield


@dataclass(frozen=True, slots=True, eq=False)
class BallArray:
    """Real numbers, each within ``rad`` of ``mid``. A float operand stands for itself exactly.

    >>> third = BallArray.exact(np.array([3.0])).inverse()
    >>> bool((third * 3 - 1).magnitude() < 1e-14)
    True
    """

    mid: Floats
    rad: Floats

    __array_ufunc__ = None  # so that array * balls comes here

    @classmethod
    def exact(cls, x: Operand) -> BallArray:
        if isinstance(x, BallArray):
            return x
        mid = np.asarray(x, dtype=np.float64)
        return cls(mid, np.abs(mid * 0.0))

    @classmethod
    def between(cls, low: Floats, high: Floats) -> BallArray:
        mid = low / 2 + high / 2
        return cls(mid, upward(np.maximum(high - mid, mid - low)))

    @classmethod
    def of_arb(cls, balls: Sequence[arb]) -> BallArray:
        mid = np.array([float(x.mid()) for x in balls])
        return cls._rounded(mid, np.array([float(x.rad()) for x in balls]))

    @classmethod
    def of_scalars(cls, values: Any) -> BallArray:
        """Exact numbers without parameters, in nested sequences."""
        entries = np.array(values, dtype=object)
        if set(map(type, entries.flat)) <= {mpq}:
            with suppress(OverflowError):  # Python rounds a quotient of integers correctly
                mid = [int(x.numerator) / int(x.denominator) for x in paced(entries.flat, 1)]
                return cls._rounded(np.reshape(mid, entries.shape), np.zeros(entries.shape))
        with precision(2 * _WORKING_BITS):
            return cls.of_arb([enclose(x) for x in paced(entries.flat, 10)]).reshape(*entries.shape)

    @classmethod
    def joined(cls, parts: Sequence[BallArray], axis: int = 0) -> BallArray:
        mids, rads = [part.mid for part in parts], [part.rad for part in parts]
        return cls(np.concatenate(mids, axis), np.concatenate(rads, axis))

    @classmethod
    def _rounded(cls, mid: Floats, rad: Floats) -> BallArray:
        """For a midpoint that was rounded once."""
        return cls(mid, upward(rad + np.abs(mid) * EPSILON))

    @classmethod
    def _added(cls, mid: Floats, rad: Floats, terms: int) -> BallArray:
        """For a midpoint that is a sum, which may overflow although its error bound does not."""
        return cls(mid, upward(rad + mid * 0.0, terms))

    def in_arb(self) -> list[arb]:
        """All entries in one list. Arb may round a radius up."""
        return list(map(arb, self.mid.ravel().tolist(), self.rad.ravel().tolist()))

    def rearranged(self, move: Callable[[Floats], Floats]) -> BallArray:
        """The result of a function that only moves, repeats or omits entries, or adds zeros."""
        return BallArray(move(self.mid), move(self.rad))

    def __getitem__(self, index: Any) -> BallArray:
        return BallArray(self.mid[index], self.rad[index])

    def __len__(self) -> int:
        return len(self.mid)

    def reshape(self, *shape: int) -> BallArray:
        return BallArray(self.mid.reshape(shape), self.rad.reshape(shape))

    @property
    def T(self) -> BallArray:
        """With the last two axes swapped."""
        return BallArray(self.mid.mT, self.rad.mT)

    def __neg__(self) -> BallArray:
        return BallArray(-self.mid, self.rad)

    def __add__(self, other: Operand) -> BallArray:
        other = BallArray.exact(other)
        return BallArray._rounded(self.mid + other.mid, self.rad + other.rad)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> BallArray:
        return self + -other

    def __rsub__(self, other: Operand) -> BallArray:
        return -self + other

    def __mul__(self, other: Operand) -> BallArray:
        other = BallArray.exact(other)
        size = np.abs(other.mid) + other.rad
        return BallArray._rounded(
            self.mid * other.mid, np.abs(self.mid) * other.rad + self.rad * size
        )

    __rmul__ = __mul__

    def __matmul__(self, other: Operand) -> BallArray:
        other = BallArray.exact(other)
        terms, size = self.mid.shape[-1], np.abs(other.mid)
        rad = np.abs(self.mid) @ upward(other.rad + slack(terms) * size)
        rad = rad + self.rad @ upward(size + other.rad)
        return BallArray._added(self.mid @ other.mid, rad, 2 * terms)

    def inverse(self) -> BallArray:
        """1/x; undefined for a ball that may hold 0."""
        low, high = self.lower(), self.upper()
        apart = np.where(((low > 0) | (high < 0)) & np.isfinite(high - low), 1.0, np.nan)
        ends = [BallArray._rounded(apart / end, np.zeros_like(end)) for end in (high, low)]
        return BallArray.between(ends[0].lower(), ends[1].upper())

    def sum(self, axis: int) -> BallArray:
        return self.summed(lambda x: x.sum(axis), self.mid.shape[axis])

    def summed(self, add: Callable[[Floats], Floats], terms: int) -> BallArray:
        """The result of a function whose entries are plain sums of at most this many terms."""
        return BallArray._added(
            add(self.mid), add(self.rad + slack(terms) * np.abs(self.mid)), terms
        )

    def widened(self, by: Floats | float) -> BallArray:
        rad = upward(self.rad + by)
        return BallArray(np.broadcast_to(self.mid, rad.shape), rad)

    def upper(self) -> Floats:
        result: Floats = self.mid + upward(self.rad + np.abs(self.mid) * (2 * EPSILON))
        return result

    def lower(self) -> Floats:
        return -(-self).upper()

    def magnitude(self) -> Floats:
        """At least |x|."""
        return upward(np.abs(self.mid) + self.rad)

    def clearance(self) -> Floats:
        """At most |x|, and not negative."""
        return np.maximum(BallArray(np.abs(self.mid), self.rad).lower(), 0.0)

    def total(self, axis: int) -> Floats:
        """At least Σ|x| along an axis."""
        return upward(self.magnitude().sum(axis), self.mid.shape[axis])

    def norm(self, axis: int) -> Floats:
        """At least the Euclidean norm along an axis."""
        return square_root(upward(np.square(self.magnitude()).sum(axis), self.mid.shape[axis]))


def hull(box: Box) -> BallArray:
    """Balls that contain the sides of a box."""
    with arithmetic():
        ends = BallArray.of_scalars(box)
        return BallArray.between(ends[:, 0].lower(), ends[:, 1].upper())


def float_below(x: Scalar) -> float:
    """A finite float that is at most x, and close to it if x is of ordinary size."""
    with np.errstate(all="ignore"):
        low = float(BallArray.of_scalars([x]).lower()[0])
    return low if np.isfinite(low) else HUGE if isinstance(x, mpq) and x > 0 else -np.inf
