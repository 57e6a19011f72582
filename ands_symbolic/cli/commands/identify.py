"""The commands ``nds`` and ``identify``."""

from __future__ import annotations

from typing import Annotated

import typer

from ...runtime.errors import BadInput
from ..models import load_model, save_model
from ..options import AsJson, Assume, Certificate, ModelFile, Output, Set, Timeout
from ..printing import finish


def nds(
    model: ModelFile,
    values: Set = None,
    assume: Assume = None,
    timeout: Timeout = 30,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether a pair (W, h) produces a dynamical system (Proposition 3.3).

    A refutation names a point, and a derivative there that should be 0 and is not.

    Example:
      ands nds examples/cancelling_pair.json
    """
    from ...dynamics.nds.question import nds as decide

    finish(decide(load_model(model, values, assume), timeout=timeout), as_json, certificate)


def identify(
    model: ModelFile,
    starts: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="POINT", help="Its trajectory is observed. Repeatable."),
    ] = None,
    at: Annotated[
        list[str] | None,
        typer.Option(
            "--at", metavar="POINT", help="The field's value there is observed. Repeatable."
        ),
    ] = None,
    suggest: Annotated[
        bool,
        typer.Option("--suggest", help="Name further points that complete the identification."),
    ] = False,
    values: Set = None,
    timeout: Timeout = 30,
    output: Output = None,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether observations determine the A-NDS (Corollaries 6.2 and 6.4).

    If they do not, -o writes a twin: a different A-NDS that fits them too.

    Example:
      ands identify examples/example12.json --from -3.5,0.5,3.2
    """
    from ...dynamics.identify.question import identify as decide

    if not starts and not at:
        raise BadInput("nothing is observed; give --from POINT or --at POINT, as often as you like")
    loaded = load_model(model, values)
    answer = decide(loaded, starts or (), at=at or (), suggest=suggest, timeout=timeout)
    save_model(answer.twin, output)
    finish(answer, as_json, certificate)
