"""A formula of the language as a proposition of Rocq, about the meanings in ``proofs/rocq``.

Integers become ``Z``, numbers ``R``, other matrices ``Mat rows columns``, and equality is Rocq's
own. Any other sort or symbol becomes the definition of that name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..terms import (
    BOOL,
    INT,
    REAL,
    Apply,
    Number,
    Quantified,
    Size,
    Sort,
    Term,
    Variable,
    forall,
    free,
    sorts,
)
from ..vocabulary import BLOCKS, SIZE

_IN_EVERY_SETTING = f"forall (setting : Setting) ({SIZE} : nat), "
_SORTS = {BOOL: "Prop", INT: "Z", REAL: "R", Sort("Curve", ("1",)): "ScalarCurve"}
_RESERVED = {
    "Set": "Subset", "in": "element", "if": "when", "true": "True", "false": "False",
    "positive": "is_positive", "clear": "clear_of",
}  # fmt: skip
_CONNECTIVES = {"and": "/\\", "or": "\\/", "implies": "->", "iff": "<->", "=": "=", "!=": "<>"}
_ARITHMETIC = {sign: sign for sign in ("+", "-", "*", "/", "<", "<=", ">", ">=")} | {"@": "*"}
_ON_MATRICES = {"+": "madd", "-": "msub", "neg": "mneg", "*": "mscale", "/": "mdiv"}

_OVERLOADED = {
    ("velocity", "ScalarCurve"): "scalar_velocity",
    ("columns", "Mat", "Mat"): "paired_columns",
    ("near", "Representation"): "near_representation",
    ("X", "Representation", "Mat"): "unit_field",
    ("features", "Mat", "Mat", "Subset"): "visible_features",
    ("fits", "Mat", "Mat", "Mat", "Subset"): "visible_fits",
}
"""Rocq has one meaning for a name. These symbols, with their first sorts, share theirs."""


def proposition(formula: Term) -> str:
    """That the formula holds in every setting, for every r, and whatever its free letters are.

    >>> from ands_symbolic.logic.reading import formula
    >>> print(proposition(formula("tau * x == -x")).partition(", ")[2])
    (forall (x_ : (Mat n 1)), ((mscale tau x_) = (mneg x_)))
    """
    closed = forall(sorted(free(formula), key=lambda letter: letter.name), formula)
    return _IN_EVERY_SETTING + _term(closed)


def nonempty(formulas: Iterable[Term]) -> str:
    """That each sort in these formulas has an object, as the kernel's logic assumes."""
    used = dict.fromkeys(sort for formula in formulas for sort in sorts(formula) if sort != BOOL)
    parts = [_applied("inhabited", _sort(sort)) for sort in used]
    return _IN_EVERY_SETTING + " /\\ ".join([*parts, "True"])


def identifier(name: str) -> str:
    """
    >>> identifier("lemma-4.3/conclusion")
    'lemma_4_3_conclusion'
    """
    return re.sub(r"[^A-Za-z0-9]", "_", name)


def _size(size: Size) -> str:
    first, *rest = size or ("0",)
    return f"({first} + {_size(tuple(rest))})" if rest else first


def _family(sort: Sort) -> str:
    """The name of a sort, without its sizes."""
    return _SORTS.get(sort) or ("Mat" if sort.is_matrix else _RESERVED.get(sort.name, sort.name))


def _sort(sort: Sort) -> str:
    sizes = [] if sort in _SORTS else [_size(size) for size in (sort.rows, sort.columns) if size]
    return _applied(_family(sort), *sizes)


def _applied(function: str, *arguments: str) -> str:
    return f"({function} {' '.join(arguments)})" if arguments else function


def _term(term: Term) -> str:
    match term:
        case Variable(name):
            return f"{name}_"  # so that no letter hides a name of Rocq's, as S and Z would
        case Number(value, sort) if sort in _SORTS:
            return f"{value}%{_SORTS[sort]}"
        case Number(_, sort):
            return _applied("mzero", _size(sort.rows), _size(sort.columns))
        case Quantified(head, variables, body):
            bound = " ".join(f"({_term(v)} : {_sort(v.sort)})" for v in variables)
            return f"({head} {bound}, {_term(body)})"
    return _logical(term) or _arithmetical(term) or _of_matrices(term) or _symbol(term)


def _logical(term: Apply) -> str | None:
    if term.head in _CONNECTIVES:
        return "(" + f" {_CONNECTIVES[term.head]} ".join(map(_term, term.args)) + ")"
    return None


def _arithmetical(term: Apply) -> str | None:
    if not all(part.sort in _SORTS for part in (term, *term.args)):
        return None
    match term.head, term.args:
        case head, (a, b) if head in _ARITHMETIC:
            return f"({_term(a)} {_ARITHMETIC[head]} {_term(b)})%{_SORTS[a.sort]}"
        case "neg", (a,):
            return f"(- {_term(a)})%{_SORTS[a.sort]}"
        case "real", (a,):
            return _applied("IZR", _term(a))
        case "g" | "tanh", (a,):
            return _applied(term.head, _term(a))
        case head, () if head in ("n", SIZE):
            return _applied("Z.of_nat", head)
    return None


def _of_matrices(term: Apply) -> str | None:
    match term.head, term.args:
        case head, args if head in _ON_MATRICES:
            return _applied(_ON_MATRICES[head], *map(_term, args))
        case "g" | "tanh", (a,):
            return _applied("mmap", term.head, _term(a))
        case "@", args:
            written = _applied("mmul", *map(_matrix, args))
        case "transpose", (a,):
            written = _applied("transpose", _matrix(a))
        case "stack" | "beside", args:
            written = _joined(term.head, args)
        case head, (a,) if (head, a.sort) in BLOCKS:
            down, across = BLOCKS[head, a.sort]
            corner = a.sort.rows[: down.start], a.sort.columns[: across.start]
            sizes = map(_size, (*corner, term.sort.rows, term.sort.columns))
            written = _applied("block", *sizes, _term(a))
        case _:
            return None
    return _applied("number", written) if term.sort == REAL else written


def _matrix(term: Term) -> str:
    return _applied("cell", _term(term)) if term.sort == REAL else _term(term)


def _joined(head: str, parts: Sequence[Term]) -> str:
    first, *rest = parts
    if not rest:
        return _matrix(first)
    size = sum((part.sort.rows if head == "stack" else part.sort.columns for part in parts), ())
    return _applied(head, _size(size), _matrix(first), _joined(head, rest))


def _symbol(term: Apply) -> str:
    families = [_family(arg.sort) for arg in term.args]
    name = f"at_{families[0]}" if term.head == "at" else _RESERVED.get(term.head, term.head)
    for count in range(len(families)):
        name = _OVERLOADED.get((term.head, *families[: count + 1]), name)
    return _applied(name, *map(_term, term.args))
