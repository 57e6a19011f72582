"""Smooth systems: read, compiled, stored, and refused by the exact algebra."""

import pickle

import numpy as np
import pytest
import sympy
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.command import ands
from scipy.special import expit

import ands_symbolic
from ands_symbolic import BadInput, Representation, SmoothSystem, from_mlp, load, loads, save
from ands_symbolic.fields.of_model import field_of
from ands_symbolic.formats.matrices import from_json, to_json
from ands_symbolic.model.fingerprint import fingerprint
from ands_symbolic.numerics.arrays import BallArray, arithmetic

FUNCTIONS = ["sin", "cos", "tanh", "sigmoid", "atan", "softplus", "silu", "gelu_tanh"]
FORMS = ["({}) + ({})", "({}) - ({})", "-({})*({})", "({})/(2 + ({})^2)", "({})*sqrt(3 + ({})^2)"]
expressions = st.recursive(
    st.sampled_from(["x", "E", "0.5", "1e-7", "pi"]),
    lambda inner: (
        st.builds(str.format, st.sampled_from(FORMS), inner, inner)
        | st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(expressions)
def test_every_arithmetic_agrees_with_sympy_and_the_text_reads_back(side):
    model = loads(f"x' = {side}; E' = x*E")
    assert fingerprint(from_json(to_json(model))) == fingerprint(model)
    point, X = [0.25, -0.5], model.vector_field()
    at = dict(zip(model.x, point, strict=True))
    values, slopes = (np.array(sympy.N(m.subs(at)), float) for m in (X, X.jacobian(model.x)))
    field, balls = field_of(model), list(map(arb, point))
    assert field.floats(0, point) == pytest.approx(values[:, 0])
    assert list(map(float, field.values(balls, 64))) == pytest.approx(values[:, 0])
    with arithmetic():
        cells = field.cells.jacobian(BallArray.exact(np.array([point]))).mid[0]
    exact = np.array(field.jacobian(balls, 64).tolist(), float)
    for found in (field.floats.jacobian(0, point), exact, cells):
        assert found == pytest.approx(slopes, abs=1e-10)
    box = [arb(x, 0.3) for x in point]
    for relaxation in field.relaxations(box):
        for corner in ([0, -0.25], [0.5, -0.75], point):
            enclosures = relaxation.enclosure(list(map(arb, corner))).entries()
            true = field.values(list(map(arb, corner)), 100)
            assert all(map(arb.overlaps, enclosures, true))


def test_layers_stay_matrices():
    rng = np.random.default_rng(0)
    A, a, B, b, C, c = (rng.normal(size=s) for s in [(8, 2), 8, (8, 8), 8, (2, 8), 2])
    program = field_of(from_mlp(A, a, B, b, C, c)).program
    assert [(layer.function, layer.size) for layer in program.layers] == [("tanh", 8)] * 2
    x, silu = np.array([0.3, -1]), from_mlp(A, a, B, b, C, c, activation="silu", tau=2)
    h = (A @ x + a) * expit(A @ x + a)
    expected = C @ ((B @ h + b) * expit(B @ h + b)) + c - x / 2
    assert field_of(silu).floats(0, x) == pytest.approx(expected)


@pytest.mark.parametrize("ending", [".ands", ".json", ".npz"])
def test_it_is_stored_whole(ending, tmp_path):
    model = loads(
        "input u\nassume k > 0\nb = a*x; a = sin(x); x' = b/k + u(t)*t; readout z = x^2 + a"
    )
    save(model, path := tmp_path / f"m{ending}")
    for copy in (load(path), pickle.loads(pickle.dumps(model))):
        assert (copy, copy.assumptions, copy.parameters) == (model, model.assumptions, ("k", "u"))
    assert fingerprint(model) in ands("show", path).out
    assert r"\frac{dx}{dt}" in model.latex()


def test_the_new_functions_are_still_names():
    mu = loads("parameter sin, gelu, input, readout\nx' = -sin*x + gelu*tanh(x) + input + readout")
    assert isinstance(mu, Representation)
    assert isinstance(loads("silu(u) = tanh(u)\nx' = silu(x)"), Representation)
    assert loads("parameter t\nx' = sin(t*x)").parameters == ("t",)


@pytest.mark.parametrize(
    "question", ["minimal", "reduce", "canonical", "identify", "nds", "member"]
)
def test_the_exact_algebra_refuses_it(question):
    model = loads("x' = -x + sin(x)")
    assert isinstance(model, SmoothSystem)
    with pytest.raises(BadInput, match="column 11: sin of a state is outside the family"):
        getattr(ands_symbolic, question)(model)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t*x' = -x", "no time constant"),
        ("x' = z; readout z = x", "nothing else may use"),
        ("x' = sin(t); assume t > 0", "assume only of parameters"),
        ("x1' = sin(x_1)", "spell them alike"),
    ],
)
def test_doubtful_text_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        loads(text)
