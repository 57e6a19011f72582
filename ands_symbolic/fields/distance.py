"""Whether two fields are within an error on a box. The search and the checker share this."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from flint import arb
from gmpy2 import mpq

from ..exact.balls import enclose, precision, rising
from ..exact.decide import by_value, representatives, sign, vanishes
from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.pacing import paced
from ..exact.points import Box
from ..exact.real import ONE, ZERO, Real, Scalar, dot, total
from ..exact.trees import named, weighted_sum
from ..exact.vectors import (
    Matrix,
    Vector,
    added,
    as_key,
    has_sparse,
    mapped,
    negated,
    nonzeros,
    scaled,
    stored,
    stored_in,
    transposed,
    vector_sum,
    zeros,
)
from ..exact.writing import brief
from ..model.change import Change
from ..model.parameters import unused_names
from ..model.representation import Representation
from ..model.result import shortened
from ..model.system import SmoothSystem
from ..numerics.arrays import BallArray, arithmetic, float_below, hull
from ..numerics.boxes import finite
from ..numerics.jets import TaylorModels, count
from ..numerics.rounding import Floats
from ..numerics.subdivision import UNAFFORDABLE, Supremum, supremum
from ..runtime.errors import Undecided
from ..runtime.workers import Workers
from . import program
from .field import CellField, Field
from .layered import LayeredField
from .matrices import Matrices, preferring_tanh
from .merging import coarse_bounds
from .network import NetworkField
from .of_model import field_of, program_of

System: TypeAlias = Representation | SmoothSystem
Difference: TypeAlias = Representation | LayeredField

RESTS_ON = ("IEEE 754 double precision in NumPy, with every rounding error bounded",)

_MAX_COEFFICIENTS = 30_000_000
"""Of the Taylor polynomials of all units, on one cell."""

_BLURRED = 0.05
"""A value whose radius is this share of it is computed again, in Arb."""

_FEW_UNITS, _MANY_UNITS_BITS = 20, 2048
"""With more units than this, the length at a point is sought only to this many bits."""

_WITNESS_BITS, _FIRST_BITS = 30, 128
"""Of a length that is shown to the user, and the precision that usually gives as many."""


@dataclass(frozen=True, eq=False)
class Gap:
    """A field, less a target's if there is one."""

    network: CellField
    target: CellField | None = None
    whole: LayeredField | None = None
    """The same gap, for Arb."""

    @classmethod
    def of(cls, model: Representation, target: Field | None = None) -> Gap:
        field = NetworkField(model)
        if target is None:
            return cls(field.cells)
        return cls(field.cells, target.cells, _layered_difference(field, target))

    def taylor(self, centres: BallArray, radii: Floats, order: int) -> TaylorModels:
        models = self.network.taylor(centres, radii, order)
        if self.target:
            models = models.less(self.target.taylor(centres, radii, order))
        # Where large weights cancel, rounding at the centre can be the largest error.
        values = models.coefficients[0]
        blurred = np.flatnonzero(values.rad.max(1) > _BLURRED * np.abs(values.mid).max(1))
        if self.whole is None or not len(blurred):
            return models
        mid, rad = models.coefficients.mid.copy(), models.coefficients.rad.copy()
        for k in paced(blurred.tolist(), 1000):
            x = centres[k].in_arb()
            sharp = BallArray.of_arb(self.whole.values(x, _FIRST_BITS))
            mid[0, k], rad[0, k] = sharp.mid, sharp.rad
        return TaylorModels(BallArray(mid, rad), models.remainders, models.side_shares)

    def entries_per_cell(self, order: int) -> int:
        return max(part.entries_per_cell(order) for part in (self.network, self.target) if part)

    def is_affordable(self, order: int) -> bool:
        n = self.network.n
        return count(n, order) * self.network.entries_per_cell(order) * n <= _MAX_COEFFICIENTS


def difference(first: System, second: System) -> Difference:
    """X1 - X2 exactly, for models whose states are in one order. It is defined where both are.

    What the models share cancels before anything is rounded.
    """
    if (
        isinstance(first, Representation)
        and isinstance(second, Representation)
        and (first.g == second.g or (first.g.in_tanh and second.g.in_tanh))
    ):
        return difference_of_networks(first, second)
    return _layered_difference(field_of(first, "a distance"), field_of(second, "a distance"))


def pulled_back(system: System, change: Change) -> System:
    """The field P⁻¹ Y(P x + q)/s, which the change carries to the system's field Y. Exact.

    >>> from ands_symbolic import loads
    >>> print(pulled_back(loads("y' = -3y + 6tanh(y)"), Change([[2]], s=3)))
    y' = -y + tanh(2*y)
    """
    if isinstance(system, Representation):
        return system.transformed(change.inverse())
    taken = {*system.states, *system.definitions, *system.parameters}
    states, speeds = (unused_names(stem, system.n, taken) for stem in "xv")
    x, v = (list(map(named, names)) for names in (states, speeds))
    definitions = {**system.definitions, **dict(zip(speeds, system.sides, strict=True))}
    for y, row, c in zip(system.states, change.matrix, change.shift, strict=True):
        definitions[y] = weighted_sum([*zip(row, x, strict=True), (c, None)])
    sides = (
        weighted_sum(zip((c / change.speed for c in row), v, strict=True))
        for row in change.inverse_matrix
    )
    return SmoothSystem.of(
        states, sides, definitions, outside=system.outside, uses_time=system.uses_time
    )


def is_symmetry(mu: Representation, change: Change) -> bool:
    """Whether the model and its image cancel unit by unit. False proves nothing."""
    gap = difference_of_networks(mu, mu.transformed(change))
    return all(map(vanishes, stored_in(gap.linear + gap.w)))


def image(box: Box, change: Change) -> Box:
    """The least box around P x + q for all x in this one."""
    mid = change.at([(low + high) / 2 for low, high in box])
    halves = [(high - low) / 2 for low, high in box]
    radii = (dot([sign(c) * c for c in row], halves) for row in change.matrix)
    return tuple((c - radius, c + radius) for c, radius in zip(mid, radii, strict=True))


def written_box(box: Box) -> str:
    return " × ".join(shortened([f"[{brief(a)}, {brief(b)}]" for a, b in box]))


def _layered_difference(first: Field, second: Field) -> LayeredField:
    builder = program.Builder(first.n)
    sides = (builder.outputs_of(program_of(field)) for field in (first, second))
    gaps = [program.total([x, program.multiple(y, -ONE)]) for x, y in zip(*sides, strict=True)]
    return LayeredField(builder.program(gaps))


def difference_of_networks(first: Representation, second: Representation) -> Representation:
    """The ``difference`` of two whose units are of one kind, with hidden units only.

    Constant units join the bias, and those that agree up to sign are merged.
    """
    models = preferring_tanh(first), preferring_tanh(second)
    n, g = first.n, models[0].g
    if g != models[1].g:
        raise Undecided(f"{first.g.name} and {second.g.name} units are not of one kind")
    entries: set[Scalar] = {x for mu in models for x in stored_in(mu.a) if isinstance(x, Real)}
    if entries:
        entries |= {x for mu in models for x in stored_in(mu.a)} | {ZERO, ONE}
    plain = representatives([*entries, *(-x for x in entries)], strict=False)

    def key(a: Vector) -> Vector:
        return as_key(mapped(lambda x: plain.get(x, x), a) if plain else a)

    bias = [models[0].w[0], negated(models[1].w[0])]
    sent: dict[Vector, list[Vector]] = {}
    for mu, side in zip(models, (1, -1), strict=True):
        for w, written in paced(zip(mu.w[1:], mu.arguments, strict=True), cost=10 * n):
            a, sign = key(written), side
            if not any(stored(a[1:])):
                bias.append(scaled(w, side * g.exact(a[0])))
                continue
            if g.reflection == 0 and (flipped := key(negated(a))) in sent:
                a, sign = flipped, -side
            sent.setdefault(a, []).append(w if sign > 0 else negated(w))
    sums = ((a, vector_sum(ws)) for a, ws in paced(sent.items(), cost=n))
    units = [(a[:], w) for a, w in sums if any(stored(w))]  # a slice of a key is a plain vector
    linear = tuple(
        added(p, q, -1) for p, q in paced(zip(first.linear, second.linear, strict=True), cost=n)
    )
    columns = (vector_sum(bias), *[zeros(n)] * n, *(w for _, w in units))
    rows = tuple(a for a, _ in units)
    return Representation.of(linear, columns, rows, states=first.states, activation=g.name)


def plainly_within(gap: Difference, box: Box, error: Scalar) -> bool:
    """Whether the range of g proves the bound on a ``difference``, exactly. False proves nothing.

    This settles what rounding cannot: equal fields, and a gap that is exactly the error.
    """
    if isinstance(gap, LayeredField):
        outputs = gap.program.outputs
        if outputs.columns or any(outputs.bias):
            return False
        with precision(_FIRST_BITS):  # equal fields, if they are defined on the box
            return finite(gap.all_values([enclose(low).union(enclose(high)) for low, high in box]))
    if gap.g.range is None:
        return False
    try:
        sizes, largest = [], max(-gap.g.range[0], gap.g.range[1], key=by_value)
        for linear, row in paced(zip(gap.linear, gap.rows, strict=True)):
            terms = [sorted((c * x for x in box[j]), key=by_value) for j, c in nonzeros(linear)]
            low, high = (row[0] + total(ends[k] for ends in terms) for k in (0, 1))
            weight = total(sign(w) * w for w in stored(row[1:]))
            sizes.append(max(-low, high, key=by_value) + largest * weight)
        return sign(error * error - dot(sizes, sizes)) >= 0
    except Undecided:
        return False


def largest_length(
    gap: Difference,
    box: Box,
    error: Scalar,
    workers: Workers,
) -> Supremum:
    """Try to prove that a ``difference`` is at most ``error`` long on the box."""
    sides, goal = hull(box), float_below(error)
    with arithmetic():
        if isinstance(gap, LayeredField):
            return supremum(Gap(gap.cells), sides, goal, workers)
        best = math.inf
        for bound in coarse_bounds(Matrices.for_proofs(gap), sides):
            if bound <= goal:
                return Supremum(bound, sides.mid)
            best = bound if bound < best else best
        # An edit to a sparse model leaves a difference in a few states.
        states = _involved(gap) if has_sparse(gap.linear + gap.w) else list(range(gap.n))
        if len(states) ** 2 * max(1, gap.r) > _MAX_COEFFICIENTS:
            return Supremum(best, sides.mid, UNAFFORDABLE, True)
        found = supremum(Gap.of(_restricted(gap, states)), sides[states], goal, workers)
        worst = sides.mid.copy()
        worst[states] = found.worst
        return replace(found, bound=min(found.bound, best), worst=worst)


def _involved(mu: Representation) -> list[int]:
    """The states that the field moves or reads, and the first if there are none."""
    visible = transposed(mu.w[1 : 1 + mu.n])
    rows = (*mu.linear, *transposed(mu.linear), *visible, *mu.w, *(a[1:] for a in mu.a))
    return sorted({j for row in paced(rows, cost=mu.n) for j, _ in nonzeros(row)}) or [0]


def _restricted(mu: Representation, states: list[int]) -> Representation:
    """The model in these states alone, which must include all that are ``_involved``."""
    if len(states) == mu.n:
        return mu
    affine = [0, *(1 + j for j in states)]

    def cut(rows: Iterable[Vector], places: list[int]) -> Matrix:
        return tuple(tuple([row[j] for j in places]) for row in paced(rows, cost=10 * len(places)))

    return mu.replace(
        linear=cut((mu.linear[j] for j in states), states),
        w=cut((*(mu.w[j] for j in affine), *mu.outgoing), states),
        a=cut(mu.a, affine),
        states=[mu.states[j] for j in states],
    )


def length_beyond(gap: Difference, x: Vector, error: Scalar) -> arb | None:
    """A ball around the length of the field at x, if that is proved to exceed ``error``."""
    units = gap.program.size - gap.n if isinstance(gap, LayeredField) else gap.r
    most = MAX_HOPEFUL_BITS if units <= _FEW_UNITS else _MANY_UNITS_BITS
    for bits in rising(most, _FIRST_BITS):
        with precision(bits):
            point = list(map(enclose, x))
            values = (
                gap.values(point, bits) if isinstance(gap, LayeredField) else gap.field_ball(point)
            )
            square, limit = sum((v * v for v in values), arb(0)), enclose(error)
            if square > limit * limit and square.rel_accuracy_bits() > _WITNESS_BITS:
                return square.sqrt()
            if square < limit * limit:
                break
    return None


def rounded_up(x: float, digits: int = 3) -> mpq:
    """The least decimal of this many digits that is at least the finite float x.

    >>> rounded_up(0.0012341), rounded_up(-1.239)
    (mpq(31,25000), mpq(-123,100))
    """
    unit = mpq(10) ** (math.floor(math.log10(abs(x) or 1)) + 1 - digits)
    return math.ceil(mpq(x) / unit) * unit
