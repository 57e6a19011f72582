"""A problem with time, inputs and readouts, turned into what engines see: autonomous fields.

Unknown inputs and the time become extra states, formulas are substituted, and a schedule cuts the
time into pieces, each with a field of its own.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..exact.balls import enclose, precision
from ..exact.conditions import Condition
from ..exact.decide import sign
from ..exact.functions import derivative, require, substitute
from ..exact.points import Box
from ..exact.reading import Reader
from ..exact.real import ONE, ZERO, Scalar, parameters
from ..exact.syntax import Node
from ..exact.tokens import SMOOTH_FUNCTIONS, checked_name
from ..exact.trees import names_of, tree_of, written
from ..exact.writing import brief, text
from ..fields.compiler import compiled
from ..fields.field import Field
from ..fields.layered import LayeredField
from ..fields.network import NetworkField
from ..fields.of_model import fastest_field
from ..formats.matrices import from_json, to_json
from ..model.inputs import Input, Schedule, UnknownConstant, UnknownSignal, read_formula, read_input
from ..model.pair import as_system
from ..model.parameters import refuse_parameters
from ..model.representation import Representation
from ..model.result import Json
from ..model.system import TIME, SmoothSystem
from ..runtime.budget import spend
from ..runtime.errors import BadInput
from ..runtime.lazy import cached_property
from .problem import read_sides, require_point

_CONDITION_BITS = 128
"""For an assumption on a whole interval, which is either met with room to spare or refused."""


class Segment(NamedTuple):
    """A stretch of time with one field, on all of ``DrivenProblem.names``."""

    start: Scalar
    end: Scalar
    field: Field
    readouts: LayeredField | None


@dataclass(frozen=True)
class DrivenProblem:
    model: Representation | SmoothSystem
    start: Box
    """Of the model's own states; a point has equal ends."""
    inputs: Mapping[str, Input]
    """One for each parameter."""
    added_readouts: Mapping[str, Node]
    """Besides the model's own."""
    _fields: dict[Any, tuple[Field, LayeredField | None]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def __reduce__(self) -> tuple[Any, ...]:
        return DrivenProblem, (self.model, self.start, self.inputs, self.added_readouts)

    @classmethod
    def read(
        cls,
        model: object,
        start: Any,
        inputs: Mapping[Any, Any] | None = None,
        readouts: Mapping[str, Any] | None = None,
    ) -> DrivenProblem:
        system = as_system(model)
        given = {
            name: read_input(x, f"the input {name}")
            for name, x in _by_name(inputs, "inputs").items()
        }
        known = (*system.states, *system.parameters)
        shown = {
            name: read_formula(x, f"the readout {name}", known)
            for name, x in _by_name(readouts, "readouts").items()
        }
        problem = cls(system, read_sides(start, system.n), given, shown)
        problem._check_names()
        return problem

    def restarted(self, start: Any) -> DrivenProblem:
        """From another point. It shares the compiled fields and the schedule, and nothing else."""
        other = replace(self, start=require_point(read_sides(start, self.n)))
        vars(other).update(_fields=self._fields, _steps=self._steps, clock=self.clock)
        return other

    def to_json(self) -> Json:
        inputs = {x: written(u) if isinstance(u, Node) else str(u) for x, u in self.inputs.items()}
        constants = [x for x, u in self.inputs.items() if isinstance(u, UnknownConstant)]
        return {
            "model": to_json(self.model),
            "start": [list(map(text, side)) for side in self.start],
            "inputs": inputs,
            "constants": constants,
            "readouts": {name: written(tree) for name, tree in self.added_readouts.items()},
        }

    @classmethod
    def from_json(cls, data: Any) -> DrivenProblem:
        kinds = {"model": dict, "start": list, "inputs": dict, "constants": list, "readouts": dict}
        if not isinstance(data, dict) or not all(isinstance(data.get(k), kinds[k]) for k in kinds):
            raise BadInput(f"a problem is an object with the keys {', '.join(kinds)}")
        inputs = {x: read_input(u, f"the input {x:.40}") for x, u in data["inputs"].items()}
        for name in map(str, data["constants"]):
            if not isinstance(ends := inputs.get(name), UnknownSignal):
                raise BadInput(f"the constant {name:.40} has no range")
            inputs[name] = UnknownConstant(ends.low, ends.high)
        return cls.read(from_json(data["model"]), data["start"], inputs, data["readouts"])

    @property
    def n(self) -> int:
        """The number of the model's own states."""
        return self.model.n

    @cached_property
    def unknowns(self) -> dict[str, UnknownConstant | UnknownSignal]:
        """The constants, and then the signals."""
        return {
            name: u
            for kind in (UnknownConstant, UnknownSignal)
            for name, u in self.inputs.items()
            if isinstance(u, UnknownConstant | UnknownSignal) and isinstance(u, kind)
        }

    @cached_property
    def clock(self) -> int | None:
        """The index of t among ``names``, if anything uses the time."""
        is_timed = isinstance(self.model, SmoothSystem) and self.model.uses_time
        is_timed |= TIME in names_of(*self._formulas, *self.added_readouts.values())
        return self.n + len(self.unknowns) if is_timed else None

    @property
    def names(self) -> tuple[str, ...]:
        """The states, the unknown inputs, and the time."""
        return (*self.model.states, *self.unknowns, *[TIME] * (self.clock is not None))

    @property
    def sides(self) -> Box:
        """The start of all of ``names``."""
        ranges = ((u.low, u.high) for u in self.unknowns.values())
        return (*self.start, *ranges, *[(ZERO, ZERO)] * (self.clock is not None))

    @property
    def is_box(self) -> bool:
        return any(low != high for low, high in self.sides)

    @property
    def signals(self) -> tuple[int, ...]:
        """The indices of the extra states that may jump anywhere in their side, at any time."""
        unknowns = enumerate(self.unknowns.values(), self.n)
        return tuple(k for k, u in unknowns if isinstance(u, UnknownSignal))

    @property
    def readout_names(self) -> tuple[str, ...]:
        own = self.model.readouts if isinstance(self.model, SmoothSystem) else ()
        return (*own, *self.added_readouts)

    @cached_property
    def schedules(self) -> dict[str, Schedule]:
        return {name: u for name, u in self.inputs.items() if isinstance(u, Schedule)}

    def pieces(self, until: Scalar) -> list[Segment]:
        """From 0 to ``until``; at least one. At a switch, a readout takes the earlier piece's."""
        for name, schedule in self.schedules.items():
            if sign(until) < 0:
                raise BadInput(f"the schedule of {name} starts at 0, so time cannot run backward")
            if schedule.end is not None and sign(until - schedule.end) > 0:
                raise BadInput(
                    f"the schedule of {name} ends at {brief(schedule.end)}, before the time "
                    f"{brief(until)}; say what the input is up to then"
                )
        steps = [step for k, step in enumerate(self._steps) if not k or sign(until - step[0]) > 0]
        ends = [*(time for time, _ in steps[1:]), until]
        return [
            Segment(start, end, *self._fields_for(values))
            for (start, values), end in zip(steps, ends, strict=True)
        ]

    @cached_property
    def _steps(self) -> list[tuple[Scalar, dict[str, Node]]]:
        """Each time at which an input changes, with the formulas of the known inputs from then."""
        switches = [
            (time, name, value)
            for name, schedule in self.schedules.items()
            for time, value in zip(schedule.times, schedule.values, strict=True)
        ]
        switches.sort(key=functools.cmp_to_key(lambda a, b: sign(a[0] - b[0])))  # type: ignore[index]
        steps = [(ZERO, {name: u for name, u in self.inputs.items() if isinstance(u, Node)})]
        for time, name, value in switches:
            spend()
            last_time, values = steps[-1]
            if not sign(time - last_time):
                values[name] = value
            elif written(value) != written(values[name]):
                steps.append((time, values | {name: value}))
        return steps

    @cached_property
    def _formulas(self) -> list[Node]:
        own = [u for u in self.inputs.values() if isinstance(u, Node)]
        return own + [value for schedule in self.schedules.values() for value in schedule.values]

    @cached_property
    def _system(self) -> SmoothSystem:
        if isinstance(self.model, SmoothSystem):
            return self.model
        taken = (*self.inputs, *self.added_readouts)
        return SmoothSystem.of_network(self.model, "it has inputs", taken)

    def _fields_for(self, values: dict[str, Node]) -> tuple[Field, LayeredField | None]:
        key = tuple((name, written(tree)) for name, tree in values.items())
        if key not in self._fields:
            self._fields[key] = self._compiled(values)
        return self._fields[key]

    def _compiled(self, values: dict[str, Node]) -> tuple[Field, LayeredField | None]:
        spend()
        numbers = {x: Reader().evaluate(u) for x, u in values.items() if _is_number(u)}
        guards = [g for c in self.model.assumptions for g in self._guards(c, numbers)]
        is_constant = len(numbers) == len(self.inputs) and self.clock is None
        if isinstance(self.model, Representation) and is_constant and not self.added_readouts:
            own = {name: numbers[name] for name in self.model.parameters}
            return NetworkField(self.model.subs(own) if own else self.model), None
        system, names = self._system, self.names
        definitions = {**values, **system.definitions}
        extra = [tree_of(ONE if k == self.clock else ZERO) for k in range(self.n, len(names))]
        sides = [Node("add", (system.sides[0], *guards)), *system.sides[1:], *extra]
        shown = [*system.readouts.values(), *self.added_readouts.values()]
        return (
            fastest_field(compiled(names, definitions, sides), names),
            LayeredField(compiled(names, definitions, shown)) if shown else None,
        )

    def _guards(self, condition: Condition, numbers: dict[str, Scalar]) -> list[Node]:
        """Refuse inputs that break an assumption. If that shows only as they vary, give a term
        that is 0 where the assumption holds strictly, and undefined elsewhere."""
        value = substitute(condition.value, numbers)
        free = sorted(parameters(value))
        fault = f"these inputs break the condition {condition}; choose others"
        if not free:
            require(value, condition.relation, fault)
            return []
        if self.unknowns.keys() >= set(free):
            ranges = [(self.unknowns[x].low, self.unknowns[x].high) for x in free]
            if _holds_on(
                Condition(value, condition.relation), dict(zip(free, ranges, strict=True))
            ):
                return []
            raise BadInput(f"the condition {condition} is not shown on the whole range; narrow it")
        if condition.relation == "==":
            raise BadInput(fault)
        partial = Node("inv" if condition.relation == "!=" else "log", (tree_of(value),))
        return [Node("mul", (tree_of(ZERO), partial))]

    def _check_names(self) -> None:
        model, readouts = self.model, self.added_readouts
        inner = {*model.definitions, *model.readouts} if isinstance(model, SmoothSystem) else set()
        allowed = {*model.parameters, *names_of(*self._formulas, *readouts.values())}
        for name in self.inputs:
            if name not in allowed or name in {*model.states, *inner}:
                listing = ", ".join(model.parameters) or "none"
                raise BadInput(f"there is no parameter {name}; the model has {listing:.200}")
        refuse_parameters([p for p in model.parameters if p not in self.inputs], "a flow")
        taken = {*model.states, *self.inputs, *inner}
        is_timed = isinstance(model, SmoothSystem) and model.uses_time
        if TIME in taken and (is_timed or self.clock is not None):
            raise BadInput("t is the time in an input or a readout, but a name here too; rename it")
        for name in sorted(names_of(*self._formulas) - {TIME, *model.states, *self.unknowns}):
            raise BadInput(f"an input uses {name}; it may use t, the states and unknown inputs")
        for name in sorted({TIME, *taken}.intersection(readouts)):
            raise BadInput(f"the readout {name} has a name that is in use; choose another")
        usable = {TIME, *taken}.difference(self.readout_names)
        for name in sorted(names_of(*readouts.values()) - usable):
            raise BadInput(f"a readout uses {name}, which is no state, input or definition")


def _by_name(given: Mapping[Any, Any] | None, place: str) -> dict[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise BadInput(f'{place} must be a dictionary by name, as in {{"u": "sin(t)"}}')
    found = {checked_name(str(name)): value for name, value in (given or {}).items()}
    if len(found) < len(given or {}):
        raise BadInput(f"one of the {place} is given twice; keep one of them")
    return found


def _is_number(tree: Node) -> bool:
    """Whether it is an exact number, which sin(1) is not."""
    return not any(x.op == "name" or x.op in SMOOTH_FUNCTIONS for x in tree.walk())


def _holds_on(condition: Condition, ranges: dict[str, tuple[Scalar, Scalar]]) -> bool:
    """Whether it is shown on a box: at the extreme corners if it is linear, else by a ball."""
    value, relation = condition.value, condition.relation
    slopes = {name: derivative(value, name) for name in ranges}
    if not any(map(parameters, slopes.values())):
        lowest, highest = (
            sign(substitute(value, {x: ranges[x][sign(s) == side] for x, s in slopes.items()}))
            for side in (-1, 1)
        )
    else:
        with precision(_CONDITION_BITS):
            ball = enclose(value, {x: enclose(a).union(enclose(b)) for x, (a, b) in ranges.items()})
        lowest, highest = 1 if ball > 0 else -1, -1 if ball < 0 else 1
    return {
        ">": lowest > 0,
        ">=": lowest >= 0,
        "!=": lowest > 0 or highest < 0,
        "==": lowest == highest == 0,
    }[relation]
