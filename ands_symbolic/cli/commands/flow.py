"""``ands flow``."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ...dynamics import flow as flows
from ...dynamics.flow_results import Flow, Flows, sample_count
from ...formats.disk import write_atomically
from ...formats.starts import load_starts
from ...model.result import shortened
from ...runtime.errors import BadInput
from ..inputs import Driven, Inputs, Readouts, SetOrRange, load_driven
from ..options import AsJson, Digits, ModelFile, Timeout, output_option
from ..outputs import output_path
from ..printing import finish, progress_bar
from ..status import lift_time_limit, warn


def flow(
    model: ModelFile,
    time: Annotated[str, typer.Option("--to", metavar="TIME", help="Negative runs backward.")],
    start: Annotated[
        list[str] | None,
        typer.Option(
            "--from",
            metavar="POINT",
            help="The start, as in -3.5,0.5; or a box, as in 0:0.1,1. Repeat it for many points.",
        ),
    ] = None,
    starts: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Many starts: a CSV file with one in each row."),
    ] = None,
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

    Examples:
      ands flow examples/example12.json --from -3.5,0.5,3.2 --to 10 --digits 30
      ands flow examples/example12.json --from 1,0,0 --from 0,1,0 --to 10
    """
    if bool(start) == (starts is not None):
        raise BadInput("give the start with --from, or else a file of starts with --starts")
    many = starts is not None or len(start or ()) > 1
    if samples is None and (output is not None or radii) and not many:
        raise BadInput("--output and --radii belong to the CSV; add --samples N")
    driven = load_driven(model, values, inputs, readouts)
    points: Sequence[Any] = start or () if starts is None else _starts(starts, driven)
    if samples is not None:
        sample_count(samples, min(len(points), flows.MAX_STARTS) or 1)
    with progress_bar("Integrating") as progress:
        keywords: flows.Keywords = {
            "inputs": driven.inputs,
            "readouts": driven.readouts,
            "digits": digits,
            "jacobian": jacobian,
            "timeout": timeout,
            "progress": progress,
            "pieces": pieces,
            "order": order,
            "bits": bits,
        }
        result = (
            flows.flow(driven.model, starts=points, time=time, **keywords)
            if many
            else flows.flow(driven.model, points[0], time, **keywords)
        )
    if isinstance(result, Flows) and samples is None and output is None and (as_json or not radii):
        lines = [result.headline(), *result.all_lines(), *result.footnotes()]
        finish(result, as_json, text="\n".join(lines))
    if isinstance(result, Flow) and samples is None:
        finish(result, as_json)
    if as_json and output is None and samples is not None:
        finish(result, as_json, more={"samples": _sampled(result, samples)})
    with progress_bar("Sampling") as progress:
        table = result.csv(samples, radii=radii, progress=progress)
    unknown = result.unknown if isinstance(result, Flows) else {}
    for line in shortened([f"start {k + 1} has no rows: {why}" for k, why in unknown.items()]):
        warn(line)
    lift_time_limit()
    if output is None:
        finish(result, as_json, text=table.rstrip("\n"))
    write_atomically(output, table)
    finish(result, as_json)


def _starts(path: str, driven: Driven) -> Sequence[Any]:
    model, inputs, readouts = driven
    found = load_starts(path, model, flows.MAX_STARTS, readouts=readouts, has_inputs=bool(inputs))
    if unread := ", ".join(shortened(found.unread)):
        warn(f"note: {path}: each row is an exact start at time 0; not read: {unread}")
    return found.points


def _sampled(result: Flow | Flows, count: int) -> list[Any]:
    """For many starts, a list for each; it is empty where the answer is unknown."""
    if isinstance(result, Flows):
        unknown = result.unknown
        return [[] if k in unknown else _sampled(result[k], count) for k in range(len(result))]
    with progress_bar("Sampling") as progress:
        return [sample.details() for sample in result.samples(count, progress=progress)]
