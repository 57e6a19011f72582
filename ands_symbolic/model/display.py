"""A model's parts as equations, LaTeX and SymPy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..exact.pacing import paced
from ..exact.real import UNIT, Real, Scalar, parameter
from ..exact.vectors import Matrix, Vector, nonzeros
from ..exact.writing import combination, text
from ..runtime.turn import exclusive
from .activations import Activation

MOST_ENTRIES = 200
"""A model with more weights than this is summarised, not displayed."""

LONGEST_LINE = 2000
"""So is one with an equation of more characters than this, about a screenful."""

_Writer = Callable[[Iterable[tuple[Scalar, str]]], str]


def _weighted(weights: Vector, names: Sequence[str]) -> Iterable[tuple[Scalar, str]]:
    return [(c, names[j]) for j, c in nonzeros(weights)]


def affine(a: Vector, names: Sequence[str], write: _Writer = combination) -> str:
    """The affine function a_0 + Σ a_j x_j."""
    return write([*_weighted(a[1:], names), (a[0], "")])


def equations(
    linear: Matrix, rows: Matrix, arguments: Matrix, g: Activation, states: Sequence[str]
) -> list[str]:
    units = [f"{g.function}({affine(a, states)})" for a in arguments]
    sides = right_sides(linear, rows, states, units, combination)
    return [f"{name}' = {side}" for name, side in zip(states, sides, strict=True)]


def latex_equations(
    linear: Matrix, rows: Matrix, arguments: Matrix, g: Activation, states: Sequence[str]
) -> str:
    from ..exact.symbolic import latex

    names = [latex(parameter(name)) for name in states]
    units = [rf"{g.latex}\left({affine(a, names, latex_combination)}\right)" for a in arguments]
    sides = right_sides(linear, rows, names, units, latex_combination)
    lines = (rf"\frac{{d{name}}}{{dt}} &= {side}" for name, side in zip(names, sides, strict=True))
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def latex_combination(terms: Iterable[tuple[Scalar, str]]) -> str:
    """Σ c·name in LaTeX, as ``exact.writing.combination`` writes it in text."""
    from ..exact.symbolic import latex

    pieces = []
    for c, name in terms:
        if c:
            is_sum = isinstance(c, Real) and c.den == UNIT and len(c.num) > 1
            negative = text(c).startswith("-") and (not isinstance(c, Real) or len(c.num) == 1)
            factor = latex(-c if negative else c)
            factor = rf"\left({factor}\right)" if is_sum else factor
            factor = name if factor == "1" and name else f"{factor} {name}".rstrip()
            pieces.append(f"{'-' if negative else '+'} {factor}")
    return " ".join(pieces).removeprefix("+ ") or "0"


def right_sides(
    linear: Matrix, rows: Matrix, names: Sequence[str], units: Sequence[str], write: _Writer
) -> list[str]:
    return [
        write([*_weighted(leak, names), *_weighted(row[1:], units), (row[0], "")])
        for leak, row in paced(zip(linear, rows, strict=True), cost=10 * len(units))
    ]


def literal(rows: Matrix) -> str:
    """A matrix as Python source."""
    return "[" + ", ".join("[" + ", ".join(map(_entry, row)) + "]" for row in rows) + "]"


def leak_argument(taus: tuple[Scalar | None, ...] | None, linear: Matrix) -> str:
    if taus is None:
        return f"L={literal(linear)}"
    written = ["'inf'" if tau is None else _entry(tau) for tau in taus]
    return f"tau={written[0]}" if len(set(written)) == 1 else f"tau=[{', '.join(written)}]"


def _entry(x: Scalar) -> str:
    written = text(x)
    return written if written.lstrip("-").isdigit() else repr(written)


def sympy_tau(taus: tuple[Scalar | None, ...] | None, symbols: Mapping[str, Any]) -> Any:
    import sympy

    from ..exact.symbolic import to_sympy

    if taus is None:
        return None
    values = tuple(sympy.oo if tau is None else to_sympy(tau, symbols) for tau in taus)
    return values[0] if len(set(taus)) == 1 else values


@exclusive()
def sympy_field(L: Any, Wv: Any, A: Any, x: Any, g: Activation) -> Any:
    import sympy

    def combined(weights: Iterable[Any], terms: Iterable[Any]) -> Any:
        return sympy.Add(*(c * term for c, term in zip(weights, terms, strict=True) if c != 0))

    units = [1, *map(g.sympy, x), *(g.sympy(combined(a, [1, *x])) for a in A.tolist())]
    sides = zip(L.tolist(), Wv.tolist(), strict=True)
    return sympy.ImmutableMatrix([combined([*leak, *row], [*x, *units]) for leak, row in sides])
