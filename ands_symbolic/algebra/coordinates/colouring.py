"""Colours for the signed units of two forms, such that a change can only match equal colours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from ...exact.codes import Code, codes
from ...exact.linear import matrix_product
from ...exact.pacing import paced
from ...exact.real import Scalar
from ...exact.vectors import Matrix, negated, scaled_rows, transposed
from ..operations import sign_class
from .form import FieldNormalForm, Pairs
from .invariants import Invariant, Pairing, of_units, pairing
from .rows import applied, dots

Colours: TypeAlias = list[int]
"""One for each *place*: the signed units +1, -1, +2, -2, ... of the first form, then the second."""


class ValueMismatch(NamedTuple):
    """More units of the first form than of the second have the value that ``unit`` has."""

    invariant: Invariant
    unit: int
    value: Scalar
    """What its partner's value would have to be."""
    counts: tuple[int, int]


class Colouring:
    """The colours that these invariants give, for forms with equally many units.

    Only if it ``refines`` does it form matrices with a row and a column for each unit.
    """

    def __init__(
        self,
        forms: tuple[FieldNormalForm, FieldNormalForm],
        s: Scalar,
        invariants: Sequence[Invariant],
        refines: bool,
    ) -> None:
        self.invariants, self.refines, self.r = invariants, refines, forms[0].r
        self.mismatch: ValueMismatch | None = None
        self.start: Colours | None = None
        """The colours with nothing assumed; None if the two forms have them in other numbers."""
        self._pairings: tuple[list[Pairing], list[Pairing]] = [], []
        self._neighbours: list[list[tuple[int, int]]] = []
        colours = [0] * (4 * self.r)
        for invariant in invariants:
            factor = s**invariant.degree
            if invariant.is_of_pairs:
                ours, theirs = (pairing(form, invariant) for form in forms)
                self._pairings[0].append(Pairing(scaled_rows(ours.left, factor), ours.right))
                self._pairings[1].append(theirs)
                values = [x for found in self._pairings for x in dots(*found[-1])]
            else:
                own, other = (of_units(form, invariant) for form in forms)
                values = [*scaled_rows([own], factor)[0], *other]
            [labels] = codes([tuple(values)])
            flipped = negated(labels) if invariant.is_odd else labels
            keys = list(chain.from_iterable(zip(labels, flipped, strict=True)))
            colours = _split(colours, keys)
            if not self._is_balanced(colours):
                self.mismatch = self._mismatch(invariant, values, labels)
                return
        if refines:
            self._neighbours = self._linked()
        self.start = self._refined(colours)

    def place(self, unit: int, side: int) -> int:
        """Of a signed unit of the first form (side 0) or the second (side 1)."""
        return 2 * (side * self.r + abs(unit) - 1) + (unit < 0)

    def assuming(self, colours: Colours, pairs: Pairs) -> Colours | None:
        """The finer colours where these pairs are matched; None if they cannot be."""
        marks = [0] * len(colours)
        for mark, (j, k) in enumerate(pairs.items(), 1):
            for side in (1, -1):
                marks[self.place(side * j, 0)] = marks[self.place(side * k, 1)] = side * mark
        colours = _split(colours, marks)
        for j, k in () if self.refines else pairs.items():  # refinement sees these values too
            if self._pairings[0]:
                rows = codes([*self._values_with(j, 0), *self._values_with(k, 1)])
                colours = _split(colours, (x for row in rows for x in (row, negated(row))))
        return self._refined(colours)

    def branching(self, colours: Colours) -> tuple[int, list[int]] | None:
        """A unit of the first form with the fewest partners above one, and those partners."""
        middle = 2 * self.r
        sizes = Counter(colours[:middle])
        ours = [sizes[colour] for colour in colours[:middle:2]]
        if (fewest := min((size for size in ours if size > 1), default=0)) == 0:
            return None
        j = ours.index(fewest) + 1
        wanted = colours[self.place(j, 0)]
        partners = [signed_unit(p) for p, colour in enumerate(colours[middle:]) if colour == wanted]
        return j, sorted(partners, key=lambda k: abs(k) != j)  # its namesake first

    def forced(self, colours: Colours) -> Pairs:
        """The pairs that are alone in their colour."""
        middle = 2 * self.r
        sizes = Counter(colours[:middle])
        places = dict(zip(colours[middle:], range(middle), strict=True))
        ours = enumerate(colours[:middle:2], 1)
        return {j: signed_unit(places[colour]) for j, colour in ours if sizes[colour] == 1}

    def tells_units_apart(self, colours: Colours) -> bool:
        """Whether only signs are left to choose."""
        middle = 2 * self.r
        return len(set(map(min, colours[:middle:2], colours[1:middle:2]))) == self.r

    def _is_balanced(self, colours: Colours) -> bool:
        return sorted(colours[: 2 * self.r]) == sorted(colours[2 * self.r :])

    def _values_with(self, unit: int, side: int) -> Matrix:
        """For each unit of one form, its values with this signed unit, in both orders."""
        columns = []
        for left, right in self._pairings[side]:
            columns += [applied(left, right[abs(unit) - 1]), applied(right, left[abs(unit) - 1])]
        return transposed(columns if unit > 0 else list(map(negated, columns)))

    def _linked(self) -> list[list[tuple[int, int]]]:
        """For each place, (label, place) for the units with which it has a value other than 0.

        A label stands for all values of a pair. Of two opposite places, one is listed.
        """
        r, links = self.r, list[tuple[Scalar, ...]]()
        for found in self._pairings:
            matrices = [matrix_product(left, transposed(right)) for left, right in found]
            both = [*matrices, *map(transposed, matrices)]
            links += zip(*map(chain.from_iterable, both), strict=True)
        labels: dict[Code, int] = {}
        neighbours: list[list[tuple[int, int]]] = [[] for _ in range(4 * r)]
        for index, code in enumerate(paced(codes(links), cost=20)):
            if any(code):
                (key, side), (j, k) = sign_class(code), divmod(index, r)
                label, place = (
                    labels.setdefault(key, len(labels)),
                    2 * (j // r * r + k) + (side < 0),
                )
                neighbours[2 * j].append((label, place))
                neighbours[2 * j + 1].append((label, place ^ 1))
        return neighbours

    def _refined(self, colours: Colours) -> Colours | None:
        """Split each colour by the colours of the neighbours, until none splits."""
        while self._is_balanced(colours):
            count = len(set(colours))
            if not self._neighbours or count == 2 * self.r:
                return colours
            seen = (
                tuple(sorted([label * count + colours[place] for label, place in links]))
                for links in paced(self._neighbours, cost=self.r)
            )
            if len(set(finer := _split(colours, seen))) == count:
                return colours
            colours = finer
        return None

    def _mismatch(
        self, invariant: Invariant, values: list[Scalar], labels: Code
    ) -> ValueMismatch | None:
        """None if this invariant differs only in combination with the earlier ones."""
        keys = list(map(abs, labels)) if invariant.is_odd else labels
        ours, theirs = Counter(keys[: self.r]), Counter(keys[self.r :])
        for j, key in enumerate(keys[: self.r]):
            if ours[key] > theirs[key]:
                return ValueMismatch(invariant, j + 1, values[j], (ours[key], theirs[key]))
        return None


def _split(colours: Colours, keys: Iterable[Hashable]) -> Colours:
    """Colours 0, 1, ..., equal where both the old colours and the keys are."""
    new: dict[Hashable, int] = {}
    return [new.setdefault(x, len(new)) for x in paced(zip(colours, keys, strict=True), cost=10)]


def signed_unit(place: int) -> int:
    """Places 0, 1, 2, 3, ... of one form are its signed units 1, -1, 2, -2, ..."""
    return -(place // 2 + 1) if place % 2 else place // 2 + 1
