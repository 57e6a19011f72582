"""The states of all trajectories from a box, at any times."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb

from ...exact.decide import sign
from ...exact.real import ZERO, Scalar
from ...fields.field import Field
from ...fields.of_model import program_of
from ...numerics.arrays import BallArray, arithmetic
from ...runtime.budget import current
from ...runtime.errors import Undecided
from ...runtime.workers import Workers, one_blas_thread
from .carry import Lost, TooStiff
from .course import Course, Phase, SetMap
from .cover import Cover, between_corners, covered
from .order import keeps_order
from .pieces import low_order
from .tube import joined

Stretches: TypeAlias = Sequence[tuple[Scalar, Scalar, Field, Field | None]]
"""From time 0 on: the start, the end, the field and the readouts of each phase."""


_NARROWEST, _FARTHEST = 1e-8, 1e30
"""Of a box that doubles serve well: its radius as a share of its size, and that size."""


class SetBalls(NamedTuple):
    states: list[arb]
    readouts: list[arb]
    coarse: bool


class _Followed(NamedTuple):
    course: Course
    cover: Cover


@dataclass
class BoxFlow:
    """It follows the box once to the first time that is asked for in each direction, and is made
    tight there. Earlier times are read from those steps, and a later one starts again."""

    stretches: Callable[[Scalar], Stretches]
    """Until a time."""
    box: BallArray
    signals: Sequence[int] = ()
    """The sides of the box that are ranges of unknown signals."""
    most_pieces: int = 32
    order: int | None = None
    """The highest order, if it is not to be chosen."""
    executor: Executor | None = None
    lift: Field | None = None
    """From a point of the box to its start, if that has more states."""
    _kept: dict[bool, _Followed] = field(default_factory=dict, init=False)

    def between(self, first: Scalar, last: Scalar) -> SetBalls:
        """Balls for all times between these two, which may be equal or in either order."""
        if sign(first) * sign(last) < 0:
            spans = [(ZERO, first), (ZERO, last)]
        else:
            near_first = sign((last - first) * (last + first)) >= 0
            spans = [(first, last) if near_first else (last, first)]
        states, readouts, coarse = [], [], False
        for near, far in spans:
            try:
                course, cover = self._followed(far)
            except TooStiff as stiff:  # no time limit has passed
                raise Undecided(str(stiff)) from None
            coarse |= cover.coarse
            with current().overtime().enforced(), arithmetic():
                for tube in cover.tubes:
                    for phase, section in tube.sections(course, near, far):
                        states.append(section.states())
                        if course.readouts:
                            readouts.append(section.values(course.readouts[phase].program))
        return SetBalls(_balls(states), _balls(readouts) if readouts else [], coarse)

    def _followed(self, time: Scalar) -> _Followed:
        backward = sign(time) < 0
        kept = self._kept.get(backward)
        if kept and sign(kept.course.phases[-1].end - time) != (1 if backward else -1):
            return kept
        stretches = self.stretches(time)
        course, box = course_of(stretches, self.box, self.signals)
        readouts = tuple(SetMap.of(r) for *_, r in stretches if r is not None)
        course = replace(course, readouts=readouts)
        if self.lift is not None:
            course = replace(course, signals=np.zeros(stretches[0][2].n), lift=SetMap.of(self.lift))
        cover = None
        with one_blas_thread(), Workers(self.executor) as workers:
            ordered = (keeps_order(program_of(f), backward=backward) for _, _, f, _ in stretches)
            if not (readouts or self.signals or self.lift) and all(ordered):
                with suppress(Lost):
                    cover = between_corners(course, box)
            ladder = [] if self.order is None else [low_order(course, box, self.order)]
            cover = cover or covered(course, box, self.most_pieces, workers, ladder)
        found = _Followed(course, cover)
        self._kept.setdefault(backward, found)
        return found


def needs_more_digits(box: Sequence[arb]) -> bool:
    """Whether a box is so narrow, or so far out, that double precision would blur it."""
    size = reduce(arb.max, (abs(side.mid()) for side in box), arb(1))
    return size > _FARTHEST or all(side.rad() < _NARROWEST * size for side in box)


def course_of(
    stretches: Stretches, box: BallArray, signals: Sequence[int]
) -> tuple[Course, BallArray]:
    """The course, and the box of its starts, in which each signal is at the middle of its range."""
    phases = tuple(Phase.of(field, start, end) for start, end, field, _ in stretches)
    jumps = np.isin(np.arange(len(box)), list(signals))
    starts = BallArray(box.mid, np.where(jumps, 0.0, box.rad))
    return Course(phases, np.where(jumps, box.rad, 0.0)), starts


def _balls(boxes: list[BallArray]) -> list[arb]:
    with arithmetic():
        box = joined(boxes)
        if not np.isfinite(box.magnitude()).all():
            raise Undecided("a readout may be undefined somewhere on the set; give a smaller box")
        return list(map(arb, box.mid.tolist(), box.rad.tolist()))
