"""The question ``converges``, and its answer."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from ...exact.enclosure import Enclosure
from ...exact.vectors import Vector
from ...exact.writing import text
from ...fields.of_model import field_of
from ...flows.driven import DrivenProblem
from ...flows.limits.claim import DIGITS, ConvergenceClaim, Fate
from ...flows.limits.orbits import AttractingCycle
from ...flows.limits.records import written
from ...formats.matrices import to_json
from ...model.enclosures import enclosures, shown, vector_json
from ...model.pair import Pair, as_system
from ...model.representation import Representation
from ...model.result import InSymPy, Json
from ...model.system import SmoothSystem
from ...model.verdict import Verdict
from ...numerics.arrays import arithmetic
from ...runtime.budget import Budget, Progress, long_call
from ...runtime.errors import Undecided
from ...runtime.workers import Workers, one_blas_thread
from .search import LimitSearch, Parted


@dataclass(frozen=True)
class LimitSet:
    """An equilibrium or a cycle to which trajectories tend."""

    kind: Literal["equilibrium", "cycle"]
    point: tuple[Enclosure, ...]
    """The equilibrium, or a point of the cycle."""
    period: Enclosure | None = None
    """Of a cycle. It is not proved to be the least; ``cycle`` does that, to any digits."""

    @classmethod
    def of(cls, fate: Fate) -> LimitSet:
        if not isinstance(fate.limit, AttractingCycle):
            return cls("equilibrium", enclosures(fate.point))
        return cls("cycle", enclosures(fate.point), Enclosure.of(*fate.limit.period[None].in_arb()))

    def to_json(self) -> Json:
        period = self.period and self.period.to_json(shown(DIGITS))
        return {"kind": self.kind, "point": vector_json(self.point, DIGITS), "period": period}


@dataclass(frozen=True, repr=False)
class Destination:
    """One start, and the limit of its trajectory."""

    _start: Vector | None
    """None if it is the limit itself, an equilibrium that is known only by its enclosure."""
    limit: LimitSet

    start = InSymPy()

    @classmethod
    def of(cls, fate: Fate) -> Destination:
        start = fate.exact if fate.stays else tuple(low for low, _ in fate.claim.asked or ())
        return cls(start, LimitSet.of(fate))

    def to_json(self) -> Json:
        return {
            "start": self._start and list(map(text, self._start)),
            "limit": self.limit.to_json(),
        }

    def __repr__(self) -> str:
        return f"Destination(start={self.start}, limit={self.limit})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Convergence(Verdict):
    """Whether all trajectories from a box, or from anywhere, have one limit."""

    attractor: LimitSet | None = None
    """The one limit. It need not attract starts outside the box."""
    witness: tuple[Destination, ...] | None = None
    """Two starts with different limits."""
    share: float = 0.0
    """Of the box's volume, for which the claim is proved."""
    _model: Representation | SmoothSystem = field(compare=False)
    _claim: ConvergenceClaim = field(compare=False)
    _fates: tuple[Fate, ...] = field(default=(), compare=False)

    def details(self) -> Json:
        return {
            "attractor": self.attractor and self.attractor.to_json(),
            "witness": None if self.witness is None else [x.to_json() for x in self.witness],
            "share": self.share,
        }

    def lines(self) -> list[str]:
        if self.attractor is None or self.attractor.period is None:
            return []
        return [f"period {self.attractor.period.text(DIGITS)}"]

    def evidence(self) -> tuple[str, Json]:
        box = self._claim.asked
        body: Json = {"model": to_json(self._model), "box": box and [[*map(text, s)] for s in box]}
        if self.witness is None:
            return "converges", body | written(self._fates[0])
        witness = [
            {"start": None if fate.stays else shown_as.to_json()["start"]} | written(fate)
            for fate, shown_as in zip(self._fates, self.witness, strict=True)
        ]
        return "converges", body | {"witness": witness}


@long_call
def converges(
    model: Representation | Pair | SmoothSystem,
    start: Any = None,
    *,
    timeout: float | None = 120,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Convergence:
    """Whether all trajectories from the box ``start``, or from anywhere, tend to one and the same
    equilibrium or cycle. The box is as in ``flow``, and may be a point.

    >>> from ands_symbolic import loads
    >>> converges(loads("x' = -x + tanh(x)")).reason
    'every trajectory from anywhere tends to the equilibrium (0).'
    >>> bistable = loads("x' = -x + 2 tanh(x)")
    >>> converges(bistable, "0.001:5").status, converges(bistable, "-0.001:5").status
    ('proved', 'refuted')
    """
    budget = Budget(timeout, progress)
    model = as_system(model)
    whole = field_of(model, "converges")
    box = None if start is None else tuple(DrivenProblem.read(model, start, None).sides[: model.n])
    claim = ConvergenceClaim(whole, box)
    search, answer = LimitSearch(claim), partial(Convergence, _model=model, _claim=claim)
    try:
        with budget.enforced(), one_blas_thread(), Workers(executor) as workers:
            fate = search.run(workers)
    except Parted as parted:
        with arithmetic():
            return answer(
                status="refuted",
                reason=f"{parted}.",
                rests_on=tuple(dict.fromkeys(r for x in parted.fates for r in x.rests_on)),
                witness=tuple(map(Destination.of, parted.fates)),
                _fates=parted.fates,
            )
    except Undecided as obstacle:
        share = search.share if box is not None else 0.0
        so_far = f" {int(1000 * share) / 10:g}% of the box is proved to have one limit." * (
            share > 0
        )
        return answer(status="unknown", reason=f"{obstacle}.{so_far}", share=share)
    with arithmetic():
        return answer(
            status="proved",
            reason=f"{fate.statement()}.",
            rests_on=fate.rests_on,
            attractor=LimitSet.of(fate),
            share=1.0,
            _fates=(fate,),
        )
