"""Which states a picture shows."""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.reading import listed
from ..exact.tokens import split_commas
from ..runtime.errors import BadInput, quoted

_MOST_PANELS = 6


def chosen_states(
    states: str | Sequence[str], names: tuple[str, ...], most: int = _MOST_PANELS
) -> list[int]:
    """Their indices among ``names``, from a list or from text with commas."""
    given = split_commas(states) if isinstance(states, str) else listed(states, "states", "a list")
    wanted = [str(name).strip() for name in given]
    advice = f"name 1 to {most} different states to show, as in {','.join(names[:most])}"
    if unknown := [name for name in wanted if name not in names]:
        raise BadInput(f"{quoted(unknown[0], 40)} is no state; {advice}")
    if not 0 < len(set(wanted)) == len(wanted) <= most:
        raise BadInput(advice)
    return list(map(names.index, wanted))
