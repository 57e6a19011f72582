"""The look of every picture, set on each object: matplotlib's global settings stay as they are."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from mpl_toolkits.mplot3d.proj3d import proj_transform  # type: ignore[import-untyped]

from ..formats.pictures import Picture
from ..numerics.rounding import Floats

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, ORANGE, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"
INK, GREY, FAINT = "#1A1A1A", "#777777", "#D4D4D4"

PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False, "color": INK}
"""Text options under which a user's words are never read as TeX."""

_BELOW: Any = "outside lower center"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def canvas(width: float, height: float, title: str | None) -> Figure:
    figure = Picture(figsize=(width, height), facecolor="white")
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.1)
    if title:
        # matplotlib's own wrapping reads the text as TeX, whatever it is told.
        figure.suptitle(textwrap.fill(title, int(6.5 * width)), fontsize=19, **PLAIN)
    return figure


def pretty(name: str) -> str:
    """
    >>> pretty("x12"), pretty("rate_e")
    ('x₁₂', 'rate_e')
    """
    return re.sub(r"(?<=[^\W\d])[0-9]+$", lambda digits: digits[0].translate(_SUBSCRIPTS), name)


def dress(axes: Any, names: Sequence[str], window: Floats) -> None:
    """Label and bound two or three axes; ``window`` has a row (low, high) for each."""
    solid = len(names) == 3
    for letter, name, (low, high) in zip("xyz", names, window, strict=False):
        axis = getattr(axes, f"{letter}axis")
        axis.set_label_text(name, fontsize=17, **PLAIN)
        axis.get_major_locator().set_params(nbins=5 if solid else 7, steps=[1, 2, 5, 10])
        getattr(axes, f"set_{letter}lim")(low, high)
        if solid:
            axis.set_pane_color((0.98, 0.98, 0.98))
            axis.labelpad = 8
            axis.gridlines.set_alpha(0.35)
    axes.tick_params(labelsize=13, color=GREY)
    if solid:
        axes.computed_zorder = False
        axes.set_box_aspect((1, 1, 0.9), zoom=1.0)
    else:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(GREY)


def trace(
    axes: Any, points: Floats, window: Floats, arrows: Sequence[float] = (0.3,), **style: Any
) -> None:
    """A curve, with arrowheads at these fractions of its visible length."""
    scaled = (points - window[:, 0]) / np.ptp(window, axis=1)
    visible = ((scaled >= 0) & (scaled <= 1)).all(axis=1)
    solid = points.shape[1] == 3
    style = {"color": BLUE, "linewidth": 2.2, "zorder": 3, **style}
    # Three-dimensional axes do not clip.
    axes.plot(*(np.where(visible[:, None], points, np.nan) if solid else points).T, **style)
    steps = np.linalg.norm(np.diff(scaled, axis=0), axis=1) * (visible[1:] & visible[:-1])
    lengths = np.append(0, steps.cumsum())
    for fraction in arrows if lengths[-1] > 0.05 else ():
        # On a long curve the arrows stay near the start, where its turns are still apart.
        at = fraction * min(lengths[-1], 2.5) + np.array([-0.004, 0.004])
        tail, head = np.array([np.interp(at, lengths, c) for c in points.T]).T
        look = {"arrowstyle": "-|>", "mutation_scale": 15 + 3 * style["linewidth"]}
        look |= {"color": style["color"], "linewidth": 0, "shrinkA": 0, "shrinkB": 0}
        axes.add_artist(_Arrow(tail, head, zorder=style["zorder"], **look))


class _Arrow(FancyArrowPatch):
    """An arrowhead between two points of the plane or of space."""

    def __init__(self, tail: Floats, head: Floats, **style: Any) -> None:
        super().__init__(tuple(tail[:2]), tuple(head[:2]), **style)
        self.ends = np.array([tail, head])
        self.set_in_layout(False)

    def do_3d_projection(self) -> float:
        axes: Any = self.axes
        x, y, depth = proj_transform(*self.ends.T, axes.M)
        self.set_positions((x[0], y[0]), (x[1], y[1]))
        return float(min(depth))


def mark(axes: Any, point: Sequence[float] | Floats, **style: Any) -> None:
    style = {"marker": "o", "markersize": 7, "color": INK, "zorder": 5} | style
    axes.plot(*np.array(point)[:, None], linestyle="none", **style)


def legend(figure: Figure) -> None:
    """One legend under the picture, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        longest = sorted(map(len, entries), reverse=True)
        inches = np.cumsum(0.105 * np.array(longest) + 0.75)
        columns = max(1, int((inches <= figure.get_figwidth()).sum()))
        box = figure.legend(entries.values(), entries, loc=_BELOW, ncols=columns, fontsize=13.5)
        box.set_frame_on(False)
        for label in box.get_texts():
            label.set(**PLAIN)
