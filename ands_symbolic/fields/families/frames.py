"""Coordinates in which a field has an invariant subspace, and perhaps a symmetry, proved exactly.

The least change to a field destroys a crossing of two branches, so balls alone can never prove
one. It takes an identity.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb, arb_mat

from ...exact.balls import enclose
from ...exact.decide import vanishes
from ...exact.linear import rank, solve
from ...exact.pacing import paced
from ...exact.real import ONE, ZERO, Scalar, parameter
from ...exact.vectors import Matrix
from ...model.activations import BY_FUNCTION
from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector, column
from ...runtime.lazy import cached_property
from ..layered import LayeredField
from ..program import PRODUCT, Builder, Program, constant, multiple, total

_AT_ZERO = {"exp": ONE, "cos": ONE}


@dataclass(frozen=True, eq=False)
class AdaptedFrame:
    """The states are x = matrix·(y, p, 1), in new states y."""

    original: LayeredField
    matrix: Matrix
    across: tuple[int, ...]
    """The new states that are 0 on the subspace."""
    flipped: tuple[int, ...]
    """Those of them whose sign the symmetry changes; none if no symmetry is claimed."""

    @cached_property
    def is_proved(self) -> bool:
        """Whether y is a system of coordinates, with this subspace and this symmetry."""
        n = len(self.matrix)
        if not self.across or not set(self.flipped) <= set(self.across):
            return False
        if rank([row[:n] for row in self.matrix]) < n:
            return False
        at, y = _Symbolic(self.field.program), [parameter(f"y{j}") for j in range(n + 1)]
        on_subspace = at.outputs([ZERO if j in self.across else c for j, c in enumerate(y)])
        if not all(vanishes(on_subspace[j]) for j in self.across):
            return False
        if not self.flipped:
            return True
        signs = [-ONE if j in self.flipped else ONE for j in range(n + 1)]
        plain, mirrored = at.outputs(y), [s * c for s, c in zip(signs, y, strict=True)]

        def commutes(image: list[Scalar], rows: Sequence[int]) -> bool:
            outputs = at.outputs(image)
            return all(vanishes(outputs[j] - signs[j] * plain[j]) for j in rows)

        # States that the symmetric part drives, but never reads, need not share its symmetry.
        apart = [
            c if j in (*self.across, n) else parameter(f"z{j}") for j, c in enumerate(mirrored)
        ]
        return commutes(mirrored, range(n)) or commutes(apart, self.across)

    @cached_property
    def field(self) -> LayeredField:
        """y' as a function of (y, p)."""
        builder = Builder(self.original.n)
        terms = [*builder.variables, constant(ONE)]
        states = [total(map(multiple, terms, row)) for row in self.matrix]
        builder.variables = [*states, builder.variables[-1]]
        velocity = builder.outputs_of(self.original.program)
        rows = [total(map(multiple, velocity, row)) for row in self._inverse]
        return LayeredField(builder.program(rows))

    def inward(self, box: BallArray) -> BallArray:
        """From points (x, p) to points (y, p)."""
        shift = BallArray.of_scalars([row[-2:] for row in self.matrix])
        states = box[:-1] - shift[:, 0] * box[-1] - shift[:, 1]
        return BallArray.joined([BallArray.of_scalars(self._inverse) @ states, box[-1:]])

    def outward(self, point: BallVector) -> BallVector:
        """Back, at the current precision."""
        matrix = arb_mat([list(map(enclose, row)) for row in self.matrix])
        return [*(matrix * column([*point, arb(1)])).entries(), point[-1]]

    @cached_property
    def _inverse(self) -> list[list[Scalar]]:
        n = len(self.matrix)
        identity = [[ONE if i == j else ZERO for j in range(n)] for i in range(n)]
        return solve([row[:n] for row in self.matrix], identity) or []


class _Symbolic:
    """A program's outputs as rational functions of its variables and a new name for each unit.

    Units share a name if their arguments are the same or, up to g(u) + g(-u) = c, opposite. So an
    identity between these holds wherever both sides are defined.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self._names: dict[tuple[str, Scalar], Scalar] = {}

    def outputs(self, variables: Sequence[Scalar]) -> list[Scalar]:
        values = list(variables)
        for function, maps in self.program.layers:
            arguments = zip(*(m.at(values) for m in maps), strict=True)
            values += [
                u[0] * u[1] if function == PRODUCT else self._unit(function, u[0])
                for u in paced(arguments)
            ]
        return self.program.outputs.at(values)

    def _unit(self, function: str, u: Scalar) -> Scalar:
        if function == "inv" and u:
            return ONE / u
        g = BY_FUNCTION.get(function)
        reflection = g.reflection if g else 0 if function == "sin" else None
        if not u and reflection is not None:
            return ONE * reflection / 2
        if not u and function in _AT_ZERO:
            return _AT_ZERO[function]
        if u == ONE and function == "log":
            return ZERO
        if (opposite := self._names.get((function, -u))) is not None:
            if reflection is not None:
                return reflection - opposite
            if function == "cos":
                return opposite
        return self._names.setdefault((function, u), parameter(f"#{len(self._names)}"))
