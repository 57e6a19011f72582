"""A trap holds the trajectories, and a polynomial that shows none is rejected."""

import copy
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import ands_symbolic as ands
from ands_symbolic.approximation import region
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.flows.trap import TrapPlan, trapped
from ands_symbolic.flows.tubes import TooCoarse
from ands_symbolic.numerics.arrays import BallArray

STARTS = BallArray(np.zeros(1), np.ones(1))
# V = s² - 1/2, with s = x/2.
PLAN = TrapPlan(np.ones(1), 0.01, np.zeros(1), np.full(1, 2.0), 0.1, np.array([-0.5, 0, 1, 0, 0]))
SPIRAL = "x' = -x^3/5 - 2y^3; y' = 2x^3 - y^3/5"


def test_the_gain_is_that_of_the_largest_slope():
    found = trapped(ExpressionField.read("x' = (x - 8x^3)/2"), STARTS, [2.0], PLAN)
    assert found.low <= -2.01 and found.high >= 2.01
    assert np.expm1(1) / 0.5 <= found.gain < 1.02 * np.expm1(1) / 0.5


@pytest.mark.parametrize(
    ("text", "times", "changes"),
    [
        ("x' = x", [1.0], {}),
        ("x' = -x", [-1.0], {}),
        ("x' = -x", [-1.0, 1.0], {}),
        ("x' = -x + 0*log(x + 3/2)", [1.0], {}),
        ("x' = -x + 2exp(-10^6*(x - 1.37)^2)", [1.0], {}),
        ("x' = -x", [1.0], {"coefficients": np.array([-0.2, 0, 1, 0, 0])}),
        ("x' = -x", [1.0], {"coefficients": np.array([-1.1, 0, 1, 0, 0])}),
        ("x' = -x", [1.0], {"radii": np.full(1, 0.9)}),
    ],
)
def test_each_hypothesis_is_needed(text, times, changes):
    assert trapped(ExpressionField.read("x' = -x"), STARTS, [1.0], PLAN).gain < 1
    with pytest.raises(TooCoarse):
        trapped(ExpressionField.read(text), STARTS, times, replace(PLAN, **changes))


def test_a_sheared_flow_is_approximated_and_checked(monkeypatch):
    monkeypatch.setattr(region, "_QUICK_SECONDS", 0.01)
    answer = ands.approximate(SPIRAL, box="-2:2", time=1, error="1e-2")
    certificate = answer.certificate()
    assert "trap" in certificate["plan"] and ands.check(certificate).status == "proved"
    fields = ExpressionField.read(SPIRAL).floats, ands.to_numpy(answer.model)
    for start in ([2, 2], [-2, 0.3]):
        one, two = (solve_ivp(f, (0, 1), start, "DOP853", rtol=1e-8).y for f in fields)
        assert np.linalg.norm(one[:, -1] - two[:, -1]) <= answer.bound
        assert np.abs(one).max() < answer.proof.region[0][1]
    for key, value in [("radii", ["2.1", "2.1"]), ("coefficients", ["0"] * 15), ("rate", "x")]:
        damaged = copy.deepcopy(certificate)
        damaged["plan"]["trap"][key] = value
        assert ands.check(damaged).status == "refuted"
    assert ands.check(certificate | {"gain": "1000"}).status == "refuted"


@pytest.mark.parametrize("ending", ["ands", "json"])
def test_a_saved_system_is_a_target(tmp_path, ending):
    ands.save(system := ands.loads("x' = -sin(x)"), tmp_path / f"m.{ending}")
    for target in (system, tmp_path / f"m.{ending}"):
        assert ands.approximate(target, box="-1:1", time="1/4", error="1/10").status == "proved"
