"""Networks in other conventions, as models. A float in an array is its exact binary value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal, TypeAlias

from ..exact.linear import matrix_product
from ..exact.reading import Reader
from ..exact.real import ONE, ZERO, Scalar, parameter, parameters_in
from ..exact.syntax import Node
from ..exact.tensors import plain_array
from ..exact.tokens import SMOOTH_FUNCTIONS, checked_name
from ..exact.trees import named, weighted_sum, written
from ..exact.vectors import Matrix, Vector, transposed
from ..model.activations import BY_FUNCTION, activation_named
from ..model.leak import diagonal, read_linear_part
from ..model.representation import Representation, numbered
from ..model.system import TIME, SmoothSystem
from ..runtime.errors import BadInput
from .stacks import stacked_system
from .torch_layers import formula_of, layers_of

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
    *more: Any,
    layout: Layout | None = None,
    activation: str = "tanh",
    tau: Any = "inf",
) -> Representation | SmoothSystem:
    """The field x' = -x/tau + W2 g(W1 x + b1) + b2; by default it has no leak.

    ``more`` are W3, b3, ... of further layers. ``activation`` may also be ``"softplus"``,
    ``"silu"``, ``"gelu"``, ``"gelu_tanh"`` or ``"sin"``. Either makes a ``SmoothSystem``.

    ``layout`` is ``"out_in"`` if each row of a matrix feeds one output (PyTorch), and ``"in_out"``
    if each column does (Keras, Flax, scikit-learn). It may be left out for Keras' own variables,
    or if the shapes of W1 and b1 show it. A bias may be None.

    >>> print(from_mlp([[2], [3]], [1, 0], [[5, -1]], None, layout="out_in"))
    x1' = 5*tanh(2*x1 + 1) - tanh(3*x1)
    """
    reader = Reader()
    layout = _evident_layout(reader, W1, b1) if layout is None else layout
    if len(more) % 2:
        raise BadInput("each layer needs its weights and then its biases, which may be None")
    given = W1, b1, W2, b2, *more
    weights = [_weights(reader, W, f"W{k}", layout) for k, W in enumerate(given[::2], 1)]
    n = len(weights[0][0])
    for k, (before, rows) in enumerate(pairwise(weights), 1):
        outputs = n if k == len(weights) - 1 else len(rows)
        if (len(rows), len(rows[0])) != (outputs, len(before)):
            raise BadInput(
                f"with layout={layout!r}, W{k} takes {len(before[0])} inputs to {len(before)} "
                f"units and W{k + 1} takes {len(rows[0])} units to {len(rows)} outputs; "
                f"a field needs {len(before)} and {outputs} there"
            )
    maps = [
        _with_bias(_each(reader, b, len(rows), f"b{k}"), rows)
        for k, (rows, b) in enumerate(zip(weights, given[1::2], strict=True), 1)
    ]
    is_smooth = isinstance(activation, str) and activation in SMOOTH_FUNCTIONS
    function = activation if is_smooth else activation_named(activation).function
    return _stack(reader, n, maps, [Node(function, (named("u"),))] * (len(maps) - 1), tau)


def from_torch(network: Any, *, tau: Any = "inf") -> Representation | SmoothSystem:
    """The field x' = -x/tau + network(x) of a ``torch.nn.Sequential``; by default without a leak.

    It has ``Linear`` layers, and ``Tanh``, ``Sigmoid``, ``Softplus``, ``SiLU``, ``GELU`` or
    ``Mish``. With one ``Tanh`` or ``Sigmoid`` alone it is an A-NDS. A module that might compute
    anything but the field of its weights is refused.
    """
    reader, functions = Reader(), list[Node]()
    maps: list[Matrix | None] = [None]  # around the functions, bias first
    widths: list[int] = []  # of the input, and after each Linear
    for place, kind, layer in layers_of(network):
        if kind != "Linear":
            functions.append(formula_of(layer, place, kind))
            maps.append(None)
            continue
        rows = _weights(reader, layer.weight, f"{place}, weight", "out_in")
        biases = _each(reader, layer.bias, len(rows), f"{place}, bias")
        if widths and widths[-1] != len(rows[0]):
            raise BadInput(f"{place} takes {len(rows[0])} inputs, but gets {widths[-1]}")
        widths = [*(widths or [len(rows[0])]), len(rows)]
        maps[-1] = _composed(_with_bias(biases, rows), maps[-1])
    if not functions or not widths:
        raise BadInput("the network needs a Tanh or Sigmoid layer or the like, and a Linear layer")
    if (n := widths[0]) != widths[-1]:
        raise BadInput(f"the network takes {n} inputs to {widths[-1]} outputs; a field needs {n}")
    return _stack(reader, n, maps, functions, tau)


def _stack(
    reader: Reader, n: int, maps: Sequence[Matrix | None], functions: Sequence[Node], tau: Any
) -> Representation | SmoothSystem:
    """The field of affine maps with functions between them, as ``stacked_system`` takes them."""
    if len(functions) == 1 and functions[0].op in BY_FUNCTION:
        inner, outer = maps
        outer = outer or _with_bias((ZERO,) * n, diagonal([ONE] * n))
        Wv = [(row[0], *[ZERO] * n, *row[1:]) for row in outer] if inner else outer
        return _model(reader, Wv, inner, tau, functions[0].op)
    leak = _model(reader, [[ZERO] * (1 + n)] * n, None, tau, "tanh")
    free = parameters_in(x for rows in maps for row in rows or () for x in row)
    if taken := sorted(free.intersection(leak.states)):
        raise BadInput(f"{taken[0]} is a state, which no weight may hold; rename it")
    outside = (
        "the network has a second nonlinear layer, and an A-NDS has one"
        if functions[1:]
        else f"{written(functions[0])} is not among the activations of an A-NDS"
    )
    return stacked_system(leak, maps, functions, outside)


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
    return _model(
        reader, Wv, [arguments[j] for j in hidden], None, activation, linear, numbered("y", n)
    )


def from_low_rank(
    m: Any,
    n: Any,
    *,
    scale: Any,
    tau: Any = 1,
    inputs: Any = None,
    readouts: Any = None,
    biases: Any = 0,
    activation: str = "tanh",
) -> Representation | SmoothSystem:
    """The RNN τ x' = -x + scale · m nᵀ g(x + biases) + I u(t), on its subspace x = m κ + I v.

    ``m`` and ``n`` have one row for each of the N neurons, and one column for each rank. Papers
    differ on whether ``scale`` is 1 or 1/N, so it has no default. The states are κ1, κ2, ...

    ``inputs`` are the columns of I. Each gives a parameter u_k, the strength of its stimulus, and
    a state with τ v_k' = -v_k + u_k. ``readouts`` are weights on g(x + biases), for the outputs
    z1, z2, ... Either is one vector, a matrix, or a dictionary of vectors by name.

    >>> print(from_low_rank([[1], [2]], [[4], [6]], scale="1/2", inputs={"cue": [0, 1]}))
    κ1' = -κ1 + 2*tanh(κ1) + 3*tanh(2*κ1 + v1)
    v1' = -v1 + cue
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
    directions = _vectors(reader, inputs, size, "inputs", "u")
    shown = _vectors(reader, readouts, size, "readouts", "z")
    states = numbered("κ", rank) + numbered("v", len(directions))
    linear, (rate, *_) = _time_scales(reader, len(states), tau)
    factor = rate * reader.scalar(plain_array(scale, "scale"), "scale")
    columns = (*transposed(left), *directions.values())
    A = _with_bias(_each(reader, biases, size, "biases"), transposed(columns))
    silent = [ZERO] * len(states)
    Wv = [[ZERO, *silent, *(factor * x for x in row)] for row in transposed(right)]
    Wv += [[rate * parameter(name), *silent, *[ZERO] * size] for name in directions]
    mu = _model(reader, Wv, A, None, activation, linear, states)
    if not shown:
        return mu
    free = parameters_in(x for weights in shown.values() for x in weights)
    if taken := sorted({*states, *mu.parameters, *free} & shown.keys() | free & set(states)):
        raise BadInput(f"{taken[0]} is the name of two things; rename one of them")
    system = SmoothSystem.of_network(mu, "an A-NDS has no readout", {*shown, *free})
    units = list(map(named, system.definitions))
    trees = {name: weighted_sum(zip(w, units, strict=True)) for name, w in shown.items()}
    return replace(system, readouts=trees)


def _vectors(reader: Reader, given: Any, size: int, place: str, letter: str) -> dict[str, Vector]:
    """Vectors with an entry for each neuron, by name. A square matrix has them as its columns."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        if TIME in (names := list(map(checked_name, given))) or len(set(names)) < len(names):
            raise BadInput(f"the {place} need names that differ, and t is the time")
        return {x: _each(reader, v, size, x) for x, v in zip(names, given.values(), strict=True)}
    given = plain_array(given, place)
    if isinstance(given, str) or not hasattr(given, "__len__"):
        raise BadInput(
            f"{place} must be vectors with an entry for each neuron; "
            "add an input that never changes to biases"
        )
    if not len(given) or isinstance(given[0], str) or not hasattr(given[0], "__len__"):
        return {f"{letter}1": _each(reader, given, size, place)}
    rows = _weights(reader, given, place, "out_in")
    if size not in (len(rows), len(rows[0])):
        raise BadInput(f"{place} is {len(rows)} × {len(rows[0])}, but there are {size} neurons")
    vectors = transposed(rows) if len(rows) == size else rows
    return dict(zip(numbered(letter, len(vectors)), vectors, strict=True))


def _model(
    reader: Reader,
    Wv: Any,
    A: Any,
    tau: Any,
    activation: str,
    linear: Matrix | None = None,
    states: tuple[str, ...] | None = None,
) -> Representation:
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


def _composed(outer: Matrix, inner: Matrix | None) -> Matrix:
    """One affine map after another, both bias first."""
    if inner is None:
        return outer
    constant = (ONE, *[ZERO] * (len(inner[0]) - 1))
    return tuple(map(tuple, matrix_product(outer, (constant, *inner))))
