"""What the kernel assumes, and what an outside checker has proved of it in this run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from .claims import Formula
from .obligations import theorem
from .statements import Argued, Cited, Library, Statement, Step
from .terms import Malformed, Term


@dataclass(frozen=True)
class Confirmed:
    """Closed formulas that ``checker`` has just proved, under the names of ``assumptions``.

    The kernel compares each with its own, so the proof of another formula confirms nothing.
    """

    checker: str = ""
    formulas: Mapping[str, Term] = field(default_factory=dict)

    def covers(self, name: str, formula: Term) -> bool:
        return self.formulas.get(name) == formula


def assumptions(library: Library) -> dict[str, Term]:
    """All that an outside checker can confirm: facts by name, and steps as ``"id/step"``."""
    found = {name: fact.claim.term for name, fact in library.facts.items()}
    for statement in library.statements.values():
        for step in statement.proof:
            if formula := unchecked(statement, step):
                found[f"{statement.id}/{step.name}"] = formula
    return found


def unchecked(statement: Statement, step: Step) -> Term | None:
    """A cited or argued step as a closed formula, unless it is prose or about a chosen object."""
    if not isinstance(step.by, Cited | Argued) or not isinstance(step.claim, Formula):
        return None
    try:
        return theorem(statement, step)
    except Malformed:
        return None
