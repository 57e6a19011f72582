"""Where two branches cross: the reduction of Lyapunov and Schmidt, in balls over a whole box.

One new state across the invariant subspace is called t. All equations but one fix the other states
as functions of (t, p), and the last becomes φ(t, p) = 0, where φ(0, p) = 0 for all p.
"""

from __future__ import annotations

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.jets import Jet, count, monomials
from ...numerics.wide_systems import is_regular, linear_solution, solution_radii
from ..layered import LayeredField
from .family import derivatives, values
from .frames import AdaptedFrame

_T, _P = 0, 1
"""The variables of φ."""


def is_only_crossing(frame: AdaptedFrame, box: BallArray, *, is_pitchfork: bool) -> bool:
    """Whether the Jacobian is singular at one equilibrium of the box at most, and any such point
    on the subspace is a pitchfork, or else transcritical."""
    if bool(frame.flipped) != is_pitchfork or not frame.is_proved:
        return False
    field, inner = frame.field, frame.inward(box)
    n, across = field.n - 1, list(frame.across)
    is_across = np.isin(np.arange(n + 1), across)
    centre = np.where(is_across, 0.0, inner.mid)
    radii = np.where(is_across, inner.magnitude(), inner.rad)
    jacobian = field.cells.slopes(BallArray.exact(centre[None])).mid[0, :, :n]
    if not np.isfinite(jacobian).all():
        return False
    left, _, right = np.linalg.svd(jacobian)
    last = max(frame.flipped or across, key=lambda i: abs(left[i, -1]))
    t = max(frame.flipped or across, key=lambda j: abs(right[-1, j]))
    rows, rest = np.delete(np.arange(n), last), np.delete(np.arange(n), t)

    def whole(others: BallArray) -> BallArray:
        wider = radii.copy()
        wider[rest] = others.rad
        return BallArray(centre, wider)

    def by_rest(others: BallArray) -> BallArray:
        return derivatives(field, whole(others))[0][np.ix_(rows, rest)]

    sheet = whole(BallArray.exact(centre[rest]))
    drift = (derivatives(field, sheet)[0] * sheet.rad).total(1)
    residual = values(field, BallArray.exact(centre)).widened(drift)[rows]
    if (found := solution_radii(centre[rest], residual, by_rest, radii[rest])) is None:
        return False
    others = BallArray(centre[rest], found)
    matrix = by_rest(others)
    if not is_regular(matrix[np.ix_(is_across[rows], is_across[rest])]):
        return False
    bend = (_T,) * (3 if is_pitchfork else 2)
    series = _reduced(field, whole(others), matrix, t, last, len(bend))
    terms = monomials(2, len(bend))
    return all(series[terms.index(m)].clearance() > 0 for m in ((_T, _P), bend))


def _reduced(
    field: LayeredField, box: BallArray, matrix: BallArray, t: int, last: int, order: int
) -> BallArray:
    """The Taylor coefficients of φ, about any (t, p) whose solution lies in the box."""
    n = field.n - 1
    rows, rest = np.delete(np.arange(n), last), np.delete(np.arange(n), t)
    table = BallArray(*np.zeros((2, count(2, order), n + 1)))
    table.mid[0], table.rad[0] = box.mid, box.rad
    table.mid[1 + _T, t] = table.mid[1 + _P, n] = 1

    def outputs() -> BallArray:
        return field.cells.series([Jet(table[:, j : j + 1], 2, order) for j in range(n + 1)])[:, 0]

    # A coefficient of the other states enters that of the outputs only through the Jacobian.
    for degree in range(1, order + 1) if len(rest) else ():
        known = outputs()
        for k in range(count(2, degree - 1), count(2, degree)):
            solved = linear_solution(matrix, -known[k, rows])
            table.mid[k, rest], table.rad[k, rest] = solved.mid, solved.rad
    return outputs()[:, last]
