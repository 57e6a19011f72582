"""Claims about representations: their matrices, fields and minimality (chapter 4)."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from ..algebra.equivalence import equivalent
from ..algebra.irreducibility import minimal
from ..algebra.membership import member
from ..algebra.orbits import minimal_models
from ..algebra.reduction import reduce
from ..checker.claim import confirm
from ..exact.real import ONE, Real, dot, parameter
from ..model.pair import Pair
from ..model.representation import Representation
from .audit import Audit, Kind
from .notation import EQUALS, Shown, block, cells, equation, indented, joined, vector, words
from .reals import (
    Assuming,
    Comparison,
    confirm_equal,
    derived,
    described,
    meet,
    outside,
    refuse_any,
)
from .subjects import WrittenModel


@dataclass(frozen=True)
class FullMatrix(Kind):
    """Equation (3.8) completes the representation to this W.

    >>> mu = WrittenModel("5, 1, -1", "-1, 2", "tau")
    >>> FullMatrix(mu, "5, 1, -1; 10 - 1/tau, 2, 2").check().detail
    'entry 3 of row 2 of W is -2, not 2'
    """

    network: WrittenModel
    W: str

    def lines(self) -> list[Shown]:
        return ["For " + self.network.introduced() + ", the full matrix is" + block(self.W)]

    def decide(self, audit: Audit) -> str:
        mu = self.network.model()
        scope, rows = Assuming(audit, mu.assumptions), mu.lifted_rows()
        printed = [scope.values(row) for row in self.W.split(";")]
        confirm(len(printed) == len(rows), f"W has {len(rows)} rows")
        for i, (found, row) in enumerate(zip(rows, printed, strict=True), 1):
            confirm_equal(found, row, f"row {i} of W")
        audit.certify(member(Pair(cells(self.W), mu.a, self.network.tau), timeout=None))
        return f"all {len(rows) * len(rows[0])} entries agree"


@dataclass(frozen=True)
class HiddenMap(Kind):
    """The affine map h_A, written out."""

    network: WrittenModel
    h: str

    def lines(self) -> list[Shown]:
        start = "The hidden units of " + self.network.named() + " start at"
        return [start, indented(Shown("h(x)", "h(x)") + EQUALS + vector(self.h))]

    def decide(self, audit: Audit) -> str:
        mu = self.network.model()
        x = (ONE, *map(parameter, mu.states))
        confirm_equal([dot(a, x) for a in mu.a], Assuming(audit).values(self.h), "h")
        return "the entries agree for every x"


@dataclass(frozen=True)
class HasField(Kind):
    """The vector field (4.1), one right side for each state."""

    network: WrittenModel
    sides: tuple[str, ...]

    def lines(self) -> list[Shown]:
        states = self.network.model().states
        start = "For " + self.network.introduced() + ", the dynamics are"
        return [start, *map(indented, map(equation, states, self.sides))]

    def decide(self, audit: Audit) -> str:
        confirm_field(self.network.model(), self.sides, audit)
        return "the difference cancels identically"


def confirm_field(mu: Representation, sides: tuple[str, ...], audit: Audit) -> None:
    scope = Assuming(audit, mu.assumptions)
    confirm_equal(mu.field(), list(map(scope.value, sides)), "the field")


@dataclass(frozen=True)
class SameSystem(Kind):
    """Two different representations give one A-NDS."""

    first: WrittenModel
    second: WrittenModel

    def lines(self) -> list[Shown]:
        leaks = joined(dict.fromkeys([self.first.leak(), self.second.leak()]))
        return [
            self.first.named() + " and",
            self.second.named() + " differ,",
            "yet for " + leaks + " they give the same A-NDS",
        ]

    def decide(self, audit: Audit) -> str:
        mu, nu = self.first.model(), self.second.model()
        confirm(always_differ(mu, nu), "the two representations are not shown to differ")
        audit.certify(equivalent(mu, nu, timeout=None))
        return "they reduce to one canonical form"


def always_differ(mu: Representation, nu: Representation) -> bool:
    """Whether their sizes differ, or some two entries by a rational other than 0."""
    if (mu.n, mu.r) != (nu.n, nu.r):
        return True
    entries = (itertools.chain(*model.w, *model.a) for model in (mu, nu))
    gaps = (x - y for x, y in zip(*entries, strict=True))
    return any(not isinstance(gap, Real) and gap != 0 for gap in gaps)


@dataclass(frozen=True)
class Irreducible(Kind):
    """Conditions A-D hold, or they do not."""

    network: WrittenModel
    holds: bool = True

    def lines(self) -> list[Shown]:
        return [self.network.named() + (" is irreducible" if self.holds else " is reducible")]

    def decide(self, audit: Audit) -> str:
        answer = minimal(self.network.model(), timeout=None)
        audit.certify(answer, "proved" if self.holds else "refuted")
        if self.holds:
            return "conditions A-D hold"
        if answer.model.parameters:
            confirm(not derived(answer, audit), "it is irreducible for some values")
        return "; ".join(map(str, answer.violations))


@dataclass(frozen=True)
class IrreducibleSet(Kind):
    """The weights at which a representation is irreducible, derived and then compared."""

    network: WrittenModel
    conditions: tuple[Comparison, ...]

    def lines(self) -> list[Shown]:
        rows = [self.conditions[k : k + 2] for k in range(0, len(self.conditions), 2)]
        return [
            self.network.named(),
            words("is irreducible exactly when all of these hold:"),
            *(indented(joined(c.shown() for c in row)) for row in rows),
        ]

    def decide(self, audit: Audit) -> str:
        answer = minimal(self.network.model(), timeout=None)
        found, printed = derived(answer, audit), described(self.conditions, audit)
        refuse_any(meet(found, outside(printed)), audit, "the set misses an irreducible point")
        refuse_any(meet(printed, outside(found)), audit, "the set holds a reducible point")
        audit.all_weights = self.network.is_generic()
        return f"conditions A-D give the set [{answer.holds_when}], and each set holds the other"


@dataclass(frozen=True)
class MinimalSet(Kind):
    """These are all the minimal representations of a network's A-NDS, each once."""

    network: WrittenModel
    members: tuple[WrittenModel, ...]

    def lines(self) -> list[Shown]:
        return [
            "For " + self.network.introduced() + ",",
            words(f"the minimal representations of its A-NDS are these {len(self.members)}:"),
            *(indented(other.weights()) for other in self.members),
        ]

    def decide(self, audit: Audit) -> str:
        mu, printed = self.network.model(), [other.model() for other in self.members]
        audit.certify(reduce(mu, timeout=None))
        for nu in printed:
            audit.certify(equivalent(mu, nu, timeout=None))
            audit.certify(minimal(nu, timeout=None))
        distinct = itertools.starmap(always_differ, itertools.combinations(printed, 2))
        confirm(all(distinct), "a representation is listed twice")
        for nu in minimal_models(mu, timeout=None):
            confirm(nu in printed, f"{nu!r} is missing")
        audit.rests_on.append("Proposition 4.4")
        return "each is minimal and gives this A-NDS, and the orbit (4.5) holds no other"
