"""Equilibria of networks as users train them, without a leak, and at degenerate points."""

import itertools
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.portraits import gaussian, network

from ands_symbolic import BadInput, Representation, equilibria, loads, to_numpy
from ands_symbolic.dynamics.equilibria import question
from ands_symbolic.dynamics.equilibria.starts import Starts
from ands_symbolic.fields.zeros.units import UnitEquation
from ands_symbolic.runtime import workers
from ands_symbolic.runtime.errors import OutOfTime


def places(found):
    return np.array([list(map(float, e.point)) for e in found.equilibria])


def flip_flop(n=16):
    """Three bits, each kept along a direction of its own, in the form x' = -x + W tanh(A x)."""
    draw = np.random.default_rng(0)
    bits = np.linalg.qr(draw.normal(size=(n, 3)))[0]
    W = 1.7 * bits @ bits.T + 0.05 * draw.normal(size=(n, n))
    A = np.eye(n) + 0.02 * draw.normal(size=(n, n))
    rows = np.hstack([np.zeros((n, 1 + n)), W]), np.column_stack([0.01 * draw.normal(size=n), A])
    return Representation(*(x.round(3).tolist() for x in rows))


@pytest.fixture
def unaided(monkeypatch):
    """No starts, so that the exclusion has to come upon every equilibrium."""
    monkeypatch.setattr(Starts, "try_many", lambda *_: None)


@pytest.mark.parametrize(
    "model",
    [flip_flop(), gaussian(25, 0.1, patterns=3), gaussian(12, 3), gaussian(56, 0.2, patterns=2)],
)
def test_the_exclusion_alone_finds_all_that_newtons_method_does(model, monkeypatch):
    listed = equilibria(model, complete=False)
    assert listed.status == "unknown" and listed.remaining and len(listed.equilibria) >= 3
    monkeypatch.setattr(Starts, "try_many", lambda *_: None)
    found, f = equilibria(model), to_numpy(model)
    assert found.status == "proved"
    assert places(found) == pytest.approx(places(listed), abs=1e-12)
    assert sum((-1) ** e.unstable for e in found.equilibria) == 1
    for e, x in zip(found.equilibria, places(found), strict=True):
        assert abs(f(0, x)).max() < 1e-12
        assert (np.linalg.eigvals(f.jacobian(0, x)).real > 0).sum() == e.unstable


def test_a_network_too_large_to_exclude_lists_its_attractors():
    model = gaussian(170, 0.9, patterns=1)
    found, f = equilibria(model, timeout=None, near=[1] * 170, complete=False), to_numpy(model)
    assert found.status == "unknown" and "170 units" in found.reason and found.remaining
    for e, x in zip(found.equilibria, places(found), strict=True):
        assert abs(f(0, x)).max() < 1e-12 and all(side.rad < 1e-15 for side in e.point)
        assert (np.linalg.eigvals(f.jacobian(0, x)).real > 0).sum() == e.unstable
    assert found.equilibria


@pytest.mark.parametrize("rounds", [0, 8])
def test_an_unfinished_run_lists_what_it_proved(rounds, monkeypatch):
    model, tightened, calls = gaussian(12, 3), UnitEquation.tightened, itertools.count()
    every = equilibria(model).equilibria

    def until_the_limit(*arguments):
        if next(calls) >= rounds:
            raise OutOfTime("the time limit passed")
        return tightened(*arguments)

    monkeypatch.setattr(UnitEquation, "tightened", until_the_limit)
    found = equilibria(model)
    assert found.status == "unknown" and "time limit" in found.reason and found.remaining
    assert found.equilibria == every


def test_a_large_run_keeps_its_list_if_the_time_ends_between_its_two_tasks(monkeypatch):
    model, listing = network(1, 4, spread=10), question._EquilibriaTask._list
    every = equilibria(model).equilibria

    def until_the_limit(task, inventory):
        if task.known is not None:
            raise OutOfTime("the time limit passed")
        listing(task, inventory)

    monkeypatch.setattr(question, "is_large", lambda *_: True)
    monkeypatch.setattr(question._EquilibriaTask, "_list", until_the_limit)
    found = equilibria(model)
    assert found.status == "unknown" and "time limit" in found.reason and found.remaining
    assert found.equilibria == every


def test_workers_give_the_same_answer(monkeypatch):
    model = network(1, 6, spread=10)
    alone = equilibria(model)
    monkeypatch.setenv("ANDS_WORKERS", "2")
    monkeypatch.setattr(workers, "WORTH_SECONDS", 0)
    shared = equilibria(model)
    assert shared == alone and shared.certificate() == alone.certificate()


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(1, 9), st.sampled_from([-1, 1]))
def test_a_fold_missed_by_a_hair_among_coupled_units(seed, exponent, side):
    # The bias is tuned so that a random point is a fold, and then moved along the cokernel.
    draw, n = np.random.default_rng(seed), 4
    x, W = draw.uniform(0.4, 1.2, n), draw.normal(size=(n, n))
    W = W + W.T
    slopes = 1 - np.tanh(x) ** 2
    W /= max(np.linalg.eigvals(W * slopes).real, key=abs)
    left, _, right = np.linalg.svd(W * slopes - np.eye(n))
    bend = left[:, -1] @ W @ (-np.tanh(x) * slopes * right[-1] ** 2)
    gap = 10.0**-exponent / 1000
    bias = x - W @ np.tanh(x) - side * gap * bend * left[:, -1]
    found = equilibria(Representation(np.column_stack([bias, W]).tolist()))
    assert found.status == "proved" and sum((-1) ** e.unstable for e in found.equilibria) == 1
    if exponent > 3 and abs(bend) > 0.01:
        near = (abs(places(found) - x).max(1) < 3 * math.sqrt(gap)).sum()
        assert near == (2 if side > 0 else 0)


@pytest.mark.parametrize("seed", range(6))
def test_against_a_dense_sweep_of_one_state(seed, unaided):
    model = network(seed, 1, 12, spread=4)
    grid = np.linspace(-60, 60, 200_001)
    speeds = to_numpy(model)(0, grid[None])[0]
    crossings = grid[np.flatnonzero(np.diff(np.sign(speeds)))]
    assert places(equilibria(model))[:, 0] == pytest.approx(crossings, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_box_keeps_just_those_inside_it(seed, unaided):
    model = network(seed, 4, 3, spread=6, tau=[1, 2, 3, "1/2"])
    every = places(equilibria(model))
    for shift in (-1e-9, 1e-9):
        edge = every[len(every) // 2, 1] + shift
        found = equilibria(model, [(-200, 200), (edge, 200), (-200, 200), (-200, 200)])
        assert found.status == "proved" and len(found.equilibria) == (every[:, 1] >= edge).sum()


def test_near_names_the_closest_and_alone_is_no_proof_of_more():
    model = loads("x' = -x + 2 tanh(x)\ny' = -y + 2 tanh(y)")
    whole = equilibria(model, near=["2,-2", (0.1, 0)])
    assert whole.status == "proved" and whole.to_json()["nearest"] == [6, 4]
    for near in ("2,-2", [2, -2], np.array([[2.0, -2.0]]), ["2", "-2"]):
        one = equilibria(model, near=near, complete=False)
        assert one.status == "unknown" and one.remaining and one.nearest == (0,)
        assert places(one) == pytest.approx(np.array([[1.915008, -1.915008]]))
    for options in ({"near": "1,2,3"}, {"near": "a,1"}, {"near": []}, {"complete": "no"}):
        with pytest.raises(BadInput):
            equilibria(model, **options)


@pytest.mark.parametrize(
    "text",
    [
        "x' = 1 - tanh(10x)",
        "x' = 1 - sigmoid(x)",
        "x' = 2 - tanh(x) - tanh(y); y' = -y + x",
        "x' = tanh(x) + tanh(y) - 1.5; y' = tanh(x) - tanh(y) - 0.6",
        "x' = tanh(x) + tanh(y) + tanh(2y)/4 - 1.2; y' = tanh(x) - tanh(y) - tanh(x - y)/4 - 1.3",
    ],
)
@pytest.mark.parametrize("box", [None, "-1000:1000"])
def test_outputs_that_cannot_be_reached_leave_no_equilibrium(text, box):
    found = equilibria(loads(text), box)
    assert found.status == "proved" and not found.equilibria


@pytest.mark.parametrize(
    ("level", "place"), [("1/3", "log(2)/4"), ("1 - 1e-40", "log(2e40 - 1)/4")]
)
def test_an_output_that_can_be_reached_needs_no_box(level, place):
    found = equilibria(loads(f"x' = {level} - tanh(2x)"))
    [e] = found.equilibria
    assert found.status == "proved" and e.point[0].contains(place) and e.unstable == 0


@pytest.mark.parametrize(("largest", "count"), [(0.99, 1), (1.01, 0)])
@pytest.mark.parametrize("box", [None, "-500:500"])
def test_a_trained_network_without_a_leak(largest, count, box):
    draw, n = np.random.default_rng(1), 8
    W, A, y = draw.normal(size=(n, n)), draw.normal(size=(n, 1 + n)), draw.uniform(-0.9, 0.9, n)
    y[3] = largest
    rows = np.column_stack([-W @ y, np.zeros((n, n)), W])
    found = equilibria(Representation(rows.tolist(), A.tolist(), L=np.zeros((n, n))), box)
    assert found.status == "proved" and len(found.equilibria) == count
    for x in places(found):
        assert np.tanh(A @ [1, *x]) == pytest.approx(y)


def test_saturated_units_are_told_apart_by_their_tails():
    assert equilibria(loads("x' = tanh(x) - tanh(x + 1)"), "-150:150").reason.startswith(
        "there are exactly 0"
    )
    found = equilibria(loads("x' = tanh(x) - tanh(2x - 12)"), "0:100")
    assert found.status == "proved" and [e.exact[0] for e in found.equilibria] == [12]


@pytest.mark.parametrize(
    ("text", "box", "point", "others"),
    [
        ("x' = -x + tanh(x)", None, [0], 0),
        ("x' = -x + tanh(x); y' = -y + tanh(y)", None, [0, 0], 0),
        ("x' = -x + 1/7 + tanh(x - 1/7); y' = -y + x", None, [Fraction(1, 7)] * 2, 0),
        ("x' = -x + 3 tanh(x) - tanh(2x)", None, [0], 2),
        ("x' = -x + 3 tanh(x) - tanh(2x); y' = -y + tanh(x)", None, [0, 0], 2),
        ("x' = (x - 1/3)^2; y' = x - y", "-1:1", [Fraction(1, 3)] * 2, 0),
        ("x' = x - sin(x); y' = -y", "-1:1", [0, 0], 0),
        ("x' = cos(x) - 1 + x^2/2", "-1:1", [0], 0),
        ("x' = sin(x) - x + x^3/6.1", "-1:1", [0], 2),
        ("x' = -x^5", "-1:1", [0], 0),
        ("x' = x^3 - x^2/1000000", "-1:1", [0], 1),
        ("x' = x^5 - x^3/1000000", "-1:1", [0], 2),
        ("x' = y - x^2; y' = x^2 - y + x^3*(x - 1/10000)", "-1:1", [0, 0], 1),
    ],
)
def test_an_exact_degenerate_point_is_listed_and_hides_no_neighbour(text, box, point, others):
    found = equilibria(loads(text), box)
    [e] = (e for e in found.equilibria if e.hyperbolic is False)
    assert found.status == "proved" and len(found.equilibria) == 1 + others
    assert list(e.exact) == point and e.unstable == 0
    assert json.dumps(found.to_json())


def test_a_degenerate_point_that_is_not_shown_to_be_alone_leaves_a_box():
    found = equilibria(loads("x' = x^3*sin(x + 2)"), "-1:1")
    assert found.status == "unknown" and found.remaining
    assert [list(e.exact) for e in found.equilibria] == [[0]]
