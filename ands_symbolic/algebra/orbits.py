"""Orbits of G_r^n. That of an irreducible model is all the minimal models (equation 4.5)."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from gmpy2 import fac

from ..exact.codes import Code, codes
from ..exact.pacing import paced
from ..exact.vectors import as_key, zeros
from ..formats.matrices import to_json
from ..model.display import MOST_ENTRIES, literal
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import Json, Result, rounded_count
from ..runtime.budget import Budget, Progress, long_call, spend
from ..runtime.errors import DependsOnParameters
from ..runtime.lazy import cached_property
from .group import Symmetry, subsets
from .irreducibility import minimal, varying_units
from .operations import sign_class
from .parameters.space import DEFAULT_TIMEOUT
from .reduction import reduce

_IN_TEXT, _IN_JSON = 8, 100
"""How many models of an orbit are listed, unless the caller asks for another number."""


@dataclass(frozen=True, repr=False)
class Orbit(Result):
    """The distinct models γ(μ). Iterating lists them lazily, μ first.

    >>> twins = orbit(Representation([[0, 0, 1, -1]], [[1, 2], [-1, -2]]))
    >>> twins.size, twins.stabiliser_order, twins.stabiliser()
    (4, 2, [θ_1 ∘ θ_2 ∘ σ̃ with σ = (1 2)])
    """

    model: Representation
    classes: tuple[tuple[int, ...], ...]
    """The hidden units that agree up to sign in every weight, each number times its sign."""
    zero: frozenset[int]
    """The units whose weights are all 0, which a flip leaves as they are."""
    listed: int | None = field(default=None, compare=False)
    """How many of the models to print, if not the usual few."""
    rests_on: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def stabiliser_order(self) -> int:
        return math.prod(math.factorial(len(units)) for units in self.classes) << len(self.zero)

    @cached_property
    def size(self) -> int:
        """The number of distinct models, counted without listing them."""
        return int((fac(self.model.r) << self.model.r) // self.stabiliser_order)

    def stabiliser(self) -> list[Symmetry]:
        """Generators of the subgroup that fixes the model; none if it is irreducible."""
        r = self.model.r
        generators = [Symmetry.theta(r, k) for k in sorted(self.zero)]
        for units in self.classes:
            for k, other in itertools.pairwise(units):
                swap = Symmetry.transposition(r, abs(k), abs(other)).permutation
                generators.append(Symmetry(swap, (abs(k), abs(other)) if k * other < 0 else ()))
        return generators

    def symmetries(self) -> Iterator[Symmetry]:
        """One γ for each model of the orbit."""
        r = self.model.r
        labels = {abs(k): c for c, units in enumerate(self.classes) for k in units}
        first = [labels[k] for k in range(1, r + 1)]
        arrangement = list(first)
        while True:
            waiting = [map(abs, units) for units in self.classes]
            sources = [next(waiting[c]) for c in arrangement]
            permutation = Symmetry(sources).inverse().permutation
            for flips in subsets([j for j, k in enumerate(sources, 1) if k not in self.zero]):
                spend()
                yield Symmetry(permutation, flips)
            _advance(arrangement)
            if arrangement == first:
                return

    def __iter__(self) -> Iterator[Representation]:
        return (gamma(self.model) for gamma in self.symmetries())

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.model.parameters

    def to_json(self, limit: int | None = None) -> Json:
        """With at most ``limit`` of the models."""
        models = list(
            map(to_json, itertools.islice(self, self._most(_IN_JSON) if limit is None else limit))
        )
        counts = {"size": self.size, "stabiliser": self.stabiliser_order}
        return counts | {"models": models} | super().to_json()

    def headline(self) -> str:
        size, r = rounded_count(self.size) or self.size, self.model.r
        count = f"2^{r}·{r}!" + (
            "" if self.stabiliser_order == 1 else " over the stabiliser's order"
        )
        return f"{size} representation{'s' * (self.size > 1)} with r = {r:,} ({count})"

    def lines(self) -> list[str]:
        if not self._is_short():
            return ["  (too long to print)"]
        lines = []
        for gamma in itertools.islice(self.symmetries(), self._most(_IN_TEXT)):
            mu = gamma(self.model)
            matrices = f"Wv = {literal(mu.rows)}, A = {literal(mu.a)}".replace("'", "")
            lines.append(f"  {matrices}    by {gamma}")
        return lines + ["  ..."] * (self.size > len(lines))

    def formulas(self) -> list[str]:
        from ..exact.symbolic import latex_matrix

        return [
            rf"W^v = {latex_matrix(mu.rows)},\quad A = {latex_matrix(mu.a)}"
            for mu in itertools.islice(self, self._most(_IN_TEXT) * self._is_short())
        ]

    def _most(self, usual: int) -> int:
        return usual if self.listed is None else self.listed

    def _is_short(self) -> bool:
        return self.model.n * len(self.model.w) <= MOST_ENTRIES


@long_call
def orbit(
    model: Representation | Pair,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Orbit:
    """All models that relabelling and flipping its hidden units gives. It is not reduced first."""
    mu = as_representation(model)
    with Budget(timeout, progress).enforced():
        if mu.r:
            mu.g.require_reflection()
        if varying_units(mu) and minimal(mu, timeout=timeout).status != "proved":
            raise DependsOnParameters("the orbit's size may depend on the parameters; fix them")
        rows = codes([a + w for a, w in paced(zip(mu.a, mu.outgoing, strict=True), mu.n)])
    classes: dict[Code, list[int]] = {}
    for k, code in enumerate(paced(rows, cost=4 * mu.n), 1):
        key, side = sign_class(code)
        classes.setdefault(key, []).append(side * k)
    zero = frozenset(classes.get(as_key(zeros(2 * mu.n + 1)), ()))
    return Orbit(mu, tuple(map(tuple, classes.values())), zero)


@long_call
def minimal_models(
    model: Representation | Pair,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Orbit:
    """Every minimal representation of the model's A-NDS, the one in B^n first.

    >>> minimal_models(Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]]))
    2 representations with r = 1 (2^1·1!)
      Wv = [[5, 1, 1]], A = [[1, -2]]    by id
      Wv = [[5, 1, -1]], A = [[-1, 2]]    by θ_1
    """
    reduced = reduce(model, timeout=timeout, progress=progress)
    mu = reduced.model
    mu.g.require_independence("a list of all the minimal models")
    return Orbit(
        mu, tuple((k,) for k in range(1, mu.r + 1)), frozenset(), rests_on=reduced.rests_on
    )


def _advance(items: list[int]) -> None:
    """To the next distinct arrangement in lexicographic order, and from the last to the first."""
    i = len(items) - 1
    while i > 0 and items[i - 1] >= items[i]:
        i -= 1
    items[i:] = items[i:][::-1]
    if i > 0:
        j = next(j for j in range(i, len(items)) if items[j] > items[i - 1])
        items[i - 1], items[j] = items[j], items[i - 1]
