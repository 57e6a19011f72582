"""Proofs that a pair is an NDS, by an ideal that is closed under d/dt and vanishes on the graph."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from flint import fmpz_mpoly_ctx, fmpz_mpoly_vec
from gmpy2 import mpq

from ...exact.decide import vanishes
from ...exact.functions import derivative, substitute
from ...exact.real import Atom, Polynomial, Scalar, atoms, parts, total
from ...exact.writing import text
from ...model.pair import Pair
from ...model.result import Json
from ...runtime.budget import spend
from ...runtime.errors import TooLarge
from .invariants import field_with, unknowns

MAX_VARIABLES, MAX_TERMS, MAX_GENERATORS = 60, 2000, 200
"""Where the search for an ideal gives up: FLINT cannot be interrupted within one reduction."""


@dataclass(frozen=True)
class Ideal:
    """A Gröbner basis, for the graded reverse lexicographic order of ``variables``."""

    variables: tuple[Scalar, ...]
    generators: tuple[dict[tuple[int, ...], int], ...]

    def to_json(self) -> Json:
        return {
            "variables": list(map(text, self.variables)),
            "generators": [
                [[text(mpq(c)), *powers] for powers, c in p.items()] for p in self.generators
            ],
        }


def stable_ideal(pair: Pair) -> Ideal | None:
    """The ideal of G and all its Lie derivatives, or None if it does not vanish on the graph."""
    hidden = unknowns(pair.r)
    names = [*pair.states, *map(text, hidden)]
    field = field_with(pair, hidden)
    gaps = [x - y for x, y in zip(field_with(pair, pair.h)[: pair.n], field, strict=False)]
    rates = _closed_rates(gaps, dict(zip(names, field, strict=True)))
    ring = _Ring(rates)
    graph = dict(zip(names[pair.n :], pair.h, strict=True))
    on_graph = [substitute(atom.real(), graph) for atom in rates]
    basis: list[Any] = []
    ticket = count()
    waiting = [(0, next(ticket), ring.whole(parts(gap)[0])[0]) for gap in gaps]
    while waiting:
        spend()
        p = heapq.heappop(waiting)[2].reduction_primitive_part(fmpz_mpoly_vec(basis, ring.context))
        if p.is_zero():
            continue
        if len(p) > MAX_TERMS or len(basis) == MAX_GENERATORS:
            raise TooLarge("the ideal of the derivatives grew too large")
        if not vanishes(total(_terms(p, on_graph))):
            return None
        sharing = (q for q in basis if any(map(min, p.monomial(0), q.monomial(0))))
        for q in (ring.lie_derivative(p), *map(p.spoly, sharing)):
            heapq.heappush(waiting, (int(q.total_degree()), next(ticket), q))
        basis.append(p)
    generators = ({tuple(map(int, e)): int(c) for e, c in p.terms()} for p in basis)
    return Ideal(tuple(atom.real() for atom in rates), tuple(generators))


def _terms(p: Any, values: Sequence[Scalar]) -> Iterator[Scalar]:
    for powers, c in p.terms():
        spend()
        factors = (x ** int(e) for x, e in zip(values, powers, strict=True) if e)
        yield math.prod(factors, start=mpq(int(c)))


def _closed_rates(gaps: Sequence[Scalar], field: dict[str, Scalar]) -> dict[Atom, Scalar]:
    """d/dt of each atom in the gaps, and of each atom in those derivatives."""
    rates: dict[Atom, Scalar] = {}
    while new := {a for x in (*gaps, *rates.values()) for a in atoms(x)} - set(rates):
        if len(rates) + len(new) > MAX_VARIABLES:
            raise TooLarge("the ideal of the derivatives needs too many variables")
        for atom in sorted(new):
            spend()
            rates[atom] = total(derivative(atom.real(), name) * v for name, v in field.items())
    return rates


class _Ring:
    """Integer polynomials in the atoms, with d/dt times a factor that is nowhere 0."""

    def __init__(self, rates: dict[Atom, Scalar]) -> None:
        self.atoms = list(rates)
        self.context: Any = fmpz_mpoly_ctx.get(("v", len(rates)), "degrevlex")
        fractions = []
        for num, den in map(parts, rates.values()):
            (top, below), (bottom, above) = self.whole(num), self.whole(den)
            fractions.append((top * above, bottom * below))
        common = self.context.constant(1)
        for _, bottom in fractions:
            common *= bottom / common.gcd(bottom)
        self.rates = [top * (common / bottom) for top, bottom in fractions]

    def whole(self, p: Polynomial) -> tuple[Any, int]:
        """p times the common denominator of its coefficients, and that denominator."""
        scale = math.lcm(*(int(c.denominator) for c in p.values()))
        terms = {tuple(dict(m).get(a, 0) for a in self.atoms): int(c * scale) for m, c in p.items()}
        return self.context.from_dict(terms), scale

    def lie_derivative(self, p: Any) -> Any:
        return sum((p.derivative(k) * v for k, v in enumerate(self.rates)), 0 * p)
