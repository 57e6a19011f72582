"""The difference of two fields: the term that is left, and a point where it shows."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from flint import arb
from gmpy2 import mpq

from ..exact.balls import ball_sign, enclose, precision, to_mpq
from ..exact.decide import vanishes
from ..exact.enclosure import Enclosure
from ..exact.limits import FINE_BITS, QUICK_BITS, SATURATED
from ..exact.pacing import paced
from ..exact.real import HALF, ONE, ZERO, Scalar, dot, total
from ..exact.sums import tanh_sum
from ..exact.vectors import (
    Matrix,
    Vector,
    added,
    as_key,
    negated,
    nonzeros,
    stored_in,
    unit_vector,
    zeros,
)
from ..exact.writing import brief, text
from ..model.display import affine
from ..model.representation import Representation
from ..model.result import InSymPy, Json
from ..runtime.budget import spend
from ..runtime.errors import Undecided
from .operations import Operation, candidates, carry_out, eliminate, renumbered
from .parameters.cases import Case
from .parameters.space import Space, parameters_in_rows

_MOST_TERMS_TRIED = 4
"""The first term that is left nearly always shows at one of its points; the rest are spares."""

_GRIDS = (3, 10, 1000)
"""The denominators of random points: short ones first, and then one that is hardly special."""
_MOST_EXPONENT = 100_000
"""A weight beyond 2 to this power, or its inverse, would need a point too long to write."""
_STEPS_PER_UNIT = 32
"""A point is rounded so that a unit's argument is within 1/32 of the level wanted."""


@dataclass(frozen=True)
class Witness:
    """In the equation of ``state``, the first field minus the second is ``gap`` at ``point``."""

    state: str
    component: int
    """The number of that equation, from 1."""
    term: str
    """A term whose coefficient differs; ``1`` is the bias."""
    _excess: Scalar
    """Its coefficient in the first field minus that in the second."""
    _point: Vector
    gap: Enclosure

    excess = InSymPy()
    point = InSymPy()

    def to_json(self) -> Json:
        return {
            "state": self.state,
            "component": self.component,
            "term": self.term,
            "excess": text(self._excess),
            "point": list(map(text, self._point)),
            "gap": self.gap.to_json(25),
        }

    def lines(self) -> list[str]:
        term = "the bias" if self.term == "1" else f"the coefficient of {self.term:.300}"
        point = ", ".join(map(brief, self._point))
        return [
            f"  In {self.state}', {term} differs by {brief(self._excess)} (first minus second).",
            f"  At the point ({point:.300}), {self.state}' differs by {self.gap.text(12)}.",
        ]


def difference(first: Representation, second: Representation) -> Representation:
    """A model whose field is the first minus the second. Both have the same n and g."""

    def minus(left: Matrix, right: Matrix) -> Matrix:
        rows = paced(zip(left, right, strict=True), cost=4 * first.n)
        return tuple(nothing if x == y else added(x, y, -1) for x, y in rows)

    nothing = zeros(first.n)
    start = first.n + 1
    return first.replace(
        linear=minus(first.linear, second.linear),
        w=minus(first.w[:start], second.w[:start])
        + first.outgoing
        + tuple(map(negated, paced(second.outgoing, cost=first.n))),
        a=first.a + second.a,
        assumptions=first.assumptions + second.assumptions,
    )


def mixed_difference(first: Representation, second: Representation) -> list[Representation]:
    """For two activations: a model in each, whose fields add up to the first minus the second."""
    nothing = zeros(first.n)
    affine_part = second.replace(w=(second.w[0], *[nothing] * first.n), a=())
    units = second.replace(linear=(nothing,) * first.n, w=(nothing, *map(negated, second.w[1:])))
    return [eliminate(gap).model for gap in (difference(first, affine_part), units)]


def lacking_theorem(gaps: Sequence[Representation]) -> str:
    """Why these fields might add up to 0 though no operation shows it; "" if they cannot."""
    reasons = (gap.g.lacks_independence("telling all such fields apart") for gap in gaps)
    mixed = "no theorem relates the units of these two activations" if gaps[1:] else ""
    return next(filter(None, reasons), mixed)


def find_witness(*gaps: Representation) -> Witness:
    """For a reduced difference without parameters, which is the sum of these models' fields.

    The ball decides; the term only explains.
    """
    failed = "found no point where the fields differ, and no proof that they are equal"
    doubt = Undecided("; ".join(filter(None, [failed, lacking_theorem(gaps)])))
    states = gaps[0].states
    for i, term, excess, row in chain(*(islice(_terms(gap), _MOST_TERMS_TRIED) for gap in gaps)):
        for point in _points(len(states), row):
            constants, terms = zip(*(gap.tanh_terms(i, point) for gap in gaps), strict=True)
            try:
                ball = tanh_sum(total(constants), chain(*terms))
            except Undecided as error:
                doubt = doubt if lacking_theorem(gaps) else error
                spend()
                continue
            if ball_sign(ball):
                return Witness(states[i], i + 1, term, excess, point, Enclosure.of(ball))
    raise doubt


def _terms(gap: Representation) -> Iterator[tuple[int, str, Scalar, Vector | None]]:
    """The terms not proved 0: equation, name, coefficient, and the row of a unit."""
    for i, row in enumerate(paced(gap.linear, cost=gap.n)):
        for j, c in nonzeros(row):
            if not vanishes(c):
                yield i, gap.states[j], c, None
    rows = chain((unit_vector(gap.n, j) for j in range(1, gap.n + 1)), gap.a, [None])
    for w, a in paced(zip((*gap.w[1:], gap.w[0]), rows, strict=True), cost=gap.n):
        for i, c in nonzeros(w):
            if not vanishes(c):
                yield i, f"{gap.g.function}({affine(a, gap.states)})" if a else "1", c, a
                break


def _points(n: int, row: Vector | None) -> Iterator[Vector]:
    """Simple points first; for a unit that is saturated there, one where it is not."""
    ones = (ONE,) * n
    if row is not None:
        with precision(QUICK_BITS):
            saturated = abs(enclose(dot(row, (ONE, *ones)))) > SATURATED
        if saturated and (near := point_where(row, HALF, ones)):
            yield near
    yield (ZERO,) * n
    yield ones
    rng = random.Random(0)
    for size in _GRIDS:
        yield tuple(mpq(rng.randint(1, 2 * size), size) * rng.choice((1, -1)) for _ in range(n))


def point_where(row: Vector, level: Scalar, start: Vector) -> Vector | None:
    """A rational point, ``start`` but for one coordinate, where the row is close to ``level``."""
    with precision(QUICK_BITS):
        sizes = [abs(enclose(x)) for x in row]
        j = max(range(1, len(row)), key=lambda j: sizes[j].mid())
        largest = arb(2) ** _MOST_EXPONENT
        if not (sizes[j] > 1 / largest and all(x < largest for x in sizes)):
            return None
        bits = max(0, *(int(to_mpq(x)).bit_length() for x in sizes))
    offset = level - dot(row, (ONE, *start))
    with precision(FINE_BITS + 2 * bits):
        shift = enclose(offset) / enclose(row[j]) * (_STEPS_PER_UNIT << bits)
        if not shift.is_finite():
            return None
        moved = start[j - 1] + mpq(to_mpq(shift) // 1, _STEPS_PER_UNIT << bits)
    return (*start[: j - 1], moved, *start[j:])


def vanishing(
    gap: Representation, case: Case, space: Space
) -> Iterator[tuple[Case, tuple[Operation, ...]]]:
    """Parts of the case that together are exactly where the field of ``gap`` is 0, each with the
    steps that remove all hidden units there.

    Each operation keeps the field, so each part found is right. Where Lemma 4.3 holds none is
    missed: if the field is 0 every hidden unit can be removed, so we branch on any one of them.
    """
    parts = case.where_zero(stored_in(gap.linear))
    waiting = [(part, gap, tuple[Operation, ...]()) for part in parts]
    seen: set[tuple[Case, Matrix]] = set()
    while waiting:
        space.budget.check()
        case, mu, steps = waiting.pop()
        done = eliminate(case.model(mu))
        mu, steps = done.model, steps + renumbered(done.steps, steps, gap.r)
        if (key := (case, tuple(map(as_key, mu.w + mu.a)))) in seen:
            continue
        seen.add(key)
        if not mu.r:
            parts = case.where_zero(stored_in(mu.w[::-1]))
            yield from ((part, steps) for part in parts)
            continue
        # A row without parameters has the fewest rows that it could come to equal.
        unit = min(range(1, mu.r + 1), key=lambda k: len(parameters_in_rows([mu.a[k - 1]])))
        for operation in candidates(mu, unit, (k for k in range(1, mu.r + 1) if k != unit)):
            if parts := case.where_zero(operation.equations(mu)):
                smaller = carry_out(mu, [operation])
                longer = steps + renumbered([operation], steps, gap.r)
                waiting += [(part, smaller, longer) for part in parts]
