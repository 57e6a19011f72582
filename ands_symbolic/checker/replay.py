"""Replays a reduction and a symmetry, confirming that each step leaves the field as it is.

Each step is an identity of g alone, so nothing here leans on the thesis.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from ..exact.pacing import paced
from ..exact.vectors import Vector, added, negated, scaled, vector_sum, zeros
from ..model.representation import Representation
from .claim import Rejected, confirm, field
from .models import equal

Equality: TypeAlias = Callable[[Vector, Vector], bool]
"""True proves two vectors equal: for all values of the parameters, or throughout a case."""


def replay(
    mu: Representation, steps: list[Any], symmetry: Any = None, equal: Equality = equal
) -> Representation:
    """The model after the steps and then the symmetry, if there is one."""
    n, zero = mu.n, zeros(mu.n)
    # Unit k is at place n + k, after the visible units; a unit that has gone has no weights.
    # Only a step looks at the row of a visible unit.
    rows = (zero, *mu.arguments) if steps else (*[zero] * (n + 1), *mu.a)
    weights = dict(enumerate(mu.w))
    bias = [weights.pop(0)]
    for step in paced(steps, cost=10 * n):
        number, unit = field(step, "operation", int), field(step, "unit", int)
        if unit < 1 or n + unit not in weights:
            raise Rejected(f"a step removes hidden unit {unit}, which is not there")
        w, a = weights.pop(n + unit), rows[n + unit]
        if number == 1:
            applies = equal(w, zero)
        elif number == 2:
            applies = equal(a[1:], zero)
            value = mu.g.exact(a[0])
            bias.append(scaled(w, value))
        else:
            into, rho = field(step, "into", int), field(step, "rho", int)
            place = into + n * (number == 4)
            applies = (
                (number, place > n) in ((3, False), (4, True))
                and place in weights
                and rho in (1, -1)
                and equal(a if rho == 1 else negated(a), rows[place])
            )
            if applies:
                weights[place] = added(weights[place], w, rho)
            if rho == -1:
                bias += _bias_of_flip(mu, w)
        if not applies:
            raise Rejected(f"operation {number} does not apply to hidden unit {unit}")
    units = [(w, rows[place]) for place, w in weights.items() if place > n]
    if symmetry is not None:
        units = _permuted(units, field(symmetry, "permutation", list))
        for place in paced(_places(field(symmetry, "flips", list), len(units)), cost=4 * n):
            w, a = units[place - 1]
            units[place - 1] = negated(w), negated(a)
            bias += _bias_of_flip(mu, w)
    return mu.replace(
        w=(
            vector_sum(bias),
            *(weights[j] for j in range(1, n + 1)),
            *(w for w, _ in units),
        ),
        a=tuple(a for _, a in units),
    )


def _bias_of_flip(mu: Representation, w: Vector) -> list[Vector]:
    confirm(mu.g.reflection is not None, f"{mu.activation} has no rule by which to flip a unit")
    return mu.g.bias_of_flip(w)


def confirm_same(mu: Representation, nu: Representation, equal: Equality = equal) -> None:
    left, right = ((*m.linear, *m.w, *m.a) for m in (mu, nu))
    confirm(
        (mu.n, mu.r, mu.activation) == (nu.n, nu.r, nu.activation)
        and all(map(equal, paced(left, mu.n), right)),
        "the steps and the symmetry do not lead to the other model",
    )


def _places(places: list[Any], r: int) -> list[int]:
    are_whole = set(map(type, places)) <= {int}
    valid = are_whole and len(set(places) & set(range(1, r + 1))) == len(places)
    confirm(valid, f"the symmetry must name hidden units from 1 to {r}, none twice")
    return places


def _permuted(units: list[tuple[Vector, Vector]], places: list[Any]) -> list[tuple[Vector, Vector]]:
    confirm(len(places) == len(units), f"the permutation must have {len(units)} entries")
    placed = list(units)
    for unit, place in zip(units, _places(places, len(units)), strict=True):
        placed[place - 1] = unit
    return placed
