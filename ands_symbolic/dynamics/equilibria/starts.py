"""Newton's method from many starts at once, which finds equilibria for ``Inventory`` to prove.

Nothing here is trusted.
"""

from __future__ import annotations

import numpy as np
from gmpy2 import mpq

from ...fields.field import FloatField
from ...fields.network import NetworkField
from ...fields.numeric import NumpyField
from ...fields.zeros.inventory import Inventory
from ...fields.zeros.regular import oblique
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.guesses import simple_fraction
from ...numerics.rounding import Floats
from ...numerics.stacks import inverses
from ...runtime.budget import Budget, spend
from ...runtime.errors import BadInput

_STEPS, _RELAXING_STEPS = 25, 20
"""Of Newton's method, and of the damped iteration that first takes some starts to attractors."""
_SETTLED, _SAME, _CRAWLING = 1e-9, 1e-6, 1e-3
"""Relative sizes: of a last step; of the gap between two points that stand for one zero; and of
the last step towards a degenerate zero, where the method is slow."""
_WORK, _FEWEST, _MOST = 4e8, 12, 320
"""A round has about this many operations in each step, but between these numbers of starts."""
_MOST_ROUNDS, _PATIENCE = 200, 4
"""In all; and without news, while the indices of the equilibria show that one is missing."""
_ENTRIES = 2**21
"""Of the Jacobians in one step. What each batch finds is proved before the next begins."""
_CLOSE = 0.05
"""After a step of this relative size, the next is about its square."""
_STRAGGLERS = 0.05
"""The share of a batch that is not waited for."""
_WIDEST = 1e3
"""A vast box is sampled as if it had this radius."""
_MOST_GUESSES, _MOST_DENOMINATOR = 16, 100
"""Of the exact points that are tried for degenerate zeros in a round."""


class Starts:
    def __init__(self, inventory: Inventory, box: BallArray, floats: FloatField) -> None:
        self.inventory, self.f, self.n = inventory, floats, inventory.field.n
        self.low, self.high = box.lower(), box.upper()
        self.centre = np.clip(0, self.low, self.high) if box.rad.max() > _WIDEST else box.mid
        self.radii = np.minimum(box.rad, _WIDEST)
        units = self.n if inventory.equation is None else inventory.equation.m
        self.count = int(
            np.clip(_WORK / (self.n**2 * (self.n + units) + 200 * units), _FEWEST, _MOST)
        )
        self._draw = np.random.default_rng(0)
        self._tried: set[tuple[mpq, ...]] = set()

    @classmethod
    def of(cls, inventory: Inventory) -> Starts | None:
        """None if there is nothing to find, or the numbers are too large for floats."""
        field = inventory.field
        if inventory.box is None:
            return None
        with arithmetic():
            box = BallArray.of_arb(inventory.box)
            try:
                floats = (
                    field.cells.midpoints() if isinstance(field, NetworkField) else field.floats
                )
            except BadInput:
                return None
            return cls(inventory, box, floats) if np.isfinite(box.magnitude()).all() else None

    def try_near(self, points: Floats) -> None:
        """From these starts, by short steps and then by full ones."""
        with np.errstate(all="ignore"):
            self._offer(*self._newton(self._newton(points, stride=1 / 4)[0]))

    def try_many(self, budget: Budget) -> None:
        """Rounds of starts, until they bring no news. The proofs may outlast ``budget``."""
        idle = 0
        for done in range(_MOST_ROUNDS):
            with np.errstate(all="ignore"):
                with budget.enforced():
                    aimed = self._between_known() if done else self._relaxed()
                starts, news = np.vstack([aimed, self._random()]), 0
                for some in np.array_split(starts, 1 + len(starts) * self.n**2 // _ENTRIES):
                    with budget.enforced():
                        ends = self._newton(some, thinned=True)
                    news += self._offer(*ends)
            budget.report(1 - 0.5 ** (done + 1))
            idle = 0 if news else idle + 1
            if idle >= (1 if self._indices_add_up() else _PATIENCE):
                return

    def _indices_add_up(self) -> bool:
        """With a leak and bounded units, the signs of the Jacobians' determinants sum to ±1."""
        equation, found = self.inventory.equation, self.inventory.found
        if equation is None or equation.box is not None:
            return True
        return abs(sum((-1) ** (e.unstable or 0) for e in found)) == 1

    def _random(self) -> Floats:
        """At all scales: in the box, and where the units' outputs would put the states."""
        count, equation = self.count, self.inventory.equation
        scales = np.exp(self._draw.uniform(-3, 0.5, (count, 1))).clip(max=1)
        points = self.centre + self.radii * scales * self._draw.uniform(-1, 1, (count, self.n))
        if equation is not None:
            outputs = np.tanh(
                3 * scales[::2] * self._draw.normal(size=(len(points[::2]), equation.m))
            )
            points[::2] = outputs @ equation.G.mid.T + equation.x0.mid
        points[-1] = 0
        return np.asarray(points.clip(self.low, self.high))

    def _relaxed(self) -> Floats:
        """Near stable equilibria, which Newton's method seldom finds among many states."""
        points = self._random()[: self.count // 2]
        if not isinstance(self.f, NumpyField) or self.inventory.equation is None:
            return points
        back = inverses(self.f.L).T / 4  # a quarter of the way to where the units hold the states
        for _ in range(max(_RELAXING_STEPS, self.n)):
            spend()
            points = points - self.f.at_rows(points) @ back
        return points

    def _between_known(self) -> Floats:
        """Saddles lie between attractors, and nearly independent parts combine their states."""
        known = self.inventory.regular.points
        if not len(known):
            return self._relaxed()
        count = min(self.count + 4 * len(known), 4 * len(known) ** 2)
        first, second = known[self._draw.integers(len(known), size=(2, count))]
        shares = np.repeat(self._draw.uniform(0.2, 0.8, (count, 1)), self.n, axis=1)
        mixed = shares[min(count, self.count) // 2 :]
        mixed[:] = self._draw.integers(2, size=mixed.shape)
        mirrored = 2 * self.centre - known[: self.count]
        return np.vstack([first + shares * (second - first), mirrored])

    def _newton(
        self, starts: Floats, stride: float = 1, thinned: bool = False
    ) -> tuple[Floats, Floats]:
        """Where each start ends, and the relative size of its last step."""
        points, sizes = starts.copy(), np.full(len(starts), np.inf)
        moving, margin = np.arange(len(starts)), self.radii / 8
        for _ in range(_STEPS):
            spend()
            x = points[moving]
            steps = _solutions(self.f.jacobian(0, x.T), self.f.at_rows(x))
            # At a singular Jacobian there is no step, and the point is offered as it is.
            steps = np.nan_to_num(steps, posinf=0, neginf=0)
            lengths = _largest(steps)
            sizes[moving] = lengths / _largest(x).clip(min=1)
            # No step crosses much of the box.
            steps *= stride / (3 * lengths[:, None] / self.radii.max()).clip(min=1)
            points[moving] = (x - steps).clip(self.low - margin, self.high + margin)
            moving = moving[sizes[moving] > _SETTLED]
            if thinned and len(close := moving[sizes[moving] < _CLOSE]):
                # Of the starts that head for one place, one goes on, unless a zero is known there.
                new = close[_new(points[close], self.inventory.regular.points, _CLOSE**2)]
                sizes[np.setdiff1d(close, new, assume_unique=True)] = np.nan
                moving = moving[sizes[moving] > _SETTLED]
            if len(moving) <= thinned * _STRAGGLERS * len(starts):
                break
        return points, sizes

    def _offer(self, points: Floats, sizes: Floats) -> int:
        """Have the new zeros among these proved; how many there were."""
        inventory = self.inventory
        settled, doubtful = points[sizes <= _SETTLED], points[sizes <= _CRAWLING]
        news = inventory.add_regular(settled[_new(settled, inventory.regular.points)])
        doubtful = doubtful[_new(doubtful, inventory.regular.points)]
        doubtful = doubtful[np.abs(self.f.at_rows(doubtful)).max(1) < _SAME]
        for point in doubtful[:_MOST_GUESSES].tolist():
            guess = tuple(simple_fraction(x, _MOST_DENOMINATOR) for x in point)
            if guess not in self._tried:
                self._tried.add(guess)
                inventory.add_degenerate(guess)
        return news


def _largest(rows: Floats) -> Floats:
    """Of each row, in size. NumPy is several times quicker down columns than along short rows."""
    return np.asarray(np.abs(rows.T, order="C").max(0))


def _solutions(matrices: Floats, vectors: Floats) -> Floats:
    try:
        return np.asarray(np.linalg.solve(matrices, vectors[:, :, None])[:, :, 0])
    except np.linalg.LinAlgError:
        return np.asarray((inverses(matrices) @ vectors[:, :, None])[:, :, 0])


def _new(points: Floats, known: Floats, gap: float = _SAME) -> np.ndarray:
    """The places of one point for each zero, and of none for those that are known."""
    both = np.vstack([known, points])
    if not len(points):
        return np.empty(0, dtype=int)
    order = np.argsort(both @ oblique(both.shape[1]))
    line = both[order]
    gaps = _largest(np.diff(line, axis=0)) > gap * _largest(line[1:]).clip(min=1)
    firsts = np.minimum.reduceat(order, np.flatnonzero(np.append(True, gaps))) - len(known)
    return np.sort(firsts[firsts >= 0])
