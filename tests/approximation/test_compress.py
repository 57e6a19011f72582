import numpy as np
import pytest
from oracles.approximation import field_distance, low_rank

from ands_symbolic import Representation, canonical, check, compress, loads
from ands_symbolic.approximation.fit.units import LeastSquares


def confirmed(mu, sides, error, count=101):
    found = compress(mu, box=sides, error=error)
    assert found.status == "proved" and found.model.r < mu.r
    assert field_distance(mu, found.model, found.box, count) <= found.bound <= found.error
    assert (found.model.linear, found.model.activation) == (mu.linear, mu.activation)
    assert found.model.a == canonical(found.model).a
    assert check(found.certificate()).status == "proved"
    return found.model


def test_low_rank_networks():
    small = confirmed(low_rank(1, 512), "-1.5:1.5", "1e-4", 3001)
    assert small.r <= 12 and small.is_rational and not any(small.w[1])
    assert confirmed(low_rank(2, 80), "-1.5:1.5", "0.1").r <= 12


def test_logistic_units_off_the_origin_and_on_a_flat_box():
    random = np.random.default_rng(0)
    Wv, A = random.normal(size=(2, 15)), random.normal(size=(12, 3))
    mu = Representation(Wv, A, tau=[1, 3], activation="logistic")
    confirmed(mu, "2:4,-1:0", "1e-2")
    confirmed(mu, "-1:1,1/3:1/3", "1e-3")


def test_near_duplicates_are_merged_in_many_dimensions():
    random = np.random.default_rng(0)
    A = random.normal(size=(6, 13))
    A = np.vstack([A, -A + 1e-6 * random.normal(size=A.shape), random.normal(size=(1, 13))])
    Wv = random.normal(size=(12, 26)) * np.append(np.ones(25), 1e-6)
    assert confirmed(Representation(Wv, A), "-1:1", "1e-3", 2).r == 6


def test_a_feature_between_the_samples_is_kept():
    mu = loads("x' = -x + tanh(2x) + tanh(2.001x) + tanh(1e5*x - 12345) - tanh(1e5*x - 12347)")
    small = confirmed(mu, "-1:1", "1e-2")
    assert field_distance(mu, small, [(0.1234, 0.1235)]) < 1e-2


def test_exact_reduction_needs_no_error():
    found = compress(loads("x' = -x + tanh(2x) + 3*tanh(-2x)"), box="-1:1", error=0)
    assert (found.status, found.model.r, found.bound, found.rests_on) == ("proved", 1, 0, ())


def test_nothing_to_spare_is_unknown_with_the_best_bound():
    mu = loads("x' = -x + tanh(9x + 4) + tanh(9x - 4)")
    found = compress(mu, box="-1:1", error="1e-3")
    assert found.status == "unknown" and found.model.r == 1
    assert 1e-3 < field_distance(mu, found.model, found.box) <= found.bound


def test_time_limit():
    found = compress(low_rank(2, 50), box="-1:1", error="1e-3", timeout=1e-9)
    assert found.status == "unknown" and "time limit" in found.reason


def test_losses_are_what_dropping_a_unit_costs():
    random = np.random.default_rng(0)
    x, rows = random.uniform(-1, 1, (80, 2)), random.normal(size=(5, 3))
    samples = LeastSquares(x, np.sin(3 * x), np.ones((80, 1)), 1e-3, random.uniform(1, 2, 80))
    fit = samples.solve(rows)
    dropped = [samples.solve(np.delete(rows, k, 0)).cost - fit.cost for k in range(5)]
    assert samples.losses(fit) == pytest.approx(dropped)
