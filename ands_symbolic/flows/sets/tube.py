"""Where the trajectories from a box are at any time of their course."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...exact.decide import sign
from ...exact.real import Scalar
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats, safe, slack
from ...runtime.budget import spend
from .carry import TICKS, Lost, Method, carry, in_time
from .course import Course
from .forms import Deviations, SetProgram
from .polynomials import Basis
from .step import Sweep
from .zonotopes import StateSet, polynomial_range


class Section(NamedTuple):
    """A set during some time: path(s, τ) + z, and each signal anywhere in its range."""

    basis: Basis
    path: Floats
    z: Deviations
    signals: Floats

    @classmethod
    def of_set(cls, state: StateSet, signals: Floats) -> Section:
        return cls(state.basis, state.basis.moving(state.polynomial), state.deviations(), signals)

    @classmethod
    def of_sweep(cls, sweep: Sweep, first: float, last: float, signals: Floats) -> Section:
        """Between these shares of the step, which must be multiples of 2^-50."""
        basis, path = sweep.basis, sweep.path
        mixes = [(1 - share) * sweep.first + share * sweep.last for share in (first, last)]
        box = safe(np.maximum(*mixes) + basis.rounding * np.abs(path).sum(1))
        if (first, last) != (0, 1):
            path = path @ basis.restriction(basis.variables, first + last - 1, last - first)
        none = np.zeros((len(path), 0))
        return cls(basis, path, Deviations(none, none, box, box), signals)

    def states(self, *, sharp: bool = True) -> BallArray:
        return polynomial_range(self.basis, self.path, safe(self.z.box + self.signals), sharp=sharp)

    def values(self, program: SetProgram, *, sharp: bool = True) -> BallArray:
        """Of a program's outputs. They are not finite unless it is smooth on the whole set."""
        forms, effects, errors, rest, _ = program.on(self.basis, self.path, self.z, self.signals)
        error = self.z.bound(forms.linear) + np.abs(forms.drift) @ self.z.box
        error = safe(error + np.abs(effects) @ errors + rest)
        return polynomial_range(self.basis, forms.polynomial, error, sharp=sharp)


@dataclass(frozen=True, eq=False)
class Tube:
    """The steps of one box, kept."""

    ticks: list[int]
    """When each step ends, counted from the start of the course."""
    sweeps: list[Sweep]
    end: StateSet

    @classmethod
    def of(cls, course: Course, box: BallArray, method: Method, widest: float = math.inf) -> Tube:
        """``Lost`` also if the deviation passes ``widest``."""
        ticks, sweeps = [], []
        for step in in_time(course, carry(course, box, method)):
            if step.sweep.last.max() > widest:
                raise Lost(course.phases[step.phase].time(step.last / TICKS))
            ticks.append(step.phase * TICKS + step.last)
            sweeps.append(step.sweep)
        return cls(ticks, sweeps, step.end)

    def sections(
        self, course: Course, first: Scalar, last: Scalar
    ) -> Iterator[tuple[int, Section]]:
        """Sets that hold all times of the course between these two, each with its phase."""
        if first == last == course.phases[-1].end:
            yield len(course.phases) - 1, Section.of_set(self.end, course.signals)
            return
        for number, low, high in _windows(course, first, last):
            origin = number * TICKS
            for k in range(
                bisect_left(self.ticks, origin + max(math.floor(low), 1)), len(self.ticks)
            ):
                spend()
                start, end = (self.ticks[k - 1] if k else 0) - origin, self.ticks[k] - origin
                if start > high or end > TICKS:
                    break
                if end >= low:
                    shares = _outward((low - start) / (end - start), (high - start) / (end - start))
                    yield number, Section.of_sweep(self.sweeps[k], *shares, course.signals)


def _windows(course: Course, first: Scalar, last: Scalar) -> Iterator[tuple[int, float, float]]:
    """For each phase that meets these times, ticks from before them until after them."""
    for number, phase in enumerate(course.phases):
        if not sign(phase.end - phase.start):
            yield number, 0.0, 0.0
            continue
        shares = [(t - phase.start) / (phase.end - phase.start) for t in (first, last)]
        # The moment of a switch belongs to the phase that ends there.
        if (number and all(sign(x) <= 0 for x in shares)) or all(sign(x - 1) > 0 for x in shares):
            continue
        with arithmetic():
            ticks = BallArray.of_scalars(shares) * float(TICKS)
            yield number, max(float(ticks.lower().min()), 0.0), float(ticks.upper().max())


def _outward(low: float, high: float) -> tuple[float, float]:
    """Multiples of 2^-50 in [0, 1], around two shares that were each rounded twice."""
    grid = 2.0**50
    low, high = (min(max(x, 0.0), 1.0) for x in (low - slack(2), high + slack(2)))
    return math.floor(low * grid) / grid, math.ceil(high * grid) / grid


def joined(boxes: Sequence[BallArray]) -> BallArray:
    """A box around all of these."""
    if len(boxes) == 1:
        return boxes[0]
    lows, highs = np.array([x.lower() for x in boxes]), np.array([x.upper() for x in boxes])
    return BallArray.between(lows.min(0), highs.max(0))
