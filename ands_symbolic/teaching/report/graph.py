"""The dependency graph, as inline SVG. A node has its status as a colour and in words."""

from __future__ import annotations

import itertools
import math
from collections.abc import Container, Sequence

from scipy.cluster.hierarchy import DisjointSet

from ...logic.results import CheckedStatement
from ...logic.status import Status
from .grounds import needs as needs_of
from .layout import Layout, Needs, essential, layered
from .markup import Html, html, status_class, tag
from .opening import CHAPTERS
from .references import name_of

_WIDTH, _HEIGHT, _ROW, _MARGIN = 128, 40, 80, 6
_COLUMNS = 8
_BRIEF = {Status.ALL_SIZES: "all sizes", Status.LISTED_SIZES: "listed sizes"}


def graphs(statements: Sequence[CheckedStatement]) -> Html:
    """Drawings for each chapter, and a grid of the statements that stand alone."""
    checked = {c.id: c for c in statements}
    needs = essential(needs_of(statements))
    joined = [name for group in _components(needs) if len(group) > 1 for name in group]
    alone = [name for name in needs if name not in joined]
    alone.sort(key=lambda name: (checked[name].statement.kind, len(name), name))
    grid = {name: (0.55 + 1.1 * (k % _COLUMNS), k // _COLUMNS) for k, name in enumerate(alone)}
    parts = []
    for number, title in CHAPTERS.items():
        own = {n: c for n, c in checked.items() if n in joined and _chapter(c) == number}
        shown: Needs = {one: [] for name in own for one in needs[name]} | {n: needs[n] for n in own}
        label = f"Chapter {number}: {title}"
        parts += [tag("h3", label)] * bool(own)
        layouts = (layered({name: shown[name] for name in group}) for group in _components(shown))
        parts.append(tag("div.graphs", (_drawing(x, checked, own, _ROW, label) for x in layouts)))
    if alone:
        label = "Statements that rest on no other, and that no other uses"
        parts += [
            tag("h3", label),
            tag("div.graphs", _drawing(Layout(grid, {}), checked, alone, 50, label)),
        ]
    lit = (
        f'.graph:has([data-id="{name}"]:is(:hover, :focus)) [data-ends~="{name}"]'
        for name in joined
    )
    style = Html(f"{', '.join(lit)} {{ stroke: var(--ink); stroke-width: 2.4 }}")
    return html(parts, [tag("style", style)] * bool(joined))


def _chapter(checked: CheckedStatement) -> str:
    return checked.statement.section.partition(".")[0]


def _components(needs: Needs) -> list[list[str]]:
    """The connected parts, the largest first."""
    joined = DisjointSet(needs)
    for name, used in needs.items():
        for one in used:
            joined.merge(name, one)
    groups = ([name for name in needs if name in subset] for subset in joined.subsets())
    return sorted(groups, key=len, reverse=True)


def _drawing(
    layout: Layout, checked: dict[str, CheckedStatement], own: Container[str], row: int, label: str
) -> Html:
    """A statement that is not one of ``own`` is drawn pale: it has its place in another drawing."""

    def at(place: tuple[float, int]) -> tuple[int, int]:
        return round(place[0] * _WIDTH) + _MARGIN, place[1] * row + _MARGIN

    every = [*layout.places.values(), *itertools.chain(*layout.routes.values())]
    width = math.ceil(max(at(place)[0] for place in every) + _WIDTH / 2 + _MARGIN)
    height = max(at(place)[1] for place in every) + _HEIGHT + _MARGIN
    edges = (_edge(ends, list(map(at, route))) for ends, route in layout.routes.items())
    nodes = (_node(checked[name], name in own, *at(place)) for name, place in layout.places.items())
    size = f"width: {width}px; max-width: max(100%, {round(width * 0.7)}px)"
    box = f"0 0 {width} {height}"
    return tag("div.graph", tag("svg", edges, nodes, viewBox=box, style=size, aria_label=label))


def _edge(ends: tuple[str, str], points: list[tuple[int, int]]) -> Html:
    path = f"M{points[0][0]} {points[0][1] + _HEIGHT}"
    for (x0, y0), (x1, y1) in itertools.pairwise(points):
        middle = (y0 + _HEIGHT + y1) // 2
        path += f"V{y0 + _HEIGHT}C{x0} {middle + 4} {x1} {middle - 8} {x1} {y1 - 4}V{y1}"
    return tag("path.edge", d=f"{path}m-3.5 -5l3.5 5l3.5 -5", data_ends=" ".join(ends))


def _node(checked: CheckedStatement, is_own: bool, x: int, y: int) -> Html:
    statement, status = checked.statement, checked.status
    return tag(
        f"a.node.{status_class(status)}.{statement.kind.lower()}{'' if is_own else '.borrowed'}",
        tag("title", f"{statement.title}: {status}"),
        tag("rect", x=x - _WIDTH // 2, y=y, width=_WIDTH, height=_HEIGHT, rx=7),
        tag("text.name", name_of(statement), x=x, y=y + 17),
        tag("text.state", _BRIEF.get(status, status.value), x=x, y=y + 32),
        href=f"#{checked.id}",
        data_id=checked.id,
    )
