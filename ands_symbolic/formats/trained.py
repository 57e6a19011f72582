"""Networks in other conventions, as A-NDSs. A float in an array is its exact binary value."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

from ..exact.linear import matrix_product
from ..exact.reading import Matrix, Reader, Vector
from ..exact.real import ONE, ZERO, Scalar
from ..exact.tensors import plain_array
from ..model.leak import diagonal, read_linear_part
from ..model.representation import Representation, numbered
from ..runtime.errors import BadInput
from .torch_layers import ACTIVATIONS, layers_of

Layout: TypeAlias = Literal["out_in", "in_out"]


_LAYOUTS = (
    'layout must be "out_in" (a row for each output, as in PyTorch) '
    'or "in_out" (a row for each input, as in Keras)'
)


def from_mlp(
    W1: Any,
    b1: Any,
    W2: Any,
    b2: Any,
    *,
    layout: Layout | None = None,
    activation: str = "tanh",
    tau: Any = "inf",
) -> Representation:
    """The field x' = -x/tau + W2 g(W1 x + b1) + b2; by default it has no leak.

    ``layout`` is ``"out_in"`` if each row of a matrix feeds one output (PyTorch), and ``"in_out"``
    if each column does (Keras, Flax, scikit-learn). It may be left out for Keras' own variables,
    or if the shapes of W1 and b1 show it. A bias may be None.

    >>> print(from_mlp([[2], [3]], [1, 0], [[5, -1]], None, layout="out_in"))
    x1' = 5*tanh(2*x1 + 1) - tanh(3*x1)
    """
    reader = Reader()
    layout = _evident_layout(reader, W1, b1) if layout is None else layout
    first, second = _weights(reader, W1, "W1", layout), _weights(reader, W2, "W2", layout)
    r, n = len(first), len(first[0])
    if (len(second), len(second[0])) != (n, r):
        raise BadInput(
            f"with layout={layout!r}, W1 takes {n} inputs to {r} units and W2 takes "
            f"{len(second[0])} units to {len(second)} outputs; a field needs {r} and {n} there"
        )
    inner, outer = _each(reader, b1, r, "b1"), _each(reader, b2, n, "b2")
    Wv = [(b, *[ZERO] * n, *row) for b, row in zip(outer, second, strict=True)]
    return _model(reader, Wv, _with_bias(inner, first), tau, activation)


def from_torch(network: Any, *, tau: Any = "inf") -> Representation:
    """The field x' = -x/tau + network(x) of a ``torch.nn.Sequential``; by default without a leak.

    It has ``Linear`` layers around one ``Tanh`` or ``Sigmoid``. A module that might compute
    anything but the field of its weights is refused.
    """
    reader, activation = Reader(), None
    maps: list[Matrix | None] = [None]  # before and after the activation, bias first
    for place, kind, layer in layers_of(network):
        if kind == "Linear":
            rows = _weights(reader, layer.weight, f"{place}, weight", "out_in")
            biases = _each(reader, layer.bias, len(rows), f"{place}, bias")
            maps[-1] = _composed(_with_bias(biases, rows), maps[-1], place)
        elif activation is None:
            activation = ACTIVATIONS[kind]
            maps.append(None)
        else:
            raise BadInput(f"{place} is a second nonlinear layer ({kind}); an A-NDS has one")
    if activation is None or not any(maps):
        raise BadInput("the network needs a Tanh or Sigmoid layer, and a Linear layer")
    inner, outer = maps
    n = len(inner[0]) - 1 if inner else len(outer or ())
    r = len(inner) if inner else n
    outer = outer or _with_bias((ZERO,) * r, diagonal([ONE] * r) if r == n else ((),) * r)
    if (len(outer), len(outer[0])) != (n, r + 1):
        raise BadInput(f"the network takes {n} inputs to {len(outer)} outputs; a field needs {n}")
    Wv = [(row[0], *[ZERO] * n, *row[1:]) for row in outer] if inner else outer
    return _model(reader, Wv, inner, tau, activation)


def from_ctrnn(
    weights: Any,
    *,
    layout: Layout,
    taus: Any = 1,
    biases: Any = 0,
    gains: Any = 1,
    inputs: Any = 0,
    activation: str = "logistic",
) -> Representation:
    """Beer's CTRNN, τ_i y_i' = -y_i + Σ_j w_(j→i) σ(g_j (y_j + θ_j)) + I_i.

    ``layout`` is ``"out_in"`` if ``weights[i][j]`` leads from j to i, and ``"in_out"`` if from i to
    j, as in Beer's own code. The other arguments are one number, or one for each neuron.

    >>> print(from_ctrnn([[6]], layout="out_in", taus=2, biases=-3, inputs=1))
    y1' = -1/2*y1 + 3*sigmoid(y1 - 3) + 1/2
    """
    reader = Reader()
    rows = _weights(reader, weights, "weights", layout)
    n = len(rows)
    if len(rows[0]) != n:
        raise BadInput("weights must be square, with one row and one column for each neuron")
    linear, rates = _time_scales(reader, n, taus)
    theta, gain = _each(reader, biases, n, "biases"), _each(reader, gains, n, "gains")
    drive = _each(reader, inputs, n, "inputs")
    hidden = [j for j in range(n) if theta[j] or gain[j] != 1]
    Wv = [
        [
            rate * c,
            *(ZERO if theta[j] or gain[j] != 1 else rate * row[j] for j in range(n)),
            *(rate * row[j] for j in hidden),
        ]
        for rate, c, row in zip(rates, drive, rows, strict=True)
    ]
    arguments = _with_bias(tuple(g * b for g, b in zip(gain, theta, strict=True)), diagonal(gain))
    return _model(reader, Wv, [arguments[j] for j in hidden], None, activation, linear, "y")


def from_low_rank(
    m: Any,
    n: Any,
    *,
    scale: Any,
    tau: Any = 1,
    inputs: Any = 0,
    biases: Any = 0,
    activation: str = "tanh",
) -> Representation:
    """The RNN τ x' = -x + scale · m nᵀ g(x + biases) + inputs, on its subspace x = m κ + inputs.

    ``m`` and ``n`` have one row for each of the N neurons, and one column for each rank. Papers
    differ on whether ``scale`` is 1 or 1/N, so it has no default. The states are κ1, κ2, ...

    >>> print(from_low_rank([[1], [2]], [[4], [6]], scale="1/2"))
    κ1' = -κ1 + 2*tanh(κ1) + 3*tanh(2*κ1)
    """
    reader = Reader()
    left, right = (
        _weights(reader, _as_columns(plain_array(x, place)), place, "out_in")
        for x, place in ((m, "m"), (n, "n"))
    )
    size, rank = len(left), len(left[0])
    if (len(right), len(right[0])) != (size, rank) or rank > size:
        raise BadInput(
            f"m is {size} × {rank} and n is {len(right)} × {len(right[0])}; give both with one row "
            "for each neuron and one column for each rank"
        )
    if not isinstance(tau, str) and getattr(tau, "ndim", isinstance(tau, list | tuple)):
        raise BadInput("tau must be one number: only then is the subspace invariant")
    linear, rates = _time_scales(reader, rank, tau)
    factor = rates[0] * reader.scalar(plain_array(scale, "scale"), "scale")
    shifts = _each(reader, inputs, size, "inputs"), _each(reader, biases, size, "biases")
    A = _with_bias(tuple(c + b for c, b in zip(*shifts, strict=True)), left)
    Wv = [[ZERO] * (1 + rank) + [factor * x for x in row] for row in zip(*right, strict=True)]
    return _model(reader, Wv, A, None, activation, linear, "κ")


def _model(
    reader: Reader,
    Wv: Any,
    A: Any,
    tau: Any,
    activation: str,
    linear: Matrix | None = None,
    letter: str | None = None,
) -> Representation:
    states = numbered(letter, len(Wv)) if letter else None
    mu = Representation(
        Wv,
        A,
        plain_array(tau, "tau"),
        L=linear,
        activation=activation,
        states=states,
        assume=reader.domain,
    )
    return mu.replace(symbols={**mu.symbols, **reader.symbols})


def _as_columns(array: Any) -> Any:
    return array[:, None] if getattr(array, "ndim", None) == 1 else array


def _evident_layout(reader: Reader, W1: Any, b1: Any) -> Layout:
    """The one that the first layer allows, if it allows only one."""
    if type(W1).__module__.startswith("keras.") and getattr(W1, "name", None) == "kernel":
        return "in_out"
    rows, biases = _weights(reader, W1, "W1", "out_in"), plain_array(b1, "b1")
    if len(rows) != len(rows[0]) and hasattr(biases, "__len__") and not isinstance(biases, str):
        return "out_in" if len(biases) == len(rows) else "in_out"
    raise BadInput(f"these weights fit both ways; {_LAYOUTS}")


def _weights(reader: Reader, value: Any, place: str, layout: str) -> Matrix:
    """The matrix with one row for each output."""
    if layout not in ("out_in", "in_out"):
        raise BadInput(f"{_LAYOUTS}, not {layout!r:.40}")
    rows = reader.matrix(value, place)
    if not rows or not rows[0]:
        raise BadInput(f"{place} is empty; give a list of rows")
    return rows if layout == "out_in" else tuple(zip(*rows, strict=True))


def _each(reader: Reader, value: Any, count: int, place: str) -> Vector:
    """A list of this length, or one number for all; None is 0."""
    value = 0 if value is None else plain_array(value, place)
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return (reader.scalar(value, place),) * count
    if len(value) != count:
        raise BadInput(f"{place} has {len(value)} entries; give {count}, or one number for all")
    if getattr(value, "ndim", None) == 1:
        return reader.matrix(value[None], place)[0]
    return reader.vector(value, place)


def _time_scales(reader: Reader, n: int, tau: Any) -> tuple[Matrix, list[Scalar]]:
    """L, and each 1/τ."""
    linear = read_linear_part(reader, n, plain_array(tau, "tau"), None)
    rates = [-row[i] for i, row in enumerate(linear)]
    if not all(rates):
        raise BadInput("tau multiplies the derivative in this convention, so it must be finite")
    return linear, rates


def _with_bias(biases: Vector, rows: Matrix) -> Matrix:
    return tuple((b, *row) for b, row in zip(biases, rows, strict=True))


def _composed(outer: Matrix, inner: Matrix | None, place: str) -> Matrix:
    """One affine map after another, both bias first."""
    if inner is None:
        return outer
    if len(outer[0]) != len(inner) + 1:
        raise BadInput(f"{place} takes {len(outer[0]) - 1} inputs, but gets {len(inner)}")
    constant = (ONE, *[ZERO] * (len(inner[0]) - 1))
    return tuple(map(tuple, matrix_product(outer, (constant, *inner))))
