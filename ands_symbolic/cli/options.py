"""The arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from ..runtime.budget import Budget
from .outputs import certificate_path, model_path


def _seconds(seconds: float | None) -> float | None:
    Budget(seconds)
    return seconds


ModelFile: TypeAlias = Annotated[
    Path,
    typer.Argument(metavar="MODEL", help="Equations (.ands), matrices (.json, .npz) or .onnx."),
]
AsJson: TypeAlias = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Set: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Fix a parameter, as in a=1/2. Repeatable."),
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
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        callback=model_path,
        help="Write the model; the ending (.json, .ands, .txt, .npz) picks the format.",
    ),
]
Timeout: TypeAlias = Annotated[
    float,
    typer.Option(
        "--timeout", metavar="SECONDS", callback=_seconds, help="Answer unknown after this long."
    ),
]
