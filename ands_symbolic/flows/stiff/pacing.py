"""The choice of degree, length and cells for implicit steps. None is trusted."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from flint import arb
from gmpy2 import mpq

from ...fields.layered import LayeredField
from ...numerics.arrays import arithmetic
from ...numerics.rounding import TINY, norm
from ...runtime.workers import one_blas_thread
from ..taylor.control import SHORTEST_STEP, StepSettings, rescaled
from ..taylor.spread import Spread
from ..taylor.step import Checkpoint
from .collocation import TooLong
from .step import ImplicitStep, implicit_step

_LEAST_STIFFNESS = 48
"""Of length·‖DX‖: the Taylor steps that would replace a shorter step cost less than it."""
_MOST_CREDIT = 64
"""Steps that do not pay, but that earlier ones have paid for. They carry a run through a fast jump,
where Taylor steps would lose more digits."""
_SAFETY, _LEAST_SHARE, _MOST_SHARE = 0.9, 0.1, 0.7
"""Of the length that seems possible; and the range of what is tried after a failure."""
_LEAST_TREND, _STEADY = 0.4, 0.8
"""Before a jump each step is shorter than the last, and that is expected to go on."""
_FEWEST_CELLS, _MOST_CELLS, _MOST_ENTRIES = 16, 512, 1 << 15
_WANTED_LOSS, _MOST_LOSS = 1 / 32, 1 / 2
"""What a step may add to the errors' bound, as a share of it: with enough cells, and at all."""


class ImplicitRun:
    """Implicit steps that follow each other."""

    def __init__(
        self, field: LayeredField, settings: StepSettings, degree: int, scale: mpq
    ) -> None:
        self._field, self._settings, self._degree, self._scale = field, settings, degree, scale
        self._most_cells = min(max(_MOST_ENTRIES // field.n**2, _FEWEST_CELLS), _MOST_CELLS)
        self._cells, self._possible, self._credit = _FEWEST_CELLS, 0.0, 0.0

    def step(self, start: Checkpoint) -> tuple[ImplicitStep, Checkpoint] | None:
        """The next one and where it ends, unless it would be too short to pay."""
        with arithmetic(), one_blas_thread():
            point = [float(arb((int(c), -self._settings.point))) for c in start.x]
            rate = norm(self._field.floats.jacobian(0.0, np.array(point))) + TINY
            paying = _LEAST_STIFFNESS / rate
            shortest = paying / _LEAST_STIFFNESS / 4 if self._credit > 0 else paying
            # Taylor steps are left to tell of a singularity.
            shortest = max(shortest, float(abs(start.time) * SHORTEST_STEP))
            most = _MOST_SHARE
            while math.isfinite(rate) and abs(self._scale) >= shortest:
                try:
                    step = self._attempt(start)
                except TooLong as failure:
                    share = min(max(_SAFETY * failure.share, _LEAST_SHARE), most)
                    self._scale, most = rescaled(self._scale, share), most * _MOST_SHARE
                else:
                    saved = float(abs(step.end - start.time)) / paying - 1
                    self._credit = min(self._credit + saved, _MOST_CREDIT)
                    taylor = rescaled(mpq(1 if self._scale > 0 else -1), 1 / rate)
                    return step, step.following(self._settings, taylor)
        return None

    def succeeds_without_errors(self, start: Checkpoint) -> bool:
        """Whether a step could be taken if the start were exact."""
        exact = Spread.ball(len(start.x), arb((1, -self._settings.point)))
        return self.step(replace(start, spread=exact)) is not None

    def _attempt(self, start: Checkpoint) -> ImplicitStep:
        step, room = implicit_step(
            self._field, self._settings, start, self._scale, self._degree, self._cells
        )
        # The loss falls like 1/cells, and grows like the square of the length.
        loss = step.loss
        while loss > _WANTED_LOSS and 2 * self._cells <= self._most_cells:
            self._cells, loss = 2 * self._cells, loss / 2
        if loss < _WANTED_LOSS / 4 and self._cells > _FEWEST_CELLS:
            self._cells //= 2
        allowed = math.sqrt(_MOST_LOSS / 2 / (loss + TINY))
        if not step.loss <= _MOST_LOSS:
            raise TooLong(allowed)
        possible = abs(float(self._scale)) * min(room, allowed)
        trend = min(max(possible / (self._possible + TINY), _LEAST_TREND), 1)
        self._possible = possible
        if trend < _STEADY:
            room = math.sqrt(room)  # a longer step would also end nearer to the jump
        self._scale = rescaled(self._scale, _SAFETY * trend * min(room, allowed))
        return step
