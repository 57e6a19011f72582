"""``reach``: proofs, witnesses, and certificates that are damaged."""

import copy
import json

import numpy as np
import pytest

from ands_symbolic import BadInput, check, flow, load, loads, plot, reach

BEER, BOX = load("examples/beer_oscillator.ands"), "2.9:3.1,1.9:2.1"
LEAK = loads("x' = -x + u")
RESONANT = loads("x' = y; y' = -x + u")


def confirmed(answer):
    found = check(json.loads(json.dumps(answer.certificate())))
    assert found.status == "proved", found.reason
    return found.claim


@pytest.mark.parametrize(
    ("model", "start", "time", "inputs", "kind", "true", "false"),
    [
        # The largest values are 1 - e^-2 = 0.86466, and 4 for the oscillator, which needs a switch.
        (LEAK, "0", 2, {"u": "-1:1"}, "avoid", "x > 0.87", "x > 0.864"),
        (RESONANT, "0,0", "2pi", {"u": "-1:1"}, "avoid", "x > 4.1", "x > 3.9"),
        (LEAK, "0:0.1", 2, {"u": "1 until 1, 0"}, "avoid", "x > 0.67", "x > 0.668"),
        (LEAK, "1:2", -1, {"u": 0}, "end_in", "2.71 < x < 5.44", "2.72 < x < 5.44"),
        (LEAK, "1:2", 1, {"u": 0}, "avoid", "x > 0.74 and t > 0.999", "x > 1.2 and t > 0.5"),
        (RESONANT, "1:1.1,0", 7, {"u": 0}, "avoid", "x^2 + y^2 > 1.22", "x > 2 or y < -1.09"),
        (loads("x' = x^2"), "0.9:1", "0.9", {}, "avoid", "x > 10.1", "x > 9.9"),
        (LEAK, "0:1", 0, {"u": 0}, "end_in", "x < 1.1", "x < 0.9"),
    ],
)
def test_claims_on_either_side_of_the_truth(model, start, time, inputs, kind, true, false):
    proved, refuted = (reach(model, start, time, inputs=inputs, **{kind: c}) for c in (true, false))
    assert (proved.status, refuted.status) == ("proved", "refuted")
    assert true in confirmed(proved) and false in confirmed(refuted)
    assert check(proved.certificate() | {kind: false}).status == "refuted"
    assert check(refuted.certificate() | {kind: true}).status == "refuted"


def test_a_witness_is_a_trajectory_of_flow():
    witness = reach(BEER, BOX, 20, avoid="y1 > 3.3").witness
    assert flow(BEER, witness.start, witness.time).state[0] > 3.3


def test_a_violation_before_a_blow_up_is_found_and_nothing_is_proved_past_it():
    assert reach(loads("x' = x^2"), "1:2", 3, avoid="x > 20").status == "refuted"
    lost = reach(loads("x' = x^2"), "1:2", 3, end_in="x > 0")
    assert lost.status == "unknown" and "blow up" in lost.reason


def test_a_trajectory_on_the_edge_is_unknown():
    assert "touch" in reach(LEAK, "0:1", 1, inputs={"u": 0}, avoid="x > 1").reason


@pytest.fixture(scope="module")
def cut():
    answer = reach(BEER, "2.8:3.2,1.8:2.2", 20, avoid="y1 > 4.6")
    assert answer.pieces > 1
    confirmed(answer)
    return answer.certificate()


@pytest.mark.parametrize(
    "damage",
    [
        lambda c: c["pieces"].pop(),
        lambda c: c["pieces"].clear(),
        lambda c: c["pieces"].__setitem__(-1, c["pieces"][0]),
        lambda c: c["pieces"][0]["cuts"].append(0),
        lambda c: c["pieces"][0].update(cuts=[99]),
        lambda c: c["pieces"][0].update(degree=500),
        lambda c: c["pieces"][0].update(steps=[[-1, 3]]),
        lambda c: c["problem"].update(start=[["2", "5"], ["1", "3"]]),
        lambda c: c.update(avoid="y1 > 3.3"),
        lambda c: c.update(avoid=None),
        lambda c: c.update(end_in="y1 > 100"),
        lambda c: c.update(verdict="refuted"),
    ],
)
def test_a_damaged_proof_is_rejected(cut, damage):
    damage(certificate := copy.deepcopy(cut))
    assert check(certificate).status == "refuted"


@pytest.mark.parametrize(
    "change",
    [
        {"start": ["5"]},
        {"time": "3"},
        {"time": "1/100"},
        {"signals": {"u": [["0", "2"]]}},
        {"signals": {"u": [["0", "1"], ["1", "9"]]}},
        {"signals": {}},
        {"breaks": "end_in"},
    ],
)
def test_a_damaged_witness_is_rejected(change):
    certificate = reach(LEAK, "0", 2, inputs={"u": "-1:1"}, avoid="x > 0.8").certificate()
    certificate["witness"] |= change
    assert check(certificate).status == "refuted"


@pytest.mark.parametrize(
    "text", ["y1 = 2", "y1", "z > 1", "|y1| > 1", "y1 > 1 or", "(y1 > 1 or y2 > 1) and y1 < 3", 3]
)
def test_a_bad_condition_is_refused(text):
    with pytest.raises(BadInput):
        reach(BEER, BOX, 1, avoid=text)


def test_the_drawn_tube_holds_the_extreme_trajectory():
    (axes,) = plot(LEAK, tube="0:1/2", time=2, inputs={"u": "-1:1"}).axes
    highs, times, _ = axes.patches[0].get_data()
    largest = 1 - np.exp(-times[1:]) / 2
    assert (largest <= highs).all() and (highs < largest + 0.1).all()
