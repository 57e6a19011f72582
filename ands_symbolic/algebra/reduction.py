"""From any representation to the one in B^n (sections 5.1 and 5.2)."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterator
from dataclasses import dataclass

from ..formats.matrices import to_json
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import Z3, Json, indented, itemised, latex_rows
from ..model.verdict import Verdict
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, DependsOnParameters, Undecided
from .group import Symmetry
from .irreducibility import degeneracies, varying_units
from .operations import Operation, carry_out, eliminate, renumbered
from .ordering import ordering
from .parameters.cases import Case
from .parameters.records import written_piece
from .parameters.sets import ALWAYS, ParameterSet, Piece
from .parameters.space import DEFAULT_TIMEOUT, Space

_MOST_CASES_SHOWN = 20


@dataclass(frozen=True)
class ReducedCase:
    """Where the parameters satisfy ``when``, the steps and then ``symmetry`` give ``model``."""

    when: ParameterSet
    model: Representation
    steps: tuple[Operation, ...]
    symmetry: Symmetry | None
    """None if the way into B^n depends on the parameters; ``model`` is minimal all the same."""
    _piece: Piece = dataclasses.field(default=Piece(Case()), repr=False, compare=False)

    def to_json(self) -> Json:
        return {
            "model": to_json(self.model),
            "steps": [step.to_json() for step in self.steps],
            "symmetry": self.symmetry and self.symmetry.to_json(),
        }

    def trace(self) -> list[str]:
        lines = itemised(self.steps)
        if self.symmetry and self.symmetry != Symmetry.identity(self.symmetry.r):
            lines.append(f"  then, on the units left, {self.symmetry} leads into B^n")
        return lines


@dataclass(frozen=True, kw_only=True, repr=False)
class Reduction(Verdict):
    """The minimal model, or with parameters one for each of the ``cases``."""

    original: Representation
    cases: tuple[ReducedCase, ...] = ()
    """Each has its condition ``when``, and a ``model`` that is minimal throughout it."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.original.parameters

    @property
    def only_case(self) -> ReducedCase:
        if self.status == "unknown":
            raise Undecided(self.reason.rstrip("."))
        if len(self.cases) > 1:
            raise BadInput(
                f"the minimal model depends on the parameters, in {len(self.cases)} cases; "
                "choose one with --set or --assume, or in Python read .cases"
            )
        return self.cases[0]

    @property
    def model(self) -> Representation:
        """The minimal model, if there is a single case."""
        return self.only_case.model

    @property
    def steps(self) -> tuple[Operation, ...]:
        """The operations that were applied, with the units' original numbers."""
        return self.only_case.steps

    @property
    def symmetry(self) -> Symmetry | None:
        return self.only_case.symmetry

    def _is_single(self) -> bool:
        return self.status == "proved" and len(self.cases) == 1

    def details(self) -> Json:
        data = self.cases[0].to_json() if self._is_single() else {}
        if self.original.parameters:
            data["cases"] = [{"when": c.when.to_json()[0], **c.to_json()} for c in self.cases]
        return data

    def lines(self) -> list[str]:
        if [case.when for case in self.cases] == [ALWAYS]:
            [case] = self.cases
            return indented(case.model.summary()) + _titled("Steps:", case.trace())
        lines = []
        for case in self.cases[:_MOST_CASES_SHOWN]:
            lines += [f"If {case.when}, r = {case.model.r:,}:", *indented(case.model.summary())]
        more = len(self.cases) - _MOST_CASES_SHOWN
        return lines + [f"... and {more:,} more cases"] * (more > 0)

    def footnotes(self) -> list[str]:
        among = [f"Minimal is meant among {self.original.activation} models."]
        has_units = any(case.model.r for case in self.cases)
        return among * (has_units and self.status == "proved") + super().footnotes()

    def formulas(self) -> list[str]:
        if self._is_single():
            return [
                self.model.formula(),
                *latex_rows("; ".join(map(str.strip, self.cases[0].trace()))),
            ]
        return [
            rf"{c.when.latex()}:\quad {c.model.formula()}" for c in self.cases[:_MOST_CASES_SHOWN]
        ]

    def evidence(self) -> tuple[str, Json]:
        mu = self.original
        by_cases = any(c.relation == "==" for c in mu.assumptions) or len(self.cases) > 1
        if by_cases or varying_units(self.model) or (mu.parameters and self._takes_a_case()):
            cases = [written_piece(case._piece) | case.to_json() for case in self.cases]
            return "reduce", {"model": to_json(mu), "cases": cases}
        data = self.cases[0].to_json()
        return "reduce", data | {"model": to_json(self.original), "reduced": data["model"]}

    def _takes_a_case(self) -> bool:
        """Whether some step is no identity, but holds because of the assumptions."""
        return self.steps != eliminate(self.original, strict=True).steps


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *lines] if lines else []


@long_call
def reduce(
    model: Representation | Pair,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Reduction:
    """The minimal model in B^n: operations 1-4 until none applies, then signs and order.

    >>> reduce(Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]])).model
    Representation([[5, 1, 1]], [[1, -2]], tau=1)
    """
    mu, budget = as_representation(model, any_size=True), Budget(timeout, progress)
    answer = functools.partial(Reduction, original=mu, assumptions=mu.assumptions)
    cases: list[ReducedCase] = []
    rests_on = [mu.g.minimality]
    try:
        with budget.enforced():
            if mu.parameters:
                space = Space(mu.parameters, mu.assumptions, budget)
                for found in _by_cases(mu, space):
                    cases.append(found)  # one by one, so that those found survive the time limit
                if not cases:
                    raise space.contradiction()
                rests_on += [Z3] * space.used_z3
            else:
                done = eliminate(mu, strict=True)
                gamma = ordering(done.model)
                cases.append(ReducedCase(ALWAYS, gamma(done.model), done.steps, gamma))
    except Undecided as error:
        return answer(status="unknown", reason=f"{error}.", cases=tuple(cases))
    if lacking := mu.g.lacks_independence("minimality"):
        rests_on.remove(mu.g.minimality)
        if left := max(case.model.r for case in cases):
            reason = f"operations 1-4 leave r = {left:,} of {mu.r:,}, but {lacking}."
            return answer(status="unknown", reason=reason, cases=tuple(cases))
    if len(cases) > 1:
        reason = f"the minimal model depends on the parameters, in {len(cases):,} cases."
    else:
        cases = [dataclasses.replace(cases[0], when=ALWAYS)]
        r, where = cases[0].model.r, " in B^n" if cases[0].symmetry else ""
        change = f"down from {mu.r:,}" if r < mu.r else "as before"
        reason = f"the minimal model{where} has r = {r:,}, {change}."
    return answer(status="proved", reason=reason, cases=tuple(cases), rests_on=tuple(rests_on))


def _by_cases(mu: Representation, space: Space) -> Iterator[ReducedCase]:
    """Each case gives a model that is minimal except on smaller cases, which are taken next."""
    waiting: list[tuple[Case, tuple[Operation, ...]]] = [(case, ()) for case in space.cases]
    seen: set[tuple[Case, int]] = set()
    for taken, (case, steps) in enumerate(waiting):
        space.budget.check()
        space.budget.report(taken / len(waiting))
        done = eliminate(carry_out(case.model(mu), steps), strict=True)
        if (case, done.model.r) in seen:
            continue
        seen.add((case, done.model.r))
        steps += renumbered(done.steps, steps, mu.r)
        allowed = {part: op for op, part in degeneracies(done.model, case, space)}
        piece = Piece(case, tuple(space.shortest(allowed)))
        for part in piece.excluded:
            waiting.append((part, steps + renumbered([allowed[part]], steps, mu.r)))
        if not space.is_empty(piece):
            try:
                gamma = ordering(done.model, functools.partial(space.sign, piece))
            except DependsOnParameters:
                gamma = None
            model = gamma(done.model) if gamma else done.model
            yield ReducedCase(ParameterSet.of([piece]), model, steps, gamma, piece)
