"""Products of power series whose coefficients arrive one at a time, in fixed point.

An integer c stands for c·2^-point, and 2^-point is an *ulp*. Python spends more on a call than GMP
on a short multiplication, so many coefficients share one integer, each in a slot of its own.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeAlias

import gmpy2
from gmpy2 import bit_length, f_mod_2exp, mpz, unpack

Fixed: TypeAlias = Any
"""A gmpy2 integer that counts ulps."""

PRODUCT_ERROR = 3
"""Each coefficient of a product lies within this many ulps of the true one."""

_ZERO = mpz(0)


class Products:
    """Makes multipliers for series of ``length`` coefficients.

    The result is right if every coefficient of one factor times every coefficient of the other is
    below 2^room in size. The caller checks that afterwards.

    >>> times = Products(point=8, room=4, length=3).product()
    >>> [int(times((mpz(256), mpz(c)))) for c in (256, 512, 128)]
    [256, 768, 896]
    """

    def __init__(self, point: int, room: int, length: int) -> None:
        self._point, self._length = point, length
        self._slot = slot = 2 * point + room + length.bit_length() + 2
        # Terms with an index below the edge are added in slots as each coefficient arrives. The
        # others are added in square blocks of doubling size (van der Hoeven's relaxed product).
        edge = 128 if point <= 512 else max(10, 24_000 // point)
        self._plan: list[tuple[int | None, Fixed, tuple[int, ...]]] = []
        for k in range(length):
            left = length - k
            shift = k * slot if k < edge and k < left else None
            shorten = left < min(k, edge) and left % 3 == 0
            sizes = (edge << level for level in range(((k + 1) // (2 * edge)).bit_length()))
            due = tuple(size for size in sizes if (k + 1) % size == 0 and left > 1)
            self._plan.append((shift, (mpz(1) << left * slot) - 1 if shorten else None, due))
        self._blocks = any(due for _, _, due in self._plan)

    def product(self) -> Callable[[tuple[Fixed, Fixed]], Fixed]:
        """A function that takes (a_k, b_k) for k = 0, 1, ... and returns (ab)_k."""
        running = self._product()
        next(running)
        return running.send

    def negated_square(self) -> Callable[[Fixed], Fixed]:
        """A function that takes a_k for k = 0, 1, ... and returns -(a²)_k."""
        running = self._square()
        next(running)
        return running.send

    def _product(self) -> Generator[Fixed, tuple[Fixed, Fixed], None]:
        point, slot, blocks = self._point, self._slot, self._blocks
        lowest, wrap, half = _slot_constants(point, slot)
        first = second = sums = _ZERO
        seen_a: list[Fixed] = []
        seen_b: list[Fixed] = []
        ahead = [_ZERO] * self._length if blocks else []
        a, b = yield None
        for shift, mask, due in self._plan:
            if shift is not None:
                second += b << shift
                sums += a * second + b * first
                first += a << shift
            else:
                if mask is not None:
                    first &= mask
                    second &= mask
                sums += a * second + b * first
            c = (sums & lowest) >> point
            sums >>= slot
            if c >= half:
                c -= wrap
            if blocks:
                c += ahead[len(seen_a)] >> point
                seen_a.append(a)
                seen_b.append(b)
                for size in due:
                    self._add_block(ahead, seen_a, seen_b, size, 0)
                    if len(seen_a) > 2 * size:
                        self._add_block(ahead, seen_b, seen_a, size, 0)
            a, b = yield c

    def _square(self) -> Generator[Fixed, Fixed, None]:
        point, slot, blocks = self._point, self._slot, self._blocks
        lowest, wrap, half = _slot_constants(point, slot)
        twice = sums = _ZERO
        seen: list[Fixed] = []
        ahead = [_ZERO] * self._length if blocks else []
        a = yield None
        for shift, mask, due in self._plan:
            if shift is not None:
                placed = a << shift
                twice += placed
                sums += a * twice
                twice += placed
            else:
                if mask is not None:
                    twice &= mask
                sums += a * twice
            c = (sums & lowest) >> point
            sums >>= slot
            if c >= half:
                c -= wrap
            if blocks:
                c += ahead[len(seen)] >> point
                seen.append(a)
                for size in due:
                    self._add_block(ahead, seen, seen, size, int(len(seen) > 2 * size))
            a = yield -c

    def _add_block(
        self, ahead: list[Fixed], a: list[Fixed], b: list[Fixed], size: int, doublings: int
    ) -> None:
        """Add a[size : 2·size] times the last ``size`` of b, at the scale of an ulp squared."""
        start = len(b)
        count = min(2 * size - 1, self._length - start)
        a, b = a[size : size + min(size, count)], b[start - size : start - size + count]
        size_a, size_b = max(map(bit_length, a)), max(map(bit_length, b))
        # Late coefficients are small, so each factor needs few of the other's digits. What is
        # dropped moves a term by less than 2^(negligible + 1), and a sum by less than half an ulp.
        negligible = self._point - self._length.bit_length() - 2
        if size_a + size_b <= negligible:
            return
        drop_a, drop_b = max(0, negligible - size_b), max(0, negligible - size_a)
        slot = size_a - drop_a + size_b - drop_b + size.bit_length() + 2
        slot += -slot % 8
        terms = packed([x >> drop_a for x in a], slot) * packed([x >> drop_b for x in b], slot)
        half, shift = mpz(1) << (slot - 1), drop_a + drop_b + doublings
        biased = unpack(f_mod_2exp(terms + halves(count, slot), count * slot), slot)
        for k, c in enumerate(biased, start):
            ahead[k] += (c - half) << shift


def pack(values: list[Fixed], slot: int) -> Fixed:
    """Σ values[k]·2^(k·slot), for values from 0 to 2^slot - 1."""
    # Given no values, some releases of gmpy2 divide by zero, which kills the process.
    return gmpy2.pack(values, slot) if values else mpz(0)  # noqa: TID251


def packed(values: Sequence[Fixed], slot: int) -> Fixed:
    """Σ values[k]·2^(k·slot), for values of either sign below 2^(slot - 1) in size."""
    half = mpz(1) << (slot - 1)
    return pack([x + half for x in values], slot) - halves(len(values), slot)


def halves(count: int, slot: int) -> Fixed:
    """Half of each slot's range. Adding it makes every slot positive, so that none borrows."""
    return _cached_halves(count, slot) if count * slot < 1 << 17 else _halves(count, slot)


def _halves(count: int, slot: int) -> Fixed:
    return pack([mpz(1) << (slot - 1)] * count, slot)


_cached_halves = functools.lru_cache(maxsize=1024)(_halves)


@functools.lru_cache(maxsize=16)
def _slot_constants(point: int, slot: int) -> tuple[Fixed, Fixed, Fixed]:
    wrap = mpz(1) << (slot - point)
    return (mpz(1) << slot) - 1, wrap, wrap >> 1


@functools.lru_cache(maxsize=16)
def products(point: int, room: int, length: int) -> Products:
    """``Products``, shared between the steps that have the same sizes."""
    return Products(point, room, length)
