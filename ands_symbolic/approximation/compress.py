"""``compress``: fewer hidden units, with a proved bound on how far the field moves on a box."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..algebra.canonical import tidied
from ..exact.decide import by_value, sign
from ..exact.real import ZERO, Scalar
from ..fields.distance import (
    RESTS_ON,
    Gap,
    difference_of_networks,
    largest_length,
    rounded_up,
)
from ..fields.merging import MAX_MERGED, neighbours
from ..fields.network import NetworkField
from ..fields.numeric import float_matrix, to_float
from ..formats.matrices import to_json
from ..model.change import Change
from ..model.change_display import mapping
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import Json, counted, indented
from ..numerics.arrays import BallArray, arithmetic, float_below, hull
from ..numerics.subdivision import Supremum, supremum
from ..runtime.budget import Budget, Progress, current, long_call, spend
from ..runtime.errors import Undecided
from ..runtime.workers import Workers
from .distance import Distance, decimal
from .fit.orbits import orbits_of
from .request import half_widths, read_box, read_error
from .symmetric import KeptGroup
from .synthesis import FITTING, ROOM_TO_CHECK, STRETCH, Synthesis

MAX_REFITTED = 8
"""States of a model that is refitted. Past this, subdivision could not prove the fit."""

_MERGING_DISTANCES = (0.3, 0.1, 3e-2, 1e-2, 3e-3, 1e-3, 1e-4, 1e-5, 1e-7, 0)
"""Between the arguments of units that are given one row. The boldest is tried first."""

_SPENT = 0.95
"""Of the error, on merging and dropping units. The proof needs the rest."""

_THICKNESS = 1e-3
"""Of the widest side, for a side that is a point, in a fit with symmetries."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Compression(Distance):
    """A reduced model with fewer hidden units, whose field is within ``bound`` of the original's.

    When the verdict is *unknown*, ``model`` and ``bound`` are the best that were reached.
    """

    models: tuple[Representation, Representation]
    _group: KeptGroup | None = None

    @property
    def model(self) -> Representation:
        return self.models[1]

    @property
    def symmetries(self) -> tuple[Change, ...]:
        """Changes of coordinates that keep both models exactly, and generate all that were kept."""
        return self._group.generators if self._group else ()

    def details(self) -> Json:
        kept = {"symmetries": [g.to_json() for g in self.symmetries]} if self.symmetries else {}
        return {"model": to_json(self.model), **kept, **super().details()}

    def lines(self) -> list[str]:
        lines, group, states = self.model.summary(), self._group, self.model.states
        if group and group.generators:
            count = "this symmetry" if len(group) == 2 else f"{len(group)} symmetries, made from"
            lines += [
                f"It keeps {count}:",
                *indented([mapping(g, states) for g in group.generators]),
            ]
        if group and group.others and self._bound:
            lines.append(f"Other symmetries of the model may be lost, as {group.others}.")
        return lines


@long_call
def compress(
    model: Representation | Pair,
    *,
    box: Any,
    error: Any,
    keep_symmetries: bool = True,
    timeout: float | None = 120,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Compression:
    """As few hidden units as we can find, with the field proved within ``error`` on the box.

    The model is reduced exactly, near-duplicate units are merged, and then it is refitted. L, the
    activation and the states stay. The answer is unknown if no unit could be spared.

    The model's own symmetries stay too, exactly, so an odd field keeps its equilibrium at 0.
    Without ``keep_symmetries`` fewer units may do.

    >>> mu = Representation([[0, 0, 1, 1]], [[1, 2], ["1.01", 2]])
    >>> found = compress(mu, box="-2:2", error="1e-3")
    >>> found.status, found.model.r
    ('proved', 1)
    """
    budget, mu = Budget(timeout, progress), as_representation(model)
    mu.require_numbers("compression")
    sides, limit = read_box(box, mu.n), read_error(error, zero=True)
    best = Compression(
        status="unknown", reason="", models=(mu, mu), _box=sides, _error=limit, _bound=ZERO
    )
    obstacle = mu.g.lacks_independence("minimality") or "the model is minimal"
    try:
        with budget.enforced(), Workers(executor) as workers, arithmetic():
            best = replace(best, models=(mu, reduced := tidied(mu)))
            if reduced.r and float_below(limit) > 0:
                with budget.share(1, progress=(0, 0)).enforced():
                    best = replace(best, _group=KeptGroup.of(reduced) if keep_symmetries else None)
                    best = _merged(best, workers)
                best, obstacle = _refitted(best, reduced, workers)
    except Undecided as failure:
        obstacle = str(failure)
    return _concluded(best, obstacle)


def _concluded(best: Compression, obstacle: str) -> Compression:
    before, after, bound = best.models[0].r, best.model.r, best._bound or ZERO
    claim = f"{counted(after, 'hidden unit')} in place of {before} keep{'s' * (after == 1)}"
    claim += f" the field within {decimal(bound)} on the box." if bound else " the field exactly."
    if not before:
        return replace(best, status="proved", reason="the model has no hidden units to spare.")
    if after < before and sign(best._error - bound) >= 0:
        return replace(best, status="proved", reason=claim)
    reason = f"no hidden unit could be spared within {decimal(best._error)}, as {obstacle}"
    reason = f"{reason}; {claim}" if after < before else f"{reason}."
    if best.symmetries:
        reason += " Fewer units may do with --no-keep-symmetries, or keep_symmetries=False."
    return replace(best, reason=reason)


def _improved(best: Compression, model: Representation, bound: Scalar) -> Compression:
    return replace(best, models=(best.models[0], model), _bound=bound, rests_on=RESTS_ON)


def _merged(best: Compression, workers: Workers) -> Compression:
    """Give near-duplicates one row, and drop the lightest units. This needs no subdivision."""
    mu, sides = best.model, hull(best._box)
    # These only steer, so any other activation may be taken to be about as steep as tanh.
    _, height, steepness = map(to_float, mu.g.in_tanh) if mu.g.in_tanh else (0, 1, 1)
    if mu.r > MAX_MERGED:
        return best
    rows = BallArray.of_scalars(mu.arguments).mid.T * steepness
    lengths = np.linalg.norm(BallArray.of_scalars(mu.w[1:]).mid, axis=1) * height
    corner, goal = (
        np.vstack([np.append(1, sides.mid), np.diag(np.append(0, sides.rad))[1:]]),
        float_below(best._error),
    )
    group = best._group if best.symmetries else None
    orbits = _orbits(mu, group) if group else [[k] for k in range(mu.n + mu.r)]
    order = np.array([k for orbit in orbits for k in orbit])
    for within in _MERGING_DISTANCES:
        spend()
        leaders, signs = np.arange(mu.n + mu.r), np.ones(mu.n + mu.r)
        nearest, signs[order] = neighbours(rows[:, order], sides, within)
        leaders[order] = order[nearest]
        moved = np.abs(corner @ (rows - rows[:, leaders] * signs)).sum(0)
        spare = _SPENT * goal - moved[mu.n :] @ lengths[mu.n :]
        if not spare > 0:
            continue
        a = [
            tuple(int(s) * x for x in mu.arguments[k]) for k, s in zip(leaders, signs, strict=True)
        ]
        light = np.argsort(lengths[mu.n :])
        for k in light[np.cumsum(lengths[mu.n :][light]) < spare / 2]:
            a[mu.n + k] = (ZERO,) * (mu.n + 1)
        merged = mu.replace(a=tuple(a[mu.n :]))
        smaller = group.averaged(_firsts(merged, orbits)) if group else tidied(merged)
        if smaller.r == mu.r:
            break
        if smaller.r > mu.r:  # a short orbit was moved onto a long one
            continue
        found = largest_length(difference_of_networks(mu, smaller), best._box, best._error, workers)
        if not found.obstacle:
            return _improved(
                best,
                smaller,
                min(rounded_up(ROOM_TO_CHECK * found.bound), best._error, key=by_value),
            )
    return best


def _orbits(mu: Representation, group: KeptGroup) -> list[list[int]]:
    """The places of the units with weights, by orbits. Those with a visible unit come first, since
    it cannot move; then the short ones, since a unit moves only onto an earlier one."""
    heard = np.flatnonzero([any(w) for w in mu.w[1:]])
    rows = float_matrix(mu.arguments)[heard]
    orbits = [heard[members].tolist() for members, _ in orbits_of(rows, group.maps)]
    return sorted(orbits, key=lambda orbit: (orbit[0] >= mu.n, len(orbit)))


def _firsts(mu: Representation, orbits: list[list[int]]) -> Representation:
    """The first unit of each orbit, with the weight of them all. Averaging restores the others."""
    sizes, zero = {orbit[0]: len(orbit) for orbit in orbits}, (ZERO,) * mu.n
    weights = {k: tuple(size * x for x in mu.w[1 + k]) for k, size in sizes.items()}
    hidden = [k for k in sizes if k >= mu.n]
    w = (mu.w[0], *(weights.get(k, zero) for k in (*range(mu.n), *hidden)))
    return mu.replace(w=w, a=tuple(mu.a[k - mu.n] for k in hidden))


def _refitted(
    best: Compression,
    mu: Representation,
    workers: Workers,
) -> tuple[Compression, str]:
    if mu.g.in_tanh is None:
        return best, f"{mu.g.name} units are only merged, not refitted"
    if mu.n > MAX_REFITTED or not best.model.r:
        return best, f"models of more than {MAX_REFITTED} states are only merged, not refitted"
    sides, goal = hull(best._box), min(float_below(best._error), 1e90)

    def prove(model: Representation, aim: float) -> Supremum:
        gap = Gap.of(difference_of_networks(mu, model))
        with current().share(1, progress=(FITTING, 1)).enforced():
            return supremum(gap, sides, aim, workers, stretch=STRETCH)

    # A model without visible units, such as a perceptron, stays one.
    visible = any(map(any, mu.w[1 : 1 + mu.n]))
    field, group = NetworkField(mu).cells.midpoints(), best._group if best.symmetries else None
    # A symmetry may turn a side that is a point onto one that is not.
    fitted = BallArray(sides.mid, half_widths(sides, _THICKNESS)) if group else sides
    search = Synthesis(field, fitted, mu, visible, goal, best.model.r - 1, prove, group=group)
    model, bound, obstacle = search.run(workers)
    if obstacle and best.model.r < best.models[0].r:
        return best, obstacle
    return _improved(best, model, bound), obstacle
