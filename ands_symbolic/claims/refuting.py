"""``counterexample``, for a claim of the catalogue or one of the user's own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput

if TYPE_CHECKING:
    from ..search.catalogue.finding import Catalogue, Counterexample
    from .decision import Decision


@long_call
def counterexample(
    claim: str | None = None,
    *,
    visible: int | None = None,
    hidden: int | None = None,
    seed: int | str | None = None,
    timeout: float | None = 30,
    progress: Progress | None = None,
) -> Counterexample | Catalogue | Decision:
    """A small exact counterexample to a claim: the text of your own, or a name from the catalogue.

    Without a claim, it lists the catalogue. For a name, ``visible`` and ``hidden`` set the witness'
    size, and a ``seed``, such as a student's name, gives a witness of its own.

    >>> counterexample("forall(m in networks(n=1, r=1), minimal(m))").status
    'refuted'
    """
    if isinstance(claim, str) and re.search("[(<>=≤≥≠≈]", claim):
        from .decision import decide

        if (visible, hidden, seed) != (None, None, None):
            raise BadInput(
                "sizes and a seed are for a claim of the catalogue; "
                "your own gives its sizes in its text, as in networks(n=2, r=1)"
            )
        return decide(claim, timeout=timeout, progress=progress)
    from ..search.catalogue import finding

    if claim is not None:
        return finding.refutation(claim, visible, hidden, seed, Budget(timeout, progress))
    if (visible, hidden, seed) != (None, None, None):
        raise BadInput("sizes and a seed need a claim; name one from the list")
    return finding.catalogue()
