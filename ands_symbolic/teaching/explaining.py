"""One checked statement, or one fact, in full for a terminal."""

from __future__ import annotations

import textwrap

from ..logic.claims import Claim, Formula
from ..logic.display import text
from ..logic.reading import expression, reference, variables
from ..logic.results import CheckedStatement, CheckedStep
from ..logic.rocq.running import RocqRun
from ..logic.statements import Choice, Fact, Supposition
from ..logic.status import Status
from ..logic.vocabulary import SIZE
from ..model.result import latex_text
from .setting import glossary, setting

WIDTH = 80


def explained(checked: CheckedStatement) -> str:
    """A statement, each of its steps with its reason, and what it all rests on."""
    statement = checked.statement
    lines = [f"{statement.name}: {statement.title}", "", *wrapped(statement.says)]
    lines += _formally(checked)
    for title, steps in (("Steps", checked.steps), ("Conclusions", checked.conclusions)):
        if steps:
            lines += ["", title]
        for step in steps:
            lines += ["", *_step(checked.proof.index(step) + 1, step)]
    for note in statement.notes:
        lines += ["", *wrapped(f"Note: {note}")]
    if checked.trusts:
        lines += ["", "Taken without proof, here or in what it uses (--facts gives the formulas)"]
    for fact in checked.trusts:
        lines += wrapped(f"{fact.name} ({fact.kind}): {fact.says}", 2, 6)
    definitions = set(checked.facts).difference(
        fact.name for fact in (*checked.trusts, *checked.confirmed)
    )
    summary = {
        "Definitions used": ", ".join(sorted(definitions)),
        "Proved by an outside checker": ", ".join(fact.name for fact in checked.confirmed),
        "Statements used": ", ".join(checked.depends_on),
        "Rests on": "; ".join(checked.rests_on),
        "Link from the steps to the conclusions": checked.link if checked.steps else "",
        "Status": checked.status,
    }
    lines.append("")
    for label, entry in summary.items():
        lines += wrapped(f"{label}: {entry}", 0, 2) if entry else []
    return "\n".join(lines)


def _formally(checked: CheckedStatement) -> list[str]:
    """What was checked, to be compared with the words. Instances are shown with their steps."""
    statement = checked.statement
    claims = [c for c in statement.conclusions if isinstance(c.claim, Formula)]
    if len(claims) < len(statement.conclusions) and not statement.fixed:
        return []
    scope = f", for all {letters(statement.fixed)}" if statement.fixed else ""
    lines = ["", *wrapped(f"Formally{scope}:")]
    for hypothesis in statement.hypotheses:
        lines += wrapped(f"given  {hypothesis.claim.text()}  ({hypothesis.name})", 2, 9)
    for conclusion in claims:
        word = "then " if statement.hypotheses else "claim"
        lines += wrapped(f"{word}  {conclusion.claim.text()}  ({conclusion.name})", 2, 9)
    for number, sentence in enumerate(setting(checked) + glossary(statement)):
        lines += wrapped(f"{'     ' if number else 'where'}  {sentence}", 2, 11)
    if statement.induction:
        lines += ["", f"The proof is by induction on {text(expression(statement.induction))}."]
    return lines


def listed(fact: Fact, rocq: RocqRun | None = None) -> str:
    lines = [*wrapped(fact.claim.text(), 4, 6), *wrapped(fact.says, 4)]
    lines += wrapped(f"It is no definition: {fact.objection}.", 4) if fact.objection else []
    proved = ", proved by Rocq" if rocq and fact.name in rocq.proved else ""
    return "\n".join([f"{fact.name} ({fact.kind}{proved})", *lines])


def _step(number: int, checked: CheckedStep) -> list[str]:
    step = checked.step
    how = step.by.label
    if names := step.names_used:
        how += f" from {', '.join(names)}"
    for name, values in map(reference, step.uses):
        if SIZE in values:
            how += f"; {name} is taken at r = {text(values[SIZE])}"
    if step.closes:
        how += f"; closes {', '.join(step.closes)}"
    if checked.own.detail and checked.own.status != Status.ALL_SIZES:
        how += f": {checked.own.detail}"
    supposed = isinstance(step.by, Supposition)
    state = f", supposing {', '.join(checked.supposing)}" if checked.supposing else ""
    head = f"{number:2}. {step.name}" + ("" if supposed else f"  [{checked.status}{state}]")
    return [
        *wrapped(head, 0, 4),
        *wrapped(opening(checked) + step.claim.text(), 6, 8),
        *wrapped(step.why, 4),
        *([] if supposed else wrapped(f"By {how.rstrip('.')}.", 4)),
    ]


def opening(checked: CheckedStep) -> str:
    """The words before the claim of a choice or a supposition."""
    by = checked.step.by
    if isinstance(by, Choice):
        return f"Choose {letters(by.names)} such that "
    return "Suppose " if isinstance(by, Supposition) else ""


def latex_of(claim: Claim) -> str:
    """Claims about particular pairs write the set with a plain letter."""
    return claim.latex().replace("M_r^n", r"\mathcal{M}_r^n")


def latex_steps(checked: CheckedStatement) -> list[str]:
    rows = [f"{latex_text(checked.statement.name)} & & {latex_text(checked.status)}"]
    rows += [rf"\text{{given}} & {h.claim.latex()} &" for h in checked.statement.hypotheses]
    for step in checked.proof:
        claim = latex_text(opening(step)) + step.step.claim.latex()
        rows.append(f"{latex_text(step.step.name)} & {claim} & {latex_text(step.step.by.label)}")
    return rows


def letters(names: str) -> str:
    """
    >>> letters("mu, sigma1")
    'μ, σ₁'
    """
    return ", ".join(map(text, variables(names)))


def wrapped(paragraph: str, indent: int = 0, hanging: int | None = None) -> list[str]:
    margins = " " * indent, " " * (indent if hanging is None else hanging)
    wrapper = textwrap.TextWrapper(WIDTH, *margins, break_on_hyphens=False)
    return [line for part in paragraph.splitlines() for line in wrapper.wrap(part)]
