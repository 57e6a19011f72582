"""For wide layers, doubles exclude many cells in the time that Arb takes for one."""

from __future__ import annotations

import numpy as np

from ...numerics.arrays import BallArray, arithmetic
from ...numerics.boxes import BallVector, inside
from ...numerics.cells import Cells
from ...runtime.budget import spend
from ..contraction import contracted
from ..field import Field
from ..layered_arrays import LayeredCells
from ..of_model import program_of

_MANY_VALUES, _FEW_STATES = 30, 4
"""With fewer values Arb is quick too, and with more states the Taylor models are large."""
_HALVINGS, _MOST_CELLS = 12, 8_000
"""Of each side; and the cells that may be in doubt."""
_BATCH_ENTRIES = 2**14
"""Cells times values in one array, which should stay in the cache."""
_ROUNDS, _MOST_GROWTH = 12, 16
"""Of contraction; and the cells that it may make, for each box that it is given."""
_THIN = 2.0**-30
"""A side that is this small beside the others, or beside its place, is not halved."""


def sieved(field: Field, box: BallVector, regions: list[BallVector]) -> dict[int, BallVector]:
    """Boxes that hold all the zeros in this one but those in the regions.

    Their keys, by which certificates name them, count the boxes that Taylor models leave.
    """
    n = field.n
    if n > _FEW_STATES or (size := program_of(field).size) < _MANY_VALUES:
        return {0: box}
    batch = 8 + _BATCH_ENTRIES // size
    with arithmetic():
        whole, cells, half = BallArray.of_arb(box), np.zeros((1, n)), np.ones(n)
        left = whole[None]
        if not np.isfinite(whole.magnitude()).all():
            return {0: box}
        for axis in (
            np.flatnonzero(whole.rad > _THIN * whole.magnitude().max()).tolist() * _HALVINGS
        ):
            half[axis] /= 2
            shift = half * (np.arange(n) == axis)
            cells = np.vstack([cells - shift, cells + shift])
            centres, radii = BallArray.exact(cells) * whole.rad + whole.mid, whole.rad * half
            batches = (centres[k : k + batch] for k in range(0, len(cells), batch))
            kept = np.concatenate([_may_vanish(field, some, radii) for some in batches])
            cells, left = cells[kept], centres[kept].widened(radii)
            if len(cells) > _MOST_CELLS:
                return {0: box}
            if not len(cells):
                break
        doubtful = _unsettled(LayeredCells.of(program_of(field)), left, regions, batch)
    return {k: left[k].in_arb() for k in doubtful}


def _unsettled(
    field: LayeredCells, boxes: BallArray, regions: list[BallVector], batch: int
) -> list[int]:
    """The boxes that a few rounds of contraction and cutting do not confine to the regions."""
    cells, owners = Cells.around(boxes), np.arange(len(boxes))
    for _ in range(_ROUNDS):
        if not 0 < cells.size <= _MOST_GROWTH * len(boxes):
            break
        cells = Cells.joined([Cells(*contracted(field, *x)[:2]) for x in cells.batches(batch)])
        is_open, balls = ~cells.are_empty, cells.balls
        for k in np.flatnonzero(is_open):
            is_open[k] = not any(inside(balls[k].in_arb(), region) for region in regions)
        cells = cells.chosen(is_open)
        sides = (cells.high - cells.low).argmax(1)
        cells, owners = cells.halves(sides, cells.middles(sides)), np.tile(owners[is_open], 2)
    return sorted(set(owners.tolist()))


def _may_vanish(field: Field, centres: BallArray, radii: np.ndarray) -> np.ndarray:
    spend()
    models = field.cells.taylor(centres, radii, 1)
    values = models.coefficients[0].widened(models.coefficients[1:].total(0))
    values = values.widened(models.remainders)
    return np.asarray(~((values.lower() > 0) | (values.upper() < 0)).any(axis=1))
