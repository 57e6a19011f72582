"""Whether two representations give the same A-NDS (Proposition 4.4)."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Collection
from dataclasses import dataclass
from typing import overload

from ..exact.codes import codes
from ..exact.decide import vanishes
from ..exact.pacing import paced
from ..exact.vectors import Vector, differences, negated, vector_sum
from ..formats.matrices import to_json
from ..model.activations import TANH
from ..model.change import kinds_of_change
from ..model.matching import Matching, matching
from ..model.pair import Pair, as_representation
from ..model.representation import Representation, in_one_activation
from ..model.result import Json, itemised
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import Undecided
from ..runtime.lazy import cached_property
from .answers import Answer, Split, fixed, holds_on, settle
from .coordinates.answer import EquivalenceUpTo, hint_keys, hint_lines
from .difference import (
    Witness,
    difference,
    find_witness,
    lacking_theorem,
    mixed_difference,
    vanishing,
)
from .group import Symmetry
from .operations import Elimination, Operation, eliminate, is_dead
from .parameters.cases import Case
from .parameters.records import written_piece
from .parameters.sets import ALWAYS, Piece
from .parameters.space import DEFAULT_TIMEOUT, Space


@dataclass(frozen=True, kw_only=True, repr=False)
class Equivalence(Answer):
    """Whether two models have the same vector field."""

    models: tuple[Representation, Representation]
    steps: tuple[tuple[Operation, ...], tuple[Operation, ...]] = ((), ())
    """What reduces each model; with different activations, after both are written with tanh."""
    symmetry: Symmetry | None = None
    """What takes the first reduced model to the second."""
    witness: Witness | None = None
    """If refuted: a term that differs, and a point with the gap there."""
    matching: Matching | None = None
    """Which state is which. None if the models have different numbers of states."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted({name for mu in self.models for name in mu.parameters}))

    @cached_property
    def same_up_to(self) -> tuple[str, ...] | None:
        """Up to what the models are the same, if that is cheap to find. None proves nothing."""
        if self.witness is None or self.matching is None:
            return None
        from .coordinates.hint import cheap_change

        mu, nu = self.models
        return cheap_change(mu, nu, nu if self.matching.is_plain else self.matching.aligned(nu))

    def to_json(self) -> Json:
        return super().to_json() | hint_keys(self.same_up_to)

    def details(self) -> Json:
        return self._outcome() | (self.matching.details() if self.matching else {})

    def _outcome(self) -> Json:
        if self.symmetry:
            steps = [[step.to_json() for step in steps] for steps in self.steps]
            return {"symmetry": self.symmetry.to_json(), "steps": steps}
        if self.status != "refuted":
            return {"symmetry": None} if self.status == "proved" else {}
        dimensions = {"dimensions": [mu.n for mu in self.models]}
        return {"witness": self.witness.to_json() if self.witness else dimensions}

    def lines(self) -> list[str]:
        first, second = self.models
        lines = self.matching.lines() if self.matching else []
        if first.g is not second.g and first.g.in_tanh and second.g.in_tanh:
            rewritten = (mu.activation for mu in self.models if mu.g is not TANH)
            lines += [f"The {name} model is first written with tanh." for name in rewritten]
        if self.symmetry:
            for name, steps in zip(("first", "second"), self.steps, strict=True):
                lines += [f"Reducing the {name} model:"] * bool(steps)
                lines += itemised(steps)
            after = "reduced " if any(self.steps) else ""
            lines.append(f"The first {after}model goes to the second by γ = {self.symmetry}.")
        return lines + (self.witness.lines() if self.witness else []) + hint_lines(self.same_up_to)

    def formulas(self) -> list[str]:
        return [*(mu.formula() for mu in self.models), *super().formulas()]

    def evidence(self) -> tuple[str, Json]:
        body = {"models": list(map(to_json, self.models)), **self.details()}
        if self.status != "proved" or self.symmetry or self.matching is None:
            return "equiv", body
        mu, nu = in_one_activation(self.models[0], self.matching.aligned(self.models[1]))
        if mu.g is not nu.g:
            raise Undecided("a proof by cases for two unrelated activations has no certificate")
        with (budget := Budget(DEFAULT_TIMEOUT)).enforced():
            space, gap = Space(self.parameters, self.assumptions, budget), difference(mu, nu)
            steps = dict(found for case in space.cases for found in vanishing(gap, case, space))
            cases = [
                written_piece(Piece(case)) | {"steps": [step.to_json() for step in steps[case]]}
                for case in space.shortest(steps)
            ]
        return "equiv", body | {"cases": cases}


@overload
def equivalent(
    first: Representation | Pair,
    second: Representation | Pair,
    *,
    up_to: None = None,
    timeout: float | None = ...,
    progress: Progress | None = None,
) -> Equivalence: ...


@overload
def equivalent(
    first: Representation | Pair,
    second: Representation | Pair,
    *,
    up_to: str | Collection[str],
    timeout: float | None = ...,
    progress: Progress | None = None,
) -> EquivalenceUpTo: ...


@long_call
def equivalent(
    first: Representation | Pair,
    second: Representation | Pair,
    *,
    up_to: str | Collection[str] | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Equivalence | EquivalenceUpTo:
    """Whether both have the same vector field, by default in the same coordinates and time scale.

    States are matched by name, or by position if no name is shared. ``up_to`` is "coordinates",
    "time" or a collection of both: then y = P x + q, or a time scale s > 0, may carry the first
    field X to the second, Y(P x + q) = s P X(x), and a proof has that ``change``.

    >>> mu = Representation([[1, 3, -1, 2]], [[1, 2], [-1, 3]])
    >>> equivalent(mu, Representation([[1, 3, -2, -1]], [[1, -3], [1, 2]]))
    proved: both models give the same A-NDS.
    The first model goes to the second by γ = θ_1 ∘ σ̃ with σ = (1 2).
    >>> equivalent(Representation([[0, 0, "w"]], [[0, "a"]]), Representation([[0, 1]])).holds_when
    a = -1 and w = -1; or a = 1 and w = 1
    >>> equivalent(Representation([[0, 2]]), Representation([[0, 6]], tau="1/3"), up_to="time")
    proved: the models are the same up to time.
    The second model runs s = 3 times as fast.
    Units: visible x1 → visible x1.
    """
    budget = Budget(timeout, progress)
    models = as_representation(first, any_size=True), as_representation(second, any_size=True)
    if freedoms := kinds_of_change(up_to):
        from .coordinates.decision import equivalent_up_to

        for mu in models:
            mu.require_dense()
        return equivalent_up_to(models, freedoms, budget)
    try:
        with budget.enforced():
            return _decide(models, budget)
    except Undecided as error:
        return Equivalence(status="unknown", reason=f"{error}.", models=models)


def _decide(models: tuple[Representation, Representation], budget: Budget) -> Equivalence:
    mu, nu = models
    if mu.n != nu.n:
        reason = f"the first model has {mu.n} states and the second has {nu.n}."
        return Equivalence(status="refuted", reason=reason, models=models)
    states = matching(mu, nu)
    nu, answer = states.aligned(nu), functools.partial(Equivalence, models=models, matching=states)
    mu, nu = in_one_activation(mu, nu)
    proved = answer(status="proved", reason="both models give the same A-NDS.")
    if mu.g is nu.g:
        rows = codes(mu.a + nu.a, strict=False)
        left, right = eliminate(mu, rows[: mu.r]), eliminate(nu, rows[mu.r :])
        symmetry, gap = _compare(left, right)
        gaps = [gap]
        if symmetry:
            proved = dataclasses.replace(proved, symmetry=symmetry, steps=(left.steps, right.steps))
    else:
        gaps = mixed_difference(mu, nu)
    if names := [name for model in models for name in model.parameters]:
        return _for_all(proved, gaps, Space(names, mu.assumptions + nu.assumptions, budget))
    if proved.symmetry:
        return proved
    reason = "the vector fields differ."
    return answer(status="refuted", reason=reason, witness=find_witness(*gaps))


def _for_all(proved: Equivalence, gaps: list[Representation], space: Space) -> Equivalence:
    """``gaps`` add up to the difference of the fields."""
    reason = "both models give the same A-NDS, for all values of the parameters."
    if proved.symmetry:
        return dataclasses.replace(
            proved, reason=reason, holds_when=ALWAYS, assumptions=space.assumptions
        )
    lacking = lacking_theorem(gaps)
    rests_on = () if lacking else (gaps[0].g.independence,)

    def split(case: Case) -> Split:
        parts = [case]
        for gap in gaps:
            parts = [smaller for part in parts for smaller, _ in vanishing(gap, part, space)]
        return holds_on(space, case, parts)

    return settle(
        space,
        split,
        lambda values: dataclasses.replace(
            equivalent(*(fixed(mu, values) for mu in proved.models), timeout=None),
            models=proved.models,
        ),
        dataclasses.replace(proved, reason=reason, rests_on=rests_on),
        lacking,
    )


def _compare(left: Elimination, right: Elimination) -> tuple[Symmetry | None, Representation]:
    """The γ between two reduced models if there is one, and the difference of their fields."""
    mu, nu = left.model, right.model
    places = dict(paced(zip(right.classes, enumerate(right.classes.values()), strict=True), mu.n))
    theirs = nu.outgoing
    permutation, flips, shifts, unmatched = [], [], [mu.w[0]], []
    units = paced(zip(left.classes.items(), mu.outgoing, strict=True), cost=4 * mu.n)
    for k, ((key, unit), w) in enumerate(units):
        place, partner = places.get(key, (0, 0))
        flipped = (unit > 0) != (partner > 0)
        if not partner or not _same(negated(w) if flipped else w, theirs[place]):
            unmatched.append(k)
            continue
        permutation.append(place + 1)
        if flipped:
            flips.append(place + 1)
            shifts += mu.g.bias_of_flip(w)
    bias = vector_sum(shifts)
    spare = (
        sorted(set(range(nu.r)) - {place - 1 for place in permutation})
        if unmatched or nu.r != mu.r
        else []
    )
    gap = eliminate(difference(_only(mu, bias, unmatched), _only(nu, nu.w[0], spare))).model
    equal = not (unmatched or spare) and all(map(is_dead, paced(gap.linear + gap.w, cost=mu.n)))
    return Symmetry(permutation, flips) if equal else None, gap


def _same(xs: Vector, ys: Vector) -> bool:
    return xs == ys or all(vanishes(x - y) for x, y in differences(xs, ys))


def _only(mu: Representation, bias: Vector, units: list[int]) -> Representation:
    start = mu.n + 1
    return mu.replace(
        w=(bias, *mu.w[1:start], *[mu.w[start + k] for k in units]),
        a=tuple([mu.a[k] for k in units]),
    )
