"""The trajectories in one CSV file: which column is the time, which are states, and their rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.budget import spend
from ...runtime.errors import BadInput
from .cells import Numbers, are_words, is_number
from .data import TIME, Skipped, Trajectories, check_samples, forward, state_names
from .headings import (
    POSSIBLE,
    SURE,
    find_column,
    is_label,
    is_remark,
    is_unit_of_time,
    name_of,
    names_a_time,
    time_rank,
    unit_of,
    which_time,
)
from .table import Table, holds_numbers, read_table

_ROWS_COMPARED = 1000
"""Those that show how a file writes whole numbers."""

_ROW_NUMBERS = ("Unnamed: 0", "index")
"""What pandas calls an index that became a column. After a selection, its numbers have gaps."""


def from_csv(
    text: str, file: str, states: Sequence[str] | None, time: str | None, inputs: Sequence[str] = ()
) -> Trajectories:
    """The ``inputs`` are given as further states, after the others."""
    table = read_table(text, lambda heading: time_rank(heading, time))
    check_samples(len(table.samples))
    if table.header is None:
        check_is_no_header(table, "t,x,y")
    header = list(table.header or _default_header(table))
    picked = [find_column(header, name) for name in states or ()]
    driving = [find_column(header, name) for name in inputs]
    if both := set(picked) & set(driving):
        raise BadInput(f"{header[min(both)]!r:.40} is named as a state and as an input; choose one")
    named = [*picked, *driving]
    clock = _time_column(table, header, named) if time is None else find_column(header, time)
    if clock in named:
        role = "a state" if clock in picked else "an input"
        raise BadInput(f"{header[clock]!r:.40} is the time column, and cannot be {role} too")
    labels = [j for j, h in enumerate(header) if is_label(h) and j not in (clock, *named)]
    others = (
        [] if picked else [j for j in _filled(table, header) if j not in (clock, *labels, *driving)]
    )
    ignored = {j: reason for j in others if (reason := _why_no_state(table, header[j], j))}
    columns = picked or [
        j for j in others if j not in ignored and (header[j] or not _counts_rows(table, j))
    ]
    if driving and not columns:
        raise BadInput("every column but the time is an input; give at least one state")
    columns = [*columns, *driving]
    names = state_names([name_of(header[j]) for j in columns])

    lines = list(table.samples)
    numbers = Numbers(lines, "--states")
    t, *xs = (numbers.column(list(table.cells(j)), header[j]) for j in (clock, *columns))
    numbers.check_marks()
    x, places, runs = np.column_stack(xs), np.array(lines), _runs(table, labels)
    if time is None and time_rank(header[clock]) == POSSIBLE:
        rising = _rising(np.column_stack([t, x]), runs)
        if not rising[0] or rising[1:].any():
            raise which_time([header[j] for j in (clock, *columns)])
    times, values = [], []
    for rows in runs:
        spend()
        ordered = rows[forward(t[rows], "line", places[rows])]
        times.append(t[ordered])
        values.append(x[ordered])
    units = (unit_of(header[j]) or table.unit(j) for j in (clock, *columns))
    return Trajectories(
        names,
        tuple(times),
        tuple(values),
        time_columns=(header[clock] if table.header else "",),
        units={name: unit for name, unit in zip((TIME, *names), units, strict=True) if unit},
        ignored={header[j]: reason for j, reason in ignored.items()},
        skipped=tuple(_skipped(table, file)),
    )


def _default_header(table: Table) -> list[str]:
    """t, x1, x2, ... for the columns that hold anything."""
    filled = _filled(table, [""] * table.width)
    names = {j: f"x{k}" if k else "t" for k, j in enumerate(filled)}
    return [names.get(j, "") for j in range(table.width)]


def check_is_no_header(table: Table, example: str) -> None:
    """pandas heads unnamed columns with 0, 1, ..., and writes each float with its point."""
    (line, first), *rest = islice(table.samples.items(), _ROWS_COMPARED)
    later = [cell for _, cells in rest for cell in cells]
    if first == tuple(map(str, range(len(first)))) and any(x.endswith(".0") for x in later):
        raise BadInput(
            f"line {line} may be a sample, or number the columns; "
            f"start the file with a header of names, such as {example:.200}"
        )


def _filled(table: Table, header: Sequence[str]) -> list[int]:
    """All columns but those without a heading and without cells, which stray delimiters make."""
    return [j for j, heading in enumerate(header) if heading or any(table.cells(j))]


def _time_column(table: Table, header: Sequence[str], picked: Sequence[int]) -> int:
    """The one column that can be the time, by the headings."""
    free = [j for j in _filled(table, header) if j not in picked and not is_label(header[j])]
    named = [j for j in free if names_a_time(header[j]) and not are_words(table.cells(j))]
    if len(named) == 1 and time_rank(header[named[0]]) == SURE:
        return named[0]
    if free and not named:
        first = free[0]
        unit = unit_of(header[first]) or table.unit(first)
        if time_rank(header[first]) == POSSIBLE and (not unit or is_unit_of_time(unit)):
            return first  # if its numbers agree
        if not header[first] and not _counts_rows(table, first):
            return first  # pandas' index, which has no name unless it is given one
    raise which_time([header[j] for j in (named if len(named) > 1 else _filled(table, header))])


def _why_no_state(table: Table, heading: str, column: int) -> str | None:
    if are_words(table.cells(column)):
        return "holds no numbers"
    if is_remark(heading) and not all(map(is_number, table.cells(column))):
        return "holds remarks"
    if heading in _ROW_NUMBERS and _counts_rows(table, column):
        return "only counts the rows"
    # Beside the time, t is a temperature.
    return "names another time" if names_a_time(heading) and name_of(heading) != "t" else None


def _counts_rows(table: Table, column: int) -> bool:
    """pandas and R write the row numbers in the first column, at first without a heading."""
    is_first = not any(any(table.cells(j)) for j in range(column))
    return is_first and all(map(str.isdigit, table.cells(column)))


def _runs(table: Table, labels: Sequence[int]) -> list[NDArray[Any]]:
    """For each trajectory, the indices of its samples."""
    if not labels:
        return [np.arange(len(table.samples))]
    runs: dict[tuple[str, ...], list[int]] = {}
    for k, label in enumerate(zip(*map(table.cells, labels), strict=True)):
        if not all(label):
            line = list(table.samples)[k]
            raise BadInput(f"line {line} does not say which trajectory it belongs to; fill that in")
        runs.setdefault(label, []).append(k)
    return list(map(np.array, runs.values()))


def _rising(columns: NDArray[Any], runs: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """For each column, whether it rises from every sample to the next, as a time would."""
    before = np.concatenate([rows[:-1] for rows in runs])
    after = np.concatenate([rows[1:] for rows in runs])
    return np.asarray((columns[after] > columns[before]).all(axis=0))


def _skipped(table: Table, file: str) -> Iterator[Skipped]:
    for role, rows in table.skipped.items():
        doubtful = {line for line, cells in rows.items() if holds_numbers(cells)}
        for lines, hold_numbers in ((rows.keys() - doubtful, False), (doubtful, True)):
            if lines:
                yield Skipped(file, role, tuple(sorted(lines)), hold_numbers)
