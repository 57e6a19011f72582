"""The cells of a planar window that are proved to lie in the basin of an attractor.

Cells are carried together, and each is proved once it lands in a trap, or in cells that are proved
already. Where that fails, as it does at first around a cycle, square *blocks* of cells are carried
one by one, which is far dearer.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...fields.field import Field
from ...flows.limits.arrival import Approach, Attractor, Itinerary, box_around
from ...flows.limits.claim import ConvergenceClaim
from ...flows.limits.rests import Rest, Sink
from ...flows.limits.swarm import Ellipses, TiledField
from ...flows.sets.carry import Method, SetStep
from ...flows.sketch import BrokeOff, bundle, time_scales
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.cells import Cells, Indices
from ...numerics.rounding import Floats
from ...runtime.budget import current, spend
from ...runtime.errors import OutOfTime
from ...runtime.lazy import cached_property
from ...runtime.workers import one_blas_thread
from .atlas import Atlas
from .routes import route

CELLS = 128
"""Along each side of the window. It is a power of 2."""
UNPROVED = -1

_SCOUTS = np.linspace(-0.93, 0.93, 5)
"""Where trajectories start along each side, to find the attractors."""
_SETTLING = np.array([2000, 200])
"""They move for this many of the quickest time scale, or of the slowest if that is less."""
_BLOCKS = (8, 4, 2)
"""The sides of blocks, in cells. Larger ones seldom arrive."""
_METHODS = (Method(0, 4, tolerance=1e-2), Method(3, 5, tolerance=1e-3))
"""Small blocks need no high order, and most have only a short way to go."""
_MOST_FAILURES = 4
"""After these, the other blocks of that size are not tried."""
_SWARM, _MOST_STEPS = 2048, 2000
"""Ellipses that move together, with arrays that stay in the cache; and the steps of each."""
_LOOK, _LOOK_BACK = 4, 64
"""Steps between two looks at where the ellipses are, and at where they have been."""


@dataclass(frozen=True, eq=False)
class Basins:
    attractors: list[Attractor]
    cells: Indices
    """For each cell, the number of the attractor of all its starts, or ``UNPROVED``."""

    @classmethod
    def of(cls, field: Field, window: Floats) -> Basins:
        """What is proved before the time is up."""
        found = cls([], np.full((CELLS, CELLS), UNPROVED))
        with suppress(OutOfTime), one_blas_thread(), np.errstate(all="ignore"):
            _BasinSearch(found, field, BallArray.between(*window.T)).run()
        return found

    def holding(self, first: Indices, last: Indices) -> Indices:
        """For each rectangle of cells, the attractor of all of them, or ``UNPROVED``."""
        found, area = np.full(len(first), UNPROVED), (last + 1 - first).prod(1)
        (a, b), (c, d) = first.T, last.T + 1
        for k in range(len(self.attractors)):
            sums = np.pad((self.cells == k).cumsum(0).cumsum(1), (1, 0))
            found[sums[c, d] - sums[a, d] - sums[c, b] + sums[a, b] == area] = k
        return found


class _Block(NamedTuple):
    i: int
    j: int
    """Its lowest cell."""
    side: int

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.i, self.i + self.side), slice(self.j, self.j + self.side)

    @property
    def centre(self) -> Floats:
        return _middles(np.array([self.i, self.j]), self.side)

    def parts(self, side: int) -> list[_Block]:
        offsets = itertools.product(range(0, self.side, side), repeat=2)
        return [_Block(self.i + i, self.j + j, side) for i, j in offsets]


class _BasinSearch:
    def __init__(self, basins: Basins, field: Field, window: BallArray) -> None:
        self.basins, self.cells, self.field, self.window = basins, basins.cells, field, window
        self.atlas, self.course = Atlas(field), ConvergenceClaim(field, None).course
        self._visits = [np.empty((0, 5), np.intp)]
        """Rows of a cell's number, and the corners of a rectangle that held its image."""

    def run(self) -> None:
        self._scout()
        if not self.basins.attractors:
            return
        spots = np.array([x.point.mid - self.window.mid for x in self.basins.attractors])
        spots /= self.window.rad

        def remoteness(points: Floats) -> Floats:
            return np.asarray(abs(points[..., None, :] - spots).max(-1).min(-1))

        def nearest_first(blocks: list[_Block]) -> list[_Block]:
            distances = remoteness(_middles(np.array(blocks)[:, :2], blocks[0].side))
            return [blocks[k] for k in np.argsort(distances)]

        every = np.argwhere(self.cells == UNPROVED)
        distances = remoteness(_middles(every, 1))
        if any(isinstance(x, Sink) for x in self.basins.attractors):
            self._carry_cells(every[distances < _BLOCKS[0] / CELLS])
        for k in np.flatnonzero(abs(spots).max(1) < 1).tolist():
            corner = (spots[k] + 1) * CELLS / 2 - _BLOCKS[0] / 2
            i, j = corner.round().clip(0, CELLS - _BLOCKS[0]).astype(int).tolist()
            for side in (*_BLOCKS, 1):
                self._carry_blocks(nearest_first(_Block(i, j, _BLOCKS[0]).parts(side)), k)
        if (self.cells != UNPROVED).any():
            self._carry_cells(every[np.argsort(distances)])
        # Blocks follow steep fields further, and go where there are no tiles.
        # They may go on gaining little, so they get only the share of the time that is blank.
        with current().share(float((self.cells == UNPROVED).mean())).enforced():
            for side in _BLOCKS:
                self._carry_blocks(nearest_first(_Block(0, 0, CELLS).parts(side)))

    @cached_property
    def _tiled(self) -> TiledField:
        return TiledField.of(self.field.cells, self.window)

    def _scout(self) -> None:
        """Find attractors. The starts first settle together, which is cheaper than one by one."""
        shares = np.array(list(itertools.product(_SCOUTS, repeat=2)))
        ends = starts = self.window.mid + self.window.rad * shares
        f = self.field.floats
        times = np.full(len(starts), (_SETTLING * np.array(time_scales(f))).min())
        with suppress(BrokeOff):
            ends = bundle(f, starts, times, 1, rtol=1e-4, atol=1e-6 * self.window.rad)[-1]
        for start, end in zip(starts, ends, strict=True):
            self.atlas.rest_near(start)
            self.atlas.limit_of(end)
        self.basins.attractors.extend(x for x in self.atlas.limits if not isinstance(x, Rest))

    def _carry_blocks(self, blocks: list[_Block], number: int | None = None) -> None:
        """Those that are blank, until several fail. ``number`` is their attractor, if known."""
        failures, window, attractors = 0, self.window, self.basins.attractors
        for block in blocks:
            if (self.cells[block.cells] != UNPROVED).any():
                continue
            with arithmetic():
                middle = BallArray.exact(block.centre) * window.rad + window.mid
                box = middle.widened(window.rad * (block.side / CELLS))
            limit = self.atlas.limit_of(box.mid) if number is None else attractors[number]
            for k, attractor in enumerate(attractors):
                if attractor is limit and route(
                    _IntoCells(self.course, box, attractor, window, self.basins, k), (), _METHODS
                ):
                    self.cells[block.cells] = k
                    self._look_back()
                    break
            else:
                failures += 1
            if failures == _MOST_FAILURES:
                return

    def _carry_cells(self, waiting: Indices) -> None:
        """In this order. A cell that lands, is lost or takes too long makes room for the next."""
        waiting = waiting[self.cells[tuple(waiting.T)] == UNPROVED]
        sets, (numbers, births) = Ellipses.around(np.empty((2, 0)), 1), np.empty((2, 0), np.intp)
        for now in itertools.count(0, _LOOK):
            spend()
            new, waiting = np.split(waiting, [_SWARM - len(numbers)])
            sets = sets.joined(Ellipses.around(_middles(new, 1).T, 1 / CELLS))
            numbers = np.append(numbers, np.ravel_multi_index(tuple(new.T), self.cells.shape))
            births = np.append(births, np.full(len(new), now))
            if not len(numbers):
                break
            for _ in range(_LOOK):
                sets, _ = self._tiled.step(sets)
            boxes = Cells((sets.centres - sets.radii).T, (sets.centres + sets.radii).T)
            inside, first, last = _rectangles(boxes)
            self._visits.append(self._landed(np.c_[numbers[inside], first, last]))
            if now % _LOOK_BACK == 0:
                self._trap(numbers, boxes)
                self._look_back()
            goes_on = (self.cells.flat[numbers] == UNPROVED) & (now - births < _MOST_STEPS)
            goes_on &= np.isfinite(sets.centres[0])
            sets, numbers, births = sets.chosen(goes_on), numbers[goes_on], births[goes_on]
        self._look_back()

    def _trap(self, numbers: Indices, boxes: Cells) -> None:
        """Prove the cells whose images are in the trap of a sink."""
        states = boxes.balls * self.window.rad + self.window.mid
        for k, sink in enumerate(self.basins.attractors):
            if isinstance(sink, Sink):
                depths = ((states - sink.trap.centre) @ sink.trap.shape.T).norm(1)
                self.cells.flat[numbers[depths <= 1]] = k

    def _landed(self, visits: Indices) -> Indices:
        """Prove the cells that have visited proved ones. The visits of the others come back."""
        found = self.basins.holding(visits[:, 1:3], visits[:, 3:])
        self.cells.flat[visits[found != UNPROVED, 0]] = found[found != UNPROVED]
        return np.asarray(visits[self.cells.flat[visits[:, 0]] == UNPROVED])

    def _look_back(self) -> None:
        visits = np.concatenate(self._visits)
        while len(rest := self._landed(visits)) < len(visits):
            spend()
            visits = rest
        self._visits = [visits]


@dataclass(frozen=True, eq=False)
class _IntoCells(Approach):
    """A set has also arrived when it lies in cells that are proved already."""

    window: BallArray
    basins: Basins
    number: int
    """Of its attractor."""

    def steps(self, route: Itinerary) -> Iterator[SetStep | None]:
        for step in super().steps(route):
            yield step
            if step is not None and self._has_landed(step):
                yield None
                return

    def _has_landed(self, step: SetStep) -> bool:
        with arithmetic():
            offsets = box_around(step.end) - self.window.mid
            box = offsets * BallArray.exact(self.window.rad).inverse()
            _, first, last = _rectangles(Cells.around(box[None]))
        return len(first) > 0 and bool(
            (self.basins.cells[tuple(map(slice, first[0], last[0] + 1))] == self.number).all()
        )


def _middles(corners: Indices, side: int) -> Floats:
    """Of blocks with these lowest cells, exactly, in the window's coordinates."""
    return (corners + side / 2) * (2 / CELLS) - 1


def _rectangles(boxes: Cells) -> tuple[Indices, Indices, Indices]:
    """Which boxes lie in the window, and the first and last cells that those meet."""
    inside = np.flatnonzero(((boxes.low >= -1) & (boxes.high < 1)).all(1))
    first, last = (np.floor(x[inside] * (CELLS // 2)).astype(np.intp) + CELLS // 2 for x in boxes)
    return inside, first, last
