"""Sets of errors that linear maps carry without wrapping.

A matrix maps an ellipsoid to an ellipsoid and a parallelepiped to a parallelepiped, so neither
needs to be boxed in again after a step. No matrix is inverted or factored.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb

from ...numerics.rounding import EPSILON, TINY, UP, Floats, norm
from .defect import above, two_to

_MOST_SHRINKING = 100
"""Bits by which a matrix is scaled down at once, so that its squares stay far from underflow."""
_LEAST_GROWTH = 2.0**-40
"""Keeps g - 1 from rounding to 0 when the added ball is negligible."""
_SINGLE_OPERATIONS = 8
"""At least the roundings of an entry of the shape, besides its two products of n terms each."""
_MOST_DRIFT = 16
"""Bits by which the floats may stray from 1 before the exponent takes that over."""


@dataclass(frozen=True)
class Spread:
    """The points 2^exponent·(F c + v), with each |c_i| <= 1 and (d·v)² <= dᵀ Q d for every d."""

    shape: Floats
    """Q, which is symmetric."""
    frame: Floats | None
    """F: the image of the starting box, or None if the start is a point."""
    exponent: int

    @classmethod
    def ball(cls, n: int, radius: arb) -> Spread:
        exponent = _exponent(radius)
        return cls(np.eye(n) * (above(radius * two_to(-exponent)) ** 2 * UP), None, exponent)

    @classmethod
    def box(cls, radii: Sequence[arb]) -> Spread:
        exponent = max(_exponent(r) for r in radii if not r.is_zero())
        frame = np.diag([above(r * two_to(-exponent)) for r in radii])
        return cls(np.eye(len(radii)) * TINY, frame, exponent)

    def mapped(self, matrix: Floats, extra: arb) -> Spread:
        """A set that holds matrix·e + w, for each e in this one and |w| <= extra."""
        n, size = len(matrix), norm(matrix)
        exponent = self.exponent if extra.is_zero() else max(self.exponent, _exponent(extra))
        # The set is convex and symmetric, so shrinking it too little is safe.
        shrink = 2.0 ** max(self.exponent - exponent, -_MOST_SHRINKING)
        matrix, size = matrix * shrink, size * shrink + TINY
        radius, frame = above(extra * two_to(-exponent)), None
        if self.frame is not None:
            frame = matrix @ self.frame
            radius = (radius + n * n * EPSILON * size * norm(self.frame)) * UP + TINY
        shape = matrix @ self.shape @ matrix.T
        rounding = (2 * n + _SINGLE_OPERATIONS) * EPSILON * size * size * norm(self.shape)
        # (√a + √b)² <= g·a + g/(g - 1)·b for every g > 1. This g makes the trace least.
        trace = abs(float(shape.trace())) + rounding + TINY
        grow = 1 + max(radius * math.sqrt(n / trace), _LEAST_GROWTH)
        shape = (shape + shape.T) * (grow / 2)
        shape.flat[:: n + 1] += (rounding + radius * radius / (grow - 1) + TINY) * grow * UP

        extent = math.sqrt(shape.trace()) + (0 if frame is None else norm(frame))
        shift = math.frexp(extent)[1]
        if abs(shift) < _MOST_DRIFT:
            return Spread(shape, frame, exponent)
        # Only the diagonal's margin pays for underflow here, and it is far larger than that.
        scaled = None if frame is None else np.ldexp(frame, -shift)
        return Spread(np.ldexp(shape, -2 * shift), scaled, exponent + shift)

    def radius(self) -> arb:
        """A bound on the Euclidean length of every point."""
        linear, rest = self.parts()
        return linear + rest

    @property
    def size(self) -> int:
        """An e such that the ``radius`` is about 2^e."""
        return _exponent(self.radius())

    def parts(self) -> tuple[arb, arb]:
        """Bounds on the lengths of 2^exponent·F c and of 2^exponent·v."""
        linear = 0.0 if self.frame is None else norm(np.abs(self.frame).sum(axis=1))
        unit = two_to(self.exponent)
        return unit * linear, unit * (math.sqrt(self.shape.trace()) * UP)

    def sides(self) -> list[arb]:
        """Balls around 0 that hold each coordinate of every point."""
        radii = np.sqrt(self.shape.diagonal())
        if self.frame is not None:
            radii = radii + np.abs(self.frame).sum(axis=1)
        unit = arb(0, 1) * two_to(self.exponent)
        return [unit * r for r in (radii * UP).tolist()]


def _exponent(x: arb) -> int:
    mantissa, exponent = x.abs_upper().man_exp()
    return int(exponent) + int(mantissa.bit_length())
