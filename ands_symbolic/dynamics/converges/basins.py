"""The cells of a planar window that are proved to lie in the basin of an attractor."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ...fields.field import Field
from ...flows.limits.arrival import Approach, Attractor, Itinerary, box_around
from ...flows.limits.claim import ConvergenceClaim
from ...flows.limits.rests import Rest, Sink
from ...flows.sets.carry import Method, SetStep
from ...flows.sets.pieces import Piece, halves
from ...flows.sketch import BrokeOff, bundle, sketch, time_scales
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats
from ...runtime.errors import OutOfTime
from ...runtime.workers import Workers, one_blas_thread
from .atlas import Atlas
from .routes import route
from .search import shares_of

CELLS = 128
"""Along each side of the window."""
UNPROVED = -1

_SCOUTS = 5
"""Trajectories along each side, to find the attractors."""
_SETTLING, _ROUNDS, _ARRIVED = 10, 8, 0.01
"""Samples move for this many slow time scales at a time, so often, until they are within this
share of the window of an attractor."""
_FIRST_CUTS = (6, 8)
"""Larger pieces seldom arrive, and least of all at a cycle."""
_METHODS = (Method(0, 4, tolerance=1e-2), Method(3, 5, tolerance=1e-3))
"""Small pieces need no high order, and most have only a short way to go."""
_BATCH = 16
"""Pieces between two updates of what is proved."""


@dataclass(frozen=True, eq=False)
class Basins:
    attractors: list[Attractor]
    cells: NDArray[np.int64]
    """For each cell, the number of the attractor of all its starts, or ``UNPROVED``."""

    @classmethod
    def of(cls, field: Field, window: Floats) -> Basins:
        """Large pieces first, until the cells are reached or the time is up."""
        found = cls([], np.full((CELLS, CELLS), UNPROVED))
        with suppress(OutOfTime), one_blas_thread(), Workers() as workers:
            found._fill(field, BallArray.between(*window.T), workers)
        return found

    def _fill(self, field: Field, box: BallArray, workers: Workers) -> None:
        atlas, course = Atlas(field), ConvergenceClaim(field, None).course
        for start in _grid(box, _SCOUTS, 0.93):
            atlas.limit_of(start)
            atlas.rest_near(start)
        self.attractors.extend(x for x in atlas.limits if not isinstance(x, Rest))
        if not self.attractors:
            return
        guesses, pieces = self._guesses(field, box), list[Piece]([()])
        has_cycle = not all(isinstance(x, Sink) for x in self.attractors)
        for _ in range(_FIRST_CUTS[has_cycle]):
            pieces = [half for piece in pieces for half in halves(piece, np.ones(2))]
        while pieces:
            # Those nearest to an attractor come first, so that the others can stop in them.
            waiting = sorted(pieces, key=lambda piece: self._remoteness(box, piece))
            numbers = {piece: _guess(guesses, piece) for piece in waiting}
            hopeful = [piece for piece in waiting if numbers[piece] != UNPROVED]
            for first in range(0, len(hopeful), _BATCH):
                batch = hopeful[first : first + _BATCH]
                tasks = [
                    (_IntoCells(course, box, self.attractors[k], self.cells == k), piece)
                    for piece, k in zip(batch, map(numbers.__getitem__, batch), strict=True)
                ]
                for piece, way in zip(batch, workers.map(_route, tasks), strict=True):
                    if way is not None:
                        self.cells[_cells(piece)] = numbers[piece]
            left = (x for x in waiting if (self.cells[_cells(x)] == UNPROVED).all())
            pieces = [y for x in left if 2 ** len(x) < CELLS**2 for y in halves(x, np.ones(2))]

    def _remoteness(self, box: BallArray, piece: Piece) -> float:
        low, width = shares_of(piece, 2)
        centre = box.mid + box.rad * (2 * low + width - 1)
        return min(float(abs((x.point.mid - centre) / box.rad).max()) for x in self.attractors)

    def _guesses(self, field: Field, box: BallArray) -> NDArray[np.int64]:
        """For each corner of a cell, the attractor that floats suggest."""
        f, shapes = field.floats, []
        for x in self.attractors:
            if isinstance(x, Sink):
                shapes.append(x.point.mid[None])
            else:
                shapes.append(sketch(f, x.point.mid, x.time).points)
        numbers = np.repeat(np.arange(len(shapes)), list(map(len, shapes)))
        tree = KDTree(np.vstack(shapes) / box.rad)
        # Every second corner is followed, and the others take after it.
        states = _grid(box, CELLS // 2 + 1, 1.0)
        guesses, moving = np.zeros(len(states), dtype=np.int64), np.arange(len(states))
        with suppress(BrokeOff), np.errstate(all="ignore"):
            for _ in range(_ROUNDS):
                times = np.full(len(moving), _SETTLING * time_scales(f)[1])
                states = bundle(f, states, times, 1, rtol=1e-4, atol=1e-6 * box.rad)[-1]
                distances, nearest = tree.query(states / box.rad)
                guesses[moving] = numbers[nearest]
                states, moving = states[distances > _ARRIVED], moving[distances > _ARRIVED]
                if not len(moving):
                    break
        side = np.arange(CELLS + 1) // 2
        return guesses.reshape(CELLS // 2 + 1, -1)[np.ix_(side, side)]


@dataclass(frozen=True, eq=False)
class _IntoCells(Approach):
    """A set has also arrived when it lies in cells that are proved already."""

    proved: NDArray[np.bool_]

    def steps(self, route: Itinerary) -> Iterator[SetStep | None]:
        for step in super().steps(route):
            yield step
            if step is not None and self._covers(step):
                yield None
                return

    def _covers(self, step: SetStep) -> bool:
        with arithmetic():
            shares = (box_around(step.end) - self.box.mid) * BallArray.exact(self.box.rad).inverse()
            places = (shares + 1) * (CELLS / 2)
            low, high = places.lower(), places.upper()
        if not ((low >= 0).all() and (high < CELLS).all()):
            return False
        return bool(self.proved[tuple(map(slice, low.astype(int), high.astype(int) + 1))].all())


def _route(task: tuple[Approach, Piece]) -> Itinerary | None:
    return route(*task, _METHODS)


def _grid(box: BallArray, count: int, reach: float) -> Floats:
    side = np.linspace(-reach, reach, count)
    return np.asarray(box.mid + box.rad * np.array(list(itertools.product(side, side))))


def _cells(piece: Piece, extra: int = 0) -> tuple[slice, ...]:
    low, width = shares_of(piece, 2)
    return tuple(
        slice(int(a * CELLS), int((a + w) * CELLS) + extra) for a, w in zip(low, width, strict=True)
    )


def _guess(guesses: NDArray[np.int64], piece: Piece) -> int:
    """The attractor of all its corners, if they seem to have one."""
    seen = guesses[_cells(piece, 1)]
    return int(seen[0, 0]) if (seen == seen[0, 0]).all() else UNPROVED
