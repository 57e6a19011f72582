"""``ands reach``."""

from __future__ import annotations

from typing import Annotated

import typer

from ...dynamics.reach import question
from ...runtime.errors import BadInput
from ..inputs import Inputs, SetOrRange, load_driven
from ..options import AsJson, Certificate, ModelFile, Timeout
from ..printing import finish, progress_bar


def reach(
    model: ModelFile,
    start: Annotated[str, typer.Option("--from", metavar="BOX", help="The starts, as in 0:0.1,1.")],
    time: Annotated[str, typer.Option("--to", metavar="TIME", help="Negative runs backward.")],
    avoid: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help='Never to be met, as in "x > 2". Repeatable.'),
    ] = None,
    end_in: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help='To be met at TIME, as in "0 < x < 1 and y > x".'),
    ] = None,
    inputs: Inputs = None,
    values: SetOrRange = None,
    timeout: Timeout = 120,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether all trajectories from a box avoid a condition, or end in one.

    A refutation is one exact start, input and time, at which the proved flow breaks the claim.

    Example:
      ands reach examples/beer_oscillator.ands --from 2.9:3.1,1.9:2.1 --to 20 --avoid "y1 > 5"
    """
    if end_in and len(end_in) > 1:
        raise BadInput('--end-in is given twice; join the conditions with "and" or "or"')
    driven = load_driven(model, values, inputs)
    with progress_bar("Reaching") as progress:
        result = question.reach(
            driven.model,
            start,
            time,
            avoid=" or ".join(avoid) if avoid else None,
            end_in=end_in[0] if end_in else None,
            inputs=driven.inputs,
            timeout=timeout,
            progress=progress,
        )
    finish(result, as_json, certificate)
