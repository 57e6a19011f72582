"""The networks that claims speak of. A matrix is text: commas part entries, semicolons rows."""

from __future__ import annotations

from dataclasses import dataclass

from ..exact.reading import split_commas
from ..exact.real import parameter
from ..model.pair import Pair
from ..model.representation import Representation
from .notation import COMMA, EQUALS, Shown, block, cells, formula, matrix, vector, words

MU = Shown("μ", r"\mu")
TAU = formula("tau")
_NAMES = {"mu": MU, "mu~": Shown("μ̃", r"\tilde\mu"), "nu": Shown("ν", r"\nu")}


@dataclass(frozen=True)
class WrittenModel:
    """A representation (Wv, A), with g = tanh.

    >>> WrittenModel("5, 1, -1", "-1, 2", "tau").introduced().text
    'μ = ((5 1 -1), (-1 2)) and any τ > 0'
    """

    Wv: str
    A: str = ""
    tau: str = "1"
    name: str = "mu"
    """``mu``, ``mu~`` or ``nu``."""

    def model(self) -> Representation:
        rows = cells(self.Wv)
        letter = "x" if self.A else "u"
        states = [f"{letter}{i}" for i in range(1, len(rows) + 1)] if rows[1:] else [letter]
        return Representation(rows, cells(self.A), self.tau, states=states)

    def is_generic(self) -> bool:
        """Whether tau and all the weights are symbols, no two the same."""
        mu = self.model()
        weights = {x for row in (*mu.w, *mu.a) for x in row}
        symbols = {parameter(name) for name in mu.parameters if name != "tau"}
        count = sum(map(len, (*mu.w, *mu.a)))
        return self.tau == "tau" and weights == symbols and len(weights) == count

    @property
    def letter(self) -> Shown:
        return _NAMES[self.name] if self.A else formula("W")

    def weights(self) -> Shown:
        if not self.A:
            return matrix(self.Wv)
        both = matrix(self.Wv) + COMMA + matrix(self.A)
        return Shown(f"({both.text})", rf"\left({both.latex}\right)")

    def named(self) -> Shown:
        return self.letter + EQUALS + self.weights()

    def leak(self) -> Shown:
        if self.tau == "tau":
            return "any " + Shown("τ > 0", r"\tau \gt 0")
        return TAU + EQUALS + formula(self.tau)

    def introduced(self) -> Shown:
        return self.named() + " and " + self.leak()


@dataclass(frozen=True)
class Started:
    """A pair: the full network W with tau = 1, whose hidden units start at h(x)."""

    W: str
    h: str

    def pair(self) -> Pair:
        pair = Pair(cells(self.W), h=split_commas(self.h))
        pair.require_numbers("a claim about a pair")
        return pair

    def lines(self) -> list[Shown]:
        start = "Take " + TAU + Shown(" = 1, h(x) = ", r"= 1,\ h(x) =") + vector(self.h)
        return [start + words(" and ") + formula("W") + EQUALS + block(self.W)]
