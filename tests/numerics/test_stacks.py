"""Bounds in doubles, against mpmath, SciPy's linear programs and dense samples."""

import mpmath
import numpy as np
import pytest
from scipy.optimize import linprog

from ands_symbolic.numerics.arrays import BallArray, arithmetic
from ands_symbolic.numerics.chords import chords
from ands_symbolic.numerics.polytopes import extremes
from ands_symbolic.numerics.stacks import eigenvalue_discs, solved, spectral_norm

DRAW = np.random.default_rng(0)


def test_solutions_and_norms_hold_for_each_matrix_in_the_balls():
    A, B = DRAW.normal(size=(2, 5, 5))
    with arithmetic():
        balls = BallArray.exact(A).widened(1e-4)
        Z, norm = solved(balls, BallArray.exact(B)), spectral_norm(balls)
        assert not np.isfinite(solved(BallArray.exact(np.ones((2, 2))), balls[:2]).rad).any()
    for signs in DRAW.choice([-1e-4, 1e-4], (50, 5, 5)):
        assert (abs(np.linalg.solve(A + signs, B) - Z.mid) <= Z.rad).all()
        assert np.linalg.norm(A + signs, 2) <= norm < 1.05 * np.linalg.norm(A, 2)


@pytest.mark.parametrize(
    "matrix", [*DRAW.normal(size=(3, 5, 5)), np.eye(3), np.eye(2, k=1) + np.diag([1, 1.01])]
)
def test_each_disc_holds_an_eigenvalue(matrix):
    shaken = matrix + DRAW.choice([-1e-9, 1e-9], matrix.shape)
    with arithmetic():
        discs = eigenvalue_discs(BallArray.exact(matrix[None]).widened(1.01e-9))
    with mpmath.workdps(30):
        truth = np.array(mpmath.eig(mpmath.matrix(shaken), right=False), dtype=complex)
    for centre, radius, is_real in zip(*(x[0] for x in discs), strict=True):
        nearest = truth[abs(truth - centre).argmin()]
        assert abs(nearest - centre) <= radius < 1e-5
        assert not is_real or abs(nearest.imag) < 1e-20


def test_a_polytopes_bounds_are_safe_and_nearly_sharp():
    K = np.concatenate([DRAW.normal(size=(8, 6, 4)), np.tile(np.eye(4), (8, 1, 1))], axis=1)
    strips = BallArray(DRAW.uniform(-0.3, 0.3, (8, 10)), np.tile([3.0] * 2 + [1.0] * 8, (8, 1)))
    with arithmetic():
        low, high, _ = extremes(BallArray.exact(K), strips, strips[:, 6:], slice(2))
    for k, i, side in np.ndindex(8, 2, 2):
        sign, limits = 1 - 2 * side, np.hstack([strips.upper()[k], -strips.lower()[k]])
        best = linprog(sign * K[k, i], np.vstack([K[k], -K[k]]), limits, bounds=(None, None)).fun
        assert best - 0.5 < sign * (low, high)[side][k, i] <= best + 1e-9


def test_tanh_lies_within_its_chords_strip():
    low = DRAW.normal(size=400) * 10 ** DRAW.uniform(-3, 1.5, 400)
    high = low + 10 ** DRAW.uniform(-9, 2, 400)
    with arithmetic():
        slopes, missed, outputs = chords(low, high)
    u = np.linspace(low, high, 2001, dtype=np.longdouble)
    rest = np.tanh(u) - slopes * u
    assert (abs(rest - missed.mid) <= missed.rad).all()
    assert (abs(np.tanh(u) - outputs.mid) <= outputs.rad).all()
    assert (missed.rad <= 0.51 * np.ptp(rest, axis=0) + 1e-12).all()
