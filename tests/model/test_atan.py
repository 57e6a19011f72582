"""atan: what needs only oddness or a point is answered, and what needs Lemma 4.3 is not."""

import json

import numpy as np
import pytest
import sympy

import ands_symbolic as ands
from ands_symbolic import BadInput, Representation, loads

MODEL = "x' = -x + 2*atan(x) + atan(3*x + 1)"
LACKING = "we have none for atan"


def checked(answer):
    assert ands.check(answer.certificate()).status == "proved"
    return answer.status


@pytest.mark.parametrize("ending", ["ands", "json"])
@pytest.mark.parametrize(
    "text",
    [
        MODEL,
        "x' = -x + 0*atan(x)",
        "x' = -x + atan(2)*tanh(x) + atan(a)",
        "parameter atan\nx' = -x + atan*atan(x)",
        "atan' = -atan + atan(atan)",
    ],
)
def test_a_model_is_saved_and_read_back(tmp_path, text, ending):
    ands.save(loads(text), tmp_path / f"model.{ending}")
    assert ands.load(tmp_path / f"model.{ending}") == loads(text)


def test_a_model_is_shown():
    mu, x = loads(MODEL), sympy.Symbol("x")
    assert (mu.activation, str(mu), mu.parameters) == ("atan", MODEL, ())
    with pytest.warns(UserWarning, match="nothing uses it"):  # an error, were arctan a parameter
        assert loads("unused = 1\nx' = -x + 2 arctan(x) + arctan(3x + 1)") == mu
    assert r"\arctan\left(3 x + 1\right)" in mu.latex()
    assert mu.vector_field()[0] == -x + 2 * sympy.atan(x) + sympy.atan(3 * x + 1)
    assert Representation([[sympy.atan(2), 1]]).Wv[0] == sympy.atan(2)


@pytest.mark.parametrize("text", ["x' = -x + atan*tanh(x)", "assume atan > 0\nx' = -x + atan"])
def test_atan_is_still_a_name_where_it_has_no_bracket(text):
    assert loads(text).parameters == ("atan",)
    assert loads(text).activation == "tanh"


def test_a_files_own_atan_stays_its_own():
    own = "atan(u) = 2 tanh(u)\n"
    assert loads(own + "x' = -x + atan(x)") == loads("x' = -x + 2 tanh(x)")
    for rest in ("x' = atan(x) + arctan(x)", "assume atan(a) > 1\nx' = a*atan(x)"):
        with pytest.raises(BadInput):
            loads(own + rest)


@pytest.mark.parametrize(
    "text",
    [
        "x' = atan(x) + tanh(x)",
        "x' = atan(atan(x))",
        "x' = atan(x)*(1 + exp(-x))",
        "x' = atan x",
        "x' = -x + atanx",
    ],
)
def test_what_is_no_network_is_refused(text):
    with pytest.raises(BadInput):
        ands.minimal(loads(text))


def test_equilibria_are_found_and_drawn():
    mu = loads("x' = -x + 2 atan(x)")
    answer = ands.equilibria(mu)
    assert answer.status == "proved"
    found = sorted(float(one["point"][0]["mid"]) for one in answer.to_json()["equilibria"])
    assert found == pytest.approx([-2.3311224, 0, 2.3311224], abs=1e-7)
    curves = [line.get_xydata() for line in ands.plot(mu).axes[0].lines]
    field = max(curves, key=len)
    assert field[:, 1] == pytest.approx(2 * np.arctan(field[:, 0]) - field[:, 0])


def test_oddness_and_points_decide():
    mu = loads(MODEL)
    assert checked(ands.equivalent(mu, ands.disguise(mu, rational=False))) == "proved"
    assert checked(ands.equivalent(mu, loads(MODEL.replace("3*", "4*")))) == "refuted"
    assert checked(ands.equivalent(mu, loads(MODEL.replace("atan", "sigmoid")))) == "refuted"
    cancelling = loads("x' = -x + atan(2x) + atan(-2x)")
    assert checked(ands.equivalent(cancelling, loads("x' = -x"))) == "proved"
    assert checked(ands.minimal(cancelling)) == "refuted"
    assert checked(ands.reduce(cancelling)) == "proved"
    assert checked(ands.independent(["x + 1", "-x - 1"], activation="atan")) == "refuted"
    assert checked(ands.independent(["x + 1", "2x", "3"], activation="atan")) == "refuted"
    assert checked(ands.independent(["x + 1", "2x"], activation="atan")) == "proved"


def test_parameters_are_refuted_at_values_but_no_exact_set_is_claimed():
    mu = loads("x' = -x + atan(a*x + 5) + atan(7x + 5)")
    for answer in (
        ands.equivalent(mu, loads(MODEL)),
        ands.equivalent(mu, loads("x' = tanh(x)")),
        ands.minimal(mu),
        ands.independent(["a*x + 5", "7x + 5"], activation="atan"),
    ):
        assert checked(answer) == "refuted"
        assert answer.holds_when is None and LACKING in answer.unfinished
    signed = loads("assume a^2 = 1\nx' = a*atan(a*x)")
    assert ands.equivalent(signed, loads("x' = atan(x)")).status == "proved"


def test_what_needs_a_theorem_is_unknown():
    mu = loads(MODEL)
    for answer in (
        ands.minimal(mu),
        ands.reduce(mu),
        ands.independent([f"x + {k}" for k in range(70)], activation="atan"),
        ands.independent(["x", "x + a"], activation="atan", assume="a > 0"),
        # Equal, since atan(1/2) + atan(1/3) = pi/4.
        ands.equivalent(
            loads("x' = atan(1/2) + atan(1/3) + atan(x)"), loads("x' = pi/4 + atan(x)")
        ),
    ):
        assert answer.status == "unknown" and LACKING in answer.reason
        assert not answer.rests_on


def test_the_checker_refuses_lemma_4_3_for_atan():
    mu = loads(MODEL.replace("atan", "tanh"))
    certificates = [
        ands.minimal(mu).certificate(),
        ands.reduce(mu).certificate(),
        ands.independent(["x", "2x"]).certificate() | {"points": None},
    ]
    for certificate in certificates:
        assert ands.check(certificate).status == "proved"
        forged = json.dumps(certificate).replace('"activation": "tanh"', '"activation": "atan"')
        answer = ands.check(json.loads(forged))
        assert answer.status == "refuted" and LACKING in answer.reason


HIDDEN_ZERO = "atan(1/2) + atan(1/3) - atan(1)"


@pytest.mark.parametrize("question", [ands.minimal, ands.reduce])
@pytest.mark.parametrize(
    ("Wv", "A"),
    [
        ([[0, 0, HIDDEN_ZERO]], [[0, 2]]),
        ([[0, 0, 1]], [[0, HIDDEN_ZERO]]),
        ([[0, 0, 1]], [[HIDDEN_ZERO, 1]]),
        ([[0, 0, 1, 1]], [[0, "atan(1)"], [0, "pi/4"]]),
    ],
)
def test_a_tanh_model_that_is_reducible_by_an_identity_of_atan_is_unknown(question, Wv, A):
    answer = question(Representation(Wv, A))
    assert answer.status == "unknown" and "cannot tell" in answer.reason


def test_canonical_forms_are_unequal_only_where_that_is_proved():
    def form(weight):
        return ands.canonical(Representation([[0, weight]]))

    assert form("atan(a)") == form("-atan(-a)")
    assert form("atan(a)") != form("atan(2*a)")
    with pytest.raises(ands.Undecided):  # equal, by the formula for half an angle
        _ = form("atan(a)") == form("2*atan(a/(1 + sqrt(1 + a^2)))")
