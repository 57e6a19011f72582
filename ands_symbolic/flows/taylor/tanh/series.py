"""The Taylor recurrence, in fixed point, in the time s = (t - t0)/scale.

With u = A x + a, y = tanh u and z = 1 - y², the system is polynomial: x' = scale·(L x + W y + b)
and y' = z u'. Nothing here bounds an error; ``defect`` does that from the sizes of the results.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import gmpy2
import numpy as np
from gmpy2 import bit_length, mpq, mpz

from ....numerics.rounding import UP, Exponents, Floats, powers_of_two
from ....runtime.budget import spend
from ....runtime.lazy import cached_property
from ..arithmetic import ROOM, TANH_SATURATION, Coefficients, ScaleTooLong, Vector, sizes
from ..limbs import stretches
from ..products import Fixed
from .arithmetic import Arithmetic, Integers, Limbs
from .weights import TanhWeights

_M_ROOM = 2 * ROOM
"""The size that no coefficient of M may exceed."""


@dataclass(frozen=True)
class Variation:
    """The derivative M of one step with respect to its start, flattened column by column."""

    m: Coefficients
    m_sizes: Exponents
    """By order: the largest over all entries."""
    moved_sizes: Exponents
    """Of A M, to the same degree as M, by order and unit: the largest over the columns."""


@dataclass(frozen=True)
class Series:
    """x to degree ``order``; y, z and u' to one less. Sizes are listed by order and unit."""

    point: int
    scale: mpq
    x: Coefficients
    z_floats: Callable[[int], Floats]
    """The first orders of z, as ``Arithmetic.floats`` gives them."""
    x_sizes: Exponents
    y_sizes: Exponents
    z_sizes: Exponents
    slope_sizes: Exponents
    """Of u', with 0 standing in for the saturated units."""
    saturated: dict[int, tuple[Fixed, Fixed]]
    """For each unit taken as ±1: how far u may move before that fails, and a bound on ∫|u'|."""
    rounding: float
    """The most ulps by which one operation has erred."""
    variation: Variation | None

    @property
    def order(self) -> int:
        return len(self.x) - 1

    @cached_property
    def z_bounds(self) -> Floats:
        """For each unit, a bound on |z|."""
        bounds: Floats = powers_of_two(self.z_sizes).sum(axis=0) * UP
        return bounds


@dataclass(frozen=True)
class Expansion:
    """The task of finding one ``Series``."""

    weights: TanhWeights
    start: list[Fixed]
    scale: mpq
    order: int
    point: int
    varied: bool

    def series(self, decay: float) -> Series:
        """``decay`` guesses the ratio of a coefficient to the next; only speed depends on it."""
        weights, point, one = self.weights, self.point, mpz(1) << self.point
        exact = Integers(weights, self.scale, self.order, point, self._largest, self._room)
        threshold = (int(point * TANH_SATURATION) + 2) * one
        u = exact.argument([*self.start, one], 0)
        margins = {j: abs(c) - threshold for j, c in enumerate(u) if abs(c) > threshold + 2 * one}
        y = _tanh(u, point)
        for j in margins:
            y[j] = one if u[j] > 0 else -one
        first = exact.velocity(self.start, [*y, one], 1)

        # Limbs have little room above the point, so large states are left to the integers.
        for stretch in stretches(decay) if self._largest < 3 * ROOM else ():
            if (limbs := Limbs.suited(weights, self.scale, self.order, point, stretch)) is None:
                continue
            try:
                with np.errstate(all="ignore"):  # overflow is found afterwards, from the sizes
                    return self._recurrence(limbs, y, first, margins)
            except ScaleTooLong:
                if stretch == 1:
                    raise
        return self._recurrence(exact, y, first, margins)

    @property
    def _largest(self) -> int:
        """The size that no coefficient of x may exceed."""
        return max(ROOM + 1, *(bit_length(c) - self.point for c in self.start)) + ROOM

    @property
    def _room(self) -> int:
        """The size that no coefficient of A M may exceed."""
        return _M_ROOM + int(self.weights.row_sums[1]).bit_length() if self.varied else ROOM

    def _recurrence(
        self, numbers: Arithmetic, y0: list[Fixed], v0: list[Fixed], margins: dict[int, Fixed]
    ) -> Series:
        point = self.point
        velocity, argument, integrals = numbers.velocity, numbers.argument, numbers.integrals
        times, square = numbers.multiplier(), numbers.squarer()
        y, v = numbers.load(y0), numbers.load_rate(v0)
        z = numbers.load([((mpz(1) << 2 * point) - c * c) >> point for c in y0])
        square(y, 0)
        xs, ys, zs, slopes = [], [y], [z], [argument(v, 1)]
        for k in range(1, self.order):
            spend()
            x, y = integrals(v, times(z, slopes[-1], k), k)
            z, v = square(y, k), velocity(x, y, k + 1)
            xs.append(x)
            ys.append(y)
            zs.append(z)
            slopes.append(argument(v, k + 1))
        xs.append(integrals(v, v, self.order)[0])

        rounding = numbers.rounding()
        polynomials = [self.start, *numbers.integers(xs, 1)]
        x_sizes, slope_sizes = sizes(polynomials, point), numbers.sizes(slopes, 1, rates=True)
        y_sizes, z_sizes = numbers.sizes(ys, 0), numbers.sizes(zs, 0)
        saturated = {
            j: (margin, _travel(slope_sizes[:, j], point, rounding))
            for j, margin in margins.items()
        }
        # A saturated unit has z = 0, so its products are 0 however large u' is.
        slope_sizes[:, list(margins)] = -point
        if x_sizes.max() > self._largest or any(
            e.max(initial=0) > ROOM for e in (y_sizes, z_sizes, slope_sizes)
        ):
            raise ScaleTooLong
        variation = self._variation(numbers, zs) if self.varied else None
        return Series(
            point=point,
            scale=self.scale,
            x=polynomials,
            z_floats=lambda count: numbers.floats(zs[:count]),
            x_sizes=x_sizes,
            y_sizes=y_sizes,
            z_sizes=z_sizes,
            slope_sizes=slope_sizes,
            saturated=saturated,
            rounding=numbers.rounding(),
            variation=variation,
        )

    def _variation(self, numbers: Arithmetic, zs: list[Vector]) -> Variation:
        """The series of M' = scale·(L + W diag(z) A) M from M = I."""
        n, point = self.weights.n, self.point
        columns, moved_sizes = [], np.full((self.order + 1, self.weights.units), -point)
        for j in range(n):
            times = numbers.multiplier()
            column, moves = [numbers.load([mpz(i == j) << point for i in range(n)])], []
            for k, z in enumerate(zs):
                spend()
                moves.append(numbers.argument(column[k], k))
                v = numbers.velocity(column[k], times(z, moves[k], k), k + 1)
                column.append(numbers.integrals(v, v, k + 1)[0])
            moves.append(numbers.argument(column[-1], self.order))
            numbers.rounding()
            columns.append(numbers.integers(column, 0))
            moved_sizes = np.maximum(moved_sizes, numbers.sizes(moves, 0))
        m = [list(chain(*parts)) for parts in zip(*columns, strict=True)]
        m_sizes = sizes(m, point).max(axis=1)
        if m_sizes.max() > _M_ROOM or moved_sizes.max(initial=0) > self._room:
            raise ScaleTooLong
        return Variation(m, m_sizes, moved_sizes)


def _travel(slope_sizes: Exponents, point: int, rounding: float) -> Fixed:
    """A bound in ulps on ∫|u'| from 0 to 1."""
    terms = ((mpz(1) << e + point) // k for k, e in enumerate(slope_sizes.tolist(), 1))
    return sum(terms) + (int(rounding) + 2) * len(slope_sizes)


def _tanh(u: list[Fixed], point: int) -> list[Fixed]:
    """Within 2 ulps: MPFR rounds correctly, and |u| sech² u < 1 tames the rounding of u."""
    with gmpy2.context(precision=point + 2):
        ulp, one = gmpy2.exp2(-point), gmpy2.exp2(point)
        values = []
        for first in range(0, len(u), 16):
            spend()
            values += [mpz(gmpy2.tanh(c * ulp) * one) for c in u[first : first + 16]]
        return values
