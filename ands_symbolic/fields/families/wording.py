"""The words for what is proved, which an answer and its certificate's claim share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...model.result import counted
from .critical import KINDS, CriticalPoint, Kind
from .family import FieldFamily
from .gaps import is_in_question

NAMES: dict[Kind, str] = {
    "fold": "fold",
    "hopf": "Hopf point",
    "pitchfork": "pitchfork",
    "transcritical": "transcritical point",
}


def tally(kinds: Sequence[Kind]) -> str:
    """
    >>> tally(["hopf", "fold", "fold"])
    '2 folds, 1 Hopf point'
    """
    return ", ".join(counted(kinds.count(kind), NAMES[kind]) for kind in KINDS if kind in kinds)


def headline(family: FieldFamily, points: Sequence[CriticalPoint]) -> str:
    """For a complete list of the points that may be in question."""
    if not (kinds := [x.neighbourhood.kind for x in points]):
        return f"there is no bifurcation {family.scope()}"
    on_edge = sum(not is_in_question(family, x.point) for x in points)
    doubt = f", counting {on_edge} whose enclosure meets the edge" * bool(on_edge)
    number = counted(len(kinds), "bifurcation")
    verb = "is" if len(kinds) == 1 else "are"
    return f"there {verb} exactly {number} ({tally(kinds)}) {family.scope()}{doubt}"


def census(unstable: Sequence[int]) -> str:
    """From the unstable directions of each equilibrium.

    >>> census([0, 1, 0])
    '3 equilibria (2 stable, 1 with 1 unstable direction)'
    """
    if not unstable:
        return "no equilibrium"
    parts = (
        f"{count} with {counted(k, 'unstable direction')}" if k else f"{count} stable"
        for k, count in sorted(Counter(unstable).items())
    )
    number = counted(len(unstable), "equilibrium", "equilibria")
    return f"{number} ({', '.join(parts)})"
