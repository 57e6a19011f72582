"""How two models are lined up, and what answers and claims say of the models that they speak of."""

import json
import re
from pathlib import Path

import pytest
from oracles.command import EXAMPLES, ands

from ands_symbolic import (
    BadInput,
    Pair,
    Representation,
    affine_maps,
    check,
    equivalent,
    independent,
    load,
    loads,
    member,
    minimal,
    minimal_models,
    nds,
    reduce,
    save,
    within,
)
from ands_symbolic.model.fingerprint import fingerprint

QUESTIONS = {
    "equiv": equivalent,
    "within": lambda mu, nu: within(mu, nu, box="-1:1", error="1/100"),
}
questions = pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)


def network(x, y, *, y_first=False):
    lines = [f"{x}' = -{x} + tanh({y})", f"{y}' = -2*{y}"]
    return loads("\n".join(reversed(lines) if y_first else lines))


@questions
@pytest.mark.parametrize(
    ("ours", "theirs"), [("x1 x2", "x_1 x_2"), ("x y", "X y"), ("θ φ", "theta Phi"), ("x y", "x y")]
)
def test_close_names_are_one_state(ask, ours, theirs):
    mu, (x, y) = network(*ours.split()), theirs.split()
    for nu, status in [(network(x, y, y_first=True), "proved"), (network(y, x), "refuted")]:
        answer = ask(mu, nu)
        assert (answer.status, answer.to_json()["matching"]["by"]) == (status, "name")
        assert "The states are matched by name" in repr(answer)
        assert check(answer.certificate()).status == "proved"


@questions
def test_position_counts_only_if_no_name_is_shared(ask):
    answer = ask(network("x", "y"), network("u", "v"))
    assert answer.status == "proved"
    assert "matched by position (x is u, y is v)" in repr(answer)
    assert "matched by position (x is u, y is v)" in check(answer.certificate()).claim
    assert "matched" not in repr(ask(network("x", "y"), network("x", "y")))
    for ours, theirs in [("x y", "y z"), ("x1 x2", "x0 x_1"), ("v V", "v v_"), ("v V", "v y")]:
        with pytest.raises(BadInput, match="some names in common"):
            ask(network(*ours.split()), network(*theirs.split()))


@questions
def test_a_certificate_cannot_choose_its_matching(ask):
    certificate = ask(network("x", "y"), network("X", "Y")).certificate()
    certificate["matching"]["states"] = [["x", "Y"], ["y", "X"]]
    assert "not matched as it says" in check(certificate).reason


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("x' = a*tanh(x)", "x' = A*tanh(x)", "the parameter a, and the second has A"),
        ("τ*x' = -x", "tau*x' = -x", "the parameter τ, and the second has tau"),
        ("x' = -x + y", "y' = -y + 1", "the parameter y, and the second has the state y"),
    ],
)
def test_a_parameter_that_is_close_to_a_name_of_the_other_model(first, second, cause):
    with pytest.raises(BadInput, match=cause):
        equivalent(loads(first), loads(second))


def test_declared_parameters_stay_apart_across_models(tmp_path):
    both, one = tmp_path / "both.ands", tmp_path / "one.ands"
    both.write_text("parameter a, A\nx' = a*tanh(x) + A")
    one.write_text("x' = a*tanh(x)")
    assert ands("equiv", both, one, "--assume", "A < 1", "--json").json["holds_when"] == [["A = 0"]]


def test_certificates_of_release_0_1_claim_what_they_proved():
    stored = json.loads((Path(__file__).parents[1] / "checker" / "format_1_names.json").read_text())
    claims = {name: check(certificate).claim for name, certificate in stored.items()}
    assert "the same A-NDS, with the states matched by position (x1 is x_2, x2" in claims["swapped"]
    assert "matched by position (x is y, y is z)" in claims["overlapping"]
    assert "matched by position (x is y, y is z)" in claims["bound"]
    assert "different A-NDSs at A = " in claims["parameters"]
    assert claims["bias"] == "[x' = tanh(X) - X] is minimal for all real X."
    assert claims["target"].endswith("x' = (-x + 0*5 + e^(0*x) - 1)/2; e = 2")


def test_every_answer_names_its_parameters():
    mu, pair = loads("x' = -x + tanh(2x) + bias"), Pair([["bias", 0, 0], [0, 0, 0]], [[0, 0]])
    for answer in (
        equivalent(mu, mu),
        equivalent(mu, network("u", "v")),
        minimal(mu),
        reduce(mu),
        minimal_models(mu),
        member(pair),
        affine_maps(pair, 1),
        nds(pair),
        independent(["x + bias"]),
    ):
        assert "\nParameters: bias." in repr(answer)
        assert answer.to_json()["parameters"] == ["bias"]


def test_minimal_speaks_of_one_activation():
    mu, smaller = loads("x' = -x + sigmoid(2x)"), loads("x' = -x + tanh(x)/2 + 1/2")
    assert (equivalent(mu, smaller).status, mu.r, smaller.r) == ("proved", 1, 0)
    assert "no logistic model of this A-NDS has fewer" in minimal(mu).reason
    assert "among logistic models" in repr(reduce(mu))
    for answer in (minimal(mu), reduce(mu)):
        assert "among logistic models" in check(answer.certificate()).claim


def wide(last):
    return Representation([[0, 0, *[1] * 69, last]], [[k, 1] for k in range(1, 71)])


@pytest.mark.parametrize("ending", [".ands", ".json", ".npz"])
def test_a_claim_names_a_long_model_by_the_fingerprint_that_show_prints(ending, tmp_path):
    claims = set()
    for last in ("1/3", "1/3 + 1e-40", "sqrt(2)"):
        save(wide(last), path := tmp_path / f"m{ending}")
        claim = check(minimal(wide(last)).certificate()).claim
        [printed] = re.findall(r"fingerprint (\w+)", claim)
        assert ands("show", path, "--json").json["fingerprint"] == printed
        assert f"Fingerprint: {printed}\n" in ands("show", path).out
        claims.add(claim)
    assert len(claims) == 3


def test_a_fingerprint_sees_all_that_a_model_holds():
    mu = Representation([[0, 0, 1]], [[0, 1]])
    models = [
        mu,
        mu.replace(states=("v",)),
        mu.replace(activation="logistic"),
        Representation([[0, 0, 1]], [[0, 1]], tau=2),
        Representation([[0, 0, 1]], [[1, 0]]),
        Representation([[0, 0, 1, 0]], [[0, 1], [0, 0]]),
        Pair.lift(mu),
        Pair([[0, 0, 1], [0, 0, 1]], h=["x1^2"]),
        load(EXAMPLES / "example12.json"),
    ]
    assert len(set(map(fingerprint, models))) == len(models)


def test_claims_differ_where_the_equations_or_a_list_leave_something_out():
    dead = [Representation([[0, 0, 0]], [[0, slope]]) for slope in (2, 3)]
    long = [[f"x + {k}" for k in (*range(69), last)] for last in (70, 71)]
    for answers in (map(minimal, dead), map(independent, long)):
        assert len({check(answer.certificate()).claim for answer in answers}) == 2
