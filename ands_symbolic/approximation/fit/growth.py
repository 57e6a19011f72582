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
_PATIENCE = 4
"""Sizes in a row that may fail to help before growing stops."""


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
        points, values, fixed = (x[self.chosen] for x in (data.points, data.values, data.fixed))
        return LeastSquares(
            points, values, fixed, self.ridge * math.sqrt(len(points)), self.emphasis
        )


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
        """Larger weights are welcome only if they halve the error."""
        return found.error / math.pow(found.ridge, 0.3)

    stage = _adjusted(data, tolerance, Stage(start, np.inf, np.arange(0), data.ridge))
    best, idle = np.inf, 0
    while True:
        yield stage
        size = len(stage.rows)
        best, idle = (stage.error, 0) if stage.error < 0.9 * best else (best, idle + 1)
        # A few units cannot help much in many dimensions, but more may.
        if size >= most or (idle >= _PATIENCE and size >= max(40, len(known) // 2)):
            return
        count = min(most - size, 1 + size // (3 if stage.error > 4 * tolerance else 6))
        task = functools.partial(_grown, data, tolerance, stage, known, count)
        stage = min(workers.map(task, range(STARTS)), key=merit)


def prune(data: LeastSquares, stage: Stage, tolerance: float, workers: Workers) -> Iterator[Stage]:
    """Fits with ever fewer units than ``stage``, each within the tolerance."""
    count = max(1, len(stage.rows) // 10)
    while count and len(stage.rows):
        task = functools.partial(_pruned, data, tolerance, stage, count)
        found = min(workers.map(task, range(STARTS)), key=lambda found: found.error)
        if found.error <= tolerance:
            yield (stage := found)
        else:
            count = count // 2 if len(stage.rows) < 40 * (count // 2) else 0


def _grown(
    data: LeastSquares, tolerance: float, stage: Stage, known: Floats, count: int, seed: int
) -> Stage:
    stage = replace(stage, emphasis=None, ridge=max(stage.ridge / 10 ** (seed % 2), LEAST_RIDGE))
    samples = stage.samples(data)
    fit = samples.solve(stage.rows)
    random = np.random.default_rng([seed, len(stage.rows)])
    candidates = np.vstack(
        [random.permutation(known)[:_CANDIDATES], _candidates(samples, fit, random)]
    )
    rows = _flattened(samples, samples.extended(fit, candidates, count))
    return _adjusted(data, tolerance, replace(stage, rows=rows))


def _flattened(samples: LeastSquares, rows: Floats) -> Floats:
    """Make all units gentler, if that helps. Nearly polynomial fields want this, and it lies along
    a valley that is too narrow for Levenberg-Marquardt."""
    gentler = [np.column_stack([rows[:, 0], rows[:, 1:] / 2**k]) for k in range(5)]
    return min(gentler, key=lambda trial: samples.solve(trial).cost)


def _pruned(data: LeastSquares, tolerance: float, stage: Stage, count: int, rank: int) -> Stage:
    samples, rows = stage.samples(data), stage.rows
    for _ in range(min(count, len(rows))):
        order = np.argsort(samples.losses(samples.solve(rows)))
        rows, rank = np.delete(rows, order[min(rank, len(rows) - 1)], axis=0), 0
    return _adjusted(data, tolerance, replace(stage, rows=rows))


def _candidates(samples: LeastSquares, fit: Fit, random: np.random.Generator) -> Floats:
    """Random units, gentle to steep, that turn near points where the fit errs."""
    n = samples.points.shape[1]
    chances = np.square(fit.errors / (fit.errors.max() or 1)) + 1e-3
    through = samples.points[random.choice(len(chances), _CANDIDATES, p=chances / chances.sum())]
    slopes = random.normal(size=(_CANDIDATES, n))
    steepest = 4 * np.linalg.norm(fit.rows[:, 1:], axis=1).max(initial=2)
    lengths = np.exp(random.uniform(math.log(0.03), math.log(steepest), _CANDIDATES))
    slopes *= (lengths / np.linalg.norm(slopes, axis=1))[:, None]
    return np.column_stack([random.normal(0, 0.5, _CANDIDATES) - (slopes * through).sum(1), slopes])


def _adjusted(data: LeastSquares, tolerance: float, stage: Stage) -> Stage:
    """Refine a stage's rows, taking in the points where the fit turns out to be worst."""
    n, rows = data.points.shape[1], stage.rows
    enough = min(len(data.points), 200 * min(n, 4) + 6 * rows.size)
    stage = Stage(rows, np.inf, np.union1d(stage.chosen, np.arange(enough)), stage.ridge)
    best, iterations = stage, 40
    for _ in range(6):
        samples = stage.samples(data)
        fit = samples.refine(stage.rows, iterations, tolerance=0.8 * tolerance, stall=0.02)
        everywhere = errors(data, fit.rows, fit.weights)
        stage = replace(stage, rows=fit.rows, error=float(everywhere.max()))
        best = min(best, stage, key=lambda found: found.error)
        overlooked = stage.error > 1.5 * fit.errors.max()
        if best.error <= tolerance or (best.error > 3 * tolerance and not overlooked):
            break
        # Lawson's reweighting moves least squares towards the least maximum.
        weights = np.ones(len(everywhere))
        weights[stage.chosen] = 1.0 if stage.emphasis is None else stage.emphasis
        chosen = np.union1d(stage.chosen, np.argsort(everywhere)[-8 * n :])
        emphasis = (weights * np.sqrt(everywhere / stage.error + 0.05))[chosen]
        stage, iterations = replace(stage, chosen=chosen, emphasis=emphasis / emphasis.mean()), 10
    return best
