"""False claims about irreducibility, reduction and the search set (4.3, 5.1 and 5.2)."""

from __future__ import annotations

from functools import partial
from itertools import pairwise
from operator import add
from typing import Any, TypeAlias

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.equivalence import equivalent
from ...algebra.irreducibility import minimal
from ...algebra.reduction import reduce
from ...exact.real import ZERO
from ...exact.vectors import Vector, negated
from ...exact.writing import text
from ...model.representation import Representation
from ..padding import Padding
from .entry import CatalogueEntry, Exhibit, SearchSpace, differing

_Two: TypeAlias = "tuple[Representation, Representation]"

_UNIQUE = "Each A-NDS has exactly one representation in B^n."
_FAULTS = {
    "A": ("dead", "has no outgoing weights, so operation 1 removes it"),
    "B": ("constant", "is constant, so operation 2 moves it into the bias"),
    "C": ("visible", "copies a visible unit up to sign, so operation 3 merges the two"),
    "D": ("split", "copies another up to sign, so operation 4 merges the two"),
}


def _broken(mu: Representation) -> set[str]:
    return {violation.condition for violation in minimal(mu).violations}


def _needs_condition(letter: str, mu: Representation) -> Exhibit | None:
    if _broken(mu) != {letter}:
        return None
    smaller = reduce(mu).model
    if smaller.r >= mu.r or (same := equivalent(mu, smaller)).status != "proved":
        return None
    return Exhibit(
        models={"model": mu, "smaller": smaller},
        explanation=(
            f"Only condition {letter} fails: a hidden unit {_FAULTS[letter][1]}.",
            f"That gives the same A-NDS with r = {smaller.r}, not {mu.r}.",
        ),
        verdicts=(minimal(mu), same),
    )


def _merge_once(core: Representation) -> Exhibit | None:
    merged = core.replace(w=(*core.w[:-1], (ZERO,) * core.n))
    mu = core.replace(w=(*core.w, negated(core.w[-1])), a=(*core.a, core.a[-1]))
    if (_broken(mu), _broken(merged)) != ({"D"}, {"A"}):
        return None
    return Exhibit(
        models={"model": mu, "merged": merged},
        explanation=(
            "Only condition D fails, for the last two hidden units. Their weights cancel.",
            "So the merged unit has no outgoing weights, and now condition A fails.",
        ),
        verdicts=(minimal(mu), minimal(merged)),
    )


def _merge_with_bias(case: tuple[Representation, Vector, Vector]) -> Exhibit | None:
    core, w, (bias,) = case
    row = (bias, *core.arguments[0][1:])
    mu = core.replace(w=(*core.w, w), a=(*core.a, row))
    merged = core.replace(w=(core.w[0], tuple(map(add, core.w[1], w)), *core.w[2:]))
    why = f"The last hidden unit has the weights of x1, but its bias is {text(bias)}, not 0."
    return differing({"model": mu, "merged": merged}, why)


def _signs_fixed(mu: Representation) -> bool:
    return all(w > (ZERO,) * mu.n for w in mu.outgoing)


def _in_order(mu: Representation) -> bool:
    return all(a < b for a, b in pairwise(mu.a))


def _arranged(mu: Representation, flips: list[bool]) -> Representation:
    """With these hidden units flipped, and then all of them sorted."""
    padding = Padding(mu)
    for unit, flip in enumerate(flips, mu.n):
        if flip:
            padding.flip(unit)
    return padding.model(sorted(range(mu.n, len(padding)), key=padding.a.__getitem__))


def _flipped(space: SearchSpace) -> SearchStrategy[_Two]:
    def two(mu: Representation, k: int) -> _Two:
        return mu, _arranged(mu, [j == k for j in range(mu.r)])

    return st.builds(two, space.cores().map(lambda mu: reduce(mu).model), space.hidden_units())


def _reordered(space: SearchSpace) -> SearchStrategy[_Two]:
    def two(mu: Representation) -> _Two:
        return mu, Padding(mu).model(reversed(range(mu.n, mu.n + mu.r)))

    return space.cores().map(lambda mu: two(reduce(mu).model))


def _reducible(space: SearchSpace) -> SearchStrategy[_Two]:
    def two(mu: Representation) -> _Two:
        return reduce(mu).model, _arranged(mu, [w < (ZERO,) * mu.n for w in mu.outgoing])

    return space.padded("visible").map(two)


_DEMANDS = {
    "signs": (_signs_fixed, "every w_(n+k) is positive"),
    "order": (_in_order, "the rows of A increase"),
    "irreducible": (lambda mu: minimal(mu).status == "proved", "conditions A to D hold"),
}


def _needs_demand(dropped: str, case: _Two) -> Exhibit | None:
    kept = [demand for name, demand in _DEMANDS.items() if name != dropped]
    first, second = case
    if first == second or not all(holds(mu) for holds, _ in kept for mu in case):
        return None
    if (same := equivalent(first, second)).status != "proved":
        return None
    return Exhibit(
        models={"first": first, "second": second},
        explanation=(
            f"In both, {kept[0][1]} and {kept[1][1]} (the order is lexicographic).",
            "They differ, and are the same A-NDS.",
        ),
        verdicts=(same,),
    )


def _condition_entry(letter: str) -> CatalogueEntry[Representation]:
    others = [other for other in _FAULTS if other != letter]
    return CatalogueEntry(
        name=f"condition-{letter.lower()}",
        claim=f"A representation that satisfies conditions {others[0]}, {others[1]} and "
        f"{others[2]} is minimal.",
        truth="A representation is minimal exactly when it satisfies conditions A, B, C and D.",
        source="Corollary 4.5",
        cases=lambda space: space.padded(_FAULTS[letter][0]),
        refute=partial(_needs_condition, letter),
        hidden=2 if letter == "D" else 1,
        why=f"condition {letter} holds for fewer hidden units",
    )


ENTRIES: list[CatalogueEntry[Any]] = [
    *map(_condition_entry, _FAULTS),
    CatalogueEntry(
        name="merge-once",
        claim="If only condition D fails, then operation 4 alone makes a representation "
        "irreducible.",
        truth="Operations 1 to 4, repeated until none applies, make it irreducible.",
        source="section 5.2",
        cases=lambda space: space.cores(1),
        refute=_merge_once,
        hidden=2,
        why="condition D holds for fewer hidden units",
    ),
    CatalogueEntry(
        name="merge-with-bias",
        claim="A hidden unit whose weights are those of a visible unit merges with it, "
        "whatever its bias.",
        truth="It merges if its bias is 0.",
        source="section 5.2, operation 3",
        cases=lambda s: st.tuples(s.cores(1), s.nonzero(s.n), s.nonzero(1)),
        refute=_merge_with_bias,
    ),
    CatalogueEntry(
        name="search-set-signs",
        claim="B^n is non-redundant without its demand that every w_(n+k) is positive.",
        truth=_UNIQUE,
        source="Theorem 5.1",
        cases=_flipped,
        refute=partial(_needs_demand, "signs"),
    ),
    CatalogueEntry(
        name="search-set-order",
        claim="B^n is non-redundant without its demand that the rows of A increase.",
        truth=_UNIQUE,
        source="Theorem 5.1",
        cases=_reordered,
        refute=partial(_needs_demand, "order"),
        hidden=2,
        why="fewer rows are always in order",
    ),
    CatalogueEntry(
        name="search-set-irreducible",
        claim="B^n is non-redundant without its demand of irreducibility.",
        truth=_UNIQUE,
        source="Theorem 5.1",
        cases=_reducible,
        refute=partial(_needs_demand, "irreducible"),
        why="every model without hidden units is irreducible",
    ),
]
