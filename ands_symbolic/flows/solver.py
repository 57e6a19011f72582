"""From one orbit at one precision to the answer: raise the precision, or cut the box."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from flint import arb
from gmpy2 import mpq

from ..exact.balls import precision, to_mpq
from ..exact.real import Real, Scalar
from ..fields.network import NetworkField
from ..numerics.boxes import halves
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, TooLarge, Undecided
from ..runtime.lazy import cached_property
from ..runtime.turn import Lock
from .problem import Problem
from .taylor.coarse import coarse_state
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
_LINEAR = 8
"""A piece is cut until its linear part is this many times its remainder."""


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
    """Whether some of a box was too wide to follow, and was bounded by the range of g alone."""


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
        """Halve the piece with the worst remainder, until all are small or there are too many."""
        pieces, times = self._ready(on_step), self._interval(first, last)
        scores = [self._nonlinearity(piece, times) for piece in pieces]
        while len(pieces) < self.options.pieces and max(scores)[0] > 0:
            k = scores.index(max(scores))
            box = pieces[k].start
            widest = max(range(len(box)), key=[side.rad() for side in box].__getitem__)
            with precision(self._precision):
                parts = [self._piece(start) for start in halves(box, widest)]
            for half in parts:
                half.orbit.on_step = on_step
            scores[k : k + 1] = [self._nonlinearity(half, times) for half in parts]
            pieces[k : k + 1] = parts
            current().report(len(pieces) / self.options.pieces)
        found = [self._piece_balls(piece, first, last) for piece in pieces]
        with precision(self._precision):
            return StateBalls(
                _hull([part.units for part in found]),
                _hull([part.jacobian for part in found]),
                any(part.coarse for part in found),
            )

    def _nonlinearity(self, piece: _Piece, times: tuple[mpq, mpq]) -> tuple[float, float]:
        """0 if the piece needs no cutting; larger the more it does. Its width breaks ties."""
        width = max(float(ball.rad()) for ball in piece.start)
        try:
            parts = [piece.orbit.remainder(t) for t in dict.fromkeys(times)]
        except TooWide:
            return math.inf, width
        floor = arb((1, -self._wanted))
        large = [float(rest) for linear, rest in parts if rest > linear / _LINEAR and rest > floor]
        return max(large, default=0.0), width

    def _piece_balls(self, piece: _Piece, first: Scalar, last: Scalar) -> StateBalls:
        try:
            return self._balls(piece, first, last)
        except TooWide as lost:
            if self.options.jacobian:
                raise Undecided(f"{lost}; give a smaller box, or allow more pieces") from None
        with precision(self._precision):
            start, times = self.problem.lifted(piece.start), self._interval(first, last)
            state = coarse_state(self._field, start, *times)
            return StateBalls(self.problem.all_units(state), [], coarse=True)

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
