"""A short cut for many units in few states: a few of them fix the change, and the rest test it."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import count, islice

from ...exact.codes import Code, codes
from ...exact.linear import matrix_product
from ...exact.pacing import batches, paced
from ...exact.real import Scalar
from ...exact.vectors import negated, scaled_rows
from ...model.change import Change
from ...runtime.errors import OutOfTime, Undecided
from ..operations import sign_class
from .form import FieldNormalForm, Pairs, quick_key, signed_rows
from .rows import are_equal, dots
from .search import Found, MatchingSearch

_ANCHORS_PER_STATE = 4
"""On average. That is enough for them to span nearly always."""
_COST_OF_A_UNIT = 40
"""For ``batches``: some hundred units at a time, so that no long list of products is kept."""


def by_anchors(
    first: FieldNormalForm, second: FieldNormalForm, s: Scalar
) -> Found | MatchingSearch | None:
    """A change, or a search on a few units that has failed and so refutes. None proves nothing."""
    # Samples of k units from each form have about k²/r in common.
    size, rng = math.isqrt(_ANCHORS_PER_STATE * first.n * first.r), random.Random(0)
    if 2 * size >= first.r:
        return None
    ours, theirs = (rng.sample(range(1, first.r + 1), size) for _ in range(2))
    units, partners = map(_unique, _loop_gains(first.only(ours), second.only(theirs), s))
    shared = [gain for gain in units if gain in partners]
    anchors = [ours[units[gain]] for gain in shared]
    few = first.only(anchors), second.only([theirs[partners[gain]] for gain in shared])
    try:
        if anchors and (found := MatchingSearch(*few, s, briefly=True).extend({})):
            pairs = matched_by(found.change, first, second)
            if isinstance(pairs, dict):
                return Found(found.change, pairs)
            anchors.append(pairs)
        return _refutation(first, second, s, anchors or ours[:1])
    except OutOfTime:
        raise
    except Undecided:
        return None


def matched_by(change: Change, first: FieldNormalForm, second: FieldNormalForm) -> Pairs | int:
    """The matching under which a change takes each unit to one of the second form.

    If there is none, a unit of the first form that has no partner.
    """
    t = change.lifted
    pulled_back = (
        tuple(row) for rows in batches(second.a, _COST_OF_A_UNIT) for row in matrix_product(rows, t)
    )
    rows = codes([*map(tuple, first.a), *pulled_back])
    partners = _partners(rows[: first.r], rows[first.r :])
    if first.g.reflection is None:
        partners = [max(k, 0) for k in partners]
    if 0 in partners:
        return partners.index(0) + 1
    for batch in batches(range(first.r), _COST_OF_A_UNIT):
        start, end = batch[0], batch[-1] + 1
        ours = change.carried_columns(first.w[start:end])
        theirs = signed_rows(second.w, partners[start:end])
        if not are_equal(ours, theirs):
            pairs = enumerate(zip(ours, theirs, strict=True), start + 1)
            return next(j for j, (x, y) in pairs if not are_equal([x], [y]))
    return dict(enumerate(partners, 1))


def _refutation(
    first: FieldNormalForm, second: FieldNormalForm, s: Scalar, suspects: list[int]
) -> MatchingSearch | None:
    """A failed search on all units that have the loop gains of these units of the first form.

    A change must match those among themselves. Without refinement, the colours of the search
    come from those units alone, so its tree also holds for the whole forms.
    """
    gains = _loop_gains(first, second, s)
    wanted = {gains[0][j - 1] for j in suspects}
    numerators = {x.numerator for x in wanted}  # far quicker to hash than rationals
    ours, theirs = (
        [j for j, x in enumerate(paced(side, 4), 1) if x.numerator in numerators and x in wanted]
        for side in gains
    )
    if not len(theirs) <= len(ours) <= 2 * len(suspects):
        return None
    # Any other units fill the gap. The search then stops at a gain that the second form lacks.
    others = (k for k, x in enumerate(gains[1], 1) if x not in wanted)
    theirs += islice(others, len(ours) - len(theirs))
    search = MatchingSearch(first.only(ours), second.only(theirs), s, briefly=True)
    return None if search.extend({}) or search.attempt.colouring.refines else search


def _loop_gains(first: FieldNormalForm, second: FieldNormalForm, s: Scalar) -> tuple[Code, Code]:
    """Labels for s·a_j·w_j in the first form, and a_k·w_k in the second."""
    [ours] = scaled_rows([dots(first.slopes, first.w)], s)
    [gains] = codes([(*ours, *dots(second.slopes, second.w))])
    return gains[: first.r], gains[first.r :]


def _partners(ours: Sequence[Code], theirs: Sequence[Code]) -> list[int]:
    """For each of our rows, the signed place of the row that is equal or opposite to it, or 0."""
    key: Callable[[Code], Code]
    for key in (quick_key, lambda row: sign_class(row)[0]):
        places = dict(zip(map(key, paced(theirs, cost=10)), count(1)))
        if len(places) == len(theirs):
            break
    partners = []
    for row in paced(ours, cost=10):
        k = places.get(key(row), 0)
        partners.append(k if row == theirs[k - 1] else -k if negated(row) == theirs[k - 1] else 0)
    return partners


def _unique(labels: Code) -> dict[Hashable, int]:
    """The place of each label that occurs once."""
    times = Counter(labels)
    return {label: j for j, label in enumerate(labels) if times[label] == 1}
