"""A short name for a model, by which a claim about a long one can be matched to its file."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from itertools import chain

from ..exact.pacing import batches
from ..exact.real import Real
from ..exact.vectors import Matrix, Vector, has_sparse, nonzeros, row_cost, stored_in
from ..exact.writing import text
from .pair import Pair
from .representation import Representation
from .system import SmoothSystem

_HEX_DIGITS = 32
"""128 bits, so that nobody can make two models with one fingerprint."""
_MOST_MARKED = 5_000
"""With more states, a mark for every entry would take too long, so the places are listed."""


def fingerprint(model: Representation | Pair | SmoothSystem) -> str:
    """The start of the SHA-256 of the states, the activation and every entry, exactly.

    It is the same in every file format. Assumptions are left out, since a claim states them.

    >>> fingerprint(Representation([[0, "1/2"]])) == fingerprint(Representation([[0, 0.5]]))
    True
    """
    if isinstance(model, SmoothSystem):
        return text_fingerprint(f"{model}\nt is the time: {model.uses_time}")
    mu = model.network if isinstance(model, Pair) else model
    matrices: dict[str, Matrix] = {"L": mu.linear, "w": mu.w, "A": mu.a}
    if isinstance(model, Pair):
        matrices |= {"h": (model.h,)} if model.a is None else {"start": model.a}
    # Where entries are not 0, and what they are.
    places, values = hashlib.sha256(), hashlib.sha256()
    every_row, is_listed = list(chain.from_iterable(matrices.values())), mu.n > _MOST_MARKED
    for rows in batches(every_row, cost=10 * (row_cost(every_row) if is_listed else mu.n)):
        places.update(_listed(rows) if is_listed else _marked(rows))
        nonzero = list(filter(None, stored_in(rows)))
        if Real in set(map(type, nonzero)):
            nonzero = [text(x) if isinstance(x, Real) else x for x in nonzero]
        values.update(";".join([*map(str, nonzero), ""]).encode())
    shape = [mu.activation, *model.states, str(model.r), *matrices]
    return text_fingerprint(";".join([*shape, places.hexdigest(), values.hexdigest()]))


def _marked(rows: Sequence[Vector]) -> bytes:
    """A byte for each entry, which says whether it is 0."""
    if not has_sparse(rows):
        return bytes(map(bool, chain.from_iterable(rows)))
    marks = [bytearray(len(row)) for row in rows]
    for row, mark in zip(rows, marks, strict=True):
        for j, _ in nonzeros(row):
            mark[j] = 1
    return b"".join(marks)


def _listed(rows: Sequence[Vector]) -> bytes:
    """For each row, the places of the entries that are not 0."""
    return "".join(f"{[j for j, _ in nonzeros(row)]}" for row in rows).encode()


def text_fingerprint(written: str) -> str:
    """The fingerprint of anything that is too long for a claim, from its full text."""
    return hashlib.sha256(written.encode()).hexdigest()[:_HEX_DIGITS]
