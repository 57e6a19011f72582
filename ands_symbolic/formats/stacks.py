"""A stack of affine maps and entrywise functions, as a smooth system."""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.syntax import Node
from ..exact.trees import named, substituted, weighted_sum
from ..exact.vectors import Matrix
from ..model.parameters import unused_names
from ..model.representation import Representation
from ..model.system import SmoothSystem


def stacked_system(
    leak: Representation, maps: Sequence[Matrix | None], functions: Sequence[Node], outside: str
) -> SmoothSystem:
    """x' = L x + maps[-1](... functions[0](maps[0](x))), with the states and L of ``leak``.

    A map has its bias first, and None is the identity. Each function is a formula in u.
    """
    states = list(map(named, leak.states))
    values, definitions = states, dict[str, Node]()
    for depth, (rows, function) in enumerate(zip(maps, functions, strict=False), 1):
        arguments = _mapped(rows, values)
        names = unused_names(f"h{depth}_", len(arguments), (*leak.states, *leak.parameters))
        units = (substituted(function, {"u": u}) for u in arguments)
        definitions.update(zip(names, units, strict=True))
        values = list(map(named, names))
    sides = [
        Node("add", (weighted_sum(zip(row, states, strict=True)), side)) if any(row) else side
        for row, side in zip(leak.linear, _mapped(maps[-1], values), strict=True)
    ]
    return SmoothSystem.of(
        leak.states, sides, definitions, assumptions=leak.assumptions, outside=outside
    )


def _mapped(rows: Matrix | None, values: list[Node]) -> list[Node]:
    if rows is None:
        return values
    return [weighted_sum([*zip(row[1:], values, strict=True), (row[0], None)]) for row in rows]
