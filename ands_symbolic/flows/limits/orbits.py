"""A cycle as a limit: a part of a section that the return map sends into itself, and contracts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb
from gmpy2 import mpq

from ...fields.field import Field
from ...numerics.arrays import BallArray
from ...numerics.boxes import width
from ...numerics.definite import has_norm_below
from ...numerics.rounding import Floats
from ...runtime.errors import OutOfTime, Undecided
from ..taylor.orbit import TaylorOrbit
from .ellipsoids import BITS, Ellipsoid

_BELOW_WIDTH, _THIN_BITS = 20, 56
"""Bits for the orbit of the whole trap, beyond those of its width; and for that of its centre."""
_WINDOW = 1.5
"""The times of return are sought within this multiple of their expected spread."""


@dataclass(frozen=True, eq=False)
class Gate:
    """An ellipsoid in the section where state j is at ``level``, in the other states."""

    j: int
    level: float
    trap: Ellipsoid

    @property
    def others(self) -> list[int]:
        return [i for i in range(len(self.trap.centre) + 1) if i != self.j]

    def on_section(self, box: BallArray) -> BallArray:
        """With state j put back."""
        return BallArray(np.insert(box.mid, self.j, self.level), np.insert(box.rad, self.j, 0))

    def projection(self, velocity: Floats) -> Floats:
        """Along this velocity, onto the other states. It leaves points of the section alone."""
        matrix = np.eye(len(velocity))[self.others]
        matrix[:, self.j] = -velocity[self.others] / velocity[self.j]
        return matrix


@dataclass(frozen=True, eq=False)
class AttractingCycle:
    """Every trajectory from the gate tends to one periodic orbit, which passes the box ``point``
    and has a period in the ball ``period``."""

    gate: Gate
    time: float
    """About the period."""
    factor: float
    """By which the return map shrinks distances, in the trap's coordinates."""
    point: BallArray
    period: BallArray

    @classmethod
    def proved(cls, field: Field, gate: Gate, time: float, factor: float) -> AttractingCycle | None:
        if not (time > 0 and 0 < factor < 1 and np.isfinite(gate.trap.box().rad).all()):
            return None
        try:
            return cls._proved(field, gate, time, factor)
        except OutOfTime:
            raise
        except Undecided:  # the gate is too wide to follow
            return None

    @classmethod
    def _proved(
        cls, field: Field, gate: Gate, time: float, factor: float
    ) -> AttractingCycle | None:
        n, j, level, trap, others = field.n, gate.j, gate.level, gate.trap, gate.others
        starts = gate.on_section(trap.box()).in_arb()
        bits = _BELOW_WIDTH + int(np.clip(-width(starts), 0, BITS))
        wide = TaylorOrbit(field, starts, bits, jacobian=True)
        end = wide.state(arb(time))
        slack = _WINDOW * float((abs(end[j] - level) / field.values(end, BITS)[j]).upper())
        if not 0 < slack < time / 2:
            return None
        early, late = mpq(time) - mpq(slack), mpq(time) + mpq(slack)
        velocity = BallArray.of_arb(field.values(wide.state_between(early, late), BITS))
        if not (
            wide.state_between(early, early)[j] < level
            and wide.state_between(late, late)[j] > level
            and velocity[j].lower() > 0
        ):
            return None
        slant = velocity[others] * velocity[j].inverse()
        flow = BallArray.of_arb(wide.derivative_between(early, late).entries()).reshape(n, n)
        slopes = (flow[others] - slant[:, None] * flow[j][None])[:, others]
        shape = BallArray.exact(trap.shape)
        if not has_norm_below(shape @ slopes @ trap.axes, factor):
            return None

        centre = gate.on_section(BallArray.exact(trap.centre))
        back = BallArray.of_arb(TaylorOrbit(field, centre.in_arb(), _THIN_BITS).state(arb(time)))
        moved = back[others] - slant * (back[j] - level) - trap.centre
        drift = (shape @ moved[:, None])[:, 0].norm(0)
        offset = float(((1 - BallArray.exact(factor)).inverse() * drift).upper())
        if not offset < 1:
            return None
        point = trap.box(offset)
        height = back[j] - level + (flow[j][others] * (point - trap.centre)).sum(0)
        return cls(
            gate, time, factor, gate.on_section(point), time - height * velocity[j].inverse()
        )
