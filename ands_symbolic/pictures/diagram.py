"""Draws a bifurcation diagram: the equilibria against the parameter, a panel for each state."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..dynamics.bifurcations.answer import Bifurcations
from ..dynamics.bifurcations.curves import Branch
from ..fields.families.wording import NAMES
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, Undecided
from . import style
from .states import chosen_states

_MARKS = {
    "fold": {"marker": "o", "color": style.INK},
    "hopf": {"marker": "D", "color": style.GREEN},
    "pitchfork": {"marker": "s", "color": style.ORANGE},
    "transcritical": {"marker": "^", "color": style.PURPLE},
}
_LINES = (
    {"label": "stable", "color": style.BLUE, "linewidth": 2.4, "zorder": 3},
    {"label": "1 unstable direction", "color": style.VERMILION, "dashes": (4, 2)},
    {"label": "2 or more unstable directions", "color": style.GREY, "dashes": (1, 1.5)},
)
"""By the number of unstable directions. They differ also in black and white."""


@long_call
def bifurcation_diagram(
    result: Bifurcations,
    states: Any = None,
    *,
    title: str | None = None,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Figure:
    """A matplotlib figure of what ``bifurcations`` found.

    ``states`` names those to show, as in ``"x1,x3"``. By default it is the one in which the
    equilibria differ most. Unresolved slivers of the parameter are shaded.
    """
    if not isinstance(result, Bifurcations):
        raise BadInput("a bifurcation diagram is drawn from what bifurcations(...) returns")
    if result.span is None:
        raise Undecided(f"there is nothing to draw: {result.reason}")
    with Budget(timeout, progress).enforced():
        names, branches = result.states, result.branches()
    shown = [_most_telling(branches)] if states is None else chosen_states(states, names)
    figure = style.canvas(8, 2.6 + 2.7 * len(shown), title)
    panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for axes, j in zip(panels, shown, strict=True):
        for branch in sorted(branches, key=lambda branch: branch.unstable):
            look = {"linewidth": 1.8, "zorder": 2} | _LINES[min(branch.unstable, len(_LINES) - 1)]
            axes.plot(branch.parameters, branch.states[:, j], **look)
        for point in result.points:
            style.mark(
                axes, [float(point.parameter), float(point.point[j])], label=NAMES[point.kind],
                markersize=9, markeredgecolor="white", clip_on=False, **_MARKS[point.kind],
            )  # fmt: skip
        for sliver in result.slivers:
            axes.axvspan(sliver.low, sliver.high, color=style.FAINT, lw=2, label="unresolved")
        heights = [x for branch in branches for x in branch.states[:, j]]
        heights += [float(point.point[j]) for point in result.points]
        low, high = (min(heights), max(heights)) if heights else (-1, 1)
        room = (high - low) / 16 if high - low > 1e-12 * abs(high) else max(1, abs(high) / 2)
        parameter = style.pretty(result.parameter) * (j == shown[-1])
        window = np.array([result.span, [low - room, high + room]])
        style.dress(axes, [parameter, style.pretty(names[j])], window)
    style.legend(figure)
    return figure


def _most_telling(branches: list[Branch]) -> int:
    """Among states that vary about as much, the first."""
    if not branches:
        return 0
    spreads = np.ptp(np.concatenate([branch.states for branch in branches]), axis=0)
    return int((spreads >= 0.9 * spreads.max()).argmax())
