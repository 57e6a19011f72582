"""A cover of a box of points by cells, each with a reason, built one round at a time.

In a round every open cell is shrunk around its equilibria, and then gets one letter: a reason
that closes it, or the side along which it is cut in two. The letters are the whole record.
"""

from __future__ import annotations

import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...numerics.arrays import BallArray
from ...numerics.boxes import OFF_CENTRE
from ...numerics.inertia import are_hyperbolic
from ...numerics.rounding import Floats
from ...numerics.stacks import inverses
from ...runtime.budget import spend
from ..contraction import contracted
from ..layered import LayeredField

Flags: TypeAlias = NDArray[np.bool_]
Letters: TypeAlias = NDArray[np.str_]

EMPTY, HYPERBOLIC, INSIDE, UNRESOLVED = ".", "+", "=", "?"
"""A cell holds no equilibrium; only hyperbolic ones; lies in a neighbourhood; or is given up."""
SIDES = np.array(list(string.ascii_letters))
"""The letter of a cut along each side."""

_BATCH_ENTRIES = 2**16
"""Of the largest array for one batch of cells, which should stay in the cache."""


class Cells(NamedTuple):
    """Closed boxes of points, by their corners, a row each."""

    low: Floats
    high: Floats

    @classmethod
    def joined(cls, parts: Sequence[Cells]) -> Cells:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.low)

    @property
    def balls(self) -> BallArray:
        return BallArray.between(self.low, self.high)

    @property
    def are_empty(self) -> Flags:
        return np.asarray((self.low > self.high).any(axis=1))

    def chosen(self, which: Flags | NDArray[np.intp] | slice) -> Cells:
        return Cells(self.low[which], self.high[which])

    def within(self, neighbourhoods: Sequence[BallArray]) -> Flags:
        """Whether each lies in one of these."""
        found = np.zeros(self.size, bool)
        for box in neighbourhoods:
            centre = BallArray.exact(box.mid)
            low, high = (centre - box.rad).upper(), (centre + box.rad).lower()
            found |= ((low <= self.low) & (self.high <= high)).all(axis=1)
        return found


class CellCover:
    """At any moment, each equilibrium of the first cells is in ``open``, ``kept`` or ``left``."""

    def __init__(self, field: LayeredField, start: Cells) -> None:
        self.field, self.open = field, start
        self.kept, self.left = [start.chosen(slice(0))], [start.chosen(slice(0))]
        self.rounds: list[str] = []

    def shrunk(self) -> tuple[Cells, Floats]:
        """The open cells, ready for their letters, and a hint of how much each side matters."""
        parts = (contracted(self.field.cells, *cells) for cells in self._batches(self.open))
        low, high, shares = map(np.concatenate, zip(*parts, strict=True))
        return Cells(low, high), shares

    def are_hyperbolic(self, cells: Cells) -> Flags:
        """Whether the Jacobian is proved hyperbolic at every point of each."""
        found = [np.zeros(0, bool)]
        for part in self._batches(cells):
            jacobians = self.field.cells.slopes(part.balls)[:, :, :-1]
            # Where the balls may well hold a singular matrix, the dear test is not worth trying.
            spread = np.abs(inverses(jacobians.mid)) @ jacobians.rad
            proved = np.trace(spread, axis1=1, axis2=2) < self.field.n - 1
            if proved.any():
                proved[proved] = are_hyperbolic(jacobians[proved])
            found.append(proved)
        return np.concatenate(found)

    def advance(self, cells: Cells, letters: Letters) -> None:
        """End a round. The caller has proved each reason."""
        self.kept.append(cells.chosen((letters == HYPERBOLIC) | (letters == INSIDE)))
        self.left.append(cells.chosen(letters == UNRESOLVED))
        rows, sides = np.nonzero(letters[:, None] == SIDES[: self.field.n])
        low, high = cells.chosen(rows)
        middle = np.clip(low + OFF_CENTRE * (high - low), low, high)
        is_cut = sides[:, None] == np.arange(self.field.n)
        halves = (
            Cells(low, np.where(is_cut, middle, high)),
            Cells(np.where(is_cut, middle, low), high),
        )
        self.open = Cells.joined(halves)
        self.rounds.append("".join(letters.tolist()))

    def _batches(self, cells: Cells) -> Iterator[Cells]:
        size = max(1, _BATCH_ENTRIES // (self.field.n * self.field.program.size))
        for first in range(0, cells.size, size):
            spend()
            yield cells.chosen(slice(first, first + size))
