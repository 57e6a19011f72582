"""Reads what flows/records.py wrote."""

from __future__ import annotations

from ..exact import points
from ..exact.balls import enclose, precision, two_to
from ..flows.records import Asked
from ..formats.matrices import from_json
from ..model.result import Json, shortened
from ..numerics.boxes import BallVector, cube
from .claim import confirm, field
from .models import described

_MOST_PLACES = 1_000_000
_SPARE_BITS = 64
"""Beyond the places of a box, for what an ill-conditioned map loses."""


def asked_in(certificate: Json) -> Asked:
    model, inputs = from_json(certificate.get("model")), field(certificate, "inputs", dict)
    starts = tuple(points.point(x, model.n, "a start") for x in field(certificate, "starts", list))
    confirm(bool(starts), "it has no start")
    return Asked(model, starts, inputs)


def named(asked: Asked) -> str:
    inputs = "; ".join(shortened([f"{x} = {u}" for x, u in (asked.inputs or {}).items()]))
    return described(asked.model) + f" with [{inputs}]" * bool(inputs)


def box_in(certificate: Json, sides: int) -> tuple[BallVector, int]:
    """The box that is to hold one zero, and the bits with which to test that."""
    zero = field(certificate, "zero", dict)
    centre, places = points.point(field(zero, "centre", list), sides), field(zero, "places", int)
    confirm(0 < places <= _MOST_PLACES, '"places" is out of range')
    with precision(2 * (places + _SPARE_BITS)):
        return cube(list(map(enclose, centre)), two_to(-places)), places + _SPARE_BITS
