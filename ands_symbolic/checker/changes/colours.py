"""Colours for the signed units of two normal forms, such that a change keeps each unit's colour.

Colours are one list of integers: those of the first form's signed units, then the second's.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import Any, TypeAlias

from ...exact.codes import codes
from ...exact.pacing import paced
from ...exact.real import ONE, Scalar
from ...exact.vectors import Vector, scaled_rows, transposed
from ...runtime.lazy import cached_property
from ..claim import confirm, field
from .forms import ReducedField, product
from .invariants import PairValues, UnitValues, of_units

Colours: TypeAlias = list[int]
_MOST_REFINED = 300
"""Refinement holds r² numbers, so past this many units, and past 4n, the format rules it out."""


class Palette:
    """The invariants that a certificate lists. ``s`` is None if it may be any positive number."""

    def __init__(
        self, first: ReducedField, second: ReducedField, s: Scalar | None, evidence: Any
    ) -> None:
        self.forms, self.s, self.size = (first, second), s, 2 * first.r
        self.listed = field(evidence, "invariants", list)
        self.refines = field(evidence, "refine", bool)
        is_small = first.r <= max(_MOST_REFINED, 4 * first.n)
        confirm(is_small or not self.refines, "it asks to refine the colours of too many units")
        self._pairs: list[tuple[PairValues, PairValues]] = []

    def start(self) -> Colours:
        """The colours with nothing assumed. It stops as soon as they are unbalanced."""
        colours, (first, second) = [0] * (2 * self.size), self.forms
        for entry in self.listed if self.size else ():
            ours = of_units(entry, first)
            theirs = ours if second is first else of_units(entry, second)
            confirm(self.s is not None or not ours.degree, "an invariant depends on the open s")
            if isinstance(ours, PairValues) and isinstance(theirs, PairValues):
                self._pairs.append((ours, theirs))
            labels = self._signed(_of_one(ours), _of_one(theirs))
            colours = _numbered(zip(colours, labels, strict=True))
            if not self.is_balanced(colours):
                return colours
        return self._refined(colours)

    def assuming(self, colours: Colours, j: int, k: int) -> Colours:
        """The colours once the signed unit j is taken to go to k."""
        marked, signed = list(colours), list[Iterable[int]]()
        for u in (j, self.size + k):  # Negative colours are new.
            marked[u], marked[u ^ 1] = -1 - 2 * colours[u], -2 - 2 * colours[u ^ 1]
        for ours, theirs in self._pairs:
            both = ours.with_unit(j // 2, _sign(j)), theirs.with_unit(k // 2, _sign(k))
            signed += map(self._signed, *both)
        return self._refined(_numbered(zip(marked, *signed, strict=True)))

    def is_balanced(self, colours: Colours) -> bool:
        """Whether each colour is as frequent in both forms. If not, there is no change."""
        return sorted(colours[: self.size]) == sorted(colours[self.size :])

    def partners(self, colours: Colours, j: int) -> set[int]:
        return {k for k, c in enumerate(colours[self.size :]) if c == colours[j]}

    def forced(self, colours: Colours) -> list[tuple[int, int]]:
        """Of balanced colours, the unflipped units that have only one partner, each with it."""
        counts = Counter(colours[self.size :])
        place = {c: k for k, c in enumerate(colours[self.size :]) if counts[c] == 1}
        return [(j, place[colours[j]]) for j in range(0, self.size, 2) if colours[j] in place]

    def _labels(self, degree: int, ours: Vector, theirs: Vector) -> list[int]:
        """Integers that are equal, opposite or 0 as the values are, ours times s^degree."""
        (ours,) = scaled_rows([ours], ONE if self.s is None else self.s**degree)
        (values,) = codes([ours + theirs])
        known: dict[Any, int] = {0: 0}
        labels = (known.setdefault(abs(x), len(known)) for x in paced(values, cost=10))
        return [label if x > 0 else -label for x, label in zip(values, labels, strict=True)]

    def _signed(self, ours: UnitValues, theirs: UnitValues) -> Iterable[int]:
        """A label for each signed unit of both forms."""
        labels = self._labels(ours.degree, ours.values, theirs.values)
        flipped = [-label for label in labels] if ours.is_odd else labels
        return chain.from_iterable(zip(labels, flipped, strict=True))

    @cached_property
    def _edges(self) -> list[list[tuple[int, int]]]:
        """For each signed unit, the others with which it has a value that is not 0, and a number
        for those values. Places are as in a list of colours."""
        r, tables = self.size // 2, []
        for both in self._pairs:
            ours, theirs = (tuple(chain(*product(x.left, transposed(x.right)))) for x in both)
            tables.append(self._labels(both[0].degree, ours, theirs))
        kinds: dict[tuple[int, ...], int] = {}
        edges: list[list[tuple[int, int]]] = []
        for unit in paced(range(2 * r), cost=10 * r):
            side, j = divmod(unit, r)
            start, near = side * r * r, []
            forth = (table[start + j * r : start + (j + 1) * r] for table in tables)
            back = (table[start + j : start + r * r : r] for table in tables)
            for k, values in enumerate(zip(*forth, *back, strict=True), side * r):
                if any(values):
                    near.append((2 * k, kinds.setdefault(values, len(kinds))))
                    minus = tuple([-x for x in values])
                    near.append((2 * k + 1, kinds.setdefault(minus, len(kinds))))
            edges += [near, [(k ^ 1, kind) for k, kind in near]]
        return edges

    def _refined(self, colours: Colours) -> Colours:
        """Tell units apart by the colours of those around them, until nothing changes."""
        while self.refines and self.is_balanced(colours):
            count = len(set(colours))
            colours = _numbered(
                (c, *sorted([kind * count + colours[k] for k, kind in near]))
                for c, near in paced(zip(colours, self._edges, strict=True), cost=self.size)
            )
            if len(set(colours)) == count:
                break
        return colours


def _sign(unit: int) -> int:
    return -1 if unit % 2 else 1


def _of_one(values: UnitValues | PairValues) -> UnitValues:
    return values.diagonal() if isinstance(values, PairValues) else values


def _numbered(keys: Iterable[Hashable]) -> Colours:
    """0, 1, 2, ... for the different keys."""
    known: dict[Hashable, int] = {}
    return [known.setdefault(key, len(known)) for key in paced(keys, cost=2)]
