"""Safe bounds from many small linear programs at once.

A polytope here is the set of t in a box for which each entry of K t lies in an interval, a *strip*.
Floats propose multipliers for the strips. Whatever they are, ball arithmetic turns them into a
bound (Neumaier and Shcherbina), so the solver may be quick and rough.
"""

from __future__ import annotations

import numpy as np

from ..runtime.budget import spend
from .arrays import BallArray
from .rounding import Floats
from .stacks import inverses

_STEPS = 24
"""Of the solver. More give sharper bounds, but a new relaxation on the smaller box gains more."""
_PULL, _OVERSHOOT = 6.0, 1.7
"""The weight of the goal in a step, and the step's length; the method converges below 2."""
_THINNEST = 1e-5
"""To the solver, no strip is thinner than this share of what the box allows it."""


def extremes(
    rows: BallArray, strips: BallArray, box: BallArray, goals: slice
) -> tuple[Floats, Floats, Floats]:
    """Bounds from below and above on these rows of K t, for each polytope of a stack.

    ``rows`` is K: (polytope, strip, variable). It must have full column rank. The bounds may cross
    if the polytope is empty, and are NaN if none was found. The third array only steers: it has
    the weight of each strip in the bounds.
    """
    offsets = strips - (rows @ box.mid[:, :, None])[:, :, 0]
    scaled = rows.mid * box.rad[:, None, :]
    widths = np.maximum(offsets.rad, _THINNEST * np.abs(scaled).sum(2))
    scaled_multipliers = _multipliers(scaled / widths[:, :, None], offsets.mid / widths, goals)
    wanted = widths[:, goals]
    count = wanted.shape[1]
    multipliers = scaled_multipliers * (np.hstack([wanted, -wanted])[:, :, None] / widths[:, None])
    # For any row m, k·t = k·centre + m·K(t - centre) + (k - m K)(t - centre).
    exact = BallArray.exact(multipliers)
    missed = (exact @ rows).reshape(len(box), 2, count, -1) - rows[:, None, goals]
    spread = BallArray(np.zeros_like(box.mid), box.rad)
    values = (exact @ offsets[:, :, None]).reshape(len(box), 2, count)
    values -= (missed @ spread[:, None, :, None])[..., 0]
    values += (rows[:, goals] @ box.mid[:, :, None]).T
    return values[:, 1].lower(), values[:, 0].upper(), np.abs(scaled_multipliers).sum(1)


def _multipliers(matrix: Floats, centres: Floats, goals: slice) -> Floats:
    """For the largest, then the least, of some entries of w = A t - centres, given |w| <= 1.

    This is Douglas and Rachford's method: project in turn on the cube and on the plane of all w.
    """
    gram = matrix.mT @ matrix + np.finfo(float).eps * np.eye(matrix.shape[2])
    projection = matrix @ inverses(gram) @ matrix.mT
    foot = (centres[:, None] @ projection) - centres[:, None]
    aims = np.concatenate([projection[:, goals], -projection[:, goals]], axis=1)
    pull = _PULL / np.sqrt(np.einsum("kij,kij->ki", aims, aims) + _THINNEST**2)[:, :, None]
    state = (pull * aims + foot).astype(np.float32)
    push, stride = _OVERSHOOT * state, (_OVERSHOOT * projection).astype(np.float32)
    inside, mirrored, moved = (np.empty_like(state) for _ in range(3))
    for _ in range(_STEPS):
        spend()
        state.clip(-1, 1, out=inside)
        np.subtract(inside, state, out=mirrored)
        mirrored += inside
        state += np.matmul(mirrored, stride, out=moved)
        state += push
        inside *= _OVERSHOOT
        state -= inside
    rough = (state - state.clip(-1, 1)) / pull
    return np.asarray(rough + aims - rough @ projection)
