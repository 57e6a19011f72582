"""Bounds that are wrong by one rounding must fail here, so all is compared exactly."""

import math
import operator
from itertools import product

import mpmath
import numpy as np
import pytest
from gmpy2 import mpq

from ands_symbolic.numerics import rounding
from ands_symbolic.numerics.arrays import BallArray, arithmetic, hull
from ands_symbolic.numerics.elementary import sin_coefficients, tanh
from ands_symbolic.numerics.jets import Jet, TaylorModels

exact = np.frompyfunc(mpq, 1, 1)


@pytest.fixture(autouse=True)
def quiet():
    with arithmetic(), mpmath.workdps(40):
        yield


def drawn(seed, *shape):
    """Balls whose radii are 0, about one rounding, or large; and their ends."""
    rng = np.random.default_rng(seed)
    balls = BallArray(rng.normal(size=shape), rng.random(shape) * rng.choice([0, 1e-16, 3], shape))
    return balls, [exact(balls.mid) + side * exact(balls.rad) for side in (-1, 1)]


def holds(balls, values):
    return (abs(values - exact(balls.mid)) <= exact(balls.rad)).all()


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.matmul])
def test_an_operation_holds_its_results_at_the_ends(op):
    (a, first), (b, second) = drawn(0, 100, 1, 1), drawn(1, 100, 1, 1)
    assert all(holds(op(a, b), op(x, y)) for x, y in product(first, second))


def test_ends_and_sizes_are_rounded_outward():
    balls, (low, high) = drawn(2, 3, 100)
    assert (balls.lower() <= low).all() and (high <= balls.upper()).all()
    largest = np.maximum(abs(low), abs(high))
    assert (largest.sum(0) <= balls.total(0)).all()
    assert ((largest**2).sum(0) <= exact(balls.norm(0)) ** 2).all()
    assert holds(balls.widened(0.1), high + mpq(0.1))
    ends = np.sort(balls.mid[:2], 0)
    assert holds(BallArray.between(*ends), exact(ends))
    sides = [(mpq(k, 7), mpq(k, 7) + mpq(1, 10**14)) for k in range(20)]
    assert holds(hull(sides), np.array(sides).T)


def test_a_long_sum_counts_each_rounding():
    """Along the first axis NumPy adds in order, so each small term is lost."""
    terms = np.full((200, 2), 2.0**-54)
    terms[0] = 1
    true, balls = exact(terms).sum(0), BallArray.exact(terms)
    assert holds(balls.sum(0), true) and (true <= balls.total(0)).all()
    assert (true <= exact(BallArray.exact(np.sqrt(terms)).norm(0)) ** 2).all()
    assert (true <= BallArray(0 * terms, terms).sum(0).rad).all()


def test_norms_and_roots_are_rounded_upward():
    x = np.random.default_rng(3).random((40, 1, 3))
    x[0] *= 1e-170  # its squares underflow
    squares = (exact(x) ** 2).sum((1, 2))
    for bounds in (list(map(rounding.norm, x)), rounding.norms(x), rounding.operator_norms(x)):
        assert (squares <= exact(bounds) ** 2).all()
    assert (x <= exact(rounding.square_root(x)) ** 2).all()


def test_exponentials_are_bounded_from_above():
    x = np.array([0, 1e-17, 1e-9, 0.5, 10, 64, 65, 2000])
    for bounds in (map(rounding.exp_up, x), rounding.exp_up(x)):
        assert all(mpmath.exp(u) <= bound for u, bound in zip(x, bounds, strict=True))
    assert rounding.exp_up(0.5) < 1.65 and rounding.exp_up(math.nan) == math.inf
    powers = rounding.powers_of_two(np.array([-2000, -3, 0, 1000]))
    assert powers[0] > 0 and powers[1:].tolist() == [1 / 8, 1, 2.0**1000]


def test_a_wide_or_huge_argument():
    for mid, rad in product((0, 0.4, -3, 25), (0.01, 1, 30)):
        found = tanh(BallArray(np.array(mid, float), np.array(rad, float)))
        assert all(abs(mpmath.tanh(mid + x) - float(found.mid)) <= found.rad for x in (rad, -rad))
    assert np.isnan(sin_coefficients(BallArray(np.array([-np.inf]), np.zeros(1)), 0).rad).all()


def test_jets_and_taylor_models_subtract():
    line, constant = (BallArray.exact(np.array(rows)) for rows in ([[1.0], [2]], [[5.0]]))
    assert holds((Jet(line, 1, 1) + -Jet(constant, 1, 1)).coefficients, [[-4], [2]])
    first, second = (TaylorModels(c, np.array(r), 0) for c, r in ((line, 0.1), (constant, 0.7)))
    gap = first.less(second)
    assert holds(gap.coefficients, [[-4], [-3]]) and mpq(0.1) + mpq(0.7) <= gap.remainders
