"""Polynomials on -1 <= s <= 1 in the Chebyshev basis T_k: a row for each k, a column for each one.

The *nodes* of a degree N are the N + 1 points -cos(πj/N), from -1 up to 1.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb, arb_mat, fmpq

from ...exact.balls import precision
from ...exact.pacing import paced
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats, upward

_KEPT_TABLES = 16
_LEADING_TERMS = 16
"""On a cell, later terms are bounded by their size alone."""


@lru_cache(_KEPT_TABLES)
def at_nodes(nodes: int, degree: int, bits: int) -> arb_mat:
    """From the coefficients of this degree to the values at the nodes of the degree ``nodes``."""
    with precision(bits):
        cosines = [arb.cos_pi_fmpq(fmpq(j, nodes)) for j in range(2 * nodes)]
        rows = paced(range(nodes, -1, -1), degree)
        return arb_mat([[cosines[j * k % (2 * nodes)] for k in range(degree + 1)] for j in rows])


@lru_cache(_KEPT_TABLES)
def differentiation(degree: int) -> arb_mat:
    """From coefficients to those of the derivative, exactly."""
    terms = range(degree + 1)
    return arb_mat(
        [[(2 if j else 1) * k if k > j and (k - j) % 2 else 0 for k in terms] for j in terms]
    )


class Interpolation(NamedTuple):
    """Matrices that act on the values at the nodes. They only search."""

    coefficients: arb_mat
    slopes: arb_mat
    """Gives the derivative at the nodes."""


@lru_cache(_KEPT_TABLES)
def interpolation(degree: int, bits: int) -> Interpolation:
    values = at_nodes(degree, degree, bits)
    ends = [2, *[1] * (degree - 1), 2]
    with precision(bits):
        rows = zip(paced(values.transpose().tolist(), degree), ends, strict=True)
        coefficients = arb_mat(
            [[2 * t / (degree * a * b) for t, b in zip(row, ends, strict=True)] for row, a in rows]
        ).mid()
        return Interpolation(coefficients, (values * differentiation(degree) * coefficients).mid())


@lru_cache(_KEPT_TABLES)
def float_interpolation(degree: int) -> tuple[Floats, Floats]:
    """``interpolation`` in floats."""
    coefficients, slopes = interpolation(degree, 64)
    return midpoints(coefficients), midpoints(slopes)


def midpoints(matrix: arb_mat) -> Floats:
    return np.array(list(map(float, matrix.entries()))).reshape(matrix.nrows(), matrix.ncols())


def as_array(matrix: arb_mat) -> BallArray:
    return BallArray.of_arb(matrix.entries()).reshape(matrix.nrows(), matrix.ncols())


def values_over(coefficients: arb_mat, s: arb) -> list[arb]:
    """For all of the ball s that lies within [-1, 1], which must hold its midpoint."""
    degree, middle = coefficients.nrows() - 1, s.mid()
    angle = middle.acos()
    values = (arb_mat([[(k * angle).cos() for k in range(degree + 1)]]) * coefficients).entries()
    if s.is_exact():
        return list(values)
    # By the mean value theorem. Each T_k is within [-1, 1].
    every = arb_mat([[1, *[arb(0, 1)] * degree]])
    slopes = (every * (differentiation(degree) * coefficients)).entries()
    return [x + slope * (s - middle) for x, slope in zip(values, slopes, strict=True)]


def on_cells(coefficients: BallArray, cells: int) -> BallArray:
    """The ranges on each of this many equal parts of [-1, 1], by (S4): (cell, polynomial)."""
    leading, late = coefficients[:_LEADING_TERMS], coefficients[_LEADING_TERMS:]
    values, slopes = (table[:, : len(leading)] @ leading for table in _at_centres(cells))
    bends = np.arange(len(leading)) ** 4.0 @ leading.magnitude()
    spread = slopes.magnitude() / cells + bends / (6 * cells**2) + late.total(0)
    return values.widened(upward(spread, 2 * _LEADING_TERMS))


@lru_cache(_KEPT_TABLES)
def _at_centres(cells: int) -> tuple[BallArray, BallArray]:
    """T_k and T_k' at the centre of each cell."""
    with arithmetic():
        centres = [arb(2 * j + 1 - cells) / cells for j in range(cells)]
        values = arb_mat([[c.chebyshev_t(k) for k in range(_LEADING_TERMS)] for c in centres])
        return as_array(values), as_array(values * differentiation(_LEADING_TERMS - 1))
