"""Known values, hard inputs and the interface of ``flow``."""

import itertools
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from gmpy2 import mpq
from oracles.flow import BISTABLE, EXAMPLE_12, agrees, inside, overlap

from ands_symbolic import BadInput, Pair, Representation, Undecided, flow, loads
from ands_symbolic.fields.network import NetworkField
from ands_symbolic.flows.taylor.orbit import TaylorOrbit
from ands_symbolic.runtime.errors import OutOfTime

EXAMPLE_1 = [[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]]
BEER = Representation(
    [
        [0, 0, 0, 0, "5.422", "-0.018", "2.75"],
        [0, 0, 0, 0, "-0.24/2.5", "4.59/2.5", "1.21/2.5"],
        [0, 0, 0, 0, "0.535", "-2.25", "3.885"],
    ],
    [["-4.108", 1, 0, 0], ["-2.787", 0, 1, 0], ["-1.114", 0, 0, 1]],
    tau=[1, "2.5", 1],
    activation="logistic",
)


def steep(gain):
    return Representation([[0, 0, 0, 1], [1, 0, 0, 0]], [[f"-0.3*{gain}", 0, gain]])


def meets_digits(result):
    data = result.to_json()
    printed = [*data["state"], *data.get("hidden", ()), *itertools.chain(*data.get("jacobian", ()))]
    return all(
        Fraction(x["rad"]) * 10**result.digits <= max(1, abs(Fraction(x["mid"]))) for x in printed
    )


@pytest.mark.parametrize(
    ("model", "start", "time", "expected"),
    [
        (BISTABLE, "1/2", -1, ["0.1978937347121250337837286279053177098984"]),
        (steep(1000), "0,0", "1/2", ["-0.1264169910989092593359185854990993"]),
        (BEER, "1,2,1", 10, ["3.101641669218691609418554481376511014499"]),
        (
            EXAMPLE_12,
            "-3.5,0.5,3.2",
            10,
            [
                "2.443595104124919909344986823203811503114",
                "0.4925946863981674854418657587815624164602",
                "-2.504154583600443098780965506510460213958",
            ],
        ),
        (
            EXAMPLE_12,
            "0.1,0.2,0",
            10,
            [
                "-0.4968434087731804299006609891868617603416",
                "1.169456358862010848766912663169308629665",
                "1.616038534522508695974877979798688438401",
            ],
        ),
    ],
)
def test_known_values(model, start, time, expected):
    result = flow(model, start, time, digits=42)
    assert all(map(agrees, result.enclosures, expected))
    assert meets_digits(result)


def test_the_callers_precision_is_neither_used_nor_changed():
    with mpmath.workdps(5), ctx.workprec(10):
        first, second = (flow(BISTABLE, ["1/2"], 1, digits=digits) for digits in (15, 40))
        assert (mpmath.mp.dps, ctx.prec) == (5, 10)
        state = second.state[0]
    assert meets_digits(first) and overlap(first.enclosures, second.enclosures)
    assert mpmath.nstr(state, 40) == "1.002656641837140846232040325139966244555"


@pytest.mark.parametrize("digits", [1, 30, 200, 500])
def test_every_other_taylor_coefficient_is_zero(digits):
    ramp = Representation([[0, 0, 1], [10, 0, 0]], tau="inf")
    result = flow(ramp, "0,0", 1, digits=digits)
    assert result.enclosures[0].contains("log((exp(10) + exp(-10))/2)/10")
    assert result.enclosures[1].contains(10) and meets_digits(result)


def test_the_period_and_multipliers_of_example_12():
    point = ["2.697910348810011984317200025987", "2.071331836570602546055644542575", 0]
    period = "16.28685229375386451987071076355728913928"
    result = flow(EXAMPLE_12, point, period, digits=32, jacobian=True)
    assert all(map(agrees, result.enclosures, [point[0][:-1], point[1][:-1], "0." + "0" * 29]))
    with mpmath.workdps(30):
        values = sorted(map(abs, mpmath.eig(mpmath.matrix(result.jacobian), right=False)))
    assert values == pytest.approx([0.001360050534649051, 0.04192479109306150, 1], rel=1e-14)


def test_example_1_returns_to_one_visible_point():
    result = flow(
        Pair(EXAMPLE_1, h=[1]), "1/10,-1/20", "0.1505293485276821050959165608183578", digits=30
    )
    later = result.at("2.855952211062134436820027814225867")
    point = ["-0.008436233112309958953373865", "-0.03730643413795421455300896"]
    assert all(map(agrees, result.enclosures + later.enclosures, point * 2))
    assert not overlap(result.hidden_enclosures, later.hidden_enclosures)


def test_example_2():
    pair = Pair([[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]], h=[1])
    result = flow(pair, [0, 1], 1, digits=42)
    assert agrees(result.enclosures[0], "0.3243624624192228499627016330443529767560")
    assert all(x.contains("exp(-1)") for x in (result.enclosures[1], *result.hidden_enclosures))


def test_beers_oscillator_rests_at_its_equilibrium_and_spirals_away_from_it():
    beer = Representation(
        [[0, 0, 0, "4.5", 1], [0, 0, 0, -1, "4.5"]],
        [["-2.75", 1, 0], ["-1.75", 0, 1]],
        activation="logistic",
    )
    result = flow(beer, "2.75,1.75", "8*pi", digits=60, jacobian=True)
    (a, b), (c, d) = result.jacobian_enclosures
    assert result.enclosures[0].contains("2.75") and result.enclosures[1].contains("1.75")
    assert a.contains("exp(pi)") and d.contains("exp(pi)") and b.contains(0) and c.contains(0)
    assert meets_digits(result)


def test_beers_chaotic_circuit_to_500():
    result = flow(BEER, "1,2,1", 500, digits=20)
    assert meets_digits(result)
    assert inside(result.enclosures, flow(BEER, "1,2,1", 500, bits=36).enclosures)


def test_errors_do_not_wrap_on_a_stable_orbit():
    """Bits lost to wrapping would make the cost grow faster than the time."""
    result = flow(EXAMPLE_12, "-3.5,0.5,3.2", 400, bits=36)
    assert max(x.rad for x in result.enclosures) < 2.0**-24


def test_the_precision_rises_near_a_saddle():
    saddle = Representation([[-1, 0]], L=[[3]])
    result = flow(saddle, "1/3 + exp(-150)", 50, digits=25)
    assert result.enclosures[0].contains("4/3") and meets_digits(result)
    result = flow(BISTABLE, "1e-60", 140, digits=10)
    assert overlap(result.enclosures, flow(BISTABLE, "1e-60", 140, bits=280).enclosures)
    assert 1 < result.state[0] < 2 and meets_digits(result)


@pytest.mark.parametrize("gain", ["1e9", "1e25"])
def test_a_steep_unit_acts_as_a_switch(gain):
    x = flow(steep(gain), "0,0", "1/2", digits=20).state[0]
    assert float(x) == pytest.approx(float(1 + (1 - 2 / 0.7) * mpmath.exp(-0.5)), abs=1e-15)


@pytest.mark.parametrize(
    ("model", "start", "time", "expected"),
    [
        (BISTABLE, 1000, -300, "2 + 998*exp(300)"),
        (BISTABLE, "1e1000", 1, "2 + (1e1000 - 2)*exp(-1)"),
        (Representation([[1000, 0]], tau="1/1000"), 0, "1/10", "1 - exp(-100)"),
        (Representation([[0, 0]], tau="1e6"), 1, "1e6", "exp(-1)"),
        (Representation([["1e40", 0]]), 0, 1, "1e40*(1 - exp(-1))"),
        (Representation([[0, 0]], tau="inf"), "sqrt(2)", "1e20", "sqrt(2)"),
        (Representation([["sqrt(2)", 0]], tau="log(2)"), 0, "log(2)", "sqrt(2)*log(2)*(1-exp(-1))"),
        (Representation([[0, 0, 0]] * 2, L=[[0, 1], [-1, 0]]), "1,0", "-41*pi", -1),
        (BISTABLE, "1/3", 0, "1/3"),
        (BISTABLE, 0, "1e-500", 0),
    ],
)
def test_extreme_scales(model, start, time, expected):
    result = flow(model, start, time)
    assert result.enclosures[0].contains(expected) and meets_digits(result)


@pytest.mark.parametrize(
    ("model", "start", "time", "digits"),
    [
        (loads("x' = 10^12 tanh(y); y' = -10^12 tanh(x)"), "1,0", 1, 15),
        (BEER, "1,2,1", "1e9", 15),
        (EXAMPLE_12, "1,2,1", 10, 20_000),
        (EXAMPLE_12, "0:0.01", "1e9", 15),
    ],
)
def test_the_time_limit_gives_unknown(model, start, time, digits):
    with pytest.raises(OutOfTime, match="time limit"):
        flow(model, start, time, digits=digits, timeout=0.05)


def test_a_step_that_would_fill_the_memory_is_refused():
    with pytest.raises(Undecided, match="GB of memory"):
        flow(Representation([[1] * 101], [[0, k] for k in range(99)]), 1, 1, digits=20_000)


def test_a_weight_beyond_the_limit_gives_unknown():
    with pytest.raises(Undecided, match="rescale"):
        flow(Representation([[0, "1e400"]]), 1, 1)


def test_the_jacobian_in_one_dimension_is_the_ratio_of_the_velocities():
    result = flow(BISTABLE, "1/2", 3, digits=120, jacobian=True)
    with ctx.workprec(500):
        (end,), (begin,) = (
            BISTABLE.field_ball([x]) for x in (result.enclosures[0].ball(), arb(0.5))
        )
        assert result.jacobian_enclosures[0][0].ball().overlaps(end / begin)
    assert meets_digits(result)


@pytest.mark.parametrize("options", [{"digits": 20}, {"digits": 60}, {"order": 4, "bits": 52}])
@pytest.mark.parametrize("leak", [0, "-1/1000000"])
def test_the_jacobian_at_an_equilibrium_is_an_exponential(options, leak):
    """Here z is constant, so all that a step leaves out comes from the last coefficient of M."""
    result = flow(Representation([[0, "-7/8"]], L=[[leak]]), 0, "1/4", jacobian=True, **options)
    assert result.jacobian_enclosures[0][0].contains(f"exp(({leak} - 7/8)/4)")


def test_the_jacobian_of_a_pair_includes_that_of_h():
    pair, step = Pair(EXAMPLE_1, h=["x1*x2 + exp(x1)"]), Fraction(1, 10**12)
    result = flow(pair, [1, 2], 1, digits=30, jacobian=True)
    moved = flow(pair, [1 + step, 2], 1, digits=30)
    slopes = [(b - a) * 10**12 for a, b in zip(result.state, moved.state, strict=True)]
    assert slopes == pytest.approx([row[0] for row in result.jacobian], abs=1e-11)
    whole = flow(pair, [1, 2, "2 + exp(1)"], 1, jacobian=True)
    assert overlap(whole.enclosures, result.enclosures) and len(whole.jacobian) == 3


def test_h_must_be_defined_at_the_start():
    pair = Pair(EXAMPLE_1, h=["1/x1"])
    with pytest.raises(BadInput):
        flow(pair, "0,1", 1)
    with pytest.raises(Undecided, match="whole box"):
        flow(pair, "-1:1,1", 1)


def test_a_box_is_followed_tightly():
    (box,) = flow(BISTABLE, "0.4:0.6", 1).enclosures
    low, high = (flow(BISTABLE, x, 1).enclosures[0] for x in ("0.4", "0.6"))
    assert inside([low, high], [box, box])
    assert 2 * box.rad < 1.15 * (high.mid - low.mid)


@pytest.mark.parametrize(("time", "coarse"), [(20, True), (-1, False)])
def test_a_very_wide_box_is_bounded_and_says_if_that_is_coarse(time, coarse):
    result = flow(EXAMPLE_12, "-9:9", time, pieces=2)
    assert result.coarse == ("note" in result.to_json()) == (result.outcome == "unknown") == coarse
    for corner in ("9,9,9", "9,-9,-9"):
        trajectory = flow(EXAMPLE_12, corner, time)
        assert inside(trajectory.enclosures, result.enclosures)
        assert inside(trajectory.at(-2).enclosures, result.over(-2, 3))
    with pytest.raises(Undecided, match="smaller box"):
        flow(EXAMPLE_12, "-9:9", time, pieces=2, jacobian=True)


@pytest.mark.parametrize(
    "start",
    [
        "(1, 2, 1/2)",
        "[1,2,.5]",
        (1, 2, 0.5),
        np.array([1, 2, 0.5]),
        ["1:1", (2, 2), mpmath.mpf(0.5)],
    ],
)
def test_ways_to_write_a_start(start):
    assert flow(EXAMPLE_12, start, 1) == flow(EXAMPLE_12, "1,2,1/2", 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": "1,2"}, "2 coordinates"),
        ({"start": "1:0"}, "swap"),
        ({"start": {1: 2}}, "list"),
        ({"start": "nan"}, "start"),
        ({"time": "T"}, "parameter T"),
        ({"digits": 0}, "digits"),
        ({"digits": 10**9}, "digits"),
        ({"digits": 2.5}, "digits"),
        ({"order": 1}, "order"),
        ({"timeout": 0}, "timeout"),
        ({"model": Representation([[0, "a"]])}, "a"),
        ({"model": "model.json"}, "load"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(BadInput, match=message):
        flow(**{"model": BISTABLE, "start": 1, "time": 1} | arguments)


def test_a_result_pickles_and_still_answers():
    reports = []
    result = flow(EXAMPLE_12, "1,2,3", 5, jacobian=True, progress=reports.append)
    assert len(reports) > 3 and reports == sorted(reports) and reports[-1] == 1
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and overlap(copy.at(-1).enclosures, result.at(-1).enclosures)
    assert "dx1/dx3(0) = " in repr(copy) and r"\pm" in copy._repr_latex_()


@pytest.mark.parametrize("time", [10, "-sqrt(2)"])
def test_each_cell_of_a_table_holds_the_state_at_the_time_printed_beside_it(time):
    sharp = flow(EXAMPLE_12, "-3.5,0.5,3.2", time, digits=50)
    table = flow(EXAMPLE_12, "-3.5,0.5,3.2", time).csv(8, radii=True)
    rows = [line.split(",") for line in table.splitlines()[1:]]
    assert len(rows) == 8
    for t, *cells in rows:
        for x, mid, rad in zip(sharp.at(t).enclosures, cells[:3], cells[3:], strict=True):
            assert abs(Fraction(mpmath.nstr(x.mid, 50)) - Fraction(mid)) <= Fraction(rad) + 1e-45


def test_enclosures_are_a_box():
    half, whole = flow(BISTABLE, [1], 1), flow(BISTABLE, [1], 2, digits=40)
    for start in (half.enclosures, half.enclosures[0]):
        [x] = flow(BISTABLE, start, 1).enclosures
        assert x.contains(whole.state[0]) and x.rad < 1e-14
    mixed = flow(EXAMPLE_12, [half.enclosures[0], "0:1/10", 1], 0).enclosures
    assert mixed[0].contains(half.state[0]) and mixed[1].contains("1/20")
    with pytest.raises(BadInput, match="must be one number, but is an enclosure"):
        flow(BISTABLE, [1], half.enclosures[0])


@pytest.mark.parametrize("side", [-1, 1])
def test_a_step_refuses_a_time_outside_it(side):
    orbit = TaylorOrbit(NetworkField(BISTABLE), [arb(1)], 64)
    orbit.state(arb(5))
    step = orbit._halves[1]._steps[1]
    outside = (step.end if side > 0 else step.start.time) + side * mpq(1, 10**30)
    with pytest.raises(ValueError, match="within this step"):
        step.state(outside, outside)
