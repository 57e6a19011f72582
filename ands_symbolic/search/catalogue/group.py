"""False claims about the symmetric transformations (sections 4.2 and 4.4)."""

from __future__ import annotations

from collections import Counter
from itertools import product
from typing import Any, TypeAlias

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.equivalence import equivalent
from ...algebra.group import Symmetry, elements
from ...exact.real import HALF, ZERO
from ...exact.vectors import negated
from ...exact.writing import text
from ...model.representation import Representation
from ..padding import Padding
from ..strategies import symmetries
from .entry import CatalogueEntry, Exhibit, SearchSpace, differing, written

_Acted: TypeAlias = "tuple[Representation, Symmetry]"

_ONE_ORBIT = "Irreducible representations of one A-NDS differ by an element of G_r^n."
_ORDER = "G_r^n has 2^r r! elements, and is non-commutative exactly when r ≥ 2."
_FLIP = "θ changes the signs of a unit's outgoing weights and of its whole row of A"


def _with_stabiliser(space: SearchSpace) -> SearchStrategy[_Acted]:
    def doubled(core: Representation) -> _Acted:
        padding, r = Padding(core), core.r + 1
        if not core.r:
            padding.dead((ZERO,) * (core.n + 1))
            return padding.model(), Symmetry.theta(1, 1)
        padding.split(len(padding) - 1, tuple(x * HALF for x in core.w[-1]))
        return padding.model(), Symmetry.transposition(r, r - 1, r)

    return space.cores(1).map(doubled)


def _not_free(case: _Acted) -> Exhibit | None:
    mu, gamma = case
    if gamma == Symmetry.identity(mu.r) or gamma(mu) != mu:
        return None
    why = "it swaps two equal units" if mu.r > 1 else "all the hidden unit's weights are 0"
    return Exhibit(
        models={"model": mu},
        explanation=(
            f"γ = {gamma} is not the identity, yet it fixes the model, since {why}.",
            "So this orbit has fewer than 2^r r! points. The model is reducible.",
        ),
        data={"symmetries": (str(gamma),)},
    )


def _around(r: int, *, flip: bool = False, swap: bool = False) -> SearchStrategy[Symmetry]:
    """All of the group, but shrinking towards θ_1, (1 2) or both: the identity refutes nothing."""
    centre = Symmetry(Symmetry.transposition(r, 1, 1 + swap).permutation, [1] * flip)
    return symmetries(r).map(lambda gamma: gamma * centre)


def _not_commuting(case: tuple[Representation, Symmetry, Symmetry]) -> Exhibit | None:
    mu, gamma, delta = case
    first, second = gamma(delta(mu)), delta(gamma(mu))
    if first == second:
        return None
    return Exhibit(
        models={"model": mu, "first": first, "second": second},
        explanation=(
            f"Take γ = {gamma} and δ = {delta}.",
            "The first is γ(δ(model)), the second is δ(γ(model)), and their matrices differ.",
        ),
        data={"symmetries": (str(gamma), str(delta))},
    )


def _commuting(mu: Representation) -> Exhibit | None:
    group = list(elements(mu.r))
    if any(g * h != h * g for g, h in product(group, repeat=2)):
        return None
    return Exhibit(
        models={"model": mu, "flipped": group[1](mu)},
        explanation=(
            "One hidden unit can be flipped, and there is no other to swap it with.",
            f"So the group is {{{group[0]}, {group[1]}}}, and that is commutative.",
        ),
    )


def _old_labels(case: _Acted) -> Exhibit | None:
    mu, gamma = case
    printed = Symmetry(
        gamma.permutation,
        [k for k, place in enumerate(gamma.permutation, 1) if place in gamma.flips],
    )
    if printed(mu) == gamma(mu):
        return None
    return Exhibit(
        models={"model": mu, "target": gamma(mu), "reached": printed(mu)},
        explanation=(
            f"The target is γ(model) for γ = {gamma}.",
            f"Flipping by the old labels after relabelling is {printed}, "
            "which changes the signs of the wrong units.",
        ),
        data={"symmetries": (str(gamma), str(printed))},
    )


def _last_flipped(mu: Representation, *, keep_bias: bool) -> Representation:
    bias, *slopes = mu.a[-1]
    row = (bias if keep_bias else -bias, *(-x for x in slopes))
    return mu.replace(w=(*mu.w[:-1], negated(mu.w[-1])), a=(*mu.a[:-1], row))


def _logistic_flip(mu: Representation) -> Exhibit | None:
    return differing(
        {"model": mu, "flipped": _last_flipped(mu, keep_bias=False)},
        f"Since σ(-u) = 1 - σ(u), flipping the last unit loses its weight {written(mu.w[-1])} "
        "from the bias.",
    )


def _flip_without_bias(mu: Representation) -> Exhibit | None:
    return differing(
        {"model": mu, "flipped": _last_flipped(mu, keep_bias=True)},
        f"The last unit keeps its bias {text(mu.a[-1][0])}, so its argument is not negated.",
    )


def _visible_swap(mu: Representation) -> Exhibit | None:
    first, second, *rest = mu.states
    return differing(
        {"model": mu, "swapped": mu.replace(states=(second, first, *rest)).reordered(mu.states)},
        "Swapping x1 and x2 changes the coordinates: the flows are conjugate, not equal.",
    )


def _two_paddings(space: SearchSpace) -> SearchStrategy[tuple[Representation, Representation]]:
    return space.cores(1).flatmap(
        lambda mu: st.tuples(space.padding(mu, "visible"), space.padding(mu, "dead"))
    )


def _two_orbits(case: tuple[Representation, Representation]) -> Exhibit | None:
    def units(mu: Representation) -> Counter[frozenset[Any]]:
        rows = (w + a for w, a in zip(mu.outgoing, mu.a, strict=True))
        return Counter(frozenset([row, negated(row)]) for row in rows)

    first, second = case
    if units(first) == units(second) or (same := equivalent(first, second)).status != "proved":
        return None
    return Exhibit(
        models={"first": first, "second": second},
        explanation=(
            f"Both have r = {first.r} and are the same A-NDS, but are redundant in two ways.",
            "No relabelling and no change of signs turns one list of hidden units into the other.",
        ),
        verdicts=(same,),
    )


ENTRIES: list[CatalogueEntry[Any]] = [
    CatalogueEntry(
        name="free-action",
        claim="G_r^n acts freely on M_r^n: only the identity fixes a point.",
        truth="It acts freely on the irreducible representations.",
        source="proof of Proposition 4.6",
        cases=_with_stabiliser,
        refute=_not_free,
        why="the group is trivial without hidden units",
    ),
    CatalogueEntry(
        name="commutative",
        claim="G_r^n is commutative.",
        truth=_ORDER,
        source="Proposition 4.1, repaired",
        cases=lambda s: st.tuples(s.cores(), _around(s.r, flip=True), _around(s.r, swap=True)),
        refute=_not_commuting,
        hidden=2,
        why="the group is commutative for fewer hidden units",
    ),
    CatalogueEntry(
        name="erratum-5",
        claim="G_r^n is non-commutative for every r ≥ 1.",
        truth=_ORDER,
        source="Proposition 4.1, repaired",
        cases=SearchSpace.cores,
        refute=_commuting,
        why="the claim starts at r = 1 and is true from r = 2",
        only=True,
    ),
    CatalogueEntry(
        name="erratum-1",
        claim="To match two irreducible representations, relabel the units and then flip "
        "by their old labels.",
        truth="Flip first, and then relabel.",
        source="proof of Proposition 4.4, repaired",
        cases=lambda s: st.tuples(s.cores(), _around(s.r, flip=True, swap=True)),
        refute=_old_labels,
        hidden=2,
        why="with fewer hidden units no label changes",
    ),
    CatalogueEntry(
        name="logistic-flip",
        claim="Flipping a logistic unit needs no shift of the bias.",
        truth=f"{_FLIP}; for a logistic unit it also adds the old weights to w0.",
        source="section 4.2, carried over",
        cases=lambda space: space.cores(activation="logistic"),
        refute=_logistic_flip,
    ),
    CatalogueEntry(
        name="flip-without-bias",
        claim="Changing the signs of a hidden unit's incoming and outgoing weights, but not of "
        "its bias, keeps the A-NDS.",
        truth=f"{_FLIP}, and keeps the A-NDS.",
        source="section 4.2",
        cases=SearchSpace.cores,
        refute=_flip_without_bias,
    ),
    CatalogueEntry(
        name="visible-swap",
        claim="Relabelling the visible units keeps the A-NDS.",
        truth="Relabelling the hidden units keeps it.",
        source="section 4.2",
        cases=SearchSpace.cores,
        refute=_visible_swap,
        visible=2,
        hidden=0,
        why="a single unit has only one labelling",
    ),
    CatalogueEntry(
        name="one-orbit",
        claim="Representations of one A-NDS with the same r differ by an element of G_r^n.",
        truth=_ONE_ORBIT,
        source="Proposition 4.4",
        cases=_two_paddings,
        refute=_two_orbits,
        why="without hidden units the A-NDS determines W (Proposition 3.2)",
    ),
]
