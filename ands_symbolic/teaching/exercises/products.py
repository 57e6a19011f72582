"""Elements of the group, as students type them."""

from __future__ import annotations

import operator
import re
import unicodedata
from functools import reduce

from ...algebra.group import Symmetry
from ...runtime.errors import BadInput
from .wording import label, labels

SYNTAX = (
    "theta2 flips unit 2; (1 2 3) moves unit 1 to 2, 2 to 3 and 3 to 1. In a product such as "
    "theta2 (1 2), the right factor acts first."
)
_FACTOR = re.compile(
    r"(?:theta|θ|flip(?: +unit)?|t) *_? *(?:(?P<flip>\d+)|[{(](?P<flips>[\d ,]+)[})])"
    r"|swap(?: +units)? *(?P<swap>\d+(?:[ ,]+| +and +)\d+)"
    r"|\((?P<cycle>[\d ,]+)\)|(?P<id>identity|id|e)\b"
)
_BETWEEN = re.compile(r"(?:[\s∘○◦*·.]|(?:o|circ)\b)*")
_SIGMA = re.compile("σ\u0303?|sigma~?")


def factors(answer: str, r: int) -> list[Symmetry]:
    """The factors of a product, so that the last acts first. ``then`` reads left to right.

    >>> factors("θ₁ ∘ (1 2)", 2) == factors("swap 1 2 then flip 1", 2)
    True
    """
    written = unicodedata.normalize("NFKC", answer).lower().replace("\\", "")
    written = re.sub(r"^(?:γ|gamma) *= *", "", written).rstrip(".")
    written, *named = re.split(r",? *(?:with|where) +(?:σ|sigma) *=", written, maxsplit=1)
    if named or r == 2:  # with two units, σ can only be their exchange, as in Example 6
        written = _SIGMA.sub(lambda _: named[0] if named else "(1 2)", written)
    elif _SIGMA.search(written):
        raise BadInput("write σ out as cycles, such as (1 3), or end in: with σ = (1 3)")
    parts = re.split(r",? *(?:\band +)?\bthen\b", written)
    return [factor for part in reversed(parts) for factor in _product(part, r)]


def element(answer: str, r: int) -> Symmetry:
    """
    >>> element("(1 2) theta2", 2)
    θ_1 ∘ σ̃ with σ = (1 2)
    """
    return reduce(operator.mul, factors(answer, r))


def typed(gamma: Symmetry) -> str:
    """An element as a student could type it."""
    cycles = "".join(f"({' '.join(map(str, cycle))})" for cycle in gamma.cycles())
    return " ".join([*(f"theta{k}" for k in sorted(gamma.flips)), cycles]).strip() or "id"


def _product(written: str, r: int) -> list[Symmetry]:
    found = []
    while written := _BETWEEN.sub("", written, count=1):
        if not (match := _FACTOR.match(written)):
            raise BadInput(f"cannot read {written!r:.30}; write factors like theta1, (1 2) or id")
        found.append(_factor(match, r))
        written = written[match.end() :]
    if not found:
        raise BadInput("a factor is missing; write factors like theta1, (1 2) or id")
    return found


def _factor(match: re.Match[str], r: int) -> Symmetry:
    places = range(1, r + 1)
    if match["id"]:
        return Symmetry(places)
    if match["flip"]:
        return Symmetry.theta(r, label(match["flip"], r))
    digits = match["flips"] or match["swap"] or match["cycle"]
    units = labels(" ".join(digits) if r < 10 and digits.isdecimal() else digits, r)
    if len(set(units)) < len(units):
        raise BadInput(f"{match[0]} names a unit twice")
    if match["flips"]:
        return Symmetry(places, units)
    moves = dict(zip(units, units[1:] + units[:1], strict=True))
    return Symmetry(moves.get(k, k) for k in places)
