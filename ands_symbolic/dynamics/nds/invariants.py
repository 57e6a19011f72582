"""Proofs that a pair is an NDS, by a linear space that holds the deviation u_h - h(x).

One argument covers an invariant graph (the space is 0), units that never reach the visible ones,
units that leave the graph together and cancel, and linear relations among them.
See docs/methods/invariants.md.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...exact.decide import vanishes
from ...exact.functions import derivative
from ...exact.linear import Rows, echelon
from ...exact.linear_relations import rational_parts, unified
from ...exact.real import ONE, ZERO, Scalar, dot, parameter
from ...exact.vectors import Vector
from ...model.leak import diagonal
from ...model.pair import Pair
from ...runtime.budget import spend


def unknowns(count: int) -> list[Scalar]:
    """Variables with names that no parameter can have."""
    return [parameter(f"#{k}") for k in range(1, count + 1)]


def field_with(pair: Pair, hidden: Sequence[Scalar]) -> Vector:
    """F_W at (x, hidden), in the variables x."""
    return pair.network.field([*map(parameter, pair.states), *hidden])


def deviation_spaces(pair: Pair) -> Iterator[Rows | None]:
    """None for each space outgrown, and then a basis of one that proves the pair an NDS, if any.

    The space grows until it holds the deviation's velocity at every point that it allows. The
    search ends without a basis once such points show a different visible velocity.
    """
    n, r, h = pair.n, pair.r, unified(pair.h)
    slopes = [[derivative(f, x) for x in pair.states] for f in h]
    on_graph = field = field_with(pair, h)
    basis: Rows = []
    while all(vanishes(x - y) for x, y in zip(field[:n], on_graph, strict=False)):
        drift = [v - dot(slope, on_graph[:n]) for v, slope in zip(field[n:], slopes, strict=True)]
        parts = {
            tuple(part.get(k, ZERO) for k in range(r)) for part in rational_parts(unified(drift))
        }
        larger = echelon([*basis, *parts])[0]
        if len(larger) == len(basis):
            yield basis
            return
        yield None
        spend()
        basis = larger if basis else echelon([*larger, *_unheard(pair)])[0]
        s = unknowns(len(basis))
        field = field_with(pair, [f + dot(b, s) for f, *b in zip(h, *basis, strict=True)])


def _unheard(pair: Pair) -> Rows:
    """The directions of the hidden units from which no path of weights leads to a visible one.

    The space would take in a chain of them one at a time.
    """
    network, heard = pair.network, list(range(pair.n))
    silent = set(range(pair.n, network.n))
    for i in heard:
        new = {k for k in silent if network.w[k + 1][i] or network.linear[i][k]}
        silent -= new
        heard.extend(new)
    identity = diagonal([ONE] * pair.r)
    return [identity[k - pair.n] for k in silent]
