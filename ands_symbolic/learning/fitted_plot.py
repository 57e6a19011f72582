"""The picture of a fit: for each state, the samples on the model's trajectories, and the misses."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from ..exact.errors import BadInput
from ..formats.disk import FilePath, check_writable, write_atomically
from ..formats.trajectories import Array, Trajectories

_MOST_STATES = 8
_MOST_TRAJECTORIES = 20
_MOST_DOTS = 2000


def figure(data: Trajectories, paths: Sequence[Array], title: str) -> Figure:
    states = data.states[:_MOST_STATES]
    drawn = Figure(figsize=(11, 1 + 2.4 * len(states)), layout="constrained")
    axes = drawn.subplots(len(states), 2, sharex=True, squeeze=False, width_ratios=(3, 2))
    runs = list(zip(data.times, data.values, paths, strict=True))[:_MOST_TRAJECTORIES]
    for j, (name, (curves, misses)) in enumerate(zip(states, axes, strict=True)):
        for k, (t, x, path) in enumerate(runs):
            some, colour = slice(None, None, 1 + len(t) // _MOST_DOTS), f"C{k}"
            curves.plot(t[some], x[some, j], ".", color=colour, markersize=4, alpha=0.6)
            curves.plot(t, path[:, j], color=colour, linewidth=1)
            misses.plot(t[some], (x - path)[some, j], ".", color=colour, markersize=3)
        misses.axhline(0, color="black", linewidth=0.6)
        curves.set_ylabel(_label(name, data.units.get(name)), parse_math=False)
    for column, heading in enumerate(("samples (dots) and model (lines)", "sample − model")):
        axes[0, column].set_title(heading, fontsize="medium")
        axes[-1, column].set_xlabel(_label("t", data.units.get("")), parse_math=False)
    if len(states) < len(data.states) or len(runs) < len(paths):
        title += f"\n(the first {len(states)} states and {len(runs)} trajectories are shown)"
    drawn.suptitle(title)
    return drawn


def _label(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def picture_format(path: FilePath) -> str:
    """The format that a file's ending asks for. A place that cannot be written is refused."""
    check_writable(path)
    ending = Path(path).suffix[1:].lower()
    if ending not in ("png", "svg", "pdf"):
        raise BadInput(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return ending


def save(drawn: Figure, path: FilePath) -> None:
    buffer = io.BytesIO()
    drawn.savefig(buffer, format=picture_format(path), dpi=130)
    write_atomically(path, buffer.getvalue())
