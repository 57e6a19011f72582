"""The symmetries that a fit keeps, and the exact averages that give them to a model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..algebra.canonical import tidied
from ..algebra.coordinates.symmetries import symmetries
from ..exact.linear import identity, matrix_product, solve
from ..exact.real import total
from ..exact.vectors import Matrix, Vector
from ..fields.distance import is_symmetry
from ..fields.field import FloatField
from ..fields.network import NetworkField
from ..fields.numeric import NumpyField, float_matrix
from ..model.change import Change
from ..model.representation import Representation
from ..numerics.arrays import BallArray
from ..numerics.rounding import Floats
from ..runtime.budget import current, spend
from ..runtime.lazy import cached_property
from .fit.orbits import Action
from .request import spread_points

MAX_ORDER = 128
"""Symmetries that are kept. Most orbits have as many units, and an average as many terms."""

_MOST_GENERATORS = 12
"""That are tried, where the group is too large. Each that is taken at least doubles the order."""

_SHARE, _MOST_SECONDS = 0.2, 30
"""Of the time, for finding them."""

_BLUR = 1e-12
"""Of the size of their terms: far more than rounding can part two equal sums in floats."""

_FAINT = 1e-6
"""A result of linear algebra in floats may be 0 if it is below this share of its terms."""

_ODD_SAMPLES, _ROUNDING = 512, 1e-14
"""A field seems odd if at so many points its even part is at most this share of its size."""


@dataclass(frozen=True, eq=False)
class KeptGroup:
    """A finite group of changes of coordinates that keep a model."""

    elements: tuple[Change, ...]
    """The identity first."""
    generators: tuple[Change, ...] = ()
    others: str = ""
    """Why the model may have symmetries that are not among these, if it may."""

    @classmethod
    def trivial(cls, n: int) -> KeptGroup:
        return cls((Change.identity(n),))

    @classmethod
    def odd(cls, n: int) -> KeptGroup:
        return cls((Change.identity(n), Change(-1, n=n)), (Change(-1, n=n),))

    @classmethod
    def of(cls, mu: Representation) -> KeptGroup:
        """All of a model's symmetries; if they are too many, a subgroup, with oddness first."""
        changes, others = _found(mu)
        group = cls.trivial(mu.n)
        for change in changes:
            if change in group.elements:
                continue
            if elements := _generated((*group.generators, change)):
                group = cls(elements, (*group.generators, change))
        return cls(group.elements, group.generators, others)

    def __len__(self) -> int:
        return len(self.elements)

    def averaged(self, mu: Representation) -> Representation:
        """The mean of a model's images, in canonical form. It has every symmetry exactly.

        L commutes with each P already, since it is that of the model whose group this is.
        """
        if len(self) == 1:
            return tidied(mu)
        images = [mu.transformed(change) for change in self.elements]
        fixed = zip(*(image.w[: 1 + mu.n] for image in images), strict=True)
        w = [tuple(map(total, zip(*columns, strict=True))) for columns in fixed]
        w += [column for image in images for column in image.outgoing]
        means = tuple(tuple(x / len(self) for x in column) for column in w)
        return tidied(mu.replace(w=means, a=tuple(a for image in images for a in image.a)))

    def orbit(self, row: Vector, stabiliser: Sequence[int]) -> Matrix:
        """The distinct images of a row near this one, which the stabiliser keeps exactly.

        That has a sign for each element, as ``Action.stabiliser`` gives.
        """
        images = [matrix_product([row], H)[0] for H in self._maps]
        kept = [[s * x for x in image] for s, image in zip(stabiliser, images, strict=True) if s]
        mean = [total(entries) / len(kept) for entries in zip(*kept, strict=True)]
        found: dict[Vector, None] = {}
        for H in self._maps:
            image = tuple(matrix_product([mean], H)[0])
            if tuple(-x for x in image) not in found:
                found[image] = None
        return tuple(found)

    @cached_property
    def visible(self) -> list[int]:
        """The states that each symmetry takes to ± a state. A fit can use only their visible units,
        since the images of the others would be hidden units."""

        def is_state(row: Floats) -> bool:
            return bool(np.count_nonzero(row) == 1 and np.abs(row[1:]).max() == 1)

        rows = self.maps[:, 1:].transpose(1, 0, 2)
        return [i for i, images in enumerate(rows) if all(map(is_state, images))]

    @cached_property
    def _maps(self) -> list[Matrix]:
        return [g.lifted for g in self.elements]

    @cached_property
    def maps(self) -> Floats:
        """For each element, the matrix that takes the column (1, x) to its image."""
        return np.array(list(map(float_matrix, self._maps)))

    def action(self, box: BallArray, L: Floats, visible: list[int]) -> Action:
        """On a fit of X(x) - L x by a constant, these visible units and hidden ones, in the
        coordinates in which the box is [-1, 1]^n."""
        frame = np.diag(np.append(1, box.rad))
        frame[1:, 0] = box.mid
        P, q = self.maps[:, 1:, 1:], self.maps[:, 1:, 0]
        features = np.array([0, *(1 + i for i in visible)])
        return Action(
            np.linalg.inv(frame) @ self.maps @ frame,
            np.concatenate([-(q @ L.T)[:, None], P.mT], axis=1),
            self.maps[:, features[:, None], features].mT,
        )


def seems_odd(field: FloatField, box: BallArray) -> bool:
    """Whether the box holds 0, and X(-x) = -X(x) at samples of it. This only steers a fit."""
    if not (np.abs(box.mid) < box.rad).all():
        return False
    x = box.mid + box.rad * spread_points(len(box), _ODD_SAMPLES)
    here, opposite = field.at_rows(x), field.at_rows(-x)
    return bool((np.abs(here + opposite) <= _ROUNDING * np.abs(here).max(0)).all())


def _found(mu: Representation) -> tuple[Iterable[Change], str]:
    """Symmetries that generate all of them; or some, and why there may be others."""
    field = NetworkField(mu).cells.midpoints()
    odd = _oddness(mu, field)
    if _is_rigid(field):
        return odd, ""
    with current().share(_SHARE, most=_MOST_SECONDS).enforced():
        found = symmetries(mu, timeout=None)
    if found.is_finite and found.order <= MAX_ORDER:
        return found.generators, ""
    count = "infinitely many" if found.dimension else f"more than {MAX_ORDER}"
    others = found.reason.removesuffix(".") if found.status == "unknown" else f"it has {count}"
    # Some must be left out, so the one that holds an equilibrium in place goes first.
    return [*odd, *found.generators[:_MOST_GENERATORS]], others


def _oddness(mu: Representation, field: NumpyField) -> list[Change]:
    """The reflection in a point, if one is found that keeps the reduced model.

    It pairs each unit with one whose argument at that point is the opposite. So the point is where
    the squares of the arguments have their least sum.
    """
    a, b = field.slopes, field.offsets
    if np.isfinite(np.square(a).sum() + np.square(b).sum()):
        scales = np.linalg.norm(a, axis=0) + np.finfo(float).tiny
        centre = np.linalg.lstsq(a / scales, -b)[0] / scales
        size = (np.abs(field.L) + np.abs(field.weights) @ np.abs(a)) @ np.abs(centre)
        size += np.abs(field.weights).sum(1) + np.abs(field.bias)
        if (np.abs(field(0, centre)) > _FAINT * size).any():
            return []  # which spares most models the exact work
    rows = [row for row, w in zip(mu.arguments, mu.w[1:], strict=True) if any(w)]
    sums = matrix_product(list(zip(*rows, strict=True))[1:], rows)
    q = solve([row[1:] for row in sums], [[-2 * row[0]] for row in sums]) or []
    minus = [[-x for x in row] for row in identity(mu.n)]
    change = Change.of(minus, [c for [c] in q] or None)
    return [change] * is_symmetry(mu, change)


def _is_rigid(field: NumpyField) -> bool:
    """Whether floats show that each symmetry has P = ±I, as they do for generic weights.

    A symmetry permutes the units and keeps each a_j·w_j. If only units with the same slopes, up to
    sign, share that number, then a_j P = ±a_j. One row that needs all of a basis ties the signs.
    """
    a, w, n = field.slopes, field.weights.T, len(field.L)
    if not np.isfinite(np.abs(a).sum() * np.abs(w).sum()):
        return False
    order = np.argsort(couplings := (a * w).sum(1))
    a, ties = a[order], np.diff(couplings[order]) <= _BLUR * np.abs(a).max(0) @ np.abs(w).max(0)
    alike = (a[1:] == a[:-1]).all(1) | (a[1:] == -a[:-1]).all(1)
    distinct = a[np.append(True, ~alike)] / (np.abs(a).max(0) + np.finfo(float).tiny)
    if (ties & ~alike).any() or len(distinct) <= n or np.linalg.cond(distinct[:n]) > 1 / _FAINT:
        return False
    parts = np.abs(np.linalg.solve(distinct[:n].T, distinct[n:].T))
    return bool((parts.min(0) > _FAINT * parts.max(0)).any())


def _generated(generators: tuple[Change, ...]) -> tuple[Change, ...] | None:
    """All products of these, the identity first; or None if there are too many."""
    elements = [Change.identity(generators[0].n)]
    seen = set(elements)
    for element in elements:
        for generator in generators:
            spend()
            if (product := element * generator) not in seen:
                seen.add(product)
                elements.append(product)
        if len(elements) > MAX_ORDER:
            return None
    return tuple(elements)
