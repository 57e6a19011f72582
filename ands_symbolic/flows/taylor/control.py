"""The choice of precision, order and step. None is trusted: each is bounded afterwards."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from ...numerics.rounding import Exponents, norm
from ...runtime.errors import TooLarge
from .weights import MAX_WEIGHT_BITS, TanhWeights

MOST_TRAVEL = 3.0
"""How far an unsaturated u may move in a step: the rounding of y grows like e^(2·travel)."""

_LEAST_SCALE = 2.0**-400
_MOST_GIGABYTES = 4


@dataclass(frozen=True)
class StepSettings:
    """What all the steps of one orbit share."""

    weights: TanhWeights
    bits: int
    """A step aims at an error of 2^-bits, times the size of the state if that is above 1."""
    point: int
    """The fixed-point numbers have this many bits after the point."""
    order: int
    """The highest order used."""

    @classmethod
    def of(cls, weights: TanhWeights, bits: int, order: int | None) -> StepSettings:
        if order is None:
            # Where a product costs little beside the call for it, fewer and longer steps pay.
            many = weights.units >= max(60, 3 * weights.n)
            share = (0.65 if bits < 200 else 0.5) * (0.75 if many else 1)
            order = max(8, round(bits * share))
        # A low order cannot reach many bits in any sensible number of steps.
        bits = max(8, min(bits, 4 * order))
        amplified = weights.into.max(initial=1) * weights.out.max(initial=1)
        point = max(40, bits + order.bit_length() + 6 + int(amplified).bit_length())
        return cls(weights, bits, point, order)

    def require_memory(self, jacobian: bool) -> None:
        """Refuse at once if the coefficients of one step, which shrink, would not fit."""
        n = self.weights.n
        series = n + 4 * self.weights.units + (n * n if jacobian else 0)
        gigabytes = series * self.order * (60 + self.point // 16) // 10**9
        if gigabytes >= _MOST_GIGABYTES:
            raise TooLarge(
                f"a step at {self.bits:,} bits would need about {gigabytes:,} GB of memory; "
                "ask for fewer digits"
            )

    def opening(self, direction: int) -> tuple[mpq, int]:
        """The scale and order of a cheap first try, from which the right ones follow."""
        weights = self.weights
        rate = weights.leak + norm(weights.W) * norm(weights.A) / weights.n
        return rescaled(mpq(direction), 1 / max(rate, 2.0**-40)), min(self.order, 12)

    def accuracy(self, steps: int, growth: float) -> float:
        """What the float transition matrix aims at, after these steps, for one of this growth.

        Its errors compound, so their sum over all steps must stay small.
        """
        return 2.0**-7 / (steps + 16) / math.sqrt(self.weights.n) / math.exp(growth)

    def decay(self, order: int) -> float:
        """A low guess at the ratio of a coefficient to the next, at a scale from ``following``."""
        return float(2.0 ** min(self.bits / order, 4) / 1.25)

    def following(
        self, scale: mpq, profile: Exponents, converges: float, allowed: float
    ) -> tuple[mpq, int]:
        """The next scale and order.

        ``profile`` has the largest relative size at each order. ``converges`` and ``allowed`` are
        the multiples of this scale that the tails, and everything else, would have permitted.
        """
        order = len(profile)
        decay = self.bits / order + math.log2(converges)
        needed = 1 + int(np.flatnonzero(profile > -self.bits - 3).max(initial=0))
        if needed < order - 1:
            # The tails are rounding noise, and say nothing of the radius of convergence.
            decay = max(decay, self.bits / (needed + 1))
        # A scale that is too long costs little, since a step can use a part of it.
        best = 1.15 * 2.0 ** min(decay - self.bits / self.order, 8)
        factor = min(best, 1.05 * allowed, 4.0)
        if factor == best:
            return rescaled(scale, factor), self.order
        wanted = self.bits / max(decay - math.log2(factor), 0.5)
        return rescaled(scale, factor), min(self.order, 4 * math.ceil(wanted / 4) + 4)


def most_growth(radius_size: int) -> float:
    """The most that ∫‖J‖ may be over a step, for errors of this size relative to the state's.

    The bound on the curvature's effect grows like the error times e^(2·growth).
    """
    return min(max((-radius_size - 14) * math.log(2) / 3, 0.3), 4.0)


def rescaled(scale: mpq, factor: float) -> mpq:
    """About scale·factor, as 8 bits times a power of two."""
    length = min(abs(float(scale)) * factor, 2.0**MAX_WEIGHT_BITS)
    if length < _LEAST_SCALE:
        raise TooLarge("the steps would be shorter than 1e-120; rescale the states or the time")
    mantissa, exponent = math.frexp(length)
    return mpq(math.ldexp(math.floor(mantissa * 256), exponent - 8)) * (1 if scale > 0 else -1)
