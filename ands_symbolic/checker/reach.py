"""Confirm a claim of ``reach`` by taking the steps that its certificate lists, or its witness."""

from __future__ import annotations

import functools
from typing import Any

from ..exact import points
from ..exact.real import ZERO
from ..flows.driven import DrivenProblem
from ..flows.sets.carry import TICKS, Method, variables
from ..flows.sets.claim import RESTS_ON, Offender, ReachClaim
from ..flows.sets.conditions import StateCondition
from ..flows.sets.requirement import Proof, Setback, attempt
from ..model.fingerprint import text_fingerprint
from ..model.result import Json
from ..runtime.budget import current
from ..runtime.workers import Workers
from .claim import Claim, confirm, field
from .models import described
from .pieces import covers, read_degrees, read_piece

_MOST_SHOWN = 600
"""Characters of inputs in a claim."""
_MOST_STEPS = 10_000_000
"""Of one piece: far beyond what a search can reach."""


def check(certificate: Json) -> Claim:
    avoid, end_in = (
        None if certificate.get(key) is None else StateCondition.read(certificate[key])
        for key in ("avoid", "end_in")
    )
    confirm(avoid is not None or end_in is not None, "it has no condition")
    problem = DrivenProblem.from_json(field(certificate, "problem", dict))
    time = points.number(field(certificate, "time", str), '"time"')
    claim, model = ReachClaim(problem, time, avoid, end_in), f" of {_described(problem)}"
    if certificate["verdict"] == "refuted":
        witness = _witness(field(certificate, "witness", dict), claim.problem)
        confirm(claim.allows(witness), "the witness's start, inputs or time are out of range")
        confirm(claim.broken_by(witness) is not None, "the witness does not break the condition")
        return Claim(claim.refutation(witness, model), RESTS_ON)

    requirement = claim.requirement(time)
    sides = len(requirement.box), variables(requirement.box)
    plans = [_plan(entry, *sides) for entry in field(certificate, "pieces", list)]
    confirm(covers([plan.piece for plan in plans]), "its pieces do not cover the box")
    with Workers() as workers:
        for k, outcome in enumerate(workers.map(functools.partial(attempt, requirement), plans)):
            confirm(not isinstance(outcome, Setback), f"piece {k + 1} fails the claim")
            current().report((k + 1) / len(plans))
    return Claim(claim.statement(model), RESTS_ON)


def _described(problem: DrivenProblem) -> str:
    """The model, and the inputs that are known."""
    inputs = problem.to_json()["inputs"]
    known = "; ".join(f"{x} = {u}" for x, u in inputs.items() if x not in problem.unknowns)
    return described(problem.model) + f" with [{_short(known)}]" * bool(known)


def _short(text: str) -> str:
    """A part of a long text would pass for the whole."""
    return text if len(text) <= _MOST_SHOWN else f"text with fingerprint {text_fingerprint(text)}"


def _plan(entry: Any, states: int, wide: int) -> Proof:
    piece, method = read_piece(entry, states), Method(*read_degrees(entry, wide))
    steps = field(entry, "steps", list)
    confirm(
        all(type(run) is list and len(run) == 2 for run in steps)
        and all(type(x) is int and 0 < x <= TICKS for run in steps for x in run)
        and sum(count for _, count in steps) <= _MOST_STEPS,
        '"steps" must be pairs of a length and a count',
    )
    return Proof(piece, method, [x for x, count in steps for _ in range(count)])


def _witness(data: Json, problem: DrivenProblem) -> Offender:
    start = list(points.point(field(data, "start", list), problem.n))
    constants, signals = field(data, "constants", dict), field(data, "signals", dict)
    schedules = []
    for k in range(problem.n, len(problem.names)):
        name = problem.names[k]
        if k in problem.signals:
            schedules.append([points.point(row, 2) for row in field(signals, name, list)])
            confirm([t for t, _ in schedules[-1][:1]] == [ZERO], "a signal must start at t = 0")
            start.append(schedules[-1][0][1])
        else:
            clock = k == problem.clock
            start.append(ZERO if clock else points.number(field(constants, name, str), name))
    confirm(
        len({tuple(t for t, _ in rows) for rows in schedules}) <= 1,
        "the signals must switch at the same times",
    )
    switches = [(rows[0][0], tuple(x for _, x in rows)) for rows in zip(*schedules, strict=True)]
    breaks = field(data, "breaks", str)
    confirm(breaks in ("avoid", "end_in"), '"breaks" must be "avoid" or "end_in"')
    time = points.number(field(data, "time", str), "the witness's time")
    return Offender(tuple(start), tuple(switches[1:]), time, avoiding=breaks == "avoid")
