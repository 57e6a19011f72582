"""The value of a term: arithmetic, models at the values of their parameters, and questions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gmpy2 import mpq

from ..algebra.coordinates.answer import EquivalenceUpTo
from ..algebra.equivalence import equivalent
from ..exact.balls import enclose, precision
from ..exact.enclosure import Enclosure
from ..exact.reading import Reader, at_fault
from ..exact.real import Real, parameter, parameters, parameters_in
from ..exact.regions import conditions_in, required
from ..exact.sparse import Sparse
from ..exact.syntax import Node
from ..model.result import Result
from ..runtime.budget import current, spend
from ..runtime.errors import BadInput, DependsOnParameters, Undecided
from .display import shown
from .findings import balls, bits_for
from .questions.algebra import entries
from .scope import ClaimRun, ClaimScope, TermValue, names_used
from .values import (
    LETTER,
    NUMBERS,
    VARIED,
    WHOLE,
    Between,
    FunctionOfLetter,
    Members,
    QuestionRow,
    member_of,
)

_LISTING_SHARE = 3 / 4
"""Of the time, to list a set. The rest is to draw conclusions from a list that is unfinished."""


def term(node: Node, scope: ClaimScope) -> TermValue:
    """``Undecided`` if it was not found, and ``BadInput``, with its place, if it has no value."""
    spend()
    match node.op:
        case "number" | "text" | "digits":
            return TermValue(node.value)
        case "variable":
            return TermValue(parameter(node.value))
        case "name":
            return scope.names[node.value]
        case "call":
            return _called(node, scope)
    parts = [term(x, scope) for x in node.args]
    values, reader = [part.value for part in parts], Reader()
    try:
        match node.op:
            case "model":
                return _model(node.value, scope)
            case "tuple":
                value: Any = tuple(values)
            case "set":
                value = Members(tuple(values), distinct=not values[1:])
            case "entry":
                value = _entry(values[0], whole(values[1]))
            case _:
                _refuse_infinite(values, scope.run)
                value = _arithmetic(node.op, list(map(squeezed, values)), reader)
    except BadInput as error:
        raise at_fault(error, node.place) from None
    return combined(value, [*parts, TermValue(None, tuple(reader.domain))])


def combined(value: Any, parts: Sequence[TermValue]) -> TermValue:
    """A value that is defined where all these are, and rests on what they do."""
    domain = dict.fromkeys(condition for part in parts for condition in part.domain)
    answers = {id(answer): answer for part in parts for answer in part.answers}
    return TermValue(value, tuple(domain), tuple(answers.values()))


def _refuse_infinite(values: Iterable[Any], run: ClaimRun) -> None:
    if run.may_be_infinite(letters_of(tuple(values))):
        raise Undecided("a count that may be infinite is only compared with a number")


def squeezed(value: Any) -> Any:
    """A tuple of one entry is that entry."""
    while isinstance(value, tuple) and len(value) == 1:
        value = value[0]
    return value


def whole(value: Any) -> int:
    value = squeezed(value)
    if isinstance(value, Real) and parameters(value):
        raise DependsOnParameters("a whole number is needed, and not a letter")
    if not isinstance(value, mpq) or value.denominator != 1:
        raise BadInput("a whole number is needed")
    return int(value)


def _entry(value: Any, index: int) -> Any:
    entries = value if isinstance(value, tuple) else (value,)
    if not 1 <= index <= len(entries):
        raise BadInput(f"the entries are numbered from 1 to {len(entries)}")
    return entries[index - 1]


def _arithmetic(op: str, values: list[Any], reader: Reader) -> Any:
    """Tuples are added, negated and scaled entry by entry."""
    lengths = [len(x) for x in values if isinstance(x, tuple)]
    if not lengths:
        return reader.apply(op, values)
    is_sum = op in ("add", "neg") and lengths == lengths[:1] * len(values)
    if not is_sum and (op != "mul" or lengths[1:]):
        raise BadInput("tuples of one length can be added and scaled; take an entry, as in p[1]")
    return tuple(
        _arithmetic(op, [squeezed(x[k]) if isinstance(x, tuple) else x for x in values], reader)
        for k in range(lengths[0])
    )


def _model(name: str, scope: ClaimScope) -> TermValue:
    if name not in scope.asked:
        model = scope.run.models[name]
        given = {x: scope.names[x] for x in model.parameters}
        values = {x: squeezed(t.value) for x, t in given.items()}
        if any(isinstance(x, tuple) for x in values.values()):
            raise BadInput(f"each parameter of {name} needs one number, and not a tuple")
        _refuse_infinite(values.values(), scope.run)
        values = {x: value for x, value in values.items() if value != parameter(x)}
        if clash := parameters_in(values.values()).intersection(model.states):
            raise Undecided(f"{min(clash)} is a state of {name}, so no weight may depend on it")
        model = model.subs(values) if values else model
        scope.asked[name] = combined(model, [*given.values(), TermValue(None, model.assumptions)])
    found: TermValue = scope.asked[name]
    return found


def _called(node: Node, scope: ClaimScope) -> TermValue:
    row: QuestionRow = node.value
    shape = _shape(node._replace(value=None))
    if (row.name, shape) in scope.asked:
        known: TermValue = scope.asked[row.name, shape]
        return known
    parts = _function(node, scope) if LETTER in row.takes.values() else []
    parts += _family(node, scope) if VARIED in row.takes.values() else []
    parts += [term(x.args[0], scope) for x in node.args[len(parts) :]]
    ask = scope.estimates.get(row.name, row.ask)
    budget = current().share(_LISTING_SHARE if member_of(row.gives) else 1)
    try:
        answer = scope.asked.get((ask, shape))
        if answer is None:
            with budget.enforced():
                answer = _asked(node, ask, parts, scope.run)
                if isinstance(answer, EquivalenceUpTo):
                    answer = _within_scope(answer, scope)
        value = row.read(answer)
    except BadInput as error:
        raise at_fault(error, node.place) from None
    if isinstance(answer, Result):
        parts.append(TermValue(None, answers=(answer,)))
    if isinstance(value, TermValue):  # the row has conditions of its own
        parts.append(value)
        value = value.value
    found = combined(_exact(value, scope.run) if row.gives == NUMBERS else value, parts)
    if budget.remaining():  # otherwise a second try, with more time, may find more
        scope.asked[row.name, shape], scope.asked[ask, shape] = found, answer
    return found


def _within_scope(answer: EquivalenceUpTo, scope: ClaimScope) -> EquivalenceUpTo:
    """A proof under the conditions around the question, if there is none for all values.

    This answer has no exact set of values, so ``forall(k > 0, ...)`` must tell it that k > 0.
    The proof lists those conditions among its assumptions, and so is true in any scope.
    """
    letters, given = set(answer.parameters), required(scope.given)
    # The scope has k != 0 as the denial of an equation.
    equations = [c for c in conditions_in(scope.given) if c.relation == "==" and c not in given]
    given += [c.negated() for c in equations]
    given = [c for c in given if letters and parameters(c.value) <= letters]
    if answer.status == "proved" or not given:
        return answer
    mu, nu = answer.models
    with suppress(BadInput):  # no values satisfy them
        mu = mu.replace(assumptions=(*mu.assumptions, *given))
        if (narrower := equivalent(mu, nu, up_to=answer.up_to, timeout=None)).status == "proved":
            return narrower
    return answer


def _asked(node: Node, ask: Any, parts: list[TermValue], run: ClaimRun) -> Any:
    row: QuestionRow = node.value
    varied = {parts[1].value} if VARIED in row.takes.values() else set()
    letters = sorted(set().union(*(letters_of(part.value) for part in parts)) - varied)
    _refuse_infinite((part.value for part in parts), run)
    if letters and not row.symbolic:
        needed = "exact numbers" if letters[0] in run.bounds else f"a value for {letters[0]}"
        raise DependsOnParameters(f"{row.name} needs {needed}")
    if letters and row.on_balls and run.bounds.keys() >= set(letters):
        with precision(bits_for(run.digits)):
            around = balls(letters, run.bounds)
            ball = row.on_balls([enclose(x, around) for x in entries(parts[0].value)])
            if ball.is_finite():
                return Enclosure.of(ball)
    given: dict[str, Any] = {}
    for argument, part in zip(node.args, parts, strict=True):
        name = argument.value
        value = whole(part.value) if row.takes[name] == WHOLE else part.value
        given[name] = (*given.get(name, ()), value) if name.endswith("*") else value
    options = {name[:-1]: given.pop(name) for name in list(given) if name.endswith("?")}
    return ask(*given.values(), **options, **({"digits": run.digits} if row.digits else {}))


def _family(node: Node, scope: ClaimScope) -> list[TermValue]:
    """The first argument with the letter that is the second left free, and its name there."""
    model, letter = (x.args[0] for x in node.args[:2])
    if any(letter.value in names_used(x.args[0], scope.run.models) for x in scope.binders):
        inside = names_used(model, scope.run.models)
        if any(x.value in inside for x in scope.binders):
            raise letter.error("this letter has a meaning already; write the model out here")
    name = scope.run.fresh(letter.value) if letter.value in scope.names else letter.value
    found = term(model, scope.binding({letter.value: TermValue(parameter(name))}))
    domain = tuple(c for c in found.domain if name not in parameters_in([c.value]))
    return [TermValue(found.value, domain, found.answers), TermValue(name)]


def _function(node: Node, scope: ClaimScope) -> list[TermValue]:
    """The first argument as a function of the letter that is the second, and that letter."""
    formula, letter = (x.args[0] for x in node.args[:2])
    name = scope.run.fresh(letter.value)
    inner, varying = scope.binding({letter.value: TermValue(parameter(name))}), {letter.value}
    for k, binder in enumerate(scope.binders):  # what was defined from the letter must vary with it
        if binder.value not in varying and not varying.isdisjoint(
            names_used(binder.args[0], scope.run.models)
        ):
            if binder.op != "let":
                raise letter.error(
                    f"{binder.value} is taken from a set that depends on this letter"
                )
            inner = inner.binding(
                {binder.value: term(binder.args[0], replace(inner, binders=scope.binders[:k]))}
            )
            varying.add(binder.value)
    found = term(formula, inner)
    if isinstance(value := squeezed(found.value), tuple):
        raise formula.error(f"{shown(formula).text:.60} is a tuple; take an entry, as in p[1]")
    return [
        TermValue(FunctionOfLetter(value, name, found.domain), (), found.answers),
        term(letter, scope),
    ]


def letters_of(value: Any) -> Iterator[str]:
    if isinstance(value, tuple):
        for entry in value:
            yield from letters_of(entry)
    else:
        yield from (
            parameters(value) if isinstance(value, Real) else getattr(value, "parameters", ())
        )


def _exact(value: Any, run: ClaimRun) -> Any:
    """With a letter for each number that is only enclosed."""
    if isinstance(value, tuple | list | Sparse):
        return tuple(_exact(x, run) for x in value)
    if isinstance(value, Enclosure):
        value = Between(*value.ends())
    if isinstance(value, Between):
        return _exact(value.low, run) if value.low == value.high else run.bounded(value)
    return value if isinstance(value, Real) else mpq(value)


def _shape(node: Node) -> Any:
    """The same for two terms that are written alike, wherever they stand."""
    value = node.value.name if isinstance(node.value, QuestionRow) else node.value
    return node.op, value, tuple(map(_shape, node.args))
