"""Square systems whose data are wide balls of doubles, as when a parameter ranges over a box."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import BallArray
from .rounding import Floats
from .stacks import inverses

_INFLATIONS, _GROWTH = 8, 1.2
"""How often, and by what factor beyond its image, a box grows before the test is given up."""


def is_regular(matrix: BallArray) -> bool:
    """Whether every matrix in the balls is proved invertible.

    It is if |I - Y·matrix| shrinks a positive vector, for any Y.
    """
    identity = np.eye(len(matrix))
    if not len(matrix):
        return True
    spread = (identity - BallArray.exact(inverses(matrix.mid)) @ matrix).magnitude()
    weights = inverses(identity - spread).sum(1)
    return bool(((weights > 0) & ((BallArray.exact(spread) @ weights).upper() < weights)).all())


def solution_radii(
    centre: Floats,
    residual: BallArray,
    slopes: Callable[[BallArray], BallArray],
    least: Floats | float = 0.0,
) -> Floats | None:
    """Radii, at least ``least``, of a box about ``centre`` in which F has exactly one zero.

    F is any of a family of maps: ``residual`` holds each F(centre), and ``slopes`` each F' on a
    box. This is the Krawczyk test, so F' is invertible on the box. None means not proved.
    """
    if not len(centre):
        return centre
    inverse = BallArray.exact(inverses(slopes(BallArray.exact(centre)).mid))
    step = (inverse @ residual).magnitude()
    radii = np.maximum(least, _GROWTH * step)
    for _ in range(_INFLATIONS):
        spread = np.eye(len(centre)) - inverse @ slopes(BallArray(centre, radii))
        image = (BallArray.exact(spread.magnitude()) @ radii + step).upper()
        if (image < radii).all():
            return radii
        if not np.isfinite(image).all():
            break
        radii = np.maximum(radii, _GROWTH * image)
    return None


def linear_solution(matrix: BallArray, right: BallArray) -> BallArray:
    """x with matrix·x = right, for all data in the balls; not finite if that is not proved."""
    centre = inverses(matrix.mid) @ right.mid
    radii = solution_radii(centre, matrix @ centre - right, lambda _: matrix)
    return BallArray(centre, np.full_like(centre, np.nan) if radii is None else radii)
