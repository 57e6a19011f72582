"""What the certificates of ``cycle`` and ``crossing`` share: the question, and a Krawczyk box."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..exact.balls import to_mpq
from ..exact.vectors import Vector
from ..exact.writing import text
from ..formats.matrices import AnyModel, to_json
from ..model.result import Json
from ..numerics.boxes import BallVector, width
from .driven import DrivenProblem

_ROOM_BITS, _FINEST = 2, 100_000
"""A box for the test must be wider than the zero's enclosure, also if that is exact."""


class Asked(NamedTuple):
    model: AnyModel
    starts: tuple[Vector, ...]
    inputs: Mapping[Any, Any] | None

    def to_json(self) -> Json:
        driven = (
            DrivenProblem.read(self.model, self.starts[0], self.inputs) if self.inputs else None
        )
        return {
            "model": to_json(self.model),
            "starts": [list(map(text, start)) for start in self.starts],
            "inputs": {} if driven is None else driven.to_json()["inputs"],
        }


def written_box(zero: BallVector) -> Json:
    """A cube of radius 2^-places around an enclosed zero."""
    places = int(min(-width(zero), _FINEST)) - _ROOM_BITS
    return {"centre": [text(to_mpq(x.mid())) for x in zero], "places": places}
