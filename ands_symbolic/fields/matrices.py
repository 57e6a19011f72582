"""The one lowering of a model to matrices. Every arithmetic converts these entries."""

from __future__ import annotations

from typing import NamedTuple

from ..exact.vectors import Matrix, Vector, stored
from ..model.activations import Activation
from ..model.representation import Representation


class Matrices(NamedTuple):
    """X(x) = linear·x + bias + Σ_k outgoing[k]·g(arguments[k]·(1, x)), exactly."""

    linear: Matrix
    bias: Vector
    outgoing: Matrix
    arguments: Matrix
    g: Activation

    @classmethod
    def as_written(cls, mu: Representation) -> Matrices:
        """All n + r units, the visible ones first."""
        return cls(mu.linear, mu.w[0], mu.w[1:], mu.arguments, mu.g)

    @classmethod
    def for_proofs(cls, mu: Representation) -> Matrices:
        """Only the units that have outgoing weights, and in tanh if g has such a form."""
        whole = cls.as_written(preferring_tanh(mu))
        heard = [k for k, w in enumerate(whole.outgoing) if any(stored(w))]
        return whole._replace(
            outgoing=tuple(whole.outgoing[k] for k in heard),
            arguments=tuple(whole.arguments[k] for k in heard),
        )


def preferring_tanh(mu: Representation) -> Representation:
    """The same field in tanh, for which the bounds are sharpest, if g has such a form."""
    return mu if mu.g.in_tanh is None else mu.with_tanh()
