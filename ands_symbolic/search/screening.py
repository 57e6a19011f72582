"""Quick estimates in floats, which choose the networks that are worth an exact answer.

Nothing here decides: a wrong estimate costs time, or a missed counterexample.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import ODEintWarning, odeint

from ..fields.network import NetworkField
from ..fields.numeric import NumpyField, float_matrix
from ..model.representation import Representation
from ..numerics.rounding import Floats
from ..runtime.errors import Undecided
from ..runtime.turn import exclusive

_STARTS_PER_STATE = 48
_NEWTON_STEPS = 10
"""A steep field is nearly linear in pieces, so Newton's method ends soon or never."""
_CONVERGED, _SAME = 1e-9, 1e-5
"""A velocity that counts as 0, and the distance below which two equilibria count as one."""
_STEPS_TO_GO = 10
"""A zero of order k is k Newton steps away, and so two points on their way are at most 2k."""
_SINGULAR = 1e-12
_FLOW_TOLERANCE, _FLOW_STEPS = 1e-5, 2000


@dataclass(frozen=True)
class RoughEquilibria:
    """Equilibria as floating point finds them, to steer a search. Nothing is proved."""

    points: Floats
    """One a row."""
    unstable: tuple[int, ...]
    """For each, the eigenvalues with a positive real part."""
    nearly: float
    """Between 0 and 1: how close the field comes to having a further equilibrium."""

    @property
    def count(self) -> int:
        return len(self.unstable)


def rough_equilibria(mu: Representation) -> RoughEquilibria:
    """The equilibria that Newton's method reaches from many starts.

    >>> sorted(rough_equilibria(Representation([[0, 2]])).unstable)
    [0, 0, 1]
    """
    field = NetworkField(mu).floats
    with np.errstate(all="ignore"):
        starts = _starts(mu)
        ends = _newton(field, starts)
        points = _distinct(field, ends[_speeds(field, ends) < _CONVERGED])
        if not len(points):
            raise Undecided("Newton's method found no equilibrium")
        rates = np.linalg.eigvals(field.jacobian(0.0, points.T)).real
        # A place that is slow, and far from each equilibrium, is where a pair is about to be born.
        probes = np.vstack([starts, ends])
        distances = np.abs(probes[:, None] - points).max(axis=2).min(axis=1)
        slowness = (_speeds(field, probes) / distances)[distances > _SAME**0.5]
    nearly = 1 / (1 + float(slowness[np.isfinite(slowness)].min(initial=np.inf)))
    return RoughEquilibria(points, tuple((rates > 0).sum(axis=1).tolist()), nearly)


def rough_flow(mu: Representation, start: Sequence[float], time: float) -> Floats:
    """The state at that time.

    >>> round(float(rough_flow(Representation([[0, 2]]), [0.5], 1)[0]), 3)
    1.003
    """
    field, tolerance = NetworkField(mu).floats, _FLOW_TOLERANCE
    try:
        with exclusive(_failures_raised), np.errstate(all="ignore"):
            states = odeint(
                field,
                start,
                [0, time],
                tfirst=True,
                rtol=tolerance,
                atol=tolerance,
                mxstep=_FLOW_STEPS,
            )
    except ODEintWarning:
        raise Undecided("the integration in floats failed") from None
    if not np.isfinite(states).all():
        raise Undecided("the integration in floats overflowed")
    return np.asarray(states[-1])


@contextmanager
def _failures_raised() -> Iterator[None]:
    with warnings.catch_warnings():  # noqa: TID251
        warnings.simplefilter("error", ODEintWarning)
        yield


def _starts(mu: Representation) -> Floats:
    """Where the states would rest if each unit had some fixed output, and where n units switch."""
    outputs, chosen, arguments = _patterns(mu.n, mu.r)
    w, a = float_matrix(mu.w), float_matrix(mu.arguments)
    drive = w[0] + mu.g.floats(outputs) @ w[1:]
    resting = -drive @ np.linalg.pinv(float_matrix(mu.linear)).T
    slopes, gaps = a[chosen, 1:], arguments - a[chosen, 0]
    return np.vstack([resting, _solved(slopes, gaps)])


@lru_cache(maxsize=32)
def _patterns(n: int, r: int) -> tuple[Floats, NDArray[np.int64], Floats]:
    """The random part of the starts. It is fixed, so that an estimate can be repeated."""
    random, count = np.random.default_rng(0), _STARTS_PER_STATE * n
    chosen = np.array([random.permutation(n + r)[:n] for _ in range(count)])
    # Cauchy's distribution has many values near 0, where a unit switches, and many far from it.
    return 2 * random.standard_cauchy((count, n + r)), chosen, random.standard_cauchy((count, n))


def _newton(field: NumpyField, x: Floats) -> Floats:
    for _ in range(_NEWTON_STEPS):
        x = x - _solved(field.jacobian(0.0, x.T), field.at_rows(x))
    return x


def _solved(matrices: Floats, sides: Floats) -> Floats:
    """The solution of each linear system, or 0 for one that is singular."""
    regular = np.abs(np.linalg.det(matrices)) > _SINGULAR
    solutions = np.zeros_like(sides)
    solutions[regular] = np.linalg.solve(matrices[regular], sides[regular, :, None])[..., 0]
    return solutions


def _speeds(field: NumpyField, points: Floats) -> Floats:
    return np.asarray(np.abs(field.at_rows(points)).max(axis=1))


def _distinct(field: NumpyField, points: Floats) -> Floats:
    """Near a degenerate equilibrium the points are still on their way, and count as one."""
    steps = np.abs(_solved(field.jacobian(0.0, points.T), field.at_rows(points))).max(axis=1)
    order = np.argsort(steps)
    points, radii, kept = points[order], _SAME + _STEPS_TO_GO * steps[order], []
    while len(points):
        kept.append(points[0])
        apart = np.abs(points - points[0]).max(axis=1) > radii
        points, radii = points[apart], radii[apart]
    return np.array(kept)
