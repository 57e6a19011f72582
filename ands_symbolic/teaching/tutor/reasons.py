"""The ``why`` command: what a step uses, and how far the machine checked it."""

from __future__ import annotations

from ...logic.results import CheckedStatement, CheckedStep
from ...logic.statements import Supposition
from ...proofs.registry import thesis
from ..report.grounds import outside, steps_in_prose
from ..report.references import fact_name, name_of


def about_statement(checked: CheckedStatement) -> str:
    statements = thesis().statements
    lines = [f"{name_of(statements[name])}: {statements[name].says}" for name in checked.depends_on]
    lines = ["This builds on:", *(f"- {line}" for line in lines)] if lines else []
    lines += [f"Note: {note}" for note in checked.statement.notes]
    if checked.trusts:
        lines.append(
            f"Taken without proof: {', '.join(fact_name(fact.name) for fact in checked.trusts)}."
        )
    argued = [f"prose in {name_of(statements[key])}" for key, _ in steps_in_prose(checked)]
    grounds = dict.fromkeys([*outside(checked), *argued])
    rests = f", given {'; '.join(grounds)}" if grounds else ""
    return "\n".join([*lines, f"Status: {checked.status}{rests}."])


def about_step(checked: CheckedStatement, step: CheckedStep) -> str:
    if isinstance(step.step.by, Supposition):
        return "Nothing is claimed here. A later step ends this supposition, and draws its lesson."
    lines = dict.fromkeys(f"- {_premise(checked, name)}" for name in step.step.names_used)
    found = f" {step.own.detail.rstrip('.')}." if step.own.detail else ""
    head = f"By {step.step.by.label}{', from:' if lines else '.'}"
    return "\n".join([head, *lines, f"Status: {step.status}.{found}"])


def _premise(checked: CheckedStatement, name: str) -> str:
    library, statement = thesis(), checked.statement
    for number, step in enumerate(statement.proof, 1):
        if step.name == name:
            return f"step {number}: {step.why}"
    for hypothesis in statement.hypotheses:
        if hypothesis.name == name:
            return f"the hypothesis {hypothesis.claim.text()}"
    if fact := library.facts.get(name):
        return f"{fact_name(name)}: {fact.says}"
    if other := library.statements.get(name.partition("/")[0]):
        return f"{name_of(other)}: {other.says}"
    return "induction: the statement itself, for smaller sizes."
