"""Zeros with a singular Jacobian, which the Krawczyk test cannot prove, at exact points."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from flint import arb, fmpq_mat

from ...exact.balls import enclose, precision, to_fmpq
from ...exact.decide import vanishes
from ...exact.functions import derivative, substitute
from ...exact.linear import is_rational, matrix_product, null_space, solve
from ...exact.real import ONE, ZERO, Scalar, parameter
from ...exact.vectors import Vector, transposed
from ...model.activations import TANH
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.boxes import BallVector, finite
from ...numerics.jets import Jet
from ...numerics.stacks import solved
from ...numerics.wide_systems import krawczyk_image, newton_step
from ...runtime.budget import spend, step_limit
from ...runtime.errors import OutOfTime, Undecided
from ..exact_values import formulas_along
from ..field import Field
from ..network import NetworkField
from ..of_model import program_of
from .search import FIRST_PLACES, Zero

_MOST_ORDER, _MOST_STEPS = 7, 200_000
"""Of a zero's multiplicity, and of the exact arithmetic that finds it."""
_RADII = [2.0**-k for k in range(3, 40, 3)]
"""Of the cubes that are tried."""


def degenerate_zero(field: Field, point: Vector, box: BallVector) -> tuple[Zero, bool] | None:
    """The point as a zero, if it is proved a degenerate one, and whether it is proved isolated.

    If it is not, its region is the point alone. ``box`` is where all zeros are being sought.
    """
    with precision(4 * FIRST_PLACES):
        x = list(map(enclose, point))
    values = field.values(x, FIRST_PLACES)
    if not finite(values) or not all(v.contains(0) for v in values):
        return None
    try:
        if not all(map(vanishes, field.exact_values(point))):
            return None
        jacobian = field.exact_jacobian(point)
        if not (kernel := null_space(jacobian, field.n, vanishes)):
            return None
    except OutOfTime:
        raise
    except Undecided:  # the activation has no exact slope
        return None
    region = None
    if _has_one_zero(field):
        region = [arb(0, 2 * (abs(a) + abs(b) + 1).upper()) for a, b in zip(x, box, strict=True)]
    elif len(kernel) == 1:
        with suppress(Undecided), step_limit(_MOST_STEPS, "the multiplicity is out of reach"):
            region = _isolating_cube(field, point, jacobian, kernel[0])
        spend()
    # A ball around the point would claim more than the point.
    return Zero(region or [arb.nan()] * field.n, x, point), region is not None


def _has_one_zero(field: Field) -> bool:
    """Whether u = M tanh u + c is proved to have at most one solution, by 2I - M - Mᵀ >= 0.

    Two solutions give Σ Δy (Δu - Δy) = Δyᵀ(M - I)Δy <= 0, but each term with Δu ≠ 0 is positive.
    """
    if not isinstance(field, NetworkField):
        return False
    linear, _, outgoing, arguments, g = field.matrices
    slopes = [a[1:] for a in arguments]
    if g != TANH or not outgoing or not is_rational([*linear, *outgoing, *slopes]):
        return False
    if null_space(linear, field.n) or (states := solve(linear, transposed(outgoing))) is None:
        return False
    minus = fmpq_mat([list(map(to_fmpq, row)) for row in matrix_product(slopes, states)])
    form = minus + minus.transpose()
    for j in range(len(outgoing)):
        form[j, j] += 2
    # No eigenvalue is negative if the characteristic polynomial of -form has no negative term.
    return all(term >= 0 for term in (-form).charpoly().coeffs())


def _isolating_cube(
    field: Field, point: Vector, jacobian: list[list[Scalar]], kernel: Sequence[Scalar]
) -> BallVector | None:
    """By Lyapunov and Schmidt's reduction to one equation s(t) = 0, and Rolle's theorem.

    State j is t. All equations but number i fix the other states as functions of t, and s is what
    equation i then leaves. If s vanishes to order k at the point, and its k-th derivative keeps
    its sign nearby, there is no other zero.
    """
    [cokernel] = null_space(transposed(tuple(map(tuple, jacobian))), field.n, vanishes)
    i, j = (int(np.abs(BallArray.of_scalars(v).mid).argmax()) for v in (cokernel, kernel))
    order = _multiplicity(field, point, jacobian, [v / kernel[j] for v in kernel], i, j)
    is_t, leftover = np.arange(field.n) == j, -np.eye(field.n)[:, [i]]
    with arithmetic():
        for radius in _RADII:
            spend()
            cube = BallArray.of_scalars(point).widened(radius)
            slopes = field.cells.slopes(cube[None])[0]
            # The Jacobian of X - s·e_i in the other states and in s, which takes the place of t.
            matrix = BallArray(np.where(is_t, leftover, slopes.mid), np.where(is_t, 0, slopes.rad))
            near, push = newton_step(matrix.mid, slopes[:, j])
            reach = radius / max(1, 4 * float(push.magnitude().max()))
            # For each t within reach, X at the centre is t times a member of that column.
            drift, sides = push * BallArray.exact(0.0).widened(reach), np.full(field.n, radius)
            if not krawczyk_image(near, drift, matrix, sides).magnitude().max() < radius:
                continue
            series = cube[None]
            for k in range(1, order + 1):
                own = BallArray.exact(1.0 * is_t * (k == 1))[None]
                trial = BallArray.joined([series, own])
                jets = [Jet(trial[:, [state]], 1, k) for state in range(field.n)]
                step = -solved(matrix, field.cells.series(jets)[k].T)[:, 0]
                series = BallArray.joined([series, step * (1.0 - is_t) + own])
            if step[j].clearance() > 0:
                with precision(4 * FIRST_PLACES):
                    return [enclose(x) + arb(0, reach / 2) for x in point]
    return None


def _multiplicity(
    field: Field, point: Vector, jacobian: list[list[Scalar]], tangent: list[Scalar], i: int, j: int
) -> int:
    """A k such that the derivatives of s below the k-th are proved to vanish at the point."""
    t = parameter("t")
    matrix = [[*row[:j], -ONE if k == i else ZERO, *row[j + 1 :]] for k, row in enumerate(jacobian)]
    curve = [x + v * t for x, v in zip(point, tangent, strict=True)]
    for order in range(2, _MOST_ORDER):
        try:
            terms = formulas_along(program_of(field), curve, order)
        except OutOfTime:
            raise
        except Undecided:  # it may be a fold all the same
            return order
        power = ONE
        for k in range(1, order + 1):
            terms, power = [derivative(term, "t") / k for term in terms], power * t
        step = solve(matrix, [[-substitute(term, {"t": ZERO})] for term in terms])
        if step is None or not vanishes(step[j][0]):
            return order
        curve = [x if k == j else x + step[k][0] * power for k, x in enumerate(curve)]
    return _MOST_ORDER
