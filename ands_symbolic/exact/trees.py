"""Trees of expressions: made from exact numbers, changed, and written as text that reads back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..runtime.budget import spend
from .ambiguity import tolerating
from .real import ZERO, Real, Scalar
from .syntax import Node, parse
from .writing import text


def named(name: str) -> Node:
    return Node("name", (), name)


def tree_of(x: Scalar) -> Node:
    """With a name for each parameter, and only rationals that are not negative as its numbers."""
    if isinstance(x, Real):
        with tolerating():
            return parse(text(x))
    return Node("neg", (Node("number", (), -x),)) if x < 0 else Node("number", (), x)


def weighted_sum(terms: Iterable[tuple[Scalar, Node | None]]) -> Node:
    """Σ c·tree, without the terms whose c is 0. None stands for the constant 1."""
    found = []
    for c, tree in terms:
        if c:
            is_negative = not isinstance(c, Real) and c < 0
            term = tree_of(-c if is_negative else c)
            if tree is not None:
                term = tree if term.value == 1 else Node("mul", (term, tree))
            found.append(Node("neg", (term,)) if is_negative else term)
    spend()
    return Node("add", tuple(found)) if found[1:] else found[0] if found else tree_of(ZERO)


def names_of(*trees: Node) -> set[str]:
    found, waiting = set(), list(trees)
    while waiting:
        node = waiting.pop()
        waiting += node.args
        if node.op == "name":
            found.add(node.value)
    spend()
    return found


def substituted(node: Node, values: Mapping[str, Node]) -> Node:
    """With these trees for these names, all at once."""
    if not node.args:
        return values.get(node.value, node) if node.op == "name" else node
    return Node(node.op, tuple([substituted(x, values) for x in node.args]), *node[2:])


def written(node: Node) -> str:
    """Text with one reading, whose tree is written in the same way again.

    >>> written(parse("2(x + -y)^2/(3k) - 0.5sin(x)"))
    '2*(x - y)^2/(3*k) - 1/2*sin(x)'
    """
    match node.op:
        case "name" | "pi":
            return str(node.value or node.op)
        case "number":  # never with an exponent, which a state E would make ambiguous
            return str(node.value) if "e" in (short := text(node.value)) else short
        case "add":
            spend()
            terms = (_bracketed(x) if x.op == "add" else written(x) for x in node.args)
            return " + ".join(terms).replace(" + -", " - ")
        case "neg":
            [x] = node.args
            return "-" + (_bracketed(x) if x.op in ("add", "neg") else written(x))
        case "inv":
            return f"1/{_bracketed(node.args[0])}"
        case "mul":
            first, *rest = node.args
            lead = written(first) if first.op in ("number", "inv", "pow") else _bracketed(first)
            return lead + "".join(map(_further_factor, rest))
        case "pow":
            return "^".join(map(_bracketed, node.args))
    return f"{node.op}({', '.join(map(written, node.args))})"


def _further_factor(node: Node) -> str:
    if node.op == "inv":
        return f"/{_bracketed(node.args[0])}"
    return f"*{written(node) if node.op == 'pow' else _bracketed(node)}"


def _bracketed(node: Node) -> str:
    plain = written(node)
    is_whole = "/" not in plain if node.op == "number" else node.op not in OPERATORS
    return plain if is_whole else f"({plain})"


OPERATORS = frozenset({"add", "neg", "mul", "inv", "pow"})
