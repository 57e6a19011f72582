"""False claims about identifying an A-NDS from trajectories (chapter 6)."""

from __future__ import annotations

from operator import sub
from typing import Any, TypeAlias

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.equivalence import equivalent
from ...algebra.irreducibility import minimal
from ...dynamics.identify.question import identify
from ...exact.decide import is_zero
from ...exact.vectors import Vector
from ...exact.writing import text
from ...model.representation import Representation
from .entry import CatalogueEntry, Exhibit, SearchSpace, written

_Case: TypeAlias = "tuple[Representation, Vector]"

_CRITERION = "Trajectories determine W exactly when dim V = m + 1."


def _confined(mu: Representation, p: Vector) -> _Case:
    """The nearest case whose trajectory keeps to a plane: x1 = x2, or for n = 1 a point."""
    if mu.n == 1:
        return mu.replace(w=(tuple(map(sub, mu.w[0], mu.field(p))), *mu.w[1:])), p
    return mu.replace(w=tuple((w[0], w[0], *w[2:]) for w in mu.w)), (p[0], p[0], *p[2:])


def _confined_cases(space: SearchSpace) -> SearchStrategy[_Case]:
    return st.builds(_confined, space.cores(), space.points())


def _has_twin(case: _Case) -> Exhibit | None:
    mu, p = case
    if (irreducible := minimal(mu)).status != "proved":
        return None
    verdict = identify(mu, [p], timeout=None)
    if verdict.twin is None or (other := equivalent(mu, verdict.twin)).status != "refuted":
        return None
    stays = "is an equilibrium" if _rests(case) else "keeps x1 = x2"
    return Exhibit(
        models={"model": mu, "twin": verdict.twin},
        explanation=(
            f"The trajectory from {written(p)} {stays}, and dim V is at most {verdict.upper}, "
            f"not {verdict.size}.",
            "The twin differs by weights orthogonal to V: it is another A-NDS, with the same "
            "trajectory from there.",
        ),
        verdicts=(irreducible, verdict, other),
        data={"start": tuple(map(text, p))},
    )


def _rests(case: _Case) -> bool:
    return all(map(is_zero, case[0].field(case[1])))


def _identified_anyway(case: _Case) -> Exhibit | None:
    mu, p = case
    verdict = identify(mu, [p], timeout=None)
    if verdict.status != "proved" or verdict.weights_determined is not False:
        return None
    return Exhibit(
        models={"model": mu},
        explanation=(
            f"Along the trajectory from {written(p)}, dim V is {verdict.upper}, "
            f"not {verdict.size}, so W is not determined.",
            "But a hidden unit copies a visible one, and the only freedom is to move weight "
            "between the two. That leaves the field as it is.",
        ),
        verdicts=(verdict,),
        data={"start": tuple(map(text, p))},
    )


ENTRIES: list[CatalogueEntry[Any]] = [
    CatalogueEntry(
        name="one-trajectory",
        claim="One trajectory identifies an irreducible network among those with its A.",
        truth=_CRITERION,
        source="Corollaries 6.2 and 6.4",
        cases=_confined_cases,
        refute=_has_twin,
        hidden=0,
    ),
    CatalogueEntry(
        name="moving-trajectory",
        claim="One trajectory that is no equilibrium identifies an irreducible network among "
        "those with its A.",
        truth=_CRITERION,
        source="Corollaries 6.2 and 6.4",
        cases=_confined_cases,
        refute=lambda case: None if _rests(case) else _has_twin(case),
        visible=2,
        hidden=0,
        why="on a line such a trajectory covers an interval, which fixes an analytic field",
    ),
    CatalogueEntry(
        name="erratum-9",
        claim="Trajectories determine the A-NDS only if dim V = m + 1.",
        truth=_CRITERION,
        source="Corollary 6.4",
        cases=lambda s: st.tuples(s.padded("visible"), s.points()),
        refute=_identified_anyway,
        why="without hidden units the A-NDS determines W (Proposition 3.2)",
    ),
]
