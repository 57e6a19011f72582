"""Inputs on which SymPy, floats or a careless reading of the thesis go wrong."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import sympy
from oracles.command import EXAMPLES

from ands_symbolic import (
    BadInput,
    Pair,
    Representation,
    Symmetry,
    affine_maps,
    canonical,
    check,
    equivalent,
    independent,
    load,
    loads,
    member,
    minimal,
    minimal_models,
    orbit,
    reduce,
    save,
)
from ands_symbolic.algebra import group
from ands_symbolic.algebra.independence import MOST_EVALUATED


def checked(verdict):
    assert check(verdict.certificate()).status == "proved"
    return verdict


def leaky(terms):
    return loads(f"x' = -x + {terms}")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2*sigmoid(2x) - 1", "tanh(x)"),
        ("tanh(2)", "2*tanh(1)/(1 + tanh(1)^2)"),
        ("tanh(log(2))", "3/5"),
        ("tanh(a*(1-x)) + tanh(a*x - a)", "0"),
        ("sigmoid(1 - x) + sigmoid(-x)", "2 - sigmoid(x - 1) - sigmoid(x)"),
        ("tanh((sqrt(2) + sqrt(3))*x)", "-tanh(-sqrt(5 + 2sqrt(6))*x)"),
    ],
)
def test_equivalent(first, second):
    assert checked(equivalent(leaky(first), leaky(second))).status == "proved"
    assert (
        len(
            {
                canonical(leaky(first).subs({"a": 2}) if "a*" in first else leaky(first)),
                canonical(leaky(second)),
            }
        )
        == 1
    )


def test_a_gap_of_1e_minus_174():
    witness = checked(equivalent(leaky("tanh(201)"), leaky("tanh(200)"))).witness
    assert witness.term == "1"
    assert witness.gap.to_json(10)["mid"] == "3.311959154e-174"


@pytest.mark.parametrize(
    ("first", "second", "term"),
    [
        ("x/1e200", "0", "x"),
        ("tanh(x + 10^9)", "tanh(x + 10^9 + 1)", "tanh(x + 1000000000)"),
        ("tanh(10^9*x + 10^9*sqrt(2))", "1", "tanh(1000000000*x + 1000000000*sqrt(2))"),
        ("tanh(x/1e300)", "0", "tanh(1e-300*x)"),
        ("tanh(2x)", "tanh(2x + 1e-2000)", "tanh(2*x)"),
        ("tanh(10^9)", "1", "1"),
        ("sigmoid(x)", "sigmoid(-x)", "sigmoid(x)"),
    ],
)
def test_near_misses_are_refuted(first, second, term):
    verdict = checked(equivalent(leaky(first), leaky(second)))
    assert (verdict.status, verdict.witness.term) == ("refuted", term)
    gap = verdict.witness.gap
    assert abs(gap.mid) > gap.rad


def test_an_undecidable_bias_is_unknown():
    verdict = equivalent(leaky("2*log(1 + sqrt(2))"), leaky("log(3 + 2*sqrt(2))"))
    assert verdict.status == "unknown"


def test_states_are_matched_by_name_or_else_by_position():
    mu = loads("x' = tanh(y + 1)\ny' = -y")
    for other, status in [
        ("y' = -y\nx' = tanh(y + 1)", "proved"),
        ("y' = tanh(x + 1)\nx' = -x", "refuted"),
        ("p' = tanh(q + 1)\nq' = -q", "proved"),
        ("x' = -x", "refuted"),
    ]:
        assert checked(equivalent(mu, loads(other))).status == status
        assert (canonical(mu) in {canonical(loads(other))}) == (status == "proved")


def test_rows_that_are_opposite_in_disguise_merge():
    mu = Representation([[0, 0, 3, 1]], [[0, "sqrt(2)+sqrt(3)"], [0, "-sqrt(5+2*sqrt(6))"]])
    [violation] = checked(minimal(mu)).violations
    assert (violation.condition, violation.units) == ("D", (1, 2))
    assert checked(reduce(mu)).model == Representation([[0, 0, 2]], [[0, "sqrt(2)+sqrt(3)"]])


@pytest.mark.parametrize("weight", ["sqrt(2) - 2", "tanh(1000) - 1"])
def test_a_negative_weight_is_flipped(weight):
    mu = Representation([[0, 0, weight]], [[1, 2]])
    assert canonical(mu) == Representation([[0, 0, f"-({weight})"]], [[-1, -2]])


def test_decimals_are_exact_and_arrays_are_binary():
    Wv, A = [[0, 0, 0.1, 0.2, -0.3]], [[1, 2]] * 3
    assert reduce(Representation(Wv, A)).model.r == 0
    assert reduce(Representation(np.array(Wv), A)).model.outgoing == ((Fraction(1, 2**55),),)


@pytest.mark.parametrize("ending", ["json", "ands", "npz"])
def test_weights_pass_unchanged(tmp_path, ending):
    mu = Representation([["-9072/12245", "4678.0", "7" * 5000]], [[1, 2]])
    path = tmp_path / f"model.{ending}"
    save(mu, path)
    save(reduce(load(path)).model, path)
    assert load(path).w == mu.w


def test_a_merge_can_leave_a_dead_unit():
    reduction = checked(reduce(Representation([[0, 0, 1, 1]], [[0, 2], [0, -2]])))
    assert (reduction.model.r, [step.number for step in reduction.steps]) == (0, [4, 1])


def test_a_biased_copy_of_a_visible_unit_is_needed():
    assert checked(minimal(leaky("tanh(x+1)"))).status == "proved"
    assert reduce(leaky("tanh(x+1)")).model.r == 1


def test_every_failing_condition_is_named():
    mu = Representation([[0, 0, 0, 1, 1, 1, 1]], [[1, 5], [3, 0], [0, -1], [1, 2], [-1, -2]])
    found = [(v.condition, v.units) for v in checked(minimal(mu)).violations]
    assert found == [("A", (1,)), ("B", (2,)), ("C", (3,)), ("D", (4, 5))]


def test_the_arch_network_misses_by_its_biases():
    verdict = checked(member(load(EXAMPLES / "arch.json")))
    assert verdict.status == "refuted"
    assert {(v.i, v.j): v.required for v in verdict.violations} == {
        (3, 0): Fraction("-7.5649e-11"),
        (4, 0): Fraction("1.34708e-10"),
        (5, 0): Fraction("-6.24925e-12"),
    }


def test_every_a_for_a_given_w():
    one = checked(affine_maps([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], 2))
    assert (one.A, one.free) == (sympy.Matrix([[0, 2, 1]]), 0)
    line = checked(affine_maps([[0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]], 2))
    assert (line.a, line.directions, line.free) == (((0, 0, 0),), ((0, 0, 1),), 1)
    none = checked(affine_maps([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], 2, tau=5))
    assert (none.status, none.A) == ("refuted", None)


def test_the_bias_of_a_follows_tau():
    W = [[1, 3, 1], [5, 6, 2]]
    assert sympy.Matrix([[3 * sympy.Symbol("tau"), 2]]) == checked(affine_maps(W, 1, tau="tau")).A
    assert checked(affine_maps(W, 1, tau="inf")).status == "refuted"
    assert checked(affine_maps([[1, 3, 1], [2, 6, 2]], 1, tau="inf")).directions == ((1, 0),)


@pytest.mark.parametrize("r", range(4))
def test_the_group_agrees_with_sympy(r):
    elements = list(group.elements(r))
    assert len(set(elements)) == group.order(r) == group.permutation_group(r).order()
    for g, h in itertools.product(elements[::5], elements[::3]):
        assert (g * h).to_permutation() == h.to_permutation() * g.to_permutation()


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_orbits_and_stabilisers_agree_with_brute_force(activation):
    units = [(1, (1, 2)), (-1, (-1, -2)), (0, (0, 0)), (2, (1, 2))]
    for chosen in itertools.combinations_with_replacement(units, 3):
        weights, rows = zip(*chosen, strict=True)
        mu = Representation([[1, 1, *weights]], rows, activation=activation)
        found, images = orbit(mu), [g(mu) for g in group.elements(3)]
        listed = [(nu.w, nu.a) for nu in found]
        assert sorted(listed) == sorted({(nu.w, nu.a) for nu in images})
        assert found.size == len(listed)
        assert all(g(mu) == mu for g in found.stabiliser())
        generated = group.permutation_group(3, found.stabiliser()).order()
        assert generated == found.stabiliser_order == images.count(mu)


def test_a_huge_orbit_is_counted_and_listed_lazily():
    mu = Representation([[0, 0] + [1] * 2000], [[k, 2] for k in range(2000)])
    models = minimal_models(mu)
    assert models.size == 2**2000 * sympy.factorial(2000)
    assert [nu.r for nu in itertools.islice(models, 3)] == [2000] * 3
    assert repr(models).startswith("about 3.807e6337")


def test_symmetries_act_on_pairs_as_on_their_representations():
    mu = Representation([[1, 3, -1, 2]], [[1, 2], [-1, 3]], tau=3, activation="logistic")
    for gamma in group.elements(2):
        assert gamma(Pair.lift(mu)) == Pair.lift(gamma(mu))
    with pytest.raises(BadInput, match="acts on 1"):
        Symmetry([1])(mu)


@pytest.mark.parametrize(
    ("functions", "relation"),
    [
        (["x", "2x", "x + 1", "x + y"], None),
        (["x + 1000", "x + 1001", "1000x", "x/1000"], None),
        (["x", "x + 1e-200"], None),
        (["2t + 1", "t"], None),
        ([], None),
        (["x + y", "y + x"], ["0", "1", "-1"]),
        (["x", "1 - 2x", "2x - 1"], ["0", "0", "1", "1"]),
        (["x", "3"], ["-tanh(3)", "0", "1"]),
        (["0"], ["0", "1"]),
        ([[0, "sqrt(2) + sqrt(3)"], [0, "sqrt(5 + 2sqrt(6))"]], ["0", "1", "-1"]),
    ],
)
def test_sussmann(functions, relation):
    verdict = checked(independent(functions))
    assert verdict.to_json()["relation"] == relation
    assert verdict.status == ("refuted" if relation else "proved")
    assert verdict.rests_on == check(verdict.certificate()).rests_on == ()


def test_sussmann_is_cited_only_above_the_stated_size():
    functions = [f"x + {k}/7" for k in range(MOST_EVALUATED + 1)]
    assert checked(independent(functions[1:])).rests_on == ()
    assert check(independent(functions).certificate()).rests_on == ("Lemma 4.3 (Sussmann)",)


def test_opposite_logistic_functions_sum_to_one():
    assert checked(independent(["x", "-x"], activation="logistic")).relation == (-1, 1, 1)


@pytest.mark.parametrize("function", ["x^2", "x*y", "tanh(x)", "x^2/x"])
def test_functions_must_be_affine(function):
    with pytest.raises(BadInput):
        independent([function])
