"""Rows of scalars as dictionary keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

from .decide import representatives
from .pacing import paced
from .real import ONE, UNIT, ZERO, Polynomial, Real, Scalar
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
    label = _by_form() if are_surds(stored_in(rows)) else _by_value(stored_in(rows), strict)
    return [mapped(label, row) for row in paced(rows, cost=10 * len(rows[0]))]


def _by_value(entries: Iterable[Scalar], strict: bool) -> Callable[[Scalar], int]:
    values = list(dict.fromkeys(chain([ZERO, ONE], entries)))
    opposites = [-x for x in values]
    same = representatives(values + opposites, strict=strict)
    labels: dict[Scalar, int] = {}
    for label, (x, minus_x) in enumerate(zip(values, opposites, strict=True)):
        if same[x] not in labels:
            labels[same[x]] = label
            labels.setdefault(same[minus_x], -label)
    return {x: labels[same[x]] for x in values}.__getitem__


def _by_form() -> Callable[[Scalar], int]:
    """Labels for surds other than 0. Each has one form, so no two need comparing."""
    labels = {frozenset(UNIT.items()): 1}

    def label(x: Scalar) -> int:
        terms: Polynomial = x.num if isinstance(x, Real) else {(): x}
        if terms[max(terms)] > 0:
            return labels.setdefault(frozenset(terms.items()), len(labels) + 1)
        return -labels.setdefault(frozenset([(m, -c) for m, c in terms.items()]), len(labels) + 1)

    return label
