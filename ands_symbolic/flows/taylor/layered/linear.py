"""The derivative of the field along a step, as a short polynomial in floats with its errors."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from ....numerics.rounding import EPSILON, TINY, UP, Floats, safe
from ..arithmetic import FLOAT_ERROR, FLOAT_PLACES
from .circuit import Circuit, Link
from .nodes import Bounds, mapped

_EXTRA_ROUNDINGS = 8
"""Beside those of a sum: of the weights and the scale to floats, and of adding two links."""


def derivative(
    circuit: Circuit, slopes: Floats, terms: Floats, powers: Floats, bounds: Bounds
) -> tuple[Floats, Floats]:
    """The coefficients of DX by lane and order, and for each of its rows a bound on the error.

    ``slopes`` has the first orders of ``circuit.slopes``. ``terms`` bounds each term of each series
    on the step, where ``powers`` bounds the powers of s, by lane. The errors have the units of
    ``bounds.errors``, and a last one for what the floats round off and leave out.
    """
    n, total, (count, _, lanes) = circuit.n, len(circuit.values), slopes.shape
    gradients = np.zeros((total, lanes, count, n))
    gradients[:n, :, 0] = np.eye(n)[:, None]
    errors = np.zeros((total, bounds.errors.shape[1] + 1, lanes))
    lengths = np.ones((total, lanes))
    """Bounds on the sum of the lengths of each gradient's terms."""

    def linear(link: Link, orders: int) -> tuple[Floats, Floats]:
        matrix, columns = link.matrix, link.columns
        read = errors[columns]
        read[:, -1] += (len(columns) + _EXTRA_ROUNDINGS) * EPSILON * lengths[columns]  # (J1)
        found = mapped(matrix.floats, gradients[columns, :, :orders])
        return found, safe(mapped(matrix.bounds, read))

    def term_lengths(polynomials: Floats) -> Floats:
        squares = np.einsum("ulkj,ulkj->ulk", polynomials, polynomials)
        found: Floats = np.sqrt(squares) * (powers[:, : squares.shape[2]] * UP) + TINY
        return found

    # Entry k bounds the terms of a slope that are lost when it multiplies a term of order k.
    of_slopes = terms[:, circuit.slopes]
    suffixes = np.zeros((count, *of_slopes.shape[1:]))
    suffixes[0] = of_slopes[count:].sum(axis=0)
    suffixes[1:] = of_slopes[count - 1 : 0 : -1]
    relative = (count + _EXTRA_ROUNDINGS) * EPSILON + FLOAT_ERROR
    suffixes[0] += relative * bounds.sizes[circuit.slopes] + count * 2.0**-FLOAT_PLACES
    lost = suffixes.cumsum(axis=0).transpose(1, 2, 0)
    padded = np.zeros((*slopes.shape[1:], count + 1))
    padded[..., :count] = slopes.transpose(1, 2, 0)
    first, used = n, 0
    for links in circuit.chain:
        size = links[0].matrix.rows
        out = slice(first, first + size)
        for link in links:
            # The gradient of a state is constant, so a map of states alone has one term.
            orders = count if max(link.columns, default=0) >= n else 1
            moved, error = linear(link, orders)
            moves, z, own = term_lengths(moved), link.slope, slice(used, used + size)
            series = padded[own, :, _lags(count)[:, :orders]]
            gradients[out] += series @ moved if orders > 1 else series * moved
            error *= bounds.roomy(z)  # (J2)
            error[:, :-1] += moves.sum(axis=2)[:, None] * bounds.errors[z]
            error[:, -1] += (moves * lost[own, :, :orders]).sum(axis=2)
            errors[out] += safe(error)
            used += size
        lengths[out] = term_lengths(gradients[out]).sum(axis=2)
        first += size
    rows, error = linear(circuit.outputs, count)
    return rows.transpose(1, 2, 0, 3), error


@functools.cache
def _lags(count: int) -> NDArray[np.intp]:
    """Picks, from coefficients followed by one 0, the matrix that multiplies by their series."""
    lags = np.subtract.outer(np.arange(count), np.arange(count))
    return np.where(lags >= 0, lags, count)
