"""``converges`` against float sweeps, with near misses."""

import json
from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from ands_symbolic import (
    BadInput,
    Representation,
    check,
    converges,
    cycle,
    decide,
    loads,
    plot,
    to_numpy,
)
from ands_symbolic.dynamics.converges import atlas
from ands_symbolic.dynamics.converges.basins import CELLS, UNPROVED, Basins
from ands_symbolic.dynamics.converges.search import LimitSearch
from ands_symbolic.fields.of_model import field_of
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import Undecided

RING = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
# In polar form r' = -r(r² - 1)(r² - 4)/4: the origin and r = 2 attract, and r = 1 repels.
NESTED = loads("s = x^2 + y^2; x' = -x*(s - 1)*(s - 4)/4 - 3*y; y' = -y*(s - 1)*(s - 4)/4 + 3*x")
CONSERVED = loads(
    "x' = -x + 2 tanh(x) - 2 tanh(y); y' = -y + 2 tanh(x) + 2 tanh(y); "
    "z' = x - 2 tanh(x) + 2 tanh(y)"
)
# The edge between its two basins is the line x = y, by symmetry.
RIVALS = loads("x' = -x - 2 tanh(y); y' = -y - 2 tanh(x)")


def checked(answer):
    assert check(json.loads(json.dumps(answer.certificate()))).status == "proved"
    return answer


def ends(model, starts, time=150):
    f, starts = to_numpy(model), np.array(starts, dtype=float)

    def together(_, x):
        return f.at_rows(x.reshape(starts.shape)).ravel()

    found = solve_ivp(together, (0, time), starts.ravel(), "DOP853", rtol=1e-8, atol=1e-12)
    return found.y[:, -1].reshape(starts.shape)


def place(limit):
    return np.array(list(map(float, limit.point)))


@pytest.mark.parametrize(
    "text",
    [
        "x' = -x + tanh(x)",
        "x' = -x + atan(x)",
        "x' = -tanh(x)",
        "x' = -x + 4 sigmoid(x) - 2",
        "x' = -x + tanh(y); y' = -y + tanh(x)",
        "x' = -x + 3 tanh(y); y' = -y + tanh(x)/3",
        "x' = -x + tanh(x)/2 - 3 tanh(y); y' = -y + 2 tanh(x) + tanh(y)/4",
        "x' = -x + y; y' = -x",
    ],
)
def test_everything_tends_to_zero(text):
    answer = checked(converges(loads(text)))
    assert answer.status == "proved"
    assert all(x.contains(0) for x in answer.attractor.point)


@pytest.mark.parametrize("excess", ["1e-3", "1e-9"])
def test_a_slope_just_past_the_leak_is_not_proved(excess):
    model = loads(f"x' = -x + (1 + {excess})*tanh(x)")
    assert converges(model, timeout=1).status != "proved"


@pytest.mark.parametrize("seed", range(8))
def test_random_networks_from_anywhere(seed):
    rng = np.random.default_rng(seed)
    n = 2 + seed % 4
    skew = rng.normal(size=(n, n))
    weights = (skew - skew.T) * (seed % 2) + np.diag(rng.random(n)) / 2
    weights += (1 - seed % 2) * (2 * np.eye(n) + skew / 4)
    rows = np.column_stack([rng.normal(size=n) / 10, weights])
    model = Representation([[f"{x:.2f}" for x in row] for row in rows])
    answer = checked(converges(model))
    assert answer.status == ("proved" if seed % 2 else "refuted")
    if answer.attractor:
        assert (
            abs(ends(model, rng.normal(size=(30, n)) * 20) - place(answer.attractor)).max() < 1e-5
        )
    for one in answer.witness or ():
        assert abs(to_numpy(model)(0, place(one.limit))).max() < 1e-9


def test_a_low_rank_network_with_many_units():
    rng = np.random.default_rng(0)
    slopes = rng.normal(size=(60, 2)).round(2)
    sent = (slopes.T * [[2.2], [2.0]] / 60).round(4)
    model = Representation(
        [[0, 0, 0, *map(str, row)] for row in sent], [[0, *map(str, row)] for row in slopes]
    )
    assert checked(converges(model)).status == "refuted"
    (sink,) = ends(model, [[1, 0.3]], 2000)
    box = [(f"{x - 0.05:.2f}", f"{x + 0.05:.2f}") for x in sink]
    assert abs(place(checked(converges(model, box)).attractor) - sink).max() < 1e-6


@pytest.mark.parametrize("gap", ["1/100", "-1/100", "-1e-9", "0"])
def test_a_box_at_the_edge_of_a_basin(gap):
    top = 1 - Fraction(gap)
    answer = checked(converges(RIVALS, [(1, "1.2"), ("0.8", top)]))
    if top < 1:
        sweep = ends(
            RIVALS, [[x, y] for x in np.linspace(1, 1.2, 9) for y in np.linspace(0.8, 0.99, 9)]
        )
        assert abs(sweep - place(answer.attractor)).max() < 1e-6
    else:
        assert answer.status == "refuted"
        for one in answer.witness:
            assert abs(ends(RIVALS, [one.start], 40)[0] - place(one.limit)).max() < 1e-3


@pytest.mark.counted_time(0.0002)
def test_the_proof_fails_by_itself_when_the_box_crosses_the_edge(monkeypatch):
    monkeypatch.setattr(LimitSearch, "_compare", lambda self: None)
    answer = converges(RIVALS, "1:1.2,0.8:1.000001", timeout=1.5)
    assert (answer.status, answer.share < 1) == ("unknown", True)


def test_an_attracting_cycle_around_a_stable_point():
    assert checked(converges(NESTED, "0.5:0.6,0")).attractor.kind == "equilibrium"
    outer = checked(converges(NESTED, "1.9:2.1,0")).attractor
    assert abs(np.linalg.norm(place(outer)) - 2) < 1e-7
    assert abs(float(outer.period) - 2 * np.pi / 3) < 1e-7
    for box in ("0.9:1.000001,0", None):
        parted = checked(converges(NESTED, box))
        assert {one.limit.kind for one in parted.witness} == {"equilibrium", "cycle"}


def test_two_cycles_are_told_apart():
    model = loads(
        "x' = -x + 2 tanh(x) - 2 tanh(y); y' = -y + 2 tanh(x) + 2 tanh(y); z' = -z + 2 tanh(z)"
    )
    parted = checked(converges(model, "2,0,-1:2"))
    assert [one.limit.kind for one in parted.witness] == ["cycle", "cycle"]
    assert float(parted.witness[0].limit.point[2]) * float(parted.witness[1].limit.point[2]) < 0


def test_example_12():
    assert converges(RING, "-3.6:-3.4,0.4:0.6,3.15:3.35").attractor.kind == "cycle"
    assert checked(converges(RING, "1,-1,1")).reason.endswith("the equilibrium (0, 0, 0).")
    assert converges(RING, "1,-1,1.000000001").attractor.kind == "cycle"
    assert converges(RING, "0,0,0").status == "proved"
    claim = "not converges(mu) and not attracts(cycle(mu, (1, 0, 0)), (1, -1, 1))"
    assert decide(claim, {"mu": RING}).status == "proved"


def test_a_conserved_quantity():
    found = checked(cycle(CONSERVED, "1,0,0", digits=9))
    assert (found.conserved, found.stable, found.least) == (("x + z = 1",), True, True)
    assert abs(float(found.period) - 6.83763355) < 1e-8
    assert [round(float(m.real), 4) for m in found.multipliers] == [1, 0.0062, 1]
    assert abs(float(found.point[0]) + float(found.point[2]) - 1) < 1e-9
    assert converges(CONSERVED, "1,0,0").attractor.period.overlaps(found.period)
    assert checked(converges(CONSERVED, "1,0,0:1")).status == "refuted"


def test_an_unstable_orbit():
    found = checked(cycle(NESTED, "1.01,0", period=2.1, digits=6))
    assert found.stable is False
    assert abs(np.hypot(*map(float, found.point)) - 1) < 1e-6
    assert abs(float(found.multipliers[1].real) - np.exp(np.pi)) < 1e-5  # r' has the slope 3/2


@pytest.mark.parametrize("text", ["x' = 1", "x' = x^2 + 1", "x' = y; y' = -x", "x' = x"])
def test_no_limit_is_never_proved(text):
    assert converges(loads(text), timeout=1).status == "unknown"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("box", [None, "-1e-9:3e-9"])
def test_equilibria_that_are_close_together_are_told_apart(box):
    found = checked(converges(loads("x' = -x + 2e-9*tanh(1e9*x)"), box))
    assert found.status == "refuted"


def test_a_trajectory_that_never_closes_in_is_followed_far_only_once(monkeypatch):
    starts = []

    def never(_, x):
        starts.append(x)
        raise Undecided("it does not close up")

    monkeypatch.setattr(atlas, "settle", never)
    assert converges(loads("x' = y; y' = -x"), "1,0").status == "unknown"
    assert len(starts) == 1


def test_starts_on_one_irrational_level_are_not_said_to_differ_in_it():
    found = converges(loads("a' = b - a; b' = a - b; c' = a - c"), "sqrt(2),0,0:1")
    assert found.status != "refuted"
    assert "starts differ" not in found.reason


@pytest.mark.parametrize("text", ["x' = 3 - x + 1/x - 1/x", "x' = 3 - x + 1e-30*sin(1/x)"])
def test_no_trap_reaches_across_a_point_where_the_field_is_undefined(text):
    forged = converges(loads(text), "1").certificate()
    forged["box"], forged["limit"]["shape"] = [["-1", "-1"]], [[0.01]]
    assert check(forged).status == "refuted"


def test_bad_input():
    with pytest.raises(BadInput, match="time"):
        converges(loads("x' = -x + sin(t)"))
    with pytest.raises(BadInput):
        converges(RIVALS, "0:1,0:1,0:1")


@pytest.mark.counted_time(0.001)
def test_shaded_cells_are_on_their_own_side_of_the_edge():
    with Budget(10).enforced():
        basins = Basins.of(field_of(RIVALS), np.array([[-3.0, 3], [-3, 3]]))
    assert (basins.cells != UNPROVED).mean() > 0.85
    i, j = np.indices((CELLS, CELLS))
    assert len(basins.attractors) == 2
    assert (basins.cells[abs(i - j) <= 1] == UNPROVED).all()
    for k, sink in enumerate(basins.attractors):
        assert (np.sign(i - j)[basins.cells == k] == np.sign(sink.point.mid[0])).all()


def test_a_picture_says_so_if_it_shades_nothing():
    figure = plot(loads("x' = 1; y' = -y"), ["0,1"], box="-1:1", basins=True)
    assert "no basin was proved" in figure.axes[0].get_legend_handles_labels()[1]
