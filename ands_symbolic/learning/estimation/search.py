"""The multi-start search, and the choice of the number of hidden units on held-out data.

Attempts come in rounds whose content depends only on earlier rounds and the seed, so the result
does not depend on how many workers share a round.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from ...runtime.budget import Budget
from ...runtime.errors import OutOfTime
from ...runtime.workers import Workers
from .moves import SLACK, Attempt, run
from .network import Candidate, Family
from .samples import Samples
from .shooting import NEGLIGIBLE, Estimate, settle

SIZES = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
"""The numbers of hidden units that are tried on the way up."""

_MOST_ROUNDS = 12

_WIDE = 8
"""Hidden units from which a round has fewer attempts."""

_FIRST_STEPS, _MORE_STEPS = 9, 6
"""An attempt's steps, and how many are added after each round that brought nothing.

Most minima are reached in a few steps. A search that stalls may be in a long narrow valley.
"""

_TIE, _CONFIRMING = 10, 3
"""Scores this close differ by less than noise would make them; so many ties confirm a minimum."""


@dataclass
class Minima:
    """The local minima found so far, best first, one for each orbit of the group."""

    found: list[Estimate] = field(default_factory=list)
    scores: list[tuple[float, bool]] = field(default_factory=list)
    """Of all attempts, and whether each started from an earlier fit."""

    def add(self, estimate: Estimate, has_parent: bool) -> None:
        self.scores.append((estimate.score, has_parent))
        twins = [other for other in self.found if same_orbit(estimate.net, other.net)]
        kept = min([*twins, estimate], key=lambda other: other.score)
        others = [other for other in self.found if other not in twins]
        least = min(other.with_spares for other in (*self.found, estimate))
        found = [replace(other, with_spares=least) for other in (*others, kept)]
        self.found = sorted(found, key=lambda other: other.score)

    @property
    def is_settled(self) -> bool:
        """Whether more attempts are unlikely to beat the best.

        It is then exact; or so far below the others that it must be the truth; or it leaves only
        noise, and several attempts tie with it, one of which tried other units in an earlier fit.
        """
        if not self.found:
            return False
        best, worst = self.found[0], self.found[-1]
        ties = [has_parent for score, has_parent in self.scores if score < best.score + _TIE]
        is_confirmed = (
            best.is_noise and not best.spares_help and len(ties) >= _CONFIRMING and any(ties)
        )
        return best.is_exact or best.error < min(1e-5, worst.error / 1000) or is_confirmed


def same_orbit(one: Candidate, other: Candidate) -> bool:
    """Whether the two have about the same hidden units, up to order and signs (Theorem 4.7).

    Units are matched directly, since the order of B^n jumps where two biases are nearly equal.
    """
    gaps = np.minimum(*(np.abs(one.a[:, None] - s * other.a).max(axis=2) for s in (1, -1)))
    return bool((gaps < 0.05).any(axis=0).all() and (gaps < 0.05).any(axis=1).all())


@dataclass
class FitSearch:
    family: Family
    workers: Workers
    budget: Budget
    """When it ends, attempts stop improving their fits."""
    waiting: Budget
    """When it ends, those that have not come back are given up."""
    seed: int
    attempts: int = 0
    timed_out: bool = False

    def best(
        self, samples: Samples, hidden: int, parent: Estimate | None = None, effort: float = 1
    ) -> Estimate | None:
        """The best fit with this many units. Rounds go on until several bring nothing."""
        minima, idle = Minima(), 0
        # Narrow networks have many bad minima, and attempts are cheap; wide ones the reverse.
        is_wide = hidden >= _WIDE
        patience, width = effort * min(10, (12 / (1 + hidden)) ** 2), 2 if is_wide else 4
        for turn in range(_MOST_ROUNDS):
            before = minima.found[0].error if minima.found else math.inf
            # Each earlier fit is followed by a fresh start. Two attempts often settle the matter.
            known = [*minima.found, None][: width // 2] if minima.found else [parent]
            parents = [start for fit in known for start in (fit, None)]
            spares = [0 if not hidden else 1 + (turn + k) % 3 + turn // 2 for k in range(width)]
            plans = list(zip(parents, spares, strict=False))
            if is_wide and turn > 1 and not idle:
                plans = plans[:1]  # fresh starts are dear, and seldom beat a fit that still gains
            self._round(samples, hidden, plans, _FIRST_STEPS + _MORE_STEPS * idle, minima)
            if self.timed_out or minima.is_settled or not hidden:
                break
            best = minima.found[0] if minima.found else None
            idle = 0 if best and best.error < before * 0.8 else idle + 1
            if idle + 1 > patience or (best and best.is_noise and idle > best.spares_help):
                break
        return minima.found[0] if minima.found else None

    def _round(
        self,
        samples: Samples,
        hidden: int,
        plans: list[tuple[Estimate | None, int]],
        steps: int,
        minima: Minima,
    ) -> None:
        attempts = [
            Attempt(
                samples, self.family, hidden, parent, spare, steps, (self.seed, number), self.budget
            )
            for number, (parent, spare) in zip(count(self.attempts), plans)
        ]
        try:
            with self.waiting.enforced():
                for attempt, estimate in zip(
                    attempts, self.workers.map(run, attempts), strict=True
                ):
                    self.attempts += 1
                    self.budget.report(self.attempts / (self.attempts + 12))
                    if estimate is not None:
                        minima.add(estimate, attempt.parent is not None)
                    self.timed_out = not self.budget.remaining()
                    if minima.is_settled or self.timed_out:
                        break
        except OutOfTime:
            self.timed_out = True

    def smallest(
        self, samples: Samples, estimate: Estimate, will_do: Callable[[Estimate], bool]
    ) -> Estimate:
        """Drop one unit after another while the refitted network ``will_do``."""
        while estimate.net.r and not self.timed_out:
            minima = Minima()
            self._round(samples, estimate.net.r - 1, [(estimate, 0)], _FIRST_STEPS, minima)
            if not minima.found or not will_do(minima.found[0]):
                break
            estimate = minima.found[0]
        return estimate

    def chosen(self, samples: Samples) -> tuple[Estimate | None, dict[int, float]]:
        """The fewest units that do about as well on held-out data as any; and each size's error."""
        fitting, held = samples.split()
        errors: dict[int, float] = {}
        choice, latest, margin, idle = None, None, 1.0, 0

        def held_out(estimate: Estimate) -> float:
            there = carried(estimate, held)
            error = math.inf if there is None else there.error
            if error < errors.get(estimate.net.r, math.inf):
                errors[estimate.net.r] = error
            return max(error, NEGLIGIBLE)

        least = math.inf
        for hidden in SIZES:
            if hidden and 2 * self.family.weight_count(hidden) > samples.equations:
                break
            latest = self.best(fitting, hidden, latest, effort=0.1) or latest
            if latest is None or latest.net.r != hidden:
                break
            # Against noise, a gain must be significant; against a misfit, it must be worth a unit.
            margin = 1 + 4 / max(held.equations, 4) if latest.is_noise else 1.2
            error, idle = held_out(latest), idle + 1
            if choice is None or error * margin < least:
                choice, least, idle = latest, error, 0
            if choice.is_exact and least < 1e-5:
                break
            if idle == (2 if latest.is_noise else 3) or self.timed_out:
                break
        if choice is not None:
            choice = self.smallest(fitting, choice, lambda e: held_out(e) <= least * margin)
        return choice, dict(sorted(errors.items()))


def carried(estimate: Estimate, samples: Samples) -> Estimate | None:
    """The same network on other samples, or None if its flow overflows there."""
    if not samples.equations:
        return None
    try:
        return settle(samples, estimate.net, samples.y, SLACK, estimate.error).estimate()
    except FloatingPointError:
        return None
