"""The group of a normal form, from a chain of stabilisers (Sims' method).

Units u_1, u_2, ... are fixed one after another, until the colours leave no choice. Let G_i be the
symmetries that fix the first i of them. Then G_(i-1) is as many copies of G_i as there are units
in the orbit of u_i under it. So one search for each such unit, at most, gives generators and the
order, however large the group is.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...exact.real import ONE
from ...model.change import Change
from ...model.result import Json
from ...runtime.budget import current, spend
from ...runtime.errors import Undecided
from .form import FieldNormalForm, Pairs
from .linear import ChangeSpace, changes
from .search import Found, MatchingSearch, close


@dataclass
class _Level:
    """What the symmetries that fix all earlier units do with the next one."""

    fixed: Pairs
    unit: int
    partners: list[int]
    """The signed units that have its colour."""
    orbit: set[int] = field(default_factory=set)
    generators: list[int] = field(default_factory=list)
    """Their places among the search's symmetries."""
    refutations: dict[int, list[Json]] = field(default_factory=dict)
    """The search trees of partners that it cannot have. The generators lead to all other such."""


class StabiliserChain:
    """The ways in which the symmetries of a form permute its signed units. Call ``complete``."""

    def __init__(self, form: FieldNormalForm) -> None:
        self.form = form
        self._search = MatchingSearch(form, form)
        self._levels: list[_Level] = []
        self._places: list[int] = []
        self.kernel = _moving_no_unit(form)

    @property
    def generators(self) -> list[Found]:
        """Those found so far."""
        return [self._search.symmetries[i] for i in self._places]

    @property
    def order(self) -> int:
        return math.prod(len(level.orbit) for level in self._levels)

    def complete(self) -> None:
        fixed: Pairs = {}
        while choice := self._search.candidates(fixed):
            spend()
            self._levels.append(_Level(fixed, *choice))
            fixed = fixed | {choice[0]: choice[0]}
        # The last level goes first, so that each generator found so far fixes the earlier units.
        for done, level in enumerate(reversed(self._levels), 1):
            self._find_orbit(level)
            current().report(done / len(self._levels))

    def _find_orbit(self, level: _Level) -> None:
        unit, excluded = level.unit, set[int]()
        level.orbit.add(unit)
        # A flip comes last: it often follows from an exchange, and the flip of the other unit.
        for partner in sorted(level.partners, key=lambda k: k == -unit):
            if partner in level.orbit or partner in excluded:
                continue
            if found := self._exchange(level, partner) or self._search.extend(
                level.fixed | {unit: partner}
            ):
                self._places.append(len(self._search.symmetries))
                self._search.symmetries.append(found)
            else:
                level.refutations[partner] = self._search.attempt.tree
                excluded.add(partner)
            moves = [found.pairs for found in self.generators]
            close(level.orbit, moves)
            close(excluded, moves)
        level.generators = list(self._places)

    def _exchange(self, level: _Level, partner: int) -> Found | None:
        """A symmetry that moves these two units alone. It spares the search all later levels."""
        if level is self._levels[-1]:
            return None
        back = level.unit if partner > 0 else -level.unit
        return self._search.extend(_identity(self.form) | {level.unit: partner, abs(partner): back})

    def elements(self) -> Iterator[Change]:
        """One change for each permutation: a product with one factor from each level."""
        factors = list(map(self._transversal, self._levels))
        waiting = [(0, Change.identity(self.form.n))]
        while waiting:
            spend()
            depth, product = waiting.pop()
            if depth == len(factors):
                yield product
            else:
                waiting += [(depth + 1, product * x) for x in reversed(factors[depth][1:])]
                waiting.append((depth + 1, product))

    def _transversal(self, level: _Level) -> list[Change]:
        """A symmetry to each unit of the orbit, the identity first."""
        reaching, waiting = {level.unit: Change.identity(self.form.n)}, [level.unit]
        for k in waiting:
            for change, to in (self._search.symmetries[i] for i in level.generators):
                if (image := to[k] if k > 0 else -to[-k]) not in reaching:
                    reaching[image] = change * reaching[k]
                    waiting.append(image)
        return list(reaching.values())

    def proof(self) -> Json:
        """One tree for a certificate: the path that fixes each unit, and the dead ends off it."""
        named = self.form.named
        tree: list[Json] = [
            {
                "unit": named(level.unit),
                "children": [[named(level.unit), i + 1]],
                "symmetries": level.generators,
            }
            for i, level in enumerate(self._levels)
        ]
        tree.append({"end": "identity"})
        for i, level in enumerate(self._levels):
            for partner, nodes in level.refutations.items():
                start = len(tree)
                tree[i]["children"].append([named(partner), start])
                tree += [_renumbered(node, start) for node in nodes]
        return self._search.evidence() | {"tree": tree}


def _identity(form: FieldNormalForm) -> Pairs:
    return {j: j for j in range(1, form.r + 1)}


def _moving_no_unit(form: FieldNormalForm) -> ChangeSpace:
    if (space := changes(form, form, _identity(form), ONE)) is None:
        raise Undecided("the identity was not recognised as a symmetry")
    return space


def _renumbered(node: Json, start: int) -> Json:
    if "children" not in node:
        return node
    return node | {"children": [[k, start + index] for k, index in node["children"]]}
