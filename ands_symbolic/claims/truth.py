"""Three-valued logic, for claims that may still hold letters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..exact.regions import Region, meet, union
from ..model.result import Result, Status


@dataclass(frozen=True)
class Truth:
    """Where a claim is proved to hold, and where to fail. Elsewhere nothing is known.

    Without letters each region is True or False. ``reason`` states what was found, so that it
    serves the denial as well.
    """

    holds: Region
    fails: Region
    reason: str = ""
    answers: tuple[Result, ...] = ()
    """Those of the questions that decided it."""
    rests_on: tuple[str, ...] = ()
    witness: Mapping[str, Any] = field(default_factory=dict)
    """The values of quantified names that decided it."""
    margin: float = 0.0
    """Only for a search: the smaller, the nearer to false, and below 0 if it seems false."""

    @classmethod
    def of(cls, known: bool | None, reason: str = "", rests_on: tuple[str, ...] = ()) -> Truth:
        margin = {True: 1.0, False: -1.0, None: 0.0}[known]
        return cls(known is True, known is False, reason, rests_on=rests_on, margin=margin)

    @property
    def status(self) -> Status:
        return "proved" if self.holds is True else "refuted" if self.fails is True else "unknown"

    def denied(self) -> Truth:
        return replace(self, holds=self.fails, fails=self.holds, margin=-self.margin)


def every(parts: Sequence[Truth]) -> Truth:
    """The conjunction. One part that fails decides it, whatever is known of the others."""
    margins = [part.margin for part in parts]
    # The failing parts add up, so that a search under a denial gains by mending any one of them.
    margin = sum(x for x in margins if x < 0) or min(margins, default=1.0)
    for part in parts:
        if part.fails is True:
            return replace(part, margin=margin)
    telling = [part for part in parts if part.holds is not True] or parts
    return Truth(
        meet(part.holds for part in parts),
        union(part.fails for part in parts),
        "; ".join(dict.fromkeys(part.reason for part in telling if part.reason)),
        tuple({id(answer): answer for part in parts for answer in part.answers}.values()),
        tuple(dict.fromkeys(source for part in parts for source in part.rests_on)),
        {name: value for part in parts for name, value in part.witness.items()},
        margin,
    )


def some(parts: Sequence[Truth]) -> Truth:
    """The disjunction."""
    return every([part.denied() for part in parts]).denied()
