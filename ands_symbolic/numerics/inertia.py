"""Whether matrices of balls have no eigenvalue on the imaginary axis, by Lyapunov's equation.

If P is symmetric and PA + AᵀP is positive definite, then A has no eigenvalue on the axis, and as
many to its right as P has positive ones (Ostrowski and Schneider, 1962). Unlike discs around the
eigenvalues, this works on wide balls also where A is defective.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .arrays import BallArray
from .rounding import Floats
from .stacks import inverses

_MOST_STEPS, _SETTLED = 40, 1e-3
"""Of Newton's iteration for the sign of a matrix. The test has room for a rough result."""


def are_hyperbolic(matrices: BallArray) -> NDArray[np.bool_]:
    """For each in a stack, whether it is proved of all the real matrices in its balls."""
    return _lyapunov(matrices)[0]


def unstable_count(matrix: BallArray) -> int | None:
    """The eigenvalues with a positive real part, if none is on the axis and that is proved."""
    proved, forms = _lyapunov(matrix[None])
    if not proved[0]:
        return None
    values, vectors = np.linalg.eigh(forms[0])
    basis = BallArray.exact(vectors / np.sqrt(np.abs(values)))
    # Sylvester's law of inertia, and then Weyl's bound on how far eigenvalues move.
    error = basis.T @ forms[0] @ basis - np.diag(np.where(values > 0, 1.0, -1.0))
    return int((values > 0).sum()) if (error.total(1) < 1).all() else None


def _lyapunov(matrices: BallArray) -> tuple[NDArray[np.bool_], Floats]:
    """Whether PA + AᵀP is proved positive definite, and P."""
    middle = _tamed(matrices.mid)
    form = _guessed_form(middle)
    values, vectors = np.linalg.eigh(_tamed(form @ middle + middle.mT @ form))
    # That sum is often a multiple of I, so rounding alone picks its eigenvectors. Its inverse
    # square root is the same for all of them, and so is the outcome on every machine.
    basis = BallArray.exact(vectors / np.sqrt(np.abs(values))[:, None, :] @ vectors.mT)
    half = basis.T @ form @ matrices @ basis
    error = half + half.T - np.eye(middle.shape[-1])
    return np.asarray((error.total(2) < 1).all(axis=1)), form


def _guessed_form(matrices: Floats) -> Floats:
    """P by Roberts' iteration, in which ``sign`` tends to the matrix sign function."""
    n = matrices.shape[-1]
    sign, gram = matrices.copy(), np.broadcast_to(np.eye(n), matrices.shape).copy()
    moving = np.arange(len(matrices))
    for _ in range(_MOST_STEPS):
        a, q = sign[moving], gram[moving]
        inverse = inverses(a)
        scale = np.sqrt(_size(inverse) / _size(a))
        sign[moving] = (a * scale + inverse / scale) / 2
        gram[moving] = (q * scale + inverse.mT @ q @ inverse / scale) / 2
        moving = moving[(_size(sign[moving] - a) > _SETTLED * _size(a)).ravel()]
        if not len(moving):
            break
    form = _tamed(gram @ sign)
    return form + form.mT


def _size(matrices: Floats) -> Floats:
    return np.asarray(np.linalg.norm(matrices, axis=(1, 2), keepdims=True))


def _tamed(x: Floats) -> Floats:
    """LAPACK refuses a whole stack for one entry that is not finite."""
    return np.where(np.abs(x) < 1e100, x, 0.0)
