"""Square systems in balls of doubles. These may be wide, as when a parameter ranges over a box."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import BallArray
from .rounding import Floats
from .stacks import inverses

_INFLATIONS, _GROWTH = 8, 1.2
"""How often, and by what factor beyond its image, a box grows before the test is given up."""


def newton_step(jacobians: Floats, residuals: BallArray) -> tuple[Floats, BallArray]:
    """Y, near the inverse of the Jacobian, and -Y·residual. Leading axes stack many systems."""
    inverse = inverses(jacobians)
    return inverse, -(BallArray.exact(inverse) @ residuals[..., None])[..., 0]


def krawczyk_image(inverse: Floats, step: BallArray, slopes: BallArray, radii: Floats) -> BallArray:
    """The Krawczyk test in doubles: K less the centre, for a box with these radii.

    ``step`` holds -Y F(centre) for Y = ``inverse``, and ``slopes`` holds F' on the box. If every
    entry is smaller than its radius, the box holds exactly one zero, which K holds too, and F' is
    invertible on it. Leading axes stack many systems.
    """
    spread = (np.eye(radii.shape[-1]) - BallArray.exact(inverse) @ slopes).magnitude()
    return step.widened((BallArray.exact(spread) @ radii[..., None])[..., 0].upper())


def is_regular(matrix: BallArray) -> bool:
    """Whether every matrix in the balls is proved invertible, by the test on a linear map."""
    identity = np.eye(len(matrix))
    inverse, step = newton_step(matrix.mid, BallArray.exact(np.zeros(len(matrix))))
    spread = (identity - BallArray.exact(inverse) @ matrix).magnitude()
    radii = inverses(identity - spread).sum(1)  # if any box passes, this one does
    return bool((krawczyk_image(inverse, step, matrix, radii.clip(0)).magnitude() < radii).all())


def solution_radii(
    centre: Floats,
    residual: BallArray,
    slopes: Callable[[BallArray], BallArray],
    least: Floats | float = 0.0,
) -> Floats | None:
    """Radii, at least ``least``, of a box about ``centre`` in which F has exactly one zero.

    F is any of a family of maps: ``residual`` holds each F(centre), and ``slopes`` each F' on a
    box. The box grows until it passes the Krawczyk test. None means not proved.
    """
    inverse, step = newton_step(slopes(BallArray.exact(centre)).mid, residual)
    radii = np.maximum(least, _GROWTH * step.magnitude())
    for _ in range(_INFLATIONS):
        image = krawczyk_image(inverse, step, slopes(BallArray(centre, radii)), radii).magnitude()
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
