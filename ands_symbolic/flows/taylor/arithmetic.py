"""What the Taylor recurrence needs of its numbers. ``integers`` and ``limbs`` each provide it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from ...numerics.rounding import Exponents, Floats
from .products import Fixed

Coefficients: TypeAlias = list[list[Fixed]]
"""A vector of polynomials in fixed point: entry k lists the coefficients of s^k."""

Vector: TypeAlias = Any
"""The coefficients of one order, in the form that an arithmetic keeps them in."""

ROOM = 8
"""Bits by which a coefficient may exceed its natural size before the scale counts as too long."""

MOST_FLOAT_ORDERS, FLOAT_ERROR, FLOAT_PLACES = 40, 2.0**-40, 460
"""``Arithmetic.floats`` takes this many orders, and errs by FLOAT_ERROR·2^size + 2^-FLOAT_PLACES.
It cuts long numbers at that many places, so that they fit a double."""


class ScaleTooLong(Exception):
    """The coefficients outgrew the room that was made for them, so they mean nothing."""


class Arithmetic(Protocol):
    """Operations on vectors of coefficients. Each is told k, the order of its result.

    A *rate* is a coefficient of a derivative in s, kept in a form of its own; that of s^(k-1) is
    of order k. A *size* e of a number says that the number is below 2^e in absolute value.
    """

    def load(self, values: list[Fixed]) -> Vector:
        """Of order 0, exactly."""

    def load_rate(self, values: list[Fixed]) -> Vector:
        """Of order 1."""

    def multiplier(self) -> Callable[[Vector, Vector, int], Vector]:
        """Takes the next coefficients of a and b, and gives that of ab. It is a rate if b is."""

    def squarer(self) -> Callable[[Vector, int], Vector]:
        """Takes the next coefficients of y, and gives that of -y²."""

    def velocity(self, x: Vector, y: Vector, k: int) -> Vector:
        """The rate scale·(L x + W y)."""

    def argument(self, x: Vector, k: int) -> Vector:
        """A x. It is a rate if x is."""

    def integrals(self, first: Vector, second: Vector, k: int) -> tuple[Vector, Vector]:
        """Two rates divided by k."""

    def rounding(self) -> float:
        """A bound in ulps on the error of each coefficient so far, given those before it.

        It holds with x replaced by its ``integers``; for that of u' of order k, k times it holds.
        It raises ``ScaleTooLong`` if there is no bound.
        """

    def integers(self, vectors: list[Vector], first: int) -> Coefficients:
        """Of consecutive orders from ``first``."""

    def sizes(self, vectors: list[Vector], first: int, *, rates: bool = False) -> Exponents:
        """Likewise. None is below that of an ulp."""

    def floats(self, vectors: list[Vector]) -> Floats:
        """Of the first orders from 0, within the errors stated at ``FLOAT_ERROR``."""
