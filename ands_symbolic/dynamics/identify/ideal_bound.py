"""An upper bound on dim V where no lumping explains a relation, as can happen without a leak.

Candidates come from exact Taylor coefficients. A candidate c holds along a trajectory exactly when
a unit driven by c·(1, g(u)) does not notice the motion, which is a question for ``nds_ideals``.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...exact.decide import vanishes
from ...exact.functions import derivative, substitute
from ...exact.linear import matrix_product
from ...exact.real import ZERO, dot, parameter
from ...exact.vectors import Vector
from ...model.pair import Pair
from ...model.representation import Representation
from ...runtime.budget import spend
from ..derivatives import unit_inputs
from ..nds.ideals import Ideal, stable_ideal
from .complement import Complement, complement
from .lower_bound import Minor, Observation
from .lumping import outputs

MAX_ORDER = 8
"""Exact Taylor coefficients grow too fast to go further."""


def bound_by_ideals(
    mu: Representation, observations: Sequence[Observation], minor: Minor
) -> tuple[Complement, tuple[Ideal, ...]] | None:
    """The vectors orthogonal to the minor's rows, with an ideal for each on each trajectory."""
    highest = max(order for _, order in minor.rows)
    if highest > MAX_ORDER:
        return None
    field, derivatives = mu.field(), outputs(mu, [tuple(map(parameter, mu.states))])

    def rate(f: Vector) -> Vector:
        spend()
        return tuple(dot([derivative(y, x) for x in mu.states], field) for y in f)

    for _ in range(highest):
        derivatives.append(rate(derivatives[-1]))
    values = [dict(zip(mu.states, seen._point, strict=True)) for seen in observations]
    rows = [tuple(substitute(y, values[i]) for y in derivatives[k]) for i, k in minor.rows]
    vectors = complement(rows, []).vectors
    starts = outputs(mu, [seen._point for seen in observations])
    if not all(vanishes(dot(c, row)) for c in vectors for row in starts):
        return None
    ideals = []
    for c in vectors:
        for start in (seen._point for seen in observations if seen.moves):
            if (ideal := stable_ideal(_listener(mu, c, start))) is None:
                return None
            ideals.append(ideal)
    return Complement(len(mu.w) - len(vectors), vectors, ()), tuple(ideals)


def _listener(mu: Representation, c: Vector, start: Vector) -> Pair:
    """One visible unit with weights c, and as hidden units all of the model's, from ``start``."""
    slopes = [a[1:] for a in mu.arguments]
    rows = [(row[0], ZERO, *row[1:]) for row in (c, *matrix_product(slopes, mu.rows))]
    leak = [[ZERO] * mu.n, *matrix_product(slopes, mu.linear)]
    linear = tuple((ZERO, *row, *[ZERO] * mu.r) for row in leak)
    network = Representation.of(linear, tuple(zip(*rows, strict=True)), activation=mu.activation)
    return Pair.of(network, unit_inputs(mu, start))
