"""Finds the numbers of a Lyapunov function, in floats. ``Lyapunov.shows`` decides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from scipy.linalg import null_space as complement
from scipy.linalg import solve_continuous_lyapunov

from ...exact.linear import null_space
from ...flows.limits.lyapunov import Lyapunov, Sector
from ...numerics.rounding import Floats
from ...runtime.budget import spend

_MOST_WORK = 2e10
"""Multiplications in a step of Newton's method: every entry of P is free up to about 50 states."""
_NEWTON_STEPS, _CENTRED, _SHARPER = 200, 0.5, 8
"""In all; the length of a step after which the barrier is lowered; and by what factor."""
_LONGEST_STEP = 4
"""As a multiple of Newton's own."""
_SLOWEST = 1e-13
"""A rate of decay below this share of the Jacobian is within its rounding."""
_LEAST_MARGIN = 1e-11
"""Floats show no smaller one."""


class _Family(NamedTuple):
    """Candidates (P, d, t) along the first axis. A combination of them is sought."""

    P: Any
    d: Any
    t: Any

    def mixed(self, weights: Any) -> _Family:
        return _Family(*(np.tensordot(weights, x, 1) for x in self))


def lyapunov_function(sector: Sector, jacobian: Floats) -> Lyapunov | None:
    """One that is proved. ``jacobian`` is the field's at its equilibrium."""
    floats = Sector(*(x.mid for x in sector.balls()))
    for family, directions in _families(sector, floats, jacobian):
        rounded = _Family(*(x.astype(float) for x in family))
        weights = _solved(floats, rounded, directions)
        if weights is None:
            continue
        exact = np.frompyfunc(mpq, 1, 1)
        if family.P.dtype == object:
            P, d, t = family.mixed(exact(weights))
        else:
            P, d, t = map(exact, family.mixed(weights))
        found = Lyapunov(tuple(map(tuple, (P + P.T) / 2)), tuple(d), tuple(t))
        if found.shows(sector):
            return found
    return None


def falling_form(jacobian: Floats) -> Floats | None:
    """A quadratic form that falls along the linearised flow, if that is clearly stable."""
    if not np.linalg.eigvals(jacobian).real.max() < -_SLOWEST * abs(jacobian).max():
        return None
    return np.asarray(solve_continuous_lyapunov(jacobian.T, -np.eye(len(jacobian))))


def _families(sector: Sector, floats: Sector, jacobian: Floats) -> Iterator[tuple[_Family, Floats]]:
    """From cheap to dear, each with the directions in which the form is to be negative."""
    n, units = sector.W.shape
    size, everywhere = n + units, np.eye(n + units)
    if sector.is_exact and (neutral := _neutral(sector)):
        flat, free = np.array(neutral, dtype=object).T, _all_free(n, units, object)
        images = [(sector.form(*one) @ flat).ravel() for one in zip(*free, strict=True)]
        if allowed := null_space(np.array(images).T.tolist(), len(images)):
            yield free.mixed(np.array(allowed, dtype=object)), complement(flat.astype(float).T)
        return
    yield _few(floats, jacobian), everywhere
    if ((n * (n + 1) / 2 + 2 * units) * size) ** 2 <= _MOST_WORK:
        yield _all_free(n, units, float), everywhere


def _neutral(sector: Sector) -> list[list[Any]]:
    """The (e, φ) that do not move when all units are flat, or all at their steepest.

    The form is 0 on these whatever P, d and t are, so its matrix must send them to 0.
    """
    found = []
    for slope in (0 * sector.k, sector.k):
        for e in null_space((sector.L + slope * sector.W @ sector.B).tolist(), len(sector.L)):
            found.append([*e, *(slope * sector.B @ np.array(e, dtype=object))])
    return found


def _all_free(n: int, units: int, kind: type) -> _Family:
    rows, columns = np.triu_indices(n)
    each = np.eye(len(rows) + 2 * units, dtype=int)
    P = np.zeros((len(each), n, n), dtype=int)
    P[:, rows, columns] = P[:, columns, rows] = each[:, : len(rows)]
    d, t = np.split(each[:, len(rows) :], 2, axis=1)
    return _Family(P.astype(kind), d.astype(kind), t.astype(kind))


def _few(sector: Sector, jacobian: Floats) -> _Family:
    """Two quadratic forms and two weightings of the units, which serve any size."""
    n, units = sector.W.shape
    forms = [x for x in (np.eye(n), falling_form(jacobian)) if x is not None]
    balanced = np.linalg.norm(sector.W, axis=0) / (np.linalg.norm(sector.B, axis=1) + 1e-100)
    P, d, t = np.zeros((6, n, n)), np.zeros((6, units)), np.zeros((6, units))
    P[: len(forms)] = [(x + x.T) / abs(x).max() for x in forms]
    d[2:4] = t[4:] = np.ones(units), balanced / balanced.max(initial=1e-100)
    return _Family(P, d, t)


def _solved(sector: Sector, family: _Family, directions: Floats) -> Floats | None:
    """Weights with a margin s > 0: -form, P, d and t all exceed s. By a barrier method.

    The weights are scaled so that the trace of P and the entries of d and t add up to 1.
    """
    forms = np.array(
        [-directions.T @ sector.form(*one) @ directions for one in zip(*family, strict=True)]
    )
    forms /= abs(forms).max(initial=1e-100)
    signs = np.hstack([family.d, family.t])
    sizes = np.trace(family.P, axis1=1, axis2=2) + signs.sum(1)
    # The margin is the last unknown.
    blocks = [np.concatenate([x, -np.eye(x.shape[1])[None]]) for x in (forms, family.P) if x.size]
    signs, total = np.vstack([signs, -np.ones(signs.shape[1])]), np.append(sizes, 0)
    x = total / (total @ total)
    lowest = [np.linalg.eigvalsh(np.tensordot(x, block, 1))[0] for block in blocks]
    order = sum(block.shape[1] for block in blocks) + signs.shape[1]
    x[-1], weight = min([*lowest, *(x @ signs)]) - 1 / order, float(order**2)
    for _ in range(_NEWTON_STEPS):
        spend()
        try:
            step, length = _newton(blocks, signs, total, x, weight)
        except np.linalg.LinAlgError:
            return None
        x = x + step
        if x[-1] > _LEAST_MARGIN:
            return np.asarray(x[:-1])
        if length < _CENTRED:
            # On the central path the best margin is at most order/weight above this one.
            if x[-1] + 2 * order / weight < _LEAST_MARGIN:
                return None
            weight *= _SHARPER
    return None


def _newton(
    blocks: list[Floats], signs: Floats, total: Floats, x: Floats, weight: float
) -> tuple[Floats, float]:
    """A step towards the most of weight·s + Σ log det, and its length in the barrier's norm."""
    shares = signs / (x @ signs)
    gradient, hessian = shares.sum(1), shares @ shares.T
    gradient[-1] += weight
    parts = []
    for block in blocks:
        factor = np.linalg.inv(np.linalg.cholesky(np.tensordot(x, block, 1)))
        scaled = factor @ block @ factor.T
        gradient += np.trace(scaled, axis1=1, axis2=2)
        flat = scaled.reshape(len(x), -1)
        hessian += flat @ flat.T
        parts.append(scaled)
    # The ridge allows for candidates that depend on each other.
    ridge = np.diag(1e-13 * hessian.diagonal() + 1e-13)
    along, across = np.linalg.solve(hessian + ridge, np.column_stack([gradient, total])).T
    step = along - across * (total @ along) / (total @ across)
    # Along the step, the barrier changes by Σ log(1 + t·rate).
    spectra = (np.linalg.eigvalsh(np.tensordot(step, scaled, 1)) for scaled in parts)
    rates, length = np.concatenate([step @ shares, *spectra]), np.sqrt(abs(step @ hessian @ step))
    t = np.geomspace(1 / (1 + length), _LONGEST_STEP, 40)
    t = t[(1 + np.outer(t, rates) > 0).all(1)]
    gains = weight * step[-1] * t + np.log1p(np.outer(t, rates)).sum(1)
    return step * (t[gains.argmax()] if len(t) else 0), float(length)
