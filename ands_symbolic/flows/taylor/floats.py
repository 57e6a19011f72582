"""Upper bounds from IEEE doubles, whatever order NumPy adds in.

A sum of k products differs from the true one by at most k·EPSILON times the sum of their sizes,
apart from underflow. So a bound made of under 2^30 positive terms is safe after ``* UP + TINY``.
"""

from __future__ import annotations

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Exponents: TypeAlias = NDArray[np.int64]

EPSILON = 2.0**-52
UP = 1 + 2.0**-20
TINY = 2.0**-500


def norm(matrix: Floats) -> float:
    """A bound on the Frobenius norm, so on the operator norm of the matrix and of its sizes."""
    return math.sqrt(np.vdot(matrix, matrix)) * UP + TINY


def norms(matrices: Floats) -> Floats:
    """``norm`` of each matrix in a stack."""
    bounds: Floats = np.sqrt(np.einsum("kij,kij->k", matrices, matrices)) * UP + TINY
    return bounds


def operator_norms(matrices: Floats) -> Floats:
    """Bounds on the largest singular values, from their eighth powers: tighter than ``norms``.

    >>> [round(float(f(np.eye(100)[None])[0]), 2) for f in (norms, operator_norms)]
    [10.0, 1.78]
    """
    crude = norms(matrices)
    unit = matrices / crude[:, None, None]
    if unit.shape[1] < unit.shape[2]:
        unit = unit.transpose(0, 2, 1)
    gram = unit.transpose(0, 2, 1) @ unit
    # All these have norms below 1, so each product errs by less than 2^-22, and the division too.
    bounds: Floats = np.sqrt(np.sqrt(norms(gram @ gram) + 2.0**-19)) * crude * UP
    return bounds


def powers_of_two(exponents: Exponents) -> Floats:
    """Bounds on 2^e. No exponent may be above 1000."""
    # A double with a biased exponent and no fraction: many times quicker than ldexp.
    bounds: Floats = ((np.maximum(exponents, -500, dtype=np.int64) + 1023) << 52).view(np.float64)
    return bounds


def exp_up(x: float) -> float:
    """A bound on e^x for x >= 0, from e^x <= (1 - x/k)^-k: no library's exp is trusted."""
    if not x <= 64:
        return math.inf
    bound = 1 / (1 - x / 1024)
    for _ in range(10):
        bound *= bound
    return bound * UP
