"""Sparse matrices as users give them: from SciPy, or as a shape and a list of entries."""

from __future__ import annotations

import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from ..runtime.errors import BadInput, quoted
from .limits import MAX_SPARSE_LENGTH
from .pacing import paced

_EXAMPLE = '{"shape": [2, 3], "entries": [[0, 2, "1/2"], [1, 1, -1]]}'


class CoordinateForm(NamedTuple):
    """A matrix that has ``values[k]``, not yet read, in ``rows[k]`` and ``columns[k]``, from 0."""

    height: int
    width: int
    rows: list[int]
    columns: list[int]
    values: Any


def coordinate_form(matrix: Any, place: str) -> CoordinateForm | None:
    """None if the matrix is not given as a sparse one."""
    if not any(kind.__module__.startswith("scipy.sparse") for kind in type(matrix).__mro__):
        return _of_mapping(matrix, place) if isinstance(matrix, Mapping) else None
    return _of_scipy(matrix, place)


def _of_scipy(matrix: Any, place: str) -> CoordinateForm:
    """What ``toarray`` shows. It adds the entries at one place in the order in which they are
    stored, and ``sum_duplicates``, which adds them in another, would round otherwise."""
    import numpy as np

    height, width = _shape(list(matrix.shape), place)
    entries = matrix.tocoo()
    places, found = np.unique(
        entries.row.astype(np.int64) * width + entries.col, return_inverse=True
    )
    values = np.zeros(len(places), entries.dtype)
    np.add.at(values, found, entries.data)
    return CoordinateForm(
        height, width, (places // width).tolist(), (places % width).tolist(), values
    )


def _of_mapping(matrix: Mapping[Any, Any], place: str) -> CoordinateForm:
    if set(matrix) != {"shape", "entries"} or not isinstance(matrix["entries"], list | tuple):
        raise BadInput(f"{place} must be a list of rows, or a sparse matrix such as {_EXAMPLE}")
    height, width = _shape(matrix["shape"], place)
    found: dict[tuple[int, int], Any] = {}
    for entry in paced(matrix["entries"], cost=20):
        is_triple = isinstance(entry, list | tuple) and len(entry) == 3
        i, j = (_whole(entry[0]), _whole(entry[1])) if is_triple else (-1, -1)
        if not (0 <= i < height and 0 <= j < width):
            raise BadInput(
                f"{place}: the entry {quoted(entry)} must be a row from 0 to {height - 1}, "
                f"a column from 0 to {width - 1}, and a value"
            )
        if (i, j) in found:
            raise BadInput(f"{place}: [{i}, {j}] is given twice; keep one of them, or add them")
        found[i, j] = entry[2]
    rows, columns = [i for i, _ in found], [j for _, j in found]
    return CoordinateForm(height, width, rows, columns, list(found.values()))


def _shape(shape: Any, place: str) -> tuple[int, int]:
    sizes = list(map(_whole, shape)) if isinstance(shape, list | tuple) else []
    if len(sizes) != 2 or min(sizes) < 0:
        raise BadInput(f"the shape of {place} must be its rows and columns, not {quoted(shape)}")
    if max(sizes) > MAX_SPARSE_LENGTH:
        raise BadInput(
            f"{place} has more than {MAX_SPARSE_LENGTH:,} rows or columns, which is the limit"
        )
    return sizes[0], sizes[1]


def _whole(value: Any) -> int:
    """A count or an index, which a file gives as text; negative for anything else."""
    if isinstance(value, str):
        return int(whole[1]) if (whole := re.fullmatch(r"([0-9]{1,18})(?:\.0+)?", value)) else -1
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else -1
