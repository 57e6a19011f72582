"""The text of a CSV file to a header and rows of cells, and cells to floats."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..runtime.errors import BadInput

_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_GROUPED = re.compile(r"[-+]?[0-9]{1,3}(?:[.,'’\s][0-9]{3})+(?:[.,][0-9]+)?")
_HEADING = re.compile(r"[^\s,;|(\[]+(?:\s?[(\[][^()\[\]]*[)\]])?")
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "?", "."})
_MINUS = str.maketrans("−–", "--")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    header: list[str] | None
    rows: list[Row]
    """All as wide as the header."""


def read_table(text: str, is_key: Callable[[str], bool]) -> Table:
    """The table in ``text``. Titles, comments, blank rows and a row of units are left out.

    The header is the last row above the numbers that has a cell for which ``is_key`` holds,
    or else the row just above them.

    >>> read_table("Run 4\\nt;x\\n\\n0;1,5\\n", lambda name: name == "t")
    Table(header=['t', 'x'], rows=[Row(line=4, cells=['0', '1,5'])])
    """
    rows = _rows(text)

    def is_header(row: Row) -> bool:
        # pandas calls unnamed columns 0, 1, ... and R 1, 2, ...; no other number is a heading.
        counted = [cell for cell in row.cells if _is_number(cell)]
        if all(counted != [str(k + j) for j in range(len(counted))] for k in (0, 1)):
            return False
        return sum(map(bool, row.cells)) > 1 and any(map(is_key, _uncommented(row)))

    def is_data(row: Row) -> bool:
        return not _is_comment(row) and not is_header(row) and sum(map(_is_number, row.cells)) > 1

    # Above a header, a row that starts with a word is a title, whatever numbers follow.
    first = next((k for k, r in enumerate(rows) if is_header(r) or _is_number(r.cells[0])), 0)
    first = first if rows and is_header(rows[first]) else 0
    start = next((k for k in range(first, len(rows)) if is_data(rows[k])), len(rows))
    if 0 < start < len(rows) and _is_comment(rows[start - 1]):
        rows[start - 1] = _as_header(rows[start - 1], rows[: start - 1], rows[start])
    keyed = [k for k in range(start) if is_header(rows[k])]
    named = [k for k in range(start) if not _is_comment(rows[k]) and rows[k].cells[1:]]
    top = (keyed or named or [-1])[-1]
    body = [row for row in rows[top + 1 :] if not _is_comment(row)]
    if top < 0:
        body = [row for row in rows[start:] if not _is_comment(row)]
        if start and _is_number(rows[start - 1].cells[0]):
            body.insert(0, rows[start - 1])
    elif not keyed and any(map(_is_number, rows[top].cells)):
        # A first sample with a gap in it is not a header.
        top, body = -1, [rows[top], *body]
    elif body and (_are_words(body[0].cells) or set(body[0].cells) <= {"", "-"}):
        del body[0]
    if not body:
        raise BadInput("found no rows of numbers; give a time column and one column for each state")
    return _rectangular(None if top < 0 else _uncommented(rows[top]), body)


def _rows(text: str) -> list[Row]:
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = text.replace("\t", " ")
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        map(str.strip, lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=False,
    )
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}: {error}; look for an unclosed quote") from None
    return [row for row in rows if any(row.cells)]


def _delimiter(text: str) -> str:
    """The first separator that most lines have. The comma is late, since numbers may hold it."""
    lines = [line for line in text[:100_000].splitlines() if re.match(r"[^#]*[0-9]", line)]
    lines = lines[len(lines) // 2 :]  # titles come first
    for mark in (";", "|", "\t", ","):
        if 2 * sum(mark in line.strip() for line in lines) >= len(lines) > 0:
            spaced = mark == "," and all(re.search(r"[0-9] +[-+0-9]", x) for x in lines[-3:])
            return " " if spaced and "." not in lines[-1] else mark
    return " "


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "%")) and row.cells[0].upper() not in _ERRORS


_ERRORS = frozenset({"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"})


def _uncommented(row: Row) -> list[str]:
    """NumPy writes a header behind a #."""
    first = row.cells[0].lstrip("#% ")
    return row.cells[1:] if row.cells[0] and not first else [first, *row.cells[1:]]


def _as_header(comment: Row, above: list[Row], below: Row) -> Row:
    """A comment with one word for each column is a header, whatever separates the words."""
    words = _HEADING.findall(" ".join(_uncommented(comment)))
    if len(words) == len(below.cells) and _are_words(words) and all(map(_is_comment, above)):
        return Row(comment.line, words)
    return comment


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.translate(_MINUS)) is not None


def _are_words(cells: list[str]) -> bool:
    words = [cell for cell in cells if cell.lower() not in _MISSING]
    return bool(words) and not any(re.match(r"[-+−.]?[0-9](?!/)", cell) for cell in words)


def _rectangular(header: list[str] | None, body: list[Row]) -> Table:
    """Pad short rows, refuse long ones, and drop the columns that hold nothing at all."""
    width = len(header or body[0].cells)
    for line, cells in body:
        if any(cells[width:]):
            raise BadInput(
                f"line {line} has {len(cells)} cells but the table has {width} columns; name every "
                "column, and if the numbers have decimal commas, separate cells by semicolons"
            )
        cells += [""] * (width - len(cells))
    kept = [j for j in range(width) if (header and header[j]) or any(r.cells[j] for r in body)]
    return Table(
        header and [header[j] for j in kept],
        [Row(line, [cells[j] for j in kept]) for line, cells in body],
    )


def holds_words(rows: Sequence[Row], j: int) -> bool:
    """Whether a column has remarks, and nothing that starts like a number."""
    return _are_words([row.cells[j] for row in rows])


def numbers(rows: Sequence[Row], columns: dict[int, str]) -> list[list[float]]:
    """The named columns as rows of finite floats, with one decimal mark throughout."""
    values = []
    first_with: dict[str, str] = {}
    only_thousands = True
    for line, cells in rows:
        row = []
        for j, name in columns.items():
            cell = cells[j] if cells[j].isascii() else cells[j].translate(_MINUS)
            value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
            if not math.isfinite(value):
                raise BadInput(f"line {line}, column {name!r:.40}: {_fault(cell)}")
            mark = "," if "," in cell else "." if "." in cell else ""
            if mark not in first_with:
                first_with[mark] = f"{cell:.30} on line {line}"
            if mark == "," and only_thousands:
                only_thousands = _THOUSANDS.fullmatch(cell) is not None
            row.append(value)
        values.append(row)
    if "," in first_with and "." in first_with:
        raise BadInput(
            f"the numbers have both commas ({first_with[',']}) and points ({first_with['.']}); "
            "use one decimal mark, and no thousands separators"
        )
    if "," in first_with and only_thousands:
        raise BadInput(
            f"the comma in {first_with[',']} may mark decimals or thousands; "
            "write decimal points, and no thousands separators"
        )
    return values


def _fault(cell: str) -> str:
    if cell.lower() in _MISSING:
        return "the value is missing; fill it in or delete the row (uneven sampling is fine)"
    if _GROUPED.fullmatch(cell):
        return f"{cell!r:.40} has thousands separators; save the numbers without them"
    if re.match(r"[0-9]+[-/:.][0-9]+[-/:.][0-9]|[0-9]+:[0-9]", cell):
        return f"{cell!r:.40} is a date or a clock time; give the elapsed time as a number"
    return (
        f"{cell!r:.40} is not a finite number; correct it, delete the row, "
        "or name the columns to use with --states"
    )
