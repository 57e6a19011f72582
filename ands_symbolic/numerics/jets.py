"""Truncated power series in several variables with ball coefficients, for many cells at once."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import BallArray
from .elementary import Coefficients
from .rounding import Floats


@functools.cache
def monomials(variables: int, order: int) -> tuple[tuple[int, ...], ...]:
    """Each monomial as the sorted list of its factors, by rising degree.

    >>> monomials(2, 2)
    ((), (0,), (1,), (0, 0), (0, 1), (1, 1))
    """
    degrees = range(order + 1)
    return tuple(m for k in degrees for m in combinations_with_replacement(range(variables), k))


def count(variables: int, order: int) -> int:
    """The number of monomials of degree at most ``order``."""
    return math.comb(variables + order, variables)


@functools.cache
def exponents(variables: int, order: int) -> Floats:
    """A row a monomial."""
    return np.array(
        [[m.count(j) for j in range(variables)] for m in monomials(variables, order)], float
    )


class TaylorModels(NamedTuple):
    """On each cell, a field is within a remainder of a polynomial in s, where each |s_j| <= 1."""

    coefficients: BallArray
    """(monomial, cell, component)"""
    remainders: Floats
    """(cell, component)"""
    side_shares: Floats
    """(cell, variable): roughly how much of the remainder each side causes. It only steers."""

    def less(self, other: TaylorModels) -> TaylorModels:
        remainders = (BallArray.exact(self.remainders) + other.remainders).upper()
        return TaylorModels(
            self.coefficients - other.coefficients, remainders, self.side_shares + other.side_shares
        )


@dataclass(frozen=True, slots=True, eq=False)
class Jet:
    """A function's Taylor coefficients up to ``order``: a row a monomial, a column a cell.

    Rows past the last are zero, which keeps polynomials cheap.
    """

    coefficients: BallArray
    variables: int
    order: int

    def constant(self, value: BallArray) -> Jet:
        """A constant of the same kind."""
        cells = self.coefficients.mid.shape[1]
        row = value.rearranged(lambda x: np.broadcast_to(x, (1, cells)))
        return replace(self, coefficients=row)

    def rows(self, size: int) -> BallArray:
        """The coefficients, with zeros to make ``size`` rows."""
        present, cells = self.coefficients.mid.shape
        if present == size:
            return self.coefficients
        return BallArray.joined(
            [self.coefficients, BallArray.exact(np.zeros((size - present, cells)))]
        )

    def __neg__(self) -> Jet:
        return Jet(-self.coefficients, self.variables, self.order)

    def __add__(self, other: Jet) -> Jet:
        size = max(len(self.coefficients), len(other.coefficients))
        return Jet(self.rows(size) + other.rows(size), self.variables, self.order)

    def __mul__(self, other: Jet) -> Jet:
        a, b = self.coefficients, other.coefficients
        if min(len(a), len(b)) == 1:
            return Jet(a * b, self.variables, self.order)
        left, right, starts = _products(self.variables, self.order, len(a), len(b))
        total = (a[left] * b[right]).summed(lambda x: np.add.reduceat(x, starts), len(a))
        return Jet(total, self.variables, self.order)

    def apply(self, function: Coefficients) -> Jet:
        """The composition with a function, given by its Taylor coefficients."""
        order = self.order if len(self.coefficients) > 1 else 0
        series = function(self.coefficients[0], order)
        offset = replace(self, coefficients=self.coefficients.rearranged(_without_constant))
        result = self.constant(series[order])
        for k in range(order - 1, -1, -1):
            rest = (result * offset).coefficients[1:]
            result = replace(self, coefficients=BallArray.joined([series[k][None], rest]))
        return result


def coordinates(centres: BallArray, radii: Floats, order: int) -> list[Jet]:
    """The jets of x_j = centres_j + radii_j·s_j; ``centres`` has a row a cell."""
    cells, n = centres.mid.shape
    slopes = BallArray.exact(np.repeat(np.diag(radii)[:, :, None], cells, 2))
    return [Jet(BallArray.joined([centres[None, :, j], slopes[j]]), n, order) for j in range(n)]


def stacked(jets: list[Jet]) -> BallArray:
    """All coefficients in one array: (monomial, cell, jet)."""
    size = count(jets[0].variables, jets[0].order)
    return BallArray.joined([jet.rows(size)[:, :, None] for jet in jets], axis=2)


def _without_constant(x: Floats) -> Floats:
    return np.concatenate([np.zeros_like(x[:1]), x[1:]])


@functools.cache
def _products(variables: int, order: int, left: int, right: int) -> tuple[NDArray[np.intp], ...]:
    """The pairs of rows to multiply, sorted by their product's row, and where each row starts."""
    terms = monomials(variables, order)
    row = {m: k for k, m in enumerate(terms)}
    triples = sorted(
        (row[tuple(sorted(a + b))], i, j)
        for i, a in enumerate(terms[:left])
        for j, b in enumerate(terms[: min(right, count(variables, order - len(a)))])
    )
    products, first, second = np.array(triples, dtype=np.intp).T
    return first, second, np.searchsorted(products, np.arange(products[-1] + 1))
