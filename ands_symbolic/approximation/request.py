"""What ``within``, ``compress`` and ``approximate`` are asked: a box, an error, a time interval."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..exact import points
from ..exact.decide import by_value, sign
from ..exact.points import Box
from ..exact.real import ZERO, Scalar
from ..exact.writing import brief
from ..numerics.arrays import BallArray, hull
from ..numerics.rounding import Floats
from ..runtime.errors import BadInput

LARGEST = 1e50
"""Of an end of the box or of the time interval."""


def read_box(value: Any, n: int, place: str = "the box") -> Box:
    box = points.box(value, n, place)
    sides = hull(box)
    if not np.all(np.abs(sides.mid) + sides.rad < LARGEST):
        raise BadInput(f"{place} reaches past {LARGEST:g}, which is the limit; rescale the model")
    return box


def read_error(value: Any, *, zero: bool = False) -> Scalar:
    error = points.number(value, "the error")
    if sign(error) < (0 if zero else 1):
        least = "0 or more" if zero else "positive"
        raise BadInput(f"the error must be {least}, as in 1e-3, not {brief(error)}")
    return error


def read_time(value: Any) -> tuple[Scalar, Scalar]:
    """J, from two ends, or from one time T for the interval between 0 and T.

    >>> read_time("-1:1"), read_time(-2)
    ((mpq(-1,1), mpq(1,1)), (mpq(-2,1), mpq(0,1)))
    """
    is_interval = ":" in value if isinstance(value, str) else np.ndim(value) > 0
    if not is_interval:
        value = sorted([ZERO, points.number(value, "the time")], key=by_value)
    [(start, end)] = read_box([value], 1, "the time")
    if not sign(start) and not sign(end):
        raise BadInput("the time is 0, when all flows agree; give one such as 1 or -1:1")
    return start, end


def is_wide(box: BallArray) -> np.ndarray:
    """For each side, whether it is more than a point, to rounding."""
    return np.asarray(box.rad > 1e-14 * np.abs(box.mid) + 1e-100)


def half_widths(box: BallArray, share: float) -> Floats:
    """Those of the sides, where a side that is a point gets this share of the widest."""
    wide = is_wide(box)
    return np.where(wide, box.rad, share * (box.rad[wide].max() if wide.any() else 1))


def spread_points(n: int, count: int) -> Floats:
    """Points of [-1, 1]^n, every prefix well spread: the centre, corners, then a Kronecker sequence
    that is pushed towards the faces, where fits err most."""
    ratio = 2.0
    for _ in range(50):
        ratio = (1 + ratio) ** (1 / (n + 1))
    uniform = (0.5 + np.arange(count)[:, None] * ratio ** -np.arange(1.0, n + 1)) % 1
    if n > 8:  # so many dimensions make a short Kronecker sequence lie along lines
        uniform[1:] = np.random.default_rng(0).random((count - 1, n))
    spread = -np.cos(np.pi * uniform)
    corners = min(2 ** min(n, 20), count // 8)
    every = 2 * ((np.arange(corners)[:, None] >> np.arange(min(n, 62))) & 1) - 1.0
    spread[1 : 1 + corners] = every if corners == 2**n else np.sign(spread[1 : 1 + corners])
    result: Floats = spread
    return result
