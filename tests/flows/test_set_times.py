"""Sets at any times of a course with switches, against flows that are known in closed form."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from gmpy2 import mpq
from oracles.damage import edited

from ands_symbolic import BadInput, Undecided, check, flow, loads, reach
from ands_symbolic.checker.pieces import covers
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.flows.sets import cover
from ands_symbolic.flows.sets.boxes import BoxFlow
from ands_symbolic.flows.sets.conditions import StateCondition
from ands_symbolic.flows.sets.order import keeps_order
from ands_symbolic.numerics.arrays import BallArray
from ands_symbolic.runtime.workers import Workers

BOX = BallArray(np.array([1.0, 0.0]), np.array([1e-3, 2e-3]))
STARTS = np.array([complex(*BOX.mid + BOX.rad * s) for s in itertools.product((-1, 1), repeat=2)])


def turning(speeds, *, with_readouts):
    """x + iy turns at each of these speeds for a unit of time. The readouts are the speed."""

    def stretches(time):
        way, found = 1 if time >= 0 else -1, []
        for k, w in enumerate(speeds[: max(int(np.ceil(abs(float(time)))), 1)]):
            field = ExpressionField.read(f"x' = -{w}*y; y' = {w}*x")
            readouts = ExpressionField.read(f"x' = {w}; y' = {w}") if with_readouts else None
            found.append((mpq(way * k), way * min(mpq(k + 1), abs(time)), field, readouts))
        return found

    return BoxFlow(stretches, BOX, order=5)


def assert_holds(found, speeds, first, last):
    times = np.linspace(float(first), float(last), 25)
    angles = np.sign(times) * np.interp(abs(times), range(4), np.cumsum([0, *speeds]))
    points = np.outer(np.exp(1j * angles), STARTS)
    for ball, true in zip(found.states, (points.real, points.imag), strict=True):
        assert abs(true - float(ball.mid())).max() <= ball.rad() < np.ptp(true) / 2 + 0.03


@pytest.mark.parametrize(
    "spans",
    [
        ["3 3", "0 0", "1/3 1/3", "1 1", "5/3 5/3", "5/2 5/2"],
        ["-3 -3", "-2 -2", "-7/3 -7/3", "-3/2 -1/2", "-1/5 -1/10"],
        ["3 5/2", "1/2 3/2", "2 3", "6/5 5/4", "1 2"],
        ["1/2 3/2", "-1/2 -3/2"],
        ["1/2 0"],
        ["3/2 1/2", "-3/2 -1/2"],
        ["1 1", "3/2 3/2", "-1/2 1/4", "1/4 -1"],
    ],
)
def test_a_set_holds_each_time_that_is_asked_for(spans):
    """The first span is followed, and later ones are read from its steps if they can be."""
    speeds = [1, 2, 0.5]
    followed = turning(speeds, with_readouts=True)
    for first, last in (map(mpq, span.split()) for span in spans):
        found = followed.between(first, last)
        assert_holds(found, speeds, first, last)
        # The moment of a switch belongs to the phase that ends there.
        seen = [speeds[max(int(np.ceil(abs(float(t)))) - 1, 0)] for t in (first, last)]
        assert all(found.readouts[0].contains(w) for w in seen)
        assert first != last or found.readouts[0].rad() < 1e-9


@pytest.mark.parametrize("speeds", [[0, 0, 1], [1, 0, 0]])
def test_corners_are_used_only_if_each_phase_keeps_order(speeds):
    found = turning(speeds, with_readouts=False).between(mpq(3), mpq(3))
    assert_holds(found, speeds, 3, 3)


@pytest.mark.parametrize(
    ("text", "forward", "backward"),
    [
        ("x' = y; y' = x", True, False),
        ("x' = -y; y' = -tanh(x)", False, True),
        ("x' = sin(y); y' = 0*x", False, False),
        ("x' = y*y; y' = 0*x", False, False),
        ("x' = tanh(-tanh(y)); y' = 0*x", False, True),
        ("x' = log(2 + tanh(x))", False, False),
        ("x' = tanh(log(x))", False, False),
    ],
)
def test_which_fields_keep_order(text, forward, backward):
    program = ExpressionField.read(text).program
    assert [keeps_order(program, backward=way) for way in (False, True)] == [forward, backward]


def test_a_readout_that_is_undefined_somewhere_gets_no_bound():
    with pytest.raises(Undecided, match="readout may be undefined"):
        flow(loads("x' = -x"), "-1:1", 1, readouts={"y": "x", "z": "1/x"}, pieces=1)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("a > 0 or b > 0", [True, True, True, False]),
        ("(a > 0 and b > 0)", [True, False, False, False]),
        ("(0 < a and b < 0) or (b > 0 > a)", [False, True, True, False]),
    ],
)
def test_a_condition_holds_where_its_margin_is_positive(text, holds):
    condition, values = StateCondition.read(text), {"0": 0}
    values["a"], values["b"] = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    margins = np.array([values[high] - values[low] for high, low in condition.comparisons])
    assert (condition.margin(margins) > 0).tolist() == holds


def test_each_condition_of_reach_has_its_own_margins():
    """x falls from 1 to 0.37."""
    true = reach(loads("x' = -x"), "1", 1, avoid="x > 2", end_in="x < 0.5").certificate()
    assert check(true).claim.endswith("avoids x > 2 from t = 0 to 1, and has x < 0.5 at t = 1")
    true["avoid"], true["end_in"] = "x > 0.9 and x < 0.95", "x > 0"
    assert check(true).status == "refuted"
    assert reach(loads("x' = -x"), "1", 1, avoid="x < 0.5", end_in="x > 0").status == "refuted"


def test_the_names_of_margins_are_not_for_states():
    with pytest.raises(BadInput, match="kept for conditions"):
        reach(loads("margin_number_0' = 1"), "0", 1, avoid="margin_number_0 > 2")


def test_a_witness_switches_between_the_switches_of_a_known_input():
    """x(3) is the integral of u·v: 1/2 - 1/2, then -2/2 + 2/2·(1/2), then 5/2·(1/2) + 5/2."""
    inputs = {"u": "-1:1", "v": "1 until 1, 2 until 2, 5"}
    true = reach(loads("x' = u*v"), "0", 3, inputs=inputs, avoid="x > 1").certificate()
    schedule = [["0", "1"], ["1/2", "-1"], ["3/2", "1/2"], ["5/2", "1"]]
    changes = {"avoid": "3.249 < x < 3.251", "witness.time": "3", "witness.signals.u": schedule}
    true = edited(true, changes)
    assert "with the witness's signal u has 3.249 < x < 3.251 at t = 3" in check(true).claim
    for false in (
        {"time": "2.9"},
        {"problem.inputs.u": "-0.9:1"},
        {"problem.start.0": ["1/10", "1"]},
        {"problem.start.0": ["-1", "-1/10"]},
        {"witness.signals.u": [*schedule[:3], ["2.6", "1"], ["2.5", "1"]], "avoid": "x > 1"},
        {"witness.signals.u.3.1": "2", "avoid": "x > 1"},
        {"witness.signals.u.1.1": "-2", "avoid": "x > 1"},
        {"witness.signals.u.1.0": "-1/2", "avoid": "x > -9"},
    ):
        assert check(edited(true, false)).status == "refuted", false


def test_the_claim_of_reach_states_what_is_unknown():
    asked = {"inputs": {"u": "-1:1", "v": "0:2"}, "end_in": "x < 9"}
    claim = check(reach(loads("x' = u + v; y' = 1"), "0:1,5", 1, **asked).certificate()).claim
    assert "from [0, 1] × 5, for any signal u in [-1, 1], for any signal v in [0, 2], has" in claim
    asked["end_in"] = "x < 2.9"
    claim = check(reach(loads("x' = u + v"), "0", 1, **asked).certificate()).claim
    assert claim.endswith("from (0) with u = 1 and v = 2 does not have x < 2.9 at t = 1")


def test_a_claim_about_no_time_has_no_witness_at_another():
    true = reach(loads("x' = 1"), "0", 2, avoid="x > 1").certificate()
    assert check(true).status == "proved" and check(true | {"time": "0"}).status == "refuted"


def test_corners_do_not_bound_a_pair_whose_h_turns():
    """x' = -x + tanh(u2) and u2' = -u2 keep order, but u2 starts lowest at x = 0."""
    pair = loads('{"W": [[0, 0, 1], [0, 0, 0]], "h": ["x1^2"]}')
    (hidden,) = flow(pair, "-1:1", "1/10", pieces=1).hidden_enclosures
    assert hidden.mid - hidden.rad <= 0


def test_the_pieces_still_cover_the_box_after_each_is_cut():
    def tried(half):
        return cover._Tried(half[0], None, np.inf if len(half[0]) < 3 else 0)

    best = [tried([()])]
    with Workers() as workers:
        cover._cut(best, tried, SimpleNamespace(influence=np.ones(2)), 7, workers, 1)
    assert len(best) == 7 and covers([x.piece for x in best])


def test_a_condition_reads_a_readout_and_refuses_a_second_t():
    model = loads("x' = 1; readout z = 2*x + 5")
    assert reach(model, "0", 1, end_in="6.9 < z < 7.1").status == "proved"
    with pytest.raises(BadInput, match="rename it"):
        reach(loads("t' = 2"), "0", 1, end_in="t < 1.5")
