"""Sets of values of the parameters: conditions joined by and, or and not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ..runtime.budget import spend
from .conditions import Condition


@dataclass(frozen=True, eq=False)
class Joined:
    """Where ``all`` of the parts hold, or where ``none`` of them does."""

    holding: Literal["all", "none"]
    parts: tuple[Region, ...]


Region: TypeAlias = bool | Condition | Joined
"""True is everywhere, and False nowhere."""


def meet(regions: Iterable[Region]) -> Region:
    parts = tuple(dict.fromkeys(x for x in regions if x is not True))
    if False in parts or not parts:
        return not parts
    return Joined("all", parts) if parts[1:] else parts[0]


def outside(*regions: Region) -> Region:
    """Where none of them holds."""
    parts = tuple(dict.fromkeys(x for x in regions if x is not False))
    if True in parts or not parts:
        return not parts
    match parts:
        case [Joined("none", [inner])]:
            return inner
    return Joined("none", parts)


def union(regions: Iterable[Region]) -> Region:
    parts = [x for x in regions if x is not False]
    return parts[0] if len(parts) == 1 else outside(outside(*parts))


def conditions_in(region: Region) -> Iterator[Condition]:
    if isinstance(region, Condition):
        yield region
    elif isinstance(region, Joined):
        spend()
        for part in region.parts:
            yield from conditions_in(part)


def required(region: Region) -> list[Condition]:
    """Conditions that, by its form, hold throughout the region."""
    if not isinstance(region, Joined):
        return [region] if isinstance(region, Condition) else []
    spend()
    parts = region.parts
    if region.holding == "none":  # only a double denial says what holds
        denials = (x for x in parts if isinstance(x, Joined) and x.holding == "none")
        parts = tuple(x.parts[0] for x in denials if len(x.parts) == 1)
    return [condition for part in parts for condition in required(part)]


def replaced(region: Region, by: Callable[[Condition], Region]) -> Region:
    """With another region, such as True or False, for each condition."""
    if isinstance(region, bool):
        return region
    if isinstance(region, Condition):
        return by(region)
    spend()
    parts = [replaced(part, by) for part in region.parts]
    return meet(parts) if region.holding == "all" else outside(*parts)
