"""Bounds on the length of a network's field that need no subdivision, and so suit any dimension.

Copies of a network that differ by rounding have units in close pairs, which nearly cancel in their
difference once they are merged. No step writes out the zeros of a sparse network.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..exact.pacing import paced
from ..exact.real import Scalar
from ..exact.vectors import Matrix, Vector, added, has_sparse, nonzeros, row_cost, transposed
from ..model.activations import TANH
from ..numerics.arrays import BallArray
from ..numerics.rounding import Floats
from .matrices import Matrices

MAX_MERGED = 4_000
"""Units among which near neighbours are sought, which takes quadratic time."""

_MERGING_DISTANCES = (0.3, 3e-2, 3e-3, 3e-4, 1e-5, 1e-8)
"""Between the arguments of units that count as neighbours, tried in turn."""

_MOST_WRITTEN_OUT = 4_000_000
"""Entries of a sparse A, zeros included, up to which units on different states are compared."""


class Merge(NamedTuple):
    """The unit is given ``sign`` times the argument of its ``leader``."""

    unit: int
    leader: int
    sign: int


def coarse_bounds(field: Matrices, box: BallArray) -> Iterator[float]:
    """Bounds on the field's length on the box, each from other merges."""
    if field.g.range is None:
        return
    tried = None
    for merges in _choices(field.arguments, box) if field.g == TANH else ():
        if merges != tried:
            yield merged_bound(field, box, tried := merges)
    if tried != []:
        yield merged_bound(field, box, [])


def merged_bound(field: Matrices, box: BallArray, merges: Sequence[Merge]) -> float:
    """A bound for any merges of tanh units in which no leader is itself merged, or for none.

    tanh is odd and 1-Lipschitz. So w·tanh(u) is ±w·tanh(v) + w·t, where |t| <= |u ∓ v|.
    """
    linear, bias, outgoing, arguments, g = field
    kept = dict(enumerate(outgoing))
    moved, gaps = [], []
    for unit, leader, sign in paced(merges, cost=4 * len(bias)):
        moved.append(kept.pop(unit))
        kept[leader] = added(kept[leader], moved[-1], sign)
        gaps.append(added(arguments[unit], arguments[leader], -sign))
    one = BallArray.exact(np.ones(1))
    apart = _times(gaps, BallArray.joined([one, box])).magnitude()
    largest = BallArray.of_scalars(g.range).magnitude().max()
    reach = np.concatenate([np.full(len(kept), largest), apart])
    factors = BallArray.joined([one, BallArray(np.zeros_like(reach), reach)])
    columns = transposed([bias, *kept.values(), *moved])
    return float((_times(linear, box) + _times(columns, factors)).norm(0))


def neighbours(rows: Floats, box: BallArray, within: float) -> tuple[np.ndarray, Floats]:
    """For each column of ``rows``, the one that stands for it (perhaps itself), and the sign."""
    points = np.vstack([rows[0] + box.mid @ rows[1:], rows[1:] * box.rad[:, None]]).T
    leaders, signs = np.arange(len(points)), np.ones(len(points))
    nearest, sums = np.full(len(points), float(within)), points.sum(1)
    for k, row in enumerate(paced(points[:-1], cost=len(points))):
        for sign in (1.0, -1.0) if leaders[k] == k else ():
            # Close rows have close sums, which rules most of them out quickly.
            later = k + 1 + np.flatnonzero(np.abs(sums[k + 1 :] - sign * sums[k]) < within)
            apart = np.abs(points[later] - sign * row).sum(1)
            closer = apart < nearest[later]
            leaders[later[closer]], signs[later[closer]] = k, sign
            nearest[later[closer]] = apart[closer]
    return leaders, signs


def nonzero_balls(rows: Sequence[Vector]) -> tuple[np.ndarray, np.ndarray, BallArray]:
    """The row, the column and the value of each entry that is not written as 0."""
    counts: list[int] = []
    entries: dict[int, Scalar]
    columns: list[int] = []
    values: list[Scalar] = []
    for row in paced(rows, cost=row_cost(rows)) if rows else ():
        counts.append(len(entries := dict(nonzeros(row))))
        columns += entries
        values += entries.values()
    places = np.repeat(np.arange(len(rows)), np.array(counts, int)), np.array(columns, int)
    return *places, BallArray.of_scalars(values)


def _times(rows: Sequence[Vector], x: BallArray) -> BallArray:
    """An exact matrix times a column of balls."""
    i, j, values = nonzero_balls(rows)
    longest = int(np.bincount(i).max(initial=1))
    return (values * x[j]).summed(lambda t: np.bincount(i, t, len(rows)).astype(float), longest)


def _choices(arguments: Matrix, box: BallArray) -> Iterator[list[Merge]]:
    """Of a sparse network, first among the units that read the same states; then among all."""
    r, n = len(arguments), len(box)
    is_sparse = has_sparse(arguments)
    if is_sparse:
        alike: dict[tuple[int, ...], list[int]] = {}
        for k, a in enumerate(paced(arguments, cost=10 * row_cost(arguments))):
            alike.setdefault(tuple([j - 1 for j, _ in nonzeros(a) if j]), []).append(k)
        yield from _within_groups(arguments, box, alike)
    if not is_sparse or r * n <= _MOST_WRITTEN_OUT:
        yield from _within_groups(arguments, box, {tuple(range(n)): list(range(r))})


def _within_groups(
    arguments: Matrix, box: BallArray, groups: dict[tuple[int, ...], list[int]]
) -> Iterator[list[Merge]]:
    """The merges for each distance. A group is the states that its units read, and those units."""
    tables = []
    for states, units in paced(groups.items(), cost=1000):
        if 1 < len(units) <= MAX_MERGED:
            rows: Sequence[Sequence[Scalar]] = [arguments[k] for k in units]
            if len(states) < len(box):
                rows = [[a[0], *(a[1 + j] for j in states)] for a in rows]
            tables.append((units, BallArray.of_scalars(rows).mid.T, box[list(states)]))
    for within in _MERGING_DISTANCES:
        merges = []
        for units, table, sides in paced(tables, cost=1000):
            leaders, signs = (x.tolist() for x in neighbours(table, sides, within))
            found = zip(units, map(units.__getitem__, leaders), map(int, signs), strict=True)
            merges += [Merge(k, leader, sign) for k, leader, sign in found if k != leader]
        yield merges
