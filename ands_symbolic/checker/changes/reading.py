"""A change in a certificate: read, and confirmed to be one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...exact.conditions import Condition
from ...exact.decide import sign
from ...exact.linear import rank
from ...exact.pacing import paced
from ...exact.reading import Reader
from ...exact.real import ONE, ZERO, Scalar
from ...exact.regions import meet
from ...exact.vectors import Matrix
from ...model.change import Change
from ..cases import CaseSplit
from ..claim import confirm, field
from .forms import is_nought

_ALL_VALUES = {"verdict": "proved", "cases": [{"values": {}, "zero": [], "unless": []}]}


def read_change(
    entry: Any, n: int, names: Iterable[str] = (), assumptions: Iterable[Condition] = ()
) -> tuple[Change, tuple[str, ...]]:
    """A change that is defined, with P invertible and s > 0, for all values of the named
    parameters that satisfy the assumptions; and what that rests on."""
    reader = Reader(declared=tuple(names))
    P, q = reader.matrix(field(entry, "P", list), "P"), reader.vector(field(entry, "q", list), "q")
    s = reader.scalar(field(entry, "s", str), "s")
    confirm({len(P), len(q), *map(len, P)} == {n}, f"the change is not one of {n} states")
    change = Change.of(P, q, s)
    if not change.parameters and not reader.domain:
        confirm(sign(s) > 0, "s is not positive")
        confirm(rank(P) == n, "P is singular")
        return change, ()
    confirm(set(change.parameters) <= set(names), "the change has a parameter of its own")
    split = CaseSplit(_ALL_VALUES, assumptions)
    (everywhere,) = split.cases
    everywhere.confirm_always(meet(reader.domain), "the change is undefined at some values")
    everywhere.confirm_always(Condition(s, ">"), "s is not always positive")
    everywhere.confirm_nonzero([determinant(P)], "P is singular at some values")
    return change, split.rests_on


def determinant(matrix: Matrix) -> Scalar:
    """Up to sign. Bareiss' divisions are exact, so the formula holds wherever the entries do."""
    rows, last = list(map(list, matrix)), ONE
    for _ in paced(matrix):
        k = next((k for k, row in enumerate(rows) if not is_nought(row[0])), None)
        if k is None:
            return ZERO
        pivot, *lead = rows.pop(k)
        rows = [
            [(pivot * x - first * y) / last for x, y in zip(rest, lead, strict=True)]
            for first, *rest in rows
        ]
        last = pivot
    return last
