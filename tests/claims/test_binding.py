"""A quantifier binds what its author meant, and ranges only over what the models allow."""

import pytest

from ands_symbolic import BadInput, decide, loads
from ands_symbolic.papers.reading import read_paper

FREE = loads("x' = -x + a*tanh(b*x)")
MODELS = {"free": FREE, "tied": FREE.assuming("a > b^2"), "line": loads("x' = y - x\ny' = x - y")}


def status(claim):
    return decide(claim, MODELS, timeout=20).status


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("exists(a^2 == 4, minimal(free))", "binds no letter"),
        ("exists(abs(a) < 1, minimal(free))", "binds no letter"),
        ("not forall(2a > 0, minimal(free))", "binds no letter"),
        ("exists(a > 0, b > a, minimal(free))", "say where b is bound"),
    ],
)
def test_a_parameter_is_not_left_for_all_inside_a_quantifier_that_seems_to_bind_it(claim, advice):
    with pytest.raises(BadInput, match=advice):
        status(claim)


def test_a_condition_binds_its_letter_after_another():
    assert status("forall(0 < p < 1, q > p, q > 0)") == "proved"
    assert status("exists(p > 0, q > p, q < 0)") == "refuted"
    assert status("exists(a > 0, b, b > a, minimal(free))") == "proved"


def test_a_value_that_the_model_excludes_is_no_witness():
    never = "b^2 > a and hidden_units(tied) == 1"
    assert status(f"exists(a, forall(b, {never}))") != "proved"
    assert status(f"let(a=0, forall(b, {never}))") != "proved"
    assert status(f"forall(a, exists(b, not ({never})))") != "refuted"
    assert status("exists(a, forall(b, b < 1 and hidden_units(tied) == 1))") == "proved"


def test_an_infinite_count_is_not_below_its_successor():
    assert status("let(k=count(equilibria(line, box=(-1, 1))), k < k + 1)") == "unknown"


@pytest.mark.parametrize("line", ["#equilibria(mu) == 3", "  #{1, 2} == 3", "1 < 2 #(a) > 1"])
def test_a_count_sign_does_not_hide_a_claim(line):
    with pytest.raises(BadInput, match=f"line 3, column {line.index('#') + 1}: .*write count"):
        read_paper(f"```claim\n1 < 2 # count(it)\n{line}\n```")


@pytest.mark.parametrize(
    "claim",
    ["k - k == 0", "0*k == 0", "1/(k + 1) > 0", "exists(a, k < a)", "exists(a, k in {a})"],
)
def test_a_count_that_may_be_infinite_is_no_real_number(claim):
    assert status(f"let(k=count(equilibria(line, box=(-1, 1))), {claim})") == "unknown"


def test_two_numbers_are_not_taken_for_a_point_where_they_may_be_a_box():
    plane = {"mu": loads("x' = -x + 2 tanh(x)\ny' = -y")}
    with pytest.raises(BadInput, match="a point or a box"):
        decide("converges(mu, (-1, 1))", plane)
    assert decide("converges(mu, ((-1, 1), (-1, 1)))", plane).status == "refuted"
