"""What a heading says of its column: a name, a unit, and whether it is the time or a label."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...runtime.errors import BadInput
from .data import listed

_TIME = re.compile(
    r"(?:elapsed_)?(?:time|times|timestamp|zeit|temps|tiempo)(?:_(\w+))?|t_([mµμun]?s)"
)
_PERIOD = r"(?:second|sec|millisecond|msec|minute|hour|hr|day|week|month|year)s?"
_CLOCK = re.compile(rf"(?:\w+_)?(?:{_PERIOD}|date|datetime|age)|(?:{_PERIOD})_\w+")
"""Headings that may be the time's, though they may as well name a batch or a setting."""

_TIME_UNIT = re.compile(rf"[mµμun]?s|min|h|d|{_PERIOD}")
_LABEL = re.compile(r"(?:trajectory|traj|run|trial|replicate|versuch)(?:_?(?:id|no|number))?|start")
_REMARKS = re.compile(r"(?:note|remark|comment|annotation)s?|description|bemerkung(?:en)?")
_UNIT = re.compile(r"(.+?)\s*[(\[](.*)[)\]]")

_LONGEST = 200
"""A longer cell is no heading with a unit, and would take long to match."""

SURE, POSSIBLE = 2, 1
"""How surely a heading is the time's. ``T`` is as often a temperature."""


def name_of(heading: str) -> str:
    """A heading without its unit, as a name.

    >>> name_of("prey count (k)"), name_of("x(1)")
    ('prey_count', 'x1')
    """
    match = _with_unit(heading)
    bare = heading if not match else match[1] + match[2] if match[2].isdigit() else match[1]
    return re.sub(r"\W+", "_", bare).strip("_")


def unit_of(heading: str) -> str:
    """
    >>> unit_of("v [mV]"), unit_of("time_ms"), unit_of("x(1)")
    ('mV', 'ms', '')
    """
    if match := _with_unit(heading):
        return "" if match[2].isdigit() else match[2].strip()
    match = _TIME.fullmatch(name_of(heading).lower())
    suffix = (match[1] or match[2] or "") if match else ""
    return suffix if _TIME_UNIT.fullmatch(suffix) else ""


def is_label(heading: str) -> bool:
    """Whether the column tells trajectories apart."""
    return _LABEL.fullmatch(name_of(heading).lower()) is not None


def is_remark(heading: str) -> bool:
    """Whether the column is for free text, which may be empty or start with a number."""
    return _REMARKS.fullmatch(name_of(heading).lower()) is not None


def time_rank(heading: str, time: str | None = None) -> int:
    """``SURE``, ``POSSIBLE`` or 0; ``time`` is the name that the user gave, if any."""
    name = name_of(heading)
    if time is not None:
        return SURE * (name == name_of(time))
    return SURE if name == "t" or _TIME.fullmatch(name.lower()) else POSSIBLE * (name == "T")


def names_a_time(heading: str) -> bool:
    name = name_of(heading)[:_LONGEST].lower()
    is_rate = "per_" in name  # as in cells_per_day
    return time_rank(heading) == SURE or (not is_rate and _CLOCK.fullmatch(name) is not None)


def is_unit_of_time(unit: str) -> bool:
    return _TIME_UNIT.fullmatch(unit.lower()) is not None


def find_column(header: Sequence[str], name: str) -> int:
    found = [j for j, heading in enumerate(header) if name_of(heading) == name_of(name)]
    if len(found) != 1:
        raise BadInput(f"exactly one column must be {name!r:.40}; they are {listed(header)}")
    return found[0]


def which_time(headings: Sequence[str]) -> BadInput:
    likely = next(filter(names_a_time, headings), None) or next(filter(None, headings), "NAME")
    return BadInput(
        f"cannot tell which of the columns {listed(headings)} is the time; "
        f"name it, as in --time {name_of(likely):.40}"
    )


def _with_unit(heading: str) -> re.Match[str] | None:
    return _UNIT.fullmatch(heading) if len(heading) <= _LONGEST else None
