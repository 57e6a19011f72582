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

    def place(self, terms: Array, z: Array, share: float) -> Array:
        """Puts the columns of z into ``terms``, above the inputs at this share of the step."""
        end = 1 + len(z)
        terms[1:end] = z
        if count := self.inputs.shape[2]:
            terms[end : end + count] = evaluated(self.inputs, (self.earlier + share) * self.h).T
        return terms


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
        terms = _Steps(h, 0, inputs).place(net.terms(len(h)), z.T, 0)
        stiffness = np.sqrt((net.jacobians(net.slopes(terms)) ** 2).sum(axis=(0, 1)))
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

    def _step(self, net: Candidate, z: Array, steps: _Steps, terms: Array) -> tuple[Array, Array]:
        """Where the columns of z arrive, and the velocity with which they leave.

        The ``terms`` are filled in at z.
        """
        method, h = DOP853 if self.precise else RK45, steps.h
        stages, scratch = np.empty((len(method.B), *z.shape)), net.terms(len(h))
        flat = stages.reshape(len(stages), -1)
        stages[0] = net.velocities(steps.place(terms, z, 0))
        for s in paced(range(1, len(stages)), cost=terms.size):
            there = z + h * method.A[s, :s].dot(flat[:s]).reshape(z.shape)
            stages[s] = net.velocities(steps.place(scratch, there, method.C[s]))
        return z + h * method.B.dot(flat).reshape(z.shape), stages[0]

    def flow(self, net: Candidate, z: Array) -> Array:
        """Where each row of z is at the end of its interval."""
        ends = z.T.copy()
        for active, steps in self._rounds():
            ends[:, active] = self._step(net, ends[:, active], steps, net.terms(len(steps.h)))[0]
        return ends.T

    def linearised(self, net: Candidate, z: Array, weights: bool) -> tuple[Array, Array, Array]:
        """The ends, their derivatives by the starts, and those by the weights if asked for.

        The derivatives have the axes (end, start, interval) and (weight, end, interval). They are
        of fourth order only, which slows no fit and moves no exact one.
        """
        count, n = z.shape
        ends, identity = z.T.copy(), np.eye(n)[:, :, None]
        by_start, by_weights = np.empty((n, n, count)), np.empty((0, n, count))
        for k, (active, steps) in enumerate(self._rounds()):
            start, h = ends[:, active], steps.h
            terms = net.terms(3, len(h))  # at the step's start, middle and end
            end, leaving = self._step(net, start, steps, terms[:, 0])
            arriving = net.velocities(steps.place(terms[:, 2], end, 1))
            middle = (start + end) / 2 + h / 8 * (leaving - arriving)
            net.velocities(steps.place(terms[:, 1], middle, 0.5))
            ends[:, active] = end
            slopes = net.slopes(terms)
            first, mid, last = (net.jacobians(slopes) * h).transpose(2, 0, 1, 3)
            # The adjoint, from the end of the step back to its start, by classical Runge-Kutta.
            second = mid + products(last, mid) / 2
            third = mid + products(second, mid) / 2
            whole = identity + (last + 2 * (second + third) + first + products(third, first)) / 6
            by_start[..., active] = products(whole, by_start[..., active]) if k else whole
            if weights:
                simpson = np.empty((n, n, 3, len(h)))
                simpson[:, :, 0], simpson[:, :, 2] = whole, identity
                simpson[:, :, 1] = 2 * (identity + whole) + (last - products(whole, first)) / 2
                added = net.weighted_derivatives(terms, slopes, simpson * (h / 6))
                if k:
                    added += np.einsum("ijk,pjk->pik", whole, by_weights[..., active])
                    by_weights[..., active] = added
                else:
                    by_weights = added
        return ends.T, by_start, by_weights


def products(left: Array, right: Array) -> Array:
    """Of many small matrices, which run along the last axis."""
    return np.asarray(np.einsum("ijk,jlk->ilk", left, right))
