"""One step: the polynomial, the bounds on its errors, and the errors that it hands on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import arb, arb_mat, arb_poly
from gmpy2 import mpq

from ...exact.balls import enclose
from ...numerics.rounding import TINY, UP, Floats, exp_up
from ...runtime.budget import spend
from ...runtime.errors import Undecided
from ...runtime.lazy import cached_property
from .arithmetic import Coefficients, ScaleTooLong
from .control import FIRST_PACE, MOST_TRAVEL, Pace, StepSettings, most_growth, rescaled
from .defect import Tails, above, defect, two_to, variation_defect
from .products import Fixed
from .series import Expansion, Series, evaluate
from .spread import Length, Spread
from .transition import Jacobian, Transition
from .weights import TanhWeights

REACH_BITS = 12
"""A step uses a share of its scale that has this many bits, so that it is exact."""
LEAST_REACH = 1 / 8
"""A step that could use less of its scale is tried again with a shorter one."""
AFTER_OVERFLOW = 1 / 8
"""The share of a scale that is tried next, if the coefficients outgrew their room."""

_MARGIN_USED = 0.74
"""Of its distance to the threshold, what a saturated unit may use: under three quarters."""
_MOST_GROWTH = 12
"""A step that may amplify errors by more than e to this power is too long to be of use."""
TUBE_FACTOR, MOST_BEND = 1.5, 0.4
"""The argument for (T1) closes because e^0.4 < 1.5."""

_MOST_CURVATURE = 0.77
"""Above |(sech²)'| everywhere, whose maximum is 4/√27."""
_NEAR, _CURVATURE_PER_SLOPE = 0.249, 3.3
"""|(sech²)'| < 2 sech², which grows by e^(1/2) at most as u moves by under 1/4; 2√e < 3.3."""
_WIDEST_TUBE = 2.0**600
"""A wider tube is not near for any unit, since ``weights.into`` is at least TINY."""


class TooWide(Undecided):
    """The set of possible states has grown too wide to follow by its linear part."""

    def __init__(self, time: float) -> None:
        super().__init__(time)
        self.time = time

    def __str__(self) -> str:
        return f"the enclosure grew too wide to follow near t = {self.time:.6g}"


@dataclass(frozen=True)
class DerivativeSet:
    """Each column of the true derivative is that of ``centre`` plus a point of ``spread``."""

    centre: arb_mat
    spread: Spread


@dataclass(frozen=True)
class Checkpoint:
    """Each true state at ``time`` is ``x`` plus a point of ``spread``."""

    time: mpq
    x: list[Fixed]
    spread: Spread
    derivative: DerivativeSet | None
    scale: mpq
    order: int
    steps: int = 0
    growth: float = 1.0
    """The steps so far, and ∫‖J‖ over the last one."""
    pace: Pace = FIRST_PACE


@dataclass(frozen=True)
class Handover:
    """A start for another field. Each true state is ``centre``, exactly, plus ``spread``."""

    centre: list[arb]
    spread: Spread
    derivative: DerivativeSet | None
    steps: int


@dataclass(frozen=True)
class TaylorStep:
    """Its bounds hold for the times start.time + s·scale with 0 <= s <= reach."""

    start: Checkpoint
    reach: float
    point: int
    x: Coefficients
    m: Coefficients | None
    transition: Transition
    drift: arb
    """A bound on what the defect adds to the error."""
    transition_error: float
    """A bound on the distance of ``transition`` from that of any true solution in the tube."""
    mean_error: float
    """Likewise for the matrix that carries the error of such a solution."""
    m_error: arb
    """Likewise for the distance of ``m`` from the true one."""
    growth: float

    @cached_property
    def end(self) -> mpq:
        return self.start.time + self.start.scale * mpq(self.reach)

    @property
    def weight(self) -> int:
        """Roughly the bytes that it takes."""
        count = len(self.x) * len(self.x[0]) + sum(map(len, self.m or ()))
        return 4000 + count * (80 + self.point // 8) + 2 * self.transition.terms.nbytes

    def following(
        self, scale: mpq, order: int, pace: Pace, x: list[Fixed] | None = None
    ) -> Checkpoint:
        """Where the next step starts. ``x`` is ``end_of`` this step, if that is known."""
        x = x or end_of(self.x, self.reach)
        rounding = two_to(-self.point) * (len(self.x) * len(x))
        matrix, error = self.transition.at(self.reach)
        spread = _carried(self.start.spread, matrix, self.mean_error + error, self.drift + rounding)
        derivative = self._derivative_set(arb(self.reach))
        return Checkpoint(
            self.end, x, spread, derivative, scale, order, self.start.steps + 1, self.growth, pace
        )

    def handover(self, first: mpq, last: mpq) -> Handover:
        """All that is known at a time between these two, which are close together."""
        s = self._parameter(first, last)
        centres = _values(self._x_polynomials, s, self.point)
        radius = sum((c.rad() for c in centres), arb(0))
        spread = self.spread(first, last).mapped(np.eye(len(centres)), radius)
        return Handover(
            [c.mid() for c in centres], spread, self._derivative_set(s), self.start.steps + 1
        )

    def _derivative_set(self, s: arb) -> DerivativeSet | None:
        if self.start.derivative is None:
            return None
        product, columns = self._derivative(self.start.derivative, s)
        centre = product.mid()
        return DerivativeSet(
            centre, columns.mapped(np.eye(centre.nrows()), _norm(product - centre))
        )

    def state(self, first: mpq, last: mpq) -> list[arb]:
        """Balls around every true state between two times of this step."""
        centres = _values(self._x_polynomials, self._parameter(first, last), self.point)
        sides = self.spread(first, last).sides()
        return [c + side for c, side in zip(centres, sides, strict=True)]

    def spread(self, first: mpq, last: mpq) -> Spread:
        """Holds each true state minus the polynomial, between two times of this step."""
        matrix, error = self._transition_over(self._parameter(first, last))
        return _carried(self.start.spread, matrix, self.mean_error + error, self.drift)

    def derivative(self, first: mpq, last: mpq) -> list[arb]:
        """Likewise for the derivative with respect to the start, row by row."""
        if self.start.derivative is None:
            raise ValueError("the orbit was made without jacobian=True")
        product, spread = self._derivative(self.start.derivative, self._parameter(first, last))
        rows = zip(product.tolist(), spread.sides(), strict=True)
        return [entry + side for row, side in rows for entry in row]

    def _derivative(self, before: DerivativeSet, s: arb) -> tuple[arb_mat, Spread]:
        n = len(self.start.x)
        m = arb_mat(n, n, _values(self._m_polynomials, s, self.point)).transpose()
        matrix, error = self._transition_over(s)
        extra = self.m_error * _norm(before.centre)
        return m * before.centre, _carried(
            before.spread, matrix, self.transition_error + error, extra
        )

    def _parameter(self, first: mpq, last: mpq) -> arb:
        """A ball around s for both times. Outside the step none of its bounds would hold."""
        ends = [(t - self.start.time) / self.start.scale for t in (first, last)]
        if not all(0 <= s <= mpq(self.reach) for s in ends):
            raise ValueError(f"the times {first} and {last} are not both within this step")
        return enclose(ends[0]).union(enclose(ends[1]))

    def _transition_over(self, s: arb) -> tuple[Floats, float]:
        middle = min(max(float(s.mid()), 0.0), self.reach)
        matrix, rounding = self.transition.at(middle)
        return matrix, rounding + above(s - middle) * self.transition.speed

    @cached_property
    def _x_polynomials(self) -> list[arb_poly]:
        return _polynomials(self.x)

    @cached_property
    def _m_polynomials(self) -> list[arb_poly]:
        return _polynomials(self.m or [])


def end_of(x: Coefficients, reach: float) -> list[Fixed]:
    """Within one ulp for each coefficient."""
    return evaluate(x, int(reach * 2**REACH_BITS), REACH_BITS)


def usable(multiple: Any) -> Any:
    """The longest reach that is at most this."""
    return np.floor(np.minimum(multiple, 1) * 2**REACH_BITS) / 2**REACH_BITS


def shortened(start: Checkpoint, factor: float, order: int) -> Checkpoint:
    """For another try, after one that could use too little of its scale and suggested these."""
    if order <= start.order:
        factor = min(factor, 1 / 2)
    return replace(start, scale=rescaled(start.scale, factor), order=max(order, start.order))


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
    jacobian = Jacobian.of(weights, series, settings.accuracy(start.steps, start.growth))
    magnitude = max(0, int(series.x_sizes[0].max()))
    allowed = min(
        MOST_TRAVEL / (tails.travel + TINY),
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
    converges = 2.0 ** min(max((-settings.bits - worst) / series.order, -1000), 64)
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
    """The step with its bounds (T1) to (T4) of docs/methods/taylor.md."""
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
    return bound * UP + TINY if unsaturated.any() else 0.0


def _carried(spread: Spread, matrix: Floats, error: float, extra: arb) -> Spread:
    """The image under every matrix within ``error`` of this one, widened by ``extra``."""
    return spread.carried(matrix, error, Length.of(extra))


def _norm(matrix: arb_mat) -> arb:
    bounds = [entry.abs_upper() for entry in matrix.entries()]
    return sum((b * b for b in bounds), arb(0)).abs_upper().sqrt()


def _polynomials(coefficients: Coefficients) -> list[arb_poly]:
    return [arb_poly(list(map(int, column))) for column in zip(*coefficients, strict=True)]


def _values(polynomials: Sequence[arb_poly], s: arb, point: int) -> list[arb]:
    """By the mean value theorem, which is tighter than Horner's rule on a wide ball."""
    middle, ulp = s.mid(), two_to(-point)
    if s.is_exact():
        return [p(middle) * ulp for p in polynomials]
    offset = s - middle
    return [(p(middle) + p.derivative()(s) * offset) * ulp for p in polynomials]
