"""One field and one exact start, for the questions that follow a trajectory for an open time."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..exact import points
from ..exact.real import ZERO
from ..exact.vectors import Vector
from ..fields.field import Field
from ..fields.numeric import to_float
from ..fields.of_model import field_of
from ..fields.restriction import InvariantSubspace
from ..model.pair import as_system
from ..model.system import SmoothSystem
from ..numerics.rounding import Floats
from ..runtime.errors import BadInput
from .driven import DrivenProblem


@dataclass(frozen=True)
class Motion:
    field: Field
    states: tuple[str, ...]
    """The model's own. If there is forcing, the field has one more, which is the time."""
    start: Vector
    """Of all the field's states."""

    @classmethod
    def read(
        cls, model: object, start: Any, inputs: Mapping[Any, Any] | None, purpose: str
    ) -> Motion:
        model = as_system(model)
        x = points.point(start, model.n, "the start")
        if isinstance(model, SmoothSystem):  # a readout that uses the time is no forcing
            model = replace(model, readouts={}, uses_time=model.depends_on_time)
        if not (inputs or (isinstance(model, SmoothSystem) and model.uses_time)):
            return cls(field_of(model, purpose), model.states, x)
        problem = DrivenProblem.read(model, x, inputs)
        if problem.schedules or problem.unknowns:
            raise BadInput(
                f"{purpose} takes inputs that are numbers or expressions, such as sin(t), and no "
                "schedules or intervals"
            )
        (piece,) = problem.pieces(ZERO)
        return cls(piece.field, model.states, tuple(low for low, _ in problem.sides))

    def within(self, space: InvariantSubspace) -> Motion:
        """In the kept states of an invariant subspace that holds the start."""
        states, start = [self.states[k] for k in space.kept], [self.start[k] for k in space.kept]
        return Motion(space.field(self.field), tuple(states), tuple(start))

    @property
    def is_forced(self) -> bool:
        return self.field.n > len(self.states)

    @property
    def floats(self) -> Floats:
        """The start."""
        return np.array(list(map(to_float, self.start)))
