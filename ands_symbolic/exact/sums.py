"""Long sums: of quotients, kept short, and of tanh terms, such as a gap between two fields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flint import arb

from .balls import enclose, precision
from .decide import accurate, representatives
from .functions import tanh
from .limits import FINE_BITS, QUICK_BITS, REPORTED_BITS
from .real import HALF, ONE, UNIT, ZERO, Real, Scalar, atoms, from_polynomial, total

_MOST_DENOMINATORS = 3
"""Up to this many, their product is still short."""


def short_sum(terms: Sequence[Scalar]) -> Scalar:
    """The sum, with fewer denominators if it has many: each doubles the length of the result."""
    denominators = {from_polynomial(x.den) for x in terms if isinstance(x, Real) and x.den != UNIT}
    if len(denominators) <= _MOST_DENOMINATORS:
        return total(terms)
    same = representatives([*terms, *(-x for x in terms)], strict=False)
    return total([_as_polynomial(same[x]) for x in terms])


def _as_polynomial(x: Scalar) -> Scalar:
    """x without its denominator, if that is 1 + exp(u) or 1 + tanh(u)^2."""
    if isinstance(x, Real) and len(x.den) == 2:
        top, bottom = from_polynomial(x.num), from_polynomial(x.den)
        for atom in atoms(bottom):
            t = atom.real()
            if atom.kind == "exp" and bottom == t + ONE:
                return top * (1 - tanh(atom.arg * HALF)) * HALF
            if atom.kind == "tanh" and bottom == t * t + ONE:
                return top * (1 - t * tanh(2 * atom.arg) * HALF)
    return x


def tanh_sum(constant: Scalar, terms: Iterable[tuple[Scalar, Scalar]]) -> arb:
    """constant + Σ c·tanh(u) over the pairs (c, u), as ``exact.decide.accurate`` would give it."""
    collected: dict[Scalar, Scalar] = {}
    for c, u in terms:
        if not isinstance(u, Real) and u < 0:
            c, u = -c, -u
        collected[u] = collected.get(u, ZERO) + c
    left = [(c, u) for u, c in collected.items() if c and u]
    with precision(FINE_BITS + QUICK_BITS):
        ball = sum((enclose(c) * enclose(u).tanh() for c, u in left), enclose(constant))
    if ball.is_finite() and ball.rel_accuracy_bits() >= REPORTED_BITS:
        return ball
    return accurate(total([constant, *(c * tanh(u) for c, u in left)]))
