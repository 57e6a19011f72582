"""Strategies for representations, irreducible or padded, and for their symmetries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress
from typing import TypeAlias, TypeVar

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from ...algebra.group import Symmetry
from ...exact.real import ONE, ZERO
from ...exact.vectors import Matrix, Vector, negated
from ...model.activations import ACTIVATIONS as _ACTIVATIONS
from ...model.leak import diagonal
from ...model.pair import Pair, as_representation
from ...model.parameters import same_values
from ...model.representation import Representation
from ...runtime.errors import BadInput
from ..padding import REDUNDANCIES, Padding
from .numbers import Weights, affine_rows, exact_weights, made_nonzero, points
from .options import Choice, Size, choices, size_range

Unit: TypeAlias = "tuple[Vector, Vector]"
T = TypeVar("T")

ACTIVATIONS = tuple(name for name, g in _ACTIVATIONS.items() if g.independence)
"""The activations for which the theorems of chapters 4 and 5 hold."""
LINEAR_PARTS = ("one", "tau", "taus", "none", "matrix")
"""tau = 1; one drawn tau; one for each unit; no leak; any matrix L."""

_KEEP = st.sampled_from([False] + [True] * 15)
_TAUS = st.sampled_from([ONE, mpq(2), mpq(1, 2), mpq(5), mpq(3), mpq(5, 2), mpq(1, 3)])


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
    return st.one_of([kinds[kind] for kind in choices(linear, LINEAR_PARTS, "linear")])


def representations(
    n: Size = (1, 3),
    r: Size = (0, 3),
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
    linear: Choice = "tau",
) -> SearchStrategy[Representation]:
    """Any (Wv, A), irreducible or not."""
    return _models(n, r, weights, activation, linear, irreducible=False)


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
    return _models(n, r, weights, activation, linear, irreducible=True)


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
    chosen = choices(kinds, REDUNDANCIES, "kinds")
    if not mu.r:
        chosen = [kind for kind in chosen if kind != "split"]
        if not chosen:
            raise BadInput("this model has no hidden unit to split; choose another kind")
    least, most = size_range(units, "units")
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
    size_range(units, "units", 1)
    chosen, (least, most) = choices(kinds, REDUNDANCIES, "kinds"), size_range(r, "r")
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


def _models(
    n: Size, r: Size, weights: Weights, g: Choice, linear: Choice, *, irreducible: bool
) -> SearchStrategy[Representation]:
    exact_weights(weights)
    activations = tuple(choices(g, ACTIVATIONS, "activation"))
    kinds = tuple(choices(linear, LINEAR_PARTS, "linear"))
    sizes = size_range(n, "n", 1), size_range(r, "r")
    models = _Models(*sizes, weights, activations, kinds, irreducible)
    return st.integers(*models.n).flatmap(partial(_of_size, models))


@dataclass(frozen=True)
class _Models:
    """What both strategies for representations do, once their arguments are checked."""

    n: tuple[int, int]
    r: tuple[int, int]
    weights: Weights
    activations: tuple[str, ...]
    linear: tuple[str, ...]
    irreducible: bool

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
        a = (bias, *made_nonzero(tuple(slopes)))
        while any(_sign_equivalent(a, b) for b in taken):
            a = (a[0] + 1, *a[1:])
        taken.append(a)
        repaired.append((made_nonzero(w), a))
    return repaired


def _sign_equivalent(a: Vector, b: Vector) -> bool:
    return same_values(a, b) or same_values(a, negated(b))
