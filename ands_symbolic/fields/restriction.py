"""A field on an affine subspace that its trajectories never leave, found exactly.

docs/methods/convergence.md has the argument.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb

from ..exact.balls import enclose
from ..exact.linear import echelon, is_rational, null_space
from ..exact.points import Box
from ..exact.real import ONE, Scalar, dot
from ..exact.vectors import Matrix, Vector
from ..model.activations import BY_FUNCTION
from ..numerics.arrays import BallArray, arithmetic
from ..numerics.boxes import BallVector
from .field import Field
from .of_model import fastest_field, program_of
from .program import CONSTANT, Affine, Combination, Layer, Program

_Key = tuple[str, tuple[tuple[tuple[int, Scalar], ...], ...]]
"""A function and its arguments. Units with one key have one value."""


@dataclass(frozen=True)
class InvariantSubspace:
    """The points origin + Σ y_k·directions[k], where y_k is the state number kept[k]."""

    origin: Vector
    directions: Matrix
    kept: tuple[int, ...]

    @classmethod
    def through(
        cls, point: Vector, spanning: Sequence[Sequence[Scalar]], first: int = 0
    ) -> InvariantSubspace:
        """The state ``first`` is kept, unless it is constant."""
        order = [first, *range(first), *range(first + 1, len(point))]
        rows, pivots = echelon([[v[i] for i in order] for v in spanning]) if spanning else ([], [])
        places, kept = np.argsort(order).tolist(), [order[k] for k in pivots]
        directions = tuple(tuple(row[k] for k in places) for row in rows[: len(kept)])
        levels = [point[k] for k in kept]
        origin = (x - dot(levels, [d[i] for d in directions]) for i, x in enumerate(point))
        return cls(tuple(origin), directions, tuple(kept))

    def point(self, y: Vector) -> Vector:
        return tuple(x + dot(y, [d[i] for d in self.directions]) for i, x in enumerate(self.origin))

    def balls(self, y: BallVector) -> BallVector:
        """``point`` in balls, at the current precision."""
        found = []
        for i, x in enumerate(self.origin):
            terms = (enclose(d[i]) * c for d, c in zip(self.directions, y, strict=True) if d[i])
            found.append(enclose(x) + sum(terms, arb(0)))
        return found

    def equations(self) -> list[tuple[Vector, Scalar]]:
        """Each linear form that is constant on it, with its value."""
        forms = null_space(self.directions, len(self.origin))
        return [(tuple(form), dot(form, self.origin)) for form in forms]

    def field(self, whole: Field) -> Field:
        """The motion of the kept states. The subspace must be invariant."""
        program = _substituted(program_of(whole), self)
        outputs = program.outputs
        weights = tuple(outputs.weights[k] for k in self.kept)
        bias = tuple(outputs.bias[k] for k in self.kept)
        kept = Program(program.n, program.layers, Affine(outputs.columns, weights, bias))
        return fastest_field(kept, tuple(f"x{k + 1}" for k in self.kept))


def level_set(field: Field, point: Vector, first: int = 0) -> InvariantSubspace | None:
    """Where the field's conserved linear quantities are as at the point; None if it has none."""
    program = program_of(field)
    if _spans_all(_pushes(program), field.n):
        return None
    axes = [[ONE * (i == k) for i in range(field.n)] for k in range(field.n)]
    pushes = _pushes(_substituted(program, InvariantSubspace.through(point, axes)))
    found = InvariantSubspace.through(point, pushes, first) if is_rational(pushes) else None
    return found if found and 0 < len(found.kept) < field.n else None


def invariant_subspace(field: Field, box: Box) -> InvariantSubspace | None:
    """A small one that holds the box; None if that would be the whole space, or a point.

    Besides conserved quantities, it finds symmetric states, as (s, -s, s) in Example 12.
    """
    n, corner = field.n, tuple(low for low, _ in box)
    spanning = [[ONE * (i == k) for i in range(n)] for k, (a, b) in enumerate(box) if a != b]
    if len(spanning) == n or not is_rational([corner]):
        return None
    program, space = program_of(field), InvariantSubspace.through(corner, spanning)
    while True:
        pushes = [*space.directions, *_pushes(_substituted(program, space))]
        if not is_rational(pushes) or _spans_all(pushes, n):
            return None
        larger = InvariantSubspace.through(corner, pushes)
        if larger.kept == space.kept:
            return space if space.kept else None
        space = larger


def _spans_all(vectors: Sequence[Sequence[Scalar]], n: int) -> bool:
    """By floats, to spare exact work. A wrong answer only loses a subspace."""
    with arithmetic():
        rows = BallArray.of_scalars(vectors).mid.reshape(-1, n)
        return len(rows) >= n and (not np.isfinite(rows).all() or np.linalg.matrix_rank(rows) == n)


def _pushes(program: Program) -> list[Vector]:
    """Every output is a combination of these."""
    return [*zip(*program.outputs.weights, strict=True), program.outputs.bias]


def _substituted(program: Program, space: InvariantSubspace) -> Program:
    """The program in the variables y. Units that are then equal or opposite become one."""
    values: list[Combination] = [
        {CONSTANT: x} | {k: d[i] for k, d in enumerate(space.directions) if d[i]}
        for i, x in enumerate(space.origin)
    ]
    size, layers = len(space.kept), []
    known: dict[_Key, int] = {}
    for function, arguments in program.layers:
        is_odd = function in BY_FUNCTION and BY_FUNCTION[function].reflection == 0
        fresh = []
        for given in zip(*(m.combined(values) for m in arguments), strict=True):
            key = function, tuple(tuple(sorted(row.items())) for row in given)
            opposite = function, (tuple((k, -x) for k, x in key[1][0]),)
            if is_odd and not given[0]:
                values.append({})
            elif is_odd and opposite in known:
                values.append({known[opposite]: -ONE})
            else:
                if key not in known:
                    known[key], size = size, size + 1
                    fresh.append(given)
                values.append({known[key]: ONE})
        if fresh:
            sides = (Affine.of(rows, range(size)) for rows in zip(*fresh, strict=True))
            layers.append(Layer(function, tuple(sides)))
    outputs = Affine.of(program.outputs.combined(values), range(size))
    return Program(len(space.kept), tuple(layers), outputs)
