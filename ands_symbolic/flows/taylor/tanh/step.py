"""One step of a network of tanh units, with the bounds (T1) to (T4) of docs/methods/taylor.md."""

from __future__ import annotations

import math

import numpy as np
from flint import arb
from gmpy2 import mpq

from ....numerics.rounding import EPSILON, TINY, above, exp_up, powers_of_two, safe
from ....runtime.budget import spend
from ..arithmetic import FLOAT_ERROR, FLOAT_PLACES, MOST_FLOAT_ORDERS, ScaleTooLong
from ..control import StepSettings, converging, most_growth, rescaled
from ..step import (
    AFTER_OVERFLOW,
    LEAST_REACH,
    MOST_BEND,
    TUBE_FACTOR,
    Checkpoint,
    TaylorStep,
    TooWide,
    shortened,
    usable,
)
from ..transition import Jacobian, Transition
from .defect import Tails, defect, variation_defect
from .series import Expansion, Series
from .weights import TanhWeights

_MOST_TRAVEL = 3.0
"""How far an unsaturated u may move in a step: the rounding of y grows like e^(2·travel)."""

_MARGIN_USED = 0.74
"""Of its distance to the threshold, what a saturated unit may use: under three quarters."""

_MOST_GROWTH = 12
"""A step that may amplify errors by more than e to this power is too long to be of use."""

_MOST_CURVATURE = 0.77
"""Above |(sech²)'| everywhere, whose maximum is 4/√27."""

_NEAR, _CURVATURE_PER_SLOPE = 0.249, 3.3
"""|(sech²)'| < 2 sech², which grows by e^(1/2) at most as u moves by under 1/4; 2√e < 3.3."""

_WIDEST_TUBE = 2.0**600
"""A wider tube is not near for any unit, since ``weights.into`` is at least TINY."""

_EXTRA_ROUNDINGS = 8
"""Beside the sum over the units: those of W, A, L and the scale to floats, and of using them."""


def tanh_step(
    weights: TanhWeights, settings: StepSettings, start: Checkpoint
) -> tuple[TaylorStep, Checkpoint]:
    """The step from ``start``, and where it ends. Call it at about ``StepSettings.point`` bits."""
    while True:
        spend()
        try:
            step, factor, order = _attempt(weights, settings, start)
        except ScaleTooLong:
            step, factor, order = None, AFTER_OVERFLOW, start.order
        if step is not None:
            return step, step.following(rescaled(start.scale, factor), order, start.pace)
        start = shortened(start, factor, order)


def _attempt(
    weights: TanhWeights, settings: StepSettings, start: Checkpoint
) -> tuple[TaylorStep | None, float, int]:
    """The step, unless it can use too little of its scale; and ``StepSettings.following``."""
    varied = start.derivative is not None
    task = Expansion(weights, start.x, start.scale, start.order, settings.point, varied)
    series = task.series(settings.decay(start.order))
    tails = Tails.of(weights, series)
    jacobian = _jacobian(weights, series, settings.accuracy(start.steps, start.growth))
    magnitude = max(0, int(series.x_sizes[0].max()))
    allowed = min(
        _MOST_TRAVEL / (tails.travel + TINY),
        most_growth(start.spread.size - magnitude) / (jacobian.integral(1.0) + jacobian.gap),
        # This limit alone is relied on: within it a saturated unit keeps a quarter of its margin.
        *(_MARGIN_USED * float(min(mpq(*unit), 8)) for unit in series.saturated.values()),
    )
    worst = max(
        max(tails.square, tails.product) + math.ceil(3 * tails.travel * min(allowed, 1)),
        tails.state - magnitude,
    )
    profile = np.maximum(
        series.x_sizes[1:].max(axis=1) - magnitude,
        series.y_sizes.max(axis=1, initial=-settings.point),
    )
    if series.variation is not None:
        worst = max(worst, tails.variation)
        profile = np.maximum(profile, series.variation.m_sizes[1:])
    converges = float(converging(-settings.bits - worst, series.order))
    factor, order = settings.following(start.order, settings.needed(profile), converges, allowed)
    if (reach := float(usable(min(converges, allowed)))) < LEAST_REACH:
        return None, factor, order
    return _bounded(weights, settings, start, series, tails, jacobian, reach), factor, order


def _bounded(
    weights: TanhWeights,
    settings: StepSettings,
    start: Checkpoint,
    series: Series,
    tails: Tails,
    jacobian: Jacobian,
    reach: float,
) -> TaylorStep:
    length = arb(abs(float(series.scale))) * reach
    residual = defect(weights, series, tails, reach)
    slope_gap = residual.slope * length * weights.total_gain
    gap = slope_gap + arb(jacobian.gap) * reach
    exponent = above(gap + float(jacobian.integral(reach)))
    if not exponent < _MOST_GROWTH:
        raise ScaleTooLong
    # Suppose that the error stays below the tube. Then Gronwall keeps it strictly below (T1).
    growth = arb(exp_up(exponent))
    tube = TUBE_FACTOR * growth * (start.spread.radius() + residual.state)
    bend = tube * length * _curvature(weights, series, residual.slope, tube)
    if not bend < MOST_BEND:
        raise TooWide(float(start.time))
    factor = arb(exp_up(above(bend)))
    growth, bend = growth * factor, bend * factor / TUBE_FACTOR

    transition = Transition.of(
        jacobian, reach, exponent, settings.accuracy(start.steps, exponent / 2)
    )
    off = growth * (gap + float(transition.residual))  # (T3)
    bent = growth * bend
    m, m_error = None, arb(0)
    if series.variation is not None:
        m, own = series.variation.m, variation_defect(weights, series, tails, reach)
        m_error = growth * (own + slope_gap) + bent  # (T4)
    return TaylorStep(
        start=start,
        reach=reach,
        point=settings.point,
        x=series.x,
        m=m,
        transition=transition,
        drift=growth * residual.state,  # (T2)
        transition_error=above(off + bent),
        mean_error=above(off + bent / 2),
        growth=exponent,
        m_error=m_error,
    )


def _curvature(weights: TanhWeights, series: Series, slope_error: arb, tube: arb) -> float:
    """A Lipschitz constant of the field's derivative, within ``tube`` of the polynomial."""
    near = weights.into * min(above(tube), _WIDEST_TUBE) < _NEAR
    local = np.where(near, _CURVATURE_PER_SLOPE * (series.z_bounds + above(slope_error)), 1.0)
    unsaturated = np.ones(weights.units, bool)
    for j, (margin, _) in series.saturated.items():
        # If the whole tube is saturated, the slope's error covers it already.
        if tube * float(weights.into[j]) < arb((int(margin), -series.point - 2)):
            unsaturated[j] = False
    slopes = weights.into * np.minimum(local, _MOST_CURVATURE) * unsaturated
    bound = float(min(slopes @ weights.gain, slopes.max(initial=0) * weights.coupling))
    return float(safe(bound)) if unsaturated.any() else 0.0


def _jacobian(weights: TanhWeights, series: Series, accuracy: float) -> Jacobian:
    """scale·(L + W diag(z(s)) A), with as many terms as ``accuracy`` needs."""
    scale = float(series.scale)
    bounds = powers_of_two(series.z_sizes)
    by_order = np.minimum(bounds @ weights.gain, bounds.max(axis=1, initial=0) * weights.coupling)
    left_out = np.cumsum(by_order[::-1])[::-1] * abs(scale)
    count = min(max(1, int(np.count_nonzero(left_out > accuracy))), MOST_FLOAT_ORDERS)
    terms = (weights.W * series.z_floats(count)[:, None]) @ weights.A
    terms[0] += weights.L
    terms *= scale
    relative = (weights.units + _EXTRA_ROUNDINGS) * EPSILON + FLOAT_ERROR
    rounding = relative * (series.z_bounds @ weights.gain + weights.leak) * abs(scale)
    # The places of z that were cut off, doubled to cover underflow.
    cut_off = count * 2 * 2.0**-FLOAT_PLACES * abs(scale) * (weights.total_gain + 1)
    gap = rounding + cut_off + (left_out[count] if count < series.order else 0)
    return Jacobian.of(terms, float(gap))
