"""Ellipsoids, as traps around equilibria and as gates across cycles."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats
from ...numerics.stacks import solved
from ...runtime.lazy import cached_property

BITS = 64
"""Asked of a field's values, which then become doubles."""


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    """The x whose *coordinates* y = shape·(x - centre) have a length of at most 1."""

    centre: Floats
    shape: Floats

    @cached_property
    def axes(self) -> BallArray:
        """The inverse of the shape; not finite unless it is proved to exist."""
        return solved(BallArray.exact(self.shape), BallArray.exact(np.eye(len(self.shape))))

    def box(self, share: float = 1.0) -> BallArray:
        """Around its points with |y| <= share."""
        return BallArray.exact(self.centre).widened((self.axes * share).norm(1))

    def depth(self, x: Floats) -> float:
        """About |y|. It only steers."""
        return float(np.linalg.norm(self.shape @ (x - self.centre)))
