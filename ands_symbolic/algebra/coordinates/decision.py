"""The verdict on two models up to coordinates or time, also with parameters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from ...exact.conditions import Condition
from ...exact.functions import domain_of
from ...exact.linear import identity, matrix_product, solve
from ...exact.real import parameters
from ...model.change import COORDINATES, KINDS, TIME, Change
from ...model.matching import matching, refuse_doubtful_parameters
from ...model.representation import Representation
from ...model.result import Z3
from ...runtime.budget import Budget, current
from ...runtime.errors import OutOfTime, Undecided
from ..answers import fixed, listed, refutation
from ..parameters.cases import Case
from ..parameters.sets import ALWAYS
from ..parameters.space import Space, Values
from .answer import EquivalenceUpTo, Obstacle
from .comparison import up_to_coordinates, up_to_time
from .form import FieldNormalForm, named_pairs, normal_form
from .rows import are_equal, is_generically_zero
from .search import Found

THEOREM = "the theorem change-of-coordinates"
_Models = tuple[Representation, Representation]


def equivalent_up_to(models: _Models, up_to: tuple[str, ...], budget: Budget) -> EquivalenceUpTo:
    """``equivalent`` for an ``up_to`` that is not empty."""
    question = EquivalenceUpTo(status="unknown", reason="", models=models, up_to=up_to)
    mu, nu = models
    if mu.n != nu.n:
        reason = f"the number of states is {mu.n:,} in the first model and {nu.n:,} in the second."
        return replace(
            question, status="refuted", reason=reason, _obstacle=Obstacle("states", reason)
        )
    refuse_doubtful_parameters(mu, nu)
    try:
        with budget.enforced():
            if COORDINATES not in up_to:
                question = replace(question, matching=matching(mu, nu))
            return _for_all(question) if question.parameters else _decided(question, mu, nu)
    except Undecided as error:
        return replace(question, reason=f"{error}.")


def _decided(
    question: EquivalenceUpTo, mu: Representation, nu: Representation, near: Values | None = None
) -> EquivalenceUpTo:
    """With parameters this holds for most values only, and ``_for_all`` goes on from it."""
    states = question.matching
    first, second = normal_form(mu), normal_form(states.aligned(nu) if states else nu)
    if first.g is not second.g and first.r and second.r:
        raise Undecided(f"no theorem relates the units of {mu.activation} and {nu.activation}")
    found: Found | Obstacle
    if states:
        found = up_to_time(mu, first, second)
        places = {name: i for i, name in enumerate(nu.states, 1)}
        own = [places[states.second[k - 1]] if k <= nu.n else k for k in second.numbers]
        second = replace(second, numbers=own)
    else:
        found = up_to_coordinates(mu, first, second, TIME in question.up_to, near=near)
    if isinstance(found, Obstacle):
        rests_on = _theorems(first, second)
        return replace(
            question, status="refuted", reason=found.reason, rests_on=rests_on, _obstacle=found
        )
    return replace(
        question,
        status="proved",
        reason=f"the models are the same up to {' and '.join(question.up_to)}.",
        change=found.change,
        units=named_pairs(first, second, found.pairs),
    )


def _theorems(first: FieldNormalForm, second: FieldNormalForm) -> tuple[str, ...]:
    """What shows that a change must match the units, or ``Undecided``."""
    if not (first.r or second.r):
        return ()
    g = first.g if first.r else second.g
    if lacking := g.lacks_independence("excluding one"):
        raise Undecided(f"no change matches the units, but {lacking}")
    return THEOREM, g.independence


def _for_all(question: EquivalenceUpTo) -> EquivalenceUpTo:
    """Proved by one formula that is a change for all values, or refuted at some values."""
    mu, nu = question.models
    space = Space(question.parameters, mu.assumptions + nu.assumptions, current())
    question = replace(question, assumptions=space.assumptions)

    def at(values: Values) -> EquivalenceUpTo:
        try:
            return _decided(question, fixed(mu, values), fixed(nu, values))
        except OutOfTime:
            raise
        except Undecided:
            return question

    for values in space.simple_values():
        if (answer := refutation(values, at)) is not None:
            return answer
    [case] = space.cases if len(space.cases) == 1 else [Case()]
    generic = _decided(question, case.model(mu), case.model(nu))
    if generic.change is None and question.up_to == KINDS:
        for near in islice(space.simple_values(), 1):
            generic = _decided(question, case.model(mu), case.model(nu), near)
    if generic.change is None:
        by_z3 = filter(None, map(space.witness, space.cases))  # narrow assumptions may need it
        for values in chain(space.simple_values(most=None), by_z3):
            if (answer := refutation(values, at)) is not None:
                return answer
        raise Undecided("no one change was found for all values, and no values without a change")
    doubt = ""
    for condition, values in _exceptions(generic.change, space):
        if (answer := refutation(values, at)) is not None:
            return answer
        doubt = doubt or (
            f"the change that was found needs {condition}, which fails at {listed(values)}; "
            "assume it, and ask about the other values apart"
        )
    if doubt:
        raise Undecided(doubt)
    change = generic.change
    return replace(
        generic,
        reason=f"{generic.reason[:-1]}, for all values of the parameters.",
        change=Change.of(
            change.matrix,
            change.shift,
            change.speed,
            assumptions=space.assumptions,
            symbols={**nu.symbols, **mu.symbols},
        ),
        holds_when=ALWAYS,
        rests_on=(Z3,) * space.used_z3,
    )


def _exceptions(change: Change, space: Space) -> Iterator[tuple[Condition, Values]]:
    """Each condition for the formula to be a change that fails somewhere, with such values.

    P is invertible wherever both it and the formula for its inverse are defined.
    """
    one = identity(change.n)
    inverse = solve(change.matrix, one, is_generically_zero)
    if inverse is None or not are_equal(matrix_product(change.matrix, inverse), one):
        raise Undecided("the change that was found could not be inverted")
    entries = chain(*change.matrix, change.shift, [change.speed], *inverse)
    needed = [condition for x in entries for condition in domain_of(x)]
    needed += [Condition(change.speed, ">")] * bool(parameters(change.speed))
    for condition in dict.fromkeys(needed):
        for part in space.cases:
            for failing in _where_it_fails(condition, part):
                if (values := space.witness(failing)) is not None:
                    yield condition, values


def _where_it_fails(condition: Condition, case: Case) -> list[Case]:
    zero = [] if condition.relation == ">=" else case.where_zero([condition.value])
    if condition.relation == "!=":
        return zero
    negative = Condition(-case.value(condition.value), ">")
    return [Case(case.solved, case.equations, case.domain | {negative}), *zero]
