"""The error function. It is odd and bounded, and no independence theorem is stated for it."""

from __future__ import annotations

import math
from typing import Any

from flint import arb

from ...exact.functions import PI, exp, sqrt
from ...exact.real import ONE, Scalar
from .base import Activation


class ErrorFunction(Activation):
    name = function = "erf"
    latex = r"\operatorname{erf}"
    range = (-ONE, ONE)
    is_increasing = is_steepest_at_zero = True
    reflection = 0

    def exact_slope(self, u: Scalar) -> Scalar:
        return 2 * exp(-u * u) / sqrt(PI)

    def narrow_ball(self, u: arb) -> arb:
        return u.erf()

    def narrow_slope(self, u: arb) -> arb:
        return 2 * (-u * u).exp() / arb.const_sqrt_pi()

    def series(self, u: Any) -> Any:
        return u.erf()

    def floats(self, u: Any) -> Any:
        from scipy.special import erf

        return erf(u)

    def float_slopes(self, u: Any) -> Any:
        import numpy as np

        # Beyond 30 the slope is 0 in floats, and u² could overflow.
        return 2 / math.sqrt(math.pi) * np.exp(-np.square(np.clip(u, -30, 30)))

    def sympy(self, u: Any) -> Any:
        import sympy

        return sympy.erf(u)


ACTIVATION = ErrorFunction()
