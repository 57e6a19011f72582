"""A damaged certificate may pass only if what it then claims is still true."""

import json
import random
from pathlib import Path

import mpmath
import pytest
import sympy
from oracles.damage import damaged

from ands_symbolic import (
    BadInput,
    Pair,
    Representation,
    affine_maps,
    canonical,
    check,
    equivalent,
    independent,
    member,
    minimal,
    reduce,
)
from ands_symbolic.formats.matrices import from_json

STORED = Path(__file__).with_name("format_1.json")
ROWS = [[1, 2], [-1, -2], [0, -1], [3, 0], [1, 3], [2, 2]]


def verdicts():
    for g in ("tanh", "logistic"):
        mu = Representation([[1, 1, 2, 3, 1, 1, 0, -1]], ROWS, activation=g)
        least = reduce(mu).model
        other = Representation([[1, 1, 1]], [[1, 2]], activation=g)
        yield from (equivalent(mu, least), equivalent(mu, other), equivalent(mu, mu.with_tanh()))
        yield from (minimal(mu), minimal(least), reduce(mu))
        yield independent(["x + 1", "2x", "x"], activation=g)
        yield independent(["x + 1", "2x", "-1 - x"], activation=g)
    yield independent([f"x + {k}" for k in range(2, 70)])
    yield independent(["a*x + 1", "x + 1"], assume="a > 0")
    symbolic = Representation([[0, 0, "w"]], [[1, "a"]], assume="w > 0")
    yield from (equivalent(symbolic, Representation([[0, 0, 1]], [[1, 2]])), minimal(symbolic))
    yield from (member(Pair([[0, 1, 1], [w, 2, 2]], [[1, 2]])) for w in (1, 0))
    yield affine_maps([[0, 0, 0, 1], [0, 0, 0, 0], [1, 0, 0, 2]], 2)
    yield affine_maps([[0, 0, 1], [0, 1, 2]], 1)


def fix(model, data):
    values = data.get("values", {})
    return model.subs({name: values.get(name, "7/5") for name in model.parameters})


def same_field(mu, nu):
    if mu.n != nu.n:
        return False
    with mpmath.workdps(80):
        f, g = (sympy.lambdify(list(m.x), m.vector_field()[0], "mpmath") for m in (mu, nu))
        return all(abs(f(x) - g(x)) < 1e-60 for x in map(mpmath.mpf, ("0.3", "-1.7", "2.9")))


def is_true(data):
    """The claim, decided by sampling in mpmath or by the search, never by the checker."""
    proved = data["verdict"] == "proved"
    if data["kind"] == "equiv":
        return same_field(*(fix(from_json(m), data) for m in data["models"])) == proved
    if data["kind"] == "independent":
        verdict = independent(
            data["functions"], values=data.get("values") if "a" in str(data["functions"]) else None
        )
        return verdict.status == data["verdict"]
    model = fix(from_json(data["model"]), data)
    if data["kind"] == "reduce":
        return canonical(model) == fix(from_json(data["reduced"]), data)
    if "visible" in data:
        found = affine_maps(model, data["visible"])
        if not proved or found.status == "refuted":
            return found.status == data["verdict"]
        pair = Pair(model.rows, data["A"], L=model.linear)
        return found.free == data["free"] and member(pair).status == "proved"
    return {"minimal": minimal, "member": member}[data["kind"]](model).status == data["verdict"]


@pytest.mark.parametrize(
    "verdict", list(verdicts()), ids=lambda v: f"{type(v).__name__}-{v.status}"
)
def test_every_false_certificate_is_rejected(verdict):
    certificate = json.loads(json.dumps(verdict.certificate()))
    assert check(certificate).status == "proved"
    rng, rejected = random.Random(0), 0
    tries = 15 if len(str(certificate)) > 1000 and "functions" in certificate else 120
    for _ in range(tries):
        data = damaged(certificate, rng)
        try:
            accepted = check(data).status == "proved"
        except BadInput:
            accepted = False
        assert not accepted or is_true(data), data
        rejected += not accepted
    assert rejected > tries / 2


def test_a_proof_cannot_lean_on_special_values():
    mu, nu = Representation([[0, "a"]]), Representation([[0, 1]])
    certificate = equivalent(nu, nu).certificate()
    certificate["models"][0] = equivalent(mu, mu).certificate()["models"][0]
    assert check(certificate).status == "refuted"
    assert check(certificate | {"values": {"a": "1"}}).status == "refuted"


def test_a_refutation_must_respect_the_assumptions():
    certificate = minimal(Representation([[0, 0, "w"]], [[1, 2]])).certificate()
    certificate["model"]["assume"] = ["w > 0"]
    assert "break the condition" in check(certificate).reason


@pytest.mark.parametrize("data", [[], {}, {"format": 2, "kind": "equiv", "verdict": "proved"}])
def test_what_is_no_certificate_is_bad_input(data):
    with pytest.raises(BadInput):
        check(data)


def test_stored_certificates_of_format_1_still_check():
    assert {check(data).status for data in json.loads(STORED.read_text())} == {"proved"}
