"""Strategies for pairs, inside and outside M_r^n."""

from __future__ import annotations

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from ...exact.real import ONE, dot, parameter
from ...exact.vectors import Vector
from ...model.leak import diagonal
from ...model.pair import Pair
from ...model.representation import Representation, numbered
from ...runtime.errors import BadInput
from .models import representations
from .numbers import Weights, points
from .options import Choice, Size, choices, size_range

BLOCKS = ("bias", "visible", "hidden")
"""w0h, Whv and Whh: the blocks of W that the three equations of (3.8) fix."""
MAPS = ("constant", "affine", "quadratic")


def member_pairs(
    n: Size = (1, 2), r: Size = (1, 3), *, weights: Weights = None, activation: Choice = "tanh"
) -> SearchStrategy[Pair]:
    """Pairs (W, A) in M_r^n."""
    return representations(n, r, weights=weights, activation=activation).map(Pair.lift)


def nonmember_pairs(
    n: Size = (1, 2),
    r: Size = (1, 3),
    blocks: Choice = BLOCKS,
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
) -> SearchStrategy[Pair]:
    """Pairs with an affine h that break equation (3.8), in these ``BLOCKS`` and no others."""
    size_range(r, "r", 1)
    chosen = choices(blocks, BLOCKS, "blocks")
    members = member_pairs(n, r, weights=weights, activation=activation)
    return members.flatmap(lambda pair: damaged(pair, chosen, weights=weights))


def damaged(
    pair: Pair, blocks: Choice = BLOCKS, *, weights: Weights = None
) -> SearchStrategy[Pair]:
    """This pair with one to three entries changed, in these ``BLOCKS`` of W's hidden rows."""
    n, m = pair.n, pair.n + pair.r
    if not pair.r:
        raise BadInput("this pair has no hidden units, so equation (3.8) cannot fail")
    spans = {"bias": range(1), "visible": range(1, n + 1), "hidden": range(n + 1, m + 1)}
    columns = [j for block in choices(blocks, BLOCKS, "blocks") for j in spans[block]]
    places = st.tuples(st.integers(n, m - 1), st.sampled_from(columns))
    gaps = points(1, weights=weights, nonzero=True)

    def moved(changes: dict[tuple[int, int], Vector]) -> Pair:
        w = [list(column) for column in pair.network.w]
        for (i, j), (gap,) in changes.items():
            w[j][i] += gap
        return Pair.of(pair.network.replace(w=tuple(map(tuple, w))), pair.h, pair.h_domain)

    return st.dictionaries(places, gaps, min_size=1, max_size=3).map(moved)


def pairs(
    n: Size = (1, 2),
    r: Size = (1, 2),
    h: Choice = "affine",
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
) -> SearchStrategy[Pair]:
    """Any W, with an h that is constant, affine or quadratic. Few of these lie in M_r^n."""
    maps = st.sampled_from(choices(h, MAPS, "h"))
    return _pairs(representations(n, r, weights=weights, activation=activation), maps, weights)


@st.composite
def _pairs(
    draw: DrawFn, tops: SearchStrategy[Representation], maps: SearchStrategy[str], weights: Weights
) -> Pair:
    mu, kind = draw(tops), draw(maps)
    n, m = mu.n, mu.n + mu.r
    rows = [*mu.rows, *(draw(points(m + 1, weights=weights)) for _ in mu.a)]
    x = list(map(parameter, numbered("x", n)))
    h = [a[0] if kind == "constant" else dot(a, (ONE, *x)) for a in mu.a]
    if kind == "quadratic":
        squares = points(n, weights=weights, nonzero=True)
        h = [f + dot(draw(squares), [y * y for y in x]) for f in h]
    network = mu.replace(
        linear=diagonal([mu.linear[0][0]] * m),
        w=tuple(zip(*rows, strict=True)),
        a=(),
        states=numbered("u", m),
    )
    return Pair.of(network, tuple(h))
