"""A model as an equation file that reads back with the same units, in the same order."""

from __future__ import annotations

from itertools import islice

from ...exact.pacing import paced
from ...exact.real import parameters
from ...exact.vectors import Vector, nonzeros, stored, stored_in
from ...exact.writing import combination
from ...model.activations import TANH
from ...model.display import affine, right_sides
from ...model.parameters import unused_names
from ...model.representation import Representation
from ...model.system import TIME, SmoothSystem
from .biases import glued_or_indexed, other_state_terms
from .names import doubtful, misspelt, without_exponents

_MOST_REPEATED_TERMS = 500
"""If the equations could repeat more terms of arguments, the arguments get names."""


def to_equations(mu: Representation | SmoothSystem) -> str:
    """The text of the file. Hidden units get names where reading would otherwise lose them.

    >>> print(to_equations(Representation([[0, 0, "w", 1]], [[1, 2], [1, 2]], assume="w > 0")))
    assume w > 0
    u1 = 2*x1 + 1
    u2 = 2*x1 + 1
    x1' = -x1 + w*tanh(u1) + tanh(u2)
    <BLANKLINE>
    """
    if isinstance(mu, SmoothSystem):
        lines, doubted = mu.equations(), list(mu.parameters)
    else:
        lines = equation_lines(mu)
        doubted = _doubtful(mu, [line.partition(" ")[0] for line in lines[: -mu.n]])
    declared = [f"parameter {name}" for name in doubted]
    assumed = (without_exponents(f"assume {c}", mu.states) for c in mu.assumptions)
    return "\n".join([*declared, *dict.fromkeys(assumed), *lines, ""])


def equation_lines(mu: Representation) -> list[str]:
    """The definitions and equations. Files of release 0.1 are recognised by these very lines."""
    g, states = mu.g.function, mu.states
    arguments = [_argument(a, states) for a in paced(mu.a, cost=10 * mu.n)]
    lines = []
    if _needs_names(mu, arguments):
        names = unused_names("u", mu.r, (*states, *mu.parameters))
        lines += [f"{name} = {u}" for name, u in zip(names, arguments, strict=True)]
        arguments = names
    units = [f"{g}({u})" for u in (*states, *arguments)]
    sides = right_sides(mu.linear, mu.rows, states, units, combination)
    silent = [
        unit for unit, w in zip(units[mu.n :], mu.outgoing, strict=True) if not any(stored(w))
    ]
    if mu.g is not TANH and not mu.r and not any(stored_in(mu.w[1:])):
        silent = units[:1]  # only a term can say which activation this is
    sides[-1] += "".join(f" + 0*{unit}" for unit in silent)
    lines += [f"{name}' = {side}" for name, side in zip(states, sides, strict=True)]
    return without_exponents("\n".join(lines), states).split("\n")


def _doubtful(mu: Representation, defined: list[str]) -> list[str]:
    """The parameters that reading would refuse, unless they are declared."""
    names = mu.parameters
    if not names:
        return []
    given, used = {*mu.states, *defined}, frozenset().union(*map(parameters, mu.formulas))
    found = {
        TIME,
        "e",
        *misspelt(names, mu.states, defined),
        *doubtful(names, mu.states, given, used),
        *glued_or_indexed(mu, names),
        *other_state_terms(mu, names, {*given, *names}),
    }
    return [name for name in names if name in found]


def _argument(a: Vector, states: tuple[str, ...]) -> str:
    """The text of a hidden unit's argument, which reads as neither a number nor a visible unit."""
    written = affine(a, states)
    if not any(stored(a[1:])):
        return f"{written} + 0*{states[0]}"
    return f"1*{written}" if _is_bare_state(a) else written


def _is_bare_state(a: Vector) -> bool:
    return not a[0] and list(islice(filter(None, stored(a)), 2)) == [1]


def _needs_names(mu: Representation, arguments: list[str]) -> bool:
    first_uses = [next((i for i, _ in nonzeros(w)), mu.n) for w in mu.outgoing]
    return (
        len(set(arguments)) < mu.r
        or first_uses != sorted(first_uses)
        or mu.n * (mu.n - 1) * mu.r > _MOST_REPEATED_TERMS
    )
