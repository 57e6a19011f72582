"""Least squares on the trajectories themselves, by multiple shooting from every sample.

The unknowns are the weights and one *node*, the true state, for each sample. The flow must take
each node to the next. Linearised at the nodes, with F and G the flow's derivatives by the state
and the weights, that asks of the errors e = sample - node that

    e[k+1] - F[k] e[k] = gap[k] - G[k] step,        in short  B e = gap - G step.

The least |e|² is then |L⁻¹(gap - G step)|², where L L' = B B' is banded. So the nodes drop out at
a cost linear in the samples, and nothing is ever integrated further than one interval: long and
chaotic trajectories are as stable as short ones. A *slack* added to B B' lets the nodes jump a
little, which smooths the landscape during the search; at slack 0 they lie on true trajectories.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...formats.trajectories import Array
from ...runtime.budget import Budget
from ...runtime.lazy import cached_property
from .network import Candidate
from .samples import Samples, rms
from .stepping import Stepper, products

ROUNDING = 1e-14
"""No residual is trusted to be smaller than this."""

NEGLIGIBLE = 1e-9
"""Errors below this count as equally good."""


@dataclass(frozen=True, eq=False)
class Estimate:
    net: Candidate
    nodes: Array
    error: float
    """The size of the noise that would explain the residual."""
    score: float
    """Twice the negative log posterior, with the noise unknown. Lower is better."""
    correlation: float
    """Of successive residuals: near 0 if only noise is left, near 1 if the model is wrong."""
    with_spares: float = math.inf
    """The least error seen with more units. Coarse sampling makes a misfit look like noise, but
    more units can only remove a misfit."""

    @property
    def is_noise(self) -> bool:
        return self.correlation < 0.2 and self.with_spares > 0.75 * self.error

    @property
    def spares_help(self) -> bool:
        """Whether more units did better by more than fitting the noise would explain."""
        gain = 2 * self.nodes.size * math.log(self.error / min(self.with_spares, self.error))
        return gain > 1.5 * len(self.net.weights)

    @property
    def is_exact(self) -> bool:
        """Whether nothing is left but the rounding of the data."""
        return self.error < (1e-5 if self.is_noise else NEGLIGIBLE)


class Linearisation:
    """The problem at one network and its nodes. Raises FloatingPointError on overflow."""

    def __init__(
        self,
        samples: Samples,
        net: Candidate,
        nodes: Array,
        stepper: Stepper,
        slack: float,
        weights: bool = True,
    ) -> None:
        self.samples, self.net, self.nodes, self.stepper = samples, net, nodes, stepper
        self.slack = slack
        self._starts = nodes.take(samples.left, axis=0)
        ends, self._by_start, self._by_weights = stepper.linearised(net, self._starts, weights)
        before, after = samples.pairs
        # Where the flow would have to end for the residual to vanish.
        self._aims = after - np.einsum("ijk,jk->ik", self._by_start, before.T - self._starts.T).T
        self._upper, self._diagonal = self._cholesky()
        self.residual = self._residual(ends)
        self.error = math.hypot(rms(self.residual), ROUNDING)
        if not math.isfinite(self.error):
            raise FloatingPointError
        self.score = _score(net, self.residual)

    def _cholesky(self) -> tuple[Array, Array]:
        """L' in LAPACK's band storage, each row divided by its diagonal entry; and those entries.

        LAPACK solves with this form in half the time that it takes with L itself.
        """
        samples, (n, _, count) = self.samples, self._by_start.shape
        variance = samples.noise**2
        spread = self._by_start * variance[:, None]
        columns = np.zeros((3 * n, n, count))
        columns[:n] = products(spread, self._by_start.swapaxes(0, 1))
        columns[:n] += np.diag(variance + self.slack)[:, :, None]
        columns[n : 2 * n, :, :-1] = -spread[..., 1:] * samples.is_joined
        j = np.arange(n)
        band = columns[j + np.arange(2 * n)[:, None], j].T.reshape(count * n, 2 * n).T
        lower, failed = lapack.dpbtrf(band, lower=1, overwrite_ab=1)
        if failed:
            raise FloatingPointError
        upper = np.zeros_like(lower)
        for k in range(1, 2 * n):
            upper[-1 - k, k:] = lower[k, :-k] / lower[0, :-k]
        return upper, lower[0].copy()

    def _whitened(self, right: Array) -> Array:
        """L⁻¹ times these columns, which it overwrites."""
        solved, _ = lapack.dtbtrs(self._upper, right, trans="T", diag="U", overwrite_b=1)
        solved /= self._diagonal[:, None]
        return np.asarray(solved)

    def _residual(self, ends: Array) -> Array:
        return self._whitened((self._aims - ends).reshape(-1, 1))[:, 0]

    def with_network(self, net: Candidate) -> Linearisation:
        return Linearisation(self.samples, net, self.nodes, self.stepper, self.slack)

    def residual_of(self, net: Candidate) -> Array:
        """The residual of a nearby network, from these nodes."""
        return self._residual(self.stepper.flow(net, self._starts))

    @cached_property
    def jacobian(self) -> Array:
        """A step in the weights lowers the residual by this matrix times the step."""
        return self._columns(slice(None))

    def _columns(self, places: slice) -> Array:
        by_state = list(self._by_weights[places].swapaxes(0, 1))
        return self._whitened(np.stack(by_state, axis=2).reshape(-1, len(self.residual)).T)

    @cached_property
    def normal_equations(self) -> tuple[Array, Array]:
        """The matrix and right side of the Gauss-Newton step, with the prior."""
        return self._normal(self.jacobian, slice(None))

    def normal_equations_of(self, places: slice) -> tuple[Array, Array]:
        """The same, for a step in some of the weights."""
        return self._normal(self._columns(places), places)

    def _normal(self, columns: Array, places: slice) -> tuple[Array, Array]:
        ridge = (self.error / self.net.sizes[places]) ** 2
        matrix = columns.T @ columns
        matrix.flat[:: len(matrix) + 1] += ridge + 1e-15 * matrix.diagonal().max()
        return matrix, columns.T @ self.residual - ridge * self.net.weights[places]

    @cached_property
    def promise(self) -> float:
        """How far the score would fall to its minimum, if the problem were linear."""
        matrix, slope = self.normal_equations
        return float(slope @ np.linalg.solve(matrix, slope) / self.error**2)

    @cached_property
    def spectrum(self) -> tuple[Array, Array]:
        """The Jacobian's singular values, one for each weight, and its right singular vectors."""
        triangle = np.linalg.qr(self.jacobian, mode="r")
        _, singular, directions = np.linalg.svd(triangle)
        return np.pad(singular, (0, len(directions) - len(singular))), directions

    def nodes_for(self, residual: Array) -> Array:
        """The nodes that leave this residual."""
        samples = self.samples
        pulls, _ = lapack.dtbtrs(self._upper, (residual / self._diagonal)[:, None], diag="U")
        pulls = pulls.reshape(len(samples.left), -1)
        errors = np.zeros(samples.y.shape[::-1])
        for error, pull, back in zip(
            errors, pulls.T, np.einsum("ijk,ik->jk", self._by_start, pulls.T.copy()), strict=True
        ):
            error[samples.left + 1] = pull
            error[samples.left] -= back
        return samples.y - (errors * samples.noise[:, None] ** 2).T

    def estimate(self) -> Estimate:
        rows = self.residual.reshape(len(self.samples.left), -1)
        correlation = float(np.sum(rows[1:] * rows[:-1]) / (rows.size * self.error**2))
        return Estimate(
            self.net, self.nodes_for(self.residual), self.error, self.score, correlation
        )


def _score(net: Candidate, residual: Array) -> float:
    scaled = net.weights / net.sizes
    prior = float(scaled.dot(scaled))
    return 2 * len(residual) * math.log(math.hypot(rms(residual), ROUNDING)) + prior


def settle(
    samples: Samples,
    net: Candidate,
    nodes: Array,
    slack: float,
    error: float,
    rounds: int = 3,
    weights: bool = True,
) -> Linearisation:
    """Move the nodes alone to their best places, given a guess of the ``error`` to expect."""
    left = samples.left
    stepper = Stepper.within(_tolerance(error), net, nodes[left], samples.h, samples.inputs[left])
    for _ in range(rounds):
        here = Linearisation(samples, net, nodes, stepper, slack, weights=False)
        before, nodes = nodes, here.nodes_for(here.residual)
        if np.abs(nodes - before).max() ** 2 < here.error / 100:
            break
    return Linearisation(samples, net, nodes, stepper, slack, weights)


def _tolerance(error: float) -> float:
    return max(min(error, 0.1) / 100, ROUNDING)


def refine(
    here: Linearisation, iterations: int, gain: float, until: Budget, enough: float = 3 * ROUNDING
) -> Linearisation:
    """Levenberg-Marquardt, while a step lowers the score by ``gain`` and ``until`` lasts.

    It also ends after ``iterations`` steps that were taken, and once the error is small ``enough``.
    """
    damping, failures, slow, tuned = here.error**2, 0, 0, here.error
    while iterations and until.remaining() and here.error > enough:
        trial = _trial(here, damping)
        if trial is None or trial.score >= here.score:
            damping, failures = damping * 4 ** (1 + failures), failures + 1
            if failures == 7 or here.promise < gain:
                break
            if failures == 4:
                # The score to beat may be too low, if it came from nodes that had not settled.
                here = _settled(here)
            continue
        slow = slow + 1 if here.score - trial.score < gain else 0
        is_last = slow == 2 or (slow and here.promise < gain)
        here, damping, failures, iterations = trial, damping / 5, 0, iterations - 1
        if is_last:
            break
        if here.error < tuned / 10:
            here, tuned = _settled(here), here.error
    return here


def _settled(here: Linearisation) -> Linearisation:
    nodes = here.nodes_for(here.residual)
    return settle(here.samples, here.net, nodes, here.slack, here.error, rounds=0)


def _trial(here: Linearisation, damping: float) -> Linearisation | None:
    """One damped step, bent to follow a curved valley (Transtrum's geodesic acceleration)."""
    net, (matrix, slope) = here.net, here.normal_equations
    matrix = matrix + damping * np.eye(len(slope))
    step, free = np.linalg.solve(matrix, slope), np.ones(len(slope), dtype=bool)
    rates = slice(len(net.rates))
    free[rates] = net.rates + step[rates] >= 0
    if not free.all():
        # A time constant is positive, so a rate stops at 0.
        step = np.where(free, 0, -net.weights)
        slope, matrix = (slope - matrix @ step)[free], matrix[np.ix_(free, free)]
        step[free] = np.linalg.solve(matrix, slope)
    reached = here.residual_of(net.with_weights(net.weights + step))
    curvature = here.jacobian.T @ (reached - here.residual + here.jacobian @ step)
    bend = np.zeros_like(step)
    bend[free] = np.linalg.solve(matrix, curvature[free])
    if not bend @ bend <= step @ step:
        return None
    weights = net.weights + step + bend
    weights[rates] = np.maximum(weights[rates], 0)
    net, expected = net.with_weights(weights), reached - here.jacobian @ bend
    if not _score(net, expected) < here.score:
        return None
    try:
        return Linearisation(here.samples, net, here.nodes_for(expected), here.stepper, here.slack)
    except FloatingPointError:
        return None
