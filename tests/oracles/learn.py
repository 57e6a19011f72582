"""Models, and their trajectories by SciPy's integrator, for learn's tests and benchmark."""

from fractions import Fraction

import numpy as np
from scipy.integrate import solve_ivp

from ands_symbolic import Representation
from ands_symbolic.fields.of_model import to_numpy


def quarter_model(rng, n=2, r=3):
    """A random irreducible model with weights in quarters between -2 and 2."""
    while True:
        w, a = rng.integers(-8, 9, (n, 1 + n + r)), rng.integers(-8, 9, (r, n + 1))
        rows = np.vstack([4 * np.eye(n + 1, dtype=int)[1:], a])
        distinct = len({max(tuple(row), tuple(-row)) for row in rows}) == n + r
        if distinct and a[:, 1:].any(axis=1).all() and w[:, 1 + n :].any(axis=0).all():
            Wv, A = ([[Fraction(int(k), 4) for k in row] for row in m] for m in (w, a))
            return Representation(Wv, A)


def solution(field, start, times, tolerance=1e-12):
    field = to_numpy(field) if isinstance(field, Representation) else field
    span = (times[0], times[-1])
    return solve_ivp(field, span, start, "DOP853", times, rtol=tolerance, atol=tolerance).y.T


def sampled(field, rng, *, n=2, count=12, times=None, box=(-2, 2), noise=0, tolerance=1e-12):
    """Pairs (t, x). ``times`` may be a function that draws them; noise is a part of the spread."""
    times = np.linspace(0, 4, 41) if times is None else times
    clocks = [times(rng) if callable(times) else times for _ in range(count)]
    paths = [solution(field, rng.uniform(*box, n), t, tolerance) for t in clocks]
    size = noise * np.vstack(paths).std(axis=0)
    return [(t, x + size * rng.normal(size=x.shape)) for t, x in zip(clocks, paths, strict=True)]
