"""All the solutions from a point or a small box, in Arb balls, at any time."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from flint import arb, arb_mat
from gmpy2 import mpq

from ...exact.balls import precision, to_mpq, two_to
from ...fields.field import Field
from ...fields.network import NetworkField
from ...fields.of_model import program_of
from ...numerics.boxes import identity
from ...runtime.budget import spend
from ...runtime.errors import Undecided
from ...runtime.lazy import cached_property
from ..stiff.switch import AnyStep, Switch
from .arithmetic import in_ulps, size_of
from .control import StepSettings
from .layered.abreast import FEWEST_LANES, abreast, most_lanes
from .layered.circuit import Circuit
from .layered.step import Singular, is_thin, run
from .spread import Spread
from .step import Checkpoint, DerivativeSet, Handover, TaylorStep, TooWide
from .tanh.step import tanh_step
from .tanh.weights import TanhWeights

_KEPT_BYTES = 1 << 27
"""Steps beyond this much memory are forgotten, and taken again if they are needed."""

_STEPS_PER_MARK = 64

_GUARD_BITS = 8
"""Beyond the point, so that Arb's rounding, which its balls hold, is far below an ulp."""


_FEW_UNITS = 6
"""With more, the calls that the layered integrator saves are no longer what costs."""
_STEEP = 64
"""Units with such weights are often saturated, which their own integrator follows more tightly."""
_MODERATE_SIZE = 12
"""Of a network's states and rates: up to it, the layered integrator's floats lose nothing."""

Taken: TypeAlias = list[tuple[TaylorStep, Checkpoint]]
"""Steps that follow each other, each with where it ends."""


class Prepared:
    """A field as the steps read it. Orbits of any precision may share it.

    A network of tanh units has an integrator of its own, which takes states of any size and wide
    boxes, and fewer operations on limbs. The layered one is quicker for few units.
    """

    def __init__(self, field: Field, jacobian: bool) -> None:
        self.n, self.field, self.jacobian = field.n, field, jacobian
        network = field if isinstance(field, NetworkField) and field.model.g.in_tanh else None
        self._weights = weights = None if network is None else TanhWeights(network)
        self.outline = self.circuit.outline if weights is None else weights.outline(jacobian)

    @cached_property
    def circuit(self) -> Circuit:
        return Circuit(program_of(self.field), self.jacobian)

    def steps(self, settings: StepSettings, start: Checkpoint, far: mpq) -> Taken:
        """At least one, and none that starts beyond the distance ``far`` from 0."""
        if self._weights is None:
            return run(self.circuit, settings, start, far)
        outline, point = self.outline, settings.point
        if (
            outline.units <= _FEW_UNITS
            and outline.amplification < _STEEP
            and outline.rate < 2**_MODERATE_SIZE
            and size_of(start.x, point) <= _MODERATE_SIZE
            and is_thin(start, point)
        ):
            with suppress(TooWide, Singular):
                return run(self.circuit, settings, start, far)
        return [tanh_step(self._weights, settings, start)]


class TaylorOrbit:
    """The solutions of a field from every point of the balls ``start``.

    A step errs by about 2^-bits, whatever FLINT's precision is. Steps are taken when a call needs
    them, in either direction of time, and kept. A call raises ``TooWide`` if the errors or the
    box have grown too wide to follow. Threads must not share an orbit without a lock.
    A ``Prepared`` field brings its own value of ``jacobian``.

    >>> from ands_symbolic import Representation
    >>> orbit = TaylorOrbit(NetworkField(Representation([[0, 2]])), [arb(0.5)], 64, jacobian=True)
    >>> orbit.state(arb(1))[0].str(12, radius=False)
    '1.00265664184'
    >>> orbit.derivative(arb(-1))[0, 0].str(5, radius=False)
    '0.45448'
    """

    def __init__(
        self,
        field: Field | Prepared,
        start: Sequence[arb] | Handover,
        bits: int,
        *,
        jacobian: bool = False,
        order: int | None = None,
    ) -> None:
        form = Prepared(field, jacobian) if isinstance(field, Field) else field
        balls = start.centre if isinstance(start, Handover) else start
        if len(balls) != form.n:
            raise ValueError(f"the start has {len(balls)} coordinates, and the model {form.n}")
        if not all(ball.is_finite() for ball in balls):
            raise Undecided("the start is unbounded")
        self._form, self.has_derivative = form, form.jacobian
        self._n, self._start = form.n, None if isinstance(start, Handover) else tuple(start)
        self.on_step: Callable[[mpq], None] | None = None
        """Called with the time that each new step reaches."""
        self._settings = StepSettings.of(form.outline, bits, order)
        attempt = partial(form.steps, self._settings)
        self._settings.require_memory()
        with precision(self._settings.point + _GUARD_BITS):
            origin = _origin(self._settings, start, form.jacobian)
        self._halves: dict[int, _Half] = {}
        for direction in (1, -1):
            # A fixed order asks for Taylor steps.
            steps = attempt if order else Switch(form.field, self._settings, attempt).steps
            self._halves[direction] = _Half(self._settings, steps, origin, direction)

    def state(self, time: arb) -> list[arb]:
        """Balls around φ(t, x) for every t in the ball ``time`` and every x in the start."""
        return self.state_between(*_ends(time))

    def derivative(self, time: arb) -> arb_mat:
        """Likewise for the derivative of φ(t, x) in x. It needs ``jacobian=True``."""
        return self.derivative_between(*_ends(time))

    def state_between(self, first: mpq, last: mpq) -> list[arb]:
        """``state`` for all times in the exact interval from ``first`` up to ``last``."""
        if first == last == 0 and self._start is not None:
            return list(self._start)
        return self._hull(lambda step: step.state, first, last)

    def derivative_between(self, first: mpq, last: mpq) -> arb_mat:
        n = self._n
        if first == last == 0 and self._start is not None:
            return identity(n)
        return arb_mat(n, n, self._hull(lambda step: step.derivative, first, last))

    def spread(self, time: mpq) -> Spread:
        """Of the states around the centre's, at this time."""
        with precision(self._settings.point + _GUARD_BITS):
            step = next(self._halves[-1 if time < 0 else 1].covering(abs(time), abs(time), self))
            return step.spread(time, time)

    def handover(self, first: mpq, last: mpq) -> Handover:
        """The start of a further orbit, at a time between these two. They are close together."""
        near, far = sorted((abs(first), abs(last)))
        with precision(self._settings.point + _GUARD_BITS):
            step = next(self._halves[-1 if last < 0 else 1].covering(near, near, self))
            if first * last < 0 or abs(step.end) < far:
                raise TooWide(float(last))  # more precision will place the time within one step
            return step.handover(first, last)

    @staticmethod
    def advance_together(orbits: Sequence[TaylorOrbit], time: mpq) -> None:
        """Take the steps up to ``time`` for all at once, which is far quicker than for each.

        They share one ``Prepared`` and one precision. Only the last step of each is kept. An orbit
        that does not suit is left as it is, or part of the way.
        """
        form, settings = orbits[0]._form, orbits[0]._settings
        if not time:
            return
        alike = (o for o in orbits if o._form is form and o._settings == settings)
        halves = [h for o in alike if (h := o._halves[-1 if time < 0 else 1]).is_new_point]
        if (
            len(halves) < FEWEST_LANES
            or (most := most_lanes(form.circuit, settings)) < FEWEST_LANES
        ):
            return
        groups = -(-len(halves) // most)
        for group in (halves[k::groups] for k in range(groups)):
            with precision(settings.point + _GUARD_BITS):
                for k, end in abreast(form.circuit, settings, [h.origin for h in group], time):
                    group[k].skip_to(end)

    def _hull(
        self, part: Callable[[AnyStep], Callable[[mpq, mpq], list[arb]]], first: mpq, last: mpq
    ) -> list[arb]:
        spans = [(1, max(first, 0), last)] if last > 0 or first >= 0 else []
        spans += [(-1, max(-last, 0), -first)] if first < 0 else []
        hull: list[arb] = []
        with precision(self._settings.point + _GUARD_BITS):
            for direction, near, far in spans:
                reached = near
                for step in self._halves[direction].covering(near, far, self):
                    # Each part starts where the last ended, so a step would refuse a gap.
                    begin, reached = reached, min(far, abs(step.end))
                    balls = part(step)(direction * begin, direction * reached)
                    hull = list(map(arb.union, hull, balls)) if hull else balls
                if reached != far or not hull:
                    raise ValueError(f"the steps end at {reached}, short of {far}")
        return hull


class _Half:
    """The steps in one direction of time. Times here are distances from 0."""

    def __init__(
        self,
        settings: StepSettings,
        attempt: Callable[[Checkpoint, mpq], Sequence[tuple[AnyStep, Checkpoint]]],
        origin: Checkpoint,
        direction: int,
    ) -> None:
        scale, order = settings.opening(direction)
        self._attempt = attempt
        self._next = replace(origin, scale=scale, order=order)
        self._marks = [self._next]
        self._steps: list[AnyStep] = []
        self._bytes = self._unmarked = 0

    @property
    def origin(self) -> Checkpoint:
        return self._marks[0]

    @property
    def is_new_point(self) -> bool:
        """Whether it has taken no step, and has neither a box nor a derivative to carry."""
        origin = self.origin
        return self._next is origin and origin.derivative is None and origin.spread.frame is None

    def skip_to(self, reached: TaylorStep | Checkpoint) -> None:
        """Go on from a later part of this orbit. Earlier steps are taken if they are needed."""
        if isinstance(reached, TaylorStep):
            start = reached.start
            self._steps, self._bytes = [reached], reached.weight
            reached = reached.following(start.scale, start.order, start.pace)
        self._next = reached

    def covering(self, near: mpq, far: mpq, orbit: TaylorOrbit) -> Iterator[AnyStep]:
        """Steps that follow each other, from one that holds ``near`` to one that holds ``far``."""
        mark = self._marks[bisect_right(self._marks, near, key=lambda c: abs(c.time)) - 1]
        earliest = self._steps[0].start if self._steps else self._next
        if near < abs(earliest.time) or abs(mark.time) > abs(self._next.time):
            self._next, self._steps, self._bytes = mark, [], 0
        for k in range(bisect_left(self._steps, near, key=lambda s: abs(s.end)), len(self._steps)):
            spend()
            yield self._steps[k]
            if abs(self._steps[k].end) >= far:
                return
        while True:
            taken = self._attempt(self._next, far)
            for step, self._next in taken:
                self._keep(step, orbit)
            yield from (step for step, _ in taken if abs(step.end) >= near)
            if abs(self._next.time) >= far:
                return

    def _keep(self, step: AnyStep, orbit: TaylorOrbit) -> None:
        self._steps.append(step)
        self._bytes += step.weight
        if self._bytes > _KEPT_BYTES:
            del self._steps[: len(self._steps) // 2]
            self._bytes = sum(kept.weight for kept in self._steps)
        self._unmarked += 1
        if self._unmarked >= _STEPS_PER_MARK and abs(step.end) > abs(self._marks[-1].time):
            self._marks.append(self._next)
            self._unmarked = 0
        if orbit.on_step is not None:
            orbit.on_step(step.end)


def _origin(settings: StepSettings, start: Sequence[arb] | Handover, jacobian: bool) -> Checkpoint:
    balls = start.centre if isinstance(start, Handover) else start
    n, ulp = len(balls), two_to(-settings.point)
    x = in_ulps(balls, settings.point)
    if isinstance(start, Handover):
        spread = start.spread.widened(n * ulp)
        return Checkpoint(mpq(0), x, spread, start.derivative, mpq(1), settings.order, start.steps)
    radii = [ball.rad() + ulp for ball in start]
    if all(r < two_to(-settings.bits) for r in radii):
        spread = Spread.ball(n, sum(radii, arb(0)))
    else:
        spread = Spread.box(radii)
    derivative = DerivativeSet(identity(n), Spread.ball(n, ulp)) if jacobian else None
    return Checkpoint(mpq(0), x, spread, derivative, mpq(1), settings.order)


def _ends(time: arb) -> tuple[mpq, mpq]:
    if not time.is_finite():
        raise Undecided("the time is unbounded")
    middle, radius = to_mpq(time), to_mpq(time.rad())
    return middle - radius, middle + radius
