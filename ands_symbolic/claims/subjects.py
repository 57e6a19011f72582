"""The networks that claims speak of. A matrix is text: commas part entries, semicolons rows."""

from __future__ import annotations

from dataclasses import dataclass

from ..exact.real import parameter
from ..exact.tokens import split_commas
from ..formats.files import loads
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.system import SmoothSystem
from .notation import (
    COMMA,
    EQUALS,
    Shown,
    block,
    bracketed,
    cells,
    equation,
    formula,
    letter,
    matrix,
    vector,
    words,
)

TAU = formula("tau")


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
    """What claims call it."""

    def model(self) -> Representation:
        rows = cells(self.Wv)
        stem = "x" if self.A else "u"
        states = [f"{stem}{i}" for i in range(1, len(rows) + 1)] if rows[1:] else [stem]
        return Representation(rows, cells(self.A), self.tau, states=states)

    def is_generic(self) -> bool:
        """Whether tau and all the weights are symbols, no two the same."""
        mu = self.model()
        weights = {x for row in (*mu.w, *mu.a) for x in row}
        symbols = {parameter(name) for name in mu.parameters if name != "tau"}
        count = sum(map(len, (*mu.w, *mu.a)))
        return self.tau == "tau" and weights == symbols and len(weights) == count

    def weights(self) -> Shown:
        if not self.A:
            return matrix(self.Wv)
        return bracketed(matrix(self.Wv) + COMMA + matrix(self.A))

    def named(self) -> Shown:
        return letter(self.name) + EQUALS + self.weights()

    def leak(self) -> Shown:
        if self.tau == "tau":
            return "any " + Shown("τ > 0", r"\tau \gt 0")
        return TAU + EQUALS + formula(self.tau)

    def introduced(self) -> Shown:
        return self.named() + " and " + self.leak()

    def lines(self) -> list[Shown]:
        return ["Take " + self.introduced() + "."]


@dataclass(frozen=True)
class Started:
    """A pair: the full network W with tau = 1, whose hidden units start at h(x)."""

    W: str
    h: str
    name: str = "P"

    def model(self) -> Pair:
        pair = Pair(cells(self.W), h=split_commas(self.h))
        pair.require_numbers("a claim about a pair")
        return pair

    def lines(self) -> list[Shown]:
        start = (
            "Take the pair "
            + letter(self.name)
            + " with "
            + TAU
            + Shown(" = 1, h(x) = ", r"= 1,\ h(x) =")
            + vector(self.h)
        )
        return [start + words(" and ") + formula("W") + EQUALS + block(self.W)]


@dataclass(frozen=True)
class WrittenSystem:
    """One equation, u' = ``side``, which need not be a network's."""

    side: str
    name: str = "S"

    def model(self) -> Representation | Pair | SmoothSystem:
        return loads(f"u' = {self.side}")

    def lines(self) -> list[Shown]:
        return ["Take the system " + letter(self.name) + ": " + equation("u", self.side) + "."]
