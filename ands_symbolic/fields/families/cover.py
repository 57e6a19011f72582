"""A cover of a box of points by cells, each with a reason, built one round at a time.

In a round every open cell is shrunk around its equilibria, and then gets one letter: a reason
that closes it, or the side along which it is cut in two. The letters are the whole record.
"""

from __future__ import annotations

import string
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...numerics.cells import Cells, Flags
from ...numerics.inertia import are_hyperbolic
from ...numerics.rounding import TINY, Floats
from ...numerics.stacks import inverses
from ..contraction import contracted
from .family import FieldFamily

Letters: TypeAlias = NDArray[np.str_]

EMPTY, HYPERBOLIC, INSIDE, UNRESOLVED = ".", "+", "=", "?"
"""A cell holds no equilibrium; only hyperbolic ones; lies in a neighbourhood; or is given up."""
SIDES = np.array(list(string.ascii_letters))
"""The letter of a cut along each side."""
FINEST = 2.0**-44
"""A side that is this small a part of its own coordinates is at the end of doubles."""

_MOST_ASPECT = 16
"""A side is cut for the errors that it causes, unless another is this many times longer."""
_BATCH_ENTRIES = 2**16
"""Of the largest array for one batch of cells, which should stay in the cache."""


class CellCover:
    """At any moment, each equilibrium of the first cells is in ``open``, ``kept`` or ``left``."""

    def __init__(self, family: FieldFamily, start: Cells) -> None:
        self.field, self.open, self._lengths = family.field, start, family.lengths
        self.kept, self.left = [start.chosen(slice(0))], [start.chosen(slice(0))]
        self.rounds: list[str] = []
        self._batch = max(1, _BATCH_ENTRIES // (self.field.n * self.field.program.size))

    def shrunk(self) -> tuple[Cells, Letters]:
        """The open cells, each with the letter that it gets unless a reason is found for it."""
        parts = (contracted(self.field.cells, *cells) for cells in self.open.batches(self._batch))
        low, high, shares = map(np.concatenate, zip(*parts, strict=True))
        cells = Cells(low, high)
        sizes = self.sizes(cells)
        shares = shares * (high - low) / (self.open.high - self.open.low)
        is_long = sizes > sizes.max(1, keepdims=True) / _MOST_ASPECT
        score = np.where(is_long, np.nan_to_num(shares) + TINY * sizes, 0)
        return cells, np.where(cells.are_empty, EMPTY, SIDES[score.argmax(1)])

    def sizes(self, cells: Cells) -> Floats:
        """Of each side, in the family's ``lengths``; 0 if it is too thin to cut."""
        widths = cells.high - cells.low
        can_cut = widths > FINEST * np.maximum(np.abs(cells.low), np.abs(cells.high))
        return np.where(can_cut, widths / self._lengths, 0)

    def are_hyperbolic(self, cells: Cells) -> Flags:
        """Whether the Jacobian is proved hyperbolic at every point of each."""
        found = [np.zeros(0, bool)]
        for part in cells.batches(self._batch):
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
        cut = cells.chosen(rows)
        self.open = cut.halves(sides, cut.middles(sides))
        self.open.low[np.tile(cut.are_empty, 2)] = np.inf  # so are the halves of an empty cell
        self.rounds.append("".join(letters.tolist()))
