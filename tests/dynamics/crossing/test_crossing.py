import pickle
import random

import numpy as np
import pytest
from flint import arb
from oracles.portraits import agrees, has_digits, ring
from scipy.integrate import solve_ivp

from ands_symbolic import BadInput, Pair, crossing, to_numpy
from ands_symbolic.dynamics.crossing.question import prove
from ands_symbolic.exact.points import point
from ands_symbolic.flows.meeting import Meeting

W1 = [[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]]
EXAMPLE_1 = Pair(W1, h=[1])
EXAMPLE_2 = Pair([[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]], h=[1])


def test_example_1_to_the_printed_digits():
    found = crossing(EXAMPLE_1, "1/10,-1/20", digits=36)
    assert found.status == "proved"
    assert agrees(found.times[0], "0.1505293485276821050959165608183578")
    assert agrees(found.times[1], "2.855952211062134436820027814225867")
    assert agrees(found.point[0], "-0.008436233112309958953373865")
    assert agrees(found.point[1], "-0.03730643413795421455300896")
    assert pickle.loads(pickle.dumps(found)) == found


def test_example_2_to_the_printed_digits():
    found = crossing(EXAMPLE_2, "0,1", restart=1, digits=41)
    assert found.times[0].contains(1) and found.times[1].contains(0)
    assert agrees(found.point[0], "0.3243624624192228499627016330443529767560")
    assert found.point[1].contains("exp(-1)")
    assert found.cross_product.contains("(tanh(1) - tanh(exp(-1))) * exp(-1)")
    assert agrees(found.angle, "0.7959740466788422373695097")
    data = found.to_json()
    assert all(has_digits(x, 41) for x in [*data["times"], *data["point"], data["angle"]])


@pytest.mark.parametrize("x", ["0.3243", "0.3244"])
def test_a_second_start_on_either_side_of_the_first_trajectory(x):
    found = crossing(EXAMPLE_2, "0,1", [x, "exp(-1)"])
    assert found.status == "proved" and agrees(found.angle, "0.796")


def test_an_angle_of_1e_minus_30_is_proved_and_an_angle_of_0_is_not():
    found = crossing(Pair(W1, h=["2*x1 + x2 + 1e-30"]), "0,1", restart=1)
    assert found.status == "proved" and found.angle.ball() > 0 and found.angle.ball() < 1e-28
    assert crossing(Pair(W1, [[0, 2, 1]]), "0,1", restart=1).status == "unknown"


@pytest.mark.parametrize(
    ("pair", "starts"),
    [
        (Pair(W1, [[0, 2, 1]]), ["1/10,-1/20"]),
        (Pair(W1, [[0, 2, 1]]), ["1,1", "1,1+1e-30"]),
        (Pair(W1, [[0, 2, 1]]).representation(), ["1,1"]),
        (EXAMPLE_1, ["0,1"]),
        (EXAMPLE_2, ["0,1"]),
        (EXAMPLE_2, ["0,1", "0,1"]),
        (EXAMPLE_2, ["0,1", "0,-1"]),
        # A dynamical system whose trajectories wind ever closer to a cycle.
        (Pair([[0, 2, -2, 0], [0, 2, 2, 0], [0, 0, 0, 0]], h=[0]), ["1,0"]),
        (Pair([[0] * 4] * 3, h=[0]), ["0,0"]),
    ],
)
def test_finding_none_is_unknown(pair, starts):
    found = crossing(pair, *starts, time=30)
    assert found.status == "unknown" and found.to_json()["times"] is None


def test_equal_times_are_no_crossing():
    system = Meeting.of_pair(EXAMPLE_1, [point("1/10,-1/20", 2)], None)
    assert prove(system, [arb(1), arb(1)], 5) is None
    assert prove(system, [arb(1), arb(1.001)], 5) is None
    assert prove(system, [arb(0.15), arb(2.85)], 5).status == "proved"


def test_against_scipy_on_random_pairs():
    draw, proved = random.Random(1), 0
    for _ in range(6):
        W = [[round(draw.gauss(0, 2), 1) for _ in range(5)] for _ in range(4)]
        pair = Pair(W, h=["x1*x2 + 1", "exp(x1)"])
        found = crossing(pair, "0,1", "1/10,9/10", time=4, digits=8)
        if found.status == "proved":
            proved += 1
            f, velocities = to_numpy(pair.network), []
            for t, (x, y) in zip(map(float, found.times), [(0, 1), (0.1, 0.9)], strict=True):
                start = [x, y, x * y + 1, np.exp(x)]
                u = solve_ivp(f, (0, t), start, "DOP853", rtol=1e-12, atol=1e-13).y[:, -1]
                assert u[:2] == pytest.approx(list(map(float, found.point)), abs=1e-7)
                velocities.append(complex(*f(0, u)[:2]))
            angle = abs(np.angle(velocities[1] / velocities[0]))
            assert angle == pytest.approx(float(found.angle), abs=1e-7)
    assert proved >= 3


def test_limits_and_bad_input():
    assert "time limit" in crossing(EXAMPLE_1, "1/10,-1/20", timeout=1e-9).reason
    assert crossing(EXAMPLE_1, "1/10,-1/20", time=2).status == "unknown"
    assert "h needs" in crossing(Pair(W1, h=["log(x1 - 2)"]), "3,1", restart=1).reason
    for pair, starts, options in [
        (ring(), ["1,1,1"], {}),
        (EXAMPLE_1, ["1,1,1"], {}),
        (EXAMPLE_1, ["1,1", "2,2"], {"restart": 1}),
        (EXAMPLE_1, ["1,1"], {"time": -1}),
        (Pair(W1, h=["log(x1)"]), ["-1,1"], {}),
    ]:
        with pytest.raises(BadInput):
            crossing(pair, *starts, **options)
