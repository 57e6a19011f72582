"""The two activation functions g."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

from ..exact.functions import sigmoid, tanh
from ..exact.real import Scalar
from ..runtime.errors import BadInput, quoted


@dataclass(frozen=True)
class Activation:
    name: str
    function: str
    """Its name in expressions."""
    shift: int
    """g(-u) = shift - g(u), so flipping a logistic unit moves its weight into the bias."""
    exact: Callable[[Scalar], Scalar]
    ball: Callable[[arb], arb]


def _logistic_ball(u: arb) -> arb:
    return ((u / 2).tanh() + 1) / 2


ACTIVATIONS = {
    "tanh": Activation("tanh", "tanh", 0, tanh, arb.tanh),
    "logistic": Activation("logistic", "sigmoid", 1, sigmoid, _logistic_ball),
}


def activation_name(name: object) -> str:
    name = "logistic" if name == "sigmoid" else name
    if not isinstance(name, str) or name not in ACTIVATIONS:
        raise BadInput(f'activation must be "tanh" or "logistic", not {quoted(name)}')
    return name
