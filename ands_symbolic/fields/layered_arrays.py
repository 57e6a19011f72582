"""A layered program on NumPy arrays: in balls of doubles on many cells, and in floats."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..numerics.arrays import BallArray, arithmetic
from ..numerics.jets import Jet, count, stacked
from ..numerics.rounding import Floats
from .field import CellField, FloatField
from .functions import smooth_function
from .program import PRODUCT, Affine, Program


class ArrayAffine(NamedTuple):
    """An ``Affine`` in balls of doubles."""

    columns: NDArray[np.intp]
    weights: BallArray
    """(row, column)"""
    bias: BallArray

    @classmethod
    def of(cls, exact: Affine) -> ArrayAffine:
        weights = BallArray.of_scalars(exact.weights).reshape(len(exact.bias), len(exact.columns))
        return cls(np.array(exact.columns, np.intp), weights, BallArray.of_scalars(exact.bias))

    def of_series(self, values: BallArray) -> BallArray:
        """From (monomial, cell, value) to (monomial, cell, row)."""
        linear = values[:, :, self.columns] @ self.weights.T
        return BallArray.joined([linear[:1] + self.bias, linear[1:]])

    def of_floats(self, values: Floats) -> Floats:
        """From (..., value) to (..., row), without the bias."""
        return values[..., self.columns] @ self.weights.mid.T


@dataclass(frozen=True, eq=False)
class LayeredCells(CellField):
    variables: int
    layers: tuple[tuple[str, tuple[ArrayAffine, ...]], ...]
    """Each one's function and arguments."""
    outputs: ArrayAffine

    @classmethod
    def of(cls, program: Program) -> LayeredCells:
        with arithmetic():
            layers = tuple((f, tuple(map(ArrayAffine.of, maps))) for f, maps in program.layers)
            return cls(program.n, layers, ArrayAffine.of(program.outputs))

    @property
    def n(self) -> int:
        return self.variables

    def dependence(self) -> Floats:
        """How strongly each unit depends on each variable, roughly: (unit, variable)."""
        rows = np.eye(self.n)
        for _, maps in self.layers:
            rows = np.vstack([rows, sum(np.abs(m.weights.mid) @ rows[m.columns] for m in maps)])
        return rows[self.n :]

    def entries_per_cell(self, order: int) -> int:
        widest = max((len(maps[0].bias) for _, maps in self.layers), default=1)
        return widest * super().entries_per_cell(order)

    def series(self, x: list[Jet]) -> BallArray:
        variables, order, values = x[0].variables, x[0].order, stacked(x)
        size, cells, _ = values.mid.shape
        degrees = np.full(self.n, max(_degree(jet) for jet in x))
        for function, maps in self.layers:
            # Rows that are known to be 0 stay out, which keeps polynomials cheap.
            lengths = (count(variables, degrees[m.columns].max(initial=0)) for m in maps)
            first, *second = (
                Jet(m.of_series(values[:length]).reshape(length, -1), variables, order)
                for m, length in zip(maps, lengths, strict=True)
            )
            if function == PRODUCT:
                units = first * second[0]
            else:
                units = first.apply(smooth_function(function).coefficients)
            width = len(maps[0].bias)
            values = BallArray.joined([values, units.rows(size).reshape(size, cells, width)], 2)
            degrees = np.append(degrees, [_degree(units)] * width)
        table = self.outputs.of_series(values)
        # An undefined value must spoil its cell, though log has finite derivatives there.
        return BallArray(table.mid, table.rad + (0.0 * values.rad[0]).sum(1)[:, None])


def _degree(jet: Jet) -> int:
    return next(k for k in range(jet.order + 1) if count(jet.variables, k) >= len(jet.coefficients))


@dataclass(frozen=True, eq=False)
class LayeredFloats(FloatField):
    cells: LayeredCells

    def __call__(self, t: float, x: ArrayLike) -> Floats:
        values = np.asarray(x, dtype=float).T
        for function, maps in self.cells.layers:
            u = [m.of_floats(values) + m.bias.mid for m in maps]
            units = u[0] * u[1] if function == PRODUCT else smooth_function(function).floats(u[0])
            values = np.concatenate([values, units], axis=-1)
        return (self.cells.outputs.of_floats(values) + self.cells.outputs.bias.mid).T

    def jacobian(self, t: float, x: ArrayLike) -> Floats:
        values, n = np.asarray(x, dtype=float).T[..., None, :], self.cells.n
        slopes = np.broadcast_to(np.eye(n), (*values.shape[:-2], n, n))  # (..., variable, value)
        for function, maps in self.cells.layers:
            u = [m.of_floats(values) + m.bias.mid for m in maps]
            du = [m.of_floats(slopes) for m in maps]
            if function == PRODUCT:
                units, gained = u[0] * u[1], du[0] * u[1] + u[0] * du[1]
            else:
                f = smooth_function(function)
                units, gained = f.floats(u[0]), f.float_slopes(u[0]) * du[0]
            values = np.concatenate([values, units], axis=-1)
            slopes = np.concatenate([slopes, gained], axis=-1)
        return self.cells.outputs.of_floats(slopes).mT

    def rough_rates(self) -> tuple[Floats, Floats]:
        origin = np.zeros(self.cells.n)
        with np.errstate(all="ignore"):
            slopes, speeds = (
                np.nan_to_num(f(0, origin), posinf=0, neginf=0) for f in (self.jacobian, self)
            )
        return np.abs(np.linalg.eigvals(slopes)), abs(speeds)
