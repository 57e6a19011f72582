"""What a representation stores, and what is read from that: its shapes, its leak, its field."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb

from ..exact.balls import enclose
from ..exact.conditions import Condition
from ..exact.decide import vanishes
from ..exact.limits import MAX_ENTRIES
from ..exact.linear import matrix_product
from ..exact.pacing import paced
from ..exact.real import ONE, ZERO, Real, Scalar, dot, parameter, parameters_in, total
from ..exact.vectors import Matrix, Vector, has_sparse, nonzeros, stored_in, transposed, unit_vector
from ..runtime.errors import BadInput
from ..runtime.lazy import cached_property
from .activations import ACTIVATIONS, TANH, Activation
from .leak import rates, time_constants
from .parameters import refuse_parameters


@dataclass(frozen=True, init=False, eq=False, repr=False)
class ModelEntries:
    """The base of ``Representation``, which adds the ways to make, change and show a model."""

    linear: Matrix
    """The rows of L."""
    w: Matrix
    """The *columns* w_0, ..., w_(n+r) of Wv, as in section 5.1."""
    a: Matrix
    """The rows a_1, ..., a_r of A."""
    activation: str
    states: tuple[str, ...]
    assumptions: tuple[Condition, ...]
    """Where the model is defined, and what else its parameters are taken to satisfy."""
    symbols: Mapping[str, Any]
    """The caller's own SymPy symbols, which the SymPy views give back."""

    @property
    def n(self) -> int:
        """The number of states, which are the visible units."""
        return len(self.linear)

    @property
    def r(self) -> int:
        """The number of hidden units."""
        return len(self.a)

    @property
    def g(self) -> Activation:
        return ACTIVATIONS[self.activation]

    @property
    def outgoing(self) -> Matrix:
        """The columns w_(n+1), ..., w_(n+r): what each hidden unit sends to the visible ones."""
        return self.w[1 + self.n :]

    @property
    def rows(self) -> Matrix:
        """The rows of Wv."""
        return transposed(self.w)

    @property
    def arguments(self) -> Matrix:
        """e_1, ..., e_n, a_1, ..., a_r: the affine function that w_1, ..., w_(n+r) each weigh."""
        visible = paced(range(1, self.n + 1), cost=self.n)
        return tuple(unit_vector(self.n, i) for i in visible) + self.a

    @cached_property
    def formulas(self) -> frozenset[Real]:
        """The entries that are not written as rationals."""
        found: set[Real] = set()
        for matrix in (self.linear, self.w, self.a):
            if Real in set(map(type, stored_in(matrix))):
                found.update([x for x in stored_in(matrix) if isinstance(x, Real)])
        return frozenset(found)

    @property
    def is_rational(self) -> bool:
        return not self.formulas

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        values = [*self.formulas, *(c.value for c in self.assumptions)]
        return tuple(sorted(parameters_in(values)))

    @property
    def taus(self) -> tuple[Scalar | None, ...] | None:
        """One tau a state (None for no leak), or None for any other linear part."""
        return time_constants(self.linear, self.assumptions)

    def leak(self, purpose: str) -> Scalar:
        """1/tau, where a single tau exists; otherwise ``purpose`` is refused."""
        entries = rates(self.linear)
        if entries is None or not all(vanishes(x - entries[0]) for x in entries):
            raise BadInput(f"{purpose} needs a single tau for all units, and this model has none")
        return -entries[0]

    def lifted_rows(self) -> Matrix:
        """The rows of the full matrix W that equation (3.8) gives."""
        leak, rows = self.leak("the full matrix W"), self.rows
        if (m := self.n + self.r) ** 2 > MAX_ENTRIES:
            raise BadInput(f"W would have {m * m:,} entries, past the limit of {MAX_ENTRIES:,}")
        hidden = matrix_product([a[1:] for a in self.a], rows)
        return rows + tuple(
            (row[0] + leak * a[0], *row[1:]) for row, a in zip(hidden, self.a, strict=True)
        )

    def require_numbers(self, purpose: str) -> None:
        refuse_parameters(self.parameters, purpose)

    def require_dense(self) -> None:
        """Refuse a sparse model that is too large for code which writes out its zeros."""
        entries = self.n * max(2 * self.n, len(self.w))
        if entries > MAX_ENTRIES and has_sparse(self.w + self.a):
            raise BadInput(
                f"this needs all {entries:,} entries of the model, zeros included, and the limit "
                f"is {MAX_ENTRIES:,}; show, equiv, minimal, reduce and check take larger ones"
            )

    def field(self, x: Sequence[Scalar] | None = None) -> Vector:
        """X(x) exactly. Without x, the states stand in it as parameters."""
        x = list(map(parameter, self.states)) if x is None else x
        affine = (ONE, *x)
        units = [ONE, *(self.g.exact(dot(a, affine)) for a in self.arguments)]
        return tuple(
            dot(linear, x) + dot(row, units)
            for linear, row in zip(self.linear, self.rows, strict=True)
        )

    def tanh_terms(self, i: int, x: Sequence[Scalar]) -> tuple[Scalar, list[tuple[Scalar, Scalar]]]:
        """X_i(x), counted from 0, as a constant and the pairs (c, u) of a sum Σ c·tanh(u).

        Units that have no form in tanh are part of the constant.
        """
        affine = (ONE, *x)
        weights = [w[i] for w in self.w]
        hidden = paced(zip(self.a, weights[1 + self.n :], strict=True), cost=4 * self.n)
        arguments = [*x, *(dot(a, affine) if c else ZERO for a, c in hidden)]
        constant = dot(self.linear[i], x) + weights[0]
        terms = [(c, u) for c, u in zip(weights[1:], arguments, strict=True) if c]
        if self.g is TANH:
            return constant, terms
        if self.g.in_tanh is None:
            return total([constant, *(c * self.g.exact(u) for c, u in terms)]), []
        offset, height, steepness = self.g.in_tanh
        constant += total(weights[1:]) * offset
        return constant, [(c * height, u * steepness) for c, u in terms]

    def field_ball(self, x: Sequence[arb], values: Mapping[str, arb] | None = None) -> list[arb]:
        """Balls around X(x) at the current precision, with ``values`` for the parameters."""

        def combined(weights: Vector, balls: Sequence[arb]) -> arb:
            return sum((enclose(c, values) * balls[j] for j, c in nonzeros(weights)), arb(0))

        if len(x) != self.n:
            raise ValueError(f"{len(x)} balls for {self.n} states")
        affine, hidden = [arb(1), *x], paced(self.a, cost=10 * self.n)
        units = [arb(1), *map(self.g.ball, (*x, *(combined(a, affine) for a in hidden)))]
        return [
            combined(linear, x) + combined(row, units)
            for linear, row in paced(zip(self.linear, self.rows, strict=True), 10 * len(units))
        ]
