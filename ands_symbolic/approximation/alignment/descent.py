"""Levenberg-Marquardt on many changes at once, in floating point.

The box is written as x = mid + rad·u with u in [-1, 1]^n, and a change as y = c + Q u. A step
multiplies Q from the right, so the descent is the same whatever the second model's coordinates are.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...fields.field import FloatField
from ...fields.numeric import NumpyField
from ...numerics.rounding import Floats
from ...numerics.stacks import inverses
from ...runtime.budget import spend

MOST_SKEWED = 1e6
"""The condition number of Q, with its rows scaled to one length. Past it the image is flat."""

_LEAST_IMAGE = 1e-7
"""The image's width, as a share of its distance from 0. Below it, floats see only rounding."""

_MOST_DECADES = 12
"""s and each row of P stay within 10^±12. A descent that runs further only shrinks a field to 0."""

_FIRST_DAMPING, _EASING, _STIFFENING = 1e-2, 5, 6
_LONGEST_STEP = 0.7
"""Of any entry of a step, which is relative: the image may not collapse or leap at once."""
_SETTLED, _STUCK = 1e-4, 1e4
"""A descent ends with a step that gains less than this share, or with a damping this large."""
_AT_ONCE, _USUAL_UNITS = 1 << 19, 128
"""Points times units in one call of a field, and the units that any field counts for."""


@dataclass(frozen=True, eq=False)
class Trials:
    """Changes in floats, one along the first axis of each array."""

    c: Floats
    Q: Floats
    s: Floats

    def __len__(self) -> int:
        return len(self.s)

    def __getitem__(self, chosen: np.ndarray | slice) -> Trials:
        return Trials(self.c[chosen], self.Q[chosen], self.s[chosen])

    @classmethod
    def joined(cls, parts: list[Trials]) -> Trials:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in "cQs"))

    def images(self, u: Floats) -> Floats:
        """(change, point, state)."""
        return np.asarray(self.c[:, None] + u @ self.Q.mT)

    def inverses(self) -> Floats:
        """Each Q⁻¹, or NaN for a change that is degenerate."""
        lengths = np.linalg.norm(self.Q, axis=2)
        unit = self.Q / lengths[:, :, None]
        found = inverses(unit)
        is_sound = (np.abs(found).sum(2).max(1) < MOST_SKEWED) & (self.s > 0)
        is_sound &= (lengths > _LEAST_IMAGE * np.abs(self.c)).all(1)
        return np.where(is_sound[:, None, None], found / lengths[:, None], np.nan)


def velocities(field: FloatField, points: Floats) -> Floats:
    """At points along the last axis of any array."""
    return np.concatenate([field.at_rows(part) for part in _parts(field, points)]).reshape(
        points.shape
    )


def jacobians(field: FloatField, points: Floats) -> Floats:
    found = np.concatenate([field.jacobian(0.0, part.T) for part in _parts(field, points)])
    return found.reshape(*points.shape, points.shape[-1])


def units(field: FloatField) -> int:
    """About what one point costs."""
    return max(_USUAL_UNITS, len(field.offsets) if isinstance(field, NumpyField) else 0)


def _parts(field: FloatField, points: Floats) -> Iterator[Floats]:
    rows = points.reshape(-1, points.shape[-1])
    for part in np.array_split(rows, 1 + len(rows) * units(field) // _AT_ONCE):
        spend()
        yield part


@dataclass(frozen=True, eq=False)
class Mismatch:
    """The first field less the second one pulled back, at some points and in the coordinates u."""

    second: FloatField
    points: Floats
    values: Floats
    """Of the first field."""
    weights: Floats
    """Factors for the residuals: one a state, or a row of those for each point."""
    rad: Floats
    moves: bool
    """Whether c and Q are searched."""
    speeds: bool
    """Whether s is."""

    def lengths(self, trials: Trials) -> Floats:
        """(change, point). Infinite where the second field is undefined, or a change degenerate."""
        found = np.linalg.norm((self.values - self._pulled(trials)) * self.weights, axis=2)
        sizes = np.column_stack([np.abs(trials.Q / self.rad).max(2), trials.s])
        is_wild = (np.abs(np.log10(sizes)) > _MOST_DECADES).any(1, keepdims=True)
        return np.where(np.isnan(found) | is_wild, np.inf, found)

    def costs(self, trials: Trials) -> Floats:
        return np.asarray(np.square(self.lengths(trials)).sum(1))

    def descended(self, trials: Trials, steps: int) -> tuple[Trials, Floats]:
        """Each change after at most so many steps downhill, and its cost."""
        trials = trials[np.arange(len(trials))]  # a copy
        costs, damping = self.costs(trials), np.full(len(trials), _FIRST_DAMPING)
        active = np.flatnonzero(np.isfinite(costs))
        for _ in range(steps):
            if not len(active):
                break
            moved = self._stepped(trials[active], damping[active])
            new, old = self.costs(moved), costs[active]
            gains = new < old
            better, taken = active[gains], moved[gains]
            trials.c[better], trials.Q[better], trials.s[better] = taken.c, taken.Q, taken.s
            costs[better] = new[gains]
            damping[active] *= np.where(gains, 1 / _EASING, _STIFFENING)
            active = active[np.where(gains, new < (1 - _SETTLED) * old, damping[active] < _STUCK)]
        return trials, costs

    def _pulled(self, trials: Trials) -> Floats:
        back = trials.inverses() / trials.s[:, None, None]
        return np.asarray(velocities(self.second, trials.images(self.points)) @ back.mT)

    def _stepped(self, trials: Trials, damping: Floats) -> Trials:
        """With u replaced by u + d + D u and s by s·e^σ, the pulled-back field Z gains
        DZ·(d + D u) - D Z - σ Z, to first order."""
        k, (m, n) = len(trials), self.points.shape
        pulled, columns = self._pulled(trials), []
        if self.moves:
            back = trials.inverses() / trials.s[:, None, None]
            slopes = jacobians(self.second, trials.images(self.points))
            slopes = back[:, None] @ slopes @ trials.Q[:, None]
            by_matrix = slopes[..., None] * self.points[:, None, None, :]
            by_matrix[:, :, np.arange(n), np.arange(n)] -= pulled[:, :, None]
            columns += [slopes, by_matrix.reshape(k, m, n, n * n)]
        if self.speeds:
            columns.append(-pulled[..., None])
        J = (np.concatenate(columns, axis=3) * self.weights[..., None]).reshape(k, m * n, -1)
        residuals = ((self.values - pulled) * self.weights).reshape(k, m * n, 1)
        curvature = J.mT @ J
        size = np.trace(curvature, axis1=1, axis2=2) / J.shape[2]
        curvature += (damping * size)[:, None, None] * np.eye(J.shape[2])
        step = np.nan_to_num((inverses(curvature) @ (J.mT @ residuals))[..., 0])
        step /= np.maximum(1, np.abs(step).max(1, keepdims=True) / _LONGEST_STEP)
        c, Q = trials.c, trials.Q
        if self.moves:
            c = c + (Q @ step[:, :n, None])[..., 0]
            Q = Q + Q @ step[:, n : n + n * n].reshape(k, n, n)
        return Trials(c, Q, trials.s * np.exp(step[:, -1]) if self.speeds else trials.s)
