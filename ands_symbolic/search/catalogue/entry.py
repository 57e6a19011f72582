"""What a catalogue entry is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.equivalence import equivalent
from ...exact.real import Scalar
from ...exact.vectors import Vector
from ...exact.writing import text
from ...model.pair import Pair
from ...model.representation import Representation
from ...model.verdict import Verdict
from .. import strategies

T = TypeVar("T")


@dataclass(frozen=True)
class SearchSpace:
    """Where an entry searches: n visible units, r hidden ones, and these weights."""

    n: int
    r: int
    weights: SearchStrategy[Scalar]

    def cores(self, without: int = 0, activation: str = "tanh") -> SearchStrategy[Representation]:
        """Irreducible models with tau = 1, which leave room for so many more hidden units."""
        return strategies.irreducible_representations(
            self.n, self.r - without, weights=self.weights, activation=activation, linear="one"
        )

    def points(self) -> SearchStrategy[Vector]:
        return strategies.points(self.n, weights=self.weights)

    def nonzero(self, length: int) -> SearchStrategy[Vector]:
        return strategies.points(length, weights=self.weights, nonzero=True)

    def padded(self, kind: str, without: int = 1) -> SearchStrategy[Representation]:
        """Models that have one redundancy, of this kind."""
        return self.cores(without).flatmap(lambda mu: self.padding(mu, kind))

    def padding(self, mu: Representation, kind: Any) -> SearchStrategy[Representation]:
        return strategies.padded(mu, kind, 1, weights=self.weights)

    def hidden_units(self) -> SearchStrategy[int]:
        return st.integers(0, self.r - 1)


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """Exact objects of which a claim is false, and why."""

    models: Mapping[str, Representation | Pair]
    """By the names that the explanation uses for them."""
    explanation: tuple[str, ...]
    verdicts: tuple[Verdict, ...] = ()
    """The answers that the explanation uses. Each has a certificate."""
    data: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Anything else, such as functions or a point, in the input syntax."""


@dataclass(frozen=True, kw_only=True)
class CatalogueEntry(Generic[T]):
    """A false claim, the true statement beside it, and how to look for a witness."""

    name: str
    claim: str
    truth: str
    source: str
    """Where the thesis has the true statement."""
    cases: Callable[[SearchSpace], SearchStrategy[T]]
    refute: Callable[[T], Exhibit | None]
    """Decides exactly whether a case meets the claim's hypotheses and breaks its conclusion."""
    visible: int = 1
    hidden: int = 1
    """The least sizes at which the claim is false."""
    why: str = "the claim speaks of a hidden unit"
    """Why no other size has a counterexample."""
    only: bool = False
    """Whether more hidden units are impossible too."""
    spare: int = 0
    """Hidden units that a seed adds, where the smallest witnesses are too few for a class."""


def written(vector: Vector) -> str:
    return text(vector[0]) if len(vector) == 1 else f"({', '.join(map(text, vector))})"


def differing(models: dict[str, Representation], *why: str) -> Exhibit | None:
    """The witness that two models, which a claim takes for the same A-NDS, are not."""
    verdict = equivalent(*models.values())
    if verdict.status != "refuted":
        return None
    explanation = (*why, "They are not the same A-NDS.", *verdict.lines())
    return Exhibit(models=models, explanation=explanation, verdicts=(verdict,))
