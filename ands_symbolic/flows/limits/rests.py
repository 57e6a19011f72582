"""Equilibria as limits: one that is only known to exist, and one that attracts an ellipsoid."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...exact.balls import enclose
from ...exact.decide import vanishes
from ...exact.vectors import Vector
from ...fields.field import Field
from ...fields.network import NetworkField
from ...numerics.arrays import BallArray
from ...numerics.boxes import finite
from ...numerics.definite import is_positive_definite
from ...numerics.krawczyk import krawczyk
from ...numerics.rounding import safe
from ..sets.zonotopes import StateSet
from .ellipsoids import BITS, Ellipsoid


@dataclass(frozen=True, eq=False)
class Rest:
    """An equilibrium in the box ``point``. Its makers return None unless they prove that."""

    point: BallArray
    exact: Vector | None = None

    @classmethod
    def at(cls, field: Field, x: Vector) -> Rest | None:
        speeds = field.values(list(map(enclose, x)), BITS)
        if not (finite(speeds) and all(v.contains(0) for v in speeds)):
            return None
        return (
            cls(BallArray.of_scalars(x), x) if all(map(vanishes, field.exact_values(x))) else None
        )

    @classmethod
    def within(cls, field: Field, box: BallArray) -> Rest | None:
        image = krawczyk(field, box.in_arb(), BITS)
        # Arb may have rounded the radii up, so the zero is only known to be in the image.
        found = image and BallArray.of_arb(image)
        return cls(box) if found and ((found - box.mid).magnitude() <= box.rad).all() else None


@dataclass(frozen=True, eq=False)
class Sink:
    """Every trajectory from the ellipsoid tends to one equilibrium, in the box ``point``."""

    trap: Ellipsoid
    rate: float
    """At which the flow shrinks distances there, in the trap's coordinates."""
    point: BallArray

    @classmethod
    def proved(cls, field: Field, trap: Ellipsoid, rate: float) -> Sink | None:
        if not (rate > 0 and np.isfinite(trap.box().rad).all()):
            return None
        slopes = _jacobian(field, trap)
        if not is_positive_definite(-(slopes + slopes.T) - 2 * rate * np.eye(field.n)):
            return None
        velocity = BallArray.of_arb(field.values(BallArray.exact(trap.centre).in_arb(), BITS))
        drift = (BallArray.exact(trap.shape) @ velocity[:, None])[:, 0].norm(0)
        offset = float((BallArray.exact(rate).inverse() * drift).upper())
        return cls(trap, rate, trap.box(offset)) if offset < 1 else None

    def holds(self, state: StateSet) -> bool:
        """True proves that the set is in the trap."""
        centre, shape = self.trap.centre, BallArray.exact(self.trap.shape)
        if not self.trap.depth(state.polynomial[:, 0]) < 1:
            return False
        offset = (BallArray.exact(state.polynomial[:, 0]) - centre).widened(state.rest)
        terms = np.hstack([state.polynomial[:, 1:], state.generators])
        # Each column is multiplied by a number in [-1, 1]. Both bounds hold; either may be less.
        y = shape @ BallArray.joined([offset[:, None], BallArray.exact(terms)], axis=1)
        by_columns = safe(y.norm(0).sum())
        return bool(by_columns <= 1 or BallArray.exact(y.total(1)).norm(0) <= 1)


def _jacobian(field: Field, trap: Ellipsoid) -> BallArray:
    """On the whole trap, in its coordinates."""
    n, shape = field.n, BallArray.exact(trap.shape)
    if not isinstance(field, NetworkField):
        slopes = BallArray.of_arb(field.jacobian(trap.box().in_arb(), BITS).entries())
        return shape @ slopes.reshape(n, n) @ trap.axes
    cells = field.cells
    reads = cells.rows[1:].T @ trap.axes
    u = (BallArray.exact(trap.centre[None]) @ cells.rows[1:])[0] + cells.rows[0]
    gains = BallArray.of_arb(list(map(cells.g.slope_ball, u.widened(reads.norm(1)).in_arb())))
    return shape @ cells.affine[1:].T @ trap.axes + (shape @ cells.outgoing.T * gains) @ reads
