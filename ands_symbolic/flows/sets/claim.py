"""The claim of ``reach``, exactly as it was asked, and the witness that would refute it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...exact.decide import sign
from ...exact.real import ZERO, Scalar
from ...exact.syntax import Node
from ...exact.trees import names_of
from ...exact.vectors import Vector
from ...exact.writing import brief
from ...fields import distance
from ...model.inputs import read_formula
from ...model.result import BALL_ARITHMETIC, shortened
from ...model.system import TIME, SmoothSystem
from ...numerics.arrays import BallArray, arithmetic, hull
from ...runtime.errors import BadInput
from ...runtime.lazy import cached_property
from ..driven import DrivenProblem
from .boxes import course_of
from .carry import FOR_POINTS, Lost, carry, in_time
from .conditions import StateCondition
from .course import Course, Phase
from .requirement import Requirement, Watch
from .tube import Section

RESTS_ON = (BALL_ARITHMETIC, *distance.RESTS_ON)


class Offender(NamedTuple):
    """One trajectory, and a time at which it breaks the claim."""

    start: Vector
    """Of all the problem's states: also its unknown constants, its signals, and t."""
    switches: tuple[tuple[Scalar, Vector], ...]
    """Later times, in order, each with the values that the signals have from then on."""
    time: Scalar
    avoiding: bool
    """Whether it meets the condition to avoid. If not, it fails to end in the other."""


@dataclass(frozen=True, eq=False)
class ReachClaim:
    asked: DrivenProblem
    time: Scalar
    avoid: StateCondition | None
    end_in: StateCondition | None

    @cached_property
    def problem(self) -> DrivenProblem:
        """The one asked about, with the margins of both conditions as its last readouts."""
        model, inputs = self.asked.model, self.asked.inputs
        readouts = model.readouts if isinstance(model, SmoothSystem) else {}
        definitions = model.definitions if isinstance(model, SmoothSystem) else {}
        known = (*model.states, *readouts, *inputs, *definitions, TIME)
        margins: dict[str, Node] = {}
        for sides in (x for c in (self.avoid, self.end_in) if c for x in c.comparisons):
            greater, smaller = (read_formula(side, "the condition", known) for side in sides)
            for name in sorted(names_of(greater, smaller) - set(known)):
                listing = ", ".join(shortened([*model.states, *readouts, *inputs, TIME]))
                raise BadInput(f"the condition uses {name}; it may use {listing}")
            margin = Node("add", (greater, Node("neg", (smaller,))))
            margins[f"margin_number_{len(margins)}"] = _with_readouts(margin, readouts)
        if margins.keys() & set(known):
            raise BadInput("names that start with margin_number_ are kept for conditions")
        if known.count(TIME) > 1 and TIME in names_of(*margins.values()):
            raise BadInput("t is the time in a condition, but a name here too; rename it")
        return DrivenProblem(model, self.asked.start, inputs, margins)

    def requirement(self, until: Scalar) -> Requirement:
        """The claim in floats and balls. Before its time, only ``avoid`` is left of it."""
        stretches = self.problem.pieces(until)
        course, box = course_of(stretches, hull(self.problem.sides), self.problem.signals)
        end_in = self._watch(until, avoiding=False) if until == self.time else None
        return Requirement(course, box, self._watch(until, avoiding=True), end_in)

    def _watch(self, until: Scalar, *, avoiding: bool) -> Watch | None:
        if (condition := self.avoid if avoiding else self.end_in) is None:
            return None
        last = len(self.problem.readout_names)
        last -= len(self.end_in.comparisons) if avoiding and self.end_in else 0
        margins = [piece.readouts for piece in self.problem.pieces(until) if piece.readouts]
        return Watch.of(condition, slice(last - len(condition.comparisons), last), margins)

    def allows(self, witness: Offender) -> bool:
        """Whether its start, signals and time are among those that the claim speaks of."""
        sides, direction = self.problem.sides, sign(self.time) or 1
        ranges = [sides[k] for k in self.problem.signals]
        points = [(witness.start, sides), *((levels, ranges) for _, levels in witness.switches)]
        times = [ZERO, *(t for t, _ in witness.switches), witness.time, self.time]
        return (
            all(len(point) == len(box) for point, box in points)
            and all(
                sign(x - low) >= 0 and sign(high - x) >= 0
                for point, box in points
                for x, (low, high) in zip(point, box, strict=True)
            )
            and all(direction * sign(b - a) >= 0 for a, b in pairwise(times))
            and (witness.avoiding or sign(witness.time - self.time) == 0)
        )

    def broken_by(self, witness: Offender) -> BallArray | None:
        """The witness's state at its time, if that is proved to break the claim."""
        watch = self._watch(witness.time, avoiding=witness.avoiding)
        if watch is None or not self.allows(witness):
            return None
        try:
            end = self._end(witness)
        except Lost:
            return None
        with arithmetic():
            return end.states() if watch.shows(-1, end, holding=witness.avoiding) else None

    def _end(self, witness: Offender) -> Section:
        """A switch of the signals starts a new course, from a box around the end of the last."""
        stretches, quiet = self.problem.pieces(witness.time), np.zeros(len(witness.start))
        box, jumping = hull(tuple((x, x) for x in witness.start)), list(self.problem.signals)
        direction = sign(self.time) or 1
        now, levels = ZERO, tuple(witness.start[k] for k in jumping)
        for until, following in (*witness.switches, (witness.time, levels)):
            with arithmetic():
                values = BallArray.of_scalars(levels)
            box = box.rearranged(np.copy)
            box.mid[jumping], box.rad[jumping] = values.mid, values.rad
            phases = []
            for start, end, field, _ in stretches:
                first = start if direction * sign(start - now) > 0 else now
                last = end if direction * sign(until - end) > 0 else until
                if direction * sign(last - first) >= 0:
                    phases.append(Phase.of(field, first, last))
            leg = Course(tuple(phases), quiet)
            for step in in_time(leg, carry(leg, box, FOR_POINTS)):
                state = step.end
            with arithmetic():
                box, now, levels = state.hull(), until, following
        return Section.of_set(state, quiet)

    def statement(self, model: str = "") -> str:
        """In words. ``model`` is what stands after "trajectory"."""
        sides, signals = self.problem.sides, self.problem.signals
        written = [brief(a) if a == b else f"[{brief(a)}, {brief(b)}]" for a, b in sides]
        scope = f"{model} from {' × '.join(shortened(written[: self.problem.n]))}"
        for k in range(self.problem.n, len(sides)):
            if k != self.problem.clock:
                kind = "signal" if k in signals else "constant"
                scope += f", for any {kind} {self.problem.names[k]} in {written[k]}"
        scope += "," * (", for any" in scope)
        claims = []
        if self.avoid is not None:
            claims.append(f"avoids {self.avoid.text} from t = 0 to {brief(self.time)}")
        if self.end_in is not None:
            claims.append(f"has {self.end_in.text} at t = {brief(self.time)}")
        return f"every trajectory{scope} {', and '.join(claims)}"

    def schedules(self, witness: Offender) -> Mapping[str, list[tuple[Scalar, Scalar]]]:
        """For each signal of a witness, the times from which it has each of its values."""
        return {
            self.problem.names[k]: [
                (ZERO, witness.start[k]),
                *((time, levels[j]) for time, levels in witness.switches),
            ]
            for j, k in enumerate(self.problem.signals)
        }

    def refutation(self, witness: Offender, model: str = "") -> str:
        """In words, likewise."""
        n, names = self.problem.n, self.problem.names
        scope = f"{model} from ({', '.join(shortened(list(map(brief, witness.start[:n]))))})"
        given = [
            f"the witness's signal {names[k]}"
            if k in self.problem.signals and witness.switches
            else f"{names[k]} = {brief(witness.start[k])}"
            for k in range(n, len(names))
            if k != self.problem.clock
        ]
        scope += f" with {' and '.join(given)}" * bool(given)
        condition = self.avoid if witness.avoiding else self.end_in
        verb = "has" if witness.avoiding else "does not have"
        text = condition.text if condition else ""
        return f"the trajectory{scope} {verb} {text} at t = {brief(witness.time)}"


def _with_readouts(tree: Node, readouts: Mapping[str, Node]) -> Node:
    """With each readout's formula in place of its name."""
    if tree.op == "name" and tree.value in readouts:
        return _with_readouts(readouts[tree.value], readouts)
    return tree._replace(args=tuple(_with_readouts(arg, readouts) for arg in tree.args))
