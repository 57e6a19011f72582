"""Follow one box along a course, step by step. The choices here never decide what is true."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats
from ...runtime.budget import current, spend
from ...runtime.errors import OutOfTime, Undecided
from .course import Course, Phase
from .forms import Deviations
from .guess import guess
from .polynomials import Basis, basis
from .step import Moved, Sweep, step
from .zonotopes import StateSet

TICKS = 1 << 44
"""Of a phase. A step is a whole number of them, so floats add the steps exactly."""

_THIN = 1e-9
"""A side this much narrower than the widest is not worth a variable."""
_GENERATORS_PER_STATE, _MOST_ENTRIES = 200, 1_800_000
"""Limits on a zonotope, which has at least four generators for each state."""
_RESOLUTION = 1e-14
"""Of a state, as a share of its size: no step aims at a smaller error."""
_BESIDE_UNITS = 0.01
"""Nor at a smaller share of the error that the units add anyway."""
_HASTE = 0.02
"""Times the cube of the stride: the share by which one step's length may swell the deviation."""
_MOST_STRAIN, _MOST_GROWTH = 1.3, 2.0
"""The most that a step may be longer than we aim for, and than the step before it."""
_CAUTION, _CAUTION_AFTER_FAILURE, _RETRY_RANGE = 1.05, 1.1, (1.5, 16)
"""The next step is this much shorter than seems possible; and what a failed one is divided by."""
_RETAKEN = 3
"""Divides a step that the caller finds too long."""
_GUESS_SHARE, _GUESS_FLOOR = 1 / 64, 1 / 8
"""A guess is refined to these shares of the error that is allowed, and of the least such error."""
_NEGLIGIBLE = 1e-100
"""A side or an error, beside which nothing smaller matters."""
_DIGITS = 5
"""Binary ones of a step's ticks, which keeps certificates short."""
_WATCHED_STEPS, _HOPELESS_TIME, _HOPELESS_STEPS = 100, 10, 10**5
"""A steady pace over this many steps is given up if it needs this many times the time that is
left, and at least this many more steps."""


class TooStiff(OutOfTime):
    """The time limit is sure to pass, and there is no need to wait for that."""


class Lost(Undecided):
    """The set grew until nothing more was proved. A smaller one may get further."""

    def __init__(self, time: float) -> None:
        super().__init__(time)
        self.time = time

    def __str__(self) -> str:
        return (
            f"the set was lost at t = {self.time:.6g}: a solution may blow up or leave the "
            "field's domain there, or the box is too wide"
        )


@dataclass(frozen=True)
class Method:
    """How closely a set is followed."""

    order: int = 0
    """In the start. With 0 the set is a zonotope, which is quickest and serves any size."""
    degree: int = 5
    """In the start and the time together. It must be above the order."""
    stride: float = 0.4
    """A step's length, times the rate at which the Jacobian's sizes make a box grow."""
    tolerance: float = 1e-5
    """For the error in time of a step, as a share of the set's size."""

    def basis(self, box: BallArray) -> Basis:
        count = variables(box) if self.order else 0
        return basis(count, self.order if count else 0, self.degree)


FOR_POINTS = Method(0, 9)
"""It follows a single start about as closely as floats can."""


class SetStep(NamedTuple):
    """Of phase number ``phase``, from tick ``first`` to tick ``last``."""

    phase: int
    first: int
    last: int
    sweep: Sweep
    deviations: Deviations
    end: StateSet


def variables(box: BallArray) -> int:
    """The number of sides that are worth a variable."""
    least = np.maximum(_THIN * box.rad.max(), _RESOLUTION * np.abs(box.mid))
    return int((box.rad > np.maximum(least, _NEGLIGIBLE)).sum())


def carry(
    course: Course,
    box: BallArray,
    method: Method,
    lengths: Sequence[int] = (),
    too_long: Callable[[SetStep], bool] | None = None,
) -> Iterator[SetStep]:
    """Steps that enclose every trajectory from the box, and show that it exists; or ``Lost``.

    The steps take the given ``lengths`` in ticks, as far as those can be proved, and then choose.
    A step that the caller finds ``too_long`` is taken again, shorter.

    >>> from ands_symbolic.fields.expression import ExpressionField
    >>> from ands_symbolic.exact.real import ONE
    >>> course = Course.of(ExpressionField.read("x' = -x^2"), ONE)
    >>> *_, last = carry(course, BallArray(np.array([2.0]), np.array([0.5])), Method(6, 8))
    >>> end = last.end.hull()
    >>> end.lower().round(3), end.upper().round(3)  # 3/5 and 5/7
    (array([0.6]), array([0.714]))
    """
    state, n = StateSet.of_box(box, method.basis(box)), len(course.signals)
    if course.lift is not None:
        with arithmetic():
            state = state.mapped(course.lift.program)
    most = max(min(_GENERATORS_PER_STATE * n, _MOST_ENTRIES // n), 4 * n)
    planned, push, added = list(lengths)[::-1], np.zeros(n), 0.0
    # All that a signal can do in a step counts from the step's start, so a course needs many.
    longest = TICKS * (method.stride * len(course.phases) / 4 if course.signals.any() else 1.0)
    for number, phase in enumerate(course.phases):
        now, aim = 0, longest
        while now < TICKS:
            spend()
            ticks = min(planned[-1] if planned else _whole(min(aim, longest)), TICKS - now)
            if ticks < 1:
                raise Lost(phase.time(now / TICKS))
            with arithmetic():
                moved, strain = _attempt(
                    phase, course.signals, state, ticks, method, push, added, bool(planned)
                )
                if moved is None:
                    least, greatest = _RETRY_RANGE
                    aim = ticks / min(max(_CAUTION_AFTER_FAILURE * strain, least), greatest)
                    planned, push = [], push / 2
                    continue
                end = moved.end.reduced(most)
            taken = SetStep(number, now, now + ticks, moved.sweep, moved.deviations, end)
            if too_long is not None and too_long(taken):
                aim, planned, push = ticks / _RETAKEN, [], moved.push / _RETAKEN
                continue
            state, added = end, moved.added
            growth = 1 / max(_CAUTION * strain, 1 / _MOST_GROWTH)
            aim, push = ticks * growth, np.maximum(moved.push, push / 2) * growth
            del planned[-1:]
            yield taken
            now += ticks


def in_time(course: Course, steps: Iterator[SetStep]) -> Iterator[SetStep]:
    """These steps of ``carry``, for a caller that needs them all; or ``TooStiff``."""
    done, gained, left = 0, math.inf, current().remaining()
    for count, taken in enumerate(steps, 1):
        yield taken
        if count % _WATCHED_STEPS:
            continue
        now, remaining = taken.phase * TICKS + taken.last, current().remaining()
        rounds = (len(course.phases) * TICKS - now) / (now - done)
        if (
            gained / 2 < now - done < 2 * gained  # unlike the steps before a blow-up
            and rounds * _WATCHED_STEPS > _HOPELESS_STEPS
            and rounds * (left - remaining) > _HOPELESS_TIME * remaining
        ):
            raise TooStiff(
                f"the model seems stiff: a set of starts would need about "
                f"{rounds * _WATCHED_STEPS:.0e} steps, far more than the time limit allows; "
                "flow follows a single start in few steps"
            )
        done, gained, left = now, now - done, remaining


def _whole(ticks: float) -> int:
    spare = max(int(ticks).bit_length() - _DIGITS, 0)
    return int(ticks) >> spare << spare


def _attempt(
    phase: Phase,
    signals: Floats,
    state: StateSet,
    ticks: int,
    method: Method,
    push: Floats,
    added: float,
    forced: bool,
) -> tuple[Moved | None, float]:
    """The step if it is proved, and how many times longer it is than we aim for."""
    time = phase.duration * (ticks / TICKS)
    h, start = float(time.mid), state.polynomial
    size = (np.abs(start[:, 1:]).sum(1) + np.abs(state.generators).sum(1)).max()
    floor = _RESOLUTION * (np.abs(start[:, 0]).max() + abs(h)) + _NEGLIGIBLE
    allowed = max(method.tolerance * size, _BESIDE_UNITS * added, floor)
    accuracy = max(allowed * _GUESS_SHARE, floor * _GUESS_FLOOR)
    path, error = guess(phase.floats, state.basis, start, h, accuracy)
    jacobian = h * phase.floats.jacobian(0.0, path[:, 0])
    strain = max((error / allowed) ** (1 / (method.degree + 1)), _rate(jacobian) / method.stride)
    if not math.isfinite(error + strain):
        return None, math.inf
    if strain > _MOST_STRAIN and not forced:
        return None, strain
    moved = step(phase.program, state, signals, time, path, jacobian, push)
    if moved is None or not np.isfinite(moved.end.generators[:, -len(start) :]).all():
        return None, strain
    strain = max(strain, (moved.haste / _HASTE) ** (1 / 3) / method.stride)
    return moved if forced or strain <= _MOST_STRAIN else None, strain


def _rate(matrix: Floats) -> float:
    """Roughly the spectral radius of the entries' sizes, which no scaling of the states changes."""
    sizes = np.abs(matrix)
    before = sizes @ (sizes @ sizes.sum(1))
    return math.sqrt((sizes @ (sizes @ before)).sum() / (before.sum() + 1e-300))
