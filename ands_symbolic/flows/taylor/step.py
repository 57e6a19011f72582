"""A step of either integrator: its polynomial, its bounds, and the errors that it hands on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import arb, arb_mat, arb_poly
from gmpy2 import mpq

from ...exact.balls import enclose, two_to
from ...numerics.rounding import Floats, above
from ...runtime.errors import Undecided
from ...runtime.lazy import cached_property
from .arithmetic import Coefficients, evaluate
from .control import FIRST_PACE, Pace, rescaled
from .products import Fixed
from .spread import Length, Spread
from .transition import Transition

REACH_BITS = 12
"""A step uses a share of its scale that has this many bits, so that it is exact."""
LEAST_REACH = 1 / 8
"""A step that could use less of its scale is tried again with a shorter one."""
AFTER_OVERFLOW = 1 / 8
"""The share of a scale that is tried next, if the coefficients outgrew their room."""

TUBE_FACTOR, MOST_BEND = 1.5, 0.4
"""The argument for (T1) closes because e^0.4 < 1.5."""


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
        spread = self.start.spread.carried(
            matrix, self.mean_error + error, Length.of(self.drift + rounding)
        )
        derivative = self._derivative_set(arb(self.reach))
        return Checkpoint(
            self.end, x, spread, derivative, scale, order, self.start.steps + 1, self.growth, pace
        )

    def handover(self, first: mpq, last: mpq) -> Handover:
        """All that is known at a time between these two, which are close together."""
        s = self._parameter(first, last)
        centres = _values(self._x_polynomials, s, self.point)
        radius = sum((c.rad() for c in centres), arb(0))
        spread = self.spread(first, last).widened(radius)
        return Handover(
            [c.mid() for c in centres], spread, self._derivative_set(s), self.start.steps + 1
        )

    def _derivative_set(self, s: arb) -> DerivativeSet | None:
        if self.start.derivative is None:
            return None
        product, columns = self._derivative(self.start.derivative, s)
        centre = product.mid()
        return DerivativeSet(centre, columns.widened(_norm(product - centre)))

    def state(self, first: mpq, last: mpq) -> list[arb]:
        """Balls around every true state between two times of this step."""
        centres = _values(self._x_polynomials, self._parameter(first, last), self.point)
        sides = self.spread(first, last).sides()
        return [c + side for c, side in zip(centres, sides, strict=True)]

    def spread(self, first: mpq, last: mpq) -> Spread:
        """Holds each true state minus the polynomial, between two times of this step."""
        matrix, error = self._transition_over(self._parameter(first, last))
        return self.start.spread.carried(matrix, self.mean_error + error, Length.of(self.drift))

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
        return m * before.centre, before.spread.carried(
            matrix, self.transition_error + error, Length.of(extra)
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
