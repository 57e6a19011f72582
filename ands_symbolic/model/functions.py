"""What the functions in ``exact.tokens.SMOOTH_FUNCTIONS`` are, and trees in SymPy and LaTeX."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from ..exact.reading import Reader
from ..exact.syntax import Node, parse
from ..exact.trees import OPERATORS
from .activations import BY_FUNCTION

ELEMENTARY = frozenset({"sin", "cos", "softplus"})
"""Engines compute these themselves. softplus(u) is log(1 + exp(u))."""

FORMULAS = {
    "tan": "sin(u)/cos(u)",
    "atanh": "(log(1 + u) - log(1 - u))/2",
    "silu": "u*sigmoid(u)",
    "gelu": "u*(1 + erf(u/sqrt(2)))/2",
    "gelu_tanh": "u*(1 + tanh(sqrt(2/pi)*(u + 0.044715*u^3)))/2",
}
"""These are their formulas in u. The last is Hendrycks and Gimpel's approximation of GELU."""


@functools.cache
def formula(function: str) -> Node:
    return parse(FORMULAS[function])


def sympy_of(node: Node, names: Mapping[str, Any]) -> Any:
    """The tree as a SymPy expression, with these expressions for its names."""
    import sympy

    from ..exact.symbolic import to_sympy

    if node.op == "name":
        return names[node.value]
    if node.op in ("number", "pi", "root", "det"):
        return to_sympy(Reader().evaluate(node))
    args = [sympy_of(arg, names) for arg in node.args]
    if node.op in BY_FUNCTION:
        return BY_FUNCTION[node.op].sympy(*args)
    if node.op in FORMULAS:
        return sympy_of(formula(node.op), {"u": args[0]})
    own = {
        "add": sympy.Add,
        "mul": sympy.Mul,
        "pow": sympy.Pow,
        "neg": lambda u: -u,
        "inv": lambda u: 1 / u,
        "softplus": lambda u: sympy.log(1 + sympy.exp(u)),
    }
    return (own.get(node.op) or getattr(sympy, node.op))(*args)


def latex_of(node: Node) -> str:
    """The tree as it is written, with nothing simplified."""
    from ..exact.symbolic import latex

    def bracketed(x: Node, operators: Any = ("add", "neg")) -> str:
        is_compound = x.op in operators or (operators is OPERATORS and x.op == "number")
        return rf"\left({latex_of(x)}\right)" if is_compound else latex_of(x)

    match node.op:
        case "name" | "number" | "pi":
            return latex(Reader().evaluate(node))
        case "add":
            return " + ".join(map(latex_of, node.args)).replace(" + -", " - ")
        case "neg":
            return "-" + bracketed(node.args[0])
        case "mul" | "inv":
            factors = node.args if node.op == "mul" else (node,)
            top = r" \cdot ".join(bracketed(x) for x in factors if x.op != "inv") or "1"
            bottom = r" \cdot ".join(bracketed(x.args[0]) for x in factors if x.op == "inv")
            return rf"\frac{{{top}}}{{{bottom}}}" if bottom else top
        case "pow":
            return f"{{{bracketed(node.args[0], OPERATORS)}}}^{{{latex_of(node.args[1])}}}"
        case "sqrt":
            return rf"\sqrt{{{latex_of(node.args[0])}}}"
    name = node.op.replace("_", r"\_")
    name = BY_FUNCTION[node.op].latex if node.op in BY_FUNCTION else rf"\operatorname{{{name}}}"
    return rf"{name}\left({', '.join(map(latex_of, node.args))}\right)"
