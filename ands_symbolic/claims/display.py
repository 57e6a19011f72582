"""A claim as a mathematician would say it, in text and LaTeX, from the tree that is decided."""

from __future__ import annotations

import re

from ..exact.syntax import Node
from ..exact.trees import named, written
from .notation import (
    EQUALS,
    WIDTH,
    Shown,
    bracketed,
    decimal_text,
    indented,
    joined,
    latex_of,
    letter,
    matrix_latex,
    sign,
    words,
)

_CONNECTIVES = ("and", "or", "implies", "iff", "forall", "exists", "forall in", "exists in", "let")
_TERMS = ("call", "model", "variable", "name", "tuple", "set", "entry", "text", "digits")


def shown(node: Node) -> Shown:
    """On one line.

    >>> from ands_symbolic.claims.reading import read
    >>> print(shown(read("forall(a > 0, a^2 != 0 or a in {1, 0.5})", {}).tree).text)
    for all a with a > 0: a^2 ≠ 0 or a ∈ {1, 0.5}
    """
    if node.op in _CONNECTIVES:
        pieces = (opening + _operand(node, part) for opening, part in _clauses(node))
        return joined(pieces, words(" "))
    args = node.args
    match node.op:
        case "not" if args[0].op == "call" and "|" in args[0].value.words:
            return _call(args[0], args[0].value.words.partition("|")[2])
        case "not":
            return "not " + bracketed(shown(args[0]))
        case "compare":
            line = shown(args[0])
            for relation, side in zip(node.value, args[1:], strict=True):
                line += sign(relation) + shown(side)
            return line
        case "call":
            return _call(node, node.value.words.partition("|")[0])
        case "model" | "variable" | "name":
            return letter(node.value)
        case "tuple" if all(x.op == "tuple" for x in args):
            rows = [list(map(shown, row.args)) for row in args]
            plain = "; ".join(joined(row).text for row in rows)
            return Shown(f"({plain})", matrix_latex(rows))
        case "tuple" | "set":
            return bracketed(joined(map(shown, args)), "()" if node.op == "tuple" else "{}")
        case "entry":
            whole = bracketed(shown(args[0])) if _is_phrase(args[0]) else shown(args[0])
            return whole + bracketed(shown(args[1]), "[]")
        case "text":
            return words(f'"{node.value}"')
        case "digits":
            return words(node.value) if "e" in node.value.lower() else Shown(node.value, node.value)
    tree = _with_terms_shown(node)
    plain = re.sub(r"(?<![\w./^])([0-9.]+)\*(?=[^\W\d])", r"\1 ", written(_as_names(tree)))
    return Shown(plain, latex_of(tree))


def lines(node: Node, *, split: bool = False) -> list[Shown]:
    """On as many lines as it needs, with a clause on each. Indents stand for brackets."""
    whole = shown(node)
    if len(whole.text) <= WIDTH and not split:
        return [whole]
    if node.op == "compare" and len(node.args) == 2:
        left, right = node.args
        return [shown(left) + sign(node.value[0]), indented(shown(right))]
    if node.op not in _CONNECTIVES:
        return [whole]
    found = []
    for opening, part in _clauses(node):
        line = opening + _operand(node, part)
        if len(line.text) <= WIDTH and not split:
            found.append(line)
        elif node.op in ("and", "or") and part.op not in _CONNECTIVES[:4]:
            first, *rest = lines(part, split=part.op in _CONNECTIVES)
            found += [opening + first, *rest]
        else:
            found += [opening] if opening.text else []
            found += map(indented, lines(part))
    return found


def _clauses(node: Node) -> list[tuple[Shown, Node]]:
    """The parts of a compound claim, each with the words that lead to it."""
    *before, last = node.args
    word = "for all " if node.op.startswith("forall") else "for some "
    match node.op:
        case "and" | "or":
            return [(words(f"{node.op} " if k else ""), x) for k, x in enumerate(node.args)]
        case "iff":
            return [(words(""), before[0]), (words("exactly when "), last)]
        case "implies":
            conditions = [(words("and " if k else "if "), x) for k, x in enumerate(before)]
            return [*conditions, (words("then "), last)]
        case "let":
            values, last = [], node
            while last.op == "let":
                values.append(letter(last.value) + EQUALS + shown(last.args[0]))
                last = last.args[1]
            opening = "with " + joined(values)
        case "forall in" | "exists in":
            opening = word + letter(node.value) + sign("in") + shown(before[0])
        case _:
            opening = word + joined(map(letter, node.value))
            if before:
                opening += " with " + joined(_operand(node._replace(op="and"), x) for x in before)
    return [(opening + ": ", last)]


def _is_bracketed(whole: Node, part: Node) -> bool:
    is_loose = whole.op in ("iff", "implies") and part.op in ("and", "or")
    return whole.op in _CONNECTIVES[:4] and part.op in _CONNECTIVES and not is_loose


def _operand(whole: Node, part: Node) -> Shown:
    return bracketed(shown(part)) if _is_bracketed(whole, part) else shown(part)


def _call(node: Node, template: str) -> Shown:
    """In the row's words, if those have a place for every argument; otherwise as it is typed."""
    groups: dict[str, list[Shown]] = {}
    for argument in node.args:
        groups.setdefault(argument.value, []).append(shown(argument.args[0]))
    places = [name for name in node.value.takes if name in groups]
    pieces = re.split(r"\{(\d)\}", template)
    if template and places == list(node.value.takes)[: len(set(pieces[1::2]))]:
        filled = (
            joined(groups[places[int(x)]], words(node.value.between)) if k % 2 else _phrase(x)
            for k, x in enumerate(pieces)
        )
        return joined(filled, Shown("", ""))
    arguments = (
        words(name[:-1]) + EQUALS + x if name.endswith("?") else x
        for name in places
        for x in groups[name]
    )
    return words(node.value.name) + bracketed(joined(arguments))


def _phrase(text: str) -> Shown:
    """Words of the table, in which a symbol such as M_r^n is mathematics."""
    pieces = enumerate(re.split(r"([A-Z]_\w\^\w)", text))
    return joined((Shown(x, x) if k % 2 else words(x) for k, x in pieces), Shown("", ""))


def _with_terms_shown(node: Node) -> Node:
    if node.op not in _TERMS:
        return node._replace(args=tuple(map(_with_terms_shown, node.args)))
    term = shown(node)
    return Node("shown", (), bracketed(term) if _is_phrase(node) else term)


def _is_phrase(node: Node) -> bool:
    """Whether it is shown in words, whose end only a bracket can mark."""
    return node.op == "call" and " " in node.value.words


def _as_names(node: Node) -> Node:
    if node.op in ("shown", "number"):
        return named(node.value.text if node.op == "shown" else decimal_text(node.value))
    return node._replace(args=tuple(map(_as_names, node.args)))
