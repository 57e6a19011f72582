"""Statements and steps with the statuses that the kernel computed for them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..model.result import Json, NotABoolean, Result, latex_table, latex_text
from .display import text
from .meanings import ranges
from .reading import variables
from .statements import Fact, Statement, Step
from .status import Ruling, Status, weakest


@dataclass(frozen=True, kw_only=True)
class CheckedStep(NotABoolean):
    step: Step
    own: Ruling
    """The step's own check, which takes what it uses for granted."""
    status: Status
    """The weakest of its own status and those of all that it uses, however indirectly."""
    gap: Status
    """What another statement inherits from it. A conclusion that is itself a citation has a row
    of its own, so it is named in ``citations`` there instead."""
    citations: tuple[str, ...]
    """The sources of the cited steps and facts that it uses, however indirectly."""
    rests_on: tuple[str, ...]
    """The citations, solvers and steps in prose that it trusts, however indirectly."""
    facts: tuple[str, ...]
    """The names of the facts that it uses, however indirectly."""
    supposing: tuple[str, ...] = ()
    """The suppositions that are open at this step."""

    instead = "a step may be undecided; test its .status.holds"

    def to_json(self) -> Json:
        return {
            "name": self.step.name,
            "claim": self.step.claim.text(),
            "by": self.step.by.label,
            "uses": list(self.step.uses),
            "supposing": list(self.supposing),
            "why": self.step.why,
            "own_status": self.own.status.value,
            "status": self.status.value,
            "detail": self.own.detail,
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class CheckedStatement(Result):
    statement: Statement
    steps: tuple[CheckedStep, ...]
    conclusions: tuple[CheckedStep, ...]
    depends_on: tuple[str, ...]
    """The ids of the statements that its steps use directly."""
    trusts: tuple[Fact, ...]
    """Those of its ``facts`` that are taken without proof: all but the checked definitions."""
    confirmed: tuple[Fact, ...] = ()
    """Those that would be in ``trusts``, had an outside checker not proved them in this run."""

    standing: tuple[str, ...] = ()
    """The hypotheses of the whole thesis that bear on it, in words."""

    instead = "a statement may be undecided; test its .holds"

    @property
    def id(self) -> str:
        return self.statement.id

    @property
    def proof(self) -> tuple[CheckedStep, ...]:
        return self.steps + self.conclusions

    @property
    def status(self) -> Status:
        """That of its weakest conclusion. A step that fails fails it, even if nothing uses it."""
        failures = [step.status for step in self.steps if not step.status.holds]
        return weakest([*failures, *(step.status for step in self.conclusions)])

    @property
    def link(self) -> Status:
        """How the conclusions follow from the steps, if those are granted."""
        return weakest(step.own.status for step in self.conclusions)

    @property
    def holds(self) -> bool:
        return self.status.holds

    @property
    def rests_on(self) -> tuple[str, ...]:  # type: ignore[override]  # it is never set
        return merged(step.rests_on for step in self.conclusions)

    @property
    def citations(self) -> tuple[str, ...]:
        """The results from the literature that its formulas are proved from."""
        return merged(step.citations for step in self.conclusions)

    @property
    def letters(self) -> dict[str, str]:
        """What each letter of the formal claim ranges over."""
        return ranges(variables(self.statement.fixed), self.statement.formulas)

    @property
    def facts(self) -> tuple[str, ...]:
        return merged(step.facts for step in self.conclusions)

    def details(self) -> Json:
        hypotheses = self.statement.hypotheses
        return {
            "id": self.id,
            "holds": self.holds,
            "status": self.status.value,
            "link": self.link.value,
            "title": self.statement.title,
            "says": self.statement.says,
            "notes": list(self.statement.notes),
            "depends_on": list(self.depends_on),
            "facts": list(self.facts),
            "trusts": [fact.to_json() for fact in self.trusts],
            "citations": list(self.citations),
            "standing": list(self.standing),
            "letters": self.letters,
            "confirmed": [fact.name for fact in self.confirmed],
            "fixed": [text(variable) for variable in variables(self.statement.fixed)],
            "hypotheses": {h.name: h.claim.text() for h in hypotheses},
            "steps": [step.to_json() for step in self.steps],
            "conclusions": [step.to_json() for step in self.conclusions],
        }

    def headline(self) -> str:
        return f"{self.id}: {self.status}"

    def formulas(self) -> list[str]:
        """The claim, without the steps."""
        statement = self.statement
        rows = [rf"\text{{given}} & {h.claim.latex()}" for h in statement.hypotheses]
        rows += [f"{latex_text(c.name)} & {c.claim.latex()}" for c in statement.conclusions]
        return [latex_table(rows, 2)]


def merged(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({name for names in lists for name in names}))
