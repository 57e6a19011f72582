"""What the notebooks in examples/ share: boxes read as numbers, and results that fit a phone."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Protocol

from ..exact.reading import Reader
from ..numerics.arrays import float_below
from ..runtime.errors import BadInput
from .report.markup import Html, tag
from .report.typesetting import typeset

LARGEST = 1e100
"""Plots use floats, and sums of weights up to this size are far from overflowing."""
_ALIGNED = re.compile(r"\\begin\{aligned\}(.*?)\\end\{aligned\}", re.S)
_STYLE = Html(
    ".ands-fitted { container-type: inline-size; width: 100%; overflow-wrap: anywhere }"
    ".ands-fitted math { padding: .25em 0 }"
    ".ands-fitted mtd { padding: .1em .4em }"
    ".ands-fitted mtable.matrix { border: solid; border-width: 0 1px; border-radius: .45em / 45% }"
)


class HasLatex(Protocol):
    def latex(self) -> str: ...


def faults(boxes: Mapping[str, str]) -> list[str]:
    """A message for each box, by its name on the screen, that holds no weight that can be drawn.

    >>> faults({"unit 1, bias": "3o", "unit 1, slope": "sqrt(2)"})
    ["unit 1, bias: '3o' has the letter o; write a number, such as 3, 1/3 or sqrt(2)"]
    """
    return [f"{name}: {fault}" for name, typed in boxes.items() if (fault := _fault(typed))]


def _fault(typed: str) -> str:
    advice = "write a number, such as 3, 1/3 or sqrt(2)"
    if not typed.strip():
        return f"this box is empty; {advice}"
    reader = Reader()
    try:
        weight = reader.scalar(typed)
    except BadInput as error:
        return str(error)
    if reader.typed:
        return f"{typed!r:.30} has the letter {min(reader.typed):.30}; {advice}"
    if abs(float_below(weight)) > LARGEST:
        return f"{typed!r:.30} is too large to draw; keep it between -{LARGEST:g} and {LARGEST:g}"
    return ""


def fitted(result: HasLatex) -> Html:
    """As mathematics whose lines break at the edge of the page."""
    lines = _ALIGNED.sub(lambda found: found[1].replace("&", ""), result.latex())
    formula = typeset(lines.replace(r"\textbf", r"\text"))
    return tag("div.ands-fitted", tag("style", _STYLE), formula)
