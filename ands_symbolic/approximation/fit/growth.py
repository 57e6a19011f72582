"""Add hidden units until a fit is close enough, then drop those that it can spare."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...numerics.rounding import Floats
from ...runtime.workers import Workers
from .units import Fit, LeastSquares

STARTS = 2
"""Fits tried for each size, side by side. Fixed, so that results do not depend on the workers."""

LEAST_RIDGE = 1e-13
"""Below it, the weights that a fit may take would cancel to mere rounding."""

_CANDIDATES = 300
"""Random units, and known ones, from which new units are chosen."""
_PATIENCE = 4
"""Sizes in a row that may fail to help before growing stops."""

_HELPS, _FEW_UNITS = 0.9, 40
"""A size helps if it leaves this share of the error. One unit in so many is worth another fit."""
_RIDGE_MERIT = 0.3
"""About log10(2): weights ten times larger are welcome only if they halve the error."""
_FAR, _FAST, _SLOW = 4, 3, 6
"""A fit this many tolerances away grows by a third, and a nearer one by a sixth."""
_GENTLEST, _STEEPER = 0.03, 4
"""The slopes of random units: from nearly linear, to this many times the steepest so far."""
_POINTS_PER_STATE, _POINTS_PER_WEIGHT, _WORST_PER_STATE = 200, 6, 8
"""Points that a fit sees at first, enough not to overfit; and those added in each round."""
_ROUNDS, _FIRST_ITERATIONS, _LATER_ITERATIONS = 6, 40, 10
"""Of refining a fit. Later rounds start close to their goal."""
_AIM, _STALL = 0.8, 0.02
"""For ``refine``: below the tolerance, since it sees only some points; and soon given up."""
_OVERLOOKED, _REWEIGHTING_GAIN = 1.5, 3
"""Another round pays if unseen points err this much more, or the tolerance is this close."""
_LEAST_EMPHASIS = 0.05
"""Keeps a point that happens to fit from being forgotten."""


@dataclass(frozen=True, eq=False)
class Stage:
    """One fit, and its largest error on all the points."""

    rows: Floats
    error: float
    chosen: np.ndarray
    """The points that it was fitted to."""
    ridge: float
    """For one point."""
    emphasis: Floats | None = None

    def samples(self, data: LeastSquares) -> LeastSquares:
        return data.part(self.chosen, self.ridge, self.emphasis)


def errors(data: LeastSquares, rows: Floats, weights: Floats) -> Floats:
    """At every point of the data."""
    split = data.fixed.shape[1]
    fitted = data.fixed @ weights[:split] + data.units(rows) @ weights[split:]
    lengths: Floats = np.linalg.norm(data.values - fitted, axis=1)
    return lengths


def grow(
    data: LeastSquares, start: Floats, known: Floats, tolerance: float, most: int, workers: Workers
) -> Iterator[Stage]:
    """Fits with ever more units than ``start``, up to ``most``, for as long as that helps.

    ``data`` has many points of [-1, 1]^n, every prefix well spread, and a ridge for one point.
    ``known`` are rows worth trying, such as those of a model that is being compressed.
    """

    def merit(found: Stage) -> float:
        return found.error / math.pow(found.ridge, _RIDGE_MERIT)

    stage = _adjusted(data, tolerance, Stage(start, np.inf, np.arange(0), data.ridge))
    best, idle = np.inf, 0
    while True:
        yield stage
        size = len(stage.rows)
        best, idle = (stage.error, 0) if stage.error < _HELPS * best else (best, idle + 1)
        # A few units cannot help much in many dimensions, but more may.
        if size >= most or (idle >= _PATIENCE and size >= max(_FEW_UNITS, len(known) // 2)):
            return
        count = 1 + size // (_FAST if stage.error > _FAR * tolerance else _SLOW)
        task = functools.partial(_grown, data, tolerance, stage, known, count, most - size)
        stage = min(workers.map(task, range(STARTS)), key=merit)
        if len(stage.rows) == size:  # no whole orbit has room
            return


def prune(data: LeastSquares, stage: Stage, tolerance: float, workers: Workers) -> Iterator[Stage]:
    """Fits with ever fewer units than ``stage``, each within the tolerance."""
    count = max(1, len(stage.rows) // 10)
    while count and len(stage.rows):
        task = functools.partial(_pruned, data, tolerance, stage, count)
        found = min(workers.map(task, range(STARTS)), key=lambda found: found.error)
        if found.error <= tolerance:
            yield (stage := found)
        else:
            count = count // 2 if len(stage.rows) < _FEW_UNITS * (count // 2) else 0


def _grown(
    data: LeastSquares,
    tolerance: float,
    stage: Stage,
    known: Floats,
    count: int,
    room: int,
    seed: int,
) -> Stage:
    stage = replace(stage, emphasis=None, ridge=max(stage.ridge / 10 ** (seed % 2), LEAST_RIDGE))
    samples = stage.samples(data)
    fit = samples.solve(stage.rows)
    random = np.random.default_rng([seed, len(stage.rows)])
    candidates = np.vstack(
        [random.permutation(known)[:_CANDIDATES], _candidates(samples, fit, random)]
    )
    rows = _flattened(samples, samples.extended(fit, candidates, count, room))
    return _adjusted(data, tolerance, replace(stage, rows=rows))


def _flattened(samples: LeastSquares, rows: Floats) -> Floats:
    """Make all units gentler, if that helps. Nearly polynomial fields want this, and it lies along
    a valley that is too narrow for Levenberg-Marquardt."""
    gentler = [samples.gentler(rows, 0.5**k) for k in range(5)]
    return min(gentler, key=lambda trial: samples.solve(trial).cost)


def _pruned(data: LeastSquares, tolerance: float, stage: Stage, count: int, rank: int) -> Stage:
    samples, rows = stage.samples(data), stage.rows
    while len(rows) > max(0, len(stage.rows) - count):
        rows, rank = samples.without(rows, rank), 0
    return _adjusted(data, tolerance, replace(stage, rows=rows))


def _candidates(samples: LeastSquares, fit: Fit, random: np.random.Generator) -> Floats:
    """Random units, gentle to steep, that turn near points where the fit errs."""
    n = samples.points.shape[1]
    chances = np.square(fit.errors / (fit.errors.max() or 1)) + 1e-3
    through = samples.points[random.choice(len(chances), _CANDIDATES, p=chances / chances.sum())]
    slopes = random.normal(size=(_CANDIDATES, n))
    steepest = _STEEPER * np.linalg.norm(fit.rows[:, 1:], axis=1).max(initial=2)
    lengths = np.exp(random.uniform(math.log(_GENTLEST), math.log(steepest), _CANDIDATES))
    slopes *= (lengths / np.linalg.norm(slopes, axis=1))[:, None]
    return np.column_stack([random.normal(0, 0.5, _CANDIDATES) - (slopes * through).sum(1), slopes])


def _adjusted(data: LeastSquares, tolerance: float, stage: Stage) -> Stage:
    """Refine a stage's rows, taking in the points where the fit turns out to be worst."""
    n, rows = data.points.shape[1], stage.rows
    enough = data.needed(_POINTS_PER_STATE * min(n, 4) + _POINTS_PER_WEIGHT * rows.size)
    enough = min(len(data.points), enough)
    stage = Stage(rows, np.inf, np.union1d(stage.chosen, np.arange(enough)), stage.ridge)
    best, iterations = stage, _FIRST_ITERATIONS
    for _ in range(_ROUNDS):
        samples = stage.samples(data)
        fit = samples.refine(stage.rows, iterations, tolerance=_AIM * tolerance, stall=_STALL)
        everywhere = errors(data, fit.rows, fit.weights)
        stage = replace(stage, rows=fit.rows, error=float(everywhere.max()))
        best = min(best, stage, key=lambda found: found.error)
        overlooked = stage.error > _OVERLOOKED * fit.errors.max()
        if best.error <= tolerance or (
            best.error > _REWEIGHTING_GAIN * tolerance and not overlooked
        ):
            break
        # Lawson's reweighting moves least squares towards the least maximum.
        weights = np.ones(len(everywhere))
        weights[stage.chosen] = 1.0 if stage.emphasis is None else stage.emphasis
        chosen = np.union1d(stage.chosen, np.argsort(everywhere)[-_WORST_PER_STATE * n :])
        emphasis = (weights * np.sqrt(everywhere / stage.error + _LEAST_EMPHASIS))[chosen]
        stage = replace(stage, chosen=chosen, emphasis=emphasis / emphasis.mean())
        iterations = _LATER_ITERATIONS
    return best
