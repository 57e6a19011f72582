"""How much of a claim the machine checked. Only the kernel gives a claim its status."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from ..model.result import NotABoolean


class Status(StrEnum):
    """From the strongest to the weakest."""

    ALL_SIZES = "proved for all sizes"
    LISTED_SIZES = "proved for all weights at the listed sizes"
    INSTANCE = "certified instance"
    CITED = "cited"
    ARGUED = "argued"
    UNDECIDED = "undecided"
    REJECTED = "rejected"

    @property
    def holds(self) -> bool:
        """Whether every check that applies passed. Prose and citations have none to fail."""
        return self not in (Status.UNDECIDED, Status.REJECTED)


def weakest(statuses: Iterable[Status]) -> Status:
    """
    >>> weakest([Status.ALL_SIZES, Status.ARGUED, Status.INSTANCE]).value
    'argued'
    """
    return max(statuses, key=list(Status).index, default=Status.ALL_SIZES)


@dataclass(frozen=True)
class Ruling(NotABoolean):
    """What one check found, before anything is inherited."""

    instead = "a check may be undecided; test its .status.holds"

    status: Status
    detail: str = ""
    """What was found or, for a failure, why."""
    rests_on: tuple[str, ...] = ()
    """The outside results and solvers that this one check trusted."""
