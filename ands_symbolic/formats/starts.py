"""Many starts from a CSV file: a row for each, and a column for each state."""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.vectors import Vector
from ..runtime.errors import BadInput
from .disk import FilePath, naming, read_text
from .exact_columns import exact_columns, is_filler
from .trajectories.cells import are_words
from .trajectories.csv_file import check_is_no_header
from .trajectories.headings import SURE, name_of
from .trajectories.table import Table, read_table


def load_starts(path: FilePath, states: Sequence[str]) -> list[Vector]:
    """A header names the columns, in any order. Without one they are the states, in order.

    Each number is exactly the decimal that is written.
    """
    text = read_text(path)
    with naming(path):
        table = read_table(text, lambda heading: SURE * (name_of(heading) in states))
        if table.header is None:
            check_is_no_header(table, header := ",".join(states))
            for line, cells in table.skipped["title"].items():
                if list(map(name_of, cells)) != list(states):  # one name is not taken for a header
                    raise BadInput(
                        f"line {line} is neither plain numbers nor the header {header:.200}"
                    )
                if (width := len(_columns(table, states))) > len(states):
                    raise BadInput(
                        f"the header has fewer names than the {width} columns; "
                        "if a comma marks the decimals, write a point in its place"
                    )
        return list(zip(*exact_columns(table, _columns(table, states)).values(), strict=True))


def _columns(table: Table, states: Sequence[str]) -> dict[str, int]:
    """Remarks are left out, and so is a column without a heading that at most counts the rows."""
    if table.header is None:
        return {str(j + 1): j for j in range(table.width) if any(table.cells(j))}
    names = list(map(name_of, table.header))
    for j, name in enumerate(names):
        if name not in states and not is_filler(table, name, j) and not are_words(table.cells(j)):
            raise BadInput(
                f"the column {name or j + 1!s:.40} is no state; the states are "
                f"{', '.join(states):.200}, so rename or delete it"
            )
    if wrong := [name for name in states if names.count(name) != 1]:
        raise BadInput(f"give exactly one column called {wrong[0]}")
    return {name: names.index(name) for name in states}
