"""``within`` up to coordinates and time: fit a change, and prove the bound under it.

The second model is pulled back into the first one's coordinates and time, where the box and the
error are. Otherwise a small P or s would shrink any distance.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..algebra.canonical import tidied
from ..algebra.equivalence import equivalent
from ..exact.decide import sign
from ..exact.points import Box
from ..exact.real import Scalar
from ..fields.distance import System, difference, image, pulled_back, rounded_up
from ..fields.field import FloatField
from ..fields.numeric import float_matrix
from ..formats.matrices import written
from ..model.change import COORDINATES, Change
from ..model.change_display import report
from ..model.representation import Representation
from ..model.result import InSymPy, Json, shortened
from ..numerics.arrays import float_below, hull
from ..runtime.budget import current
from ..runtime.errors import Undecided
from ..runtime.workers import Workers
from .distance import Distance, decided, decimal, in_floats

MAX_STATES = 100
"""For a fitted change. Its exact inverse has entries of about n times as many digits."""

_EXACT_SHARE, _SEARCH_SHARE = 0.2, 0.6
"""Of the time that is left: for an exact change, and then for the fit."""
_EXACT_SECONDS = 15
"""At most, for the exact change, also where there is no time limit."""
_CONVINCING = 0.1
"""A change within the error ends the search early only if it leaves at most this share of the
first field's distance from an affine one. A worse one may merely magnify a point."""
_RETRIES = 3
"""Of a fit whose samples missed a point where the fields are too far apart."""
_ABOVE_SAMPLES, _CONSOLATION_SECONDS = 1.1, 5
"""Where the error is missed, a bound this much above the sampled distance is tried, briefly."""


@dataclass(frozen=True, kw_only=True, repr=False)
class DistanceUpTo(Distance):
    """Whether |X(x) - P⁻¹ Y(P x + q)/s| <= error on the box for some change. Never *refuted*."""

    up_to: tuple[str, ...]
    change: Change | None = None
    """Under which ``bound`` holds. When the verdict is *unknown*, the best that was found."""
    sampled: float | None = None
    """The largest distance at sample points under a fitted change. It proves nothing."""
    is_loose: bool = False
    """Whether, by samples, an affine field would be within the error too."""

    image = InSymPy()

    @property
    def _image(self) -> Box | None:
        """The least box around the second model's states that the claim speaks of."""
        return None if self.change is None else image(self._box, self.change)

    def details(self) -> Json:
        return super().details() | {
            "up_to": list(self.up_to),
            "change": None if self.change is None else self.change.to_json(),
            "image": None if self._image is None else written(self._image),
        }

    def to_json(self) -> Json:
        return super().to_json() | {"sampled": self.sampled, "loose": self.is_loose}

    def lines(self) -> list[str]:
        if self.change is None or self._image is None:
            return super().lines()
        first, second = self.models
        moves_states = COORDINATES in self.up_to
        lines = [*super().lines(), *report(self.change, first.states, second.states, moves_states)]
        if "coordinates" in self.up_to:
            sides = [_roughly(low, high) for low, high in float_matrix(self._image)]
            lines.append(f"The box goes into about {' × '.join(shortened(sides))}.")
        if self.is_loose:
            lines.append(
                "An affine field would be within this error too, so the bound says little about "
                "the nonlinear parts; try a smaller error or a larger box."
            )
        return lines


def decided_up_to(
    kinds: tuple[str, ...], second: System, asked: dict[str, Any], workers: Workers
) -> DistanceUpTo:
    """``second`` has its states in the order that P speaks of; ``asked`` is as for ``decided``."""
    from .alignment.search import Alignment  # imports SciPy

    first, error = asked["models"][0], asked["_error"]
    unknown = DistanceUpTo(status="unknown", reason="", up_to=kinds, **asked)
    words = f"up to {' and '.join(kinds)}"

    def under(change: Change, limit: Scalar) -> Distance:
        gap = difference(first, pulled_back(second, change))
        return decided(gap, asked | {"_error": limit}, workers)

    def proved(change: Change, found: Distance) -> DistanceUpTo:
        reason = f"{words}, {found.reason}"
        bounded = replace(unknown, change=change, _bound=found._bound, rests_on=found.rests_on)
        return replace(bounded, status="proved", reason=reason)

    known = _known_changes(first, second, kinds)
    if exact := _exact_change(first, second, kinds):
        if (found := under(exact, error)).status == "proved":
            return proved(exact, found)
        known.append(exact)
    if first.n > MAX_STATES and "coordinates" in kinds:
        for change in known:
            if (found := under(change, error)).status == "proved":
                return proved(change, found)
        raise Undecided(f"a change of coordinates is fitted for at most {MAX_STATES} states")

    fields, goal = (_for_search(first), _for_search(second)), float_below(error)
    search = Alignment(
        *fields, hull(asked["_box"]), moves="coordinates" in kinds, speeds="time" in kinds
    )
    bend = search.affine_distance()
    for _ in range(_RETRIES):
        best = None
        with current().share(_SEARCH_SHARE, progress=(0, _SEARCH_SHARE)).enforced():
            for best in search.changes(known, goal):
                if best[1] <= min(goal, _CONVINCING * bend) + search.noise:
                    break
        if best is None:
            reason = f"{words}, no change was found in time under which both fields are finite."
            return replace(unknown, reason=reason)
        change, sampled = best
        unknown = replace(unknown, change=change, sampled=sampled)
        if sampled > goal + search.noise:
            break
        try:
            with current().share(1, progress=(_SEARCH_SHARE, 1)).enforced():
                found = under(change, error)
        except Undecided as obstacle:
            found = Distance(status="unknown", reason=f"{obstacle}.", **asked)
        if found.status == "proved":
            return replace(proved(change, found), is_loose=bend <= goal)
        if found._point is None:
            reason = f"{words}, the fields seem within {sampled:.3g}, but {found.reason}"
            return replace(unknown, reason=reason, _bound=found._bound, rests_on=found.rests_on)
        search.include(float_matrix((found._point,))[0])
        known.append(change)
        sampled = search.distance(change)
        unknown = replace(unknown, sampled=sampled)

    reason = f"{words}, no change was found that meets the error {decimal(error)}; the best leaves"
    with suppress(Undecided), current().share(1, most=_CONSOLATION_SECONDS).enforced():
        found = under(change, rounded_up(_ABOVE_SAMPLES * max(sampled, goal), 2))
        if found.status == "proved" and found._bound is not None:
            if sign(error - found._bound) >= 0:
                return proved(change, found)
            reason += f" about {sampled:.3g}, and provably at most {decimal(found._bound)}."
            return replace(unknown, reason=reason, _bound=found._bound, rests_on=found.rests_on)
    return replace(unknown, reason=f"{reason} about {sampled:.3g} at sample points.")


def _for_search(system: System) -> FloatField:
    """Without redundant units, since the search matches units one to one."""
    if isinstance(system, Representation):
        with suppress(Undecided):
            system = tidied(system)
    return in_floats(system)


def _roughly(low: float, high: float) -> str:
    """An interval, with enough digits to show its width."""
    shared = math.log10(max(abs(low), abs(high)) / (high - low)) if low < high else 0
    digits = 4 + max(0, int(shared))
    return f"[{low:.{digits}g}, {high:.{digits}g}]"


def _known_changes(first: System, second: System, kinds: tuple[str, ...]) -> list[Change]:
    """None at all; and the one that matches states by name, if that is another."""
    same = Change.identity(first.n)
    if "coordinates" not in kinds or set(first.states) != set(second.states):
        return [same]
    by_name = Change.of([same.matrix[first.states.index(y)] for y in second.states])
    return [same] if first.states == second.states else [by_name, same]


def _exact_change(first: System, second: System, kinds: tuple[str, ...]) -> Change | None:
    if not (isinstance(first, Representation) and isinstance(second, Representation)):
        return None
    with current().share(_EXACT_SHARE, most=_EXACT_SECONDS, progress=(0, 0)).enforced():
        aligned = second.replace(states=first.states)
        return equivalent(first, aligned, up_to=kinds, timeout=None).change
