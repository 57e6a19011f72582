"""``ands verify``."""

from __future__ import annotations

from typing import Annotated

import typer

from ...teaching import verify as checking
from ..options import AsJson, Timeout
from ..printing import finish, progress_bar
from ..status import lift_time_limit


def verify(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID", help="Such as prop-4.4, example-3 or erratum-1."),
    ] = None,
    facts: Annotated[
        bool, typer.Option("--facts", help="List what the proofs use without proof.")
    ] = False,
    rocq: Annotated[
        bool, typer.Option("--rocq", help="Have Rocq (Coq) prove those facts first.")
    ] = False,
    timeout: Timeout = 300,
    as_json: AsJson = False,
) -> None:
    """Check the thesis, statement by statement.

    Without an ID, everything is checked and shown in a table. One ID shows its steps.

    Example: ands verify prop-4.4
    """
    with progress_bar("Checking") as progress:
        result = checking.verify(*ids or (), rocq=rocq, timeout=timeout, progress=progress)
    lift_time_limit()
    used = checking.facts(result if ids else None) if facts else []
    listed = [checking.listed(fact, result.rocq) for fact in used]
    text = None if as_json else "\n\n".join([repr(result), *listed])
    finish(result, as_json, text=text, more={"facts": [f.to_json() for f in used]} if facts else {})
