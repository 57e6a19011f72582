"""Loading the models that a command names, with ``--set`` and ``--assume``, and saving one."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from pathlib import Path

from ..exact.ambiguity import DoubtfulName
from ..exact.reading import Reader
from ..exact.real import Scalar, parameters
from ..exact.tokens import checked_name, split_commas
from ..formats.disk import naming
from ..formats.files import load, save
from ..formats.matrices import AnyModel, Model
from ..model.parameters import parameter_values
from ..model.result import shortened
from ..model.system import SmoothSystem
from ..runtime.errors import BadInput
from .status import lift_time_limit, warn


def load_model(
    path: Path, values: Sequence[str] | None = None, assume: Sequence[str] | None = None
) -> Model:
    """The A-NDS or pair in a file, with ``--assume`` and ``--set`` applied."""
    return load_models([path], values, assume)[0]


def load_models(
    paths: Sequence[Path], values: Sequence[str] | None = None, assume: Sequence[str] | None = None
) -> list[Model]:
    """``load_systems``, for a command that refuses what is outside the family."""
    models = []
    for path, model in zip(paths, load_systems(paths, values, assume), strict=True):
        if isinstance(model, SmoothSystem):
            with naming(path):
                raise model.refusal()
        models.append(model)
    return models


def load_system(
    path: Path, values: Sequence[str] | None = None, assume: Sequence[str] | None = None
) -> AnyModel:
    """``load_model``, for a command that takes any smooth system too."""
    return load_systems([path], values, assume)[0]


def load_systems(
    paths: Sequence[Path], values: Sequence[str] | None = None, assume: Sequence[str] | None = None
) -> list[AnyModel]:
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


def _loaded(path: Path) -> AnyModel:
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
            name, value = assignment(item, "a=1/2 or a=0.5")
            if given.setdefault(name, value) != value:
                raise BadInput(f"{name} is given two values; keep one of them")
    return given


def assignment(item: str, example: str) -> tuple[str, str]:
    name, equals, value = map(str.strip, item.partition("="))
    if not equals:
        raise BadInput(f"{item!r:.40} is not NAME=VALUE; write it as in {example}")
    return checked_name(name), value


def save_model(model: AnyModel | None, output: Path | None) -> None:
    """Honour ``-o``."""
    lift_time_limit()
    if output is not None and model is None:
        warn(f"There is no model to write, so {output} was not written.")
    elif output is not None and model is not None:
        save(model, output)
