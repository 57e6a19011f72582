"""A contracted box keeps every zero, and the tests on wide matrices accept nothing false."""

import numpy as np
import pytest

from ands_symbolic.fields.contraction import contracted
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.numerics.arrays import BallArray, arithmetic
from ands_symbolic.numerics.inertia import unstable_count
from ands_symbolic.numerics.wide_systems import is_regular

TERMS = [
    "tanh(3*x - y)",
    "tanh(x*tanh(y))",
    "x*y^2",
    "sin(x + 2*y)",
    "exp(x - y)",
    "atan(x*y)",
    "1/(9 + x)",
    "log(9 + y)",
]


@pytest.mark.parametrize("term", TERMS)
def test_a_zero_is_never_lost(term):
    rng = np.random.default_rng(0)
    for a, b in rng.integers(-64, 64, (4, 2)) / 32:
        there = term.replace("exp", "EXP").replace("x", f"({a})").replace("y", f"({b})").lower()
        field = ExpressionField.read(f"x' = {term} - {there}; y' = tanh(y - ({b})) + x - ({a})")
        below, above = 10 ** rng.uniform(-3, 0, (2, 400, 2)) * 10 ** rng.uniform(-6, 1, (400, 1))
        below[:50] = 0
        with arithmetic():
            low, high, _ = contracted(
                field.cells, np.subtract([a, b], below), np.add([a, b], above)
            )
        assert (low <= [a, b]).all() and (high >= [a, b]).all()
        assert np.median((high - low) / (below + above)) < 0.1


def test_wide_matrices_against_their_corners():
    rng, counted, regular = np.random.default_rng(0), 0, 0
    for _ in range(200):
        n = rng.integers(1, 5)
        matrix = BallArray(
            rng.normal(size=(n, n)), rng.uniform(size=(n, n)) * 10 ** rng.uniform(-2, 0)
        )
        corners = matrix.mid + matrix.rad * rng.choice([-1, 1], (100, n, n))
        with arithmetic():
            if (count := unstable_count(matrix)) is not None:
                counted += 1
                assert ((np.linalg.eigvals(corners).real > 0).sum(1) == count).all()
            if is_regular(matrix):
                regular += 1
                assert len(set(np.sign(np.linalg.det(corners)))) == 1
    assert 80 < counted < 200 and 80 < regular < 200


def test_defective_and_undefined_matrices():
    with arithmetic():
        assert unstable_count(BallArray.exact(np.eye(4, k=1) - np.eye(4)).widened(0.01)) == 0
        assert unstable_count(BallArray.exact(np.array([[0.0, 1], [-1, 0]]))) is None
        undefined = BallArray(-np.eye(2), np.full((2, 2), np.nan))
        assert unstable_count(undefined) is None and not is_regular(undefined)
