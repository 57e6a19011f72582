"""A polynomial that nearly follows the flow for one step. Nothing here is trusted."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from ...fields.field import FloatField
from ...numerics.rounding import Floats
from .polynomials import Basis

_MOST_ROUNDS = 24
"""Of Picard's iteration, which gains a digit in each on a step of the usual length."""
_AMPLIFICATION = 3000.0
"""Of rounding errors, by a fit on points near the centre. The nearer, the closer the fit is to
Taylor's polynomial, which is what the proof compares it with."""


class Guess(NamedTuple):
    path: Floats
    """At τ = -1 it is the polynomial that it started from, but for rounding."""
    error: float
    """Roughly, from cutting off the powers of τ."""


class _Design(NamedTuple):
    values: Floats
    """(still monomial, point)"""
    fit: Floats
    """From values at the points to coefficients."""
    integral: Floats
    """From velocities at the nodes in time to coefficients of their integral from -1."""
    to_nodes: Floats
    """From those velocities to that integral at the nodes."""


def guess(field: FloatField, basis: Basis, start: Floats, time: float, accuracy: float) -> Guess:
    """Follow some points of the still polynomial ``start`` for this time, and fit them."""
    design, n = _design(basis), len(start)
    points = (start @ design.values)[:, :, None]
    velocities = field(0.0, points[:, :, 0])[:, :, None].repeat(basis.degree + 1, 2)
    to_nodes, change = design.to_nodes * (time / 2), np.inf
    for _ in range(_MOST_ROUNDS):
        before = velocities
        states = points + velocities @ to_nodes
        velocities = field(0.0, states.reshape(n, -1)).reshape(states.shape)
        if not (change := abs(time) * np.abs(velocities - before).max()) > accuracy:
            break
    table = design.fit @ velocities @ (design.integral * (time / 2))
    path = table[:, basis.still_part, basis.time_power]
    path[:, : basis.time] += start - path @ basis.at_start
    return Guess(path, float(np.abs(table[:, 0, -1]).max() + change))


@functools.lru_cache(maxsize=32)
def _design(basis: Basis) -> _Design:
    count = len(basis.still)
    points = np.cos(np.pi * np.random.default_rng(0).random((count, basis.variables)))
    points = np.vstack([points, -points]) if basis.variables else points
    values = np.prod(points ** basis.still[:, None, :], axis=2)
    shrunk = (_AMPLIFICATION ** (-basis.still.sum(1) / max(basis.order, 1)))[:, None]
    powers = np.arange(basis.degree + 2)
    nodes = np.polynomial.legendre.leggauss(basis.degree + 1)[0]
    table = nodes ** powers[:, None]
    rising = np.linalg.inv(table[:-1]) / powers[1:]
    integral = np.column_stack([-rising @ (-1.0) ** powers[1:], rising])
    return _Design(values * shrunk, np.linalg.pinv(values).T / shrunk, integral, integral @ table)
