"""Formulas from text in Python's syntax. The text is parsed, and never run.

``forall(mu, k in units(mu), ...)``, ``exists``, ``implies(condition, ..., consequence)`` and
``iff`` are written as calls. ``@`` multiplies matrices, ``*`` scales, ``stack`` and ``beside``
build blocks, ``W[i]`` is row i, and ``origin`` is the state 0. ``for_some_r(...)`` binds r.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from .terms import (
    BOOL,
    FALSE,
    INT,
    REAL,
    TRUE,
    Apply,
    Malformed,
    Number,
    Quantified,
    Sort,
    Term,
    Variable,
    both,
    free,
    implies,
    matrix,
    substitute,
)
from .vocabulary import FUNCTIONS, LETTERS, NOTATIONS, SIZE, STATE, SYMBOLS, is_sized, own_symbol

SOME_R = "for some r: "
"""How the name of the symbol for a ``for_some_r`` begins. See ``sizes``."""

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Eq: "=",
    ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.USub: "neg",
    ast.Not: "not", ast.And: "and", ast.Or: "or",
}  # fmt: skip


def formula(source: str) -> Term:
    """
    >>> formula("x == p")
    Traceback (most recent call last):
    ands_symbolic.logic.terms.Malformed: = does not apply to Matrix.n.1, Matrix.n+r.1
    """
    return _of_sort(BOOL, expression(source))


@cache
def expression(source: str) -> Term:
    return _term(_parsed(source))


def variables(names: str) -> tuple[Variable, ...]:
    found = tuple(_variable(name) for name in names.replace(",", " ").split())
    if len(set(found)) < len(found):
        raise Malformed(f"a variable is named twice in {names}")
    return found


def parameters(body: Term) -> tuple[Variable, ...]:
    """The free variables of a formula under ``for_some_r``. None may depend on r."""
    found = tuple(sorted(free(body), key=lambda variable: variable.name))
    if sized := [variable.name for variable in found if is_sized(variable.sort)]:
        raise Malformed(f"the size of {sized[0]} depends on r, so bind it inside for_some_r")
    return found


def reference(use: str) -> tuple[str, dict[str, Term]]:
    """The name in ``"prop-4.4[mu=nu]"``, and the values in its brackets."""
    name, _, rest = use.partition("[")
    if not rest:
        return name, {}
    call = _parsed(f"values({rest.removesuffix(']')})")
    if not isinstance(call, ast.Call) or call.args:
        raise Malformed(f"write the values in {use} as variable=value")
    values = {}
    for keyword in call.keywords:
        letter = str(keyword.arg)
        sort = INT if letter == SIZE else _variable(letter).sort
        values[letter] = _of_sort(sort, _coerced(_term(keyword.value), sort))
    return name, values


def build(head: str, *args: Term) -> Term:
    """An operation or a symbol applied to terms, if their sorts allow it."""
    sorts = {arg.sort for arg in args}
    if head in ("and", "or", "not", "iff"):
        if head == "iff" and len(args) != 2:
            raise Malformed("iff takes two formulas")
        return Apply(head, tuple(_of_sort(BOOL, arg) for arg in args), BOOL)
    if head in ("+", "-", "=", "!=", "<", "<=", ">", ">=", "if") and len(sorts) > 1:
        start = head == "if"
        if wanted := next((arg.sort for arg in args[start:] if arg.sort != INT), None):
            args = (*args[:start], *(_coerced(arg, wanted) for arg in args[start:]))
    elif head in ("/", "stack", "beside", "g", "tanh") or (head == "*" and len(sorts) > 1):
        args = tuple(_coerced(arg, REAL) for arg in args)
    if sort := _built_in(head, [arg.sort for arg in args]):
        return Apply(head, args, sort)
    own = own_symbol(head)
    for symbol in [own] if own else SYMBOLS.values():
        if symbol.name == head and len(symbol.takes) == len(args):
            given = tuple(map(_coerced, args, symbol.takes))
            if tuple(arg.sort for arg in given) == symbol.takes:
                return Apply(head, given, symbol.gives)
    raise Malformed(f"{head} does not apply to {', '.join(str(arg.sort) for arg in args)}")


def _built_in(head: str, sorts: list[Sort]) -> Sort | None:
    matrices = bool(sorts) and all(sort.is_matrix for sort in sorts)
    match head, sorts:
        case "=" | "!=", [a, b] if a == b != BOOL:
            return BOOL
        case "<" | "<=" | ">" | ">=", [a, b] if a == b and a in (INT, REAL):
            return BOOL
        case "+" | "-", [a, b] if a == b and (matrices or a == INT):
            return a
        case "if", [test, a, b] if test == BOOL and a == b:
            return a
        case "neg", [a] if matrices or a == INT:
            return a
        case "*", [a, b] if (matrices and a == REAL) or a == b == INT:
            return b
        case "/", [a, b] if matrices and b == REAL:
            return a
        case "@", [a, b] if matrices and a.columns == b.rows:
            return matrix(a.rows, b.columns)
        case "transpose", [a] if matrices:
            return matrix(a.columns, a.rows)
        case "g" | "tanh", [a] if matrices and a.columns == REAL.columns:
            return a
        case "stack", [a, *_] if matrices and all(s.columns == a.columns for s in sorts):
            return matrix(sum((s.rows for s in sorts), ()), a.columns)
        case "beside", [a, *_] if matrices and all(s.rows == a.rows for s in sorts):
            return matrix(a.rows, sum((s.columns for s in sorts), ()))
    return None


def _coerced(term: Term, sort: Sort) -> Term:
    """An integer as a real number, or 0 as a matrix, where that is wanted."""
    if term.sort != INT or not sort.is_matrix:
        return term
    if isinstance(term, Number) and (sort == REAL or term.value == 0):
        return Number(term.value, sort)
    if sort == REAL and isinstance(term, Apply) and term.head == "neg":
        return Apply("neg", (_coerced(term.args[0], sort),), REAL)
    return Apply("real", (term,), REAL) if sort == REAL else term


def _of_sort(sort: Sort, term: Term) -> Term:
    if term.sort != sort:
        raise Malformed(f"expected {sort}, not {term.sort}")
    return term


def _parsed(source: str) -> ast.expr:
    try:
        return ast.parse(f"({source})", mode="eval").body
    except SyntaxError as error:
        raise Malformed(f"cannot read {source!r}: {error.msg}") from error


def _variable(name: str) -> Variable:
    if (sort := LETTERS.get(name.rstrip("0123456789"))) is None:
        raise Malformed(f"{name} is neither a variable nor a symbol")
    return Variable(name, sort)


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=bool(truth)):
            return TRUE if truth else FALSE
        case ast.Constant(value=int(value)):
            return Number(value, INT)
        case ast.Name(id="origin"):
            return Number(0, STATE)
        case ast.Name(id=name):
            return build(name) if (name, ()) in SYMBOLS else _variable(name)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return build(_OPERATORS[type(op)], _term(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return build(_OPERATORS[type(op)], _term(left), _term(right))
        case ast.BoolOp(op, values):
            return build(_OPERATORS[type(op)], *map(_term, values))
        case ast.IfExp(test, body, orelse):
            return build("if", _term(test), _term(body), _term(orelse))
        case ast.Compare(left, [ast.In()], [right]):
            return _membership(_term(left), right)
        case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
            links = zip(ops, pairwise(map(_term, [left, *rest])), strict=True)
            return both([build(_OPERATORS[type(op)], *sides) for op, sides in links])
        case ast.Subscript(value, row):
            return build("@", build("transpose", build("e", _term(row))), _term(value))
        case ast.Call(ast.Name(id="forall" | "exists" as head), [*binders, body], []) if binders:
            return _quantified(head, binders, _of_sort(BOOL, _term(body)))
        case ast.Call(ast.Name(id="for_some_r"), [body], []):
            return Apply(SOME_R + ast.unparse(body), parameters(_of_sort(BOOL, _term(body))), BOOL)
        case ast.Call(function, args, []):
            return _call(function, [_term(arg) for arg in args])
    raise Malformed(f"{ast.unparse(node)} is not part of the language")


def _call(function: ast.expr, args: Sequence[Term]) -> Term:
    name = function.id if isinstance(function, ast.Name) else ""
    if name == "implies" and len(args) > 1:
        *conditions, consequence = (_of_sort(BOOL, arg) for arg in args)
        return implies(conditions, consequence)
    if name in NOTATIONS:
        names, meaning, _ = NOTATIONS[name]
        holes = variables(names)
        if [hole.sort for hole in holes] != [arg.sort for arg in args]:
            raise Malformed(f"write {name}({names})")
        return substitute(expression(meaning), dict(zip(holes, args, strict=True)))
    if own_symbol(name) or name == "iff" or (name in FUNCTIONS and (name, ()) not in SYMBOLS):
        return build(name, *args)
    return build("at", _term(function), *args)


def _membership(element: Term, where: ast.expr) -> Term:
    match where:
        case ast.Call(ast.Name(id="upto"), [last], []):
            count = _of_sort(INT, _term(last))
        case ast.Call(ast.Name(id="units"), [mu], []):
            count = build("size", build("hidden", _term(mu)))
        case _:
            return build("in", element, _term(where))
    return Apply("upto", (_of_sort(INT, element), count), BOOL)


def _quantified(head: str, binders: list[ast.expr], body: Term) -> Term:
    names = [b.left if isinstance(b, ast.Compare) else b for b in binders]
    bound = variables(",".join(map(ast.unparse, names)))
    guards = [_term(b) for b in binders if isinstance(b, ast.Compare)]
    inside = implies(guards, body) if head == "forall" else both([*guards, body])
    return Quantified(head, bound, inside)
