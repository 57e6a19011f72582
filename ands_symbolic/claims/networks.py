"""``networks(n, r)``: all representations of these sizes, with g = tanh and any tau > 0.

A claim about all of them is proved only with a letter for each weight. A search can refute it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..exact.real import Scalar, parameter
from ..exact.syntax import Node
from ..model.representation import Representation
from ..runtime.budget import current
from ..runtime.errors import BadInput
from .findings import value_text
from .quantifiers import Universal
from .terms import letters_of
from .truth import Truth

MAX_UNITS = 12
_SYMBOLIC_SHARE, _SEARCH_SHARE = 2 / 3, 9 / 10
"""Of the time, for whichever of the two goes first."""


@dataclass(frozen=True)
class Networks:
    n: int
    r: int

    def __post_init__(self) -> None:
        if self.n < 1 or self.r < 0 or self.n + self.r > MAX_UNITS:
            raise BadInput(f"networks needs n >= 1, r >= 0, and at most {MAX_UNITS} units in all")

    def decide(self, claim: Universal) -> Truth:
        if any(any(letters_of(bound.value)) for bound in claim.scope.names.values()):
            return self._with_letters(claim)  # no network refutes it while other letters are open
        if _is_algebraic(claim.tree):
            with current().share(_SYMBOLIC_SHARE).enforced():
                general = self._with_letters(claim)
            if general.status == "refuted":
                from .searching import shrunk

                return shrunk(claim, general)
            if general.status == "proved":
                return general
            searched = self._searched(claim)
        else:
            with current().share(_SEARCH_SHARE).enforced():
                searched = self._searched(claim)
            if searched.status == "refuted":
                return searched
            general = self._with_letters(claim)
        if general.status != "unknown":
            return general
        if searched.status != "unknown":
            return searched
        reason = f"{searched.reason}; with symbolic weights, {general.reason}"
        return replace(searched, reason=reason)

    def _with_letters(self, claim: Universal) -> Truth:
        def symbols(stem: str, rows: int, columns: int) -> list[list[Scalar]]:
            names = ([f"{stem}{i}_{j}" for j in range(columns)] for i in range(1, rows + 1))
            return [[parameter(claim.scope.run.fresh(x)) for x in row] for row in names]

        Wv, A = symbols("w", self.n, 1 + self.n + self.r), symbols("a", self.r, 1 + self.n)
        model = Representation(Wv, A, parameter(claim.scope.run.fresh("tau")))
        found = claim.for_all(model)
        # Its equations say no more than its sizes do.
        reason = found.reason.replace(f"at {claim.name} = {value_text(model, {})}, ", "")
        return replace(found, reason=reason)

    def _searched(self, claim: Universal) -> Truth:
        from .searching import searched  # it imports hypothesis and SciPy

        return searched(claim, self.n, self.r)


def _is_algebraic(tree: Node) -> bool:
    """Whether each question that is asked of a bound name can be answered with letters."""
    calls = (node for node in tree.walk() if node.op == "call" and not node.value.symbolic)
    return not any(part.op == "name" for call in calls for part in call.walk())
