"""The command that fits an A-NDS to trajectories."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...model.result import shortened
from ..models import save_model
from ..options import ActivationName, AsJson, Output
from ..outputs import picture_path
from ..printing import finish, progress_bar
from ..status import warn


def learn(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="CSV files: a time column, and one column a state."),
    ],
    hidden: Annotated[
        int | None,
        typer.Option(
            "--hidden", metavar="R", help="Hidden units. By default, chosen on held-out data."
        ),
    ] = None,
    tau: Annotated[
        str | None,
        typer.Option(
            "--tau",
            metavar="TAU",
            help='A number, one a state (1,2.5) or "inf". By default one is fitted for all '
            'states; "each" fits one a state.',
        ),
    ] = None,
    activation: ActivationName = "tanh",
    states: Annotated[
        str | None,
        typer.Option("--states", metavar="X,Y", help="The columns to use. By default, all."),
    ] = None,
    inputs: Annotated[
        str | None,
        typer.Option("--inputs", metavar="U,V", help="Columns that drive the states."),
    ] = None,
    hold: Annotated[
        bool | None,
        typer.Option(
            "--hold/--smooth",
            help="Whether an input keeps its value until the next sample, or varies smoothly. "
            "By default its samples decide.",
        ),
    ] = None,
    time: Annotated[
        str | None,
        typer.Option("--time", metavar="NAME", help='The time column, if not "t" or "time".'),
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Seeds the starts.")] = 0,
    plot: Annotated[
        Path | None,
        typer.Option(
            "--plot",
            metavar="FILE",
            callback=picture_path,
            help="Draw data and fit (.png, .svg or .pdf).",
        ),
    ] = None,
    output: Output = None,
    timeout: Annotated[
        float,
        typer.Option("--timeout", metavar="SECONDS", help="Give the best fit found by then."),
    ] = 120,
    as_json: AsJson = False,
) -> None:
    """Fit an A-NDS to sampled trajectories. The result is fitted, never proved.

    Give one file for each trajectory, or tell them apart by a "trajectory" column. Weights come
    back as simple rationals where the data single those out, and rounded otherwise.

    Example:
      ands learn examples/trajectories.csv --hidden 1
    """
    from ...learning.learn import learn as fit

    with progress_bar("Fitting") as progress:
        result = fit(
            data,
            hidden=hidden,
            tau=tau,
            activation=activation,
            states=states,
            inputs=inputs,
            hold=hold,
            time=time,
            seed=seed,
            timeout=timeout,
            progress=progress,
        )
    for line in shortened([str(lines) for lines in result.data.skipped if not lines.hold_numbers]):
        warn(f"note: {line}")
    save_model(result.model, output)
    if plot is not None:
        result.plot(plot)
    finish(result, as_json)
