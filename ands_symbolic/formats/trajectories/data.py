"""Trajectories as they are read, and what every source of them must meet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...exact.tokens import checked_name
from ...runtime.errors import BadInput

Array: TypeAlias = NDArray[np.float64]
Role: TypeAlias = Literal["title", "units", "comment"]

MAX_STATES = 32
MAX_SAMPLES = 2_000_000

TIME = ""
"""The time's key in ``Trajectories.units``, which no state can have."""

_LINES_SHOWN = 5


@dataclass(frozen=True)
class Skipped:
    """Lines of a file that are neither its header, nor samples, nor blank."""

    file: str
    role: Role
    lines: tuple[int, ...]
    hold_numbers: bool
    """Whether they look enough like samples to deserve a warning."""

    def __str__(self) -> str:
        """
        >>> print(Skipped("a.csv", "comment", (4, 7), True))
        a.csv: lines 4, 7 were left out as comments, despite the numbers there
        """
        one, more = len(self.lines) == 1, len(self.lines) - _LINES_SHOWN
        shown = ", ".join(map(str, self.lines[:_LINES_SHOWN])) + f" and {more:,} more" * (more > 0)
        role = {
            "title": "a title",
            "units": "the units",
            "comment": "a comment" if one else "comments",
        }[self.role]
        subject = f"line {shown} was" if one else f"lines {shown} were"
        doubt = ", despite the numbers there" * self.hold_numbers
        return f"{self.file}: {subject} left out as {role}{doubt}"


@dataclass(frozen=True, eq=False, repr=False)
class Trajectories:
    """For each trajectory, at least two increasing times, and one row of ``values`` a time."""

    states: tuple[str, ...]
    times: tuple[Array, ...]
    values: tuple[Array, ...]
    time_columns: tuple[str, ...] = ()
    """The distinct headings under which files gave the time; "" for a first column without one."""
    units: dict[str, str] = field(default_factory=dict)
    """What the files gave, by state; the time's is under ``TIME``."""
    ignored: dict[str, str] = field(default_factory=dict)
    """The columns that were left out, each with the reason why it is no state."""
    skipped: tuple[Skipped, ...] = ()
    inputs: tuple[str, ...] = ()
    """The columns that drive the states."""
    input_values: tuple[Array, ...] = ()
    """Like ``values``, if there are inputs."""

    @property
    def samples(self) -> int:
        return sum(map(len, self.times))

    def __repr__(self) -> str:
        return (
            f"<{len(self.times)} trajectories of {', '.join(self.states)}: {self.samples} samples>"
        )


def check_samples(count: int) -> None:
    if count > MAX_SAMPLES:
        raise BadInput(f"the data have more than {MAX_SAMPLES:,} samples; thin them out")


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name!r:.30}" for name in names[:MAX_STATES])


def state_names(names: Sequence[str]) -> tuple[str, ...]:
    if not 0 < len(names) <= MAX_STATES:
        raise BadInput(
            f"there are {len(names)} state columns; give between 1 and {MAX_STATES}, "
            "with one row for each time"
        )
    if not all(names):
        raise BadInput("a column has no heading; name it, or pick the columns with --states")
    checked = tuple(checked_name(f"x{name}" if str(name).isdigit() else name) for name in names)
    if len(set(checked)) < len(checked):
        raise BadInput(f"two of the states {listed(checked)} have the same name; rename one")
    return checked


def forward(t: Array, word: str, places: NDArray[Any]) -> slice:
    """The order in which the times increase. Nothing is sorted: that could mix trajectories.

    A message names a sample by ``word`` and its entry in ``places``, as in "line 7".
    """
    if len(t) < 2:
        only = (
            f"{word} {places[0]} is the only sample of its trajectory" if len(t) else "no samples"
        )
        raise BadInput(f"{only}; a trajectory needs at least two")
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
