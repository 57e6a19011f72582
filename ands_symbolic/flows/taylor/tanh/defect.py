"""How far the computed polynomials are from solving the equations, from their sizes alone.

Each bound holds for 0 <= s <= reach, where reach <= 1 is the part of the scale that a step uses.
The numbers (D1) to (D4) are those of docs/methods/taylor.md.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from flint import arb

from ....exact.balls import two_to
from ....numerics.rounding import UP, above, exp_up, powers_of_two
from ..arithmetic import ScaleTooLong
from ..tails import NOTHING, tail
from ..weights import MAP_ERROR
from .series import Series
from .weights import TanhWeights

_TANH_ERROR = MAP_ERROR + 2
"""Ulps between y(0) and tanh u(0)."""

_MOST_GAP = 1 / 16
"""(D3) supposes |y - tanh u| to stay below this, so that |y + tanh u| is below 2 plus this."""

_SQUARE_SLOPE = 3
"""Above |y + tanh u|, by which an error in y is multiplied in y²."""


@dataclass(frozen=True)
class Tails:
    """Sizes, at s = 1, of what the recurrence leaves out. Each shrinks like s^order."""

    square: int
    """Of the terms of y² that z lacks."""
    product: int
    """Of the integral of the terms of z u' that y' lacks."""
    state: int
    """Of the integral of the term of scale·L x that x' lacks."""
    variation: int
    """Of the integral of what the recurrence for a column of M leaves out, if there is one."""
    travel: float
    """Not a size: a bound on the integral of any unsaturated unit's computed |u'|."""
    z_bound: float
    """Not a size: a bound on |z|."""

    @classmethod
    def of(cls, weights: TanhWeights, series: Series) -> Tails:
        order = series.order
        travels = (1 / np.arange(1, order + 1)) @ powers_of_two(series.slope_sizes)
        return cls(
            square=tail(series.y_sizes, series.y_sizes, order),
            product=tail(series.z_sizes, series.slope_sizes, order - 1) - order.bit_length() + 1,
            state=int(series.x_sizes[-1].max()) + _leak_size(weights, series),
            variation=_variation_tail(weights, series),
            travel=float(travels.max(initial=0)) * UP,
            z_bound=float(series.z_bounds.max(initial=0)),
        )


@dataclass(frozen=True)
class DefectBounds:
    state: arb
    """A bound on ∫|x' - scale·X(x)| ds, in the Euclidean norm."""
    slope: arb
    """A bound on |z - sech² u| for every unit."""


def defect(weights: TanhWeights, series: Series, tails: Tails, reach: float) -> DefectBounds:
    order, ulp, shrink = series.order, two_to(-series.point), arb(reach) ** series.order
    rounding = order * ulp * series.rounding
    travel = arb(tails.travel) * reach + rounding
    square = rounding + two_to(tails.square) * shrink  # (D1)
    residual = (  # (D2)
        (1 + arb(tails.z_bound)) * rounding + two_to(tails.product) * shrink + square * travel
    )
    unit = (_TANH_ERROR * ulp + residual) * exp_up((2 + _MOST_GAP) * above(travel))  # (D3)
    if not unit < _MOST_GAP:
        raise ScaleTooLong
    rows = (rounding + two_to(tails.state) * shrink) * arb(weights.n).sqrt()
    state = rows + unit * _length(series) * reach * weights.total_out  # (D4)
    return DefectBounds(state, square + _SQUARE_SLOPE * unit)


def _variation_tail(weights: TanhWeights, series: Series) -> int:
    order, variation = series.order, series.variation
    if variation is None:
        return NOTHING
    # A M has one coefficient more than z, and the recurrence never uses that one.
    z_sizes = np.vstack((series.z_sizes, np.full(weights.units, NOTHING)))
    units = tail(z_sizes, variation.moved_sizes, order) - order.bit_length() + 1
    units += _size(_length(series) * weights.total_out)
    leak = int(variation.m_sizes[-1]) + _leak_size(weights, series) + _size(math.sqrt(weights.n))
    return max(units, leak) + 1


def variation_defect(weights: TanhWeights, series: Series, tails: Tails, reach: float) -> arb:
    """A bound on ∫‖M' - scale·(L + W diag(z) A) M‖ ds."""
    root = arb(weights.n).sqrt()
    units = (1 + arb(tails.z_bound)) * _length(series) * weights.total_out
    ulps = (root + units) * (series.order + 1) * series.rounding
    left_out = two_to(tails.variation) * arb(reach) ** series.order
    return (ulps * two_to(-series.point) + left_out) * root


def _size(x: float) -> int:
    """An e with x < 2^e, even if a few roundings have made x too small."""
    return math.frexp(x * UP)[1]


def _length(series: Series) -> float:
    return abs(float(series.scale))


def _leak_size(weights: TanhWeights, series: Series) -> int:
    return _size(_length(series) * weights.leak / (series.order + 1))
