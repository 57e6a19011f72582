"""Rows of scalars as dictionary keys."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeAlias

from .decide import representatives
from .pacing import paced
from .real import ONE, ZERO, Real, Scalar
from .surds import are_surds
from .vectors import mapped, stored_in

Code: TypeAlias = tuple[Any, ...]


def codes(rows: Sequence[tuple[Scalar, ...]], *, strict: bool = True) -> Sequence[Code]:
    """The rows with each value replaced by a rational label; rationals label themselves.

    Equal labels mean equal values, and opposite labels opposite values; 0 and 1 keep theirs.
    If ``strict``, the converse is proved too, between values without parameters.

    >>> from ands_symbolic.exact.reading import Reader
    >>> codes(Reader().matrix([["sqrt(2) + sqrt(3)", 1], ["-sqrt(5 + 2sqrt(6))", 0]], "A"))
    [(2, 1), (-2, mpq(0,1))]
    """
    if Real not in set(map(type, stored_in(rows))):
        return rows
    values = list(dict.fromkeys(chain([ZERO, ONE], stored_in(rows))))
    opposites = [-x for x in values]
    # Surds of one value have one form, so each stands for itself.
    same = {} if are_surds(values) else representatives(values + opposites, strict=strict)
    labels: dict[Scalar, int] = {}
    for label, (x, minus_x) in enumerate(zip(values, opposites, strict=True)):
        if labels.setdefault(same.get(x, x), label) == label:
            labels.setdefault(same.get(minus_x, minus_x), -label)
    label_of = {x: labels[same[x]] for x in values} if same else labels
    return [mapped(label_of.__getitem__, row) for row in paced(rows, cost=len(rows[0]))]
