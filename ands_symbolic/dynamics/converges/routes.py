"""Looks for a way to carry one piece of a box to an attractor."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...flows.limits.arrival import Approach, Itinerary
from ...flows.limits.rests import Sink
from ...flows.sets.carry import FOR_POINTS, Lost, Method, variables
from ...flows.sets.pieces import Piece, methods, part
from ...numerics.arrays import arithmetic

_MOST_STEPS = 20_000
_WIDE, _HOPELESS = 0.02, 0.75
"""Deviations, as shares of the size of the motion: one that ought to shrink, and one given up."""
_SHRINKING, _PATIENCE = 0.9, 120
"""A wide deviation must fall to this share within so many steps."""
_PADDING, _FOR_PADDED = 1e-6, Method(0, 8, tolerance=1e-2)
"""A single start is first followed as a small box, which takes a third of the steps."""
_TOLERANCE = 1e-3
"""Of a step. Only arrival matters, and errors fade as the set closes in."""


def route(approach: Approach, piece: Piece, ladder: Sequence[Method] = ()) -> Itinerary | None:
    """By the cheapest method that gets there."""
    with arithmetic():
        box = part(approach.box, piece)
    size = max(box.rad.max(), np.abs(box.mid - approach.attractor.point.mid).max(), 1e-100)
    size = max(size, np.abs(approach.attractor.point.mid).max() / 4)
    if variables(box):
        ladder = ladder or [replace(m, tolerance=_TOLERANCE) for m in methods(approach.course, box)]
        ladder = ladder if isinstance(approach.attractor, Sink) else ladder[1:] or ladder
        plans = [Itinerary(piece, method, 0.0, _MOST_STEPS) for method in ladder]
    else:
        padded = Itinerary(piece, _FOR_PADDED, _PADDING * size, _MOST_STEPS)
        plans = [padded, Itinerary(piece, FOR_POINTS, 0.0, _MOST_STEPS)]
    return next(filter(None, (_followed(approach, plan, size) for plan in plans)), None)


def _followed(approach: Approach, plan: Itinerary, size: float) -> Itinerary | None:
    mark, waited = np.inf, 0
    with suppress(Lost):
        for count, step in enumerate(approach.steps(plan)):
            if step is None:
                return plan._replace(steps=count)
            deviation = step.sweep.last.max()
            if deviation < _WIDE * size:
                mark, waited = np.inf, 0
            elif deviation < _SHRINKING * mark:
                mark, waited = deviation, 0
            waited += 1
            hopeless = deviation > size * (_HOPELESS + (plan.method.order == 0))
            if hopeless or waited > _PATIENCE or count >= plan.steps:
                break
    return None
