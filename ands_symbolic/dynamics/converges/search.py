"""Looks for a proof that there is one limit, and on the way for two starts that part."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
from gmpy2 import mpq

from ...exact.points import Box
from ...exact.vectors import Vector
from ...fields.field import FloatField
from ...fields.numeric import to_float
from ...fields.restriction import InvariantSubspace, level_set
from ...flows.limits.arrival import Approach, Itinerary
from ...flows.limits.claim import ConvergenceClaim, Fate, Limit
from ...flows.limits.lyapunov import Sector
from ...flows.limits.rests import Rest, Sink
from ...flows.sets.pieces import Piece, halves
from ...flows.sketch import saturation, sketch, time_scales
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.rounding import Floats
from ...runtime.budget import current
from ...runtime.errors import OutOfTime, Undecided
from ...runtime.lazy import cached_property
from ...runtime.workers import Workers
from ..cycle.search import FOREVER
from .atlas import Atlas
from .inequalities import lyapunov_function
from .routes import route

_FIRST_CORNERS, _LATER_CORNERS = 16, 4
"""Followed in floats: of the whole box, and of each piece that fails."""
_NEWTON_STARTS = 24
_SPREADS = (1.0, 1 / 8, 1 / 64)
"""Without a box, starts are drawn at these shares of the range of the states."""
_MOST_CUTS = 48
"""Of one side. Floats do not tell narrower pieces apart."""
_NUDGE, _NUDGED_STEPS, _MOST_NUDGED = 1e-2, 300, 30
"""To measure what a side does: the share of it by which the centre is moved, the steps for which
that is followed, and the most sides."""
_MOST_INFLUENCE = 16
"""What is measured at the centre may say little of the other starts."""
_MOST_TRIES = 3
"""Starts from which a trajectory is followed to one limit, to make it a witness."""


class Parted(Exception):
    """Two starts have different limits."""

    def __init__(self, first: Fate, second: Fate) -> None:
        self.fates = first, second

    def __str__(self) -> str:
        with arithmetic():
            return "; but ".join(fate.statement() for fate in self.fates)


class LimitSearch:
    def __init__(
        self, claim: ConvergenceClaim, atlases: dict[InvariantSubspace | None, Atlas] | None = None
    ) -> None:
        self.claim, self._atlases = claim, {} if atlases is None else atlases
        self.share = 0.0
        """Of the box's volume, for which convergence is proved so far."""
        self._seen: dict[Vector, Limit | None] = {}
        self._witnesses: dict[Limit, Fate] = {}
        self._tried: dict[Limit, set[Vector]] = {}
        self._random = np.random.default_rng(0)

    @cached_property
    def atlas(self) -> Atlas:
        return self._atlases.setdefault(self.claim.subspace, Atlas(self.claim.field))

    @cached_property
    def _region(self) -> Box:
        """Where starts are drawn from."""
        if self.claim.box is not None:
            return self.claim.box
        reach = np.full(self.claim.field.n, max(1.0, saturation(self.atlas.f)))
        with arithmetic():
            box = BallArray(0 * reach, reach) if self.claim.starts is None else self.claim.starts
            if not np.isfinite(box.magnitude()).all():
                raise Undecided("the states are beyond double precision; rescale the model")
            ends = zip(np.floor(box.lower()).tolist(), np.ceil(box.upper()).tolist(), strict=True)
        return tuple((mpq(low), mpq(high)) for low, high in ends)

    def run(self, workers: Workers) -> Fate:
        """A proof; or ``Parted``, or ``Undecided``."""
        claim, n = self.claim, self.claim.field.n
        centre = self._start(np.full(n, 0.5))
        is_point = all(low == high for low, high in self._region) and claim.box is not None
        if is_point:
            with arithmetic():
                if (rest := Rest.at(claim.field, centre)) is not None:
                    return Fate(claim, rest)
        elif level_set(claim.field, centre) is not None:
            self._compare_levels()
        self._look_from(centre)
        if not is_point:
            self._look_for_rests()
        rests = [x for x in self.atlas.limits if isinstance(x, Rest | Sink)]
        # A single start that is seen to reach a sink is cheaply followed there.
        quick = is_point and isinstance(self._seen[centre], Sink) and n > 1
        is_alone = len(rests) == len(self.atlas.limits) == 1
        if is_alone and not quick and (fate := self._by_lyapunov(rests[0])):
            return fate
        for shares in self._corners((), _FIRST_CORNERS):
            self._look_from(self._start(shares))
        if claim.box is None:
            for spread in _SPREADS * _LATER_CORNERS:
                self._look_from(self._start(0.5 + spread * (self._random.random(n) - 0.5)))
        seen = [x for x in self._seen.values() if x is not None]
        attractor = next((x for x in seen if not isinstance(x, Rest)), None)
        if attractor is None:
            raise Undecided(
                "the equilibrium that trajectories approach is not shown to attract; it is "
                "degenerate or a saddle, and no Lyapunov function was found"
                if seen
                else "no trajectory was seen to approach an attracting equilibrium or cycle"
            )
        if claim.starts is None:
            raise Undecided(
                "no Lyapunov function was found, and no box is known that all trajectories enter; "
                "give a box of starts"
            )
        with arithmetic():
            approach = Approach(claim.course, claim.starts, attractor)
        return Fate(claim, attractor, routes=self._cover(approach, workers))

    def _by_lyapunov(self, rest: Rest | Sink) -> Fate | None:
        with suppress(OutOfTime), current().share(1 / 2).enforced(), arithmetic():
            if (sector := Sector.of(self.claim.field)) is not None:
                found = lyapunov_function(sector, self.atlas.f.jacobian(0.0, rest.point.mid))
                if found is not None:
                    return Fate(self.claim, self.atlas.exact_rest(rest.point.mid) or rest, found)
        current().check()
        return None

    def _cover(self, approach: Approach, workers: Workers) -> tuple[Itinerary, ...]:
        """Halve the pieces that fail, a generation at a time."""
        influence = functools.cache(functools.partial(_influence, self.atlas.f, approach.box))
        routes: list[Itinerary] = []
        pieces: list[Piece] = [()]
        while pieces:
            failed = []
            found = workers.map(functools.partial(route, approach), pieces)
            for piece, way in zip(pieces, found, strict=True):
                if way is None:
                    failed.append(piece)
                    continue
                routes.append(way)
                self.share += 2.0 ** -len(piece)
                current().report(self.share)
            sides = sum(low != high for low, high in self._region)
            if failed and len(failed[0]) >= _MOST_CUTS * sides:
                raise Undecided(
                    "some trajectories could not be followed to the limit; they may lie on or very "
                    "near the edge of its basin"
                )
            for piece in failed:
                self._look_in(piece)
            pieces = [half for piece in failed for half in halves(piece, influence())]
        return tuple(routes)

    def _start(self, shares: Floats) -> Vector:
        """The exact point at these shares of the sides."""
        sides = zip(self._region, shares.tolist(), strict=True)
        return tuple(low + (high - low) * mpq(round(s * 2**52), 2**52) for (low, high), s in sides)

    def _corners(self, piece: Piece, most: int) -> Iterator[Floats]:
        low, width = shares_of(piece, self.claim.field.n)
        if 2 ** len(low) <= most:
            return (low + width * c for c in itertools.product((0, 1), repeat=len(low)))
        return (low + width * self._random.integers(2, size=len(low)) for _ in range(most))

    def _look_in(self, piece: Piece) -> None:
        low, width = shares_of(piece, self.claim.field.n)
        self._note_rest(self._start(low + width / 2))
        for shares in self._corners(piece, _LATER_CORNERS):
            self._look_from(self._start(shares))

    def _look_for_rests(self) -> None:
        n = self.claim.field.n
        self._note_rest(self._start(np.full(n, 0.5)))
        spreads = itertools.cycle(_SPREADS if self.claim.box is None else (1.0,))
        # A step of Newton's method costs n³, so large networks rely on their trajectories.
        for spread in itertools.islice(spreads, min(_NEWTON_STARTS, 10**7 // n**3)):
            self._note_rest(self._start(0.5 + spread * (self._random.random(n) - 0.5)))

    def _note_rest(self, start: Vector) -> None:
        rest = self.atlas.rest_near(np.array(list(map(to_float, start))))
        with arithmetic():
            if rest is not None and rest not in self._witnesses and self.claim.includes(rest):
                self._witnesses[rest] = Fate(self.claim, rest, stays=True)
                self._compare()

    def _look_from(self, start: Vector) -> None:
        if start not in self._seen:
            self._seen[start] = self.atlas.limit_of(np.array(list(map(to_float, start))))
            self._compare()

    def _compare(self) -> None:
        """If two limits have been seen, prove that a start tends to each."""
        limits = [x for x in dict.fromkeys([*self._seen.values(), *self._witnesses]) if x]
        if len(limits) > 1:
            _part(map(self._witness, limits))

    def _compare_levels(self) -> None:
        """Each value of a conserved quantity has limits of its own, which attract only there."""
        corners = map(self._start, self._corners((), _FIRST_CORNERS))
        starts = dict.fromkeys(map(self.claim.in_all_states, corners))
        _part(self._followed(self.claim.from_point(start)) for start in starts)
        raise Undecided(
            "a linear quantity is conserved, and no two starts were followed to different limits"
        )

    def _followed(self, single: ConvergenceClaim) -> Fate | None:
        with suppress(Undecided), Workers() as workers:
            return LimitSearch(single, self._atlases).run(workers)
        current().check()
        return None

    def _witness(self, limit: Limit) -> Fate | None:
        with arithmetic():
            if limit not in self._witnesses and self.claim.includes(limit):
                self._witnesses[limit] = Fate(self.claim, limit, stays=True)
        tried = self._tried.setdefault(limit, set())
        for start in [x for x, seen in self._seen.items() if seen is limit and x not in tried]:
            if limit in self._witnesses or len(tried) >= _MOST_TRIES:
                break
            tried.add(start)
            single = self.claim.from_point(self.claim.in_all_states(start))
            if (fate := self._followed(single)) is not None:
                self._witnesses[limit] = fate
        return self._witnesses.get(limit)


def _part(fates: Iterable[Fate | None]) -> None:
    """Raise ``Parted`` as soon as two of them are proved to differ."""
    proved: list[Fate] = []
    for fate in filter(None, fates):
        with arithmetic():
            other = next((x for x in proved if fate.differs_from(x)), None)
        if other is not None:
            raise Parted(other, fate)
        proved.append(fate)


def _influence(f: FloatField, box: BallArray) -> Floats:
    """How wide each side of the box becomes on its way, by the flow near the centre."""
    if not 1 < len(box) <= _MOST_NUDGED:
        return box.rad
    centre = sketch(f, box.mid, FOREVER * time_scales(f)[1], steps=_NUDGED_STEPS)
    widths = []
    for nudge in np.diag(_NUDGE * box.rad):
        path = sketch(f, box.mid + nudge, centre.times[-1], steps=2 * _NUDGED_STEPS)
        times = centre.times[centre.times <= path.times[-1]]
        widths.append(abs(path.at(times).T - centre.points[: len(times)]).max() / _NUDGE)
    return np.asarray(np.clip(widths, box.rad, _MOST_INFLUENCE * box.rad))


def shares_of(piece: Piece, n: int) -> tuple[Floats, Floats]:
    """Its lowest corner and its widths, as shares of the sides of the box."""
    low, width = np.zeros(n), np.ones(n)
    for side, upper in piece:
        width[side] /= 2
        low[side] += upper * width[side]
    return low, width
