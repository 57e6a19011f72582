"""Certificates of ``equilibria``: sound ones are valid, and damaged ones are rejected."""

import copy
import functools
import json

import pytest
from oracles.portraits import gaussian, network

from ands_symbolic import Undecided, check, equilibria, loads
from ands_symbolic.dynamics.equilibria.starts import Starts
from ands_symbolic.fields import mending
from ands_symbolic.formats.matrices import to_json

CASES = {
    "cover": (network(1, 4, spread=10), None),
    "box": (network(5, 3, 2, spread=12, activation="logistic"), "-9:9"),
    "low rank": (gaussian(50, 0.2, patterns=1), None),
    "smooth": (loads("x' = v; v' = -sin(x) - v/2"), "-4:4"),
    "hair": (loads("x' = -x + (1 + 1e-20)*tanh(x)"), None),
    "degenerate": (loads("x' = -x + 3 tanh(x) - tanh(2x)"), None),
    "reduced": (loads("x' = -x + tanh(2x) - tanh(-2x)"), None),
    "no leak": (loads("x' = 1 - tanh(10x)"), None),
}


@functools.cache
def written(name):
    return json.dumps(equilibria(*CASES[name]).certificate())


@pytest.mark.parametrize("name", CASES)
def test_it_is_checked_without_any_start(name, tmp_path, monkeypatch):
    (tmp_path / "proof.json").write_text(written(name))
    monkeypatch.delattr(Starts, "try_many")
    result = check(tmp_path / "proof.json")
    assert result.status == "proved", result
    assert f"has exactly {len(json.loads(written(name))['equilibria'])} equilibri" in result.claim


def without_one(c):
    point = [float(x["mid"]) for x in c["equilibria"].pop()["point"]]
    c["regular"].remove(min(c["regular"], key=lambda x: abs(x[0] - point[0])))


DAMAGE = [
    ("cover", without_one),
    ("low rank", without_one),
    ("cover", lambda c: c["equilibria"].pop()),
    ("cover", lambda c: c["equilibria"].append(c["equilibria"][0])),
    ("cover", lambda c: c["equilibria"].__setitem__(1, copy.deepcopy(c["equilibria"][0]))),
    ("cover", lambda c: c["equilibria"][0].update(unstable=c["equilibria"][0]["unstable"] + 1)),
    ("cover", lambda c: c["equilibria"][0]["point"][0].update(mid="0.5")),
    ("cover", lambda c: c["cuts"].update({"": [1, 99, 0.0]})),
    ("cover", lambda c: c["cuts"].update({"": [1, 0, "nan"]})),
    ("cover", lambda c: c.update(cuts=None)),
    ("cover", lambda c: c.update(directions=[])),
    ("cover", lambda c: c.update(verdict="refuted")),
    ("cover", lambda c: c.update(model=to_json(network(2, 4, spread=10)))),
    ("cover", lambda c: c.update(regular=[[1.0]])),
    ("low rank", lambda c: c.update(directions=[[0.0] * 50])),
    ("smooth", lambda c: c.update(box=[["-7", "7"]] * 2)),
    ("smooth", lambda c: c.update(box=None)),
    ("smooth", lambda c: c.update(halvings=[{"0:": 2}])),
    ("hair", lambda c: c.update(boxes=[], halvings=[])),
    ("degenerate", lambda c: c.update(degenerate=[["1/1000"]])),
    ("degenerate", lambda c: c["equilibria"][1].update(hyperbolic=True)),
    ("reduced", lambda c: c.update(steps=[{"operation": 1, "unit": 1}])),
    ("no leak", lambda c: c.update(model=to_json(loads("x' = 0.999 - tanh(10x)")))),
]


@pytest.mark.parametrize(("name", "damage"), DAMAGE)
def test_damage_is_rejected(name, damage):
    certificate = json.loads(written(name))
    damage(certificate)
    assert check(certificate).status == "refuted"


@pytest.mark.parametrize(
    ("name", "cuts"), [("cover", {"cuts": {}}), ("smooth", {"halvings": [{}]})]
)
def test_missing_cuts_are_mended_within_a_limit(name, cuts, monkeypatch):
    certificate = json.loads(written(name))
    assert check(certificate | cuts).claim == check(certificate).claim
    monkeypatch.setattr(mending, "_MORE", -1)
    assert "do not exclude" in check(certificate | cuts).reason


def test_a_box_may_be_sharper_than_the_checker_first_finds():
    model = CASES["smooth"][0]
    sharp = equilibria(model, "-4:4", digits=50).certificate()["equilibria"]
    assert check(json.loads(written("smooth")) | {"equilibria": sharp}).status == "proved"
    sharp[0]["point"][1]["mid"] = "1e-45"
    assert "not where" in check(json.loads(written("smooth")) | {"equilibria": sharp}).reason


def test_a_mere_list_has_no_certificate():
    with pytest.raises(Undecided, match="no certificate"):
        equilibria(CASES["cover"][0], complete=False).certificate()
