"""Strategies for exact numbers, points and affine functions."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeAlias

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...exact.decide import is_zero
from ...exact.reading import scalar
from ...exact.real import ONE, ZERO, Scalar
from ...exact.vectors import Vector
from ...model import display
from ...model.representation import numbered
from ...runtime.errors import BadInput
from ...runtime.options import whole_number

Weights: TypeAlias = "SearchStrategy[Any] | None"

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
    advice = "for larger ones, use hypothesis.strategies.fractions"
    most = whole_number(most, "most", 1, 100, advice=advice)
    denominator = whole_number(denominator, "denominator", 1, 100, advice=advice)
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
    entries = exact_weights(weights)
    vectors = st.tuples(*[entries] * n)
    return vectors.map(made_nonzero) if nonzero else vectors


def affine_rows(
    n: int, *, weights: Weights = None, constant: bool = True
) -> SearchStrategy[Vector]:
    """Rows (a_0, ..., a_n) of A. With ``constant=False``, only those that satisfy condition B."""
    slopes = points(n, weights=weights, nonzero=not constant)
    return st.tuples(exact_weights(weights), slopes).map(lambda t: (t[0], *t[1]))


def affine_functions(
    n: int, *, weights: Weights = None, constant: bool = True
) -> SearchStrategy[str]:
    """``affine_rows`` as text in x1, ..., xn, which ``independent`` takes."""
    rows = affine_rows(n, weights=weights, constant=constant)
    return rows.map(lambda a: display.affine(a, numbered("x", n)))


def made_nonzero(vector: Vector) -> Vector:
    return (ONE, *vector[1:]) if all(map(is_zero, vector)) else vector


def exact_weights(weights: Weights) -> SearchStrategy[Scalar]:
    if weights is None:
        return rationals()
    if not isinstance(weights, SearchStrategy):
        raise BadInput(f"weights must be a strategy, such as rationals(), not {weights!r:.40}")
    return weights.map(scalar)
