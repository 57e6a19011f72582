"""A layered program as a list of nodes, with its variational equations if they are wanted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from gmpy2 import mpq

from ....exact.functions import PI, inverse, sqrt
from ....exact.real import ONE, ZERO, Scalar
from ....fields.functions import smooth_function
from ....fields.program import PRODUCT, Affine, Program
from ....numerics.rounding import UP
from ....runtime.errors import Undecided
from ..control import Outline
from .matrix import StepMatrix
from .nodes import (
    RICCATI_FUNCTIONS,
    Integral,
    Map,
    NegatedSquare,
    Product,
    Riccati,
    Scaled,
    SeriesNode,
    Sum,
    Wave,
)

_Made = TypeVar("_Made")

_HALF = mpq(1, 2)
_MOST_AMPLIFIED = 2.0**64
"""The guess is crude, and a solver that lacks digits asks for more."""


@dataclass(frozen=True)
class Link:
    """One term of a layer's chain rule: slope·(matrix·values[columns])'."""

    matrix: StepMatrix
    columns: list[int]
    """Numbers of the program's values, not of series."""
    slope: slice


class Circuit:
    """The table's columns are x, then the columns of its derivative, then those of the nodes."""

    def __init__(self, program: Program, varied: bool) -> None:
        self.n = n = program.n
        self.states = self.width = n * (n + 1) if varied else n
        self.nodes: list[SeriesNode] = []
        self._kept: dict[object, Any] = {}
        self.chain: list[list[Link]] = []
        """For each layer."""
        values = list(range(n))
        for function, arguments in program.layers:
            values += _numbers(self._layer(function, arguments, values))
        self.values = values
        """The series of each value of the program."""
        self.outputs = Link(StepMatrix(program.outputs), list(program.outputs.columns), slice(0))
        self.plain = slice(self.states, self.width)
        """The series of the nodes that do not belong to the variational equations."""
        self.rates = [self._reading(slice(0, n), self.outputs, values, biased=True)]
        """Each gives the derivative, in time, of the states ``out``."""
        for first in range(n, self.states, n):
            self._vary(slice(first, first + n))

        factors = [triple for node in self.nodes for triple in node.factors()]
        self.truncated, self.left, self.right = (
            np.array([j for triple in factors for j in _numbers(triple[k])], np.intp)
            for k in range(3)
        )
        self.slopes = [j for links in self.chain for link in links for j in _numbers(link.slope)]
        self.riccati = [node for node in self.nodes if isinstance(node, Riccati)]

        matrices = [node.matrix for node in (*self.nodes, *self.rates) if isinstance(node, Map)]
        self.operations = len(factors) + len(matrices)
        self.weights = sum(m.floats.size for m in matrices if m.selected is None)
        self.widest = max(len(m.columns) for m in matrices)
        self.row_sum = max(float(m.bounds.sum(axis=1).max()) for m in matrices) * UP
        """A bound on the sum of the absolute values in any row of any matrix."""

        gains = np.ones(n)
        for links in self.chain:
            gained = sum(link.matrix.bounds @ gains[link.columns] for link in links)
            gains = np.append(gains, np.minimum(gained, _MOST_AMPLIFIED))
        rate = float((self.outputs.matrix.bounds @ gains[self.outputs.columns]).max())
        rate = max(rate, 1.0)  # steps soon lengthen, and a constant field gives no other hint
        amplification = min(max(rate, float(gains.max())), _MOST_AMPLIFIED)
        self.outline = Outline(n, program.size - n, self.width, rate, amplification)

    def widened(self, lanes: int) -> list[SeriesNode]:
        """The nodes, for rows with this many lanes."""
        return self.nodes if lanes == 1 else [node.widened(lanes) for node in self.nodes]

    def kept(self, make: Callable[[Circuit], _Made]) -> _Made:
        """``make`` of this circuit, which is called only once."""
        if make not in self._kept:
            self._kept[make] = make(self)
        made: _Made = self._kept[make]
        return made

    def _layer(self, function: str, arguments: tuple[Affine, ...], values: list[int]) -> slice:
        links = [Link(StepMatrix(m), list(m.columns), slice(0)) for m in arguments]
        u = [self._map(link, values, biased=True) for link in links]
        if function == PRODUCT:
            y, slopes = self._product(*u), u[::-1]
        else:
            y, slope = self._function(function, u[0])
            slopes = [slope]
        self.chain.append(
            [Link(k.matrix, k.columns, z) for k, z in zip(links, slopes, strict=True)]
        )
        return y

    def _vary(self, column: slice) -> None:
        moves = _numbers(column)
        for links in self.chain:
            y, *more = (self._product(k.slope, self._map(k, moves, biased=False)) for k in links)
            moves += _numbers(self._add(Sum(self._like(y), y, *more)) if more else y)
        self.rates.append(self._reading(column, self.outputs, moves, biased=False))

    def _function(self, name: str, u: slice) -> tuple[slice, slice]:
        """The function of u, and its slope."""
        f = smooth_function(name)
        if name in RICCATI_FUNCTIONS:
            y = self._like(u)
            z = y if name == "exp" else self._like(u)
            self._add(Riccati(y, z, u, name))
        elif name in ("sin", "cos"):
            y, z = self._like(u), self._like(u)
            self._add(Wave(y, z, u, f.ball, f.slope_ball))
        else:
            z = self._slope(name, u)
            y = self._add(Integral(self._like(u), z, u, f.ball))
        return y, z

    def _slope(self, name: str, u: slice) -> slice:
        def of(function: str, a: slice) -> slice:
            return self._function(function, a)[0]

        def negated_square() -> slice:
            return self._add(NegatedSquare(self._like(u), u, u))

        def square_plus_one() -> slice:
            return self._scaled(negated_square(), -ONE, ONE)

        formulas: dict[str, Callable[[], slice]] = {
            "log": lambda: of("inv", u),
            "atan": lambda: of("inv", square_plus_one()),
            "erf": lambda: self._scaled(of("exp", negated_square()), 2 * inverse(sqrt(PI))),
            "softplus": lambda: self._scaled(of("tanh", self._scaled(u, _HALF)), _HALF, _HALF),
            "isru": lambda: of("exp", self._scaled(of("log", square_plus_one()), -3 * _HALF)),
        }
        if name not in formulas:
            raise Undecided(f"the certified integrator does not know the slope of {name}")
        return formulas[name]()

    def _map(self, link: Link, values: list[int], *, biased: bool) -> slice:
        return self._add(self._reading(self._new(link.matrix.rows), link, values, biased=biased))

    def _reading(self, out: slice, link: Link, values: list[int], *, biased: bool) -> Map:
        return Map(out, link.matrix, [values[j] for j in link.columns], biased)

    def _product(self, a: slice, b: slice) -> slice:
        return self._add(Product(self._like(a), a, b))

    def _scaled(self, a: slice, factor: Scalar, offset: Scalar = ZERO) -> slice:
        return self._add(Scaled(self._like(a), a, factor, offset))

    def _add(self, node: SeriesNode) -> slice:
        self.nodes.append(node)
        return node.out

    def _like(self, part: slice) -> slice:
        return self._new(part.stop - part.start)

    def _new(self, size: int) -> slice:
        self.width += size
        return slice(self.width - size, self.width)


def _numbers(part: slice) -> list[int]:
    return list(range(part.start, part.stop))
