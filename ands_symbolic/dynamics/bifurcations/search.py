"""Chooses the letters of the covers, and the neighbourhoods that they lead to."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...fields.families import critical
from ...fields.families.cover import (
    FINEST,
    HYPERBOLIC,
    INSIDE,
    SIDES,
    UNRESOLVED,
    CellCover,
)
from ...fields.families.critical import CriticalPoint, Neighbourhood
from ...fields.families.family import FieldFamily
from ...fields.families.slices import Root, Slice
from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector, overlap
from ...numerics.cells import Cells, Flags
from ...numerics.rounding import Floats
from ...runtime.budget import current
from ...runtime.errors import OutOfTime, TooLarge
from . import guesses

_SMALL, _TINY = 2.0**-5, 2.0**-9
"""In the units of ``lengths``: cells worth a guess, and cells that only a critical point needs."""
_LEAST = 2.0**-56
"""A cell near 0 that is this small is given up: it is far below the least neighbourhood."""
_MOST_ROUNDS, _MOST_OPEN, _MOST_TINY = 600, 400_000, 6_000
"""Past these, cells are given up: the last is reached along a curve of critical points."""
_GUESSES, _ROUNDS_PER_GUESS = 24, 3
_FARTHEST = 2.0**-3
"""A guess that strays further is left to a nearer cell."""
_RETRY = 2.0**-6
"""A point that could not be proved is tried again once its cells have shrunk by this factor."""
_MOST_FAILURES = 12
"""In one small region. Guesses scatter around a degenerate point, and each is dear to try."""
_RADII = 2.0 ** -np.r_[2:10, 10:20:2, 20:48:3]
"""The sizes that are tried for a neighbourhood."""
_SETTLED = 1e-11
"""The last step of Newton's method to an equilibrium that is worth a proof."""
_SIMPLE = 2.0**-4
"""The first size tried around an equilibrium of a slice, and the factor to the next."""


class _Search(ABC):
    def __init__(self, family: FieldFamily, start: Cells) -> None:
        self.family, self.lengths = family, family.lengths
        self.cover = CellCover(family, start)
        self.is_out_of_time = False

    @property
    def left(self) -> Cells:
        """What is not resolved."""
        return Cells.joined([*self.cover.left, self.cover.open])

    def run(self) -> None:
        try:
            while self.cover.open.size:
                self._round()
        except OutOfTime:
            self.is_out_of_time = True

    @property
    @abstractmethod
    def neighbourhoods(self) -> list[BallArray]: ...

    @abstractmethod
    def _look(self, cells: Cells) -> None:
        """Try for new neighbourhoods near these."""

    def _are_hyperbolic(self, cells: Cells) -> Flags:
        return np.zeros(cells.size, bool)

    def _round(self) -> None:
        cells, letters = self.cover.shrunk()
        is_open = ~cells.are_empty

        def close(which: Flags, letter: str) -> None:
            rows = np.flatnonzero(is_open)[which]
            letters[rows], is_open[rows] = letter, False

        close(cells.chosen(is_open).within(self.neighbourhoods), INSIDE)
        close(self._are_hyperbolic(cells.chosen(is_open)), HYPERBOLIC)
        self._look(cells.chosen(is_open))
        close(cells.chosen(is_open).within(self.neighbourhoods), INSIDE)
        # A cell whose centre is undefined can never be closed, so only its parameter is narrowed.
        is_undefined = ~np.isfinite(self.family.field.floats.at_rows(cells.balls.mid)).all(1)
        letters[is_open & is_undefined] = SIDES[self.family.n]
        is_thin = (cells.high - cells.low)[:, -1] < _SMALL * (self.family.high - self.family.low)[
            -1
        ]
        close((is_undefined & is_thin)[is_open], UNRESOLVED)
        sizes = self.cover.sizes(cells).max(1)[is_open]
        is_late = len(self.cover.rounds) > _MOST_ROUNDS or len(sizes) > _MOST_OPEN
        is_tiny = sizes < _TINY
        close(is_late | (sizes < _LEAST) | (is_tiny & (is_tiny.sum() > _MOST_TINY)), UNRESOLVED)
        self.cover.advance(cells, letters)

    def _sizes(self, cells: Cells) -> Floats:
        return np.asarray(((cells.high - cells.low) / self.lengths).max(1))

    def _sample(self, cells: Cells) -> Cells:
        """A few of them, and others in each round."""
        order = np.random.default_rng(len(self.cover.rounds)).permutation(cells.size)
        return cells.chosen(order[:_GUESSES])

    def _is_known(self, point: Floats) -> bool:
        return bool(Cells(point[None], point[None]).within(self.neighbourhoods)[0])


class CriticalSearch(_Search):
    """For all the critical points of a family."""

    def __init__(self, family: FieldFamily, places: int) -> None:
        super().__init__(family, family.region)
        self.places = places
        self.points: list[CriticalPoint] = []
        self._failures: list[tuple[Floats, float]] = []
        self._attempts: list[tuple[object, BallVector]] = []
        self._usual = 2

    @property
    def neighbourhoods(self) -> list[BallArray]:
        return [point.neighbourhood.box for point in self.points]

    def _are_hyperbolic(self, cells: Cells) -> Flags:
        return self.cover.are_hyperbolic(cells)

    def _look(self, cells: Cells) -> None:
        rounds = len(self.cover.rounds)
        current().report(rounds / (rounds + 10 * self.family.n))
        cells = self._sample(cells.chosen(self._sizes(cells) < _SMALL))
        if rounds % _ROUNDS_PER_GUESS or not cells.size:
            return
        sizes = np.maximum(self._sizes(cells), FINEST)
        found = guesses.critical_points(
            self.family.field,
            cells.balls.mid,
            sizes[:, None] * self.lengths,
            _FARTHEST * self.lengths,
        )
        for point, size in zip(found, sizes, strict=True):
            if np.isnan(point).any() or self._is_known(point) or self._has_failed(point, size):
                continue
            if not any(map(self._proved, self._claims(point))):
                self._failures.append((point, size))

    def _has_failed(self, point: Floats, size: float) -> bool:
        away = [(np.abs((point - x) / self.lengths).max(), then) for x, then in self._failures]
        if sum(distance < _SMALL for distance, _ in away) >= _MOST_FAILURES:
            return True
        return any(size > _RETRY * then and distance < 4 * then for distance, then in away)

    def _claims(self, point: Floats) -> Iterator[Neighbourhood]:
        """What the point may be. Their boxes are only wide enough to place it."""
        field, box = self.family.field, BallArray(point, _SMALL * self.lengths)
        if guesses.critical_eigenvalues(field, point[None])[0, 1]:
            yield Neighbourhood("hopf", box)
            return
        yield Neighbourhood("fold", box)
        for frame in guesses.frames(field, point, _SMALL * self.lengths / 4):
            with suppress(TooLarge):  # the polynomials of a deep network
                if frame.is_proved:
                    yield Neighbourhood(
                        "pitchfork" if frame.flipped else "transcritical", box, frame
                    )

    def _proved(self, claim: Neighbourhood) -> bool:
        field = self.family.field
        if (found := critical.located(field, claim, self.places)) is None:
            return False
        centre = BallArray.of_arb(found.point).mid
        if any(overlap(found.point, other.point) for other in self.points):
            return False
        attempt = claim.kind, claim.frame and (claim.frame.matrix, claim.frame.flipped)
        if any(attempt == x and overlap(found.point, point) for x, point in self._attempts):
            return False
        self._attempts.append((attempt, found.point))

        def sized(k: int) -> Neighbourhood:
            return claim._replace(box=BallArray(centre, _RADII[k] * self.lengths))

        # The largest that can be proved, sought from the size that served last.
        sizes = range(self._usual, len(_RADII))
        k = next((k for k in sizes if critical.is_alone(field, sized(k))), None)
        if k is None or not critical.holds(sized(k).box, found.point):
            return False
        if k == self._usual:
            while k and critical.is_alone(field, sized(k - 1)):
                k -= 1
        self._usual = k
        self.points.append(found._replace(neighbourhood=sized(k)))
        return True


class SliceSearch(_Search):
    """For all the equilibria of a slice, given cells that hold those of the whole family."""

    def __init__(self, part: Slice, cells: Cells) -> None:
        super().__init__(part.family, part.part_of(cells))
        self.slice = part
        self.roots: list[Root] = []
        self.radii: list[Floats] = []
        """What ``Slice.root`` was given for each."""

    @property
    def neighbourhoods(self) -> list[BallArray]:
        return [root.box for root in self.roots]

    def _look(self, cells: Cells) -> None:
        cells, free = self._sample(cells), self.slice.free
        if not cells.size:
            return
        points, steps = guesses.roots(self.family.field, cells.balls.mid, self.slice.fixed)
        widths = self._sizes(cells)[:, None] * self.lengths
        is_near = (np.abs(points - cells.balls.mid) <= widths + FINEST * np.abs(points)).all(1)
        for point in points[
            is_near & (steps <= _SETTLED * (self.lengths.min() + np.abs(points).max(1)))
        ]:
            if self._is_known(point):
                continue
            for size in _SIMPLE ** np.arange(1, 12):
                radii = size * self.lengths[free]
                if root := self.slice.root(point[free], radii):
                    self.roots.append(root)
                    self.radii.append(radii)
                    break
            else:
                return  # the other cells are most likely at the same degenerate point
