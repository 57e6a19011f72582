"""The claims that have no claim inside them: comparisons, and questions that give a verdict."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from gmpy2 import mpq

from ..algebra.group import Symmetry
from ..algebra.parameters.sets import Literal
from ..exact.balls import ball_sign, enclose, precision
from ..exact.conditions import Condition
from ..exact.decide import vanishes
from ..exact.functions import domain_of
from ..exact.reading import at_fault, scalar
from ..exact.real import ZERO, Real, parameters
from ..exact.regions import Region, meet, outside, required, union
from ..exact.relations import compared
from ..exact.syntax import Node
from ..model.change import Change
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import BALL_ARITHMETIC, Z3
from ..model.system import SmoothSystem
from ..model.verdict import Verdict
from ..runtime.budget import spend
from ..runtime.errors import BadInput, Undecided
from .display import shown
from .findings import balls, bits_for, value_text
from .scope import ClaimRun, ClaimScope, TermValue
from .syntax import ABOUT
from .terms import combined, letters_of, squeezed, term
from .truth import Truth, every, some
from .values import Members

_PLAIN = ("number", "digits", "name", "neg", "tuple", "set")
"""A side that is made of these alone shows its value, so a reason need not give it."""


def atom(node: Node, scope: ClaimScope) -> Truth:
    """Neither true nor false where one of its terms has no value."""
    try:
        parts = [term(x, scope) for x in (node.args if node.op == "compare" else [node])]
        found = combined(None, parts)
        if node.op == "call":
            truth = _answered(node, parts[0].value, scope)
        else:
            truth = _comparison(node, parts, scope.run)
    except (Undecided, BadInput) as error:
        return undecided(error, scope)
    return only_where_defined(truth, found, scope)


def undecided(error: Undecided | BadInput, scope: ClaimScope) -> Truth:
    """What a claim is worth if one of its terms raised this."""
    if isinstance(error, BadInput) and not scope.is_sample:
        raise error
    return Truth.of(None, str(error).rstrip("."))


def only_where_defined(truth: Truth, used: TermValue, scope: ClaimScope) -> Truth:
    """A truth that needs this term to have a value, and rests on whatever that does."""
    try:
        defined = every([_condition(x, scope.run) for x in _open(used.domain, scope)])
    except Undecided as error:
        return Truth.of(None, str(error))
    sources = [*truth.rests_on, *defined.rests_on, *(x for a in used.answers for x in a.rests_on)]
    return replace(
        truth,
        holds=meet([defined.holds, truth.holds]),
        fails=meet([defined.holds, truth.fails]),
        reason="a term may have no value" if defined.holds is False else truth.reason,
        answers=tuple({id(x): x for x in (*used.answers, *truth.answers)}.values()),
        rests_on=tuple(dict.fromkeys(sources)),
    )


def _open(conditions: Sequence[Condition], scope: ClaimScope) -> list[Condition]:
    """Those that are not plainly given."""
    given = required(scope.given)
    return [condition for condition in conditions if not condition.is_among(given)]


def _answered(node: Node, answer: Verdict | bool | None, scope: ClaimScope) -> Truth:
    if not isinstance(answer, Verdict):
        said = shown(Node("not", (node,)) if answer is False else node).text
        return Truth.of(answer, said if answer is not None else f"it is not known whether {said}")
    reason = answer.reason.rstrip(".")
    known = {"proved": True, "refuted": False, "unknown": None}[answer.status]
    if not _has_letters(node, scope):
        return Truth.of(known, reason)
    # With parameters, "refuted" speaks of one value, and only the exact set says more.
    assumed, where = meet(_open(answer.assumptions, scope)), getattr(answer, "holds_when", None)
    if known:
        return Truth(assumed, False, reason, margin=1.0)
    if known is None or where is None:
        return Truth.of(None, reason)
    holds = union(meet(union(map(_literal, c)) for c in case) for case in where.cases)
    said = f"{shown(node).text} exactly when {where}" if where.cases else ""
    said = said or shown(Node("not", (node,))).text
    return Truth(meet([assumed, holds]), meet([assumed, outside(holds)]), said)


def _has_letters(call: Node, scope: ClaimScope) -> bool:
    """Told from the arguments, so that no answer about one value is taken for one about all."""
    variables = {x.value for x in call.walk() if x.op == "variable"}
    values = tuple(term(x.args[0], scope).value for x in call.args)
    return not variables.issuperset(letters_of(values))


def _literal(literal: Literal) -> Region:
    left, right = literal._left, literal._right
    equal = meet([*domain_of(left), *domain_of(right), Condition(left - right, "==")])
    return equal if literal.equal else outside(equal)


def _comparison(node: Node, parts: Sequence[TermValue], run: ClaimRun) -> Truth:
    values = [part.value for part in parts]
    try:
        links = zip(values, node.value, values[1:], strict=False)
        truth = every([_related(*link, run) for link in links])
    except BadInput as error:
        raise at_fault(error, node.place) from None
    said = shown(node).text
    found = [
        f"{name} is {text}"
        for side, value in zip(node.args, values, strict=True)
        if any(x.op not in _PLAIN for x in side.walk())
        and isinstance(value, mpq | Real | tuple)
        and (name := shown(side).text) != (text := value_text(value, run.bounds, run.digits))
    ]
    verdicts = [x for x in combined(None, parts).answers if isinstance(x, Verdict)]
    doubts = [x.reason.rstrip(".") for x in verdicts if x.status == "unknown"]
    is_closed = not any(isinstance(x, Real) and parameters(x) - run.bounds.keys() for x in values)
    if truth.status == "unknown" and truth.holds is not False:
        reasons = []  # it is known wherever its letters have values
    elif truth.status == "unknown":
        reasons = [f"{said} is not decided", *found * is_closed, *doubts]
    elif truth.status == "refuted":
        reasons = found or [f"{said} is false"]
    else:
        reasons = found if found and is_closed and node.value != ("==",) else [said]
    return replace(truth, reason="; ".join(reasons))


def _refuse_infinite(left: Any, right: Any, run: ClaimRun) -> None:
    """What holds of all large numbers holds of an infinite count, if the other side is bounded."""
    for count, other in itertools.permutations([{*letters_of(left)}, {*letters_of(right)}]):
        is_bounded = other <= run.bounds.keys() and not run.may_be_infinite(other)
        if run.may_be_infinite(count) and not is_bounded:
            raise Undecided("a count that may be infinite is only compared with a number")


def _related(left: Any, relation: str, right: Any, run: ClaimRun) -> Truth:
    spend()
    left, right = squeezed(left), squeezed(right)
    if relation in ("!=", "not in"):
        return _related(left, "==" if relation == "!=" else "in", right, run).denied()
    if relation == "in":
        return _belongs(left, _listed(right), run)
    if isinstance(left, tuple) or isinstance(right, tuple):
        lengths = [len(x) if isinstance(x, tuple) else 1 for x in (left, right)]
        if relation not in ("==", ABOUT):
            raise BadInput("tuples have no order; compare an entry, as in p[1] < 2")
        if lengths[0] != lengths[1]:
            raise BadInput("one side has {} entries, and the other {}".format(*lengths))
        return every([_related(x, relation, y, run) for x, y in zip(left, right, strict=True)])
    if relation == ABOUT:
        printed, half = scalar(right), mpq(10) ** int(Decimal(right).as_tuple().exponent) / 2
        gaps = (half - (left - printed), half + (left - printed))
        return every([_condition(Condition(gap, ">="), run) for gap in gaps])
    if isinstance(left, mpq | Real):
        _refuse_infinite(left, right, run)
        return _condition(compared(left, relation, right), run)
    if isinstance(left, Symmetry):
        return Truth.of(left == right)
    if isinstance(left, Change):
        if left.n != right.n:
            return Truth.of(False)
        return _related(tuple(left.entries()), "==", tuple(right.entries()), run)
    if isinstance(left, Representation | Pair | SmoothSystem):
        return _same_weights(left, right, run)
    first, second = _listed(left), _listed(right)
    return every([_is_subset(first, second, run), _is_subset(second, first, run)])


def _listed(value: Any) -> Members:
    if not isinstance(value, Members):
        raise Undecided("a set that cannot be listed is not compared")
    return value


def _belongs(value: Any, members: Members, run: ClaimRun) -> Truth:
    if members.contains and not any(letters_of(value)):
        return Truth.of(members.contains(value))
    options = []
    for member in members.certain:
        options.append(_related(value, "==", member, run))
        if options[-1].holds is True:
            break
    return some(options + [Truth.of(None)] * (bool(members.possible) or not members.complete))


def _is_subset(part: Members, whole: Members, run: ClaimRun) -> Truth:
    rest = [Truth.of(None)] * (bool(part.possible) or not part.complete)
    return every([*(_belongs(x, whole, run) for x in part.certain), *rest])


def _same_weights(first: Any, second: Any, run: ClaimRun) -> Truth:
    """Two models are equal if they are one representation, and not merely one A-NDS."""
    try:
        mu, nu = as_representation(first), as_representation(second)
    except BadInput as error:
        raise Undecided(f"only representations are compared: {error}") from None
    if (mu.n, mu.r, mu.activation) != (nu.n, nu.r, nu.activation):
        return Truth.of(False)
    if mu.states != nu.states and not set(mu.states).isdisjoint(nu.states):
        if set(mu.states) != set(nu.states):
            raise BadInput("these models share only some of their states; name all alike, or none")
        nu = nu.reordered(mu.states)
    entries = (itertools.chain(*model.linear, *model.w, *model.a) for model in (mu, nu))
    gaps = dict.fromkeys(x - y for x, y in zip(*entries, strict=True))
    if any(isinstance(gap, mpq) and gap != 0 for gap in gaps):
        return Truth.of(False)
    return every([_condition(Condition(gap, "=="), run) for gap in gaps])


def _condition(condition: Condition, run: ClaimRun) -> Truth:
    x, letters = condition.value, parameters(condition.value)
    if letters and vanishes(x):
        condition, letters = replace(condition, value=ZERO), frozenset()
    if not letters <= run.bounds.keys():
        return Truth(condition, outside(condition))
    try:
        truth = _enclosed(condition, run) if letters else Truth.of(condition.holds())
    except Undecided as error:
        spend()
        truth = Truth.of(None, str(error))
    return replace(truth, margin=_margin(condition, truth, run))


def _enclosed(condition: Condition, run: ClaimRun) -> Truth:
    """For all values within the bounds that are known."""
    letters = sorted(parameters(condition.value))
    with precision(bits_for(run.digits)):
        side = ball_sign(enclose(condition.value, balls(letters, run.bounds)))
    if side:
        holds = Condition(mpq(side), condition.relation).holds()
        return Truth.of(holds, rests_on=(BALL_ARITHMETIC,))
    run.wants_digits |= any(not isinstance(run.bounds[x].low, int) for x in letters)
    from ..exact.solver import candidates

    for known, other in ((True, outside(condition)), (False, condition)):
        if next(candidates(letters, [run.with_bounds(other)], []), None) is None:
            return Truth.of(known, rests_on=(Z3,))
    return Truth.of(None)


def _margin(condition: Condition, truth: Truth, run: ClaimRun) -> float:
    """How far the two sides are apart. A tie counts for a half, which suits counts."""
    lows = {name: enclose(ZERO + run.bounds[name].low) for name in parameters(condition.value)}
    gap = float(enclose(condition.value, lows).mid())
    if not gap or not math.isfinite(gap):
        return truth.margin / 2
    return {"==": -abs(gap), "!=": abs(gap)}.get(condition.relation, gap)
