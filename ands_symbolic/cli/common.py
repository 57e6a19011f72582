"""What the commands share: options, loading models, printing answers, and progress."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeAlias

import typer

from ..exact.ambiguity import DoubtfulName
from ..exact.reading import Reader, split_commas
from ..exact.real import Scalar, parameters
from ..exact.syntax import checked_name
from ..formats.disk import naming
from ..formats.files import load, save, write_atomically
from ..formats.jsontext import json_text
from ..formats.matrices import Model
from ..model.parameters import parameter_values
from ..model.result import Json, Result, shortened
from ..model.verdict import Verdict
from ..runtime.budget import Budget
from ..runtime.errors import BadInput, Undecided
from .outputs import certificate_path, model_path
from .status import STATUS, lift_time_limit
from .status import say as say
from .status import warn as warn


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


def load_model(
    path: Path, values: Sequence[str] | None = None, assume: Sequence[str] | None = None
) -> Model:
    """The model in a file, with ``--assume`` and ``--set`` applied."""
    return load_models([path], values, assume)[0]


def load_models(
    paths: Sequence[Path], values: Sequence[str] | None = None, assume: Sequence[str] | None = None
) -> list[Model]:
    """Several models. Each takes every assumption, and the values of its own parameters."""
    models = list(map(_loaded, paths))
    names = sorted({name for model in models for name in model.parameters})
    given = settings(values)
    with naming("--set"):
        _refuse_chains(parameter_values(Reader(declared=names), given, names))
    if assume:
        with naming("--assume"):
            reader = Reader(declared=names)
            conditions = [*reader.conditions(list(assume)), *reader.domain]
            parameter_values(Reader(), dict.fromkeys(reader.typed, 0), names)
            models = [model.assuming(conditions) for model in models]
    for k, (path, model) in enumerate(zip(paths, models, strict=True)):
        if own := {name: x for name, x in given.items() if name in model.parameters}:
            with naming(f"{path}, with --set"):
                models[k] = model.subs(own)
    return models


def _refuse_chains(values: dict[str, Scalar]) -> None:
    """All values are put in at once, so a=2b with b=1 would leave b a parameter."""
    for name, value in values.items():
        for used in sorted(parameters(value) & values.keys()):
            if not parameters(values[used]):
                raise BadInput(f"the value of {name} uses {used}, which is set too; put it in")


def _loaded(path: Path) -> Model:
    with warnings.catch_warnings(record=True) as remarks:  # noqa: TID251
        warnings.simplefilter("always", DoubtfulName)
        model = load(path)
    for line in shortened([str(remark.message) for remark in remarks]):
        warn(f"note: {path}: {line}")
    return model


def settings(values: Sequence[str] | None) -> dict[str, str]:
    """What ``--set`` gave, by name.

    >>> settings(["a=1/2, b=-1", "c = sqrt(2)"])
    {'a': '1/2', 'b': '-1', 'c': 'sqrt(2)'}
    """
    given: dict[str, str] = {}
    with naming("--set"):
        for item in (item for value in values or () for item in split_commas(value)):
            name, equals, value = map(str.strip, item.partition("="))
            if not equals:
                raise BadInput(f"{item!r:.40} is not NAME=VALUE; write it as in a=1/2 or a=0.5")
            if given.setdefault(checked_name(name), value) != value:
                raise BadInput(f"{name} is given two values; keep one of them")
    return given


def save_model(model: Model | None, output: Path | None) -> None:
    """Honour ``-o``."""
    lift_time_limit()
    if output is not None and model is None:
        warn(f"There is no model to write, so {output} was not written.")
    elif output is not None and model is not None:
        save(model, output)


def finish(
    result: Result,
    as_json: bool,
    certificate: Path | None = None,
    *,
    text: str | None = None,
    more: Json | None = None,
) -> NoReturn:
    """Write the certificate, print the result, and exit with the status of its outcome.

    ``text`` is printed in place of the result's own, and ``more`` adds to its JSON.
    """
    lift_time_limit()
    outcome = result.outcome
    if certificate is not None and isinstance(result, Verdict):
        try:
            write_atomically(certificate, json_text(result.certificate()) + "\n")
        except Undecided as error:
            warn(f"{certificate} was not written: {error}")
            outcome = "unknown"  # or a script would go on to check a stale file
    if as_json:
        print_json(result.to_json() | (more or {}))
    else:
        say(repr(result) if text is None else text)
    raise SystemExit(STATUS[outcome])


def print_json(data: dict[str, Any]) -> None:
    limit = sys.get_int_max_str_digits()
    # A count such as 2^r r! may be very long. A command has its process to itself.
    sys.set_int_max_str_digits(0)  # noqa: TID251
    try:
        print(json.dumps(data))
    finally:
        sys.set_int_max_str_digits(limit)  # noqa: TID251


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None] | None]:
    """A ``progress=`` callback that draws on standard error, or None if that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=1.0)
        yield lambda done: bar.update(task, completed=done)
