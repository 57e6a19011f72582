"""Short exact numbers near floats. They are guesses, which something else must prove."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from gmpy2 import mpq

from .rounding import Floats


def simple_fraction(x: float | mpq, most: int) -> mpq:
    """The nearest one whose denominator is at most ``most``.

    >>> simple_fraction(0.3334, 100)
    mpq(1,3)
    """
    return mpq(Fraction(*map(int, x.as_integer_ratio())).limit_denominator(most))


def nearest_decimal(x: float, places: int) -> mpq:
    """With this many places after the point.

    >>> nearest_decimal(0.3334, 2), nearest_decimal(1260.0, -2)
    (mpq(33,100), mpq(1300,1))
    """
    unit = mpq(10) ** -int(places)
    return round(mpq(x) / unit) * unit


def decimals(x: Floats, places: int | np.ndarray) -> np.ndarray:
    """``nearest_decimal`` of each entry."""
    return np.asarray(np.frompyfunc(nearest_decimal, 2, 1)(x, places), dtype=object)
