"""Floats that guess at equilibria, critical points and invariant subspaces. They prove nothing."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from gmpy2 import mpq

from ...exact.real import ONE, ZERO, Scalar
from ...fields.families.frames import AdaptedFrame
from ...fields.layered import LayeredField
from ...numerics.guesses import simple_fraction
from ...numerics.rounding import EPSILON, Floats
from ...numerics.stacks import inverses
from ...runtime.budget import spend

_ROOT_STEPS, _CRITICAL_STEPS = 20, 40
"""Of Newton's method. Towards a crossing it gains only about half a bit in each."""
_SETTLED = 1e-4
"""A last step that is this small a part of the cell counts as convergence."""
_ROUNDING = 1e3 * EPSILON
"""A step that is this small a part of the point ends the search for an equilibrium."""
_DIFFERENCE = 1e-3
"""The part of a cell over which a slope is taken as a difference."""
_MOST_DENOMINATOR, _TOLERANCE = 10_000, 1e-10
"""Of a fraction that is recognised in a float."""


def roots(field: LayeredField, points: Floats, fixed: int) -> tuple[Floats, Floats]:
    """Newton's method from each row, with one coordinate fixed: the results and the last steps."""
    points, free = points.copy(), np.delete(np.arange(field.n), fixed)
    for _ in range(_ROOT_STEPS):
        inverse = inverses(field.floats.jacobian(0, points.T)[:, :, free])
        steps = (inverse @ field.floats.at_rows(points)[:, :, None])[:, :, 0]
        points[:, free] -= steps
        if not (np.abs(steps).max(1) > _ROUNDING * np.abs(points).max(1)).any():
            break
    return points, np.abs(steps).max(1)


def critical_eigenvalues(field: LayeredField, points: Floats) -> Floats:
    """At each row, the eigenvalue nearest the imaginary axis, as its two parts."""
    jacobians = field.floats.jacobian(0, points.T)[:, :, :-1]
    every = np.linalg.eigvals(np.nan_to_num(jacobians, posinf=0, neginf=0))
    nearest = every[np.arange(len(points)), np.abs(every.real).argmin(1)]
    return np.stack([nearest.real, nearest.imag], 1)


def critical_points(field: LayeredField, centres: Floats, radii: Floats, reach: Floats) -> Floats:
    """Within reach of each cell, an equilibrium with an eigenvalue on the axis, or else NaN."""
    points, m = centres.copy(), field.n
    offsets = _DIFFERENCE * radii[:, None, :] * np.r_[np.zeros((1, m)), np.eye(m), -np.eye(m)]
    moving, sizes = np.arange(len(points)), np.zeros(len(points))
    for _ in range(_CRITICAL_STEPS):
        spend()
        at, scale = points[moving], radii[moving]
        near = (at[:, None] + offsets[moving]).reshape(-1, m)
        real = critical_eigenvalues(field, near)[:, 0].reshape(len(at), -1)
        slope = (real[:, 1 : m + 1] - real[:, m + 1 :]) / (2 * _DIFFERENCE)
        matrix = np.concatenate(
            [field.floats.jacobian(0, at.T) * scale[:, None], slope[:, None]], 1
        )
        residual = np.c_[field.floats.at_rows(at), real[:, 0]]
        inverse = np.linalg.pinv(np.nan_to_num(matrix, posinf=0, neginf=0))
        steps = (inverse @ residual[:, :, None])[:, :, 0]
        points[moving] -= steps * scale
        sizes[moving] = np.abs(steps).max(1)
        points[~(np.abs(points - centres) < reach).all(1)] = np.nan
        moving = moving[np.isfinite(points[moving, 0]) & (sizes[moving] > _SETTLED**2)]
        if not len(moving):
            break
    return np.where((sizes < np.sqrt(_SETTLED))[:, None], points, np.nan)


def frames(field: LayeredField, point: Floats, radii: Floats) -> Iterator[AdaptedFrame]:
    """Frames for a crossing near this point, those with a symmetry first.

    Each branch is followed a little way, and looked at for states that are, up to a line in the
    parameter, constant or equal or opposite.
    """
    n = field.n - 1
    null = np.r_[np.linalg.svd(field.floats.jacobian(0, point)[:, :n])[2][-1], 0]
    reach = np.linalg.norm(radii[:n]) * np.array([0, 1, -1, 4, -4, 16, -16])
    aside = np.eye(n + 1)[n] * radii[n]
    starts = [point + side + distance * null for side in (aside, -aside) for distance in reach]
    first, _ = roots(field, np.array(starts), n)
    path = [first, *(roots(field, point + k * (first - point), n)[0] for k in (2, 3))]
    seen = set()
    for branch in np.stack(path, 1):
        if not np.isfinite(branch).all() or (found := _subspace(branch)) in seen:
            continue
        seen.add(found)
        matrix, across = found
        direction = np.linalg.solve(np.array(matrix, float)[:, :n], null[:n])
        moved = tuple(j for j in across if abs(direction[j]) > _SETTLED)
        for flipped in dict.fromkeys([across, moved, ()]):
            yield AdaptedFrame(field, matrix, across, flipped)


def _subspace(branch: Floats) -> tuple[tuple[tuple[Scalar, ...], ...], tuple[int, ...]]:
    """A frame's matrix and the states across, from three points of a branch."""
    *states, p = branch.T
    n, across = len(states), list[int]()
    matrix = [[ONE if i == j else ZERO for j in range(n + 2)] for i in range(n)]
    for j, x in enumerate(states):
        partners = [(j, 0), *((k, sign) for k in range(j) if k not in across for sign in (1, -1))]
        for k, sign in partners:
            if line := _line(p, x - sign * states[k]):
                across.append(j)
                matrix[j][n:] = line
                if sign:  # so that the new states across are orthogonal to the subspace
                    matrix[j][k], matrix[k][j] = mpq(sign), mpq(-sign)
                break
    return tuple(map(tuple, matrix)), tuple(across)


def _line(p: Floats, x: Floats) -> tuple[mpq, mpq] | None:
    """Simple fractions a and b with x = a·p + b."""
    slope = _fraction((x[-1] - x[0]) / (p[-1] - p[0]))
    rest = x - float(slope) * p
    offset = _fraction(rest[-1])
    return (slope, offset) if (np.abs(rest - float(offset)) < _TOLERANCE).all() else None


def _fraction(x: float) -> mpq:
    return simple_fraction(np.nan_to_num(x), _MOST_DENOMINATOR)
