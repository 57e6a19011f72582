"""Ball arithmetic on NumPy arrays, so that one matrix product serves all units in all cells.

The contract is Arb's: the result contains the true value. It rests on IEEE 754 doubles alone. Each
of + - * / and sqrt errs by a relative 2^-52 at most, or by 2^-1022 on underflow; so a sum of k
products, in any order and fused or not, errs by at most (k + 1)·2^-52 times the sum of their
magnitudes, plus underflow. ``_slack(k)`` is over twice that, and ``TINY`` dwarfs any underflow.
Radii are sums and products of non-negative numbers, and are enlarged in the same way.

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
from numpy.typing import NDArray

from ..exact.balls import enclose, precision
from ..exact.pacing import paced
from ..exact.real import Scalar

Floats: TypeAlias = NDArray[np.float64]
Operand: TypeAlias = "Balls | Floats | float"

TINY = 2.0**-400


@contextmanager
def arithmetic() -> Iterator[None]:
    """Where balls are computed: overflow shows in the radius, and Arb has a fixed precision."""
    with np.errstate(all="ignore"), precision(128):
        yield


def _slack(terms: int) -> float:
    return (terms + 3) * 2.0**-51


def _up(x: Any, terms: int = 1) -> Floats:
    """At least the true value of a non-negative sum of this many products, computed as x."""
    result: Floats = x * (1 + _slack(terms)) + TINY
    return result


@dataclass(frozen=True, slots=True, eq=False)
class Balls:
    """Real numbers, each within ``rad`` of ``mid``. A float operand stands for itself exactly.

    >>> third = Balls.exact(np.array([3.0])).inverse()
    >>> bool((third * 3 - 1).magnitude() < 1e-14)
    True
    """

    mid: Floats
    rad: Floats

    __array_ufunc__ = None  # so that array * balls comes here

    @classmethod
    def exact(cls, x: Operand) -> Balls:
        if isinstance(x, Balls):
            return x
        mid = np.asarray(x, dtype=np.float64)
        return cls(mid, np.abs(mid * 0.0))

    @classmethod
    def between(cls, low: Floats, high: Floats) -> Balls:
        mid = low / 2 + high / 2
        return cls(mid, _up(np.maximum(high - mid, mid - low)))

    @classmethod
    def of_arb(cls, balls: Sequence[arb]) -> Balls:
        mid = np.array([float(x.mid()) for x in balls])
        return cls._rounded(mid, np.array([float(x.rad()) for x in balls]))

    @classmethod
    def of_scalars(cls, values: Any) -> Balls:
        """Exact numbers without parameters, in nested sequences."""
        entries = np.array(values, dtype=object)
        if set(map(type, entries.flat)) <= {mpq}:
            with suppress(OverflowError):  # Python rounds a quotient of integers correctly
                mid = [int(x.numerator) / int(x.denominator) for x in paced(entries.flat, 1)]
                return cls._rounded(np.reshape(mid, entries.shape), np.zeros(entries.shape))
        with precision(256):
            return cls.of_arb([enclose(x) for x in paced(entries.flat, 10)]).reshape(*entries.shape)

    @classmethod
    def joined(cls, parts: Sequence[Balls], axis: int = 0) -> Balls:
        mids, rads = [part.mid for part in parts], [part.rad for part in parts]
        return cls(np.concatenate(mids, axis), np.concatenate(rads, axis))

    @classmethod
    def _rounded(cls, mid: Floats, rad: Floats) -> Balls:
        """For a midpoint that was rounded once."""
        return cls(mid, _up(rad + np.abs(mid) * 2.0**-52))

    @classmethod
    def _added(cls, mid: Floats, rad: Floats, terms: int) -> Balls:
        """For a midpoint that is a sum, which may overflow although its error bound does not."""
        return cls(mid, _up(rad + mid * 0.0, terms))

    def rearranged(self, move: Callable[[Floats], Floats]) -> Balls:
        """The result of a function that only moves, repeats or omits entries, or adds zeros."""
        return Balls(move(self.mid), move(self.rad))

    def __getitem__(self, index: Any) -> Balls:
        return Balls(self.mid[index], self.rad[index])

    def __len__(self) -> int:
        return len(self.mid)

    def reshape(self, *shape: int) -> Balls:
        return Balls(self.mid.reshape(shape), self.rad.reshape(shape))

    @property
    def T(self) -> Balls:
        """With the last two axes swapped."""
        return Balls(self.mid.mT, self.rad.mT)

    def __neg__(self) -> Balls:
        return Balls(-self.mid, self.rad)

    def __add__(self, other: Operand) -> Balls:
        other = Balls.exact(other)
        return Balls._rounded(self.mid + other.mid, self.rad + other.rad)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> Balls:
        return self + -other

    def __rsub__(self, other: Operand) -> Balls:
        return -self + other

    def __mul__(self, other: Operand) -> Balls:
        other = Balls.exact(other)
        size = np.abs(other.mid) + other.rad
        return Balls._rounded(self.mid * other.mid, np.abs(self.mid) * other.rad + self.rad * size)

    __rmul__ = __mul__

    def __matmul__(self, other: Operand) -> Balls:
        other = Balls.exact(other)
        terms, size = self.mid.shape[-1], np.abs(other.mid)
        rad = np.abs(self.mid) @ _up(other.rad + _slack(terms) * size)
        rad = rad + self.rad @ _up(size + other.rad)
        return Balls._added(self.mid @ other.mid, rad, 2 * terms)

    def inverse(self) -> Balls:
        """1/x; undefined for a ball that may hold 0."""
        low, high = self.lower(), self.upper()
        apart = np.where(((low > 0) | (high < 0)) & np.isfinite(high - low), 1.0, np.nan)
        ends = [Balls._rounded(apart / end, np.zeros_like(end)) for end in (high, low)]
        return Balls.between(ends[0].lower(), ends[1].upper())

    def sum(self, axis: int) -> Balls:
        return self.summed(lambda x: x.sum(axis), self.mid.shape[axis])

    def summed(self, add: Callable[[Floats], Floats], terms: int) -> Balls:
        """The result of a function whose entries are plain sums of at most this many terms."""
        return Balls._added(add(self.mid), add(self.rad + _slack(terms) * np.abs(self.mid)), terms)

    def widened(self, by: Floats | float) -> Balls:
        rad = _up(self.rad + by)
        return Balls(np.broadcast_to(self.mid, rad.shape), rad)

    def upper(self) -> Floats:
        result: Floats = self.mid + _up(self.rad + np.abs(self.mid) * 2.0**-51)
        return result

    def lower(self) -> Floats:
        return -(-self).upper()

    def magnitude(self) -> Floats:
        """At least |x|."""
        return _up(np.abs(self.mid) + self.rad)

    def clearance(self) -> Floats:
        """At most |x|, and not negative."""
        return np.maximum(Balls(np.abs(self.mid), self.rad).lower(), 0.0)

    def total(self, axis: int) -> Floats:
        """At least Σ|x| along an axis."""
        return _up(self.magnitude().sum(axis), self.mid.shape[axis])

    def norm(self, axis: int) -> Floats:
        """At least the Euclidean norm along an axis."""
        return square_root(_up(np.square(self.magnitude()).sum(axis), self.mid.shape[axis]))


def square_root(x: Floats) -> Floats:
    """At least the square root."""
    return _up(np.sqrt(x))


def float_below(x: Scalar) -> float:
    """A finite float that is at most x, and close to it if x is of ordinary size."""
    with np.errstate(all="ignore"):
        low = float(Balls.of_scalars([x]).lower()[0])
    return low if np.isfinite(low) else 2.0**1000 if isinstance(x, mpq) and x > 0 else -np.inf
