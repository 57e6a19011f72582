"""A model as x' = L x + W tanh(A x + a) + b, in fixed point and in floats."""

from __future__ import annotations

import numpy as np
from gmpy2 import bit_length, mpq, mpz

from ....exact.pacing import paced
from ....exact.vectors import transposed
from ....fields.network import NetworkField
from ....numerics.rounding import TINY, Floats, norm, operator_norms, safe
from ....runtime.lazy import cached_property
from ..control import Outline
from ..grid import Grid
from ..weights import FixedMaps, common_denominator, float_columns, split_columns

_SHORT_DENOMINATOR = 128
"""Bits. With a longer common denominator, exact weights are no cheaper than rounded ones."""


class TanhWeights:
    """The matrices of a field whose activation has a form in tanh."""

    def __init__(self, field: NetworkField) -> None:
        rows, bias, outgoing, arguments, _ = field.matrices
        self.n, self.units = field.n, len(outgoing)
        linear = transposed(rows)
        incoming = [tuple(a[j] for a in arguments) for j in paced(range(self.n + 1), self.units)]
        self._field = [*linear, *outgoing, bias]
        self._arguments = [*incoming[1:], incoming[0]]
        self.maps = FixedMaps(self._field), FixedMaps(self._arguments)
        """(x, y, 1) ↦ L x + W y + b, and (x, 1) ↦ A x + a."""
        self._limbs: dict[Grid, tuple[int, Floats, Floats]] = {}
        self.only_visible = arguments == field.model.arguments[: self.n]
        """Whether A x + a is x."""

        self.L = float_columns(linear, self.n).T
        self.W = float_columns(outgoing, self.n).T
        self.A = float_columns(incoming[1:], self.units).T
        self.leak = norm(self.L)
        """A bound on the norm of L."""
        self.out = safe(np.sqrt((self.W * self.W).sum(axis=0)))
        """For each unit, a bound on the length of its column of W."""
        self.into = safe(np.sqrt((self.A * self.A).sum(axis=1)))
        """For each unit, a bound on the length of its row of A."""
        self.gain = self.out * self.into + TINY
        self.total_out = float(safe(self.out.sum()))
        self.total_gain = float(safe(self.gain.sum()))
        self.coupling = float(operator_norms(self.W[None])[0] * operator_norms(self.A[None])[0])
        """A bound on the product of the operator norms of W and A."""
        self.leak_row_sum = _row_sum(self.L)
        self.row_sums = self.leak_row_sum + _row_sum(self.W), _row_sum(self.A)
        """Bounds on Σ|entries| in any row of (L W), and of A."""

    def outline(self, jacobian: bool) -> Outline:
        return Outline(
            n=self.n,
            units=self.units,
            series=self.n + 4 * self.units + (self.n**2 if jacobian else 0),
            rate=self.leak + norm(self.W) * norm(self.A) / self.n,
            amplification=float(self.into.max(initial=1) * self.out.max(initial=1)),
        )

    @cached_property
    def field_factor(self) -> mpq:
        """From 1 to 2. If the weights are short fractions, (L W) over it is short in binary."""
        denominator = common_denominator(self._field[:-1], _SHORT_DENOMINATOR)
        return mpq(mpz(1) << bit_length(denominator - 1), denominator)

    def limbs(self, grid: Grid, count: int) -> tuple[Floats, Floats]:
        """(L W)/field_factor and A to at least ``count`` limbs, by limb, column and row."""
        if grid not in self._limbs or self._limbs[grid][0] < count:
            field = split_columns(self._field[:-1], 1 / self.field_factor, grid, count + 1)
            arguments = [] if self.only_visible else self._arguments[:-1]
            self._limbs[grid] = count + 1, field, split_columns(arguments, mpq(1), grid, count + 1)
        return self._limbs[grid][1:]


def _row_sum(matrix: Floats) -> float:
    return float(safe(np.abs(matrix).sum(axis=1).max(initial=0)))
