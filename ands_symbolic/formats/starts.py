"""Many starts from a CSV file: a row for each, and a column for each state."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from ..exact.vectors import Vector
from ..model.pair import Pair
from ..model.system import TIME, SmoothSystem
from ..runtime.errors import BadInput
from .disk import FilePath, naming, read_text
from .exact_columns import exact_columns, is_filler
from .matrices import AnyModel
from .trajectories.cells import are_words
from .trajectories.csv_file import check_is_no_header
from .trajectories.headings import SURE, is_label, name_of, time_rank
from .trajectories.rows import fewest_samples
from .trajectories.table import Table, read_table

_DERIVED = re.compile(r"rad\(.+\)|d\w+/d\w+\(0\)")
"""The headings of radii and of derivatives, in a table that ``flow`` wrote."""


class FileOfStarts(NamedTuple):
    points: list[Vector]
    unread: list[str]
    """The headings of other numbers, such as times and radii, and a line taken for units."""


def load_starts(
    path: FilePath,
    model: AnyModel,
    most: int,
    *,
    readouts: Collection[str] = (),
    has_inputs: bool = False,
) -> FileOfStarts:
    """A header names the columns, in any order. Without one they are the states, in order.

    Each number is exactly the decimal that is written. A file of far more than ``most`` rows is
    refused before it is parsed.
    """
    text = read_text(path)
    hidden = model.network.states[model.n :] if isinstance(model, Pair) else ()
    is_timed = has_inputs
    if isinstance(model, SmoothSystem):
        readouts, is_timed = {*readouts, *model.readouts}, has_inputs or model.uses_time
    unit_named = _naming_units((*model.states, *hidden), {TIME, *readouts})
    with naming(path):
        if fewest_samples(text) > most:
            raise BadInput(f"there are more than {most:,} starts, which is the limit")
        table = read_table(text, lambda heading: SURE * bool(unit_named(heading)), model.n == 1)
        if table.header is None:
            return FileOfStarts(_points(table, _columns_in_order(table, model.states)), [])
        names = list(map(unit_named, table.header))
        unread = {
            j: heading
            for j, heading in enumerate(table.header)
            if not (names[j] or is_filler(table, heading, j))
            and (time_rank(heading) or not are_words(table.cells(j)))
        }
        for j, heading in unread.items():
            if time_rank(heading):
                if is_timed:
                    _check_is_zero(table, j)
            elif not (is_label(heading) or heading in readouts or _DERIVED.fullmatch(heading)):
                raise BadInput(
                    f"the column {heading or j + 1!s:.40} is no state; the states are "
                    f"{', '.join(model.states):.200}, so rename or delete it"
                )
        counts = Counter(names)
        units = (*model.states, *hidden) if counts.keys() & hidden else model.states
        if wrong := [name for name in units if counts[name] != 1]:
            raise BadInput(f"give exactly one column called {wrong[0]}")
        places = {name: j for j, name in enumerate(names)}
        points = _points(table, {name: places[name] for name in units})
        return FileOfStarts(
            points, [*unread.values(), *map("line {}".format, table.skipped["units"])]
        )


def _naming_units(units: Iterable[str], others: Iterable[str]) -> Callable[[str], str]:
    """From a heading to the unit that it names, or "". Case counts only to tell names apart."""
    exact = dict.fromkeys(others, "") | {name: name for name in units}
    alike = Counter(map(str.casefold, exact))
    folded = {x.casefold(): unit for x, unit in exact.items() if alike[x.casefold()] == 1}

    def unit_named(heading: str) -> str:
        name = heading if heading in exact or _DERIVED.fullmatch(heading) else name_of(heading)
        return exact.get(name) or folded.get(name.casefold(), "")

    return unit_named


def _points(table: Table, columns: dict[str, int]) -> list[Vector]:
    return list(zip(*exact_columns(table, columns).values(), strict=True))


def _columns_in_order(table: Table, states: tuple[str, ...]) -> dict[str, int]:
    """Those that hold anything, of a table in which no header was found."""
    check_is_no_header(table, header := ",".join(states))
    for line in table.skipped["title"]:
        raise BadInput(f"line {line} is neither plain numbers nor the header {header:.200}")
    return {str(j + 1): j for j in range(table.width) if any(table.cells(j))}


def _check_is_zero(table: Table, clock: int) -> None:
    """Where the field changes with time, a start at another time would be another problem."""
    for line, time in zip(table.samples, table.cells(clock), strict=True):
        if time.strip("+-0.,eE"):
            raise BadInput(
                f"line {line} has a time other than 0, and the field may change with time; "
                "to start every row at time 0, delete the column of times"
            )
