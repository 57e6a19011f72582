"""The picture of a fit: for each state, the samples on the model's trajectories, and the misses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..fields.numeric import NumpyField, network_floats
from ..flows.sketch import bundle
from ..formats.pictures import Picture
from ..formats.trajectories import TIME, Array, Trajectories
from ..model.representation import Representation
from .estimation.samples import Indices

_MOST_STATES = 8
_MOST_TRAJECTORIES = 20
_MOST_DOTS = 2000
_MOST_POINTS = 20_000
_SEGMENTS = 600
"""A curve has about this many across the picture."""


def figure(
    model: Representation,
    data: Trajectories,
    paths: Sequence[Array],
    starts: Sequence[Indices],
    title: str,
) -> Picture:
    states, field = data.states[:_MOST_STATES], None if model.parameters else network_floats(model)
    drawn = Picture(figsize=(11, 1 + 2.4 * len(states)), layout="constrained")
    axes = drawn.subplots(len(states), 2, sharex=True, squeeze=False, width_ratios=(3, 2))
    runs = list(zip(data.times, data.values, paths, strict=True))[:_MOST_TRAJECTORIES]
    flows = [_curve(field, t, path, starts[k]) for k, (t, _, path) in enumerate(runs)]
    for j, (name, (curves, misses)) in enumerate(zip(states, axes, strict=True)):
        for k, (t, x, path) in enumerate(runs):
            some, colour = slice(None, None, 1 + len(t) // _MOST_DOTS), f"C{k}"
            curves.plot(t[some], x[some, j], ".", color=colour, markersize=4, alpha=0.6)
            curves.plot(flows[k][0], flows[k][1][:, j], color=colour, linewidth=1)
            misses.plot(t[some], (x - path)[some, j], ".", color=colour, markersize=3)
        misses.axhline(0, color="black", linewidth=0.6)
        curves.set_ylabel(_label(name, data.units.get(name)), parse_math=False)
    for column, heading in enumerate(("samples (dots) and model (lines)", "sample − model")):
        axes[0, column].set_title(heading, fontsize="medium")
        axes[-1, column].set_xlabel(_label("t", data.units.get(TIME)), parse_math=False)
    if len(states) < len(data.states) or len(runs) < len(paths):
        title += f"\n(the first {len(states)} states and {len(runs)} trajectories are shown)"
    drawn.suptitle(title)
    return drawn


def _label(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def _curve(field: NumpyField | None, t: Array, path: Array, starts: Indices) -> tuple[Array, Array]:
    """The flow from each point of the path to the next, with a gap before each fresh start.

    One integration from the first point would leave a chaotic or unstable path. Without a field,
    as when inputs drive it, the points are joined by straight lines.
    """
    h = np.diff(t)
    h[starts[1:] - 1] = 0
    count = np.ceil(min(_SEGMENTS * h.max() / np.ptp(t), _MOST_POINTS / len(t)))
    parts = np.linspace(0, 1, 2 if field is None else int(count) + 1)
    points = np.stack([path[:-1], path[1:]], axis=1)[:, : len(parts)]
    if field is not None and count > 1:
        noise = 1e-7 * np.ptp(path, axis=0) + 1e-100
        points = bundle(field, path[:-1], h, int(count), rtol=1e-10, atol=noise).swapaxes(0, 1)
    points[h == 0] = np.nan
    return (t[:-1, None] + h[:, None] * parts).ravel(), points.reshape(-1, path.shape[1])
