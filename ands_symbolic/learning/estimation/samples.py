"""Samples of several trajectories in one array, and the parts of them that a fit uses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...formats.trajectories import Array
from ...runtime.lazy import cached_property
from .inputs import evaluated

Indices: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Samples:
    """Row k of ``y`` was seen at time ``t[k]`` on trajectory ``run[k]``; runs are contiguous."""

    t: Array
    y: Array
    run: Indices
    noise: Array
    """For each state, the size of its noise relative to the others'."""
    inputs: Array
    """For each row, the inputs until the next one, as ``inputs.polynomials`` gives them."""

    def with_inputs(self, z: Array) -> Array:
        """A state for each row, followed by the inputs there."""
        return np.hstack([z, self.inputs[:, 0]])

    @cached_property
    def inputs_vary(self) -> bool:
        """Whether any does within a trajectory."""
        return bool((self.inputs[self.left, 0] != self.inputs[self.left + 1, 0]).any())

    @cached_property
    def left(self) -> Indices:
        """The rows that have a successor: each starts an *interval*."""
        return np.flatnonzero(self.run[1:] == self.run[:-1])

    @cached_property
    def is_joined(self) -> NDArray[np.bool_]:
        """For each interval but the last, whether the next one starts where it ends."""
        return np.asarray(np.diff(self.left) == 1)

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """The samples at the start of each interval, and those at its end."""
        return self.y[self.left], self.y[self.left + 1]

    @cached_property
    def h(self) -> Array:
        return self.t[self.left + 1] - self.t[self.left]

    @cached_property
    def position(self) -> Indices:
        """How many rows of its own trajectory come before each row."""
        return np.arange(len(self.run)) - np.searchsorted(self.run, self.run)

    @property
    def equations(self) -> int:
        """The numbers that are left to fit the weights once each trajectory has its start."""
        return len(self.left) * int(self.y.shape[1])

    def rows(self, kept: NDArray[np.bool_]) -> Samples:
        return replace(
            self, t=self.t[kept], y=self.y[kept], run=self.run[kept], inputs=self.inputs[kept]
        )

    def cut(self, length: int) -> Samples:
        """The same rows, as trajectories of at most ``length`` samples."""
        return replace(self, run=np.cumsum(self.position % length == 0) - 1)

    def cut_at_pauses(self) -> Samples:
        """Across a pause far longer than the usual interval, the state is fitted afresh."""
        starts = self.position == 0
        starts[self.left + 1] = self.h > max(20 * np.median(self.h), 8)
        return replace(self, run=np.cumsum(starts) - 1)

    def at_most(self, count: int) -> Samples:
        """About ``count`` rows: dense sampling is thinned, then evenly spread pieces are kept."""
        samples = self
        # Thinning would lose what the inputs do in between.
        while len(samples.t) > count and not self.inputs_vary:
            moves = np.abs(samples.y[samples.left + 1] - samples.y[samples.left]).max(axis=1)
            thinner = samples.rows(samples.position % 2 == 0)
            if 3 * len(thinner.left) < len(samples.left) or np.quantile(moves, 0.9) > 0.15:
                break
            samples = thinner
        if len(samples.t) <= count:
            return samples
        pieces = samples.cut(max(25, count // 40))
        return pieces.rows(_spread(pieces.run) < count / len(pieces.t))

    def split(self) -> tuple[Samples, Samples]:
        """Three quarters to fit and a quarter held out: whole trajectories, if there are enough."""
        runs, block = np.unique(self.run[self.left], return_inverse=True)
        if len(runs) < 8:
            block = np.arange(len(block)) // max(2, len(block) // 16)
        held = block % 4 == 2
        return self._intervals(self.left[~held]), self._intervals(self.left[held])

    def _intervals(self, left: Indices) -> Samples:
        """The intervals that start at these rows, joined where they meet."""
        kept = np.union1d(left, left + 1)
        run = np.cumsum(~np.isin(kept - 1, left)) - 1
        return replace(self, t=self.t[kept], y=self.y[kept], run=run, inputs=self.inputs[kept])

    @cached_property
    def chords(self) -> tuple[Array, Array]:
        """Midpoints and slopes of chords, long enough for the motion to outweigh the noise.

        Each midpoint is followed by the inputs' means along its chord.
        """
        span, (points, slopes, _) = 1, self._chords(1)
        while 4 * span <= self.position.max():
            longer_points, longer_slopes, move = self._chords(2 * span)
            if move > 0.5 or np.mean(slopes**2) < 1.1 * np.mean(longer_slopes**2):
                break
            span, points, slopes = 2 * span, longer_points, longer_slopes
        return points, slopes

    def _chords(self, span: int) -> tuple[Array, Array, float]:
        start = np.flatnonzero(self.run[span:] == self.run[:-span])
        moves, h = self.y[start + span] - self.y[start], self.t[start + span] - self.t[start]
        # With uneven sampling, the shortest chords are mostly noise and the longest cut corners.
        usual = (h > np.median(h) / 4) & (h < np.median(h) * 4)
        doses = np.zeros_like(self.inputs[:, 0])
        doses[self.left + 1] = evaluated(self.inputs[self.left], self.h / 2) * self.h[:, None]
        doses = doses.cumsum(axis=0)
        means = (doses[start + span] - doses[start]) / h[:, None]
        points, slopes = np.hstack([self.y[start] + moves / 2, means]), moves / h[:, None]
        return points[usual], slopes[usual], rms(moves)


def _spread(numbers: Indices) -> Array:
    """Multiples of the golden ratio fill [0, 1) evenly, and fall in step with no period."""
    return np.asarray(numbers * (5**0.5 - 1) / 2 % 1)


def rms(values: Array) -> float:
    return float(np.sqrt(np.vdot(values, values) / values.size)) if values.size else 0.0
