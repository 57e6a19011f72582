"""False claims about flows, bounds and equilibria, each of which gets past all guards but one."""

import functools
import re
from itertools import combinations_with_replacement, product

import mpmath
import pytest
from oracles.damage import edited
from oracles.identify import HIDDEN_ZERO

from ands_symbolic import (
    Pair,
    bifurcations,
    check,
    converges,
    crossing,
    cycle,
    equilibria,
    loads,
    reach,
)
from ands_symbolic.checker.claim import Rejected
from ands_symbolic.checker.doubles import doubles
from ands_symbolic.checker.pieces import covers
from ands_symbolic.flows.sets.pieces import Cut
from ands_symbolic.formats.matrices import to_json

BISTABLE = "x' = -x + 2 tanh(x)"
IDENTITY = {"P": [[1, 0], [0, 1]], "q": [0, 0], "s": "1"}
ODD, SWAP = IDENTITY | {"P": [[-1, 0], [0, -1]]}, IDENTITY | {"P": [[0, 1], [1, 0]]}


def model(text):
    return to_json(loads(text))


def proof(kind, **body):
    return {"format": 1, "kind": kind, "verdict": "proved", **body}


def assert_only_the_first_is_valid(true, *changes):
    assert check(true).status == "proved"
    for change in changes:
        assert check(edited(true, change)).status == "refuted", change


def test_pieces_cover_a_side_only_if_each_quarter_is_in_one():
    halves = [Cut(0, False), Cut(0, True)]
    pieces = [(), *((a,) for a in halves), *((a, b) for a in halves for b in halves)]
    for count in range(5):
        for chosen in combinations_with_replacement(pieces, count):
            hits = {sum(quarter[: len(p)] == p for p in chosen) for quarter in pieces[3:]}
            assert covers(list(chosen)) == (hits == {1}), chosen
    assert not covers([(Cut(0, False),), (Cut(1, True),)])


def test_each_piece_of_a_box_is_followed():
    true = reach(loads("x' = -x"), "-1:1", 1, avoid="x > 2").certificate()
    true["pieces"] = [{"cuts": [c], "order": 0, "degree": 5, "steps": []} for c in (0, 1)]
    assert_only_the_first_is_valid(
        true,
        {"avoid": "x > 0.9"},
        {"avoid": "x < -0.9"},
        {"pieces.0.cuts": [2], "pieces.1.cuts": [3]},
        {"pieces.0.cuts": [-2], "pieces.1.cuts": [-1]},
        {"pieces.0.order": 5},
        {"pieces.0.degree": 15},
        {"pieces.0.steps": [[0, 1]]},
        {"pieces.0.steps": [[1.5, 1]]},
    )


def test_a_witness_follows_each_switch_of_its_signals():
    """x(3) is the integral of u + v: 1 - 1 + 2, and nothing else that is tried here gives 2."""
    asked = {"inputs": {"u": "-1:1", "v": "0:1"}, "end_in": "x < 1.9 or x > 2.1"}
    true = reach(loads("x' = u + v"), "0", 3, inputs=asked["inputs"], end_in="x < 1").certificate()
    signals = {"u": [[0, 1], [1, -1], [2, 1]], "v": [[0, 0], [1, 0], [2, 1]]}
    assert_only_the_first_is_valid(
        edited(true, {"end_in": asked["end_in"], "witness.signals": signals}),
        {"witness.signals.v.2.0": "2.9"},
        {"witness.signals.v.1": ["1.5", 0]},
        {"witness.signals.u.0.0": "0.5", "witness.signals.v.0.0": "0.5"},
        {"witness.signals.u.1.1": -2, "witness.signals.v.1.1": 1},
        {"witness.signals.u.0.1": 0, "witness.signals.u.2.1": 2},
        {"witness.signals.u.0.1": 2, "witness.signals.u.2.1": 0},
        {"witness.start": [1], "witness.signals.v.2.1": 0},
        {"witness.start": [-1], "witness.signals.v.0.1": 1},
        {"witness.breaks": "both"},
        {"time": "4"},
        {"time": "2.99"},
    )


def test_the_claim_of_reach_states_its_known_inputs():
    answer = reach(loads("x' = u + v"), "0", 1, inputs={"u": "1", "v": "2"}, end_in="x > 2")
    assert "with [u = 1; v = 2]" in check(answer.certificate()).claim


def close(first, second, **more):
    """That two fields are within 3 of each other on a square."""
    models, box = [model(first), model(second)], [[-1, 1], [-1, 1]]
    return proof("bound", claim="fields", models=models, box=box, error="3", bound="3", **more)


def test_both_models_have_each_symmetry():
    both, odd, even = (f"x' = -x + {a}; y' = -y + {b}" for a, b in [(0, 0), ("tanh(x)", 0), (1, 1)])
    assert_only_the_first_is_valid(
        close(both, both, symmetries=[ODD, SWAP]),
        *({f"models.{k}": model(lacking)} for k in (0, 1) for lacking in (odd, even)),
        {"symmetries.0.P": [[1, 0], [0, 0]]},
    )


def test_a_change_is_invertible_and_has_the_stated_image():
    still = "x' = 0*x; y' = 0*y"
    moved = {"up_to": ["coordinates"], "change": IDENTITY, "image": [[-1, 1], [-1, 1]]}
    assert_only_the_first_is_valid(
        close(still, still, **moved),
        {"image.0.1": 2},
        {"image.1.0": 0},
        {"change.P.1.1": 0, "image.1": [0, 0]},
        {"up_to": [], "change.q.0": 5},
    )


def test_a_bound_pairs_the_states_by_name_and_takes_no_parameter():
    true = close("x' = 5; y' = 0*y", "y' = 0*y; x' = 5")
    assert_only_the_first_is_valid(
        true, {"models.1": model("y' = 5; x' = 0*x")}, {"models.1": model("x' = a; y' = 0*y")}
    )


def test_a_witness_of_a_distance_is_within_each_side():
    witness = {"point": [0, 0], "distance": {"mid": "5", "rad": "0.1"}}
    true = close("x' = 5; y' = 0*y", "x' = 0*x; y' = 0*y", verdict="refuted", witness=witness)
    assert_only_the_first_is_valid(
        true, *({f"witness.point.{k}": x} for k in (0, 1) for x in (2, -2))
    )


def test_the_region_holds_both_ends_of_the_trajectories():
    """From [-1, 1], x' = 0 stays there, but a margin of 1/10 is needed around it."""
    plan = {"scales": ["1"], "width": "0.01", "slices": 4, "margin": "0.1"}
    stated = {"error": "0.1", "bound": "0.1", "gain": "2", "field_error": "0.01", "plan": plan}
    asked = {"target": "x' = 0*x", "values": {}, "box": [[-1, 1]], "time": [0, 1]}
    true = proof(
        "bound", claim="flows", model=model("x' = 0*x"), region=[[-2, 2]], **stated, **asked
    )
    assert_only_the_first_is_valid(true, {"region.0.0": "-0.9"}, {"region.0.1": "0.9"})


def test_each_equilibrium_is_where_it_is_said_to_be():
    true = equilibria(loads(f"{BISTABLE}; y' = -y + tanh(x)")).certificate()
    with mpmath.workdps(70):
        nearly = str(mpmath.findroot(lambda x: 2 * mpmath.tanh(x) - x, 2))
    assert_only_the_first_is_valid(
        true,
        *(
            {f"equilibria.{k}.point.{j}.mid": lambda x: str(float(x) + 1e-9)}
            for k in (0, 2)
            for j in (0, 1)
        ),
        *(
            {"equilibria.1.point.0": {"mid": mid, "rad": "0.499999999999"}}  # just short of 0
            for mid in ("0.5", "-0.5")
        ),
        # This is the equilibrium to 70 digits, but no decimal is the equilibrium itself.
        {"equilibria.2.point.0": {"mid": nearly, "rad": "0"}},
        {"equilibria.2.unstable": 1},
        {"equilibria.2.point": lambda x: x[:1]},
    )
    assert check(true).claim.endswith("3 equilibria, as listed, 2 of them hyperbolic and stable.")


def test_a_list_of_equilibria_states_its_box():
    certificate = equilibria(loads(f"{BISTABLE}; y' = -y"), "1:3,-1:2").certificate()
    assert "exactly 1 equilibrium in [1, 3] x [-1, 2]" in check(certificate).claim


def test_a_degenerate_point_cannot_be_counted_twice():
    true = equilibria(loads("x' = -x^3"), "-1:1").certificate()
    twice = edited(true, {"degenerate": [["0"], [HIDDEN_ZERO]], "equilibria": lambda x: x * 2})
    assert check(true).status == "proved" and "must be rational" in check(twice).reason


def test_an_equilibrium_is_the_limit_of_no_other_start_for_nothing():
    limit = {"kind": "exact", "point": ["0"]}
    assert_only_the_first_is_valid(
        proof("converges", model=model(BISTABLE), box=[[0, 0]], limit=limit),
        {"box": [[0, 1]]},
        {"box": [[1, 1]]},
        {"box": None},
    )


def test_each_piece_reaches_the_limit():
    true = converges(loads(BISTABLE), "1.9:1.95").certificate()
    true["pieces"] = [true["pieces"][0] | {"cuts": [c], "steps": 30} for c in (0, 1)]
    mirrored = {"limit.centre.0": lambda x: -x, "box": [["-2", "0.01"]]}
    assert_only_the_first_is_valid(true, {"box": [["-0.01", "2"]]}, mirrored)


def test_a_period_that_is_not_the_least_is_not_called_so():
    true = cycle(loads("x' = -x + u"), "0", inputs={"u": "sin(t)"}, digits=4).certificate()
    twice = edited(true, {"rounds": 2, "least": False})
    assert (
        "with [u = sin(t)] has a stable periodic response, from t = 0, through"
        in check(twice).claim
    )
    assert "with a period 12.566" in check(twice).claim
    assert_only_the_first_is_valid(twice, {"least": True}, {"rounds": -1}, {"kept": [0]})


@functools.cache
def exits():
    """The branch x = u leaves the box at u = -1/2 and at u = 1/4, and x = u + 0.6 at u = -0.35."""
    return bifurcations(loads("x' = (u - x)*(u + 0.6 - x)"), "u=-1:1", "-1/2:1/4").certificate()


def test_each_face_of_the_box_is_searched():
    assert_only_the_first_is_valid(exits(), {"faces": lambda x: x[:1]}, {"samples.0.at": 0.9})
    claim = check(exits()).claim
    assert all(f"edge of the box at {u} " in claim for u in ("-0.5", "-0.35", "0.25"))


def test_a_fold_cannot_be_passed_off_as_hyperbolic():
    true = bifurcations(loads(f"{BISTABLE} + u"), "u=-1:1").certificate()
    assert re.search(r"fold at -0\.53283.*; fold at 0\.53283", check(true).claim)
    hidden = {"neighbourhoods": [], "cover": lambda x: [w.replace("=", "+") for w in x]}
    assert_only_the_first_is_valid(
        true,
        hidden | {"unstable": [[0, 0, 1]]},
    )
    for order in ((0, 0, 1), (0, 1, 1)):
        twice = true | {"neighbourhoods": [true["neighbourhoods"][k] for k in order]}
        assert "listed twice" in check(twice).reason
    assert "malformed" in check(edited(true, {"neighbourhoods.0.radii.0": -0.125})).reason
    emptied = hidden | {"cover": lambda x: [w.replace("=", ".") for w in x]}
    assert "not shown to be empty" in check(edited(true, emptied)).reason
    assert "no width" in check(true | {"range": ["1", "1"]}).reason
    assert check(edited(true, {"neighbourhoods": lambda x: x[::-1]})).claim == check(true).claim


def test_a_frame_lists_each_state_at_most_once():
    true = bifurcations(loads("x' = u*x - x^3"), "u=-1:1", "-2:2").certificate()
    for key, states in product(("across", "flipped"), ([0, 0], [-1], [0, 1], [1, 0])):
        false = edited(true, {f"neighbourhoods.0.frame.{key}": states})
        assert "a frame must list states" in check(false).reason


def test_a_witness_takes_the_value_of_an_unknown_constant():
    answer = reach(loads("x' = u"), "0", 1, inputs={"u": "0:1"}, avoid="x > 0.9").certificate()
    constant = {"problem.constants": ["u"], "witness.signals": {}, "witness.constants": {"u": "1"}}
    assert_only_the_first_is_valid(
        edited(answer, constant), {"witness.constants.u": "0"}, {"witness.constants.u": "2"}
    )


def test_a_crossing_says_which_trajectories_cross():
    pair = Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1])
    true = crossing(pair, "1/10,-1/20", digits=4).certificate()
    assert "crosses itself" in check(true).claim
    assert (
        "crosses the one from (1/10, -1/20)" in check(true | {"starts": true["starts"] * 2}).claim
    )
    assert "the one from where that is at t = 0" in check(true | {"restart": "0"}).claim
    assert "more than two" in check(true | {"starts": true["starts"] * 2, "restart": "0"}).reason


def test_a_period_is_positive():
    true = cycle(
        loads("x' = -x + 2 tanh(x) - 2 tanh(y); y' = -y + 2 tanh(x) + 2 tanh(y)"), "1,0", digits=4
    )
    j = "xy".index(true.certificate()["section"]["state"])
    backwards = edited(true.certificate(), {f"zero.centre.{j}": lambda x: f"-{x}"})
    assert "must be positive" in check(backwards).reason


@pytest.mark.parametrize(
    "rows", [[[1, 2]] * 3, [[1, 2, 3]] * 2, [1, 2], [[1, True]] * 2, [[1, "inf"]] * 2]
)
def test_doubles_have_the_stated_shape_and_are_finite(rows):
    with pytest.raises(Rejected):
        doubles({"shape": rows}, "shape", 2, 2)
