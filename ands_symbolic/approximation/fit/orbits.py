"""Fits that have a finite group of symmetries: whole orbits of units, on whole orbits of points.

If the units and the points are both closed under the group, the best weights are equivariant by
themselves. So only the rows of A are tied. A unit and its negative count as one, since g is odd.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from scipy.linalg import null_space

from ...numerics.rounding import Floats
from ...runtime.budget import spend
from ...runtime.lazy import cached_property
from .units import Fit, LeastSquares

_SAME = 1e-9
"""Rows that differ by this share of their size are one row."""
_MOST_PAIRS = 100
"""Of symmetries, whose common fixed rows are worked out."""
_COLUMNS = 2400
"""Of all candidates' orbits together, when the next orbit is chosen."""
_FEWEST_CANDIDATES, _RETRIED = 60, 30
"""Orbits that are tried whatever the group, and those that are tried again for a further place."""
_MOST_THINNED = 4
"""A point stands for its whole orbit, so a fit needs fewer; but not below this share."""


@dataclass(frozen=True, eq=False)
class Action:
    """A finite group in floats. Each array has a matrix for each element, the identity first."""

    maps: Floats
    """H, which takes the column (1, u) to its image, and so a row a to a·H."""
    on_values: Floats
    """The values at the image of a point are (1, values) times this."""
    on_fixed: Floats
    """The fixed features there are those at the point times this."""

    def __len__(self) -> int:
        return len(self.maps)

    def stabiliser(self, row: Floats) -> np.ndarray:
        """For each element, 1 or -1 if it takes the row to that multiple of itself, and else 0."""
        return _signs(row @ self.maps, row[None])[:, 0]

    def orbit(self, row: Floats) -> Floats:
        """The row's distinct images, itself first."""
        images = row @ self.maps
        return np.asarray(images[~np.tril(_signs(images, images), -1).any(1)])

    @cached_property
    def mirrors(self) -> list[Floats]:
        """Projections onto the rows that one or two elements keep up to sign: the short orbits."""
        one, found = self.maps[0], dict[bytes, Floats]()

        def note(*conditions: Floats) -> None:
            basis = null_space(np.hstack(conditions).T, _SAME)
            if np.abs(basis[1:]).max(initial=0) > _SAME and basis.shape[1] < len(one):
                found[(np.round(basis @ basis.T, 6) + 0.0).tobytes()] = basis @ basis.T

        for H, sign in product(self.maps[1:], (1, -1)):
            note(H - sign * one)
        single, random = list(found.values()), np.random.default_rng(0)
        for i, j in random.integers(len(single), size=(_MOST_PAIRS, 2)) if single[1:] else ():
            note(one - single[i], one - single[j])
        return list(found.values())


def orbits_of(rows: Floats, maps: Floats) -> list[tuple[np.ndarray, Floats]]:
    """The places of each orbit's rows, and the matrices that take its first row to each."""
    found, waiting = [], np.arange(len(rows))
    while len(waiting):
        signs = _signs(rows[waiting[0]] @ maps, rows[waiting])
        signs[0, 0] = 1
        members = np.flatnonzero(signs.any(0))
        by = np.abs(signs[:, members]).argmax(0)
        found.append((waiting[members], maps[by] * signs[by, members][:, None, None]))
        waiting = np.delete(waiting, members)
    return found


def _signs(left: Floats, right: Floats) -> np.ndarray:
    """For each pair of rows, 1 if they are equal, -1 if they are opposite, and else 0."""
    slack = _SAME * np.abs(right).max(1)
    same, opposite = (np.abs(left[:, None] - s * right).max(2) <= slack for s in (1, -1))
    return np.asarray(np.where(same, 1, -1 * opposite))


@dataclass(frozen=True, eq=False)
class SymmetricLeastSquares(LeastSquares):
    """Its rows are always whole orbits, and so are the points of a ``part``."""

    action: Action = field(kw_only=True)

    def part(self, chosen: np.ndarray, ridge: float, emphasis: Floats | None) -> LeastSquares:
        action, ones = self.action, np.ones((len(chosen), 1))
        points = (np.hstack([ones, self.points[chosen]]) @ action.maps.mT)[..., 1:]
        values = np.hstack([ones, self.values[chosen]]) @ action.on_values
        return replace(
            self,
            points=np.concatenate(points),
            values=np.concatenate(values),
            fixed=np.concatenate(self.fixed[chosen] @ action.on_fixed),
            ridge=ridge * np.sqrt(len(chosen) * len(action)),
            emphasis=None if emphasis is None else np.tile(emphasis, len(action)),
        )

    def needed(self, count: int) -> int:
        return count // min(len(self.action), _MOST_THINNED)

    def extended(self, fit: Fit, candidates: Floats, count: int, room: int) -> Floats:
        """Adds the orbits that help most for their size, until they have ``count`` units."""
        action, start = self.action, len(fit.rows)
        random = np.random.default_rng(start)
        tried = random.permutation(candidates)[: max(_FEWEST_CANDIDATES, _COLUMNS // len(action))]
        for k in range(0, len(tried), 2) if action.mirrors else ():
            tried[k] = tried[k] @ action.mirrors[random.integers(len(action.mirrors))]
        orbits = [action.orbit(row) for row in tried]
        while (added := len(fit.rows) - start) < count:
            spend()
            if not (orbits := [rows for rows in orbits if len(rows) <= room - added]):
                break
            best, *others = np.argsort(-self._gains(fit, orbits))[: 1 + _RETRIED]
            fit = self.solve(np.vstack([fit.rows, orbits[best]]))
            orbits = [orbits[k] for k in others]
        return fit.rows

    def without(self, rows: Floats, rank: int) -> Floats:
        losses = self.losses(self.solve(rows))
        orbits = sorted(
            (k for k, _ in orbits_of(rows, self.action.maps)), key=lambda k: losses[k].mean()
        )
        return np.delete(rows, orbits[min(rank, len(orbits) - 1)], axis=0)

    @property
    def centre(self) -> Floats:
        return np.asarray(self.action.maps[:, 1:, 0].mean(0))

    def _gains(self, fit: Fit, orbits: list[Floats]) -> Floats:
        """How much each orbit would lower the cost, for each of its units."""
        sizes, gains = np.array(list(map(len, orbits))), np.zeros(len(orbits))
        for size in np.unique(sizes):
            chosen = np.flatnonzero(sizes == size)
            units = self.units(np.vstack([orbits[k] for k in chosen])) * self._scale()
            columns = self._projected(fit, units).T.reshape(len(chosen), size, -1)
            lengths, axes = np.linalg.eigh(columns @ columns.mT)
            pulls = np.square(axes.mT @ columns @ self._residual(fit)).sum(2)
            lengths = np.maximum(lengths, np.finfo(float).eps * lengths[:, -1:])
            gains[chosen] = (pulls / (lengths + self.ridge**2)).sum(1)
        return np.asarray(gains / sizes)

    def _directions(self, rows: Floats) -> Floats:
        """Each orbit's first row moves within what its stabiliser keeps, and the others follow."""
        blocks = []
        for members, maps in orbits_of(rows, self.action.maps):
            signs = self.action.stabiliser(rows[members[0]])
            kept = np.tensordot(signs, self.action.maps, 1) / np.abs(signs).sum()
            free = np.linalg.svd(kept)[2][: round(np.trace(kept))]
            block = np.zeros((len(free), *rows.shape))
            block[:, members] = (free @ maps).transpose(1, 0, 2)
            blocks.append(block.reshape(len(free), rows.size))
        return np.vstack(blocks).T
