"""Zeros that the Krawczyk test proves in doubles, many at once and at any size.

Only the field's value at each point is taken in Arb. That costs no product of matrices, and gives
the zero to nearly twice the digits of a double.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from flint import arb

from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats
from ...numerics.wide_systems import krawczyk_image, newton_step
from ..field import Field
from ..network import NetworkField

_BITS = 110
"""Of the values: twice those of a double."""
_REGIONS = (2.0**-9, 2.0**-15, 2.0**-21, 2.0**-30)
"""Radii, relative to the point, that are tried for a cube with no second zero."""
_ENTRIES = 2**22
"""Of a table of distances."""
_LEAST_RADIUS = 2.0**-70
"""Of the test's cube, for a point that is the zero itself."""


class RegularZeros(NamedTuple):
    """Zeros at which the Jacobian is invertible, a row each."""

    points: Floats
    offsets: BallArray
    """From its point to the zero."""
    regions: Floats
    """The radius of a cube around the point that holds this zero and no other."""

    @classmethod
    def near(cls, field: Field, points: Floats) -> RegularZeros:
        """Those that the test proves next to these points. Two may be the same."""
        near, steps = newton_steps(field, points)

        def test(chosen: np.ndarray, radii: Floats) -> tuple[BallArray, np.ndarray]:
            cubes = BallArray.exact(points[chosen]).widened(radii[:, None])
            sides = np.broadcast_to(radii[:, None], cubes.mid.shape)
            image = krawczyk_image(near[chosen], steps[chosen], field.cells.slopes(cubes), sides)
            return image, image.magnitude().max(1) < radii

        regions = 2 * steps.magnitude().max(1) + _LEAST_RADIUS
        offsets, proved = test(np.arange(len(points)), regions)
        waiting = np.flatnonzero(proved)
        for share in _REGIONS:
            if len(waiting):
                wider = (share * np.abs(points[waiting]).max(1, initial=1)).clip(regions[waiting])
                works = test(waiting, wider)[1]
                regions[waiting[works]], waiting = wider[works], waiting[~works]
        return cls(points, offsets, regions).only(proved)

    @classmethod
    def none(cls, n: int) -> RegularZeros:
        return cls(np.empty((0, n)), BallArray.exact(np.empty((0, n))), np.empty(0))

    def only(self, chosen: np.ndarray) -> RegularZeros:
        return RegularZeros(self.points[chosen], self.offsets[chosen], self.regions[chosen])

    def joined(self, other: RegularZeros) -> RegularZeros:
        return RegularZeros(
            np.vstack([self.points, other.points]),
            BallArray.joined([self.offsets, other.offsets]),
            np.hstack([self.regions, other.regions]),
        )

    def apart_from(self, known: RegularZeros) -> RegularZeros:
        """Some of these, proved to differ from each other and from the known ones."""
        both = known.joined(self)
        shadows = ((both.offsets + both.points) @ oblique(self.points.shape[1])[:, None])[:, 0]
        low, high = shadows.lower(), shadows.upper()
        order = np.argsort(low)
        # The shadows on a line fall into groups, with a gap between each and the next.
        gaps = low[order][1:] > np.maximum.accumulate(high[order])[:-1]
        groups = np.zeros(len(low), dtype=int)
        groups[order[1:]] = np.cumsum(gaps)
        firsts = np.sort(np.unique(groups, return_index=True)[1]) - len(known.points)
        return self.only(firsts[firsts >= 0])

    def hold(self, boxes: BallArray) -> np.ndarray:
        """For each box, whether it is proved to lie in the region of one of these zeros."""
        if not len(self.points):
            return np.zeros(len(boxes), dtype=bool)
        squares = np.square(self.points).sum(1)
        groups = np.array_split(boxes.mid, 1 + len(boxes) * len(squares) // _ENTRIES)
        nearest = np.hstack([(squares - 2 * x @ self.points.T).argmin(1) for x in groups])
        return np.asarray(
            (boxes - self.points[nearest]).magnitude().max(1) <= self.regions[nearest]
        )

    def in_arb(self, k: int) -> tuple[list[arb], list[arb]]:
        """Zero k: a box inside its region, and one around it, at the current precision."""
        point, region = self.points[k].tolist(), float(self.regions[k])
        offsets = self.offsets[k].in_arb()
        # Arb rounds a radius up, in its 30th bit.
        inner = region * (1 - 2.0**-20)
        return [arb(x, inner) for x in point], [d + x for d, x in zip(offsets, point, strict=True)]


def newton_steps(field: Field, points: Floats) -> tuple[Floats, BallArray]:
    """``newton_step`` from each row. Unlike ``Field.floats``, it takes weights that overflow."""
    if isinstance(field, NetworkField):
        jacobians = field.cells.midpoints().jacobian(0, points.T)
    else:
        jacobians = field.cells.slopes(BallArray.exact(points)).mid
    return newton_step(jacobians, field.values_at(points, _BITS))


def oblique(n: int) -> Floats:
    """A direction along which the points of a grid, or of any other pattern, fall apart."""
    return np.asarray((2 + np.sin(np.arange(1.0, n + 1) ** 2)) / (2 * n))
