"""A model as x' = L x + W tanh(A x + a) + b, in fixed point and in floats."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import mul
from typing import NamedTuple

import numpy as np
from flint import arb
from gmpy2 import bit_length, lcm, mpq, mpz, unpack

from ...exact.balls import enclose, precision, rising, to_mpq
from ...exact.limits import MAX_BITS
from ...exact.pacing import paced
from ...exact.real import Real, Scalar
from ...exact.vectors import transposed
from ...fields.network import NetworkField
from ...numerics.rounding import TINY, UP, Floats, norm, operator_norms
from ...runtime.errors import TooLarge
from ...runtime.lazy import cached_property
from .grid import Grid
from .products import Fixed, halves, packed

MAP_ERROR = 2
"""Each entry of a matrix times a vector lies within this many ulps of the true one."""

MAX_WEIGHT_BITS = 100
"""Weights and steps stay below 2 to this power, which keeps the float bounds in range."""

_GUARD_BITS = 32
"""In a first try at a ball of a given radius, which is then checked."""

_SHORT_DENOMINATOR = 128
"""Bits. With a longer common denominator, exact weights are no cheaper than rounded ones."""

_SIZE_STEP, _KEPT_MAPS = 16, 4
"""Sizes are rounded up to a multiple of the first, so that a few maps serve all the steps."""

_SPLIT_AT_ONCE = 1 << 15
"""Weights that are cut into limbs between two looks at the budget."""

_FLOAT_BITS = 560
"""An irrational weight is taken to this many bits before it is rounded to a float."""


class Outline(NamedTuple):
    """What the choice of precision, order and step looks at in a field. All of it may be rough."""

    n: int
    units: int
    series: int
    """How many a step computes."""
    rate: float
    """The norm of the field's derivative."""
    amplification: float
    """Of a rounding error, on its way to the velocity."""


class TanhWeights:
    """The matrices of a field in tanh. For an activation with no such form, ``Undecided``."""

    def __init__(self, field: NetworkField) -> None:
        field.model.g.tanh_form("the certified integrator")
        rows, bias, outgoing, arguments, _ = field.matrices
        self.n, self.units = field.n, len(outgoing)
        linear = transposed(rows)
        incoming = [tuple(a[j] for a in arguments) for j in paced(range(self.n + 1), self.units)]
        self._field = [*linear, *outgoing, bias]
        self._arguments = [*incoming[1:], incoming[0]]
        self._maps: dict[int, tuple[FixedMap, FixedMap]] = {}
        self._limbs: dict[Grid, tuple[int, Floats, Floats]] = {}
        self.only_visible = arguments == field.model.arguments[: self.n]
        """Whether A x + a is x."""

        self.L = float_columns(linear, self.n).T
        self.W = float_columns(outgoing, self.n).T
        self.A = float_columns(incoming[1:], self.units).T
        self.leak = norm(self.L)
        """A bound on the norm of L."""
        self.out = np.sqrt((self.W * self.W).sum(axis=0)) * UP + TINY
        """For each unit, a bound on the length of its column of W."""
        self.into = np.sqrt((self.A * self.A).sum(axis=1)) * UP + TINY
        """For each unit, a bound on the length of its row of A."""
        self.gain = self.out * self.into + TINY
        self.total_out = float(self.out.sum()) * UP + TINY
        self.total_gain = float(self.gain.sum()) * UP + TINY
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
        denominator = _common_denominator(self._field[:-1], _SHORT_DENOMINATOR)
        return mpq(mpz(1) << bit_length(denominator - 1), denominator)

    def limbs(self, grid: Grid, count: int) -> tuple[Floats, Floats]:
        """(L W)/field_factor and A to at least ``count`` limbs, by limb, column and row."""
        if grid not in self._limbs or self._limbs[grid][0] < count:
            field = split_columns(self._field[:-1], 1 / self.field_factor, grid, count + 1)
            arguments = [] if self.only_visible else self._arguments[:-1]
            self._limbs[grid] = count + 1, field, split_columns(arguments, mpq(1), grid, count + 1)
        return self._limbs[grid][1:]

    def maps(self, size: int) -> tuple[FixedMap, FixedMap]:
        """(x, y, 1) ↦ L x + W y + b and (x, 1) ↦ A x + a, for at least this ``size``."""
        size += -size % _SIZE_STEP
        if size not in self._maps:
            if len(self._maps) > _KEPT_MAPS:
                self._maps.clear()
            self._maps[size] = FixedMap(self._field, size), FixedMap(self._arguments, size)
        return self._maps[size]


class FixedMap:
    """A matrix, given by its columns, that multiplies vectors of integers.

    The result is right if each entry of the vector, times the numerator, is below 2^size in size.
    The caller checks that afterwards. A vector that is too short is continued by zeros.

    >>> FixedMap([[mpq(1, 2), mpq(-3)]], size=16).apply([mpz(100)], 2, 5)
    [mpz(20), mpz(-120)]
    """

    def __init__(self, columns: Sequence[Sequence[Scalar]], size: int) -> None:
        rows = len(columns[0])
        size += len(columns).bit_length()
        denominator = _common_denominator(columns, size)
        entries = [[nearest_multiple(x, denominator) for x in column] for column in paced(columns)]
        slot = size + max(map(bit_length, chain(*entries)), default=0) + 2
        self.apply = _applier([packed(c, slot) for c in paced(entries)], rows, slot, denominator)
        """Takes a vector, a numerator and a denominator; gives their product with the matrix."""


def _applier(
    columns: list[Fixed], rows: int, slot: int, common: Fixed
) -> Callable[[Sequence[Fixed], int, int], list[Fixed]]:
    half = mpz(1) << (slot - 1)
    bias, top = halves(rows, slot), mpz(1) << rows * slot
    every = top - 1

    def apply(vector: Sequence[Fixed], numerator: int, denominator: int) -> list[Fixed]:
        # The mask and the top bit keep the number of slots right even if one overflows.
        slots = unpack((sum(map(mul, vector, columns)) * numerator + bias) & every | top, slot)
        slots.pop()
        divisor = common * denominator
        return [(c - half) // divisor for c in slots]

    return apply


def split_columns(
    columns: Sequence[Sequence[Scalar]], factor: mpq, grid: Grid, count: int
) -> Floats:
    """The entries times the factor, within a unit of the last limb; final zero limbs left off."""
    if not columns:
        return np.zeros(0)
    top, bottom = factor.numerator << grid.width * count, factor.denominator
    values = [nearest_multiple(x, top) // bottom if x else 0 for x in _entries(columns)]
    starts = paced(range(0, len(values), _SPLIT_AT_ONCE))
    limbs = np.hstack(
        [grid.split(values[k : k + _SPLIT_AT_ONCE], count + 1)[:count] for k in starts]
    )
    used = 1 + np.flatnonzero(limbs.any(axis=1)).max(initial=0)
    return limbs[:used].reshape(used, len(columns), -1).copy()


def _entries(columns: Sequence[Sequence[Scalar]]) -> Iterator[Scalar]:
    return chain.from_iterable(paced(columns))


def _row_sum(matrix: Floats) -> float:
    return float(np.abs(matrix).sum(axis=1).max(initial=0)) * UP + TINY


def _common_denominator(columns: Sequence[Sequence[Scalar]], size: int) -> Fixed:
    """One that makes all entries whole if there is a short one, and otherwise 2^(size + 1)."""
    common, rounded = mpz(1), mpz(2) << size
    for x in _entries(columns):
        if isinstance(x, Real) or (common := lcm(common, x.denominator)) > rounded:
            return rounded
    return common


def nearest_multiple(x: Scalar, factor: Fixed) -> Fixed:
    """An integer within 2 of x·factor; that number itself if it is whole and x is rational."""
    x = _rational(x, bit_length(factor))
    return x.numerator * factor // x.denominator


def _rational(x: Scalar, bits: int) -> mpq:
    """A rational number within 2^-bits of x."""
    return to_mpq(tight_ball(x, bits)) if isinstance(x, Real) else x


def tight_ball(x: Scalar, bits: int) -> arb:
    """A ball around x with a radius below 2^-bits."""
    for working in rising(MAX_BITS, bits + _GUARD_BITS):
        with precision(working):
            ball = enclose(x)
        if ball.is_finite() and ball.rad() < arb((1, -bits)):
            return ball
    raise TooLarge(f"a number could not be evaluated to {bits} bits")


def rational_ends(x: Scalar, bits: int) -> tuple[mpq, mpq]:
    """Of an interval around x: x itself if that is rational, and otherwise 2^-bits to each side."""
    if not isinstance(x, Real):
        return x, x
    middle, radius = to_mpq(tight_ball(x, bits)), mpq(1, 1 << bits)
    return middle - radius, middle + radius


def float_columns(columns: Sequence[Sequence[Scalar]], rows: int) -> Floats:
    values = [_rational(x, _FLOAT_BITS) for x in _entries(columns)]
    if max(map(abs, values), default=0) >= 2**MAX_WEIGHT_BITS:
        raise TooLarge(
            f"a weight or 1/tau is above 1e{math.floor(MAX_WEIGHT_BITS * math.log10(2))}; "
            "rescale the states or the time"
        )
    return np.array(list(map(float, values))).reshape(len(columns), rows)
