"""The shapes of polynomials in exp and tanh, and the rewritings that ``decide`` tries on them."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from gmpy2 import mpq

from ..runtime.budget import spend
from ..runtime.errors import TooLarge
from .algebraic import algebraic_sign
from .balls import enclose, precision
from .fold import Fold
from .limits import MAX_PRODUCT, QUICK_BITS, SATURATED
from .real import (
    ONE,
    UNIT,
    ZERO,
    Atom,
    Monomial,
    Polynomial,
    Real,
    Scalar,
    atoms,
    from_polynomial,
    parts,
    total,
)


def is_algebraic(x: Scalar) -> bool:
    return all(atom.algebraic for atom in atoms(x))


def is_linear_form(x: Real) -> bool:
    """Whether x is linear in tanh's of algebraic numbers, so that once collected it is not 0."""
    outer = ([power for power in monomial if not power[0].algebraic] for monomial in x.num)
    return all(
        len(powers) == e == 1 and atom.kind == "tanh" and is_algebraic(atom.arg)
        for powers in outer
        for atom, e in powers
    )


def is_exponential(atom: Atom) -> bool:
    return atom.kind in ("tanh", "exp")


def blocks(p: Polynomial) -> list[Polynomial]:
    """p as a sum of polynomials that share no exp or tanh. Terms without any join the first."""
    linked: dict[Atom, list[Atom]] = {}
    for monomial in p:
        groups = [linked.setdefault(a, [a]) for a, _ in monomial if is_exponential(a)]
        for group in groups[1:]:
            small, large = sorted((linked[group[0]], linked[groups[0][0]]), key=len)
            if small is not large:
                large += small
                linked.update(dict.fromkeys(small, large))
    found: dict[Atom | None, Polynomial] = {}
    first = next(iter(linked.values()), [None])[0]
    for monomial, c in p.items():
        leader = next((linked[a][0] for a, _ in monomial if a in linked), first)
        found.setdefault(leader, {})[monomial] = c
    return list(found.values())


def replaced(x: Scalar, by: Mapping[Atom, Scalar]) -> Scalar:
    """A polynomial with other polynomials for some of its atoms."""
    if all(value == atom.real() for atom, value in by.items()):
        return x
    return Fold(mpq, lambda atom, _: by.get(atom, atom.real()), add=total)(x)


def without_zero_terms(x: Scalar) -> Scalar:
    coefficients: dict[Monomial, Polynomial] = {}
    for monomial, c in parts(x)[0].items():
        outer = tuple(power for power in monomial if not power[0].algebraic)
        inner = tuple(power for power in monomial if power[0].algebraic)
        coefficients.setdefault(outer, {})[inner] = c
    return from_polynomial(
        {
            tuple(sorted(outer + inner)): c
            for outer, p in coefficients.items()
            if list(p) == [()] or algebraic_sign(Real(p, UNIT))
            for inner, c in p.items()
        }
    )


def with_tails(x: Real) -> Scalar:
    """x with tanh u written ±(1 - tail) for large u, so that the ones cancel exactly."""
    tails = {}
    with precision(QUICK_BITS):
        for atom in atoms(x):
            if atom.kind == "tanh" and abs(u := enclose(atom.arg)) > SATURATED:
                side = ONE if u > 0 else -ONE
                tails[atom] = side * (ONE - Atom("tail", side * atom.arg).real())
    return without_zero_terms(replaced(x, tails))


def without_tanh(
    terms: dict[tuple[Monomial, Scalar], mpq], atom: Atom, degree: int
) -> dict[tuple[Monomial, Scalar], mpq]:
    if len(terms) * (degree + 1) > MAX_PRODUCT // 4:
        raise TooLarge("too many different tanh terms to compare exactly")
    shifts = [atom.arg * (2 * k) for k in range(degree + 1)]
    result: dict[tuple[Monomial, Scalar], mpq] = {}
    for (monomial, exponent), c in terms.items():
        spend()
        rest = tuple(power for power in monomial if power[0] is not atom)
        factors = _cleared_power(dict(monomial).get(atom, 0), degree)
        for shift, factor in zip(shifts, factors, strict=True):
            key = (rest, exponent + shift)
            result[key] = result.get(key, ZERO) + c * factor
    return {key: c for key, c in result.items() if c}


@functools.lru_cache(maxsize=256)
def _cleared_power(power: int, degree: int) -> list[int]:
    """The coefficients of (E - 1)^power (E + 1)^(degree - power), the constant first."""
    result = [1]
    for constant in [-1] * power + [1] * (degree - power):
        result = [constant * c + lower for c, lower in zip([*result, 0], [0, *result], strict=True)]
    return result
