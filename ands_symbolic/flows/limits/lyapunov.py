"""Convergence from everywhere, by V = eᵀPe + 2 Σ d_j ∫φ_j and the sector condition on each unit.

Here e = x - x*, and φ_j is how far unit j is from its value at the equilibrium x*.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from ...exact.balls import to_mpq
from ...exact.linear import is_rational
from ...exact.vectors import Matrix, Vector
from ...fields.field import Field
from ...fields.network import NetworkField
from ...numerics.arrays import BallArray
from ...numerics.definite import is_positive_definite, is_positive_semidefinite

MOST_EXACT = 60
"""States and units together, up to which a singular inequality is decided in rational numbers."""


class Sector(NamedTuple):
    """e' = L·e + W·φ, where φ_j is between 0 and k·(B·e)_j. The entries are of any arithmetic."""

    L: Any
    W: Any
    B: Any
    k: Any

    @classmethod
    def of(cls, field: Field) -> Sector | None:
        """In exact numbers. None unless the field is a network with sigmoid units."""
        if not isinstance(field, NetworkField):
            return None
        linear, _, outgoing, arguments, g = field.matrices
        if not (g.is_increasing and g.is_steepest_at_zero and g.range is not None):
            return None
        L, W, B = (
            np.array(rows, dtype=object).reshape(-1, field.n)
            for rows in (linear, outgoing, [a[1:] for a in arguments])
        )
        return cls(L, W.T, B, to_mpq(g.slope_ball(arb(0)).upper()))

    def balls(self) -> Sector:
        L, W, B = map(BallArray.of_scalars, self[:3])
        return Sector(L, W, B, BallArray.of_scalars([self.k])[0])

    @property
    def is_exact(self) -> bool:
        """Whether ``Lyapunov.shows`` will decide a singular inequality."""
        return sum(self.W.shape) <= MOST_EXACT and all(is_rational(m.tolist()) for m in self[:3])

    def form(self, P: Any, d: Any, t: Any) -> Any:
        """The matrix of V' + 2 Σ t_j φ_j (k·(B·e)_j - φ_j), as a quadratic form in (e, φ)."""
        L, W, B, k = self
        join: Any = BallArray.joined if isinstance(L, BallArray) else np.concatenate
        own, loop = P @ L, (B.T * d).T @ W - t * np.eye(len(d), dtype=int)
        mixed = P @ W + (L.T @ B.T) * d + B.T * t * k
        return join([join([own + own.T, mixed], 1), join([mixed.T, loop + loop.T], 1)], 0)


@dataclass(frozen=True)
class Lyapunov:
    """In rational numbers."""

    P: Matrix
    d: Vector
    t: Vector

    def shows(self, sector: Sector) -> bool:
        """True proves that if the network has an equilibrium, every trajectory tends to it."""
        n, units = sector.W.shape
        P, d, t = (np.array(x, dtype=object) for x in (self.P, self.d, self.t))
        if not (
            (P.shape, d.shape, t.shape) == ((n, n), (units,), (units,))
            and is_rational([*self.P, self.d, self.t])
            and (P == P.T).all()
            and (d >= 0).all()
            and (t > 0).all()
            and is_positive_definite(BallArray.of_scalars(P))
        ):
            return False
        balls = sector.balls()
        form = balls.form(*map(BallArray.of_scalars, (P, d, t)))
        return is_positive_definite(-form) or (
            sector.is_exact
            and is_positive_definite(balls.B.T @ balls.B - form[:n, :n])
            and is_positive_semidefinite((-sector.form(P, d, t)).tolist())
        )
