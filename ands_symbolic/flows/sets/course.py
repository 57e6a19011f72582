"""What a set follows: one field after another, each for an exact time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...exact.real import Scalar
from ...fields.field import Field, FloatField
from ...fields.layered_arrays import ArrayAffine, LayeredCells
from ...fields.network_cells import NetworkCells
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats
from .forms import SetProgram


@dataclass(frozen=True, eq=False)
class SetMap:
    """A smooth map of the states, for sets and for samples. It can be sent to a worker."""

    program: SetProgram
    floats: FloatField

    @classmethod
    def of(cls, field: Field) -> SetMap:
        with arithmetic():
            return cls(SetProgram.of(layers(field)), field.floats)


@dataclass(frozen=True, eq=False)
class Phase:
    """One field, from one time to another in either direction. It can be sent to a worker."""

    start: Scalar
    end: Scalar
    duration: BallArray
    program: SetProgram
    floats: FloatField

    @classmethod
    def of(cls, field: Field, start: Scalar, end: Scalar) -> Phase:
        with arithmetic():
            duration = BallArray.of_scalars([end - start])[0]
            return cls(start, end, duration, SetProgram.of(layers(field)), field.floats)

    def time(self, share: float) -> float:
        """Roughly the time at which this share of it is over."""
        with arithmetic():
            return float(BallArray.of_scalars([self.start]).mid[0] + share * self.duration.mid)


@dataclass(frozen=True, eq=False)
class Course:
    phases: tuple[Phase, ...]
    signals: Floats
    """For each state, how far it may jump from its value, at any time. Only signals do."""
    lift: SetMap | None = None
    """From a point of the box to all the states, if those are more: a pair starts at (x, h(x))."""
    readouts: tuple[SetMap, ...] = ()
    """One for each phase, if there are any."""

    @classmethod
    def of(cls, field: Field, time: Scalar) -> Course:
        """One field, from time 0."""
        return cls((Phase.of(field, 0 * time, time),), np.zeros(field.n))


def layers(field: Field) -> LayeredCells:
    """Any field as a layered program. A network has one layer."""
    cells = field.cells
    if isinstance(cells, LayeredCells):
        return cells
    if not isinstance(cells, NetworkCells):
        raise TypeError(f"{type(field).__name__} has no layers")
    n, units = cells.n, len(cells.outgoing)
    arguments = ArrayAffine(np.arange(n), cells.rows[1:].T, cells.rows[0])
    weights = BallArray.joined([cells.affine[1:], cells.outgoing]).T
    outputs = ArrayAffine(np.arange(n + units), weights, cells.affine[0])
    return LayeredCells(n, ((cells.g.function, (arguments,)),) if units else (), outputs)
