"""The field of a layered program, which is any smooth field."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx

from ..exact.balls import enclose, precision
from ..exact.pacing import paced
from ..exact.real import Scalar
from ..exact.vectors import Vector
from ..numerics.boxes import BallVector, column, finite, identity
from ..numerics.relaxation import Relaxation
from ..runtime.budget import spend
from ..runtime.lazy import cached_property
from .exact_values import exact_jacobian, exact_outputs
from .field import Field
from .functions import smooth_function
from .layered_arrays import LayeredCells, LayeredFloats
from .program import PRODUCT, Affine, Program

Rows = list[list[arb]]


class BallAffine(NamedTuple):
    """An ``Affine`` in Arb's balls."""

    columns: tuple[int, ...]
    weights: arb_mat
    bias: BallVector

    @classmethod
    def of(cls, exact: Affine) -> BallAffine:
        entries = [enclose(x) for row in paced(exact.weights) for x in row]
        weights = arb_mat(len(exact.bias), len(exact.columns), entries)
        return cls(exact.columns, weights, list(map(enclose, exact.bias)))

    def at(self, values: Sequence[arb]) -> BallVector:
        linear = self.times([[x] for x in values], 1).entries()
        return [x + b for x, b in zip(linear, self.bias, strict=True)]

    def times(self, rows: Rows, width: int) -> arb_mat:
        """The weights times a matrix that has a row for each value."""
        spend()
        read = [x for k in self.columns for x in rows[k]]
        return self.weights * arb_mat(len(self.columns), width, read)


class BallProgram(NamedTuple):
    layers: tuple[tuple[str, tuple[BallAffine, ...]], ...]
    outputs: BallAffine


class LayeredField(Field):
    """``values``, ``jacobian``, ``floats`` and ``cells`` also serve a program that has more or
    fewer outputs than variables, such as readouts."""

    def __init__(self, program: Program) -> None:
        self.program, self.n = program, program.n
        self._known: dict[int, BallProgram] = {}

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_known": {}}  # Arb's balls cannot be pickled

    @cached_property
    def cells(self) -> LayeredCells:
        return LayeredCells.of(self.program)

    @cached_property
    def floats(self) -> LayeredFloats:
        return LayeredFloats(self.cells)

    def balls(self, bits: int) -> BallProgram:
        """The program to at least this precision."""
        bits = 1 << (bits - 1).bit_length()
        if bits not in self._known:
            with precision(bits):
                layers = tuple((f, tuple(map(BallAffine.of, m))) for f, m in self.program.layers)
                self._known[bits] = BallProgram(layers, BallAffine.of(self.program.outputs))
        return self._known[bits]

    def values(self, x: BallVector, bits: int) -> BallVector:
        with precision(self.working(x, bits) if finite(x) else bits):
            outputs, values = self.balls(ctx.prec).outputs, self.all_values(x)
            return outputs.at(values) if finite(values) else [arb.nan()] * len(outputs.bias)

    def all_values(self, x: BallVector) -> BallVector:
        """The variables and every layer, at the current precision."""
        values = list(x)
        for function, maps in self.balls(ctx.prec).layers:
            u = [m.at(values) for m in maps]
            values += map(arb.__mul__ if function == PRODUCT else _defined(function), *u)
        return values

    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        with precision(self.working(x, bits) if finite(x) else bits):
            (layers, outputs), n = self.balls(ctx.prec), self.n
            values, rows = self.all_values(x), identity(n).tolist()
            for function, maps in layers:
                u = [m.at(values) for m in maps]
                rows += _chained(maps, _slopes(function, u), rows, n)
            if finite(values):
                return outputs.times(rows, n)
            return arb_mat([[arb.nan()] * n] * len(outputs.bias))

    def exact_values(self, x: Vector) -> list[Scalar]:
        return exact_outputs(self.program, x)

    def exact_jacobian(self, x: Vector) -> list[list[Scalar]]:
        return exact_jacobian(self.program, x)

    def relaxations(self, box: BallVector) -> Iterator[Relaxation]:
        """Each unit is first replaced by its range, and then by a line and what that misses."""
        n, values = self.n, self.all_values(box)
        if not finite(values):
            undefined, every_side = [arb.nan()] * n, arb_mat(n, n, [1] * n * n)
            for _ in range(2):
                yield Relaxation(arb_mat(n, n), arb_mat(n, 1), identity(n), undefined, every_side)
            return
        width = len(values)
        yield self._relaxation(identity(width).tolist(), values)
        # Row k writes value k as a combination of the variables and the errors.
        rows, sources = identity(width).tolist(), list(box)
        for function, maps in self.balls(ctx.prec).layers:
            first, known = len(sources), column([*sources, *[arb(0)] * (width - len(sources))])
            u = [_argument(m, m.times(rows, width) * known, values) for m in maps]
            slopes, missed = _lines(function, u)
            for m, factors in zip(maps, slopes, strict=True):
                missed = [e + s * b for e, s, b in zip(missed, factors, m.bias, strict=True)]
            for k, row in enumerate(_chained(maps, slopes, rows, width), first):
                rows[k] = [*row[:k], arb(1), *row[k + 1 :]]
            sources += missed
        yield self._relaxation(rows, sources)

    def _relaxation(self, rows: Rows, sources: BallVector) -> Relaxation:
        outputs, n = self.balls(ctx.prec).outputs, self.n
        table = outputs.times(rows, len(rows)).tolist()
        errors = sources[n:] or [arb(0)]  # a silent unit spares every caller the empty matrices
        return Relaxation(
            arb_mat([row[:n] for row in table]),
            column(outputs.bias),
            arb_mat([row[n:] or [arb(0)] for row in table]),
            errors,
            self._sides_read if sources[n:] else arb_mat(1, n),
        )

    @cached_property
    def _sides_read(self) -> arb_mat:
        return arb_mat(np.nan_to_num(self.cells.dependence()).tolist())


def _defined(function: str) -> Callable[[arb], arb]:
    """Arb bounds the sine of anything by 1, but an undefined argument must stay visible."""
    ball = smooth_function(function).ball
    return lambda u: ball(u) if u.is_finite() else arb.nan()


def _slopes(function: str, u: Rows) -> Rows:
    """For each argument, the derivative of each unit by it."""
    if function == PRODUCT:
        return [u[1], u[0]]
    return [list(map(smooth_function(function).slope_ball, u[0]))]


def _chained(maps: Sequence[BallAffine], slopes: Rows, rows: Rows, width: int) -> Rows:
    """The chain rule: the sum, over the arguments, of diag(slopes)·weights·rows."""
    found = arb_mat(len(slopes[0]), width)
    for m, factors in zip(maps, slopes, strict=True):
        scaled = [s * w for s, row in zip(factors, m.weights.tolist(), strict=True) for w in row]
        weights = arb_mat(len(factors), len(m.columns), scaled)
        found += m._replace(weights=weights).times(rows, width)
    chained: Rows = found.tolist()
    return chained


def _argument(m: BallAffine, linear: arb_mat, ranges: BallVector) -> BallVector:
    """Of two enclosures of each row, the narrower: through the errors, or through the ranges."""
    through_errors = (x + b for x, b in zip(linear.entries(), m.bias, strict=True))
    both = zip(through_errors, m.at(ranges), strict=True)
    return [x if x.is_finite() and x.rad() < y.rad() else y for x, y in both]


def _lines(function: str, u: Rows) -> tuple[Rows, BallVector]:
    """Exact slopes for each argument, and balls around each unit less slopes·arguments."""
    if function == PRODUCT:  # ab = b0·a + a0·b - a0·b0 + (a - a0)(b - b0)
        missed = [
            arb(0, a.rad()) * arb(0, b.rad()) - a.mid() * b.mid() for a, b in zip(*u, strict=True)
        ]
        return [[x.mid() for x in side] for side in reversed(u)], missed
    lines = list(map(smooth_function(function).tangent, u[0]))
    return [[slope for slope, _ in lines]], [error for _, error in lines]
