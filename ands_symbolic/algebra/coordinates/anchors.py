"""A short cut for many units in few states: a few of them fix the change, and the rest test it."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import count

from ...exact.codes import Code, codes
from ...exact.linear import matrix_product
from ...exact.pacing import batches, paced
from ...exact.real import ONE, ZERO, Scalar
from ...model.change import Change
from ...runtime.errors import OutOfTime, Undecided
from ..group import negated
from ..operations import sign_class
from .form import FieldNormalForm, Pairs, signed_rows
from .rows import are_equal, dots, scaled
from .search import Found, MatchingSearch

_ANCHORS_PER_STATE = 4
"""On average. That is enough for them to span nearly always."""
_COST_OF_A_UNIT = 40
"""For ``batches``: some hundred units at a time, so that no long list of products is kept."""


def by_anchors(first: FieldNormalForm, second: FieldNormalForm, s: Scalar) -> Found | None:
    """The change that fits a few units with loop gains of their own, if it fits all units.

    None proves nothing.
    """
    # Samples of k units from each form have about k²/r in common.
    size, rng = math.isqrt(_ANCHORS_PER_STATE * first.n * first.r), random.Random(0)
    if 2 * size >= first.r:
        return None
    ours, theirs = (f.only(rng.sample(range(1, f.r + 1), size)) for f in (first, second))
    [gains] = codes([(*dots(scaled(ours.slopes, s), ours.w), *dots(theirs.slopes, theirs.w))])
    units, partners = _unique(gains[:size]), _unique(gains[size:])
    if not (shared := [gain for gain in units if gain in partners]):
        return None
    few = ours.only([units[gain] for gain in shared])
    try:
        found = MatchingSearch(
            few, theirs.only([partners[x] for x in shared]), s, brief=True
        ).extend({})
    except OutOfTime:
        raise
    except Undecided:
        return None
    if found is None or (pairs := matched_by(found.change, first, second)) is None:
        return None
    return Found(found.change, pairs)


def matched_by(change: Change, first: FieldNormalForm, second: FieldNormalForm) -> Pairs | None:
    """The matching under which a change takes each unit to one of the second form, or None."""
    lower = [(c, *row) for c, row in zip(change.shift, change.matrix, strict=True)]
    t = [(ONE,) + (ZERO,) * first.n, *lower]
    pulled_back = (
        tuple(row) for rows in batches(second.a, _COST_OF_A_UNIT) for row in matrix_product(rows, t)
    )
    rows = codes([*map(tuple, first.a), *pulled_back])
    partners = _partners(rows[: first.r], rows[first.r :])
    if 0 in partners or (first.g.reflection is None and min(partners, default=0) < 0):
        return None
    for batch in batches(zip(first.w, partners, strict=True), _COST_OF_A_UNIT):
        weights, some = zip(*batch, strict=True)
        if not are_equal(change.carried_columns(weights), signed_rows(second.w, some)):
            return None
    return dict(enumerate(partners, 1))


def _partners(ours: Sequence[Code], theirs: Sequence[Code]) -> list[int]:
    """For each of our rows, the signed place of the row that is equal or opposite to it, or 0."""
    key: Callable[[Code], Hashable]
    # Hashing a rational is slow, and one entry usually tells the rows apart.
    for key in (lambda row: abs(row[-1]), lambda row: sign_class(row)[0]):
        places = dict(zip(map(key, paced(theirs, cost=10)), count(1)))
        if len(places) == len(theirs):
            break
    partners = []
    for row in paced(ours, cost=10):
        k = places.get(key(row), 0)
        partners.append(k if row == theirs[k - 1] else -k if negated(row) == theirs[k - 1] else 0)
    return partners


def _unique(labels: Code) -> dict[Hashable, int]:
    """The place, from 1, of each label that occurs once."""
    times = Counter(labels)
    return {label: j for j, label in enumerate(labels, 1) if times[label] == 1}
