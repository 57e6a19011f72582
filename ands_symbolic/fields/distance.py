"""Whether two fields are within an error on a box. The search and the checker share this."""

from __future__ import annotations

import math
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
from ..exact.vectors import Vector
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
from ..numerics.subdivision import Supremum, supremum
from ..runtime.budget import spend
from ..runtime.errors import Undecided
from ..runtime.workers import Workers
from . import program
from .field import CellField, Field
from .layered import LayeredField
from .matrices import preferring_tanh
from .network import NetworkField
from .of_model import field_of, program_of

System: TypeAlias = Representation | SmoothSystem
Difference: TypeAlias = Representation | LayeredField

RESTS_ON = ("IEEE 754 double precision in NumPy, with every rounding error bounded",)

MAX_MERGED = 4_000
"""Units among which near neighbours are sought, which takes quadratic time."""

_MERGING_DISTANCES = (0.3, 3e-2, 3e-3, 3e-4, 1e-5, 1e-8)
"""Between the arguments of units that count as neighbours, tried in turn."""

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
    return all(vanishes(x) for row in (*gap.linear, *gap.w) for x in row)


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
    entries = {x for mu in models for a in mu.a for x in a if isinstance(x, Real)}
    if entries:
        entries |= {x for mu in models for a in mu.arguments for x in a} | {ZERO}
    plain = representatives([*entries, *(-x for x in entries)], strict=False)
    bias = [x - y for x, y in zip(models[0].w[0], models[1].w[0], strict=True)]
    units: dict[Vector, Vector] = {}
    for mu, side in zip(models, (1, -1), strict=True):
        for w, written in paced(zip(mu.w[1:], mu.arguments, strict=True), cost=10 * n):
            a = tuple(plain.get(x, x) for x in written)
            if not any(a[1:]):
                bias = [b + side * x * g.exact(a[0]) for b, x in zip(bias, w, strict=True)]
                continue
            flipped = tuple(plain.get(-x, -x) for x in a)
            row, sign = (flipped, -side) if g.reflection == 0 and flipped in units else (a, side)
            sums = units.get(row, (ZERO,) * n)
            units[row] = tuple(s + sign * x for s, x in zip(sums, w, strict=True))
    units = {a: w for a, w in paced(units.items(), cost=n) if any(w)}
    linear = tuple(
        tuple(x - y for x, y in zip(p, q, strict=True))
        for p, q in paced(zip(first.linear, second.linear, strict=True), cost=n)
    )
    w = (tuple(bias), *[(ZERO,) * n] * n, *units.values())
    return Representation.of(linear, w, tuple(units), states=first.states, activation=g.name)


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
        for linear, (bias, *weights) in paced(zip(gap.linear, gap.rows, strict=True)):
            terms = [
                sorted((c * x for x in side), key=by_value)
                for c, side in zip(linear, box, strict=True)
            ]
            low, high = (bias + total(ends) for ends in zip(*terms, strict=True))
            sizes.append(
                max(-low, high, key=by_value) + largest * total(sign(w) * w for w in weights)
            )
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
        cells, best = NetworkField(gap).cells, math.inf
        # Copies of a network that differ by rounding have units in close pairs. Merging those
        # needs no subdivision, and so works in any dimension.
        for within in _MERGING_DISTANCES if gap.r <= MAX_MERGED else ():
            spend()
            merged, moved = cells.merged(sides, within)
            bound = float((BallArray.exact(merged.size_on(sides)) + moved).upper())
            if bound <= goal:
                return Supremum(bound, sides.mid)
            best = bound if bound < best else best
        found = supremum(Gap(cells), sides, goal, workers)
        return replace(found, bound=min(found.bound, best))


def length_beyond(gap: Difference, x: Vector, error: Scalar) -> arb | None:
    """A ball around the length of the field at x, if that is proved to exceed ``error``."""
    field = gap if isinstance(gap, LayeredField) else NetworkField(gap)
    units = gap.program.size - gap.n if isinstance(gap, LayeredField) else gap.r
    most = MAX_HOPEFUL_BITS if units <= _FEW_UNITS else _MANY_UNITS_BITS
    for bits in rising(most, _FIRST_BITS):
        with precision(bits):
            point = list(map(enclose, x))
            values = (
                field.unguarded_values(point)
                if isinstance(field, NetworkField)
                else field.values(point, bits)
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
