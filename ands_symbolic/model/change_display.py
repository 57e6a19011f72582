"""A change of coordinates as equations, in text and in LaTeX.

``old`` and ``new`` name the states before and after it; by default x1, x2, ... and y1, y2, ...
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..exact.real import parameter
from ..exact.vectors import Vector, unit_vector
from ..exact.writing import brief, text
from .display import LONGEST_LINE, affine, latex_combination
from .parameters import unused_names
from .result import indented, latex_text

if TYPE_CHECKING:
    from .change import Change

NEW_STATES = "The second model's states, in those of the first:"


def equations(change: Change, old: Sequence[str] = (), new: Sequence[str] = ()) -> list[str]:
    """One equation for each new state, and then s unless it is 1."""
    old, new = _both_names(change, old, new)
    lines = [f"{y} = {affine(row, old)}" for y, row in zip(new, change.rows, strict=True)]
    return lines + ([] if change.speed == 1 else [f"s = {text(change.speed)}"])


def formulas(change: Change, old: Sequence[str] = (), new: Sequence[str] = ()) -> list[str]:
    """``equations`` in LaTeX."""
    from ..exact.symbolic import latex

    old, new = ([latex(parameter(x)) for x in names] for names in _both_names(change, old, new))
    rows = zip(new, change.rows, strict=True)
    lines = [f"{y} = {affine(row, old, latex_combination)}" for y, row in rows]
    return lines + ([] if change.speed == 1 else [f"s = {latex(change.speed)}"])


def summary(change: Change, old: Sequence[str] = (), new: Sequence[str] = ()) -> list[str]:
    """``equations``, or for a long change one line with its size."""
    if change.is_short and max(map(len, lines := equations(change, old, new))) <= LONGEST_LINE:
        return lines
    speed = "" if change.speed == 1 else f" and s = {brief(change.speed)}"
    return [f"(y = P x + q with {change.n:,} states{speed}, too long to print)"]


def report(change: Change, old: Sequence[str], new: Sequence[str], moves_states: bool) -> list[str]:
    """The lines of an answer, for a change from one model to another."""
    if not moves_states:
        return [f"The second model runs s = {brief(change.speed)} times as fast."]
    lines = [NEW_STATES, *indented(summary(change, old, new))]
    return lines + ["--json, or .change in Python, gives it in full."] * (not change.is_short)


def mapping(change: Change, states: Sequence[str]) -> str:
    """As a map of one model's states to themselves, such as "x -> -y, y -> x".

    The states that stay as they are are left out.
    """
    pieces = [f"{states[i]} -> {affine(row, states)}" for i, row in _moved_rows(change)]
    line = ", ".join(pieces) or "the identity"
    return line if len(line) <= LONGEST_LINE else "(too long to print)"


def latex_mapping(change: Change, states: Sequence[str]) -> str:
    """``mapping`` in LaTeX."""
    from ..exact.symbolic import latex

    if "->" not in (line := mapping(change, states)):
        return latex_text(line)
    names = [latex(parameter(name)) for name in states]
    return r",\ ".join(
        rf"{names[i]} \mapsto {affine(row, names, latex_combination)}"
        for i, row in _moved_rows(change)
    )


def _moved_rows(change: Change) -> Iterable[tuple[int, Vector]]:
    return ((i, row) for i, row in enumerate(change.rows) if row != unit_vector(change.n, i + 1))


def _both_names(
    change: Change, old: Sequence[str], new: Sequence[str]
) -> tuple[Sequence[str], Sequence[str]]:
    """If a name would have two meanings, the new states get a suffix."""

    def default(letter: str) -> list[str]:
        is_bare = change.n == 1 and letter not in change.parameters
        return [letter] if is_bare else unused_names(letter, change.n, change.parameters)

    old, new = old or default("x"), new or default("y")
    while not {*old, *change.parameters}.isdisjoint(new):
        new = [f"{name}_new" for name in new]
    return old, new
