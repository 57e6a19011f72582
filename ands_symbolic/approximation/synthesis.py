"""From a field on a box to an A-NDS with few units, short rational weights and a proved bound."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from gmpy2 import mpq

from ..algebra.canonical import tidied
from ..exact.real import ZERO, total
from ..fields.distance import rounded_up
from ..fields.field import FloatField
from ..fields.network import NetworkField
from ..fields.numeric import float_matrix, to_float
from ..model.representation import Representation
from ..numerics.arrays import BallArray
from ..numerics.guesses import decimals
from ..numerics.rounding import Floats
from ..numerics.subdivision import Supremum
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, Undecided
from ..runtime.workers import Workers
from .fit.growth import LEAST_RIDGE, Stage, errors, grow, prune
from .fit.orbits import SymmetricLeastSquares, orbits_of
from .fit.units import LeastSquares
from .request import is_wide, spread_points
from .symmetric import KeptGroup

MAX_WEIGHTS = 1_500
"""Entries of A in a fit, whose every step takes time cubic in their number."""

STRETCH = 1.04
"""How far a proved bound may lie above the true maximum, where that is past the aim."""

FITTING = 0.8
"""The part of the progress that the fit stands for. The proof has the rest."""

_HEADROOM = 0.92
"""Of the goal, for the sampled error: the proof needs the rest."""

_FLOOR = 1e-11
"""Of the size of the field. No closer fit is sought: its proof would drown in rounding."""

_CLOSE, _NO_RIDGE = 1000, 1e-17
"""Within this factor of the floor a search is slow, and a ridge would outweigh the residual."""

ROOM_TO_CHECK = 1.002
"""A stated bound is this much above the proved one, for another machine's rounding."""

_MISSED = "rounding, or features between the samples, spoil the fit"

_LARGE = 300
"""Outgoing weights this many times the size of the field cost as much as the tolerance."""


@dataclass(frozen=True, eq=False)
class Synthesis:
    """The search for a model like ``template`` whose field is within ``goal`` of ``field``."""

    field: FloatField
    box: BallArray
    template: Representation
    """Gives L, the activation and the states' names. Its hidden units are tried as starts."""
    visible: bool
    """Whether the visible units may have weights."""
    goal: float
    most: int
    """Hidden units."""
    prove: Callable[[Representation, float], Supremum]
    """A bound on a model's distance from the field, given one to aim for."""
    ridges: Callable[[], Iterable[Floats]] = tuple
    """Ever more units that suit the field's form, for fits that are too close for a search."""
    group: KeptGroup | None = None
    """Symmetries of the field and of the template's L, which the model gets exactly."""

    def run(self, workers: Workers) -> tuple[Representation, mpq, str]:
        """The best model found; its proved bound; and why that misses the goal, if it does.

        Fitting stops early enough to leave time for the proof.
        """
        attempts: list[tuple[Representation, mpq, str]] = []
        try:
            for attempt in self._attempts(workers):
                attempts.append(attempt)
        except Undecided:
            if not attempts:
                raise
        return min(attempts, key=lambda attempt: attempt[1])

    def _attempts(self, workers: Workers) -> Iterator[tuple[Representation, mpq, str]]:
        """Fit and prove; and again, if the proof finds the fit worse than its samples did."""
        n = len(self.box)
        points, rows = spread_points(n, 2048 * min(n, 4) ** 2), np.empty((0, n + 1))
        for attempt in range(4):
            data, tolerance = self._data(points), self.goal * _HEADROOM * 0.9**attempt
            floor = _FLOOR * float(np.abs(data.values).max())
            with current().share(0.7, progress=(0, FITTING)).enforced():
                along = self._along_ridges(data, tolerance) if tolerance < _CLOSE * floor else None
                stage, obstacle = (
                    (along, "")
                    if along
                    else self._fitted(data, rows, max(tolerance, floor), workers)
                )
            if tolerance < floor and not along:
                obstacle = obstacle or "floating point cannot fit so closely"
            model, sampled = self._rounded(data, stage)
            # A bound close to the true maximum costs many more cells than one that will do.
            aim = min(1.25 * sampled, 0.98 * self.goal) if sampled < self.goal else 1.5 * sampled
            found = self.prove(model, max(aim, self.goal * (_HEADROOM if along else 0.01)))
            if not found.bound < np.inf:
                raise Undecided(f"no bound on the fields was proved: {found.obstacle}")
            bound = rounded_up(ROOM_TO_CHECK * found.bound)
            obstacle = obstacle or found.obstacle
            yield model, bound, "" if bound <= self.goal else obstacle or _MISSED
            if bound <= self.goal or obstacle:
                return
            # The samples missed a narrow feature. Look closely there, before all other points.
            worst = (found.worst - self.box.mid) / self.box.rad
            closer = spread_points(n, 96) * 0.85 ** np.arange(96)[:, None]
            points, rows = np.vstack([np.clip(worst + closer, -1, 1), points]), stage.rows

    def _along_ridges(self, data: LeastSquares, tolerance: float) -> Stage | None:
        for rows in self.ridges():
            if len(rows) > min(self.most, MAX_WEIGHTS // rows.shape[1]):
                break
            spend()
            # Their biases come in pairs ±b, so about the centre they are whole orbits of -I.
            rows[:, 0] -= rows[:, 1:] @ data.centre
            stage = Stage(rows, np.inf, np.arange(min(len(data.points), 30 * len(rows))), _NO_RIDGE)
            error = float(errors(data, rows, stage.samples(data).solve(rows).weights).max())
            if error <= tolerance / 2:  # rounding in the proof needs the rest
                return replace(stage, error=error)
        return None

    def _fitted(
        self,
        data: LeastSquares,
        start: Floats,
        tolerance: float,
        workers: Workers,
    ) -> tuple[Stage, str]:
        most = min(self.most, MAX_WEIGHTS // start.shape[1])
        known = self._normalised(NetworkField(self.template).cells.rows.mid.T)
        stages: list[Stage] = []
        try:
            for stage in grow(data, start, known, tolerance, most, workers):
                stages.append(stage)
                if stage.error <= tolerance:
                    break
                gained = stages[0].error / min(found.error for found in stages)
                current().report(math.log(gained) / math.log(stages[0].error / tolerance))
        except OutOfTime:
            if not stages:
                raise
            obstacle = "the time limit passed"
        else:
            full = len(stage.rows) + (len(self.group) if self.group else 1) > most
            obstacle = f"the limit is {most} hidden units" if full else "more units stopped helping"
        best = min(stages, key=lambda found: found.error)
        if best.error > tolerance:
            return best, obstacle
        with suppress(OutOfTime), current().share(0.5).enforced():
            for smaller in prune(data, best, tolerance, workers):
                best = smaller
        return best, ""

    def _data(self, points: Floats) -> LeastSquares:
        x = self.box.mid + self.box.rad * points
        linear = NetworkField(self.template).cells.affine.mid[1:]
        values = (
            np.vstack([self.field.at_rows(part) for part in np.array_split(x, 32)]) - x @ linear
        )
        if not (np.abs(values) < 1e100).all():
            place = ", ".join(f"{c:.4g}" for c in x[~(np.abs(values) < 1e100).all(1)][0])
            raise Undecided(f"the field is undefined or overflows near ({place:.200})")
        g, form = self.template.g.fitted_as()
        visible = g.floats(x[:, self._visible] * to_float(form.steepness))
        ridge = np.clip(self.goal / (_LARGE * np.abs(values).max() + 1e-100), LEAST_RIDGE, 1e-4)
        fixed = np.column_stack([np.ones(len(x)), visible])
        if not self.group:
            return LeastSquares(points, values, fixed, float(ridge), g=g)
        action = self.group.action(self.box, linear.T, self._visible)
        return SymmetricLeastSquares(points, values, fixed, float(ridge), g=g, action=action)

    @property
    def _visible(self) -> list[int]:
        """The states whose visible units get weights."""
        states = self.group.visible if self.group else list(range(len(self.box)))
        return states if self.visible else []

    def _normalised(self, rows: Floats) -> Floats:
        """Rows of A, for the coordinates in which the box is [-1, 1]^n."""
        return np.column_stack(
            [rows[:, 0] + rows[:, 1:] @ self.box.mid, rows[:, 1:] * self.box.rad]
        )

    def _rounded(self, data: LeastSquares, stage: Stage) -> tuple[Representation, float]:
        """The model with the fewest digits that is about as good, and its largest sampled error."""
        samples, mid, rad = stage.samples(data), self.box.mid, self.box.rad
        allowed = max(1.02 * stage.error, 0.5 * _HEADROOM * self.goal)
        wide = is_wide(self.box)  # along a side that is a point, a slope is only a bias
        for digits in range(1, 13):
            places = digits + np.ceil(np.log10(rad)).astype(int)
            slopes = decimals(stage.rows[:, 1:] / rad * wide, places)
            biases = decimals(stage.rows[:, :1] - slopes.astype(float) @ mid[:, None], digits)
            # A constant unit would reduce to an irrational bias.
            a = self._in_orbits(data, stage.rows, np.hstack([biases, slopes]))
            a = a[a[:, 1:].astype(bool).any(1)]
            rows = self._normalised(float_matrix(a.tolist()).reshape(a.shape))
            weights = samples.solve(rows).weights
            if errors(data, rows, weights).max() <= allowed:
                break
        for digits in range(5):
            w = decimals(weights, digits - math.floor(math.log10(allowed)))
            if (sampled := float(errors(data, rows, w.astype(float)).max())) <= 1.01 * allowed:
                break
        return self._model(a, w), sampled

    def _in_orbits(self, data: LeastSquares, rows: Floats, a: np.ndarray) -> np.ndarray:
        """``a`` has these rows, rounded. Under a group, each orbit is made anew from its first."""
        if not self.group or not isinstance(data, SymmetricLeastSquares):
            return a
        firsts = [members[0] for members, _ in orbits_of(rows, data.action.maps)]
        orbits = (self.group.orbit(a[k], data.action.stabiliser(rows[k]).tolist()) for k in firsts)
        return np.array([row for orbit in orbits for row in orbit], object).reshape(-1, a.shape[1])

    def _model(self, a: np.ndarray, w: np.ndarray) -> Representation:
        n = len(self.box)
        columns = np.full((1 + n + len(a), n), ZERO, dtype=object)
        columns[[0, *(1 + i for i in self._visible), *range(1 + n, len(columns))]] = w
        # A fitted unit is (g(u/steepness) - offset)/height.
        offset, height, steepness = self.template.g.fitted_as()[1]
        sent = columns[1:] / height
        bias = columns[:1] - [offset * total(row) for row in sent.T]
        a, columns = a / steepness, np.vstack([bias, sent])
        model = self.template.replace(w=tuple(map(tuple, columns)), a=tuple(map(tuple, a)))
        return self.group.averaged(model) if self.group else tidied(model)
