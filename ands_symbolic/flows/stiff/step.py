"""One implicit step: its polynomials, their error bounds, and the errors that it hands on."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat, ctx
from gmpy2 import mpq

from ...exact.balls import enclose, precision, two_to
from ...fields.layered import LayeredField
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats, above, norm
from ...runtime.lazy import cached_property
from ..taylor.arithmetic import in_ulps
from ..taylor.control import StepSettings
from ..taylor.spread import Spread
from ..taylor.step import Checkpoint, DerivativeSet, Handover, TooWide
from .chebyshev import as_array, at_nodes, float_interpolation, midpoints, values_over
from .collocation import NewtonMatrix, TooLong, in_floats, refined
from .errors import bounds, image
from .residual import Ellipse, Forcing, variations, velocities
from .transport import StepBasis, Transport, derivatives

_GUARD_BITS, _PRECISION_STEP = 32, 64
"""Beyond the point and what the fast terms cancel. Few precisions let steps share their tables."""
_REFINED_BITS, _FLOAT_BITS = 6, 36
"""Newton's error is this far below the aim; in floats, it is below 2^-this of the size."""
_TUBE_OVER_ERROR, _TUBE_TRIES = 64, 2
"""The tube is first guessed to be this much wider than the errors, and then from what they did."""
_MOST_FACTOR = 16.0
"""By which a step is thought able to grow, however small its late coefficients are."""


@dataclass(frozen=True, eq=False)
class _Curve:
    """A polynomial for the state or for its derivative, and what bounds its error."""

    coefficients: arb_mat
    spread: Spread
    """Holds the error at the start; for the derivative, that of each column."""
    forcing: Forcing
    transport: Transport

    @cached_property
    def errors(self) -> list[arb]:
        """(S7): bounds on the error of each row, on the whole step."""
        drift = [self.forcing.unit * d for d in self.transport.most_drift.tolist()]
        return bounds(self.transport.most, self.spread, drift)

    def over(self, s: arb) -> list[arb]:
        values = values_over(self.coefficients, s)
        width = len(values) // len(self.errors)
        return [x + arb(0, self.errors[k // width]) for k, x in enumerate(values)]

    def carried(self, s: arb, transport: Transport, rounding: arb) -> tuple[list[arb], Spread]:
        """Exact values at the end of ``transport``, and the errors there, plus ``rounding``."""
        values = values_over(self.coefficients, s)
        radii = _by_row([x.rad() for x in values], len(transport.drift))
        pairs = zip(transport.drift.tolist(), radii, strict=True)
        extra = [self.forcing.unit * drift + radius + rounding for drift, radius in pairs]
        return [x.mid() for x in values], image(transport.matrix, self.spread, extra)


@dataclass(frozen=True, eq=False)
class ImplicitStep:
    """Its bounds hold from start.time to ``end``, where s runs from -1 to 1.

    It has the methods by which an orbit reads a ``TaylorStep``.
    """

    start: Checkpoint
    end: mpq
    bits: int
    """The precision of its arithmetic."""
    basis: StepBasis
    slopes: BallArray
    """Of the velocity in s, in the basis, on each cell."""
    x: _Curve
    m: _Curve | None

    @property
    def weight(self) -> int:
        """Roughly the bytes that it takes."""
        rows, n = self.x.coefficients.nrows(), len(self.start.x)
        return 4000 + rows * (n + (n * n if self.m else 0)) * self.bits + 2 * self.slopes.mid.nbytes

    @property
    def loss(self) -> float:
        """About the share by which the bound on the errors outgrows them."""
        matrix = self.x.transport.matrix
        return norm(matrix.rad) / max(norm(matrix.mid), 1 / 2)

    def state(self, first: mpq, last: mpq) -> list[arb]:
        with precision(self.bits):
            return self.x.over(self._parameter(first, last))

    def derivative(self, first: mpq, last: mpq) -> list[arb]:
        if self.m is None:
            raise ValueError("the orbit was made without jacobian=True")
        with precision(self.bits):
            return self.m.over(self._parameter(first, last))

    def spread(self, first: mpq, last: mpq) -> Spread:
        with precision(self.bits):
            s = self._parameter(first, last)
            return self.x.carried(s, self._up_to(s, self.x), arb(0))[1]

    def handover(self, first: mpq, last: mpq) -> Handover:
        with precision(self.bits):
            s = self._parameter(first, last)
            centre, spread = self.x.carried(s, self._up_to(s, self.x), arb(0))
            return Handover(centre, spread, self._derivative_set(s), self.start.steps + 1)

    def following(self, settings: StepSettings, scale: mpq) -> Checkpoint:
        """Where the next step starts. ``scale`` is for a Taylor step."""
        with precision(self.bits):
            rounding = two_to(-settings.point)
            centre, spread = self.x.carried(arb(1), self.x.transport, rounding)
            derivative = self._derivative_set(arb(1))
        x, steps = in_ulps(centre, settings.point), self.start.steps + 1
        return Checkpoint(self.end, x, spread, derivative, scale, settings.order, steps)

    def _derivative_set(self, s: arb) -> DerivativeSet | None:
        if self.m is None:
            return None
        centre, spread = self.m.carried(s, self._up_to(s, self.m), arb(0))
        n = len(self.start.x)
        return DerivativeSet(arb_mat(n, n, centre), spread)

    def _up_to(self, s: arb, curve: _Curve) -> Transport:
        """Each cell is as long as its part before s."""
        if s == 1:
            return curve.transport
        cells = len(self.slopes)
        width = arb(2) / cells
        lengths = [(s + 1 - k * width).max(arb(0)).min(width) for k in range(cells)]
        try:
            with arithmetic():
                cut = BallArray.of_arb(lengths)
                return Transport.of(self.slopes, curve.forcing.sizes, self.basis, cut)
        except TooLong:
            raise TooWide(float(self.start.time)) from None

    def _parameter(self, first: mpq, last: mpq) -> arb:
        """A ball around s for both times. Outside the step none of its bounds would hold."""
        ends = [2 * (t - self.start.time) / (self.end - self.start.time) - 1 for t in (first, last)]
        if not all(-1 <= s <= 1 for s in ends):
            raise ValueError(f"the times {first} and {last} are not both within this step")
        middle = enclose((ends[0] + ends[1]) / 2)
        return middle if first == last else middle + arb(0, enclose(abs(ends[1] - ends[0]) / 2))


def implicit_step(
    field: LayeredField,
    settings: StepSettings,
    start: Checkpoint,
    scale: mpq,
    degree: int,
    cells: int,
) -> tuple[ImplicitStep, float]:
    """The step of this length, and the multiple of it that its degree would allow; or ``TooLong``.

    Call it inside ``arrays.arithmetic``.
    """
    first = [arb((int(c), -settings.point)) for c in start.x]
    half = float(scale / 2)
    guess, newton = in_floats(field.floats, np.array(list(map(float, first))), half, degree)
    size = _size(guess)
    rough = float_interpolation(degree)[0] @ guess
    _room(np.ldexp(rough, min(_FLOAT_BITS, newton.sure_bits, settings.bits) - size))

    jacobian = half * field.floats.jacobian(0.0, guess[degree // 2])
    basis, aim = StepBasis.of(jacobian), size - settings.bits
    bits = settings.point + _size(jacobian) + _GUARD_BITS
    with precision(bits + -bits % _PRECISION_STEP):
        factor = enclose(scale / 2)

        def velocity(points: arb_mat) -> arb_mat:
            return velocities(field, points) * factor

        x = refined(first, guess, velocity, newton, aim - _REFINED_BITS)
        room = _room(midpoints(x * two_to(-aim)))
        spread, terms = _from_start(start.spread, first, x), as_array(x)
        lengths = BallArray.exact(np.full(cells, 2 / cells))
        tube = above(_TUBE_OVER_ERROR * (spread.radius() + two_to(aim)))
        for _ in range(_TUBE_TRIES):
            ellipse = Ellipse.of_field(field.cells, terms, tube, settings.bits / degree, factor)
            forcing = Forcing.of(x, lambda _, points: velocity(points), ellipse, basis.forward, aim)
            slopes = derivatives(field.cells, terms, tube, basis, cells) * as_array(
                arb_mat([[factor]])
            )
            curve = _Curve(x, spread, forcing, Transport.of(slopes, forcing.sizes, basis, lengths))
            if all(error < tube for error in curve.errors):  # which closes the argument of (S7)
                break
            tube = 4 * max(map(above, curve.errors))
        else:
            raise TooLong

        m = None
        if start.derivative is not None:
            linear = _VariationalEquations(field, curve, factor)
            entries = start.derivative.centre.entries()
            matrix, aim, more = linear.solved(entries, newton, settings.bits)
            ellipse = ellipse.of_variation(as_array(matrix))
            forcing = Forcing.of(matrix, linear.in_tube, ellipse, basis.forward, aim)
            columns = _from_start(start.derivative.spread, entries, matrix)
            m = _Curve(
                matrix, columns, forcing, Transport.of(slopes, forcing.sizes, basis, lengths)
            )
            room = min(room, more)
        return ImplicitStep(start, start.time + scale, ctx.prec, basis, slopes, curve, m), room


@dataclass(frozen=True, eq=False)
class _VariationalEquations:
    """The equations m' = factor·DX·m of the derivative, along a step."""

    field: LayeredField
    x: _Curve
    factor: arb

    def solved(
        self, start: list[arb], newton: NewtonMatrix, bits: int
    ) -> tuple[arb_mat, int, float]:
        """The coefficients, the exponent of the error that they aim at, and their ``_room``."""
        degree = self.x.coefficients.nrows() - 1
        jacobians = self._jacobians(degree, [arb(0)] * self.field.n)
        guess = np.tile(list(map(float, start)), (degree + 1, 1))
        aim = _size(guess) - bits
        m = refined(start, guess, lambda m: variations(jacobians, m), newton, aim - _REFINED_BITS)
        aim = _size(midpoints(m)) - bits
        return m, aim, _room(midpoints(m * two_to(-aim)))

    def in_tube(self, nodes: int, m: arb_mat) -> arb_mat:
        """The right sides at these nodes, for every offset that the state's errors allow."""
        return variations(self._jacobians(nodes, self.x.errors), m)

    def _jacobians(self, nodes: int, radii: list[arb]) -> list[arb_mat]:
        x, offsets = self.x.coefficients, [arb(0, r) for r in radii]
        points = (at_nodes(nodes, x.nrows() - 1, ctx.prec) * x).tolist()
        boxes = (list(map(arb.__add__, point, offsets)) for point in points)
        return [self.field.jacobian(box, ctx.prec) * self.factor for box in boxes]


def _room(coefficients: Floats) -> float:
    """About the multiple of the step at which the last coefficients reach 1; or ``TooLong``."""
    sizes = np.nan_to_num(np.abs(coefficients[1:]).max(axis=1), nan=2.0**1000, posinf=2.0**1000)
    degree, tail = len(sizes), float(sizes[-2:].max())  # an even or odd solution has zeros
    if tail > 1:
        raise TooLong(tail ** (-1 / degree))
    needed = 1 + int(np.flatnonzero(sizes > 1).max(initial=0))
    if needed == 1:
        return _MOST_FACTOR
    # Later coefficients may be noise, so continue the decay of the earlier ones.
    decay = math.log2(sizes.max()) / needed
    return float(2 ** min(decay * (degree - 1 - needed) / degree, math.log2(_MOST_FACTOR)))


def _size(values: Floats) -> int:
    """The bits before the point."""
    return max(0, math.frexp(np.abs(values).max())[1])


def _from_start(spread: Spread, centre: list[arb], polynomial: arb_mat) -> Spread:
    """The errors around ``centre``, as errors around the polynomial's first value."""
    gaps = list(map(arb.__sub__, values_over(polynomial, arb(-1)), centre))
    n = len(spread.shape)
    return image(BallArray.exact(np.eye(n)), spread, _by_row(gaps, n))


def _by_row(entries: list[arb], n: int) -> list[arb]:
    """At least the largest size in each row of a vector, or of a matrix given row by row."""
    sizes, width = [x.abs_upper() for x in entries], len(entries) // n
    return [max(sizes[k : k + width]) for k in range(0, len(sizes), width)]
