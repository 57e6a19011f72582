"""Changes of coordinates and time, and those that keep a model."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...exact.conditions import Condition
from ...exact.linear import adjugate_and_determinant
from ...exact.real import ONE, parameters, parameters_in
from ...exact.vectors import Vector
from ...model.change import Change
from ...model.pair import as_representation
from ...runtime.errors import BadInput, Undecided
from ..scope import TermValue
from ..values import Members
from .algebra import entries, rows

if TYPE_CHECKING:
    from ...algebra.coordinates.symmetries import ModelSymmetries

MAX_LISTED_ENTRIES = 200_000
"""Of the matrices of a group that is listed: enough for the 3,840 of five uncoupled units."""


def change(P: Any = None, q: Any = None, s: Any = ONE, n: int | None = None) -> TermValue:
    """With letters, it is defined where P is invertible and s is positive."""
    speed = entries(s, 1, "s")[0]
    domain = [Condition(speed, ">")] if parameters(speed) else []
    if P is not None:
        matrix = rows(P)
        if not matrix or any(len(row) != len(matrix) for row in matrix):
            raise BadInput("P must be a number or a square matrix, as in ((0, 1), (1, 0))")
        if parameters_in(itertools.chain(*matrix)):
            size = adjugate_and_determinant(matrix)[1]
            domain += [Condition(size, "!=")] if parameters(size) else []
        P = matrix if matrix[1:] or (q is None and n is None) else matrix[0][0]
    found = Change(P, None if q is None else entries(q, what="q"), speed, n=n, assume=domain)
    return TermValue(found, found.assumptions)


def apply(change: Change, model: Any) -> Any:
    mu = as_representation(model)
    if clash := set(change.parameters).intersection(mu.states):
        raise Undecided(f"{min(clash)} is a state of the model, so no change may depend on it")
    return mu.transformed(change)


def transformed(model: Any, **parts: Any) -> TermValue:
    found = change(**parts, n=as_representation(model).n)
    return TermValue(apply(found.value, model), found.domain)


def compose(factors: Sequence[Change]) -> Change:
    return functools.reduce(operator.mul, factors)


def image(change: Change, x: Any) -> Vector:
    return change.at(entries(x, change.n))


def all_symmetries(found: ModelSymmetries) -> Members:
    """Of a large or infinite group only some are listed, which may still refute a claim on all."""
    if found.status != "proved":
        raise Undecided(found.reason)
    size = found.order if found.is_finite else None
    if size is not None and size * found.model.n**2 <= MAX_LISTED_ENTRIES:
        return Members(tuple(found), size=size)
    return Members(
        found.examples(),
        complete=False,
        doubt="there are too many symmetries to list",
        size=size,
        is_infinite=size is None,
        contains=found.__contains__,
    )
