"""Equation files, as a paper prints them: any smooth system as trees, or an A-NDS as a model."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..exact.conditions import Condition
from ..exact.reading import Reader
from ..exact.real import parameters
from ..exact.syntax import FUNCTIONS, Node
from ..model.parameters import open_conditions
from ..model.representation import Representation
from ..runtime.errors import BadInput, Undecided
from .assembly import assembled
from .equations_slips import DoubtfulName, suspects
from .equations_source import Sized, Source
from .equations_terms import Terms


@dataclass(frozen=True)
class System:
    """Differential equations whose right sides may be any expressions."""

    states: tuple[str, ...]
    sides: tuple[Node, ...]
    """Each state's derivative. Its names are states, definitions and parameters."""
    definitions: Mapping[str, Node]
    """Each uses only the states, the parameters and those before it."""
    parameters: tuple[str, ...]
    assumptions: tuple[Condition, ...]
    source: Source = field(repr=False, compare=False)

    def inlined(self) -> tuple[Node, ...]:
        """The sides with every definition written out, if that stays within the size limit."""
        known: dict[str, Sized] = {}
        for name, node in self.definitions.items():
            known[name] = self.source.expanded(node, known)
        return tuple(self.source.expanded(side, known).node for side in self.sides)


def read_system(text: str, functions: Collection[str] = FUNCTIONS) -> System:
    """The equations in some text, which may call these functions.

    >>> system = read_system("g = 9.8; x' = v; v' = -g*sin(x) - k*v", FUNCTIONS | {"sin"})
    >>> system.states, list(system.definitions), system.parameters
    (('x', 'v'), ['g'], ('k',))
    """
    source = Source(text.removeprefix("\ufeff"), functions)
    definitions = {name: source.tree(source.definitions[name]) for name in source.ordered()}
    sides = tuple(source.expanded(node, {}).node for node in source.equations.values())
    given, free = {*definitions, *source.equations}, set()
    for node in (x for tree in (*definitions.values(), *sides) for x in tree.walk()):
        if node.op == "name" and node.value not in given:
            source.check_parameter(node)
            free.add(node.value)
    needed = {name for side in source.assumptions for name in source.names_in(side.text)}
    for name in reversed(definitions):
        if name in needed:
            needed.update(source.names_in(source.definitions[name].text))
    reader = Reader()
    for name, node in definitions.items():
        if name in needed:
            reader.names[name] = reader.evaluate(node)
    assumptions = _assumptions(source, reader)
    return System(
        tuple(source.equations), sides, definitions, tuple(sorted(free)), assumptions, source
    )


def from_equations(text: str) -> Representation:
    """The A-NDS in some text. Each argument of tanh or sigmoid, as written, is one unit.

    >>> mu = from_equations("2x' = -x + tanh(x) + tanh(2x) - tanh(x + x)")
    >>> mu
    Representation([[0, '1/2', '1/2', '-1/2']], [[0, 2], [0, 2]], tau=2)
    """
    source = Source(text)
    terms = Terms(source, len(text))
    sides = [terms.of(node) for node in source.equations.values()]
    try:
        mu = assembled(sides, terms.ordered_units())
    except Undecided as error:
        raise BadInput(f"the constant terms cannot be added: {error}") from None
    mu = mu.replace(states=tuple(source.equations), assumptions=_assumptions(source, terms.reader))
    for name, fix in suspects(mu).items():
        if name not in source.declared:
            remark = f"{name} is read as a parameter; {fix}. If it is one, add: parameter {name}"
            warnings.warn(remark, DoubtfulName, stacklevel=3)
    return mu


def _assumptions(source: Source, reader: Reader) -> tuple[Condition, ...]:
    """What the ``assume`` lines say, and then what the divisions and roots take for granted."""
    stated: list[Condition] = []
    for side in source.assumptions:
        try:
            conditions = reader.conditions(side.text)
            for name in (name for c in conditions for name in sorted(parameters(c.value))):
                if name in source.equations or name in source.definitions:
                    raise BadInput(f"{name} varies with the state; assume only of parameters")
            stated += open_conditions(conditions)
        except (BadInput, Undecided) as error:
            raise BadInput(f"line {side.statement.line}: {error}") from None
    return open_conditions([*stated, *reader.domain])
