"""Confirms that a tree of cases leaves out no matching of the units.

A node assumes some pairs of signed units. It is *closed* if no change matches those pairs.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...exact.real import ONE, Scalar
from ...runtime.budget import spend
from ..claim import Rejected, confirm, field
from .colours import Colours, Palette
from .forms import ReducedField, induced
from .reading import read_change
from .systems import fails_at_every_speed, freedom


@dataclass(frozen=True)
class Subtree:
    """A node that is still to be looked at, with the colours of its parent."""

    index: Any
    colours: Colours
    pairs: tuple[tuple[int, int], ...] = ()


class MatchingTree:
    def __init__(
        self, first: ReducedField, second: ReducedField, s: Scalar | None, evidence: Any
    ) -> None:
        confirm((first.n, first.r) == (second.n, second.r), "the normal forms differ in size")
        self.first, self.second, self.s = first, second, s
        self.palette = Palette(first, second, s, evidence)
        self.nodes = field(evidence, "tree", list)
        self.symmetries = list(map(self._symmetry, field(evidence, "symmetries", list)))
        self._unvisited = set(range(len(self.nodes)))

    def confirm_no_change(self) -> None:
        self._confirm_closed([Subtree(0, self.palette.start())])

    def count_symmetries(self) -> int:
        """For a form and itself: how many matchings its symmetries induce.

        One path, the spine, sends each unit to itself. At each of its nodes the symmetries that
        fix the earlier units move the next one through an orbit, and all other cases are closed.
        """
        order, spine = 1, Subtree(0, self.palette.start())
        while True:
            node, colours = self._visit(spine)
            if node.get("end") == "identity":
                is_forced = len(self.palette.forced(colours)) == self.first.r
                confirm(is_forced, "the spine ends before every unit is fixed")
                return order
            j, branches, moves = self._cases(node, colours, spine)
            own = [branch for branch in branches if branch.pairs[-1] == (j, j)]
            confirm(len(own) == 1, "a node on the spine does not send its unit to itself")
            self._confirm_closed([branch for branch in branches if branch is not own[0]])
            order, spine = order * len(_reached([j], moves)), own[0]

    def _symmetry(self, entry: Any) -> list[int]:
        change, _ = read_change(field(entry, "change", dict), self.second.n)
        images = induced(self.second, self.second, change) if change.speed == 1 else None
        if images is None:
            raise Rejected("a change that it lists as a symmetry does not keep the model")
        return images

    def _visit(self, branch: Subtree) -> tuple[dict[str, Any], Colours]:
        spend()
        is_new = type(branch.index) is int and branch.index in self._unvisited
        confirm(is_new, "a node of the tree is missing, or is used twice")
        self._unvisited.remove(branch.index)
        node = self.nodes[branch.index]
        confirm(isinstance(node, dict), "a node of the tree is no object")
        if not branch.pairs:
            return node, branch.colours
        return node, self.palette.assuming(branch.colours, *branch.pairs[-1])

    def _confirm_closed(self, waiting: list[Subtree]) -> None:
        while waiting:
            branch = waiting.pop()
            node, colours = self._visit(branch)
            if not self.palette.is_balanced(colours):
                continue
            if "end" not in node:
                waiting += self._cases(node, colours, branch)[1]
                continue
            confirm(node["end"] == "linear", "a case ends although the units' colours agree")
            fails = self._fails(field(node, "direction", str), self.palette.forced(colours))
            confirm(fails, "a case ends although its equations for P and q have a solution")

    def _fails(self, direction: str, pairs: list[tuple[int, int]]) -> bool:
        if self.s is None:
            return fails_at_every_speed(self.first, self.second, pairs)
        if direction == "backward":
            backwards = [(k, j) for j, k in pairs]
            return freedom(self.second, self.first, backwards, ONE / self.s) is None
        return freedom(self.first, self.second, pairs, self.s) is None

    def _cases(
        self, node: Any, colours: Colours, parent: Subtree
    ) -> tuple[int, list[Subtree], list[list[int]]]:
        """The node's unit, the children that its colour allows, and the node's symmetries.

        If a change sends j to k, then followed by a symmetry it sends j to the image of k. So a
        closed case closes its whole orbit, as long as the symmetries fix what is assumed.
        """
        j = self.first.unit(node.get("unit"))
        places = field(node, "symmetries", list) if "symmetries" in node else []
        is_listed = all(type(k) is int and 0 <= k < len(self.symmetries) for k in places)
        confirm(is_listed, "a node uses a symmetry that is not listed")
        moves = [self.symmetries[k] for k in set(places)]
        stays = all(move[k] == k for move in moves for _, k in parent.pairs)
        confirm(stays, "a node uses a symmetry that moves an assumed unit")
        children = field(node, "children", list)
        confirm(all(type(x) is list and len(x) == 2 for x in children), "a child is no pair")
        cases = [(self.second.unit(k), index) for k, index in children]
        partners = self.palette.partners(colours, j)
        confirm(partners <= _reached((k for k, _ in cases), moves), "a node leaves out a case")
        branches = (Subtree(i, colours, (*parent.pairs, (j, k))) for k, i in cases if k in partners)
        return j, list(branches), moves


def _reached(units: Iterable[int], moves: list[list[int]]) -> set[int]:
    found, new = set[int](), set(units)
    while new:
        spend()
        found |= new
        new = {move[k] for move in moves for k in new} - found
    return found
