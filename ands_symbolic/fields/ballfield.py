"""A field X(x) = L x + b + W tanh(B x + c) and its Jacobian, enclosed on boxes of any width."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb, arb_mat, ctx

from ..exact.balls import enclose, precision, rising
from ..exact.limits import MAX_HOPEFUL_BITS
from ..exact.pacing import paced
from ..exact.real import ZERO, Scalar
from ..model.representation import Representation
from ..numerics.boxes import BallVector, column, finite, magnitude
from ..runtime.errors import TooLarge


@dataclass(frozen=True)
class Weights:
    L: arb_mat
    b: arb_mat
    W: arb_mat
    B: arb_mat
    c: arb_mat

    def arguments(self, x: BallVector) -> BallVector:
        u: BallVector = (self.B * column(x) + self.c).entries()
        return u

    def combined(self, x: BallVector, units: BallVector) -> arb_mat:
        """L x + b + W·units."""
        return self.L * column(x) + self.b + self.W * column(units)

    def linearised(self, slopes: BallVector) -> arb_mat:
        """L + W diag(slopes) B."""
        rows = zip(slopes, self.B.tolist(), strict=True)
        return self.L + self.W * arb_mat([[s * x for x in row] for s, row in rows])


class BallField:
    """The field of a model without parameters, as a ``krawczyk.System``."""

    def __init__(self, mu: Representation) -> None:
        mu = mu.with_tanh()
        units = [(w, a) for w, a in zip(mu.w[1:], mu.arguments, strict=True) if any(w)]
        units = units or [((ZERO,) * mu.n, (ZERO,) * (mu.n + 1))]
        self.n = mu.n
        self.exact: tuple[Sequence[Sequence[Scalar]], ...] = (
            mu.linear,
            [[x] for x in mu.w[0]],
            list(zip(*(w for w, _ in units), strict=True)),
            [a[1:] for _, a in units],
            [a[:1] for _, a in units],
        )
        """L, b, W, B and c. Units that nothing listens to are left out."""
        self._known: dict[int, Weights] = {}
        tried = map(self._entries, rising(MAX_HOPEFUL_BITS))
        size = next((magnitude(entries) for entries in tried if finite(entries)), math.inf)
        self.guard = 16 + 2 * _affordable(size)
        """Bits that large weights may cancel."""

    def _entries(self, bits: int) -> BallVector:
        return [x for matrix in vars(self.weights(bits)).values() for x in matrix.entries()]

    def weights(self, bits: int) -> Weights:
        bits = 1 << (bits - 1).bit_length()
        if bits not in self._known:
            with precision(bits):
                balls = (
                    arb_mat([[enclose(x) for x in row] for row in paced(m)]) for m in self.exact
                )
                self._known[bits] = Weights(*balls)
        return self._known[bits]

    def working(self, x: BallVector, bits: int) -> int:
        return bits + self.guard + _affordable(magnitude(x))

    def values(self, x: BallVector, bits: int) -> BallVector:
        with precision(self.working(x, bits)):
            weights = self.weights(ctx.prec)
            ends = (tanh_ends(u) for u in weights.arguments(x))
            field: BallVector = weights.combined(
                x, [low.union(high) for low, high in ends]
            ).entries()
            return field

    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        with precision(self.working(x, bits)):
            weights = self.weights(ctx.prec)
            return weights.linearised([_slope(u) for u in weights.arguments(x)])


def _affordable(size: float) -> int:
    if size > MAX_HOPEFUL_BITS:
        raise TooLarge("a weight or a state is beyond about 1e9800; rescale the model")
    return int(max(0, size))


def tanh_ends(u: arb) -> tuple[arb, arb]:
    """tanh at both ends of a ball. Arb's own tanh of a wide ball is NaN."""
    return u.lower().tanh(), u.upper().tanh()


def _slope(u: arb) -> arb:
    """sech² on a ball: it falls with |u|."""
    near, far = u.abs_lower().sech(), u.abs_upper().sech()
    return (near * near).union(far * far)
