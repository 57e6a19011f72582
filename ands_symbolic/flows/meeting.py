"""The map whose zeros are crossings of planar visible trajectories."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from flint import arb_mat

from ..exact import points
from ..exact.balls import enclose, precision
from ..exact.real import Scalar
from ..exact.vectors import Vector
from ..fields.field import Field
from ..fields.network import NetworkField
from ..model.pair import Pair, as_representation
from ..model.system import SmoothSystem
from ..numerics.boxes import BallVector
from ..runtime.errors import BadInput, Undecided
from .motion import Motion
from .problem import hidden_balls
from .taylor.orbit import TaylorOrbit

_SPARE_BITS = 32
"""Beyond what is asked of an orbit, so that it serves again."""


def meeting_of(
    model: object, starts: list[Any], restart: Scalar | None, inputs: Mapping[Any, Any] | None
) -> Meeting | None:
    """None if two states are all that the velocity depends on."""
    if isinstance(model, SmoothSystem) or inputs:
        if restart is not None:
            raise BadInput("a restart needs a pair without inputs; give a second start instead")
        motions = [Motion.read(model, x, inputs, "crossing") for x in starts]
        if len(motions[0].states) < 2:
            raise BadInput("crossing needs at least 2 states, and this has 1")
        field = motions[0].field
        return None if field.n == 2 else Meeting(field, [motion.start for motion in motions])
    model = model if isinstance(model, Pair) else as_representation(model)
    model.require_numbers("crossing")
    if model.n != 2:
        raise BadInput(f"crossing needs 2 visible units, and this has {model.n}; try nds instead")
    visible = [points.point(x, 2, "the start") for x in starts]
    return Meeting.of_pair(model, visible, restart) if isinstance(model, Pair) else None


class Strayed(Undecided):
    """Newton's method left the times at which a crossing was guessed."""


class Meeting:
    """F(s, t) = φ^s(p) - φ^t(q) in the visible units, where q may be p."""

    def __init__(
        self,
        field: Field,
        starts: list[Vector],
        pair: Pair | None = None,
        restart: Scalar | None = None,
    ) -> None:
        self.field, self.starts, self.pair, self.restart = field, starts, pair, restart
        self.is_single = len(starts) == 1 and restart is None
        self.reach = np.inf
        """Times farther from 0 than this are not followed."""
        self._bits, self._orbits = 0, list[TaylorOrbit]()

    @classmethod
    def of_pair(cls, pair: Pair, starts: list[Vector], restart: Scalar | None) -> Meeting:
        """From starts of the visible units."""
        return cls(NetworkField(pair.network), [(*x, *pair.h_at(x)) for x in starts], pair, restart)

    def orbits(self, bits: int) -> tuple[TaylorOrbit, TaylorOrbit]:
        """The orbits of the whole network, kept for as long as they are precise enough."""
        if bits > self._bits:
            self._bits = bits = bits + _SPARE_BITS
            with precision(bits + self.field.guard):
                self._orbits = [self._orbit(list(map(enclose, u)), bits) for u in self.starts]
                if self.pair is not None and self.restart is not None:
                    x = self._orbits[0].state(enclose(self.restart))[:2]
                    hidden = hidden_balls(self.pair, x, "at the restart")
                    self._orbits.append(self._orbit([*x, *hidden], bits))
        return self._orbits[0], self._orbits[-1]

    def _orbit(self, start: BallVector, bits: int) -> TaylorOrbit:
        return TaylorOrbit(self.field, start, bits)

    def states(self, times: BallVector, bits: int) -> list[BallVector]:
        if not all(abs(t) < self.reach for t in times):
            raise Strayed
        return [orbit.state(t) for orbit, t in zip(self.orbits(bits), times, strict=True)]

    def velocities(self, times: BallVector, bits: int) -> list[BallVector]:
        return [self.field.values(u, bits)[:2] for u in self.states(times, bits)]

    def values(self, times: BallVector, bits: int) -> BallVector:
        p, q = self.states(times, bits)
        return [p[0] - q[0], p[1] - q[1]]

    def jacobian(self, times: BallVector, bits: int) -> arb_mat:
        v, w = self.velocities(times, bits)
        return arb_mat([[v[0], -w[0]], [v[1], -w[1]]])
