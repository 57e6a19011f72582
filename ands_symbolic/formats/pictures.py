"""A matplotlib figure as a PNG, SVG or PDF file."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ..runtime.errors import BadInput
from ..runtime.turn import exclusive
from .disk import FilePath, write_atomically

_FORMATS = ("png", "svg", "pdf")
_DPI = 200
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Picture(Figure):
    """A figure that a notebook shows even though pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        return render(self, "png", dpi=_DPI // 2)


@exclusive()
def render(figure: Figure, kind: str, dpi: int = _DPI) -> bytes:
    """The bytes of a ``png``, ``svg`` or ``pdf`` file. Matplotlib is not safe in threads."""
    data = io.BytesIO()
    figure.savefig(data, format=kind, dpi=dpi, metadata=_UNDATED.get(kind))
    return data.getvalue()


def picture_format(path: FilePath) -> str:
    if (kind := Path(path).suffix.lower().removeprefix(".")) not in _FORMATS:
        raise BadInput(f"{path}: the name of a picture must end in .png, .svg or .pdf")
    return kind


def save_figure(figure: Figure, path: FilePath) -> None:
    """Write a figure in the format that the file's ending names, whole or not at all."""
    write_atomically(path, render(figure, picture_format(path)))
