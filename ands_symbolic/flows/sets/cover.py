"""Cover a box with tubes that are nearly as tight as its sampled trajectories."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import slack
from ...runtime.budget import current
from ...runtime.errors import OutOfTime
from ...runtime.workers import Workers
from .carry import FOR_POINTS, Lost, Method
from .course import Course
from .pieces import Piece, halves, methods, part
from .survey import Sampled, blur
from .tube import Section, Tube, joined

_TIGHT = 1.1
"""A higher order is tried while the widest state is wider than this multiple of the sampled."""
_TOLERABLE, _COARSE = 0.25, 0.5
"""Excesses over the sampled half-width. Above them a piece is cut, and the answer is coarse."""
_COARSE_WITH_SIGNALS = 1.0
"""Samples try few of the ways in which a signal can vary, so they say less."""
_WORTHWHILE, _HARMLESS = 0.9, 1.1
"""A cut must bring the excess down to the first share, or the piece is left as it is. A coarse
piece may rest on its units' ranges, and gain only after several cuts, so it gets the second."""
_HOPELESS = 4
"""A piece is given up when its deviation is this many times the widest that was sampled."""
_LEAST_INFLUENCE = 1 / 12
"""Cutting gains nothing unless one side causes this share of the width."""
_REFINING = 0.8
"""Of the time. The rest is kept for any enclosure at all, if some piece is still lost."""


@dataclass(frozen=True, eq=False)
class Cover:
    tubes: list[Tube]
    """Every trajectory is in one of them, or between the two if they are those of corners."""
    coarse: bool
    """Whether the end is not shown to be nearly as narrow as sampled trajectories."""


class _Tried(NamedTuple):
    piece: Piece
    tube: Tube | None
    excess: float
    ratio: float = math.inf
    """Of its largest width to the largest that was sampled from the whole box."""


def covered(
    course: Course,
    box: BallArray,
    most_pieces: int,
    workers: Workers,
    ladder: Sequence[Method] = (),
) -> Cover:
    """Raise the order along ``ladder``, and then cut, until the end is tight.

    When pieces or time run out, the best cover so far is returned. If there is none, ``Lost`` or
    ``OutOfTime`` is raised.
    """
    ladder = ladder or methods(course, box)
    allowed = _COARSE_WITH_SIGNALS if course.signals.any() else _COARSE
    survey, best = None, [_Tried((), None, math.inf)]
    with suppress(OutOfTime), current().share(_REFINING).enforced():
        if (survey := Sampled.of(course, box)) is not None:
            for method in ladder:
                found = _tried(course, box, survey, method, ())
                best[0] = min(best[0], found, key=lambda tried: tried.excess)
                if found.excess <= _TOLERABLE and found.ratio <= _TIGHT:
                    break
            if survey.influence.max() > _LEAST_INFLUENCE * survey.influence.sum():
                task = functools.partial(_cheapest, course, box, survey, ladder)
                _cut(best, task, survey, most_pieces, workers, allowed)
    tubes = [tried.tube for tried in best if tried.tube is not None]
    if len(tubes) == len(best):
        return Cover(tubes, max(tried.excess for tried in best) > allowed)
    # Units whose arguments get wide are then bounded by their ranges alone.
    return Cover([Tube.of(course, box, ladder[0])], coarse=True)


def between_corners(course: Course, box: BallArray) -> Cover:
    """The tubes of the lowest and the highest corner. They bound a flow that keeps order."""
    with arithmetic():
        # The box was rounded outward. These balls also hold the corners that were asked for.
        rounding = slack(16) * box.magnitude()
        corners = [BallArray(corner, rounding) for corner in (box.lower(), box.upper())]
        tubes = [Tube.of(course, corner, FOR_POINTS) for corner in corners]
        ends = [tube.end.hull() for tube in tubes]
        whole = joined(ends)
    # A corner on the edge of a basin leaves its own place in doubt.
    allowed = _COARSE / 4 * whole.rad.max() + blur(whole.mid, box.rad.max())
    return Cover(tubes, coarse=not all(end.rad.max() <= allowed for end in ends))


def _cut(
    best: list[_Tried],
    task: functools.partial[_Tried],
    survey: Sampled,
    most_pieces: int,
    workers: Workers,
    coarse: float,
) -> None:
    """Replace loose pieces by their halves, the loosest first. ``best`` always covers the box."""
    settled: set[Piece] = set()
    while len(best) < most_pieces:
        loose = [t for t in best if t.excess > _TOLERABLE and t.piece not in settled]
        loose = sorted(loose, key=lambda tried: -tried.excess)[: most_pieces - len(best)]
        if not loose:
            return
        parts = [(p, t.tube is None) for t in loose for p in halves(t.piece, survey.influence)]
        results = workers.map(task, parts)
        for parent in loose:
            children = next(results), next(results)
            worst = max(child.excess for child in children)
            share = _HARMLESS if parent.excess > coarse else _WORTHWHILE
            if parent.tube is not None and not worst < share * parent.excess:
                settled.add(parent.piece)
                continue
            best[:] = [tried for tried in best if tried is not parent] + list(children)
            current().report(len(best) / most_pieces)


def _cheapest(
    course: Course,
    box: BallArray,
    survey: Sampled,
    ladder: Sequence[Method],
    half: tuple[Piece, bool],
) -> _Tried:
    """By the first method if that is enough, and else by the last. ``half`` is a piece, and
    whether the one that it was cut from was lost. The first method is then not worth a try."""
    piece, was_lost = half
    found = _tried(course, box, survey, ladder[-1 if was_lost else 0], piece)
    if found.excess <= _TOLERABLE or len(ladder) == 1 or was_lost:
        return found
    return min(found, _tried(course, box, survey, ladder[-1], piece), key=lambda t: t.excess)


def _tried(course: Course, box: BallArray, survey: Sampled, method: Method, piece: Piece) -> _Tried:
    widest = _HOPELESS * survey.widest + 1e-6 * (1 + np.abs(box.mid).max())
    try:
        with arithmetic():
            start = part(box, piece)
        tube = Tube.of(course, start, method, widest)
    except Lost:
        return _Tried(piece, None, math.inf)
    with arithmetic():
        last = Section.of_set(tube.end, course.signals)
        readouts = [last.values(r.program) for r in course.readouts[-1:]]
        end = BallArray.joined([last.states(), *readouts])
        return _Tried(piece, tube, survey.excess(end), survey.ratio(end))
