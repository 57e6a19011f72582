"""The equilibria in a *slice*, where one coordinate is fixed: the parameter, or a state at an end
of the box. There they are isolated points, which the Krawczyk test proves."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...exact.real import Scalar
from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector
from ...numerics.cells import Cells
from ...numerics.inertia import unstable_count
from ...numerics.rounding import Floats
from ...numerics.wide_systems import solution_radii
from .family import FieldFamily, values
from .gaps import may_be_in_question


class Root(NamedTuple):
    """The one equilibrium that a slice has in ``box``. It lies in ``tight``."""

    box: BallArray
    tight: BallArray


class Slice:
    def __init__(self, family: FieldFamily, fixed: int, value: Scalar) -> None:
        self.family, self.fixed = family, fixed
        self.value = BallArray.of_scalars([value])[0]
        self.free = np.delete(np.arange(family.n + 1), fixed)

    @classmethod
    def faces(cls, family: FieldFamily) -> list[Slice]:
        """Through which a branch may leave the user's box."""
        return [cls(family, j, end) for j, side in enumerate(family.box or ()) for end in side]

    def part_of(self, cells: Cells) -> Cells:
        low, high = cells.low.copy(), cells.high.copy()
        low[:, self.fixed] = np.maximum(low[:, self.fixed], self.value.lower())
        high[:, self.fixed] = np.minimum(high[:, self.fixed], self.value.upper())
        parts = Cells(low, high)
        return parts.chosen(~parts.are_empty)

    def root(self, centre: Floats, radii: Floats) -> Root | None:
        """From a box in the free coordinates, if it is proved to hold exactly one."""
        field = self.family.field

        def by_free(box: BallArray) -> BallArray:
            return field.cells.slopes(self._lifted(box)[None])[0][:, self.free]

        residual = values(field, self._lifted(BallArray.exact(centre)))
        if (wide := solution_radii(centre, residual, by_free, radii)) is None:
            return None
        narrow = solution_radii(centre, residual, by_free)
        if narrow is None or not (narrow <= wide).all():
            return None
        box = self._lifted(BallArray(centre, wide))
        box.rad[self.fixed] = 1 + abs(box.mid[self.fixed])  # a slice's cells have no other value
        return Root(box, self._lifted(BallArray(centre, narrow)))

    def in_box(self, roots: Sequence[Root]) -> list[tuple[Root, int]] | None:
        """With the parameter fixed: those in the box, each with its unstable directions.

        None unless they are proved distinct, hyperbolic and off the faces.
        """
        for one, other in itertools.combinations(roots, 2):
            if not ((one.tight - other.tight).clearance() > 0).any():
                return None
        found = []
        for root in roots:
            depths = self._depths(root.tight)
            if (depths.upper() < 0).any():
                continue
            unstable = unstable_count(self.family.field.cells.slopes(root.tight[None])[0][:, :-1])
            if unstable is None or not (depths.lower() > 0).all():
                return None
            found.append((root, unstable))
        return sorted(found, key=lambda x: x[0].tight.mid.round(9).tolist())

    def exits(self, roots: Sequence[Root]) -> list[BallVector]:
        """With a state fixed: those that may lie on the face, and in the range."""
        points = (root.tight.in_arb() for root in roots)
        return [x for x in points if may_be_in_question(self.family, x)]

    def _depths(self, point: BallArray) -> BallArray:
        """How far it is inside each face. All of space has none."""
        ends = BallArray.of_scalars(self.family.box or ()).reshape(-1, 2)
        states = point[: len(ends)]
        return BallArray.joined([states - ends[:, 0], ends[:, 1] - states])

    def _lifted(self, box: BallArray) -> BallArray:
        return BallArray.joined([box[: self.fixed], self.value[None], box[self.fixed :]])
