"""The graph of tanh over an interval, in a strip around its chord, for many intervals at once."""

from __future__ import annotations

import numpy as np

from .arrays import BallArray
from .elementary import tanh
from .rounding import Floats

FLATTEST = 1e-15
"""A slope that keeps the point at which tanh has it finite."""
_SHORTEST = 1e-6
"""On a shorter interval the quotient of differences is noise, and the derivative stands in."""


def chords(low: Floats, high: Floats) -> tuple[Floats, BallArray, BallArray]:
    """Slopes s, and the ranges of tanh u - s u and of tanh u for u from low to high.

    For u <= 0, tanh u - s u is convex, so it is largest at an end. For u >= 0 it is concave, so it
    lies below any tangent there. The least value follows, as it is odd.
    """
    slopes, turn = _chord_slopes(low, high)
    starts, ends = np.stack([low, -high]), np.stack([high, -low])
    concave = BallArray.between(np.maximum(starts, 0), np.maximum(ends, 0))
    touch = np.clip(turn, np.maximum(starts, 0), np.maximum(ends, 0))
    u = np.concatenate([ends, touch])
    y = tanh(BallArray.exact(u))
    missed = y - BallArray.exact(u) * slopes
    tangent = (missed[2:] + (1 - y[2:] * y[2:] - slopes) * (concave - touch)).upper()
    at_ends = np.maximum(missed[:2].upper(), (-missed[1::-1]).upper())
    most = np.where(ends > 0, np.maximum(at_ends, tangent), at_ends)
    return (
        slopes,
        BallArray.between(-most[1], most[0]),
        BallArray.between(-y[1].upper(), y[0].upper()),
    )


def _chord_slopes(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """In floats: the slope of each chord, and the u >= 0 at which tanh has that slope."""
    first, last = np.tanh(low), np.tanh(high)
    slopes = np.where(high - low > _SHORTEST, (last - first) / (high - low), 1 - first * last)
    slopes = np.nan_to_num(slopes).clip(0, 1)
    return slopes, np.arctanh(np.sqrt(1 - np.maximum(slopes, FLATTEST)))


def bends(low: Floats, high: Floats) -> Floats:
    """In floats, how far tanh strays from each chord."""
    slopes, turn = _chord_slopes(low, high)
    u = np.stack([low, np.clip(turn, low, high), np.clip(-turn, low, high)])
    return np.asarray(np.ptp(np.tanh(u) - slopes * u, axis=0) + FLATTEST * slopes * (high - low))
