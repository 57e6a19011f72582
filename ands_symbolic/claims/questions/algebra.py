"""Models, their matrices and their symmetries."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Sequence
from typing import Any

from ...algebra import group as symmetries
from ...algebra import orbits
from ...algebra.group import Symmetry
from ...algebra.independence import Independence
from ...algebra.independence import independent as independent_functions
from ...algebra.irreducibility import varying_units
from ...algebra.membership import AffineMaps
from ...algebra.membership import affine_maps as solve_for_maps
from ...algebra.orbits import Orbit
from ...algebra.reduction import Reduction, reduce
from ...exact.real import ONE, dot, parameters_in
from ...exact.vectors import Vector
from ...model.pair import Pair, as_representation
from ...model.representation import Representation
from ...runtime.budget import spend
from ...runtime.errors import BadInput, DependsOnParameters, Undecided
from ..scope import TermValue
from ..values import VARIABLE, Members

MAX_LISTED = 50_000
"""Members of a group or an orbit that are listed: all, up to six hidden units."""
_MOST_UNITS = 100_000


def entries(value: Any, count: int | None = None, what: str = "the point") -> Vector:
    """A tuple of numbers, of which there may be only one."""
    found = value if isinstance(value, tuple) else (value,)
    found = tuple(x[0] if isinstance(x, tuple) and len(x) == 1 else x for x in found)
    if any(isinstance(x, tuple) for x in found) or count not in (None, len(found)):
        raise BadInput(f"{what} needs {count or 'only'} number{'s' * (count != 1)}")
    return found


def rows(value: Any) -> tuple[Vector, ...]:
    """A matrix, or its only row."""
    is_matrix = isinstance(value, tuple) and all(isinstance(row, tuple) for row in value)
    return tuple(entries(row, what="a row") for row in (value if is_matrix else [value]))


def network(Wv: Any, A: Any = None, tau: Any = ONE) -> TermValue:
    model = Representation(rows(Wv), None if A is None else rows(A), entries(tau, 1, "tau")[0])
    return TermValue(model, model.assumptions)


def field(model: Any, x: Any) -> Vector:
    mu = as_representation(model)
    return tuple(mu.field(entries(x, mu.n)))


def hidden(model: Any, x: Any) -> Vector:
    point = entries(x, model.n)
    if not isinstance(model, Pair):
        return tuple(dot(a, (ONE, *point)) for a in as_representation(model).a)
    if model.h_domain:
        raise Undecided("this h is not defined everywhere")
    return tuple(model.h_at(point))


def hidden_units(model: Any) -> int:
    return model.r if isinstance(model, Pair) else as_representation(model).r


def full_matrix(model: Any) -> tuple[Vector, ...]:
    return model.network.rows if isinstance(model, Pair) else as_representation(model).lifted_rows()


def independent(functions: Sequence[Any], activation: str = "tanh") -> Independence:
    values = [entries(f, 1, "a function")[0] for f in functions]
    variables = sorted(x for x in parameters_in(values) if re.fullmatch(VARIABLE, x))
    return independent_functions(
        values, variables=variables or ["x"], activation=activation, timeout=None
    )


def affine_maps(model: Any) -> AffineMaps:
    pair = model if isinstance(model, Pair) else Pair.lift(as_representation(model))
    return solve_for_maps(pair, pair.n, timeout=None)


def all_maps(found: AffineMaps) -> Members:
    if found.status == "unknown":
        raise Undecided(found.reason)
    if found._a is None:
        return Members(())
    return Members((found._a,), complete=not found.free, doubt="there are infinitely many maps")


def reduction(model: Any) -> Reduction:
    found = reduce(model, timeout=None)
    if found.status != "proved":
        raise Undecided(found.reason)
    if found.cases[1:]:
        raise DependsOnParameters("the minimal model depends on the parameters")
    return found


def minimal_models(model: Any) -> Orbit:
    if model.parameters:
        reduction(model)
    return orbits.minimal_models(model, timeout=None)


def orbit(model: Any) -> Orbit | Members:
    mu = as_representation(model)
    if not varying_units(mu):
        return orbits.orbit(mu, timeout=None)
    return Members(tuple(apply(gamma, mu) for gamma in group(mu.r).certain), distinct=False)


def models_of(found: Orbit | Members) -> Members:
    if isinstance(found, Members):
        return found
    is_whole = found.size <= MAX_LISTED
    listed = tuple(itertools.islice(found, MAX_LISTED if is_whole else 1))
    doubt = f"an orbit of more than {MAX_LISTED:,} models is not listed"
    return Members(listed, complete=is_whole, doubt=doubt, size=found.size)


def group(r: int) -> Members:
    if not 0 <= r <= _MOST_UNITS:
        raise BadInput(f"a group needs from 0 to {_MOST_UNITS:,} hidden units")
    size = symmetries.order(r)
    listed = symmetries.elements(r) if size <= MAX_LISTED else [Symmetry.identity(0)]
    doubt = f"a group of more than {MAX_LISTED:,} elements is not listed"
    return Members(
        tuple(map(_shortest, listed)), complete=size <= MAX_LISTED, doubt=doubt, size=size
    )


def theta(unit: int) -> Symmetry:
    return Symmetry.theta(_largest(unit), unit)


def sigma(unit: int, other: int) -> Symmetry:
    return _shortest(Symmetry.transposition(_largest(unit, other), unit, other))


def compose(factors: Sequence[Symmetry]) -> Symmetry:
    r = max(gamma.r for gamma in factors)
    return _shortest(functools.reduce(lambda g, h: g * h, (_widened(x, r) for x in factors)))


def apply(gamma: Symmetry, model: Any) -> Representation:
    mu = as_representation(model)
    if gamma.r > mu.r:
        raise BadInput(f"this symmetry moves hidden unit {gamma.r}, but the model has {mu.r}")
    return _widened(gamma, mu.r)(mu)


def _largest(*units: int) -> int:
    if min(units) < 1 or max(units) > _MOST_UNITS:
        raise BadInput(f"hidden units are numbered from 1 to at most {_MOST_UNITS:,}")
    return max(units)


def _shortest(gamma: Symmetry) -> Symmetry:
    """In a claim a symmetry has no size: it leaves alone the units that it does not name."""
    spend()
    moved = [k for k, place in enumerate(gamma.permutation, 1) if k != place]
    return Symmetry(gamma.permutation[: max([0, *moved, *gamma.flips])], gamma.flips)


def _widened(gamma: Symmetry, r: int) -> Symmetry:
    return Symmetry((*gamma.permutation, *range(gamma.r + 1, r + 1)), gamma.flips)
