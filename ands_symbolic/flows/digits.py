"""From orbits at one precision to the digits that were asked: raise it until they are there."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeAlias, TypeVar

from flint import arb
from gmpy2 import mpq

from ..exact.balls import precision
from ..exact.real import Scalar
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, TooLarge
from ..runtime.turn import Lock
from .taylor.step import TooWide
from .taylor.weights import rational_ends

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
        far = max(abs(t) for end in (first, last) for t in rational_ends(end, _ROUGH_BITS))
        if not self._bits:
            spare = _SPARE_BITS + min(3 * int(far + 1).bit_length() // 2, _MOST_FOR_TIME)
            spare += self._states.bit_length() * (2 if self.options.jacobian else 1)
            self._bits = self.options.bits or self._wanted + spare

        return self._answer(first, last, far)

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

        fixed = not self.promises_digits
        while True:
            spend()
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


def _lacking(ball: arb, wanted: int) -> int:
    """About the bits that are missing; 0 only if rad <= 2^-wanted·max(1, |mid|)."""
    if not ball.is_finite():
        return MAX_WORKING_BITS
    with precision(_RATIO_BITS):
        excess = ball.rad() * arb((1, wanted)) / abs(ball.mid()).max(arb(1))
        mantissa, exponent = excess.upper().man_exp()
        return 0 if excess <= 1 else max(1, int(exponent) + int(mantissa.bit_length()))


def ball_hull(parts: Sequence[Sequence[arb]]) -> list[arb]:
    return [reduce(arb.union, balls) for balls in zip(*parts, strict=True)]
