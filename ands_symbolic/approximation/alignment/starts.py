"""Changes to start a descent from. Each kind rests on something that no change alters.

A change that takes x to y takes the Jacobian at x to the one at y, and the velocity too. So the
eigenvalues tell which points may correspond, and one such pair of points gives the whole change.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from ...fields.field import FloatField
from ...fields.numeric import NumpyField
from ...numerics.rounding import Floats
from ...numerics.stacks import inverses
from .descent import Trials, jacobians, velocities

_DECADES = 3
"""Where nothing tells a model's scale, its states may be 10^±3 times as large as the other's."""
_NEWTON_STEPS, _AT_REST, _SAME_POINT, _MOST_EQUILIBRIA = 50, 1e-9, 1e-7, 40
"""A point is an equilibrium if Newton's last step is this small a share of its size."""
_MOST_MATCHED = 1500
"""Units that are matched one to one, which takes cubic time."""
_QUANTILES = 16
"""Of a unit's couplings to all the others, which serve as its signature."""


@dataclass(frozen=True, eq=False)
class Modes:
    """Some points, with the eigenvalues of the Jacobian at each, in order, and the eigenvectors."""

    points: Floats
    velocities: Floats
    values: np.ndarray
    vectors: np.ndarray

    @classmethod
    def at(cls, field: FloatField, points: Floats) -> Modes:
        """Without the points where the field is undefined."""
        J, speeds = jacobians(field, points), velocities(field, points)
        kept = np.isfinite(J).all((1, 2)) & np.isfinite(speeds).all(1)
        values, vectors = np.linalg.eig(J[kept])
        order = np.argsort(values, axis=1)
        values = np.take_along_axis(values, order, 1)
        return cls(
            points[kept], speeds[kept], values, np.take_along_axis(vectors, order[:, None], 2)
        )

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: np.ndarray) -> Modes:
        parts = self.points, self.velocities, self.values, self.vectors
        return Modes(*(part[chosen] for part in parts))

    @property
    def rates(self) -> Floats:
        return np.asarray(np.linalg.norm(self.values, axis=1) + np.finfo(float).tiny)

    def signatures(self, speeds: bool) -> Floats:
        """What corresponding points share, also if the unit of time may differ."""
        values = self.values / self.rates[:, None] if speeds else self.values
        return np.hstack([values.real, values.imag])


@dataclass(frozen=True, eq=False)
class Guesses:
    """Draws changes y = c + Q u, for the box x = mid + rad·u."""

    first: FloatField
    second: FloatField
    mid: Floats
    rad: Floats
    speeds: bool
    random: np.random.Generator

    def from_points(self, ours: Modes, theirs: Modes, count: int) -> Trials:
        """Pair the points whose eigenvalues agree best, and carry velocity to velocity."""
        i, j = self._pairs(ours, theirs, count)
        ours, theirs = ours[i], theirs[j]
        s = self._speeds(ours, theirs)
        return self._carrying(ours, theirs, ours.velocities * s[:, None], theirs.velocities)

    def from_equilibria(self, ours: Modes, theirs: Modes, cloud: Floats, count: int) -> Trials:
        """Pair equilibria likewise. They leave the scale of each mode open, so some point of the
        box is carried to some point of the cloud."""
        i, j = self._pairs(ours, theirs, len(ours) * len(theirs))
        # The best pairs are drawn most often.
        drawn = (len(i) * self.random.random(count if len(i) else 0) ** 3).astype(int)
        ours, theirs = ours[i[drawn]], theirs[j[drawn]]
        there = self.random.choice(cloud, len(drawn)) - theirs.points
        return self._carrying(ours, theirs, self.in_box(len(drawn)) - ours.points, there)

    def from_units(self) -> list[Trials]:
        """For networks that are nearly one network: match the units, and solve for the change.

        No change alters the couplings K_jk = a_j·w_k, but for the factor s, their order and signs.
        """
        if not (isinstance(self.first, NumpyField) and isinstance(self.second, NumpyField)):
            return []
        count = min(len(self.first.offsets), len(self.second.offsets), _MOST_MATCHED)
        if not count:
            return []
        (a, w), (b, v) = (_heaviest(field, count) for field in (self.first, self.second))
        ours, theirs = a[:, 1:] @ w, b[:, 1:] @ v
        s = np.linalg.norm(theirs) / np.linalg.norm(ours) if self.speeds else 1.0
        one, other = _unit_signatures(ours), _unit_signatures(theirs / s)
        if not np.isfinite(costs := np.square(other).sum(1) - 2 * one @ other.T).all():
            return []
        _, order = linear_sum_assignment(costs)
        agreement = ours * theirs[np.ix_(order, order)]
        if not np.isfinite(2 * agreement).all():
            return []
        signs = np.where(np.linalg.eigh(agreement + agreement.T)[1][:, -1] < 0, -1, 1)
        b, v, found = b[order] * signs[:, None], v[:, order] * signs, []
        a = np.column_stack([a[:, 0] + a[:, 1:] @ self.mid, a[:, 1:] * self.rad])
        for sign in (1, -1):
            # b·(1, c + Q u) = ±a·(1, u). What the rows leave open of Q, v = ±s P w may tell.
            target = sign * a - np.outer(b[:, 0], np.eye(1, a.shape[1]))
            solved = (pseudo := np.linalg.pinv(b[:, 1:])) @ target
            by_columns = sign * v / s @ np.linalg.pinv(w / self.rad[:, None])
            Q = solved[:, 1:] + by_columns - pseudo @ b[:, 1:] @ by_columns
            found.append(Trials(solved[None, :, 0], Q[None], np.array([s])))
        return found

    def at_random(self, cloud: Floats, count: int) -> Trials:
        """Turn or reflect the box in any way, and stretch it between two points of the cloud."""
        c, far = (self.random.choice(cloud, count) for _ in range(2))
        Q = (np.abs(far - c) + 1e-3 * np.abs(c))[:, :, None] * self._turns(count)
        return self.at_the_first_speed(Trials(c, Q, np.ones(count)))

    def varied(self, trials: Trials, count: int) -> Trials:
        """Good changes, after a reflection or a turn of the box, a shear and a shift.

        A field that is nearly symmetric has false minima, at the symmetries of the true one.
        """
        n, chosen = len(self.mid), trials[self.random.integers(len(trials), size=count)]
        mirrors = np.eye(n) * self.random.choice([-1, 1], (count, 1, n))
        kind = self.random.integers(3, size=(count, 1, 1))
        turns = np.choose(kind, [np.eye(n), mirrors, self._turns(count)])
        noise = self.random.normal(size=(count, n, n + 1)) * self.random.random((count, 1, 1))
        noise /= np.sqrt(n)
        scales = np.exp(self.random.normal(0, 0.5, (count, 1, 1)))
        Q = chosen.Q @ (turns + noise[:, :, 1:]) * scales
        return Trials(chosen.c + (chosen.Q @ noise[:, :, :1])[..., 0], Q, chosen.s)

    def at_the_first_speed(self, trials: Trials) -> Trials:
        """With the s at which the second field, pulled back, is about as long as the first."""
        if not self.speeds:
            return trials
        u = self.random.uniform(-1, 1, (8, len(self.mid)))
        ours = np.linalg.norm(velocities(self.first, self.mid + self.rad * u) / self.rad)
        theirs = velocities(self.second, trials.images(u)) @ trials.inverses().mT
        s = np.linalg.norm(theirs, axis=(1, 2)) / ours
        return Trials(trials.c, trials.Q, np.where(np.isfinite(s) & (s > 0), s, 1))

    def in_box(self, count: int, stretch: float = 1) -> Floats:
        u = self.random.uniform(-stretch, stretch, (count, len(self.mid)))
        return self.mid + self.rad * u

    def around(self, centres: Floats, count: int) -> Floats:
        """Points at every scale from the centres, some with a scale for each state."""
        n, size = len(self.mid), np.abs(self.mid).max() + self.rad.max()
        uneven = self.random.normal(size=(count, n)) * self.random.integers(2, size=(count, 1))
        scales = size * 10 ** (self.random.uniform(-_DECADES, _DECADES, (count, 1)) + uneven)
        offsets: Floats = scales * self.random.normal(size=(count, n))
        return np.asarray(self.random.choice(centres, count) + offsets)

    def among_units(self, count: int) -> Floats:
        """Points where the second model's units are neither flat nor linear, if it has units."""
        if not isinstance(field := self.second, NumpyField) or not len(field.offsets):
            return np.empty((0, len(self.mid)))
        a, _ = _heaviest(field, _MOST_MATCHED)
        if not np.isfinite(a).all():
            return np.empty((0, len(self.mid)))
        # Each state is scaled first, or those with small slopes would count as unread.
        scales = np.linalg.norm(a[:, 1:], axis=0) + np.finfo(float).tiny
        pseudo = np.linalg.pinv(a[:, 1:] / scales) / scales[:, None]
        spread = np.sqrt(len(a) / len(self.mid)) * np.exp(self.random.normal(size=(count, 1)))
        return np.asarray((spread * self.random.normal(size=(count, len(a))) - a[:, 0]) @ pseudo.T)

    def _turns(self, count: int) -> Floats:
        n = len(self.mid)
        Q, R = np.linalg.qr(self.random.normal(size=(count, n, n)))
        return np.asarray(Q * np.sign(np.diagonal(R, axis1=1, axis2=2))[:, None])

    def _pairs(self, ours: Modes, theirs: Modes, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Indices of about so many pairs, with the best agreement first."""
        if not len(ours) or not len(theirs):
            return np.arange(0), np.arange(0)
        each = min(len(theirs), -(-count // len(ours)))
        tree = KDTree(theirs.signatures(self.speeds))
        apart, j = tree.query(ours.signatures(self.speeds), list(range(1, each + 1)))
        order = np.argsort(apart, axis=None)[: np.isfinite(apart).sum()]
        return order // each, j.ravel()[order]

    def _speeds(self, ours: Modes, theirs: Modes) -> Floats:
        return theirs.rates / ours.rates if self.speeds else np.ones(len(ours))

    def _carrying(self, ours: Modes, theirs: Modes, here: Floats, there: Floats) -> Trials:
        """Point to point, eigenvectors to eigenvectors, and the vector ``here`` to ``there``."""
        back = inverses(ours.vectors)
        factors = (inverses(theirs.vectors) @ there[..., None]) / (back @ here[..., None])
        P = (theirs.vectors @ (factors * back)).real
        c = theirs.points + (P @ (self.mid - ours.points)[..., None])[..., 0]
        return Trials(c, P * self.rad, self._speeds(ours, theirs))


def equilibria(field: FloatField, points: Floats) -> Floats:
    """Those that Newton's method reaches from these points, the most often reached first."""
    found = []
    for _ in range(_NEWTON_STEPS):
        step = (inverses(jacobians(field, points)) @ velocities(field, points)[..., None])[..., 0]
        points = points - step
        is_finite = np.isfinite(points).all(1)
        at_rest = is_finite & (np.abs(step).max(1) <= _AT_REST * _sizes(points))
        found.append(points[at_rest])
        if not len(points := points[is_finite & ~at_rest]):
            break
    points = np.vstack(found)
    same = np.abs(points[:, None] - points).max(2) <= _SAME_POINT * _sizes(points)
    distinct = np.flatnonzero(~np.tril(same, -1).any(1))
    return np.asarray(points[distinct[np.argsort(-same[distinct].sum(1))][:_MOST_EQUILIBRIA]])


def _sizes(points: Floats) -> Floats:
    return np.asarray(np.abs(points).max(1) + 10.0 ** (-2 * _DECADES))


def _heaviest(field: NumpyField, count: int) -> tuple[Floats, Floats]:
    """The rows (bias first) and the outgoing columns of the units that couple most strongly."""
    sent = np.linalg.norm(field.weights * np.linalg.norm(field.slopes, axis=0)[:, None], axis=0)
    kept = np.argsort(-sent)[:count]
    return np.column_stack([field.offsets, field.slopes])[kept], field.weights[:, kept]


def _unit_signatures(couplings: Floats) -> Floats:
    places = np.linspace(0, len(couplings) - 1, _QUANTILES).astype(int)
    sizes = [np.sort(np.abs(K), axis=1)[:, places] for K in (couplings, couplings.T)]
    return np.column_stack([couplings.diagonal(), *sizes])
