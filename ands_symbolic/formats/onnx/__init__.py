"""An ONNX file whose graph computes a field x ↦ x'. It needs the optional package ``onnx``.

``file`` loads the graph. ``walker`` runs it on symbolic inputs, by the rules in ``operators``,
and knows nothing of A-NDSs: each entry of a tensor is a combination of ``terms``, which may nest
to any depth. ``field`` then finds the state, and the A-NDS or smooth system in the output.

The modules import ``onnx`` only inside functions, so that they can be imported without it.
"""

from __future__ import annotations

from pathlib import Path

from ...model.representation import Representation
from ...model.system import SmoothSystem
from .field import field_of
from .file import read_graph


def from_onnx(data: bytes, path: Path) -> Representation | SmoothSystem:
    """The model whose field is the graph's output, in real arithmetic on the stored weights."""
    return field_of(read_graph(data, path))
