"""The field of a network, X(x) = L x + b + W g(B x + c), in matrices."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from flint import arb, arb_mat, ctx

from ..exact.balls import enclose, precision, rising
from ..exact.functions import derivative, substitute
from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.linear import matrix_product
from ..exact.pacing import paced
from ..exact.real import ONE, ZERO, Scalar, dot, parameter
from ..exact.vectors import Vector, transposed
from ..model.activations import TANH, Activation
from ..model.representation import Representation
from ..numerics.arrays import BallArray
from ..numerics.boxes import BallVector, column, finite, magnitude
from ..numerics.relaxation import Relaxation
from ..numerics.rounding import Floats
from ..runtime.lazy import cached_property
from .field import LEAST_GUARD, Field, affordable
from .functions import smooth_function
from .matrices import Matrices
from .network_cells import NetworkCells
from .numeric import NumpyField, network_floats

_STEERING_BITS = 53
"""For numbers on which no proof depends."""


@dataclass(frozen=True)
class BallMatrices:
    L: arb_mat
    b: arb_mat
    W: arb_mat
    B: arb_mat
    c: arb_mat

    def arguments(self, x: BallVector) -> BallVector:
        u: BallVector = (self.B * column(x) + self.c).entries()
        return u

    def linearised(self, slopes: BallVector) -> arb_mat:
        """L + W diag(slopes) B."""
        rows = zip(slopes, self.B.tolist(), strict=True)
        return self.L + self.W * arb_mat([[s * x for x in row] for s, row in rows])


class NetworkField(Field):
    """The field of a model without parameters. Each arithmetic is prepared when first used.

    >>> field = NetworkField(Representation([[0, 2]]))
    >>> field.floats.jacobian(0, [0.0]), field.jacobian([arb(0)], 64)[0, 0] == 1
    (array([[1.]]), True)
    """

    def __init__(self, mu: Representation) -> None:
        self.model, self.n = mu, mu.n
        self._known: dict[int, BallMatrices] = {}

    @cached_property
    def matrices(self) -> Matrices:
        return Matrices.for_proofs(self.model)

    @cached_property
    def floats(self) -> NumpyField:
        return network_floats(self.model)

    @cached_property
    def cells(self) -> NetworkCells:
        return NetworkCells.of(self.matrices)

    def balls(self, bits: int) -> BallMatrices:
        """The matrices to at least this precision."""
        bits = 1 << (bits - 1).bit_length()
        if bits not in self._known:
            linear, bias, outgoing, arguments, _ = self.matrices
            if not outgoing:  # a silent unit spares every caller the empty matrices
                outgoing, arguments = ((ZERO,) * self.n,), ((ZERO,) * (self.n + 1),)
            slopes, offsets = [a[1:] for a in arguments], [a[:1] for a in arguments]
            exact = linear, transposed((bias,)), transposed(outgoing), slopes, offsets
            with precision(bits):
                balls = (arb_mat([list(map(enclose, row)) for row in paced(m)]) for m in exact)
                self._known[bits] = BallMatrices(*balls)
        return self._known[bits]

    @cached_property
    def guard(self) -> int:
        for bits in rising(MAX_HOPEFUL_BITS):
            entries = [x for matrix in vars(self.balls(bits)).values() for x in matrix.entries()]
            if finite(entries):  # a term has two weights as factors
                return LEAST_GUARD + 2 * affordable(magnitude(entries))
        return affordable(math.inf)

    @cached_property
    def _inputs(self) -> arb_mat:
        """|B|, roughly."""
        with precision(_STEERING_BITS):
            rows = self.balls(_STEERING_BITS + self.guard).B.tolist()
            return arb_mat([[abs(x).mid() for x in row] for row in rows])

    @cached_property
    def steepness(self) -> list[float]:
        return [max(0, magnitude(slopes)) for slopes in self._inputs.transpose().tolist()]

    def values(self, x: BallVector, bits: int) -> BallVector:
        with precision(self.working(x, bits)):
            return self.unguarded_values(x)

    def values_at(self, points: Floats, bits: int) -> BallArray:
        with precision(bits + LEAST_GUARD):
            m, x = self.balls(ctx.prec), arb_mat(points.T.tolist())
            ones = arb_mat([[1] * len(points)])
            u = m.B * x + m.c * ones
            units = arb_mat(
                u.nrows(), u.ncols(), list(map(self.matrices.g.narrow_ball, u.entries()))
            )
            values = (m.L * x + m.b * ones + m.W * units).entries()
            return BallArray.of_arb(values).reshape(self.n, -1).T

    def unguarded_values(self, x: BallVector) -> BallVector:
        """X at the current precision, for a caller that raises it. It takes weights of any size."""
        m = self.balls(ctx.prec)
        units = list(map(self.matrices.g.ball, m.arguments(x)))
        field: BallVector = (m.L * column(x) + m.b + m.W * column(units)).entries()
        return field

    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        with precision(self.working(x, bits)):
            m = self.balls(ctx.prec)
            return m.linearised(list(map(self.matrices.g.slope_ball, m.arguments(x))))

    def exact_values(self, x: Vector) -> Vector:
        return self.model.field(x)

    def exact_jacobian(self, x: Vector) -> list[list[Scalar]]:
        linear, _, outgoing, arguments, g = self.matrices
        if not outgoing:
            return list(map(list, linear))
        slope = derivative(g.exact(parameter("u")), "u")
        slopes = (substitute(slope, {"u": dot(a, (ONE, *x))}) for a in arguments)
        scaled = [[s * entry for entry in a[1:]] for s, a in zip(slopes, arguments, strict=True)]
        rows = zip(linear, matrix_product(transposed(outgoing), scaled), strict=True)
        return [[p + q for p, q in zip(*pair, strict=True)] for pair in rows]

    def relaxations(self, box: BallVector) -> Iterator[Relaxation]:
        """Each unit is first replaced by its range, and then by a line and what that misses."""
        m, g = self.balls(ctx.prec), self.matrices.g
        arguments = m.arguments(box)
        if g == TANH:
            ends = [(u.lower().tanh(), u.upper().tanh()) for u in arguments]
            ranges, lines = [low.union(high) for low, high in ends], map(_chord, arguments, ends)
        else:
            ranges = list(map(g.ball, arguments))
            lines = map(smooth_function(g.function).tangent, arguments)
        yield Relaxation(m.L, m.b, m.W, ranges, self._inputs)
        slopes, missed = map(list, zip(*lines, strict=True))
        errors = [s * c + e for s, c, e in zip(slopes, m.c.entries(), missed, strict=True)]
        yield Relaxation(m.linearised(slopes), m.b, m.W, errors, self._inputs)


def activation_range(g: Activation) -> arb:
    """A ball around all values of g. It is not finite unless g is known to be bounded."""
    return arb.nan() if g.range is None else enclose(g.range[0]).union(enclose(g.range[1]))


def _chord(u: arb, ends: tuple[arb, arb]) -> tuple[arb, arb]:
    """The ``tangent`` of tanh, as tight as can be: an exact s >= 0, and a ball around tanh v - s·v.

    That function is monotone between the ends of u and the points ±v where sech² v = s.
    """
    low, high = u.lower(), u.upper()
    slope = (ends[1] - ends[0]) / (high - low)
    if not slope.rel_accuracy_bits() > ctx.prec // 2:
        slope = u.mid().sech() ** 2 if u.rad() < 1 else arb(0)
    slope = slope.mid() if slope > arb((1, -ctx.prec)) else arb(0)
    error = (ends[0] - slope * low).union(ends[1] - slope * high)
    if slope > 0 and slope < 1:
        rest = (1 - slope).nonnegative_part()
        turn = (rest / slope).sqrt().asinh()
        peak = rest.sqrt() - slope * turn
        for v, value in ((turn, peak), (-turn, -peak)):
            if v.overlaps(low.union(high)):
                error = error.union(value)
    return slope, error
