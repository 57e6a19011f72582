"""Sampled trajectories, corners and switching signals must stay inside the sets."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import mpmath
import numpy as np
import pytest
from gmpy2 import mpq
from scipy.integrate import solve_ivp

from ands_symbolic import Representation, Undecided, flow, load, loads
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.fields.network import NetworkField
from ands_symbolic.flows.sets import cover
from ands_symbolic.flows.sets.boxes import course_of
from ands_symbolic.flows.sets.carry import TICKS, Lost, Method, carry
from ands_symbolic.flows.sets.course import Course
from ands_symbolic.flows.sets.expansions import expansion
from ands_symbolic.flows.sets.polynomials import basis
from ands_symbolic.flows.sets.tube import Section
from ands_symbolic.flows.sets.zonotopes import StateSet
from ands_symbolic.numerics.arrays import BallArray, arithmetic
from ands_symbolic.runtime.errors import OutOfTime

FIELDS = [
    "x' = y; y' = -sin(x) - y/5",
    "x' = -x^3/10 - 2y^3; y' = 2x^3 - y^3/10",
    "x' = -x + 2 tanh(3 tanh(x - y) + y); y' = -y + x*sigmoid(2x + y)",
    "x' = exp(-x*y) - 1/(3 + y^2); y' = log(2 + x^2) - atan(2y)",
    "x' = -x + 3 tanh(8y); y' = -y - 2 tanh(5x) + cos(x)",
    "x' = x*y; y' = -x*x",
]
ROUGH = [Method(0, 2, 1.0, 0.1), Method(1, 2, 1.0, 0.1), Method(2, 3, 0.8, 0.01), Method(5, 7)]
ORACLE_ERROR = 1e-9


def solved(field, starts, time):
    def velocity(_, x):
        return field.floats(0, x.reshape(field.n, -1)).ravel()

    found = solve_ivp(
        velocity, (0, time), starts.T.ravel(), "DOP853", rtol=1e-12, atol=1e-12, dense_output=True
    )
    return lambda t: found.sol(t).reshape(field.n, -1).T


def choices(rng, n):
    return np.vstack([list(product((-1, 1), repeat=n)), rng.uniform(-1, 1, (12, n))])


def holds(box, points):
    return (np.abs(points - box.mid) <= box.rad + ORACLE_ERROR).all()


def within_zonotope(state, s, points, rng):
    """Each start is near its own value of the polynomial, in every direction that is tried."""
    monomials = np.prod(s[:, None, : state.basis.variables] ** state.basis.still, axis=2)
    directions = rng.normal(size=(24, len(state.rest)))
    support = np.abs(directions @ state.generators).sum(1) + np.abs(directions) @ state.rest
    away = (points - monomials @ state.polynomial.T) @ directions.T
    return (np.abs(away) <= support + ORACLE_ERROR).all()


@pytest.mark.parametrize("method", ROUGH)
@pytest.mark.parametrize("text", FIELDS)
def test_trajectories_stay_in_every_step(text, method):
    field, rng, checked = ExpressionField.read(text), np.random.default_rng(len(text)), 0
    for radius, time in ((0.2, 1), (0.02, -1), (1e-5, 2)):
        box, s = BallArray(rng.uniform(-0.7, 0.7, 2), np.full(2, radius)), choices(rng, 2)
        truth = solved(field, box.mid + box.rad * s, time)
        try:
            for step in carry(Course.of(field, mpq(time)), box, method):
                first, last = (time * tick / TICKS for tick in (step.first, step.last))
                assert within_zonotope(step.end, s, truth(last), rng)
                with arithmetic():
                    assert holds(step.end.hull(), truth(last))
                    part = Section.of_sweep(step.sweep, 0.25, 0.5, np.zeros(2)).states(sharp=False)
                assert all(holds(part, truth(first + x * (last - first))) for x in (0.25, 0.5))
                if (checked := checked + 1) % 15 == 0:
                    break
        except Lost:
            continue
    assert checked >= 6


@pytest.mark.parametrize("method", ROUGH)
def test_switching_signals_stay_inside(method):
    field = ExpressionField.read("x' = y; y' = -2 tanh(x + u) - y/4 + u*x; u' = 0")
    sides = BallArray(np.array([0.3, 0, 0.1]), np.array([0.01, 0.01, 0.05]))
    course, box = course_of([(mpq(0), mpq(3), field, None)], sides, [2])
    *_, last = carry(course, box, method)
    switches = np.array(list(product((-1, 1), repeat=8)))
    x = np.tile(sides.mid, (len(switches), 1))
    x[:, :2] += 0.01 * switches[:, :2]
    for levels in switches.T[2:]:
        x[:, 2] = 0.1 + 0.05 * levels
        x = solved(field, x, 0.5)(0.5)
    with arithmetic():
        end = Section.of_set(last.end, course.signals).states()
    assert holds(end, x)
    assert method != ROUGH[-1] or end.rad[0] < np.ptp(x[:, 0])


@pytest.mark.parametrize("name", ["tanh", "exp", "sin", "atan", "log"])
def test_an_expansion_holds_its_function(name):
    rng = np.random.default_rng(1)
    centres = rng.uniform(2.1, 4, 60) if name == "log" else rng.normal(size=60) ** 3
    reach = 2 * 10 ** rng.uniform(-8, 0, 60)
    with arithmetic():
        c, doubts, values = expansion(name, centres, reach, 6)
    with mpmath.workdps(50):
        for k, side in product(range(60), (-1, 0.3, 1)):
            x = mpmath.mpf(reach[k]) * side
            value = getattr(mpmath, name)(centres[k] + x)
            missed = abs(value - sum(c[j, k] * x**j for j in range(6)))
            assert not missed > np.polyval(doubts[::-1, k], reach[k])
            assert not abs(value - values.mid[k]) > values.rad[k]


def test_the_bound_of_a_polynomial_is_sharp():
    terms, rng = basis(2, 4, 5), np.random.default_rng(2)
    a = rng.normal(size=(30, terms.size)) * 0.4 ** terms.powers.sum(1)
    grid = np.array(list(product(np.linspace(-1, 1, 21), repeat=3)))
    seen = (a @ np.prod(grid[:, None] ** terms.powers, axis=2).T).max(1)
    assert (seen <= terms.highest(a)).all() and (terms.highest(a) < seen + 0.05).all()


def test_fewer_generators_hold_the_same_set():
    rng = np.random.default_rng(3)
    whole = StateSet(basis(0, 0, 2), np.zeros((4, 1)), rng.normal(size=(4, 90)), np.zeros(4))
    small, directions = whole.reduced(20), rng.normal(size=(200, 4))
    assert small.generators.shape[1] <= 20
    supports = [np.abs(directions @ x.generators).sum(1) for x in (whole, small)]
    assert (supports[0] <= supports[1]).all()


def test_one_state_is_bounded_by_its_ends():
    (x,) = flow(loads("x' = -x + 3 tanh(x)"), "0:2", 5).enclosures
    assert -1e-8 < x.mid - x.rad <= 0 and abs(x.mid + x.rad - 2.9766092) < 1e-7


@pytest.mark.parametrize(
    ("name", "box", "sampled"),
    [
        ("example12.json", "-3.6:-3.4,0.4:0.6,3.15:3.35", 0.217),
        ("beer_oscillator.ands", "2.9:3.1,1.9:2.1", 0.407),
    ],
)
def test_oscillators_are_followed_tightly(name, box, sampled):
    result = flow(load(f"examples/{name}"), box, 20)
    assert sampled - 1e-3 < max(x.rad for x in result.enclosures) < 1.3 * sampled
    assert not result.coarse


def test_a_dense_network_is_followed_tightly():
    rng = np.random.default_rng(20)
    weights = np.rint(rng.normal(size=(20, 20)) * 1500 / 20**0.5).astype(int).tolist()
    mu = Representation([[0, *(mpq(w, 1000) for w in row)] for row in weights])
    result = flow(mu, [("0.49", "0.51")] * 20, 5)
    slopes = np.array(flow(mu, ["0.5"] * 20, 5, jacobian=True, digits=4).jacobian, float)
    ends = solved(NetworkField(mu), 0.5 + 0.01 * np.sign([*slopes, *-slopes]), 5)(5)
    box = BallArray(*np.array([(x.mid, x.rad) for x in result.enclosures], float).T)
    assert holds(box, ends) and box.rad.max() < 1.1 * np.ptp(ends, axis=0).max() / 2


def test_pieces_on_an_executor_give_the_same_answer():
    beer, box = load("examples/beer_oscillator.ands"), "2.85:3.15,1.85:2.15"
    with ThreadPoolExecutor(2) as executor:
        shared = flow(beer, box, 20, executor=executor)
    assert shared == flow(beer, box, 20) and not shared.coarse
    assert flow(beer, box, 20, pieces=1).outcome == "unknown"


def test_a_blow_up_is_never_passed():
    course = Course.of(ExpressionField.read("x' = x^2"), mpq(2))
    with pytest.raises(Undecided, match=r"lost at t = 0\.[6-9]"):
        list(carry(course, BallArray(np.array([1.0]), np.array([0.1])), Method(3, 5)))


def test_when_time_runs_out_the_best_cover_so_far_is_returned(monkeypatch):
    def late(*_):
        raise OutOfTime("the time limit passed")

    monkeypatch.setattr(cover, "_cheapest", late)
    beer = load("examples/beer_oscillator.ands")
    result = flow(beer, "2.5:3.5,1.5:2.5", 20)
    (y1, _), corner = result.enclosures, flow(beer, "3.5,2.5", 20).state[0]
    assert result.coarse and abs(corner - y1.mid) < y1.rad


def test_a_corner_on_the_edge_of_a_basin_is_called_coarse():
    """The true set is [0, 2.98], but doubles cannot keep the start 0 from either attractor."""
    result = flow(loads("x' = -x + 3 tanh(x)"), "0:2", 25)
    assert result.coarse or result.enclosures[0].rad < 1.9
    assert not flow(loads("x' = -x + 3 tanh(x)"), "0.1:2", 25).coarse


def test_readouts_are_made_tight_too():
    asked = {"model": loads("x' = -x"), "start": "-1:1", "time": 1}
    result = flow(**asked, readouts={"z": "x*exp(-20 x^2)"})
    highest = np.exp(-0.5) / 40**0.5
    assert highest <= result.readout_enclosures[0].rad < 1.3 * highest and not result.coarse
    assert flow(**asked, readouts={"z": "x*exp(-200 x^2)"}, pieces=1, order=3).coarse


def curved_pair(h):
    return loads(f'{{"W": [[0, 1, -2], [0, 2, 1]], "h": ["{h}"]}}')


@pytest.mark.parametrize("order", [None, 2])
def test_the_hidden_units_of_a_pair_start_on_the_graph_of_h(order):
    pair, x = curved_pair("x1^2/2 + x1"), np.linspace(0.2, 0.6, 9)
    result = flow(pair, "0.2:0.6", 2, order=order)
    ends = solved(NetworkField(pair.network), np.column_stack([x, x**2 / 2 + x]), 2)(2)
    both = result.enclosures + result.hidden_enclosures
    box = BallArray(*np.array([(x.mid, x.rad) for x in both], float).T)
    assert holds(box, ends) and (box.rad < 1.3 * np.ptp(ends, axis=0) / 2).all()


def test_a_pair_is_bounded_although_no_set_shows_h_to_be_smooth():
    pair = curved_pair("sqrt(x1)")
    result = flow(pair, "0.001:3", 1, pieces=1)
    (x,), corner = result.enclosures, flow(pair, "3", 1).state[0]
    assert result.coarse and abs(corner - x.mid) < x.rad


def test_a_box_is_cut_for_its_derivative():
    mu = loads("x' = -x + 2 tanh(y); y' = -y - 1.5 tanh(x) + tanh(y)/2")
    result = flow(mu, "0.9:1.1,0.4:0.6", 2, jacobian=True, pieces=8, digits=6)
    corner = flow(mu, "0.9,0.6", 2, jacobian=True, digits=6)
    for (_, wide), (_, point) in zip(result.labelled(), corner.labelled(), strict=True):
        assert abs(point.mid - wide.mid) < wide.rad < 0.25  # one piece gives 0.9


def test_a_coarse_piece_is_cut_although_its_halves_gain_nothing():
    saddle = loads("x' = -x + 2 tanh(y) + tanh(3x - 3y); y' = -y + 2 tanh(x)")
    result = flow(saddle, "-0.2:0.2,-0.2:0.2", 2)
    assert 1.6398 < result.enclosures[0].rad < 1.3 * 1.6398 and not result.coarse


def test_the_hidden_units_of_a_pair_in_the_family_are_as_tight_as_its_states():
    pair = loads('{"W": [[0, 0, 2, 1], [0, 2, 0, 0], [0, -6, 6, 3]], "h": ["3*x1 - 3*x2"]}')
    (hidden,) = flow(pair, "0.3:0.4,0.3:0.4", 1).hidden_enclosures
    x = 0.35 + 0.05 * choices(np.random.default_rng(4), 2)
    seen = solved(NetworkField(pair.representation()), x, 1)(1) @ [3, -3]
    assert abs(seen - float(hidden.mid)).max() <= hidden.rad < 1.3 * np.ptp(seen) / 2
