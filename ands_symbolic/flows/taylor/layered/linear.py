"""The derivative of the field along a step, as a short polynomial in floats with its errors."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from ....numerics.rounding import EPSILON, TINY, UP, Floats
from ..arithmetic import FLOAT_ERROR, FLOAT_PLACES
from .circuit import Circuit, Link
from .nodes import Bounds

_EXTRA_ROUNDINGS = 8
"""Beside those of a sum: of the weights and the scale to floats, and of adding two links."""


def derivative(
    circuit: Circuit, slopes: Floats, terms: Floats, powers: Floats, bounds: Bounds
) -> tuple[Floats, Floats]:
    """The coefficients of DX along the step, and for each of its rows a bound on the error.

    ``slopes`` has the first orders of ``circuit.slopes``. ``terms`` bounds each term of each series
    on the step, where ``powers`` bounds the powers of s. The errors have the columns of
    ``bounds.errors``, and a last one for what the floats round off and leave out.
    """
    n, count, total = circuit.n, len(slopes), len(circuit.values)
    gradients = np.zeros((total, count, n))
    gradients[:n, 0] = np.eye(n)
    errors = np.zeros((total, bounds.errors.shape[1] + 1))
    lengths = np.ones(total)
    """Bounds on the sum of the lengths of each gradient's terms."""

    def mapped(link: Link) -> tuple[Floats, Floats]:
        matrix, columns = link.matrix, link.columns
        read = errors[columns]
        read[:, -1] += (len(columns) + _EXTRA_ROUNDINGS) * EPSILON * lengths[columns]
        found = matrix.floats @ gradients[columns].reshape(len(columns), count * n)
        return found.reshape(-1, count, n), matrix.bounds @ read * UP + TINY

    def term_lengths(polynomials: Floats) -> Floats:
        squares = np.einsum("ukj,ukj->uk", polynomials, polynomials)
        found: Floats = np.sqrt(squares) * (powers[:count] * UP) + TINY
        return found

    # Entry k bounds all the terms of order k and above.
    suffixes = np.zeros((count + 1, terms.shape[1]))
    suffixes[: len(terms)] = np.cumsum(terms[::-1], axis=0)[: -count - 2 : -1]
    relative = (count + _EXTRA_ROUNDINGS) * EPSILON + FLOAT_ERROR
    lost = suffixes[count:0:-1].T + (relative * bounds.sizes + count * 2.0**-FLOAT_PLACES)[:, None]
    padded = np.hstack((slopes.T, np.zeros((slopes.shape[1], 1))))
    first, used = n, 0
    for links in circuit.chain:
        size = links[0].matrix.rows
        out = slice(first, first + size)
        for link in links:
            moved, error = mapped(link)
            moves, z = term_lengths(moved), link.slope
            gradients[out] += padded[used : used + size, _lags(count)] @ moved
            error *= bounds.roomy(z)  # (J2)
            error[:, :-1] += moves.sum(axis=1)[:, None] * bounds.errors[z]
            error[:, -1] += (moves * lost[z]).sum(axis=1)
            errors[out] += error * UP + TINY
            used += size
        lengths[out] = term_lengths(gradients[out]).sum(axis=1)
        first += size
    rows, error = mapped(circuit.outputs)
    return rows.transpose(1, 0, 2), error


@functools.cache
def _lags(count: int) -> NDArray[np.intp]:
    """Picks, from coefficients followed by one 0, the matrix that multiplies by their series."""
    lags = np.subtract.outer(np.arange(count), np.arange(count))
    return np.where(lags >= 0, lags, count)
