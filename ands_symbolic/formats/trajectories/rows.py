"""The text of a CSV file as rows of cells. No line disappears into a quoted cell."""

from __future__ import annotations

import csv
import io
import re
from itertools import islice
from typing import TypeAlias

from ...runtime.budget import spend
from ...runtime.errors import BadInput
from .cells import is_number, watched
from .data import MAX_SAMPLES, MAX_STATES

Cells: TypeAlias = tuple[str, ...]
Rows: TypeAlias = dict[int, Cells]
"""By the number of the line on which each starts."""

SPACES = " "
"""The delimiter of a table whose cells are separated by any run of spaces and tabs."""

MAX_PREAMBLE = 10_000
"""Rows above the first sample."""

_LINE_WITH_A_DIGIT = re.compile(r"[0-9][^\r\n]*")
_SNIFFED = 100_000
"""Characters from which the delimiter is found."""


def fewest_samples(text: str) -> int:
    """A quick lower estimate, which stops counting past the limit."""
    found = islice(_LINE_WITH_A_DIGIT.finditer(text), MAX_PREAMBLE, MAX_PREAMBLE + MAX_SAMPLES + 1)
    return sum(1 for _ in watched(found))


def find_delimiter(text: str) -> str:
    """The first separator that most lines have. The comma is late, since numbers may hold it."""
    lines = [line for line in text[:_SNIFFED].splitlines() if _LINE_WITH_A_DIGIT.search(line)]
    lines = [line for line in lines if not re.match(r"\s*[#%]+\s*[^\W\d]", line)] or lines
    lines = lines[len(lines) // 2 :]  # titles come first
    for mark in (";", "|", "\t", ","):
        if 2 * sum(mark in line.strip() for line in lines) >= len(lines) > 0:
            spaced = mark == "," and all(re.search(r"[0-9] +[-+0-9]", x) for x in lines[-3:])
            return SPACES if spaced and "." not in lines[-1] else mark
    return SPACES


def read_rows(text: str, delimiter: str) -> Rows:
    """The rows that are not blank.

    >>> read_rows('t; x\\n\\n0;"1,5"\\n', ";")
    {1: ('t', 'x'), 3: ('0', '1,5')}
    """
    spaced = delimiter == SPACES
    lines = watched(io.StringIO(text.replace("\t", " ") if spaced else text, newline=None))
    reader = csv.reader(
        (f"{line.strip()}\n" for line in lines) if spaced else lines,
        delimiter=delimiter,
        skipinitialspace=True,
    )
    rows: Rows = {}
    line = 1
    try:
        for cells in reader:
            if len(cells) > MAX_STATES:  # a batch of long rows would take too long
                spend()
            if reader.line_num > line:
                _check_no_row_inside(cells, delimiter, line)
            if any(stripped := tuple(map(str.strip, cells))):
                rows[line] = stripped
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f'line {line}: {error}; look for an unclosed " there') from None
    return rows


def _check_no_row_inside(cells: list[str], delimiter: str, line: int) -> None:
    """A remark may take several lines. One that holds cells of numbers has swallowed a row."""
    for cell in cells:
        if "\n" in cell and delimiter in cell:
            pieces = cell.replace("\n", delimiter).split(delimiter)
            if any(is_number(piece.strip(' \t"')) for piece in pieces):
                raise BadInput(
                    f'line {line} has an unclosed ", which would make the rows below it part of '
                    'one cell; close it or delete it (within quotes, write " as "")'
                )
