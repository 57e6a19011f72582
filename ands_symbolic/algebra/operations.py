"""The four operations of section 5.2, each of which removes one hidden unit."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..exact.codes import Code, codes
from ..exact.decide import vanishes
from ..exact.pacing import paced
from ..exact.real import Scalar
from ..exact.sparse import Sparse
from ..exact.vectors import (
    Vector,
    added,
    as_key,
    negated,
    nonzeros,
    scaled,
    stored,
    unit_vector,
    vector_sum,
)
from ..model.representation import Representation
from ..model.result import Json
from ..runtime.errors import BadInput


class Operation(NamedTuple):
    """Operation ``number`` on hidden unit ``unit``, counted from 1.

    Operations 3 and 4 find a_unit = rho·e_target and a_unit = rho·a_target. In a list of steps,
    units keep the numbers that they had at the start.
    """

    number: int
    unit: int
    target: int = 0
    rho: int = 1

    def __str__(self) -> str:
        minus = "-" if self.rho < 0 else ""
        k, target = self.unit, self.target
        return (
            f"operation {self.number}: hidden unit {k} "
            + (
                "sends nothing to the visible units, so it goes",
                "is constant, so it joins the bias",
                f"has a_{k} = {minus}e_{target}, so it joins visible unit {target}",
                f"has a_{k} = {minus}a_{target}, so it joins hidden unit {target}",
            )[self.number - 1]
        )

    def to_json(self) -> Json:
        into = {"into": self.target, "rho": self.rho} if self.number > 2 else {}
        return {"operation": self.number, "unit": self.unit, **into}

    def equations(self, mu: Representation) -> Iterable[Scalar]:
        """The values that must all be 0 for this operation to apply."""
        a = mu.a[self.unit - 1]
        if self.number <= 2:
            return stored(mu.w[mu.n + self.unit] if self.number == 1 else a[1:])
        other = mu.a[self.target - 1] if self.number == 4 else unit_vector(mu.n, self.target)
        if isinstance(a, Sparse):
            return stored(added(a, other, -self.rho))
        return map(operator.sub if self.rho > 0 else operator.add, a, other)


def candidates(mu: Representation, unit: int, others: Iterable[int]) -> Iterator[Operation]:
    """Every operation that might remove this unit, merging it into one of ``others`` or not."""
    yield Operation(1, unit)
    yield Operation(2, unit)
    for number, targets in ((3, range(1, mu.n + 1)), (4, others)):
        for target in targets:
            yield Operation(number, unit, target, 1)
            yield Operation(number, unit, target, -1)


def applicable(mu: Representation) -> list[Operation]:
    """Every operation that applies now. It compares all pairs, so it is for small models."""
    return [
        operation
        for unit in range(1, mu.r + 1)
        for operation in candidates(mu, unit, range(1, unit))
        if all(map(vanishes, operation.equations(mu)))
    ]


def apply(mu: Representation, operation: Operation) -> Representation:
    """The model after one operation, which must apply. Later units move up by one.

    >>> apply(Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]]), Operation(4, 2, 1, -1))
    Representation([[5, 1, -1]], [[-1, 2]], tau=1)
    """
    unit, others = operation.unit, (k for k in range(1, mu.r + 1) if k != operation.unit)
    possible = 1 <= unit <= mu.r and operation in candidates(mu, unit, others)
    if not possible or not all(map(vanishes, operation.equations(mu))):
        raise BadInput(f"operation {operation.number} does not apply to hidden unit {unit} so")
    return carry_out(mu, [operation])


def carry_out(mu: Representation, steps: Iterable[Operation]) -> Representation:
    """The model after these steps, which the caller knows to apply."""
    work = _Workbench(mu)
    for step in paced(steps, cost=4 * mu.n):
        work.perform(step)
    return work.result()


class _Workbench:
    """A model under reduction, on which one operation costs as much as one unit's weights."""

    def __init__(self, mu: Representation) -> None:
        self.mu, self.n, self.w = mu, mu.n, list(mu.w)
        self.biases = [mu.w[0]]
        self.steps: list[Operation] = []

    def perform(self, step: Operation) -> None:
        self.steps.append(step)
        w = self.w[self.n + step.unit]
        if step.number == 2:
            value = self.mu.g.exact(self.mu.a[step.unit - 1][0])
            self.biases.append(scaled(w, value))
        elif step.number > 2:
            j = step.target + self.n * (step.number == 4)
            self.w[j] = added(self.w[j], w, step.rho)
            if step.rho < 0:
                self.biases += self.mu.g.bias_of_flip(w)

    def result(self) -> Representation:
        if not self.steps:
            return self.mu
        gone = {step.unit for step in self.steps}
        kept = [k for k in range(1, self.mu.r + 1) if k not in gone]
        bias = vector_sum(self.biases)
        w, a, n = self.w, self.mu.a, self.n
        return self.mu.replace(
            w=(bias, *w[1 : n + 1], *[w[n + k] for k in kept]), a=tuple([a[k - 1] for k in kept])
        )


@dataclass(frozen=True)
class Elimination:
    """The outcome of applying operations for as long as one is proved to apply."""

    model: Representation
    steps: tuple[Operation, ...]
    classes: dict[Code, int]
    """For each unit left, in order, its ``sign_class`` and its old number, times the sign."""


def sign_class(code: Code) -> tuple[Code, int]:
    """A key that a row shares with its negative alone, and which of the two this row is."""
    for x in stored(code):
        if x:
            return (as_key(code), 1) if x > 0 else (as_key(negated(code)), -1)
    return as_key(code), 1


def is_dead(w: Vector) -> bool:
    """Whether every weight is proved to be 0."""
    return all(map(vanishes, filter(None, stored(w))))


def visible_unit(key: Code) -> int | None:
    """i, if this key of a ``sign_class`` is the row e_i."""
    match list(islice(nonzeros(key), 2)):
        case [(place, 1)] if place:
            return place
    return None


def eliminate(
    mu: Representation, rows: Sequence[Code] | None = None, *, strict: bool = False
) -> Elimination:
    """One pass over the units, and one more for those whose weights cancelled.

    Every step holds for all values of the parameters. ``rows`` are the codes of A's rows, where the
    caller needs them to match another model's. If ``strict``, the units left without parameters
    are proved to have different rows, or it is ``Undecided``.
    """
    rows = codes(mu.a, strict=strict) if rows is None else rows
    work, n = _Workbench(mu), mu.n
    classes: dict[Code, int] = {}
    for unit, (code, w) in enumerate(paced(zip(rows, mu.outgoing, strict=True), 4 * n), 1):
        if is_dead(w):
            work.perform(Operation(1, unit))
        elif not (code[-1] or any(stored(code[1:]))):
            work.perform(Operation(2, unit))
        else:
            key, side = sign_class(code)
            if not key[0] and (i := visible_unit(key)):
                work.perform(Operation(3, unit, i, side))
            elif (first := classes.setdefault(key, side * unit)) != side * unit:
                work.perform(Operation(4, unit, abs(first), side if first > 0 else -side))
    for unit in sorted({step.target for step in work.steps if step.number == 4}):
        if is_dead(work.w[n + unit]):
            work.perform(Operation(1, unit))
            del classes[sign_class(rows[unit - 1])[0]]
    return Elimination(work.result(), tuple(work.steps), classes)


def renumbered(
    new: Sequence[Operation], earlier: Sequence[Operation], r: int
) -> tuple[Operation, ...]:
    """Steps on what the earlier steps left, in the numbers of the r original units."""
    left = sorted(set(range(r + 1)) - {step.unit for step in earlier})
    return tuple(
        step._replace(
            unit=left[step.unit], target=left[step.target] if step.number == 4 else step.target
        )
        for step in new
    )
