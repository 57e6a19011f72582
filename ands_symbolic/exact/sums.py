"""Accurate balls around long sums of tanh terms, such as the gap between two fields at a point."""

from __future__ import annotations

from collections.abc import Iterable

from flint import arb

from .balls import enclose, precision
from .decide import accurate
from .functions import tanh
from .real import ZERO, Real, Scalar, total


def tanh_sum(constant: Scalar, terms: Iterable[tuple[Scalar, Scalar]]) -> arb:
    """constant + Σ c·tanh(u) over the pairs (c, u), as ``exact.decide.accurate`` would give it."""
    collected: dict[Scalar, Scalar] = {}
    for c, u in terms:
        if not isinstance(u, Real) and u < 0:
            c, u = -c, -u
        collected[u] = collected.get(u, ZERO) + c
    left = [(c, u) for u, c in collected.items() if c and u]
    with precision(192):
        ball = sum((enclose(c) * enclose(u).tanh() for c, u in left), enclose(constant))
    if ball.is_finite() and ball.rel_accuracy_bits() >= 80:
        return ball
    return accurate(total([constant, *(c * tanh(u) for c, u in left)]))
