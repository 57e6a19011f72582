"""The intervals of the parameter that lie between all the values at which anything can change."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from flint import arb
from gmpy2 import mpq

from ...exact.balls import enclose, precision
from ...exact.enclosure import Enclosure
from ...numerics.boxes import BallVector
from .critical import LEAST_PLACES
from .family import Family


class Cut(NamedTuple):
    """A closed interval of the parameter, in which the equilibria may change."""

    low: mpq
    high: mpq

    @classmethod
    def around(cls, value: arb) -> Cut:
        return cls(*Enclosure.of(value).ends())


def ends_of(family: Family) -> tuple[Cut, Cut]:
    with precision(LEAST_PLACES):
        low, high = (
            Cut(x, x) if isinstance(x, mpq) else Cut.around(enclose(x)) for x in family.span
        )
    return low, high


def is_in_range(family: Family, cut: Cut) -> bool:
    """False proves that it lies outside."""
    first, last = ends_of(family)
    return bool(first.low <= cut.high and cut.low <= last.high)


def may_be_in_question(family: Family, point: BallVector) -> bool:
    """False proves that it lies outside the range or the box."""
    return not any(depth < 0 for depth in _depths(family, point))


def is_in_question(family: Family, point: BallVector) -> bool:
    """True proves that it lies within both."""
    return all(depth >= 0 for depth in _depths(family, point))


def _depths(family: Family, point: BallVector) -> BallVector:
    sides = [*zip(point, family.box or (), strict=False), (point[-1], family.span)]
    with precision(2 * LEAST_PLACES):
        return [d for x, (low, high) in sides for d in (x - enclose(low), enclose(high) - x)]


def merged(cuts: Iterable[Cut]) -> list[Cut]:
    """The same set as disjoint intervals, in rising order."""
    found: list[Cut] = []
    for cut in sorted(cuts):
        if found and cut.low <= found[-1].high:
            found[-1] = Cut(found[-1].low, max(found[-1].high, cut.high))
        else:
            found.append(cut)
    return found


def gaps(family: Family, cuts: Iterable[Cut]) -> list[tuple[Cut, Cut]]:
    """Each open interval of the range that meets no cut, by what bounds it on either side."""
    within = [cut for cut in cuts if is_in_range(family, cut)]
    return list(itertools.pairwise(merged([*ends_of(family), *within])))
