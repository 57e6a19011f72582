"""``networks(n, r)``: all representations of these sizes, with g = tanh and any tau > 0."""

from __future__ import annotations

from dataclasses import dataclass

from ..exact.real import Scalar, parameter
from ..model.representation import Representation
from ..runtime.errors import BadInput
from .quantifiers import Universal
from .truth import Truth

MAX_UNITS = 12


@dataclass(frozen=True)
class Networks:
    n: int
    r: int

    def __post_init__(self) -> None:
        if self.n < 1 or self.r < 0 or self.n + self.r > MAX_UNITS:
            raise BadInput(f"networks needs n >= 1, r >= 0, and at most {MAX_UNITS} units in all")

    def decide(self, claim: Universal) -> Truth:
        def symbols(stem: str, rows: int, columns: int) -> list[list[Scalar]]:
            names = ([f"{stem}{i}_{j}" for j in range(columns)] for i in range(1, rows + 1))
            return [[parameter(claim.scope.run.fresh(x)) for x in row] for row in names]

        Wv, A = symbols("w", self.n, 1 + self.n + self.r), symbols("a", self.r, 1 + self.n)
        return claim.for_all(Representation(Wv, A, parameter(claim.scope.run.fresh("tau"))))
