"""``--input``, ``--readout``, and ranges in ``--set``: the options of a driven problem."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

import typer

from ..exact.points import box
from ..formats.disk import naming
from ..formats.matrices import AnyModel
from ..model.inputs import UnknownConstant
from ..runtime.errors import BadInput
from .models import assignment, load_system, settings

Inputs: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--input",
        metavar="NAME=INPUT",
        help='Drive a parameter: "u=sin(t)", "u=1 until 5, 0", any signal in u=-1:1, or FILE.csv.',
    ),
]
Readouts: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--readout", metavar="NAME=FORMULA", help="Add an output, as in z=x+tanh(y)."),
]
SetOrRange: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="Fix a parameter, as in a=1/2, or bound it: a=0:1."
    ),
]

_TABLES = (".csv", ".tsv", ".txt", ".dat")


class Driven(NamedTuple):
    """The arguments that the Python calls take under these names."""

    model: AnyModel
    inputs: dict[str, Any]
    readouts: dict[str, str]


def load_driven(
    path: Path,
    values: Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    readouts: Sequence[str] | None = None,
) -> Driven:
    """The model with the values of ``--set`` put in. Its ranges join the inputs."""
    fixed, given = settings(values), dict[str, Any]()
    for name in [name for name, value in fixed.items() if ":" in value]:
        with naming("--set"):
            given[name] = UnknownConstant(*box(fixed.pop(name), 1, f"the range of {name}")[0])
    with naming("--input"):
        for name, value in (pair for item in inputs or () for pair in _inputs(item).items()):
            if name in given or name in fixed:
                raise BadInput(f"{name} is given twice; keep one of them")
            given[name] = value
    with naming("--readout"):
        shown = dict(assignment(item, "z=x+y") for item in readouts or ())
        if len(shown) < len(readouts or ()):
            raise BadInput("two readouts have one name; rename one of them")
    model = load_system(path, [f"{name}={value}" for name, value in fixed.items()])
    return Driven(model, given, shown)


def _inputs(item: str) -> dict[str, Any]:
    if not item.strip().lower().endswith(_TABLES):
        return dict([assignment(item, '"u=sin(t)", or give a .csv file')])
    from ..formats.schedules import load_inputs  # it imports NumPy

    if "=" not in item or Path(item).exists():
        return dict(load_inputs(item))
    name, file = assignment(item, "u=trial.csv")
    return dict(load_inputs(file, [name]))
