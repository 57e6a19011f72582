"""One step of a circuit: how much of its scale it can use, and the bounds on its errors."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from flint import arb
from gmpy2 import mpq

from ....numerics.rounding import TINY, UP, Floats, exp_up, norms, powers_of_two
from ....runtime.errors import Undecided
from ..arithmetic import MOST_FLOAT_ORDERS, ScaleTooLong
from ..control import StepSettings, most_growth
from ..defect import above, column_tails, two_to
from ..step import (
    LEAST_REACH,
    MOST_BEND,
    TUBE_FACTOR,
    Attempt,
    Checkpoint,
    TaylorStep,
    TooWide,
    concluded,
)
from ..transition import Jacobian, Transition, powers_up
from .circuit import Circuit
from .linear import derivative
from .nodes import LARGEST_SIZE, MOST_AMPLIFICATION, Bounds, NeedsDigits, Unbounded
from .table import SeriesTable

_ROUNDING, _TAIL, _TUBE = range(3)
"""The columns of errors. Their units are an ulp, 2^tail·reach^order, and the radius of the tube."""

_SHORTEST_STEP = mpq(1, 1 << 56)
"""Of the time so far. Steps shrink geometrically before a singularity, and never reach it."""
_SLACK_BITS, _SLACK_ROOT = (4, 200), 3
"""Errors are supposed to stay below this root of their present size, within these limits."""
_MARGIN_USED = 0.99
"""Of its margin, what a saturated unit may use."""
_GUESSED_GAIN, _MOST_GAP = 64, 0.1
"""A guess at how the layers amplify the slopes' late terms; and the most that those may matter."""


class Undefined(TooWide):
    """The state at ``time`` is outside the field's domain, or too near its edge to tell."""

    def __str__(self) -> str:
        return (
            f"the equations are not shown to be defined at t = {self.time:.9g}; look for a "
            "division by 0, or the logarithm or a root of a number that is not positive"
        )


class Singular(Undecided):
    """The solution was followed up to ``time``, and no precision is likely to take it further."""

    def __init__(self, time: float, sign: str) -> None:
        super().__init__(time, sign)
        self.time, self.sign = time, sign

    def __str__(self) -> str:
        return (
            f"the solution was followed only to t = {self.time:.9g}, where {self.sign}; "
            "it seems to blow up, or to leave the domain of the equations"
        )


@dataclass(frozen=True)
class _Errors:
    """The bounds of a table for 0 <= s <= ``limit``."""

    bounds: Bounds
    limit: float
    allowed: float
    """The multiple of the scale that the units' own rounding would have permitted."""
    tail: int


def attempt(circuit: Circuit, settings: StepSettings, start: Checkpoint) -> Attempt:
    if abs(start.scale) < abs(start.time) * _SHORTEST_STEP:
        raise Singular(float(start.time), "the steps shrank to nothing")
    try:
        with np.errstate(all="ignore"):  # an overflow gives infinity or NaN, which fails a check
            table = SeriesTable.of(circuit, start.x, start.scale, start.order, settings)
            return _attempt(circuit, settings, start, table)
    except NeedsDigits:
        raise Undefined(float(start.time)) from None
    except Unbounded:
        digits = math.floor(LARGEST_SIZE * math.log10(2))
        raise Singular(float(start.time), f"a value passed 1e{digits}") from None


def _attempt(
    circuit: Circuit, settings: StepSettings, start: Checkpoint, table: SeriesTable
) -> Attempt:
    n, length = circuit.n, abs(float(start.scale))
    magnitudes = np.maximum(table.sizes[0], 0)
    magnitude = int(magnitudes[:n].max())
    relative = max(start.spread.size - magnitude, -settings.bits)
    least, most = _SLACK_BITS
    found = _errors(circuit, table, 2.0 ** -min(max(-relative // _SLACK_ROOT, least), most))
    errors = found.bounds.errors
    # Of x, and then of all columns of its derivative together.
    defects = np.vstack([rate.carried(errors) for rate in circuit.rates]) * length
    defects[:, _ROUNDING] += (start.order + 1) * table.rounding
    own = _lengths(defects[:n]), _lengths(defects[n:])

    # Tails need not fall below the aim, nor below the rounding.
    parts = np.vstack((own[0], own[1], errors))
    aims = np.concatenate(([magnitude, 0], magnitudes)) - settings.bits
    aims = np.maximum(aims, np.log2(parts[:, _ROUNDING] + TINY) - settings.point)
    excess = float((np.log2(parts[:, _TAIL] + TINY) - aims).max()) + found.tail
    if not math.isfinite(excess + aims.sum()):
        raise ScaleTooLong
    converges = 2.0 ** min(max(-excess / start.order, -1000), 64)
    profile = (table.sizes[1:] - magnitudes).max(axis=1)
    if min(converges, found.allowed) < LEAST_REACH:
        return concluded(settings, start, profile, converges, found.allowed, None)

    accuracy = settings.accuracy(start.steps, start.growth)
    limit = min(found.limit, converges)
    jacobian, gaps = _jacobian(circuit, table, found, start.scale, limit, accuracy)
    growth = jacobian.integral(limit) / limit + jacobian.gap
    allowed = min(found.allowed, most_growth(start.spread.size - magnitude) / growth)

    def bounded(reach: float) -> TaylorStep:
        """(L1) to (L4) of docs/methods/taylor-layered.md."""
        ulp, tail = two_to(-settings.point), two_to(found.tail) * arb(reach) ** start.order
        drift = ulp * own[0][_ROUNDING] + tail * own[0][_TAIL]  # (L1)
        linear = jacobian.integral(reach)
        tube = TUBE_FACTOR * arb(exp_up(linear)) * (start.spread.radius() + drift)
        units = [ulp, tail, tube]
        gap = (_weighted(gaps, units) + jacobian.gap) * reach  # (L2)
        if not (gap < MOST_BEND and _within_slack(circuit, found.bounds, units)):
            raise TooWide(float(start.time))
        exponent = above(gap + linear)
        growth = arb(exp_up(exponent))
        transition = Transition.of(jacobian, reach, settings.accuracy(start.steps, exponent / 2))
        off = growth * (transition.residual + gap)  # (L3)
        return TaylorStep(
            start=start,
            reach=reach,
            point=settings.point,
            x=table.polynomials(slice(0, n)),
            m=table.polynomials(slice(n, circuit.states)) if circuit.states > n else None,
            transition=transition,
            drift=growth * drift,
            transition_error=off,
            mean_error=off,
            m_error=growth * _weighted(own[1], units),  # (L4)
            growth=exponent,
        )

    return concluded(settings, start, profile, converges, allowed, bounded)


def _errors(circuit: Circuit, table: SeriesTable, slack_share: float) -> _Errors:
    sizes, states = table.sizes[:-1], circuit.states
    order, whole = len(sizes), powers_of_two(sizes)
    slack = slack_share * np.maximum(whole[0], 1)
    tops, travel = whole.sum(axis=0), whole[1:].sum(axis=0) + TINY
    allowed = math.inf
    for units in circuit.riccati:
        room = MOST_AMPLIFICATION / units.steepness(tops, slack)
        room = np.maximum(room, _MARGIN_USED * table.margins[units.out])
        allowed = min(allowed, float((room / travel[units.u]).min()))
    limit = min(max(allowed, LEAST_REACH), 1.0)
    powers = powers_up(limit, order)
    terms = whole * powers[:, None] + TINY

    tails = column_tails(sizes[:, circuit.left], sizes[:, circuit.right], order)
    tail = int(max(tails.max(initial=table.sizes[-1, 0]), table.sizes[-1, :states].max()))
    errors = np.zeros((circuit.width, 3))
    errors[:, _ROUNDING] = order * table.rounding
    errors[:states, _TAIL] = powers_of_two(table.sizes[-1, :states] - tail)
    errors[circuit.truncated, _TAIL] = powers_of_two(tails - tail)
    errors[: circuit.n, _TUBE] = 1
    bounds = Bounds(
        terms.sum(axis=0) * UP, slack, terms[1:].sum(axis=0) * UP, table.margins, errors
    )
    for node in circuit.nodes:
        node.add_errors(bounds)
    return _Errors(bounds, limit, allowed, tail)


def _jacobian(
    circuit: Circuit, table: SeriesTable, found: _Errors, scale: mpq, limit: float, accuracy: float
) -> tuple[Jacobian, Floats]:
    """Its ``gap`` is that of the floats; the array has that of the slopes, by column of errors."""
    order, length = len(table.rows) - 1, abs(float(scale))
    powers = powers_up(limit, order)
    terms = powers_of_two(table.sizes[:-1]) * powers[:, None] + TINY
    late = terms[:, circuit.slopes].max(axis=1, initial=0) * _GUESSED_GAIN > accuracy
    most = min(order, MOST_FLOAT_ORDERS)
    for count in (min(int(np.flatnonzero(late).max(initial=0)) + 1, most), most):
        slopes = table.numbers.first_floats(table.rows[:count], circuit.slopes)
        matrices, errors = derivative(circuit, slopes, terms, powers, found.bounds)
        gaps = _lengths(errors * length)
        if gaps[-1] <= accuracy:
            break
    matrices = matrices * float(scale)
    if not (gaps[-1] < _MOST_GAP and np.isfinite(np.vdot(matrices, matrices))):
        raise ScaleTooLong
    # Terms that turn out small join the gap, which shortens the transition matrix.
    left_out = np.append(np.cumsum((norms(matrices) * powers[:count])[::-1])[::-1], 0)
    kept = max(1, int(np.count_nonzero(left_out > accuracy)))
    return Jacobian.from_terms(matrices[:kept], float(gaps[-1] + left_out[kept])), gaps[:-1]


def _within_slack(circuit: Circuit, bounds: Bounds, units: list[arb]) -> bool:
    """What the nodes' rules have supposed."""
    errors = bounds.errors[circuit.plain] / bounds.slack[circuit.plain, None]
    return bool(_weighted(errors.max(axis=0, initial=0) * UP + TINY, units) < 1)


def _weighted(multiples: Floats, units: list[arb]) -> arb:
    return sum((u * c for u, c in zip(units, multiples.tolist(), strict=True)), arb(0))


def _lengths(columns: Floats) -> Floats:
    """Bounds on the Euclidean lengths. They are scaled, so that no square overflows."""
    largest = columns.max(axis=0, initial=0) + TINY
    found: Floats = np.sqrt(np.square(columns / largest).sum(axis=0)) * largest * UP + TINY
    return found
