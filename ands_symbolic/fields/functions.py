"""The functions of a layered program, in each arithmetic."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from ..model.activations import BY_FUNCTION, activation_named
from ..numerics import elementary
from ..numerics.arrays import BallArray
from .field import taylor_coefficients

_LOGISTIC = activation_named("logistic")


class SmoothFunction(NamedTuple):
    """A function of one variable. A ball is not finite where the function may be undefined."""

    floats: Callable[[Any], Any]
    float_slopes: Callable[[Any], Any]
    ball: Callable[[arb], arb]
    slope_ball: Callable[[arb], arb]
    coefficients: elementary.Coefficients

    def tangent(self, u: arb) -> tuple[arb, arb]:
        """An exact s, and a ball that holds f(v) - s·v for all v in u, by the mean value theorem.

        On a wide u the line s = 0, which leaves f's own range, is the better one.
        """
        values, slopes, middle = self.ball(u), self.slope_ball(u), u.mid()
        slope = slopes.mid()
        error = self.ball(middle) - slope * middle + (slopes - slope) * arb(0, u.rad())
        is_better = error.is_finite() and error.rad() < values.rad()
        return (slope, error) if is_better else (arb(0), values)


def _softplus(u: arb) -> arb:
    """It increases, so its values at the ends bound it."""
    low, high = (
        x + (-x).exp().log1p() if x > 0 else x.exp().log1p() for x in (u.lower(), u.upper())
    )
    return low.union(high) if u.is_finite() else arb.nan()


def _softplus_coefficients(x: BallArray, order: int) -> BallArray:
    """Its slope is (1 + tanh(x/2))/2, so coefficient k > 1 is tanh's k - 1 at x/2, over k·2^k."""
    value = elementary.entry_by_entry(lambda u, _: [_softplus(u)])(x, 0)
    tanh = elementary.tanh_coefficients(x * 0.5, max(order - 1, 0))
    rest = [
        (tanh[k - 1 : k] + float(k == 1)) * BallArray.exact(k * 2.0**k).inverse()
        for k in range(1, order + 1)
    ]
    return BallArray.joined([value, *rest])


_ELEMENTARY = {
    "inv": SmoothFunction(
        np.reciprocal,
        lambda u: -1 / u**2,
        lambda u: 1 / u,
        lambda u: -1 / u / u,
        elementary.inverse_coefficients,
    ),
    "exp": SmoothFunction(np.exp, np.exp, arb.exp, arb.exp, elementary.exp_coefficients),
    "log": SmoothFunction(
        np.log, np.reciprocal, arb.log, lambda u: 1 / u, elementary.log_coefficients
    ),
    "sin": SmoothFunction(np.sin, np.cos, arb.sin, arb.cos, elementary.sin_coefficients),
    "cos": SmoothFunction(
        np.cos, lambda u: -np.sin(u), arb.cos, lambda u: -u.sin(), elementary.cos_coefficients
    ),
    "softplus": SmoothFunction(
        functools.partial(np.logaddexp, 0.0),
        _LOGISTIC.floats,
        _softplus,
        _LOGISTIC.ball,
        _softplus_coefficients,
    ),
}


def smooth_function(name: str) -> SmoothFunction:
    """``inv`` (1/u), ``exp``, ``log``, ``sin``, ``cos``, ``softplus``, or an activation."""
    if name in _ELEMENTARY:
        return _ELEMENTARY[name]
    g = BY_FUNCTION[name]
    return SmoothFunction(g.floats, g.float_slopes, g.ball, g.slope_ball, taylor_coefficients(g))
