"""The solver for one start of a driven problem, which may have any smooth field."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from gmpy2 import mpq

from ..exact.balls import precision, tight_ball
from ..exact.real import Scalar
from ..runtime.workers import one_blas_thread
from .digits import START_GUARD, DigitSolver, OnStep, Options, StateBalls, ball_hull
from .driven import DrivenProblem
from .piecewise import PiecewiseOrbit
from .taylor.orbit import Prepared, TaylorOrbit


class PointSolver(DigitSolver[DrivenProblem]):
    """``StateBalls.units`` are the model's states, and then the readouts."""

    def __init__(self, problem: DrivenProblem, options: Options, bits: int = 0) -> None:
        if problem.is_box:
            raise ValueError("a PointSolver takes one start, and no unknown inputs")
        super().__init__(problem, options, bits)
        self._prepare = cache(partial(Prepared, jacobian=options.jacobian))
        self._orbit: PiecewiseOrbit | None = None

    @property
    def _states(self) -> int:
        return len(self.problem.names)

    def _forget(self) -> None:
        self._orbit = None

    def _legs(self, time: Scalar) -> Iterator[tuple[TaylorOrbit, mpq]]:
        return self._ready().legs(time)

    def restarted(self, start: Any) -> PointSolver:
        solver = PointSolver(self.problem.restarted(start), self.options)
        solver._prepare = self._prepare
        return solver

    def _ready(self) -> PiecewiseOrbit:
        problem, bits, options = self.problem, self._bits, self.options
        if self._orbit is None:
            start = [tight_ball(x, bits + START_GUARD) for x, _ in problem.sides]
            self._orbit = PiecewiseOrbit(problem, start, self._prepare, bits, options.order)
        return self._orbit

    def _at_precision(self, first: Scalar, last: Scalar, on_step: OnStep) -> StateBalls:
        orbit = self._ready()
        orbit.on_step = on_step
        # The products of limbs are so small that BLAS threads only wait for each other.
        with precision(self._precision), one_blas_thread():
            units, jacobians = zip(*orbit.between(first, last), strict=True)
            return StateBalls(ball_hull(units), ball_hull(jacobians))
