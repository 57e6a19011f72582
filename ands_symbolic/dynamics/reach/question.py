"""The question ``reach``, and its answer."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

from ...exact.enclosure import Enclosure
from ...exact.points import number
from ...exact.real import Scalar
from ...exact.vectors import Vector
from ...exact.writing import brief, text
from ...flows.driven import DrivenProblem
from ...flows.sets.claim import RESTS_ON, Offender, ReachClaim
from ...flows.sets.conditions import StateCondition
from ...flows.sets.requirement import Proof
from ...model.pair import Pair
from ...model.representation import Representation
from ...model.result import InSymPy, Json, shortened
from ...model.system import SmoothSystem
from ...model.verdict import Verdict
from ...numerics.arrays import arithmetic
from ...runtime.budget import Budget, Progress, long_call
from ...runtime.errors import BadInput, Undecided
from ...runtime.workers import Workers, one_blas_thread
from .records import written_proofs, written_witness
from .search import Broken, Search

_DIGITS = 10
"""Of a witness's state, which is followed in double precision."""


@dataclass(frozen=True, repr=False)
class ReachWitness:
    """One trajectory that breaks the claim, in exact numbers."""

    _start: Vector
    _time: Scalar
    inputs: Mapping[str, Any]
    """Its unknown constants and signals, as ``flow`` takes them in ``inputs``."""
    state: tuple[Enclosure, ...]
    """At its time."""

    start = InSymPy()
    time = InSymPy()

    def __repr__(self) -> str:
        return f"ReachWitness(start={self.start}, time={self.time})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Reachability(Verdict):
    """Whether all trajectories from a box avoid one condition, and end in another."""

    witness: ReachWitness | None = None
    """If refuted, one trajectory that breaks the claim."""
    pieces: int = 0
    """The parts of the box for which the claim is proved."""
    share: float = 0.0
    """Their share of its volume."""
    _claim: ReachClaim = field(compare=False)
    _proofs: tuple[Proof, ...] = field(default=(), compare=False)
    _witness: Offender | None = field(default=None, compare=False)

    def details(self) -> Json:
        if self._witness is None or self.witness is None:
            return {"witness": None, "pieces": self.pieces, "share": self.share}
        state = [x.to_json(_DIGITS) for x in self.witness.state]
        return {"witness": written_witness(self._claim, self._witness) | {"state": state}}

    def lines(self) -> list[str]:
        if self._witness is None or self.witness is None:
            return []
        states = zip(self._claim.problem.names, self.witness.state, strict=False)
        lines = shortened([f"{name} = {x.text(_DIGITS)}" for name, x in states])
        for name, rows in self._claim.schedules(self._witness).items():
            levels = [f"{brief(x)} from t = {brief(t)}" for t, x in rows]
            lines.append(f"Signal {name}: {', '.join(shortened(levels))}")
        return lines

    def evidence(self) -> tuple[str, Json]:
        claim = self._claim
        body: Json = {
            "problem": claim.asked.to_json(),
            "time": text(claim.time),
            "avoid": claim.avoid and claim.avoid.text,
            "end_in": claim.end_in and claim.end_in.text,
        }
        if self._witness is not None:
            return "reach", body | {"witness": written_witness(claim, self._witness)}
        return "reach", body | {"pieces": written_proofs(self._proofs)}


@long_call
def reach(
    model: Representation | Pair | SmoothSystem,
    start: Any,
    time: Any,
    *,
    avoid: str | None = None,
    end_in: str | None = None,
    inputs: Mapping[Any, Any] | None = None,
    timeout: float | None = 120,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Reachability:
    """Whether no trajectory from the box ``start`` meets the condition ``avoid`` at any time from
    0 to ``time``, and each meets ``end_in`` at that time. Give either condition, or both.

    ``inputs`` are as in ``flow``; the claim is for all unknown constants and signals among them.

    >>> from ands_symbolic import loads
    >>> model = loads("x' = -x + 2 tanh(x)")
    >>> reach(model, "0.1:1", 5, avoid="x > 2", end_in="x > 1.5").status
    'proved'
    >>> reach(model, "0.1:1", 5, end_in="x > 1.9").witness.start
    (1/10,)
    """
    budget = Budget(timeout, progress)
    if avoid is None and end_in is None:
        raise BadInput('give a condition to avoid, or one to end in, such as "x > 2"')
    conditions = [None if c is None else StateCondition.read(c) for c in (avoid, end_in)]
    problem = DrivenProblem.read(model, start, inputs)
    claim = ReachClaim(problem, number(time, "the time"), conditions[0], conditions[1])
    search = Search(claim)
    try:
        with budget.enforced(), one_blas_thread(), Workers(executor) as workers:
            search.run(workers)
    except Broken as broken:
        return _refuted(claim, broken)
    except Undecided as obstacle:
        return Reachability(
            status="unknown",
            reason=f"{obstacle}.{_so_far(search)}",
            pieces=len(search.proofs),
            share=search.share,
            _claim=claim,
        )
    return Reachability(
        status="proved",
        reason=f"{claim.statement()}.",
        rests_on=RESTS_ON,
        pieces=len(search.proofs),
        share=1.0,
        _claim=claim,
        _proofs=tuple(search.proofs),
    )


def _refuted(claim: ReachClaim, broken: Broken) -> Reachability:
    witness, n = broken.witness, claim.problem.n
    with arithmetic():
        balls = broken.state[:n].in_arb()
        state = tuple(map(Enclosure.of, balls))
    written = written_witness(claim, witness)
    inputs = dict(written["constants"])
    for name, rows in written["signals"].items():
        ends = [f" until {time}" for time, _ in rows[1:]]
        inputs[name] = ", ".join(x + end for (_, x), end in zip(rows, [*ends, ""], strict=True))
    return Reachability(
        status="refuted",
        reason=f"{claim.refutation(witness)}.",
        rests_on=RESTS_ON,
        witness=ReachWitness(witness.start[:n], witness.time, inputs, state),
        _claim=claim,
        _witness=witness,
    )


def _so_far(search: Search) -> str:
    """What an unfinished search has proved."""
    parts = []
    if search.proofs:
        parts.append(f"The claim is proved for {int(1000 * search.share) / 10:g}% of the box.")
    reached = min((failure.time for failure in search.failures.values()), key=abs, default=0)
    if reached and search.claim.avoid is not None:
        parts.append(f"All of it avoids the condition until about t = {reached:.4g}.")
    return "".join(f" {part}" for part in parts)
