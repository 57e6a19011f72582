"""A short cut for many units in few states: a few of them fix the change, and the rest test it."""

from __future__ import annotations

from collections import Counter

from ...exact.codes import codes
from ...exact.linear import matrix_product
from ...exact.real import ONE, ZERO, Scalar
from ...model.change import Change
from ..group import negated
from .form import NormalForm, Pairs
from .rows import are_equal, dots, scaled
from .search import Found, Search

_ANCHORS_PER_STATE = 3
"""Enough that they span, as a rule, also if some have no partner of their own."""


def by_anchors(first: NormalForm, second: NormalForm, s: Scalar) -> Found | None:
    """The change that fits a few units with loop gains of their own, if it fits all units.

    None proves nothing.
    """
    count = _ANCHORS_PER_STATE * first.n
    if first.r <= 2 * count:
        return None
    few = first.only(range(1, count + 1))
    gains = (*dots(scaled(few.slopes, s), few.w), *dots(second.slopes, second.w))
    [labels] = codes([gains])
    ours = {label: j for j, label in enumerate(labels[:count], 1)}
    hits = [(ours[label], k) for k, label in enumerate(labels[count:], 1) if label in ours]
    times = Counter(j for j, _ in hits)
    if not (anchors := [(j, k) for j, k in hits if times[j] == 1]):
        return None
    units, partners = zip(*anchors, strict=True)
    found = Search(first.only(units), second.only(partners), s).extend({})
    if found is None or (pairs := matched_by(found.change, first, second)) is None:
        return None
    return Found(found.change, pairs)


def matched_by(change: Change, first: NormalForm, second: NormalForm) -> Pairs | None:
    """The matching under which a change takes each unit to one of the second form, or None."""
    lower = [(c, *row) for c, row in zip(change.shift, change.matrix, strict=True)]
    pulled_back = matrix_product(second.a, [(ONE,) + (ZERO,) * first.n, *lower])
    rows = codes([*map(tuple, first.a), *map(tuple, pulled_back)])
    partners = {row: k for k, row in enumerate(rows[first.r :], 1)}
    pairs = {}
    for j, row in enumerate(rows[: first.r], 1):
        if not (k := partners.get(row) or -partners.get(negated(row), 0)):
            return None
        pairs[j] = k
    if first.g.reflection is None and min(pairs.values(), default=0) < 0:
        return None
    images = [second.w[k - 1] if k > 0 else negated(second.w[-k - 1]) for k in pairs.values()]
    return pairs if are_equal(change.carried_columns(first.w), images) else None
