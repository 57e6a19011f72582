"""All equilibria of a field, each proved unique in its box (section 2.3 counts them).

They are first found and proved, at any size. That there are no others is a second question.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...algebra.operations import eliminate
from ...exact import points
from ...exact.enclosure import UNBOUNDED, Enclosure
from ...fields.network import NetworkField
from ...fields.numeric import float_matrix
from ...fields.of_model import field_of
from ...fields.zeros.equilibrium import Equilibrium
from ...fields.zeros.inventory import Inventory, ZeroPlan
from ...fields.zeros.regular import oblique
from ...fields.zeros.space import rough_box
from ...model.enclosures import enclosures
from ...model.pair import Pair, as_system
from ...model.representation import Representation
from ...model.result import BALL_ARITHMETIC, KRAWCZYK, Json, counted, shortened
from ...model.system import SmoothSystem
from ...model.verdict import Verdict
from ...numerics.large import apart_if_large, is_large
from ...numerics.rounding import Floats
from ...runtime.budget import Budget, Progress, current, long_call, spend
from ...runtime.errors import BadInput, OutOfTime, Undecided
from ...runtime.options import checked_digits
from ...runtime.workers import one_blas_thread
from .starts import Starts

__all__ = ["Equilibria", "Equilibrium", "equilibria"]

_LISTING_SHARE = 0.8
"""Of the time, at most. The rest is for proofs under way, and then for the exclusion."""
_LISTED = 0.2
"""The progress that is reported for the listing."""
_FARTHEST = 1e150
"""For sorting points: its square is still a float."""
_NOT_ASKED = "no attempt was made to exclude other equilibria"


@dataclass(frozen=True, kw_only=True, repr=False)
class Equilibria(Verdict):
    """The claim that these are all the equilibria. Those listed exist, whatever the status."""

    equilibria: tuple[Equilibrium, ...] = ()
    """Each has its ``point``, its count of ``unstable`` directions, and ``eigenvalues``."""
    remaining: tuple[tuple[Enclosure, ...], ...] = ()
    """Boxes that hold any equilibria that are not listed; unbounded if no bound was found."""
    nearest: tuple[int, ...] = ()
    """For each point of ``near``, the index of the closest equilibrium, if any is listed."""
    rests_on: tuple[str, ...] = (KRAWCZYK, BALL_ARITHMETIC)
    _proof: _EquilibriaProof | None = dataclasses.field(default=None, compare=False)

    def details(self) -> Json:
        return {
            "equilibria": [e.to_json() for e in self.equilibria],
            "remaining": [[x.to_json() for x in box] for box in self.remaining],
        } | ({"nearest": list(self.nearest)} if self.nearest else {})

    def lines(self) -> list[str]:
        near = [f"nearest to your point: {self.equilibria[k]}" for k in self.nearest]
        sides = (shortened([side.text(None) for side in box]) for box in self.remaining)
        left = [f"left over: ({', '.join(texts)})" for texts in sides]
        return [*shortened(list(map(repr, self.equilibria)), 100), *near, *left]

    def evidence(self) -> tuple[str, Json]:
        if self._proof is None:
            return super().evidence()
        from ...checker.equilibria import certificate_body

        return "equilibria", certificate_body(*self._proof, self.equilibria)


@long_call
def equilibria(
    model: Representation | Pair | SmoothSystem,
    box: Any = None,
    *,
    near: Any = None,
    complete: bool = True,
    digits: int = 15,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Equilibria:
    """Every equilibrium, in all of space or in a closed ``box`` such as ``"-1:1,-2:2"``.

    A box is needed unless the field bounds its equilibria, as a leaky network does. The search
    begins at ``near``, a point or a list of points. With ``complete=False`` it only lists, and then
    only from ``near`` if that is given. A field that depends on the time is refused.

    >>> from ands_symbolic import Representation
    >>> equilibria(Representation([[0, 2]]), digits=5)
    proved: there are exactly 3 equilibria
    (-1.915008 ± 4.9e-8): stable
    (0) exactly: source, 1 unstable direction
    (1.915008 ± 4.9e-8): stable
    Rests on: the Krawczyk test; ball arithmetic (Arb).
    """
    budget, mu = Budget(timeout, progress), as_system(model)
    mu.require_numbers("equilibria")
    bounds = None if box is None else points.box(box, mu.n)
    digits = checked_digits(digits)
    if not isinstance(complete, bool | np.bool_):
        raise BadInput(f"complete must be True or False, not {complete!r:.40}")
    task = _EquilibriaTask(
        mu, bounds, _near_points(near, mu.n), lists=complete or near is None, excludes=complete
    )
    try:
        with budget.overtime().enforced():
            everywhere = enclosures(rough_box(mu, bounds))
    except Undecided:
        everywhere = (UNBOUNDED,) * mu.n
    listed = Equilibria(status="unknown", reason="", remaining=(everywhere,))
    try:
        with budget.enforced():
            if not (complete and is_large(mu.n, digits)):
                return apart_if_large(mu.n, task, digits)
            # A process that the time limit has to stop gives nothing, so the list comes first.
            listed = apart_if_large(mu.n, replace(task, excludes=False), digits)
            if listed._proof is None or not listed.reason.startswith(_NOT_ASKED):
                return listed
            whole = apart_if_large(mu.n, replace(task, known=listed._proof.plan), digits)
            if len(whole.equilibria) < len(listed.equilibria):
                raise OutOfTime("the time limit passed")  # while the list was proved again
            return whole
    except Undecided as error:
        found = f"; {_number(len(listed.equilibria))} proved to exist" if listed.equilibria else ""
        return replace(listed, reason=f"{error}{found}")


def _near_points(near: Any, n: int) -> Floats:
    """One point or several, as rows."""
    if near is None:
        return np.empty((0, n))
    several = not isinstance(near, str) and hasattr(near, "__len__") and len(near) > 0
    several = several and all(
        (n == 1 or "," in x) if isinstance(x, str) else hasattr(x, "__len__") or n == 1
        for x in near
    )
    return float_matrix(tuple(points.point(x, n, "near") for x in (near if several else [near])))


class _EquilibriaProof(NamedTuple):
    model: Representation | SmoothSystem
    bounds: points.Box | None
    digits: int
    steps: list[Json]
    """The reduction of the network."""
    plan: ZeroPlan


@dataclass(frozen=True, eq=False)
class _EquilibriaTask:
    """A question that can be sent to another process."""

    model: Representation | SmoothSystem
    bounds: points.Box | None
    near: Floats
    lists: bool
    """Whether to try starts other than ``near``."""
    excludes: bool
    known: ZeroPlan | None = None
    """With the zeros that an earlier task listed."""

    def __call__(self, digits: int) -> Equilibria:
        spend()
        field, steps = field_of(self.model, "equilibria"), []
        if isinstance(field, NetworkField) and field.model.g.reflection is not None:
            # Units that cancel would each bring an error of their own into the search.
            reduced = eliminate(field.model)
            field, steps = NetworkField(reduced.model), [step.to_json() for step in reduced.steps]
        with one_blas_thread():
            inventory = Inventory(field, self.bounds, digits)
            try:
                obstacle = inventory.obstacle()
                self._list(inventory)
                if obstacle or not self.excludes:
                    inventory.doubts.insert(0, obstacle or _NOT_ASKED)
                else:
                    with current().share(1, progress=(_LISTED, 1)).enforced():
                        inventory.exclude()
            except Undecided as error:
                inventory.doubts.insert(0, str(error))
        return self._verdict(
            inventory,
            digits,
            _EquilibriaProof(self.model, self.bounds, digits, steps, inventory.plan),
        )

    def _list(self, inventory: Inventory) -> None:
        if self.known is not None:
            inventory.add_regular(np.array(self.known.regular))
            for point in self.known.degenerate:
                inventory.add_degenerate(point)
        elif (starts := Starts.of(inventory)) is not None:
            if len(self.near):
                starts.try_near(self.near[:, inventory.space.kept])
            if self.lists:
                try:
                    starts.try_many(current().share(_LISTING_SHARE, progress=(0, _LISTED)))
                except Undecided as error:
                    if not self.excludes:  # or else the exclusion finds the rest
                        inventory.doubts.append(str(error))

    def _verdict(self, inventory: Inventory, digits: int, proof: _EquilibriaProof) -> Equilibria:
        found, left = inventory.found, inventory.remaining()
        spots = np.array([list(map(float, e.point)) for e in found]).reshape(-1, self.model.n)
        spots, asked = (x.clip(-_FARTHEST, _FARTHEST) for x in (spots, self.near))
        # Rounding keeps noise in a shared coordinate from deciding the order.
        order = np.lexsort(spots.round(12).T[::-1])
        found, spots = [found[k] for k in order], spots[order]
        nearest = (np.linalg.norm(spots - x, axis=1).argmin() for x in asked if found)
        count, where = len(found), "" if self.bounds is None else " in the box"
        reason = f"there {'is' if count == 1 else 'are'} exactly {_number(count)}{where}"
        undecided = sum(e.unstable is None for e in found)
        if left:
            doubts = "; ".join(dict.fromkeys(inventory.doubts))
            reason = f"{doubts}; {_number(count)} proved to exist{where}"
        elif undecided:
            reason += f", but the unstable directions of {undecided} could not be counted"
            near = "an eigenvalue is not shown to be off the imaginary axis"
            reason += f", as {near if current().remaining() else 'the time limit passed'}"
        return Equilibria(
            status="unknown" if left or undecided else "proved",
            reason=reason,
            equilibria=_told_apart(found, spots, digits),
            remaining=tuple(map(enclosures, left)),
            nearest=tuple(map(int, nearest)),
            _proof=proof,
        )


def _number(count: int) -> str:
    return counted(count, "equilibrium", "equilibria")


def _told_apart(found: list[Equilibrium], spots: Floats, digits: int) -> tuple[Equilibrium, ...]:
    """Those that would print like another get all their digits."""
    gap = 10.0 ** -min(digits, 14)
    # Close points have close shadows on a line, which rules out nearly all pairs.
    shadows, reach = spots @ oblique(spots.shape[1]), 4 * gap * (1 + np.abs(spots).max(1))
    order = np.argsort(shadows)
    starts, ends = np.searchsorted(shadows[order], [shadows - reach, shadows + reach])
    for k in np.flatnonzero(ends - starts > 1):
        others = spots[order[starts[k] : ends[k]]]
        if np.isclose(others, spots[k], rtol=gap, atol=gap).all(axis=1).sum() > 1:
            found[k] = replace(found[k], digits=None)
    return tuple(found)
