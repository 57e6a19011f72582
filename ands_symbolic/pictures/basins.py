"""Shades the proved basins of a planar portrait."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap

from ..dynamics.converges.basins import UNPROVED, Basins
from ..fields.of_model import field_of
from ..flows.limits.rests import Sink
from ..runtime.budget import current
from .scene import Scene

_TINTS = [colormaps["Pastel1"](k) for k in (1, 4, 2, 3, 0, 5, 6, 7)]
"""Light enough for curves to show on them. With more basins they repeat."""
_MOST_NAMED = 8


def shade(axes: Any, scene: Scene, shown: list[int]) -> None:
    """Cells that are not proved within half of the time stay blank."""
    window = scene.window
    with current().share(1 / 2).enforced():
        basins = Basins.of(field_of(scene.model, "a picture"), window)
    cells = basins.cells.transpose(shown[::-1])
    axes.imshow(
        np.ma.masked_where(cells == UNPROVED, cells % len(_TINTS)),
        cmap=ListedColormap(_TINTS), vmin=-0.5, vmax=len(_TINTS) - 0.5,
        extent=window[shown].ravel(), origin="lower", aspect="auto", interpolation="none", zorder=0,
    )  # fmt: skip
    for k, attractor in enumerate(basins.attractors[:_MOST_NAMED]):
        if (cells == k).any():
            place = ", ".join(f"{x:.3g}" for x in attractor.point.mid[shown].round(9) + 0)
            name = f"({place})" if isinstance(attractor, Sink) else f"the cycle through ({place})"
            axes.fill([], [], color=_TINTS[k], label=f"proved to tend to {name}".replace("-", "−"))
    if (cells == UNPROVED).all():
        axes.plot([], [], linestyle="none", label="no basin was proved")
