"""Look for the polynomial of ``flows.trap`` by linear programming on samples. Nothing is proved."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import linprog

from ..fields.field import Field
from ..flows.trap import DEGREE, TrapPlan
from ..numerics.arrays import BallArray
from ..numerics.jets import exponents
from ..numerics.rounding import Floats
from ..runtime.budget import spend
from .request import spread_points

_PADDINGS = (1.05, 1.12, 1.25, 1.5)
"""Of the box that sampled trajectories sweep."""
_RATES = (0.25, 1.0, 3.0)
"""Times the length of time."""
_GROUPS, _GROUP_SIZE = 300, 30
"""Of samples. The worst of each group is looked at closely, so that no place takes them all."""
_ADDED, _ROUNDS = 150, 30
"""The most rows that a round adds to the linear program, and the most rounds."""
_JITTERS = (0.1, 0.05, 0.03, 0.01, 0.003)
"""Steps of the random search for worse points near the worst samples."""
_LEAST_SLACK = 1e-3
"""With coefficients up to 1. Less would take the proof too many cells."""


def trap_plans(
    target: Field, starts: BallArray, swept: BallArray, time: float, scales: Floats, margin: float
) -> Iterator[TrapPlan]:
    """Plans that hold at the samples, the smallest box first."""
    for padding, rate in itertools.product(_PADDINGS, _RATES):
        plan = TrapPlan(
            scales, margin, swept.mid, padding * swept.rad + margin, rate / time, np.empty(0)
        )
        found = _negative(functools.partial(_conditions, target, starts, plan), target.n)
        if found is not None:
            yield replace(plan, coefficients=found)


def _conditions(target: Field, starts: BallArray, plan: TrapPlan, points: Floats) -> Floats:
    """Each of the three at its own points of [-1, 1]^n, as rows that multiply V's coefficients."""
    first, faces, s = points
    powers = exponents(target.n, DEGREE).astype(int)
    outermost = np.abs(faces) == np.abs(faces).max(axis=1, keepdims=True)
    velocity = target.floats.at_rows(plan.middle + plan.radii * s) / plan.radii
    change = sum(
        velocity[:, j, None] * powers[:, j] * _powers(s, np.maximum(powers - lowered, 0))
        for j, lowered in enumerate(np.eye(target.n, dtype=int))
    )
    at_starts = _powers((starts.mid + starts.rad * first - plan.middle) / plan.radii, powers)
    on_faces = _powers(np.where(outermost, np.copysign(1, faces), faces), powers)
    return np.stack([at_starts, -on_faces, change / plan.rate + _powers(s, powers)])


def _powers(s: Floats, powers: np.ndarray) -> Floats:
    table = np.polynomial.polynomial.polyvander(s, DEGREE)
    return np.asarray(table[:, np.arange(s.shape[1]), powers].prod(axis=2))


def _negative(conditions: Callable[[Floats], Floats], n: int) -> Floats | None:
    """Coefficients that make all rows most negative. Rows join the program as they fail."""
    random, points = (
        np.random.default_rng(0),
        np.stack([spread_points(n, _GROUPS * _GROUP_SIZE)] * 3),
    )
    sampled = conditions(points)
    if not np.isfinite(sampled).all():
        return None
    width = sampled.shape[2]
    rows = sampled[:, :_ADDED].reshape(-1, width)
    for _ in range(_ROUNDS):
        spend()
        with_slack = np.column_stack([rows, np.ones(len(rows))])
        best = linprog(-np.eye(width + 1)[-1], with_slack, np.zeros(len(rows)), bounds=(-1, 1))
        if best.x is None or (slack := best.x[-1]) < _LEAST_SLACK:
            return None
        V = best.x[:-1]
        places = (sampled @ V).reshape(3, _GROUP_SIZE, _GROUPS).argmax(axis=1) * _GROUPS
        worst = np.take_along_axis(points, (places + np.arange(_GROUPS))[:, :, None], axis=1)
        failing = conditions(worst)
        for jitter in _JITTERS * 4:
            moved = np.clip(worst + random.normal(0, jitter, worst.shape), -1, 1)
            there = conditions(moved)
            worse = (there @ V > failing @ V)[:, :, None]
            worst, failing = np.where(worse, moved, worst), np.where(worse, there, failing)
        if (failing @ V).max() < -slack / 2:
            return np.asarray(V)
        failing = failing[failing @ V > -slack / 2]
        rows = np.vstack([rows, random.permutation(failing)[:_ADDED]])
    return None
