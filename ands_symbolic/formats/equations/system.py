"""Any smooth system of differential equations, as trees."""

from __future__ import annotations

from collections.abc import Iterable

from ...exact.conditions import Condition
from ...exact.reading import Reader, at_fault
from ...exact.real import parameters
from ...exact.syntax import Node
from ...exact.tokens import names_in
from ...exact.trees import names_of
from ...model.parameters import open_conditions
from ...model.system import TIME, SmoothSystem
from ...runtime.errors import BadInput, Undecided
from .names import check_names, undeclared
from .source import Source


def read_system(text: str, declared: Iterable[str] = ()) -> SmoothSystem:
    """The equations in some text as they stand, even an A-NDS's. It may have these parameters.

    >>> print(read_system("2x' + x = k sin(1 - x)^2; k = 0.5"))
    k = 1/2
    x' = (k*sin(1 - x)^2 - x)/2
    """
    source = Source(text.removeprefix("\ufeff"), declared)
    return system_of(source, "it was read as any smooth system")[0]


def system_of(source: Source, outside: str) -> tuple[SmoothSystem, list[str]]:
    """The model, and the constants that the file does not use."""
    definitions = {name: source.tree(side) for name, side in source.definitions.items()}
    readouts = {name: source.tree(side) for name, side in source.readouts.items()}
    sides = tuple(_with_side(source.derivative(state), source) for state in source.states)
    used = names_of(*sides, *definitions.values(), *readouts.values())
    for name in sorted(used & readouts.keys()):
        raise source.given[name].error(
            f"{name} is a readout, which nothing else may use; define it under another name too"
        )
    for name in sorted(used & source.functions.keys()):
        raise source.error_at(name, f"{name} is a function; write {name}(...)")
    uses_time = TIME in used - source.known
    for state in source.states if uses_time else ():
        if TIME in source.left_names(state):
            raise undeclared(source, TIME, "t is the time, and no time constant; rename it")
    reader, needed = Reader(declared=source.known), source.needed_for(source.assumed)
    for name in source.ordered:
        if name in needed and name in definitions:
            reader.names[name] = reader.evaluate(definitions[name])
    assumptions = read_assumptions(source, reader)
    if TIME not in source.known and any(TIME in parameters(c.value) for c in assumptions):
        raise undeclared(source, TIME, "t is the time; assume only of parameters")
    unused = check_names(source)
    system = SmoothSystem.of(
        source.states,
        sides,
        definitions,
        readouts=readouts,
        assumptions=assumptions,
        uses_time=uses_time,
        outside=outside,
    )
    return system, unused


def read_assumptions(source: Source, reader: Reader) -> tuple[Condition, ...]:
    """What the ``assume`` lines say, and then what the divisions and roots take for granted."""
    stated: list[Condition] = []
    for side in source.assumptions:
        try:
            if own := sorted(source.functions.keys() & set(names_in(side.text))):
                raise BadInput(f"{own[0]} is this file's own function; write it out here")
            conditions = reader.conditions(side.text)
            for name in (name for c in conditions for name in sorted(parameters(c.value))):
                if name in source.given:
                    raise BadInput(f"{name} varies with the state; assume only of parameters")
                if name in source.euler:
                    raise BadInput(f"{name} is read as Euler's number; write exp(...) for that")
            stated += open_conditions(conditions)
        except (BadInput, Undecided) as error:
            raise at_fault(error, f"line {side.statement.line}") from None
    return open_conditions([*stated, *reader.domain])


def _with_side(node: Node, source: Source) -> Node:
    """A solved equation with the tree of its right side, which is its first leaf."""
    if node.op == "side":
        return source.tree(node.value)
    return node._replace(args=(_with_side(node.args[0], source), *node.args[1:]))
