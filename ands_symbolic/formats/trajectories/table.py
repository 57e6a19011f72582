"""The role of each row: title, header, units, comment or sample."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from ...exact.limits import MAX_ENTRIES
from ...runtime.errors import BadInput
from .cells import are_words, is_failure, is_number, is_value, watched
from .data import Role
from .headings import is_label
from .rows import MAX_PREAMBLE, SPACES, Cells, Rows, find_delimiter, read_rows

_MARKS = ("#", "%")
"""A comment starts with one of these, but so may a label, and a spreadsheet's error."""

_HEADING = re.compile(r"[^\s,;|(\[]+(?:\s?[(\[][^()\[\]]*[)\]])?")

_SAMPLE_NUMBERS = 2
"""The numbers that a sample has at least: a time and a state."""


@dataclass(frozen=True)
class Table:
    """Each row of a file that is not blank is the header, a sample, or among ``skipped``."""

    header: Cells | None
    samples: Rows
    """All as wide as the header."""
    skipped: dict[Role, Rows]

    @property
    def width(self) -> int:
        return len(next(iter(self.samples.values())))

    def cells(self, column: int) -> Iterator[str]:
        return map(itemgetter(column), watched(self.samples.values()))

    def unit(self, column: int) -> str:
        """What the row of units gives for a column, or ""."""
        row = next(iter(self.skipped["units"].values()), ())
        return row[column].strip("()[]- ") if column < len(row) else ""


def read_table(text: str, rank: Callable[[str], int], one_column: bool = False) -> Table:
    """The table in ``text``, which has several columns unless ``one_column`` allows fewer.

    ``rank`` says how surely a cell is a heading that the table must have, such as the time's.

    >>> table = read_table("Run 4\\nt;x\\n\\n0;1,5\\n", lambda name: name == "t")
    >>> table.header, table.samples, table.skipped["title"]
    (('t', 'x'), {4: ('0', '1,5')}, {1: ('Run 4',)})
    """
    delimiter = find_delimiter(text)
    rows, spaced = read_rows(text, delimiter), delimiter == SPACES
    narrowest = 1 if one_column else _SAMPLE_NUMBERS
    top, header = _header(dict(islice(rows.items(), MAX_PREAMBLE)), rank, spaced, narrowest)
    above = {line: rows.pop(line) for line in _lines_above(rows, top)}
    rows.pop(top, None)
    comments = {line: rows.pop(line) for line in watched(_comment_lines(rows, header, spaced))}
    units = {}
    if header and rows and _are_units(rows[first := next(iter(rows))]):
        units[first] = rows.pop(first)
    if not rows:
        but = " but in comments" * any(map(holds_numbers, comments.values()))
        raise BadInput(
            f"found no rows of numbers{but}; give a column for each state, and one for any time"
        )
    titles = {line: cells for line, cells in above.items() if not _is_marked(cells)}
    comments = {line: cells for line, cells in above.items() if _is_marked(cells)} | comments
    _make_rectangular(rows, header, spaced)
    return Table(header, rows, {"title": titles, "units": units, "comment": comments})


def holds_numbers(cells: Cells) -> bool:
    """Whether a row has as many numbers as a sample, with or without a comment's mark."""
    return sum(is_number(_bare(cell)) for cell in watched(cells)) >= _SAMPLE_NUMBERS


class _Candidate(NamedTuple):
    """A row that may be the header. Of two, the greater is the likelier."""

    rank: int
    is_plain: bool
    """Whether it is no comment, and has no numbers."""
    line: int
    headings: Cells


def _header(
    rows: Rows, rank_of: Callable[[str], int], spaced: bool, narrowest: int
) -> tuple[int, Cells | None]:
    """The header's line and headings, or line 0 and None.

    Of the rows above the samples that are wide enough, it is the one of the highest rank, and then
    the last.
    """
    found: list[_Candidate] = []
    comment: tuple[int, Cells] | None = None
    only_comments, below_header, width = True, False, 0
    for line, cells in rows.items():
        headings, is_marked = _unmarked(cells, spaced), _is_marked(cells)
        numbers = [cell for cell in watched(headings) if is_number(cell)]
        rank = max(map(rank_of, watched(headings)), default=0)
        rank *= sum(map(bool, cells)) >= narrowest
        if rank and (not numbers or (_count_columns(numbers) and not below_header)):
            found.append(_Candidate(rank, not (is_marked or numbers), line, headings))
            below_header |= found[-1].is_plain
        elif len(numbers) >= narrowest and (below_header or not is_marked):
            if only_comments and comment and (loose := _loose_headings(comment[1], len(cells))):
                return comment[0], loose
            # Above a header, a row that starts with a word is a title, whatever numbers follow.
            if is_number(cells[0]) or any(candidate.rank for candidate in found):
                width = max(j for j, cell in enumerate(cells, 1) if cell)
                break
        elif len(cells) >= narrowest and not is_marked and not any(map(is_value, watched(cells))):
            found.append(_Candidate(0, True, line, headings))
        only_comments &= is_marked
        comment = line, cells
    best = max([c for c in found if len(c.headings) >= width] or found, default=None)
    return (best.line, best.headings) if best else (0, None)


def _count_columns(numbers: list[str]) -> bool:
    """pandas calls unnamed columns 0, 1, ... and R 1, 2, ...; no other number is a heading."""
    return any(numbers == [str(k + j) for j in range(len(numbers))] for k in (0, 1))


def _loose_headings(comment: Cells, width: int) -> Cells | None:
    """A comment with a word for each of several columns is a header, whatever parts the words."""
    words = tuple(_HEADING.findall(_bare(" ".join(comment))))
    return words if len(words) == width > 1 and are_words(words) else None


def _lines_above(rows: Rows, top: int) -> Iterator[int]:
    """Those above the header or, without one, above the first row with a value in it."""
    for line, cells in list(islice(rows.items(), MAX_PREAMBLE)):
        if line >= top > 0:
            return
        if top or not (_is_marked(cells) or any(map(is_value, cells))):
            yield line
        elif not _is_marked(cells):
            return


def _is_marked(cells: Cells) -> bool:
    return cells[0].startswith(_MARKS)


def _bare(cell: str) -> str:
    return cell.lstrip(" ".join(_MARKS))


def _unmarked(cells: Cells, spaced: bool) -> Cells:
    """NumPy writes a header behind a #."""
    first = _bare(cells[0])
    return cells[1:] if spaced and not first and cells[0] else (first, *cells[1:])


def _are_units(cells: Cells) -> bool:
    return are_words(watched(cells)) or set(cells) <= {"", "-"}


def _comment_lines(rows: Rows, header: Cells | None, spaced: bool) -> list[int]:
    """Of the rows that start with a mark, those that are no samples."""
    marked = {line: cells for line, cells in watched(rows.items()) if _is_marked(cells)}
    plain = [cells for line, cells in watched(rows.items()) if line not in marked] if marked else []
    width = len(header or next(iter(plain), ()))
    numbered = any(is_number(cells[0]) for cells in plain)
    starts_with_names = header is not None and (is_label(header[0]) or not numbered)
    if starts_with_names and not any(map(holds_numbers, plain)):
        # Every sample is marked, as with the labels #1 and #2.
        return [line for line, cells in watched(marked.items()) if not _has_values(cells, spaced)]
    comments = []
    for line, cells in watched(marked.items()):
        fits = not any(cells[width:])
        if fits and is_failure(cells[0]) and (width == 1 or _has_values(cells, spaced)):
            continue
        if fits and starts_with_names and holds_numbers(cells[1:]):
            raise BadInput(
                f"line {line} starts with {cells[0]!r:.40}, and may be a sample or a comment; "
                f"delete the {cells[0][0]} or the line"
            )
        comments.append(line)
    return comments


def _has_values(marked: Cells, spaced: bool) -> bool:
    """Whether values follow the first cell. Between spaces, the words of "# run 2" are cells."""
    is_prose = spaced and not _bare(marked[0]) and not all(map(is_value, marked[1:]))
    return not is_prose and any(map(is_value, marked[1:]))


def _make_rectangular(rows: Rows, header: Cells | None, spaced: bool) -> None:
    """Pad the short rows, and refuse the long ones."""
    width = len(header or next(iter(rows.values())))
    shortest: tuple[int, int] = width, 0
    absent = 0
    for line, cells in watched(rows.items()):
        if cells == header:
            raise BadInput(
                f"line {line} repeats the header; if another trajectory starts here, give it in a "
                'file of its own, or tell them apart by a column called "trajectory"'
            )
        if len(cells) == width:
            continue
        if any(cells[width:]):
            raise BadInput(
                f"line {line} has {len(cells)} cells but the table has {width} columns; name every "
                "column, and if the numbers have decimal commas, write points or separate cells "
                "by semicolons"
            )
        if (absent := absent + width - len(cells)) > MAX_ENTRIES:
            raise BadInput(f"the rows are far shorter than the {width:,} columns of the first line")
        shortest = min(shortest, (len(cells), line))
        rows[line] = cells[:width] + ("",) * (width - len(cells))
    # Spaces do not show which cell is absent, so only remarks at the end of a row may be.
    length, line = shortest
    if spaced and not all(
        are_words(map(itemgetter(j), watched(rows.values()))) for j in range(length, width)
    ):
        raise BadInput(
            f"line {line} has {length} cells but the table has {width} columns, so a value is "
            "missing; fill it in or delete the row"
        )
