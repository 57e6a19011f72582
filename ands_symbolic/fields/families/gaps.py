"""The intervals of the parameter that lie between all the values at which anything can change."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import arb
from gmpy2 import mpq

from ...exact.balls import enclose, precision
from ...exact.enclosure import Enclosure
from ...numerics.boxes import BallVector
from .critical import LEAST_PLACES, CriticalPoint
from .family import FieldFamily


class RangeCut(NamedTuple):
    """A closed interval of the parameter, in which the equilibria may change."""

    low: mpq
    high: mpq

    @classmethod
    def around(cls, value: arb) -> RangeCut:
        return cls(*Enclosure.of(value).ends())

    def meets(self, other: RangeCut) -> bool:
        return bool(self.low <= other.high and other.low <= self.high)


def ends_of(family: FieldFamily) -> tuple[RangeCut, RangeCut]:
    with precision(LEAST_PLACES):
        low, high = (
            RangeCut(x, x) if isinstance(x, mpq) else RangeCut.around(enclose(x))
            for x in family.span
        )
    return low, high


def is_in_range(family: FieldFamily, cut: RangeCut) -> bool:
    """False proves that it lies outside."""
    first, last = ends_of(family)
    return cut.meets(RangeCut(first.low, last.high))


def may_be_in_question(family: FieldFamily, point: BallVector) -> bool:
    """False proves that it lies outside the range or the box."""
    return not any(depth < 0 for depth in _depths(family, point))


def is_in_question(family: FieldFamily, point: BallVector) -> bool:
    """True proves that it lies within both."""
    return all(depth >= 0 for depth in _depths(family, point))


def _depths(family: FieldFamily, point: BallVector) -> BallVector:
    sides = [*zip(point, family.box or (), strict=False), (point[-1], family.span)]
    with precision(2 * LEAST_PLACES):
        return [d for x, (low, high) in sides for d in (x - enclose(low), enclose(high) - x)]


def merged(cuts: Iterable[RangeCut]) -> list[RangeCut]:
    """The same set as disjoint intervals, in rising order."""
    found: list[RangeCut] = []
    for cut in sorted(cuts):
        if found and cut.low <= found[-1].high:
            found[-1] = RangeCut(found[-1].low, max(found[-1].high, cut.high))
        else:
            found.append(cut)
    return found


class RangeGap(NamedTuple):
    """An open interval of the range that meets no cut, by what bounds it on either side."""

    before: RangeCut
    after: RangeCut
    gained: Counter[int]
    """The sum of the jumps since the first gap of its run."""

    def holds(self, value: mpq) -> bool:
        return bool(self.before.high < value < self.after.low)


def runs(
    family: FieldFamily, points: Sequence[CriticalPoint], others: Iterable[RangeCut]
) -> list[list[RangeGap]]:
    """All the gaps, in *runs* that are parted only by points whose jumps are known.

    ``points`` are all the critical points whose parameter is in none of the ``others``.
    """
    jumps, barriers = [], list(others)
    for point in points:
        cut = RangeCut.around(point.point[-1])
        if point.jump is not None and is_in_question(family, point.point):
            jumps.append((cut, point.jump))
        else:
            barriers.append(cut)
    within = [cut for cut in (*barriers, *(cut for cut, _ in jumps)) if is_in_range(family, cut)]
    found: list[list[RangeGap]] = []
    for before, after in itertools.pairwise(merged([*ends_of(family), *within])):
        if not found or any(map(before.meets, barriers)):
            found.append([RangeGap(before, after, Counter())])
            continue
        gained = found[-1][-1].gained.copy()
        for cut, jump in jumps:
            if before.meets(cut):
                gained.update(jump)
        found[-1].append(RangeGap(before, after, gained))
    return found


def counts(run: Sequence[RangeGap], sampled: RangeGap, unstable: Sequence[int]) -> list[list[int]]:
    """In each gap, the unstable directions of each equilibrium, given those in one of the gaps."""
    first = Counter(unstable)
    first.subtract(sampled.gained)
    return [sorted((first + gap.gained).elements()) for gap in run]
