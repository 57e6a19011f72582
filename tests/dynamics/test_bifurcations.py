"""``bifurcations`` against closed forms and dense sweeps in floats."""

import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from oracles import sweeps

from ands_symbolic import (
    BadInput,
    Representation,
    bifurcation_diagram,
    bifurcations,
    check,
    decide,
    loads,
)

CENTRE_CROSSING = """
y1' = -y1 + w*sigmoid(y1 - (w+1)/2) + sigmoid(y2 - (w-1)/2)
y2' = -y2 - sigmoid(y1 - (w+1)/2) + w*sigmoid(y2 - (w-1)/2)
"""
RIVALS = "x' = -x - 6*sigmoid(y) + u; y' = -y - 6*sigmoid(x) + u"
LORENZ = "x' = 10*(y - x); y' = x*(r - z) - y; z' = x*y - 8/3*z"


def proved(equations, vary, box=None, **options):
    result = bifurcations(loads(equations), vary, box, **options)
    assert result.status == "proved", result
    assert check(result.certificate()).status == "proved"
    return result


def kinds(result):
    return [x.kind for x in result.points]


def census(result):
    return [x.unstable for x in result.intervals]


def inside(interval, shares=(0.02, 0.5, 0.98)):
    low, high = float(interval.low), float(interval.high)
    return [low + share * (high - low) for share in shares]


def test_folds_to_many_digits():
    result = proved("x' = -x + 2 tanh(x) + u", "u=-1:1", digits=300)
    assert kinds(result) == ["fold", "fold"] and census(result) == [(0,), (0, 0, 1), (0,)]
    with mpmath.workdps(400):
        x = mpmath.acosh(mpmath.sqrt(2))
        for point, sign in zip(result.points, (-1, 1), strict=True):
            assert abs(point.parameter.mid - sign * (mpmath.sqrt(2) - x)) <= point.parameter.rad
            assert abs(point.point[0].mid + sign * x) <= point.point[0].rad < mpmath.mpf("1e-300")


@pytest.mark.parametrize(
    ("equations", "vary", "box", "points", "intervals"),
    [
        ("x' = -x + w*tanh(x)", "w=0:2", None, {"1": "pitchfork"}, [(0,), (0, 0, 1)]),
        (CENTRE_CROSSING, "w=3:5", None, {"4": "hopf"}, [(0,), (2,)]),
        ("x' = u*x - x^2", "u=-1:1", "-2:2", {"0": "transcritical"}, [(0, 1), (0, 1)]),
        ("x' = (x - 3u)*(u - 1/3 - (x - 3u)^2)", "u=0:1", "-5:5", {"1/3": "pitchfork"},
         [(0,), (0, 0, 1)]),
        ("x' = u*x + x^3", "u=-1:1", "-2:2", {"0": "pitchfork"}, [(0, 1, 1), (1,)]),
        ("x' = -a*x + tanh(x)", "a=1/4:2", None, {"1": "pitchfork"}, [(0, 0, 1), (0,)]),
        ("x' = -x + w*atan(x)", "w=0:2", None, {"1": "pitchfork"}, [(0,), (0, 0, 1)]),
        ("x' = -x + w*sin(x)", "w=0:2", None, {"1": "pitchfork"}, [(0,), (0, 0, 1)]),
        ("x' = u*x - exp(x)", "u=1:4", "-1:4", {"exp(1)": "fold"}, [(), (0, 1)]),
        ("x' = -x + w*tanh(x); y' = -y + tanh(x + 1)", "w=0:2", None, {"1": "pitchfork"},
         [(0,), (0, 0, 1)]),
        ("x' = u - x^2; y' = -y + x; z' = -z + y", "u=-1:1", "-2:2", {"0": "fold"}, [(), (0, 1)]),
        ("x' = 1 + u + tanh(x)/2", "u=0:1", "-9:9", {}, [()]),
        # Eigenvalues 1 and -1 add up to 0 as at a Hopf point, but nothing happens.
        ("x' = u*x + y; y' = x", "u=-1:1", None, {}, [(1,)]),
    ],
)  # fmt: skip
def test_points_with_closed_forms(equations, vary, box, points, intervals):
    result = proved(equations, vary, box)
    assert kinds(result) == list(points.values()) and census(result) == intervals
    assert all(x.parameter.contains(p) for x, p in zip(result.points, points, strict=True))


def test_a_symmetry_that_swaps_units_along_a_curved_branch():
    result = proved(RIVALS, "u=-2:8")
    x = np.log(2 + np.sqrt(3))  # where 6·sigmoid'(x) = 1
    assert kinds(result) == ["pitchfork"] * 2
    expected = [s * x + 6 / (1 + np.exp(-s * x)) for s in (-1, 1)]
    assert [float(point.parameter) for point in result.points] == pytest.approx(expected, abs=1e-13)


def test_predators_invade_and_then_oscillate():
    equations = "x' = x*(1 - x/K) - x*y/(1 + x); y' = y*(x/(1 + x) - 1/2)"
    result = proved(equations, "K=0.7:5", "0.1:6,-1.5:6")
    assert kinds(result) == ["transcritical", "hopf"]
    assert result.points[0].parameter.contains(1) and result.points[1].parameter.contains(3)


def test_folds_closer_than_any_two_doubles():
    result = proved("x' = -x + (1 + 1e-12)*tanh(x) + u", "u=-1:1")
    assert kinds(result) == ["fold", "fold"] and census(result) == [(0,), (0, 0, 1), (0,)]


def test_mirror_images_share_one_value_of_the_parameter():
    result = proved(LORENZ, "r=0:30", "-40:40")
    assert kinds(result) == ["pitchfork", "hopf", "hopf"]
    assert all(x.parameter.contains("470/19") for x in result.points[1:])
    assert result.points[1].frequency.contains("sqrt(8/3*(10 + 470/19))")
    assert census(result) == [(0,), (0, 0, 1), (1, 2, 2)]


def test_a_network_of_rank_one_with_512_units():
    m, inputs = np.random.default_rng(1).normal(size=(2, 512)).round(3)
    n = (1.6 * m / 512).round(6)
    rows = [[f"{i}*u", str(a)] for i, a in zip(inputs + m / 2, m, strict=True)]
    result = bifurcations(Representation([[0, 0, *map(str, n)]], rows), "u=0:1")
    assert result.status == "proved" and kinds(result) == ["fold"]
    u, x = float(result.points[0].parameter), float(result.points[0].point[0])
    h = np.tanh(m * x + (inputs + m / 2) * u)
    assert [n @ h - x, n @ (m * (1 - h * h)) - 1] == pytest.approx([0, 0], abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_two_folds_a_billionth_apart(seed):
    rng = np.random.default_rng(seed)
    w, shift = round(1 + rng.uniform(0.3, 1) * 1e-6, 12), round(rng.uniform(-0.5, 0.5), 3)
    result = proved(f"x' = -x + {w}*tanh(x) + u - ({shift})", "u=-1:1")
    first, second = (float(x.parameter) for x in result.points)
    assert kinds(result) == ["fold", "fold"] and 0 < second - first < 1.4e-9
    grid = np.sinh(np.linspace(-9, 9, 20_000)) / 1000
    for interval in result.intervals:
        for u in inside(interval):
            swept = sweeps.on_a_line(lambda x, u=u: -x + w * np.tanh(x) + (u - shift), grid)
            assert swept == interval.unstable


@pytest.mark.parametrize("seed", range(4))
def test_a_tiny_isolated_branch_beside_a_long_one(seed):
    a, b = np.random.default_rng(seed).uniform(-0.8, 0.8, 2).round(3)
    radius = 10.0 ** -(3 + 2 * seed)
    circle = f"(x - ({a}))^2 + (u - ({b}))^2"
    result = proved(f"x' = (2 - x)*({circle} - {radius}^2)", "u=-1:1", "-3:3")
    assert all(
        x.parameter.contains(f"{b} {s} {radius}") for x, s in zip(result.points, "-+", strict=True)
    )
    grid = a + radius * np.sinh(np.linspace(-1, 1, 20_000) * np.arcsinh(4 / radius))
    for interval in result.intervals:
        for u in inside(interval):
            swept = sweeps.on_a_line(
                lambda x, u=u: (2 - x) * ((x - a) ** 2 + (u - b) ** 2 - radius**2), grid
            )
            assert swept == interval.unstable
    assert not proved(f"x' = (2 - x)*({circle} + {radius}^2)", "u=-1:1", "-3:3").points


@pytest.mark.parametrize("flaw", [1e-3, -1e-6, 1e-9, 1e-12])
def test_an_imperfect_pitchfork_is_a_fold(flaw):
    result = proved(f"x' = -x + w*tanh(x) + ({flaw})", "w=0:2")
    assert kinds(result) == ["fold"] and census(result) == [(0,), (0, 0, 1)]
    fold, grid = float(result.points[0].parameter), np.sinh(np.linspace(-12, 12, 40_000)) / 2e4
    for share, interval in zip((0.99, 1.01), result.intervals, strict=True):
        w = 1 + share * (fold - 1)
        assert (
            sweeps.on_a_line(lambda x, w=w: -x + w * np.tanh(x) + flaw, grid) == interval.unstable
        )


def test_a_flaw_below_doubles_is_never_taken_for_a_pitchfork():
    result = bifurcations(loads("x' = -x + w*tanh(x) + 1e-40"), "w=0:2")
    assert "pitchfork" not in kinds(result) and census(result) == [(0,), (0, 0, 1)]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 6])
def test_random_networks_against_newton_from_many_starts(seed):
    rng, n = np.random.default_rng(seed), 2 + seed % 3
    W, (bias, gain) = (
        (1.5 * rng.normal(size=(n, n)) + 2 * np.eye(n)).round(2),
        rng.normal(size=(2, n)).round(2),
    )
    rows = [[f"{b} + ({g})*u", *map(str, row)] for b, g, row in zip(bias, gain, W, strict=True)]
    result = bifurcations(Representation(rows), {"u": (-3, 3)})
    assert result.status == "proved" and result.points
    for interval in result.intervals:
        for u in inside(interval, (0.1,)):
            assert sweeps.of_a_network(W, bias + gain * u) == interval.unstable
    drawn = result.branches()
    for interval in result.intervals:
        (u,) = inside(interval, (0.4,))
        across = sorted(b.unstable for b in drawn if b.parameters[0] < u < b.parameters[-1])
        assert tuple(across) == interval.unstable


@pytest.mark.parametrize(
    ("equations", "box", "cause"),
    [
        ("x' = -x + tanh(x) + u", None, "degenerate"),
        ("x' = u^2 + x^2", "-1:1", "degenerate"),
        ("x' = u*x - x^5", "-2:2", "degenerate"),
        ("x' = -u^2*x - y; y' = x - u^2*y", None, "degenerate"),  # touches the axis, and turns back
        ("x' = y; y' = -x + u", None, "along a curve"),
        ("x' = x*(u - x)", "0:2", "edge of the box"),
        ("x' = log(x) - u", "-1:4", "smooth"),
    ],
)
def test_what_is_not_resolved_is_a_named_sliver(equations, box, cause):
    result = bifurcations(loads(equations), "u=-1:1", box)
    assert result.status == "unknown"
    assert any(x.low <= 0 <= x.high and cause in x.cause for x in result.slivers), result
    assert not any(x.low.mid < 0 < x.high.mid for x in result.intervals)
    if cause == "degenerate":
        assert len(result.intervals) == 2 and result.slivers[0].high < 0.01


def test_a_branch_that_leaves_the_box_changes_the_count():
    result = proved("x' = u - x^2", "u=-1:1", "-1/2:2")
    assert kinds(result) == ["fold"] and census(result) == [(), (0, 1), (0,)]
    assert [x.parameter.contains("1/4") for x in result.exits] == [True]


def test_a_point_just_outside_is_not_listed_and_one_on_the_edge_is_flagged():
    assert not proved("x' = -x + w*tanh(x)", "w=0:1 - 1e-30").points
    assert not proved("x' = u - x^2", "u=-1:1", "1e-3:2").points
    result = proved("x' = -x + w*tanh(x)", "w=0:1")
    assert result.points[0].on_edge and "meets the edge" in result.reason


@pytest.mark.counted_time(0.001)
def test_out_of_time_names_what_is_left():
    result = bifurcations(loads(RIVALS), "u=-2:8", timeout=0.005)
    assert result.status == "unknown" and "time limit" in result.reason


@pytest.mark.parametrize(
    ("equations", "vary", "message"),
    [
        (RIVALS, "v=0:1", "vary one of u"),
        (RIVALS, "x=0:1", "no free parameter"),
        (RIVALS, "u", "as in u=-1:1"),
        (RIVALS, "u=1:0", "swap"),
        (RIVALS, "u=1:1", "one value"),
        (RIVALS, {"u": (0, 1), "v": (0, 1)}, "one parameter"),
        ("x' = -x + w*tanh(x) + u", "u=0:1", "w"),
        ("x' = u - x^2", "u=0:1", "give a box"),
        ("x' = -u*x + tanh(x)", "u=-1:1", "give a box"),
        ("x' = -x + u*sin(t)", "u=0:1", "time"),
        ("x' = -x + u; assume u > 0", "u=-1:1", "u > 0"),
    ],
)
def test_bad_input(equations, vary, message):
    with pytest.raises(BadInput, match=message):
        bifurcations(loads(equations), vary)


def test_the_answer_as_data():
    result = pickle.loads(pickle.dumps(proved(RIVALS, "u=-2:8")))
    data = result.to_json()
    assert {"kind", "parameter", "point"} <= set(data["points"][0])
    assert [(x["count"], x["stable"]) for x in data["intervals"]] == [(1, 1), (3, 2), (1, 1)]


def test_the_diagram_joins_its_branches_to_the_points():
    result = proved(RIVALS, "u=-2:8")
    branches, marks = result.branches(), [float(x.parameter) for x in result.points]
    assert sorted(b.unstable for b in branches) == [0, 0, 0, 0, 1]
    assert sum(b.parameters[[0, -1]].tolist() == marks for b in branches) == 3
    figure = bifurcation_diagram(result, "y, x", title="$5")
    assert [axes.get_ylabel() for axes in figure.axes] == ["y", "x"]
    labels = {label.get_text() for label in figure.legends[0].get_texts()}
    assert labels == {"stable", "1 unstable direction", "pitchfork"}
    with pytest.raises(BadInput, match="no state"):
        bifurcation_diagram(result, "z")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("forall(w in {2, 3}, count(fold(bifurcations(mu, u, (-3, 3)))) == 2)", "proved"),
        (
            "forall(b in bifurcations(nu, w, (0, 2)), pitchfork(b) and parameter(b) < 1.01)",
            "proved",
        ),
        ("exists(b in bifurcations(nu, w, (0, 2)), hopf(b))", "refuted"),
        ("forall(w in {1/2, 2}, count(bifurcations(nu, w, (0, w))) == 1)", "refuted"),
        ("count(bifurcations(nu, w, (0, 1 - 1e-100))) == 1", "unknown"),
        ("forall(w in {1}, count(bifurcations(mu, u, (-1, 1))) == 0)", "unknown"),
    ],
)
def test_claims(claim, status):
    models = {"mu": loads("x' = -x + w*tanh(x) + u"), "nu": loads("x' = -x + w*tanh(x)")}
    assert decide(claim, models).status == status


@pytest.mark.parametrize("text", ["x' = -x + 2 tanh(x) + u", "x' = (u - 1/3)*(u + 2/3) + x^2"])
def test_each_printed_interval_lies_within_the_proved_one(text):
    found = bifurcations(loads(text), "u=-6/7:6/7", "-3:3")
    assert len(found.intervals) == 3
    for interval in found.intervals:
        low, _, high = repr(interval).partition(":")[0].split(" < ")
        assert interval.low.ends()[0] <= Fraction(low) < Fraction(high) <= interval.high.ends()[1]


def test_two_branches_that_leave_the_box_together_print_apart():
    first, second = bifurcations(loads("x' = u - x^2"), "u=0.5:2", "-1:1").exits
    assert {repr(first)[-9:], repr(second)[-9:]} == {"near (-1)", " near (1)"}
