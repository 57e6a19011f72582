"""What a phase portrait shows, as arrays: a window, trajectories and equilibria."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from ..dynamics.equilibria.question import Equilibria, equilibria
from ..exact.balls import enclose, precision
from ..exact.points import Box
from ..exact.vectors import Vector
from ..fields.field import FloatField
from ..fields.numeric import NumpyField, float_matrix, to_float
from ..fields.of_model import field_of
from ..flows.sketch import Sketch, saturation, sketch, time_scales
from ..formats.matrices import AnyModel
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.system import SmoothSystem
from ..numerics.rounding import Floats
from ..runtime.budget import current
from ..runtime.errors import BadInput, Undecided

_MARKING_SECONDS = 10
"""The longest that a picture is held up for its equilibria, however long its limit."""

_MOST_STEPS = 200_000

_MARGIN = 2.2
"""Around the equilibria: far enough for a unit of slope 1 to saturate."""


@dataclass(frozen=True, eq=False)
class Scene:
    model: AnyModel
    """A system, or a pair outside M_r^n, whose trajectories are those of its whole network."""
    f: FloatField
    window: Floats
    """A row (low, high) for each visible state."""
    paths: list[Sketch]
    equilibria: Equilibria | None

    @classmethod
    def of(
        cls,
        model: AnyModel,
        starts: Sequence[Vector] | None,
        box: Box | None,
        time: float | None,
        with_equilibria: bool,
    ) -> Scene:
        """Whatever is None is chosen so that the equilibria and the long-run motion are in view."""
        model = _as_system(model)
        network = model.network if isinstance(model, Pair) else model
        f, n = field_of(network, "a picture").floats, model.n
        found = None
        if with_equilibria:
            with contextlib.suppress(BadInput):  # nothing bounds them, so the window will
                found = _equilibria(network, None)
        rests = [list(map(float, e.point[:n])) for e in (() if found is None else found.equilibria)]
        window = _first_window(f, rests or [[0] * n]) if box is None else float_matrix(box)
        if starts is None:
            initial = _whole_states(model, _spread(window))
            initial = initial[np.isfinite(initial).all(axis=1)]
        else:
            given = ((*x, *model.h_at(x)) if isinstance(model, Pair) else x for x in starts)
            initial = float_matrix(tuple(given))
        reach = 100 * (abs(window).max() + abs(initial).max(initial=0) + saturation(f))
        paths = [_follow(f, u, time, reach) for u in initial]
        if box is None:
            framed = (p.points if time or _is_bounded(p) else p.points[:1] for p in paths)
            marks = np.vstack([np.empty((0, n)), *rests, *(x[:, :n] for x in framed)])
            if starts and (time or all(map(_is_bounded, paths))) and np.ptp(marks, axis=0).any():
                window = _around(marks, 0.08, np.ptp(marks, axis=0).max() / 100)
            else:
                window = _around([*marks, *window.T], 0.03, 0)
        if with_equilibria and found is None and network.n == n:
            found = _equilibria(network, window)
        return cls(model, f, window, paths, found)

    def velocities(self, x: Floats) -> Floats:
        """The visible velocity at time 0 from each row of x; NaN where h is undefined."""
        return self.f.at_rows(_whole_states(self.model, x))[:, : self.model.n]


def _as_system(model: AnyModel) -> AnyModel:
    if isinstance(model, Pair):
        with contextlib.suppress(BadInput):
            return model.representation()
    return model


def _equilibria(network: Representation | SmoothSystem, window: Floats | None) -> Equilibria:
    """The picture does without those that are not found soon."""
    with current().share(1 / 3, most=_MARKING_SECONDS).enforced():
        return equilibria(network, window, digits=6, timeout=None)


def _follow(f: FloatField, start: Floats, time: float | None, reach: float) -> Sketch:
    span, steps = (time, _MOST_STEPS) if time else (80 * time_scales(f)[1], 2_000)
    path = sketch(f, start, span, steps=steps, reach=reach, tolerance=1e-8 if time else 1e-6)
    # One that stops short of the limit on steps has blown up, or left the field's domain.
    if time and path.ending == "cut" and (isinstance(f, NumpyField) or len(path.times) > steps):
        raise Undecided(f"a trajectory was followed only to t = {path.times[-1]:.3g}; ask for less")
    return path


def _is_bounded(path: Sketch) -> bool:
    """Whether the second half of the time took it hardly any farther than the first."""
    distances = abs(path.points - path.points[0]).max(axis=1)
    early = distances[abs(path.times) <= abs(path.times[-1]) / 2]
    return path.ending != "escaped" and bool(distances.max() <= 1.5 * early.max())


def _first_window(f: FloatField, rests: ArrayLike) -> Floats:
    """Around the equilibria, wide enough for the units to bend, and no wider than the motion."""
    if not isinstance(f, NumpyField):
        return _around(rests, 0.2, _MARGIN)
    n = np.shape(rests)[1]
    steepest = abs(f.slopes[f.weights.any(axis=0), :n]).max(axis=0, initial=0)
    bend = 1 / np.where(steepest > 1e-100, steepest, 1)
    window = _around(rests, 0.2, _MARGIN * np.maximum(bend, 1))
    leaks = -f.L.diagonal()
    if f.g.range is not None and (leaks > 0).all() and np.count_nonzero(f.L) == len(leaks):
        # Every trajectory is drawn into the box that the saturated units span.
        low, high = map(to_float, f.g.range)
        middle, swing = (low + high) / 2, (high - low) / 2
        centre = ((f.bias + middle * f.weights.sum(axis=1)) / leaks)[:n]
        half = np.maximum(1.3 * swing * (abs(f.weights).sum(axis=1) / leaks)[:n], bend)
        inner = window.T.clip(centre - half, centre + half).T
        window = np.where(np.ptp(inner, axis=1, keepdims=True) > 0, inner, window)
    return window


def _around(points: ArrayLike, share: float, least: float | Floats) -> Floats:
    """The box around some points, with a margin of a share of each side, or at least ``least``."""
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    margin = np.maximum(share * (high - low), np.maximum(least, 1e-9 * abs(high)))
    return np.column_stack([low - margin, high + margin])


def _spread(window: Floats) -> Floats:
    """Starts near the rim of the window and one near its middle, off its lines of symmetry."""
    n = len(window)
    if n == 1:
        unit = np.linspace(-0.93, 0.95, 12)[:, None]
    elif n == 2:
        angles = 0.3 + np.arange(8) * np.pi / 4
        unit = np.column_stack([np.cos(angles), np.sin(angles)])
        unit = np.vstack([0.95 * unit / abs(unit).max(axis=1, keepdims=True), [0.05, 0.02]])
    else:
        unit = np.random.default_rng(1).uniform(-0.95, 0.95, (5, n))
        unit[-1] /= 15
    spread: Floats = window.mean(axis=1) + unit * np.ptp(window, axis=1) / 2
    return spread


def _whole_states(model: AnyModel, x: Floats) -> Floats:
    """Each row of x, and for a pair the hidden units' values there."""
    if not isinstance(model, Pair):
        return x
    if model.a is not None:
        a = float_matrix(model.a).reshape(model.r, model.n + 1)
        return np.hstack([x, a[:, 0] + x @ a[:, 1:].T])
    with precision(64):
        values = ({s: arb(float(c)) for s, c in zip(model.states, row, strict=True)} for row in x)
        return np.hstack([x, [[float(enclose(h, at)) for h in model.h] for at in values]])
