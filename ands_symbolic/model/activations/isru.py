"""The inverse square root unit u/√(1 + u²): odd and bounded, with no independence theorem here."""

from __future__ import annotations

from typing import Any

from flint import arb

from ...exact.functions import sqrt
from ...exact.real import ONE, Scalar
from .base import Activation


class InverseSquareRootUnit(Activation):
    name = function = "isru"
    latex = r"\operatorname{isru}"
    range = (-ONE, ONE)
    is_increasing = is_steepest_at_zero = True
    reflection = 0

    def exact_slope(self, u: Scalar) -> Scalar:
        square = 1 + u * u
        return 1 / (square * sqrt(square))

    def narrow_ball(self, u: arb) -> arb:
        return u * (1 + u * u).rsqrt()

    def narrow_slope(self, u: arb) -> arb:
        return (1 + u * u).rsqrt() ** 3

    def series(self, u: Any) -> Any:
        # From the slope, in which nothing cancels where the unit is saturated.
        slope = ((1 + u * u).log() * -1.5).exp()  # tighter on wide balls than a cubed root
        return (slope * u.derivative()).integral() + self.ball(u[0])

    def floats(self, u: Any) -> Any:
        import numpy as np

        return u / np.hypot(1, u)

    def float_slopes(self, u: Any) -> Any:
        import numpy as np

        return np.hypot(1, u) ** -3

    def sympy(self, u: Any) -> Any:
        import sympy

        return u / sympy.sqrt(1 + u**2)


ACTIVATION = InverseSquareRootUnit()
