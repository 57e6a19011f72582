"""Many orbits of one circuit, stepped together. Each has a lane, and its own time and scale."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from gmpy2 import bit_length, mpq

from ....numerics.rounding import Floats
from ....runtime.budget import spend
from ..control import StepSettings, rescaled
from ..products import Fixed
from ..spread import Length, Spread
from ..step import AFTER_OVERFLOW, Checkpoint, TaylorStep
from .bounds import Given, StepBounds, bounded
from .circuit import Circuit
from .limbs import LimbRows, finest_scale
from .nodes import NeedsDigits, Unbounded
from .table import Opening, SeriesTable

FEWEST_LANES = 4
"""Fewer orbits are quicker one by one."""
_MOST_LANES, _MOST_NUMBERS = 512, 1 << 22
"""More would save no calls worth counting, and the arrays would leave the processor's cache."""

_BITS_PER_ORDER, _LEAST_ORDER = 1.7, 10
"""The quickest, as measured. The values at s = 0 cost each lane as much as many orders do."""
_STRETCH = mpq(2)

_LARGEST_SIZE, _LONGEST_SCALE, _LEAST_SHARE = 12, 64.0, 32
"""Limbs hold values of this size, and this scale; and a scale of so many of the finest."""
_SHORTEST_SCALE, _FAR = 2.0**-40, 2.0**100
"""A lane with shorter steps may be nearing a singularity. The second keeps a time a double."""
_MOST_FAILURES = 6
"""In a row. Then the lane is left to go on alone."""
_STIFF_STEPS = 2000
"""A lane with so many steps to go, whose series end early, is stiff. It may do better alone."""
_END_ERROR = 4
"""Ulps for each coefficient: what ``LimbRows.ends`` promises."""


def most_lanes(circuit: Circuit, settings: StepSettings) -> int:
    """How many to step together; below ``FEWEST_LANES`` if that would not pay."""
    order, n = _order(settings), circuit.n
    numbers = order * (circuit.width * settings.point // 8 + len(circuit.values) * n)
    lanes = min(_MOST_LANES, _MOST_NUMBERS // numbers)
    return lanes if LimbRows.pays_for(circuit, order, settings.point, lanes) else 0


def abreast(
    circuit: Circuit, settings: StepSettings, starts: Sequence[Checkpoint], time: mpq
) -> Iterator[tuple[int, TaylorStep | Checkpoint]]:
    """For the index of each start, the step of its orbit that holds ``time``; or, if it could not
    keep up with the others, how far it came. No start has a frame or a derivative."""
    settings = replace(settings, order=_order(settings))
    lanes = _Orbits(
        indices=np.arange(len(starts)),
        times=[start.time for start in starts],
        x=np.array([start.x for start in starts], object).T,
        spread=Spread.in_lanes([start.spread for start in starts]),
        lengths=np.array([abs(float(start.scale)) for start in starts]),
        failures=np.zeros(len(starts), int),
        steps=max(start.steps for start in starts),
    )
    while len(lanes.indices):
        spend()
        with np.errstate(all="ignore"):
            lanes, done = _round(circuit, settings, lanes, time)
        yield from done


@dataclass(frozen=True)
class _Orbits:
    """A ``Checkpoint`` in each lane."""

    indices: Any
    times: list[mpq]
    x: Any
    """By state and lane."""
    spread: Spread
    lengths: Floats
    """Of the scales."""
    failures: Any
    steps: int
    growth: float = 1.0

    def checkpoint(self, lane: int, scale: mpq, order: int) -> Checkpoint:
        x, spread = self.x[:, lane].tolist(), self.spread.lanes(lane)
        return Checkpoint(self.times[lane], x, spread, None, scale, order, self.steps, self.growth)

    def only(self, mask: Any) -> _Orbits:
        return replace(
            self,
            indices=self.indices[mask],
            times=list(compress(self.times, mask)),
            x=self.x[:, mask],
            spread=self.spread.lanes(mask),
            lengths=self.lengths[mask],
            failures=self.failures[mask],
        )


_Done = list[tuple[int, TaylorStep | Checkpoint]]


def _round(
    circuit: Circuit, settings: StepSettings, lanes: _Orbits, time: mpq
) -> tuple[_Orbits, _Done]:
    """One try at a step in each lane, or else some lanes are let go."""
    direction, order, point = -1 if time < 0 else 1, settings.order, settings.point

    def let_go(mask: Any) -> tuple[_Orbits, _Done]:
        gone = np.flatnonzero(mask).tolist()
        scales = (rescaled(mpq(direction), length) for length in lanes.lengths[gone].tolist())
        ends = (lanes.checkpoint(k, scale, order) for k, scale in zip(gone, scales, strict=True))
        return lanes.only(~mask), list(zip(lanes.indices[gone].tolist(), ends, strict=True))

    count, span = len(lanes.indices), float(min(max(abs(time), _SHORTEST_SCALE), _FAR))
    wanted = np.minimum(lanes.lengths, min(_LONGEST_SCALE, 2 * span))
    everyone, finest = np.ones(count, bool), finest_scale(float(wanted.max()))
    shares = np.floor(wanted / finest)
    if count < FEWEST_LANES:
        return let_go(everyone)
    long_enough = (shares >= _LEAST_SHARE) & (wanted >= _SHORTEST_SCALE)
    if (behind := ~long_enough | (lanes.failures >= _MOST_FAILURES)).any():
        return let_go(behind)
    lengths = shares * finest
    scales = list(map(mpq, (direction * lengths).tolist()))
    try:
        opening = Opening.of(circuit, lanes.x.ravel().tolist(), scales, point)
    except (NeedsDigits, Unbounded):
        stuck = np.array([not _opens(circuit, x, point) for x in lanes.x.T.tolist()])
        return let_go(stuck if stuck.any() else everyone)
    sizes = np.fromiter(map(bit_length, opening.first), int).reshape(-1, count).max(axis=0) - point
    if (large := sizes > _LARGEST_SIZE).any():
        return let_go(large)
    guess = 1 << max(0, int(sizes.max()))
    if (limbs := LimbRows.suited(circuit, scales, order, point, _STRETCH, guess)) is None:
        return let_go(everyone)

    limbs.fill(opening.first, opening.second)
    table = SeriesTable.filled(limbs, opening)
    given = Given(lanes.spread.length, lanes.steps, lanes.growth)
    bounds = bounded(circuit, settings, [table], given)
    reach = np.where(bounds.proved, bounds.reach, 0)
    # A scale has 16 bits and a reach 12, so their product is exact.
    times = list(map(mpq.__add__, lanes.times, map(mpq, (direction * lengths * reach).tolist())))
    arrived = bounds.proved & np.array([abs(t) >= abs(time) for t in times])

    done: _Done = []
    if there := np.flatnonzero(arrived).tolist():
        for k, x in zip(there, limbs.polynomials(slice(0, circuit.n), there), strict=True):
            step = bounds.step(k, lanes.checkpoint(k, scales[k], order), point, x, None)
            done.append((int(lanes.indices[k]), step))
    left = span - np.abs(np.fromiter(map(float, times), float))
    stiff = bounds.proved & (2 * bounds.advice.needed < order) & (left > _STIFF_STEPS * lengths)
    hopeless = stiff | (bounds.long_enough & ~bounds.proved)
    following = _Orbits(
        indices=lanes.indices,
        times=times,
        x=np.where(bounds.proved, np.array(limbs.ends(reach), object).reshape(-1, count), lanes.x),
        spread=_carried(lanes.spread, bounds, _END_ERROR * (order + 1) * circuit.n, point),
        lengths=lengths * _factors(settings, bounds),
        failures=np.where(hopeless, _MOST_FAILURES, ~bounds.proved * (lanes.failures + 1)),
        steps=lanes.steps + 1,
        growth=float(bounds.exponent.max(initial=0, where=bounds.proved)),
    )
    return following.only(~arrived), done


def _carried(spread: Spread, bounds: StepBounds, ulps: int, point: int) -> Spread:
    """At the end of each step that was proved, as in ``TaylorStep.following``."""
    matrices, rounding = bounds.transition.at(bounds.reach)
    extra = bounds.drift.plus(Length(float(ulps), -point))
    moved, proved = (
        spread.carried(matrices, bounds.transition_error + rounding, extra),
        bounds.proved,
    )
    shape = np.where(proved[:, None, None], moved.shape, spread.shape)
    return Spread(shape, None, np.where(proved, moved.exponent, spread.exponent))


def _factors(settings: StepSettings, bounds: StepBounds) -> Floats:
    """The next scales, as multiples of these."""
    advice = bounds.advice
    permitted = (
        np.where(advice.overflowed, 1, x).tolist() for x in (advice.converges, advice.allowed)
    )
    lanes = zip(advice.needed.tolist(), *permitted, strict=True)
    factors = np.array([settings.following(settings.order, *lane)[0] for lane in lanes])
    factors = np.where(bounds.proved, factors, np.minimum(factors, 1 / 2))
    return np.where(advice.overflowed, AFTER_OVERFLOW, factors)


def _opens(circuit: Circuit, x: list[Fixed], point: int) -> bool:
    try:
        Opening.of(circuit, x, [mpq(1)], point)
    except (NeedsDigits, Unbounded):
        return False
    return True


def _order(settings: StepSettings) -> int:
    return min(settings.order, max(_LEAST_ORDER, math.ceil(settings.bits / _BITS_PER_ORDER)))
