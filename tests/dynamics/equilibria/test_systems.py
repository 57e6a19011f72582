"""Equilibria, portraits and distances of fields that are no A-NDSs."""

import json
import math

import numpy as np
import pytest
from scipy.optimize import brentq

import ands_symbolic as ands
from ands_symbolic import BadInput, loads

LORENZ = "x' = 10(y - x); y' = x*(28 - z) - y; z' = x*y - 8/3*z"
PENDULUM = "x' = v; v' = -sin(x) - v/2"
TWO_LAYERS = "x' = -x + 3 tanh(2 tanh(x))"


def found(text, box=None):
    answer = ands.equilibria(loads(text), box, timeout=20)
    points = [list(map(float, e.point)) for e in answer.equilibria]
    return answer, np.array(points), [e.unstable for e in answer.equilibria]


def test_lorenz_has_its_three_equilibria():
    answer, points, unstable = found(LORENZ, "-50:50")
    side = math.sqrt(72)
    assert answer.status == "proved" and unstable == [2, 1, 2]
    assert points == pytest.approx(np.array([[-side, -side, 27], [0, 0, 0], [side, side, 27]]))
    assert [e.exact is not None for e in answer.equilibria] == [False, True, False]


@pytest.mark.parametrize("box", ["-4:4", "-4:4,0:1"])
def test_the_pendulum_rests_at_multiples_of_pi_also_on_an_edge(box):
    answer, points, unstable = found(PENDULUM, box)
    assert answer.status == "proved" and unstable == [1, 0, 1]
    assert points[:, 0] == pytest.approx([-math.pi, 0, math.pi])


def test_a_centre_is_proved_not_hyperbolic():
    answer, points, _ = found("x' = x*(1 - y); y' = y*(x - 2)", "0:5")
    assert answer.status == "proved" and points.tolist() == [[0, 0], [2, 1]]
    assert [e.hyperbolic for e in answer.equilibria] == [True, False]


def test_a_leak_and_bounded_terms_need_no_box():
    answer, points, unstable = found(TWO_LAYERS)
    outer = brentq(lambda x: -x + 3 * math.tanh(2 * math.tanh(x)), 1, 4)
    assert answer.status == "proved" and unstable == [0, 1, 0]
    assert points[:, 0] == pytest.approx([-outer, 0, outer])
    grid = np.linspace(-20, 20, 40_000)
    changes = np.count_nonzero(np.diff(np.sign(-grid + 1 + 12 * np.sin(grid) * np.tanh(grid))))
    assert len(found("x' = -x + 1 + 12 sin(x)*tanh(x)")[1]) == changes


@pytest.mark.parametrize("text", [LORENZ, "x' = sin(x)", "x' = -x + exp(x)", "x' = -x + 1/sin(x)"])
def test_a_box_is_asked_for_where_none_follows(text):
    with pytest.raises(BadInput, match="give a box"):
        found(text)


@pytest.mark.parametrize("text", ["x' = log(x); y' = -y", "x' = 1/x - 1"])
def test_a_box_outside_the_domain_gives_unknown_with_what_was_proved(text):
    answer, points, _ = found(text, "-1:3")
    assert answer.status == "unknown" and "domain" in answer.reason
    assert points[:, 0].tolist() == [1]


def test_a_point_where_the_field_is_undefined_is_no_equilibrium():
    answer, points, _ = found("x' = -x + 0*log(x)", "-1:1")
    assert answer.status == "unknown" and not len(points)


def test_time_is_refused_by_name():
    forced = loads("x' = -x + sin(t)")
    for ask in (ands.equilibria, ands.plot, lambda m: ands.within(m, m, box="0:1", error=1)):
        with pytest.raises(BadInput, match="depend on the time"):
            ask(forced)


@pytest.mark.parametrize(
    ("text", "options", "label"),
    [
        (PENDULUM, {"box": "-4:4"}, "saddle"),
        (TWO_LAYERS, {}, "source"),
        ("x' = x^2 - 1", {"starts": [[2]], "time": 3, "box": "-3:3"}, "stable equilibrium"),
        ("x' = log(x); y' = -y", {"time": 2}, "saddle"),
    ],
)
def test_a_portrait_marks_the_equilibria(text, options, label):
    figure = ands.plot(loads(text), **options)
    assert label in {line.get_label() for axes in figure.axes for line in axes.lines}


@pytest.mark.parametrize(
    ("first", "second", "box", "distance"),
    [
        (PENDULUM, "v' = -x + x^3/6 - v/2; x' = v", "-1:1", math.sin(1) - 5 / 6),
        ("x' = atan(x)", "x' = tanh(x)", "0:1", math.atan(1) - math.tanh(1)),
        ("x' = log(x)", "x' = x - 1", "1:2", 1 - math.log(2)),
    ],
)
def test_a_distance_is_decided_on_both_sides_and_checked(first, second, box, distance):
    for share, status in [(1.01, "proved"), (0.99, "refuted")]:
        answer = ands.within(loads(first), loads(second), box=box, error=f"{share * distance:.6f}")
        assert answer.status == status
        certificate = json.loads(json.dumps(answer.certificate()))
        assert ands.check(certificate).status == "proved"
        wrong = f"{(2 - share) * distance:.6f}"
        assert ands.check(certificate | {"error": wrong, "bound": wrong}).status != "proved"


def test_equal_fields_are_within_zero_only_where_they_are_defined():
    first, second = loads("x' = x*log(x) + sin(x)"), loads("x' = sin(x) + log(x)*x")
    assert ands.within(first, second, box="1:2", error=0).status == "proved"
    assert ands.within(first, second, box="-1:2", error=1, timeout=1).status == "unknown"


def test_a_wide_layer_loses_no_equilibrium():
    units = " + ".join(f"tanh({k}/20*tanh(x))" for k in range(10, 45))
    answer, points, unstable = found(f"x' = -x + ({units})/10; y' = x - y")
    outer = brentq(lambda x: np.tanh(np.arange(10, 45) / 20 * np.tanh(x)).sum() / 10 - x, 1, 4)
    assert answer.status == "proved" and unstable == [0, 1, 0]
    assert points[:, 0] == pytest.approx([-outer, 0, outer])
    assert found(f"x' = -x + ({units})/10", "5:6")[0].reason.startswith("there are exactly 0")
