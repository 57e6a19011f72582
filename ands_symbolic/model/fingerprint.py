"""A short name for a model, by which a claim about a long one can be matched to its file."""

from __future__ import annotations

import hashlib

from ..exact.pacing import paced
from ..exact.reading import Matrix
from ..exact.real import Real
from ..exact.writing import text
from .pair import Pair
from .representation import Representation

_HEX_DIGITS = 32
"""128 bits, so that nobody can make two models with one fingerprint."""


def fingerprint(model: Representation | Pair) -> str:
    """The start of the SHA-256 of the states, the activation and every entry, exactly.

    It is the same in every file format. Assumptions are left out, since a claim states them.

    >>> fingerprint(Representation([[0, "1/2"]])) == fingerprint(Representation([[0, 0.5]]))
    True
    """
    mu = model.network if isinstance(model, Pair) else model
    matrices: dict[str, Matrix] = {"L": mu.linear, "w": mu.w, "A": mu.a}
    if isinstance(model, Pair):
        matrices |= {"h": (model.h,)} if model.a is None else {"start": model.a}
    digest = hashlib.sha256(f"{mu.activation};{','.join(model.states)}".encode())
    for name, rows in matrices.items():
        digest.update(f"\n{name}".encode())
        for row in paced(rows, cost=mu.n):
            entries = [f"{j}:{text(x) if type(x) is Real else x}" for j, x in enumerate(row) if x]
            digest.update(f"\n{len(row)};{';'.join(entries)}".encode())
    return digest.hexdigest()[:_HEX_DIGITS]


def text_fingerprint(written: str) -> str:
    """The same for anything else that is too long for a claim, from its full text."""
    return hashlib.sha256(written.encode()).hexdigest()[:_HEX_DIGITS]
