"""Schedules of inputs from a CSV file: a column of times, and a column for each input."""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.tokens import checked_name
from ..model.inputs import Schedule
from ..runtime.errors import BadInput
from .disk import FilePath, naming, read_text
from .exact_columns import exact_columns, is_filler
from .trajectories.cells import are_words
from .trajectories.headings import SURE, name_of, time_rank
from .trajectories.table import Table, read_table


def load_inputs(path: FilePath, names: Sequence[str] | None = None) -> dict[str, Schedule]:
    """A ``Schedule`` for each column of a CSV file but the time, or for those with these names.

    A row's values hold until the next row's time, and the last row only marks the end. Each number
    is exactly the decimal that is written.
    """
    text = read_text(path)
    with naming(path):
        table = read_table(text, lambda heading: time_rank(heading, None))
        header = table.header or ()
        clocks = [j for j, heading in enumerate(header) if time_rank(heading, None) == SURE]
        if len(clocks) != 1:
            raise BadInput("give a header with one time and the inputs' names, such as t,u")
        if len(table.samples) < 2:
            raise BadInput("give two rows or more: the last one marks the end of the schedule")
        places = {"": clocks[0], **_columns(table, clocks[0], names)}
        columns = exact_columns(table, places, "--input NAME=FILE")
        *times, end = columns.pop("")
        return {x: Schedule(zip(times, u[:-1], strict=True), end) for x, u in columns.items()}


def _columns(table: Table, clock: int, names: Sequence[str] | None) -> dict[str, int]:
    """Remarks are left out, and so is a column without a heading that at most counts the rows."""
    header, found = table.header or (), dict[str, int]()
    for j, heading in enumerate(header):
        is_idle = is_filler(table, heading, j) or (names is None and are_words(table.cells(j)))
        is_read = j != clock and not is_idle and (names is None or name_of(heading) in names)
        if is_read and found.setdefault(checked_name(name_of(heading)), j) != j:
            raise BadInput(f"two columns are called {heading:.40}; keep one of them")
    if missing := [name for name in names or () if name not in found] or ["input"] * (not found):
        raise BadInput(f"there is no column {missing[0]}; the header is {', '.join(header):.200}")
    return found
