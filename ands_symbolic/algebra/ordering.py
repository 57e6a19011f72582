"""The signs and the order that single out one point of each orbit (section 5.1)."""

from __future__ import annotations

import functools
from collections.abc import Callable

from gmpy2 import mpq

from ..exact.balls import enclose, precision
from ..exact.decide import sample, sign
from ..exact.limits import QUICK_BITS
from ..exact.pacing import paced
from ..exact.real import Scalar, parameters
from ..exact.surds import are_surds, bounds
from ..exact.vectors import Vector, differences, mapped, negated, stored
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..runtime.budget import spend
from ..runtime.errors import Undecided
from .group import Symmetry
from .irreducibility import violations


def ordering(mu: Representation, sign: Callable[[Scalar], int] = sign) -> Symmetry:
    """The γ that takes an irreducible μ into B^n: each w_k positive, then the a_k rising.

    Both orders are lexicographic. It is ``Undecided`` where ``sign`` is.
    """
    flipped = [_leading_sign(w, sign) < 0 for w in paced(mu.outgoing, cost=4 * mu.n)]
    rows = [negated(a) if flip else a for a, flip in paced(zip(mu.a, flipped, strict=True), mu.n)]
    if mu.is_rational:
        units = sorted(range(mu.r), key=rows.__getitem__)
    else:

        def compare(k: int, other: int) -> int:
            spend()
            gaps = (sign(x - y) for x, y in differences(rows[k], rows[other]))
            return next(filter(None, gaps), 0)

        # After sorting by guesses, the exact sort needs about one comparison a unit.
        guess = _surd_guess if are_surds(mu.formulas) else _ball_guess
        guesses = [mapped(guess, row) for row in paced(rows, cost=50 * mu.n)]
        units = sorted(range(mu.r), key=guesses.__getitem__)
        units.sort(key=functools.cmp_to_key(compare))
    permutation = [0] * mu.r
    for place, k in enumerate(units, 1):
        permutation[k] = place
    return Symmetry(permutation, (p for p, flip in zip(permutation, flipped, strict=True) if flip))


def in_search_set(model: Representation | Pair) -> bool:
    """Whether a model without parameters lies in B^n."""
    mu = as_representation(model, any_size=True)
    mu.require_numbers("the test for B^n")
    return not violations(mu) and ordering(mu) == Symmetry.identity(mu.r)


def _leading_sign(w: Vector, sign: Callable[[Scalar], int]) -> int:
    for x in filter(None, stored(w)):
        if side := sign(x):
            return side
    raise Undecided("a hidden unit sends nothing, but was not removed")


def _surd_guess(x: Scalar) -> mpq:
    return bounds(x)[0]


def _ball_guess(x: Scalar) -> float:
    with precision(QUICK_BITS):
        return float(enclose(x, sample(parameters(x))).mid())
