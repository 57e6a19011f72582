"""Many units whose coupling is of low rank plus a contraction: a search in few dimensions.

Write M = U V + R with k columns in U, and ‖R‖₂ < 1. Then the k numbers κ = V y fix the solution of
u = U κ + R tanh u + c. A box has the sides of u and then those of κ, and only the last are cut.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.chords import chords
from ...numerics.elementary import tanh
from ...numerics.rounding import Floats, square_root, upward
from ...numerics.stacks import geometric, inverses, spectral_norm
from ...runtime.budget import spend
from .units import UnitEquation

MOST_RANK = 5
"""The boxes multiply by about 30 with each further dimension."""
_WEAK, _LEAST_GAP = 0.7, 1.5
"""A singular value goes into U if it is above the first, or that many times the next one."""
_STEPS = 20
"""Of the two iterations that steer. They converge like the powers of ‖R‖."""


def likely_rank(equation: UnitEquation) -> int | None:
    """The k to try, if there is one."""
    sizes = np.append(np.linalg.svd(equation.M.mid, compute_uv=False), [0.0] * (MOST_RANK + 1))
    if sizes[0] < (1 + _WEAK) / 2:
        return 0
    weak = [k for k in range(MOST_RANK + 1) if sizes[k] < _WEAK]
    ranks = [k for k in weak if sizes[k] <= _LEAST_GAP * sizes[k + 1] + _WEAK / 10] or weak
    return min(ranks or [k for k in range(MOST_RANK + 1) if sizes[k] < 1], default=None)


@dataclass(frozen=True, eq=False)
class LowRank:
    equation: UnitEquation
    U: Floats
    V: Floats
    R: BallArray
    norm: float
    """At least ‖R‖₂, and below 1."""

    @classmethod
    def of(cls, equation: UnitEquation, V: Floats) -> LowRank | None:
        """None unless what the rows of V leave of M is proved to be a contraction."""
        U = equation.M.mid @ V.T
        R = equation.M - BallArray.exact(U) @ V
        norm = spectral_norm(R) if np.isfinite(R.rad).all() else np.inf
        return cls(equation, U, V, R, norm) if norm < 1 else None

    @property
    def entries(self) -> int:
        return self.equation.m * (len(self.V) + 4)

    def root(self) -> tuple[Floats, Floats]:
        low, high = self.equation.root()
        kappa = self.equation.outputs(low, high) @ self.V.T
        return np.hstack([low, kappa.lower()]), np.hstack([high, kappa.upper()])

    def tightened(self, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
        """As ``UnitEquation.tightened``."""
        m = self.equation.m
        for bounds in (self._by_contraction, self._by_chords)[: 1 + bool(len(self.V))]:
            found = bounds(low[:, :m], high[:, :m], BallArray.between(low[:, m:], high[:, m:]))
            low, high = np.fmax(low, found.lower()), np.fmin(high, found.upper())
            if (empty := (low > high).any(1)).any():  # the next step takes only true intervals
                low[empty], high[empty] = np.inf, -np.inf
        effects = np.hstack([np.zeros(m), np.linalg.norm(self.U, axis=0)])
        return low, high, effects * (high - low)

    def _by_contraction(self, low: Floats, high: Floats, kappa: BallArray) -> BallArray:
        """How far u and κ can be from a near solution u0 for the middle of κ.

        The differences obey Δu = U Δκ + R Δy + defect, and |Δy| <= steepest·|Δu|.
        """
        drive = BallArray.exact(kappa.mid) @ self.U.T + self.equation.c
        u0 = (low + high) / 2
        for _ in range(_STEPS):
            spend()
            u0 = np.clip(drive.mid + np.tanh(u0) @ self.R.mid.T, low, high)
        y0, central = (tanh(BallArray.exact(u)) for u in (u0, np.clip(0, low, high)))
        steepest = BallArray.exact(np.minimum((1 - central * central).upper(), 1))
        centre = drive + y0 @ self.R.T
        felt, radii = steepest[:, :, None] * self.U, BallArray.exact(kappa.rad)
        gram = BallArray.exact((felt.T @ felt).magnitude())
        pushed = square_root((radii[:, None] @ gram @ radii[:, :, None]).upper()[:, 0, 0])
        gain = geometric(upward(self.norm * steepest.mid.max(1)))
        distance = upward((pushed + (steepest * (centre - u0)).norm(1)) * gain, 2)[:, None]
        u = centre.widened((radii @ np.abs(self.U.T)).upper())
        return BallArray.joined(
            [
                u.widened(upward(distance * self.R.norm(1))),
                (y0 @ self.V.T).widened(upward(distance * BallArray.exact(self.V).norm(1))),
            ],
            1,
        )

    def _by_chords(self, low: Floats, high: Floats, kappa: BallArray) -> BallArray:
        """With y = S u + e and any Λ: κ = Λ S U κ + Λ (S c + e) + (V - Λ + Λ S R) y.

        Λ is near V (I - S R)⁻¹, which makes the last term small, and the rest is solved for κ.
        """
        slopes, missed, y = chords(low, high)
        (count, m), k, c = low.shape, len(self.V), self.equation.c
        rows = np.broadcast_to(self.V, (count, k, m))
        for _ in range(_STEPS):
            spend()
            rows = self.V + ((rows * slopes[:, None]).reshape(-1, m) @ self.R.mid).reshape(-1, k, m)
        weighted = BallArray.exact(rows) * slopes[:, None]
        system = np.eye(k) - weighted @ self.U
        rest = (weighted.reshape(-1, m) @ self.R).reshape(count, k, m) + self.V - rows
        near = BallArray.exact(inverses(system.mid))
        solution = (near @ rows) @ (missed + c * slopes)[:, :, None] + (near @ rest) @ y[:, :, None]
        solution += (np.eye(k) - near @ system) @ kappa[:, :, None]
        u = kappa @ self.U.T + y @ self.R.T + c
        return BallArray.joined([u, solution[:, :, 0]], 1)
