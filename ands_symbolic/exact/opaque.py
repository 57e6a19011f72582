"""Functions that exact algebra cannot see into: the activations that are not made of tanh.

A value of one is an atom of the kind ``opaque``. A ball can prove a number with such atoms to be
nonzero, but only a formal cancellation, with the rule for g(-u), proves it zero.
"""

from __future__ import annotations

from typing import Any, Protocol

from flint import arb

from .real import Scalar


class Opaque(Protocol):
    """The part of ``model.activations.Activation`` that exact numbers use."""

    function: str
    reflection: int | None

    def exact(self, u: Scalar) -> Scalar: ...
    def exact_slope(self, u: Scalar) -> Scalar: ...
    def ball(self, u: arb) -> arb: ...
    def series(self, u: Any) -> Any: ...
    def sympy(self, u: Any) -> Any: ...


OPAQUE: dict[str, Opaque] = {}
"""Each by its spellings, as ``model.activations`` registers them. Such a word is a function only
before a bracket, where no name may stand, so a stored parameter of that name stays one."""
