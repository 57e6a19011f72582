import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.command import EXAMPLES
from oracles.portraits import has_digits, network, ring
from scipy.optimize import root

from ands_symbolic import BadInput, Enclosure, Pair, Representation, equilibria, load, loads
from ands_symbolic.fields.of_model import to_numpy

NINE = Representation([[0, 2, 0], [0, 0, 2]])
FOLD = "sqrt(2) - atanh(sqrt(1/2))"
"""The bias at which x' = -x + 2 tanh x + b has a saddle-node."""


def counts(model, box=None, **options):
    found = equilibria(model, box, **options)
    assert found.status == "proved", found
    return [e.unstable for e in found.equilibria]


def test_one_unit_has_three_and_two_have_nine():
    assert counts(Representation([[0, 2]])) == [0, 1, 0]
    assert counts(NINE) == [0, 1, 0, 1, 2, 1, 0, 1, 0]
    assert len(counts(Representation([["1/10", 3, "1/4"], [0, "-1/3", 3]]))) == 9


def test_digits_agree_with_mpmath_and_leave_the_callers_precision():
    before = mpmath.mp.dps, ctx.prec
    found = equilibria(Representation([[0, 2]]), digits=300)
    assert (mpmath.mp.dps, ctx.prec) == before
    assert has_digits(found.to_json()["equilibria"][2]["point"][0], 300)
    with mpmath.workdps(1500):
        truth = mpmath.findroot(lambda x: 2 * mpmath.tanh(x) - x, 2)
        x = found.equilibria[2].point[0]
        assert abs(x.mid - truth) <= x.rad
    assert pickle.loads(pickle.dumps(found)) == found


def test_beers_oscillator():
    found = equilibria(load(EXAMPLES / "beer_oscillator.ands"))
    [e] = found.equilibria
    assert (found.status, str(e.exact), e.unstable) == ("proved", "(11/4, 7/4)", 2)
    for z, imag in zip(e.eigenvalues, ("1/4", "-1/4"), strict=True):
        assert z.real.contains("1/8") and z.imag.contains(imag) and z.real.rad < 1e-12


def test_beers_chaotic_circuit_has_three_unstable_equilibria():
    assert counts(load(EXAMPLES / "beer_chaotic.ands")) == [2, 1, 2]


@pytest.mark.parametrize(
    ("model", "unstable"),
    [
        (Representation([[0] * 4] * 3), 0),
        (Representation([[0] * 4] * 3, L=np.eye(3)), 3),
        (Representation(np.eye(12, 13)), 0),  # one Jordan block
        (Representation([[0] * 4] * 3, L=[[1, 1, 0], [0, 1, 0], [0, 0, -2]]), 2),
        (ring("2 + 1e-30"), 2),
        (ring("2 - 1e-30"), 0),
    ],
)
def test_repeated_and_nearly_imaginary_eigenvalues(model, unstable):
    assert counts(model) == [unstable]
    assert equilibria(model).equilibria[0].hyperbolic


def test_a_hopf_point_is_not_called_stable():
    [e] = equilibria(ring(2)).equilibria
    assert (e.unstable, e.hyperbolic) == (0, False)
    assert "not hyperbolic" in repr(e)
    irrational = equilibria(Representation([[0, 1, "-sqrt(2)"], [0, 1, 1]]))
    assert irrational.status == "unknown" and not irrational.remaining
    assert irrational.equilibria[0].unstable is None


@pytest.mark.parametrize(
    ("box", "count"),
    [("0:3", 4), ("1e-40:3", 1), ("-1e-40:3", 4), ("0:0,-3:3", 3), ("2:3", 0), ("-1e30:1e30", 9)],
)
def test_the_box_is_closed(box, count):
    assert len(counts(NINE, box)) == count


def test_an_equilibrium_on_a_corner():
    beer = load(EXAMPLES / "beer_oscillator.ands")
    assert counts(beer, "2.75:4,0:1.75") == [2]
    assert counts(beer, "2.75+1e-50:4,0:1.75") == []


def test_an_edge_on_which_two_equations_are_the_same():
    twins = "x' = -x + 2 tanh(x)\ny' = -y + 2 tanh(x) - x"
    assert counts(loads(twins), "1:3,0:1") == [0]
    assert counts(loads(f"{twins} - 1e-100"), "1:3,0:1") == []


def test_a_cube_that_passes_the_test_but_is_too_wide_for_newtons_method():
    mu = Representation([[0, "1/10", "-7/3", "-7/3", 4]], [[2.5, 20], [2.5, 4], [2.5, 0.1]])
    [e] = equilibria(mu).equilibria
    assert abs(to_numpy(mu)(0, [float(e.point[0])])[0]) < 1e-13


def test_a_recognised_point_is_printed_as_itself():
    [e] = equilibria(loads("x' = -x\ny' = 3 tanh(y)"), "-3:1,-3:0").equilibria
    assert e.to_json()["point"] == [{"mid": "0", "rad": "0"}] * 2


def test_an_edge_that_cannot_be_decided_is_unknown():
    twins = loads("x' = -x + 2 tanh(x)\ny' = -y + pi*(2 tanh(x) - x)")  # y = 0, not identically
    found = equilibria(twins, "1:3,0:1")
    assert found.status == "unknown" and "edge" in found.reason and found.remaining


@settings(max_examples=25)
@given(st.sampled_from([3, 12, 30, 60]), st.sampled_from("+-"), st.integers(-3, 3), st.booleans())
def test_a_saddle_node_missed_by_a_hair(exponent, side, shear, mirrored):
    # u = x + shear·y obeys the equation with the fold, and y follows it.
    u, bias = f"(x + {shear}*y)", f"{'-' * mirrored}({FOLD} {side} 1e-{exponent})"
    follower = f"(-y + tanh({u} + 1))"
    model = loads(f"x' = -{u} + 2 tanh({u}) + {bias} - ({shear})*{follower}\ny' = {follower}")
    found = equilibria(model)
    assert found.status == "proved"
    assert sorted(e.unstable for e in found.equilibria) == ([0] if side == "+" else [0, 0, 1])
    printed = [list(map(Enclosure.from_json, e["point"])) for e in found.to_json()["equilibria"]]
    for k, box in enumerate(printed):
        assert not any(all(map(Enclosure.overlaps, box, other)) for other in printed[:k])


@pytest.mark.parametrize(("gain", "count"), [("1 + 1e-30", 3), ("1 - 1e-30", 1)])
def test_a_pitchfork_missed_by_a_hair(gain, count):
    assert len(counts(Representation([[0, gain]]))) == count


def test_a_degenerate_equilibrium_is_left_over_and_the_others_are_proved():
    found = equilibria(Representation([[FOLD, 2]]))
    [[left]] = found.remaining
    assert found.status == "unknown" and [e.unstable for e in found.equilibria] == [0]
    assert left.contains("-atanh(sqrt(1/2))") and left.rad < 1e-50


def test_a_line_of_equilibria_is_left_over():
    found = equilibria(loads("x' = y - x\ny' = x - y"), "-1:1")
    assert found.status == "unknown" and not found.equilibria
    for x in (-1, 0, Fraction(1, 3), 1):
        assert any(all(side.contains(x) for side in box) for box in found.remaining)
    assert counts(loads("x' = y - x + 1e-20\ny' = x - y"), "-1:1") == []


@pytest.mark.parametrize("box", [None, "-5:5"])
def test_without_a_leak_a_box_is_needed_unless_the_outputs_are_fixed(box):
    with pytest.raises(BadInput, match="--box"):
        equilibria(loads("x' = tanh(x) - tanh(2x - 1)"))
    [e] = equilibria(loads("x' = tanh(y) - 1/2\ny' = tanh(x)"), box).equilibria
    assert e.unstable == 1 and e.point[1].contains("atanh(1/2)")


def test_extreme_numbers():
    assert counts(loads("x' = -x + exp(-10^9)")) == [0]
    assert counts(loads("x' = -x + tanh(100x)"), "-1:1") == [0, 1, 0]
    assert "rescale" in equilibria(loads("x' = -x + exp(10^9)")).reason


def test_out_of_time_nothing_is_lost():
    model = network(1, 6)
    found = equilibria(model, timeout=1e-9)
    assert found.status == "unknown" and "time limit" in found.reason
    for e in equilibria(model).equilibria:
        assert any(all(map(Enclosure.overlaps, box, e.point)) for box in found.remaining)


def test_pairs_and_bad_input():
    W = [[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]]
    assert counts(Pair(W, [[0, 2, 1]])) == [0]
    for model, options in [
        (Pair(W, h=[1]), {}),
        (Representation([["a", 1]]), {}),
        (NINE, {"digits": 0}),
        (NINE, {"box": "1:0"}),
    ]:
        with pytest.raises(BadInput):
            equilibria(model, **options)


def low_rank(seed, n):
    factor = np.random.default_rng(seed).integers(-9, 10, (n, 2))
    return Representation(
        [[0, *(Fraction(int(x), 9 * n) for x in row)] for row in factor @ factor.T]
    )


@pytest.mark.parametrize(
    "model",
    [
        network(1, 6, spread=10),
        network(2, 5),
        network(3, 3, 4),
        network(4, 1, 9),
        network(5, 3, 2, spread=12, activation="logistic", tau=[1, 2, "1/3"]),
        network(6, 3, 1, L=[[0, 1, 0], [-1, 0, 2], [1, 0, 1]]),
        low_rank(1, 12),
        load(EXAMPLES / "arch.json").network,
    ],
)
def test_against_newtons_method_from_many_starts(model):
    f, found = to_numpy(model), equilibria(model)
    assert found.status == "proved"
    places = np.array([list(map(float, e.point)) for e in found.equilibria])
    for e, x in zip(found.equilibria, places, strict=True):
        assert abs(f(0, x)).max() < 1e-9
        assert (np.linalg.eigvals(f.jacobian(0, x)).real > 0).sum() == e.unstable
    # The field is homotopic to L x, so the indices add up to that of L.
    assert sum((-1) ** e.unstable for e in found.equilibria) == np.sign(np.linalg.det(-f.L))
    draw = np.random.default_rng(0)
    for _ in range(150):
        start = draw.normal(size=model.n) * draw.choice([0.3, 3, 10])
        result = root(lambda x: f(0, x), start, jac=lambda x: f.jacobian(0, x), tol=1e-13)
        if result.success and abs(result.fun).max() < 1e-13:
            assert abs(places - result.x).max(axis=1).min() < 1e-6 * (1 + abs(result.x).max())


@pytest.mark.parametrize("box", [None, "-3:3"])
@pytest.mark.parametrize("timeout", [1e-9, 1e-3, 3e-3, 1e-2])
def test_whenever_the_time_ends_each_equilibrium_is_listed_or_remains(timeout, box):
    cut = equilibria(NINE, box, timeout=timeout)
    boxes = [*cut.remaining, *(e.point for e in cut.equilibria)]
    for e in equilibria(NINE).equilibria:
        assert any(all(map(Enclosure.overlaps, e.point, other)) for other in boxes)


def test_a_weight_too_large_to_search_still_gives_a_box():
    found = equilibria(loads("x' = -x + 1e9900 tanh(x)"))
    [[side]] = found.remaining
    assert found.status == "unknown" and not found.equilibria
    assert side.contains("1e9900") and side.contains("-1e9900") and not side.contains("2e9900")


def test_without_time_a_full_linear_part_is_bounded_and_a_singular_one_is_not():
    [box] = equilibria(loads("x' = -x + 9y\ny' = -y + 1"), timeout=1e-9).remaining
    assert box[0].contains(9) and box[1].contains(1) and not box[0].contains(10)
    found = equilibria(loads("x' = 1/2 - tanh(x)"), timeout=1e-9)
    assert found.to_json()["remaining"] == [[{"mid": "0", "rad": "inf"}]]
    assert pickle.loads(pickle.dumps(found)).remaining[0][0].contains("1e99")


def test_a_remaining_box_can_be_searched_again():
    [box] = equilibria(NINE, timeout=1e-9).remaining
    assert len(equilibria(NINE, box).equilibria) == 9


def test_eigenvalues_near_the_axis_are_told_apart_in_a_large_model():
    slow = "x1' = 1e-30 x1 + x2\nx2' = -x1 + 1e-30 x2\n"
    rest = "\n".join(f"x{k}' = -{k} x{k} + x{k - 1}" for k in range(3, 18))
    [origin] = equilibria(loads(slow + rest)).equilibria
    assert (origin.unstable, origin.hyperbolic) == (2, True)
    assert origin.eigenvalues[0].real.contains("1e-30") and origin.eigenvalues[0].real.rad < 1e-40


def test_a_box_that_is_left_over_is_printed_in_part_for_many_states():
    found = equilibria(network(1, 40), timeout=1e-9)
    assert "... and 28 more)" in str(found) and len(found.remaining[0]) == 40
