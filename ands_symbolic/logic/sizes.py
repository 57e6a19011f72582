"""Formulas about other numbers r of hidden units than the one at hand.

``for_some_r(formula)`` binds r, and with it every sort that depends on r. First-order logic has no
such quantifier. So it is read as a symbol of its own, whose name holds the formula and whose
arguments are the formula's free variables. No value that is put in for one can then be captured.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from .reading import SOME_R, build, formula, parameters
from .terms import Apply, Signature, Term, Variable, forall, implies, sorts, subterms, symbols
from .vocabulary import SIZE, is_sized

_REMEMBERED = 4096
"""Formulas whose symbols are kept, since every check asks for those of the same facts."""


def depends_on_r(term: Term) -> bool:
    return build(SIZE) in subterms(term) or any(map(is_sized, sorts(term)))


def under_some_r(term: Term) -> tuple[tuple[Variable, ...], Term] | None:
    """The free variables and the formula, if the term is ``for_some_r(formula)``."""
    if isinstance(term, Apply) and term.head.startswith(SOME_R):
        body = formula(term.head.removeprefix(SOME_R))
        return parameters(body), body
    return None


def witnessed(goal: Term) -> Iterator[Term]:
    """The one law of each ``for_some_r`` in the goal: what holds at this r holds at some r."""
    for part in dict.fromkeys(subterms(goal)):
        if isinstance(part, Apply) and (found := under_some_r(part)):
            names, body = found
            yield forall(names, implies([body], Apply(part.head, names, part.sort)))


def spelled_out(term: Term) -> Iterator[Term]:
    """The term, and each formula under a ``for_some_r`` in it."""
    yield term
    for part in subterms(term):
        if found := under_some_r(part):
            yield from spelled_out(found[1])


@lru_cache(_REMEMBERED)
def mentioned(term: Term) -> frozenset[Signature]:
    """Its symbols, with those under a ``for_some_r``."""
    return frozenset().union(*map(symbols, spelled_out(term)))
