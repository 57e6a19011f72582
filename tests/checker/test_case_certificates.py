"""Certificates of proofs by cases on parameters."""

import copy
import json
import random

import pytest

from ands_symbolic import (
    Pair,
    Representation,
    Undecided,
    affine_maps,
    check,
    equivalent,
    independent,
    loads,
    member,
    minimal,
    reduce,
)


def leaky(terms, *assumed):
    return (
        loads(f"x' = -x + {terms}").assuming(*assumed) if assumed else loads(f"x' = -x + {terms}")
    )


ANSWERS = {
    "signs": lambda: equivalent(leaky("a*tanh(a*x)", "a^2 = 1"), leaky("tanh(x)")),
    "circle": lambda: equivalent(leaky("tanh((a^2 + b^2)*x)", "a^2 + b^2 = 2"), leaky("tanh(2x)")),
    "product": lambda: equivalent(leaky("a*tanh(b*x)", "a*b = 0"), leaky("0*x")),
    "minimal": lambda: minimal(leaky("tanh(a*x + 1) + tanh(2x + 1)", "a > 2")),
    "independent": lambda: independent(["a*x", "x"], variables="x", assume=["a > 1"]),
    "member": lambda: member(Pair([[0, 0, 1], [0, 0, "a^2"]], [[0, 2]]).assuming("a^2 = 2")),
    "maps": lambda: affine_maps([[0, "a", 0], [0, "a^2", 0]], 1),
    "reduce": lambda: reduce(leaky("w*tanh(a*x) + tanh(2x)")),
    "ordered": lambda: reduce(leaky("tanh(a*x) + tanh(2x)", "a > 2")),
}


@pytest.fixture(scope="module")
def certificates():
    return {name: json.loads(json.dumps(ask().certificate())) for name, ask in ANSWERS.items()}


def replaced(data, old, new):
    text = json.dumps(data)
    assert old in text
    return json.loads(text.replace(old, new))


@pytest.mark.parametrize("name", ANSWERS)
def test_each_case_is_needed(certificates, name):
    whole = certificates[name]
    assert check(whole).status == "proved"
    assert check(whole | {"cases": []}).status == "refuted"
    assert check(whole | {"verdict": "refuted"}).status == "refuted"
    for k in range(len(whole["cases"])):
        fewer = whole["cases"][:k] + whole["cases"][k + 1 :]
        assert check(whole | {"cases": fewer}).status == "refuted"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("signs", '"rho": -1', '"rho": 1'),
        ("signs", "a^2 = 1", "a^2 <= 1"),
        ("minimal", "a > 2", "a >= 2"),
        ("independent", "a > 1", "a >= 1"),
        ("member", "a^2 = 2", "a^2 = 3"),
        ("ordered", "a > 2", "a > 1"),
        ("ordered", "a > 2", "a^2 > 4"),
    ],
)
def test_a_false_claim_is_rejected(certificates, name, old, new):
    assert check(replaced(certificates[name], old, new)).status == "refuted"


@pytest.mark.parametrize("name", ["reduce", "maps"])
def test_the_first_case_does_not_hold_everywhere(certificates, name):
    damaged = copy.deepcopy(certificates[name])
    damaged["cases"] = [damaged["cases"][0] | {"unless": []}]
    damaged["cases"][0] |= {"A": [["0", "1/a"]]} if name == "maps" else {}
    assert check(damaged).status == "refuted"


@pytest.mark.parametrize("seed", range(10))
def test_random_reductions(seed):
    rng = random.Random(seed)
    entries = ["a", "b", "-a", "a*b", "a - 1", 0, 1, 2, -1]
    weights, rows = rng.choices(entries, k=4), [rng.choices(entries, k=2) for _ in range(2)]
    assert check(reduce(Representation([weights], rows)).certificate()).status == "proved"


def test_cases_have_no_export(certificates, tmp_path):
    with pytest.raises(Undecided, match="no exports"):
        check(certificates["signs"], export=tmp_path / "proof.py")
