"""The margin of falsify, the shapes of networks, the estimates in floats, and shrinking."""

import pytest
from hypothesis import given, settings, target
from hypothesis import strategies as st

from ands_symbolic import BadInput, Representation, equilibria, falsify, flow, minimal
from ands_symbolic.search.screening import rough_equilibria, rough_flow
from ands_symbolic.search.shrinking import plainest
from ands_symbolic.search.strategies import networks

WIDE = st.tuples(st.integers(0, 10_000), st.integers(0, 10_000))


def distance(point):
    return abs(point[0] - 7_321) + abs(point[1] - 1_234) - 20


def test_a_margin_leads_to_a_rare_witness_and_spares_the_predicate():
    asked = []

    def predicate(point):
        asked.append(point)
        return distance(point) > 0

    found = falsify(predicate, WIDE, margin=distance, shrinks=0, tries=200)
    assert found.status == "refuted"
    assert all(distance(point) <= 0 for point in asked)
    assert falsify(predicate, WIDE, tries=200).status == "unknown"


def test_a_predicate_may_call_target_itself():
    def predicate(point):
        target(-distance(point))
        return distance(point) > 0

    assert falsify(predicate, WIDE, shrinks=0, tries=200).status == "refuted"


def test_a_wrong_margin_refutes_nothing():
    assert falsify(lambda _: True, WIDE, margin=lambda _: -1.0, tries=20).status == "unknown"


@pytest.mark.parametrize("margin", [3, lambda _: "near", lambda _: True])
def test_a_margin_is_a_function_with_numbers_for_values(margin):
    with pytest.raises(BadInput, match="margin must"):
        falsify(lambda _: True, WIDE, margin=margin)


def test_five_equilibria_are_found_with_one_hidden_unit_without_a_margin():
    found = falsify(lambda mu: len(equilibria(mu).equilibria) <= 3, networks(1, 1), shrinks=0)
    assert len(equilibria(found.witness).equilibria) == 5


def test_networks_have_their_sizes_and_come_in_every_shape():
    drawn = []
    falsify(lambda mu: drawn.append(mu) or True, networks(2, (1, 2)), tries=150)
    assert {(mu.n, mu.r) for mu in drawn} == {(2, 1), (2, 2)}
    assert {minimal(mu).status for mu in drawn} == {"proved", "refuted"}
    assert any(abs(mu.a[0][1]) > 20 for mu in drawn)
    assert any(mu.w[1][1] == mu.w[2][0] != 0 for mu in drawn)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(networks(activation=("tanh", "logistic")))
@pytest.mark.counted_time(0.0001)
def test_estimates_agree_with_proofs(mu):
    exact = flow(mu, [1] * mu.n, "1/8", digits=8).enclosures
    assert rough_flow(mu, [1] * mu.n, 1 / 8) == pytest.approx(list(map(float, exact)), abs=1e-3)
    found = equilibria(mu, digits=3, timeout=0.5)
    if found.status == "proved":
        assert rough_equilibria(mu).count <= len(found.equilibria)


def test_shrinking_keeps_the_failure_and_ends_at_plain_weights():
    mu = Representation([["1/7", "163/4", "-31/2"]], [["1/64", "17/2"]])
    shrunk = plainest(mu, lambda nu: rough_equilibria(nu).count == 5)
    assert len(equilibria(shrunk).equilibria) == 5
    assert all(x.denominator == 1 and abs(x) < 10 for row in shrunk.w + shrunk.a for x in row)


def test_a_degenerate_equilibrium_is_estimated_as_one():
    assert rough_equilibria(Representation([[0, 3, 1]], [[0, -2]])).count == 3
