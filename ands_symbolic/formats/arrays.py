"""The matrix format in NumPy's .npz archives. Nothing is ever unpickled."""

from __future__ import annotations

import io
import math
import tokenize
import zipfile
import zlib
from itertools import chain
from typing import IO, Any

import numpy as np

from ..exact.real import Real
from ..exact.vectors import Matrix
from ..model.pair import Pair
from ..model.system import SmoothSystem
from ..runtime.errors import BadInput
from .disk import MAX_FILE_BYTES, check_entries, check_size
from .matrices import AnyModel, from_stored, to_json

_PARTS = (".shape", ".entries")
"""The endings of the two arrays that hold a sparse matrix."""
_DAMAGED = (
    ValueError,
    TypeError,
    OSError,
    EOFError,
    MemoryError,  # a header that claims a huge shape
    OverflowError,
    RuntimeError,  # encrypted, or packed by an unknown method
    SyntaxError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


def from_npz(data: bytes) -> AnyModel:
    """The model in an archive. A float is its exact binary value; text is read as in JSON."""
    arrays: dict[str, Any] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            if {"data.npy", "format.npy", "shape.npy"} <= set(archive.namelist()):
                raise BadInput(
                    "this is one matrix from scipy.sparse.save_npz, and no model; read it with "
                    "scipy.sparse.load_npz, and pass it to Representation as Wv, A or L"
                )
            for member in archive.infolist():
                key = member.filename.removesuffix(".npy")
                if key in arrays:
                    raise BadInput(f"the key {key!r:.40} is given twice; keep one of them")
                with archive.open(member) as file:
                    check_entries(_entries(file))
                    file.seek(0)
                    arrays[key] = _value(key, np.lib.format.read_array(file, allow_pickle=False))
    except BadInput:
        raise
    except _DAMAGED as error:
        if "allow_pickle" in str(error):
            raise BadInput(
                "an array holds Python objects, which are never unpickled; "
                "save arrays of numbers or of strings, with rows of equal length"
            ) from None
        raise BadInput(
            "this is not a readable .npz archive; write it with numpy.savez(file, Wv=..., A=...)"
        ) from None
    for key in [key for key in arrays if key.endswith(_PARTS)]:
        name, _, part = key.rpartition(".")
        if not isinstance(arrays.setdefault(name, {}), dict):
            raise BadInput(f"{name!r:.40} is given both whole and in parts; keep one of them")
        arrays[name][part] = arrays.pop(key)
    return from_stored(arrays, lambda: arrays)


def to_npz(model: AnyModel) -> bytes:
    """An archive whose matrices are float64 where that is exact, and text otherwise."""
    matrices: dict[str, Matrix]
    if isinstance(model, SmoothSystem):
        matrices = {}
    elif isinstance(model, Pair):
        matrices = {"W": model.network.rows, "A": model.a or ()}
    else:
        matrices = {"Wv": model.rows, "A": model.a}
    arrays: dict[str, Any] = {}
    for key, value in to_json(model).items():
        if isinstance(value, dict):
            entries = [list(map(str, entry)) for entry in value["entries"]]
            arrays[f"{key}.shape"] = np.array(value["shape"])
            arrays[f"{key}.entries"] = _text_array(entries) if entries else np.zeros((0, 3), int)
        elif key in matrices and _fits_floats(matrices[key]):
            width = model.n + 1 if key == "A" else len(value[0])
            arrays[key] = np.array(matrices[key], dtype=float).reshape(-1, width)
        elif key == "equations":
            arrays[key] = _text_array([value])[0]
        else:
            arrays[key] = _text_array(value) if key in (*matrices, "L") else np.array(value)
    buffer = io.BytesIO()
    # Floats hardly shrink, while text is mostly padding.
    has_text = not matrices or any(x.ndim == 2 and x.dtype.kind == "U" for x in arrays.values())
    (np.savez_compressed if has_text else np.savez)(buffer, **arrays)
    return buffer.getvalue()


def _entries(file: IO[bytes]) -> int:
    """As the header of an .npy file states them, so that nothing is unpacked in vain."""
    npy = np.lib.format
    read = (
        npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    )
    return math.prod(max(1, length) for length in read(file)[0])


def _value(key: str, array: Any) -> Any:
    if array.dtype.kind not in "iufSU":
        raise BadInput(f"{key!r:.40} has the type {array.dtype}; save real numbers or strings")
    if array.dtype.kind == "U":  # NumPy does not check that the codes are characters
        array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
    if array.dtype.kind == "S":
        return np.char.decode(array, "utf-8").tolist()
    return array if array.dtype.kind == "f" else array.tolist()


def _fits_floats(rows: Matrix) -> bool:
    entries = chain.from_iterable(rows)
    return all(not isinstance(x, Real) and abs(x) < 2**1023 and float(x) == x for x in entries)


def _text_array(rows: list[list[str]]) -> Any:
    # Every cell is as wide as the longest, at four bytes a character, and there are three matrices.
    cells = list(chain.from_iterable(rows))
    if 4 * len(cells) * max(map(len, cells)) > MAX_FILE_BYTES // 3:
        raise BadInput("these exact entries are too long for an .npz archive; save as .json")
    return np.array(rows)
