"""The change between the user's coordinates and those of the fit, for data and for weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from ...approximation.fit import units as fitting
from ...exact.real import ONE, ZERO, Scalar, dot, parameter
from ...fields.numeric import to_float
from ...formats.trajectories import Array, Trajectories
from ...model.activations import Activation
from ...model.leak import diagonal
from ...model.representation import Representation
from ...runtime.errors import BadInput
from .inputs import polynomials
from .network import Candidate, Family, random_units
from .samples import Indices, Samples, rms

_SHARPEST = 20
"""On a state that spreads further than this, a visible unit is nearly a jump."""


@dataclass(frozen=True, eq=False)
class Frame:
    """x = centre + scale * z for the states and then the inputs, and time in units of ``period``.

    *Values* are the fitted numbers in the user's terms, in the order of ``Candidate.weights``.
    """

    states: tuple[str, ...]
    inputs: tuple[str, ...]
    g: Activation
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
        family, n = self.family, len(self.states)
        visible, inputs = slice(1, net.first_input), slice(net.first_input, net.first_hidden)
        w = net.w * (self.scale[:n] / self.period)[:, None]
        w[:, visible] *= family.gain
        w[:, inputs] /= self.scale[n:]
        w[:, 0] += net.leak / self.period * self.centre[:n] - w[:, visible] @ family.offset
        w[:, 0] -= w[:, inputs] @ self.centre[n:]
        slopes = net.a[:, 1:] / self.scale
        a = np.column_stack([net.a[:, 0] - slopes @ self.centre, slopes])
        # A fitted unit is (g(u/steepness) - offset)/height.
        offset, height, steepness = map(to_float, self.g.fitted_as()[1])
        units = np.r_[visible, net.first_hidden : w.shape[1]]
        w[:, units] /= height
        w[:, 0] -= offset * w[:, units].sum(axis=1)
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
        """The inputs are its parameters, in the biases."""
        n, entries = len(self.states), iter(values)
        factors = (ONE, *map(parameter, self.inputs))
        fitted = [next(entries) for _ in shape.rates]
        rows = [[next(entries) for _ in row] for row in shape.w]
        units = [[next(entries) for _ in row] for row in shape.a]
        a = tuple((dot([row[0], *row[1 + n :]], factors), *row[1 : 1 + n]) for row in units)
        inputs = slice(shape.first_input, shape.first_hidden)
        columns = list(zip(*rows, strict=True))
        visible = dict(zip(self.visible.tolist(), columns[1:], strict=False))
        return Representation.of(
            diagonal([-rate for rate in self.rates or fitted * (n // len(fitted))]),
            (
                tuple(dot([row[0], *row[inputs]], factors) for row in rows),
                *(visible.get(j, (ZERO,) * n) for j in range(n)),
                *columns[shape.first_hidden :],
            ),
            a,
            activation=self.g.name,
            states=self.states,
        )


def normalised(
    data: Trajectories,
    rates: tuple[Scalar, ...] | None,
    one_each: bool,
    g: Activation,
    held: NDArray[np.bool_],
) -> tuple[Frame, Samples]:
    """The data with states and speeds of size 1. ``one_each`` asks for a fitted tau a state, and
    ``held`` says which inputs keep their value until the next sample."""
    x, n = np.vstack(data.values), len(data.states)
    x = np.hstack([x, np.vstack(data.input_values)]) if data.inputs else x
    t = np.concatenate([times - times[0] for times in data.times])
    for numbers in (x, t):
        if np.abs(numbers).max() > 1e60 or 0 < np.abs(numbers).max() < 1e-60:
            raise BadInput("the data's size is not between 1e-60 and 1e60; choose other units")
    centre, spread = x.mean(axis=0), x.std(axis=0)
    moving = spread > 1e-13 * np.abs(centre)
    scale = np.where(moving, spread, np.maximum(np.abs(centre), 1))
    run = np.repeat(np.arange(len(data.times)), list(map(len, data.times)))
    z = (x - centre) / scale
    speed = rms(Samples(t, z[:, :n], run, np.ones(n), z[:, None, n:]).chords[1])
    period = min(1 / speed, 100 * t.max()) if speed else t.max()

    ends = np.cumsum(list(map(len, data.times)))[:-1]
    runs = zip(np.split(t / period, ends), np.split(z[:, n:], ends), strict=True)
    inputs = np.concatenate([polynomials(times, u, held) for times, u in runs])
    samples = Samples(t / period, z[:, :n], run, np.ones(n), inputs).cut_at_pauses()

    fitted, form = g.fitted_as()
    slope, middles, sizes = to_float(form.steepness), centre[:n], scale[:n]
    units = fitted.floats(slope * x[:, :n])
    # A unit that is saturated on all the data is a second bias.
    flat = (units.std(axis=0) < 1e-9 * np.minimum(sizes, 1)) & (np.abs(slope * middles) > 3)
    rows, sharp = slope * np.column_stack([middles, np.diag(scale)[:n]]), slope * sizes > _SHARPEST
    visible = np.flatnonzero(
        ~flat & (~sharp | _jumps(samples, rows, fitted) if sharp.any() else True)
    )
    family = Family(
        given=period * np.array([to_float(rate) for rate in rates or (ZERO,) * n]),
        ties=np.empty((n, 0)) if rates else np.eye(n) if one_each else np.ones((n, 1)),
        visible=rows[visible],
        offset=units.mean(axis=0)[visible],
        gain=1 / np.minimum(slope * sizes, 1)[visible],
        g=fitted,
        inputs=len(data.inputs),
    )
    frame = Frame(data.states, data.inputs, g, centre, scale, period, rates, visible, family)
    return frame, samples


def _jumps(samples: Samples, rows: Array, g: Activation) -> NDArray[np.bool_]:
    """Which of these units explain a part of the velocities that smooth units cannot.

    A jump makes every integration slow, so it is fitted only where the data show one.
    """
    points, slopes = samples.at_most(3000).chords
    smooth = random_units(min(40, len(points) // 4), points, np.random.default_rng(0))
    field = fitting.LeastSquares(
        points, slopes, np.column_stack([np.ones(len(points)), points]), 1e-3, g=g
    )
    fit = field.solve(np.vstack([rows, smooth]))
    return field.losses(fit)[: len(rows)] > fit.cost * max(0.2, 30 / len(points))
