"""The exact value of a term at particular numbers and small networks, where that can be told."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from gmpy2 import mpq

from ..algebra.equivalence import equivalent
from ..algebra.irreducibility import minimal
from ..exact.decide import sign
from ..exact.functions import exp, tanh
from ..logic.definitions import Theory
from ..logic.terms import (
    INT,
    REAL,
    Apply,
    Number,
    Quantified,
    Sort,
    Term,
    Variable,
    conjuncts,
    free,
    opened,
    signature,
)
from ..model.representation import Representation
from ..model.result import Result
from ..runtime.budget import spend
from ..runtime.errors import Undecided

_MAX_RANGE = 50
"""Values of an integer that are gone through."""
_MAX_UNFOLDING = 12
"""Definitions inside definitions, as in a recursion."""
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

Entries = tuple[Any, ...]
"""A row or a column of exact numbers."""
Units = tuple[tuple[Entries, Entries], ...]
"""For each unit, its outgoing weights and its argument, bias first."""


@dataclass(frozen=True)
class SmallNetwork:
    bias: Entries
    visible: Units
    hidden: Units

    def representation(self) -> Representation:
        units = (*self.visible, *self.hidden)
        rows = [[b, *(weights[i] for weights, _ in units)] for i, b in enumerate(self.bias)]
        return Representation(rows, [list(argument) for _, argument in self.hidden], tau=1)

    def flipped(self, flips: Callable[[int], bool]) -> SmallNetwork:
        units = [
            (_scaled(-1, w), _scaled(-1, a)) if flips(k) else (w, a)
            for k, (w, a) in enumerate(self.hidden, 1)
        ]
        return replace(self, hidden=tuple(units))

    def relabelled(self, labels: Labels) -> SmallNetwork:
        new = [labels(k) for k in range(1, len(self.hidden) + 1)]
        if sorted(new) != list(range(1, len(new) + 1)):
            raise Undecided("only a permutation relabels")
        return replace(self, hidden=tuple(self.hidden[new.index(k)] for k in sorted(new)))


@dataclass(frozen=True)
class Labels:
    """An integer function: these values from 1 on, and k itself at any other k."""

    values: tuple[int, ...]

    def __call__(self, k: int) -> int:
        return self.values[k - 1] if 1 <= k <= len(self.values) else k


def _scaled(factor: Any, entries: Any) -> Any:
    return tuple(factor * x for x in entries) if isinstance(entries, tuple) else factor * entries


def _sum(a: Any, b: Any) -> Any:
    return tuple(map(operator.add, a, b)) if isinstance(a, tuple) else a + b


def _compared(a: Entries, b: Entries) -> int:
    return next((s for x, y in zip(a, b, strict=True) if (s := sign(x - y))), 0)


def _unit(units: Units, k: int) -> tuple[Entries, Entries]:
    if not 1 <= k <= len(units):
        raise Undecided("there is no such unit")
    return units[k - 1]


def _dot(row: Entries, column: Entries) -> Any:
    return sum(map(operator.mul, row, column), mpq(0))


def _total(units: Units, x: Entries) -> Entries:
    outputs = [tanh(_dot(argument, (mpq(1), *x))) for _, argument in units]
    return tuple(_dot(tuple(w[i] for w, _ in units), tuple(outputs)) for i in range(len(x)))


def _decided(verdict: Result) -> bool:
    if verdict.outcome == "unknown":
        raise Undecided("the exact engine gave up")
    return verdict.outcome == "proved"


def _divided(a: Any, b: Any) -> Any:
    if not sign(b):
        raise Undecided("a division by 0")
    return _scaled(1 / b, a)


def _without(network: SmallNetwork, k: int) -> SmallNetwork:
    _unit(network.hidden, k)
    return replace(network, hidden=network.hidden[: k - 1] + network.hidden[k:])


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "true": lambda: True,
    "false": lambda: False,
    "not": operator.not_,
    "iff": operator.eq,
    "real": mpq,
    "tau": lambda: mpq(1),
    "+": _sum,
    "-": lambda a, b: _sum(a, _scaled(-1, b)),
    "neg": lambda a: _scaled(-1, a),
    "*": _scaled,
    "/": _divided,
    "exp": exp,
    "tanh": lambda a: tuple(map(tanh, a)) if isinstance(a, tuple) else tanh(a),
    "upto": lambda k, last: 1 <= k <= last,
    "size": len,
    "weight": lambda units, k: _unit(units, k)[0],
    "argument": lambda units, k: _unit(units, k)[1],
    "offset": lambda f: f[0],
    "slope": lambda f: f[1:],
    "before": lambda a, b: _compared(a, b) < 0,
    "total": _total,
    "bias": lambda mu: mu.bias,
    "visible": lambda mu: mu.visible,
    "hidden": lambda mu: mu.hidden,
    "ands": lambda mu: mu,
    "minimal": lambda mu: _decided(minimal(mu.representation())),
    "op1": _without,
    "identity": lambda: lambda mu: mu,
    "theta": lambda unit: lambda mu: mu.flipped(lambda k: k == unit),
    "flips": lambda pattern: lambda mu: mu.flipped(lambda k: pattern(k) == 1),
    "relabel": lambda labels: lambda mu: mu.relabelled(labels),
    "compose": lambda second, first: lambda mu: second(first(mu)),
    "at": lambda function, point: function(point),
}


class Valuation:
    """With n visible units and τ = 1. ``Undecided`` is raised wherever the value is not certain.

    ``examples`` gives values of a sort. They can refute "for all" and confirm "there is".
    """

    def __init__(self, theory: Theory, n: int, examples: Callable[[Sort], Sequence[Any]]) -> None:
        self._theory, self._n, self._examples, self._depth = theory, n, examples, 0

    def of(self, term: Term, values: Mapping[Variable, Any]) -> Any:
        spend(1)
        match term:
            case Variable():
                return values[term]
            case Number(value, sort):
                if sort in (INT, REAL):
                    return value if sort == INT else mpq(value)
                return (mpq(0),) * self.length(sort)
            case Quantified():
                return self._quantified(term, values)
            case Apply("and" | "or" as head, parts):
                return self._any(((part, values) for part in parts), head == "or") == (head == "or")
            case Apply("implies", (condition, consequence)):
                either = Apply("not", (condition,), term.sort), consequence
                return self._any(((part, values) for part in either), True)
            case Apply("if", (test, yes, no)):
                return self.of(yes if self.of(test, values) else no, values)
        return self._applied(term, [self.of(arg, values) for arg in term.args])

    def length(self, sort: Sort) -> int:
        sizes = sort.rows if sort.columns == ("1",) else sort.columns if sort.rows == ("1",) else ()
        if not sizes or "r" in sizes:
            raise Undecided("no small example is made of this sort")
        return sum(self._n if size == "n" else 1 for size in sizes)

    def _applied(self, term: Apply, args: list[Any]) -> Any:
        head = term.head
        if head in ("=", "!="):
            return self._equal(term.args[0].sort, *args) == (head == "=")
        if head in _ORDER:
            return _ORDER[head](sign(mpq(0) + args[0] - args[1]), 0)
        if head == "n":
            return self._n
        if head == "unit" and 1 <= args[0] <= self._n:
            return tuple(mpq(int(j == args[0])) for j in range(self._n + 1))
        if head == "stack" and term.sort.columns == ("1",):
            return tuple(x for arg in args for x in (arg if isinstance(arg, tuple) else [arg]))
        if head == "@" and term.sort == REAL and isinstance(args[0], tuple):
            return _dot(*args)
        if head in _OPERATIONS:
            return _OPERATIONS[head](*args)
        return self._by_definition(term, args)

    def _by_definition(self, term: Apply, args: list[Any]) -> Any:
        name = self._theory.definitions.get(signature(term))
        if not name or self._depth >= _MAX_UNFOLDING:
            raise Undecided(f"{term.head} is not evaluated")
        _, conditions, equation = opened(self._theory.facts[name].claim.term)
        left, body = getattr(equation, "args", (None, None))
        if not isinstance(left, Apply) or left.head != term.head or body is None:
            raise Undecided(f"{term.head} is given point by point")
        given = {v: x for v, x in zip(left.args, args, strict=True) if isinstance(v, Variable)}
        self._depth += 1
        try:
            if not all(self.of(condition, given) for condition in conditions):
                raise Undecided(f"{term.head} is not defined here")
            return self.of(body, given)
        finally:
            self._depth -= 1

    def _equal(self, sort: Sort, a: Any, b: Any) -> bool:
        if sort.name == "System":
            return a == b or _decided(equivalent(a.representation(), b.representation()))
        if sort.is_matrix:
            return not (_compared(a, b) if isinstance(a, tuple) else sign(a - b))
        if sort.name in ("Int", "Representation", "Sum"):
            return bool(a == b)  # Their entries are all rational.
        raise Undecided("functions are not compared")

    def _any(self, cases: Iterable[tuple[Term, Mapping[Variable, Any]]], truth: bool) -> bool:
        """Whether one of them has this truth value. One that does outweighs those in doubt."""
        doubt = None
        for term, values in cases:
            try:
                if self.of(term, values) == truth:
                    return True
            except Undecided as reason:
                spend()
                doubt = reason
        if doubt:
            raise doubt
        return False

    def _quantified(self, term: Quantified, values: Mapping[Variable, Any]) -> bool:
        exists, body = term.head == "exists", term.body
        if exists:
            guards = conjuncts(body)
        else:
            guards = (
                conjuncts(body.args[0])
                if isinstance(body, Apply) and body.head == "implies"
                else []
            )
        ranges, complete = [], True
        for variable in term.variables:
            lasts = [
                self.of(guard.args[1], values)
                for guard in guards
                if isinstance(guard, Apply) and guard.head == "upto" and guard.args[0] == variable
                if free(guard.args[1]).isdisjoint(term.variables)
            ]
            bounded = bool(lasts) and lasts[0] <= _MAX_RANGE
            ranges.append(range(1, lasts[0] + 1) if bounded else self._examples(variable.sort))
            complete &= bounded
        choices = (dict(zip(term.variables, c, strict=True)) for c in product(*ranges))
        if self._any(((body, {**values, **choice}) for choice in choices), exists):
            return exists
        if not complete:
            raise Undecided("examples cannot settle it")
        return not exists
