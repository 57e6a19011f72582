"""Matrix products of exact tensors, and the matrix of any other linear operator."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from ...exact.linear import matrix_product
from ...exact.real import ZERO, Scalar, total
from ...runtime.budget import spend
from .entries import (
    Entries,
    Entry,
    Exact,
    NotFollowed,
    Tensor,
    constant,
    each,
    entries_of,
    scalars_of,
)
from .file import check_size

_LARGEST_DENOMINATOR = 10_000
_ROUNDING = 1e-14
"""Of a coefficient that doubles give. Such fractions lie a million times further apart."""

_PRODUCTS = 200_000
"""Those of constants that are made between two looks at the time limit."""


def matmul(x: Tensor, y: Tensor) -> Entries:
    """As ``numpy.matmul``, which would copy a sum of entries for each term that it adds."""
    kinds = _holds_no_terms(x), _holds_no_terms(y)
    left, right = (
        scalars_of(t) if plain else entries_of(t) for t, plain in zip((x, y), kinds, strict=True)
    )
    a = left[None] if left.ndim == 1 else left
    b = right[:, None] if right.ndim == 1 else right
    if min(a.ndim, b.ndim) < 2 or a.shape[-1] != b.shape[-2]:
        raise ValueError("the shapes do not fit")
    stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    check_size(math.prod((*stack, a.shape[-2], b.shape[-1])))
    a, b = (np.broadcast_to(t, stack + t.shape[-2:]) for t in (a, b))
    result = np.empty((*stack, a.shape[-2], b.shape[-1]), dtype=object)
    for k in np.ndindex(stack):
        match kinds:
            case True, True:
                result[k] = _of_constants(a[k], b[k])
            case False, True:
                result[k] = _weighted(a[k], b[k])
            case True, False:
                result[k] = _weighted(b[k].T, a[k].T).T
            case _:
                result[k] = a[k] @ b[k]
    return result.reshape(
        stack + a.shape[-2:-1] * (left.ndim > 1) + b.shape[-1:] * (right.ndim > 1)
    )


def by_basis(function: Callable[[NDArray[Any]], NDArray[Any]], x: Entries) -> Entries:
    """The value at x of a linear function of doubles whose coefficients are simple fractions."""
    at_zero = function(np.zeros(x.shape))
    check_size(x.size * (x.size + at_zero.size))
    result = each(lambda _: constant(ZERO), at_zero)
    if at_zero.any():
        raise NotFollowed("cannot be evaluated without rounding")
    for j, term in enumerate(x.flat):
        spend()
        image = function(np.eye(1, x.size, j).reshape(x.shape))
        for i in np.flatnonzero(image):
            result.flat[i] += term.scaled(_fraction(image.flat[i]))
    return result


def _fraction(x: float) -> Scalar:
    simple = Fraction(x if math.isfinite(x) else 0).limit_denominator(_LARGEST_DENOMINATOR)
    if not abs(simple - x) < _ROUNDING:
        raise NotFollowed("cannot be evaluated without rounding")
    return mpq(simple)


def _holds_no_terms(tensor: Tensor) -> bool:
    return not isinstance(tensor, Exact) or all(x.is_number for x in tensor.entries.flat)


def _of_constants(left: Entries, right: Entries) -> Entries:
    result = np.full((len(left), right.shape[1]), ZERO, dtype=object)
    # Each slice converts the right factor anew, so there should be few of them.
    rows, step = right.tolist(), max(_PRODUCTS // max(1, right.size), math.isqrt(len(left)), 1)
    for start in range(0, len(left) if right.size else 0, step):
        spend()
        part = slice(start, start + step)
        result[part] = matrix_product(left[part].tolist(), rows)
    return each(constant, result)


def _weighted(vectors: Entries, weights: Entries) -> Entries:
    """Each row of entries times a matrix of scalars."""
    terms = sum(len(x.terms) for x in vectors.flat)
    check_size(terms * weights.shape[1])
    columns = weights.T.tolist()
    result = np.empty((len(vectors), len(columns)), dtype=object)
    for i, vector in enumerate(vectors):
        result[i] = list(_sums(vector, columns))
    return result


def _sums(vector: Entries, columns: Sequence[Sequence[Scalar]]) -> Iterator[Entry]:
    places: dict[int, list[tuple[int, Scalar]]] = {}
    for j, x in enumerate(vector):
        for term, c in x.terms.items():
            places.setdefault(term, []).append((j, c))
    once = [(term, *found[0]) for term, found in places.items() if len(found) == 1]
    often = [(term, found) for term, found in places.items() if len(found) > 1]
    for column in columns:
        spend()
        terms = {term: column[j] * c for term, j, c in once}
        terms |= {term: total(column[j] * c for j, c in found) for term, found in often}
        yield Entry(terms) if terms else constant(ZERO)
