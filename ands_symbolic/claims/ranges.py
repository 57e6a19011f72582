"""Inequalities on a bounded range of their letters, by halving it until balls decide them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from flint import arb
from gmpy2 import mpq

from ..exact.balls import ball_sign, enclose, precision
from ..exact.conditions import Condition
from ..exact.functions import derivative
from ..exact.limits import FINE_BITS
from ..exact.real import Scalar, all_atoms, parameter, parameters
from ..exact.regions import Region, replaced, required
from ..runtime.budget import spend
from .scope import letters_in

_MOST_BOXES = 4000
_MOST_HALVINGS = 40
"""Of one letter's range. An inequality that is tight somewhere is never decided by balls."""


def is_excluded(region: Region, context: Region) -> bool:
    """Whether balls prove that the region has no point in the box that ``context`` requires."""
    with precision(FINE_BITS):
        box = _box(context, letters_in(region))
        if not box:
            return False
        waiting = [(box, 0)]
        for _ in range(_MOST_BOXES):
            box, halvings = waiting.pop()
            if replaced(region, partial(_on, box=box)) is not False:
                if halvings >= _MOST_HALVINGS * len(box):
                    return False
                name = sorted(box)[halvings % len(box)]
                x = box[name]
                halves = (x.lower().union(x.mid()), x.mid().union(x.upper()))
                waiting += [({**box, name: half}, halvings + 1) for half in halves]
            if not waiting:
                return True
    return False


def _box(context: Region, letters: frozenset[str]) -> dict[str, arb] | None:
    """A ball for each letter, if each has a number below it and one above."""
    ends: dict[tuple[str, bool], Scalar] = {}
    for condition in required(context):
        x = condition.value
        if condition.relation in (">", ">=") and len(parameters(x)) == 1:
            [name] = parameters(x)
            is_plain = all(a.kind == "parameter" or not a.parameters for a in all_atoms(x))
            if is_plain and isinstance(slope := derivative(x, name), mpq) and slope:
                ends[name, slope > 0] = parameter(name) - x / slope
    if not all((name, side) in ends for name in letters for side in (True, False)):
        return None
    return {x: enclose(ends[x, True]).union(enclose(ends[x, False])) for x in letters}


def _on(condition: Condition, box: Mapping[str, arb]) -> Region:
    """True or False if it is so on the whole box, and otherwise itself."""
    spend()
    ball = enclose(condition.value, box)
    side = ball_sign(ball) if ball.is_finite() else None
    return Condition(mpq(side), condition.relation).holds() if side else condition
