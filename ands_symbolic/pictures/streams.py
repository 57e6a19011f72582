"""Faint, evenly spaced streamlines.

matplotlib's own are followed one point at a time, which takes longer than all the rest of a
portrait. Here all are followed together, and then each is cut off where an earlier one runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from scipy.ndimage import map_coordinates

from ..numerics.rounding import Floats
from . import style

_SQUARES = 30
"""Along a side of the window. At most one line passes through each."""
_STEP, _STEPS = 1 / 90, 70
"""The length of a step, as a share of the window; and their number in each direction."""
_SHORTEST = 10
"""The points of a line that is worth drawing."""
_HEAD = {"headlength": 9, "headaxislength": 8, "headwidth": 7, "width": 0.012}
"""An arrow's shaft in inches, and its head in multiples of that."""


def draw_streams(axes: Any, window: Floats, velocity: list[Floats]) -> None:
    """``velocity`` has each component on a grid that spans the window."""
    low, sides = window[:, 0], np.ptp(window, axis=1)
    scaled = np.nan_to_num(np.array(velocity) / sides[:, None, None], posinf=0, neginf=0)
    lines = [low + sides * line for line in _spaced(_followed(scaled))]
    if not lines:
        return
    axes.add_collection(LineCollection(lines, colors=style.FAINT, linewidths=0.9, zorder=1))
    tails, heads = np.array([line[len(line) // 2 :][:2] for line in lines]).transpose(1, 2, 0)
    along = (heads - tails) / np.hypot(*(heads - tails))
    axes.quiver(
        *tails, *along, angles="xy", pivot="middle",
        units="inches", scale_units="inches", scale=9, color=style.FAINT, zorder=1, **_HEAD,
    )  # fmt: skip


def _followed(velocity: Floats) -> Floats:
    """(line, moment, side), in the unit square, with the seed in the middle; NaN past the ends."""
    seeds = (np.argwhere(np.ones((_SQUARES, _SQUARES))) + 0.5) / _SQUARES
    seeds = seeds[np.argsort(-abs(seeds - 0.5).max(1), kind="stable")]  # from the rim inward
    strides = np.repeat([-_STEP, _STEP], len(seeds))

    def step(points: Floats) -> Floats:
        places = np.nan_to_num(points) * (velocity.shape[1] - 1)
        v = np.array([map_coordinates(c, places, order=1, mode="nearest") for c in velocity])
        return np.asarray(strides * v / np.hypot(*v))

    path = [np.tile(seeds.T, 2)]
    for _ in range(_STEPS):
        first = step(path[-1])
        second = step(path[-1] + first / 2)
        # A line that turns sharply within a step has reached an equilibrium.
        goes_on = ((first * second).sum(0) > 0.9 * _STEP**2) & (abs(path[-1] - 0.5) <= 0.5).all(0)
        path.append(np.where(goes_on, path[-1] + second, np.nan))
    backward, forward = np.split(np.transpose(path, (2, 0, 1)), 2)
    return np.concatenate([backward[:, :0:-1], forward], 1)


def _spaced(lines: Floats) -> Iterator[Floats]:
    """The part of each line around its seed that runs through free squares, once through each."""
    places = (np.nan_to_num(lines) * _SQUARES).clip(0, _SQUARES - 1).astype(int)
    squares = np.where(np.isnan(lines[..., 0]), -1, places @ [_SQUARES, 1])
    taken = {-1}
    for line, way in zip(lines, squares.tolist(), strict=True):
        if way[_STEPS] in taken:
            continue
        own, ends = {way[_STEPS]}, []
        for direction, last in ((-1, 0), (1, 2 * _STEPS)):
            k = _STEPS
            while k != last and (ahead := way[k + direction]) not in taken:
                if ahead != way[k] and ahead in own:
                    break
                own.add(ahead)
                k += direction
            ends.append(k)
        if ends[1] - ends[0] >= _SHORTEST:
            taken |= own
            yield line[ends[0] : ends[1] + 1]
