"""A statement's own proof, as a student could type it line by line."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from ....lemmas.terms import renamed, source
from ....logic.claims import Formula
from ....logic.statements import Choice, Step, Supposition
from ....logic.terms import FALSE
from .outline import CACHED, ProofOutline

END = "end"
"""The line that ends the latest supposition."""
QED = "qed"
"""The line that says that the goal follows."""


@dataclass(frozen=True)
class ScriptLine:
    text: str
    step: Step | None = None


def typed(outline: ProofOutline, step: Step) -> str:
    """The step's formula."""
    if outline.written is None and isinstance(step.claim, Formula):
        return " ".join(step.claim.source.split())
    written = source(renamed(step.term, outline.letters))
    return re.sub(r"\bown_\w+?__", "", written)


def beginning(text: str) -> str:
    words = text.split()
    return " ".join([*words[: max(1, len(words) // 2)], "..."])


@lru_cache(CACHED)
def script(outline: ProofOutline, goals: tuple[Step, ...]) -> tuple[ScriptLine, ...]:
    """A typed proof ends its suppositions in turn, so steps move to where they belong."""
    if outline.written is not None:
        return tuple(map(ScriptLine, outline.written))
    steps, done = outline.steps, set[str]()
    induction = outline.statement.induction
    lines = [ScriptLine(f"By induction on {induction}.")] if induction else []
    under: dict[str, set[str]] = {}
    for name, step in steps.items():
        inherited = set[str]().union(*(under[need] for need in outline.needs(step)))
        under[name] = (inherited | outline.supposing[name]).difference(step.closes)

    def behind(step: Step) -> list[Step]:
        wanted = {step.name}
        for other in reversed([*outline.before(step), step]):
            wanted.update(outline.needs(other) if other.name in wanted else ())
        return [other for other in outline.before(step) if other.name in wanted]

    def write(step: Step, open_now: tuple[str, ...], known: set[str]) -> None:
        """The step, after all that it needs. ``known`` gains what stays known."""
        if step.name in known:
            return
        for other in behind(step):
            if under[other.name] <= set(open_now):
                write(other, open_now, known)
        for name in outline.needs(step):
            suppose(steps[name], open_now, known)
        known.add(step.name)
        lines.append(ScriptLine(_sentence(outline, step), step))

    def suppose(step: Step, open_now: tuple[str, ...], known: set[str]) -> None:
        """Opens the suppositions that the step stands under, shows it, and ends them."""
        missing = [name for name in steps if name in under[step.name] and name not in open_now]
        if not missing:
            write(step, open_now, known)
        elif step.name not in known:
            inner = set(known) - {name for name in known if missing[0] in under[name]}
            inner.add(missing[0])
            lines.append(ScriptLine(_sentence(outline, steps[missing[0]]), steps[missing[0]]))
            suppose(step, (*open_now, missing[0]), inner)
            lines.append(ScriptLine(END))
            known.update(name for name in inner if missing[0] in under[name])

    for goal in goals:
        write(goal, (), done)
    return tuple(lines)


def _sentence(outline: ProofOutline, step: Step) -> str:
    formula = typed(outline, step)
    if isinstance(step.by, Choice):
        return f"Choose {step.by.names} such that {formula}."
    if isinstance(step.by, Supposition):
        return f"Suppose that {formula}."
    return "Then False." if step.term == FALSE else f"Then {formula}."
