"""The logistic function σ(u) = 1/(1 + e^-u) = (1 + tanh(u/2))/2."""

from __future__ import annotations

from typing import Any

from flint import arb

from ...exact.functions import sigmoid
from ...exact.real import HALF, ONE, ZERO, Scalar
from .base import Activation, TanhForm
from .tanh import ACTIVATION as TANH


class Logistic(Activation):
    name, function = "logistic", "sigmoid"
    latex = r"\sigma"
    range = (ZERO, ONE)
    is_increasing = is_steepest_at_zero = True
    reflection = 1
    in_tanh = TanhForm(offset=HALF, height=HALF, steepness=HALF)
    independence = TANH.independence  # for the halves of the affine functions

    def exact(self, u: Scalar) -> Scalar:
        return sigmoid(u)

    def narrow_ball(self, u: arb) -> arb:
        return ((u / 2).tanh() + 1) / 2

    def narrow_slope(self, u: arb) -> arb:
        return TANH.narrow_slope(u / 2) / 4

    def series(self, u: Any) -> Any:
        return (TANH.series(u / 2) + 1) / 2

    def floats(self, u: Any) -> Any:
        return (1 + TANH.floats(u / 2)) / 2

    def float_slopes(self, u: Any) -> Any:
        return TANH.float_slopes(u / 2) / 4

    def sympy(self, u: Any) -> Any:
        import sympy

        return 1 / (1 + sympy.exp(-u))


ACTIVATION = Logistic()
