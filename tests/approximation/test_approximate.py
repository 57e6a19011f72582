import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import ctx
from gmpy2 import mpq
from oracles.approximation import grid, paths
from oracles.command import EXAMPLES

from ands_symbolic import BadInput, approximate, canonical, check, loads, to_numpy
from ands_symbolic.runtime import workers as parallel

TARGETS = EXAMPLES / "targets"


def assert_sampled(found, true):
    """The bound, the region and the field's error hold along independently integrated paths."""
    starts, model = grid(found.box, 9 if found.model.n > 1 else 101), to_numpy(found.model)
    low, high = np.array(found.proof.region, float).T
    for time in filter(None, map(float, found.time)):
        ours, theirs = paths(model, starts, time), paths(true, starts, time)
        assert np.linalg.norm(ours - theirs, axis=0).max() <= found.bound
        assert (low <= theirs.min((1, 2))).all() and (theirs.max((1, 2)) <= high).all()
    x = grid(found.proof.region, 101)
    assert np.linalg.norm(model(0, x) - true(0, x), axis=0).max() <= found.proof.field_error


@pytest.mark.parametrize(
    ("name", "sides", "time", "true"),
    [
        ("van_der_pol", "-1:1", 1, lambda _, x: [x[1], (1 - x[0] ** 2) * x[1] - x[0]]),
        ("pendulum", "-1:1", "-1:1", lambda _, x: [x[1], -np.sin(x[0]) - x[1] / 2]),
        ("quartic", "-3:3", 1, lambda _, x: (x**2 - 1) * (x**2 - 4) / (1 + x**4)),
    ],
)
def test_targets(name, sides, time, true):
    found = approximate(TARGETS / f"{name}.ands", box=sides, time=time, error="1e-3")
    assert found.status == "proved" and found.bound <= found.error
    mu = found.model
    assert mu.is_rational and (mu.w, mu.a) == (canonical(mu).w, canonical(mu).a)
    assert mu.W.shape == (mu.n + mu.r, 1 + mu.n + mu.r)
    assert_sampled(found, true)


def test_parameters_scales_and_tau():
    text = "x' = y\ny' = -g*sin(x)"
    found = approximate(text, values={"g": 25}, box="0:0.3", time=(1, 2), error=0.01, tau="inf")
    assert (
        found.status == "proved" and found.proof._plan.scales[1] > 3 and found.model.taus[0] is None
    )
    assert_sampled(found, lambda _, x: [x[1], -25 * np.sin(x[0])])
    assert check(pickle.loads(pickle.dumps(found)).certificate()).status == "proved"


def test_out_of_reach_is_unknown_with_a_true_bound():
    found = approximate("x' = sin(3x)/3", box="-1:1", time=0.5, error="1e-9", max_hidden=1)
    assert found.status == "unknown" and "1 hidden unit" in found.reason and found.bound > 1e-9
    assert_sampled(found, lambda _, x: np.sin(3 * x) / 3)


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        ("x' = (x^2 - 1)*(x^2 - 4)", {"box": "-3:3"}, "blow up"),
        ("x' = log(x)", {}, "undefined"),
        ("x' = 1/(x - 0.3)", {}, "near (0.3)"),
        ("x' = 1\ny' = 1 + log(1 + x - y)/9", {"box": "0:0.1", "time": 2}, "box around all"),
        ("x' = x", {"time": 50}, "shorter time"),
        ("x' = x", {"timeout": 1e-9}, "time limit"),
    ],
)
def test_unknown_says_why(text, options, reason):
    found = approximate(text, **{"box": "-1:1", "time": 1, "error": "1e-3"} | options)
    assert (found.status, found.bound) == ("unknown", None) and reason in found.reason


def test_a_model_as_target_and_a_point_as_box():
    found = approximate(loads("x' = -x + 2*tanh(x)"), box="0.5:0.5", time=-1, error="1e-6")
    assert (found.status, found.model.r) == ("proved", 0)


def test_a_loose_error_is_no_harder():
    assert approximate(TARGETS / "quartic.ands", box="-3:3", time=1, error=1).status == "proved"


def test_a_box_near_the_edge_of_the_domain():
    found = approximate("x' = 1 - sqrt(x)", box="0.01:2", time=1, error="1e-2")
    assert found.status == "proved" and check(found.certificate()).status == "proved"
    assert_sampled(found, lambda _, x: 1 - np.sqrt(x))


def test_the_region_is_printed_with_all_its_digits():
    found = approximate("x' = 0", box="1000.001:1000.002", time=1, error="1e-6")
    assert "[1000.0009" in found.lines()[0] and "1000.0020" in found.lines()[0]


def test_an_equilibrium_as_box():
    assert approximate("x' = sin(x)", box="0:0", time=1, error="1e-3").status == "proved"


def test_the_result_does_not_depend_on_the_workers(monkeypatch):
    def certificate(**options):
        return approximate(
            "x' = cos(2x)", box="-1:1", time=1, error="1e-3", **options
        ).certificate()

    monkeypatch.setenv("ANDS_WORKERS", "1")
    alone, bits = certificate(), ctx.prec
    with ThreadPoolExecutor(3) as threads:
        assert certificate(executor=threads) == alone and ctx.prec == bits
    monkeypatch.setenv("ANDS_WORKERS", "2")
    monkeypatch.setattr(parallel, "WORTH_SECONDS", 0)
    assert certificate() == alone


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"error": 0}, "positive"),
        ({"time": 0}, "time is 0"),
        ({"time": "1:-1"}, "swap"),
        ({"box": "-1:1,0:1"}, "2 intervals"),
        ({"values": {"b": 1}}, "no parameter b"),
        ({"tau": "sqrt(2)"}, "rational"),
        ({"max_hidden": -1}, "whole number"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(BadInput, match=message):
        approximate("x' = x", **{"box": "-1:1", "time": 1, "error": 1} | options)


def test_the_printed_region_is_the_proved_one():
    found = approximate("x' = -x^3", box="-1:1", time=1, error="1e-2")
    region = ((1 + mpq(6, 10**15), mpq(2)),)
    lines = replace(found, proof=replace(found.proof, _region=region)).lines()
    low = lines[0].partition("[")[2].partition(",")[0]
    assert Fraction(low) == region[0][0]
