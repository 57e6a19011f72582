"""Certificates of kinds ``change`` and ``symmetries``: true ones pass, and false ones never do."""

import itertools
import json
import random

import pytest
from oracles.changes import (
    BOTH,
    NONE,
    PROVED,
    REFUTED,
    SHIFT,
    answer,
    drawn,
    hidden,
    linear,
    one,
    rings,
    tiny,
)
from oracles.damage import damaged

from ands_symbolic import BadInput, Representation, check, equivalent, minimal, symmetries
from ands_symbolic.checker.changes.forms import normal_form
from ands_symbolic.checker.changes.systems import freedom
from ands_symbolic.exact.real import ONE
from ands_symbolic.formats.matrices import from_json

CASES = [("proved", name) for name in PROVED] + [("refuted", name) for name in REFUTED]


def certificate(status, name):
    case = {"proved": PROVED, "refuted": REFUTED}[status][name]
    return json.loads(json.dumps(answer(*case, status).certificate()))


def is_accepted(data):
    try:
        return check(data).status == "proved"
    except BadInput:
        return False


def is_true(data):
    """The claim, decided by the search and by ``transformed``, never by the checker."""
    models = [from_json(m) for m in data["models"]]
    values = data.get("values", {"k": "7/5"})
    mu, nu = (m.subs({x: values.get(x, 1) for x in m.parameters}) for m in models)
    if data["verdict"] == "proved" and "k" not in str(data["change"]):
        carried = mu.transformed(*(data["change"][key] for key in "Pqs"))
        if equivalent(carried.replace(states=nu.states), nu).status != "proved":
            return False
    return equivalent(mu, nu, up_to=data["up_to"]).status == data["verdict"]


@pytest.mark.parametrize(("status", "name"), CASES)
def test_every_false_certificate_is_rejected(status, name):
    data, rng, rejected = certificate(status, name), random.Random(0), 0
    assert is_accepted(data)
    for _ in range(40):
        wrong = damaged(data, rng)
        accepted = is_accepted(wrong)
        assert not accepted or is_true(wrong), wrong
        rejected += not accepted
    assert rejected > 5


def test_no_obstacle_parts_two_models_that_are_the_same():
    obstacles = [certificate("refuted", name)["obstacle"] for name in REFUTED]
    assert {x["kind"] for x in obstacles} == {
        *("states", "units", "time", "total", "similarity", "matchings")
    }
    for name, obstacle in itertools.product(set(PROVED) - {"parameter"}, obstacles):
        data = certificate("proved", name) | {"verdict": "refuted", "obstacle": obstacle}
        assert not is_accepted(data), (name, obstacle)


INVARIANTS = [{"name": name, "power": 0} for name in ("rows", "columns", "offset", "return")]
INVARIANTS += [{"name": name, "power": m} for name in ("coupling", "offset") for m in (0, 1)]
TOTALS = [{"name": name, "power": m} for name in ("trace", "couplings") for m in (1, 2)]
TOTALS += [{"name": "loops"}, {"name": "drifts"}]


@pytest.mark.parametrize("seed", range(12))
def test_each_invariant_and_each_kind_of_leaf_allows_a_true_change(seed):
    """A full tree one unit deep, with any ending, must fail on the case that is true."""
    rng = random.Random(seed)
    mu = tiny(rng, 3, rng.randint(1, 4))
    nu = mu.transformed([[1, 2, 0], [0, -1, 1], [3, 0, 1]], [1, 0, -2], 3)
    data = answer(mu, nu, BOTH, "proved").certificate() | {"verdict": "refuted"}
    ours, theirs = (list(normal_form(m).numbers) for m in (mu, nu))
    children = [[k, i] for i, k in enumerate([*theirs, *(-k for k in theirs)], 1)]
    ends = [{"end": "colours"}]
    ends += [{"end": "linear", "direction": x} for x in ("forward", "backward", "every scale")]
    scales = [None, *({"s": "3", "total": total} for total in TOTALS)]
    obstacles = [{"kind": "total", "total": total} for total in TOTALS] + [{"kind": "similarity"}]
    for end, listed in itertools.product(ends, (INVARIANTS, INVARIANTS[:3])):
        tree = [{"unit": ours[0], "children": children}, *[end] * len(children)] if ours else [end]
        evidence = {"invariants": listed, "refine": True, "symmetries": [], "tree": tree}
        obstacles.append({"kind": "matchings", **evidence})
    for obstacle in obstacles:
        for scale in (None, rng.choice(scales), scales[2]):
            assert not is_accepted(data | {"obstacle": obstacle | {"scale": scale}}), obstacle


@pytest.mark.parametrize("seed", range(4))
def test_answers_on_tiny_models_have_valid_certificates(seed):
    rng = random.Random(seed)
    for _ in range(50):
        n, r = rng.randint(1, 3), rng.randint(0, 2)
        mu, nu = tiny(rng, n, r), tiny(rng, n, r)
        verdict = equivalent(mu, nu, up_to=rng.choice([BOTH, "coordinates", "time"]))
        if verdict.status != "unknown":
            assert is_accepted(verdict.certificate()), (mu, nu)
        assert is_accepted(symmetries(mu).certificate()), mu


@pytest.mark.parametrize(
    ("name", "edit", "fault"),
    [
        ("generic", {"up_to": ["coordinates"]}, "is one of time"),
        ("reducible", {"up_to": ["time"]}, "is one of coordinates"),
        ("generic", {"up_to": []}, '"up_to" must list'),
        ("generic", {"kind": "equiv"}, '"steps" is missing'),
        ("linear", {"change": {"P": NONE, "q": [0, 0], "s": "1"}}, "P is singular"),
        ("parameter", {"change": {"P": [["m"]], "q": [0], "s": "k"}}, "parameter of its own"),
        ("parameter", {"change": {"P": [["k - 1"]], "q": [0], "s": "k"}}, "singular at some"),
        ("parameter", {"change": {"P": [["(k - 1)/(k - 1)"]], "q": [0], "s": "k"}}, "undefined"),
    ],
)
def test_a_change_must_be_one_that_is_allowed(name, edit, fault):
    assert fault in check(certificate("proved", name) | edit).reason


def test_time_must_run_forward():
    data = certificate("refuted", "backwards")
    data |= {"verdict": "proved", "change": {"P": [[1]], "q": [0], "s": "-1"}}
    assert "s is not positive" in check(data).reason
    data = certificate("proved", "parameter")
    del data["models"][1]["assume"]
    assert "s is not always positive" in check(data).reason


def test_a_refutation_needs_the_independence_theorem():
    data = certificate("refuted", "gain")
    assert "Lemma 4.3" in str(check(data).rests_on)
    data["models"][0]["activation"] = "isru"
    assert "two activations" in check(data).reason
    data["models"][1]["activation"] = "isru"
    assert "needs a theorem" in check(data).reason


def test_a_tree_must_list_every_case_once():
    data = certificate("refuted", "bias")
    children = data["obstacle"]["tree"][0]["children"]
    children[1][1] = children[0][1]
    assert "used twice" in check(data).reason
    del children[1]
    assert "leaves out a case" in check(data).reason


@pytest.mark.parametrize("s", [2, "tanh(1)"])
def test_a_special_speed_is_tested_on_its_own(s):
    """The equations have no solution for s as a letter, but have one at this s."""
    mu = hidden([[0, 1, 0]], [[0, 1]], SHIFT)
    data = answer(mu, mu, BOTH, "proved").certificate()
    data["models"][1] = minimal(mu.transformed(s=s)).certificate()["model"]
    tree = [{"unit": 3, "children": [[3, 1], [-3, 2]]}]
    tree += [{"end": "linear", "direction": "every scale"}] * 2
    obstacle = {"kind": "matchings", "invariants": [], "refine": False, "symmetries": []}
    data |= {"verdict": "refuted", "obstacle": obstacle | {"tree": tree}}
    assert "have a solution" in check(data).reason


@pytest.mark.parametrize(
    ("model", "dimension"),
    [
        (linear([[-1, 0], [0, -1]]), 4),
        (linear([[-1, 1], [0, -1]]), 2),
        (linear(NONE), 6),
        (linear(NONE, [1, 0]), 4),
        (hidden([[0, 1, 0]], [[1, 0]], [[-1, 0], [0, -1]]), 1),
        (drawn(2, 1, 0), 0),
    ],
)
def test_the_changes_that_fix_each_unit_have_the_known_dimension(model, dimension):
    form = normal_form(model)
    assert freedom(form, form, [(j, j) for j in range(0, 2 * form.r, 2)], ONE) == dimension


@pytest.mark.parametrize(
    ("model", "claim"),
    [
        (one(-1, 2), "a group of order 2,"),
        (rings(3), "a group of order 6,"),
        (rings(2, 2), "a group of order 32,"),
        (Representation([[0, 2, 0], [0, 0, 0]], None, 1), "2 families of dimension 1,"),
    ],
)
def test_a_list_of_symmetries_is_complete(model, claim):
    data, rng = json.loads(json.dumps(symmetries(model).certificate())), random.Random(0)
    assert claim in check(data).claim
    for _ in range(60):
        if is_accepted(wrong := damaged(data, rng)):
            true = symmetries(from_json(wrong["model"])).certificate()
            assert (wrong["order"], wrong["dimension"]) == (true["order"], true["dimension"])
    for node in data["tree"]:
        node["symmetries"] = []
    assert not is_accepted(data | {"order": "1"})


def test_a_tree_that_symmetries_prune_needs_them():
    data = answer(rings(12), rings(6, 6), BOTH, "refuted").certificate()
    obstacle = data["obstacle"]
    root = {"unit": 1, "children": [[1, 1]]}
    listed = symmetries(rings(6, 6)).certificate()["symmetries"]
    obstacle |= {"refine": True, "symmetries": listed, "tree": [root, {"end": "colours"}]}
    root["symmetries"] = list(range(len(listed)))
    assert is_accepted(data)
    listed[0]["change"]["q"][0] = "1"
    assert "does not keep the model" in check(data).reason
    obstacle["symmetries"] = root["symmetries"] = []
    assert "leaves out a case" in check(data).reason


def test_a_symmetry_that_prunes_must_fix_the_assumed_units():
    data = symmetries(rings(2, 2)).certificate()
    for node in data["tree"]:
        node["symmetries"] = list(range(len(data["symmetries"])))
    assert "moves an assumed unit" in check(data).reason
