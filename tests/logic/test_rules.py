"""Each law of the kernel's rules, beside a near miss that it must not prove."""

import pytest

from ands_symbolic.logic.deduction import deduction, problem
from ands_symbolic.logic.identities import identity
from ands_symbolic.logic.reading import build, expression, formula, reference, variables
from ands_symbolic.logic.status import Status
from ands_symbolic.logic.terms import (
    Malformed,
    Quantified,
    Variable,
    free,
    instance,
    match,
    opened,
    substitute,
)

PTP = "transpose(matrix(P)) @ matrix(P)"
MOVING = "forall(s, xi(s) == {})"


def by_algebra(claim, *premises):
    try:
        return identity(formula(claim), list(map(formula, premises))).status == Status.ALL_SIZES
    except Malformed:
        return False


@pytest.mark.parametrize(
    ("law", "near_miss", "premises"),
    [
        ("x - x == 0 and y == y", "x - x == 0 and y == 0", []),
        ("stack(x, eta - eta) == stack(x, 0 * eta)", "stack(x, eta) == stack(x, -eta)", []),
        ("2 * x + y == x + y + x", "2 * x + y == x + y", []),
        ("transpose(D @ D1) == transpose(D1) @ transpose(D)", "D @ D1 == D1 @ D", []),
        ("transpose(transpose(D)) == D", "transpose(D) == D", []),
        (f"{PTP} @ eta == eta", "transpose(D) @ D @ x == x", []),
        (f"{PTP} @ eta == eta", "transpose(matrix(P)) @ matrix(P1) @ eta == eta", []),
        (f"{PTP} @ eta == eta", "transpose(Whh(W)) @ Whh(W) @ eta == eta", []),
        ("tanh(matrix(P) @ eta) == matrix(P) @ tanh(eta)", "tanh(D @ x) == D @ tanh(x)", []),
        (
            "tanh(matrix(P) @ eta + matrix(P) @ eta1) == matrix(P) @ tanh(eta + eta1)",
            "g(matrix(P) @ eta) == matrix(P) @ g(eta)",
            [],
        ),
        (
            "transpose(matrix(P)) @ (matrix(P) @ eta) == eta",
            "tanh(Whh(lift(V, A)) @ eta) == Whh(lift(V, A)) @ tanh(eta)",
            [],
        ),
        (
            "slope(f) @ (x @ slope(f1)) == (slope(f) @ x) * slope(f1)",
            "slope(f) @ x == slope(f) @ y",
            [],
        ),
        ("iff(x == y, y == x)", "x == y or y == x", []),
        ("iff(x == y, y == x)", "iff(x != y, x == y)", []),
        ("beside(x, y) @ stack(1, 1) == x + y", "beside(x, y) == beside(y, x)", []),
        ("x == x", "Y(x) == 0", ["forall(y, Y(y) == -(-Y(y)))"]),
        ("x == x", "velocity(xi, t) == 0", [MOVING.format("velocity(xi, s)")]),
        ("Y(y) == y", "Y(y) == x", ["forall(x, Y(x + 0) == x)", "forall(x, Y(x) == x)"]),
        ("tanh(0 * x) == 0", "g(0 * x) == 0", []),
        ("tanh(-t) == -tanh(t)", "tanh(t) == 0", []),
        ("tanh(x - y) == -tanh(y - x)", "tanh(x - y) == tanh(y - x)", []),
        ("exp(s + t) == exp(s) * exp(t)", "exp(s * t) == exp(s) * exp(t)", []),
        ("Y(x + y) == Y(y + x)", "Y(x) == Y(y)", []),
        ("w(mu, k) == w(mu, k)", "w(mu, k) == w(mu, l)", []),
        ("y @ (slope(f) @ x) == (slope(f) @ x) * y", "y @ slope(f) @ x == x @ slope(f) @ y", []),
        ("x / 2 + x / 2 == x", "0 * (x / 0) == 0", []),
        ("tau * (x / tau) == x", "t * (x / t) == x", []),
        ("t / t == 1", "s / s == 1", ["t > 0", "s >= 0"]),
        ("0 * t == 0", "0 * (1 / t) == 0", ["t > 0", "t == 0"]),
        ("x + x == 2 * y", "x == 0", ["x == y"]),
        ("t * x == 2 * x", "s * x == 2 * x", ["t == 2"]),
        ("x == x", "x == y", ["2 * x == y"]),
        ("t == t", "t == s", ["2 * t == s"]),
        ("D == D", "D == D1", ["transpose(D) == D1"]),
        ("t == t", "t == 0", [f"t * ({PTP}) == 0"]),
        ("x == x", "x == 0", ["x != 0"]),
        ("x == x", "x == 0", ["not x == 0"]),
        ("iff(x == y, y - x == 0)", "iff(x == y, x + y == 0)", []),
        ("iff(x == y, x - y == 0)", "iff(x == y, t == s)", []),
        ("iff(x == y, x - y == 0)", "iff(x == y, x != y)", []),
        ("implies(x == y, Y(x) == Y(y))", "implies(x == y, Y(x) == Y(b))", []),
        ("Y(y) == y", "Y1(y) == y", ["forall(x, Y(x) == x)"]),
        ("Y(y) == Y(y)", "Y(y) == y", ["forall(x, Y(x) != x)"]),
        ("term(S, k, x) == 0", "term(S, k, y) == 0", ["forall(l, term(S, l, x) == 0)"]),
        ("w(op1(mu, k), k) == 0", "w(op1(mu, k), l) == 0", ["forall(j, w(op1(mu, j), j) == 0)"]),
        ("w(mu, k + 1) == 0", "w(mu, k - 1) == 0", ["forall(j, w(mu, j + 1) == 0)"]),
        ("w(mu, k) == w(mu, 1)", "w(mu, k) == w(mu, 2)", ["w(mu, k) == w(mu, 1)"]),
        ("bias(op1(mu, 1)) == bias(nu)", "bias(op1(mu, 2)) == bias(nu)", ["op1(mu, 1) == nu"]),
        ("velocity(xi, t) == y", "velocity(xi, t) == x + y", [MOVING.format("x + s * y")]),
        ("velocity(xi, t) == x / 2", "velocity(xi, t) == x", [MOVING.format("s * x / 2")]),
        (
            "velocity(xi, t) == 2 * velocity(xi1, 2 * t)",
            "velocity(xi, t) == velocity(xi1, 2 * t)",
            [MOVING.format("xi1(2 * s)")],
        ),
        (
            "xi(t) == psi(t * x)(t)",
            "velocity(xi, t) == velocity(psi(t * x), t)",
            [MOVING.format("psi(s * x)(s)")],
        ),
        ("xi(t) == x / t", "velocity(xi, t) == 0", [MOVING.format("x / s"), "t > 0"]),
        ("xi(t) == g(t * x)", "velocity(xi, t) == g(x)", [MOVING.format("g(s * x)")]),
    ],
)
def test_algebra(law, near_miss, premises):
    assert by_algebra(law, *premises)
    assert not by_algebra(near_miss, *premises)


@pytest.mark.parametrize("outside", ["matrix(P)", "matrix(P1)"])
def test_tanh_passes_only_a_permutation_that_all_terms_share(outside):
    mixed = "tanh(matrix(P) @ eta + matrix(P1) @ eta1)"
    assert not by_algebra(f"{mixed} == {outside} @ tanh(eta + eta1)")


@pytest.mark.parametrize(
    ("law", "near_miss"),
    [
        ("forall(k in upto(d), 1 <= k <= d)", "forall(k in upto(d), k < d)"),
        ("forall(k, k * k >= k)", "forall(t, t * t >= t)"),
        ("1 / 2 + 1 / 2 == 1", "1 / 2 == 0"),
        ("forall(k, t, implies(t == -k, t + k == 0))", "forall(t, implies(t == -1, t == 1))"),
        ("forall(t, (t if t > 0 else 0) >= 0)", "forall(t, (0 if t > 0 else t) >= 0)"),
        ("forall(k, t, implies(t == k + 1, t > k))", "forall(k, t, implies(t == k + 1, t == -k))"),
        ("exists(k in upto(1), k == 1)", "exists(k in upto(0), k == 1)"),
        ("forall(t, x, t * x == t * x)", "forall(t, x, t * x == x)"),
        ("forall(x, exists(y, y == x))", "exists(x, y, x != y)"),
        ("forall(x, x + 0 == x + 0)", "forall(eta, exists(eta1, eta1 != eta))"),
    ],
)
def test_deduction(law, near_miss):
    assert deduction(formula(law), [], 50_000).status == Status.ALL_SIZES
    assert deduction(formula(near_miss), [], 50_000).status == Status.REJECTED


def test_a_problem_uses_no_name_that_smt_lib_reserves():
    assert "|@" not in problem(formula("D @ x == x"), [])


def test_z3_giving_up_is_not_an_answer():
    assert deduction(formula("forall(k, k * k >= k)"), [], 1).status == Status.UNDECIDED


@pytest.mark.parametrize(
    "source",
    [
        "x + p", "mu + mu", "-mu", "x * x", "k * mu", "mu * k", "x / y", "mu / t", "D @ eta",
        "mu @ mu", "x < y", "k < mu", "x == p", "x == 1", "x == k", "True == True", "g(D)", "g(mu)",
        "transpose(mu)", "stack(x, D)", "stack(mu, mu)", "beside(x, eta)", "beside(mu, mu)",
        "x if k else y", "x if True else p", "not k", "k and True", "iff(True)", "implies(True)",
        "implies(k, True)", "forall(x, x)", "forall(True)", "forall(x, x, True)", "k % 2", "+k",
        "k is l", "x in upto(d)", "k in upto(t)", "size(mu)", "size(S, S)", "w(mu)", "w(k, mu)",
        "tau(1)", "exp(t=1)", "0.5", "zz", "x ==", "k < l is j",
    ],
)  # fmt: skip
def test_what_breaks_the_sorts_or_the_syntax_is_refused(source):
    with pytest.raises(Malformed):
        expression(source)


@pytest.mark.parametrize("use", ["it[k]", "it[k=x]", "it[r=t]", "it[zz=1]", "it[k=1) + f(l=2]"])
def test_a_malformed_reference_is_refused(use):
    with pytest.raises(Malformed):
        reference(use)


def test_only_a_leading_variable_takes_a_value():
    for values in ({"l": expression("1")}, {"k": expression("t")}):
        with pytest.raises(Malformed):
            instance(formula("forall(k, exists(l, l > k))"), values)


def test_substitution_leaves_bound_variables_alone_and_captures_nothing():
    k, j = variables("k, j")
    assert substitute(formula("forall(k, k > 0)"), {k: j}) == formula("forall(k, k > 0)")
    once = substitute(formula("exists(k, k > j and l > 0)"), {j: k})
    assert free(once) == set(variables("k, l"))
    renamed = once.variables[0]
    twice = substitute(once, {variables("l")[0]: renamed})
    assert free(twice) == {k, renamed}


def test_renamed_variables_stay_apart():
    k, j, d = variables("k, j, d")
    primed = Variable("k'", k.sort)
    pair = Quantified("exists", (k, primed), build("<", build("+", k, j), build("+", primed, d)))
    renamed = substitute(pair, {j: k, d: primed}).variables
    assert len({*renamed, k, primed}) == 4


def test_an_instance_binds_only_the_variables_without_a_value():
    whole = formula("forall(k, l, k < l)")
    assert instance(whole, {"k": expression("1")}) == formula("forall(l, 1 < l)")


def test_a_name_is_opened_once():
    for source in (
        "forall(k, implies(k > 0, forall(k, k > 0)))",
        "implies(k > 0, forall(k, k > 0))",
    ):
        assert opened(formula(source))[2] == formula("forall(k, k > 0)")


def test_a_pattern_matches_only_its_own_sort_and_binds_nothing_under_a_quantifier():
    holes = variables("k")
    assert match(expression("k"), expression("t"), holes) is None
    assert (
        match(expression("k > 0 and True"), expression("l > 0 and True and False"), holes) is None
    )
    bound = formula("k > 0 and exists(l, l > k)")
    assert match(bound, formula("j > 0 and exists(l, l > k)"), holes) is None


def test_the_solver_is_not_told_the_names_of_bound_variables():
    claim = "forall({0}, exists(u, {1}, i, solves_until(u, Z, {1}) and abs(u({1})[i]) > {0}))"
    first, second = (formula(claim.format(*letters)) for letters in ("Bs", "ct"))
    assert problem(formula("False"), [first]) == problem(formula("False"), [second])
    assert deduction(first, [second]).status.holds


@pytest.mark.parametrize(
    ("premise", "goal"),
    [
        ("forall(s, exists(t, s < t))", "exists(t, forall(s, s < t))"),
        ("exists(s, exists(t, s < t))", "exists(s, exists(s, s < s))"),
        ("exists(t, s < t)", "exists(s, s < s)"),
    ],
)
def test_no_bound_variable_captures_another(premise, goal):
    assert not deduction(formula(goal), [formula(premise)]).status.holds
