"""The terms that entries combine: the inputs' coordinates, and functions of earlier entries."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from ...exact import functions
from ...exact.decide import sign
from ...exact.real import ONE, ZERO, Scalar
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from .entries import CONSTANT, Entries, Entry, PartialTerm, constant
from .file import GraphNode

MAX_COORDINATES = 1_000_000
"""Entries of one input, with its batch."""

FUNCTIONS: dict[str, Callable[[Scalar], Scalar]] = {
    "tanh": functions.tanh,
    "sigmoid": functions.sigmoid,
    "exp": functions.exp,
    "log": functions.log,
    "sqrt": functions.sqrt,
    "inv": functions.inverse,
    "softplus": lambda x: functions.log(1 + functions.exp(x)),
}
"""Those whose value at a constant is an exact number."""

_PARTIAL = frozenset({"log", "sqrt", "inv", "pow", "tan", "atanh"})
"""Those that are not smooth everywhere; ``pow`` is, if its exponent is a natural number."""


@dataclass(frozen=True, slots=True)
class Coordinate:
    input: str
    index: int
    """In the flattened input."""


@dataclass(frozen=True, slots=True)
class Applied:
    function: str
    """As in expressions; ``mul`` and ``pow`` have a second argument."""
    argument: Entry
    is_bare: bool
    """Whether the argument is a coordinate that has only been moved."""
    node: GraphNode
    second: Entry | None = None

    @property
    def arguments(self) -> tuple[Entry, ...]:
        return (self.argument,) if self.second is None else (self.argument, self.second)


class GraphTerms:
    """Numbers the terms from 1, in the order in which they arise."""

    def __init__(self) -> None:
        self._terms: dict[int, Coordinate | Applied] = {}
        self._coordinates: dict[int, Entry] = {}
        self._first: dict[str, int] = {}

    def __getitem__(self, term: int) -> Coordinate | Applied:
        return self._terms[term]

    def number(self, name: str, index: int) -> int:
        """That of a coordinate of an input."""
        return self._first[name] + index

    def coordinates(self, name: str, shape: tuple[int, ...]) -> Entries:
        """Add an input."""
        self._first[name] = len(self._terms) + 1
        if math.prod(shape) > MAX_COORDINATES:
            raise BadInput(
                f"the input {name!r:.60} has more than {MAX_COORDINATES:,} entries; "
                "export the network with a batch of 1"
            )
        entries = np.empty(math.prod(shape), dtype=object)
        for index in range(entries.size):
            entries[index] = self._new(Coordinate(name, index))
            self._coordinates[len(self._terms)] = entries[index]
        return entries.reshape(shape)

    def applied(self, function: str, argument: Entry, node: GraphNode) -> Entry:
        # A unit with weights of 0 is still a unit. Any other function of it is a number.
        is_unit = function in ("tanh", "sigmoid", "exp")
        if function in FUNCTIONS and (argument.is_number if is_unit else argument.is_constant):
            spend()
            return constant(FUNCTIONS[function](argument.value()))
        # Moving keeps a coordinate's own entry, and arithmetic makes new ones.
        is_bare = argument is self._coordinates.get(next(iter(argument.terms)))
        return self._new(Applied(function, argument, is_bare, node))

    def product(self, x: Entry, y: Entry, node: GraphNode) -> Entry:
        if x.is_constant or y.is_constant:
            spend()
            return x.times(y)
        return self._new(Applied("mul", x, False, node, y))

    def power(self, x: Entry, exponent: Entry, node: GraphNode) -> Entry:
        if exponent.is_constant and exponent.value() == -1:
            return self.quotient(constant(ONE), x, node)
        if exponent.is_constant and (x.is_constant or exponent.value() in (0, 1)):
            return x.power(exponent)
        return self._new(Applied("pow", x, False, node, exponent))

    def quotient(self, top: Entry, bottom: Entry, node: GraphNode) -> Entry:
        """top/bottom, which may be a sigmoid or a tanh that is spelled with exponentials.

        (c·e^u + d·e^v)/(p·e^u + q·e^v) is d/q + (c/p - d/q)·σ(u - v + log(p/q)), if p/q > 0.
        """
        above, below = self._exponentials(top), self._exponentials(bottom)
        if not bottom.is_constant and above is not None and below and len(below) == 2:
            (u, p), (v, q) = below
            c, d = (sum((k for w, k in above if _same(w, x)), ZERO) for x in (u, v))
            if all(_same(w, u) != _same(w, v) for w, _ in above) and sign(p * q) > 0:
                unit = self.applied("sigmoid", u - v + constant(functions.log(p / q)), node)
                return unit.scaled(c / p - d / q).plus(constant(d / q)).defined_with(top, bottom)
        return self.product(top, self.applied("inv", bottom, node), node)

    def is_softplus_with_asymptote(self, s: Entry, asymptote: Entry, curve: Entry) -> bool:
        """Whether they are c·s and c·softplus(s), for some number c."""
        if len(curve.terms) != 1:
            return False
        [(term, c)] = curve.terms.items()
        found = self._terms.get(term)
        if not isinstance(found, Applied) or found.function != "softplus":
            return False
        return _same(found.argument, s) and _same(asymptote, s.scaled(c))

    def _exponentials(self, x: Entry) -> list[tuple[Entry, Scalar]] | None:
        """The pairs (u, c) with x = Σ c·e^u, if it is such a sum."""
        pairs = []
        for term, c in x.terms.items():
            found = self._terms.get(term)
            if isinstance(found, Applied) and found.function == "exp":
                pairs.append((found.argument, c))
            elif term == CONSTANT:
                pairs.append((constant(ZERO), c))
            elif c:
                return None
        return [(u, c) for u, c in pairs if c]

    def _new(self, term: Coordinate | Applied) -> Entry:
        spend()
        number = len(self._terms) + 1
        if isinstance(term, Applied) and (
            _may_be_undefined(term) or any(x.partial for x in term.arguments)
        ):
            number = PartialTerm(number)
        self._terms[number] = term
        return Entry({number: ONE})


def _may_be_undefined(term: Applied) -> bool:
    if term.function == "pow" and term.second is not None and term.second.is_constant:
        exponent = term.second.value()
        return not (isinstance(exponent, mpq) and exponent.denominator == 1 and exponent >= 0)
    return term.function in _PARTIAL


def _same(x: Entry, y: Entry) -> bool:
    return not any((x - y).terms.values())
