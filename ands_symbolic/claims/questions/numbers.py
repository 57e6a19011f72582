"""Counts, lengths, derivatives and limits."""

from __future__ import annotations

import itertools
from typing import Any

from flint import arb
from gmpy2 import mpq

from ...algebra.group import Symmetry
from ...exact import functions, linear
from ...exact.conditions import Condition
from ...exact.decide import first_found, is_zero
from ...exact.real import ONE, ZERO, Real, Scalar, all_atoms, dot, parameter, parameters
from ...model.change import Change
from ...model.pair import as_representation
from ...runtime.budget import spend
from ...runtime.errors import BadInput, Undecided
from ..scope import TermValue
from ..values import Between, FunctionOfLetter, Members
from .algebra import entries, rows

MAX_ORDER = 100
_VERY_MANY = 10**100
"""The lower bound that stands for an infinite count. Against a larger number it decides nothing."""


def count(members: Any) -> Between:
    """A list that is not known to be complete gives only a lower bound."""
    if not isinstance(members, Members):
        raise Undecided("a set that cannot be listed is not counted")
    if members.is_infinite:
        return Between(_VERY_MANY, None, is_infinite=True)
    if members.size is not None:
        return Between(members.size, members.size)
    least = len(members.certain)
    most = least + len(members.possible) if members.complete else None
    if members.distinct:
        return Between(least, most)
    kept: list[Any] = []
    for member in members.certain:
        kept += [] if any(_are_same(member, other) for other in kept) else [member]
    return Between(len(kept), len(kept))


def is_finite(members: Any) -> bool | None:
    if not isinstance(members, Members):
        return None
    if members.is_infinite:
        return False
    return members.complete or members.size is not None or None


def _are_same(first: Any, second: Any) -> bool:
    """For all values of their letters, or for none; otherwise ``Undecided``."""
    spend()
    if isinstance(first, Symmetry):
        return bool(first == second)
    if isinstance(first, mpq | Real | tuple):
        xs, ys = (entries(x, what="a member that is counted") for x in (first, second))
    elif isinstance(first, Change):
        xs, ys = tuple(first.entries()), tuple(second.entries())
    else:
        mu, nu = as_representation(first), as_representation(second)
        if mu.states != nu.states or mu.activation != nu.activation:
            raise Undecided("models are counted only if they share their states and activation")
        xs, ys = (tuple(itertools.chain(*m.linear, *m.w, *m.a)) for m in (mu, nu))
    gaps = (x - y for x, y in zip(xs, ys, strict=True))
    return len(xs) == len(ys) and first_found(gaps, lambda gap: not is_zero(gap) or None) is None


def norm(value: Any) -> Scalar:
    x = entries(value, what="a length")
    if len(x) == 1 and not parameters(x[0]):
        return x[0] if Condition(x[0], ">=").holds() else -x[0]
    return functions.power(dot(x, x), mpq(1, 2))


def ball_norm(balls: list[arb]) -> arb:
    return sum((x * x for x in balls), arb(0)).nonnegative_part().sqrt()


def rank(matrix: Any) -> int:
    found = rows(matrix)
    if len(set(map(len, found))) > 1:
        raise BadInput("the rows of this matrix differ in length")
    return linear.rank(found)


def derivative(f: FunctionOfLetter, at: Any, order: int = 1) -> TermValue:
    """It is defined only inside the domain of f, where every root has a positive argument."""
    if not 0 <= order <= MAX_ORDER:
        raise BadInput(f"the order of a derivative is from 0 to {MAX_ORDER}")
    value, place = f.value, {f.letter: entries(at, 1, "the letter")[0]}
    for _ in range(order):
        spend()
        value = functions.derivative(value, f.letter)
    domain: list[Condition] = []
    for condition in (*f.domain, *functions.domain_of(f.value)):
        relation = condition.relation
        if f.letter in parameters(condition.value):
            if relation == "==":
                raise Undecided("this function is not defined on an interval")
            relation = ">" if relation == ">=" else relation
        side = functions.substitute(condition.value, place, domain)
        domain.append(Condition(side, relation))
    return TermValue(functions.substitute(value, place, domain), tuple(domain))


def value_at(f: FunctionOfLetter, _: Any, at: Any) -> TermValue:
    place, domain = {f.letter: entries(at, 1, "the letter")[0]}, list[Condition]()
    for condition in f.domain:
        side = functions.substitute(condition.value, place, domain)
        domain.append(Condition(side, condition.relation))
    return TermValue(functions.substitute(f.value, place, domain), tuple(domain))


def limit(f: FunctionOfLetter, _: Any) -> Scalar:
    """As x tends to infinity. A formula in y = 1/x is continuous inside its domain."""

    def at_infinity(x: Scalar) -> Scalar:
        if parameters(x) - {f.letter}:
            raise Undecided("a limit needs a value for every other letter")
        try:
            turned = functions.substitute(x, {f.letter: ONE / parameter(f.letter)})
            return functions.substitute(turned, {f.letter: ZERO})
        except BadInput:
            raise Undecided("this limit is not found by putting 1/x = 0") from None

    for condition in f.domain:
        x = condition.value
        is_rational = all(a.kind == "parameter" and a.data == f.letter for a in all_atoms(x))
        if condition.relation == "!=" and is_rational and isinstance(x, Real):
            continue  # it has finitely many zeros
        end = at_infinity(x)
        if is_zero(end) or not Condition(end, condition.relation).holds():
            raise Undecided("this function is not shown to be defined for all large values")
    return at_infinity(f.value)
