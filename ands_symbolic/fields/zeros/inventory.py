"""The equilibria that are proved so far, and the proof that there are no others."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import arb

from ...exact.balls import enclose, precision
from ...exact.points import Box
from ...exact.vectors import Vector
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.boxes import BallVector, finite, inside, merged, overlap, places, width
from ...numerics.rounding import Floats
from ...runtime.budget import current, spend
from ...runtime.errors import Undecided
from ..field import Field
from ..network import NetworkField
from .cover import NotCovered, SideCut, Tightening, ZeroCover
from .degenerate import degenerate_zero
from .describe import Describer, simple_rational
from .equilibrium import Equilibrium
from .low_rank import LowRank, likely_rank
from .regular import RegularZeros, newton_steps
from .search import FIRST_PLACES, Zero, ZeroSearch
from .space import Subspace, bounding_box, has_no_zero, narrowed
from .units import UnitEquation

DEPTH = 256
"""Equilibria, or signs of eigenvalues, are told apart down to 2^-DEPTH, or the digits asked."""

_ENTRIES = 2**19
"""Of the Jacobians that are tested together."""
_FEW_STATES, _MANY_UNITS = 4, 32
"""With so few states and more units than that, cutting the states is quicker."""
_LOW_RANK_FROM, _MOST_UNITS = 48, 160
"""Linear programs are quick up to the first number of units, and useless beyond the second."""
_MARGIN, _MOST_FINE = 8, 200
"""A box for Arb is this many times wider than the one that doubles left; and how many there are."""
_POINTLIKE = -20
"""log2 of the size of a box that is left over, but cannot hold a long curve of zeros."""
_MOST_PROBED = 16
"""Of the boxes that are left over, to choose between the next two reasons."""
_DEGENERATE = "a region is left that may hold degenerate or non-isolated equilibria"
_UNDEFINED = "the field is not shown to be smooth on all of the box, so choose one in its domain"


@dataclass
class ZeroPlan:
    """All that a search chose. With it, the proof can be made again without any choice."""

    regular: list[list[float]] = dataclasses.field(default_factory=list)
    """Points next to zeros that doubles prove."""
    degenerate: list[Vector] = dataclasses.field(default_factory=list)
    cuts: dict[str, SideCut] | None = None
    """Those of the cover in doubles, if there is one."""
    directions: list[list[float]] | None = None
    """The rows of V, if that cover is of low rank."""
    boxes: list[list[tuple[float, float]]] = dataclasses.field(default_factory=list)
    """What it leaves to Arb, as midpoints and radii. Without a cover, Arb takes the whole box."""
    halvings: list[dict[str, int]] = dataclasses.field(default_factory=list)
    """Those of each search in Arb."""


class Inventory:
    """Each equilibrium in the bounds is in ``found``, or in a box of ``remaining()``.

    Points and boxes that go in are in the states of ``space.field``.
    """

    def __init__(self, field: Field, bounds: Box | None, digits: int) -> None:
        self.depth = max(DEPTH, places(digits))
        self.space, self.plan = Subspace.of(field), ZeroPlan()
        self.field = self.space.field
        self._describer = Describer(field, self.space, bounds, digits, self.depth)
        self._whole, box = None, None
        if bounds is not None:
            with precision(self.depth):
                self._whole = [enclose(low).union(enclose(high)) for low, high in bounds]
            box = [self._whole[j] for j in self.space.kept]
        with arithmetic():
            self.equation = UnitEquation.of(self.field, BallArray.of_arb(box) if box else None)
            if self.equation is not None:
                box = box or self.equation.all_states().in_arb()
        if self.equation is None and has_no_zero(self.field):
            box = None
        elif self.equation is None:
            box = narrowed(self.field, box) if box else bounding_box(self.field)
        self.box = box
        """Where to look, or None if there is proved to be nothing to find."""
        self.found: list[Equilibrium] = []
        self.doubts: list[str] = []
        """Why boxes remain."""
        self.regular = RegularZeros.none(self.field.n)
        self._zeros: list[Zero] = []
        self._left = [self.box] if self.box else []
        self._undescribed: list[BallVector] = []

    def add_regular(self, points: Floats) -> int:
        """List the zeros that doubles prove next to these finite points; how many are new."""
        n, before = self.field.n, len(self._zeros)
        units = len(self.field.matrices.outgoing) if isinstance(self.field, NetworkField) else n
        batch = 1 + _ENTRIES // (n * (n + units))
        for start in range(0, len(points), batch):
            spend()
            with arithmetic():
                new = RegularZeros.near(self.field, points[start : start + batch])
                new = new.apart_from(self.regular)
                zeros = [Zero(*new.in_arb(k)) for k in range(len(new.points))]
            self.regular = self.regular.joined(new)
            self.plan.regular += new.points.tolist()
            self._list(zeros)
        return len(self._zeros) - before

    def add_degenerate(self, point: Vector, *, isolated: bool = True) -> None:
        """List this exact point if it is a degenerate zero; by default, only an isolated one."""
        if self.box is not None and point not in self.plan.degenerate:
            proved = degenerate_zero(self.field, point, self.box)
            if proved is not None and (proved[1] or not isolated):
                self.plan.degenerate.append(point)
                self._list([proved[0]])

    def _list(self, zeros: list[Zero]) -> None:
        """Each is described at once, so that the time limit loses none."""
        self._zeros += zeros
        outcomes: list[Equilibrium | Undecided | None] = []
        try:
            for outcome in self._describer.described(zeros):
                outcomes.append(outcome)  # those before an error are kept
        except Undecided as error:
            outcomes += [error] * (len(zeros) - len(outcomes))
        for zero, outcome in zip(zeros, outcomes, strict=True):
            if isinstance(outcome, Undecided):
                self.doubts.append(str(outcome))
                self._undescribed.append(zero.box)
            elif outcome is not None:
                self.found.append(outcome)

    def sharpen(self, digits: int) -> None:
        """Describe the same equilibria again, to these digits."""
        zeros, self._describer.digits = self._zeros, digits
        self._zeros, self.found, self._undescribed = [], [], []
        self._list(zeros)

    def remaining(self) -> list[BallVector]:
        """In all the states."""
        with current().overtime().enforced(), precision(4 * self.depth):
            left = [self.space.lift(z, self.depth) for z in merged(self._left)]
            left = [x for x in left if self._whole is None or overlap(x, self._whole)]
            return left + [self.space.lift(z, self.depth) for z in self._undescribed]

    def obstacle(self) -> str:
        """Why ``exclude`` has no hope, if that is so."""
        equation = self.equation
        if equation is None or equation.m <= _MOST_UNITS or self._whole is not None:
            return ""
        if self.field.n <= 3 * _FEW_STATES or self._low_rank(equation) is not None:
            return ""
        return (
            f"other equilibria cannot be excluded for {equation.m:,} units whose weights are not "
            "of low rank plus a contraction"
        )

    def exclude(self, given: ZeroPlan | None = None) -> None:
        """Prove that there are no other zeros, and list those that turn up. Call it last, once."""
        if self.box is None or self._is_known(self.box):
            self._left = []
            return
        if (method := self._method() if given is None else self._given_method(given)) is not None:
            self._cover(method, given)
        left, done = [], 0
        try:
            for box in self._left:
                if given is not None and done == len(given.halvings):
                    raise NotCovered("a box has no halvings")
                left += self._search(box, None if given is None else given.halvings[done])
                done += 1
        finally:
            self._left = left + self._left[done:]

    def _is_known(self, box: BallVector) -> bool:
        return any(inside(box, zero.region) for zero in self._zeros)

    def _method(self) -> Tightening | None:
        equation, n = self.equation, self.field.n
        if equation is None or (n <= _FEW_STATES and equation.m > _MANY_UNITS):
            return None
        if equation.m > _LOW_RANK_FROM and (low_rank := self._low_rank(equation)):
            self.plan.directions = low_rank.V.tolist()
            return low_rank
        return None if equation.m > _MOST_UNITS and n <= 3 * _FEW_STATES else equation

    def _given_method(self, given: ZeroPlan) -> Tightening | None:
        if given.cuts is None:
            return None
        method: Tightening | None = self.equation
        if self.equation is not None and given.directions is not None:
            if any(len(row) != self.equation.m for row in given.directions):
                raise NotCovered("a direction does not have a number for each unit")
            with arithmetic():
                method = LowRank.of(
                    self.equation, np.reshape(given.directions, (-1, self.equation.m))
                )
        if method is None:
            raise NotCovered("its cuts do not apply to this model")
        return method

    @staticmethod
    def _low_rank(equation: UnitEquation) -> LowRank | None:
        with arithmetic():
            if (rank := likely_rank(equation)) is None:
                return None
            return LowRank.of(equation, np.linalg.svd(equation.M.mid).Vh[:rank])

    def _cover(self, method: Tightening, given: ZeroPlan | None) -> None:
        """Leave only what doubles cannot settle."""
        with arithmetic():
            cover = ZeroCover(method, None if given is None else given.cuts)
        try:
            for boxes in cover.run():
                if given is None and len(unknown := self._unknown(boxes)):
                    self.add_regular(_polished(self.field, unknown.mid))
        finally:
            waiting, rest = cover.waiting(), map(self._unknown, cover.tiny)
            tiny = [boxes[k].in_arb() for boxes in rest for k in range(len(boxes))]
            self._left = tiny if waiting is None else [waiting.in_arb(), *tiny]
        self.plan.cuts = cover.cuts
        tiny = [box for box in tiny if not self._is_known(box)]
        with arithmetic():
            if given is None:
                wider = [[x + arb(0, _MARGIN * arb(2) ** width(box)) for x in box] for box in tiny]
                hulls = map(BallArray.of_arb, merged(wider, _MOST_FINE))
                self.plan.boxes = [
                    list(zip(x.mid.tolist(), x.rad.tolist(), strict=True)) for x in hulls
                ]
            fine = [[arb(*side) for side in box] for box in (given or self.plan).boxes]
        if not all(any(inside(box, hull) for hull in fine) for box in tiny):
            raise NotCovered("a small box may hold a zero that is not listed")
        self._left = fine

    def _unknown(self, boxes: BallArray) -> BallArray:
        with arithmetic():
            return boxes[~self.regular.hold(boxes)]

    def _search(self, box: BallVector, given: dict[str, int] | None) -> list[BallVector]:
        """What Arb leaves of a box."""
        search = ZeroSearch(self.field, box, self.depth, self._zeros, given)
        for zero in search.run():
            self._list([zero])
        known = len(self._zeros)
        if search.left and given is None:
            with suppress(Undecided):
                for point in _exact_guesses(search.left):
                    self.add_degenerate(point, isolated=False)
        if any(finite(zero.region) for zero in self._zeros[known:]):
            left = self._search(box, None)  # again, now that a degenerate zero has a region
            self.plan.halvings[-1] |= search.halvings
            return left
        self.plan.halvings.append(search.halvings)
        if search.left:
            with current().overtime().enforced():
                self.doubts.insert(0, search.obstacle or self._why_left(search.left))
        return search.left

    def _why_left(self, boxes: list[BallVector]) -> str:
        is_defined = isinstance(self.field, NetworkField) or all(
            finite(self.field.values(box, FIRST_PLACES)) for box in boxes[:_MOST_PROBED]
        )
        return _DEGENERATE if is_defined else _UNDEFINED


def _polished(field: Field, points: Floats) -> Floats:
    """Points that are close to zeros, after Newton's method has run out of digits."""
    with arithmetic():
        for _ in range(3):
            points = points + newton_steps(field, points)[1].mid
            if not len(points := points[np.isfinite(points).all(1)]):
                break
    return points


def _exact_guesses(boxes: Iterable[BallVector]) -> Iterator[Vector]:
    with precision(4 * DEPTH):
        hulls = merged(list(boxes))
    return (tuple(map(simple_rational, box)) for box in hulls if width(box) < _POINTLIKE)
