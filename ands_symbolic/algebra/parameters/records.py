"""Cases on parameters as JSON. checker/cases.py reads them."""

from __future__ import annotations

from collections.abc import Iterable

from ...exact.conditions import Condition
from ...exact.writing import text
from ...model.result import Json
from .cases import Case
from .sets import Piece


def written_piece(piece: Piece) -> Json:
    """Where names have ``values``, each of ``zero`` is 0, and no list in ``unless`` is all 0."""
    return {
        "values": {name: text(x) for name, x in sorted(piece.case.values.items())},
        "zero": sorted(map(text, piece.case.equations)),
        "unless": [list(map(text, other.residuals)) for other in piece.excluded],
    }


def assumed_cases(assumptions: Iterable[Condition]) -> Json:
    """For a claim that needs no other cases than those in which its assumptions are solved."""
    return {"cases": [written_piece(Piece(case)) for case in Case.all_of(assumptions)]}
