"""The branches in floats, to draw. Between bifurcations each is a graph over the parameter, and the
proved counts tell when all have been found."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from gmpy2 import mpq

from ...fields.families.family import FieldFamily
from ...fields.families.slices import Slice
from ...numerics.arrays import arithmetic
from ...numerics.rounding import Floats
from ...numerics.stacks import inverses
from ...runtime.budget import current, spend
from . import guesses
from .search import SliceSearch

if TYPE_CHECKING:
    from .answer import Bifurcations

_LONGEST, _SHORTEST, _MOST_STEPS = 1 / 64, 1e-4, 4000
"""Steps along a branch, as parts of the range or of a state's own scale."""
_MOST_CORRECTION = 0.08
"""Of a step along the tangent. More would show as a corner, or be a jump to another branch."""
_NOISE = 1e-8
"""Points that are nearer than this are taken for the same."""
_JOINED = 1e-2
"""A branch that stops this near a bifurcation ends at it."""


class Branch(NamedTuple):
    parameters: Floats
    """Rising."""
    states: Floats
    """A row for each of the parameters."""
    unstable: int
    """Eigenvalues with a positive real part, which are as many all along."""


def branches(result: Bifurcations, family: FieldFamily) -> list[Branch]:
    marks = np.array([[*map(float, x.point), float(x.parameter)] for x in result.points])
    spans = [(float(x.low.ends()[1]), float(x.high.ends()[0]), x.count) for x in result.intervals]
    found: list[Branch] = []
    with arithmetic():
        tracer = _Tracer(family, marks.reshape(-1, family.n + 1))
        for low, high, count in sorted(spans, key=lambda span: span[0] - span[1]):
            middle = low + (high - low) / 2
            across = [b for b in found if b.parameters[0] <= middle <= b.parameters[-1]]
            if len(across) < count and low < middle < high:
                known = [tracer.point_on(branch, middle) for branch in across]
                found += [
                    tracer.branch(point, unstable)
                    for point, unstable in _equilibria(family, middle)
                    if not any(tracer.distance(point, x) < _NOISE for x in known)
                ]
    return found


def _equilibria(family: FieldFamily, parameter: float) -> list[tuple[Floats, int]]:
    part = Slice(family, family.n, mpq(parameter))
    search = SliceSearch(part, family.region)
    search.run()
    current().check()
    return [(root.tight.mid, unstable) for root, unstable in part.in_box(search.roots) or ()]


class _Tracer:
    def __init__(self, family: FieldFamily, marks: Floats) -> None:
        self.family, self.field, self.marks = family, family.field, marks
        widths = family.high - family.low
        self.scales = np.minimum(widths, np.maximum(4 * family.lengths, widths / 4))
        self.scales[-1] = widths[-1]

    def distance(self, points: Floats, other: Floats) -> Floats:
        return np.asarray(np.abs((points - other) / self.scales).max(-1))

    def point_on(self, branch: Branch, parameter: float) -> Floats:
        states = [np.interp(parameter, branch.parameters, x) for x in branch.states.T]
        return self._corrected(np.array([*states, parameter]))

    def branch(self, start: Floats, unstable: int) -> Branch:
        down, up = (self._followed(start, unstable, direction) for direction in (-1, 1))
        curve = np.array([*down[:0:-1], *up])
        return Branch(curve[:, -1], curve[:, :-1], unstable)

    def _corrected(self, guess: Floats) -> Floats:
        return np.asarray(guesses.roots(self.field, guess[None], self.family.n)[0][0])

    def _followed(self, start: Floats, unstable: int, direction: int) -> list[Floats]:
        """Until the region ends, or no step keeps the number of unstable directions."""
        low, high = self.family.low, self.family.high
        path, step, jacobian = [start], _LONGEST / 4, self.field.floats.jacobian(0, start)
        for _ in range(_MOST_STEPS):
            spend()
            here = path[-1]
            if here[-1] == (high if direction > 0 else low)[-1]:
                return path
            if step < _SHORTEST:
                break
            tangent = np.r_[-inverses(jacobian[:, :-1]) @ jacobian[:, -1], 1]
            change = direction * step / np.abs(tangent / self.scales).max()
            parameter = np.clip(here[-1] + change, low[-1], high[-1])
            guess = np.r_[(here + tangent * (parameter - here[-1]))[:-1], parameter]
            point = self._corrected(guess)
            is_near = self.distance(point, guess) <= _MOST_CORRECTION * step + _NOISE
            if is_near and parameter != here[-1] and ((low <= point) & (point <= high)).all():
                ahead = self.field.floats.jacobian(0, point)
                if (np.linalg.eigvals(np.nan_to_num(ahead[:, :-1])).real > 0).sum() == unstable:
                    path.append(point)
                    jacobian, step = ahead, min(1.2 * step, _LONGEST)
                    continue
            step /= 2
        distances = self.distance(self.marks, path[-1])
        if len(distances) and distances.min() < _JOINED:
            path.append(self.marks[distances.argmin()])
        return path
