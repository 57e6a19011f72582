"""The field of any model, and the passage between networks and layered programs."""

from __future__ import annotations

from ..exact.real import ZERO
from ..exact.vectors import Matrix, sparse_row, transposed
from ..model.activations import BY_FUNCTION, TANH
from ..model.pair import as_representation
from ..model.representation import Representation
from ..model.system import SmoothSystem
from ..runtime.errors import BadInput
from .compiler import compiled
from .field import Field, FloatField
from .layered import LayeredField
from .network import NetworkField
from .numeric import network_floats
from .program import Affine, Layer, Program


def field_of(model: object, purpose: str = "this question") -> Field:
    """The field of a model that has no parameters, and does not depend on the time."""
    if not isinstance(model, SmoothSystem):
        mu = as_representation(model)
        mu.require_numbers(purpose)
        return NetworkField(mu)
    model.require_numbers(purpose)
    if model.depends_on_time:
        raise BadInput(
            f"{purpose} needs a field that does not depend on the time t; remove t, or make it "
            "a state with the equation t' = 1"
        )
    return fastest_field(compiled(model.states, model.definitions, model.sides), model.states)


def to_numpy(model: object) -> FloatField:
    """The field as ``f(t, x)``, for ``solve_ivp(f, span, start, jac=f.jacobian)``.

    For an A-NDS, its ``weights`` have a column for each of the n + r units, the visible ones first.

    >>> from ands_symbolic import loads
    >>> f = to_numpy(loads("x' = -x + 3 tanh(2x) + 1"))
    >>> f(0, [0.0]), f.jacobian(0, [0.0])
    (array([1.]), array([[5.]]))
    """
    if isinstance(model, SmoothSystem):
        return field_of(model, "a NumPy function").floats
    return network_floats(as_representation(model))


def fastest_field(program: Program, states: tuple[str, ...]) -> Field:
    """A ``NetworkField`` if the program is one layer of an activation, or none."""
    layers, n = program.layers, program.n
    if layers[1:] or any(layer.function not in BY_FUNCTION for layer in layers):
        return LayeredField(program)
    bias, *columns = transposed(_dense(program.outputs, program.size))
    mu = Representation.of(
        transposed(tuple(columns[:n])),
        (bias, *[(ZERO,) * n] * n, *columns[n:]),
        _dense(layers[0].arguments[0], n) if layers else (),
        activation=(BY_FUNCTION[layers[0].function] if layers else TANH).name,
        states=states,
    )
    return NetworkField(mu)


def program_of(field: Field) -> Program:
    """The layered program of either kind of field."""
    if isinstance(field, LayeredField):
        return field.program
    if not isinstance(field, NetworkField):
        raise TypeError(f"{type(field).__name__} has no layered program")
    linear, bias, outgoing, arguments, g = field.matrices
    n, units = field.n, len(outgoing)
    inner = Affine(tuple(range(n)), tuple(a[1:] for a in arguments), tuple(a[0] for a in arguments))
    weights = transposed((*transposed(linear), *outgoing))
    layers = (Layer(g.function, (inner,)),) if units else ()
    return Program(n, layers, Affine(tuple(range(n + units)), weights, bias))


def _dense(affine: Affine, values: int) -> Matrix:
    """Its rows with the bias first, and then a weight for each of this many values."""
    places = [0, *(1 + k for k in affine.columns)]
    return tuple(
        sparse_row(1 + values, zip(places, (bias, *row), strict=True))
        for bias, row in zip(affine.bias, affine.weights, strict=True)
    )
