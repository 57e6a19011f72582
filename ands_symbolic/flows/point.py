"""The solver for one start of a driven problem, which may have any smooth field."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..exact.balls import precision
from ..exact.real import Scalar
from ..fields.field import Field
from ..runtime.lazy import cached_property
from .piecewise import PiecewiseOrbit
from .solver import _START_GUARD, Solver, StateBalls, _hull
from .taylor.orbit import Prepared, prepared
from .taylor.weights import tight_ball


class PointSolver(Solver):
    """``StateBalls.units`` are the model's states, and then the readouts."""

    problem: Any
    _pieces: list[Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return PointSolver, (self.problem, self.options, self._bits)

    @cached_property
    def _prepare(self) -> Callable[[Field], Prepared]:
        return cache(partial(prepared, jacobian=self.options.jacobian))

    def _ready(self, on_step: Callable[..., None]) -> list[Any]:
        if not self._pieces:
            start = [tight_ball(x, self._bits + _START_GUARD) for x, _ in self.problem.sides]
            jacobian, order = self.options.jacobian, self.options.order
            self._pieces = [
                PiecewiseOrbit(
                    self.problem, start, self._prepare, self._bits, jacobian=jacobian, order=order
                )
            ]
        self._pieces[0].on_step = on_step
        return self._pieces

    def _balls(self, piece: Any, first: Scalar, last: Scalar) -> StateBalls:
        with precision(self._precision):
            units, jacobians = zip(*piece.between(first, last), strict=True)
            return StateBalls(_hull(units), _hull(jacobians))
