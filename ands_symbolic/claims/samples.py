"""Values of letters at which a claim may fail. Each is only a guess, which the caller checks."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence

from gmpy2 import mpq

from ..exact.conditions import Condition
from ..exact.functions import derivative, substitute
from ..exact.real import ONE, ZERO, Real, Scalar, parameters
from ..exact.regions import Region, conditions_in, meet, replaced
from ..runtime.budget import current, spend
from ..runtime.errors import BadInput, Undecided
from .scope import ClaimRun, letters_in

Values = dict[str, Scalar]

_SIMPLE = tuple(map(mpq, ("1", "0", "-1", "2", "-2", "1/2", "-1/2", "3", "-3", "5", "10", "-10")))
"""These come first, since they become the witness that users read."""
_SIZES = (2, 3, 5, 10, 100, 10_000)
"""Largest numerators and denominators of random values, in turn."""
_STEPS = tuple(sign * mpq(1, 10**k) for k in (0, 1, 3) for sign in (1, -1))
"""From an edge, where claims tend to fail."""
_DRAWS = 200
_PROPOSALS = 6
"""Points that are asked of z3."""
_SOLVER_SHARE = 1 / 3


def is_empty(region: Region, run: ClaimRun) -> bool:
    """Whether z3 proves it empty, or ``Undecided``."""
    if isinstance(region, bool):
        return not region
    from ..exact.solver import candidates

    return next(candidates([], [run.with_bounds(region)], []), None) is None


def at_values(region: Region, values: Mapping[str, Scalar]) -> Region | None:
    """What is left of it with these values put in. None if it is undefined or undecided there."""

    def fixed(condition: Condition) -> Region:
        domain: list[Condition] = []
        found = Condition(substitute(condition.value, values, domain), condition.relation)
        return meet([*domain, found if parameters(found.value) else found.holds()])

    try:
        return replaced(region, fixed)
    except (BadInput, Undecided):
        spend()
        return None


def samples(
    names: Sequence[str], failing: Region, undecided: Region, run: ClaimRun, most: int
) -> Iterator[Values]:
    """First where the claim is known to fail, then at ``most`` so many where it is not decided."""
    seen = set()
    has_others = bool(letters_in(undecided) - {*names, *run.bounds})
    for region, count in ((failing, len(_SIMPLE)), (undecided, _PROPOSALS if has_others else most)):
        if region is False or not count:
            continue
        inside = (x for x in _guesses(names, region, run) if at_values(region, x) is not False)
        for values in itertools.islice(inside, count):
            if (key := tuple(values.values())) not in seen:
                seen.add(key)
                yield values


def _guesses(names: Sequence[str], region: Region, run: ClaimRun) -> Iterator[Values]:
    edges = [_edges(name, names, region, run) for name in names]
    if any(isinstance(x, Real) and parameters(x) for x in edges[0]):
        yield from (
            {name: x} | dict.fromkeys(names[1:], ONE) for name in names[:1] for x in edges[0]
        )
    yield from (dict.fromkeys(names, x) for x in _SIMPLE)
    yield {name: mpq(k) for k, name in enumerate(names, 1)}
    yield from ({names[0]: x} for x in edges[0] if not names[1:])
    proposed = _proposed(names, region, run)
    yield from proposed
    rng = random.Random(0)
    for size in itertools.islice(itertools.cycle(_SIZES), _DRAWS):
        spend()
        yield {name: _drawn(rng, size, own) for name, own in zip(names, edges, strict=True)}
        if proposed:  # between two points of a region there are often more
            (p, q), t = rng.choices(proposed, k=2), mpq(rng.randint(1, size), size + 1)
            yield {name: t * p[name] + (1 - t) * q[name] for name in names}


def _drawn(rng: random.Random, size: int, edges: Sequence[Scalar]) -> Scalar:
    """Anywhere, or at an edge, or between two."""
    if not edges or rng.random() < 1 / 3:
        return mpq(rng.randint(-size, size), rng.randint(1, size))
    (low, high), t = rng.choices(edges, k=2), mpq(rng.randint(0, size), size)
    return t * low + (1 - t) * high


def _edges(name: str, names: Sequence[str], region: Region, run: ClaimRun) -> list[Scalar]:
    """The values at which a condition that is linear in this letter changes, and some near by."""
    found = []
    for condition in conditions_in(region):
        with contextlib.suppress(BadInput, Undecided):
            slope = derivative(condition.value, name)
            if isinstance(slope, mpq) and slope:
                edge = -substitute(condition.value, {name: ZERO}) / slope
                found += [edge] * parameters(edge).isdisjoint([*names, *run.bounds])
    return list(dict.fromkeys([*found, *(x + step for x in found for step in _STEPS)]))


def _proposed(names: Sequence[str], region: Region, run: ClaimRun) -> list[Values]:
    from ..exact.solver import candidates

    found: list[Values] = []
    if region is not True:
        with contextlib.suppress(Undecided), current().share(_SOLVER_SHARE).enforced():
            for values in itertools.islice(
                candidates(names, [run.with_bounds(region)], []), _PROPOSALS
            ):
                found += [values]
    return found
