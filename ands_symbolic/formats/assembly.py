"""From sums of terms to a representation: the last step of reading equations or a graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ..exact.reading import Vector
from ..exact.real import HALF, ZERO, Scalar, total
from ..model.representation import Representation

Combination: TypeAlias = "dict[int, Scalar]"
"""Coefficients by term: 0 is the constant, 1 to n are the states, and the units follow.

A term that was written stays, even if its coefficient is 0.
"""


@dataclass(slots=True)
class Unit:
    function: str
    """``"tanh"`` or ``"sigmoid"``."""
    row: Vector
    """Its affine argument, bias first."""
    visible: bool
    """Whether its argument is written as a bare state."""


def summed(terms: Iterable[tuple[int, Scalar]]) -> Combination:
    grouped: dict[int, list[Scalar]] = {}
    for term, c in terms:
        grouped.setdefault(term, []).append(c)
    return {term: total(cs) if len(cs) > 1 else cs[0] for term, cs in grouped.items()}


def affine_row(argument: Combination, n: int) -> Vector:
    return tuple([argument.get(j, ZERO) for j in range(n + 1)])


def assembled(sides: Sequence[Combination], units: Mapping[int, Unit]) -> Representation:
    """The model with these right sides, and with the units that they use, in the given order.

    It is logistic if every unit is; otherwise σ(u) becomes 1/2 + tanh(u/2)/2.
    """
    n, used = len(sides), set().union(*sides)
    logistic = {unit.function for term, unit in units.items() if term in used} == {"sigmoid"}

    def column(term: int) -> Vector:
        return tuple([side.get(term, ZERO) for side in sides])

    biases, visible = [column(0)], [[(ZERO,) * n] for _ in sides]
    outgoing, a = [], []
    for term, unit in units.items():
        if term not in used:
            continue
        if unit.function == "sigmoid" and not logistic:
            biases.append(_halved(column(term)))
            outgoing.append(biases[-1])
            a.append(_halved(unit.row))
        elif unit.visible:
            visible[unit.row.index(1) - 1].append(column(term))
        else:
            outgoing.append(column(term))
            a.append(unit.row)
    return Representation.of(
        tuple(affine_row(side, n)[1:] for side in sides),
        (_added(biases), *map(_added, visible), *outgoing),
        tuple(a),
        activation="logistic" if logistic else "tanh",
    )


def _halved(entries: Vector) -> Vector:
    return tuple(x * HALF for x in entries)


def _added(columns: list[Vector]) -> Vector:
    return tuple(map(total, zip(*columns, strict=True)))
