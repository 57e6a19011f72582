"""Proofs that a symmetric matrix is definite, and bounds on norms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..runtime.budget import spend
from .arrays import BallArray
from .rounding import upward


def is_positive_definite(matrix: BallArray) -> bool:
    """True proves it of every symmetric matrix in these balls.

    Each is within ρ, the largest row sum of the radii, of the midpoint S in norm. For any C,
    S - ρ is positive definite if C(S - ρ)Cᵀ is, which its dominant diagonal shows.

    >>> [is_positive_definite(BallArray.exact(np.array([[1, x], [x, 1]]))) for x in (0.99, 1)]
    [True, False]
    """
    lower = matrix.rearranged(lambda x: np.tril(x) + np.tril(x, -1).T)
    n = len(lower)
    shifted = BallArray.exact(lower.mid) - np.eye(n) * upward(lower.rad.sum(1), n).max()
    try:
        factor = BallArray.exact(np.linalg.inv(np.linalg.cholesky(shifted.mid)))
    except np.linalg.LinAlgError:
        return False
    return bool(((factor @ shifted @ factor.T - np.eye(n)).total(1) < 1).all())


def is_positive_semidefinite(rows: Sequence[Sequence[Any]]) -> bool:
    """Of a symmetric matrix of rational numbers, exactly, by completing squares."""
    while len(rows):
        spend()
        pivot, *first = rows[0]
        if pivot < 0 or (pivot == 0 and any(first)):
            return False
        shares = [x / pivot if x else x for x in first]
        rows = [[x - row[0] * s for x, s in zip(row[1:], shares, strict=True)] for row in rows[1:]]
    return True


def has_norm_below(matrix: BallArray, bound: float) -> bool:
    """True proves that each matrix in these balls stretches no vector by as much as ``bound``."""
    middle = BallArray.exact(matrix.mid)
    room = BallArray.exact(bound) - BallArray.exact(matrix.rad.ravel()).norm(0)
    gap = room * room * np.eye(middle.mid.shape[1]) - middle.T @ middle
    return bool(room.lower() > 0) and is_positive_definite(gap)
