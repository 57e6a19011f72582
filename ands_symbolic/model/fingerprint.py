"""A short name for a model, by which a claim about a long one can be matched to its file."""

from __future__ import annotations

import hashlib
from itertools import chain

from ..exact.pacing import batches
from ..exact.reading import Matrix
from ..exact.real import Real
from ..exact.writing import text
from .pair import Pair
from .representation import Representation
from .system import SmoothSystem

_HEX_DIGITS = 32
"""128 bits, so that nobody can make two models with one fingerprint."""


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
    for rows in batches(chain.from_iterable(matrices.values()), cost=10 * mu.n):
        entries = list(chain.from_iterable(rows))
        places.update(bytes(map(bool, entries)))
        nonzero = list(filter(None, entries))
        if Real in set(map(type, nonzero)):
            nonzero = [text(x) if isinstance(x, Real) else x for x in nonzero]
        values.update(";".join([*map(str, nonzero), ""]).encode())
    shape = [mu.activation, *model.states, str(model.r), *matrices]
    return text_fingerprint(";".join([*shape, places.hexdigest(), values.hexdigest()]))


def text_fingerprint(written: str) -> str:
    """The fingerprint of anything that is too long for a claim, from its full text."""
    return hashlib.sha256(written.encode()).hexdigest()[:_HEX_DIGITS]
