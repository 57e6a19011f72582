"""The arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import typer

from ..runtime.budget import Budget
from .outputs import certificate_path, model_path


def _seconds(seconds: float | None) -> float | None:
    Budget(seconds)
    return seconds


def output_option(check: Callable[[Path | None], Path | None], meaning: str) -> Any:
    """``-o FILE``. ``check`` refuses a bad name before the work starts."""
    return typer.Option("--output", "-o", metavar="FILE", callback=check, help=meaning)


ModelFile: TypeAlias = Annotated[
    Path,
    typer.Argument(metavar="MODEL", help="Equations (.ands), matrices (.json, .npz) or .onnx."),
]
ActivationName: TypeAlias = Annotated[
    str, typer.Option("--activation", metavar="G", help="tanh, logistic, atan, erf or isru.")
]
AsJson: TypeAlias = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Set: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Fix a parameter, as in a=1/2. Repeatable."),
]
UpTo: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--up-to", metavar="KIND", help="What may change: coordinates, time or both."),
]
Assume: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--assume", metavar="CONDITION", help='Restrict parameters, as in "a > 0". Repeatable.'
    ),
]
Certificate: TypeAlias = Annotated[
    Path | None,
    typer.Option(
        "--certificate",
        metavar="FILE",
        callback=certificate_path,
        help="Write a certificate that `ands check` confirms.",
    ),
]
Output: TypeAlias = Annotated[
    Path | None,
    output_option(
        model_path,
        "Write the model; the ending (.json, .ands, .txt, .npz) picks the format.",
    ),
]
_BOX = typer.Option("--box", metavar="BOX", help="As in -1:1,-2:2; one interval serves all states.")
Box: TypeAlias = Annotated[str | None, _BOX]
RequiredBox: TypeAlias = Annotated[str, _BOX]
Digits: TypeAlias = Annotated[
    int, typer.Option(metavar="D", help="Each radius is at most 10^-D max(1, |mid|).")
]
Timeout: TypeAlias = Annotated[
    float,
    typer.Option(
        "--timeout", metavar="SECONDS", callback=_seconds, help="Answer unknown after this long."
    ),
]
