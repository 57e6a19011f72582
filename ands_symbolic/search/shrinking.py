"""Makes the weights of a counterexample as plain as they can be while it stays one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from gmpy2 import mpq

from ..exact.vectors import Matrix
from ..model.leak import diagonal
from ..model.representation import Representation
from ..runtime.budget import spend
from ..runtime.errors import OutOfTime

_DENOMINATORS = (1, 2, 4, 10, 100)
"""A fraction is rounded to the first of these that keeps the counterexample."""


def plainest(mu: Representation, fails: Callable[[Representation], bool]) -> Representation:
    """A local minimum of ``_cost`` among the networks that fail; or the best when time is up.

    >>> plainest(Representation([["7/3", "41/4"]]), lambda mu: mu.w[1][0] > 2)
    Representation([[0, 3]], [], tau=1)
    """
    tried: set[tuple[Matrix, ...]] = set()

    def fails_anew(nu: Representation) -> bool:
        is_new = (key := (nu.linear, nu.w, nu.a)) not in tried
        tried.add(key)
        return is_new and fails(nu)

    with suppress(OutOfTime):
        start = None
        while start is not mu:
            start = mu
            mu = next(filter(fails_anew, _all_at_once(mu)), mu)
            for block in ("w", "a"):
                for i, row in enumerate(getattr(mu, block)):
                    for j in range(len(row)):
                        spend()
                        mu = next(filter(fails_anew, _one_entry(mu, block, i, j)), mu)
    return mu


def _all_at_once(mu: Representation) -> Iterator[Representation]:
    """The network with tau = 1; or with all weights rounded or halved, so that copies stay so."""

    def changed(rows: Matrix, factor: mpq) -> Matrix:
        return tuple(tuple(mpq(round(mpq(x) * factor)) for x in row) for row in rows)

    half, one = mpq(1, 2), mpq(1)
    if mu.linear != (plain := diagonal([-one] * mu.n)):
        yield mu.replace(linear=plain)
        if leak := -mu.linear[0][0]:  # with the time rescaled, the equilibria stay
            yield mu.replace(linear=plain, w=tuple(tuple(x / leak for x in w) for w in mu.w))
    for of_w, of_a in ((half, half), (half, one), (one, half), (one, one)):
        w, a = changed(mu.w, of_w), changed(mu.a, of_a)
        if (w, a) != (mu.w, mu.a):
            yield mu.replace(w=w, a=a)


def _one_entry(mu: Representation, block: str, i: int, j: int) -> Iterator[Representation]:
    rows: Matrix = getattr(mu, block)
    x = mpq(rows[i][j])
    near = {mpq(round(x * q), q) for q in _DENOMINATORS}
    smaller = {mpq(int(x * share)) for share in (0, mpq(1, 2), mpq(3, 4))}
    for y in sorted({*near, *smaller, mpq(int(x) - (x > 0) + (x < 0)), mpq(1)}, key=_cost):
        if _cost(y) < _cost(x):
            row = (*rows[i][:j], y, *rows[i][j + 1 :])
            yield mu.replace(**{block: (*rows[:i], row, *rows[i + 1 :])})


def _cost(x: mpq) -> tuple[int, mpq, bool]:
    return x.denominator, abs(x), x < 0
