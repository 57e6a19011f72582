"""Counts, lengths, derivatives and limits."""

from __future__ import annotations

from typing import Any

from gmpy2 import mpq

from ...exact import functions, linear
from ...exact.conditions import Condition
from ...exact.decide import is_zero
from ...exact.real import ONE, ZERO, Real, Scalar, all_atoms, dot, parameter, parameters
from ...runtime.budget import spend
from ...runtime.errors import BadInput, Undecided
from ..scope import Term
from ..values import Between, Function, Members
from .algebra import entries, rows

MAX_ORDER = 100


def count(members: Any) -> Between:
    """A list that is not known to be complete gives only a lower bound."""
    if not isinstance(members, Members):
        raise Undecided("a set that cannot be listed is not counted")
    if members.size is not None:
        return Between(members.size, members.size)
    least = len(members.certain)
    most = least + len(members.possible) if members.complete else None
    if members.distinct:
        return Between(least, most)
    if all(isinstance(x, mpq) for x in members.certain):
        return Between(len(set(members.certain)), len(set(members.certain)))
    return Between(min(least, 1), most)


def norm(value: Any) -> Scalar:
    x = entries(value, what="a length")
    if len(x) == 1 and not parameters(x[0]):
        return x[0] if Condition(x[0], ">=").holds() else -x[0]
    return functions.power(dot(x, x), mpq(1, 2))


def rank(matrix: Any) -> int:
    found = rows(matrix)
    if len(set(map(len, found))) > 1:
        raise BadInput("the rows of this matrix differ in length")
    return linear.rank(found)


def derivative(f: Function, at: Any, order: int = 1) -> Term:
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
    return Term(functions.substitute(value, place, domain), tuple(domain))


def limit(f: Function, _: Any) -> Scalar:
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
