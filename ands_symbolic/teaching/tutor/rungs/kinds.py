"""Each rung, by the command that opens it."""

from __future__ import annotations

from functools import lru_cache

from .base import Rung
from .filling import Filling
from .flaws import FindingTheFlaw
from .justifying import Justifying
from .ordering import Ordering
from .outline import CACHED, ProofOutline
from .proving import Proving

KINDS: dict[str, type[Rung]] = {
    "order": Ordering,
    "justify": Justifying,
    "fill": Filling,
    "prove": Proving,
    "flaw": FindingTheFlaw,
}


@lru_cache(CACHED)
def rungs_of(outline: ProofOutline) -> tuple[str, ...]:
    return tuple(name for name, kind in KINDS.items() if kind.fits(outline))
