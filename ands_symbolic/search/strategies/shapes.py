"""A strategy for the networks that random weights rarely give: steep, degenerate, symmetric."""

from __future__ import annotations

from collections.abc import Sequence

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from ...exact.real import ONE, ZERO, Scalar, dot
from ...exact.vectors import Vector, negated
from ...model.activations import ACTIVATIONS
from ...model.leak import diagonal
from ...model.representation import Representation
from .models import Unit, linear_parts
from .options import Choice, Size, choices, size_range

# Each list starts with its plainest member, which is what shrinking tends to.
_COUPLINGS = st.sampled_from(["any", "weak", "weak", "none", "symmetric", "antisymmetric"])
"""How the visible units act on each other. Those that hardly do multiply their equilibria."""
_BIASES = st.sampled_from(["any", "centred", "small"])
"""Centred biases make the field symmetric about a point."""
_UNITS = st.sampled_from([*["any", "one state"] * 4, "dead", "constant", "visible", "copy"])
"""The last four break conditions A to D."""
_SIGNS = st.sampled_from(["any", "exciting"])
"""Of the weight of each visible unit on itself."""

_STEPS = 4
_NUMBERS = st.integers(-4 * _STEPS, 4 * _STEPS).map(lambda k: mpq(k, _STEPS))
"""Quarters up to 4. They come from integers, along which ``hypothesis.target`` can climb."""
_GAINS = st.integers(0, 4).map(lambda k: mpq(2**k))
_FINE = 256
_NUDGES = st.tuples(st.booleans(), st.integers(-_FINE // 4, _FINE // 4)).map(
    lambda drawn: 1 + mpq(drawn[0] * drawn[1], _FINE)
)
"""A factor near 1 on all weights, for the claims that fail only in a narrow window."""
_WEAK = mpq(1, 8)


def networks(
    n: Size = (1, 2), r: Size = (0, 2), *, activation: Choice = "tanh", linear: Choice = "one"
) -> SearchStrategy[Representation]:
    """Any (Wv, A), and often a steep, degenerate or symmetric one: where conjectures fail."""
    visible, hidden = size_range(n, "n", 1), size_range(r, "r")
    activations = st.sampled_from(choices(activation, tuple(ACTIVATIONS), "activation"))
    linears = {k: linear_parts(k, linear) for k in range(visible[0], visible[1] + 1)}
    sizes = st.tuples(st.integers(*visible), st.integers(*hidden))

    @st.composite
    def network(draw: DrawFn) -> Representation:
        (n, r), g = draw(sizes), draw(activations)
        rows = draw(linears[n])
        w, a = _weights(draw, n, r, ACTIVATIONS[g].reflection or 0)
        return Representation.of(rows, w, a, activation=g)

    return network()


def _weights(
    draw: DrawFn, n: int, r: int, reflection: Scalar
) -> tuple[tuple[Vector, ...], tuple[Vector, ...]]:
    """The columns of Wv and the rows of A. Every shape uses the same draws, so that the search
    can change a shape and keep the numbers."""
    gain, biases = draw(_GAINS) * draw(_NUDGES), draw(_BIASES)
    visible = _visible(draw, n)
    units: list[Unit] = []
    for _ in range(r):
        units.append(_unit(draw, n, units, biases))
    columns = [*visible, *(w for w, _ in units)]
    bias = _scaled(_numbers(draw, n), _bias_factor(biases))
    if biases != "any":  # g - g(0) is odd, so take the g(0) of each unit out of the bias
        bias = tuple(b - reflection * sum(w[i] for w in columns) / 2 for i, b in enumerate(bias))
    return tuple(_scaled(w, gain) for w in (bias, *columns)), tuple(a for _, a in units)


def _visible(draw: DrawFn, n: int) -> list[Vector]:
    """The columns of Wvv."""
    coupling, signs = draw(_COUPLINGS) if n > 1 else "any", draw(_SIGNS)
    drawn = [_numbers(draw, n) for _ in range(n)]

    def weight(i: int, j: int) -> Scalar:
        if i == j:
            return abs(mpq(drawn[j][i])) if signs == "exciting" else drawn[j][i]
        if i > j and coupling.endswith("symmetric"):
            return drawn[i][j] if coupling == "symmetric" else -drawn[i][j]
        return drawn[j][i] * {"weak": _WEAK, "none": ZERO}.get(coupling, ONE)

    return [tuple(weight(i, j) for i in range(n)) for j in range(n)]


def _unit(draw: DrawFn, n: int, earlier: Sequence[Unit], biases: str) -> Unit:
    """A hidden unit: its outgoing weights, and its row of A."""
    kind, state, steepness = draw(_UNITS), draw(st.integers(0, n - 1)), draw(_GAINS)
    w, slopes, centre = _numbers(draw, n), _numbers(draw, n), draw(_NUMBERS)
    axis = diagonal([ONE] * n)[state]
    if kind == "one state":
        w, slopes = _scaled(axis, dot(w, axis)), _scaled(axis, dot(slopes, axis))
    # The bias grows with the slopes, so that a steep unit still switches among the states.
    bias = centre * max(abs(mpq(x)) for x in slopes) * (ZERO if biases == "centred" else ONE)
    a = _scaled((bias, *slopes), steepness)
    match kind:
        case "dead":
            return (ZERO,) * n, a
        case "constant":
            return w, (centre, *(ZERO,) * n)
        case "copy" if earlier:
            return w, negated(earlier[-1][1]) if centre < 0 else earlier[-1][1]
        case "copy" | "visible":
            return w, (ZERO, *axis)
    return w, a


def _bias_factor(biases: str) -> Scalar:
    return {"any": ONE, "small": _WEAK, "centred": ZERO}[biases]


def _numbers(draw: DrawFn, count: int) -> Vector:
    return tuple(draw(_NUMBERS) for _ in range(count))


def _scaled(vector: Vector, factor: Scalar) -> Vector:
    return tuple(x * factor for x in vector)
