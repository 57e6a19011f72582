import pickle

import numpy as np
import pytest
from oracles.approximation import field_distance, low_rank

from ands_symbolic import BadInput, Representation, check, loads, within
from ands_symbolic.exact.points import box

CASES = [
    ("2*sigmoid(2x) - 1", "tanh(x)", "-9:9", 0, "proved"),
    ("tanh(2)", "2*tanh(1)/(1 + tanh(1)^2)", "-1:1", 0, "proved"),
    ("tanh(201)", "tanh(200)", "-1:1", 0, "refuted"),
    ("tanh(201)", "tanh(200)", "-1:1", "3.32e-174", "proved"),
    ("tanh(201)", "tanh(200)", "-1:1", "3.31e-174", "refuted"),
    ("0.1", "0", "-1:1", "0.1", "proved"),
    ("x/10", "0", "-1:3", "0.3", "proved"),
    ("x/10", "0", "-1:3", "0.2999999999999999999999", "refuted"),
    ("tanh(100x)/10", "0", "-1:1", "0.1", "proved"),
    ("tanh(2x)", "tanh(2x + 1e-40)", "-1:1", 0, "refuted"),
    ("tanh(2x)", "tanh(2x + 1e-40)", "-1:1", "1e-12", "proved"),
    ("tanh(1e7*x - 1234567)", "tanh(1e7*x - 1234568)", "-1:1", "0.9", "refuted"),
    ("tanh(1e7*x - 1234567)", "tanh(1e7*x - 1234568)", "-1:1", "0.93", "proved"),
    ("tanh(x)", "0", "1/3:1/3", "0.33", "proved"),
    ("tanh(x)", "0", "0:sqrt(2)", "0.888", "refuted"),
    ("tanh(x)", "0", "0:1", "tanh(1)", "unknown"),
    ("tanh(x + 1)", "tanh(x - 1)", "-1:sqrt(2)", "2*tanh(1) + 1e-12", "proved"),
    ("tanh(x + 1)", "tanh(x - 1)", "-1:sqrt(2)", "2*tanh(1) - 1e-20", "refuted"),
    ("1e400*tanh(x)", "0", "-1:1", 1, "refuted"),
]


@pytest.mark.parametrize(("first", "second", "sides", "error", "status"), CASES)
def test_cases(first, second, sides, error, status):
    verdict = within(
        loads(f"x' = -x + {first}"), loads(f"x' = -x + {second}"), box=sides, error=error
    )
    assert verdict.status == status
    assert pickle.loads(pickle.dumps(verdict)).to_json() == verdict.to_json()
    if status != "unknown":
        assert check(verdict.certificate()).status == "proved"


def test_both_sides_of_the_true_distance():
    first, second = low_rank(2, 30), low_rank(2, 20, seed=1)
    sampled = field_distance(first, second, box("-1:1", 2), 201)
    assert within(first, second, box="-1:1", error=1.001 * float(sampled)).status == "proved"
    refuted = within(first, second, box="-1:1", error=0.999 * float(sampled))
    there = field_distance(first, second, [(x, x) for x in refuted.point], 1)
    assert there == pytest.approx(float(refuted.distance)) and there > 0.999 * sampled


def test_states_are_matched_by_name():
    first = loads("x' = -x + tanh(y)\ny' = -y")
    second = loads("y' = -y\nx' = -x + tanh(y) + x/100")
    assert within(first, second, box="-1:1,-50:50", error="0.01").status == "proved"
    assert within(second, first, box="-1:1,-50:50", error="0.01").status == "refuted"


def test_rounded_weights_in_many_dimensions():
    random = np.random.default_rng(0)
    Wv, A = random.normal(size=(30, 71)), random.normal(size=(40, 31))
    rounded = Representation(Wv.astype(np.float32), A.astype(np.float32))
    assert within(Representation(Wv, A), rounded, box="-1:1", error="1e-3").status == "proved"
    assert within(Representation(Wv, A), rounded, box="-1:1", error="1e-8").status == "refuted"


def test_a_far_corner_is_found_in_many_dimensions():
    second = Representation([[0] * 41] * 40, L=-np.eye(40) + np.outer(np.eye(40)[0], np.ones(40)))
    verdict = within(Representation([[0] * 41] * 40), second, box="-1:1", error=39)
    assert verdict.status == "refuted" and len(verdict.point) == 40
    assert "more)" in verdict.reason


def test_a_bump_too_narrow_for_the_box_is_given_up_early():
    bump = loads("x' = -x + tanh(x + 1) - tanh(x - 1)")
    verdict = within(bump, loads("x' = -x"), box="-1e40:1e40", error="1.6")
    assert verdict.status == "unknown" and "too small" in verdict.reason


def test_time_limit():
    verdict = within(low_rank(2, 9), low_rank(2, 8), box="-1:1", error="0.5", timeout=1e-9)
    assert verdict.status == "unknown" and "time limit" in verdict.reason


@pytest.mark.parametrize(
    ("other", "sides", "error", "message"),
    [
        ("x' = -x\ny' = -y", "-1:1", 1, "equal n"),
        ("x' = -x + a", "-1:1", 1, "--set a"),
        ("x' = -x", "1:-1", 1, "swap"),
        ("x' = -x", "0:1e99", 1, "limit"),
        ("x' = -x", "-1:1", -1, "0 or more"),
    ],
)
def test_bad_input(other, sides, error, message):
    with pytest.raises(BadInput, match=message):
        within(loads("x' = -x"), loads(other), box=sides, error=error)
