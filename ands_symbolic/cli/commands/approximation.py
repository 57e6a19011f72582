"""``approximate`` and ``compress``: models found in floating point, with proved bounds."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from ...approximation import approximate as approximation
from ...approximation import compress as compression
from ..models import load_model, save_model, settings
from ..options import (
    ActivationName,
    AsJson,
    Certificate,
    ModelFile,
    Output,
    RequiredBox,
    Set,
    Timeout,
)
from ..printing import finish, progress_bar
from ..status import warn

Error: TypeAlias = Annotated[
    str, typer.Option("--error", metavar="E", help="The Euclidean distance allowed, as in 1e-3.")
]
KeepSymmetries: TypeAlias = Annotated[
    bool, typer.Option(help="Keep symmetries exactly, such as that of an odd field.")
]


def approximate(
    target: Annotated[
        Path,
        typer.Argument(metavar="TARGET", help="Equations of any smooth field; sin and cos too."),
    ],
    box: RequiredBox,
    time: Annotated[
        str, typer.Option("--time", metavar="T", help="From 0 to T, or an interval such as -1:1.")
    ],
    error: Error,
    tau: Annotated[
        str, typer.Option("--tau", metavar="TAU", help="The A-NDS's time constant; inf: no leak.")
    ] = "1",
    activation: ActivationName = "tanh",
    max_hidden: Annotated[
        int, typer.Option("--max-hidden", metavar="R", min=0, help="The most hidden units to use.")
    ] = 300,
    keep_symmetries: KeepSymmetries = True,
    values: Set = None,
    timeout: Timeout = 120,
    output: Output = None,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Find an A-NDS whose flow is proved to stay within an error of a target's (Theorem 3.6).

    The bound holds from every point of the box, at every time of the interval. If the error is out
    of reach the answer is unknown, with the best model and the best bound that was proved.

    Example:
      ands approximate examples/targets/pendulum.ands --box -1:1 --time 1 --error 1e-2
    """
    with progress_bar("Approximating") as progress:
        result = approximation.approximate(
            target,
            box=box,
            time=time,
            error=error,
            values=settings(values),
            tau=tau,
            activation=activation,
            max_hidden=max_hidden,
            keep_symmetries=keep_symmetries,
            timeout=timeout,
            progress=progress,
        )
    _save(result, output)
    finish(result, as_json, certificate)


def compress(
    model: ModelFile,
    box: RequiredBox,
    error: Error,
    keep_symmetries: KeepSymmetries = True,
    values: Set = None,
    timeout: Timeout = 120,
    output: Output = None,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Find a model with fewer hidden units whose field is proved within an error on a box.

    Units are merged, dropped and refitted. Nothing is claimed outside the box.

    Example:
      ands compress examples/targets/wide.ands --box -2:2 --error 1e-3
    """
    with progress_bar("Compressing") as progress:
        mu = load_model(model, values)
        result = compression.compress(
            mu,
            box=box,
            error=error,
            keep_symmetries=keep_symmetries,
            timeout=timeout,
            progress=progress,
        )
    _save(result, output)
    finish(result, as_json, certificate)


def _save(
    result: approximation.Approximation | compression.Compression, output: Path | None
) -> None:
    """A model that misses the error is kept too, but never over a file that exists."""
    if output is not None and result.model is not None and result.status != "proved":
        if output.exists():
            warn(f"The error was not reached, so {output} was left as it is.")
            return
        warn(f"{output} gets the best model found, which is not proved to meet the error.")
    save_model(result.model, output)
