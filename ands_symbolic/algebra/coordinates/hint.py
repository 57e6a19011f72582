"""For two models with different fields: a change between them, if one is cheap to find."""

from __future__ import annotations

from itertools import chain

from ...exact.real import Real
from ...model.change import COORDINATES, TIME
from ...model.representation import Representation
from ...runtime.budget import Budget, step_limit
from ...runtime.errors import OutOfTime, Undecided
from .comparison import up_to_coordinates, up_to_time
from .form import normal_form
from .search import Found

_MOST_STATES, _MOST_ENTRIES, _MOST_BITS, _MOST_STEPS = 16, 5_000, 1_000_000, 5_000
"""Limits on each model's size and on the steps of arithmetic with irrational numbers, under which
a search takes some hundredths of a second. None is a time, so every machine says the same."""


def cheap_change(
    mu: Representation, nu: Representation, aligned: Representation
) -> tuple[str, ...] | None:
    """What a change between them alters. ``aligned`` is ``nu`` in the states of ``mu``.

    None proves nothing.
    """
    if not (_is_small(mu) and _is_small(nu)):
        return None
    try:
        with Budget(None).enforced(), step_limit(_MOST_STEPS, "the search is not cheap"):
            first, second = normal_form(mu), normal_form(nu)
            if first.r != second.r or (first.r and first.g is not second.g):
                return None
            timed = up_to_time(mu, first, second if aligned is nu else normal_form(aligned))
            if isinstance(timed, Found):
                return (TIME,)
            found = up_to_coordinates(mu, first, second, timed=True, briefly=True)
    except OutOfTime:  # of a caller's limit
        raise
    except Undecided:
        return None
    if not isinstance(found, Found):
        return None
    return (COORDINATES,) if found.change.speed == 1 else (COORDINATES, TIME)


def _is_small(mu: Representation) -> bool:
    if mu.parameters or mu.n > _MOST_STATES or mu.n * (mu.n + mu.r) > _MOST_ENTRIES:
        return False
    rationals = (x for x in chain(*mu.linear, *mu.w, *mu.a) if not isinstance(x, Real))
    return (
        sum(x.numerator.bit_length() + x.denominator.bit_length() for x in rationals) <= _MOST_BITS
    )
