"""Branch and prune: each part of a box is proved free of zeros, or to hold one, or is left over.

On a box, each unit is tanh u = s·u + e, with the chord's slope s and e in a known interval. The
field is then linear up to the e's, and solving that linear system shrinks or empties the box.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from flint import arb, arb_mat, ctx

from ...exact.balls import precision
from ...fields.ballfield import BallField, Weights, tanh_ends
from ...numerics.boxes import (
    BallVector,
    column,
    cube,
    halves,
    identity,
    inside,
    magnitude,
    overlap,
    width,
)
from ...numerics.krawczyk import SquareMap, isolate, krawczyk, preconditioner
from ...runtime.budget import current, spend
from ...runtime.errors import Undecided

FIRST_PLACES = 64
"""The binary places to which each zero is known when it is listed."""
_CROWDED, _SMALL, _TINY = 3_000, -7, -32
"""More bisections than this look like a continuum or a degenerate zero: in any one octave of sizes
below 2^_SMALL, or in all those below 2^_TINY together."""


@dataclass(frozen=True)
class Zero:
    """The one zero in ``region``, which lies in ``box``."""

    region: BallVector
    box: BallVector

    def sharpened(self, system: SquareMap, places: int) -> Zero | None:
        if width(self.box) < -places:
            return self
        guard = 16 + int(max(0, -width(self.region)))
        box = isolate(system, self.box, places, guard)
        return Zero(self.region, box) if box and inside(box, self.region) else None


@dataclass(frozen=True)
class _Relaxation:
    """On some box, X(x) = M x + b + W v with v somewhere in ``units``."""

    M: arb_mat
    weights: Weights
    units: BallVector

    def combined(self, y: arb_mat, box: BallVector) -> arb_mat:
        """Y X(x) on the box. Y meets the matrices first, so that their rows can cancel."""
        return (y * self.M) * column(box) + self._offset(y)

    def _offset(self, y: arb_mat) -> arb_mat:
        return y * self.weights.b + (y * self.weights.W) * column(self.units)

    def narrowed(self, box: BallVector, y: arb_mat) -> BallVector:
        """The box cut down to x - Y X(x), which is x at each zero for any Y; [] if empty."""
        image = ((identity(len(box)) - y * self.M) * column(box) - self._offset(y)).entries()
        return list(map(_narrower, box, image)) if overlap(box, image) else []

    def least_squares(self, box: BallVector) -> tuple[arb_mat, arb_mat]:
        """The Y that narrows the box most, and the row that best parts X from 0, in mean square."""
        W = self.weights.W
        spread = _weighted_transpose(self.M, box)
        inverse = _regularised_inverse(self.M * spread + W * _weighted_transpose(W, self.units))
        middle = self.M * column(box) + self.weights.b + W * column(self.units)
        return (spread * inverse).mid(), (inverse * middle.mid()).transpose().mid()


def _weighted_transpose(matrix: arb_mat, balls: BallVector) -> arb_mat:
    rows = zip((x.rad() * x.rad() for x in balls), matrix.transpose().tolist(), strict=True)
    return arb_mat([[square * x for x in row] for square, row in rows])


class ZeroSearch:
    """After ``run``, each zero in the box is one of the distinct ``zeros`` or in a box ``left``.

    A zero may lie slightly outside the box. No side is halved below 2^-depth.
    """

    def __init__(self, field: BallField, box: BallVector, depth: int) -> None:
        self.field, self.box = field, box
        self.depth = depth + field.guard
        self.zeros: list[Zero] = []
        self.left: list[BallVector] = []
        self.obstacle = ""
        """Why the search was cut short, if it was."""
        self.steps = 0
        self._bits = field.working(box, 112)
        weights = field.weights(self._bits)
        with precision(self._bits):
            self._leak_inverse = preconditioner(weights.L)
        self._inputs = [[abs(x).mid() for x in row] for row in weights.B.tolist()]
        self._gains = [max(0, magnitude(gains)) for gains in zip(*self._inputs, strict=True)]

    def run(self) -> Iterator[Zero]:
        """Each zero as it is found. Large boxes go first, so what is left at a limit is small."""
        order, crowd, done = itertools.count(), Counter[float](), 0.0
        waiting = [(-width(self.box), next(order), self.box, 1.0)]
        try:
            while waiting and max(crowd.values(), default=0) <= _CROWDED:
                level, _, box, share = waiting[0]
                known = len(self.zeros)
                parts, size = self._examine(box, -level)
                heapq.heappop(waiting)
                for half in parts:
                    heapq.heappush(waiting, (-size, next(order), half, share / 2))
                if parts and size < _SMALL:
                    crowd[max(size, _TINY)] += 1
                elif not parts:
                    done += share
                yield from self.zeros[known:]
                if not parts:
                    current().report(done)
        except Undecided as error:
            self.obstacle = str(error)
        self.left += [box for _, _, box, _ in waiting]

    def _examine(self, box: BallVector, size: float) -> tuple[list[BallVector], float]:
        """The halves of what remains of a box, and log2 of their size as the units see it."""
        floor = arb((1, -self.depth))
        while True:
            spend()
            self.steps += 1
            bits = self._bits + 3 * int(min(max(0, -size), self.depth))
            with precision(bits):
                if (contracted := self._contract(box)) is None:
                    return [], size
                smaller, axis = contracted
                size = -math.inf if axis is None else width([smaller[axis]]) + self._gains[axis]
                extent, hopeless = width(smaller), size < -self.depth
                if (hopeless or extent <= width(box) - 2) and self._settle(smaller, extent, bits):
                    return [], size
                if axis is not None and not hopeless:
                    if not _shrank(box[axis], smaller[axis]):
                        return halves(smaller, axis), size
                elif not any(
                    _shrank(x, y) for x, y in zip(box, smaller, strict=True) if x.rad() > floor
                ):
                    self.left.append(smaller)
                    return [], size
                box = smaller

    def _settle(self, box: BallVector, extent: float, bits: int) -> bool:
        """Whether the box is proved to hold no zero but a listed one, which may be new.

        The test runs on a larger cube, since a zero may lie on the very edge of the box.
        """
        region = cube(box, arb((1, int(max(extent, -self.depth)) + 1)))
        if not inside(box, region) or (image := krawczyk(self.field, region, bits)) is None:
            return False
        near = [other for other in self.zeros if overlap(image, other.box)]
        if not near:
            # In a wide cube Newton's method may go astray; then the box is cut further.
            zero = Zero(region, image).sharpened(self.field, FIRST_PLACES)
            self.zeros += [zero] if zero else []
            return zero is not None
        return any(inside(other.box, region) or inside(image, other.region) for other in near)

    def _contract(self, box: BallVector) -> tuple[BallVector, int | None] | None:
        """A box inside this one with all its zeros, and the side to halve; None if it has none."""
        weights = self.field.weights(ctx.prec)
        arguments = weights.arguments(box)
        ends = [tanh_ends(u) for u in arguments]
        ranges = [low.union(high) for low, high in ends]
        if not all(x.contains(0) for x in weights.combined(box, ranges).entries()):
            return None
        if self._leak_inverse is not None:
            coarse = _Relaxation(weights.L, weights, ranges)
            if not (box := coarse.narrowed(box, self._leak_inverse)):
                return None
        slopes, errors = map(list, zip(*map(_chord, arguments, ends), strict=True))
        rest = [s * c + e for s, c, e in zip(slopes, weights.c.entries(), errors, strict=True)]
        fine = _Relaxation(weights.linearised(slopes), weights, rest)
        inverse = _regularised_inverse(fine.M)
        if not (box := fine.narrowed(box, inverse)):
            return None
        gain, direction = fine.least_squares(box)
        if not fine.combined(direction, box)[0, 0].contains(0):
            return None
        if not (box := fine.narrowed(box, gain)):
            return None
        return box, self._axis(box, arguments, errors, inverse * weights.W)

    def _axis(
        self, box: BallVector, arguments: BallVector, errors: BallVector, effect: arb_mat
    ) -> int | None:
        """The side that is most to blame for the units' errors, if they have any."""
        outputs = arb_mat([[abs(x) for x in row] for row in effect.tolist()])
        weights = (arb_mat([[1] * len(box)]) * outputs).entries()
        shares = zip(weights, errors, arguments, strict=True)
        blame = [w * e.rad() / u.rad() if u.rad() > 0 else arb(0) for w, e, u in shares]
        sides = zip((arb_mat([blame]) * arb_mat(self._inputs)).entries(), box, strict=True)
        scores = [(score * x.rad()).mid() for score, x in sides]
        return max(range(len(box)), key=scores.__getitem__) if max(scores) > 0 else None


def _chord(u: arb, ends: tuple[arb, arb]) -> tuple[arb, arb]:
    """An exact s >= 0, and a ball that holds tanh v - s·v for all v in u.

    That function is monotone between the ends of u and the points ±v where sech² v = s.
    """
    low, high = u.lower(), u.upper()
    slope = (ends[1] - ends[0]) / (high - low)
    if not slope.rel_accuracy_bits() > ctx.prec // 2:
        slope = u.mid().sech() ** 2 if u.rad() < 1 else arb(0)
    slope = slope.mid() if slope > arb((1, -ctx.prec)) else arb(0)
    error = (ends[0] - slope * low).union(ends[1] - slope * high)
    if slope > 0 and slope < 1:
        rest = (1 - slope).nonnegative_part()
        turn = (rest / slope).sqrt().asinh()
        peak = rest.sqrt() - slope * turn
        for v, value in ((turn, peak), (-turn, -peak)):
            if v.overlaps(low.union(high)):
                error = error.union(value)
    return slope, error


def _regularised_inverse(matrix: arb_mat) -> arb_mat:
    """For a singular matrix its rows are nearly left null vectors, which can still exclude."""
    unit = identity(matrix.nrows())
    for shift in (0, arb((1, -ctx.prec // 2))):
        if (y := preconditioner(matrix + unit * shift)) is not None:
            return y
    return unit


def _narrower(x: arb, other: arb) -> arb:
    return x.intersection(other) if other.is_finite() and not other.contains(x) else x


def _shrank(before: arb, after: arb) -> bool:
    return bool(after.rad() < before.rad() * 0.7)
