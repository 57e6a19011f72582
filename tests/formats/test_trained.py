from types import SimpleNamespace

import numpy as np
import pytest
from oracles.command import EXAMPLES
from scipy.integrate import solve_ivp
from scipy.special import expit, ndtr

from ands_symbolic import (
    BadInput,
    Representation,
    from_ctrnn,
    from_low_rank,
    from_mlp,
    from_torch,
    load,
    loads,
    to_numpy,
)

rng = np.random.default_rng(0)
W1, b1, W2, b2, M, x = (rng.normal(size=s) for s in [(4, 2), 4, (2, 4), 2, (2, 2), 2])


def field(model, point=x):
    return pytest.approx(to_numpy(model)(0, point), abs=1e-12)


@pytest.mark.parametrize(("activation", "g"), [("tanh", np.tanh), ("logistic", expit)])
def test_mlp(activation, g):
    mu = from_mlp(W1, b1, W2, b2, layout="out_in", activation=activation, tau=2)
    assert field(mu) == -x / 2 + W2 @ g(W1 @ x + b1) + b2
    assert mu == from_mlp(W1.T, b1, W2.T, b2, layout="in_out", activation=activation, tau=2)
    assert mu.a[0][:2] == (b1[0], W1[0, 0])


def layer(kind, *inner, **attributes):
    """What from_torch sees of a PyTorch module: its class name, its layers and its weights."""
    return type(kind, (), {"__getitem__": lambda _, k: inner[k], **attributes})()


def linear(weight, bias=None):
    return layer("Linear", weight=weight, bias=bias)


def test_sequential():
    first, last, tanh = linear(W1, b1), linear(W2, b2), layer("Tanh")
    assert from_torch(layer("Sequential", first, tanh, last)) == from_mlp(
        W1, b1, W2, b2, layout="out_in"
    )
    dropout = layer("Dropout", training=False)
    nested = layer("Sequential", linear(M, b2), layer("Sequential", first, tanh), dropout, last)
    assert field(from_torch(nested)) == W2 @ np.tanh(W1 @ (M @ x + b2) + b1) + b2
    hopfield = from_torch(layer("Sequential", layer("Sigmoid"), linear(M)), tau=1)
    assert (hopfield.r, field(hopfield)) == (0, -x + M @ expit(x))
    assert field(from_torch(layer("Sequential", linear(M, b2), tanh))) == np.tanh(M @ x + b2)


@pytest.mark.parametrize(
    ("activation", "g"),
    [
        (layer("Tanh"), np.tanh),
        (layer("SiLU"), lambda u: u * expit(u)),
        (layer("GELU", approximate="none"), lambda u: u * ndtr(u)),
        (
            layer("GELU", approximate="tanh"),
            lambda u: u * expit(np.sqrt(8 / np.pi) * (u + 0.044715 * u**3)),
        ),
        (layer("Softplus", beta=2, threshold=20), lambda u: np.logaddexp(0, 2 * u) / 2),
        (layer("Mish"), lambda u: u * np.tanh(np.logaddexp(0, u))),
    ],
)
def test_deep_sequential(activation, g):
    network = layer("Sequential", linear(W1, b1), activation, linear(W2, b2), activation)
    assert field(from_torch(network, tau=2)) == g(W2 @ g(W1 @ x + b1) + b2) - x / 2


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([linear(W1), layer("ReLU"), linear(W2)], "layer 1 is ReLU"),
        ([linear(M), layer("Softplus", beta=1, threshold=2)], "jumps at its threshold"),
        ([linear(M), layer("Softplus", beta="a", threshold=20)], "no plain number"),
        ([layer("Linear"), layer("Tanh")], "has no weight"),
        ([linear(M), layer("GELU", approximate="sigmoid")], "approximate"),
        ([linear(W1), layer("Dropout", training=True)], "eval"),
        ([linear(W1), layer("Tanh")], "2 inputs to 4 outputs"),
        ([linear(W1), linear(W1), layer("Tanh")], "layer 1 takes 2 inputs, but gets 4"),
        ([layer("Linear", forward=lambda _, x: x), layer("Tanh")], "not PyTorch's own"),
        ([layer("Linear", _forward_pre_hooks={0: print}), layer("Tanh")], "layer 0 has a hook"),
        ([linear(M)], "needs a Tanh"),
    ],
)
def test_other_sequentials_are_refused(layers, message):
    with pytest.raises(BadInput, match=message):
        from_torch(layer("Sequential", *layers))


def test_a_layout_that_the_weights_show():
    expected = from_mlp(W1, b1, W2, b2, layout="out_in")
    assert from_mlp(W1, b1, W2, b2) == from_mlp(W1.T, b1, W2.T, b2) == expected
    for arguments in ((M, b2, M, b2), (W1, None, W2, b2)):
        with pytest.raises(BadInput, match="fit both ways; layout must be"):
            from_mlp(*arguments)


class Variable:
    """What a weight of Keras' offers."""

    __module__ = "keras.src.backend"

    def __init__(self, values):
        self.values, self.name = values, "kernel" if values.ndim == 2 else "bias"

    def __array__(self, dtype=None, copy=None):
        return self.values


def test_keras_variables():
    assert field(from_mlp(*map(Variable, (M, b2, M, b1[:2])))) == np.tanh(x @ M + b2) @ M + b1[:2]


@pytest.mark.parametrize(
    ("tensor", "message"),
    [
        (SimpleNamespace(detach=None, is_meta=True), "is a meta tensor"),
        (SimpleNamespace(detach=None, layout="torch.sparse_csr"), "is sparse"),
    ],
)
def test_tensors_without_a_table_of_values(tensor, message):
    with pytest.raises(BadInput, match=f"W1 {message}"):
        from_mlp(tensor, None, M, None, layout="out_in")
    with pytest.raises(BadInput, match=f"L {message}"):
        Representation(np.zeros((2, 3)), L=tensor)


def test_ctrnn():
    taus, gains = np.array([1, 2.5]), np.array([1, 3.0])
    for biases in (b2, 0):
        mu = from_ctrnn(M, layout="in_out", taus=taus, biases=biases, gains=gains, inputs=b1[:2])
        assert field(mu) == (-x + expit(gains * (x + biases)) @ M + b1[:2]) / taus
    W = [[5.422, -0.018, 2.75], [-0.24, 4.59, 1.21], [0.535, -2.25, 3.885]]
    beer = from_ctrnn(W, layout="out_in", taus=[1, 2.5, 1], biases=[-4.108, -2.787, -1.114])
    assert beer == load(EXAMPLES / "beer_chaotic.ands")


def test_low_rank_follows_the_whole_network():
    mu = from_low_rank(W1, W2.T, scale="1/4", tau=3, inputs=b1, biases=0.5).subs({"u1": 2})
    basis, point = np.column_stack([W1, b1]), [*x, 0.7]
    state = basis @ point
    whole = (-state + W1 @ W2 @ np.tanh(state + 0.5) / 4 + 2 * b1) / 3
    assert basis @ to_numpy(mu)(0, point) == pytest.approx(whole)
    with pytest.raises(BadInput, match="to biases"):
        from_low_rank(W1, W2.T, scale=1, inputs=0.5)
    assert from_low_rank(b1, b1, scale=1).n == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: from_mlp(W1, b1, W2, b2, layout="rows"), "layout must be"),
        (lambda: from_mlp(W1, b1, W2.T, b2, layout="out_in"), "a field needs"),
        (lambda: from_mlp(W1, b1, W2, b2, layout="in_out"), "b1 has 4 entries"),
        (lambda: from_mlp(W1, b1, W2, b2, layout="out_in", activation="relu"), "relu"),
        (lambda: from_mlp(W1 * np.nan, b1, W2, b2, layout="out_in"), "W1, row 1, entry 1"),
        (lambda: from_torch(layer("ODEFunc")), "not ODEFunc"),
        (lambda: from_torch({"0.weight": W1}), "load_state_dict"),
        (lambda: from_ctrnn(W1, layout="out_in"), "square"),
        (lambda: from_ctrnn(M, layout="out_in", taus="inf"), "finite"),
        (lambda: from_low_rank(W1, W2, scale=1), "one row for each neuron"),
        (lambda: from_low_rank(W1, W1, scale=1, tau=[1, 2]), "one number"),
        (lambda: to_numpy(loads("x' = a")), "--set a"),
        (lambda: to_numpy(loads("x' = 1e400")), "too large"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(BadInput, match=message):
        call()


def test_solve_ivp():
    f = to_numpy(load(EXAMPLES / "beer_chaotic.ands"))
    options = {"rtol": 1e-9, "atol": 1e-9, "vectorized": True}
    solution = solve_ivp(f, (0, 10), [1, 2, 1], "Radau", jac=f.jacobian, **options)
    assert solution.y[0, -1] == pytest.approx(3.101641669218691609, abs=1e-7)


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_jacobian(activation):
    f = to_numpy(from_mlp(W1, b1, W2, b2, layout="out_in", activation=activation, tau=[1, 2]))
    step = 1e-6 * np.eye(2)
    differences = (f(0, x[:, None] + step) - f(0, x[:, None] - step)) / 2e-6
    assert f.jacobian(0, x) == pytest.approx(differences, abs=1e-8)


def test_floats_survive_cancellation():
    gap = to_numpy(loads("x' = tanh(201) - tanh(200)")).bias[0]
    assert gap == pytest.approx(3.311959154e-174, rel=1e-9, abs=0)
    assert to_numpy(loads("x' = tanh(2) - 2*tanh(1)/(1 + tanh(1)^2)")).bias[0] == 0
