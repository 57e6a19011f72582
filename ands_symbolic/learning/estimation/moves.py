"""One attempt of the search: a fresh start, or a change of units in a fit that is there."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...approximation.fit import units as fitting
from ...formats.trajectories import Array
from ...runtime.budget import Budget
from .network import Candidate, Family, random_units
from .samples import Indices, Samples, rms
from .shooting import Estimate, Linearisation, refine, settle

SLACK = 0.03
"""During the search, the nodes remember about 1/sqrt(SLACK) samples."""

_CANDIDATES = 24

_FOUND = 1e-6
"""At this error it is plain which units are spare, and more digits need dear integration steps."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """Fit ``hidden`` units: from ``parent`` with ``spare`` more units for a while, or afresh."""

    samples: Samples
    family: Family
    hidden: int
    parent: Estimate | None
    spare: int
    steps: int
    """The most steps of refinement before a unit is dropped; twice as many at the end."""
    seed: tuple[int, ...]
    budget: Budget
    """When it ends, the attempt gives what it has reached."""


def run(attempt: Attempt) -> Estimate | None:
    """The local minimum that the attempt reaches, or None if its flow overflows."""
    rng = np.random.default_rng(attempt.seed)
    samples, parent, wide = attempt.samples, attempt.parent, attempt.hidden + attempt.spare
    try:
        with np.errstate(all="ignore"):
            if parent is None:
                with attempt.budget.enforced():
                    start = _start(attempt, rng)
                here = settle(samples, start, samples.y, SLACK, error=0.1)
            else:
                here = settle(samples, parent.net, parent.nodes, SLACK, parent.error, rounds=0)
                while here.net.r < wide:
                    here = _grown(here, wide, rng)
            least = math.inf
            while here.net.r > attempt.hidden:
                here = refine(here, attempt.steps, _gain(samples), attempt.budget, _FOUND)
                least, here = min(least, here.error), _pruned(here)
            here = refine(here, 2 * attempt.steps, _gain(samples), attempt.budget)
            return replace(here.estimate(), with_spares=least)
    except (FloatingPointError, np.linalg.LinAlgError):
        return None


def _gain(samples: Samples) -> float:
    """The gain in score that is worth another step of the search: 0.2% of the error."""
    return samples.equations / 250


def _start(attempt: Attempt, rng: np.random.Generator) -> Candidate:
    """A network whose field fits the slopes of the chords, from a random point of B^n."""
    family, (points, slopes) = attempt.family, attempt.samples.chords
    fixed, ridge = family.fixed_features(points), 1e-3 * np.sqrt(len(points))
    # Bad minima are rarer with units to spare, and here they cost little.
    wide = attempt.hidden + attempt.spare
    a = random_units(wide + 2 if wide else 0, points, rng)
    z = points[:, : family.n]
    rates, values = np.empty(0), slopes + family.given * z
    if family.ties.size:
        # The rates are read off a fit that may use any linear part.
        free = fitting.LeastSquares(points, values, np.hstack([z, fixed]), ridge, g=family.g)
        fit = free.refine(a, 10)
        leak = -fit.weights.diagonal() @ family.ties / family.ties.sum(axis=0)
        a, rates = fit.rows, np.maximum(leak, 0)
    field = fitting.LeastSquares(points, values + family.ties @ rates * z, fixed, ridge, g=family.g)
    fit = field.refine(a, 20, stall=0.02)
    while len(fit.rows) > wide:
        fit = field.refine(np.delete(fit.rows, field.losses(fit).argmin(), axis=0), 5)
    return Candidate(family, rates, fit.weights.T, fit.rows).in_search_set()


def _grown(here: Linearisation, hidden: int, rng: np.random.Generator) -> Linearisation:
    """More units: those of many random ones that would lower the residual most."""
    net, r = here.net, here.net.r
    pool = net.with_units(random_units(_CANDIDATES, here.samples.with_inputs(here.nodes), rng))
    matrix, slope = here.with_network(pool).normal_equations_of(pool.linear)
    places = pool.outgoing_places
    used = np.setdiff1d(np.arange(len(slope)), places[r:])
    chosen: list[int] = []
    for _ in range(min(hidden - r, _CANDIDATES // 2)):
        shares = np.linalg.solve(matrix[np.ix_(used, used)], matrix[used])
        rest, pull = matrix - matrix[:, used] @ shares, slope - slope[used] @ shares
        offered = np.setdiff1d(np.arange(r, pool.r), chosen)
        chosen.append(offered[_quadratics(rest, pull, places[offered]).argmax()])
        used = np.r_[used, places[chosen[-1]]]
    return here.with_network(net.with_units(pool.a[chosen]))


def _pruned(here: Linearisation) -> Linearisation:
    """Without the unit whose work the others' outgoing weights can best take over."""
    net = here.net
    linear = slice(len(net.rates), len(net.rates) + net.w.size)
    inverse = np.zeros((len(net.weights),) * 2)
    # The ridge keeps the others' weights from exploding to make up for the loss.
    matrix = here.normal_equations[0][linear, linear]
    inverse[linear, linear] = np.linalg.inv(
        matrix + 1e-8 * len(here.residual) * np.eye(len(matrix))
    )
    k = int(_quadratics(inverse, net.weights, net.outgoing_places).argmin())
    places = net.outgoing_places[k]
    step = inverse[:, places] @ np.linalg.solve(
        inverse[np.ix_(places, places)], net.weights[places]
    )
    smaller = net.with_weights(net.weights - step).without_unit(k)
    error = rms(here.residual_of(smaller))
    return settle(here.samples, smaller, here.nodes, SLACK, error, rounds=1)


def _quadratics(matrix: Array, vector: Array, places: Indices) -> Array:
    """v' M⁻¹ v on the coordinates in each row of ``places``."""
    blocks, parts = matrix[places[:, :, None], places[:, None]], vector[places, None]
    return np.asarray((parts * np.linalg.solve(blocks, parts)).sum(axis=(1, 2)))
