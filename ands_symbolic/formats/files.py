"""Models from and to files. The ending of a file's name picks its format."""

from __future__ import annotations

import re
from pathlib import Path

from ..model.pair import Pair, as_representation
from ..model.system import SmoothSystem
from ..runtime.errors import BadInput
from .disk import (
    FilePath,
    check_size,
    check_writable,
    naming,
    read_bytes,
    read_text,
    write_atomically,
)
from .equations import from_equations, to_equations
from .jsontext import json_text, parse_json
from .matrices import AnyModel, from_stored, to_json

_WRITTEN = (".json", ".ands", ".txt", ".npz")
_PICKLES = (".pt", ".pth", ".pkl", ".pickle", ".ckpt", ".joblib")


def load(path: FilePath) -> AnyModel:
    """The model in an equation file, a JSON file, an .npz archive or an ONNX file.

    >>> load("examples/beer_oscillator.ands").activation
    'logistic'
    """
    ending = Path(path).suffix.lower()
    if ending in _PICKLES:
        raise BadInput(
            f"{path}: this is a pickle, which can run code and is never loaded; "
            "export the network to ONNX, or pass it to from_torch in Python"
        )
    if ending not in (".npz", ".onnx"):
        text = read_text(path)
        with naming(path):
            return _from_json_text(text) if ending == ".json" else loads(text)
    data = read_bytes(path)
    with naming(path):
        # Both import NumPy, which takes longer than most answers do.
        if ending == ".npz":
            from .arrays import from_npz

            return from_npz(data)
        from .onnx import from_onnx

        return from_onnx(data, Path(path))


def loads(text: str) -> AnyModel:
    """The model in some text: JSON if it starts with a bracket, and otherwise equations.

    >>> loads("x' = -x + 3 tanh(2x + 1)")
    Representation([[0, 0, 3]], [[1, 2]], tau=1)
    """
    if not isinstance(text, str):
        raise BadInput(f"loads takes text, not {type(text).__name__}; for a file, use load")
    check_size(len(text))
    text = text.removeprefix("\ufeff")
    return _from_json_text(text) if re.match(r"\s*[{\[]", text) else from_equations(text)


def save(model: AnyModel, path: FilePath) -> None:
    """Write a model exactly, as .json, .npz or equations (.ands, .txt); never half a file."""
    check_model_path(path)
    write_atomically(path, file_content(model, path))


def file_content(model: AnyModel, path: FilePath) -> bytes:
    """What ``save`` writes."""
    model = (
        model if isinstance(model, Pair | SmoothSystem) else as_representation(model, any_size=True)
    )
    with naming(path):
        match Path(path).suffix.lower():
            case ".json":
                data = (json_text(to_json(model)) + "\n").encode()
            case ".npz":
                from .arrays import to_npz

                data = to_npz(model)
            case _ if isinstance(model, Pair) and (model.a is None or model.defects()):
                raise BadInput("a pair outside M_r^n has no equations in x; save it as .json")
            case _ if isinstance(model, SmoothSystem):
                data = to_equations(model).encode()
            case _:
                data = to_equations(as_representation(model, any_size=True)).encode()
        check_size(len(data))
    return data


def check_model_path(path: FilePath) -> None:
    """Refuse a name under which no model can be saved."""
    if Path(path).suffix.lower() not in _WRITTEN:
        raise BadInput(f"{path}: the ending picks the format; use one of {', '.join(_WRITTEN)}")
    check_writable(path)


def _from_json_text(text: str) -> AnyModel:
    if not text.strip():
        raise BadInput('this is empty; a model looks like {"Wv": [[0, 2]]}')
    return from_stored(parse_json(text, integer=str), lambda: parse_json(text))
