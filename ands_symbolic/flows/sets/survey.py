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
_ACCURACY = 1e-7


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
    """The states that were seen at the end."""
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
        influence = np.square(slopes[:, : len(box)]).sum((0, 2)) ** 0.5
        return cls(low[-1], high[-1], float((high - low).max() / 2), influence)

    @property
    def _blur(self) -> float:
        """Roughly the samples' own error."""
        return float(10 * _ACCURACY * (np.abs(self.high).max() + self.widest) + 1e-9)

    def ratio(self, enclosure: BallArray) -> float:
        """Of the largest width of an enclosure of the end to the largest that was seen."""
        return float(enclosure.rad.max() / ((self.high - self.low).max() / 2 + self._blur))

    def excess(self, enclosure: BallArray) -> float:
        """How far an enclosure of the end sticks out, as a share of the half-widths that were seen.

        A state counts as at least half as wide as the widest.
        """
        half = (self.high - self.low) / 2
        blur = self._blur
        beyond = np.maximum(enclosure.upper() - self.high, self.low - enclosure.lower()) - blur
        return float((beyond / np.maximum(half, half.max() / 2 + blur)).max())
