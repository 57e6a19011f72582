"""The activation functions g, one to a file. Every file here that sets ``ACTIVATION`` is found.

``base`` says what an activation holds. Other code asks an activation for what it needs, and never
looks at its name.

>>> activation_named("sigmoid").name, activation_named("sigmoid").reflection
('logistic', 1)
"""

from __future__ import annotations

import importlib
import pkgutil

from ...exact.opaque import OPAQUE
from ...exact.tokens import FUNCTIONS
from ...runtime.errors import BadInput, quoted
from .base import Activation, TanhForm
from .tanh import ACTIVATION as TANH

__all__ = [
    "ACTIVATIONS",
    "BY_FUNCTION",
    "TANH",
    "Activation",
    "TanhForm",
    "activation_named",
    "is_tanh",
    "register",
]

ACTIVATIONS: dict[str, Activation] = {}
"""Each activation by its name. The thesis' own, tanh, is the first."""
BY_FUNCTION: dict[str, Activation] = {}
"""Each by its name in expressions."""


def register(g: Activation) -> None:
    ACTIVATIONS[g.name] = BY_FUNCTION[g.function] = g
    if g.function not in FUNCTIONS:
        OPAQUE.update(dict.fromkeys((g.function, *g.other_spellings), g))


def activation_named(name: object) -> Activation:
    """The activation with this name, or with this name in expressions."""
    for g in ACTIVATIONS.values():
        if isinstance(name, str) and name in (g.name, g.function, *g.other_spellings):
            return g
    *first, last = (f'"{known}"' for known in ACTIVATIONS)
    raise BadInput(f"activation must be {', '.join(first)} or {last}, not {quoted(name)}")


register(TANH)
for _file in pkgutil.iter_modules(__path__):
    if found := getattr(importlib.import_module(f".{_file.name}", __name__), "ACTIVATION", None):
        register(found)


def is_tanh(function: str) -> bool:
    """Whether a function that a program names is tanh itself, for which engines have fast paths."""
    return BY_FUNCTION.get(function) == TANH
