"""Fields whose flows keep the order of states, so that two corners bound a box exactly."""

from __future__ import annotations

import numpy as np

from ...exact.decide import sign
from ...exact.pacing import paced
from ...fields.program import PARTIAL, Affine, Program
from ...model.activations import BY_FUNCTION

_INCREASING = {"exp", "softplus"} | {name for name, g in BY_FUNCTION.items() if g.is_increasing}


def keeps_order(program: Program, *, backward: bool) -> bool:
    """Whether the field is smooth everywhere, and no state holds another back (Kamke's condition).

    The signs of the weights decide, so the answer may be no for a field that does keep order.

    >>> from ands_symbolic.fields.expression import ExpressionField
    >>> fields = "x' = -x + tanh(y); y' = x", "x' = -x - tanh(y); y' = x"
    >>> [keeps_order(ExpressionField.read(f).program, backward=False) for f in fields]
    [True, False]
    """
    if any(layer.function in PARTIAL for layer in program.layers):
        return False
    # For each value and state, whether the slope can be positive, and whether it can be negative.
    slopes = np.array([np.eye(program.n), np.zeros((program.n, program.n))])
    for function, arguments in program.layers:
        units = sum(_through(affine, slopes) for affine in arguments)
        if function not in _INCREASING:
            units = units + np.flip(units, 0)
        slopes = np.concatenate([slopes, np.sign(units)], axis=1)
    against = _through(program.outputs, slopes)[0 if backward else 1]
    return not (against * (1 - np.eye(program.n))).any()


def _through(affine: Affine, slopes: np.ndarray) -> np.ndarray:
    rows = paced(affine.weights, cost=len(affine.columns) + 1)
    signs = np.array([list(map(sign, row)) for row in rows]).reshape(len(affine.bias), -1)
    read = slopes[:, list(affine.columns)]
    return np.asarray((signs > 0) @ read + (signs < 0) @ read[::-1])
