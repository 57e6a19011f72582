"""Equilibria of a leaky tanh network in its units' arguments, and linear programs that bound them.

With y = tanh u, an equilibrium is x = x0 + G y, where u = M y + c. A box of arguments is given by
its ``low`` and ``high`` ends, and each method takes many boxes, a row each.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...exact.limits import MAX_ENTRIES
from ...model.activations import TANH
from ...numerics.arrays import BallArray
from ...numerics.chords import FLATTEST, bends, chords
from ...numerics.elementary import tanh
from ...numerics.polytopes import extremes
from ...numerics.rounding import Floats
from ...numerics.stacks import solved
from ..field import Field
from ..network import NetworkField

_LARGEST_ARGUMENT, _LARGEST_ERROR = 2.0**16, 2.0**-26
"""Beyond these, rounding in doubles would keep boxes from getting small."""


@dataclass(frozen=True, eq=False)
class UnitEquation:
    M: BallArray
    c: BallArray
    G: BallArray
    x0: BallArray
    box: BallArray | None
    """Of the states, if only the equilibria in it are wanted."""
    arguments: BallArray
    """Of every equilibrium that is wanted."""

    @classmethod
    def of(cls, field: Field, box: BallArray | None) -> UnitEquation | None:
        """None unless this is a tanh network whose leak can be inverted in doubles, and whose
        matrix M, with an entry for each pair of units, is not too large."""
        if not isinstance(field, NetworkField) or field.matrices.g != TANH:
            return None
        if len(field.matrices.outgoing) ** 2 > MAX_ENTRIES:
            return None
        cells = field.cells
        drives = BallArray.joined([cells.affine[:1], cells.outgoing]).T
        if not len(cells.outgoing) or not np.isfinite(cells.affine.rad).all():
            return None
        states = -solved(cells.affine[1:].T, drives)
        units = cells.rows[1:].T @ states
        M, c = units[:, 1:], units[:, 0] + cells.rows[0]
        u = c.widened(M.total(1))
        fits = u.magnitude().max() < _LARGEST_ARGUMENT and units.rad.max() < _LARGEST_ERROR
        if not fits or not np.isfinite(states.rad).all():
            return None
        if box is not None:
            u = common(u, (box[None] @ cells.rows[1:])[0] + cells.rows[0])
        return cls(M, c, states[:, 1:], states[:, 0], box, u)

    @property
    def m(self) -> int:
        return len(self.c)

    @property
    def entries(self) -> int:
        """Roughly, of the arrays that one box needs."""
        return (3 * self.m + len(self.x0)) ** 2

    def root(self) -> tuple[Floats, Floats]:
        return self.arguments.lower()[None], self.arguments.upper()[None]

    def outputs(self, low: Floats, high: Floats) -> BallArray:
        ends = tanh(BallArray.exact(np.stack([low, high])))
        return BallArray.between(ends[0].lower(), ends[1].upper())

    def all_states(self) -> BallArray:
        """A box around every equilibrium."""
        return self.x0.widened(self.G.total(1))

    def states(self, outputs: BallArray) -> BallArray:
        return outputs @ self.G.T + self.x0

    def tightened(self, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
        """Boxes with the same zeros, empty if their ends cross, and how much a cut of each side
        is likely to help.

        Each unit's graph lies in a hexagon: the strips of u, of y, and of y - s u.
        """
        count, m = low.shape
        slopes, missed, outputs = chords(low, high)
        eye = np.eye(m)
        rows = [self.M, BallArray.exact(eye), eye - self.M * slopes[:, :, None]]
        strips = [BallArray.between(low, high) - self.c, outputs, missed + self.c * slopes]
        if self.box is not None:  # cut down, since a vast box would drown the other numbers
            rows.append(self.G)
            strips.append(common(self.states(outputs), self.box) - self.x0)
        stacked = [r.rearranged(lambda x: np.broadcast_to(x, (count, *x.shape[-2:]))) for r in rows]
        least, most, weights = extremes(
            BallArray.joined(stacked, 1), BallArray.joined(strips, 1), outputs, slice(m)
        )
        low = np.fmax(low, (self.c + least).lower())
        high = np.fmin(high, (self.c + most).upper())
        weights = np.nan_to_num(weights[:, m : 2 * m] + weights[:, 2 * m : 3 * m])
        return low, high, (weights + FLATTEST) * bends(low, high)


def common(first: BallArray, second: BallArray) -> BallArray:
    """Balls around the intersections. Where there is none, any ball is right."""
    low, high = np.fmax(first.lower(), second.lower()), np.fmin(first.upper(), second.upper())
    low = np.minimum(low, first.upper())
    return BallArray.between(low, np.maximum(low, high))
