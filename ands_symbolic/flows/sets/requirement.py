"""Show that every trajectory from a box meets a requirement, or that one of them breaks it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...fields.field import Field
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats
from .carry import TICKS, Lost, Method, SetStep, carry, in_time
from .conditions import StateCondition
from .course import Course, SetMap
from .pieces import Piece, part
from .tube import Section

_SHORTEST, _MOST_RETAKEN = 1e-4, 400
"""Near the condition, steps may shrink to this share of the longest, this many times."""


@dataclass(frozen=True, eq=False)
class Watch:
    """A condition, and for each phase of a course a program with its margins in ``rows``."""

    condition: StateCondition
    rows: slice
    margins: tuple[SetMap, ...]

    @classmethod
    def of(cls, condition: StateCondition, rows: slice, margins: Sequence[Field]) -> Watch:
        return cls(condition, rows, tuple(map(SetMap.of, margins)))

    def shows(self, phase: int, section: Section, *, holding: bool) -> bool:
        """Whether the condition is proved to hold, or to fail, on all of a set."""
        with arithmetic():
            for sharp in (False, True):
                margins = section.values(self.margins[phase].program, sharp=sharp)[self.rows]
                margin = self.condition.margin(margins.lower() if holding else margins.upper())
                if margin > 0 if holding else margin < 0:
                    return True
        return False

    def margin(self, phase: int, states: Floats) -> Floats:
        """Roughly, at each row."""
        margins = np.asarray(self.margins[phase].floats(0.0, states.T))
        return self.condition.margin(margins[self.rows])


@dataclass(frozen=True, eq=False)
class Requirement:
    """No trajectory from the box ever meets ``avoid``, and each ends in ``end_in``."""

    course: Course
    box: BallArray
    avoid: Watch | None
    end_in: Watch | None


class Proof(NamedTuple):
    """How to follow one piece of the box."""

    piece: Piece
    method: Method
    lengths: Sequence[int] = ()
    """Of its steps, in ticks."""


class Setback(NamedTuple):
    time: float
    """Until about which the piece was shown to keep to the requirement."""


def attempt(requirement: Requirement, plan: Proof) -> Proof | Setback:
    """The plan with the steps that it took, if its piece is proved to meet the requirement."""
    course, avoid, end_in = requirement.course, requirement.avoid, requirement.end_in
    with arithmetic():
        box = part(requirement.box, plan.piece)
    lengths: list[int] = []
    longest, retaken, avoided = 0, 0, True

    def too_long(step: SetStep) -> bool:
        """Whether the step may meet the condition, though its end does not. Sets ``avoided``."""
        nonlocal longest, retaken, avoided
        during = Section(step.sweep.basis, step.sweep.path, step.deviations, course.signals)
        avoided = avoid is None or avoid.shows(step.phase, during, holding=False)
        longest, retaken = max(longest, step.last - step.first), retaken + (not avoided)
        if avoid is None or avoided or retaken > _MOST_RETAKEN:
            return False
        end = Section.of_set(step.end, course.signals)
        can_shrink = step.last - step.first > longest * _SHORTEST
        return can_shrink and avoid.shows(step.phase, end, holding=False)

    try:
        for step in in_time(course, carry(course, box, plan.method, plan.lengths, too_long)):
            if not avoided:
                return Setback(course.phases[step.phase].time(step.first / TICKS))
            lengths.append(step.last - step.first)
    except Lost as lost:
        return Setback(lost.time)
    end = Section.of_set(step.end, course.signals)
    if end_in is not None and not end_in.shows(step.phase, end, holding=True):
        return Setback(course.phases[-1].time(1))
    return plan._replace(lengths=lengths)
