"""A field with one free parameter, and the region of states and parameter that is in question."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np
from flint import arb

from ...exact.balls import precision
from ...exact.points import Box
from ...exact.real import Scalar
from ...exact.writing import brief
from ...model.parameters import refuse_parameters
from ...model.representation import Representation
from ...model.system import TIME, SmoothSystem
from ...numerics.arrays import BallArray
from ...numerics.boxes import finite
from ...numerics.cells import Cells
from ...numerics.jets import coordinates
from ...numerics.rounding import Floats
from ...runtime.errors import BadInput, TooLarge, quoted
from ...runtime.lazy import cached_property
from ..bounded import NO_BOUND, box_around_zeros
from ..compiler import compiled
from ..field import second_derivatives
from ..layered import LayeredField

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
        bound: Floats | None = None,
    ) -> FieldFamily:
        """Without a box, ``bound`` may propose the low and the high corner of the states. It is
        taken only if every equilibrium is proved to lie strictly between them."""
        _check(model, parameter, span)
        system = (
            model if isinstance(model, SmoothSystem) else SmoothSystem.of_network(model, "", ())
        )
        field = LayeredField(compiled((*model.states, parameter), system.definitions, system.sides))
        ends = BallArray.of_scalars([*(box or ()), span])
        low, high = ends[:, 0].lower(), ends[:, 1].upper()
        if box is None:
            known = _bound(field, float(low[0]), float(high[0]))
            if bound is None or not ((bound[0] < known.lower()) & (known.upper() < bound[1])).all():
                known = known.widened(_MARGIN * (1 + known.rad))
                bound = np.stack([known.lower(), known.upper()])
            low, high = np.append(bound[0], low), np.append(bound[1], high)
        if not np.isfinite(high - low).all():
            raise TooLarge("the range or the equilibria are beyond about 1e300; rescale the model")
        return cls(model, parameter, span, box, field, low, high)

    @property
    def n(self) -> int:
        return self.model.n

    @property
    def region(self) -> Cells:
        return Cells(self.low[None], self.high[None])

    @cached_property
    def lengths(self) -> Floats:
        """For each coordinate, about how far it can move before the Jacobian changes much."""
        reads = self.field.cells.dependence().max(0, initial=0)
        widths = np.maximum(self.high - self.low, 1)
        return np.where(reads > 0, np.minimum(1 / reads, widths), widths)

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
    second = second_derivatives(table[:, 1], m).rearranged(lambda x: x.transpose(2, 0, 1))
    return table[1 : m + 1, 0].T.widened((second * box.rad).total(2)), second


def _bound(field: LayeredField, low: float, high: float) -> BallArray:
    """A box of states that holds every equilibrium, for each parameter from low to high."""
    pieces = 1
    while pieces <= _MOST_PIECES:
        edges = np.linspace(low, high, pieces + 1).tolist()
        with precision(_BOUND_BITS):
            boxes = (
                box_around_zeros(field.program, [arb(a).union(arb(b))])
                for a, b in itertools.pairwise(edges)
            )
            found = list(itertools.takewhile(finite, boxes))
        if len(found) == pieces:
            sides = BallArray.joined([BallArray.of_arb(box)[None] for box in found])
            return BallArray.between(sides.lower().min(0), sides.upper().max(0))
        pieces *= 16
    raise BadInput(f"on this range {NO_BOUND}")
