"""Strategies for changes of coordinates and time, and for models that differ by one."""

from __future__ import annotations

from functools import lru_cache, partial

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...exact.decide import is_zero
from ...exact.linear import identity, matrix_product
from ...exact.real import ONE, ZERO, Scalar
from ...exact.vectors import Matrix
from ...model.change import KINDS, Change, kinds_of_change
from ...model.representation import Representation
from ...runtime.errors import BadInput
from ...runtime.options import whole_number
from .models import irreducible_representations, symmetries
from .numbers import Weights, exact_weights, points
from .options import Choice, Size

_SPEEDS = st.sampled_from([ONE, mpq(2), mpq(3), mpq(1, 2), mpq(3, 2), mpq(1, 3), mpq(5)])


def changes(n: int, up_to: Choice = KINDS, *, weights: Weights = None) -> SearchStrategy[Change]:
    """Changes of coordinates, of time, or both, on n states. They shrink towards the identity.

    P is drawn as a permutation times a lower and an upper triangular matrix, as every invertible
    matrix can be written, so no draw is singular.
    """
    n, kinds = whole_number(n, "n", 1), kinds_of_change(up_to)
    speeds = _SPEEDS if "time" in kinds else st.just(ONE)
    exact_weights(weights)
    if "coordinates" not in kinds:
        return speeds.map(partial(Change.of, identity(n), None))
    vectors = points(n, weights=weights)
    matrices = st.builds(_invertible, st.tuples(*[vectors] * n), st.permutations(range(n)))
    return st.builds(Change.of, matrices, vectors, speeds)


def changed_representations(
    n: Size = (1, 3),
    r: Size = (0, 3),
    up_to: Choice = KINDS,
    *,
    weights: Weights = None,
    activation: Choice = "tanh",
    linear: Choice = "tau",
) -> SearchStrategy[tuple[Representation, Representation, Change]]:
    """Triples (μ, ν, change): μ is irreducible, and the change carries its field to that of ν.

    The hidden units of ν are shuffled and flipped too. Shrinking can drop any one unit.
    """
    if not (kinds := kinds_of_change(up_to)):
        raise BadInput('up_to must be "coordinates", "time" or both')
    models = irreducible_representations(
        n, r, weights=weights, activation=activation, linear=linear
    )
    return models.flatmap(
        lambda mu: _changes(mu.n, kinds, weights).flatmap(partial(_relabelled, mu))
    )


@lru_cache
def _changes(n: int, kinds: tuple[str, ...], weights: Weights) -> SearchStrategy[Change]:
    return changes(n, kinds, weights=weights)


def _relabelled(
    mu: Representation, change: Change
) -> SearchStrategy[tuple[Representation, Representation, Change]]:
    nu = mu.transformed(change)
    return symmetries(nu.r).map(lambda gamma: (mu, gamma(nu), change))


def _invertible(entries: Matrix, order: list[int]) -> Matrix:
    """The entries below the diagonal go to one factor, and the others to the second."""

    def pivot(x: Scalar) -> Scalar:
        return ONE if is_zero(x) else x

    n = len(entries)
    lower = [(*xs[:i], ONE, *[ZERO] * (n - 1 - i)) for i, xs in enumerate(entries)]
    upper = [(*[ZERO] * i, pivot(xs[i]), *xs[i + 1 :]) for i, xs in enumerate(entries)]
    product = matrix_product(lower, upper)
    return tuple(tuple(product[i]) for i in order)
