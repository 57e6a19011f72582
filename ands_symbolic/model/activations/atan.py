"""The arctangent. It is odd and bounded, but we know no independence theorem for it."""

from __future__ import annotations

from typing import Any

from flint import arb

from ...exact.functions import PI
from ...exact.real import HALF, Scalar
from .base import Activation


class Arctangent(Activation):
    name = function = "atan"
    other_spellings = ("arctan",)
    latex = r"\arctan"
    range = (-PI * HALF, PI * HALF)
    is_increasing = is_steepest_at_zero = True
    reflection = 0

    def exact_slope(self, u: Scalar) -> Scalar:
        return 1 / (1 + u * u)

    def narrow_ball(self, u: arb) -> arb:
        return u.atan()

    def narrow_slope(self, u: arb) -> arb:
        return 1 / (1 + u * u)

    def series(self, u: Any) -> Any:
        return u.atan()

    def floats(self, u: Any) -> Any:
        import numpy as np

        return np.arctan(u)

    def float_slopes(self, u: Any) -> Any:
        import numpy as np

        return np.hypot(1, u) ** -2  # u² could overflow

    def sympy(self, u: Any) -> Any:
        import sympy

        return sympy.atan(u)


ACTIVATION = Arctangent()
