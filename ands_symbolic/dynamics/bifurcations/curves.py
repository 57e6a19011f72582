"""The branches in floats, to draw. Each starts from a proved equilibrium, and is a graph over its
interval of the parameter."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...fields.layered import LayeredField
from ...numerics.rounding import Floats
from ...numerics.wide_systems import inverses
from . import guesses

if TYPE_CHECKING:
    from .answer import Bifurcations

_LONGEST, _SHORTEST, _MOST_STEPS = 1 / 40, 1e-9, 2000
"""Steps in s, where the way left to the end is (1 - s)² of the whole: a fold is smooth in s."""
_LAST = 1 - 1e-3
"""The s at which a branch is joined to its end."""
_MOST_CORRECTION = 0.1
"""Of a step along the tangent. More might be a jump to another branch."""
_NOISE = 1e-9
_JOINED = 0.05
"""A bifurcation is the end of a branch that stops within this part of its own length."""


class Branch(NamedTuple):
    parameters: Floats
    states: Floats
    """A row for each of the parameters."""
    unstable: int
    """Eigenvalues with a positive real part: proved, and the same all along."""


def branches(result: Bifurcations) -> list[Branch]:
    if result.family is None:
        return []
    marks = [np.array([*map(float, x.point), float(x.parameter)]) for x in result.points]
    found = []
    with np.errstate(all="ignore"):
        for interval in result.intervals:
            ends = float(interval.low.ends()[1]), float(interval.high.ends()[0])
            for point, unstable in zip(interval.points, interval.unstable, strict=True):
                start = np.array([*map(float, point), interval.sample])
                down, up = (_followed(result.family.field, start, end, marks) for end in ends)
                curve = np.array([*down[:0:-1], *up])
                found.append(Branch(curve[:, -1], curve[:, :-1], unstable))
    return found


def _followed(field: LayeredField, start: Floats, end: float, marks: list[Floats]) -> list[Floats]:
    path, done, step, way = [start], 0.0, _LONGEST, end - start[-1]
    for _ in range(_MOST_STEPS):
        if done >= _LAST or step < _SHORTEST:
            break
        here, ahead = path[-1], min(done + step, _LAST)
        jacobian = field.floats.jacobian(0, here)
        tangent = np.r_[-inverses(jacobian[:, :-1]) @ jacobian[:, -1], 1]
        guess = here + tangent * 2 * way * (1 - done) * (ahead - done)
        guess[-1] = end - way * (1 - ahead) ** 2
        (point,), _ = guesses.roots(field, guess[None], field.n - 1)
        allowed = _MOST_CORRECTION * np.abs(guess - here).max() + _NOISE * np.abs(here).max()
        if np.abs(point - guess).max() <= allowed:
            path.append(point)
            done, step = ahead, min(2 * step, _LONGEST)
        else:
            step /= 2
    reach = _JOINED * np.ptp(path, axis=0).max()
    near = [
        x
        for x in marks
        if np.isclose(x[-1], end, 1e-14, 1e-50) and np.abs(x - path[-1]).max() < reach
    ]
    return path + sorted(near, key=lambda x: np.abs(x - path[-1]).max())[:1]
