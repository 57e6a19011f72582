"""An A-NDS in floats, in coordinates where states and speeds are about 1.

A *point* is a state z followed by the inputs u, if there are any. The units are those of
``Activation.fitted_as``, and ``Frame`` turns them into the user's.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...fields.numeric import NumpyField
from ...formats.trajectories import Array
from ...model.activations import Activation
from ...runtime.lazy import cached_property
from .samples import Indices

OUTGOING_SIZE = 3.0
INCOMING_SIZE = 1.5
"""The standard deviations of the prior on the weights. Its pull vanishes with the residual."""


@dataclass(frozen=True, eq=False)
class Family:
    """What all candidates of one fit share.

    The rates 1/tau are ``given + ties @ rates``. The visible units are
    ``(g(visible @ (1, point)) - offset) * gain``, which are of size 1 on the data.
    """

    given: Array
    ties: Array
    visible: Array
    offset: Array
    gain: Array
    g: Activation
    inputs: int
    """How many there are."""

    @property
    def n(self) -> int:
        return len(self.given)

    def weight_count(self, hidden: int) -> int:
        n, rates = self.ties.shape
        return int(
            rates + n * (1 + len(self.visible) + self.inputs) + hidden * (2 * n + 1 + self.inputs)
        )

    def fixed_features(self, z: Array) -> Array:
        """1, the visible units and the inputs, at each point of z."""
        units = self.g.floats(z @ self.visible[:, 1:].T + self.visible[:, 0])
        return np.column_stack([np.ones(len(z)), (units - self.offset) * self.gain, z[:, self.n :]])


@dataclass(frozen=True, eq=False)
class Candidate:
    """z' = -z/tau + w @ (1, visible units, u, g(a @ (1, z, u)))."""

    family: Family
    rates: Array
    w: Array
    a: Array

    @property
    def r(self) -> int:
        return len(self.a)

    @property
    def first_hidden(self) -> int:
        """The column of w that belongs to the first hidden unit."""
        return self.first_input + self.family.inputs

    @property
    def first_input(self) -> int:
        return 1 + len(self.family.visible)

    @property
    def leak(self) -> Array:
        return self.family.given + self.family.ties @ self.rates

    @cached_property
    def weights(self) -> Array:
        """Everything that is fitted, as one vector: the rates, w by rows, a by rows."""
        return np.concatenate([self.rates, self.w.ravel(), self.a.ravel()])

    @property
    def sizes(self) -> Array:
        """How large each of the ``weights`` is expected to be."""
        return np.repeat(
            [OUTGOING_SIZE, INCOMING_SIZE], [len(self.rates) + self.w.size, self.a.size]
        )

    def with_weights(self, weights: Array) -> Candidate:
        rates, w, a = np.split(weights, [len(self.rates), len(self.rates) + self.w.size])
        return Candidate(self.family, rates, w.reshape(self.w.shape), a.reshape(self.a.shape))

    def with_units(self, a: Array) -> Candidate:
        """The same field, with more hidden units that send nothing yet."""
        w = np.column_stack([self.w, np.zeros((len(self.w), len(a)))])
        return replace(self, w=w, a=np.vstack([self.a, a]))

    def without_unit(self, k: int) -> Candidate:
        w = np.delete(self.w, self.first_hidden + k, axis=1)
        return replace(self, w=w, a=np.delete(self.a, k, axis=0))

    def outgoing_places(self, k: int) -> Indices:
        """Where in ``weights`` the outgoing weights of hidden unit k are."""
        start = len(self.rates)
        return np.arange(start + self.first_hidden + k, start + self.w.size, self.w.shape[1])

    @cached_property
    def field(self) -> NumpyField:
        """It takes a point in each *column*: NumPy is fastest along a long last axis.

        The inputs have the velocity 0.
        """
        family, n = self.family, self.family.n
        w = np.vstack([self.w, np.zeros((family.inputs, self.w.shape[1]))])
        visible, rows = (
            w[:, 1 : self.first_input] * family.gain,
            np.vstack([family.visible, self.a]),
        )
        outgoing = np.column_stack([visible, w[:, self.first_hidden :]])
        bias, linear = w[:, 0] - visible @ family.offset, np.zeros((len(w), len(w)))
        linear[:n, :n], linear[:, n:] = (
            -np.diag(self.leak),
            w[:, self.first_input : self.first_hidden],
        )
        return NumpyField(linear, bias, outgoing, rows[:, 1:].copy(), rows[:, 0], family.g)

    def velocities(self, z: Array) -> Array:
        """Of the states, at the point in each column."""
        return self.field(0, z)[: self.family.n]

    def _arguments(self, z: Array) -> Array:
        return np.asarray(z @ self.a[:, 1:].T + self.a[:, 0])

    def features(self, z: Array) -> Array:
        """The vector (1, g(x), g(h(x))) of Proposition 6.3, and the inputs, at each point."""
        hidden = self.family.g.floats(self._arguments(z))
        return np.column_stack([self.family.fixed_features(z), hidden])

    def jacobians(self, z: Array) -> Array:
        """The field's derivative by the state, at each point of z."""
        return self.field.jacobian(0, z.T)[:, : self.family.n, : self.family.n]

    def weighted_derivatives(self, z: Array, factors: Array) -> Array:
        """For each k, Σ_q factors[k, :, :, q] @ (the field's derivative by weights at z[k, q])."""
        (count, points, width), n = z.shape, self.family.n
        flat = z.reshape(-1, width)
        features = self.features(flat).reshape(count, points, -1)
        by_w = factors.reshape(count, n * n, points) @ features
        by_rates = (
            -np.einsum("kijq,kqj->kij", factors, z[:, :, :n]).reshape(-1, n) @ self.family.ties
        )
        sent = factors.transpose(0, 1, 3, 2).reshape(-1, n) @ self.w[:, self.first_hidden :]
        sent = sent.reshape(count, n, points, self.r)
        sent *= self.family.g.float_slopes(self._arguments(flat)).reshape(count, 1, points, self.r)
        affine = np.concatenate([np.ones((count, points, 1)), z], axis=2)
        by_a = sent.transpose(0, 1, 3, 2) @ affine[:, None]
        parts = ((by_rates, len(self.rates)), (by_w, self.w.size), (by_a, self.a.size))
        return np.concatenate([part.reshape(count, n, size) for part, size in parts], axis=2)

    def in_search_set(self) -> Candidate:
        """The image under the group that lies in B^n: columns above 0, rows in order (5.1)."""
        fixed, outgoing = np.split(self.w, [self.first_hidden], axis=1)
        leading = outgoing[np.argmax(outgoing != 0, axis=0), np.arange(self.r)]
        signs = np.where(leading < 0, -1.0, 1.0)
        a = self.a * signs[:, None]
        order = np.lexsort(a.T[::-1])
        return replace(self, w=np.column_stack([fixed, (outgoing * signs)[:, order]]), a=a[order])


def random_units(count: int, points: Array, rng: np.random.Generator) -> Array:
    """Rows of A whose units switch somewhere among the points."""
    slopes = rng.normal(size=(count, points.shape[1])) * np.exp(rng.uniform(-1, 0.7, (count, 1)))
    slopes /= np.sqrt(points.shape[1] / 2)
    through = points[rng.integers(len(points), size=count)]
    return np.column_stack([-np.sum(slopes * through, axis=1), slopes])
