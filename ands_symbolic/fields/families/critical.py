"""Neighbourhoods that hold exactly one *critical* point: an equilibrium that is not hyperbolic.

A critical point with its eigenvector v solves the *extended system*: X = 0, Jv = iωv and v_k = 1,
where J is the Jacobian by the states. In real numbers, v has one part (and ω = 0) or two.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from flint import arb, arb_mat

from ...exact.balls import precision
from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector, column, cube, finite, magnitude
from ...numerics.cells import Cells
from ...numerics.inertia import unstable_count
from ...numerics.krawczyk import krawczyk, preconditioner
from ...numerics.rounding import Floats
from ...numerics.wide_systems import is_regular, linear_solution, solution_radii
from ...runtime.budget import spend
from ..layered import LayeredField
from .branching import is_only_crossing
from .family import derivatives
from .frames import AdaptedFrame

Kind: TypeAlias = Literal["fold", "hopf", "pitchfork", "transcritical"]
KINDS: tuple[Kind, ...] = ("fold", "hopf", "pitchfork", "transcritical")

LEAST_PLACES = 200
"""Binary places to which every critical point is enclosed, whatever digits are printed."""

_GUARD_BITS, _FRESH_JACOBIANS, _LEAST_GAIN = 128, 4, 2
"""Newton's steps keep one Jacobian of doubles after the first few. Each must gain some bits."""
_SETTLED_BITS = 36
"""After a step this short, a fresh Jacobian would be little better."""


class Neighbourhood(NamedTuple):
    """The claim that a box holds exactly one critical point, which is of this kind."""

    kind: Kind
    box: BallArray
    frame: AdaptedFrame | None = None
    """For a pitchfork or a transcritical point."""


class CriticalPoint(NamedTuple):
    neighbourhood: Neighbourhood
    point: BallVector
    frequency: arb | None
    """ω, at a Hopf point."""
    jump: dict[int, int] | None
    """For each number of unstable directions, how many equilibria that have it are gained as the
    parameter rises through this point. None for a crossing, or if that is not proved."""


def is_alone(field: LayeredField, claim: Neighbourhood) -> bool:
    """Whether the box is proved to hold at most one critical point, of the kind that is claimed
    if ``located`` finds one."""
    spend()
    system = _Extended.near(field, claim.box.mid, claim.kind)
    first, second = derivatives(field, claim.box)
    if system is None or system.beyond_strip(first) is None:
        return False
    if claim.kind in ("pitchfork", "transcritical"):
        return claim.frame is not None and is_only_crossing(
            claim.frame, claim.box, is_pitchfork=claim.kind == "pitchfork"
        )
    if claim.frame is not None or (pair := system.eigenpair(first)) is None:
        return False
    return is_regular(system.matrix(first, second, pair)[:, :-1])


def located(field: LayeredField, claim: Neighbourhood, places: int) -> CriticalPoint | None:
    """A critical point that is proved to lie in the box, to this many binary places."""
    frame, centre = claim.frame, claim.box.mid
    if frame is not None:
        field, centre = frame.field, frame.inward(BallArray.exact(centre)).mid
    system = _Extended.near(field, centre, claim.kind, frame.across if frame else ())
    if system is None or not (solution := system.solution(centre, max(places, LEAST_PLACES))):
        return None
    with precision(max(places, LEAST_PLACES) + _GUARD_BITS):
        point = frame.outward(solution[: field.n]) if frame else solution[: field.n]
        frequency = abs(solution[-1]) if claim.kind == "hopf" else None
    jump = None if frame else system.jump(solution)
    return CriticalPoint(claim, point, frequency, jump) if holds(claim.box, point) else None


def holds(box: BallArray, point: BallVector) -> bool:
    """True proves that the point lies in the box."""
    return bool(Cells.around(BallArray.of_arb(point)[None]).within([box])[0])


@dataclass(frozen=True, eq=False)
class _Extended:
    """The unknowns are the point, the parts of v, and ω if there are two parts.

    A *pair* lists the parts of v, then any ω, and last the real part μ of the eigenvalue.
    """

    field: LayeredField
    parts: int
    pivot: int
    """The k with v_k = 1."""
    guess: Floats
    """A pair."""
    strip: float
    """About half the distance of the other eigenvalues from the imaginary axis."""
    fixed: Sequence[int]
    """States that are held at 0, where their own equations vanish identically."""

    @classmethod
    def near(
        cls, field: LayeredField, point: Floats, kind: Kind, fixed: Sequence[int] = ()
    ) -> _Extended | None:
        jacobian = field.cells.slopes(BallArray.exact(point[None])).mid[0, :, :-1]
        parts = 2 if kind == "hopf" else 1
        if not np.isfinite(jacobian).all() or len(jacobian) < parts:
            return None
        roots, vectors = np.linalg.eig(jacobian)
        order = np.argsort(np.abs(roots.real))
        root, v = roots[order[0]], vectors[:, order[0]]
        pivot = int(np.abs(v).argmax())
        v = v / v[pivot]
        guess = np.r_[v.real, v.imag, root.imag, 0] if parts == 2 else np.r_[v.real, 0]
        others = np.abs(roots.real[order[parts:]])
        strip = others[0] / 2 if len(others) else 1 + np.abs(jacobian).sum()
        return cls(field, parts, pivot, guess, float(strip), fixed)

    @property
    def n(self) -> int:
        return self.field.n - 1

    def beyond_strip(self, first: BallArray) -> int | None:
        """How many eigenvalues lie to the right of the strip, if exactly ``parts`` lie in it."""
        shift = self.strip * np.eye(self.n)
        more, fewer = (unstable_count(first[:, :-1] + s) for s in (shift, -shift))
        return fewer if fewer is not None and more == fewer + self.parts else None

    def jump(self, solution: BallVector) -> dict[int, int] | None:
        """Through a solution runs a curve of points and pairs, along which μ rises. The parameter
        follows μ at a Hopf point, and turns back at a fold."""
        n, box = self.n, BallArray.of_arb([*solution, arb(0)])
        first, second = derivatives(self.field, box[: n + 1])
        matrix, k = self.matrix(first, second, box[n + 1 :]), self.beyond_strip(first)
        rate = linear_solution(matrix[:, :-1], -matrix[:, -1])[: n + 1]
        if self.parts == 1:
            bend = second @ rate @ rate
            rest = BallArray.exact(np.zeros(len(matrix) - n))
            rate = linear_solution(matrix[:, :-1], BallArray.joined([-bend, rest]))
        if k is None or not rate[n].clearance() > 0:
            return None
        sign = 1 if rate.mid[n] > 0 else -1
        return {k: sign, k + 1: sign} if self.parts == 1 else {k: -sign, k + 2: sign}

    def eigenpair(self, first: BallArray) -> BallArray | None:
        """A box with exactly one pair of each Jacobian, whose eigenvalue is one in the strip."""
        n, second = self.n, BallArray.exact(np.zeros((self.n, self.n + 1, self.n + 1)))

        def by_pair(pair: BallArray) -> BallArray:
            return self.matrix(first, second, pair)[n:, n + 1 :]

        # Apart from v_k = 1 the equations are linear in v.
        size, guess = self.parts * n, BallArray.exact(self.guess)
        target = np.eye(len(guess))[size]
        radii = solution_radii(guess.mid, by_pair(guess)[:, :size] @ guess[:size] - target, by_pair)
        if radii is None:
            return None
        pair = BallArray(self.guess, radii)
        is_in_strip = pair[-1].magnitude() < self.strip
        return pair if is_in_strip and (self.parts == 1 or pair[-2].clearance() > 0) else None

    def matrix(self, first: BallArray, second: BallArray, pair: BallArray) -> BallArray:
        """The derivative of (X, Jv - (μ + iω)v, v_k) by the point and the pair."""
        n, identity = self.n, np.eye(self.n)
        shifted, a = first[:, :-1] - pair[-1] * identity, pair[:n, None]
        unit = BallArray.exact(identity[None, self.pivot])

        def bent(v: BallArray) -> BallArray:
            return (second[:, :, :-1] @ v)[:, :, 0]

        if self.parts == 1:
            return _blocks([[first, None, None], [bent(a), shifted, -a], [None, unit, None]])
        b, turn = pair[n : 2 * n, None], pair[-2] * identity
        return _blocks(
            [
                [first, None, None, None, None],
                [bent(a), shifted, turn, b, -a],
                [bent(b), -turn, shifted, -a, -b],
                [None, unit, None, None, None],
                [None, None, unit, None, None],
            ]
        )

    def solution(self, point: Floats, places: int) -> BallVector | None:
        """All the unknowns, by Newton's method and the Krawczyk test."""
        start = np.r_[point, self.guess[:-1]]
        x = [arb(start[j]) for j in self._free(len(start))]
        bits, last, inverse = places + _GUARD_BITS, np.inf, None
        with precision(bits):
            for k in range(bits):
                spend()
                if k < _FRESH_JACOBIANS and last > -_SETTLED_BITS:
                    inverse = preconditioner(self.jacobian(x, bits))
                if inverse is None:
                    return None
                step = (inverse * column(self.values(x, bits))).entries()
                if not finite(step):
                    return None
                x = [(c - s).mid() for c, s in zip(x, step, strict=True)]
                size = magnitude(step)
                if size < -places - 8 or (k > _FRESH_JACOBIANS and size > last - _LEAST_GAIN):
                    break
                last = size
            box = krawczyk(self, cube(x, arb((1, -places))), bits)
        return None if box is None else self._filled(box)

    def values(self, x: BallVector, bits: int) -> BallVector:
        n, x = self.n, self._filled(x)
        point, a, b = x[: n + 1], x[n + 1 : 2 * n + 1], x[2 * n + 1 : 3 * n + 1]
        jacobian = arb_mat([row[:n] for row in self.field.jacobian(point, bits).tolist()])
        if self.parts == 1:
            rest = [*(jacobian * column(a)).entries(), a[self.pivot] - 1]
        else:
            real = jacobian * column(a) + column(b) * x[-1]
            imaginary = jacobian * column(b) - column(a) * x[-1]
            rest = [*real.entries(), *imaginary.entries(), a[self.pivot] - 1, b[self.pivot]]
        every = [*self.field.values(point, bits), *rest]
        return [every[i] for i in self._free(len(every))]

    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        """Only as sharp as doubles, which is enough for the test on a tiny box."""
        box = BallArray.of_arb([*self._filled(x), arb(0)])
        matrix = self.matrix(*derivatives(self.field, box[: self.n + 1]), box[self.n + 1 :])
        free = self._free(len(matrix))
        return arb_mat(len(free), len(free), matrix[np.ix_(free, free)].in_arb())

    def _free(self, size: int) -> list[int]:
        return [j for j in range(size) if j not in self.fixed]

    def _filled(self, x: BallVector) -> BallVector:
        rest = iter(x)
        return [arb(0) if j in self.fixed else next(rest) for j in range(len(x) + len(self.fixed))]


def _blocks(rows: list[list[BallArray | None]]) -> BallArray:
    """A matrix from its blocks, where None stands for zeros."""
    widths = [
        next(m.mid.shape[1] for m in blocks if m is not None) for blocks in zip(*rows, strict=True)
    ]
    joined = []
    for row in rows:
        height = next(len(m) for m in row if m is not None)
        filled = [
            BallArray.exact(np.zeros((height, width))) if m is None else m
            for m, width in zip(row, widths, strict=True)
        ]
        joined.append(BallArray.joined(filled, 1))
    return BallArray.joined(joined)
