"""The group G_r^n of sign flips and relabellings of the hidden units (section 4.2)."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from ..exact.pacing import paced
from ..exact.vectors import Matrix, Vector, added, negated, vector_sum
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.result import Json
from ..runtime.errors import BadInput

T = TypeVar("T")
_MOST_WRITTEN = 40
"""Flips and moved units of one symmetry. More are only counted."""


@dataclass(frozen=True, init=False, repr=False)
class Symmetry:
    """The element θ_1^λ_1 ∘ ... ∘ θ_r^λ_r ∘ σ̃ (Proposition 4.1).

    Unit k moves to place σ(k) = ``permutation[k - 1]``; then the places in ``flips`` change sign.

    >>> gamma = Symmetry([2, 1], flips=[1])
    >>> gamma
    θ_1 ∘ σ̃ with σ = (1 2)
    >>> gamma(Representation([[1, 3, -1, 2]], [[1, 2], [-1, 3]]))
    Representation([[1, 3, -2, -1]], [[1, -3], [1, 2]], tau=1)
    >>> gamma * gamma, gamma * gamma.inverse()
    (θ_1 ∘ θ_2, id)
    """

    permutation: tuple[int, ...]
    flips: frozenset[int]

    def __init__(self, permutation: Iterable[int], flips: Iterable[int] = ()) -> None:
        self.__dict__.update(permutation=tuple(permutation), flips=frozenset(flips))
        places = set(range(1, self.r + 1))
        if set(self.permutation) != places:
            raise BadInput(f"the permutation must list each of 1 to {self.r} once")
        if not self.flips <= places:
            raise BadInput(f"flips must be among the hidden units 1 to {self.r}")

    @classmethod
    def identity(cls, r: int) -> Symmetry:
        return cls(range(1, r + 1))

    @classmethod
    def theta(cls, r: int, unit: int) -> Symmetry:
        """θ_unit, which changes the sign of every weight of that unit."""
        return cls(range(1, r + 1), [unit])

    @classmethod
    def transposition(cls, r: int, k: int, other: int) -> Symmetry:
        return cls({k: other, other: k}.get(j, j) for j in range(1, r + 1))

    @property
    def r(self) -> int:
        return len(self.permutation)

    def __mul__(self, other: Symmetry) -> Symmetry:
        """self ∘ other: ``other`` acts first."""
        self._require(other.r)
        moved = {self.permutation[k - 1] for k in other.flips}
        return Symmetry((self.permutation[k - 1] for k in other.permutation), self.flips ^ moved)

    def inverse(self) -> Symmetry:
        back = self._placed(range(1, self.r + 1))
        return Symmetry(back, (back[k - 1] for k in self.flips))

    @overload
    def __call__(self, model: Representation) -> Representation: ...
    @overload
    def __call__(self, model: Pair) -> Pair: ...
    def __call__(self, model: Representation | Pair) -> Representation | Pair:
        """γ(μ). A flipped logistic unit also adds its old outgoing weights to the bias."""
        self._require(model.r)
        if isinstance(model, Representation):
            return model.replace(w=self._columns(model, model.w), a=self._signed(model.a))
        network, n = model.network, model.n

        def rows_moved(columns: Matrix) -> Matrix:
            rows = tuple(zip(*columns, strict=True))
            return rows[:n] + self._signed(rows[n:])

        w = tuple(zip(*rows_moved(self._columns(network, network.w)), strict=True))
        moved = network.replace(w=w, linear=rows_moved(rows_moved(network.linear)))
        return Pair.of(moved, tuple(f for (f,) in self._signed([*zip(model.h)])), model.h_domain)

    def _columns(self, mu: Representation, w: Matrix) -> Matrix:
        start = len(w) - self.r
        hidden, bias = self._signed(w[start:]), w[0]
        if gained := [x for k in self.flips for x in mu.g.bias_of_flip(hidden[k - 1])]:
            bias = added(bias, vector_sum(gained), -1)
        return (bias, *w[1:start], *hidden)

    def _placed(self, items: Sequence[T]) -> list[T]:
        placed = list(items)
        for item, place in zip(items, self.permutation, strict=True):
            placed[place - 1] = item
        return placed

    def _signed(self, vectors: Sequence[Vector]) -> Matrix:
        placed = self._placed(vectors)
        for k in paced(self.flips, cost=len(placed[0]) if placed else 1):
            placed[k - 1] = negated(placed[k - 1])
        return tuple(placed)

    def _require(self, r: int) -> None:
        if r != self.r:
            raise BadInput(f"this symmetry acts on {self.r} hidden units, not on {r}")

    def cycles(self) -> list[list[int]]:
        """The cycles of σ that move something."""
        seen: set[int] = set()
        found = []
        for k in range(1, self.r + 1):
            cycle = []
            while k not in seen:
                seen.add(k)
                cycle.append(k)
                k = self.permutation[k - 1]
            if len(cycle) > 1:
                found.append(cycle)
        return found

    def to_permutation(self) -> Any:
        """As a SymPy permutation of 2r points: k - 1 stands for unit k, r + k - 1 for its negative.

        SymPy's ``p * q`` applies p first, so it matches ``q * p`` here.
        """
        from sympy.combinatorics import Permutation

        plus = [k - 1 + self.r * (k in self.flips) for k in self.permutation]
        return Permutation(plus + [(k + self.r) % (2 * self.r) for k in plus])

    def to_json(self) -> Json:
        return {"permutation": list(self.permutation), "flips": sorted(self.flips)}

    def _written(self, theta: str, circle: str, sigma: str, clause: str, space: str) -> str:
        cycles = self.cycles()
        moved = sum(map(len, cycles))
        if moved + len(self.flips) > _MOST_WRITTEN:
            return f"{len(self.flips):,} sign flips after a relabelling of {moved:,} units"
        factors = [theta.format(k) for k in sorted(self.flips)] + [sigma] * bool(cycles)
        written = "".join(f"({space.join(map(str, cycle))})" for cycle in cycles)
        return (circle.join(factors) or "id") + (clause + written if cycles else "")

    def __repr__(self) -> str:
        return self._written("θ_{}", " ∘ ", "σ̃", " with σ = ", " ")

    def latex(self) -> str:
        written = self._written(
            r"\theta_{{{}}}", r" \circ ", r"\tilde\sigma", r",\quad \sigma = ", r"\;"
        )
        return written if written.startswith("\\") else rf"\text{{{written}}}"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


def order(r: int) -> int:
    """The number of elements, 2^r r!."""
    return math.factorial(r) << r


def subsets(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    """Lazily, the smaller ones first."""
    for size in range(len(items) + 1):
        yield from itertools.combinations(items, size)


def elements(r: int) -> Iterator[Symmetry]:
    """Every element, lazily, the identity first."""
    for permutation in itertools.permutations(range(1, r + 1)):
        for flips in subsets(range(1, r + 1)):
            yield Symmetry(permutation, flips)


def permutation_group(r: int, generators: Iterable[Symmetry] | None = None) -> Any:
    """G_r^n, or the subgroup with these generators, as a SymPy ``PermutationGroup``.

    >>> permutation_group(3).order()
    48
    """
    from sympy.combinatorics import PermutationGroup

    if generators is None:
        generators = [Symmetry.transposition(r, k, k + 1) for k in range(1, r)]
        generators += [Symmetry.theta(r, 1)] if r else []
    return PermutationGroup([g.to_permutation() for g in (Symmetry.identity(r), *generators)])
