"""The cases into which a certificate splits the values of parameters, and what holds in each.

docs/methods/cases.md has the argument.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..exact.conditions import Condition
from ..exact.decide import is_zero, sign
from ..exact.functions import domain_of, substitute
from ..exact.reading import Reader
from ..exact.real import Scalar, atoms, parameter, parameters
from ..exact.regions import Region, conditions_in, meet, outside
from ..exact.tokens import checked_name
from ..exact.vectors import Matrix, Vector, mapped
from ..exact.writing import brief
from ..model.representation import Representation
from ..model.result import Z3, Json
from ..runtime.budget import spend
from ..runtime.errors import Undecided
from .claim import Rejected, confirm, field
from .models import equal

_ALGEBRAIC = ("parameter", "radical", "root")
"""The kinds of atom that z3 sees exactly."""


class CaseSplit:
    """Cases that are shown to cover all values that the assumptions allow."""

    def __init__(self, certificate: Json, assumptions: Iterable[Condition]) -> None:
        confirm(certificate["verdict"] == "proved", "only a proof has cases")
        self.assumptions, self._used_z3 = tuple(assumptions), False
        self.cases = [CheckedCase.read(self, entry) for entry in field(certificate, "cases", list)]
        uncovered = outside(*(case.region for case in self.cases))
        self.confirm_empty(uncovered, "its cases miss some values of the parameters")

    @property
    def rests_on(self) -> tuple[str, ...]:
        return (Z3,) * self._used_z3

    def confirm_empty(self, region: Region, otherwise: str) -> None:
        """That no values in the region satisfy the assumptions."""
        spend()
        if region is False:
            return
        from ..exact.solver import candidates

        parts = [*self.assumptions, region]
        if next(candidates([], parts, []), None) is None:
            self._used_z3 = True
            return
        if all(_is_algebraic(c.value) for part in parts for c in conditions_in(part)):
            raise Rejected(otherwise)
        raise Undecided(f"z3 knows too little of tanh, exp and log to rule out that {otherwise}")


@dataclass(frozen=True, eq=False)
class CheckedCase:
    split: CaseSplit
    entry: Json
    values: dict[str, Scalar]
    zero: Vector
    unless: Matrix

    @classmethod
    def read(cls, split: CaseSplit, entry: Any) -> CheckedCase:
        reader, written = Reader(), field(entry, "values", dict)
        values = {checked_name(name): reader.scalar(x, "a case") for name, x in written.items()}
        lists = field(entry, "zero", list), *field(entry, "unless", list)
        zero, *unless = (reader.vector(xs, "a case") for xs in lists)
        return cls(split, entry, values, zero, tuple(unless))

    @property
    def region(self) -> Region:
        own = [parameter(name) - x for name, x in self.values.items()]
        return meet([_all_zero([*own, *self.zero]), outside(*map(_all_zero, self.unless))])

    def __str__(self) -> str:
        own = [f"{name} = {brief(x)}" for name, x in self.values.items()]
        own += [str(Condition(x, "==")) for x in self.zero]
        others = (" and ".join(str(Condition(x, "==")) for x in xs) for xs in self.unless)
        return " and ".join([*own, *(f"not ({x})" for x in others)]) or "always"

    def matrix(self, rows: Matrix) -> Matrix:
        """With the values of this case put in."""
        return tuple(mapped(lambda x: substitute(x, self.values), row) for row in rows)

    def model(self, mu: Representation) -> Representation:
        return mu.replace(linear=self.matrix(mu.linear), w=self.matrix(mu.w), a=self.matrix(mu.a))

    def confirm_always(self, fact: Region, otherwise: str) -> None:
        self.split.confirm_empty(meet([self.region, outside(fact)]), otherwise)

    def equal(self, xs: Vector, ys: Vector) -> bool:
        """Whether they are equal throughout this case. A failure may raise ``Rejected``."""
        if len(xs) != len(ys):
            return False
        gaps = [x - y for x, y in zip(xs, ys, strict=True) if not equal((x,), (y,))]
        self.confirm_always(_all_zero(gaps), "an equation that it needs fails in a case")
        return True

    def confirm_nonzero(self, xs: Sequence[Scalar], otherwise: str) -> None:
        """That these are nowhere all 0."""
        known = self.split.assumptions
        for x in filter(None, xs):
            if not parameters(x) and not is_zero(x):
                return
            if any(Condition(y, "!=").is_among(known) for y in (x, -x)):
                return
        # Without their domains the region is only larger, and so no easier to rule out.
        zeros = meet(Condition(x, "==") for x in xs if parameters(x))
        self.confirm_always(outside(zeros), otherwise)

    def confirm_before(self, xs: Vector, ys: Vector, otherwise: str) -> None:
        """The strict lexicographic order of section 5.1."""
        gaps = [y - x for x, y in zip(xs, ys, strict=True) if not equal((x,), (y,))]
        not_before: Region = True
        for gap in reversed(gaps):
            if parameters(gap):
                tied = meet([Condition(gap, "=="), not_before])
                not_before = outside(outside(Condition(-gap, ">"), tied))
            else:
                not_before = sign(gap) < 0
        self.confirm_always(outside(not_before), otherwise)

    def confirm_distinct(self, rows: Matrix) -> None:
        """That no affine function is constant, and no two agree up to sign."""
        for k, row in enumerate(rows):
            self.confirm_nonzero(row[1:], "one of the affine functions is constant in a case")
            for other in rows[:k]:
                spend()
                for side in (1, -1):
                    gaps = [x - side * y for x, y in zip(row, other, strict=True)]
                    self.confirm_nonzero(gaps, "two affine functions agree up to sign in a case")


def _all_zero(xs: Iterable[Scalar]) -> Region:
    """Where each is defined, and is 0."""
    return meet(
        c
        for x in xs
        for c in ((Condition(x, "=="), *domain_of(x)) if parameters(x) else (is_zero(x),))
    )


def _is_algebraic(x: Scalar) -> bool:
    return all(
        atom.kind in _ALGEBRAIC and (atom.kind != "radical" or _is_algebraic(atom.arg))
        for atom in atoms(x)
    )
