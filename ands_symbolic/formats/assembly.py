"""From sums of terms to a representation: the last step of reading equations or a graph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

from ..exact.pacing import paced
from ..exact.real import Real, Scalar, total
from ..exact.vectors import Matrix, from_entries
from ..model.activations import BY_FUNCTION, TANH, Activation
from ..model.representation import Representation
from ..runtime.budget import spend
from ..runtime.errors import OutsideFamily

Combination: TypeAlias = "dict[int, Scalar]"
"""Coefficients by term: 0 is the constant, 1 to n are the states, and the units follow.

A term that was written stays, even if its coefficient is 0.
"""


@dataclass(slots=True)
class Unit:
    function: str
    """Its activation's name in expressions."""
    argument: Combination
    """A combination of 1 and the states."""
    visible: bool
    """Whether its argument is written as a bare state."""


def summed(
    terms: Iterable[tuple[int, Scalar]], add: Callable[[list[Scalar]], Scalar] = total
) -> Combination:
    grouped: dict[int, list[Scalar]] = {}
    for term, c in paced(terms, cost=4):
        grouped.setdefault(term, []).append(c)
    return {term: add(cs) if len(cs) > 1 else cs[0] for term, cs in grouped.items()}


def assembled(
    sides: Sequence[Combination],
    units: Mapping[int, Unit],
    add: Callable[[list[Scalar]], Scalar] = total,
) -> Representation:
    """The model with these right sides, and with the units that they use, in the given order.

    Units of different activations are all written with tanh, or refused.
    """
    n = len(sides)
    columns: dict[int, Combination] = defaultdict(dict)
    for i, side in enumerate(sides):
        spend()
        for term, c in paced(side.items(), cost=4):
            columns[term][i] = c
    used = {term: unit for term, unit in paced(units.items()) if term in columns}
    g = _common_activation({unit.function for unit in used.values()})
    # The parts of the bias, and of the weights of each visible unit.
    parts: list[list[Combination]] = [[columns[0]], *([] for _ in sides)]
    outgoing, arguments = [], []
    for term, unit in paced(used.items(), cost=n):
        if unit.function != g.function:
            offset, height, steepness = BY_FUNCTION[unit.function].tanh_form("a mixed model")
            parts[0].append(_scaled(columns[term], offset))
            outgoing.append(_scaled(columns[term], height))
            arguments.append(_scaled(unit.argument, steepness))
        elif unit.visible:
            [state] = (j for j, slope in unit.argument.items() if slope)
            parts[state].append(columns[term])
        else:
            outgoing.append(columns[term])
            arguments.append(unit.argument)
    w = [summed(chain.from_iterable(map(dict.items, some)), add) for some in parts] + outgoing
    linear = [{j - 1: c for j, c in side.items() if 0 < j <= n} for side in paced(sides, cost=n)]
    entries = chain.from_iterable(map(dict.values, paced(linear + w + arguments, cost=n)))
    return Representation.of(
        _written_out(linear, n),
        _written_out(w, n),
        _written_out(arguments, n + 1),
        activation=g.name,
        formulas=frozenset([x for x in entries if type(x) is Real]),
    )


def _common_activation(functions: set[str]) -> Activation:
    if len(functions) == 1:
        return BY_FUNCTION[min(functions)]
    if not all(BY_FUNCTION[function].in_tanh for function in functions):
        mixed = " and ".join(sorted(functions))
        raise OutsideFamily(f"an A-NDS has one activation, but this has {mixed}")
    return TANH


def _scaled(entries: Combination, factor: Scalar) -> Combination:
    return {j: x * factor for j, x in entries.items()}


def _written_out(rows: list[Combination], length: int) -> Matrix:
    return from_entries(map(dict.items, rows), length)
