"""A field with one free parameter, and the region of states and parameter that is in question."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np
from flint import arb, arb_mat

from ...exact.balls import precision
from ...exact.points import Box
from ...exact.real import Scalar
from ...exact.writing import brief
from ...model.activations import BY_FUNCTION
from ...model.parameters import refuse_parameters
from ...model.representation import Representation
from ...model.system import TIME, SmoothSystem
from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector, column, finite
from ...numerics.jets import coordinates, monomials
from ...numerics.rounding import Floats
from ...runtime.budget import spend
from ...runtime.errors import BadInput, TooLarge, quoted
from ..compiler import compiled
from ..functions import smooth_function
from ..layered import BallAffine, LayeredField
from ..network import activation_range
from ..program import PRODUCT

MOST_STATES = 32
"""The cover grows exponentially with the states, and is out of reach well before this."""

_BOUND_BITS, _MOST_PIECES = 64, 256
"""For the bound on the equilibria. The range is cut up if a leak depends on the parameter."""
_MARGIN = 1 / 64
"""Of a side of that bound, and at least this: it keeps every equilibrium off the faces."""


@dataclass(frozen=True, eq=False)
class FieldFamily:
    """A *point* lists the n states and then the parameter."""

    model: Representation | SmoothSystem
    parameter: str
    span: tuple[Scalar, Scalar]
    box: Box | None
    """The states in question; None for all of space."""
    field: LayeredField
    """n outputs of n + 1 variables."""
    low: Floats
    high: Floats
    """The corners of a box of points that holds all the equilibria in question."""

    @classmethod
    def of(
        cls,
        model: Representation | SmoothSystem,
        parameter: str,
        span: tuple[Scalar, Scalar],
        box: Box | None,
    ) -> FieldFamily:
        _check(model, parameter, span)
        system = (
            model if isinstance(model, SmoothSystem) else SmoothSystem.of_network(model, "", ())
        )
        field = LayeredField(compiled((*model.states, parameter), system.definitions, system.sides))
        ends = BallArray.of_scalars([*(box or ()), span])
        low, high = ends[:, 0].lower(), ends[:, 1].upper()
        if box is None:
            bound = _bound(field, float(low[0]), float(high[0]))
            bound = bound.widened(_MARGIN * (1 + bound.rad))
            low, high = np.append(bound.lower(), low), np.append(bound.upper(), high)
        if not np.isfinite(high - low).all():
            raise TooLarge("the range or the equilibria are beyond about 1e300; rescale the model")
        return cls(model, parameter, span, box, field, low, high)

    @property
    def n(self) -> int:
        return self.model.n

    def scope(self) -> str:
        """The words for the region."""
        low, high = map(brief, self.span)
        sides = ", ".join(f"{brief(a)}:{brief(b)}" for a, b in self.box or ())
        return f"for {self.parameter} from {low} to {high}" + f", in the box {sides}" * bool(sides)


def _check(model: Representation | SmoothSystem, name: str, span: tuple[Scalar, Scalar]) -> None:
    if name not in model.parameters:
        known = ", ".join(model.parameters[:12])
        remedy = f"vary one of {known}" if known else "write a name in place of one of its numbers"
        raise BadInput(f"{quoted(name, 40)} is no free parameter of the model; {remedy}")
    refuse_parameters([p for p in model.parameters if p != name], "bifurcations")
    if isinstance(model, SmoothSystem) and model.depends_on_time:
        raise BadInput(f"bifurcations needs a field that does not depend on the time {TIME}")
    if model.n > MOST_STATES:
        raise TooLarge(f"bifurcations takes at most {MOST_STATES} states, not {model.n:,}")
    for end in span if model.assumptions else ():
        model.subs({name: end})  # refuses a value that breaks an assumption


def values(field: LayeredField, box: BallArray) -> BallArray:
    """The outputs on one box."""
    return field.cells.series(coordinates(box[None], np.ones(field.n), 1))[0, 0]


def derivatives(field: LayeredField, box: BallArray) -> tuple[BallArray, BallArray]:
    """On one box, the first as (output, variable), and the second as (output, variable, variable).

    The first come from the mean value theorem, which keeps what cancels between units.
    """
    m, both = field.n, BallArray.joined([BallArray.exact(box.mid)[None], box[None]])
    table = field.cells.series(coordinates(both, np.ones(m), 2))
    row = {factors: k for k, factors in enumerate(monomials(m, 2))}
    pairs = np.array([[row[min(j, k), max(j, k)] for k in range(m)] for j in range(m)])
    second = (table[pairs, 1] * (1 + np.eye(m))[:, :, None]).rearranged(
        lambda x: x.transpose(2, 0, 1)
    )
    return table[1 : m + 1, 0].T.widened((second * box.rad).total(2)), second


def _bound(field: LayeredField, low: float, high: float) -> BallArray:
    """A box of states that holds every equilibrium, for each parameter from low to high."""
    pieces = 1
    while pieces <= _MOST_PIECES:
        edges = np.linspace(low, high, pieces + 1).tolist()
        with precision(_BOUND_BITS):
            boxes = (_bound_at(field, arb(a).union(arb(b))) for a, b in itertools.pairwise(edges))
            found = list(itertools.takewhile(finite, boxes))
        if len(found) == pieces:
            sides = BallArray.joined([BallArray.of_arb(box)[None] for box in found])
            return BallArray.between(sides.lower().min(0), sides.upper().max(0))
        pieces *= 16
    raise BadInput(
        "on this range the field is not an invertible linear part plus bounded terms, so no "
        "bound on the equilibria is known; give a box to search, as in --box -5:5"
    )


def _bound_at(field: LayeredField, parameter: arb) -> BallVector:
    """Each value is c + l·x, where the balls of the row (c, l) hold for all x in R^n."""
    n, (layers, outputs) = field.n - 1, field.balls(_BOUND_BITS)
    rows = [[arb(int(k == j + 1)) for k in range(n + 1)] for j in range(n)]
    rows.append([parameter, *[arb(0)] * n])

    def forms(m: BallAffine) -> list[BallVector]:
        linear = m.times(rows, n + 1).tolist()
        return [[c + b, *rest] for (c, *rest), b in zip(linear, m.bias, strict=True)]

    for function, maps in layers:
        spend()
        rows += [_unit(function, *u) for u in zip(*map(forms, maps), strict=True)]
        if not all(map(finite, rows)):
            return [arb.nan()]
    sides = forms(outputs)
    linear, rest = arb_mat([row[1:] for row in sides]), column([-row[0] for row in sides])
    box: BallVector = linear.solve(rest, nonstop=True).entries()
    return box


def _unit(function: str, *u: BallVector) -> BallVector:
    is_bounded = [all(x.is_zero() for x in row[1:]) for row in u]
    value = arb.nan()
    if function == PRODUCT:
        if any(is_bounded):
            factor, other = u if is_bounded[0] else u[::-1]
            return [factor[0] * x for x in other]
    elif is_bounded[0]:
        value = smooth_function(function).ball(u[0][0])
    elif function in BY_FUNCTION and BY_FUNCTION[function].range is not None:
        value = activation_range(BY_FUNCTION[function])
    elif function in ("sin", "cos"):
        value = arb(0, 1)
    return [value, *[arb(0)] * (len(u[0]) - 1)]
