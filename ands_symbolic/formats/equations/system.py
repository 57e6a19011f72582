"""Any smooth system of differential equations, as trees."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ...exact.conditions import Condition
from ...exact.reading import Reader, at_fault
from ...exact.real import parameters
from ...exact.syntax import FUNCTIONS, Node, names_in
from ...exact.writing import text as number_text
from ...model.parameters import open_conditions
from ...runtime.errors import BadInput, Undecided
from .names import TIME, check_names, time_error
from .source import Source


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

    def __str__(self) -> str:
        """The system as it was read, in text that has one reading.

        >>> print(read_system("2x' + x = k tanh(1 - x)^2; k = 0.5"))
        k = 1/2; x' = (k*tanh(1 - x)^2 - x)/2
        """
        left = [*self.definitions, *(f"{state}'" for state in self.states)]
        right = map(_written, (*self.definitions.values(), *self.sides))
        return "; ".join(map(" = ".join, zip(left, right, strict=True)))


def read_system(
    text: str, functions: Collection[str] = FUNCTIONS, declared: Iterable[str] = ()
) -> System:
    """The equations in some text, which may call these functions and have these parameters.

    >>> system = read_system("g = 9.8; x' = v; v' = -g*sin(x) - k*v", FUNCTIONS | {"sin"})
    >>> system.states, list(system.definitions), system.parameters
    (('x', 'v'), ['g'], ('k',))
    """
    source = Source(text.removeprefix("\ufeff"), functions, declared)
    definitions = {
        name: source.tree(source.definitions[name])
        for name in source.ordered
        if name in source.definitions
    }
    sides = tuple(_with_side(source.derivative(state), source) for state in source.states)
    nodes = (node for tree in (*definitions.values(), *sides) for node in tree.walk())
    free = {node.value for node in nodes if node.op == "name"}.difference(source.given)
    if TIME in free - source.declared:
        raise time_error(source)
    reader, needed = Reader(declared=source.known), source.needed_for(source.assumed)
    for name, node in definitions.items():
        if name in needed:
            reader.names[name] = reader.evaluate(node)
    assumptions = read_assumptions(source, reader)
    check_names(source)
    return System(source.states, sides, definitions, tuple(sorted(free)), assumptions)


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


def _written(node: Node, *, as_factor: bool = False) -> str:
    def factor(x: Node) -> str:
        return _written(x, as_factor=True)

    match node.op:
        case "name" | "pi":
            return str(node.value or node.op)
        case "number":
            written = number_text(node.value)
            if written.replace(".", "").isdigit():
                return written
        case "add":
            terms = (factor(x) if x.op == "add" else _written(x) for x in node.args)
            written = " + ".join(terms).replace(" + -", " - ")
        case "neg":
            [x] = node.args
            written = "-" + (factor(x) if x.op in ("add", "neg") else _written(x))
        case "mul" | "inv":
            written = "".join(
                f"/{factor(x.args[0])}"
                if x.op == "inv"
                else f"*{_written(x) if x.op == 'pow' else factor(x)}"
                for x in (node.args if node.op == "mul" else [node])
            )
            written = written[1:] if written[0] == "*" else f"1{written}"
        case "pow":
            written = "^".join(map(factor, node.args))
        case _:
            return f"{node.op}({', '.join(map(_written, node.args))})"
    return f"({written})" if as_factor else written
