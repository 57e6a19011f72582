"""Surds: sums of rational multiples of roots of whole numbers, such as 1/2 - 3*sqrt(5).

They are the algebraic weights that people write. Products of primes to powers strictly between 0
and 1 are linearly independent over the rationals (Besicovitch), so a surd has one form: it is 0,
or equal to another surd, only if it is written so.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable

from gmpy2 import iroot, is_prime, mpq, mpz

from .limits import QUICK_BITS
from .real import FACTORED_BELOW, UNIT, ZERO, Monomial, Real, Scalar


@functools.lru_cache(maxsize=4096)
def is_basic(monomial: Monomial) -> bool:
    """Whether it is a product of different primes, each to a power in (0, 1) in lowest terms."""
    return len({atom.arg for atom, _ in monomial}) == len(monomial) and all(
        atom.kind == "radical"
        and not isinstance(atom.arg, Real)
        and atom.arg.denominator == 1
        and atom.arg < FACTORED_BELOW  # below which the test for a prime is a proof
        and is_prime(atom.arg.numerator)
        and e < atom.data
        and math.gcd(e, atom.data) == 1
        for atom, e in monomial
    )


def is_surd(x: Real) -> bool:
    """
    >>> from ands_symbolic.exact.reading import scalar
    >>> is_surd(scalar("1/(1 + sqrt(6)) + 4^(1/3)")), is_surd(scalar("sqrt(1 + sqrt(2))"))
    (True, False)
    """
    return x.den == UNIT and all(map(is_basic, x.num))


def are_surds(values: Iterable[Scalar]) -> bool:
    """Whether each is a surd or a rational, so that ``==`` compares them by value."""
    reals = [x for x in values if isinstance(x, Real)]
    monomials = set[Monomial]().union(*[x.num for x in reals])
    return all(x.den == UNIT for x in reals) and all(map(is_basic, monomials))


def bounds(x: Scalar) -> tuple[mpq, mpq]:
    """Rationals below and above a surd, which agree to many digits unless its terms cancel."""
    if not isinstance(x, Real):
        return x, x
    low = high = ZERO
    for monomial, c in x.num.items():
        below, above = _bounds_of(monomial)
        if c < 0:
            below, above = above, below
        low, high = low + c * below, high + c * above
    return low, high


@functools.lru_cache(maxsize=4096)
def _bounds_of(monomial: Monomial) -> tuple[mpq, mpq]:
    below = above = mpq(1)
    for atom, e in monomial:
        floor, _ = iroot(mpz(atom.arg) ** e << QUICK_BITS * atom.data, atom.data)
        below *= mpq(floor, 1 << QUICK_BITS)
        above *= mpq(floor + 1, 1 << QUICK_BITS)
    return below, above
