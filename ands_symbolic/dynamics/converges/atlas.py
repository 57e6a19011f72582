"""The limits that trajectories of one field are seen to have. Floats find them; each is proved."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from scipy.linalg import solve_discrete_lyapunov

from ...fields.field import Field
from ...flows.limits.claim import Limit
from ...flows.limits.ellipsoids import Ellipsoid
from ...flows.limits.orbits import AttractingCycle, Gate
from ...flows.limits.rests import Rest, Sink
from ...flows.sketch import Sketch, sketch, time_scales, with_derivative
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.guesses import simple_fraction
from ...numerics.rounding import Floats
from ...runtime.budget import spend
from ...runtime.errors import OutOfTime, Undecided
from ..cycle.search import FOREVER, Loop, plain_section, rising_through, settle
from .inequalities import falling_form

_STRETCHES = (150, 300, 1_200, 4_800)
"""Steps of the solver, after each of which a limit is looked for."""
_NEWTON_STEPS, _CONVERGED = 80, 1e-14
"""Enough for a triple zero, towards which a step gains a third."""
_SAME, _NEAR = 1e-7, 1e-3
"""Relative distances: of two guesses at one limit, and of a trajectory that has all but arrived."""
_DENOMINATOR = 1000
"""The largest in a guess at an exact equilibrium."""
_KRAWCZYK_RADII = (2.0**-44, 2.0**-36, 2.0**-28)
_SINK_RADII = tuple(4.0**-k for k in range(16))
_GATE_RADII = tuple(2.0**-9 * 8.0**-k for k in range(7))
"""Tried in turn, as shares of the size of the state, or of the cycle."""
_LEAST_RATE = 1 / 16
"""The share of the contraction at its centre that must be left at the rim of a trap."""


class Atlas:
    def __init__(self, field: Field) -> None:
        self.field, self.f = field, field.floats
        self.limits: list[Limit] = []
        self._unproved: list[Floats] = []
        self._stubborn: list[Loop] = []

    def limit_of(self, x: Floats) -> Limit | None:
        """What the trajectory from x seems to tend to, if that is proved to exist."""
        horizon, may_close = FOREVER * time_scales(self.f)[1], True
        for steps in _STRETCHES:
            path = sketch(self.f, x, horizon, steps=steps, tolerance=1e-9)
            x = path.points[-1]
            if path.ending == "escaped":
                return None
            if (known := self._entered(path)) is not None:
                return known
            root = self._root(x)
            if root is not None and _distance(root, x) < _NEAR:
                found = self.rest_near(root)
                # A trajectory may linger at a saddle, and then go on.
                if isinstance(found, Sink) or path.ending != "cut" or steps == _STRETCHES[-1]:
                    return found
            elif steps > _STRETCHES[0] and may_close:
                if (orbit := self._cycle_from(x)) is not None:
                    return orbit
                may_close = False  # that search went much further than all the stretches do
        return None

    def rest_near(self, x: Floats) -> Rest | Sink | None:
        """The equilibrium that Newton's method finds from x."""
        root = self._root(x)
        if root is None or any(_distance(root, other) < _SAME for other in self._unproved):
            return None
        for known in self.limits:
            if not isinstance(known, AttractingCycle) and _is_at(known, root):
                return known
        with arithmetic():
            found = self._sink(root) or self.exact_rest(root) or self._enclosed(root)
        if found is None:
            self._unproved.append(root)
        elif not isinstance(found, Rest) or found.exact is None:
            self.limits.append(found)
        else:
            same = (x for x in self.limits if isinstance(x, Rest) and x.exact == found.exact)
            if (earlier := next(same, None)) is not None:
                return earlier
            self.limits.append(found)
        return found

    def exact_rest(self, x: Floats) -> Rest | None:
        """At the simple rational point that is nearest to x."""
        with arithmetic():
            return Rest.at(self.field, tuple(simple_fraction(c, _DENOMINATOR) for c in x.tolist()))

    def _root(self, x: Floats) -> Floats | None:
        with np.errstate(all="ignore"):
            for _ in range(_NEWTON_STEPS):
                spend()
                if not (velocity := self.f(0.0, x)).any():
                    return x
                try:
                    step = np.linalg.solve(self.f.jacobian(0.0, x), velocity)
                except np.linalg.LinAlgError:
                    break
                if not np.isfinite(size := _distance(x, x - step)):
                    return None
                x = x - step / max(1, size)
                if size < _CONVERGED:
                    return x
        return x if abs(velocity).max() * time_scales(self.f)[0] < _CONVERGED else None

    def _entered(self, path: Sketch) -> Limit | None:
        for limit in self.limits:
            if isinstance(limit, Sink) and limit.trap.depth(path.points[-1]) < 1:
                return limit
            if isinstance(limit, AttractingCycle):
                heights = path.points[:, limit.gate.j] - limit.gate.level
                for k in np.flatnonzero((heights[:-1] <= 0) & (heights[1:] > 0))[-1:]:
                    time = np.interp(0, heights[k : k + 2], path.times[k : k + 2])
                    if _distance(path.at(time), limit.point.mid) < _NEAR:
                        return limit
        return None

    def _enclosed(self, x: Floats) -> Rest | None:
        boxes = (BallArray(x, np.full_like(x, r * (1 + abs(x).max()))) for r in _KRAWCZYK_RADII)
        return next(filter(None, (Rest.within(self.field, box) for box in boxes)), None)

    def _sink(self, x: Floats) -> Sink | None:
        """The largest trap that is proved, of the shape in which the linearisation contracts."""
        jacobian = self.f.jacobian(0.0, x)
        try:
            if (form := falling_form(jacobian)) is None:
                return None
            shape = _square_root(form)
            slopes = shape @ jacobian @ np.linalg.inv(shape)
        except np.linalg.LinAlgError:
            return None
        rate = float(-_LEAST_RATE * np.linalg.eigvalsh(slopes + slopes.T)[-1] / 2)
        traps = (Ellipsoid(x, shape / (r * (1 + abs(x).max()))) for r in _SINK_RADII)
        return next(filter(None, (Sink.proved(self.field, trap, rate) for trap in traps)), None)

    def _cycle_from(self, x: Floats) -> AttractingCycle | None:
        try:
            loop, _ = settle(self.f, x) if len(x) > 1 else (None, False)
        except OutOfTime:
            raise
        except Undecided:
            return None
        if loop is None or not loop.stable:
            return None
        if any(abs(loop.period / other.period - 1) < _SAME for other in self._stubborn):
            return None
        path = sketch(self.f, loop.point, loop.period, steps=10**6, tolerance=1e-12)
        for known in self.limits:
            if isinstance(known, AttractingCycle):
                point = rising_through(self.f, path, known.gate.j, known.gate.level)
                if point is not None and _distance(point, known.point.mid) < _NEAR:
                    return known
        j, level = plain_section(path)
        point = rising_through(self.f, path, j, float(level))
        found = None if point is None else self.cycle_at(point, j, float(level), loop.period)
        if found is None:
            self._stubborn.append(loop)
        else:
            self.limits.append(found)
        return found

    def cycle_at(self, x: Floats, j: int, level: float, period: float) -> AttractingCycle | None:
        """With the widest gate that is proved, around the point where state j rises."""
        with suppress(np.linalg.LinAlgError), arithmetic():
            return self._gated(x, j, level, float(period))
        return None

    def _gated(self, x: Floats, j: int, level: float, period: float) -> AttractingCycle | None:
        centre = np.delete(x, j)
        plain = Gate(j, level, Ellipsoid(centre, np.eye(len(centre))))
        path, monodromy = with_derivative(self.f, x, period)
        slopes = (plain.projection(self.f(0.0, x)) @ monodromy)[:, plain.others]
        if not (largest := abs(np.linalg.eigvals(slopes)).max()) < 1:
            return None
        shape = _square_root(
            solve_discrete_lyapunov(2 * slopes.T / (1 + largest), plain.trap.shape)
        )
        stretch = np.linalg.norm(shape @ slopes @ np.linalg.inv(shape), 2)
        factor, size = float(1 - _LEAST_RATE * (1 - stretch)), np.ptp(path, axis=1).max()
        gates = (Gate(j, plain.level, Ellipsoid(centre, shape / (r * size))) for r in _GATE_RADII)
        proofs = (AttractingCycle.proved(self.field, gate, period, factor) for gate in gates)
        return next(filter(None, proofs), None)


def _is_at(limit: Rest | Sink, root: Floats) -> bool:
    """By its own trap or box, which holds no other equilibrium, however near one may be."""
    if isinstance(limit, Sink):
        return limit.trap.depth(root) < 1
    noise = _CONVERGED * (1 + abs(root).max())
    return bool((abs(root - limit.point.mid) <= limit.point.rad + noise).all())


def _distance(x: Floats, y: Floats) -> float:
    return float(abs(x - y).max() / (1 + abs(x).max()))


def _square_root(form: Floats) -> Floats:
    """A shape M with MᵀM a multiple of the form, whose ellipsoid has the longest half-axis 1."""
    form = (form + form.T) / 2
    shape: Floats = np.linalg.cholesky(form / np.linalg.eigvalsh(form)[0]).T
    return shape
