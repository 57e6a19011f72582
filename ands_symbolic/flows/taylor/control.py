"""The choice of precision, order and step. None is trusted: each is bounded afterwards."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from ...numerics.rounding import Exponents
from ...runtime.errors import TooLarge
from .weights import MAX_WEIGHT_BITS

SHORTEST_STEP = mpq(1, 1 << 56)
"""Of the time so far. Steps shrink geometrically before a singularity, and never reach it."""

_LEAST_SCALE, _SCALE_BITS = 2.0**-400, 8
"""A scale is far from underflow, and so short in binary that multiplying by it is cheap."""
_MOST_GIGABYTES, _INTEGER_BYTES = 4, 60
"""The memory for one step, and what a coefficient takes besides its digits."""

_ORDERS_PER_BIT, _ORDERS_PER_DEAR_BIT, _DEAR_BITS = 0.65, 0.5, 200
"""Where a product costs little beside the call for it, fewer and longer steps pay."""
_MANY_UNITS, _MANY_UNITS_SHARE = 60, 0.75
"""With this many units, and three to a state, products dominate and a lower order pays."""
_SOME_UNITS, _MANY_BITS = 8, 700
"""Likewise with these."""
_LEAST_ORDER, _OPENING_ORDER, _ORDER_STEP = 8, 12, 4
"""Later orders are multiples of the last, so that steps share their layouts."""
_LEAST_BITS, _MOST_BITS_PER_ORDER = 8, 4
"""A low order cannot reach many bits in any sensible number of steps."""
_LEAST_POINT, _GUARD_BITS = 40, 6
"""Bits after the point: rounding stays well below the error that a step aims at."""

_TRANSITION_ERROR, _HEAD_START = 2.0**-7, 16
"""Step k may err by the first over k plus the second. The sum grows only like log k."""
_LONGER, _LONGER_THAN_ALLOWED, _MOST_LENGTHENING = 1.15, 1.05, 4.0
"""A scale that is too long costs little, since a step can use a part of it."""
_LOW_GUESS = 1.25
"""Above ``_LONGER``, by which the coefficients fall more slowly than the order suggests."""
_EXPONENT_RANGE = -1000, 64
"""Keeps a guessed multiple of the scale a double."""
_GROWTH_RANGE, _CURVATURE_BITS = (0.3, 4.0), 14
"""Of ∫‖J‖ over a step; and how far below the error its curvature's effect should stay."""


class Outline(NamedTuple):
    """What the choice of precision, order and step looks at in a field. All of it may be rough."""

    n: int
    units: int
    series: int
    """How many a step computes."""
    rate: float
    """The norm of the field's derivative."""
    amplification: float
    """Of a rounding error, on its way to the velocity."""


@dataclass(frozen=True)
class StepSettings:
    """What all the steps of one orbit share."""

    outline: Outline
    bits: int
    """A step aims at an error of 2^-bits, times the size of the state if that is above 1."""
    point: int
    """The fixed-point numbers have this many bits after the point."""
    order: int
    """The highest order used."""

    @classmethod
    def of(cls, outline: Outline, bits: int, order: int | None) -> StepSettings:
        if order is None:
            many = outline.units >= max(_MANY_UNITS, 3 * outline.n)
            many |= outline.units >= _SOME_UNITS and bits >= _MANY_BITS
            share = _ORDERS_PER_BIT if bits < _DEAR_BITS else _ORDERS_PER_DEAR_BIT
            share *= _MANY_UNITS_SHARE if many else 1
            order = max(_LEAST_ORDER, round(bits * share))
        bits = max(_LEAST_BITS, min(bits, _MOST_BITS_PER_ORDER * order))
        point = bits + order.bit_length() + _GUARD_BITS + int(outline.amplification).bit_length()
        return cls(outline, bits, max(_LEAST_POINT, point), order)

    def require_memory(self) -> None:
        """Refuse at once if the coefficients of one step, which shrink, would not fit."""
        gigabytes = self.outline.series * self.order * (_INTEGER_BYTES + self.point // 16) // 10**9
        if gigabytes >= _MOST_GIGABYTES:
            raise TooLarge(
                f"a step at {self.bits:,} bits would need about {gigabytes:,} GB of memory; "
                "ask for fewer digits"
            )

    def opening(self, direction: int) -> tuple[mpq, int]:
        """The scale and order of a cheap first try, from which the right ones follow."""
        rate = self.outline.rate
        return rescaled(mpq(direction), 1 / max(rate, 2.0**-40)), min(self.order, _OPENING_ORDER)

    def accuracy(self, steps: int, growth: float) -> float:
        """What the float transition matrix aims at, after these steps, for one of this growth.

        Its errors compound, so their sum over all steps must stay small.
        """
        return (
            _TRANSITION_ERROR / (steps + _HEAD_START) / math.sqrt(self.outline.n) / math.exp(growth)
        )

    def decay(self, order: int) -> float:
        """A low guess at the ratio of a coefficient to the next, at a scale from ``following``."""
        return float(2.0 ** min(self.bits / order, _MOST_BITS_PER_ORDER) / _LOW_GUESS)

    def needed(self, profile: Exponents) -> Any:
        """The last order that matters, in each lane, from the largest relative size at each."""
        matters = profile > -self.bits - 3
        matters[0] = True
        return len(profile) - matters[::-1].argmax(axis=0)

    def following(
        self, order: int, needed: int, converges: float, allowed: float
    ) -> tuple[float, int]:
        """The next scale, as a multiple of this one, and the next order.

        ``converges`` and ``allowed`` are the multiples of this scale that the tails, and everything
        else, would have permitted.
        """
        decay = self.bits / order + math.log2(converges)
        if needed < order - 1:
            # The tails are rounding noise, and say nothing of the radius of convergence.
            decay = max(decay, self.bits / (needed + 1))
        best = _LONGER * 2.0 ** min(decay - self.bits / self.order, 8)
        factor = min(best, _LONGER_THAN_ALLOWED * allowed, _MOST_LENGTHENING)
        if factor == best:
            return factor, self.order
        wanted = self.bits / max(decay - math.log2(factor), 0.5)
        enough = _ORDER_STEP * (math.ceil(wanted / _ORDER_STEP) + 1)
        return factor, min(self.order, enough)


@dataclass(frozen=True)
class Pace:
    """What the bounds of the last steps suggest for the next, which are taken before their own."""

    margin: float = 8.0
    """Bits by which the bound on a step's tails exceeds its last coefficients."""
    longest: float = math.inf
    """The time that a step may take, however small its tails are."""
    steps: int = 3
    """How many to take before they are bounded."""


FIRST_PACE = Pace()


def converging(spare_bits: Any, order: int) -> Any:
    """The multiple of the scale at which tails of this order have grown by these bits."""
    least, most = _EXPONENT_RANGE
    return np.exp2(np.minimum(np.maximum(spare_bits / order, least), most))


def most_growth(radius_size: Any) -> Any:
    """The most that ∫‖J‖ may be over a step, for errors of this size relative to the state's.

    The bound on the curvature's effect grows like the error times e^(2·growth).
    """
    least, most = _GROWTH_RANGE
    return np.minimum(np.maximum((-radius_size - _CURVATURE_BITS) * math.log(2) / 3, least), most)


def rescaled(scale: mpq, factor: float) -> mpq:
    """About scale·factor, as ``_SCALE_BITS`` bits times a power of two."""
    length = min(abs(float(scale)) * factor, 2.0**MAX_WEIGHT_BITS)
    if length < _LEAST_SCALE:
        raise TooLarge("the steps would be shorter than 1e-120; rescale the states or the time")
    mantissa, exponent = math.frexp(length)
    short = math.ldexp(math.floor(mantissa * 2**_SCALE_BITS), exponent - _SCALE_BITS)
    return mpq(short) * (1 if scale > 0 else -1)
