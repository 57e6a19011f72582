"""The change between the user's coordinates and those of the fit, for data and for weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from ...approximation.fit import units as fitting
from ...exact.real import ZERO, Scalar
from ...fields.numeric import to_float
from ...formats.trajectories import Array, Trajectories
from ...model.activations import activation_named
from ...model.leak import diagonal
from ...model.representation import Representation
from ...runtime.errors import BadInput
from .network import Candidate, Family, random_units
from .samples import Indices, Samples, rms

_SHARPEST = 20
"""On a state that spreads further than this, a visible unit is nearly a jump."""


@dataclass(frozen=True, eq=False)
class Frame:
    """x = centre + scale * z, and time in units of ``period``.

    *Values* are the fitted numbers in the user's terms, in the order of ``Candidate.weights``.
    """

    states: tuple[str, ...]
    activation: str
    centre: Array
    scale: Array
    period: float
    rates: tuple[Scalar, ...] | None
    """1/tau for each state, if the user gave it."""
    visible: Indices
    """The states whose visible units are fitted. The others' get weight 0."""
    family: Family

    def values(self, net: Candidate) -> Array:
        """Affine in ``net.weights``."""
        family, first = self.family, net.first_hidden
        w = net.w * (self.scale / self.period)[:, None]
        w[:, 1:first] *= family.gain
        w[:, 0] += net.leak / self.period * self.centre - w[:, 1:first] @ family.offset
        slopes = net.a[:, 1:] / self.scale
        a = np.column_stack([net.a[:, 0] - slopes @ self.centre, slopes])
        # tanh(u) = (g(u/steepness) - offset)/height
        offset, height, steepness = _in_tanh(self.activation)
        w[:, 1:] /= height
        w[:, 0] -= offset * w[:, 1:].sum(axis=1)
        a /= steepness
        return np.concatenate([net.rates / self.period, w.ravel(), a.ravel()])

    def derivative(self, net: Candidate) -> Array:
        """The matrix of ``values``."""
        size = len(net.weights)
        origin = self.values(net.with_weights(np.zeros(size)))
        return np.column_stack([self.values(net.with_weights(e)) - origin for e in np.eye(size)])

    def network(self, values: Array, near: Candidate) -> Candidate:
        """The inverse of ``values``."""
        step = np.linalg.solve(self.derivative(near), values - self.values(near))
        return near.with_weights(near.weights + step)

    def model(self, values: Sequence[mpq], shape: Candidate) -> Representation:
        n, entries = len(self.states), iter(values)
        fitted = [next(entries) for _ in shape.rates]
        rows = [[next(entries) for _ in row] for row in shape.w]
        a = tuple(tuple(next(entries) for _ in row) for row in shape.a)
        columns = list(zip(*rows, strict=True))
        visible = dict(zip(self.visible.tolist(), columns[1:], strict=False))
        return Representation.of(
            diagonal([-rate for rate in self.rates or fitted * (n // len(fitted))]),
            (
                columns[0],
                *(visible.get(j, (ZERO,) * n) for j in range(n)),
                *columns[shape.first_hidden :],
            ),
            a,
            activation=self.activation,
            states=self.states,
        )


def normalised(
    data: Trajectories, rates: tuple[Scalar, ...] | None, one_each: bool, activation: str
) -> tuple[Frame, Samples]:
    """The data with states and speeds of size 1. ``one_each`` asks for a fitted tau a state."""
    x, n = np.vstack(data.values), len(data.states)
    t = np.concatenate([times - times[0] for times in data.times])
    for numbers in (x, t):
        if np.abs(numbers).max() > 1e60 or 0 < np.abs(numbers).max() < 1e-60:
            raise BadInput("the data's size is not between 1e-60 and 1e60; choose other units")
    centre, spread = x.mean(axis=0), x.std(axis=0)
    moving = spread > 1e-13 * np.abs(centre)
    scale = np.where(moving, spread, np.maximum(np.abs(centre), 1))
    run = np.repeat(np.arange(len(data.times)), list(map(len, data.times)))
    z = (x - centre) / scale
    speed = rms(Samples(t, z, run, np.ones(n)).chords()[1])
    period = min(1 / speed, 100 * t.max()) if speed else t.max()

    slope = _in_tanh(activation)[2]
    units = np.tanh(slope * x)
    # A unit that is saturated on all the data is a second bias.
    flat = (units.std(axis=0) < 1e-9 * np.minimum(scale, 1)) & (np.abs(slope * centre) > 3)
    rows, sharp = slope * np.column_stack([centre, np.diag(scale)]), slope * scale > _SHARPEST
    samples = Samples(t / period, z, run, np.ones(n)).cut_at_pauses()
    visible = np.flatnonzero(~flat & (~sharp | _jumps(samples, rows) if sharp.any() else True))
    family = Family(
        given=period * np.array([to_float(rate) for rate in rates or (ZERO,) * n]),
        ties=np.empty((n, 0)) if rates else np.eye(n) if one_each else np.ones((n, 1)),
        visible=rows[visible],
        offset=units.mean(axis=0)[visible],
        gain=1 / np.minimum(slope * scale, 1)[visible],
    )
    frame = Frame(data.states, activation, centre, scale, period, rates, visible, family)
    return frame, samples


def _in_tanh(activation: str) -> list[float]:
    """The offset, height and steepness. Only tanh units are fitted, so others are refused."""
    return list(map(to_float, activation_named(activation).tanh_form("learning")))


def _jumps(samples: Samples, rows: Array) -> NDArray[np.bool_]:
    """Which of these units explain a part of the velocities that smooth units cannot.

    A jump makes every integration slow, so it is fitted only where the data show one.
    """
    points, slopes = samples.at_most(3000).chords()
    smooth = random_units(min(40, len(points) // 4), points, np.random.default_rng(0))
    field = fitting.LeastSquares(
        points, slopes, np.column_stack([np.ones(len(points)), points]), 1e-3
    )
    fit = field.solve(np.vstack([rows, smooth]))
    return field.losses(fit)[: len(rows)] > fit.cost * max(0.2, 30 / len(points))
