"""Some trajectories from a box, in floats: how tight a proof could be, and where it would fail.

Nothing here is trusted. A *choice* is a row of numbers in [-1, 1]: one for each side of the box,
and then one for each signal in each of the *slots* into which the course is divided.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats
from ..sketch import BrokeOff, bundle
from .course import Course

_SLOTS = 32
"""Of a course with signals, which are constant in each."""
_RANDOM = 48
"""Choices at random corners, and as many inside the box."""
_ACCURACY, _BLUR = 1e-7, 1e-6
"""Of one step of a sample, and of its end."""


@dataclass(frozen=True, eq=False)
class Sampler:
    course: Course
    box: BallArray
    moments: int
    """About how often it looks at each trajectory."""

    @property
    def slots(self) -> int:
        """In each phase."""
        return max(_SLOTS // len(self.course.phases), 1) if self.course.signals.any() else 1

    @property
    def looks(self) -> int:
        """In each slot."""
        return max(self.moments // (self.slots * len(self.course.phases)), 1)

    @property
    def size(self) -> int:
        """Of a choice."""
        signals = int(np.count_nonzero(self.course.signals))
        return len(self.box) + signals * self.slots * len(self.course.phases)

    def paths(self, choices: Floats) -> Floats:
        """(moment, choice, state), the start first. It raises ``BrokeOff`` if one blows up."""
        n, jumping = len(self.box), np.flatnonzero(self.course.signals)
        x = self.box.mid + self.box.rad * choices[:, :n]
        if self.course.lift is not None:
            with np.errstate(all="ignore"):
                x = self.course.lift.floats.at_rows(x)
        phases = [phase for phase in self.course.phases for _ in range(self.slots)]
        levels = choices[:, n:].reshape(len(x), len(phases), len(jumping))
        found: list[Floats] = []
        for slot, phase in enumerate(phases):
            x[:, jumping] = self.box.mid[jumping] + self.course.signals[jumping] * levels[:, slot]
            times = np.full(len(x), phase.duration.mid / self.slots)
            with np.errstate(all="ignore"):
                if not np.isfinite(phase.floats.at_rows(x)).all():
                    raise BrokeOff(0.0)
                path = bundle(phase.floats, x, times, self.looks, rtol=_ACCURACY, atol=1e-10)
            found.append(path[1:] if found else path)
            x = path[-1].copy()
        return np.concatenate(found)

    def axes(self) -> Floats:
        """The choices that move one number to 1, and then those that move it to -1."""
        return np.vstack([np.eye(self.size), -np.eye(self.size)])

    def random(self) -> Floats:
        inside = np.random.default_rng(0).uniform(-1, 1, (_RANDOM, self.size))
        return np.vstack([np.zeros(self.size), np.sign(inside), inside])


@dataclass(frozen=True, eq=False)
class Sampled:
    low: Floats
    high: Floats
    """The states that were seen at the end, and then the readouts."""
    states: int
    """How many of those are states."""
    widest: float
    """The largest half-width of a state at any moment."""
    influence: Floats
    """For each side of the box, how much of the width it causes."""

    @classmethod
    def of(cls, course: Course, box: BallArray) -> Sampled | None:
        """None if a trajectory seems to blow up."""
        sampler = Sampler(course, box, _SLOTS)
        try:
            along = sampler.paths(sampler.axes())
            slopes = np.subtract(*np.split(along, 2, axis=1))
            corners = np.sign(slopes[-1].T)  # where a linear flow would take each state furthest
            paths = sampler.paths(np.vstack([corners, -corners, sampler.random()]))
        except BrokeOff:
            return None
        low = np.minimum(along.min(1), paths.min(1))
        high = np.maximum(along.max(1), paths.max(1))
        ends = np.vstack([along[-1], paths[-1]])
        with np.errstate(all="ignore"):
            influence = np.square(slopes[:, : len(box)]).sum((0, 2)) ** 0.5
            seen = np.hstack([ends, *(r.floats.at_rows(ends) for r in course.readouts[-1:])])
        widest = float((high - low).max() / 2)
        return cls(seen.min(0), seen.max(0), ends.shape[1], widest, influence)

    def ratio(self, enclosure: BallArray) -> float:
        """Of the largest width of a state in an enclosure of the end to the largest seen."""
        n = self.states
        seen = (self.high - self.low)[:n].max() / 2 + blur(self.high[:n], self.widest)
        return float(enclosure.rad[:n].max() / seen)

    def excess(self, enclosure: BallArray) -> float:
        """How far an enclosure of the end sticks out, as a share of the half-widths that were seen.

        Each value counts as at least half as wide as the widest state.
        """
        half, n = (self.high - self.low) / 2, self.states
        error = np.maximum(blur(self.high[:n], self.widest), _BLUR * np.abs(self.high))
        beyond = np.maximum(enclosure.upper() - self.high, self.low - enclosure.lower()) - error
        shares = beyond / np.maximum(half, half[:n].max() / 2 + error)
        return float(np.where(np.isnan(shares), np.inf, shares).max())


def blur(states: Floats, widest: float) -> float:
    """Roughly the error of samples of this size, from a set that was this wide."""
    return float(_BLUR * (np.abs(states).max() + widest) + 1e-9)
