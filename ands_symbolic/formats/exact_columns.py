"""Columns of a CSV file in which each number is exactly the decimal that is written."""

from __future__ import annotations

from collections.abc import Mapping

from ..exact.points import number
from ..exact.real import Scalar
from ..runtime.errors import BadInput
from .trajectories.cells import Numbers, watched
from .trajectories.table import Table, holds_numbers


def exact_columns(
    table: Table, columns: Mapping[str, int], option: str = ""
) -> dict[str, list[Scalar]]:
    """These columns, by name. ``option`` is as for ``Numbers``."""
    for line, cells in table.skipped["comment"].items():
        if holds_numbers(cells) and line > min(table.samples):
            raise BadInput(f"line {line} may be a row or a comment; delete its mark, or it")
    for line, cells in table.skipped["units"].items():
        if formula := next(filter(_is_constant, cells), None):
            raise BadInput(f"line {line} has {formula!r:.40}; write each number as a decimal")
    numbers, found = Numbers(list(table.samples), option), {}
    for name, j in columns.items():
        written = list(table.cells(j))
        heading = table.header[j] if table.header else name
        numbers.column(written, heading)  # refuses whatever is no plain number
        found[name] = [number(cell.replace(",", "."), "a cell") for cell in watched(written)]
    numbers.check_marks()
    return found


def _is_constant(cell: str) -> bool:
    """A row such as pi, sqrt(2) has no plain number, and so looks like a row of units."""
    try:
        number(cell, "a cell")
    except BadInput:
        return False
    return True


def is_filler(table: Table, name: str, column: int) -> bool:
    """Whether a column has no name, and at most counts the rows."""
    return not name and all(not x or (not column and x.isdigit()) for x in table.cells(column))
