"""Carry a box until it is in the trap of a sink, or has passed the gate of a cycle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats, safe
from ..sets.carry import Lost, Method, SetStep, carry
from ..sets.course import Course
from ..sets.pieces import Piece, methods, part
from ..sets.tube import Section, joined
from ..sets.zonotopes import StateSet, polynomial_range
from .orbits import AttractingCycle, Gate
from .rests import Sink

Attractor: TypeAlias = Sink | AttractingCycle

_HALVINGS = 16
"""Of a step, to find the times at which a set meets a section."""
_BLURRED = 0.3
"""The share of a set's width that its deviation may have."""
_STRUNG_OUT = 4
"""A set this many times as long as its cut with the section is replaced by that cut."""


class Itinerary(NamedTuple):
    """How one piece of a box gets to its attractor."""

    piece: Piece
    method: Method
    padding: float
    """Added to each radius. A wider set is followed less finely, so in fewer steps."""
    steps: int


@dataclass(frozen=True, eq=False)
class Approach:
    """Of the trajectories from a box to one attractor. It can be sent to a worker."""

    course: Course
    box: BallArray
    attractor: Attractor

    def arrives(self, route: Itinerary) -> bool:
        """True proves that every trajectory from the piece tends to the attractor."""
        try:
            return any(step is None for step in islice(self.steps(route), route.steps + 1))
        except Lost:
            return False

    def steps(self, route: Itinerary) -> Iterator[SetStep | None]:
        """Each step, and then None if the piece has arrived. It may raise ``Lost``."""
        with arithmetic():
            box = part(self.box, route.piece).widened(route.padding)
        if isinstance(self.attractor, AttractingCycle):
            yield from self._rounds(self.attractor.gate, box, route.method)
        else:
            yield from self._descent(self.attractor, box, route.method)

    def _descent(self, sink: Sink, box: BallArray, method: Method) -> Iterator[SetStep | None]:
        """The errors of units cancel in a polynomial, but not in its deviation. So a set that has
        become mostly deviation starts afresh, from a box around it."""
        steps = carry(self.course, box, method)
        while (step := next(steps, None)) is not None:
            yield step
            with arithmetic():
                arrived, hull = sink.holds(step.end), box_around(step.end)
                blurred = step.end.deviation().max() > _BLURRED * hull.rad.max()
            if arrived:
                yield None
                return
            if method.order and blurred:
                steps = self._afresh(hull, method)

    def _afresh(self, box: BallArray, method: Method) -> Iterator[SetStep]:
        """This box may have more wide sides than the first, and so afford only a lower order."""
        order = min(method.order, methods(self.course, box)[-1].order)
        degree = method.degree if order == method.order else max(order + 2, Method().degree)
        return carry(self.course, box, replace(method, order=order, degree=degree))

    def _rounds(self, gate: Gate, box: BallArray, method: Method) -> Iterator[SetStep | None]:
        """A set that was below the section and is now above it has crossed, in the steps between.

        Trajectories drift apart along a cycle for good, so the cut may start a fresh set.
        """
        rising: list[SetStep] | None = None
        steps = carry(self.course, box, method)
        while (step := next(steps, None)) is not None:
            yield step
            with arithmetic():
                hull = box_around(step.end)
                if hull[gate.j].upper() < gate.level:
                    rising = []
                    continue
                if rising is None:
                    continue
                rising.append(step)
                if not hull[gate.j].lower() > gate.level:
                    continue
                (cut, coordinates), rising = self._cut(gate, rising), None
                arrived = coordinates.norm(0) <= 1
            if arrived:
                yield None
                return
            if hull.rad.max() > _STRUNG_OUT * cut.rad.max():
                steps = self._afresh(gate.on_section(cut), method)

    def _cut(self, gate: Gate, steps: list[SetStep]) -> tuple[BallArray, BallArray]:
        """Around the points of these steps on the section: as states, and in the gate."""
        count, found = len(gate.others), []
        frame = BallArray.exact(np.vstack([np.eye(count), gate.trap.shape]))
        centre = np.insert(gate.trap.centre, gate.j, gate.level)
        for step in steps:
            for section in self._meeting(gate, step):
                velocity = self.course.phases[0].floats(0.0, section.path[:, 0])
                rows = frame @ gate.projection(velocity)
                found.append(_readouts(rows, centre, section, step))
        both = joined(found)
        return both[:count] + gate.trap.centre, both[count:]

    def _meeting(self, gate: Gate, step: SetStep) -> list[Section]:
        """Parts of the step, outside which its set is proved to miss the section."""

        def meets(first: float, last: float) -> bool:
            basis, path, z, _ = Section.of_sweep(step.sweep, first, last, self.course.signals)
            rows = slice(gate.j, gate.j + 1)
            height = polynomial_range(basis, path[rows], z.box[rows], sharp=False) - gate.level
            return not height.clearance()[0] > 0

        if not meets(0, 1):
            return []
        first, last = 0.0, 1.0
        for k in range(1, _HALVINGS + 1):
            stride = 2.0**-k
            first += stride * (first + stride < last and not meets(first, first + stride))
            last -= stride * (last - stride > first and not meets(last - stride, last))
        return [Section.of_sweep(step.sweep, first, last, self.course.signals)]


def box_around(state: StateSet) -> BallArray:
    path = state.basis.moving(state.polynomial)
    return polynomial_range(state.basis, path, state.deviation(), sharp=False)


def _readouts(rows: BallArray, centre: Floats, section: Section, step: SetStep) -> BallArray:
    """rows·(x - centre) on a part of a step, with the deviation as a zonotope and not its box."""
    basis, z = section.basis, step.deviations
    constant = np.zeros_like(section.path)
    constant[:, 0] = centre
    terms = rows @ (BallArray.exact(section.path) - constant)
    restricting = basis.rounding * np.abs(step.sweep.path).sum(1)
    error = terms.rad.sum(1) + z.bound(rows.mid) + rows.rad @ z.box + rows.magnitude() @ restricting
    return polynomial_range(basis, terms.mid, safe(error))
