"""The exact weights of one affine map, in each form that a step needs."""

from __future__ import annotations

import numpy as np
from gmpy2 import mpq

from ....exact.vectors import transposed
from ....fields.program import Affine
from ....numerics.rounding import Floats, safe
from ..grid import Grid
from ..weights import FixedMaps, float_columns, split_columns


class StepMatrix:
    def __init__(self, exact: Affine) -> None:
        self.rows = len(exact.bias)
        self.columns = list(transposed(exact.weights)) if exact.columns else []
        self.weights = exact.weights
        self.has_bias = any(exact.bias)
        self.fixed = FixedMaps([*self.columns, exact.bias])
        """One more entry than there are columns weighs the bias."""
        self._limbs: dict[Grid, tuple[int, Floats]] = {}
        self.floats: Floats = float_columns(self.columns, self.rows).T
        self.bounds: Floats = safe(np.abs(self.floats))
        """At least the absolute value of each weight."""
        nonzero = [[j for j, x in enumerate(row) if x] for row in exact.weights]
        selects = all(
            len(found) == 1 and row[found[0]] == 1
            for found, row in zip(nonzero, exact.weights, strict=True)
        )
        self.selected = [found[0] for found in nonzero] if selects else None
        """If each row only copies one column, those columns."""

    def limbs(self, grid: Grid, count: int) -> Floats:
        """To more than ``count`` limbs, by limb, column and row."""
        if grid not in self._limbs or self._limbs[grid][0] <= count:
            self._limbs[grid] = count + 1, split_columns(self.columns, mpq(1), grid, count + 1)
        return self._limbs[grid][1]
