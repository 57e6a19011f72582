"""A box that trajectories never leave, shown by a polynomial V, and Gronwall's gain on it.

Suppose V < 0 on the starts, V > 0 on the faces of the box, and V' + rate·V < 0 in the box. Then
V·exp(rate·t) falls along a trajectory while that is in the box, so it never gets to a face. No
trajectory is followed, so it does not matter how much the flow stretches the starts.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from ..exact.real import ONE
from ..fields.field import Field
from ..fields.layered import LayeredField
from ..fields.of_model import program_of
from ..fields.program import Builder, Combination, constant, multiple, total
from ..numerics.arrays import BallArray, arithmetic
from ..numerics.gronwall import grown, logarithmic_norm
from ..numerics.jets import monomials
from ..numerics.rounding import Floats
from ..runtime.budget import spend
from .tubes import Reach, TooCoarse, scaled_jacobian

MAX_STATES, DEGREE = 3, 4
"""Of a target, and of V."""

_HIGHEST_ORDER, _NEGLIGIBLE = 9, 1e-9
"""Of a Taylor model; and a remainder, or a side's share of a box, that is not worth more work."""
_MOST_HALVINGS, _MOST_CELLS = 10, 50_000
"""Of each side; and the cells that may still be in doubt."""
_WORST_CELLS = 400
"""That are halved in each round, for the logarithmic norm."""
_LARGEST_EXPONENT = 200
"""Of the gain, far from overflow."""


@dataclass(frozen=True, eq=False)
class TrapPlan:
    """The choices that a search makes. They decide whether the proof succeeds, never its truth."""

    scales: Floats
    """Distances are measured in the coordinates x/scales. The least scale is 1."""
    margin: float
    """How far a second flow may stray from the target's."""
    middle: Floats
    radii: Floats
    """Of the box."""
    rate: float
    coefficients: Floats
    """Of V, for each of the ``monomials`` up to ``DEGREE`` in (x - middle)/radii."""


def trapped(target: Field, starts: BallArray, times: Sequence[float], plan: TrapPlan) -> Reach:
    """What ``tubes.reach`` gives, for one time ahead. ``TooCoarse`` if the plan is no proof."""
    if len(times) != 1 or times[0] < 0:
        raise TooCoarse("a trap holds only for times ahead")
    with arithmetic():
        box = BallArray(plan.middle, plan.radii)
        if not ((starts - plan.middle).magnitude() < plan.radii).all():
            raise TooCoarse("the starts are not inside the trap")
        V, minus_V, falling = _functions(target, plan)
        faces = [
            BallArray(plan.middle, plan.radii * (1 - side)) + end * plan.radii * side
            for side in np.eye(target.n)
            for end in (-1, 1)
        ]
        signs = [(V, starts), *((minus_V, face) for face in faces), (falling, box)]
        if not all(itertools.starmap(_is_negative, signs)):
            raise TooCoarse("the polynomial does not show a trap")
        region = box.widened((BallArray.exact(plan.scales) * plan.margin).upper())
        return Reach(region.lower(), region.upper(), _gain(target, region, plan.scales, times[0]))


def _functions(target: Field, plan: TrapPlan) -> list[LayeredField]:
    """V, -V and V' + rate·V, exactly."""
    builder, sizes = Builder(target.n), [1 / mpq(r) for r in plan.radii.tolist()]
    sides = zip(builder.variables, plan.middle.tolist(), sizes, strict=True)
    s = [multiple(total([x, constant(-mpq(middle))]), size) for x, middle, size in sides]

    def power(factors: Sequence[int]) -> Combination:
        return functools.reduce(builder.product, (s[j] for j in factors), constant(ONE))

    terms = list(
        zip(monomials(target.n, DEGREE), map(mpq, plan.coefficients.tolist()), strict=True)
    )
    V = total(multiple(power(m), c) for m, c in terms)
    falling = [multiple(V, mpq(plan.rate))]
    for j, velocity in enumerate(builder.outputs_of(program_of(target))):
        slope = total(
            multiple(power(m[:k] + m[k + 1 :]), c * sizes[j])
            for m, c in terms
            for k in range(len(m))
            if m[k] == j
        )
        falling.append(builder.product(slope, velocity))
    return [LayeredField(builder.program([f])) for f in (V, multiple(V, -ONE), total(falling))]


def _is_negative(f: LayeredField, box: BallArray) -> bool:
    """Whether that is proved on all of the box, by halving the cells on which it is not.

    One Taylor model serves the whole box, which is exact for a polynomial of its order.
    """
    n = len(box)
    for order in range(DEGREE, _HIGHEST_ORDER + 1):
        model = f.cells.taylor(BallArray.exact(box.mid[None]), box.rad, order)
        if model.remainders[0, 0] < _NEGLIGIBLE:
            break
    cells = model.coefficients[:, :, 0].T
    wide = np.flatnonzero(box.rad >= _NEGLIGIBLE * box.rad.max()).tolist()
    for axis in wide * _MOST_HALVINGS:
        spend()
        values = cells[:, 0].widened(model.remainders[0])
        cells = cells[~(values.widened(cells[:, 1:].total(1)).upper() < 0)]
        if not (0 < len(cells) <= _MOST_CELLS and (values.upper() < 0).all()):
            break
        cells = BallArray.joined([cells @ _halving(n, order, axis, side) for side in (-1, 1)])
    return not len(cells)


@functools.cache
def _halving(n: int, order: int, axis: int, side: int) -> BallArray:
    """Row m is monomial m with (s + side)/2 in place of the variable s of this axis, exactly."""
    places = {m: k for k, m in enumerate(monomials(n, order))}
    matrix = np.zeros((len(places), len(places)))
    for m, row in places.items():
        power, others = m.count(axis), [j for j in m if j != axis]
        for k in range(power + 1):
            column = places[tuple(sorted(others + [axis] * k))]
            matrix[row, column] = math.comb(power, k) * side ** (power - k) / 2**power
    return BallArray.exact(matrix)


def _largest_norm(target: Field, region: BallArray, scales: Floats) -> float:
    """A bound on the logarithmic norm in all of the region. The worst cells are halved."""
    cells, half = np.zeros((1, target.n)), np.ones(target.n)
    settled = -np.inf
    for axis in list(range(target.n)) * _MOST_HALVINGS:
        spend()
        boxes = (BallArray.exact(cells) * region.rad + region.mid).widened(region.rad * half)
        norms = logarithmic_norm(scaled_jacobian(target, boxes, scales))
        norms = np.where(np.isnan(norms), np.inf, norms)
        bound, order = max(settled, norms.max()), np.argsort(-norms)
        settled = norms[order[_WORST_CELLS:]].max(initial=settled)
        half[axis] /= 2
        shift = half * (np.arange(target.n) == axis)
        cells = np.vstack([cells[order[:_WORST_CELLS]] + side * shift for side in (-1, 1)])
    return float(bound)


def _gain(target: Field, region: BallArray, scales: Floats, time: float) -> float:
    """(exp(m·time) - 1)/m, for a bound m on the logarithmic norm in all of the region."""
    if not (norm := _largest_norm(target, region, scales)) * time < _LARGEST_EXPONENT:
        raise TooCoarse("the gain on the trap is too large")
    steps = 2 ** math.ceil(math.log2(max(1, 4 * norm * time)))  # each short enough for ``grown``
    gain, h = np.zeros(1), np.array([time / steps])
    for _ in range(steps):
        gain = grown(gain, (BallArray.exact(h) * norm).upper(), h)
    return float((BallArray.exact(gain) * scales.max()).upper()[0])
