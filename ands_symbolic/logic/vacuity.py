"""Looks for a contradiction among a conclusion's hypotheses, from which anything would follow.

To find one is a proof. To find none is not: the search is short, and z3 knows no matrix algebra.
"""

from __future__ import annotations

from collections.abc import Sequence

from .deduction import deduction
from .definitions import Theory
from .reading import formula
from .sizes import mentioned
from .terms import FALSE, Term, forall, implies, opened

SEARCH_EFFORT = 10_000
"""For z3. Sound hypotheses use all of it, so it is what every statement pays."""
_SIZES = formula("n >= 1 and r >= 0")


def contradiction(
    theory: Theory, hypotheses: Sequence[Term], conclusion: Term, known: Sequence[Term]
) -> str:
    """What contradicts itself, in words, or nothing. ``known`` is what the proof used and showed.

    A conclusion's own conditions count as hypotheses, unless it claims that they are absurd.
    """
    bound, conditions, body = opened(conclusion)
    conditions = [] if body == FALSE else conditions
    assumed = [*hypotheses, *conditions]
    if not assumed or conclusion == FALSE:
        return ""
    absurd = forall(bound, implies(conditions, FALSE))
    # Apart, since each set of premises can hide what the other shows.
    for premises in (_about(theory, assumed), known):
        if deduction(absurd, [_SIZES, *hypotheses, *premises], SEARCH_EFFORT).status.holds:
            return "its hypotheses contradict each other or what is known, so it says nothing"
    return ""


def _about(theory: Theory, assumed: Sequence[Term]) -> list[Term]:
    """The definitions behind the formulas, and the facts that mention no further symbol."""
    terms = [fact.claim.term for fact in theory.behind(assumed)]
    present = set().union(*map(mentioned, [*assumed, *terms]))
    return terms + [
        term for term, symbols in theory.assumed if symbols and symbols.issubset(present)
    ]
