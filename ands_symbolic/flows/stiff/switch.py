"""The choice, step by step, between Taylor steps and implicit ones. It is not trusted.

A model that is not stiff pays for one look at a coefficient now and then, and loads nothing more.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from gmpy2 import bit_length, mpq

from ...fields.field import Field
from ...fields.layered import LayeredField
from ...fields.of_model import program_of
from ...runtime.lazy import cached_property
from ..taylor.control import StepSettings, rescaled
from ..taylor.step import Checkpoint, TaylorStep, TooWide

if TYPE_CHECKING:
    from .pacing import ImplicitRun
    from .step import ImplicitStep

AnyStep: TypeAlias = "TaylorStep | ImplicitStep"

_FIRST_STIFFNESS, _LEAST_GROWTH = 128, 2.0**-8
"""The first implicit step has this length·‖DX‖, where a Taylor step's is at least the second."""
_LEAST_AHEAD = 200
"""Taylor steps that must lie ahead for an implicit one to be tried."""
_NOISE_BITS = 8
"""Coefficients this far above the aim may come from errors, and not from the solution."""
_FIRST_WAIT, _LONGEST_WAIT = 8, 1024
"""Taylor steps between two tries. Each failure doubles it."""
_DEGREES_PER_BIT, _LEAST_DEGREE, _MOST_DEGREE = 0.4, 12, 320
_USUAL_UNKNOWNS, _MOST_UNKNOWNS = 800, 4000
"""Newton's matrix is dense. Beyond the first a lower degree pays, and the second takes seconds."""
_BITS_PER_DEGREE, _MOST_BITS_PER_DEGREE = 5, 12
"""That lower degree; and the lowest, whose steps are 2^-12 of the slow motion's time."""
_WIDE_BITS = 40
"""Errors below 2^-this of the state do not keep an implicit step from being proved."""


class Switch:
    """The steps of one orbit in one direction of time."""

    def __init__(
        self,
        field: Field,
        settings: StepSettings,
        taylor: Callable[[Checkpoint, mpq], Sequence[tuple[TaylorStep, Checkpoint]]],
    ) -> None:
        self._field, self._settings, self._taylor = field, settings, taylor
        self._run: ImplicitRun | None = None
        self._expected: Checkpoint | None = None
        """Where the last step ended. An orbit may also go back, and take steps again."""
        self._wait = self._until_try = _FIRST_WAIT

    def steps(self, start: Checkpoint, far: mpq) -> Sequence[tuple[AnyStep, Checkpoint]]:
        """At least one, each with where it ends. ``far`` is the distance from 0 that is wanted."""
        run, self._run = self._run, None
        if run is not None and start is self._expected:
            if (implicit := run.step(start)) is not None:
                self._run, self._expected = run, implicit[1]
                self._wait = max(self._wait // 2, _FIRST_WAIT)
                return [implicit]
            self._until_try = self._wait = min(2 * self._wait, _LONGEST_WAIT)
        taken = self._taylor(start, far)
        self._until_try -= len(taken)
        if self._until_try <= 0:
            self._until_try = _FIRST_WAIT
            self._consider(*taken[-1], far)
        return taken

    def _consider(self, step: TaylorStep, end: Checkpoint, far: mpq) -> None:
        """Plan an implicit run from ``end``, if the solution is far slower than the steps."""
        length = step.end - step.start.time
        size = max(step.point, *map(bit_length, end.x))
        if far - abs(end.time) < _LEAST_AHEAD * abs(length) or not self._is_slow(step, size):
            return
        if (degree := self._degree) is None:
            return
        from .pacing import ImplicitRun

        plan = self._layered, self._settings, degree, rescaled(length, _longer(step))
        self._run, self._expected = ImplicitRun(*plan), end
        if (
            self._wait == _LONGEST_WAIT
            and end.spread.frame is None
            and end.spread.size > size - step.point - _WIDE_BITS
            and ImplicitRun(*plan).step(end) is None
            and ImplicitRun(*plan).succeeds_without_errors(end)
        ):
            raise TooWide(float(end.time))  # more precision is far cheaper than Taylor steps

    def _is_slow(self, step: TaylorStep, size: int) -> bool:
        """Whether the series seems to converge as far as the first implicit step would go."""
        fall = math.log2(_longer(step) * step.reach)
        noise = size - self._settings.bits + _NOISE_BITS
        return all(
            max(map(bit_length, step.x[k])) <= max(size - k * fall, noise)
            for k in range(2, len(step.x))
        )

    @property
    def _degree(self) -> int | None:
        """Of the polynomials, unless none is affordable."""
        bits, n = self._settings.bits, self._field.n
        lower = max(_USUAL_UNKNOWNS // n, bits // _BITS_PER_DEGREE)
        degree = max(min(round(_DEGREES_PER_BIT * bits), lower), _LEAST_DEGREE)
        degree = min(degree, _MOST_DEGREE, _MOST_UNKNOWNS // n)
        return degree if degree >= max(_LEAST_DEGREE, bits / _MOST_BITS_PER_DEGREE) else None

    @cached_property
    def _layered(self) -> LayeredField:
        field = self._field
        return field if isinstance(field, LayeredField) else LayeredField(program_of(field))


def _longer(step: TaylorStep) -> float:
    """The first implicit step, as a multiple of this one."""
    return _FIRST_STIFFNESS / max(step.growth, _LEAST_GROWTH)
