"""From fitted floats to rational weights: simple ones where the data single them out.

A weight is known to within some interval. Any interval holds fractions, so the simplest one in it
means something only if so narrow an interval is unlikely to hold so simple a fraction by *chance*.
Each accepted fraction narrows the others' intervals, and the whole must still fit the data.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from gmpy2 import mpq

from ...formats.trajectories import Array
from .frame import Frame
from .samples import rms
from .shooting import Linearisation, settle

_SIGMAS = 5
_JOINT_CHANCE = 1e-6
_LEAST_ERROR = 1e-12
"""Rounding in the data and in the flow leaves at least this."""

_INTEGRATOR = 1e-6
"""Below this, an error that is not plain noise is taken for that of the data's integrator."""


@dataclass(frozen=True)
class Rounded:
    values: list[mpq]
    simple: int
    """How many of the values the data single out. The others are decimals."""
    fit: Linearisation
    """Of exactly these values."""
    within: float = 0
    """How far from a simple value the true one may be, for all that the data show."""


def rounded(frame: Frame, here: Linearisation) -> Rounded:
    """The weights of a converged fit, as rationals in the user's coordinates."""
    values, to_values = frame.values(here.net), frame.derivative(here.net)
    singular, directions = here.spectrum
    root = to_values @ directions.T / np.maximum(singular, 1e-15 * singular[0])
    sizes = np.linalg.norm(to_values, axis=1)
    equations, error = here.samples.equations, max(here.error, _LEAST_ERROR)
    widening = _widening(here)
    if equations > len(values):
        # A fit absorbs most of an integrator's error, so the residual understates it.
        understated = widening > 1 and error < _INTEGRATOR
        radii = (_SIGMAS, 5 * _SIGMAS) if understated else (_SIGMAS,)
        root *= error * widening
        simple, rest = _singled_out(values, root, sizes, radii)
        # Fixing k weights at their true values raises the sum of squares by a χ² with k degrees.
        rise = (len(simple) + 6 * math.sqrt(2 * len(simple)) + 10) / (equations - len(values))
        allowed = error * (10 if understated else math.sqrt(1 + rise * widening**2))
        if simple and (result := _written(frame, here, rest, simple)).fit.error <= allowed:
            within = max(
                abs(float(x) - values[j]) + _SIGMAS * np.linalg.norm(root[j])
                for j, x in simple.items()
            )
            return replace(result, within=float(within))
    return _written(frame, here, values, {})


def _widening(here: Linearisation) -> float:
    """1 for plain noise. An integrator's error comes in runs and bursts, and averages out less."""
    correlation, count = here.estimate().correlation, len(here.residual)
    kurtosis = np.mean((here.residual / here.error) ** 4)
    if abs(correlation) < 0.05 + 3 / math.sqrt(count) and kurtosis < 4 and here.error > 1e-10:
        return 1
    correlation = min(max(correlation, 0), 0.98)
    return 1.5 * math.sqrt((1 + correlation) / (1 - correlation))


def _singled_out(
    values: Array, root: Array, sizes: Array, radii: tuple[int, ...]
) -> tuple[dict[int, mpq], Array]:
    """The fractions by place, and the best values given them. The covariance is root @ root.T."""
    simple: dict[int, mpq] = {}
    log_chance, before = 0.0, -1
    while len(simple) > before:
        before = len(simple)
        for j, sigmas in product(np.argsort(np.linalg.norm(root, axis=1)).tolist(), radii):
            sigma = float(np.linalg.norm(root[j]))
            radius = max(sigmas * sigma, 1e-15 * sizes[j])
            if j in simple or not 0 < radius < 0.01:
                continue
            fraction, rivals = _simplest(float(values[j]), radius)
            # Among weights far smaller than 1, even 0 has no more than a fair chance.
            chance = radius * (2 * rivals + 1 / sizes[j])
            if chance < 0.01 / math.sqrt(rivals):
                simple[j], log_chance = fraction, log_chance + math.log(chance)
                along = root[j] / sigma
                shares = root @ along
                values = values + shares * (float(fraction) - values[j]) / sigma
                root = root - np.outer(shares, along)
    log_chance += math.log(math.comb(len(values), len(simple)))
    return simple if log_chance < math.log(_JOINT_CHANCE) else {}, values


def _simplest(value: float, radius: float) -> tuple[mpq, float]:
    """The simplest fraction or decimal this near, and how many as simple a unit interval holds.

    >>> _simplest(0.33334, 1e-4)[0], _simplest(-5.4220001, 1e-6)[0]
    (mpq(1,3), mpq(-2711,500))
    """
    x, places = mpq(value), 0
    while abs(round(x * 10**places) - x * 10**places) > radius * 10**places:
        places += 1
    fraction = _least_denominator(x - mpq(radius), x + mpq(radius))
    options = [
        (fraction, 0.7 + 0.3 * float(fraction.denominator) ** 2),
        (mpq(round(x * 10**places), 10**places), 2 * 10.0**places),
    ]
    return min(options, key=lambda option: option[1])


def _least_denominator(low: mpq, high: mpq) -> mpq:
    whole = math.ceil(low)
    if whole <= high:
        return mpq(whole)
    return whole - 1 + 1 / _least_denominator(1 / (high - whole + 1), 1 / (low - whole + 1))


def _written(frame: Frame, here: Linearisation, values: Array, simple: dict[int, mpq]) -> Rounded:
    """The other values as decimals, with enough digits to leave the residual as it is."""
    net, rates = here.net, len(here.net.rates)
    values = np.array([float(simple.get(j, x)) for j, x in enumerate(values)])
    values[:rates] = np.maximum(values[:rates], 0)
    effect = np.linalg.solve(frame.derivative(net).T, here.jacobian.T).T
    for digits in range(6, 18):
        exact = [simple.get(j, mpq(f"{x:.{digits - 1}e}")) for j, x in enumerate(values)]
        floats = np.array(exact, dtype=float)
        if rms(effect @ (floats - values)) < here.error / 50:
            break
    # The residual is reported, so it gets a finer integration than the fit needed.
    nodes, fine = here.nodes_for(here.residual), here.error / 100
    fit = settle(here.samples, frame.network(floats, net), nodes, 0, fine, weights=False)
    return Rounded(exact, len(simple), fit)
