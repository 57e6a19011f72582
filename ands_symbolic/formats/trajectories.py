"""Sampled trajectories, from CSV files or from arrays."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..exact.syntax import checked_name
from ..runtime.errors import BadInput
from .disk import naming, read_text
from .trajectories_table import Table, holds_words, numbers, read_table

Array: TypeAlias = NDArray[np.float64]

MAX_STATES = 32
MAX_SAMPLES = 2_000_000

_LEAST_EVIDENCE = 5
"""Over fewer intervals, a state may stay put or rise by 1 by chance."""

_TIME = re.compile(r"(?:elapsed_)?(?:time|times|timestamp|zeit|temps|tiempo)(?:_\w+)?|t_[mµun]?s")
_TRAJECTORY = re.compile(r"(?:trajectory|traj|run|trial|replicate|versuch)(?:_?(?:id|no|number))?")
_UNIT = re.compile(r"(.+?)\s*[(\[](.*)[)\]]")


@dataclass(frozen=True, eq=False, repr=False)
class Trajectories:
    """For each trajectory, at least two increasing times, and one row of ``values`` a time."""

    states: tuple[str, ...]
    times: tuple[Array, ...]
    values: tuple[Array, ...]
    units: dict[str, str] = field(default_factory=dict)
    """What the header gave in brackets, by state; the time's is under ``""``."""
    ignored: dict[str, str] = field(default_factory=dict)
    """The columns that were left out, each with the reason why it is no state."""

    @property
    def samples(self) -> int:
        return sum(map(len, self.times))

    def __repr__(self) -> str:
        return (
            f"<{len(self.times)} trajectories of {', '.join(self.states)}: {self.samples} samples>"
        )


def read_trajectories(
    data: Any, *, states: Sequence[str] | str | None = None, time: str | None = None
) -> Trajectories:
    """Read a path, a pair ``(t, x)`` with one row of x a time, or a list of either.

    In a file, ``states`` picks the columns and ``time`` names the time column. For arrays,
    ``states`` names the columns. Files are matched by column name.

    >>> read_trajectories(([0, 1, 3], [[1, 0], [0.5, 0.2], [0.1, 0.3]]), states="u,v")
    <1 trajectories of u, v: 3 samples>
    """
    if isinstance(data, Trajectories):
        return data
    names = re.split(r"\s*,\s*", states.strip()) if isinstance(states, str) else states
    sources = [data] if _is_path(data) or _is_pair(data) else data
    if not isinstance(sources, list | tuple) or not sources:
        raise BadInput("give the data as a CSV file, a pair (t, x) of arrays, or a list of either")
    parts: list[Trajectories] = []
    for k, source in enumerate(sources, 1):
        text = read_text(source) if _is_path(source) else None
        with naming(f"trajectory {k}" if text is None else source):
            part = _from_arrays(source, names) if text is None else _from_text(text, names, time)
            parts.append(_aligned(part, parts[0]) if parts else part)
        if sum(part.samples for part in parts) > MAX_SAMPLES:
            raise BadInput(f"the data have more than {MAX_SAMPLES:,} samples; thin them out")
    whole = Trajectories(
        parts[0].states,
        tuple(t for part in parts for t in part.times),
        tuple(x for part in parts for x in part.values),
        parts[0].units,
        {name: reason for part in parts for name, reason in part.ignored.items()},
    )
    return _without_idle_columns(whole) if not names and all(map(_is_path, sources)) else whole


def _without_idle_columns(data: Trajectories) -> Trajectories:
    """A table also holds settings and row numbers, which would spoil the fit as states."""
    steps = np.vstack([np.diff(x, axis=0) for x in data.values])
    constant = np.ptp(np.vstack(data.values), axis=0) == 0
    idle = constant | (steps == 1).all(axis=0)
    if len(steps) < _LEAST_EVIDENCE or idle.all():
        return data
    reasons = {
        data.states[j]: "never changes" if constant[j] else "only counts the rows"
        for j in np.flatnonzero(idle)
    }
    return replace(
        data,
        states=tuple(name for name in data.states if name not in reasons),
        values=tuple(x[:, ~idle] for x in data.values),
        ignored=data.ignored | reasons,
    )


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_pair(data: Any) -> bool:
    """Whether the first of two items is a list of times, and not itself a pair."""
    if not isinstance(data, list | tuple) or len(data) != 2 or _is_path(data[0]):
        return False
    return hasattr(data[0], "__len__") and not any(hasattr(t, "__iter__") for t in _first(data[0]))


def _first(items: Any) -> list[Any]:
    return (items.tolist() if hasattr(items, "tolist") else list(items))[:1]


def _from_arrays(pair: Any, states: Sequence[str] | None) -> Trajectories:
    try:
        given = [np.ma.asarray(part) for part in pair]
        if any(part.dtype.kind in "cMm" for part in given):  # complex, dates, durations
            raise TypeError
        t, x = (np.ma.filled(part.astype(float), np.nan) for part in given)
    except (TypeError, ValueError):
        raise BadInput(
            "give a pair (t, x): the times as plain numbers, and a row of real states for each"
        ) from None
    x = x[:, None] if x.ndim == 1 else x
    if t.ndim != 1 or x.ndim != 2 or len(x) != len(t):
        raise BadInput(
            f"t has shape {t.shape} and x has shape {x.shape}; x needs one row for each time "
            "(transpose solve_ivp's y), and several trajectories go in a list of pairs (t, x)"
        )
    if len(gaps := np.flatnonzero(~np.isfinite(np.column_stack([t, x])).all(axis=1))):
        raise BadInput(f"index {gaps[0]} has a missing or infinite value; delete that sample")
    names = _state_names(states or [f"x{j}" for j in range(1, x.shape[1] + 1)])
    if len(names) != x.shape[1]:
        raise BadInput(f"x has {x.shape[1]} columns, but {len(names)} states are named")
    order = _forward(t, "index", range(len(t)))
    return Trajectories(names, (t[order],), (x[order],))


def _from_text(text: str, states: Sequence[str] | None, time: str | None) -> Trajectories:
    table = read_table(text, lambda cell: _time_rank(cell, time) > 0)
    width = len(table.rows[0].cells)
    header = table.header or ["t", *(f"x{j}" for j in range(1, width))]
    if not (header[0] or _is_row_number(table, 0) or any(_time_rank(c, time) for c in header)):
        header = ["t", *header[1:]]  # pandas' index, which has no name unless it is given one
    clock = _time_column(header, time)
    labels = [j for j, cell in enumerate(header) if _TRAJECTORY.fullmatch(_name(cell).lower())]
    others = [j for j in range(width) if j != clock and j not in labels]
    ignored = [] if states else [j for j in others if holds_words(table.rows, j)]
    if states:
        others = [_column(header, name) for name in states]
        if clock in others:
            raise BadInput(f"{header[clock]!r:.40} is the time column, and cannot be a state too")
    else:
        others = [
            j for j in others if j not in ignored and (header[j] or not _is_row_number(table, j))
        ]
    names = _state_names([_name(header[j]) for j in others])
    values = np.array(numbers(table.rows, {j: header[j] for j in (clock, *others)}))
    groups: dict[tuple[str, ...], list[int]] = {}
    for k, (line, cells) in enumerate(table.rows):
        label = tuple(cells[j] for j in labels if j not in others)
        if not all(label):
            raise BadInput(f"line {line} does not say which trajectory it belongs to; fill that in")
        groups.setdefault(label, []).append(k)
    runs = [
        values[rows][_forward(values[rows, 0], "line", [table.rows[k].line for k in rows])]
        for rows in groups.values()
    ]
    units = zip(("", *names), (_UNIT.fullmatch(header[j]) for j in (clock, *others)), strict=True)
    return Trajectories(
        names,
        tuple(run[:, 0] for run in runs),
        tuple(run[:, 1:] for run in runs),
        {name: match[2].strip() for name, match in units if match},
        {header[j]: "holds no numbers" for j in ignored},
    )


def _name(cell: str) -> str:
    """A heading without its unit, as a name: ``prey count (k)`` is ``prey_count``."""
    match = _UNIT.fullmatch(cell)
    bare = cell if not match else match[1] + match[2] if match[2].isdigit() else match[1]
    return re.sub(r"\W+", "_", bare).strip("_")


def _time_rank(cell: str, time: str | None) -> int:
    """How surely a heading is the time's. Beside ``time`` or ``t``, a ``T`` is a state."""
    name = _name(cell)
    if time is not None:
        return int(name == _name(time))
    return 2 if name == "t" or _TIME.fullmatch(name.lower()) else int(name == "T")


def _time_column(header: list[str], time: str | None) -> int:
    if time is not None:
        return _column(header, time)
    ranks = [_time_rank(cell, None) for cell in header]
    if not max(ranks) or ranks.count(max(ranks)) > 1:
        raise BadInput(
            f"cannot tell which of the columns {_listed(header)} is the time; "
            'call exactly one "t" or "time", or name it with --time'
        )
    return ranks.index(max(ranks))


def _column(header: list[str], name: str) -> int:
    found = [j for j, cell in enumerate(header) if _name(cell) == _name(name)]
    if len(found) != 1:
        raise BadInput(f"exactly one column must be {name!r:.40}; they are {_listed(header)}")
    return found[0]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name!r:.30}" for name in names[:MAX_STATES])


def _is_row_number(table: Table, j: int) -> bool:
    """pandas and R write the row numbers in a first column without a heading."""
    return j == 0 and all(row.cells[0].isdigit() for row in table.rows)


def _state_names(names: Sequence[str]) -> tuple[str, ...]:
    if not 0 < len(names) <= MAX_STATES:
        raise BadInput(
            f"there are {len(names)} state columns; give between 1 and {MAX_STATES}, "
            "with one row for each time"
        )
    if not all(names):
        raise BadInput("a column has no heading; name it, or pick the columns with --states")
    checked = tuple(checked_name(f"x{name}" if str(name).isdigit() else name) for name in names)
    if len(set(checked)) < len(checked):
        raise BadInput(f"two of the states {_listed(checked)} have the same name; rename one")
    return checked


def _forward(t: Array, word: str, places: Sequence[int]) -> slice:
    """The order in which the times increase. Nothing is sorted: that could mix trajectories."""
    if len(t) < 2:
        where = (
            f"{word} {places[0]} is the only sample of its trajectory" if places else "no samples"
        )
        raise BadInput(f"{where}; a trajectory needs at least two")
    steps = np.diff(t)
    if (steps < 0).all():
        return slice(None, None, -1)
    if len(faults := np.flatnonzero(steps <= 0)):
        k = faults[0]
        here = f"{word} {places[k + 1]}: the time {t[k + 1]:.15g}"
        if steps[k] == 0:
            raise BadInput(
                f"{here} repeats that of {word} {places[k]}; delete one of the two, "
                "or save the times with more digits"
            )
        raise BadInput(
            f"{here} is earlier than {t[k]:.15g} ({word} {places[k]}); sort by time or, if another "
            'trajectory starts here, tell them apart by a column called "trajectory", or give the '
            "two separately"
        )
    return slice(None)


def _aligned(part: Trajectories, first: Trajectories) -> Trajectories:
    if set(part.states) != set(first.states):
        raise BadInput(
            f"has the states {_listed(part.states)}, but the first has {_listed(first.states)}; "
            "use the same names throughout"
        )
    for name, unit in part.units.items():
        if first.units.get(name, unit) != unit:
            raise BadInput(
                f"{name or 'the time'} is in {unit!r:.20}, but the first has it in "
                f"{first.units[name]!r:.20}; convert one of them"
            )
    order = [part.states.index(name) for name in first.states]
    return replace(part, states=first.states, values=tuple(x[:, order] for x in part.values))
