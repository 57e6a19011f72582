"""Hypothesis strategies that construct valid models, points and group elements.

A *size* (``n``, ``r``, ``units``) is a number, or a pair (least, most). A *choice*
(``activation``, ``linear``, ``kinds``) is one name, or several to draw from. ``weights`` is any
strategy for exact numbers, such as ``hypothesis.strategies.integers(-2, 2)``. Shrinking can drop
any one unit, visible or hidden.

>>> from ands_symbolic import falsify
>>> falsify(lambda mu: mu.r < 1, irreducible_representations(n=1, r=(0, 1))).witness
Representation([[0, 0, 1]], [[1, 1]], tau=1)
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import compress
from typing import Any, TypeAlias, TypeVar

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from ..algebra.group import Symmetry, negated
from ..exact.decide import is_zero
from ..exact.errors import BadInput
from ..exact.reading import Matrix, Vector, scalar
from ..exact.real import ONE, ZERO, Scalar, dot, parameter
from ..model import display
from ..model.activation import ACTIVATIONS as _ACTIVATIONS
from ..model.leak import diagonal
from ..model.pair import Pair, as_representation
from ..model.parameters import same_values
from ..model.representation import Representation
from .padding import Padding

Size: TypeAlias = "int | tuple[int, int]"
Choice: TypeAlias = "str | Iterable[str]"
Weights: TypeAlias = "SearchStrategy[Any] | None"
Unit: TypeAlias = "tuple[Vector, Vector]"
T = TypeVar("T")

ACTIVATIONS = tuple(_ACTIVATIONS)
LINEAR_PARTS = ("one", "tau", "taus", "none", "matrix")
"""tau = 1; one drawn tau; one for each unit; no leak; any matrix L."""
REDUNDANCIES = ("dead", "constant", "visible", "split", "cancelling")
"""Units against conditions A, B, C and D; and two units, against D, that cancel."""
BLOCKS = ("bias", "visible", "hidden")
"""w0h, Whv and Whh: the blocks of W that the three equations of (3.8) fix."""
MAPS = ("constant", "affine", "quadratic")

_KEEP = st.sampled_from([False] + [True] * 15)
_TAUS = st.sampled_from([ONE, mpq(2), mpq(1, 2), mpq(5), mpq(3), mpq(5, 2), mpq(1, 3)])
_IRRATIONALS = ("sqrt(2)", "sqrt(3)", "tanh(1)", "tanh(1/2)", "exp(1)", "sqrt(2) + sqrt(3)")
_HIDDEN_ZEROS = (
    "tanh(2) - 2*tanh(1)/(1 + tanh(1)^2)",
    "sqrt(2) + sqrt(3) - sqrt(5 + 2*sqrt(6))",
    "tanh(1) - (exp(2) - 1)/(exp(2) + 1)",
    "sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)",
    "tanh(3/2)*(1 + tanh(1)*tanh(1/2)) - tanh(1) - tanh(1/2)",
)


@cache
def rationals(most: int = 4, denominator: int = 4) -> SearchStrategy[Scalar]:
    """Fractions between -most and most, with at most this denominator. They shrink towards 0.

    0, 1 and -1 make up about a third of the draws, since claims tend to fail there.
    """
    if not all(isinstance(x, int) and 1 <= x <= 100 for x in (most, denominator)):
        raise BadInput(
            "most and denominator must be whole numbers from 1 to 100; "
            "for larger ones, use hypothesis.strategies.fractions"
        )
    wholes = sorted(map(mpq, range(-most, most + 1)), key=lambda x: (abs(x), x < 0))
    parts = list(dict.fromkeys(mpq(p, q) for q in range(2, denominator + 1) for p in range(1, q)))
    # Two draws, so that a fraction can shrink to the whole number beside it in one step.
    drawn = st.tuples(
        st.sampled_from([ZERO, *parts, *[ZERO] * len(parts)]),
        st.sampled_from(wholes + wholes[:3] * (most // 2)),
    )
    return drawn.map(lambda t: min(t[0] + t[1], wholes[-2]))


def irrationals() -> SearchStrategy[Scalar]:
    """p + q·c for rationals p and q (which may be 0), and c such as sqrt(2), tanh(1) or e."""
    constants = st.sampled_from(list(map(scalar, _IRRATIONALS)))
    small = rationals(2, 2)
    return st.tuples(small, small, constants).map(lambda t: t[0] + t[1] * t[2])


def hidden_zeros() -> SearchStrategy[Scalar]:
    """Numbers that are 0 and do not look it, such as sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)."""
    return st.sampled_from(list(map(scalar, _HIDDEN_ZEROS)))


def points(n: int, *, weights: Weights = None, nonzero: bool = False) -> SearchStrategy[Vector]:
    """Points of R^n, as tuples of exact numbers."""
    entries = _exact(weights)
    vectors = st.tuples(*[entries] * n)
    return vectors.map(_nonzero) if nonzero else vectors


def affine_rows(
    n: int, *, weights: Weights = None, constant: bool = True
) -> SearchStrategy[Vector]:
    """Rows (a_0, ..., a_n) of A. With ``constant=False``, only those that satisfy condition B."""
    slopes = points(n, weights=weights, nonzero=not constant)
    return st.tuples(_exact(weights), slopes).map(lambda t: (t[0], *t[1]))


def affine_functions(
    n: int, *, weights: Weights = None, constant: bool = True
) -> SearchStrategy[str]:
    """``affine_rows`` as text in x1, ..., xn, which ``independent`` takes."""
    rows = affine_rows(n, weights=weights, constant=constant)
    return rows.map(lambda a: display.affine(a, _names("x", n)))


def linear_parts(
    n: int, linear: Choice = LINEAR_PARTS, *, weights: Weights = None
) -> SearchStrategy[Matrix]:
    """The rows of L, of the kinds named in ``LINEAR_PARTS``."""
    kinds: dict[str, SearchStrategy[Matrix]] = {
        "one": st.just(diagonal([-ONE] * n)),
        "tau": _TAUS.map(lambda tau: diagonal([-1 / tau] * n)),
        "taus": st.tuples(*[_TAUS] * n).map(lambda taus: diagonal([-1 / tau for tau in taus])),
        "none": st.just(diagonal([ZERO] * n)),
        "matrix": st.tuples(*[points(n, weights=weights)] * n),
    }
    return st.one_of([kinds[kind] for kind in _chosen(linear, LINEAR_PARTS, "linear")])


def representations(
    n: Size = (1, 3),
    r: Size = (0, 3),
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
    linear: Choice = "tau",
) -> SearchStrategy[Representation]:
    """Any (Wv, A), irreducible or not."""
    return _Models.of(n, r, weights, activation, linear, irreducible=False).strategy()


def irreducible_representations(
    n: Size = (1, 3),
    r: Size = (0, 3),
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
    linear: Choice = "tau",
) -> SearchStrategy[Representation]:
    """Representations that satisfy conditions A to D of section 4.3.

    A draw that breaks one is repaired, with a 1 in a zero vector or a bias raised by 1.
    """
    return _Models.of(n, r, weights, activation, linear, irreducible=True).strategy()


def padded(
    model: Representation | Pair,
    kinds: Choice = REDUNDANCIES,
    units: Size = (1, 3),
    *,
    weights: Weights = None,
) -> SearchStrategy[Representation]:
    """Reducible representations of the same A-NDS, with ``units`` redundancies of these kinds.

    The hidden units are shuffled and flipped too. A constant unit puts a tanh into the bias.
    """
    mu = as_representation(model)
    chosen = _chosen(kinds, REDUNDANCIES, "kinds")
    if not mu.r:
        chosen = [kind for kind in chosen if kind != "split"]
        if not chosen:
            raise BadInput("this model has no hidden unit to split; choose another kind")
    least, most = _range(units, "units")
    steps = st.tuples(
        st.sampled_from(chosen),
        points(mu.n, weights=weights, nonzero=True),
        affine_rows(mu.n, weights=weights, constant=False),
        st.integers(0, mu.n - 1),
        st.integers(mu.n, mu.n + max(mu.r - 1, 0)),
    )
    return _padded(mu, _lists(steps, least, most))


def reducible_representations(
    n: Size = (1, 3),
    r: Size = (0, 2),
    kinds: Choice = REDUNDANCIES,
    units: Size = (1, 3),
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
    linear: Choice = "tau",
) -> SearchStrategy[Representation]:
    """``padded`` forms of irreducible representations that have r hidden units."""
    _range(units, "units", 1)
    chosen, (least, most) = _chosen(kinds, REDUNDANCIES, "kinds"), _range(r, "r")
    sizes = (max(least, 1), most) if chosen == ["split"] else r
    cores = irreducible_representations(
        n, sizes, weights=weights, activation=activation, linear=linear
    )
    return cores.flatmap(lambda mu: padded(mu, chosen, units, weights=weights))


def symmetries(r: int) -> SearchStrategy[Symmetry]:
    """Elements of G_r^n. They shrink towards the identity."""
    units = range(1, r + 1)
    flips = st.tuples(*[st.booleans()] * r).map(lambda flags: compress(units, flags))
    return st.builds(Symmetry, st.permutations(units), flips)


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
    _range(r, "r", 1)
    chosen = _chosen(blocks, BLOCKS, "blocks")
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
    columns = [j for block in _chosen(blocks, BLOCKS, "blocks") for j in spans[block]]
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
    maps = st.sampled_from(_chosen(h, MAPS, "h"))
    return _pairs(representations(n, r, weights=weights, activation=activation), maps, weights)


@st.composite
def _pairs(
    draw: DrawFn, tops: SearchStrategy[Representation], maps: SearchStrategy[str], weights: Weights
) -> Pair:
    mu, kind = draw(tops), draw(maps)
    n, m = mu.n, mu.n + mu.r
    rows = [*mu.rows, *(draw(points(m + 1, weights=weights)) for _ in mu.a)]
    x = list(map(parameter, _names("x", n)))
    h = [a[0] if kind == "constant" else dot(a, (ONE, *x)) for a in mu.a]
    if kind == "quadratic":
        squares = points(n, weights=weights, nonzero=True)
        h = [f + dot(draw(squares), [y * y for y in x]) for f in h]
    network = mu.replace(
        linear=diagonal([mu.linear[0][0]] * m),
        w=tuple(zip(*rows, strict=True)),
        a=(),
        states=_names("u", m),
    )
    return Pair.of(network, tuple(h))


@st.composite
def _padded(
    draw: DrawFn,
    mu: Representation,
    steps: SearchStrategy[list[tuple[str, Vector, Vector, int, int]]],
) -> Representation:
    padding = Padding(mu)
    for kind, w, a, visible, hidden in draw(steps):
        match kind:
            case "dead":
                padding.dead(a)
            case "constant":
                padding.constant(w, a[0])
            case "cancelling":
                padding.cancelling(w, a)
            case _:
                padding.split(visible if kind == "visible" else hidden, w)
    units = range(mu.n, len(padding))
    for unit in units:
        if draw(st.booleans()):
            padding.flip(unit)
    return padding.model(draw(st.permutations(units)))


@dataclass(frozen=True)
class _Models:
    """What both strategies for representations do, once their arguments are checked."""

    n: tuple[int, int]
    r: tuple[int, int]
    weights: Weights
    activations: tuple[str, ...]
    linear: tuple[str, ...]
    irreducible: bool

    @classmethod
    def of(
        cls, n: Size, r: Size, weights: Weights, g: Choice, linear: Choice, *, irreducible: bool
    ) -> _Models:
        _exact(weights)
        activations = tuple(_chosen(g, ACTIVATIONS, "activation"))
        kinds = tuple(_chosen(linear, LINEAR_PARTS, "linear"))
        return cls(_range(n, "n", 1), _range(r, "r"), weights, activations, kinds, irreducible)

    def strategy(self) -> SearchStrategy[Representation]:
        return st.integers(*self.n).flatmap(partial(_of_size, self))

    def assembled(
        self, states: list[int], units: list[Unit], visible: Matrix, linear: Matrix, g: str
    ) -> Representation:
        """The model on the states that were kept."""

        def kept(row: Vector) -> Vector:
            return tuple(row[i] for i in states)

        units = [(kept(w), (a[0], *kept(a[1:]))) for w, a in units]
        units = _repaired(units, len(states)) if self.irreducible else units
        columns = (visible[0], *(visible[1 + j] for j in states))
        return Representation.of(
            tuple(kept(linear[i]) for i in states),
            (*map(kept, columns), *(w for w, _ in units)),
            tuple(a for _, a in units),
            activation=g,
        )


@lru_cache
def _of_size(models: _Models, n: int) -> SearchStrategy[Representation]:
    weights = models.weights
    units = st.tuples(points(n, weights=weights), affine_rows(n, weights=weights))
    parts = st.tuples(
        st.tuples(*[_KEEP] * n).map(lambda flags: _kept(range(n), flags, models.n[0])),
        _lists(units, *models.r),
        st.tuples(*[points(n, weights=weights)] * (n + 1)),
        linear_parts(n, models.linear, weights=weights),
        st.sampled_from(models.activations),
    )
    return parts.map(lambda drawn: models.assembled(*drawn))


def _lists(elements: SearchStrategy[T], least: int, most: int) -> SearchStrategy[list[T]]:
    """Hypothesis deletes only short elements from a list, so each has a flag that drops it."""
    flagged = st.lists(st.tuples(_KEEP, elements), min_size=least, max_size=most)
    return flagged.map(lambda xs: _kept([x for _, x in xs], [flag for flag, _ in xs], least))


def _kept(items: Sequence[T], flags: Sequence[bool], least: int) -> list[T]:
    dropped = [k for k, flag in enumerate(flags) if not flag][: len(items) - least]
    return [x for k, x in enumerate(items) if k not in dropped]


def _repaired(units: list[Unit], n: int) -> list[Unit]:
    """The units, changed only where conditions A to D need it, so that no draw is wasted."""
    taken, repaired = [(ZERO, *row) for row in diagonal([ONE] * n)], []
    for w, (bias, *slopes) in units:
        a = (bias, *_nonzero(tuple(slopes)))
        while any(_sign_equivalent(a, b) for b in taken):
            a = (a[0] + 1, *a[1:])
        taken.append(a)
        repaired.append((_nonzero(w), a))
    return repaired


def _nonzero(vector: Vector) -> Vector:
    return (ONE, *vector[1:]) if all(map(is_zero, vector)) else vector


def _sign_equivalent(a: Vector, b: Vector) -> bool:
    return same_values(a, b) or same_values(a, negated(b))


def _exact(weights: Weights) -> SearchStrategy[Scalar]:
    if weights is None:
        return rationals()
    if not isinstance(weights, SearchStrategy):
        raise BadInput(f"weights must be a strategy, such as rationals(), not {weights!r:.40}")
    return weights.map(scalar)


def _range(size: Size, name: str, lowest: int = 0) -> tuple[int, int]:
    ends = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(ends) != 2 or set(map(type, ends)) != {int} or not lowest <= ends[0] <= ends[1]:
        raise BadInput(
            f"{name} must be a whole number from {lowest} up, or a pair (least, most) of them, "
            f"not {size!r:.40}"
        )
    return ends[0], ends[1]


def _chosen(choice: Choice, known: Sequence[str], name: str) -> list[str]:
    names = [choice] if isinstance(choice, str) else list(choice)
    if not names or not set(names) <= set(known):
        raise BadInput(f"{name} must be one or more of {', '.join(known)}, not {choice!r:.60}")
    return names


def _names(letter: str, count: int) -> tuple[str, ...]:
    return tuple(f"{letter}{i}" for i in range(1, count + 1))
