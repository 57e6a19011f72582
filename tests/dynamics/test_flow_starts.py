"""Many starts in one call, against closed forms and against one start at a time."""

import json
import pickle
import random
from collections.abc import Sequence

import numpy as np
import pytest
from flint import arb
from oracles.command import ands
from oracles.flow import EXAMPLE_12, by_mpmath, overlap

from ands_symbolic import BadInput, Undecided, flow, loads
from ands_symbolic.exact.balls import precision
from ands_symbolic.flows.taylor import orbit


@pytest.fixture
def lanes(monkeypatch):
    """What became of each orbit that was stepped with others."""
    seen, abreast = [], orbit.abreast

    def watched(*arguments):
        for k, end in abreast(*arguments):
            seen.append(type(end).__name__)
            yield k, end

    monkeypatch.setattr(orbit, "abreast", watched)
    return seen


CLOSED_FORMS = {
    "-x^2": lambda x, t: x / (1 + x * t),
    "sin(x)": lambda x, t: 2 * ((x / 2).tan() * t.exp()).atan(),
    "x*log(x)": lambda x, t: (x.log() * t.exp()).exp(),
    "tanh(x)": lambda x, t: (x.sinh() * t.exp()).asinh(),
}


@pytest.mark.parametrize("side", CLOSED_FORMS)
@pytest.mark.parametrize("options", [{"digits": 40}, {"bits": 24, "order": 6}])
def test_closed_forms_are_enclosed(lanes, side, options):
    starts, time = [k / 32 for k in range(1, 49)], 1 if "bits" in options else -0.5
    found = flow(loads(f"x' = {side}"), starts=starts, time=time, **options)
    assert lanes.count("TaylorStep") > 36
    with precision(400):
        for x, one in zip(starts, found, strict=True):
            (ball,) = one.enclosures
            assert ball.contains(CLOSED_FORMS[side](arb(x), arb(time)).mid().str(100, radius=False))
            assert ball.rad < (1e-3 if "bits" in options else 1e-40) * max(1, ball.mid)


def test_a_network_agrees_with_mpmath_and_each_flow_goes_on_alone(lanes):
    starts = np.random.default_rng(0).integers(-4, 5, (16, 3))
    found = flow(EXAMPLE_12, starts=starts, time=1, digits=20)
    assert "TaylorStep" in lanes
    expected = by_mpmath(EXAMPLE_12, starts[3].tolist(), 1)
    assert all(abs(a - b) < 1e-18 for a, b in zip(found.states[3], expected, strict=True))
    again = pickle.loads(pickle.dumps(found))
    assert overlap(again[-1].at(-1).enclosures, flow(EXAMPLE_12, starts[-1], -1).enclosures)


def test_schedules_readouts_and_a_second_run_are_shared(lanes):
    model, rng = loads("x' = 12*x*(1 - x) - u*x*y; y' = cos(t) - y"), random.Random(1)
    starts = [[f"1e-{rng.randint(9, 12)}", rng.random()] for _ in range(24)]
    options = {"inputs": {"u": "0 until 1/3, 1"}, "readouts": {"z": "x*y"}}
    found = flow(model, starts=starts, time="sqrt(3)", **options)
    assert lanes.count("TaylorStep") > 2 * len(starts)
    for k in (0, 23):
        alone = flow(model, starts[k], "sqrt(3)", digits=25, **options)
        assert overlap(dict(alone.labelled()).values(), dict(found[k].labelled()).values())
        assert all(x.rad < 1e-15 for x in found[k].enclosures)


def test_the_same_call_gives_the_same_balls_whatever_was_asked_before():
    model = loads("x' = y; y' = (1 - x^2)*y - x + cos(t)")

    def calls():
        return [flow(model, [2, 0], 3), *flow(model, starts=[[k, 1] for k in range(8)], time=1)]

    first = calls()
    balls = [(x.mid, x.rad) for one in first for x in one.enclosures]
    first[0].at(5), first[3].at(-1), flow(model, [2, 0], 1, digits=40)
    assert [(x.mid, x.rad) for one in calls() for x in one.enclosures] == balls


def test_starts_that_fail_or_lag_do_not_stop_the_others(lanes):
    model, usual = loads("x' = x^2; y' = 0*log(y)"), [[-k / 8, 1] for k in range(30)]
    found = flow(model, starts=[*usual, [2, 1], [0, -1], [-(10**9), 1]], time=1)
    assert list(found.unknown) == [30, 31] and found.outcome == "unknown"
    assert "t = 0.5" in found.unknown[30] and "not shown to be defined" in found.unknown[31]
    assert found[8].enclosures[0].contains("-1/2") and found.states[30] is None
    with pytest.raises(Undecided, match="start 31"):
        found[30]
    assert json.dumps(found.to_json()).count("unknown") == 2
    assert len(found.csv().splitlines()) == 32
    assert found[32].enclosures[0].contains("-10^9/(1 + 10^9)")
    assert {"TaylorStep", "Checkpoint"} == set(lanes)


@pytest.mark.parametrize("time", [0, "1e-400", "1e-30"])
def test_very_short_times(time):
    found = flow(loads("x' = 1 + 0*sin(x)"), starts=range(40), time=time)
    assert all(x.enclosures[0].contains(f"{k} + {time}") for k, x in enumerate(found))


def test_the_time_limit_leaves_the_rest_unknown():
    found = flow(EXAMPLE_12, starts=[[1, 2, k] for k in range(8)], time="1e400", timeout=0.2)
    assert len(found.unknown) == 8 and "time limit" in found.unknown[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"starts": []}, "from 1 to"),
        ({"starts": "1,2,3"}, "a list of points"),
        ({"starts": [[1, 2, 3], [1, 2]]}, "start 2 has 2 coordinates"),
        ({"starts": [[1, 2, 3], "0:1,2,3"]}, "one point"),
        ({"starts": [[1, 2, 3]], "start": [1, 2, 3]}, "either"),
    ],
)
def test_bad_starts_are_refused(options, message):
    with pytest.raises(BadInput, match=message):
        flow(EXAMPLE_12, time=1, **options)


def test_the_result_is_a_sequence():
    found = flow(loads("x' = x^2"), starts=[-1, 2, 0, -3], time=1)
    assert isinstance(found, Sequence)
    assert found[1:].unknown.keys() == {0} and found[1:].states == found.states[1:]
    known = found[::2]
    assert known.outcome == "proved" and len(known.csv().splitlines()) == 3
    assert [float(x.state[0]) for x in reversed(known)] == [0, -0.5]
    assert found[np.int64(2)] in known and known.index(found[2]) == 1
    assert (list(found[4:]), found[4:].csv(2), str(found[4:])) == ([], "", "t = 1, from 0 starts")


def test_the_command_takes_many_points_or_a_file(tmp_path):
    (model := tmp_path / "m.ands").write_text("x' = x^2")
    (starts := tmp_path / "starts.csv").write_text("x\n-1\n0.5\n")
    repeated = ands("flow", model, "--from", -1, "--from", "1/2", "--to", 1, "--json")
    assert repeated.json == ands("flow", model, "--starts", starts, "--to", 1, "--json").json
    assert [float(x["state"][0]["mid"]) for x in repeated.json["flows"]] == [-0.5, 1]

    table = tmp_path / "ends.csv"
    outcome = ands("flow", model, "--starts", starts, "--to", 3, "--samples", 2, "-o", table)
    assert outcome.status == 3 and "start 2 has no rows" in outcome.err
    assert table.read_text().split() == ["start,t,x", "1,0,-1", "1,3,-0.25"]
    assert ands("flow", model, "--starts", starts, "--to", 1, "-o", starts).status == 2
    assert starts.read_text() == "x\n-1\n0.5\n"
    assert ands("flow", model, "--to", 1).status == 2


def test_an_array_of_points_in_place_of_the_start_leads_to_the_keyword():
    model = loads("x' = -x + tanh(y)\ny' = -y")
    with pytest.raises(BadInput, match="pass starts="):
        flow(model, np.ones((5, 2)), 1)
    with pytest.raises(BadInput, match="start 1 has 1 coordinate; give 2"):
        flow(model, starts=np.ones(2), time=1)
