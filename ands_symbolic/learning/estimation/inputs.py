"""What the inputs do between their samples: each is held, or follows a spline."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...formats.trajectories import Array

_DEGREE = 5
"""Of the splines. At 30 samples a period, a sine is then followed to about eight digits."""

_SMOOTH = 0.25
"""Successive slopes have a correlation near 1 on a smooth input, 0 on steps and -1/2 on noise."""


def are_held(times: Sequence[Array], values: Sequence[Array]) -> NDArray[np.bool_]:
    """For each input, whether its samples look like steps, and not like a smooth curve.

    >>> t = np.arange(20.0)
    >>> are_held([t], [np.column_stack([np.sin(t / 3), t > 7])]).tolist()
    [False, True]
    """
    slopes = [np.diff(u, axis=0) / np.diff(t)[:, None] for t, u in zip(times, values, strict=True)]
    before, after = np.vstack([s[:-1] for s in slopes]), np.vstack([s[1:] for s in slopes])
    return np.asarray(2 * (before * after).sum(0) <= _SMOOTH * (before**2 + after**2).sum(0))


def polynomials(t: Array, u: Array, held: NDArray[np.bool_]) -> Array:
    """(sample, power, input): each input until the next sample, in the time since this one."""
    found = np.zeros((len(t), 1 if held.all() else _DEGREE + 1, u.shape[1]))
    found[:, 0] = u
    if not held.all():
        from scipy.interpolate import make_interp_spline  # slow to import, and rarely needed

        # With few samples the spline is one polynomial, and otherwise its knots are samples.
        spline = make_interp_spline(t, u[:, ~held], min(_DEGREE, len(t) - 1))
        for k in range(1, spline.k + 1):
            found[:, k, ~held] = spline(t, k) / math.factorial(k)
    return found


def evaluated(coefficients: Array, elapsed: Array) -> Array:
    """Such polynomials, each at its own time: a row a sample."""
    powers = elapsed[:, None] ** np.arange(coefficients.shape[1])
    return np.asarray(np.einsum("kp,kpi->ki", powers, coefficients))
