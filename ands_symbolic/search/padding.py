"""The operations of section 5.2 run backwards: each adds hidden units and keeps the A-NDS."""

from __future__ import annotations

from collections.abc import Iterable

from ..exact.real import Scalar
from ..exact.vectors import Vector, added, negated, scaled, sparse_row, vector_sum, zeros
from ..model.representation import Representation

REDUNDANCIES = ("dead", "constant", "visible", "split", "cancelling")
"""Units against conditions A, B, C and D; and two units, against D, that cancel."""


class Padding:
    """A representation being padded. Each step takes time proportional to the weights that it sets.

    Units are counted from 0, visible ones first, so hidden unit k of the thesis is n + k - 1.

    >>> from ands_symbolic.exact.real import ONE
    >>> padding = Padding(Representation([[0, 3]]))
    >>> padding.split(0, (ONE,))
    >>> padding.flip(1)
    >>> print(padding.model())
    x1' = -x1 + 2*tanh(x1) - tanh(-x1)
    """

    def __init__(self, mu: Representation) -> None:
        self._mu = mu
        self._bias = [mu.w[0]]
        self.w, self.a = list(mu.w[1:]), list(mu.arguments)

    def __len__(self) -> int:
        return len(self.a)

    def dead(self, a: Vector) -> None:
        """Add a unit that nothing listens to, against condition A."""
        self._add(zeros(self._mu.n), a)

    def constant(self, w: Vector, bias: Scalar) -> None:
        """Add a unit that listens to nothing, against condition B."""
        value = self._mu.g.exact(bias)
        self._bias.append(scaled(w, -value))
        self._add(w, sparse_row(1 + self._mu.n, [(0, bias)]))

    def split(self, unit: int, w: Vector) -> None:
        """Move w to a copy of a unit, against condition C if it is visible and D if hidden."""
        self.w[unit] = added(self.w[unit], w, -1)
        self._add(w, self.a[unit])

    def cancelling(self, w: Vector, a: Vector) -> None:
        """Add two units whose outputs cancel, so that merging them leaves a dead one."""
        self.dead(a)
        self.split(len(self) - 1, w)

    def flip(self, unit: int) -> None:
        """Change the signs of a hidden unit (θ of section 4.2)."""
        self._bias += self._mu.g.bias_of_flip(self.w[unit])
        self.w[unit], self.a[unit] = negated(self.w[unit]), negated(self.a[unit])

    def model(self, order: Iterable[int] | None = None) -> Representation:
        """The result, with its hidden units in this order."""
        n = self._mu.n
        order = range(n, len(self)) if order is None else list(order)
        bias = vector_sum(self._bias)
        return self._mu.replace(
            w=(bias, *self.w[:n], *map(self.w.__getitem__, order)),
            a=tuple(map(self.a.__getitem__, order)),
        )

    def _add(self, w: Vector, a: Vector) -> None:
        self.w.append(w)
        self.a.append(a)
