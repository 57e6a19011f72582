"""Branch and prune in Arb, for any field and at any precision: each part of a box is proved free
of zeros, or to hold one, or is left over.

On a box, the field is linear up to errors that lie in known intervals: a ``Relaxation``. Solving
that linear system shrinks or empties the box.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import arb, arb_mat, ctx

from ...exact.balls import enclose, precision
from ...exact.vectors import Vector
from ...numerics.boxes import (
    BallVector,
    column,
    cube,
    finite,
    halves,
    identity,
    inside,
    magnitude,
    overlap,
    width,
)
from ...numerics.krawczyk import SquareMap, isolate, krawczyk, preconditioner
from ...numerics.relaxation import Relaxation
from ...runtime.budget import current, spend
from ...runtime.errors import Undecided
from ..field import LEAST_GUARD, Field
from ..mending import most_boxes
from ..network import NetworkField
from .leakless import tails_exclude
from .sieve import sieved

FIRST_PLACES = 64
"""The binary places to which each zero is known when it is listed."""
_SEARCH_BITS = FIRST_PLACES + 48
"""For boxes of ordinary size: room for the inverses to lose some."""
_PROGRESS = 0.7
"""A side that shrinks to this share of itself is contracted again, which is cheaper than a cut."""
_CROWDED, _SMALL, _TINY = 3_000, -7, -32
"""More bisections than this look like a continuum or a degenerate zero: in any one octave of sizes
below 2^_SMALL, or in all those below 2^_TINY together."""


@dataclass(frozen=True)
class Zero:
    """The one zero in ``region``, which lies in ``box``."""

    region: BallVector
    box: BallVector
    exact: Vector | None = None
    """The point, if the zero is degenerate. Its region is not finite unless it is isolated."""

    def sharpened(self, system: SquareMap, places: int) -> Zero | None:
        if width(self.box) < -places:
            return self
        if self.exact is not None:
            with precision(places + LEAST_GUARD + int(max(0, magnitude(self.box)))):
                return Zero(self.region, list(map(enclose, self.exact)), self.exact)
        guard = LEAST_GUARD + int(max(0, -width(self.region)))
        box = isolate(system, self.box, places, guard)
        return Zero(self.region, box) if box and inside(box, self.region) else None


def _least_squares(relaxation: Relaxation, box: BallVector) -> tuple[arb_mat, arb_mat]:
    """The Y that narrows the box most, and the row that best parts X from 0, in mean square."""
    M, W = relaxation.M, relaxation.W
    spread = _weighted_transpose(M, box)
    inverse = _regularised_inverse(M * spread + W * _weighted_transpose(W, relaxation.errors))
    middle = relaxation.enclosure(box).mid()
    return (spread * inverse).mid(), (inverse * middle).transpose().mid()


def _weighted_transpose(matrix: arb_mat, balls: BallVector) -> arb_mat:
    rows = zip((x.rad() * x.rad() for x in balls), matrix.transpose().tolist(), strict=True)
    return arb_mat([[square * x for x in row] for square, row in rows])


class ZeroSearch:
    """After ``run``, each zero in the box is one of the distinct ``zeros`` or in a box ``left``.

    A zero may lie slightly outside the box. No side is halved below 2^-depth. The ``known`` zeros
    are not found again. If halvings are ``given``, others are made only to mend them.
    """

    def __init__(
        self,
        field: Field,
        box: BallVector,
        depth: int,
        known: Sequence[Zero] = (),
        given: Mapping[str, int] | None = None,
    ) -> None:
        self.field, self.box = field, box
        self.depth = depth + field.guard
        self.zeros, self._given = list(known), given
        self.halvings: dict[str, int] = {}
        """The side that was halved, by the box's path: its first box, then a 0 or 1 each time."""
        self.left: list[BallVector] = []
        self.obstacle = ""
        """Why the search was cut short, if it was."""
        self.steps = 0
        self._bits = field.working(box, _SEARCH_BITS)
        with precision(self._bits):
            self._leak_inverse = preconditioner(next(field.relaxations(box)).M)

    def run(self) -> Iterator[Zero]:
        """Each zero as it is found. Large boxes go first, so what is left at a limit is small."""
        order, crowd, done = itertools.count(), Counter[float](), 0.0
        waiting = [(-width(self.box), next(order), self.box, 1.0, "")]
        try:
            boxes = sieved(self.field, self.box, [zero.region for zero in self.zeros])
            waiting = sorted(
                (-width(x), next(order), x, 1 / len(boxes), f"{k}:") for k, x in boxes.items()
            )
            while waiting and max(crowd.values(), default=0) <= _CROWDED:
                level, _, box, share, path = waiting[0]
                known = len(self.zeros)
                parts, size = self._examine(box, -level, path)
                heapq.heappop(waiting)
                for k, half in enumerate(parts):
                    heapq.heappush(waiting, (-size, next(order), half, share / 2, f"{path}{k}"))
                if parts and size < _SMALL:
                    crowd[max(size, _TINY)] += 1
                elif not parts:
                    done += share
                yield from self.zeros[known:]
                if not parts:
                    current().report(done)
        except Undecided as error:
            self.obstacle = str(error)
        self.left += [box for _, _, box, _, _ in waiting]

    def _examine(self, box: BallVector, size: float, path: str) -> tuple[list[BallVector], float]:
        """The halves of what remains of a box, and log2 of their size as the units see it."""
        floor = arb((1, -self.depth))
        while True:
            spend()
            self.steps += 1
            bits = self._bits + 3 * int(min(max(0, -size), self.depth))
            with precision(bits):
                is_known = any(inside(box, zero.region) for zero in self.zeros)
                if is_known or (contracted := self._contract(box)) is None:
                    return [], size
                smaller, axis = contracted
                size = (
                    -math.inf
                    if axis is None
                    else width([smaller[axis]]) + self.field.steepness[axis]
                )
                extent, hopeless = width(smaller), size < -self.depth
                if (hopeless or extent <= width(box) - 2) and self._settle(smaller, extent, bits):
                    return [], size
                if axis is not None and not hopeless:
                    if not _shrank(box[axis], smaller[axis]):
                        return self._halves(smaller, axis, path), size
                elif not any(
                    _shrank(x, y) for x, y in zip(box, smaller, strict=True) if x.rad() > floor
                ):
                    self.left.append(smaller)
                    return [], size
                box = smaller

    def _halves(self, box: BallVector, axis: int, path: str) -> list[BallVector]:
        if self._given is not None and len(self.halvings) > most_boxes(len(self._given)):
            self.left.append(box)
            return []
        self.halvings[path] = (self._given or {}).get(path, axis)
        return halves(box, self.halvings[path])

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
        relaxations, whole = self.field.relaxations(box), box
        coarse = next(relaxations)
        if any(x > 0 or x < 0 for x in coarse.enclosure(box).entries()):
            return None
        if isinstance(self.field, NetworkField) and tails_exclude(self.field, box):
            return None
        if self._leak_inverse is not None and not (box := coarse.narrowed(box, self._leak_inverse)):
            return None
        fine = next(relaxations)
        if not finite(fine.errors):  # the field is not shown to be smooth on all of the box
            if self._seems_undefined(box):
                return box, None
            return box, max(range(len(box)), key=lambda j: box[j].rad())
        inverse = _regularised_inverse(fine.M)
        if not (box := fine.narrowed(box, inverse)):
            return None
        gain, direction = _least_squares(fine, box)
        if abs(fine.combined(direction, box)[0, 0]) > 0:
            return None
        if not (box := fine.narrowed(box, gain)):
            return None
        return box, _costliest_side(fine, whole, box, inverse)

    def _seems_undefined(self, box: BallVector) -> bool:
        """At the centre and at all ends of the axes through it. Such a box is left over uncut."""
        centre = [x.mid() for x in box]
        ends = (
            [*centre[:j], end, *centre[j + 1 :]]
            for j, x in enumerate(box)
            for end in (x.lower(), x.upper())
        )
        points = itertools.chain([centre], ends)
        return not any(finite(self.field.values(x, FIRST_PLACES)) for x in points)


def _costliest_side(
    relaxation: Relaxation, before: BallVector, box: BallVector, inverse: arb_mat
) -> int | None:
    """The side of ``box`` that causes most of the errors found on ``before``, if there are any."""
    effects = arb_mat([[abs(x) for x in row] for row in (inverse * relaxation.W).tolist()])
    weights = (arb_mat([[1] * len(box)]) * effects).entries()
    spans = (relaxation.inputs * column([x.rad() for x in before])).entries()
    shares = zip(weights, relaxation.errors, spans, strict=True)
    costs = [w * e.rad() / span if span > 0 else arb(0) for w, e, span in shares]
    sides = zip((arb_mat([costs]) * relaxation.inputs).entries(), box, strict=True)
    scores = [(score * x.rad()).mid() for score, x in sides]
    return max(range(len(box)), key=scores.__getitem__) if max(scores) > 0 else None


def _regularised_inverse(matrix: arb_mat) -> arb_mat:
    """For a singular matrix its rows are nearly left null vectors, which can still exclude."""
    unit = identity(matrix.nrows())
    for shift in (0, arb((1, -ctx.prec // 2))):
        if (y := preconditioner(matrix + unit * shift)) is not None:
            return y
    return unit


def _shrank(before: arb, after: arb) -> bool:
    return bool(after.rad() < before.rad() * _PROGRESS)
