import pickle
import random

import pytest
import sympy
from flint import ctx
from gmpy2 import mpq
from oracles.identify import CURVED, HIDDEN_ZERO, LATE, TWINS, chain, dense, stored

from ands_symbolic.checker.nds import check
from ands_symbolic.dynamics.nds.ideals import stable_ideal
from ands_symbolic.dynamics.nds.question import nds
from ands_symbolic.exact.symbolic import to_sympy
from ands_symbolic.model.pair import Pair
from ands_symbolic.runtime.errors import BadInput

FOLLOWER = [[0, 0, 1], [0, 0, 0]]


def answer(pair, status, **options):
    verdict = nds(pair, **options)
    assert verdict.status == status, verdict
    if status != "unknown":
        assert ("no dynamical" in check(stored(verdict)).statement) == (status == "refuted")
    return verdict


@pytest.mark.parametrize(
    ("pair", "method"),
    [
        (Pair([[0, 0, 1], [0, 1, 0]], [[0, 1]]), "graph"),
        (Pair([[0, 0, 1], [0, 0, 5]], [[0, 0]]), "graph"),
        (Pair([[0, 0, 1, 0], [0, 0, 2, 0], [1, 1, 1, 1]], [[0, 2], [0, 3]]), "deviations"),
        (Pair(TWINS, [[0, 2], [0, 2]]), "deviations"),
        (Pair([[0, 0, 1, 1], [0, 0, 2, 2], [0, 0, 1, 3]], [[0, 2], [0, 2]]), "graph"),
        (Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], [[0, 2, 1]]), "member"),
        (Pair([[1, 2, 0], [3, 4, 5]], h=["x1^3"]), "unused"),
        (Pair([[1, 2, 0], [3, 4, 5]], h=["sqrt(x1^2)"]), "unused"),
        (Pair([[1, 2]], h=[]), "unused"),
        (Pair(TWINS, h=["exp(x1)", "exp(x1)"], activation="logistic"), "deviations"),
        (Pair(TWINS, h=["1/(x1^2 + x1 + 1)"] * 2), "deviations"),
        (Pair(TWINS, h=["log(2 + tanh(x1)) + sqrt(1 + x1^2)"] * 2), "deviations"),
        (Pair(TWINS, [[0, "sqrt(2) + sqrt(3)"], [0, "sqrt(5 + 2*sqrt(6))"]]), "deviations"),
        (Pair([[0, 0, 1], [HIDDEN_ZERO, 0, 2]], [[0, 2]]), "member"),
        (Pair([[0, 0, 1, -1], [HIDDEN_ZERO, 1, 0, 0], [0, 1, 0, 0]], h=[1, 1]), "deviations"),
        # σ(-u) = 1 - σ(u) lets opposite logistic units cancel too.
        (
            Pair(
                [[0, 0, 1, 1], [1, 0, 0, 0], [-1, 0, 0, 0]],
                h=["2*x1", "-2*x1"],
                activation="logistic",
            ),
            "deviations",
        ),
        # x1 decays at rate 1 and u3 at rate 2, so u3 stays x1², and drives x2.
        (Pair([[0] * 4, [0, 0, 0, 1], [0] * 4], h=["x1^2"], tau=[1, 1, "1/2"]), "graph"),
        # u3 - 2 u2 stays 0, and is all that reaches x through L.
        (
            Pair(
                [[0] * 4, [0, 1, 0, 0], [0, 2, 0, 0]],
                h=[0, 0],
                L=[[-1, 2, -1], [0, -1, 0], [0, 0, -1]],
            ),
            "deviations",
        ),
        (CURVED, "ideal"),
        (
            Pair([[0, "a", "w", "-w"], ["b", 0, 0, 0], ["b", 0, 0, 0]], h=["c*x1"] * 2, tau="T"),
            "deviations",
        ),
        (Pair([[0, 0, 1], ["a", 0, "b"]], [[0, 2]], assume="a = 0, b - 2 = a"), "member"),
        (Pair(TWINS, h=["1/(a + x1^2)"] * 2, assume="a > 0"), "deviations"),
        (dense(2, 3), "member"),
    ],
)
def test_pairs_that_are_dynamical_systems(pair, method):
    assert answer(pair, "proved").method == method


@pytest.mark.parametrize(
    ("pair", "order"),
    [
        (LATE, 2),
        (Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1]), 1),
        (Pair([[0, 0, 1], ["1e-200", 0, 2]], [[0, 2]]), 1),
        (Pair([[0, 0, 1], ["tanh(201) - tanh(200)", 0, 2]], [[0, 2]]), 1),
        (Pair([[0, 0, 1, -1], [1, 0, 0, 0], ["1 + 1e-200", 0, 0, 0]], [[0, 2], [0, 2]]), 1),
        (Pair([[0, 0, 1, 1], [0, 0, 2, 2], ["10^9 + 1", 0, 3, 3]], [[0, 2], ["10^9", 3]]), 1),
        (Pair(FOLLOWER, h=["sqrt(x1^2)"]), 1),
        (Pair(FOLLOWER, h=["log(1 + x1^2)/(2 + tanh(x1)) + pi*exp(x1)"], activation="logistic"), 1),
        (Pair([[0, 0, 0], [1, 0, 0]], h=[0], L=[[-1, 1], [0, -1]]), 1),
        (Pair(CURVED.network.rows, h=[0, "atanh(1/2) + 1e-200"], tau="inf"), 1),
        *((chain(r), r) for r in (1, 2, 3, 7, 20, 50)),
    ],
)
def test_pairs_that_are_not(pair, order):
    assert answer(pair, "refuted").witness.order == order


@pytest.mark.parametrize(
    "assume", [(), "a < -500", "0.311 < a < 0.312", "a^2 = 2", "a = 3*b, b < 0"]
)
def test_a_refutation_gives_admissible_values(assume):
    pair = Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]], assume=assume)
    assert nds(pair.subs(dict(answer(pair, "refuted").witness.values))).status == "refuted"


def test_special_values_of_parameters_are_not_passed_over():
    # Refuted although a = 0 makes it a member; and never refuted where only a = 0 is allowed.
    assert dict(answer(Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]]), "refuted").witness.values)["a"]
    answer(Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]], assume="a = 0"), "proved")
    # A proof uses only the equations that are assumed outright.
    implied = answer(Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]], assume="a^2 <= 0"), "unknown")
    assert implied.reason.startswith("no proof was found")


@pytest.mark.parametrize(
    "h", ["1/x1", "log(x1)", "sqrt(x1)", "x1/x1", "1/(x1^2 - 2)", "sqrt(x1)^2"]
)
def test_an_h_that_is_undefined_somewhere_is_refused(h):
    with pytest.raises(BadInput, match="h is not defined at x = "):
        nds(Pair(TWINS, h=[h, h]))


def test_assumptions_that_nothing_meets_are_named_as_the_obstacle():
    pair = Pair([[0, 0, 1], ["a", 0, 0]], h=[0], assume="a > 0, a < 0")
    assert "meet the assumptions" in answer(pair, "unknown").reason


@pytest.mark.parametrize("h", ["1/(exp(x1) - x1)", "sqrt(1 + log(1 + x1^2))"])
def test_smoothness_that_needs_a_fact_about_exp_or_log(h):
    answer(Pair(TWINS, h=[h, h]), "proved")


def test_a_derivative_that_is_found_without_rounding_is_certified():
    pair = Pair([[0, 0, 1], [1, 0, 0]], h=[0], activation="logistic")
    assert answer(pair, "refuted").witness.derivative.ball() == -0.25


@pytest.mark.parametrize("h", ["sqrt(x1^2)", "1/(a + x1^2)"])
def test_an_h_that_may_not_be_smooth_is_never_proved(h):
    assert "needs h smooth" in answer(Pair(TWINS, h=[h, h]), "unknown").reason


def test_past_the_time_limit_the_answer_is_unknown():
    assert "time limit" in answer(chain(60), "unknown", timeout=1e-9).reason


def test_a_verdict_pickles_and_leaves_flint_as_it_was():
    before = ctx.prec, ctx.cap
    for pair in (LATE, CURVED):
        verdict = nds(pair)
        assert pickle.loads(pickle.dumps(verdict)).to_json() == verdict.to_json()
    assert (ctx.prec, ctx.cap) == before


def sympy_derivatives(pair, x, count):
    """The Lie derivatives of G at (x, h(x)), by SymPy's differentiation, to 40 digits."""
    u, field = list(pair.network.x), pair.vector_field()
    h = [to_sympy(f) for f in pair.h]
    h = [f.subs({s: u[int(s.name[1:]) - 1] for s in f.free_symbols}) for f in h]
    visible = field[: pair.n, :]
    G = visible.xreplace(dict(zip(u[pair.n :], h, strict=True))) - visible
    start = [sympy.Float(to_sympy(c).evalf(60), 60) for c in (*x, *pair.h_at(x))]
    for _ in range(count):
        G = G.jacobian(u) * field
        yield G.xreplace(dict(zip(u, start, strict=True)))


def small_pair(chance):
    entries = [0, 0, 0, 0, 1, -1]
    W = [[chance.choice(entries) for _ in range(4)] for _ in range(3)]
    if chance.random() < 0.5:
        side = chance.choice([1, -1])
        W[0][2:], W[2] = [1, -side], [side * c for c in W[1]]
    h = chance.choices(["0", "x1", "-x1", "x1^2", "1"], k=2)
    return Pair(W, h=h, activation=chance.choice(["tanh", "tanh", "logistic"]))


def test_verdicts_agree_with_symbolic_lie_derivatives():
    chance, seen = random.Random(1), []
    for _ in range(40):
        pair = small_pair(chance)
        verdict = nds(pair)
        check(stored(verdict))
        seen.append(verdict.status)
        if w := verdict.witness:
            *lower, last = sympy_derivatives(pair, w._point, w.order)
            assert abs(last[0] / float(w.derivative) - 1) < 1e-12
            assert stable_ideal(pair) is None
        else:
            lower = list(sympy_derivatives(pair, [mpq(3, 7)], 2))
        assert all(abs(G[0]) < 1e-40 for G in lower)
    assert "unknown" not in seen
    assert seen.count("proved") > 8 and seen.count("refuted") > 8


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_an_irreducible_pair_is_an_nds_only_inside_the_manifold(activation):
    member = Pair.lift(dense(2, 3, activation=activation))
    assert answer(member, "proved").method == "member"
    for i in range(2, 5):
        for j in range(6):
            rows = [list(row) for row in member.network.rows]
            rows[i][j] += mpq(1, 10**200)
            answer(Pair(rows, member.a, activation=activation), "refuted")
