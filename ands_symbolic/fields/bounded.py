"""A box around all zeros of a layered program that is a linear part plus bounded terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_mat

from ..exact.balls import enclose
from ..exact.pacing import paced
from ..model.activations import BY_FUNCTION
from ..numerics.boxes import BallVector, column, finite
from .functions import smooth_function
from .network import activation_range
from .program import PRODUCT, Affine, Program

NO_BOUND = (
    "the field is not an invertible linear part plus bounded terms, so no bound on the equilibria "
    "is known; give a box to search, as in --box -5:5"
)


class _Growth(NamedTuple):
    """At every x where a value is defined, it is c + slopes·x for some numbers in these balls."""

    c: arb
    """One that is not finite stands for any real number."""
    slopes: dict[int, arb]

    @property
    def is_bounded(self) -> bool:
        return not self.slopes and bool(self.c.is_finite())


def box_around_zeros(program: Program, parameters: Sequence[arb] = ()) -> BallVector:
    """At the current precision, and not finite if there is no bound.

    The program's last variables are the parameters, and the box holds for all their values.
    """
    n = program.n - len(parameters)
    values = [_Growth(arb(0), {j: arb(1)}) for j in range(n)]
    values += [_Growth(ball, {}) for ball in parameters]
    for function, maps in program.layers:
        values += [_unit(function, *u) for u in zip(*(_rows(m, values) for m in maps), strict=True)]
    sides = _rows(program.outputs, values)
    if not all(finite([side.c, *side.slopes.values()]) for side in sides):
        return [arb.nan()] * n
    linear = arb_mat([[side.slopes.get(j, 0) for j in range(n)] for side in sides])
    box: BallVector = linear.solve(column([-side.c for side in sides]), nonstop=True).entries()
    return box


def _rows(m: Affine, values: list[_Growth]) -> list[_Growth]:
    rows = []
    for weights, bias in zip(paced(m.weights, len(m.columns) + 1), m.bias, strict=True):
        c, linear = enclose(bias), defaultdict[int, arb](arb)
        for k, weight in zip(m.columns, weights, strict=True):
            if weight:
                factor = enclose(weight)
                c += factor * values[k].c
                for j, x in values[k].slopes.items():
                    linear[j] += factor * x
        rows.append(_Growth(c, {j: x for j, x in linear.items() if not x.is_zero()}))
    return rows


def _unit(function: str, *u: _Growth) -> _Growth:
    value = arb.nan()
    if function == PRODUCT:
        for factor, other in (u, u[::-1]):
            if factor.is_bounded:
                return _Growth(
                    factor.c * other.c, {j: factor.c * x for j, x in other.slopes.items()}
                )
    elif u[0].is_bounded:
        value = smooth_function(function).ball(u[0].c)
    elif function in BY_FUNCTION:
        value = activation_range(BY_FUNCTION[function])
    elif function in ("sin", "cos"):
        value = arb(0, 1)
    return _Growth(value, {})
