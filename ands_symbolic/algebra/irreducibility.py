"""Conditions A-D (section 4.3), which hold exactly for minimal models (Corollary 4.5)."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from ..exact.codes import Code, codes
from ..exact.decide import is_zero, vanishes
from ..exact.pacing import paced
from ..exact.real import parameters
from ..exact.vectors import stored
from ..formats.matrices import to_json
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import Json, itemised, shortened
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import Undecided
from .answers import Answer, fails_on, fixed, settle
from .operations import Operation, candidates, sign_class, visible_unit
from .parameters.cases import Case
from .parameters.records import assumed_cases
from .parameters.space import DEFAULT_TIMEOUT, Space, parameters_in_rows


@dataclass(frozen=True)
class Violation:
    """A failed condition, the hidden units at fault, and an operation that it allows."""

    condition: str
    units: tuple[int, ...]
    operation: Operation

    def __str__(self) -> str:
        k, target = self.operation.unit, self.operation.target
        minus = "-" if self.operation.rho < 0 else ""
        units = ", ".join(shortened(list(map(str, self.units))))
        return (
            f"condition {self.condition} fails: "
            + {
                "A": f"hidden unit {k} sends nothing to the visible units",
                "B": f"hidden unit {k} is constant",
                "C": f"hidden unit {k} repeats visible unit {target} (a_{k} = {minus}e_{target})",
                "D": f"hidden units {units} agree up to sign (a_{k} = {minus}a_{target})",
            }[self.condition]
        )

    def to_json(self) -> Json:
        return {"condition": self.condition, "units": list(self.units), "text": str(self)}


@dataclass(frozen=True, kw_only=True, repr=False)
class Minimality(Answer):
    """Whether no model with this activation and fewer hidden units gives the same A-NDS."""

    model: Representation
    violations: tuple[Violation, ...] = ()
    """Each failure of conditions A to D, with its ``condition``."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.model.parameters

    def details(self) -> Json:
        return {"violations": [violation.to_json() for violation in self.violations]}

    def lines(self) -> list[str]:
        return itemised(self.violations)

    def formulas(self) -> list[str]:
        return [self.model.formula(), *super().formulas()]

    def evidence(self) -> tuple[str, Json]:
        if self.status == "proved" and varying_units(self.model):
            return "minimal", {"model": to_json(self.model)} | assumed_cases(self.assumptions)
        step = {"step": self.violations[0].operation.to_json()} if self.violations else {}
        return "minimal", {"model": to_json(self.model), **step}


@long_call
def minimal(
    model: Representation | Pair,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Minimality:
    """Whether no model with the same activation and fewer hidden units gives this A-NDS.

    >>> minimal(Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]]))
    refuted: the model is reducible, so it is not minimal.
      condition D fails: hidden units 1, 2 agree up to sign (a_2 = -a_1)
    >>> minimal(Representation([[0, 0, "w"]], [["b", 1]])).holds_when
    b != 0 and w != 0
    """
    mu, budget = as_representation(model, any_size=True), Budget(timeout, progress)
    proved = Minimality(
        status="proved",
        reason=(
            f"conditions A-D hold, so no {mu.activation} model of this A-NDS has fewer hidden "
            f"units than r = {mu.r:,}."
        ),
        model=mu,
        rests_on=(mu.g.minimality,) if mu.r else (),
    )
    if lacking := mu.g.lacks_independence("minimality") if mu.r else "":
        reason = f"conditions A-D hold, but {lacking}."
        proved = Minimality(status="unknown", reason=reason, model=mu)
    try:
        with budget.enforced():
            if mu.parameters:
                return _for_all(proved, Space(mu.parameters, mu.assumptions, budget), lacking)
            found = violations(mu)
    except Undecided as error:
        return Minimality(status="unknown", reason=f"{error}.", model=mu)
    if not found:
        return proved
    reason = "the model is reducible, so it is not minimal."
    return Minimality(status="refuted", reason=reason, model=mu, violations=tuple(found))


def _for_all(proved: Minimality, space: Space, lacking: str) -> Minimality:
    mu = proved.model
    return settle(
        space,
        lambda case: fails_on(
            space, case, (part for _, part in degeneracies(case.model(mu), case, space))
        ),
        lambda values: dataclasses.replace(minimal(fixed(mu, values), timeout=None), model=mu),
        proved,
        lacking,
    )


def violations(mu: Representation) -> list[Violation]:
    """Every failure of conditions A-D; with parameters, those that hold for all values."""
    found = []
    classes: dict[Code, list[int]] = {}
    rows = mu.a if mu.is_rational else codes(mu.a)
    for k, (code, w) in enumerate(paced(zip(rows, mu.outgoing, strict=True), 4 * mu.n), 1):
        if all(
            vanishes(x) if mu.parameters and parameters(x) else is_zero(x)
            for x in filter(None, stored(w))
        ):
            found.append(Violation("A", (k,), Operation(1, k)))
        if not (code[-1] or any(stored(code[1:]))):
            found.append(Violation("B", (k,), Operation(2, k)))
        key, side = sign_class(code)
        if not key[0] and (i := visible_unit(key)):
            found.append(Violation("C", (k,), Operation(3, k, i, side)))
        classes.setdefault(key, []).append(side * k)
    for units in classes.values():
        if len(units) > 1:
            rho = 1 if units[0] * units[1] > 0 else -1
            operation = Operation(4, abs(units[1]), abs(units[0]), rho)
            found.append(Violation("D", tuple(map(abs, units)), operation))
    if any(violation.operation.rho < 0 for violation in found):
        mu.g.require_reflection()
    return sorted(found, key=lambda violation: violation.condition)


def varying_units(mu: Representation) -> list[int]:
    """The hidden units that have a parameter among their weights."""
    if not mu.parameters:
        return []
    units = paced(zip(mu.a, mu.outgoing, strict=True), cost=10 * mu.n)
    return [k for k, unit in enumerate(units, 1) if parameters_in_rows(unit)]


def degeneracies(mu: Representation, case: Case, space: Space) -> Iterator[tuple[Operation, Case]]:
    """Parts of the case that cover where μ is reducible, each with an operation that applies."""
    if always := violations(mu):
        yield always[0].operation, case
        return
    units = varying_units(mu)
    moving = {k for k in units if parameters_in_rows([mu.a[k - 1]])}
    for k in units:
        others = (j for j in range(1, mu.r + 1) if j < k or j not in moving)
        # A row without parameters meets conditions B and C for all values, as ``always`` is empty.
        for operation in candidates(mu, k, others) if k in moving else [Operation(1, k)]:
            space.budget.check()
            for part in case.where_zero(operation.equations(mu)):
                yield operation, part
