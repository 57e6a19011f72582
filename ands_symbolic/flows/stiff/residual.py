"""How far a polynomial is from solving the equations: (S1) to (S3) of docs/methods/stiff.md.

The defect is evaluated at many nodes. It is analytic in an ellipse around the step, so a crude
bound there shows that little can happen between the nodes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from flint import arb, arb_mat, ctx

from ...exact.balls import two_to
from ...fields.functions import smooth_function
from ...fields.layered import BallAffine, LayeredField
from ...fields.layered_arrays import ArrayAffine, LayeredCells
from ...fields.program import PRODUCT
from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats, above, upward
from ...runtime.budget import spend
from .chebyshev import as_array, at_nodes, differentiation
from .collocation import TooLong

Velocity = Callable[[int, arb_mat], arb_mat]
"""From the degree of some nodes and a polynomial's values there, to the right sides there."""

_NODES_PER_DEGREE = (1.5, 2, 3, 4, 6, 9)
"""Few choices, so that steps share their tables."""
_RATE_SHARES = (0.75, 0.5, 0.33, 0.2)
"""Of the bits by which each coefficient should be below the last: the tries for log2 ρ."""
_CAUCHY_BITS = 40
"""The field is bounded up to 2^-this beyond the tube, which bounds its derivative within."""
_BELOW_HALF_PI = 1.5


def velocities(field: LayeredField, points: arb_mat) -> arb_mat:
    """X at each row, at the current precision."""
    (layers, outputs), count = field.balls(ctx.prec), points.nrows()
    rows, ones = points.transpose().tolist(), arb_mat([[1] * count])

    def at(m: BallAffine) -> arb_mat:
        return m.times(rows, count) + arb_mat(len(m.bias), 1, m.bias) * ones

    for function, maps in layers:
        apply = arb.__mul__ if function == PRODUCT else smooth_function(function).ball
        units = list(map(apply, *(at(m).entries() for m in maps)))
        rows += [units[k : k + count] for k in range(0, len(units), count)]
    return at(outputs).transpose()


def variations(jacobians: Sequence[arb_mat], matrices: arb_mat) -> arb_mat:
    """Each Jacobian times the matrix that a row of ``matrices`` holds."""
    n, pairs = jacobians[0].nrows(), zip(jacobians, matrices.tolist(), strict=True)
    return arb_mat([(jacobian * arb_mat(n, n, row)).entries() for jacobian, row in pairs])


@dataclass(frozen=True)
class Ellipse:
    """In the ellipse with the foci ±1 and semiaxes that add up to ρ, a function is analytic, and
    no component is larger than ``bound``."""

    rho: float
    bound: arb

    @classmethod
    def of_field(
        cls, program: LayeredCells, x: BallArray, tube: float, rate: float, half: arb
    ) -> Ellipse:
        """For half·X(x(s) + v), where v is any constant in the tube, or a little beyond."""
        for share in _RATE_SHARES:
            rho = 2.0 ** (share * rate)
            bound = _field_bound(program, x, tube + 2.0**-_CAUCHY_BITS, rho)
            if bound < math.inf:
                return cls(rho, abs(half) * bound)
        raise TooLong

    def of_variation(self, m: BallArray) -> Ellipse:
        """From ``of_field``, that for half·DX(x(s) + v)·m(s), by Cauchy's estimate."""
        size = float(upward(_powers(self.rho, len(m)) @ m.magnitude(), len(m)).max())
        return Ellipse(self.rho, self.bound * size * two_to(_CAUCHY_BITS))

    def nodes(self, degree: int, aim: int) -> tuple[int, arb]:
        """A degree of nodes, and the error (S2) of interpolation at them, which is below 2^aim."""
        for multiple in _NODES_PER_DEGREE:
            nodes, rho = math.ceil(multiple * degree), arb(self.rho)
            error = 4 * self.bound / (rho**nodes * (rho - 1))
            if error < two_to(aim):
                return nodes, error
        raise TooLong


@dataclass(frozen=True, eq=False)
class Forcing:
    """On the whole step, the defect in the step's basis is at most unit·sizes, entry by entry."""

    sizes: Floats
    unit: arb

    @classmethod
    def of(
        cls, polynomial: arb_mat, velocity: Velocity, ellipse: Ellipse, basis: Floats, aim: int
    ) -> Forcing:
        """(S3), for a vector of polynomials or for every column of a matrix of them."""
        degree, n = polynomial.nrows() - 1, len(basis)
        nodes, between = ellipse.nodes(degree, aim)
        table = at_nodes(nodes, degree, ctx.prec)
        slopes = table * (differentiation(degree) * polynomial)
        defects = (slopes - velocity(nodes, table * polynomial)) * two_to(-aim)
        turned = BallArray.exact(basis) @ as_array(defects).reshape(nodes + 1, n, -1)
        lebesgue = 1 + nodes.bit_length() / 2
        sizes = lebesgue * turned.magnitude().max(axis=(0, 2))
        sizes = upward(sizes + np.abs(basis).sum(axis=1) * above(between * two_to(-aim)), n + 2)
        if not np.isfinite(sizes).all():
            raise TooLong
        shift = math.frexp(sizes.max())[1]
        return cls(upward(np.ldexp(sizes, -shift)), two_to(aim + shift))


def on_states(m: ArrayAffine, x: BallArray) -> BallArray:
    """The polynomials that the states add to the rows of m. Their terms may cancel in these."""
    states = m.columns < x.mid.shape[1]
    return x[:, m.columns[states]] @ m.weights[:, states].T


def _powers(rho: float, count: int) -> Floats:
    """At least ρ^k, which bounds T_k in the ellipse."""
    return upward(np.cumprod([1.0, *[rho] * (count - 1)]), count)


def _field_bound(program: LayeredCells, x: BallArray, margin: float, rho: float) -> float:
    """(S1). Each value lies in a rectangle: a real ball, and a bound on its imaginary part."""
    powers = _powers(rho, len(x))[1:]
    # The parts of T_k are at most (ρ^k ± ρ^-k)/2, and both rise with ρ^k.
    across, up = (((BallArray.exact(powers).inverse() * s + powers) * 0.5).upper() for s in (1, -1))
    # Of a state, these hold only the offset from its polynomial.
    imaginary = upward(np.full(program.n, margin))
    real = BallArray(np.zeros(program.n), imaginary)

    def at(m: ArrayAffine) -> tuple[BallArray, Floats]:
        terms = on_states(m, x)
        sizes = terms[1:].magnitude()
        centre = terms[0] + real[m.columns] @ m.weights.T + m.bias
        height = up @ sizes + m.weights.magnitude() @ imaginary[m.columns]
        count = len(x) + len(m.columns)
        return centre.widened(upward(across @ sizes, count)), upward(height, count)

    for function, maps in program.layers:
        spend()
        (a, b), *second = map(at, maps)
        if function == PRODUCT:
            ((c, d),) = second
            units = (a * c).widened(upward(b * d))
            heights = upward(a.magnitude() * d + b * c.magnitude(), 2)
        elif function in _SLOPE_BOUNDS and np.isfinite(a.magnitude() + b).all():
            balls, slope = a.in_arb(), _SLOPE_BOUNDS[function]
            heights = np.array(
                [above(h * slope(u, h)) for u, h in zip(balls, map(arb, b.tolist()), strict=True)]
            )
            ranges = list(map(smooth_function(function).ball, balls))
            units = BallArray.of_arb(ranges).widened(heights)
        else:
            return math.inf
        real, imaginary = BallArray.joined([real, units]), np.append(imaginary, heights)
    a, b = at(program.outputs)
    bound = float(upward(a.magnitude() + b).max())
    return bound if all(map(math.isfinite, chain(real.magnitude(), imaginary))) else math.inf


def _tanh_slope(u: arb, height: arb) -> arb:
    """|cosh(a + ib)|² is sinh² a + cos² b."""
    cosine = height.cos() if height < _BELOW_HALF_PI else arb(0)
    far = u.abs_lower().min(arb(ctx.prec)).sinh()
    return 1 / (far * far + cosine * cosine)


def _logistic_slope(u: arb, height: arb) -> arb:
    return _tanh_slope(u / 2, height / 2) / 4


def _atan_slope(u: arb, height: arb) -> arb:
    """|1 + z²| is the product of the distances from i and -i."""
    below = (1 - height).max(arb(0))
    return 1 / (u.abs_lower() ** 2 + below * below)


_SLOPE_BOUNDS: dict[str, Callable[[arb, arb], arb]] = {
    "tanh": _tanh_slope,
    "sigmoid": _logistic_slope,
    "softplus": lambda u, h: 1 / (1 + (-u.upper()).exp()) + h * _logistic_slope(u, h),
    "atan": _atan_slope,
    "isru": lambda u, h: _atan_slope(u, h).sqrt() ** 3,
    "erf": lambda u, h: 2 * (h * h - u.abs_lower() ** 2).exp(),
    "exp": lambda u, _: u.upper().exp(),
    "sin": lambda _, h: h.cosh(),
    "cos": lambda _, h: h.cosh(),
    "inv": lambda u, _: 1 / u.abs_lower() ** 2,
    "log": lambda u, _: 1 / u.abs_lower(),
}
"""Bounds on |f'(a + ib)| for a in u and |b| <= h, which are finite only if f' is analytic there."""
