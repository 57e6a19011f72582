"""The claim of ``converges``, a proof of it, and the two starts that would refute it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from gmpy2 import mpq

from ...exact.balls import enclose, to_mpq
from ...exact.decide import sign
from ...exact.points import Box
from ...exact.vectors import Vector
from ...exact.writing import brief
from ...fields.field import Field
from ...fields.network import NetworkField
from ...fields.restriction import InvariantSubspace, invariant_subspace
from ...model.enclosures import enclosures, vector_text
from ...model.result import BALL_ARITHMETIC, shortened
from ...numerics.arrays import BallArray, hull
from ...numerics.boxes import BallVector, finite, overlap
from ...numerics.rounding import UP
from ...runtime.budget import spend
from ...runtime.lazy import cached_property
from ..sets.claim import RESTS_ON as SETS_REST_ON
from ..sets.course import Course
from ..sketch import time_scales
from ..taylor.orbit import TaylorOrbit
from .arrival import Attractor, Itinerary
from .ellipsoids import BITS
from .lyapunov import Lyapunov
from .orbits import AttractingCycle
from .rests import Rest

Limit: TypeAlias = Rest | Attractor

DIGITS = 8
"""Of a limit, which is enclosed in double precision."""
RESTS_ON = tuple(dict.fromkeys((BALL_ARITHMETIC, *SETS_REST_ON, "Banach's fixed-point theorem")))
BY_LYAPUNOV = (BALL_ARITHMETIC, "Lyapunov's theorem on global stability")

_HORIZON_BITS = 20
"""A set is followed for at most 2^this times the quickest time scale."""
_SHORTEST_ARC = mpq(1, 2**30)
"""Of a period: cycles that are not told apart on arcs this short may be the same."""


@dataclass(frozen=True, eq=False)
class ConvergenceClaim:
    """All trajectories of ``whole`` from the box ``asked``, or from anywhere, have one limit.

    The work is done in the kept states of an invariant subspace that holds the box, if any does.
    """

    whole: Field
    asked: Box | None

    @cached_property
    def subspace(self) -> InvariantSubspace | None:
        return None if self.asked is None else invariant_subspace(self.whole, self.asked)

    @cached_property
    def field(self) -> Field:
        return self.whole if self.subspace is None else self.subspace.field(self.whole)

    @cached_property
    def box(self) -> Box | None:
        if self.asked is None or self.subspace is None:
            return self.asked
        return tuple(self.asked[k] for k in self.subspace.kept)

    @cached_property
    def starts(self) -> BallArray | None:
        """A box that each trajectory of the claim meets, if one is known."""
        return _absorbing(self.field) if self.box is None else hull(self.box)

    @cached_property
    def course(self) -> Course:
        quickest = math.frexp(time_scales(self.field.floats)[0])[1]
        return Course.of(self.field, mpq(2) ** (quickest + _HORIZON_BITS))

    def from_point(self, x: Vector) -> ConvergenceClaim:
        """The claim for one start, given in all states."""
        return ConvergenceClaim(self.whole, tuple((c, c) for c in x))

    def in_all_states(self, x: Vector) -> Vector:
        return x if self.subspace is None else self.subspace.point(x)

    def balls(self, x: BallVector) -> BallVector:
        """In all states."""
        return x if self.subspace is None else self.subspace.balls(x)

    def allows(self, x: Vector) -> bool:
        """Whether this start, in all states, is one that the claim speaks of."""
        sides = zip(x, self.asked or (), strict=self.asked is not None)
        return all(sign(c - low) >= 0 and sign(high - c) >= 0 for c, (low, high) in sides)

    def includes(self, rest: Limit) -> bool:
        """True proves that this is an equilibrium, and is itself a start."""
        if isinstance(rest, AttractingCycle):
            return False
        if isinstance(rest, Rest) and rest.exact is not None:
            return self.allows(self.in_all_states(rest.exact))
        sides = zip(rest.point.in_arb(), self.box or (), strict=self.box is not None)
        return all(enclose(low) <= c and c <= enclose(high) for c, (low, high) in sides)

    def is_only(self, rest: Limit) -> bool:
        """Whether this equilibrium is the one start."""
        exact = rest.exact if isinstance(rest, Rest) else None
        return exact is not None and self.box == tuple((c, c) for c in exact)

    def scope(self) -> str:
        if self.asked is None:
            return "from anywhere"
        if all(a == b for a, b in self.asked):
            return f"from ({', '.join(shortened([brief(a) for a, _ in self.asked]))})"
        written = [brief(a) if a == b else f"[{brief(a)}, {brief(b)}]" for a, b in self.asked]
        return f"from {' × '.join(shortened(written))}"


@dataclass(frozen=True, eq=False)
class Fate:
    """The evidence that the trajectories of ``claim`` tend to ``limit``."""

    claim: ConvergenceClaim
    limit: Limit
    lyapunov: Lyapunov | None = None
    routes: tuple[Itinerary, ...] = ()
    stays: bool = False
    """If so, this speaks of one start alone: the limit, which is an equilibrium."""

    @property
    def is_cycle(self) -> bool:
        return isinstance(self.limit, AttractingCycle)

    @property
    def exact(self) -> Vector | None:
        """The limit in all states, if it is known exactly."""
        x = self.limit.exact if isinstance(self.limit, Rest) else None
        return x and self.claim.in_all_states(x)

    @property
    def point(self) -> BallVector:
        """On the limit, in all states."""
        if self.exact is not None:
            return list(map(enclose, self.exact))
        return self.claim.balls(self.limit.point.in_arb())

    @property
    def rests_on(self) -> tuple[str, ...]:
        return RESTS_ON if self.lyapunov is None else BY_LYAPUNOV

    def destination(self) -> str:
        if self.exact is not None:
            return f"the equilibrium ({', '.join(shortened(list(map(brief, self.exact))))})"
        if len(self.point) > 6:
            place = f"({', '.join(shortened([f'{float(x):.6g}' for x in self.point]))})"
            return f"the {'cycle that passes' if self.is_cycle else 'equilibrium'} near {place}"
        place = vector_text(enclosures(self.point), DIGITS - 2)
        return f"the cycle through {place}" if self.is_cycle else f"the equilibrium {place}"

    def statement(self, model: str = "") -> str:
        """In words. ``model`` is what stands after "trajectory"."""
        if self.stays:
            return f"{self.destination()}{model} is a start, and stays where it is"
        box = self.claim.asked
        which = "the" if box and all(a == b for a, b in box) else "every"
        return f"{which} trajectory{model} {self.claim.scope()} tends to {self.destination()}"

    def differs_from(self, other: Fate) -> bool:
        """True proves that the two limits are different sets."""
        if self.is_cycle != other.is_cycle:
            return True
        if not isinstance(self.limit, AttractingCycle):
            return not overlap(self.point, other.point)
        orbit = TaylorOrbit(self.claim.field, self.limit.point.in_arb(), BITS)
        period, point = to_mpq(self.limit.period[None].in_arb()[0].upper()), other.point
        arcs = [(mpq(0), period)]
        while arcs:
            spend()
            first, last = arcs.pop()
            arc = self.claim.balls(orbit.state_between(first, last))
            if not finite(arc) or overlap(arc, point):
                if last - first < _SHORTEST_ARC * period:
                    return False
                arcs += [(first, (first + last) / 2), ((first + last) / 2, last)]
        return True


def _absorbing(field: Field) -> BallArray | None:
    """For a network with bounded units and a leak in each state: a box that all states enter."""
    if not isinstance(field, NetworkField) or (span := field.matrices.g.range) is None:
        return None
    linear, cells = field.matrices.linear, field.cells
    if any(x for i, row in enumerate(linear) for k, x in enumerate(row) if i != k):
        return None
    leaks = -cells.affine[1:].rearranged(np.diag)
    if not (leaks.lower() > 0).all():
        return None
    drive = (cells.outgoing * hull((span,))[0]).sum(0) + cells.affine[0]
    bound = drive * leaks.inverse()
    # States may only tend to the edge of that box, so they enter any that is wider.
    return bound.widened((UP - 1) * bound.magnitude())
