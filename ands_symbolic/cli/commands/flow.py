"""``ands flow``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...dynamics import flow as flows
from ...formats.disk import write_atomically
from ...runtime.errors import BadInput
from ..inputs import Inputs, Readouts, SetOrRange, load_driven
from ..options import AsJson, Digits, ModelFile, Timeout, output_option
from ..outputs import output_path
from ..printing import finish, progress_bar
from ..status import lift_time_limit


def flow(
    model: ModelFile,
    start: Annotated[
        str,
        typer.Option(
            "--from", metavar="POINT", help="The start, as in -3.5,0.5; or a box, as in 0:0.1,1."
        ),
    ],
    time: Annotated[str, typer.Option("--to", metavar="TIME", help="Negative runs backward.")],
    digits: Digits = 15,
    jacobian: Annotated[
        bool, typer.Option("--jacobian", help="Add the derivative with respect to the start.")
    ] = False,
    samples: Annotated[
        int | None,
        typer.Option(metavar="N", help="Give CSV: the state at N times from 0 to TIME inclusive."),
    ] = None,
    radii: Annotated[bool, typer.Option("--radii", help="Add the radii to the CSV.")] = False,
    output: Annotated[Path | None, output_option(output_path, "Write the CSV here.")] = None,
    pieces: Annotated[int, typer.Option(metavar="K", help="Cut a box into at most K parts.")] = 32,
    order: Annotated[
        int | None, typer.Option(metavar="P", help="Fix the Taylor order; D is not promised.")
    ] = None,
    bits: Annotated[
        int | None, typer.Option(metavar="B", help="Fix the precision; D is not promised.")
    ] = None,
    values: SetOrRange = None,
    inputs: Inputs = None,
    readouts: Readouts = None,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Enclose the state at a time, to any number of digits, each of them proved.

    A pair starts at (x, h(x)), unless the start has all of its m coordinates.

    Example:
      ands flow examples/example12.json --from -3.5,0.5,3.2 --to 10 --digits 30
    """
    if samples is not None:
        flows.sample_count(samples)
    elif output is not None or radii:
        raise BadInput("--output and --radii belong to the CSV; add --samples N")
    driven = load_driven(model, values, inputs, readouts)
    with progress_bar("Integrating") as progress:
        result = flows.flow(
            driven.model,
            start,
            time,
            inputs=driven.inputs,
            readouts=driven.readouts,
            digits=digits,
            jacobian=jacobian,
            timeout=timeout,
            progress=progress,
            pieces=pieces,
            order=order,
            bits=bits,
        )
    if samples is None:
        finish(result, as_json)
    if as_json and output is None:
        with progress_bar("Sampling") as progress:
            rows = [sample.details() for sample in result.samples(samples, progress=progress)]
        finish(result, as_json, more={"samples": rows})
    with progress_bar("Sampling") as progress:
        table = result.csv(samples, radii=radii, progress=progress)
    lift_time_limit()
    if output is None:
        finish(result, as_json, text=table.rstrip("\n"))
    write_atomically(output, table)
    finish(result, as_json)
