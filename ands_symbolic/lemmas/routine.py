"""The algebra that goes without saying. z3 knows none for vectors, so it is proved first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import TypeGuard

from ..logic.identities import identity
from ..logic.reading import build, formula
from ..logic.terms import BOOL, REAL, Apply, Malformed, Sort, Term, forall, free, opened, subterms
from ..logic.vocabulary import AFFINE
from .terms import LETTER_OF, source

_MAX_COMPARED = 12
"""Terms of one formula that are compared in pairs."""
_OPERATIONS = {"+", "-", "neg", "*", "/", "@", "tanh", "exp"}
_HALVING = ("iff(U == -U, U + U == 0) and (U + U) / 2 == U", "implies(U == 0, U / 2 == 0)")
"""Together they show that only 0 is its own negative."""
_VECTOR_LAWS = {
    "neg": ("-(-U) == U", "iff(-U == 0, U == 0)", *_HALVING),
    "+": ("U + V == V + U", "U + 0 == U", "iff(U + V == 0, U == -V)"),
    "-": ("iff(U - V == 0, U == V)", "U - 0 == U"),
    "*": ("1 * U == U", "-1 * U == -U", "0 * U == 0", "implies(U == 0, T * U == 0)"),
}
_TANH_LAWS = ("tanh(-U) == -tanh(U)", "implies(U == 0, tanh(U) == 0)")
_AFFINE_LAWS = ("iff(slope(-U) == 0, slope(U) == 0)", "offset(-U) == -offset(U)")


def is_identity(goal: Term, premises: Sequence[Term] = ()) -> bool:
    with suppress(Malformed):
        return identity(goal, premises).status.holds
    return False


@cache
def _laws(texts: tuple[str, ...], sort: Sort) -> list[Term]:
    """An author's variables are numbered from 1, so these letters are never theirs."""
    letter, found = LETTER_OF[sort], []
    for text in texts:
        written = text.replace("U", "{0}0").replace("V", "{0}00").replace("T", "t0")
        body = formula(written.format(letter))
        found.append(forall(sorted(free(body), key=lambda v: v.name), body))
    return [law for law in found if is_identity(law)]


def laws(terms: Sequence[Term]) -> list[Term]:
    """Those of the operations that occur in these formulas."""
    parts = (part for term in terms for part in subterms(term) if isinstance(part, Apply))
    found: list[Term] = []
    for head, sort in dict.fromkeys((part.head, part.sort) for part in parts):
        if not sort.is_matrix or sort not in LETTER_OF:
            continue
        if head == "tanh":
            found += _laws(_TANH_LAWS, sort)
        elif head in _VECTOR_LAWS and sort != REAL:
            found += _laws(_VECTOR_LAWS[head], sort)
            found += _laws(_AFFINE_LAWS, sort) if (head, sort) == ("neg", AFFINE) else []
    return found


def identities(goal: Term, known: Sequence[Term]) -> Iterator[Term]:
    """Between the terms and equations that occur: those that are the same, multiplied out."""
    bound = opened(goal)[0]
    at_hand = frozenset(bound).union(*map(free, [goal, *known]))
    parts = dict.fromkeys(part for term in [goal, *reversed(known)] for part in subterms(term))
    ground = [p for p in parts if free(p) <= at_hand]
    equations = [p for p in ground if isinstance(p, Apply) and p.head == "=" and _is_vector(p)]
    sides = [p for p in ground if p.sort.is_matrix and (p.sort != REAL or _is_analytic(p))]
    sides = [p for p in sides if any(p in e.args for e in ground if _is_relation(e))]
    candidates = [
        build("iff" if a.sort == BOOL else "=", a, b)
        for group in (sides, equations)
        for a, b in combinations(group[:_MAX_COMPARED], 2)
        if a.sort == b.sort and (_computes(a) or _computes(b))
    ]
    for candidate in [*filter(_computes, equations[:_MAX_COMPARED]), *candidates]:
        with suppress(Malformed):
            law = formula(source(forall([v for v in bound if v in free(candidate)], candidate)))
            if is_identity(law):
                yield law


def _is_relation(term: Term) -> TypeGuard[Apply]:
    return isinstance(term, Apply) and term.sort == BOOL


def _is_vector(equation: Apply) -> bool:
    return equation.args[0].sort.is_matrix and equation.args[0].sort != REAL


def _is_analytic(term: Term) -> bool:
    return any(isinstance(p, Apply) and p.head in ("tanh", "exp", "@") for p in subterms(term))


def _computes(term: Term) -> bool:
    return any(isinstance(part, Apply) and part.head in _OPERATIONS for part in subterms(term))
