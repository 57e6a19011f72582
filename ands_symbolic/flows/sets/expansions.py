"""A unit's function near a point, as a polynomial with a proved error."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np
from flint import fmpq_poly, fmpz_poly

from ...fields.functions import smooth_function
from ...model.activations import is_tanh
from ...numerics.arrays import BallArray
from ...numerics.elementary import TANH_FLAT, TANH_GRID, tanh_polynomials, tanh_table
from ...numerics.rounding import EPSILON, UP, Floats, slack

_TANH_ERROR = 2.0**-49
"""Of ``_tanh``. The table, the series and four more operations each add at most 2^-52."""


class UnitExpansion(NamedTuple):
    """For |x| <= reach, |f(centre + x) - Σ coefficients[k]·x^k| <= Σ doubts[k]·reach^k, and
    f(centre + x) is in ``values``. Each column is a unit. ``values`` is not finite unless f is
    smooth there."""

    coefficients: Floats
    doubts: Floats
    """One row more: the last bounds the coefficient in Lagrange's remainder."""
    values: BallArray


def expansion(function: str, centres: Floats, reach: Floats, terms: int) -> UnitExpansion:
    """Of a function that a layered program names, with this many coefficients."""
    if is_tanh(function):
        return _of_tanh(centres, reach, terms)
    count = len(centres)
    both = BallArray(np.tile(centres, 2), np.concatenate([np.zeros(count), reach]))
    table = smooth_function(function).coefficients(both, terms)
    near, wide = table[:terms, :count], table[:, count:]
    return UnitExpansion(near.mid, np.vstack([near.rad, wide[terms].magnitude()]), wide[0])


def _of_tanh(centres: Floats, reach: Floats, terms: int) -> UnitExpansion:
    """Coefficient k is a polynomial in tanh, and at most a constant times 1 - tanh²."""
    outward = reach * UP + 2 * EPSILON * np.abs(centres)
    middle, low, high = _tanh(np.array([centres, centres - outward, centres + outward]))
    polynomials, errors, constant = _in_floats(terms)
    powers = np.empty((terms + 1, len(centres)))
    powers[0], powers[1:] = 1.0, middle
    nearest = np.maximum(np.maximum(low, -high), 0)
    doubts = np.empty_like(powers)
    doubts[:-1], doubts[-1] = errors, constant * (1 - nearest * nearest + 4 * _TANH_ERROR)
    values = BallArray((low + high) / 2, (high - low) / 2 + 2 * _TANH_ERROR)
    return UnitExpansion(polynomials @ np.cumprod(powers, 0), doubts, values)


def _tanh(x: Floats) -> Floats:
    """Within ``_TANH_ERROR``, by the addition theorem from the nearest tabulated point."""
    size = np.minimum(np.abs(x), TANH_FLAT)
    index = np.rint(np.fmin(size, TANH_FLAT) * TANH_GRID)  # NaN gets a place, but d stays NaN
    d = size - index / TANH_GRID  # exact by Sterbenz's lemma, and at most 2^-7
    square = d * d
    near = d + d * square * (-1 / 3 + square * (2 / 15 - square * (17 / 315)))
    known = tanh_table().mid[TANH_FLAT * TANH_GRID :][index.astype(np.intp)]
    return np.asarray(np.copysign(np.minimum((known + near) / (1 + known * near), 1), x))


@functools.cache
def _in_floats(terms: int) -> tuple[Floats, Floats, float]:
    """tanh^(k)/k! in powers of t = tanh, for k < terms; the errors of evaluating them at a t from
    ``_tanh``; and a bound on the next one over 1 - t², from its Chebyshev coefficients."""
    rows = tanh_polynomials(terms - 1)
    rest, bound = rows[-1].derivative() / terms, 0.0
    while rest.degree() >= 0:
        chebyshev = fmpq_poly(fmpz_poly.chebyshev_t(rest.degree()))
        weight = rest[rest.degree()] / chebyshev[rest.degree()]
        rest, bound = rest - weight * chebyshev, bound + abs(int(weight.p) / int(weight.q))
    table = np.array([[int(r[m].p) / int(r[m].q) for m in range(terms + 1)] for r in rows])
    errors = np.abs(table) @ (np.arange(terms + 1) * _TANH_ERROR + slack(2 * terms))
    return table, errors[:, None] * UP, bound * UP
