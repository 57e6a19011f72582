import math
import pickle
import random

import numpy as np
import pytest
from flint import acb, arb
from oracles.command import EXAMPLES
from oracles.portraits import agrees, has_digits, ring
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from ands_symbolic import BadInput, Representation, cycle, load, loads, to_numpy
from ands_symbolic.dynamics.cycle.question import _enclosed
from ands_symbolic.flows.periodic.facts import is_stable
from ands_symbolic.flows.periodic.maps import ReturnMap
from ands_symbolic.runtime.errors import OutOfTime

BEER = load(EXAMPLES / "beer_oscillator.ands")


def test_example_12_to_the_printed_digits():
    found = cycle(ring(), "-3.5,0.5,3.2", digits=39)
    assert (found.status, found.stable, found.least) == ("proved", True, True)
    assert agrees(found.period, "16.28685229375386451987071076355728913928")
    assert agrees(found.point[0], "2.697910348810011984317200025987")
    assert agrees(found.point[1], "2.071331836570602546055644542575")
    assert found.point[2].ball().is_zero()
    one, second, third = found.multipliers
    assert one.real.ball() == 1 and all(z.imag.ball().is_zero() for z in found.multipliers)
    assert agrees(second.real, "0.04192479109306150")
    assert agrees(third.real, "0.001360050534649051")
    # Liouville's formula: the divergence is -3/5 everywhere.
    assert (second.real.ball() * third.real.ball()).overlaps((-found.period.ball() * 3 / 5).exp())
    data = found.to_json()
    printed = [data["period"], *data["point"], *(z["real"] for z in data["multipliers"])]
    assert all(has_digits(x, 39) for x in printed)
    assert pickle.loads(pickle.dumps(found)) == found


def test_beers_oscillator_on_a_chosen_section():
    found = cycle(BEER, "1,1", digits=9, section="y1 = 11/4")
    assert (found.status, found.stable, found.least) == ("proved", True, True)
    assert agrees(found.period, "28.9999079") and found.point[0].contains("11/4")


def test_backward_in_time_it_is_unstable():
    negated = [tuple(tuple(-x for x in row) for row in m) for m in (BEER.linear, BEER.w)]
    found = cycle(BEER.replace(linear=negated[0], w=negated[1]), "1.3719,2", period=29, digits=8)
    assert (found.status, found.stable) == ("proved", False)
    assert agrees(found.period, "28.9999079") and 505 < float(found.multipliers[1].real) < 506


def test_a_guess_that_goes_round_twice_gives_the_least_period():
    found = cycle(BEER, "1.3719,2", period=58, digits=3)
    assert found.least and agrees(found.period, "29.000")


@pytest.mark.parametrize("seed", range(2))
def test_against_scipy_near_a_hopf_bifurcation(seed):
    draw = random.Random(seed)
    gain, a, b = 1 + 10 ** -(seed + 1), draw.uniform(1, 2), draw.uniform(1, 2)
    mu = Representation([[0.01, gain, -a], [0, b, gain]])
    found, f = cycle(mu, "0.3,0.3", digits=8), to_numpy(mu)
    assert (found.status, found.stable, found.least) == ("proved", True, True)
    x, period = np.array(list(map(float, found.point))), float(found.period)

    def with_divergence(t, y):
        return [*f(t, y[:2]), np.trace(f.jacobian(t, y[:2]))]

    path = solve_ivp(with_divergence, (0, period), [*x, 0], "DOP853", rtol=1e-12, atol=1e-14).y
    assert abs(path[:2, -1] - x).max() < 1e-8 < np.ptp(path[0])
    assert math.exp(path[2, -1]) == pytest.approx(float(found.multipliers[1].real), abs=1e-8)


@pytest.mark.parametrize(
    ("model", "start", "period"),
    [
        (ring(), "0,0,0", None),
        (ring(), "0,0,0", 16),
        (ring(1), "1,1,1", None),
        (loads("x' = x + y\ny' = y - x"), "1,1", None),
        (loads("x' = 1\ny' = tanh(x)"), "1,1", None),
        # Orbits that close in floating point, and in truth lose 1e-30 a turn.
        (loads("x' = -tanh(y) - 1e-30 x\ny' = tanh(x)"), "1,0", 7),
        (ring("2 - 1e-30"), "1e-6,1e-6,0", 7.255),
    ],
)
def test_no_orbit_is_proved_where_there_is_none(model, start, period):
    found = cycle(model, start, period=period, digits=3)
    assert found.status == "unknown" and found.to_json()["period"] is None


def test_one_run_with_derivatives_proves_a_cycle_of_many_units(monkeypatch):
    weights = np.random.default_rng(0).normal(size=(8, 9)) * 1.6 / 8**0.5
    weights[:, 0] = 0
    mu, jacobian, runs = Representation(weights.round(2)), ReturnMap.jacobian, []
    monkeypatch.setattr(ReturnMap, "jacobian", lambda *args: runs.append(1) or jacobian(*args))
    found = cycle(mu, [1] * 8, digits=4)
    assert (found.reason, len(runs)) == ("a stable periodic orbit exists", 1)
    x = np.array(list(map(float, found.point)))
    path = solve_ivp(to_numpy(mu), (0, float(found.period)), x, "DOP853", rtol=1e-12, atol=1e-14).y
    assert abs(path[:, -1] - x).max() < 1e-8 < np.ptp(path[0])


def test_a_proof_is_kept_if_time_runs_out_while_the_multipliers_are_sharpened(monkeypatch):
    calls = []

    def once(*args):
        if calls:
            raise OutOfTime("the time limit passed")
        calls.append(args)
        z, orbit, [multiplier] = _enclosed(*args)
        return z, orbit, [multiplier + arb(0, 0.01)]

    monkeypatch.setattr("ands_symbolic.dynamics.cycle.question._enclosed", once)
    found = cycle(BEER, "1,1", digits=4)
    assert (found.status, found.stable) == ("proved", True) and "fewer digits" in found.reason


def test_a_multiplier_that_may_be_on_the_unit_circle_decides_nothing():
    edge = acb(arb(1, 1e-30))
    assert is_stable([edge, acb(0.5)]) is None
    assert is_stable([edge, acb(0, 2)]) is False


def test_one_state_has_no_cycle():
    assert cycle(Representation([[0, 2]]), "1").status == "refuted"


def test_limits_and_bad_input():
    assert "time limit" in cycle(ring(), "1,1,1", timeout=1e-9).reason
    assert "not to cross" in cycle(BEER, "1,1", section="y1=100").reason
    for options in ({"section": "z=0"}, {"section": "x1"}, {"period": 0}, {"digits": 10**9}):
        with pytest.raises(BadInput):
            cycle(ring(), "1,1,1", **options)


def test_a_point_where_the_state_falls_through_the_section_is_not_given(monkeypatch):
    def falling(f, path, j, level):
        k = np.flatnonzero((path.points[:-1, j] > level) & (path.points[1:, j] <= level))[0]
        return path.at(brentq(lambda t: path.at(t)[j] - level, *path.times[k : k + 2]))

    found = cycle(BEER, "1,1", section=f"{BEER.states[0]}=3", digits=4)
    assert to_numpy(BEER)(0, list(map(float, found.point)))[0] > 0
    monkeypatch.setattr("ands_symbolic.dynamics.cycle.question.rising_through", falling)
    found = cycle(BEER, "1,1", section=f"{BEER.states[0]}=3", digits=4)
    assert found.status == "unknown" and "not shown to rise" in found.reason
