"""Flows with time, inputs and readouts, beside SciPy and closed forms."""

import json
import math
import pickle

import numpy as np
import pytest
from oracles.command import ands
from scipy.integrate import solve_ivp

from ands_symbolic import (
    BadInput,
    Schedule,
    Undecided,
    UnknownConstant,
    UnknownSignal,
    flow,
    from_ctrnn,
    from_low_rank,
    from_mlp,
    load_inputs,
    loads,
)

LEAKY = "x' = -x + u"


def state(*arguments, **options):
    return [float(x) for x in flow(*arguments, digits=9, **options).state]


def by_scipy(f, start, time):
    return solve_ivp(f, (0, time), start, "DOP853", rtol=1e-11, atol=1e-12).y[:, -1]


def ends(x):
    return float(x.mid - x.rad), float(x.mid + x.rad)


@pytest.mark.parametrize(
    ("text", "start", "time", "expected"),
    [
        ("x' = -x + 2 tanh(x) + sin(t)/2", [0], 10, [2.0149536]),
        ("x' = -x + 2 atan(x)", [0.5], 3, [1.9023457]),
        ("x' = -0.1x^3 - 2y^3; y' = 2x^3 - 0.1y^3", [2, 0], 25, [-0.4436235, 0.2794406]),
    ],
)
def test_known_values(text, start, time, expected):
    assert state(loads(text), start, time) == pytest.approx(expected, abs=1e-7)


def test_two_layers():
    rng = np.random.default_rng(0)
    A, a, B, b, C, c = (rng.normal(size=s) / 2 for s in [(6, 3), 6, (5, 6), 5, (3, 5), 3])
    expected = by_scipy(lambda t, x: C @ np.tanh(B @ np.tanh(A @ x + a) + b) + c - x, [0] * 3, 3)
    assert state(from_mlp(A, a, B, b, C, c, tau=1), [0] * 3, 3) == pytest.approx(expected, abs=1e-8)


def test_a_forced_network():
    W = np.random.default_rng(1).normal(size=(3, 3))
    mu = from_ctrnn(W, layout="out_in", inputs=["u", 0, "-u/2"], activation="tanh")
    found = state(mu, [0] * 3, 4, inputs={"u": "(pi/2)*sin(2*pi*t/2.5)"})

    def f(t, x):
        return W @ np.tanh(x) - x + np.array([1, 0, -0.5]) * np.pi / 2 * np.sin(2 * np.pi * t / 2.5)

    assert found == pytest.approx(by_scipy(f, [0] * 3, 4), abs=1e-8)


def test_a_trial_of_a_low_rank_network_is_that_of_all_its_neurons():
    rng = np.random.default_rng(2)
    m, n, rows, w = (rng.normal(size=s) for s in [(30, 2), (30, 2), (2, 30), 30])
    h = np.zeros(30)
    for drive, time in [(rows[0], 1), (0, 2), (rows[1], 1)]:
        h = by_scipy(lambda t, h, u=drive: -h + m @ (n.T @ np.tanh(h)) / 10 + u, h, time)
    model = from_low_rank(m, n, scale="1/10", inputs=rows, readouts=w)
    trial = {"u1": "1 until 1, 0", "u2": Schedule([(0, 0), (3, 1)])}
    found = flow(model, [0] * 4, 4, inputs=trial, digits=9).readouts
    assert float(found["z1"]) == pytest.approx(w @ np.tanh(h), abs=1e-7)


def test_a_schedule_from_text_and_from_tables(tmp_path):
    expected = (1.5 * (1 - math.exp(-1)) + 2) * math.exp(-1.5) - 2
    tables = [
        "t,u,note\n0,1.5,on\n1,-2,\n2.5,7,\n",
        "Trial 3\r\ntime (s);u\r\n0;1,5\r\n1;-2\r\n2,5;7\r\n",
    ]
    given = [{"u": "1.5 until 1, -2 until 2.5"}]
    for table in tables:
        (tmp_path / "u.csv").write_text(table)
        given.append(load_inputs(tmp_path / "u.csv"))
    for inputs in given:
        assert state(loads(LEAKY), [0], 2.5, inputs=inputs) == pytest.approx([expected])
        with pytest.raises(BadInput, match="ends at 5/2"):
            flow(loads(LEAKY), [0], 3, inputs=inputs)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("0,1\n1,2\n", "header"),
        ("t,u\n1,1\n2,2\n", "starts at the time 0"),
        ("t,u\n0,1\n2,2\n1,0\n", "must rise"),
        ("t,u\n0,1\n1,\n2,0\n", "missing"),
        ("t,u,u\n0,1,1\n1,2,2\n", "two columns"),
    ],
)
def test_bad_tables(table, message, tmp_path):
    (tmp_path / "u.csv").write_text(table)
    with pytest.raises(BadInput, match=message):
        load_inputs(tmp_path / "u.csv")


def test_a_signal_reaches_what_no_constant_does():
    """After a whole turn, a constant has no effect, while sign(cos t) moves x by 4."""
    spring = loads("x' = y + u; y' = -x")
    constant, signal = (
        flow(spring, [0, 0], "2*pi", inputs={"u": kind(-1, 1)}, readouts={"z": "u"})
        for kind in (UnknownConstant, UnknownSignal)
    )
    assert constant.enclosures[0].rad < 0.01
    assert ends(signal.enclosures[0])[1] >= 4
    for result in (constant, signal, pickle.loads(pickle.dumps(signal)).at(1)):
        low, high = ends(result.readout_enclosures[0])
        assert low <= -1 < 1 <= high


def test_an_assumption_holds_for_every_input():
    mu = loads("assume u > 0\nx' = -x + u")
    for u in (-1, "0:1", "1 until 1, -1"):
        with pytest.raises(BadInput, match="u > 0"):
            flow(mu, [0], 2, inputs={"u": u})
    assert state(mu, [0], 0.5, inputs={"u": "1 - t"}) == pytest.approx([1.5 - 2 * math.exp(-0.5)])
    with pytest.raises(Undecided):
        flow(mu, [0], 2, inputs={"u": "1 - t"}, digits=3, timeout=2)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LEAKY, {"inputs": {"w": 1}}, "no parameter w"),
        (LEAKY, {"inputs": {"x": 1, "u": "x"}}, "no parameter x"),
        (LEAKY, {"readouts": {"z": "x"}}, "a value for each parameter"),
        (LEAKY, {"inputs": {"u": "sin(wt)"}}, "uses wt"),
        (LEAKY, {"inputs": {"u": [-1, 1]}}, "is a list"),
        (LEAKY, {"inputs": {"u": "1 until 2, 0 until 1"}}, "must rise"),
        (LEAKY, {"inputs": {"u": 1}, "readouts": {"x": "2x"}}, "in use"),
        (LEAKY, {"inputs": {"u": 1}, "readouts": {"z": "y"}}, "uses y"),
        ("t' = -t + u", {"inputs": {"u": "sin(t)"}}, "t is the time"),
    ],
)
def test_bad_requests(text, options, message):
    with pytest.raises(BadInput, match=message):
        flow(loads(text), [0], 1, **options)


def test_the_command(tmp_path):
    (model := tmp_path / "m.ands").write_text("x' = -a*x + u; readout z = 2x")
    (table := tmp_path / "u.csv").write_text("t,u\n0,1\n1,0\n")
    asked = "flow", model, "--from", "0", "--to", "1", "--input", table, "--json"
    z = json.loads(ands(*asked, "--set", "a=1").out)["readouts"]["z"]
    assert float(z["mid"]) == pytest.approx(2 - 2 / math.e)
    z = json.loads(ands(*asked, "--set", "a=0.9:1").out)["readouts"]["z"]
    assert abs(float(z["mid"]) - (2 - 2 / math.e)) <= float(z["rad"]) < 0.1
