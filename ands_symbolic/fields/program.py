"""The layered program: the one form in which engines see a smooth map, and its builder.

The *values* start as the n variables. Each layer takes affine maps of the values so far, and
appends one value for each of their rows: a smooth function of the row, or the product of two rows.
The outputs are an affine map of all values. Every weight is exact.

The map is defined only where *every* value is, also one that no output reads: 0·log(x) keeps its
logarithm. Only ``log`` and ``inv`` can be undefined.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ..exact.pacing import paced
from ..exact.real import ONE, ZERO, Scalar, dot
from ..exact.vectors import Matrix, Vector

PRODUCT = "product"
PARTIAL = frozenset({"log", "inv"})
"""The functions that are not smooth on the whole line."""


class Affine(NamedTuple):
    """weights·values[columns] + bias. The matrix is dense over the values that some row reads."""

    columns: tuple[int, ...]
    """Rising. There may be none, as in sin(1), which is no exact number."""
    weights: Matrix
    bias: Vector

    @classmethod
    def of(cls, rows: Sequence[Combination], places: Mapping[int, int] | range) -> Affine:
        """``places`` gives the column of each value."""
        read = sorted({k for row in rows for k in row} - {CONSTANT}, key=places.__getitem__)
        return cls(
            tuple(places[k] for k in read),
            tuple(tuple([row.get(k, ZERO) for k in read]) for row in paced(rows, len(read) + 1)),
            tuple(row.get(CONSTANT, ZERO) for row in rows),
        )

    def times(self, values: Sequence[Scalar]) -> list[Scalar]:
        """Without the bias."""
        read = [values[k] for k in self.columns]
        return [dot(row, read) for row in paced(self.weights, len(read) + 1)]

    def at(self, values: Sequence[Scalar]) -> list[Scalar]:
        return [x + b for x, b in zip(self.times(values), self.bias, strict=True)]

    def combined(self, values: Sequence[Combination]) -> list[Combination]:
        """Its rows, where each value is a combination of others."""
        read = [values[k] for k in self.columns]
        return [
            total([constant(bias), *map(multiple, read, row)])
            for row, bias in zip(paced(self.weights, len(read) + 1), self.bias, strict=True)
        ]


class Layer(NamedTuple):
    function: str
    """``PRODUCT``, or a name that ``fields.functions.smooth_function`` knows."""
    arguments: tuple[Affine, ...]
    """Two for a product, and otherwise one."""

    @property
    def size(self) -> int:
        return len(self.arguments[0].bias)


@dataclass(frozen=True)
class Program:
    n: int
    """The number of variables."""
    layers: tuple[Layer, ...]
    outputs: Affine

    @property
    def size(self) -> int:
        """The number of values, with the variables."""
        return self.n + sum(layer.size for layer in self.layers)


Combination: TypeAlias = "dict[int, Scalar]"
"""Values by their numbers, each with a weight that is not written as 0. Never changed once made."""
CONSTANT = -1
"""The number of the value 1 in a combination."""


def constant(x: Scalar) -> Combination:
    return {CONSTANT: x} if x else {}


def as_constant(x: Combination) -> Scalar | None:
    return x.get(CONSTANT, ZERO) if len(x) == (CONSTANT in x) else None


def multiple(x: Combination, factor: Scalar) -> Combination:
    return {k: weight * factor for k, weight in x.items()} if factor else {}


def total(terms: Iterable[Combination]) -> Combination:
    found: Combination = {}
    for term in terms:
        for k, weight in term.items():
            found[k] = found[k] + weight if k in found else weight
    return {k: weight for k, weight in found.items() if weight}


class _Operation(NamedTuple):
    function: str
    arguments: tuple[Combination, ...]
    depth: int


class Builder:
    """Takes operations one at a time, and gathers those of one function and depth into a layer.

    >>> builder = Builder(2)
    >>> x, y = builder.variables
    >>> program = builder.program([builder.apply("sin", x), builder.apply("sin", total([x, y]))])
    >>> [(layer.function, layer.size) for layer in program.layers]
    [('sin', 2)]
    """

    def __init__(self, n: int) -> None:
        self.n = n
        self.variables: list[Combination] = [{k: ONE} for k in range(n)]
        self._operations: dict[int, _Operation] = {}
        self._numbers: dict[object, int] = {}

    def apply(self, function: str, *arguments: Combination) -> Combination:
        key = function, frozenset(frozenset(x.items()) for x in arguments)
        if key not in self._numbers:
            read = (self._operations[k] for x in arguments for k in x if k >= self.n)
            depth = 1 + max((operation.depth for operation in read), default=0)
            self._numbers[key] = number = self.n + len(self._operations)
            self._operations[number] = _Operation(function, arguments, depth)
        return {self._numbers[key]: ONE}

    def product(self, left: Combination, right: Combination) -> Combination:
        for one, other in ((left, right), (right, left)):
            if (factor := as_constant(one)) is not None:
                return multiple(other, factor)
        return self.apply(PRODUCT, left, right)

    def outputs_of(self, program: Program) -> list[Combination]:
        """Those of another program, on our variables."""
        values = list(self.variables)
        for function, maps in program.layers:
            arguments = zip(*(m.combined(values) for m in maps), strict=True)
            values += [self.apply(function, *u) for u in arguments]
        return program.outputs.combined(values)

    def program(self, outputs: Sequence[Combination]) -> Program:
        groups: dict[tuple[int, str], list[int]] = defaultdict(list)
        for k in self._needed(outputs):
            groups[self._operations[k].depth, self._operations[k].function].append(k)
        places, layers = {k: k for k in range(self.n)}, []
        for (_, function), members in sorted(groups.items()):
            sides = zip(*(self._operations[k].arguments for k in members), strict=True)
            layers.append(Layer(function, tuple(Affine.of(rows, places) for rows in sides)))
            places |= {k: place for place, k in enumerate(members, len(places))}
        return Program(self.n, tuple(layers), Affine.of(outputs, places))

    def _needed(self, outputs: Sequence[Combination]) -> list[int]:
        """The operations that an output reads or that may be undefined, with all that they read."""
        needed = {k for x in outputs for k in x}
        for k, operation in reversed(self._operations.items()):
            if k in needed or operation.function in PARTIAL:
                needed.update([k], *operation.arguments)
        return [k for k in self._operations if k in needed]
