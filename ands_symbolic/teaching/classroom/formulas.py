"""The formulas of exercises and of answers to them, typeset as they are written."""

from __future__ import annotations

import re

from ...claims.notation import latex_of, sign
from ...exact.syntax import parse
from ...exact.tokens import split_commas
from ...exact.writing import brief
from ...model.representation import Representation
from ...runtime.errors import BadInput, Undecided
from ..exercises.base import LONGEST_ANSWER
from ..exercises.wording import argument, visible_part
from ..report.markup import Html, html, separated, tag
from ..report.typesetting import Garbled, typeset

_RELATION = re.compile(r"(->|[<>!]=|[<>=])")
_WORDS = re.compile(r"[^\W\d]{2,} +[^\W\d]{2,}|\b(?:op\d|swap|flip|done|none|theta|θ)")
"""Prose, moves and elements of the group, which are no arithmetic."""
_HIDDEN = " + hidden units"


def written(line: str) -> Html:
    """Formulas with relations and commas between them. Any other text is shown as it is.

    >>> print(written("c = 1/2"))  # doctest: +ELLIPSIS
    <span class="formula">...<mfrac>...
    >>> print(written("swap 1 2 <b>"))
    <code>swap 1 2 &lt;b&gt;</code>
    """
    if len(line) > LONGEST_ANSWER or _WORDS.search(line):
        return tag("code", line[:LONGEST_ANSWER])
    try:
        return separated(typeset(_relation(item)) for item in split_commas(line))
    except (BadInput, Undecided, Garbled):
        return tag("code", line)


def _relation(text: str) -> str:
    parts = enumerate(_RELATION.split(text))
    return " ".join(sign(part).latex if k % 2 else _side(part.strip()) for k, part in parts)


def _side(text: str) -> str:
    if text.startswith("d/dt "):
        return r"\frac{d}{dt} " + _side(text.removeprefix("d/dt "))
    if text.endswith("'"):
        return _side(text.rstrip("'")) + "'"
    return latex_of(parse(text))


def network(name: str, mu: Representation) -> Html:
    """With its hidden units numbered, since answers name them."""
    equations = (
        tag("div", written(line.removesuffix(_HIDDEN)), _HIDDEN * line.endswith(_HIDDEN))
        for line in visible_part(mu)
    )
    units = (_unit(mu, k) for k in range(1, mu.r + 1))
    return tag("div.network", tag("b", f"{name}:"), tag("div", equations, units))


def _unit(mu: Representation, k: int) -> Html:
    """The weight stands apart, even if it is 1 or a fraction. With several states it is a list."""
    weights = written(", ".join(map(brief, mu.outgoing[k - 1])))
    weight = html("(", weights, ")") if mu.n > 1 else weights
    term = written(f"tanh({argument(mu, k)})")
    return tag("span.unit", tag("b", f"[{k}]"), " ", weight, " ", term)
