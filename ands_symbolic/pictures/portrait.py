"""Draws a scene as a phase portrait: on a line, in the plane or in space."""

from __future__ import annotations

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.figure import Figure
from scipy.ndimage import binary_opening, map_coordinates

from ..dynamics.equilibria.question import Equilibrium
from ..model.pair import Pair
from ..numerics.rounding import Floats
from . import style
from .scene import Scene
from .streams import draw_streams

_NULLCLINES = (style.VERMILION, style.GREEN, style.PURPLE)


def portrait(
    scene: Scene,
    shown: list[int],
    nullclines: bool | None,
    title: str | None,
    basins: bool = False,
) -> Figure:
    """The states with the indices ``shown``; nullclines by default on the line and in the plane."""
    model = scene.model
    if len(shown) == 1:
        figure = style.canvas(12 if model.n == 1 else 9, 5.6, title)
        _draw_line(figure, scene, shown[0], nullclines is not False)
    else:
        figure = style.canvas(9, 7.6, title)
        axes = figure.add_subplot(projection="3d" if len(shown) == 3 else None)
        if basins:
            from .basins import shade  # few pictures need the integrators that it loads

            shade(axes, scene, shown)
        _draw_space(axes, scene, shown, model.n == 2 if nullclines is None else nullclines)
    style.legend(figure)
    specks = sum(e is None for e, _ in _rests(scene))
    if scene.equilibria is not None and len(scene.equilibria.remaining) > specks:
        note = "Not all equilibria could be proved, so some may be unmarked."
        figure.axes[0].set_title(note, fontsize=11, loc="left", **style.PLAIN)
    return figure


def _draw_space(axes: Any, scene: Scene, shown: list[int], nullclines: bool) -> None:
    window, is_pair = scene.window[shown], isinstance(scene.model, Pair)
    if len(shown) == scene.model.n == 2 and not is_pair:
        draw_streams(axes, window, _grid(scene, shown, 60)[1])
    if nullclines:
        _draw_nullclines(axes, scene, shown)
    for path in scene.paths:
        curve = path.points[:, shown]
        forward = curve if path.times[-1] >= 0 else curve[::-1]
        label = "visible trajectory" if is_pair else "trajectory"
        style.trace(axes, forward, window, (0.25,), label=label, linewidth=4.8 / len(shown) - 0.3)
        if _within(curve[0], window):
            style.mark(axes, curve[0], color=style.BLUE, markersize=5)
    for e, x in _rests(scene):
        if _within(x[shown], window):
            style.mark(axes, x[shown], **_marker(e, is_pair))
    style.dress(axes, [style.pretty(scene.model.states[j]) for j in shown], window)


def _grid(scene: Scene, shown: list[int], count: int) -> tuple[list[Floats], list[Floats]]:
    """The shown states on a grid over the window, and their velocities there."""
    sides = [np.linspace(low, high, count) for low, high in scene.window[shown]]
    grid = np.meshgrid(*sides, indexing="ij")
    x = np.column_stack([grid[shown.index(j)].ravel() for j in range(len(shown))])
    velocity = np.concatenate([scene.velocities(part) for part in np.array_split(x, count)])
    return list(grid), [velocity[:, j].reshape(grid[0].shape) for j in shown]


def _draw_nullclines(axes: Any, scene: Scene, shown: list[int]) -> None:
    """Curves in the plane; in space each surface is drawn by its slices."""
    count = 241 if len(shown) == 2 else 41
    grid, velocity = _grid(scene, shown, count)
    cuts: list[tuple[Any, ...]] = [(...,)]
    if len(shown) == 3:
        cuts = [(*[slice(None)] * axis, k) for axis in range(3) for k in range(0, count, 8)]
    for j, v, colour in zip(shown, velocity, _NULLCLINES, strict=False):
        when = " at t = 0" if isinstance(scene.model, Pair) else ""
        label = f"nullcline {style.pretty(scene.model.states[j])}′ = 0{when}"
        look = {"linewidth": 2.2, "linestyle": "--"} if len(shown) == 2 else {"linewidth": 0.7}
        # Where units saturate, floats give a plateau of zeros whose rim is no nullcline.
        v = np.where(binary_opening(v == 0, np.ones([2] * v.ndim)), np.nan, v)
        for cut in cuts:
            for line in contour_generator(z=v[cut], line_type="Separate").lines(0):
                indices = np.asarray(line).T[::-1]
                curve = (map_coordinates(c[cut], indices, order=1, mode="nearest") for c in grid)
                axes.plot(*curve, color=colour, label=label, zorder=2, **look)


def _draw_line(figure: Figure, scene: Scene, j: int, nullclines: bool) -> None:
    """One state against time, and if it is the only one, its velocity over the phase line."""
    name, side = style.pretty(scene.model.states[j]), scene.window[j]
    is_pair, rests = isinstance(scene.model, Pair), _rests(scene)
    if scene.model.n == 1:
        phase, series = figure.subplots(1, 2)
        x = np.linspace(side[0], side[1], 1201)
        v = scene.velocities(x[:, None])[:, 0]
        label = f"{name}′ at t = 0" if is_pair else f"{name}′"
        phase.plot(x, v, color=style.VERMILION, linewidth=2.6, label=f"velocity {label}")
        low, high = min(0, np.nanmin(v, initial=0)), max(0, np.nanmax(v, initial=0))
        margin = 0.08 * (high - low or 1)
        window = np.array([side, [low - margin, high + margin]])
        phase.axhline(0, color=style.GREY, linewidth=1)
        for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(np.sign(v))) + 1):
            if abs(v[run[0]]) > 0:
                line = np.column_stack([x[run], 0 * x[run]])[:: int(np.sign(v[run[0]]))]
                style.trace(phase, line, window, (0.5,), linewidth=1.4)
        for e, point in rests:
            style.mark(phase, [point[0], 0], **_marker(e, is_pair))
        style.dress(phase, [name, label], window)
    else:
        series = figure.subplots()
    ends = [0.0, *(_last_motion(path.times, path.points[:, j], side) for path in scene.paths)]
    window = np.array([[min(ends), max(ends) if np.ptp(ends) else 1], side])
    for path in scene.paths:
        style.trace(
            series, np.column_stack([path.times, path.points[:, j]]), window, (), label="trajectory"
        )
    for e, point in rests if nullclines else ():
        dashes = "-" if e and e.unstable == 0 else "--"
        series.axhline(point[j], color=style.INK, linewidth=1, linestyle=dashes, zorder=2)
    style.dress(series, ["t", name], window)


def _last_motion(times: Floats, x: Floats, side: Floats) -> float:
    """A little after the last time at which a state visibly moves within the window."""
    x = x.clip(*side)
    moving = np.flatnonzero(abs(x - x[-1]) > 0.003 * np.ptp(side))
    t = times[moving[-1] + 1] if len(moving) else 0
    return float(min(1.3 * t, times[-1], key=abs))


def _rests(scene: Scene) -> list[tuple[Equilibrium | None, Floats]]:
    """The equilibria, and with None the regions left over that are as small as a point."""
    if scene.equilibria is None:
        return []
    size = np.ptp(scene.window, axis=1).min() / 200
    specks = [box for box in scene.equilibria.remaining if all(x.rad < size for x in box)]
    found = [*((e, e.point) for e in scene.equilibria.equilibria), *((None, x) for x in specks)]
    return [(e, np.array(list(map(float, x)))) for e, x in found]


def _within(x: Floats, window: Floats) -> bool:
    return bool(((window[:, 0] <= x) & (x <= window[:, 1])).all())


def _marker(e: Equilibrium | None, of_network: bool) -> dict[str, Any]:
    """Full for stable, half for a saddle and hollow for a source, as textbooks draw them."""
    look: dict[str, Any] = {"markersize": 12, "markeredgewidth": 1.8, "zorder": 6}
    if e is None:
        name = "possibly a degenerate equilibrium"
        look |= {"marker": "s", "markersize": 10, "markerfacecolor": style.FAINT}
    elif not e.hyperbolic:
        name = "non-hyperbolic equilibrium" if e.hyperbolic is False else "undecided equilibrium"
        look |= {"marker": "D", "markersize": 10, "markerfacecolor": style.FAINT}
    elif e.unstable == len(e.point):
        name, look["markerfacecolor"] = "source", "white"
    elif e.unstable:
        name = "saddle"
        look |= {"fillstyle": "left", "markerfacecoloralt": "white"}
    else:
        name = "stable equilibrium"
    return look | {"label": name + " of the network" * of_network}
