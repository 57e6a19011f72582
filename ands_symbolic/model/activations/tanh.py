"""The hyperbolic tangent, the activation of chapters 4 and 5."""

from __future__ import annotations

from typing import Any

from flint import arb

from ...exact.functions import tanh
from ...exact.real import ONE, ZERO, Scalar
from .base import Activation, TanhForm


class Tanh(Activation):
    name = function = "tanh"
    latex = r"\tanh"
    range = (-ONE, ONE)
    is_increasing = is_steepest_at_zero = True
    reflection = 0
    in_tanh = TanhForm(offset=ZERO, height=ONE, steepness=ONE)
    independence = "Lemma 4.3 (Sussmann)"

    def exact(self, u: Scalar) -> Scalar:
        return tanh(u)

    def narrow_ball(self, u: arb) -> arb:
        return u.tanh()

    def narrow_slope(self, u: arb) -> arb:
        sech = u.sech()
        return sech * sech

    def series(self, u: Any) -> Any:
        # The slope is written with an exponential that is small, so saturation costs no digits.
        decay = (u * (-2 if u[0].mid() > 0 else 2)).exp()
        slope = 4 * decay * (-2 * (1 + decay).log()).exp()
        return (slope * u.derivative()).integral() + self.ball(u[0])

    def floats(self, u: Any) -> Any:
        import numpy as np

        return np.tanh(u)

    def float_slopes(self, u: Any) -> Any:
        return 1 - self.floats(u) ** 2

    def sympy(self, u: Any) -> Any:
        import sympy

        return sympy.tanh(u)


ACTIVATION = Tanh()
