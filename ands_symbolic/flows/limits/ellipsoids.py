"""Ellipsoids, and the passage of a box between Arb's balls and arrays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb

from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector
from ...numerics.definite import inverse_matrix
from ...numerics.rounding import Floats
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
        """The inverse of the shape."""
        return inverse_matrix(self.shape)

    def box(self, share: float = 1.0) -> BallArray:
        """Around its points with |y| <= share."""
        return BallArray.exact(self.centre).widened((self.axes * share).norm(1))

    def depth(self, x: Floats) -> float:
        """About |y|. It only steers."""
        return float(np.linalg.norm(self.shape @ (x - self.centre)))


def in_arb(box: BallArray) -> BallVector:
    return list(map(arb, box.mid.tolist(), box.rad.tolist()))
