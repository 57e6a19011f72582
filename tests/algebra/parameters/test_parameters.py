import itertools

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from ands_symbolic import (
    BadInput,
    Pair,
    Representation,
    Undecided,
    affine_maps,
    canonical,
    check,
    equivalent,
    independent,
    loads,
    member,
    minimal,
    orbit,
    reduce,
)


def leaky(terms):
    return loads(f"x' = -x + {terms}")


def cases(verdict):
    return {frozenset(case) for case in verdict.holds_when.to_json()}


def test_the_three_families():
    verdict = equivalent(leaky("w*tanh(a*x + b) + v*tanh(x) + c"), leaky("0"))
    assert verdict.status == "refuted"
    assert check(verdict.certificate()).status == "proved"
    assert cases(verdict) == {
        frozenset({"w = 0", "v = 0", "c = 0"}),
        frozenset({"a = 0", "v = 0", "c = -w*tanh(b)"}),
        frozenset({"a = 1", "b = 0", "c = 0", "w = -v"}),
        frozenset({"a = -1", "b = 0", "c = 0", "w = v"}),
    }
    at = dict(zip(sympy.symbols("a b c v w"), (-1, 0, 0, 2, 2), strict=True))
    assert verdict.holds_when.to_sympy().subs(at) == sympy.true


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a^2 + 1", "0", "never"),
        ("a^2 + b^2 + 1", "0", "never"),
        ("a^2", "2", "a = -sqrt(2); or a = sqrt(2)"),
        ("a^3 - a", "1", "a = root(1, 1, 0, -1, -1)"),
        ("a*b", "1", "a*b = 1"),
        ("tanh(a)", "3/5", "a = log(2)"),
        ("tanh(a)", "1", "never"),
        ("tanh(a)", "tanh(2b)", "b = 1/2*a"),
        ("exp(a)", "0", "never"),
        ("sqrt(a)", "3", "a = 9"),
        ("a^2/a", "0", "never"),
        ("a*tanh(1)", "tanh(2)", "a = tanh(2)/tanh(1)"),
    ],
)
def test_conditions_are_solved(first, second, expected):
    verdict = equivalent(leaky(first), leaky(second))
    assert (verdict.status, str(verdict.holds_when)) == ("refuted", expected)
    assert check(verdict.certificate()).status == "proved"


@pytest.mark.parametrize(
    ("first", "second", "assume", "status"),
    [
        ("tanh(a*x)", "tanh(x)", "a = 1", "proved"),
        ("a*tanh(a*x)", "tanh(x)", "a^2 = 1", "proved"),
        ("tanh(a*x)", "tanh(x)", "a^2 = 1", "refuted"),
        ("sqrt(a^2)", "a", "a > 0", "proved"),
        ("sqrt(a^2)", "a", "a < 100", "refuted"),
        ("a", "b", "a >= b, b >= a", "proved"),
        ("a", "0", "a^2 + b^2 <= 0", "proved"),
        ("a", "0", "0 <= a < 1e-50", "refuted"),
    ],
)
def test_assumptions_narrow_the_question(first, second, assume, status):
    assert equivalent(leaky(first).assuming(assume), leaky(second)).status == status


def test_contradictory_assumptions_prove_nothing():
    with pytest.raises(BadInput, match="no real values"):
        equivalent(leaky("a").assuming("a > 0"), leaky("a").assuming("a < 0"))


def test_minimality_fails_only_at_special_values():
    verdict = minimal(leaky("tanh(a*x + 1) + tanh(2x + 1)"))
    assert (verdict.status, str(verdict.holds_when)) == ("refuted", "a != 0 and a != 2")
    assert check(verdict.certificate()).status == "proved"
    assert minimal(leaky("tanh((a^2 + 3)*x) + exp(a)*tanh(2x)")).status == "proved"
    narrow = minimal(leaky("tanh((a^2 + b^2 - 1)*x + 1)").assuming("a > 1"))
    assert narrow.status == "proved"
    assert any("z3" in source for source in narrow.rests_on)
    assert check(narrow.certificate()).status == "proved"


def test_an_irrational_witness_is_exact():
    verdict = minimal(leaky("(a^3 + a*b^2 + b^3 - 5)*tanh(2x)").assuming("b^2 + a^2 = 7"))
    assert verdict.status == "refuted"
    assert check(verdict.certificate()).status == "proved"


def test_canonical_needs_one_answer_for_all_values():
    mu = leaky("w*tanh(2x)")
    for call in (canonical, orbit):
        with pytest.raises(Undecided, match="parameters"):
            call(mu)
    with pytest.raises(BadInput, match="2 cases"):
        _ = reduce(mu).model
    assert canonical(mu.assuming("w < 0")) == Representation([[0, 0, "-w"]], [[0, -2]])


@pytest.mark.counted_time(0.001)
def test_the_time_limit_keeps_what_was_established():
    def symbolic(letter):
        rows = [[f"{letter}{k}", f"{letter}{letter}{k}"] for k in range(6)]
        return Representation([[0, 0, *(f"w{letter}{k}" for k in range(6))]], rows)

    verdict = equivalent(symbolic("a"), symbolic("b"), timeout=0.3)
    assert (verdict.status, verdict.holds_when) == ("refuted", None)
    assert "time limit" in verdict.unfinished
    assert reduce(symbolic("a"), timeout=0.3).status == "unknown"


ENTRIES = st.sampled_from(
    [0, 0, 1, -1, 2, "a", "-a", "b", "a + b", "a - 1", "a*b", "a^2", "a*b - 1"]
)
GRID = [{"a": a, "b": b} for a, b in itertools.product([0, 1, -1, 2, "1/2"], [0, 1, -1, 2])]
UNITS = st.lists(st.tuples(ENTRIES, ENTRIES, ENTRIES), max_size=2)
ACTIVATIONS = st.sampled_from(["tanh", "logistic"])


def model(bias, visible, units, activation):
    Wv = [[bias, visible, *(w for w, _, _ in units)]]
    return Representation(Wv, [row for _, *row in units], activation=activation)


def at(mu, values):
    return mu.subs({name: values[name] for name in mu.parameters})


def agrees(verdict, decide):
    """The set is right on a grid of special values, and the verdict fits the set."""
    if verdict.holds_when is None:
        assert verdict.status in ("proved", "refuted")
        assert {decide(values).status for values in GRID} == {verdict.status}
        return
    for values in GRID:
        expected = "proved" if verdict.holds_when.contains(values) else "refuted"
        assert decide(values).status == expected
    if verdict.status == "refuted":
        assert not verdict.holds_when.contains(GRID[0] | verdict.values)
        assert check(verdict.certificate()).status == "proved"
    else:
        assert (verdict.status, str(verdict.holds_when)) == ("proved", "always")


@settings(max_examples=60)
@given(ENTRIES, ENTRIES, UNITS, UNITS, ACTIVATIONS)
def test_equivalence_agrees_with_the_decision_at_special_values(bias, visible, left, right, g):
    mu, nu = model(bias, visible, left, g), model(0, 0, right, g)
    agrees(equivalent(mu, nu), lambda values: equivalent(at(mu, values), at(nu, values)))


@given(UNITS, UNITS, ACTIVATIONS)
def test_minimality_and_reduction_agree_at_special_values(units, more, g):
    mu = model(0, 1, units + more[:1], g)
    agrees(minimal(mu), lambda values: minimal(at(mu, values)))
    found = reduce(mu).cases
    for values in GRID:
        fitting = [case for case in found if case.when.contains(values)]
        assert fitting
        for case in fitting:
            reduced = at(case.model, values)
            assert reduced.r == canonical(at(mu, values)).r
            assert canonical(reduced) == canonical(at(mu, values))
            assert case.symmetry is None or reduced == canonical(reduced)


@given(st.lists(st.tuples(ENTRIES, ENTRIES), min_size=1, max_size=3))
def test_independence_agrees_at_special_values(rows):
    def decide(values):
        return independent(at(model(0, 0, [(1, *row) for row in rows], "tanh"), values).a)

    agrees(independent(rows), decide)


@given(st.lists(ENTRIES, min_size=8, max_size=8))
def test_membership_agrees_at_special_values(entries):
    pair = Pair([entries[:3], entries[3:6]], [entries[6:]])
    agrees(member(pair), lambda values: member(at(pair, values)))
    agrees(affine_maps(pair, 1), lambda values: affine_maps(at(pair.network, values), 1))


def test_a_case_outside_a_radicals_domain_is_dropped():
    verdict = equivalent(leaky("sqrt(a*exp(b))*tanh(a*x)"), leaky("tanh(x)"))
    assert str(verdict.holds_when) == "a = 1 and b = 0"


def test_an_assumption_cannot_speak_of_a_state():
    with pytest.raises(BadInput, match="both a state and a parameter"):
        leaky("a").assuming("x > 1")
    with pytest.raises(BadInput, match="names a state"):
        Pair([[0, 0, 1], [0, 0, 2]], [[1, 2]]).assuming("x1 > 1")


def test_no_certificate_is_written_that_check_would_refuse():
    forced = reduce(leaky("a*tanh(2x)").assuming("0 <= a <= 0"))
    for verdict in (forced, affine_maps([[0, "exp(a)", 0], [0, 1, 0]], 1, tau="1 + tanh(b)")):
        assert verdict.status == "proved"
        assert check(verdict.certificate()).status == "proved"
    assert check(affine_maps([[1, 0, 2], ["log(a)", 0, 0]], 1).certificate()).status == "proved"


def test_the_time_limit_holds_without_parameters():
    zero = "tanh(2) - 2tanh(1)/(1 + tanh(1)^2)"
    mu = Representation([[0, 0, 1]], [[0, zero]])
    pair = Pair([[0, 0, 1], [0, zero, 2]], [[0, 2]])
    verdicts = [
        equivalent(mu, leaky("0"), timeout=1e-9),
        minimal(mu, timeout=1e-9),
        reduce(mu, timeout=1e-9),
        member(pair, timeout=1e-9),
        affine_maps(pair, 1, timeout=1e-9),
        independent([[0, zero]], timeout=1e-9),
        check(member(pair).certificate(), timeout=1e-9),
    ]
    assert {(v.status, "time limit" in v.reason) for v in verdicts} == {("unknown", True)}
    for call in (canonical, orbit):
        with pytest.raises(Undecided, match="time limit"):
            call(mu, timeout=1e-9)
    assert minimal(mu).status == "refuted"


def test_a_degree_too_high_for_z3_is_unknown():
    verdict = minimal(leaky("(a^700*b^500 + a*b^1000 + b + 7)*tanh(2x)"))
    assert (verdict.status, "degree" in verdict.reason) == ("unknown", True)
