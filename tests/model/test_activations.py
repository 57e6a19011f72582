"""Each activation against mpmath, and made-up ones against every question: no verdict is false."""

import ast
import pickle
import re
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb
from gmpy2 import mpq
from scipy.integrate import solve_ivp

import ands_symbolic as ands
from ands_symbolic import Pair, Representation, Undecided
from ands_symbolic.exact.balls import enclose, precision
from ands_symbolic.exact.functions import tanh
from ands_symbolic.exact.opaque import OPAQUE
from ands_symbolic.exact.real import ONE
from ands_symbolic.model.activations import (
    ACTIVATIONS,
    BY_FUNCTION,
    TANH,
    Activation,
    TanhForm,
    register,
)

SHIPPED = list(ACTIVATIONS.values())
U = sympy.Symbol("u", real=True)


def made_up(name, formula, ball, **facts):
    """An activation from its formula in SymPy, and in Arb's balls and series."""

    def on_floats(expression):
        return staticmethod(np.vectorize(sympy.lambdify(U, expression), otypes=[float]))

    members = {
        "name": name,
        "function": name,
        "latex": name,
        "narrow_ball": staticmethod(ball),
        "series": staticmethod(ball),
        "floats": on_floats(formula),
        "float_slopes": on_floats(formula.diff(U)),
        "sympy": staticmethod(lambda u: formula.subs(U, u)),
    }
    return type(name, (Activation,), members | facts)()


MADE_UP = [
    # Odd, but wave(x + 1) + wave(x - 1) = 2 cos(1) wave(x), and wave(x + pi) = -wave(x).
    made_up("wave", sympy.sin(U), lambda u: u.sin(), reflection=0, range=(-ONE, ONE)),
    # Odd and unbounded, and all its units are dependent.
    made_up("straight", U, lambda u: u, reflection=0, is_increasing=True),
    made_up("lopsided", sympy.atan(U + 1), lambda u: (u + 1).atan(), is_increasing=True),
    made_up("raised", 1 + sympy.atan(U), lambda u: 1 + u.atan(), reflection=2),
    made_up(
        "stretched",
        3 + 2 * sympy.tanh(U / 3),
        lambda u: 3 + 2 * (u / 3).tanh(),
        series=staticmethod(lambda u: 3 + 2 * TANH.series(u / 3)),
        exact=staticmethod(lambda u: 3 + 2 * tanh(u / 3)),
        in_tanh=TanhForm(mpq(3), mpq(2), mpq(1, 3)),
        range=(mpq(1), mpq(5)),
        reflection=6,
        is_increasing=True,
        independence="the stretched lemma",
    ),
]
NAMES = [g.name for g in MADE_UP]


@pytest.fixture(autouse=True)
def registered():
    for g in MADE_UP:
        register(g)
    yield
    for name in NAMES:
        del ACTIVATIONS[name], BY_FUNCTION[name], OPAQUE[name]


def status(answer):
    """The status, once the certificate of a decided answer has passed."""
    if answer.status != "unknown":
        checked = ands.check(answer.certificate())
        assert checked.status == "proved", checked
    return answer.status


def holds(ball, value):
    return ball.is_finite() and ball.overlaps(arb(str(sympy.N(value, 40)), 1e-35))


@pytest.mark.parametrize("g", SHIPPED, ids=repr)
@pytest.mark.parametrize("u", [-30, -1.5, 0, 0.25, 7])
def test_all_forms_of_an_activation_are_one_function(g, u):
    point, formula = sympy.Rational(u), g.sympy(U)
    wanted = [formula.diff(U, k).subs(U, point) / sympy.factorial(k) for k in range(5)]
    assert g.floats(np.array([u]))[0] == pytest.approx(float(wanted[0]), abs=1e-15)
    assert g.float_slopes(np.array([u]))[0] == pytest.approx(float(wanted[1]), abs=1e-15)
    with precision(80):
        assert all(map(holds, g.taylor(arb(u), 4), wanted))
        assert holds(enclose(g.exact(mpq(u))), wanted[0])
        assert g.ball(arb(u)).rad() < 1e-20 and g.slope_ball(arb(u)).rad() < 1e-20
        assert enclose(g.range[0]) < g.ball(arb(u) / 8) < enclose(g.range[1])
        assert (g.ball(arb(u)) + g.ball(arb(-u))).contains(g.reflection)
        for radius in (1e-9, 0.5, 40, 1e30):
            for wide in (arb(u, radius), arb(u + radius / 2, radius)):
                assert holds(g.ball(wide), wanted[0]) and holds(g.slope_ball(wide), wanted[1])
                assert g.ball(wide).rad() < 2 and g.slope_ball(wide).rad() < 1
    assert not g.ball(arb.nan()).is_finite() and not g.slope_ball(arb.nan()).is_finite()
    assert pickle.loads(pickle.dumps(g.exact(mpq(u)))) == g.exact(mpq(u))


def name_comparisons(source):
    """The lines that compare an activation's name with a text, or look one up by a text."""
    names = {name for g in SHIPPED for name in (g.name, g.function)}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare | ast.Match):
            is_match = isinstance(node, ast.Match)
            parts = [node.subject, *(case.pattern for case in node.cases)] if is_match else [node]
            texts = {x.value for p in parts for x in ast.walk(p) if isinstance(x, ast.Constant)}
            # tanh is also a kind of atom, and a word of formulas, in their trees and in print.
            about_formulas = re.search(r"\b(kind|op|head|text)\b", ast.unparse(parts[0]))
            if texts & names and not about_formulas:
                yield node.lineno


def test_only_activations_and_readers_compare_names():
    assert list(name_comparisons('a = 1\nb = 1 if mu.activation == "tanh" else 2')) == [2]
    assert list(name_comparisons('match g.name:\n case "logistic": pass')) == [1]
    package = Path(ands.__file__).parent
    found = [
        f"{path.relative_to(package)}:{line}"
        for path in package.rglob("*.py")
        if not {"activations", "formats"} & set(path.relative_to(package).parts)
        for line in name_comparisons(path.read_text(encoding="utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("other", ["tanh", "logistic", "raised"])
def test_a_new_activation_is_not_taken_for_another(name, other):
    mu, nu = (Representation([[0, 1, 2]], [[1, 3]], activation=g) for g in (name, other))
    assert status(ands.equivalent(mu, nu)) == ("proved" if name == other else "refuted")
    assert ands.loads(str(mu)) == mu
    if name != "stretched":
        with pytest.raises(Undecided, match=name):
            mu.with_tanh()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("x' = wave(x + pi) + wave(x)", "x' = 0*wave(x)"),
        ("x' = straight(2x)", "x' = 2 straight(x)"),
        ("x' = straight(a*x)", "x' = a*straight(x)"),
        ("x' = straight(x)", "x' = x + tanh(2x) + tanh(-2x)"),
        ("x' = lopsided(x - 1) + 1", "x' = raised(x)"),
        ("x' = lopsided(x) + lopsided(-x - 2)", "x' = 0"),
    ],
)
def test_fields_that_are_equal_by_an_unstated_identity_are_left_open(first, second):
    answer = ands.equivalent(ands.loads(first), ands.loads(second), timeout=10)
    assert answer.status == "unknown" and answer.holds_when is None


@pytest.mark.parametrize(
    "text",
    ["x' = wave(x + pi)", "x' = straight(2x)", "x' = straight(2x) + a*x", "x' = lopsided(-x)"],
)
def test_minimality_is_never_claimed_without_a_theorem(text):
    mu = ands.loads(text)
    assert ands.minimal(mu).status == ands.reduce(mu).status == "unknown"
    for question in (ands.canonical, ands.minimal_models):
        with pytest.raises(Undecided):
            question(mu)


def test_dependent_units_are_never_proved_independent():
    for name, functions in [
        ("wave", ["x", "x + 1", "x + 2"]),
        ("wave", ["x", "x + a", "x + a + 1"]),
        ("straight", ["x", "2x"]),
        ("lopsided", ["x", "-x - 2"]),
    ]:
        assert ands.independent(functions, activation=name, assume="a > 0").status == "unknown"
    assert ands.independent(["x", "-x"], activation="lopsided").status != "refuted"


def test_observations_are_not_judged_without_a_theorem():
    # wave(x + pi) = -wave(x), so these two points determine the A-NDS, though dim V is 2 of 3.
    answer = ands.identify(ands.loads("x' = wave(x + pi)"), at=[[0], [1]], suggest=True)
    assert answer.status == "unknown" and "Lemma 4.3 is about tanh" in answer.reason
    assert answer.weights_determined is False  # two values cannot fix three weights


def test_a_unit_is_flipped_only_by_its_own_rule():
    mu = ands.loads("x' = lopsided(2x) + lopsided(-2x)")
    assert ands.equivalent(mu, ands.loads("x' = 0")).status != "proved"
    assert ands.minimal(mu).status == ands.reduce(mu).status == "unknown"
    for flipping in (ands.orbit, ands.Symmetry.theta(2, 1), lambda m: ands.disguise(m, dead=9)):
        with pytest.raises(Undecided, match="no rule"):
            flipping(mu)
    for name, constant in [("raised", 2), ("stretched", 6), ("wave", 0)]:
        mu = ands.loads(f"x' = {name}(2x) + {name}(-2x)")
        assert status(ands.equivalent(mu, ands.loads(f"x' = {constant}"))) == "proved"
        assert status(ands.equivalent(mu, ands.loads("x' = 1"))) == "refuted"
        for twin in (*ands.orbit(mu), ands.disguise(mu, seed=1, rational=False)):
            assert ands.to_numpy(twin)(0, [0.3]) == pytest.approx([constant])
            assert status(ands.equivalent(mu, twin)) == "proved"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.counted_time(0.001)
def test_pairs_get_no_false_verdict(name):
    lifted = Pair.lift(Representation([[0, 1, 2]], [[1, 3]], activation=name))
    assert status(ands.member(lifted)) == status(ands.nds(lifted)) == "proved"
    assert status(ands.affine_maps(lifted, 1)) == "proved"
    broken = Pair([[0, 0, 1], [0, 0, 2]], [[1, 2]], activation=name)
    assert status(ands.member(broken)) == "refuted"
    # d = u - h(x) has d' = -d - 1, whatever g is.
    assert status(ands.nds(broken, timeout=5)) == "refuted"


def test_any_form_in_tanh_gets_the_theorems():
    mu = Representation([[0, 1, 2]], [[1, 3]], activation="stretched")
    assert status(ands.equivalent(mu, mu.with_tanh())) == status(ands.minimal(mu)) == "proved"
    assert ands.to_numpy(mu.with_tanh())(0, [0.3]) == pytest.approx(ands.to_numpy(mu)(0, [0.3]))
    assert status(ands.identify(mu, [["1/2"]])) == "proved"
    assert status(ands.identify(mu, at=[[1]])) == "refuted"


def numerical(question, *args, **options):
    """The answer, or None if it is unknown or refused as undecided."""
    try:
        answer = question(*args, timeout=5, **options)
    except Undecided:
        return None
    return None if getattr(answer, "status", "") == "unknown" else answer


@pytest.mark.parametrize("name", NAMES)
def test_numerical_questions_get_no_false_verdict(name):
    mu = ands.loads(f"x' = -x + 3 {name}(x)")
    field = sympy.lambdify(mu.x[0], mu.vector_field()[0], "mpmath")
    grid = [mpmath.mpf(k) / 7 + 0.01 for k in range(-210, 210)]
    crossings = sum(field(x) * field(x + mpmath.mpf(1) / 7) < 0 for x in grid)
    end = mpmath.odefun(lambda t, x: field(x), 0, 1)(1)
    found = numerical(ands.equilibria, mu)
    assert found is None or len(found.to_json()["equilibria"]) == crossings
    moved = numerical(ands.flow, mu, [1], 1)
    assert moved is None or float(moved.state[0]) == pytest.approx(float(end))
    assert (found is not None and moved is not None) or name != "stretched"
    for other in ("tanh", "sigmoid"):
        nu = ands.loads(f"x' = -x + 3 {other}(x)")
        near = numerical(ands.within, mu, nu, box="-2:2", error="1/100")
        assert near is None or near.status == "refuted"
    smaller = numerical(ands.compress, pair_of_units(name), box="-1:1", error="1/10")
    if smaller is not None:
        points = np.linspace(-1, 1, 41)[None]
        old, new = (ands.to_numpy(m)(0, points) for m in (pair_of_units(name), smaller.model))
        assert np.abs(old - new).max() <= 0.1


def pair_of_units(name):
    return ands.loads(f"x' = -x + {name}(2x) + {name}(2.01x)")


@pytest.mark.parametrize("name", NAMES)
def test_a_cycle_is_never_that_of_another_activation(name):
    mu = Representation([[0, 2, -1], [0, 1, 2]], activation=name)
    found = numerical(ands.cycle, mu, [1, 0])
    if found is not None:
        start, period = list(map(float, found.point)), float(found.period)
        end = solve_ivp(ands.to_numpy(mu), (0, period), start, rtol=1e-10, atol=1e-12).y[:, -1]
        assert end == pytest.approx(start, abs=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_a_fit_is_of_the_activation_that_it_names(name, tmp_path):
    mu = ands.loads(f"x' = -x + {name}(x)/2 - 1")
    field, times = ands.to_numpy(mu), np.linspace(0, 4, 200)
    [path] = solve_ivp(field, (0, 4), [-2], t_eval=times, rtol=1e-10, atol=1e-12).y
    data = tmp_path / "data.csv"
    np.savetxt(data, np.column_stack([times, path]), delimiter=",", header="t,x", comments="")
    fitted = numerical(ands.learn, data, hidden=0, activation=name)
    assert (fitted is not None) == (name == "stretched")
    near = numerical(ands.approximate, mu, box="-1:1", time="1/4", error="1/10")
    for answer in (fitted, near):
        if answer is not None:
            assert ands.to_numpy(answer.model)(0, [-0.7]) == pytest.approx(
                field(0, [-0.7]), abs=0.3
            )


@pytest.mark.parametrize("name", NAMES)
def test_a_network_is_never_said_to_cross_itself(name):
    mu = Representation([[0, 2, -1, 1], [0, 1, 2, 0]], [[1, 1, 1]], activation=name)
    answer = numerical(ands.crossing, Pair.lift(mu), [1, 0], time=2)
    assert answer is None or answer.status == "refuted"


def test_an_answer_cites_the_theorem_that_its_activation_names():
    mu = Representation([[0, 0, 1]], [[1, 2]], activation="stretched")
    for answer in (ands.minimal(mu), ands.reduce(mu)):
        cited = ("Corollary 4.5, by the stretched lemma",)
        assert answer.rests_on == ands.check(answer.certificate()).rests_on == cited
