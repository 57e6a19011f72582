"""Draws the figures of the thesis from its examples' weights, and proves what they mark."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Rectangle

from ..dynamics.crossing.question import crossing
from ..dynamics.cycle.question import cycle
from ..dynamics.identify.question import identify
from ..fields.numeric import network_floats
from ..flows.sketch import sketch
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.verdict import Verdict
from ..numerics.rounding import Floats
from ..runtime.errors import Undecided
from . import style

_V = TypeVar("_V", bound=Verdict)
_DASHED = (0, (4, 2))
_FRAME: dict[str, Any] = {"facecolor": "#F1F1F1", "edgecolor": "none", "zorder": 0}


def _proved(verdict: _V) -> _V:
    if verdict.status != "proved":
        raise Undecided(verdict.reason)
    return verdict


def _path(network: Representation, start: Sequence[float], time: float) -> Floats:
    return sketch(network_floats(network), np.array(start, dtype=float), time).points


def _note(axes: Any, words: str, point: Any, offset: tuple[float, float], **look: Any) -> None:
    look = style.PLAIN | {"ha": "center", "va": "center", "fontsize": 16} | look
    axes.annotate(words, point, offset, textcoords="offset points", zorder=7, **look)


def self_intersection(figure: Figure) -> None:
    pair = Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1])
    found = _proved(crossing(pair, "1/10,-1/20", digits=4))
    point, (s, t) = list(map(float, found.point)), map(float, found.times)
    target, loop = (_path(pair.network, u, 15)[:, :2] for u in ([0, 1, 1], [0.1, -0.05, 1]))
    whole, near = figure.subplots(1, 2)
    windows = np.array([[[-0.25, 0.2], [-0.2, 1.08]], [[-0.15, 0.125], [-0.085, 0.012]]])
    for axes, window in zip((whole, near), windows, strict=True):
        look = {"color": style.GREY, "linestyle": _DASHED, "label": "from (0, 1, 1): the target ξ"}
        style.trace(axes, target, window, (0.25, 0.6) if axes is whole else (), **look)
        arrows = (0.14, 0.4, 0.7) if axes is near else (0.12,)
        style.trace(axes, loop, window, arrows, label="from (1/10, −1/20, 1)")
        style.mark(axes, loop[0], color=style.BLUE)
        _note(axes, "q", loop[0], (12, -8))
        style.dress(axes, ["u₁", "u₂"], window)
    near.set_facecolor(_FRAME["facecolor"])
    style.mark(whole, target[0], color=style.GREY)
    _note(whole, "p", target[0], (14, 0))
    whole.add_patch(Rectangle(tuple(windows[1, :, 0]), *np.ptp(windows[1], axis=1), **_FRAME))
    style.mark(near, point, color=style.VERMILION, markersize=11, label="self-intersection")
    _note(near, f"t = {s:.4f}\nand {t:.4f}", point, (58, 20), color=style.VERMILION, fontsize=14)


def nonzero_angle(figure: Figure) -> None:
    pair = Pair([[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]], h=[1])
    found = _proved(crossing(pair, "0,1", restart=1, digits=4))
    q, axes = list(map(float, found.point)), figure.subplots()
    window = np.array([[-0.12, 0.75], [-0.05, 1.07]])
    for start, name, colour in (([0, 1], "p", style.BLUE), (q, "q", style.VERMILION)):
        path = _path(pair.network, [*start, 1], 15)[:, :2]
        style.trace(axes, path, window, (0.38, 0.75), color=colour, label=f"from {name}")
        style.mark(axes, start, color=colour, markersize=9)
    past = _path(pair.network, [*q, 1], -0.3)[:, :2]
    axes.plot(*past.T, ":", color=style.VERMILION, linewidth=2, label="from q, backward")
    slopes = [math.degrees(math.atan2(float(y), float(x))) for x, y in found.velocities]
    for slope in np.radians(slopes):
        ends = np.array(q) + np.outer([0, 0.26], [math.cos(slope), math.sin(slope)])
        axes.plot(*ends.T, color=style.GREY, linewidth=1)
    axes.add_patch(Arc((q[0], q[1]), 0.24, 0.24, theta1=min(slopes), theta2=max(slopes)))
    _note(
        axes, f"{abs(slopes[1] - slopes[0]):.1f}°", (q[0] + 0.1, q[1] - 0.075), (14, 6), ha="left"
    )
    _note(axes, "p = (0, 1)", (0, 1), (14, 4), ha="left")
    _note(axes, "q = φ¹(p)", q, (12, 10), ha="left")
    style.dress(axes, ["u₁", "u₂"], window)
    axes.set_aspect("equal")


def rays(figure: Figure) -> None:
    mu, axes = Representation([[0, 0, 0]] * 2, tau=5), figure.subplots()
    starts: list[tuple[float, float]] = [(3, 0), (3, 3), (0, 3), (-3, 3)]
    starts += [(-x, -y) for x, y in starts]
    starts += [(2.5, 1.5), (-1, 2.5), (-2.5, -1.5), (1, -2.5)]
    window = np.array([[-3.8, 3.8]] * 2)
    for k, start in enumerate(starts, 1):
        answer = identify(mu, [start])
        if answer.status == "unknown":
            raise Undecided(answer.reason)
        look: dict[str, Any] = {"color": style.GREY, "linestyle": _DASHED}
        if answer.status == "proved":
            look = {"color": style.BLUE, "linewidth": 2.8}
        outcome = "identifies" if answer.status == "proved" else "does not identify"
        label = f"dim V = {answer.dimension}: {outcome} it"
        style.trace(axes, _path(mu, start, 40), window, (0.35,), label=label, **look)
        style.mark(axes, start, color=look["color"])
        name = "p" + str(k).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        _note(axes, name, start, tuple(21 * np.array(start) / math.hypot(*start)))
    style.mark(axes, [0, 0], markersize=11)
    style.dress(axes, ["u₁", "u₂"], window)
    axes.set_aspect("equal")


def limit_cycle(figure: Figure) -> None:
    mu = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
    found = _proved(cycle(mu, "0.1,0.2,0", digits=2))
    axes: Any = figure.add_subplot(projection="3d")
    window, period = np.array([[-4.3, 3.6], [-3.6, 3.6], [-3.6, 3.6]]), float(found.period or 0)
    orbit = _path(mu, list(map(float, found.point)), period)
    label = f"limit cycle, period {period:.2f}"
    axes.plot(*orbit.T, color=style.ORANGE, linewidth=7, alpha=0.6, label=label, zorder=2)
    for start, k, colour, dashes in (
        ([-3.5, 0.5, 3.2], "¹", style.BLUE, "-"),
        ([0.1, 0.2, 0], "²", style.INK, _DASHED),
    ):
        look = {"color": colour, "linestyle": dashes, "linewidth": 1.8, "label": f"ξ{k}, from p{k}"}
        style.trace(axes, _path(mu, start, 34), window, (0.12, 0.45), **look)
        style.mark(axes, start, color=colour)
        axes.text(*start, f"  p{k}", fontsize=16, va="bottom", zorder=7, **style.PLAIN)
    style.dress(axes, ["u₁", "u₂", "u₃"], window)
    axes.view_init(elev=26, azim=-52)
