"""The steps of a circuit along one orbit. Several are taken first, and then bounded together.

Bounding a step of a small field costs more than taking it, and nearly all of that is NumPy's cost
for a call. So a *run* of steps is planned from the coefficients alone. It is kept as far as the
bounds bear the plan out.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from gmpy2 import mpq

from ....runtime.budget import spend
from ....runtime.errors import Undecided
from ..arithmetic import Coefficients, ScaleTooLong, size_of
from ..control import SHORTEST_STEP, Pace, StepSettings, converging, rescaled
from ..products import Fixed
from ..spread import Length
from ..step import (
    AFTER_OVERFLOW,
    LEAST_REACH,
    Checkpoint,
    TaylorStep,
    TooWide,
    end_of,
    shortened,
    usable,
)
from .bounds import Given, StepBounds, bounded, profile
from .circuit import Circuit
from .nodes import LARGEST_SIZE, NeedsDigits, Unbounded
from .table import SeriesTable

_SHORTEST_RUN, _SECOND_RUN, _LONGEST_RUN = 3, 24, 32
"""Bounding a run costs about two steps, and a plan that fails wastes half of the run. So a run that
is cut is followed by one of half its length, and a later one that holds by a longer one."""
_DEAR_RUN, _MOST_STATES = 1_800_000, 40
"""With so many bits in the products of a run, or so many states, calls are not what costs."""
THIN = -30
"""Errors of this size, relative to the state, have no say in the length of a step."""
_SUPPOSED_SHARE = 2 / 3
"""Of the digits that are right at the start of a run, those that are supposed to stay right."""
_LAST_ORDERS = 3
"""The plan looks at this many, since some may vanish by symmetry."""
_LAST_STEPS = 4
"""The next run's steps are no longer than each of these could have been."""


class Undefined(TooWide):
    """The state at ``time`` is outside the field's domain, or too near its edge to tell."""

    def __str__(self) -> str:
        return (
            f"the equations are not shown to be defined at t = {self.time:.9g}; look for a "
            "division by 0, or the logarithm or a root of a number that is not positive"
        )


class Singular(Undecided):
    """The solution was followed up to ``time``, and no precision is likely to take it further."""

    def __init__(self, time: float, sign: str) -> None:
        super().__init__(time, sign)
        self.time, self.sign = time, sign

    def __str__(self) -> str:
        return (
            f"the solution was followed only to t = {self.time:.9g}, where {self.sign}; "
            "it seems to blow up, or to leave the domain of the equations"
        )


@dataclass(frozen=True)
class _Draft:
    """A step without bounds."""

    start: Checkpoint
    """Only the first of a run has its own errors."""
    table: SeriesTable
    x: Coefficients
    last: float = 0.0
    """The relative size of its last coefficients."""
    reach: float = 1.0
    end: list[Fixed] | None = None


def is_thin(start: Checkpoint, point: int) -> bool:
    return start.spread.size - size_of(start.x, point) <= THIN


def run(
    circuit: Circuit, settings: StepSettings, start: Checkpoint, far: mpq
) -> list[tuple[TaylorStep, Checkpoint]]:
    """Steps from ``start``, each with where it ends: at least one, and none that starts beyond
    the distance ``far`` from 0. Call it at about ``StepSettings.point`` bits."""
    work = settings.order * settings.point * (len(circuit.truncated) + 1)
    most = min(start.pace.steps, _DEAR_RUN // work)
    planning = most > 1 and circuit.n <= _MOST_STATES and is_thin(start, settings.point)
    while True:
        with np.errstate(all="ignore"):
            drafts = _planned(circuit, settings, start, far, most) if planning else []
            reaches = np.array([draft.reach for draft in drafts]) if drafts else None
            drafts = drafts or [_drafted(circuit, settings, start)]
            start = drafts[0].start
            errors = _supposed(start, len(drafts), settings)
            given = Given(errors, start.steps + len(drafts) - 1, start.growth, reaches)
            bounds = bounded(circuit, settings, [draft.table for draft in drafts], given)
        if bounds.proved[0]:
            return _kept(circuit, settings, drafts, bounds, errors)
        if bounds.long_enough[0] and not planning:
            raise TooWide(float(start.time))
        if bounds.advice.overflowed[0]:
            start = shortened(start, AFTER_OVERFLOW, start.order)
        elif not bounds.long_enough[0]:
            start = shortened(start, *_following(settings, start.order, bounds, 0))
        planning = False


def _drafted(circuit: Circuit, settings: StepSettings, start: Checkpoint) -> _Draft:
    """At the scale of ``start``, or a shorter one if the coefficients outgrow their room."""
    while True:
        spend()
        if abs(start.scale) < abs(start.time) * SHORTEST_STEP:
            raise Singular(float(start.time), "the steps shrank to nothing")
        try:
            table = SeriesTable.of(circuit, start.x, start.scale, start.order, settings)
            return _Draft(start, table, table.polynomials(slice(0, circuit.n)))
        except ScaleTooLong:
            start = shortened(start, AFTER_OVERFLOW, start.order)
        except NeedsDigits:
            raise Undefined(float(start.time)) from None
        except Unbounded:
            digits = math.floor(LARGEST_SIZE * math.log10(2))
            raise Singular(float(start.time), f"a value passed 1e{digits}") from None


def _planned(
    circuit: Circuit, settings: StepSettings, start: Checkpoint, far: mpq, most: int
) -> list[_Draft]:
    """Each starts at the ``end`` of the one before. There may be none."""
    drafts, pace, tried = list[_Draft](), start.pace, False
    while len(drafts) < most:
        try:
            draft = _drafted(circuit, settings, start)
        except (Singular, Undefined):
            break  # only a step from a proved start may say so
        start, sizes = draft.start, profile(draft.table.sizes)[:, 0]
        last = float(sizes[-_LAST_ORDERS:].max())
        converges = float(converging(-settings.bits - last - pace.margin, start.order))
        allowed = pace.longest / abs(float(start.scale))
        factor, order = settings.following(start.order, settings.needed(sizes), converges, allowed)
        reach = float(usable(min(converges, allowed)))
        if reach < LEAST_REACH or (order > start.order and not drafts and not start.steps):
            if drafts or (tried and reach < LEAST_REACH):
                break
            start, tried = shortened(start, factor, order), True
            continue
        end, time = end_of(draft.x, reach), start.time + start.scale * mpq(reach)
        drafts.append(_Draft(start, draft.table, draft.x, last, reach, end))
        if abs(time) >= far or order > start.order:
            break
        scale = rescaled(start.scale, factor)
        start = Checkpoint(time, end, start.spread, None, scale, start.order)
    return drafts


def _supposed(start: Checkpoint, count: int, settings: StepSettings) -> Length:
    """The errors at the start of each step of a run: known for the first, and then generous."""
    known, magnitude = start.spread.length, size_of(start.x, settings.point)
    relative = max(start.spread.size - magnitude, -settings.bits)
    mantissas, exponents = (
        np.ones(count),
        np.full(count, magnitude + int(relative * _SUPPOSED_SHARE)),
    )
    mantissas[0], exponents[0] = known
    return Length(mantissas, exponents)


def _kept(
    circuit: Circuit,
    settings: StepSettings,
    drafts: list[_Draft],
    bounds: StepBounds,
    supposed: Length,
) -> list[tuple[TaylorStep, Checkpoint]]:
    """The steps before the first that fails, starts elsewhere, or has more error than supposed."""
    start, taken = drafts[0].start, []
    good = bounds.proved & bounds.advice.nearly_linear  # or else its own tube would be better
    for lane, draft in enumerate(drafts):
        varied = slice(circuit.n, circuit.states)
        m = draft.table.polynomials(varied) if start.derivative is not None else None
        step = bounds.step(lane, start, settings.point, draft.x, m)
        end = draft.end if step.reach == draft.reach else None
        if end is not None and lane + 1 < len(drafts) and good[lane + 1]:
            start = step.following(drafts[lane + 1].start.scale, start.order, start.pace, end)
            if start.spread.size <= supposed.exponent[lane + 1]:
                taken.append((step, start))
                continue
        factor, order = _following(settings, step.start.order, bounds, lane)
        pace = _pace(settings, drafts, bounds, lane)
        return [
            *taken,
            (step, step.following(rescaled(step.start.scale, factor), order, pace, end)),
        ]
    raise ValueError("a run has at least one step")


def _following(
    settings: StepSettings, order: int, bounds: StepBounds, lane: int
) -> tuple[float, int]:
    advice = bounds.advice
    permitted = float(advice.converges[lane]), float(advice.allowed[lane])
    return settings.following(order, int(advice.needed[lane]), *permitted)


def _pace(settings: StepSettings, drafts: list[_Draft], bounds: StepBounds, lane: int) -> Pace:
    """After a run that was kept up to this lane."""
    start, advice, kept = drafts[0].start, bounds.advice, slice(lane + 1)
    lengths = np.array([abs(float(draft.start.scale)) for draft in drafts[kept]])
    pace = replace(start.pace, longest=float((advice.allowed[kept] * lengths)[-_LAST_STEPS:].min()))
    if drafts[0].end is None:
        return pace
    lasts = np.array([draft.last for draft in drafts[kept]])
    margins = -start.order * np.log2(advice.converges[kept]) - settings.bits - lasts
    # Rounding leaves the last coefficients at a few ulps, which must count as small enough.
    margin = min(float(margins.mean()), settings.point - settings.bits - 2)
    if lane + 1 < len(drafts):
        steps = max(_SHORTEST_RUN, min(lane + 1, len(drafts) // 2))
    else:
        steps = min(pace.steps + 2 if start.steps else _SECOND_RUN, _LONGEST_RUN)
    return Pace(margin, pace.longest, steps)
