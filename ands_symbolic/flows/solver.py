"""From one orbit at one precision to the answer: raise the precision, or follow a set."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from flint import arb
from gmpy2 import mpq

from ..exact.balls import precision, to_mpq
from ..exact.real import ZERO, Real, Scalar
from ..fields.network import NetworkField
from ..numerics.arrays import BallArray, hull
from ..numerics.boxes import halves
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, TooLarge, Undecided
from ..runtime.lazy import cached_property
from ..runtime.turn import Lock
from .problem import Problem
from .sets.boxes import BoxFlow, needs_more_digits
from .taylor.orbit import TaylorOrbit
from .taylor.step import TooWide
from .taylor.weights import TanhWeights, tight_ball

MAX_WORKING_BITS = 1 << 17

_SPARE_BITS, _MOST_FOR_TIME = 6, 32
"""Errors add up along the orbit, and a little more at first often saves a second run."""
_RETRY_BITS, _MOST_RAISE = 12, 3
"""A new run gets this many bits beyond those that seem to lack, and few times the old ones."""
_TIME_GUARD, _START_GUARD, _ANSWER_GUARD = 16, 64, 128
"""Beyond the bits of a step, so that enclosing the time, start and answer adds next to nothing."""
_ROUGH_BITS, _RATIO_BITS = 8, 64
"""For the length of the time, and for a radius over the one wanted: few digits of either matter."""


@dataclass(frozen=True)
class Options:
    digits: int
    jacobian: bool
    timeout: float | None
    order: int | None
    bits: int | None
    pieces: int


@dataclass(frozen=True)
class StateBalls:
    units: list[arb]
    """The visible units, and then the hidden units of a pair."""
    jacobian: list[arb]
    """Row by row; empty unless it was asked for."""
    coarse: bool = False
    """Whether the enclosure of a box is not shown to be within twice the true width."""


@dataclass
class _Piece:
    start: list[arb]
    orbit: TaylorOrbit


@dataclass
class Solver:
    """Answers for one problem at any time. It keeps its steps, but pickles without them."""

    problem: Problem
    options: Options
    _bits: int = 0
    _pieces: list[_Piece] = field(default_factory=list)
    _weights: TanhWeights | None = None
    _sets: BoxFlow | None = None
    executor: Executor | None = None
    """For the pieces of a box."""
    _reached: float = 0.0
    _lock: Lock = field(default_factory=Lock)
    """Any question may add steps, forget some, or start again at a higher precision."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Solver, (self.problem, self.options, self._bits)

    def between(self, first: Scalar, last: Scalar) -> StateBalls:
        """Balls for all times between these two, which may be equal or in either order."""
        try:
            with self._lock.held():
                return self._between(first, last)
        except OutOfTime as error:
            raise OutOfTime(
                f"{error} at t = {self._reached:.6g}, working with {self._bits} bits; "
                "allow more time, or ask for a shorter time or fewer digits"
            ) from None

    def _between(self, first: Scalar, last: Scalar) -> StateBalls:
        far = max(abs(t) for end in (first, last) for t in _span(end, _ROUGH_BITS))
        if not self._bits:
            spare = _SPARE_BITS + min(3 * int(far + 1).bit_length() // 2, _MOST_FOR_TIME)
            spare += self.problem.system.n.bit_length() * (2 if self.options.jacobian else 1)
            self._bits = self.options.bits or self._wanted + spare

        def on_step(time: mpq) -> None:
            self._reached = float(time)
            if far and not self.problem.is_box:
                current().report(float(min(abs(time) / far, 1)))

        if self.problem.is_box:
            return self._box(first, last, on_step)
        return self._point(first, last, far, on_step)

    @cached_property
    def _field(self) -> NetworkField:
        return NetworkField(self.problem.system)

    @property
    def promises_digits(self) -> bool:
        return not self.problem.is_box and self.options.bits is None and self.options.order is None

    @property
    def _wanted(self) -> int:
        """A radius of 2^-this leaves room for the rounding of the printed digits."""
        return math.ceil(self.options.digits * math.log2(10)) + 2

    def _point(
        self,
        first: Scalar,
        last: Scalar,
        far: mpq,
        on_step: Callable[..., None],
    ) -> StateBalls:
        fixed = not self.promises_digits
        while True:
            spend()
            try:
                (piece,) = self._ready(on_step)
                ends = [self._balls(piece, t, t) for t in dict.fromkeys((first, last))]
                lacking = max(_lacking(x, self._wanted) for e in ends for x in e.units + e.jacobian)
                if fixed or not lacking:
                    return ends[0] if first == last else self._balls(piece, first, last)
                more = min(lacking + _RETRY_BITS, _MOST_RAISE * self._bits)
            except TooWide as lost:
                if fixed:
                    raise
                # All the bits were lost in this part of the time; expect the same rate to go on.
                share = float(min(far / mpq(max(abs(lost.time), 1e-300)), _MOST_RAISE))
                more = int(self._bits * max(share - 0.9, 0)) + self._wanted + _RETRY_BITS
            if self._bits + more > MAX_WORKING_BITS:
                raise TooLarge(f"these digits need more than {MAX_WORKING_BITS} bits of precision")
            self._bits, self._pieces = self._bits + more, []

    def _box(
        self,
        first: Scalar,
        last: Scalar,
        on_step: Callable[..., None],
    ) -> StateBalls:
        """By the engine for sets, unless that lacks the digits, the range or the derivative."""
        with precision(self._precision):
            start = self.problem.lifted(self.problem.balls(self._bits + _START_GUARD))
        if self.options.jacobian:
            return self._by_orbits(first, last, on_step, self.options.pieces)
        if needs_more_digits(start):
            with suppress(TooWide):
                return self._by_orbits(first, last, on_step, 1)
        if self._sets is None:
            with precision(self._precision):
                sides = self.problem.sides  # Arb's radii have only 30 bits
                box = BallArray.joined([hull(sides), BallArray.of_arb(start[len(sides) :])])
            self._sets = BoxFlow(
                lambda time: [(ZERO, time, self._field, None)],
                box,
                most_pieces=self.options.pieces,
                order=self.options.order,
                executor=self.executor,
            )
        states, _, coarse = self._sets.between(first, last)
        with precision(self._precision):
            return StateBalls(self.problem.all_units(states), [], coarse)

    def _by_orbits(
        self, first: Scalar, last: Scalar, on_step: Callable[..., None], most: int
    ) -> StateBalls:
        """One orbit from all of the box, or from each half of a part on which that is lost."""
        pieces = self._ready(on_step)
        found: list[StateBalls] = []
        while len(found) < len(pieces):
            piece = pieces[len(found)]
            piece.orbit.on_step = on_step
            try:
                found.append(self._balls(piece, first, last))
            except TooWide as lost:
                if len(pieces) >= most and self.options.jacobian:
                    raise Undecided(f"{lost}; give a smaller box, or allow more pieces") from None
                if len(pieces) >= most:
                    raise
                widest = max(range(len(piece.start)), key=lambda k: piece.start[k].rad())
                with precision(self._precision):
                    parts = list(map(self._piece, halves(piece.start, widest)))
                pieces[len(found) : len(found) + 1] = parts
        with precision(self._precision):
            units, jacobians = [x.units for x in found], [x.jacobian for x in found]
            return StateBalls(_hull(units), _hull(jacobians))

    def _balls(self, piece: _Piece, first: Scalar, last: Scalar) -> StateBalls:
        times = self._interval(first, last)
        with precision(self._precision):
            units = self.problem.all_units(piece.orbit.state_between(*times))
            if not self.options.jacobian:
                return StateBalls(units, [])
            whole = piece.orbit.derivative_between(*times)
            return StateBalls(units, list(self.problem.restricted(whole, piece.start).entries()))

    def _interval(self, first: Scalar, last: Scalar) -> tuple[mpq, mpq]:
        ends = [*_span(first, self._bits + _TIME_GUARD), *_span(last, self._bits + _TIME_GUARD)]
        return min(ends), max(ends)

    @property
    def _precision(self) -> int:
        return self._bits + _ANSWER_GUARD

    def _ready(self, on_step: Callable[..., None]) -> list[_Piece]:
        if not self._pieces:
            with precision(self._precision):
                self._pieces = [self._piece(self.problem.balls(self._bits + _START_GUARD))]
        for piece in self._pieces:
            piece.orbit.on_step = on_step
        return self._pieces

    def _piece(self, start: list[arb]) -> _Piece:
        self._weights = self._weights or TanhWeights(self._field)
        lifted, options = self.problem.lifted(start), self.options
        if not all(ball.is_finite() for ball in lifted) and not self.problem.is_box:
            raise TooWide(0.0)  # h is defined here, so more precision will show its value
        orbit = TaylorOrbit(
            self._weights, lifted, self._bits, jacobian=options.jacobian, order=options.order
        )
        return _Piece(start, orbit)


def _span(time: Scalar, bits: int) -> tuple[mpq, mpq]:
    if not isinstance(time, Real):
        return time, time
    middle, radius = to_mpq(tight_ball(time, bits)), mpq(1, 1 << bits)
    return middle - radius, middle + radius


def _lacking(ball: arb, wanted: int) -> int:
    """About the bits that are missing; 0 only if rad <= 2^-wanted·max(1, |mid|)."""
    if not ball.is_finite():
        return MAX_WORKING_BITS
    with precision(_RATIO_BITS):
        excess = ball.rad() * arb((1, wanted)) / abs(ball.mid()).max(arb(1))
        mantissa, exponent = excess.upper().man_exp()
        return 0 if excess <= 1 else max(1, int(exponent) + int(mantissa.bit_length()))


def _hull(parts: Sequence[Sequence[arb]]) -> list[arb]:
    return [reduce(arb.union, balls) for balls in zip(*parts, strict=True)]
