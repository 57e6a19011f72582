"""The *cells* of a cover: many closed boxes of doubles, which are shrunk, dropped and cut in two.

Their corners are exact, so two halves share a face and lose no point between them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..runtime.budget import spend
from .arrays import BallArray
from .rounding import Floats

Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

_OFF_CENTRE = 0.4871
"""Where a side is cut: off its middle, at which symmetric networks have an equilibrium."""


class Cells(NamedTuple):
    """By their corners, a row each."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, boxes: BallArray) -> Cells:
        return cls(boxes.lower(), boxes.upper())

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

    def chosen(self, which: Flags | Indices | slice) -> Cells:
        return Cells(self.low[which], self.high[which])

    def batches(self, size: int) -> Iterator[Cells]:
        for first in range(0, self.size, size):
            spend()
            yield self.chosen(slice(first, first + size))

    def within(self, neighbourhoods: Sequence[BallArray]) -> Flags:
        """Whether each lies in one of these."""
        found = np.zeros(self.size, bool)
        for box in neighbourhoods:
            centre = BallArray.exact(box.mid)
            low, high = (centre - box.rad).upper(), (centre + box.rad).lower()
            found |= ((low <= self.low) & (self.high <= high)).all(axis=1)
        return found

    def middles(self, sides: Indices) -> Floats:
        """For each, the usual place for a cut of its side."""
        low, high = (x[np.arange(self.size), sides] for x in self)
        return np.asarray(low + _OFF_CENTRE * (high - low))

    def halves(self, sides: Indices, places: Floats) -> Cells:
        """The lower halves and then the upper ones. They cover the cells, whatever the places."""
        is_cut = sides[:, None] == np.arange(self.low.shape[1])
        face = np.fmin(np.fmax(places[:, None], self.low), self.high)
        below, above = np.where(is_cut, face, self.high), np.where(is_cut, face, self.low)
        return Cells.joined([Cells(self.low, below), Cells(above, self.high)])
