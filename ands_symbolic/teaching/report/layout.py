"""Places an acyclic graph in rows, so that every edge points down and passes between the nodes."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean
from typing import TypeAlias

from scipy.optimize import isotonic_regression

Needs: TypeAlias = Mapping[str, Sequence[str]]
Edge: TypeAlias = tuple[str, str]

_SWEEPS = 24
_GAP = 0.1
"""Between neighbours in a row, in widths of a node."""


@dataclass(frozen=True)
class Layout:
    places: dict[str, tuple[float, int]]
    """The centre of each node, in widths of a node from the left edge, and its row."""
    routes: dict[Edge, list[tuple[float, int]]]
    """The places that an edge passes, both ends included."""


def essential(needs: Needs) -> dict[str, list[str]]:
    """Without the edges that a longer path implies.

    >>> essential({"a": [], "b": ["a"], "c": ["a", "b"]})["c"]
    ['b']
    """
    above: dict[str, set[str]] = {}
    for name in TopologicalSorter(needs).static_order():
        above[name] = {far for near in needs[name] for far in (near, *above[near])}
    return {
        name: [one for one in used if not any(one in above[other] for other in used)]
        for name, used in needs.items()
    }


def layered(needs: Needs) -> Layout:
    """Sugiyama's method: rows by depth, order by the neighbours' mean, then even spacing."""
    depth = _depths(needs)
    chains = {}
    for name, used in needs.items():
        for one in used:
            between = {f"{one} {name} {k}": k for k in range(depth[one] + 1, depth[name])}
            chains[one, name] = [one, *between, name]
            depth |= between
    links = [link for chain in chains.values() for link in itertools.pairwise(chain)]
    near: dict[str, list[str]] = {name: [] for name in depth}
    for upper, lower in links:
        near[upper].append(lower)
        near[lower].append(upper)
    rows = [[name for name in depth if depth[name] == k] for k in range(max(depth.values()) + 1)]
    widths = {name: (1.0 if name in needs else 0.0) + _GAP for name in depth}
    x = dict.fromkeys(depth, 0.0)
    for row in rows:
        x |= _spaced(row, x, widths)
    attempts = []
    for sweep in range(_SWEEPS):
        for row in rows[:: (-1) ** sweep]:
            wished = {name: fmean([x[other] for other in near[name]] or [x[name]]) for name in row}
            x |= _spaced(sorted(row, key=wished.__getitem__), wished, widths)
        attempts.append(dict(x))
    x = min(reversed(attempts), key=lambda x: _crossings(links, x, depth))
    left = min(x[name] - widths[name] / 2 for name in x)
    places = {name: (x[name] - left, depth[name]) for name in x}
    routes = {edge: [places[name] for name in chain] for edge, chain in chains.items()}
    return Layout({name: places[name] for name in needs}, routes)


def _depths(needs: Needs) -> dict[str, int]:
    order = list(TopologicalSorter(needs).static_order())
    depth = dict.fromkeys(needs, 0)
    for name in order:
        depth[name] = max((depth[one] + 1 for one in needs[name]), default=0)
    for name in reversed(order):  # a lemma moves down to where it is first used
        users = [depth[other] - 1 for other in needs if name in needs[other]]
        depth[name] = min(users, default=depth[name])
    return depth


def _spaced(
    row: Sequence[str], wished: Mapping[str, float], widths: Mapping[str, float]
) -> dict[str, float]:
    """The places nearest to those wished for, in this order and without overlap."""
    steps = ((widths[a] + widths[b]) / 2 for a, b in itertools.pairwise(row))
    packed = list(itertools.accumulate(steps, initial=0.0))
    slack = isotonic_regression([wished[name] - x for name, x in zip(row, packed, strict=True)]).x
    return {name: float(x + s) for name, x, s in zip(row, packed, slack, strict=True)}


def _crossings(links: Sequence[Edge], x: Mapping[str, float], depth: Mapping[str, int]) -> int:
    return sum(
        depth[a] == depth[c] and (x[a] - x[c]) * (x[b] - x[d]) < 0
        for (a, b), (c, d) in itertools.combinations(links, 2)
    )
