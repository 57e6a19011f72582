"""Sets of errors that linear maps carry without wrapping.

A matrix maps an ellipsoid to an ellipsoid and a parallelepiped to a parallelepiped, so neither
needs to be boxed in again after a step. No matrix is inverted or factored. The arrays may
have a first axis of *lanes*, with one set in each.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from ...exact.balls import two_to
from ...numerics.rounding import EPSILON, TINY, UP, Floats, above, norm, norms, safe
from ...runtime.lazy import cached_property

MOST_SHRINKING = 100
"""Bits by which a matrix is scaled down at once, so that its squares stay far from underflow."""
LEAST_GROWTH = 2.0**-40
"""Keeps g - 1 from rounding to 0 when the added ball is negligible."""
_SINGLE_OPERATIONS = 8
"""At least the roundings of an entry of the shape, besides its two products of n terms each."""
_NO_LENGTH = -(1 << 30)
"""The exponent of 0."""


class Length(NamedTuple):
    """mantissa·2^exponent, for one lane or each. It may be far outside the range of a double."""

    mantissa: Any
    exponent: Any

    @classmethod
    def of(cls, x: arb) -> Length:
        """At least |x|."""
        if x.is_zero():
            return cls(0.0, _NO_LENGTH)
        exponent = _exponent(x)
        return cls(above(x * two_to(-exponent)), exponent)

    @property
    def size(self) -> Any:
        """An e such that it is below 2^e."""
        return self.exponent + np.frexp(self.mantissa)[1].astype(np.int64)

    def plus(self, other: Length) -> Length:
        """At least the sum."""
        exponent = np.maximum(self.exponent, other.exponent)
        return Length(self.in_units(exponent) + other.in_units(exponent), exponent)

    def times(self, factor: Any) -> Length:
        """At least the product."""
        return Length(safe(self.mantissa * factor), self.exponent)

    def in_units(self, exponent: Any) -> Any:
        """At least this length over 2^exponent."""
        return safe(np.ldexp(self.mantissa, self.exponent - exponent))

    def ball(self, lane: int) -> arb:
        return two_to(int(self.exponent[lane])) * float(self.mantissa[lane])


@dataclass(frozen=True)
class Spread:
    """The points 2^exponent·(F c + v), with each |c_i| <= 1 and (d·v)² <= dᵀ Q d for every d."""

    shape: Floats
    """Q, which is symmetric."""
    frame: Floats | None
    """F: the image of the starting box, or None if the start is a point."""
    exponent: Any

    @classmethod
    def ball(cls, n: int, radius: arb) -> Spread:
        exponent = _exponent(radius)
        return cls(np.eye(n) * (above(radius * two_to(-exponent)) ** 2 * UP), None, exponent)

    @classmethod
    def box(cls, radii: Sequence[arb]) -> Spread:
        exponent = max(_exponent(r) for r in radii if not r.is_zero())
        frame = np.diag([above(r * two_to(-exponent)) for r in radii])
        return cls(np.eye(len(radii)) * TINY, frame, exponent)

    @classmethod
    def in_lanes(cls, spreads: Sequence[Spread]) -> Spread:
        """Of sets without a frame."""
        if any(spread.frame is not None for spread in spreads):
            raise ValueError("a box cannot share lanes")
        shapes, exponents = zip(*((s.shape, s.exponent) for s in spreads), strict=True)
        return cls(np.array(shapes), None, np.array(exponents, np.int64))

    def lanes(self, chosen: Any) -> Spread:
        """By an index or a mask."""
        frame = None if self.frame is None else self.frame[chosen]
        return Spread(self.shape[chosen], frame, self.exponent[chosen])

    def widened(self, extra: arb) -> Spread:
        return self.carried(np.eye(len(self.shape)), 0.0, Length.of(extra))

    def carried(self, matrix: Floats, error: Any, extra: Length) -> Spread:
        """Holds M e + w, for each M within ``error`` of the matrix, e here, and |w| <= extra."""
        n, exponent = matrix.shape[-1], np.maximum(self.exponent, extra.size)
        # The set is convex and symmetric, so shrinking it too little is safe.
        shrink = np.ldexp(1.0, np.maximum(self.exponent - exponent, -MOST_SHRINKING))
        matrix, frame = matrix * shrink[..., None, None], None
        size = _norm(matrix)
        radius = (extra.in_units(exponent) + error * shrink * self.length.mantissa) * UP
        if self.frame is not None:
            frame = matrix @ self.frame
            radius = safe(radius + n * n * EPSILON * size * _norm(self.frame))
        shape = matrix @ self.shape @ matrix.swapaxes(-1, -2)
        rounding = (2 * n + _SINGLE_OPERATIONS) * EPSILON * size * size * _norm(self.shape)
        # (√a + √b)² <= g·a + g/(g - 1)·b for every g > 1. This g makes the trace least.
        trace = abs(_diagonal(shape).sum(axis=-1)) + rounding + TINY
        grow = 1 + LEAST_GROWTH + radius * np.sqrt(n / trace)
        added = (rounding + radius * radius / (grow - 1) + TINY) * grow * UP
        shape = (shape + shape.swapaxes(-1, -2)) * (grow / 2)[..., None, None]
        _diagonal(shape)[...] += added[..., None]

        # Only the diagonal's margin pays for underflow here, and it is far larger than that.
        extent = np.sqrt(trace * grow + n * added) + (0 if frame is None else _norm(frame))
        shift = np.frexp(extent)[1]
        down = -shift[..., None, None]
        scaled = None if frame is None else np.ldexp(frame, down)
        return Spread(np.ldexp(shape, 2 * down), scaled, exponent + shift)

    @cached_property
    def length(self) -> Length:
        """A bound on the Euclidean length of every point."""
        length = np.sqrt(_diagonal(self.shape).sum(axis=-1))
        if self.frame is not None:
            length = length + _norm(np.abs(self.frame).sum(axis=-1, keepdims=True))
        return Length(length * UP, self.exponent)

    def radius(self) -> arb:
        """``length``, of one lane."""
        return two_to(int(self.exponent)) * float(self.length.mantissa)

    @property
    def size(self) -> int:
        """An e such that the ``radius`` is about 2^e."""
        return int(self.length.size)

    def parts(self) -> tuple[arb, arb]:
        """Bounds on the lengths of 2^exponent·F c and of 2^exponent·v."""
        linear = 0.0 if self.frame is None else norm(np.abs(self.frame).sum(axis=1))
        unit = two_to(int(self.exponent))
        return unit * linear, unit * (float(np.sqrt(self.shape.trace())) * UP)

    def half_widths(self) -> Floats:
        """Bounds on each coordinate of every point, over 2^exponent."""
        frame = 0.0 if self.frame is None else np.abs(self.frame).sum(axis=1)
        return safe(np.sqrt(self.shape.diagonal()) + frame)

    def sides(self) -> list[arb]:
        """Balls around 0 that hold each coordinate of every point."""
        unit = arb(0, 1) * two_to(int(self.exponent))
        return [unit * r for r in self.half_widths().tolist()]


def _norm(matrices: Floats) -> Any:
    return norms(matrices) if matrices.shape[2:] else norm(matrices)


def _diagonal(matrices: Floats) -> Floats:
    """A view that can be written to."""
    diagonal: Floats = np.einsum("...ii->...i", matrices)
    return diagonal


def _exponent(x: arb) -> int:
    mantissa, exponent = x.abs_upper().man_exp()
    return int(exponent) + int(mantissa.bit_length())
