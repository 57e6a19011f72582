"""Steps that look like those of a proof, and are known to be false."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from ....lemmas.judging import at_values
from ....lemmas.terms import claimed
from ....lemmas.witnesses import GLANCE, described, witness
from ....logic.reading import build
from ....logic.statements import Choice, Deduction, Step, Supposition
from ....logic.terms import INT, REAL, Apply, Number, Quantified, Term, both
from .outline import CACHED, ProofOutline, is_reasoned

_WANTED = 3
"""False steps among the true ones of one proof."""
_STEPS_TRIED = 6
_SLIPS_TRIED = 3
"""For each step. Together they keep the opening of a rung under a second."""
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Falsehood:
    term: Term
    reason: str
    """A counterexample, or the true step that the kernel finds it to contradict."""


@lru_cache(CACHED)
def falsehoods(outline: ProofOutline) -> tuple[Falsehood, ...]:
    """Only steps outside all suppositions are altered: under an absurd one, nothing is false."""
    steps = [s for s in outline.steps.values() if is_reasoned(s) and _is_outside(outline, s)]
    steps.sort(key=lambda step: len(step.claim.text()))
    found = (_falsehood(outline, step) for step in steps[:_STEPS_TRIED])
    return tuple(islice(filter(None, found), _WANTED))


def _is_outside(outline: ProofOutline, step: Step) -> bool:
    used = outline.choosers(step)
    free_of = not outline.supposing[step.name] and not isinstance(step.by, Supposition)
    return free_of and all(_is_outside(outline, chooser) for chooser in used)


def _falsehood(outline: ProofOutline, step: Step) -> Falsehood | None:
    true, theory = step.term, outline.shelf.kernel.theory
    if not outline.holds(step):
        return None
    assumed = outline.assumed(step) + [true] * isinstance(step.by, Choice)
    claims = [s.claim for s in outline.steps.values()]
    for term in [*islice(_slips(true), _SLIPS_TRIED), _denied(true)]:
        if any(claim.text() == claimed(term).text() for claim in claims):
            continue
        if (values := witness(theory, term, assumed, GLANCE)) is not None:
            return Falsehood(term, f"It is false{at_values(described(values, outline.letters))}.")
        earlier = [*outline.before(step), step]
        denial = claimed(build("not", term))
        uses = (step.name, *outline.hypotheses)
        if outline.accepts(earlier, Step("the-denial", denial, Deduction(), "", uses)):
            return Falsehood(term, f"It contradicts a true step: {outline.formula(true).text}.")
    return None


def _slips(term: Term) -> Iterator[Term]:
    """The formula with one change in what it asserts, the least obvious first."""
    match term:
        case Quantified("forall", letters, body):
            yield from (Quantified("forall", letters, slip) for slip in _slips(body))
        case Apply("implies" | "iff" | "and" as head, (*first, last), sort):
            yield from (Apply(head, (*first, slip), sort) for slip in _slips(last))
        case Apply("=", (left, right)) if right.sort in (INT, REAL):
            yield build("=", left, build("+", right, Number(1, INT)))
        case Apply("=", (left, Apply("+" | "-" as sign, (a, b)))):
            yield build("=", left, build("-" if sign == "+" else "+", a, b))
            yield _denied(term)
        case Apply("=", (left, Apply("neg", (inner,)))):
            yield build("=", left, inner)
            yield _denied(term)
        case _:
            yield _denied(term)


def _denied(term: Term) -> Term:
    """The negation, with the "not" moved inwards."""
    match term:
        case Quantified(head, letters, body):
            return Quantified("exists" if head == "forall" else "forall", letters, _denied(body))
        case Apply("not", (inner,)):
            return inner
        case Apply("implies", (condition, consequence)):
            return both([condition, _denied(consequence)])
        case Apply(head, args) if head in _OPPOSITE:
            return build(_OPPOSITE[head], *args)
    return build("not", term)
