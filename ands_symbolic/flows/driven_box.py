"""The solver for a driven problem with a box of starts, or with unknown inputs."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import Any

from ..exact.real import Scalar
from ..numerics.arrays import hull
from ..runtime.errors import BadInput
from ..runtime.turn import Lock
from .digits import Options, StateBalls
from .driven import DrivenProblem


class DrivenBoxSolver:
    """As ``PointSolver``, but its balls hold every start and every input that is allowed."""

    promises_digits = False

    def __init__(
        self, problem: DrivenProblem, options: Options, executor: Executor | None = None
    ) -> None:
        from .sets.boxes import BoxFlow  # loads SciPy, which would double a point flow's start-up

        if options.jacobian:
            raise BadInput(
                "with inputs or readouts, or outside the family, the Jacobian needs one start "
                "and known inputs; give numbers in place of the ranges"
            )
        self.problem, self.options, self._lock = problem, options, Lock()
        self._sets = BoxFlow(
            problem.pieces,
            hull(problem.sides),
            problem.signals,
            most_pieces=options.pieces,
            order=options.order,
            executor=executor,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return DrivenBoxSolver, (self.problem, self.options)

    def between(self, first: Scalar, last: Scalar) -> StateBalls:
        with self._lock.held():
            states, readouts, coarse = self._sets.between(first, last)
        return StateBalls([*states[: self.problem.n], *readouts], [], coarse)
