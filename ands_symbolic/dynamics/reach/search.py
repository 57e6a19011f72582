"""Refine until a claim of ``reach`` is proved for every piece of its box, or has a witness."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from gmpy2 import mpq

from ...flows.sets.carry import Method, variables
from ...flows.sets.claim import Offender, ReachClaim
from ...flows.sets.pieces import Piece, halves, methods, part
from ...flows.sets.requirement import Proof, Requirement, Setback, attempt
from ...flows.sets.survey import Sampled
from ...flows.sketch import BrokeOff
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats
from ...runtime.budget import current
from ...runtime.errors import Undecided
from ...runtime.workers import Workers
from .worst import MOMENTS, Worst

MAX_PIECES = 100_000
_MOST_CUTS = 30
"""Of one piece, for each side that matters: it is then 1e-9 of the box."""
_SHORTEST_STRIDE = 1e-3
_TOUCHING = 1e-12
"""A sampled margin that is this near 0 can be given no sign in floats."""
_BISECTIONS = 10
"""For the time until which no sampled trajectory blows up."""
_MOST_MOMENTS, _ROUNDS_PER_LOOK = 16 * MOMENTS, 6
"""After this many rounds without an answer, samples are looked at four times as often."""
_FELT = 0.01
"""A side matters if it has this share of the largest influence."""


class Broken(Exception):
    """The search ends with a witness, and its state at its time."""

    def __init__(self, witness: Offender, state: BallArray) -> None:
        self.witness, self.state = witness, state


@dataclass
class Search:
    """What it has found stays here when ``run`` is interrupted."""

    claim: ReachClaim
    proofs: list[Proof] = field(default_factory=list)
    failures: dict[Piece, Setback] = field(default_factory=dict)
    """The last failure of each piece that is still open, or of the piece that it was cut from."""
    closest: float = -np.inf
    """The largest margin that was sampled."""

    @property
    def share(self) -> float:
        """Of the box's volume, for which the claim is proved."""
        return sum(0.5 ** len(proof.piece) for proof in self.proofs)

    def run(self, workers: Workers) -> None:
        """Return if the claim is proved, and raise ``Broken`` or ``Undecided`` if not."""
        requirement = self.claim.requirement(self.claim.time)
        course, box = requirement.course, requirement.box
        ladder, task = methods(course, box), functools.partial(attempt, requirement)
        plans, influence, rounds = [Proof((), ladder[0])], None, 0
        hunted: set[tuple[Piece, int]] = set()
        while plans := self._failing(plans, workers.map(task, plans)):
            moments = min(MOMENTS << 2 * (rounds // _ROUNDS_PER_LOOK), _MOST_MOMENTS)
            if (place := (plans[0].piece, moments)) not in hunted:
                hunted.add(place)
                self._hunt(requirement, *place)
            if influence is None:
                survey = Sampled.of(course, box)
                influence = box.rad if survey is None else survey.influence
                influence = influence * (variables(box) > 0)
            finer = [self._finer(plan, ladder, influence, course.signals) for plan in plans]
            plans, rounds = [plan for some in finer for plan in some], rounds + 1
            if len(plans) + len(self.proofs) > MAX_PIECES:
                raise Undecided(f"a proof would need more than {MAX_PIECES:,} pieces")

    def _failing(self, plans: list[Proof], outcomes: Iterable[Proof | Setback]) -> list[Proof]:
        failing = []
        for plan, outcome in zip(plans, outcomes, strict=True):
            if isinstance(outcome, Setback):
                self.failures[plan.piece] = outcome
                failing.append(plan)
            else:
                self.failures.pop(plan.piece, None)
                self.proofs.append(outcome)
                current().report(self.share)
        return sorted(failing, key=lambda plan: abs(self.failures[plan.piece].time))

    def _finer(
        self, plan: Proof, ladder: Sequence[Method], influence: Floats, signals: Floats
    ) -> list[Proof]:
        """A higher order; after the highest, two halves, and now and then shorter steps."""
        piece, method = plan.piece, plan.method
        if method in ladder[:-1]:
            return [Proof(piece, ladder[ladder.index(method) + 1])]
        sides = int((influence > _FELT * influence.max()).sum())
        if not sides or signals.any() or len(piece) % (4 * sides) == 2 * sides:
            stride = max(method.stride / (2 if sides else 4), _SHORTEST_STRIDE)
            method = replace(method, stride=stride, tolerance=method.tolerance / 8)
        if not sides and method.stride < plan.method.stride:
            return [Proof(piece, method)]
        if len(piece) >= _MOST_CUTS * sides:
            raise Undecided("the finest sets still cannot tell")
        parts, failure = halves(piece, influence), self.failures.pop(piece)
        self.failures.update(dict.fromkeys(parts, failure))
        return [Proof(half, method) for half in parts]

    def _hunt(self, requirement: Requirement, piece: Piece, moments: int) -> None:
        """Raise if a trajectory from the piece breaks the claim, touches its edge or blows up."""
        with arithmetic():
            box = part(requirement.box, piece)
        try:
            self._try(Worst.of(requirement, box, moments))
        except BrokeOff:
            self._hunt_before_the_end(box)
        if abs(self.closest) < _TOUCHING:
            raise Undecided(
                "a trajectory seems just to touch the edge of the condition; move that edge"
            )

    def _hunt_before_the_end(self, box: BallArray) -> None:
        lasting, failing = mpq(0), mpq(1)
        for _ in range(_BISECTIONS if self.claim.avoid else 0):
            share = (lasting + failing) / 2
            try:
                self._try(Worst.of(self.claim.requirement(share * self.claim.time), box))
                lasting = share
            except BrokeOff:
                failing = share
        reached = min((failure.time for failure in self.failures.values()), key=abs)
        raise Undecided(
            f"a trajectory seems to blow up or to leave the field's domain after t = {reached:.6g}"
        )

    def _try(self, worst: Worst) -> None:
        self.closest = max(self.closest, worst.margin)
        for witness in worst.witnesses(self.claim) if worst.margin > 0 else ():
            if (state := self.claim.broken_by(witness)) is not None:
                raise Broken(witness, state)
