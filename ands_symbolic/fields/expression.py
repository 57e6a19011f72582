"""The field of equations in text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..exact.functions import require, substitute
from ..exact.points import number
from ..exact.reading import Reader
from ..exact.syntax import Node
from ..exact.tokens import checked_name
from ..formats.equations import read_system
from ..model.parameters import parameter_values, refuse_parameters
from ..runtime.errors import BadInput
from .compiler import compiled
from .layered import LayeredField
from .program import Program


class ExpressionField(LayeredField):
    """X is built from arithmetic, powers, exp, log, sin, cos and the activations.

    >>> pendulum = ExpressionField.read("x' = y\\ny' = -sin(x) - b*y", {"b": "1/2"})
    >>> pendulum.floats(0, [0.0, 2.0])
    array([ 2., -1.])
    """

    def __init__(self, states: tuple[str, ...], program: Program, equations: str) -> None:
        super().__init__(program)
        self.states = states
        self.equations = equations
        """As they were read."""

    @classmethod
    def read(cls, text: str, values: Mapping[Any, Any] | None = None) -> ExpressionField:
        """From the text of an equation file, with a value for each of its parameters."""
        valued = [checked_name(str(name)) for name in values or ()]
        system = read_system(text, declared=valued)
        if system.depends_on_time:
            raise BadInput(
                "t is the time, on which this field may not depend; remove it, or if it is a "
                "constant add: parameter t"
            )
        given = parameter_values(Reader(), values or {}, system.parameters)
        given = {name: number(x, f"the value of {name}") for name, x in given.items()}
        refuse_parameters([p for p in system.parameters if p not in given], "an approximation")
        for condition in system.assumptions:
            fault = f"these values break the condition {condition}; choose others"
            require(substitute(condition.value, given), condition.relation, fault)
        numbers = {name: Node("number", (), x) for name, x in given.items()}
        program = compiled(system.states, {**numbers, **system.definitions}, system.sides)
        return cls(tuple(system.states), program, "; ".join(system.equations()))
