"""Checked scalars as SymPy objects and LaTeX. Importing this module imports SymPy.

SymPy guesses signs from a few digits while it builds an expression, so a function of anything but
a rational is built unevaluated. Where a few digits would mislead it, as in tanh(tanh(201) -
tanh(200)), the argument is also wrapped in ``UnevaluatedExpr``, which ``doit`` removes.

Those guesses change mpmath's precision for a moment, so they are made in this thread's turn.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

import sympy
from gmpy2 import mpq
from sympy.printing.latex import greek_letters_set

from ..runtime.turn import exclusive
from .balls import enclose, precision
from .fold import Fold
from .real import Atom, Real, Scalar
from .writing import brief, text

Symbols = Mapping[str, Any] | None
_STEM = rf"(?:[^\W\d_]|(?i:{'|'.join(sorted(greek_letters_set))}))"
_PLAIN_NAME = re.compile(rf"{_STEM}(?:\d*|_(?:\d+|{_STEM}{{1,2}}))")
"""A letter or a Greek letter's name, with a short subscript."""
LONGEST_LATEX = 1000
"""Characters of a number, past which ``latex`` leaves digits out."""
_GUESSING_BITS = 32
"""About the precision at which SymPy guesses a sign. Half of it must survive."""


def symbol(name: str, symbols: Symbols = None) -> Any:
    """The caller's own symbol of that name if there is one, else a plain ``Symbol``."""
    return symbols[name] if symbols and name in symbols else sympy.Symbol(name)


@exclusive()
def to_sympy(x: Scalar, symbols: Symbols = None) -> Any:
    """
    >>> from ands_symbolic.exact.reading import scalar
    >>> to_sympy(scalar("sqrt(8)*tanh(-1)/a"))
    -2*sqrt(2)*tanh(1)/a
    """
    if not isinstance(x, Real):
        return _rational(x)
    atom = functools.partial(_atom, symbols)
    return Fold(_rational, atom, add=lambda terms: sympy.Add(*terms))(x)


@exclusive()
def to_matrix(rows: Iterable[Iterable[Scalar]], width: int, symbols: Symbols = None) -> Any:
    entries = [to_sympy(x, symbols) for row in rows for x in row]
    return sympy.ImmutableMatrix(len(entries) // width if width else 0, width, entries)


@exclusive()
def to_latex(expression: Any) -> str:
    """SymPy's LaTeX, but with names kept as text: it would print xdot as a dotted x."""
    names = {
        s: r"\mathit{" + s.name.replace("_", r"\_") + "}"
        for s in expression.free_symbols
        if not _PLAIN_NAME.fullmatch(s.name)
    }
    return str(sympy.latex(expression, symbol_names=names))


def latex(x: Scalar) -> str:
    """x in LaTeX. Names hold only letters, digits and ``_``, so they cannot carry commands."""
    written = text(x)
    if len(written) > LONGEST_LATEX:
        return r"\texttt{" + brief(x).replace("_", r"\_").replace("^", "**") + "}"
    if not isinstance(x, Real) and "/" not in written:
        digits, _, exponent = written.partition("e")
        return rf"{digits} \cdot 10^{{{exponent}}}" if exponent else digits
    return to_latex(to_sympy(x))


def latex_matrix(rows: Iterable[Iterable[Scalar]]) -> str:
    body = r" \\ ".join(" & ".join(map(latex, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def _rational(x: mpq) -> Any:
    return sympy.Rational(int(x.numerator), int(x.denominator))


def _is_delicate(atom: Atom) -> bool:
    with precision(_GUESSING_BITS):
        return bool(enclose(atom.real()).rel_accuracy_bits() < _GUESSING_BITS // 2)


def _atom(symbols: Symbols, atom: Atom, fold: Fold[Any]) -> Any:
    arg = fold(atom.arg)
    safe = not isinstance(atom.arg, Real)
    if not safe and not atom.parameters and _is_delicate(atom):
        arg = sympy.UnevaluatedExpr(arg)
    match atom.kind:
        case "parameter":
            return symbol(atom.data, symbols)
        case "pi":
            return sympy.pi
        case "radical":
            return sympy.Pow(arg, sympy.Rational(1, atom.data), evaluate=safe)
        case "det":
            return sympy.Determinant(to_matrix(atom.data, len(atom.data)))
        case "root":
            index, coefficients = atom.data
            polynomial = sympy.Poly(list(map(int, reversed(coefficients))), sympy.Dummy("x"))
            return sympy.CRootOf(polynomial, index - 1)
        case "exp" | "log" | "tanh":
            return getattr(sympy, atom.kind)(arg, evaluate=safe or bool(atom.parameters))
        case "opaque":
            with sympy.evaluate(safe or bool(atom.parameters)):
                return atom.data.sympy(arg)
    raise atom.unexpected("SymPy's form")
