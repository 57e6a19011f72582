"""How much of its scale a step of a circuit can use, and the bounds on its errors.

Many steps are bounded at once, each in a lane. Nothing that is proved of one depends on another.
The numbers (L1) to (L4) are those of docs/methods/taylor-layered.md.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb
from gmpy2 import bit_length, mpz

from ....exact.balls import two_to
from ....numerics.rounding import TINY, UP, Exponents, Floats, exp_up, powers_of_two, safe
from ..arithmetic import MOST_FLOAT_ORDERS, Coefficients
from ..control import StepSettings, converging, most_growth
from ..spread import Length
from ..step import LEAST_REACH, MOST_BEND, REACH_BITS, TUBE_FACTOR, Checkpoint, TaylorStep, usable
from ..tails import column_tails
from ..transition import Jacobian, Transition, powers_up
from .circuit import Circuit
from .linear import derivative
from .nodes import MOST_AMPLIFICATION, Bounds
from .table import SeriesTable

_ROUNDING, _TAIL, _TUBE = range(3)
"""The units of errors: an ulp, 2^tail·reach^order, and the radius of the tube."""

_SLACK_BITS, _SLACK_ROOT = (4, 200), 3
"""Errors are supposed to stay below this root of their present size, within these limits."""
_LARGE_DIVISOR = 2.0**12
"""Beyond it the slack of 1/u shrinks with 1/u. A fixed one would limit how far u may move."""
_MARGIN_USED = 0.99
"""Of its margin, what a saturated unit may use."""
_GUESSED_GAIN, _MOST_GAP = 64, 0.1
"""A guess at how the layers amplify the slopes' late terms; and the most that those may matter."""
_SPARED_BITS, _SPARED_LENGTH = 5, 1.5
"""By so much a planned step may miss its aims. To shorten it would waste the steps after it."""


@dataclass(frozen=True)
class Advice:
    """For the choice of the next steps, by lane. Nothing relies on it."""

    converges: Floats
    allowed: Floats
    needed: Exponents
    """These three are the arguments of ``StepSettings.following``."""
    overflowed: Any
    """Then they mean nothing."""
    nearly_linear: Any
    """Whether the radius of the tube adds little to the error of the transition matrix."""


@dataclass(frozen=True)
class StepBounds:
    """By lane. They hold for 0 <= s <= ``reach``, in the lanes that are ``proved``."""

    advice: Advice
    reach: Floats
    long_enough: Any
    proved: Any
    """A lane that is ``long_enough`` fails only if its tube is too wide."""
    transition: Transition
    transition_error: Floats
    exponent: Floats
    growth: Floats
    """Λ + γ, and G."""
    drift: Length
    """G·D."""
    tail: Exponents
    varied: Floats
    """ν, by unit. That of the tails is 2^tail."""

    def step(
        self, lane: int, start: Checkpoint, point: int, x: Coefficients, m: Coefficients | None
    ) -> TaylorStep:
        """For a ``start`` whose errors are no longer than was supposed."""
        drift, m_error = self.drift.ball(lane), arb(0)
        if m is not None:
            growth = float(self.growth[lane])
            tube = start.spread.radius() * growth + drift  # (T1)
            units = two_to(-point), two_to(int(self.tail[lane])), tube
            parts = zip(units, self.varied[:, lane].tolist(), strict=True)
            m_error = sum((unit * c for unit, c in parts), arb(0)) * growth  # (L4)
        error = float(self.transition_error[lane])
        return TaylorStep(
            start=start,
            reach=float(self.reach[lane]),
            point=point,
            x=x,
            m=m,
            transition=self.transition.lane(lane),
            drift=drift,
            transition_error=error,
            mean_error=error,
            m_error=m_error,
            growth=float(self.exponent[lane]),
        )


@dataclass(frozen=True)
class Given:
    """What is known of the lanes besides their series."""

    errors: Length
    """Supposed to bound the distance of each true start from the polynomial's."""
    steps: int
    growth: float
    """As in a ``Checkpoint``."""
    planned: Floats | None = None
    """Each lane's reach, if later steps have already started from there."""


def bounded(
    circuit: Circuit, settings: StepSettings, tables: Sequence[SeriesTable], given: Given
) -> StepBounds:
    """The lanes of all these tables, which have one order. Let NumPy ignore float errors: an
    overflow gives infinity or NaN, which fails a check."""
    lanes = _Lanes(circuit, settings, tables, given)
    spared = (0, 1) if given.planned is None else (_SPARED_BITS, _SPARED_LENGTH)
    allowed = lanes.amplification_allows()
    limit = np.fmin(np.fmax(allowed, LEAST_REACH), 1)
    limit = limit if given.planned is None else np.minimum(limit, given.planned)
    bounds, tail = lanes.errors(limit)
    own, varied = lanes.defects(bounds)
    excess = lanes.excess(np.concatenate(([own, varied], bounds.errors))) + tail
    overflowed = ~np.isfinite(excess)

    converges = converging(-excess, lanes.order)
    limit = np.fmin(limit, converges * 2 ** (spared[0] / lanes.order))
    hopeful = ~overflowed & (np.minimum(limit, allowed) >= LEAST_REACH)
    limit = np.where(hopeful, limit, LEAST_REACH)
    jacobian, gaps = lanes.jacobian(bounds, limit, hopeful)
    overflowed |= hopeful & ~((jacobian.gap < _MOST_GAP) & np.isfinite(jacobian.size))
    rate = jacobian.integral(limit) / limit + jacobian.gap
    allowed = np.where(hopeful, np.fmin(allowed, most_growth(lanes.relative) / rate), allowed)
    reach = usable(np.fmin(limit, allowed * spared[1]))
    long_enough = hopeful & ~overflowed & (reach >= LEAST_REACH)
    reach = np.where(long_enough, reach, LEAST_REACH)

    tail += _sizes_of_powers(reach, lanes.order)
    drift = Length(own[_ROUNDING], -settings.point).plus(Length(own[_TAIL], tail))  # (L1)
    linear = jacobian.integral(reach)
    tube = given.errors.plus(drift).times(TUBE_FACTOR * exp_up(linear))

    def weighted(multiples: Floats) -> Floats:
        total: Floats = (
            np.ldexp(multiples[_ROUNDING], -settings.point)
            + np.ldexp(multiples[_TAIL], tail)
            + np.ldexp(multiples[_TUBE] * tube.mantissa, tube.exponent)
        )
        return safe(total)

    gap = (weighted(gaps) + jacobian.gap) * reach * UP  # (L2)
    shares = bounds.errors[circuit.plain] / bounds.slack[circuit.plain, None]
    within_slack = weighted(safe(shares.max(axis=0, initial=0))) < 1
    proved = long_enough & (gap < MOST_BEND) & within_slack
    exponent = (gap + linear) * UP
    growth, most = exp_up(exponent), float(exponent.max(initial=0, where=proved))
    transition = Transition.of(jacobian, reach, most, settings.accuracy(given.steps, most / 2))
    error = growth * (transition.residual + gap) * UP  # (L3)
    drift = drift.times(growth)
    bent = np.ldexp(gaps[_TUBE] * tube.mantissa * growth, tube.exponent)
    nearly_linear = bent < settings.accuracy(given.steps, 0)
    return StepBounds(
        advice=Advice(
            converges, allowed, settings.needed(profile(lanes.sizes)), overflowed, nearly_linear
        ),
        reach=reach,
        long_enough=long_enough,
        proved=proved & np.isfinite(error + drift.mantissa + varied.sum(axis=0)),
        transition=transition,
        transition_error=error,
        exponent=exponent,
        growth=growth,
        drift=drift,
        tail=tail,
        varied=varied,
    )


def profile(sizes: Exponents) -> Exponents:
    """The largest size of each order from 1, relative to the series' value if that is above 1."""
    largest: Exponents = (sizes[1:] - np.maximum(sizes[0], 0)).max(axis=1)
    return largest


class _Lanes:
    """The tables side by side."""

    def __init__(
        self, circuit: Circuit, settings: StepSettings, tables: Sequence[SeriesTable], given: Given
    ) -> None:
        self.circuit, self.settings, self.tables, self.given = circuit, settings, tables, given
        self.scales, self.sizes, self.rounding, self.margins = (
            np.concatenate([getattr(table, name) for table in tables], axis=-1)
            for name in ("scales", "sizes", "rounding", "margins")
        )
        self.order, self.lengths = len(self.sizes) - 1, np.abs(self.scales)
        self.magnitudes = np.maximum(self.sizes[0], 0)
        self.magnitude = self.magnitudes[: circuit.n].max(axis=0)
        self.relative = given.errors.size - self.magnitude
        """The size of the errors, beside that of the state."""
        self.whole = powers_of_two(self.sizes[:-1])
        bits = np.minimum(-self.relative, settings.bits) // _SLACK_ROOT
        natural = np.maximum(self.whole[0], 1)
        for units in circuit.riccati:
            if units.function == "inv":
                for part, factor in ((units.out, _LARGE_DIVISOR), (units.slope, _LARGE_DIVISOR**2)):
                    natural[part] = np.minimum(natural[part], self.whole[0, part] * factor)
        self.slack = np.ldexp(natural, -np.clip(bits, *_SLACK_BITS))

    def amplification_allows(self) -> Floats:
        """The multiple of the scale within which the units amplify their rounding little."""
        allowed, travel = np.full(len(self.scales), np.inf), self.whole[1:].sum(axis=0) + TINY
        for units in self.circuit.riccati:
            room = MOST_AMPLIFICATION / units.steepness(self.whole[0] + travel, self.slack)
            room = np.maximum(room, _MARGIN_USED * self.margins[units.out])
            allowed = np.minimum(allowed, (room / travel[units.u]).min(axis=0))
        return allowed

    def terms(self, limit: Floats) -> tuple[Floats, Floats]:
        """Bounds on the powers of s, and on each term of each series, for 0 <= s <= limit."""
        powers = powers_up(limit, self.order)
        return powers, self.whole * powers.T[:, None] + TINY

    def errors(self, limit: Floats) -> tuple[Bounds, Exponents]:
        """For 0 <= s <= limit; and the exponent ``tail`` of their second unit."""
        circuit, sizes, order, count = self.circuit, self.sizes[:-1], self.order, len(limit)
        factors = (sizes[:, side].reshape(order, -1) for side in (circuit.left, circuit.right))
        tails = column_tails(next(factors), next(factors), order).reshape(-1, count)
        last = self.sizes[-1, : circuit.states]
        tail = np.concatenate((tails, last)).max(axis=0)
        errors = np.zeros((circuit.width, 3, count))
        errors[:, _ROUNDING] = order * self.rounding
        errors[: circuit.states, _TAIL] = powers_of_two(last - tail)
        errors[circuit.truncated, _TAIL] = powers_of_two(tails - tail)
        errors[: circuit.n, _TUBE] = 1
        _, terms = self.terms(limit)
        travel = terms[1:].sum(axis=0) * UP
        bounds = Bounds((terms[0] + travel) * UP, self.slack, travel, self.margins, errors)
        for node in circuit.nodes:
            node.add_errors(bounds)
        return bounds, tail

    def defects(self, bounds: Bounds) -> tuple[Floats, Floats]:
        """(L1) by unit: of x, and of all columns of its derivative together."""
        rates = [rate.carried(bounds.errors) for rate in self.circuit.rates]
        defects = np.concatenate(rates) * self.lengths
        defects[:, _ROUNDING] += (self.order + 1) * self.rounding
        return _lengths(defects[: self.circuit.n]), _lengths(defects[self.circuit.n :])

    def excess(self, errors: Floats) -> Floats:
        """Bits by which the tails of the two defects, and of all series, miss their aim."""
        aims = np.concatenate(([self.magnitude, 0 * self.magnitude], self.magnitudes))
        logarithms = np.log2(errors[:, :_TUBE] + TINY)
        # Tails need not fall below the rounding.
        aims = np.maximum(aims - self.settings.bits, logarithms[:, _ROUNDING] - self.settings.point)
        excess: Floats = (logarithms[:, _TAIL] - aims).max(axis=0) + 0 * aims.sum(axis=0)
        return excess

    def jacobian(self, bounds: Bounds, limit: Floats, hopeful: Any) -> tuple[Jacobian, Floats]:
        """Its ``gap`` is that of the floats; the array has that of the slopes, by unit."""
        circuit, (powers, terms) = self.circuit, self.terms(limit)
        accuracy = self.settings.accuracy(self.given.steps, self.given.growth)
        largest = terms[:, circuit.slopes].max(axis=(1, 2), initial=0, where=hopeful)
        late = np.flatnonzero(largest * _GUESSED_GAIN > accuracy)
        most = min(self.order, MOST_FLOAT_ORDERS)
        for count in dict.fromkeys((min(int(late.max(initial=0)) + 1, most), most)):
            slopes = [table.numbers.first_floats(count, circuit.slopes) for table in self.tables]
            matrices, errors = derivative(
                circuit, np.concatenate(slopes, -1), terms, powers, bounds
            )
            gaps = _lengths(errors * self.lengths)
            if not (hopeful & ~(gaps[-1] <= accuracy)).any():
                break
        matrices = np.multiply(matrices, self.scales[:, None, None, None], order="C")
        # Terms that turn out small join the gap, which shortens the transition matrix.
        sizes = safe(np.sqrt(np.einsum("lkij,lkij->lk", matrices, matrices)))
        left_out = (sizes * powers[:, :count])[:, ::-1].cumsum(axis=1)[:, ::-1]
        kept = max(1, int(np.count_nonzero((left_out[hopeful] > accuracy).any(axis=0))))
        gap = gaps[-1] + (left_out[:, kept] if kept < count else 0)
        return Jacobian.of(matrices[:, :kept], gap), gaps[:-1]


def _sizes_of_powers(reach: Floats, order: int) -> Exponents:
    """Exponents e with reach^order <= 2^e."""
    whole = np.ldexp(reach, REACH_BITS).astype(np.int64).tolist()
    sizes: Exponents = np.array([bit_length(mpz(c) ** order - 1) for c in whole], np.int64)
    return sizes - REACH_BITS * order


def _lengths(columns: Floats) -> Floats:
    """Bounds on the Euclidean lengths. They are scaled, so that no square overflows."""
    largest = columns.max(axis=0, initial=0) + TINY
    return safe(np.sqrt(np.square(columns / largest).sum(axis=0)) * largest)
