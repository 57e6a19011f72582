"""The running text, the notation and the bibliography, as HTML."""

from __future__ import annotations

import re

from .bibliography import TOOLS, WORKS, CitedWork
from .markup import Html, html, tag
from .notation import NOTATION
from .opening import OPENING, BookSection, Equation
from .references import linked
from .typesetting import typeset


def passage(shown: BookSection) -> Html:
    defines_words = shown in OPENING
    blocks = (
        _equation(block)
        if isinstance(block, Equation)
        else tag("p", linked(block, words=not defines_words))
        for block in shown.blocks
    )
    heading = tag("h3", f"{shown.key} {shown.title}", id=f"section-{shown.key}")
    return tag("div.passage", heading, blocks)


def _equation(equation: Equation) -> Html:
    number = tag("span", f"({equation.number})")
    formula = tag("div.claim", typeset(equation.latex))
    return tag("div.equation", formula, number, id=f"equation-{equation.number}")


def notation() -> Html:
    rows = (
        tag("li", tag("div.claim", typeset(e.latex)), tag("p", linked(e.meaning)), id=e.anchor)
        for e in NOTATION
    )
    return tag("ul.notation", rows)


def bibliography() -> Html:
    def listed(sources: tuple[CitedWork, ...]) -> Html:
        return tag("ul.sources", (tag("li", s.says, id=s.anchor) for s in sources))

    return html(listed(WORKS), tag("h3", "What the checks rely on"), listed(TOOLS))


def opening_chapter() -> Html:
    """Chapter 1 with the notation and the bibliography, for a page without the other chapters."""
    page = html(
        map(passage, OPENING),
        tag("h3", "Notation"),
        notation(),
        tag("h3", "Bibliography"),
        bibliography(),
    )
    here = set(re.findall(r' id="([^"]+)"', page))
    return Html(re.sub(r' href="#([^"]+)"', lambda to: to[0] if to[1] in here else "", page))
