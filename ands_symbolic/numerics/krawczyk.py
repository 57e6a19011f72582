"""The Krawczyk test, which proves that a box holds exactly one zero of a square system.

Equilibria, cycles and crossings all rest on ``krawczyk``; Newton's method only finds the box.
"""

from __future__ import annotations

import math
from typing import Protocol

from flint import arb, arb_mat

from ..exact.balls import precision
from ..runtime.budget import spend
from .boxes import BallVector, column, cube, finite, identity, magnitude, width

_MOST_STEPS, _MOST_IDLE = 60, 3
"""Of Newton's method: in all, and in a row without getting shorter."""
_FIRST_BITS = 16
"""The accuracy that a guess is taken to have, and the bits that conditioning is taken to cost."""
_SPARE_BITS, _ROUNDING_BITS = 8, 32
"""Asked of the map beyond the places wanted, and added to that for our own matrix products."""
_STEP_GAIN, _LEAST_GAIN = 30, 8
"""Bits that a step with an estimated Jacobian gains, as a rule and if it is worth going on."""
_LOOK_AHEAD = 80
"""Bits below the last step to which the next is computed: room for two steps' gain."""
_MOST_LOST = 128
"""A system that loses this many more bits than its caller expects is taken to be singular."""


class SquareMap(Protocol):
    """A C¹ map F from R^k to R^k, enclosed on boxes to about ``bits`` binary places.

    Every ``Field`` is one, and so are the equations for a cycle or a crossing.
    """

    def values(self, x: BallVector, bits: int) -> BallVector: ...

    def jacobian(self, x: BallVector, bits: int) -> arb_mat: ...


def preconditioner(matrix: arb_mat) -> arb_mat | None:
    """An exact matrix near the inverse of the midpoint. No proof depends on how near."""
    if not finite(matrix.entries()):
        return None
    inverse = matrix.mid().solve(identity(matrix.nrows()), nonstop=True, algorithm="approx")
    return inverse.mid() if finite(inverse.entries()) else None


def krawczyk(system: SquareMap, box: BallVector, bits: int) -> BallVector | None:
    """A smaller box around the one zero of F in ``box``, or None if that is not proved.

    With c the centre and any matrix Y, let K = c - Y F(c) + (I - Y F'(box))(box - c). If K lies in
    the interior of the box, then the box holds exactly one zero, K holds it too, and F' is
    invertible on the whole box (Krawczyk, Moore and Rump).
    """
    if not finite(box):
        return None
    with precision(_working(box, bits)):
        centre, slopes = [x.mid() for x in box], system.jacobian(box, bits)
        if (y := preconditioner(slopes)) is None:
            return None
        offsets = column([arb(0, x.rad()) for x in box])
        step = (identity(len(box)) - y * slopes) * offsets - y * column(system.values(centre, bits))
        image: BallVector = (column(centre) + step).entries()
        proved = all(x.contains_interior(k) for x, k in zip(box, image, strict=True))
        return image if proved and finite(image) else None


def isolate(
    system: SquareMap, guess: BallVector, places: int, guard: int = _FIRST_BITS
) -> BallVector | None:
    """A box of radius below 2^-places around a simple zero, by Newton's method from ``guess``.

    The zero need not be the nearest one. None means that none was proved. ``guard`` is a first
    estimate of the bits that ill-conditioning takes.
    """
    x, accuracy, best, idle = [c.mid() for c in guess], _FIRST_BITS + guard, math.inf, 0
    most_guard = guard + _MOST_LOST
    for _ in range(_MOST_STEPS):
        spend()
        bits = min(2 * accuracy, places + _SPARE_BITS) + guard
        with precision(_working(x, bits)):
            slopes = system.jacobian(x, bits // 2 + guard)
            if (y := preconditioner(slopes)) is None:
                return None
            step = (y * column(system.values(x, bits))).entries()
            if not finite(step):
                return None
            x = [(c - s).mid() for c, s in zip(x, step, strict=True)]
            size, noise = magnitude(step), width(step)
        # An ill-conditioned system loses bits in Y, and needs a smaller box for the test too.
        guard += max(0, int(max(noise, -bits) + bits - guard))
        if guard > most_guard:
            return None
        if 2 * size + guard < -places:
            bits = places + _SPARE_BITS + guard
            if found := krawczyk(system, cube(x, arb((1, -places - 1))), bits):
                return found
            places += guard
        best, idle = (size, 0) if size < best else (best, idle + 1)
        if idle > _MOST_IDLE:
            return None
        accuracy = int(max(_FIRST_BITS + guard, min(-2 * size, places)))
    return None


def isolate_cheaply(
    system: SquareMap, guess: BallVector, slopes: arb_mat, places: int
) -> BallVector | None:
    """``isolate`` for a dear Jacobian, of which ``slopes`` is an estimate near the zero.

    The estimate serves all the steps of the search, so that only the test needs the Jacobian.
    """
    x, last = [c.mid() for c in guess], None
    with precision(_working(x, places)):
        y = preconditioner(slopes)
    # Past this many steps, Newton's doubling is worth its Jacobians.
    steps = 4 + 2 * len(x)
    if y is None or places > _STEP_GAIN * steps:
        return isolate(system, x, places)
    guard = _SPARE_BITS + sum(int(max(0, magnitude(m.entries()))) for m in (y, slopes))
    for _ in range(steps):
        spend()
        bits = guard + int(min(_LOOK_AHEAD - (last or 0), places + _SPARE_BITS))
        with precision(_working(x, bits)):
            step = (y * column(system.values(x, bits))).entries()
            if not finite(step) or (size := magnitude(step)) > (last or 0) - _LEAST_GAIN:
                break
            x = [(c - s).mid() for c, s in zip(x, step, strict=True)]
        # Each step shrinks the error by about the same factor.
        if last is not None and 2 * size - last < -places - _SPARE_BITS // 2:
            if found := krawczyk(
                system, cube(x, arb((1, -places - 1))), places + _SPARE_BITS + guard
            ):
                return found
            break
        last = size
    return isolate(system, x, places)


def _working(x: BallVector, bits: int) -> int:
    return bits + _ROUNDING_BITS + int(max(0, magnitude(x)))
