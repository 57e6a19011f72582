"""The largest Euclidean length of a field on a box, by Taylor models on ever smaller cells."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..runtime.budget import current
from ..runtime.errors import OutOfTime
from ..runtime.workers import Workers
from .arrays import BallArray, arithmetic
from .jets import TaylorModels, count, exponents
from .rounding import LEAST_RADIUS, Floats, square_root

MAX_COORDINATES = 8_000_000
"""Of the cells that are waiting, all together."""

UNAFFORDABLE = "the models are too large for subdivision"

_FINEST = 2.0**-48
"""The centres of cells of this half-width in [-1, 1] are still exact floats."""

_TASK = 1 << 16
"""Entries of the largest array in one task: enough to outweigh Python, and to stay in cache."""


_LEAST_BATCH = 16
"""Cells in one task."""

_ORDERS = {1: 12, 2: 10, 3: 8, 5: 6, 8: 4, 24: 2}
"""Of the Taylor models, for up to this many variables; beyond, the order is 1. A high order lets
large terms cancel on large cells, while its monomials are few."""


class Expandable(Protocol):
    """A map from R^n to R^n that has Taylor models, and can be sent to a worker."""

    def taylor(self, centres: BallArray, radii: Floats, order: int) -> TaylorModels: ...

    def entries_per_cell(self, order: int) -> int:
        """Roughly, of the largest array that ``taylor`` makes."""

    def is_affordable(self, order: int) -> bool: ...


@dataclass(frozen=True, eq=False)
class Supremum:
    bound: float
    """Proved for the whole box; inf if nothing is."""
    worst: Floats
    """The centre with the largest value seen, to rounding."""
    obstacle: str = ""
    """Why the subdivision stopped short of its goal, if it did."""
    exhausted: bool = False
    """Whether that was a limit on time or size, and not the values of the gap."""


def supremum(
    gap: Expandable,
    box: BallArray,
    goal: float,
    workers: Workers,
    *,
    stretch: float | None = None,
) -> Supremum:
    """Halve the cells on which the gap is not proved to be at most ``goal``, until none is left.

    A centre whose value is past the goal ends the search. With ``stretch``, the goal rises to that
    multiple of the value instead, so the bound is within that factor of the true maximum.
    """
    n = len(box)
    order = next((order for most, order in _ORDERS.items() if n <= most), 1)
    if not gap.is_affordable(order):
        return Supremum(np.inf, box.mid, UNAFFORDABLE, True)
    width = max(gap.entries_per_cell(order), count(n, order) * n)
    batch = max(_LEAST_BATCH, _TASK // width)
    cells, half = np.zeros((1, n)), np.ones(n)
    settled, waiting, largest, worst = 0.0, np.inf, -1.0, box.mid
    while True:
        task = functools.partial(_cell_bounds, gap, box, half, order)
        batches = (cells[k : k + batch] for k in range(0, len(cells), batch))
        try:
            table = np.vstack(list(workers.map(task, batches)))
        except OutOfTime as failure:
            return Supremum(float(max(settled, waiting)), worst, str(failure), True)
        bounds, values, side_shares = table[:, 0], table[:, 1], table[:, 2:]
        if values.max() > largest:
            largest, worst = values.max(), box.mid + box.rad * cells[values.argmax()]
        if stretch is not None:
            goal = max(goal, stretch * largest)
        done = (bounds <= goal) & (bounds < np.inf)
        settled = max(settled, bounds[done].max(initial=0))
        cells, waiting = cells[~done], min(waiting, bounds[~done].max(initial=0))
        current().report(1 - len(cells) * float(half.prod()))
        axis = np.argmax(side_shares[~done].sum(0))
        bound = float(max(settled, waiting))
        if not len(cells):
            return Supremum(bound, worst)
        if obstacle := _obstacle(largest, goal, half[axis]):
            return Supremum(bound, worst, obstacle)
        if 2 * cells.size > MAX_COORDINATES:
            return Supremum(bound, worst, "the box needs too many cells", True)
        half = np.where(np.arange(n) == axis, half / 2, half)
        shift = np.where(np.arange(n) == axis, half, 0)
        cells = np.vstack([cells - shift, cells + shift])


def _obstacle(largest: float, goal: float, half: float) -> str:
    if largest == np.inf:
        return "the field is undefined or overflows at a point"
    if largest > goal:
        return "at a point the distance is past the error, or within rounding of it"
    return "the cells became too small" if half <= _FINEST else ""


def _cell_bounds(
    gap: Expandable, box: BallArray, half: Floats, order: int, cells: Floats
) -> Floats:
    """A row a cell: the bound on it, the bound at its centre, and each side's share in the gap."""
    with arithmetic():
        centres, radii = BallArray.exact(cells) * box.rad + box.mid, box.rad * half
        models = gap.taylor(centres, radii, order)
        value, rest = models.coefficients[0], models.coefficients[1:]
        # |c + q|² = |c|² + 2 c·q + |q|². Unlike |c| + |q|, this is sharp at a maximum.
        length = BallArray.exact(value.norm(1))
        spread = BallArray.exact(BallArray.exact(rest.total(0)).norm(1))
        along = BallArray.exact((rest * value[None]).sum(2).total(0))
        polynomial = square_root((length * length + along * 2 + spread * spread).upper())
        bounds = (BallArray.exact(polynomial) + BallArray.exact(models.remainders).norm(1)).upper()
        both = np.column_stack([bounds, length.mid])
        side_shares = (
            models.side_shares + np.abs(rest.mid).sum(2).T @ exponents(len(box), order)[1:]
        )
        side_shares = (
            np.where(np.isfinite(side_shares).all(1)[:, None], side_shares, radii)
            + LEAST_RADIUS * half
        )
        return np.hstack(
            [np.where(np.isnan(both), np.inf, both), side_shares / side_shares.sum(1)[:, None]]
        )
