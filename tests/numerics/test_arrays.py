"""Every operation on balls contains the exact result, by rationals or by mpmath."""

import operator
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from ands_symbolic.numerics import elementary
from ands_symbolic.numerics.arrays import BallArray, arithmetic, float_below
from ands_symbolic.numerics.elementary import tail, tanh
from ands_symbolic.numerics.gronwall import grown, logarithmic_norm

floats = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-4, 4)
members = st.tuples(floats, st.just(0.0) | floats.map(abs), st.sampled_from([-1, 0, 1]))


def coefficients(name, x, order):
    return getattr(elementary, f"{'inverse' if name == 'inv' else name}_coefficients")(x, order)


@pytest.fixture(autouse=True)
def quiet():
    with arithmetic(), mpmath.workdps(60):
        yield


def ball(mid, rad=0.0):
    return BallArray(np.array([float(mid)]), np.array([float(rad)]))


def unpacked(member):
    mid, rad, side = member
    return ball(mid, rad), Fraction(mid) + side * Fraction(rad)


def holds(balls, value, kind=Fraction):
    mid, rad = balls.mid.item(), balls.rad.item()
    return not np.isfinite(rad) or abs(kind(mid) - value) <= kind(rad)


@given(members, members, st.sampled_from([operator.add, operator.sub, operator.mul]))
def test_arithmetic(first, second, op):
    (a, x), (b, y) = unpacked(first), unpacked(second)
    assert holds(op(a, b), op(x, y))


@given(members)
def test_ends_sizes_and_inverse(member):
    a, x = unpacked(member)
    assert a.lower().item() <= x <= a.upper().item()
    assert a.clearance().item() <= abs(x) <= min(a.magnitude().item(), a.norm(0).item())
    assert holds(a.inverse(), 1 / x) if x else np.isnan(a.inverse().rad)


def test_sums_and_products_that_cancel():
    random = np.random.default_rng(1)
    for size in (1, 2, 7, 500):
        a, b = random.normal(size=(2, size)) * 10.0 ** random.integers(-9, 9, (2, size))
        a, b = np.append(a, -a * (1 + 2e-16)), np.append(b, b)
        product = BallArray.exact(a[None]) @ b[:, None]
        assert holds(product, sum(Fraction(x) * Fraction(y) for x, y in zip(a, b, strict=True)))
        assert holds(BallArray.exact(a).sum(0), sum(map(Fraction, a)))
        assert product.rad < 1e-11 * np.abs(a * b).sum()
    wide = BallArray(np.ones((1, 2)), np.ones((1, 2)))
    assert (wide @ wide.T).upper() >= 8


def test_a_sum_that_overflows_has_no_finite_radius():
    huge = BallArray.exact(np.array([[1e308, 1e308]]))
    assert not np.isfinite((huge @ np.ones((2, 1))).rad)
    assert not np.isfinite(huge.sum(1).rad)


def test_exact_numbers_beyond_the_range_of_floats():
    for x in (mpq(1, 3), mpq(10) ** -400, -(mpq(10) ** 400), mpq(10) ** 400):
        assert holds(BallArray.of_scalars([x]), Fraction(int(x.numerator), int(x.denominator)))
        assert float_below(x) <= x


def test_tanh_is_enclosed_tightly():
    random = np.random.default_rng(2)
    x = np.concatenate([random.normal(0, 3, 1500), np.arange(-40, 40) / 128, [19.99, 25, -1e300]])
    values = tanh(BallArray.exact(x))
    assert values.rad.max() < 2e-14
    assert all(holds(values[k], mpmath.tanh(x[k]), mpmath.mpf) for k in range(len(x)))
    for d in np.linspace(0, 30, 200):
        assert 1 - mpmath.tanh(d) <= tail(np.array(d))


@pytest.mark.parametrize("name", ["inv", "exp", "log", "sin", "cos", "tanh"])
def test_taylor_coefficients_hold_on_the_whole_ball(name):
    function = getattr(mpmath, name, lambda x: 1 / x)
    for mid, rad in [(0.75, 0), (2.5, 0.25), (6, 1)]:
        found = coefficients(name, ball(mid, rad), 7)
        assert np.isfinite(found.rad).all() and (rad or found.rad.max() < 1e-11)
        for x in {mid - rad, mid + rad}:
            expected = mpmath.taylor(function, x, 7)
            assert all(holds(found[k], expected[k], mpmath.mpf) for k in range(8))


@pytest.mark.parametrize("name", ["inv", "exp", "log", "sin", "cos", "tanh"])
def test_an_undefined_argument_stays_undefined(name):
    for x in (ball(0, 1).inverse(), ball(1e308) * 10.0, ball(1, np.inf)):
        assert not np.isfinite(coefficients(name, x, 3).rad).any()


def test_logarithmic_norm_bounds_every_member():
    random = np.random.default_rng(3)
    for n in (1, 2, 3, 5):
        mid, rad = random.normal(0, 3, (200, n, n)), random.random((200, n, n)) / 100
        member = mid + rad * random.choice([-1, 1], mid.shape)
        true = np.linalg.eigvalsh(member + member.mT)[:, -1] / 2
        slack = logarithmic_norm(BallArray(mid, rad)) - true
        assert slack.min() >= 0 and slack.max() < 0.3
    assert np.isnan(logarithmic_norm(BallArray.exact(np.full((1, 2, 2), np.nan)))).all()


@pytest.mark.parametrize("z", [-50, -1.2, -1, -0.3, 1e-9, 0.2, 1])
def test_gronwall_step_has_the_repaired_constant(z):
    for size, source in [(0, 1), (1, 0), (2, 3)]:
        true = size * mpmath.exp(z) + source * mpmath.expm1(z) / z
        found = grown(*np.array([size, z, source], float))
        assert true <= found and (z < -1 or found < 1.1 * true)
    assert np.isnan(grown(*np.array([1, 1.01, 1])))
