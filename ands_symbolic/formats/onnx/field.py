"""The field that a graph computes: which input is the state, and which axes are a batch."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ...exact.real import ZERO
from ...exact.syntax import Node
from ...exact.trees import named, tree_of, weighted_sum
from ...model.activations import BY_FUNCTION
from ...model.representation import Representation, numbered
from ...model.system import SmoothSystem
from ...runtime.budget import spend
from ...runtime.errors import BadInput, OutsideFamily
from ..assembly import Combination, Unit, assembled
from ..disk import check_entries
from .entries import CONSTANT, Entry, entries_of
from .evaluator import Misfit
from .file import Graph, GraphNode, Shape, is_float
from .terms import Applied, Coordinate, GraphTerms
from .walker import walk

_ENTRYWISE = frozenset({"Add", "Sub", "Mul", "Div", "Neg", "Tanh", "Sigmoid", "Identity", "Cast"})
_OUTSIDE = {
    "mul": "multiplies two terms that depend on the state, or divides them",
    "inv": "divides by a term that depends on the state",
}


class _Mixed(Exception):
    """The output of one member of a batch depends on another member."""


def field_of(graph: Graph) -> Representation | SmoothSystem:
    declared = _declared_shapes(graph)
    single, double = _filled(declared, 1), _filled(declared, 2)
    if len(declared) == 1 and _keeps_rows_apart(graph, *double.values()):
        return _field_at(graph, {name: _one_row(x) for name, x in single.items()}, single)
    field = _field_at(graph, single, single)
    if double != single:
        # A batch of two shows whether its members are kept apart, if the graph can take one.
        with suppress(Misfit):
            if _field_at(graph, double, single) != field:
                raise BadInput(
                    "the graph gives one field to a single state, and another to a batch of two; "
                    "export it for one state, with a first axis of length 1"
                )
    return field


def _field_at(
    graph: Graph, shapes: dict[str, Shape], single: dict[str, Shape]
) -> Representation | SmoothSystem:
    """For inputs of these shapes. ``single`` has theirs with 1 for each axis that is not fixed."""
    [output], terms = walk(graph, shapes)
    if output is None or isinstance(output, list) or not is_float(output.dtype):
        raise BadInput("the output is no tensor of floats; export a field with real values")
    sides = list(entries_of(output).flat)
    state = _state(sides, terms, shapes)
    if len(sides) != (size := math.prod(shapes[state])):
        raise BadInput(
            f"the graph takes {size} inputs to {len(sides)} outputs; a field needs {size}"
        )
    taken, given = ([k for k in shape if k > 1] for shape in (shapes[state], output.shape))
    if taken != given and sorted(taken) == sorted(given):
        raise BadInput(
            f"the input has the shape {list(shapes[state])} and the output {list(output.shape)}; "
            "give the derivative the shape of the state"
        )
    for n in _state_counts(single[state]):
        check_entries(n * n)
        members = (_member(sides[k : k + n], terms, state, k) for k in range(0, size, n))
        with suppress(_Mixed):
            first = next(members)
            if all(member == first for member in members):
                return first
    raise BadInput(
        f"on an input of the shape {list(shapes[state])}, the graph does not treat the rows alike "
        "and apart, as a field does a batch; export it for one state, with a first axis of length 1"
    )


def _declared_shapes(graph: Graph) -> dict[str, Shape]:
    """Those of the inputs that matter, with 0 for an axis that is not fixed."""
    inputs = {name: x for name, x in graph.inputs.items() if name in graph.needed} or graph.inputs
    if not inputs or len(graph.outputs) != 1:
        raise BadInput(
            f"the graph has {len(inputs)} inputs and {len(graph.outputs)} outputs; export a "
            "field that takes the state, and gives only its derivative"
        )
    shapes = {}
    for name, x in inputs.items():
        if x.lengths is None or x.lengths[-1:] == (0,):
            raise BadInput(
                f"the last axis of the input {name!r:.60} must have a fixed length, "
                "the number of states"
            )
        if not is_float(x.dtype):
            raise BadInput(f"the input {name!r:.60} holds no floats; export a field of real states")
        shapes[name] = x.lengths
    return shapes


def _filled(declared: dict[str, Shape], length: int) -> dict[str, Shape]:
    return {name: tuple(k or length for k in shape) for name, shape in declared.items()}


def _one_row(shape: Shape) -> Shape:
    """A last axis of length 1 may belong to a column, which must stay whole."""
    return (1,) * (len(shape) - 1) + shape[-1:] if shape[-1:] > (1,) else shape


def _keeps_rows_apart(graph: Graph, shape: Shape) -> bool:
    """Whether it is plainly a stack of dense layers, so that one row of a batch shows it all."""
    is_matrix = math.prod(shape[1:-1]) == 1 and len(shape) > 1
    axes = dict.fromkeys(graph.inputs, len(shape))  # of each tensor that depends on the state
    for node in graph.nodes:
        if axes.keys().isdisjoint(node.uses):
            continue
        flattens = is_matrix and _flattens_rows(node)
        if node.operator in ("MatMul", "Gemm") and not node.attributes.get("transA"):
            if len(node.inputs) < 2 or not _is_stored(graph, node.inputs[1], axes=(2,)):
                return False
            operands = node.inputs[:1] + node.inputs[2:]
        elif node.operator in _ENTRYWISE or flattens:
            operands = node.inputs
        else:
            return False
        if not all(name in axes or _is_stored(graph, name, axes=(0, 1)) for name in operands):
            return False
        # With different numbers of axes, broadcasting would pair each row with every other.
        if len(counts := {axes[name] for name in operands if name in axes}) != 1:
            return False
        axes |= dict.fromkeys(node.outputs, 2 if flattens else counts.pop())
    return True


def _flattens_rows(node: GraphNode) -> bool:
    return node.operator == "Flatten" and node.attributes.get("axis", 1) == 1


def _is_stored(graph: Graph, name: str, axes: tuple[int, ...]) -> bool:
    return name in graph.constants and graph.constants[name].ndim in axes


def _state_counts(shape: Shape) -> list[int]:
    """The numbers of states that the shape allows, the fewest first.

    The first axis may be a batch. So may further ones, unless the last has length 1: the state of
    shape [1, n, 1, 1] is in its channels.
    """
    batch_axes = range(1, len(shape)) if shape[-1:] > (1,) else range(1, min(2, len(shape)))
    counts = {math.prod(shape[k:]) for k in batch_axes}
    if (size := math.prod(shape)) == max(shape, default=1):  # one row, or one column
        counts.add(size)
    return sorted(counts)


def _state(sides: Sequence[Entry], terms: GraphTerms, shapes: dict[str, Shape]) -> str:
    """The one input that the output depends on."""
    if len(shapes) == 1:
        return next(iter(shapes))
    found = (terms[number] for number in _used(sides, terms))
    used = {term.input for term in found if isinstance(term, Coordinate)}
    if len(used) != 1:
        raise BadInput(
            f"the output depends on {len(used)} of the inputs {', '.join(map(repr, shapes)):.200}; "
            "export a field of the state alone, which does not use the time"
        )
    return used.pop()


def _used(entries: Iterable[Entry], terms: GraphTerms) -> Iterator[int]:
    """The terms on which the entries depend, at any depth."""
    waiting, seen = list(entries), {CONSTANT}
    while waiting:
        spend()
        for number in waiting.pop().read:
            if number not in seen:
                seen.add(number)
                yield number
                if isinstance(term := terms[number], Applied):
                    waiting += term.arguments


def _member(
    sides: Sequence[Entry], terms: GraphTerms, state: str, start: int
) -> Representation | SmoothSystem:
    """The field of the member of a batch whose states are the input's coordinates from start."""
    n = len(sides)
    places = {CONSTANT: 0} | {terms.number(state, start + j): 1 + j for j in range(n)}
    try:
        return _network(sides, terms, places)
    except OutsideFamily as fault:
        return _system(sides, terms, places, str(fault))


def _system(
    sides: Sequence[Entry], terms: GraphTerms, places: dict[int, int], outside: str
) -> SmoothSystem:
    """With a definition for each term that the sides depend on."""
    states = numbered("x", len(sides))
    trees = {number: named(states[j - 1]) if j else None for number, j in places.items()}
    definitions: dict[str, Node] = {}

    def tree(x: Entry) -> Node:
        read = sorted(x.read, key=lambda number: (number == CONSTANT, number))
        value = weighted_sum((x.terms[number], trees[number]) for number in read)
        silent = [
            Node("mul", (tree_of(ZERO), t)) for k in read if not x.terms[k] and (t := trees[k])
        ]
        return Node("add", (value, *silent)) if silent else value

    for k, number in enumerate(sorted(set(_used(sides, terms)) - places.keys()), 1):
        if isinstance(term := terms[number], Coordinate):
            raise _Mixed
        definitions[f"h{k}"] = Node(term.function, tuple(map(tree, term.arguments)))
        trees[number] = named(f"h{k}")
    return SmoothSystem.of(states, map(tree, sides), definitions, outside=outside)


def _network(sides: Sequence[Entry], terms: GraphTerms, places: dict[int, int]) -> Representation:
    n = len(sides)
    units: dict[int, Unit] = {}
    faults: dict[int, Exception] = {}
    for number in sorted(set().union(*(side.terms for side in sides)) - places.keys()):
        spend()
        try:
            units[n + 1 + number] = _unit(terms[number], terms, places)
        except (BadInput, _Mixed) as fault:
            faults[number] = fault
    # A term with the coefficient 0 stays if it can be a unit, and may go if it is always defined.
    read = {number for side in sides for number in side.read} if faults else set()
    for number, reason in faults.items():
        if number in read:
            raise reason
    places = places | {number - n - 1: number for number in units}
    return assembled([_renumbered(side, places) for side in sides], units)


def _unit(term: Coordinate | Applied, terms: GraphTerms, places: dict[int, int]) -> Unit:
    if isinstance(term, Coordinate):
        raise _Mixed
    if term.function not in BY_FUNCTION:
        what = _OUTSIDE.get(term.function, "is applied to a value that depends on the state")
        raise OutsideFamily(f"{term.node} {what}, which is outside the family")
    others = [terms[number] for number in term.argument.read if number not in places]
    if any(isinstance(other, Applied) for other in others):
        raise OutsideFamily(f"{term.node} is a second nonlinear layer, and an A-NDS has one")
    if others:
        raise _Mixed
    return Unit(term.function, _renumbered(term.argument, places), term.is_bare)


def _renumbered(x: Entry, places: dict[int, int]) -> Combination:
    spend()
    return {places[number]: c for number, c in x.terms.items() if number in places}
