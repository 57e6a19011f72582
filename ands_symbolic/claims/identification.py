"""Claims about dim V, and about what one trajectory determines (chapter 6)."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from ..algebra.independence import independent
from ..checker.claim import confirm
from ..runtime.errors import Undecided
from .audit import Audit, Kind
from .notation import Shown, indented, joined, vector, words
from .reals import Comparison, Region, derived, described, meet, outside, refuse_any
from .subjects import WrittenModel

_PER_LINE = 4  # points that fit on a line of 80 columns


def _dimension(value: int) -> Shown:
    return Shown(f"dim V = {value}", rf"\dim \mathcal{{V}} = {value}")


@dataclass(frozen=True, kw_only=True)
class Identifies(Kind):
    """What the trajectory from each one of these points determines, taken alone."""

    network: WrittenModel
    starts: tuple[str, ...]
    dimension: int
    weights: bool
    system: bool

    def lines(self) -> list[Shown]:
        rows = [self.starts[k : k + _PER_LINE] for k in range(0, len(self.starts), _PER_LINE)]
        points = [indented(joined(map(vector, row))) for row in rows]
        starts = [words("the trajectory from each one of"), *points]
        what = {
            (True, True): "determines W, and so the A-NDS",
            (False, True): "determines the A-NDS, but not W",
            (True, False): "determines W, but not the A-NDS",
            (False, False): "determines neither W nor the A-NDS",
        }[self.weights, self.system]
        among = " (A being known)" if self.network.A else ""
        return [
            "For " + self.network.introduced() + ",",
            *(starts if self.starts[1:] else ["the trajectory from " + vector(self.starts[0])]),
            "has " + _dimension(self.dimension) + f". It {what}{among}",
        ]

    def decide(self, audit: Audit) -> str:
        from ..dynamics.identify.question import identify

        confirm(bool(self.starts), "no start is given")
        for start in self.starts:
            answer = identify(self.network.model(), [start], timeout=None)
            if answer.dimension is None:
                raise Undecided(f"the bounds on dim V from ({start}) do not meet")
            found = f"from ({start}), dim V is {answer.dimension} of {answer.size}"
            confirm(answer.dimension == self.dimension, found)
            confirm(answer.weights_determined == self.weights, found)
            audit.certify(answer, "proved" if self.system else "refuted")
        return "the lower and upper bounds on dim V meet"


@dataclass(frozen=True)
class DimensionCase:
    """One line of a formula for dim V."""

    dimension: int
    conditions: tuple[Comparison, ...]

    def shown(self) -> Shown:
        return _dimension(self.dimension) + " if " + joined(c.shown() for c in self.conditions)


@dataclass(frozen=True, kw_only=True)
class DecayDimension(Kind):
    """dim V for every start p of the network W = 0 with m units, whatever its tau.

    The trajectory is s·p with s = exp(-t/tau), which takes every positive value. A linear relation
    among 1 and the tanh(s·p_i) on s > 0 holds for all s, since they are analytic. So dim V is one
    more than the size of the largest subset that ``independent`` accepts, and that call gives the
    exact set of p for each subset.
    """

    m: int
    cases: tuple[DimensionCase, ...]
    otherwise: int

    def lines(self) -> list[Shown]:
        p = vector(", ".join(f"p{i}" for i in range(1, self.m + 1)))
        return [
            Shown("For W = 0, any τ > 0", r"\text{For } W = 0 \text{, any } \tau \gt 0")
            + " and every start " + p + ", the trajectory has",
            *(indented(case.shown()) for case in self.cases),
            indented(_dimension(self.otherwise) + " otherwise"),
        ]  # fmt: skip

    def decide(self, audit: Audit) -> str:
        at_least = {k + 1: self._independent(k, audit) for k in range(1, self.m + 1)}
        at_least[1] = [()]
        regions = [(case.dimension, described(case.conditions, audit)) for case in self.cases]
        rest = outside([case for _, region in regions for case in region])
        for d, region in [*regions, (self.otherwise, rest)]:
            refuse_any(meet(region, outside(at_least.get(d, []))), audit, f"dim V is not {d}")
            refuse_any(meet(region, at_least.get(d + 1, [])), audit, f"dim V exceeds {d}")
        audit.rests_on.append("the identity theorem for analytic functions")
        return (
            "for each subset of the tanh(s p_i), the exact set of p where it is independent of 1 "
            "was derived, and no real p contradicts the formula"
        )

    def _independent(self, size: int, audit: Audit) -> Region:
        """Where some ``size`` of the functions are, together with 1, linearly independent."""
        subsets = itertools.combinations([f"p{i}*s" for i in range(1, self.m + 1)], size)
        answers = (independent(subset, variables=["s"], timeout=None) for subset in subsets)
        return [case for answer in answers for case in derived(answer, audit)]
