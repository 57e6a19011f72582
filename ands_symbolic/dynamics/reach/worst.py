"""Look in floats for the trajectory that comes closest to breaking a claim. None is trusted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from ...exact.decide import sign
from ...exact.real import Scalar
from ...flows.sets.claim import Offender, ReachClaim
from ...flows.sets.requirement import Requirement
from ...flows.sets.survey import Sampler
from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats

MOMENTS = 256
"""At which the first search looks at each trajectory."""
_CLIMBS = 8
_NUDGE = 1e-3
"""Of a choice, for its slopes by differences."""
_LENGTHS = 2.0 ** -np.arange(-1, 9)[:, None]
"""Of the moves that a climb tries. The longest crosses the box."""
_DIGITS = (2, 4, 8, 16)
"""Of a witness's numbers, beyond the size of their sides: the fewest that work are kept."""


@dataclass(frozen=True, eq=False)
class Worst:
    """The choice and the moment with the largest margin: a positive one breaks the claim."""

    sampler: Sampler
    choice: Floats
    moment: int
    margin: float
    avoiding: bool

    @classmethod
    def of(cls, requirement: Requirement, box: BallArray, moments: int = MOMENTS) -> Worst:
        """From the best of some samples, climb. ``BrokeOff`` if a trajectory seems to blow up."""
        sampler = Sampler(requirement.course, box, moments)
        choices = np.vstack([sampler.random(), np.ones(sampler.size), -np.ones(sampler.size)])
        best = _best(requirement, sampler, choices)
        for _ in range(_CLIMBS):
            inward = np.where(best.choice > 0, -_NUDGE, _NUDGE)
            near = np.vstack([best.choice, best.choice + np.diag(inward)])
            margins = _margins(requirement, sampler, near).reshape(-1, len(near))
            with np.errstate(invalid="ignore"):
                slopes = (margins[:, 1:] - margins[:, :1]) / inward
            slopes = np.nan_to_num(slopes, posinf=0, neginf=0)
            # Uphill at the best moment, and at the one that would be best if all were linear.
            promised = margins[:, 0] + np.abs(slopes).sum(1) - slopes @ best.choice
            here, there = slopes[[margins[:, 0].argmax(), promised.argmax()]]
            directions = np.sign(here), here / (np.abs(here).max() or 1), np.sign(there)
            moves = np.vstack([_LENGTHS * direction for direction in directions])
            found = _best(requirement, sampler, np.clip(best.choice + moves, -1, 1))
            if not found.margin > best.margin + _NUDGE * abs(best.margin):
                break
            best = found
        return best

    def witnesses(self, claim: ReachClaim) -> Iterator[Offender]:
        """This trajectory in exact numbers, with ever more digits."""
        sampler, sides, signals = self.sampler, claim.problem.sides, list(claim.problem.signals)
        box, n = sampler.box, len(sides)
        start = box.mid + box.rad * self.choice[:n]
        slots = sampler.slots * len(sampler.course.phases)
        levels = self.choice[n:].reshape(slots, len(signals))
        levels = box.mid[signals] + sampler.course.signals[signals] * levels
        start[signals], widths = levels[0], box.rad + sampler.course.signals
        for digits in _DIGITS:

            def exact(k: int, x: float, digits: int = digits) -> Scalar:
                return _short(x, widths[k], digits, *sides[k])

            switches, before = [], tuple(map(exact, signals, levels[0]))
            for slot in range(1, -(-self.moment // sampler.looks)):
                if (values := tuple(map(exact, signals, levels[slot]))) != before:
                    switches.append((self._time(slot * sampler.looks), before := values))
            point = tuple(map(exact, range(n), start))
            yield Offender(point, tuple(switches), self._time(self.moment), self.avoiding)

    def _time(self, moment: int) -> Scalar:
        each = self.sampler.slots * self.sampler.looks
        number = max(moment - 1, 0) // each
        phase = self.sampler.course.phases[number]
        return phase.start + (phase.end - phase.start) * mpq(moment - number * each, each)


def _margins(requirement: Requirement, sampler: Sampler, choices: Floats) -> Floats:
    """(0 for the end or 1 for avoiding, moment, choice); -inf where nothing is asked or known."""
    paths, each = sampler.paths(choices), sampler.slots * sampler.looks
    margins = np.full((2, *paths.shape[:2]), -np.inf)
    with np.errstate(all="ignore"):
        if requirement.end_in is not None:
            margins[0, -1] = -requirement.end_in.margin(-1, paths[-1])
        for moment, states in enumerate(paths):
            if requirement.avoid is not None:
                margins[1, moment] = requirement.avoid.margin(max(moment - 1, 0) // each, states)
    return np.where(np.isnan(margins), -np.inf, margins)


def _best(requirement: Requirement, sampler: Sampler, choices: Floats) -> Worst:
    margins = _margins(requirement, sampler, choices)
    avoiding, moment, k = np.unravel_index(np.argmax(margins), margins.shape)
    return Worst(sampler, choices[k], int(moment), float(margins.max()), bool(avoiding))


def _short(x: float, width: float, digits: int, low: Scalar, high: Scalar) -> Scalar:
    """A short decimal near x, or the end of its side if that is about as near."""
    if low == high:
        return low
    unit = mpq(10) ** (int(np.floor(np.log10(width))) - digits)
    value = (mpq(x) / unit + mpq(1, 2)) // 1 * unit
    return low if sign(value - unit - low) < 0 else high if sign(value + unit - high) > 0 else value
