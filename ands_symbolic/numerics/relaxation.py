"""A map on a box as a linear part plus bounded errors, and what that says about its zeros."""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb, arb_mat

from .boxes import BallVector, column, identity, overlap


@dataclass(frozen=True)
class Relaxation:
    """On some box, X(x) = M x + b + W e, with each e_k somewhere in ``errors[k]``.

    A network has an error for each unit, so that what one unit sends to many states can cancel.
    """

    M: arb_mat
    b: arb_mat
    W: arb_mat
    errors: BallVector
    inputs: arb_mat
    """Row k has the weight of each side of the box in error k. It only steers."""

    def enclosure(self, box: BallVector) -> arb_mat:
        """X on the box, as a column."""
        return self.M * column(box) + self.b + self.W * column(self.errors)

    def combined(self, y: arb_mat, box: BallVector) -> arb_mat:
        """Y X(x) on the box. Y meets the matrices first, so that their rows can cancel."""
        return (y * self.M) * column(box) + self._offset(y)

    def _offset(self, y: arb_mat) -> arb_mat:
        return y * self.b + (y * self.W) * column(self.errors)

    def narrowed(self, box: BallVector, y: arb_mat) -> BallVector:
        """The box cut down to x - Y X(x), which is x at each zero for any Y; [] if empty."""
        image = ((identity(len(box)) - y * self.M) * column(box) - self._offset(y)).entries()
        return list(map(_narrower, box, image)) if overlap(box, image) else []


def _narrower(x: arb, other: arb) -> arb:
    return x.intersection(other) if other.is_finite() and not other.contains(x) else x
