"""From orbits at one precision to the digits that were asked: raise it until they are there."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, Self, TypeAlias, TypeVar

from flint import arb
from gmpy2 import mpq

from ..exact.balls import precision, rational_ends
from ..exact.real import Scalar
from ..numerics.boxes import magnitude
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, TooLarge, Undecided
from ..runtime.turn import Lock
from .taylor.orbit import TaylorOrbit
from .taylor.step import TooWide

MAX_WORKING_BITS = 1 << 17

_SPARE_BITS, _MOST_FOR_TIME = 6, 32
"""Errors add up along the orbit, and a little more at first often saves a second run."""
_RETRY_BITS, _MOST_RAISE = 12, 3
"""A new run gets this many bits beyond those that seem to lack, and few times the old ones."""
TIME_GUARD, START_GUARD, _ANSWER_GUARD = 16, 64, 128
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
    """Whether the enclosure of a box is not shown to be tight."""


OnStep: TypeAlias = Callable[[mpq], None]
"""Is told the time that each new step reaches."""

AnyProblem = TypeVar("AnyProblem")


class DigitSolver(ABC, Generic[AnyProblem]):
    """Answers for one problem at any time. It keeps its steps, but pickles without them."""

    def __init__(self, problem: AnyProblem, options: Options, bits: int = 0) -> None:
        self.problem, self.options, self._bits = problem, options, bits
        self._reached = 0.0
        self._lock = Lock()
        """Any question may add steps, forget some, or start again at a higher precision."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.options, self._bits)

    @property
    @abstractmethod
    def _states(self) -> int:
        """How many are integrated."""

    @abstractmethod
    def _at_precision(self, first: Scalar, last: Scalar, on_step: OnStep) -> StateBalls:
        """``between`` at the present number of bits, or ``TooWide``."""

    @abstractmethod
    def _forget(self) -> None:
        """Drop the orbits of the last precision."""

    @abstractmethod
    def _legs(self, time: Scalar) -> Iterator[tuple[TaylorOrbit, mpq]]:
        """The orbits that lead to this time, at the present number of bits, each with the time of
        its own at which it is left. Each is made only when it is asked for."""

    @abstractmethod
    def restarted(self, start: Any) -> Self:
        """For another start, which is a point. It shares what was made of the model."""

    @staticmethod
    def together(
        solvers: Sequence[DigitSolver[Any]], time: Scalar
    ) -> Iterator[tuple[int, StateBalls | Undecided]]:
        """``between`` at one time for each index, or why there is no answer; in any order.

        The solvers are new, and ``restarted`` from one. Their steps are taken side by side, and so
        are those of all that need a second run, at the most bits that one of them asks for.
        """
        waiting, far = dict(enumerate(solvers)), _distance(time, time)
        while waiting:
            bits = max(solver._bits or solver._first_bits(far) for solver in waiting.values())
            for solver in waiting.values():
                solver._bits = bits
            _advance_together([solver._legs(time) for solver in waiting.values()])
            for k, solver in list(waiting.items()):
                try:
                    found: StateBalls | Undecided | None = solver._tried(time, time, far, _ignore)
                except OutOfTime:
                    raise
                except Undecided as error:
                    found = error
                if found is not None:
                    waiting.pop(k)._forget()  # one step is of little use, and many fill the memory
                    yield k, found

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
        far = _distance(first, last)
        self._bits = self._bits or self._first_bits(far)
        return self._answer(first, last, far)

    def _first_bits(self, far: mpq) -> int:
        spare = _SPARE_BITS + min(3 * int(far + 1).bit_length() // 2, _MOST_FOR_TIME)
        spare += self._states.bit_length() * (2 if self.options.jacobian else 1)
        return self.options.bits or self._wanted + spare

    @property
    def promises_digits(self) -> bool:
        return self.options.bits is None and self.options.order is None

    @property
    def _wanted(self) -> int:
        """A radius of 2^-this leaves room for the rounding of the printed digits."""
        return math.ceil(self.options.digits * math.log2(10)) + 2

    @property
    def _precision(self) -> int:
        return self._bits + _ANSWER_GUARD

    def _answer(self, first: Scalar, last: Scalar, far: mpq) -> StateBalls:
        """``far`` bounds the distance of these times from 0."""

        def on_step(time: mpq) -> None:
            self._reached = float(time)
            if far:
                current().report(float(min(abs(time) / far, 1)))

        while (found := self._tried(first, last, far, on_step)) is None:
            pass
        return found

    def _tried(self, first: Scalar, last: Scalar, far: mpq, on_step: OnStep) -> StateBalls | None:
        """The answer, if the present number of bits gives it. Otherwise that number is raised."""
        spend()
        fixed = not self.promises_digits
        try:
            ends = [self._at_precision(t, t, on_step) for t in dict.fromkeys((first, last))]
            lacking = max(_lacking(x, self._wanted) for e in ends for x in e.units + e.jacobian)
            if fixed or not lacking:
                return ends[0] if first == last else self._at_precision(first, last, on_step)
            more = min(lacking + _RETRY_BITS, _MOST_RAISE * self._bits)
        except TooWide as lost:
            if fixed:
                raise
            # All the bits were lost in this part of the time; expect the same rate to go on.
            share = float(min(far / mpq(max(abs(lost.time), 1e-300)), _MOST_RAISE))
            more = int(self._bits * max(share - 0.9, 0)) + self._wanted + _RETRY_BITS
        if self._bits + more > MAX_WORKING_BITS:
            raise TooLarge(f"these digits need more than {MAX_WORKING_BITS} bits of precision")
        self._bits += more
        self._forget()
        return None


def _advance_together(routes: list[Iterator[tuple[TaylorOrbit, mpq]]]) -> None:
    """Along the ``_legs`` of each solver, which are of the same lengths."""
    while routes:
        legs, going = [], []
        for route in routes:
            spend()
            # What stops one of them here will stop ``_tried`` too, which deals with it.
            with suppress(StopIteration, Undecided):
                legs.append(next(route))
                going.append(route)
        if legs:
            TaylorOrbit.advance_together([orbit for orbit, _ in legs], legs[0][1])
        routes = going


def _distance(first: Scalar, last: Scalar) -> mpq:
    """A bound on how far these times are from 0."""
    return max(abs(t) for end in (first, last) for t in rational_ends(end, _ROUGH_BITS))


def _ignore(_: mpq) -> None:
    """An ``OnStep``."""


def _lacking(ball: arb, wanted: int) -> int:
    """About the bits that are missing; 0 only if rad <= 2^-wanted·max(1, |mid|)."""
    if not ball.is_finite():
        return MAX_WORKING_BITS
    with precision(_RATIO_BITS):
        excess = ball.rad() * arb((1, wanted)) / abs(ball.mid()).max(arb(1))
        return 0 if excess <= 1 else max(1, int(magnitude([excess])))


def ball_hull(parts: Sequence[Sequence[arb]]) -> list[arb]:
    return [reduce(arb.union, balls) for balls in zip(*parts, strict=True)]
