"""An A-NDS in floats, in coordinates where states and speeds are about 1.

A *point* is a state z followed by the inputs u, if there are any. The units are those of
``Activation.fitted_as``, and ``Frame`` turns them into the user's.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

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

    @cached_property
    def leak(self) -> Array:
        return self.family.given + self.family.ties @ self.rates

    @cached_property
    def weights(self) -> Array:
        """Everything that is fitted, as one vector: the rates, w by rows, a by rows."""
        return np.concatenate([self.rates, self.w.ravel(), self.a.ravel()])

    @cached_property
    def sizes(self) -> Array:
        """How large each of the ``weights`` is expected to be."""
        return np.repeat(
            [OUTGOING_SIZE, INCOMING_SIZE], [len(self.rates) + self.w.size, self.a.size]
        )

    def with_weights(self, weights: Array) -> Candidate:
        start, end = len(self.rates), len(self.rates) + self.w.size
        w, a = weights[start:end].reshape(self.w.shape), weights[end:].reshape(self.a.shape)
        return Candidate(self.family, weights[:start], w, a)

    def with_units(self, a: Array) -> Candidate:
        """The same field, with more hidden units that send nothing yet."""
        w = np.column_stack([self.w, np.zeros((len(self.w), len(a)))])
        return replace(self, w=w, a=np.vstack([self.a, a]))

    def without_unit(self, k: int) -> Candidate:
        w = np.delete(self.w, self.first_hidden + k, axis=1)
        return replace(self, w=w, a=np.delete(self.a, k, axis=0))

    @property
    def linear(self) -> slice:
        """The ``weights`` in which the field is linear: the rates and w."""
        return slice(len(self.rates) + self.w.size)

    @property
    def outgoing_places(self) -> Indices:
        """For each hidden unit, where in ``weights`` its outgoing weights are."""
        places = len(self.rates) + np.arange(self.w.size).reshape(self.w.shape)
        return places[:, self.first_hidden :].T

    @cached_property
    def _layers(self) -> tuple[Array, Array]:
        """The rows of all units, and the matrix that takes (1, point, units) to the velocity."""
        family, w, n = self.family, self.w, self.family.n
        visible = w[:, 1 : self.first_input] * family.gain
        bias = w[:, :1] - visible @ family.offset[:, None]
        inputs, hidden = w[:, self.first_input : self.first_hidden], w[:, self.first_hidden :]
        outgoing = np.concatenate([bias, -self.leak * np.eye(n), inputs, visible, hidden], axis=1)
        return np.concatenate([family.visible, self.a]), outgoing

    def terms(self, *shape: int) -> Array:
        """Room for (1, point, units) at so many points, with the 1 filled in.

        The points run along the *last* axes, where NumPy is fastest.
        """
        terms = np.empty((self._layers[1].shape[1], *shape))
        terms[0] = 1
        return terms

    def velocities(self, terms: Array) -> Array:
        """Of the states, at the point in each column of ``terms``. It fills in the units."""
        rows, outgoing = self._layers
        first = rows.shape[1]
        terms[first:] = self.family.g.floats(rows.dot(terms[:first]))
        return np.asarray(outgoing.dot(terms))

    def features(self, z: Array) -> Array:
        """The vector (1, g(x), g(h(x))) of Proposition 6.3, and the inputs, at each row of z."""
        hidden = self.family.g.floats(z @ self.a[:, 1:].T + self.a[:, 0])
        return np.column_stack([self.family.fixed_features(z), hidden])

    def slopes(self, terms: Array) -> Array:
        """g' of each unit, at each point of ``terms``."""
        rows = self._layers[0]
        return np.asarray(self.family.g.float_slopes(_applied(rows, terms[: rows.shape[1]])))

    def jacobians(self, slopes: Array) -> Array:
        """The field's derivative by the state, where the units have these ``slopes``."""
        (rows, outgoing), n = self._layers, self.family.n
        by_unit = outgoing[:, None, rows.shape[1] :] * rows[:, 1 : 1 + n].T
        jacobians = _applied(by_unit.reshape(n * n, -1), slopes)
        jacobians[:: n + 1].T[...] -= self.leak  # the diagonal
        return jacobians.reshape(n, n, *slopes.shape[1:])

    def weighted_derivatives(self, terms: Array, slopes: Array, factors: Array) -> Array:
        """Σ_q factors[:, :, q, k] @ (the field's derivative by the weights at point (q, k)).

        Its axes are the weight, the state and k.
        """
        family, n, count = self.family, self.family.n, terms.shape[-1]
        first, visible = self.a.shape[1], len(family.visible)
        shown = (terms[first : first + visible].T - family.offset) * family.gain
        features = np.concatenate(
            [terms[:1], shown.T, terms[1 + n : first], terms[first + visible :]]
        )
        sent = _applied(self.w[:, self.first_hidden :].T, factors.swapaxes(0, 1))
        sent *= slopes[visible:, None]
        parts = (
            _applied(-family.ties.T, np.einsum("ijqk,jqk->jik", factors, terms[1 : 1 + n])),
            np.einsum("ijqk,fqk->jfik", factors, features),
            np.einsum("uiqk,cqk->ucik", sent, terms[:first]),
        )
        return np.concatenate([part.reshape(-1, n, count) for part in parts])

    def in_search_set(self) -> Candidate:
        """The image under the group that lies in B^n: columns above 0, rows in order (5.1)."""
        fixed, outgoing = np.split(self.w, [self.first_hidden], axis=1)
        leading = outgoing[np.argmax(outgoing != 0, axis=0), np.arange(self.r)]
        signs = np.where(leading < 0, -1.0, 1.0)
        a = self.a * signs[:, None]
        order = np.lexsort(a.T[::-1])
        return replace(self, w=np.column_stack([fixed, (outgoing * signs)[:, order]]), a=a[order])


def _applied(matrix: Array, array: Array) -> Array:
    """The matrix times the array's first axis."""
    rest = array.shape[1:]
    return np.asarray(matrix.dot(array.reshape(-1, math.prod(rest))).reshape(len(matrix), *rest))


def random_units(count: int, points: Array, rng: np.random.Generator) -> Array:
    """Rows of A whose units switch somewhere among the points."""
    slopes = rng.normal(size=(count, points.shape[1])) * np.exp(rng.uniform(-1, 0.7, (count, 1)))
    slopes /= np.sqrt(points.shape[1] / 2)
    through = points[rng.integers(len(points), size=count)]
    return np.column_stack([-np.sum(slopes * through, axis=1), slopes])
