"""The rule ``Algebra``: put in what the premises say, differentiate, and compare normal forms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .normal import NormalForms
from .reading import build
from .status import Ruling, Status
from .terms import (
    REAL,
    Apply,
    Malformed,
    Number,
    Term,
    Variable,
    conjuncts,
    free,
    fresh,
    match,
    opened,
    substitute,
)
from .vocabulary import BLOCKS

MAX_DEPTH = 40
"""Of nested rewriting. It rejects circular equations long before Python's stack runs out."""
_LINEAR = {"+", "-", "neg", "stack", "beside", "transpose", *(name for name, _ in BLOCKS)}


@dataclass(frozen=True)
class _Rule:
    holes: tuple[Variable, ...]
    left: Term
    right: Term


def identity(goal: Term, premises: Sequence[Term]) -> Ruling:
    """Decide a goal made of equations, and equivalences between equations, under conditions.

    An equation for all values rewrites its left side wherever that occurs. One about particular
    values replaces the unknown on its left. The goal's leading variables must be new.

    >>> from ands_symbolic.logic.reading import formula
    >>> identity(formula("forall(x, tanh(-x) + tanh(x) == 0)"), []).status.value
    'proved for all sizes'
    >>> identity(formula("forall(x, g(-x) + g(x) == 0)"), []).status.value
    'rejected'
    """
    _, conditions, body = opened(goal)
    known = [part for premise in [*premises, *conditions] for part in conjuncts(premise)]
    rules = [rule for fact in known for rule in _rules(fact)]
    unfolded = [_unfolded(fact, rules) for fact in known]
    if _holds(_unfolded(body, rules), unfolded):
        return Ruling(Status.ALL_SIZES, "multiplied out, the two sides are the same")
    return Ruling(Status.REJECTED, "multiplied out, the two sides differ")


def _rules(fact: Term) -> list[_Rule]:
    holes, conditions, body = opened(fact)
    return [
        _Rule(holes, *part.args)
        for part in ([] if conditions else conjuncts(body))
        if isinstance(part, Apply) and part.head in ("=", "iff")
        if isinstance(part.args[0], Apply) and (holes or not part.args[0].sort.is_matrix)
    ]


def _unfolded(term: Term, rules: Sequence[_Rule], depth: int = 0) -> Term:
    if not isinstance(term, Apply):
        return term
    if depth > MAX_DEPTH:
        raise Malformed("the equations used rewrite a term without end")
    term = Apply(term.head, tuple(_unfolded(arg, rules, depth) for arg in term.args), term.sort)
    for rule in rules:
        if (values := match(rule.left, term, rule.holes)) is not None:
            return _unfolded(substitute(rule.right, values), rules, depth + 1)
    if term.head == "velocity":
        path, moment = term.args
        # No formula can name this variable, so only what holds at all times applies to it.
        time = fresh(Variable("time", REAL), set(free(term)))
        position = build("at", path, time)
        if (written_out := _unfolded(position, rules, depth + 1)) != position:
            rate = substitute(_derivative(written_out, time), {time: moment})
            return _unfolded(rate, rules, depth + 1)
    return term


def _derivative(term: Term, time: Variable) -> Term:
    def rate(inner: Term) -> Term:
        return _derivative(inner, time)

    if time not in free(term):
        return Number(0, term.sort)
    match term:
        case Variable():
            return Number(1, REAL)
        case Apply(head, args, sort) if head in _LINEAR:
            return Apply(head, tuple(map(rate, args)), sort)
        case Apply("*" | "@" as head, (a, b)):
            return build("+", build(head, rate(a), b), build(head, a, rate(b)))
        case Apply("/", (a, b)) if time not in free(b):
            return build("/", rate(a), b)
        case Apply("exp", (a,)):
            return build("*", rate(a), term)
        case Apply("at", (path, a)) if path.sort.name == "Curve" and time not in free(path):
            return build("*", rate(a), build("velocity", path, a))
    raise Malformed("no rule says how to differentiate this curve")


def _holds(goal: Term, premises: list[Term]) -> bool:
    known = [part for premise in premises for part in conjuncts(premise)]
    for k, fact in enumerate(known):
        if isinstance(fact, Apply) and fact.head == "or":
            return all(_holds(goal, [*known[:k], case, *known[k + 1 :]]) for case in fact.args)

    def positive(term: Term) -> bool:
        plainly = term == build("tau") or (isinstance(term, Number) and term.value > 0)
        return plainly or build(">", term, Number(0, REAL)) in known

    forms = NormalForms(positive)
    for fact in known:
        if _difference(fact) and isinstance(fact, Apply):
            forms.assume(*fact.args)
    return all(_follows(part, forms) for part in conjuncts(goal))


def _follows(goal: Term, forms: NormalForms) -> bool:
    if difference := _difference(goal):
        return forms.is_zero(difference)
    if isinstance(goal, Apply) and goal.head == "iff":
        a, b = map(_difference, goal.args)
        if a and b and a.sort == b.sort:
            return any(forms.is_zero(build(sign, a, b)) for sign in "-+")
    raise Malformed("algebra decides only equations between matrices, and their equivalence")


def _difference(formula: Term) -> Term | None:
    match formula:
        case Apply("=", (left, right)) if left.sort.is_matrix:
            return build("-", left, right)
    return None
