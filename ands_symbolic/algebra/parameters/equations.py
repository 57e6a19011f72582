"""One equation in the parameters, rewritten as simpler alternatives with the same solutions."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

from ...exact import functions
from ...exact.decide import is_zero, sign, vanishes
from ...exact.real import (
    ZERO,
    Atom,
    Real,
    Scalar,
    atoms,
    factors,
    from_polynomial,
    parameter,
    parameters,
)
from ...runtime.errors import BadInput

_ONE_TO_ONE = ("tanh", "exp", "log", "radical")
"""The kinds of atom whose equations are solved. Any other equation is kept as it is."""


class Alternative(NamedTuple):
    """``name = value``, where the name is not in the value; or, without a name, ``value = 0``."""

    name: str | None
    value: Scalar


@functools.lru_cache(maxsize=4096)
def alternatives(x: Scalar) -> tuple[Alternative, ...] | None:
    """x = 0, where x is defined, exactly when one of these holds. None means always."""
    if not isinstance(x, Real) or not parameters(x):
        return None if is_zero(x) else ()
    if vanishes(x):
        return None
    found: list[Alternative] = []
    for factor in factors(x):
        more = _irreducible(factor) if parameters(factor) else alternatives(factor)
        if more is None:
            return None
        found += more
    return tuple(found)


def _irreducible(p: Real) -> tuple[Alternative, ...] | None:
    varying = sorted(atom for atom in atoms(p) if atom.parameters)
    for atom in reversed(varying):
        alone = all(atom.parameters.isdisjoint(a.parameters) for a in varying if a is not atom)
        if atom.kind == "parameter" and alone and (value := _solved_for(p, atom)) is not None:
            return (Alternative(atom.data, value),)
    last = varying[-1]
    if len(varying) == 1 and last.kind == "parameter" and atoms(p) == {last}:
        return tuple(Alternative(last.data, value) for value in _real_roots(p, last))
    if last.kind in _ONE_TO_ONE and (value := _solved_for(p, last)) is not None:
        if not parameters(value):
            argument = _preimage(last, value)
            return () if argument is None else alternatives(last.arg - argument)
        # Each of these functions is one to one, and tanh is odd.
        other = varying[0]
        if (other.kind, other.data) == (last.kind, last.data) and value == other.real():
            return alternatives(last.arg - other.arg)
        if other.kind == last.kind == "tanh" and value == -other.real():
            return alternatives(last.arg + other.arg)
    return (Alternative(None, p),)


def _solved_for(p: Real, atom: Atom) -> Scalar | None:
    """The value of the atom at which p is 0, if p is linear in it with a fixed nonzero slope."""
    powers = {m: dict(m).get(atom, 0) for m in p.num}
    if max(powers.values()) > 1:
        return None
    slope = from_polynomial(
        {tuple(a for a in m if a[0] is not atom): c for m, c in p.num.items() if powers[m]}
    )
    if parameters(slope) or is_zero(slope):
        return None
    return -from_polynomial({m: c for m, c in p.num.items() if not powers[m]}) / slope


def _preimage(atom: Atom, value: Scalar) -> Scalar | None:
    """The argument at which the atom's function takes this value, if it ever does."""
    match atom.kind:
        case "tanh":
            return functions.atanh(value) if sign(1 - value * value) > 0 else None
        case "exp":
            return functions.log(value) if sign(value) > 0 else None
        case "log":
            return functions.exp(value)
        case "radical":
            return value**atom.data if sign(value) >= 0 else None
    raise atom.unexpected("solving an equation")


def _real_roots(p: Real, atom: Atom) -> Iterator[Scalar]:
    by_degree = {dict(m).get(atom, 0): c for m, c in p.num.items()}
    coefficients = [by_degree.get(e, ZERO) for e in range(max(by_degree), -1, -1)]
    for index in range(1, len(coefficients)):
        try:
            yield functions.root(ZERO + index, *coefficients)
        except BadInput:  # there are no more real roots
            return


def residual(alternative: Alternative) -> Scalar:
    """What is 0 where the alternative holds."""
    name, value = alternative
    return value if name is None else parameter(name) - value
