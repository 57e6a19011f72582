"""The search for a change: rounds of starts and descents, then a least maximum, then rounding."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from gmpy2 import mpq

from ...exact.linear import identity
from ...fields.field import FloatField
from ...fields.numeric import float_matrix, to_float
from ...model.change import Change
from ...numerics.arrays import BallArray
from ...numerics.guesses import decimals
from ...numerics.rounding import Floats
from ...runtime.budget import current
from ...runtime.errors import OutOfTime, Undecided
from ..request import half_widths, is_wide, spread_points
from .descent import Mismatch, Trials, units, velocities
from .starts import Guesses, Modes, equilibria

MAX_SEARCHED = 10
"""States for which a change is sought everywhere. Past this, only from matched units."""

MAX_REFINED = 25
"""States for which a change is improved by descent, whose every step takes time like n^6."""

_ROUNDS_PER_STATE, _CONFIRMATIONS = 4, 4
"""A search ends after so many rounds, or once this many have each found the best change anew."""
_CLOUD, _NEWTON_STARTS, _DRAWN = 1024, 192, 256
"""In a round: points of the second model, those that seek equilibria, and starts of each kind."""
_DESCENDED, _FIRST_STEPS, _FINISHED, _LATER_STEPS = 16, 8, 12, 30
"""The best starts of each kind take a few steps, and the best of all of them many."""
_KEPT, _SAME_COST = 6, 1.002
"""Changes that pass to the next round. Those with costs within this factor count as one."""
_SAMPLES, _REWEIGHTINGS, _LEAST_EMPHASIS = 2048, 12, 0.02
"""For the largest distance. Lawson's reweighting moves least squares towards its least value."""
_MOST_WORK, _FEWEST_SAMPLES = 4_000_000, 256
"""Samples times units. A large network gets fewer samples."""
_ROUNDING_LOSS, _NOISE, _MOST_DIGITS = 1.02, 1e-13, 16
"""Rounding a change may raise the distance by this factor, or by this share of the field's size."""
_SLIGHT = 1e-5
"""Or by this share of the error."""
_RIVAL = 2.5
"""Levelling may lower a change's largest distance by about this factor."""
_AMPLE = 0.5
"""Of the error. With a distance below it, no reweighting is needed."""


class Alignment:
    """Seeks a change under which ``second``, pulled back, is close to ``first`` on the box."""

    def __init__(
        self, first: FloatField, second: FloatField, box: BallArray, *, moves: bool, speeds: bool
    ) -> None:
        n, self._mid = len(box), box.mid
        wide, self._rad = is_wide(box), half_widths(box, 1)
        self._starts = Guesses(first, second, box.mid, self._rad, speeds, np.random.default_rng(0))
        count = np.clip(_MOST_WORK // max(units(first), units(second)), _FEWEST_SAMPLES, _SAMPLES)
        points = spread_points(n, int(count)) * wide
        self._all = Mismatch(
            second, points, self._values(points), self._rad, self._rad, moves, speeds
        )
        if not np.isfinite(self._all.values).all():
            raise Undecided("the first field is undefined or overflows in the box")
        # The search weighs all states alike, however the box and the speeds differ.
        sizes = np.sqrt(np.square(self._all.values).mean(0))
        even = replace(self._all, weights=1 / (sizes + (1e-3 * sizes.max() or 1)))
        inner = self._starts.random.uniform(-1, 1, (16 + 8 * n, n)) * wide
        self._few = replace(even, points=inner, values=self._values(inner))
        self._fewest = _part(self._few, np.arange(6 + 2 * n))

    def changes(self, known: list[Change], goal: float) -> Iterator[tuple[Change, float]]:
        """Ever better changes, each with its largest sampled distance, starting from those known.

        The search ends quietly when its budget does.
        """
        least = np.inf
        with suppress(OutOfTime):
            for trial in self._candidates(Trials.joined(list(map(self._in_floats, known))), goal):
                change, distance = self._rounded(trial, goal)
                if distance < least:
                    least = distance
                    yield change, distance

    def include(self, x: Floats) -> None:
        """Sample a point where the fields turned out to be further apart than they seemed."""
        points = np.vstack([(x - self._mid) / self._rad, self._all.points])
        self._all = replace(self._all, points=points, values=self._values(points))

    def distance(self, change: Change) -> float:
        """The largest at the sample points."""
        return float(self._all.lengths(self._in_floats(change)).max())

    @property
    def noise(self) -> float:
        """A sampled distance this small may be mere rounding."""
        return _NOISE * float(np.abs(self._all.values * self._rad).max())

    def affine_distance(self) -> float:
        """About how far the first field is from the nearest affine one."""
        features = np.column_stack([np.ones(len(self._all.points)), self._all.points])
        rest = self._all.values - features @ np.linalg.lstsq(features, self._all.values)[0]
        return float(np.linalg.norm(rest * self._rad, axis=1).max())

    def _values(self, points: Floats) -> Floats:
        return velocities(self._starts.first, self._mid + self._rad * points) / self._rad

    def _in_floats(self, change: Change) -> Trials:
        P, q = float_matrix(change.matrix), float_matrix((change.shift,))
        return Trials(q + P @ self._mid, (P * self._rad)[None], np.array([to_float(change.speed)]))

    def _candidates(self, known: Trials, goal: float) -> Iterator[Trials]:
        """The best change of each round. Levelling is for those near the goal, and the last."""
        for trials in self._rounds(known):
            distances = self._all.lengths(trials).max(1)
            yield trials[distances.argmin(keepdims=True)]
            rivals = trials[np.argsort(distances)[: (distances <= _RIVAL * distances.min()).sum()]]
            if is_near := _AMPLE * goal < distances.min() <= _RIVAL * goal:
                yield from (self._levelled(rivals[k : k + 1], goal) for k in range(len(rivals)))
        if not is_near:
            yield from (self._levelled(rivals[k : k + 1], goal) for k in range(len(rivals)))

    def _rounds(self, known: Trials) -> Iterator[Trials]:
        """The best few changes, whenever the best of them has improved."""
        n, starts, few = len(self._mid), self._starts, self._few
        kept = Trials.joined([known, starts.at_the_first_speed(known)])
        if few.moves:
            kept = Trials.joined([kept, *starts.from_units()])
        if self._can_descend:
            if few.moves and n > MAX_SEARCHED:
                yield kept  # matched units often suffice, and here each step is slow
            kept = Trials.joined([known, few.descended(kept, _LATER_STEPS)[0]])
        yield kept
        if not few.moves or n > MAX_SEARCHED:
            return
        resting = Modes.at(starts.first, equilibria(starts.first, starts.in_box(_NEWTON_STARTS)))
        least, confirmed, rounds = np.inf, 0, _ROUNDS_PER_STATE * (n + 1)
        for done in range(rounds):
            fresh, varied = self._drawn(kept, resting)
            lowest = few.costs(fresh).min()
            pool = Trials.joined([kept, fresh, varied])
            kept, costs = _distinct(pool, few.costs(pool))
            if costs[0] * _SAME_COST < least:
                least, confirmed = costs[0], 0
                yield Trials.joined([known, kept])
            confirmed += bool(lowest <= _SAME_COST * least)
            if confirmed >= _CONFIRMATIONS and done >= rounds // 2:
                break
            current().report(done / rounds)
        yield Trials.joined([known, kept])  # a rival of the best may have come since

    @property
    def _can_descend(self) -> bool:
        return not self._all.moves or len(self._mid) <= MAX_REFINED

    def _drawn(self, kept: Trials, resting: Modes) -> tuple[Trials, Trials]:
        """One round's minima: from new starts, and from variations of the changes that are kept."""
        starts, n = self._starts, len(self._mid)
        shuffled = starts.random.permutation
        near = kept.images(starts.random.uniform(-1.5, 1.5, (_CLOUD // 2 // len(kept), n)))
        cloud = np.vstack([near.reshape(-1, n), starts.among_units(_CLOUD // 2)])
        wide = starts.around(np.vstack([np.zeros(n), kept.c]), _CLOUD // 2)
        rests = equilibria(starts.second, shuffled(np.vstack([cloud, wide]))[:_NEWTON_STARTS])
        cloud = np.vstack([cloud, starts.around(rests, _CLOUD // 2) if len(rests) else wide])
        ours, theirs = Modes.at(starts.first, starts.in_box(_DRAWN)), Modes.at(starts.second, cloud)
        kinds = [
            starts.from_points(ours, theirs, 2 * _DRAWN),
            starts.from_equilibria(resting, Modes.at(starts.second, rests), cloud, _DRAWN),
            starts.at_random(cloud, _DRAWN),
            starts.varied(kept, _DRAWN),
        ]
        chosen = [kind[np.argsort(self._fewest.costs(kind))[:_DESCENDED]] for kind in kinds]
        trials, costs = self._few.descended(Trials.joined(chosen), _FIRST_STEPS)
        best = np.argsort(costs)[:_FINISHED]
        new = len(trials) - len(chosen[-1])
        best = np.union1d(best, [costs[:new].argmin()])
        trials, _ = self._few.descended(trials[best], _LATER_STEPS)
        return trials[best < new], trials[best >= new]

    def _levelled(self, trial: Trials, goal: float) -> Trials:
        """One change, moved to lower the largest distance, as the user measures it."""
        n, lengths = len(self._mid), self._all.lengths(trial)[0]
        best, least = trial, lengths.max()
        chosen, emphasis = np.arange(len(self._few.points) * 2), np.ones(len(lengths))
        for _ in range(_REWEIGHTINGS if self._can_descend and least < np.inf else 0):
            chosen = np.union1d(chosen, np.argsort(lengths)[-4 * n :])
            weighted = replace(_part(self._all, chosen), weights=emphasis[chosen, None] * self._rad)
            trial, _ = weighted.descended(trial, _FIRST_STEPS // 2)
            lengths = self._all.lengths(trial)[0]
            if lengths.max() < least:
                best, least = trial, lengths.max()
            if not _AMPLE * goal < lengths.max() < np.inf:
                break
            emphasis *= np.sqrt(lengths / lengths.max() + _LEAST_EMPHASIS)
            emphasis /= emphasis[chosen].mean()
        return best

    def _rounded(self, trial: Trials, goal: float) -> tuple[Change, float]:
        """The exact change with the fewest digits that is about as good, and its distance."""
        n, distance = len(self._mid), self._all.lengths(trial).max()
        if distance == np.inf:
            return Change.identity(n), distance
        allowed = _ROUNDING_LOSS * distance + self.noise
        allowed += _SLIGHT * min(goal, self.noise / _NOISE)
        allowed = min(allowed, (distance + goal) / 2) if distance < goal else allowed
        [c], [Q], [s] = trial.c, trial.Q, trial.s
        widths = np.abs(Q).max(1)
        for digits in range(1, _MOST_DIGITS + 1):
            speed: mpq = decimals(s, _places(s, digits)).item()
            if self._all.moves:
                P = decimals(Q / self._rad, _places(widths[:, None] / self._rad, digits))
                q = decimals(c - P.astype(float) @ self._mid, _places(widths, digits))
                change = Change.of(P.tolist(), q.tolist(), speed)
            else:
                change = Change.of(identity(n), speed=speed)
            if (distance := self.distance(change)) <= allowed:
                break
        return change, float(distance)


def _part(mismatch: Mismatch, chosen: np.ndarray) -> Mismatch:
    return replace(mismatch, points=mismatch.points[chosen], values=mismatch.values[chosen])


def _distinct(trials: Trials, costs: Floats) -> tuple[Trials, Floats]:
    """The best few whose costs differ, and those costs."""
    order = np.argsort(costs)
    order = order[np.append(True, costs[order[1:]] > _SAME_COST * costs[order[:-1]])][:_KEPT]
    return trials[order], costs[order]


def _places(sizes: Floats, digits: int) -> np.ndarray:
    """After the point, for so many digits of numbers of these sizes."""
    return np.asarray(digits - 1 - np.floor(np.log10(sizes)).astype(int))
