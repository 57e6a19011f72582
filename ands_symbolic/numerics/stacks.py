"""Proved linear algebra in doubles, on one large matrix of balls or on a stack of small ones.

LAPACK proposes inverses and eigenvectors, and ball arrays bound what they miss. Where doubles do
not suffice a bound is NaN or infinite, and the caller turns to Arb.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .arrays import BallArray
from .rounding import Floats, square_root, upward

_SQUARINGS = 6
"""``spectral_norm`` takes a 128th root, so it is at most 5% too large for 500 rows."""


def inverses(matrices: Floats) -> Floats:
    """Approximate ones, and NaN for a singular matrix."""
    try:
        return np.asarray(np.linalg.inv(matrices))
    except np.linalg.LinAlgError:
        singular = (np.linalg.slogdet(matrices).sign == 0)[..., None, None]
        regular = np.where(singular, np.eye(matrices.shape[-1]), matrices)
        return np.where(singular, np.nan, np.linalg.inv(regular))


def geometric(ratio: Floats) -> Floats:
    """At least 1/(1 - ratio), and NaN unless the ratio is below 1."""
    return np.where(ratio < 1, (1 - BallArray.exact(ratio)).inverse().upper(), np.nan)


def solved(matrices: BallArray, right: BallArray) -> BallArray:
    """A⁻¹B, for all A and B in the balls. It is finite only if each A is invertible.

    The solution is Z = Y B + (I - Y A) Z, which bounds its largest entry in each column.
    """
    near = BallArray.exact(inverses(matrices.mid))
    rows, first = (near @ matrices - np.eye(matrices.mid.shape[-1])).total(-1), near @ right
    largest = upward(
        first.magnitude().max(-2, keepdims=True) * geometric(rows.max(-1))[..., None, None]
    )
    return first.widened(upward(rows[..., None] * largest))


def spectral_norm(matrix: BallArray) -> float:
    """At least the largest singular value, from a high power of AᵀA."""
    size = np.linalg.norm(matrix.mid, 2) + matrix.rad.sum()
    scaled = matrix * BallArray.exact(size).inverse()
    power = scaled.T @ scaled
    for _ in range(_SQUARINGS):
        power = power @ power
    bound = _frobenius(power)
    for _ in range(_SQUARINGS + 1):
        bound = square_root(bound)
    return float(upward(bound * size))


def eigenvalue_discs(matrices: BallArray) -> tuple[Any, Floats, Any]:
    """For a stack of finite matrices: centres, radii, and whether the eigenvalue is proved real.

    The eigenvalues of each real matrix in the balls can be matched one to one with its discs.
    With real V, and D made of the blocks [a] and [[a, b], [-b, a]], V⁻¹AV = D + E. D is normal, so
    the eigenvalues of D + tE stay within ‖E‖ of its own (Bauer and Fike) as t goes from 0 to 1.
    Hence k such discs that touch no other hold k eigenvalues.
    """
    n = matrices.mid.shape[-1]
    values, vectors = np.linalg.eig(matrices.mid)
    # LAPACK lists a + ib before a - ib.
    basis = np.where(values.imag[:, None, :] < 0, -vectors.imag, vectors.real)
    above = np.maximum(values.imag, 0)[:, :, None] * np.eye(n, k=1)
    blocks = values.real[:, :, None] * np.eye(n) + above - above.mT
    # The centres are read off D itself, so that the order matters only to the size of E.
    turns = np.pad(np.diagonal(above, 1, 1, 2), ((0, 0), (1, 1)))
    centres = values.real + 1j * (turns[:, 1:] - turns[:, :-1])
    is_block = (turns[:, 1:-1] == 0) | ((turns[:, :-2] == 0) & (np.diff(values.real) == 0))
    error = _frobenius(
        solved(BallArray.exact(basis), matrices @ basis - BallArray.exact(basis) @ blocks)
    )
    error = np.where(is_block.all(1), error, np.nan)[:, None]
    apart = centres[:, :, None] - centres[:, None, :]
    gaps = np.maximum(np.abs(apart.real), np.abs(apart.imag))
    # Discs touch within two radii. The third covers the rounding of the gap.
    touching = (gaps <= 3 * error[:, :, None]).sum(2)
    alone = touching == 1
    # A chain of touching discs is no longer than all those that touch any other.
    radii = upward(error * np.where(alone, 1, 2 * (~alone).sum(1, keepdims=True)))
    # The conjugate of a lone eigenvalue in a disc around a real point has no other place.
    return centres, radii, alone & (centres.imag == 0)


def _frobenius(matrices: BallArray) -> Floats:
    return BallArray.exact(matrices.norm(-1)).norm(-1)
