"""The flow over every sampling interval at once, with its derivatives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.integrate import DOP853, RK45

from ...exact.pacing import paced
from ...formats.trajectories import Array
from .inputs import evaluated
from .network import Candidate
from .samples import Indices

MOST_STEPS = 128
"""Runge-Kutta steps between two samples."""


class _Steps(NamedTuple):
    """One step in each of some intervals."""

    h: Array
    earlier: int
    """The steps before it."""
    inputs: Array

    def points(self, z: Array, share: float) -> Array:
        """The columns of z, above the inputs at this share of the step."""
        if not self.inputs.size:
            return z
        return np.vstack([z, evaluated(self.inputs, (self.earlier + share) * self.h).T])


@dataclass(frozen=True, eq=False)
class Stepper:
    """Interval k, of length ``h[k]``, is crossed in ``counts[k]`` equal Runge-Kutta steps.

    The counts stay fixed while weights are compared, so that the fit sees a smooth function.
    """

    h: Array
    inputs: Array
    """On each interval, as polynomials."""
    counts: Indices
    precise: bool

    @classmethod
    def within(cls, tolerance: float, net: Candidate, z: Array, h: Array, inputs: Array) -> Stepper:
        """Steps for an error of about ``tolerance`` from the rows of z, found by halving them."""
        precise = tolerance < 1e-6
        stiffness = np.sqrt((net.jacobians(np.hstack([z, inputs[:, 0]])) ** 2).sum(axis=(1, 2)))
        counts = np.clip(np.ceil(h * stiffness / 1.5), 1, MOST_STEPS).astype(np.intp)
        rough = np.arange(len(h))
        for _ in range(3):
            coarse, fine = (
                cls(h[rough], inputs[rough], k * counts[rough], precise).flow(net, z[rough])
                for k in (1, 2)
            )
            excess = np.nan_to_num(np.abs(fine - coarse).max(axis=1) / tolerance, nan=1e3)
            wanted = counts[rough] * np.clip(excess ** (1 / (8 if precise else 5)), 1, 4)
            counts[rough] = np.minimum(np.ceil(wanted), MOST_STEPS)
            rough = rough[(excess > 100) & (counts[rough] < MOST_STEPS)]
            if not len(rough):
                break
        return cls(h, inputs, counts, precise)

    def _rounds(self) -> Iterator[tuple[Indices | slice, _Steps]]:
        """For each step in turn, the intervals that still take it, and their steps."""
        lengths = self.h / self.counts
        for k in paced(range(self.counts.max())):
            active = slice(None) if k < self.counts.min() else np.flatnonzero(self.counts > k)
            yield active, _Steps(lengths[active], k, self.inputs[active])

    def _step(self, net: Candidate, z: Array, steps: _Steps) -> tuple[Array, Array]:
        """Where the columns of z arrive, and the velocity with which they leave."""
        method, h = DOP853 if self.precise else RK45, steps.h
        stages = np.empty((len(method.B), *z.shape))
        flat = stages.reshape(len(stages), -1)
        stages[0] = net.velocities(steps.points(z, 0))
        for s in paced(range(1, len(stages))):
            there = z + h * (method.A[s, :s] @ flat[:s]).reshape(z.shape)
            stages[s] = net.velocities(steps.points(there, method.C[s]))
        return z + h * (method.B @ flat).reshape(z.shape), stages[0]

    def flow(self, net: Candidate, z: Array) -> Array:
        """Where each row of z is at the end of its interval."""
        ends = z.T.copy()
        for active, steps in self._rounds():
            ends[:, active] = self._step(net, ends[:, active], steps)[0]
        return ends.T

    def linearised(self, net: Candidate, z: Array, weights: bool) -> tuple[Array, Array, Array]:
        """The ends, their derivatives by the starts, and those by the weights if asked for.

        The derivatives are of fourth order only, which slows no fit and moves no exact one.
        """
        count, n = z.shape
        ends, identity = z.T.copy(), np.eye(n)
        by_start, by_weights = np.empty((count, n, n)), np.empty((count, n, 0))
        for k, (active, steps) in enumerate(self._rounds()):
            start, h = ends[:, active], steps.h
            end, leaving = self._step(net, start, steps)
            arrived = steps.points(end, 1)
            middle = (start + end) / 2 + h / 8 * (leaving - net.velocities(arrived))
            points = np.stack([steps.points(start, 0).T, steps.points(middle, 0.5).T, arrived.T])
            ends[:, active] = end
            first, mid, last = (
                net.jacobians(points.reshape(3 * len(h), -1)).reshape(3, -1, n, n)
                * h[:, None, None]
            )
            # The adjoint, from the end of the step back to its start, by classical Runge-Kutta.
            second = mid + last @ mid / 2
            third = mid + second @ mid / 2
            whole = identity + (last + 2 * (second + third) + first + third @ first) / 6
            by_start[active] = whole @ by_start[active] if k else whole
            if weights:
                half = (identity + whole) / 2 + (last - whole @ first) / 8
                simpson = np.stack([whole, 4 * half, np.broadcast_to(identity, half.shape)], axis=3)
                simpson *= h[:, None, None, None] / 6
                added = net.weighted_derivatives(points.transpose(1, 0, 2), simpson)
                if k:
                    by_weights[active] = whole @ by_weights[active] + added
                else:
                    by_weights = added
        return ends.T, by_start, by_weights
