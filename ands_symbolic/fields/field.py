"""What numerical questions need of x' = X(x), in the three arithmetics that they use.

- Arb's balls, at any precision and one box at a time: ``Field`` itself.
- Floats, for many points at once. They only search and draw: ``Field.floats``.
- Balls of doubles, for many small boxes (*cells*) at once: ``Field.cells``.

There are two kinds of field, ``NetworkField`` and ``LayeredField``. Nothing here speaks of
units or layers, so a question that keeps to this file works for both.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from flint import arb, arb_mat
from numpy.typing import ArrayLike

from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.pacing import paced
from ..exact.real import Scalar
from ..exact.vectors import Vector
from ..model.activations import TANH, Activation
from ..numerics import elementary
from ..numerics.arrays import BallArray
from ..numerics.boxes import BallVector, finite, magnitude
from ..numerics.jets import Jet, TaylorModels, coordinates, count, exponents, monomials
from ..numerics.relaxation import Relaxation
from ..numerics.rounding import Floats
from ..runtime.errors import TooLarge

LEAST_GUARD = 16
"""Bits that the sums of an ordinary field lose to rounding."""


class Field(ABC):
    """A smooth vector field without parameters, and a ``SquareMap`` for the Krawczyk test.

    An enclosure holds on a box of any width, and is not finite unless X is smooth on all of it.
    """

    n: int
    """The number of states."""

    @property
    @abstractmethod
    def floats(self) -> FloatField: ...

    @property
    @abstractmethod
    def cells(self) -> CellField: ...

    @abstractmethod
    def values(self, x: BallVector, bits: int) -> BallVector:
        """X on a box, with rounding errors of about 2^-bits."""

    @abstractmethod
    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        """∂X_i/∂x_j likewise."""

    @abstractmethod
    def relaxations(self, box: BallVector) -> Iterator[Relaxation]:
        """Two, at the current precision: a cheap one with the same matrix on every box, and then
        one whose errors shrink like the square of the box."""

    @abstractmethod
    def exact_values(self, x: Vector) -> Sequence[Scalar]:
        """X where it is defined. A part with no simple exact form may become a fresh parameter."""

    @abstractmethod
    def exact_jacobian(self, x: Vector) -> list[list[Scalar]]:
        """∂X_i/∂x_j likewise."""

    def values_at(self, points: Floats, bits: int) -> BallArray:
        """``values`` at each row, rounded to doubles only after its terms have cancelled."""
        rows = paced(points.tolist(), 10 * self.n)
        values = [v for x in rows for v in self.values(list(map(arb, x)), bits)]
        return BallArray.of_arb(values).reshape(*points.shape)

    @property
    def guard(self) -> int:
        """Bits that large terms may cancel. Only speed and sharpness depend on it."""
        return LEAST_GUARD

    @property
    def steepness(self) -> list[float]:
        """For each state, about log2 of how quickly X bends along it; at least 0. It steers."""
        return [0.0] * self.n

    def working(self, x: BallVector, bits: int) -> int:
        """The precision at which X(x) comes out to about ``bits`` binary places."""
        return bits + self.guard + (affordable(magnitude(x)) if finite(x) else 0)


class FloatField(ABC):
    """A field as SciPy takes it. ``x`` is a point, or has one point in each column."""

    @abstractmethod
    def __call__(self, t: float, x: ArrayLike) -> Floats: ...

    @abstractmethod
    def jacobian(self, t: float, x: ArrayLike) -> Floats:
        """The matrix ∂X_i/∂x_j; for many points, those matrices along a new first axis."""

    @abstractmethod
    def rough_rates(self) -> tuple[Floats, Floats]:
        """How quickly the linear part moves the states, and how hard all the rest drives them."""

    def at_rows(self, points: Floats) -> Floats:
        """The velocity at time 0, a row a point."""
        return self(0.0, points.T).T

    def pulled_back(self, points: Floats, covectors: Floats) -> Floats:
        """Each row of ``covectors`` times the Jacobian at that row of ``points``."""
        return np.asarray(np.einsum("ki,kij->kj", covectors, self.jacobian(0.0, points.T)))


class CellField(ABC):
    """A field on many cells at once, inside ``arrays.arithmetic``. It can be sent to a worker."""

    @property
    @abstractmethod
    def n(self) -> int: ...

    @abstractmethod
    def series(self, x: list[Jet]) -> BallArray:
        """The Taylor coefficients of X∘x: (monomial, cell, component).

        They are finite only if X is smooth on all of x's constant terms.
        """

    def entries_per_cell(self, order: int) -> int:
        """Roughly, of the largest array that ``taylor`` makes: the products of two series."""
        return count(2 * self.n, order + 1) // 4

    def slopes(self, boxes: BallArray) -> BallArray:
        """As ``jacobian``, by direct enclosure alone: far cheaper, and as good on tiny boxes."""
        table = self.series(coordinates(boxes, np.ones(self.n), 1))
        # A field that is undefined somewhere on a box has no slopes there.
        return (table[1:] + table[0] * 0.0).rearranged(lambda x: x.transpose(1, 2, 0))

    def jacobian(self, boxes: BallArray) -> BallArray:
        """∂X_i/∂x_j at all points of each box: (box, i, j).

        Each entry is the narrower of its direct enclosure and its mean value form.
        """
        n, cells = self.n, len(boxes)
        both = BallArray.joined([BallArray.exact(boxes.mid), boxes])
        table = self.series(coordinates(both, np.ones(n), 2))
        second = second_derivatives(table[:, cells:], n)
        centred = table[1 : n + 1, :cells].widened((second * boxes.rad.T[:, :, None]).total(1))
        direct = table[1 : n + 1, cells:]
        better = centred.rad < direct.rad
        mid, rad = (
            np.where(better, centred.mid, direct.mid),
            np.where(better, centred.rad, direct.rad),
        )
        return BallArray(mid.transpose(1, 2, 0), rad.transpose(1, 2, 0))

    def taylor(self, centres: BallArray, radii: Floats, order: int) -> TaylorModels:
        """Taylor models on the cells centres + radii·s.

        Lagrange's remainder is the next degree, over the whole cell.
        """
        cells, size = len(centres), count(self.n, order)
        both = BallArray.joined([centres, centres.widened(radii)])
        table = self.series(coordinates(both, radii, order + 1))
        beyond = table[size:, cells:]
        side_shares = beyond.magnitude().sum(2).T @ exponents(self.n, order + 1)[size:]
        return TaylorModels(table[:size, :cells], beyond.total(0), side_shares)


def second_derivatives(table: BallArray, n: int) -> BallArray:
    """From Taylor coefficients in n variables, (monomial, ...), to (variable, variable, ...)."""
    row = {m: k for k, m in enumerate(monomials(n, 2))}
    pairs = np.array([[row[min(j, k), max(j, k)] for k in range(n)] for j in range(n)])
    return table[pairs] * (1 + np.eye(n)).reshape(n, n, *[1] * (table.mid.ndim - 1))


def taylor_coefficients(g: Activation) -> elementary.Coefficients:
    """Those of an activation on arrays of balls: from a table for tanh, and else by Arb."""
    return elementary.tanh_coefficients if g == TANH else elementary.entry_by_entry(g.taylor)


def affordable(size: float) -> int:
    """The bits before the point of a number of about 2^size."""
    if size > MAX_HOPEFUL_BITS:
        raise TooLarge("a weight or a state is beyond about 1e9800; rescale the model")
    return int(max(0, size))
