"""Logarithmic norms, and Gronwall's inequality over one step."""

from __future__ import annotations

import functools

import numpy as np
from gmpy2 import mpq

from .arrays import BallArray
from .elementary import polynomial
from .rounding import Floats

_LARGEST_ENTRY = 1e100
"""Larger entries, and undefined ones, are kept from LAPACK, which only guesses."""
_RELATIVE_ROOM, _ABSOLUTE_ROOM = 1e-9, 1e-30
"""Added to the guess, so that rounding does not defeat its proof."""


def logarithmic_norm(matrices: BallArray) -> Floats:
    """For each ball of matrices J, a number m with v·Jv <= m·|v|² for all v; NaN if none is found.

    Floats guess m and the eigenvectors V of S = (J + Jᵀ)/2. If Gershgorin's discs show that
    Vᵀ(S - m)V is negative definite, then V is invertible and S - m is negative definite too.

    >>> logarithmic_norm(BallArray.exact(np.array([[[-1.0, 5.0], [-5.0, -2.0]]]))).round(6)
    array([-1.])
    """
    identity = np.eye(matrices.mid.shape[-1])
    symmetric = (matrices + matrices.T) * 0.5
    usable = np.where(np.abs(symmetric.mid) < _LARGEST_ENTRY, symmetric.mid, 0.0)
    frame = BallArray.exact(np.linalg.eigh(usable)[1])
    turned = frame.T @ symmetric @ frame

    def rightmost(square: BallArray) -> Floats:
        diagonal = square.rearranged(lambda x: np.diagonal(x, axis1=1, axis2=2))
        others = square.rearranged(lambda x: x * (1 - identity)).total(2)
        ends: Floats = (diagonal + others).upper().max(1)
        return ends

    guess = rightmost(turned) + _RELATIVE_ROOM * turned.magnitude().max((1, 2)) + _ABSOLUTE_ROOM
    shifted = turned - (frame.T @ frame) * guess[:, None, None]
    return np.where(rightmost(shifted) < 0, guess, np.nan)


def grown(size: Floats, exponent: Floats, source: Floats) -> Floats:
    """At least size·e^z + source·(e^z - 1)/z, for z = ``exponent`` <= 1; NaN for a larger z.

    That solves u' = m·u + d over a time h, for z = m·h and source = d·h. The solution is monotone,
    so it is largest at an end of the step.
    """
    z = BallArray.exact(np.where(exponent <= 1, np.maximum(exponent, -1), np.nan))
    quotient = polynomial(_series(), z)
    # Below -1, e^z is taken as e^-1, and the quotient is at most 1/|z|.
    steep = BallArray.exact(np.maximum(-exponent, 1)).inverse().upper()
    share = np.where(exponent < -1, np.minimum(steep, quotient.upper()), quotient.upper())
    return ((quotient * z + 1) * size + BallArray.exact(share) * source).upper()


@functools.cache
def _series() -> BallArray:
    """(e^z - 1)/z = 1 + z/2 + z²/6 + z³/24 + e^ξ·z⁴/120, with e^ξ in [0, 3] for z <= 1."""
    # The last coefficient is in [0, 1/40], so within 1/80 of 1/80; 1/79 covers the rounding.
    known = BallArray.of_scalars([mpq(1, k) for k in (1, 2, 6, 24, 80)])
    return known.widened(np.array([0, 0, 0, 0, 1 / 79]))
