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
from ...numerics.rounding import Floats
from ...numerics.stacks import inverses
from ..contraction import contracted
from ..layered import LayeredField

Letters: TypeAlias = NDArray[np.str_]

EMPTY, HYPERBOLIC, INSIDE, UNRESOLVED = ".", "+", "=", "?"
"""A cell holds no equilibrium; only hyperbolic ones; lies in a neighbourhood; or is given up."""
SIDES = np.array(list(string.ascii_letters))
"""The letter of a cut along each side."""

_BATCH_ENTRIES = 2**16
"""Of the largest array for one batch of cells, which should stay in the cache."""


class CellCover:
    """At any moment, each equilibrium of the first cells is in ``open``, ``kept`` or ``left``."""

    def __init__(self, field: LayeredField, start: Cells) -> None:
        self.field, self.open = field, start
        self.kept, self.left = [start.chosen(slice(0))], [start.chosen(slice(0))]
        self.rounds: list[str] = []
        self._batch = max(1, _BATCH_ENTRIES // (field.n * field.program.size))

    def shrunk(self) -> tuple[Cells, Floats]:
        """The open cells, ready for their letters, and a hint of how much each side matters."""
        parts = (contracted(self.field.cells, *cells) for cells in self.open.batches(self._batch))
        low, high, shares = map(np.concatenate, zip(*parts, strict=True))
        return Cells(low, high), shares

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
        self.rounds.append("".join(letters.tolist()))
