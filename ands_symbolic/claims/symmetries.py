"""Claims about the group G_r^n (section 4.2)."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import TypeAlias

from ..algebra.equivalence import equivalent
from ..algebra.group import Symmetry
from ..checker.claim import confirm
from ..model.representation import Representation
from .audit import Audit, Kind
from .notation import EQUALS, Shown, counted, indented, joined, words
from .reals import confirm_equal
from .subjects import WrittenModel

Word: TypeAlias = tuple[int, ...]
"""A composition, whose last factor acts first. k stands for θ_k, and ``SWAP`` for σ̃."""
SWAP = 0
"""σ̃, where σ exchanges the hidden units 1 and 2."""

_SIGMA = Shown("σ", r"\sigma") + " exchanges 1 and 2"


def _shown(word: Word) -> Shown:
    factors = (
        Shown("σ̃", r"\tilde\sigma") if k == SWAP else Shown(f"θ_{k}", rf"\theta_{{{k}}}")
        for k in word
    )
    return joined(factors, Shown("∘", r"\circ")) if word else words("id")


def _applied(word: Word, mu: Representation) -> Representation:
    for k in reversed(word):
        confirm(k != SWAP or mu.r >= 2, "σ needs two hidden units")
        mu = (Symmetry.transposition(mu.r, 1, 2) if k == SWAP else Symmetry.theta(mu.r, k))(mu)
    return mu


@dataclass(frozen=True)
class Sends(Kind):
    """A composition of generators sends one representation to another of the same A-NDS."""

    word: Word
    network: WrittenModel
    image: WrittenModel

    def lines(self) -> list[Shown]:
        swap = " (" + _SIGMA + ")" if SWAP in self.word else ""
        return [
            _shown(self.word) + swap + " sends",
            indented(self.network.weights()) + " to",
            indented(self.image.weights()) + ", which gives the same A-NDS",
        ]

    def decide(self, audit: Audit) -> str:
        mu, printed = self.network.model(), self.image.model()
        found = _applied(self.word, mu)
        for what, left, right in (("Wv", found.rows, printed.rows), ("A", found.a, printed.a)):
            confirm_equal([*itertools.chain(*left)], [*itertools.chain(*right)], what)
        audit.certify(equivalent(mu, printed, timeout=None))
        audit.all_weights = self.network.is_generic()
        return "every entry agrees"


@dataclass(frozen=True)
class _AboutGroup(Kind):
    """An element is known by what it does to a representation whose weights are all symbols."""

    n: int
    r: int

    @property
    def name(self) -> Shown:
        return Shown(f"G_{self.r}^{self.n}", rf"\mathcal{{G}}_{{{self.r}}}^{{{self.n}}}")

    def generic(self) -> Representation:
        Wv = [[f"w{i}_{j}" for j in range(1 + self.n + self.r)] for i in range(self.n)]
        return Representation(Wv, [[f"a{k}_{j}" for j in range(1 + self.n)] for k in range(self.r)])

    def generators(self) -> list[Symmetry]:
        """Those of the definition: every θ_k, and every σ̃."""
        units = range(1, self.r + 1)
        relabellings = map(Symmetry, itertools.permutations(units))
        return [*(Symmetry.theta(self.r, k) for k in units), *relabellings]


@dataclass(frozen=True)
class GroupIs(_AboutGroup):
    """The elements of the group, each once."""

    elements: tuple[Word, ...]

    def lines(self) -> list[Shown]:
        listing = Shown("{", r"\{") + joined(map(_shown, self.elements)) + Shown("}", r"\}")
        line = self.name + EQUALS + listing
        return [line + ",", "where " + _SIGMA] if self.r > 1 else [line]

    def decide(self, audit: Audit) -> str:
        mu = self.generic()
        images = [_applied(word, mu) for word in self.elements]
        known = {(nu.w, nu.a) for nu in images}
        confirm(len(known) == len(images), "an element is listed twice")
        confirm((mu.w, mu.a) in known, "the identity is missing")
        for gamma, nu in itertools.product(self.generators(), images):
            moved = gamma(nu)
            confirm((moved.w, moved.a) in known, f"the list is not closed under {gamma}")
        audit.all_weights = True
        return (
            f"on symbolic weights these are {counted(len(known), 'different map')}, and no "
            "generator leads out of the list"
        )


@dataclass(frozen=True)
class Commutative(_AboutGroup):
    """The group is commutative, or it is not."""

    holds: bool

    def lines(self) -> list[Shown]:
        return [self.name + (" is commutative" if self.holds else " is not commutative")]

    def decide(self, audit: Audit) -> str:
        mu, pairs = self.generic(), itertools.combinations(self.generators(), 2)
        apart = [(g, h) for g, h in pairs if g(h(mu)).a != h(g(mu)).a or g(h(mu)).w != h(g(mu)).w]
        found = "{} and {} do not commute".format(*apart[0]) if apart else "its generators commute"
        confirm(self.holds == (not apart), found)
        audit.all_weights = True
        return f"on symbolic weights, {found}"
