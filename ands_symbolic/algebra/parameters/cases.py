"""A case: the parameter values at which some equations hold, kept solved as far as possible."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ...exact.conditions import Condition
from ...exact.functions import substitute
from ...exact.pacing import paced
from ...exact.real import Real, Scalar, parameters
from ...exact.vectors import Matrix, mapped, stored
from ...model.parameters import open_conditions
from ...model.representation import Representation
from ...runtime.errors import BadInput
from ...runtime.lazy import cached_property
from .equations import Alternative, alternatives, residual


@dataclass(frozen=True)
class Case:
    """Each name in ``solved`` has its value, each of ``equations`` is 0, and ``domain`` holds.

    No solved name occurs in a value, an equation or the domain.
    """

    solved: frozenset[tuple[str, Scalar]] = frozenset()
    equations: frozenset[Scalar] = frozenset()
    domain: frozenset[Condition] = frozenset()

    @classmethod
    def all_of(cls, assumptions: Iterable[Condition]) -> list[Case]:
        """Cases that together are exactly where the assumptions hold."""
        assumptions = list(assumptions)
        start = cls(domain=frozenset(c for c in assumptions if c.relation != "=="))
        return start.where_zero(c.value for c in assumptions if c.relation == "==")

    @cached_property
    def values(self) -> dict[str, Scalar]:
        return dict(self.solved)

    @cached_property
    def own(self) -> tuple[Alternative, ...]:
        """The equations that make this case, in a fixed order."""
        unsolved = (Alternative(None, x) for x in sorted(self.equations, key=repr))
        return (*(Alternative(name, self.values[name]) for name in sorted(self.values)), *unsolved)

    @cached_property
    def residuals(self) -> tuple[Scalar, ...]:
        return tuple(map(residual, self.own))

    def value(self, x: Scalar) -> Scalar:
        """x with the solved names replaced; ``BadInput`` if x is undefined throughout this case."""
        if not isinstance(x, Real) or parameters(x).isdisjoint(self.values):
            return x
        return substitute(x, self.values)

    def matrix(self, rows: Matrix) -> Matrix:
        some = paced(rows, cost=4 * len(rows[0]) if rows else 1)
        return tuple(
            mapped(self.value, row) if Real in map(type, stored(row)) else row for row in some
        )

    def model(self, mu: Representation) -> Representation:
        unsolved = (Condition(x, "==") for x in self.equations)
        return mu.replace(
            linear=self.matrix(mu.linear),
            w=self.matrix(mu.w),
            a=self.matrix(mu.a),
            assumptions=sorted([*self.domain, *unsolved], key=repr),
        )

    def where_zero(self, values: Iterable[Scalar]) -> list[Case]:
        """Cases that together are exactly the part of this one where all the values are 0."""
        varying = []
        for x in values:
            if isinstance(x, Real):
                varying.append(x)
            elif x:
                return []
        cases = [self]
        for x in varying:
            cases = list(dict.fromkeys(part for case in cases for part in case._where_zero(x)))
        return cases

    def _where_zero(self, x: Scalar) -> list[Case]:
        try:
            x = self.value(x)
        except BadInput:
            return []
        options = alternatives(x)
        if options is None or any(not name and value in self.equations for name, value in options):
            return [self]
        return [case for option in options for case in self._with(option)]

    def _with(self, option: Alternative) -> list[Case]:
        if option.name is None:
            return [Case(self.solved, self.equations | {option.value}, self.domain)]
        step = Case(frozenset([(option.name, option.value)]))
        try:
            solved = step.solved | {(name, step.value(x)) for name, x in self.solved}
            domain = open_conditions(
                Condition(step.value(c.value), c.relation) for c in self.domain
            )
        except BadInput:  # the new value lies outside the domain
            return []
        return Case(solved, frozenset(), frozenset(domain)).where_zero(
            sorted(self.equations, key=repr)
        )
