"""A box around all zeros of a layered program that is a linear part plus bounded terms."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, arb_mat

from ..model.activations import BY_FUNCTION
from ..numerics.boxes import BallVector, column, finite
from .functions import smooth_function
from .layered import BallAffine
from .network import activation_range
from .program import PRODUCT, Affine, Program

NO_BOUND = (
    "the field is not an invertible linear part plus bounded terms, so no bound on the equilibria "
    "is known; give a box to search, as in --box -5:5"
)


def box_around_zeros(program: Program, parameters: Sequence[arb] = ()) -> BallVector:
    """At the current precision, and not finite if there is no bound.

    The program's last variables are the parameters, and the box holds for all their values.
    Each value has a row of balls (c, l): wherever it is defined, it is c + l·x for some numbers in
    them. A row that is not finite stands for any real number.
    """
    n = program.n - len(parameters)
    rows = [[arb(int(k == j + 1)) for k in range(n + 1)] for j in range(n)]
    rows += [[ball, *[arb(0)] * n] for ball in parameters]
    for function, maps in program.layers:
        rows += [_unit(function, *u) for u in zip(*(_image(m, rows) for m in maps), strict=True)]
    sides = _image(program.outputs, rows)
    if not all(map(finite, sides)):
        return [arb.nan()] * n
    linear, rest = arb_mat([row[1:] for row in sides]), column([-row[0] for row in sides])
    box: BallVector = linear.solve(rest, nonstop=True).entries()
    return box


def _image(m: Affine, rows: list[BallVector]) -> list[BallVector]:
    """A value without a bound spoils only the results that have a weight on it."""
    width, balls = len(rows[0]), BallAffine.of(m)
    wild = [place for place, k in enumerate(m.columns) if not finite(rows[k])]
    tame = [row if finite(row) else [arb(0)] * width for row in rows]
    found = zip(balls.times(tame, width).tolist(), balls.bias, m.weights, strict=True)
    return [
        [arb.nan() if any(weights[place] for place in wild) else c + bias, *rest]
        for (c, *rest), bias, weights in found
    ]


def _unit(function: str, *u: BallVector) -> BallVector:
    is_bounded = [finite(row) and all(x.is_zero() for x in row[1:]) for row in u]
    value = arb.nan()
    if function == PRODUCT:
        if any(is_bounded):
            factor, other = u if is_bounded[0] else u[::-1]
            return [factor[0] * x for x in other]
    elif is_bounded[0]:
        value = smooth_function(function).ball(u[0][0])
    elif function in BY_FUNCTION:
        value = activation_range(BY_FUNCTION[function])
    elif function in ("sin", "cos"):
        value = arb(0, 1)
    return [value, *[arb(0)] * (len(u[0]) - 1)]
