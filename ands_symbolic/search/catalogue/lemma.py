"""Sussmann's Lemma 4.3 without each of its hypotheses.

Here the visible units are the variables, and the hidden units are the functions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.equivalence import equivalent
from ...algebra.independence import independent
from ...exact.decide import vanishes
from ...exact.functions import tanh
from ...exact.reading import scalar
from ...exact.real import ONE, ZERO, Scalar
from ...exact.vectors import Matrix, Vector, negated
from ...exact.writing import combination, text
from ...model.display import affine
from ...model.leak import diagonal
from ...model.pair import Pair
from ...model.representation import Representation, numbered
from ...model.verdict import Verdict
from ..strategies import affine_rows
from .entry import CatalogueEntry, Exhibit, SearchSpace

_Case: TypeAlias = "tuple[int, Matrix, Scalar]"
"""n, the rows of all functions but the last, and a number from which the last is made."""

_LEMMA = (
    "1 and the tanh of non-constant affine functions, no two of them sign-equivalent, "
    "are linearly independent."
)


def _cases(space: SearchSpace) -> SearchStrategy[_Case]:
    rows = affine_rows(space.n, weights=space.weights, constant=False)

    def apart(drawn: Matrix) -> Matrix:
        """A repeated row gets a bias of its own, so that long lists are rarely wasted."""
        return tuple(a if a not in drawn[:k] else (a[0] + k, *a[1:]) for k, a in enumerate(drawn))

    return st.tuples(st.just(space.n), st.tuples(*[rows] * (space.r - 1)).map(apart), space.weights)


def _written(rows: Matrix, n: int) -> list[str]:
    return [affine(a, numbered("x", n)) for a in rows]


def _sound(functions: Sequence[str]) -> tuple[Verdict, ...] | None:
    """The proof that these functions meet all the hypotheses, if they do."""
    verdicts = (independent(functions),) if functions else ()
    return verdicts if all(v.status == "proved" for v in verdicts) else None


def _network(rows: Matrix, n: int, relation: Sequence[Scalar]) -> Representation:
    """x1' = -x1 + c_0 + Σ c_k tanh f_k, and no input to the other states."""
    bias, *outgoing = ((c, *[ZERO] * (n - 1)) for c in relation)
    return Representation.of(diagonal([-ONE] * n), (bias, *[(ZERO,) * n] * n, *outgoing), rows)


def _listed(functions: Sequence[str]) -> str:
    return f"Take {', '.join(f'f{k} = {f}' for k, f in enumerate(functions, 1))}."


def _relation(relation: Sequence[Scalar], g: str = "tanh") -> str:
    terms = [(c, f"{g}(f{k})") for k, c in enumerate(relation[1:], 1)]
    return f"Then {combination([*terms, (relation[0], '')])} = 0 everywhere."


def _dependent(n: int, rows: Matrix, last: Vector, relation: Vector, why: str) -> Exhibit | None:
    functions = _written((*rows, last), n)
    if _sound(functions[:-1]) is None or (verdict := independent(functions)).status != "refuted":
        return None
    mu, silent = _network((*rows, last), n, relation), _network((), n, [ZERO])
    if (same := equivalent(mu, silent)).status != "proved":
        return None
    return Exhibit(
        models={"model": mu, "silent": silent},
        explanation=(
            _listed(functions),
            why,
            _relation(relation),
            "So the model, which has these functions as hidden units, is the silent network.",
        ),
        verdicts=(verdict, same),
        data={"functions": tuple(functions), "relation": tuple(map(text, relation))},
    )


def _constant(case: _Case) -> Exhibit | None:
    n, rows, c = case
    relation = (-tanh(c), *[ZERO] * len(rows), ONE)
    why = "No two are sign-equivalent, but the last is constant."
    return _dependent(n, rows, (c, *[ZERO] * n), relation, why)


def _opposite(case: _Case) -> Exhibit | None:
    n, rows, _ = case
    why = "They are distinct and not constant, but the last is -f1, and tanh is odd."
    return _dependent(n, rows, negated(rows[0]), _with_first(rows, ONE), why)


def _with_first(rows: Matrix, c: Scalar) -> Vector:
    """The coefficients of c·g(f1) + g(the last function)."""
    return (ZERO, c, *[ZERO] * (len(rows) - 1), ONE)


def _curved(case: _Case) -> Exhibit | None:
    n, rows, k = case
    functions, c = _written(rows, n), ONE / (2 + k * k)
    verdicts, relation = _sound(functions), _with_first(rows, -c)
    functions.append(f"atanh({text(c)}*tanh({functions[0]}))")
    first, last = (tanh(scalar(functions[j])) for j in (0, -1))
    if verdicts is None or not vanishes(last - c * first):
        return None
    m = n + len(functions)
    W = [[relation[0], *[ZERO] * n, *relation[1:]], *[[ZERO] * (m + 1)] * (m - 1)]
    return Exhibit(
        models={"pair": Pair(W, h=functions)},
        explanation=(
            _listed(functions),
            "The last is smooth, bounded and not constant, so it is sign-equivalent to no "
            "affine function.",
            _relation(relation),
            "So in the pair, which has these functions as h, the hidden units cancel at the start.",
        ),
        verdicts=verdicts,
        data={"functions": tuple(functions), "relation": tuple(map(text, relation))},
    )


def _off_centre(case: _Case) -> Exhibit | None:
    """The thesis' activations are bounded, so g is tanh moved sideways, which is odd about c."""
    n, rows, c = case
    mirrored = (*rows, (2 * c - rows[0][0], *negated(rows[0][1:])))
    functions, relation = _written(mirrored, n), _with_first(rows, ONE)
    if (verdicts := _sound(functions)) is None:
        return None
    mu = _network(tuple((a[0] - c, *a[1:]) for a in mirrored), n, relation)
    silent = _network((), n, [ZERO])
    if (same := equivalent(mu, silent)).status != "proved":
        return None
    return Exhibit(
        models={"model": mu, "silent": silent},
        explanation=(
            _listed(functions),
            "They meet the lemma's hypotheses; let the activation be "
            f"g(u) = tanh({affine((-c, ONE), ['u'])}), which is smooth, bounded and increasing.",
            _relation(relation, "g"),
            "So the model, whose hidden units are g of these functions, is the silent network.",
        ),
        verdicts=(*verdicts, same),
        data={"functions": tuple(functions), "relation": tuple(map(text, relation))},
    )


def _entry(
    name: str, claim: str, refute: Callable[[_Case], Exhibit | None]
) -> CatalogueEntry[_Case]:
    return CatalogueEntry(
        name=f"lemma-{name}",
        claim=f"Lemma 4.3 holds {claim}.",
        truth=_LEMMA,
        source="Lemma 4.3",
        cases=_cases,
        refute=refute,
        hidden=2,
        why="one non-constant function is always independent of 1",
    )


ENTRIES: list[CatalogueEntry[Any]] = [
    replace(
        _entry("constant", "for constant functions too", _constant),
        hidden=1,
        why="the lemma needs a function",
        spare=1,
    ),
    _entry("sign", "if the functions are merely distinct, though sign-equivalent", _opposite),
    _entry("affine", "for smooth functions that are not affine", _curved),
    _entry("tanh", "with any smooth increasing activation in place of tanh", _off_centre),
]
