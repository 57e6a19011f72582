"""False claims about which pairs produce a dynamical system (section 3.2)."""

from __future__ import annotations

from functools import partial
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.membership import member
from ...dynamics.nds.question import nds
from ...dynamics.nds.witness import Failure
from ...exact.real import ZERO
from ...exact.vectors import Vector
from ...model.pair import Pair
from ...model.representation import Representation
from ..padding import Padding
from ..strategies import BLOCKS, damaged
from .entry import CatalogueEntry, Exhibit, SearchSpace, written

_IN_M = "Every pair in M_r^n produces a dynamical system."


def _failure(found: Failure) -> tuple[str, ...]:
    return (
        "By Proposition 3.3, Wvh (g(h(x)) - g(u_h)) must stay 0 along every trajectory.",
        f"From x = {written(found._point)}, its derivative of order {found.order} "
        f"is {found.derivative.text(10)}, which is not 0.",
    )


def _off_one_equation(block: str, space: SearchSpace) -> SearchStrategy[Pair]:
    return space.cores().flatmap(lambda mu: damaged(Pair.lift(mu), block, weights=space.weights))


def _needs_equation(equation: str, pair: Pair) -> Exhibit | None:
    defects = pair.defects()
    if {d.equation for d in defects} != {equation} or (
        verdict := nds(pair, timeout=None)
    ).witness is None:
        return None
    return Exhibit(
        models={"pair": pair},
        explanation=(
            f"The other two equations hold, while {defects[0]}.",
            *_failure(verdict.witness),
        ),
        verdicts=(member(pair), verdict),
    )


def _constant_maps(space: SearchSpace) -> SearchStrategy[Pair]:
    def frozen(mu: Representation) -> Pair:
        return Pair.lift(mu.replace(a=tuple((a[0], *[ZERO] * mu.n) for a in mu.a)))

    return space.cores().flatmap(lambda mu: damaged(frozen(mu), weights=space.weights))


def _constant_h(pair: Pair) -> Exhibit | None:
    if pair.a is None or any(any(a[1:]) for a in pair.a):
        return None
    if (verdict := nds(pair, timeout=None)).witness is None:
        return None
    moves = "The hidden units always start at the same place, but they do not stay there."
    return Exhibit(
        models={"pair": pair}, explanation=(moves, *_failure(verdict.witness)), verdicts=(verdict,)
    )


def _rerouted(mu: Representation, w: Vector, moved: Vector) -> Pair:
    """The last unit copies x1, and takes from itself some of the input that it should from x1."""
    padding = Padding(mu)
    padding.split(0, w)
    pair = Pair.lift(padding.model())
    columns = [list(column) for column in pair.network.w]
    columns[1][-1] -= moved[0]
    columns[-1][-1] += moved[0]
    return Pair.of(pair.network.replace(w=tuple(map(tuple, columns))), pair.h)


def _outside_m(pair: Pair) -> Exhibit | None:
    n, inside = pair.n, member(pair)
    if inside.status != "refuted" or not any(any(w[:n]) for w in pair.network.w[1 + n :]):
        return None
    if (verdict := nds(pair, timeout=None)).status != "proved":
        return None
    last = f"u{n + pair.r}"
    return Exhibit(
        models={"pair": pair},
        explanation=(
            f"The pair is outside M_r^n: {pair.defects()[0]}.",
            f"Yet {last} starts at u1, and while they are equal it does not matter which of the "
            "two a weight listens to.",
            "So the state stays on the graph of h, and the pair produces a dynamical system.",
        ),
        verdicts=(inside, verdict),
    )


ENTRIES: list[CatalogueEntry[Any]] = [
    *(
        CatalogueEntry(
            name=f"equation-{block}",
            claim=f"A pair needs only the other two equations of (3.8), not {equation}, "
            "to produce a dynamical system.",
            truth=_IN_M,
            source="Corollary 3.4",
            cases=partial(_off_one_equation, block),
            refute=partial(_needs_equation, equation),
        )
        for block, equation in zip(
            BLOCKS, ("Ā w0v + a0/τ = w0h", "Ā Wvv = Whv", "Ā Wvh = Whh"), strict=True
        )
    ),
    CatalogueEntry(
        name="constant-h",
        claim="A constant h always gives a flow.",
        truth="If Wvh = 0, then every h gives a flow.",
        source="after Proposition 3.3",
        cases=_constant_maps,
        refute=_constant_h,
    ),
    CatalogueEntry(
        name="nds-in-m",
        claim="Every pair with an affine h and Wvh ≠ 0 that produces a dynamical system "
        "lies in M_r^n.",
        truth=_IN_M,
        source="Corollary 3.4",
        cases=lambda s: st.builds(_rerouted, s.cores(1), s.nonzero(s.n), s.nonzero(1)),
        refute=_outside_m,
    ),
]
