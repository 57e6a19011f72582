"""The parts of the integrator, each against exact arithmetic or another method."""

import random

import gmpy2
import numpy as np
import pytest
from flint import arb, fmpz_poly
from gmpy2 import mpq, mpz
from oracles.flow import EXAMPLE_12, by_mpmath, overlap, random_problem

from ands_symbolic import flow, loads
from ands_symbolic.fields.network import NetworkField
from ands_symbolic.flows.taylor import orbit as orbits
from ands_symbolic.flows.taylor.convolutions import Convolution
from ands_symbolic.flows.taylor.grid import Carrier, Grid
from ands_symbolic.flows.taylor.orbit import TaylorOrbit
from ands_symbolic.flows.taylor.products import PRODUCT_ERROR, Products
from ands_symbolic.flows.taylor.spread import Length, Spread
from ands_symbolic.flows.taylor.tails import tail
from ands_symbolic.flows.taylor.tanh.arithmetic import Limbs
from ands_symbolic.numerics.rounding import exp_up, operator_norms


def exact_product(a, b):
    product = fmpz_poly(list(map(int, a))) * fmpz_poly(list(map(int, b)))
    return [int(product[k]) for k in range(len(a))]


@pytest.mark.parametrize(
    ("point", "length"), [(40, 1), (64, 37), (64, 300), (300, 400), (2500, 333)]
)
@pytest.mark.parametrize("decay", [0, 3, None, "erratic"])
def test_online_products_are_within_their_stated_error(point, length, decay):
    rng = random.Random(point)

    def series():
        if decay is None:  # as large as the room allows, and all of one sign
            return [1 - (mpz(4) << point)] * length
        shifts = (
            rng.choice((3 * k, 3 * k, 0, 3 * point)) if decay == "erratic" else decay * k
            for k in range(length)
        )
        return [mpz(rng.randint(-4 << point, 4 << point)) >> shift for shift in shifts]

    a, b, products = series(), series(), Products(point, 4, length)
    computed = [
        *map(products.product(), zip(a, b, strict=True)),
        *map(products.negated_square(), a),
    ]
    exact = exact_product(a, b) + [-c for c in exact_product(a, a)]
    errors = [abs((c << point) - e) for c, e in zip(computed, exact, strict=True)]
    assert max(errors) <= PRODUCT_ERROR << point


@pytest.mark.parametrize("units", [3, 150])
@pytest.mark.parametrize("square", [False, True])
@pytest.mark.parametrize("extreme", [False, True])
@pytest.mark.parametrize("terms", [30, 100_000])
def test_products_of_limbs_are_exact_but_for_the_guard(units, square, extreme, terms):
    length, rng = 30, np.random.default_rng(units)
    grid = Grid.for_sums(terms, 100)
    count, half = grid.limbs(100), 2 ** (grid.width - 1)
    a, b = rng.integers(half - 2 if extreme else -half, half, (2, length, count, units)) * 1.0
    a[:, 0] %= 16
    b[:, 0] %= 16
    b = a if square else b
    times = Convolution(length, count, units, square=square).following
    results = [times(x, y, Carrier(grid.width, count, units)) for x, y in zip(a, b, strict=True)]
    assert np.abs(results).max() <= 0.54 * 2**grid.width
    first, second, computed = ([grid.join(x)[1] for x in series] for series in (a, b, results))
    assert np.array_equal(grid.split(first, count).T, a[:, :, 1])
    shift = grid.width * (count - 1)
    for k, (c, e) in enumerate(zip(computed, exact_product(first, second), strict=True)):
        assert abs((c << shift) - e) <= ((k + 1) * count + 4) << shift


@pytest.mark.parametrize(
    ("n", "r", "denominator", "digits", "time"),
    [(30, 0, 100, 25, 1), (2, 160, 7**40, 25, "-1/2"), (3, 12, 64, 90, 1), (2, 9, 100, 330, "1/9")],
)
def test_both_arithmetics_give_the_same_flow(monkeypatch, n, r, denominator, digits, time):
    problem, options = (
        random_problem(n, r, denominator),
        {"digits": digits, "jacobian": n < 9 and digits < 300},
    )
    used, rounding = [], Limbs.rounding
    monkeypatch.setattr(Limbs, "rounding", lambda self: used.append(1) or rounding(self))
    by_limbs = flow(*problem, time, **options).labelled()
    assert used
    monkeypatch.setattr(Limbs, "suited", lambda *_: None)
    by_integers = flow(*problem, time, **options).labelled()
    assert overlap(dict(by_limbs).values(), dict(by_integers).values())


@pytest.mark.parametrize("width", range(17, 23))
def test_carrying_the_largest_sums_is_exact_and_leaves_short_limbs(width):
    sums = np.random.default_rng(width).integers(-(2**52), 2**52, (7, 200))
    sums[:3] %= 4
    carrier = Carrier(width, 5, 200)
    carrier.sums[:] = sums / 2**width
    limbs = carrier.carried()
    assert np.abs(limbs).max() <= 0.54 * 2**width
    for column, value in zip(sums.T.tolist(), Grid(width).join(limbs), strict=True):
        exact = sum(c << width * k for k, c in enumerate(reversed(column)))
        assert abs(exact - (value << 2 * width)) < 0.55 * 4**width


def test_many_units_agree_with_mpmath():
    problem, time = random_problem(2, 30), mpq(1, 4)
    pairs = zip(flow(*problem, time, digits=20).state, by_mpmath(*problem, time), strict=True)
    assert all(abs(a - b) < 1e-18 for a, b in pairs)


@pytest.mark.parametrize("seed", range(20))
def test_tail_bounds_the_terms_that_a_product_leaves_out(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(-9, 0, (2, 12, 1)) - seed % 4 * np.arange(12)[:, None]
    for first in (11, 12):
        true = np.convolve(2.0 ** a.ravel(), 2.0 ** b.ravel())[first:].sum()
        assert true <= 2.0 ** tail(a, b, first) <= 256 * true


def test_float_bounds():
    assert all(arb(x).exp() < exp_up(x) for x in (0.0, 1e-20, 0.3, 12.0, 64.0, 2000.0))
    matrices = np.random.default_rng(0).normal(size=(20, 7, 4))
    matrices[0] = np.outer(np.arange(7), np.arange(4)) * 1e50
    ratios = operator_norms(matrices) / np.linalg.norm(matrices, 2, axis=(1, 2))
    assert ratios.min() >= 1 and ratios.max() < 1.2


def test_a_spread_holds_the_worst_errors_and_does_not_wrap():
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    spread, point = Spread.box([arb(1), arb(2)]), np.array([1.0, 2.0])
    for _ in range(300):
        spread, point = spread.carried(turn, 0.0, Length.of(arb(0.125))), turn @ point
        point *= 1 + 0.125 / np.linalg.norm(point)
        assert all(side.contains(x) for side, x in zip(spread.sides(), point.tolist(), strict=True))
    assert spread.radius() < 1.5 * float(np.linalg.norm(point))


def test_an_exact_step_does_not_widen_a_tiny_spread():
    assert Spread.ball(2, arb(2) ** -900).widened(arb(0)).radius() < arb(2) ** -899


def test_forgotten_steps_are_taken_again(monkeypatch):
    start = [arb(1), arb(2), arb(3)]
    kept = TaylorOrbit(NetworkField(EXAMPLE_12), start, 40)
    times = [arb(20), arb(1), arb(17), arb(9, 10), arb(22)]
    expected = list(map(kept.state, times))
    monkeypatch.setattr(orbits, "_KEPT_BYTES", 50_000)
    monkeypatch.setattr(orbits, "_STEPS_PER_MARK", 5)
    forgetful = TaylorOrbit(NetworkField(EXAMPLE_12), start, 40)
    for time, balls in zip(times, expected, strict=True):
        found = forgetful.state(time)
        assert all(
            a.overlaps(b) and a.rad() < 4 * b.rad() for a, b in zip(found, balls, strict=True)
        )
    assert len(forgetful._halves[1]._steps) < 10


def test_the_derivative_over_a_ball_of_times():
    orbit = TaylorOrbit(NetworkField(EXAMPLE_12), [arb(1), arb(2), arb(3)], 50, jacobian=True)
    whole = orbit.derivative(arb(0.25, 1))
    assert all(whole.contains(orbit.derivative(arb(k / 8))) for k in range(-6, 11))


@pytest.mark.parametrize("digits", [10, 300])
@pytest.mark.parametrize(("field", "state"), [("-x", "exp(-1)"), ("1", "2")])
def test_a_field_without_units_gives_gmpy2_no_empty_list(monkeypatch, field, state, digits):
    def pack(values, slot, original=gmpy2.pack):
        assert values, "gmpy2 2.2 would kill the process"
        return original(values, slot)

    monkeypatch.setattr(gmpy2, "pack", pack)
    (found,) = flow(loads(f"x' = {field}"), [1], 1, digits=digits).enclosures
    assert found.contains(state)
