"""The one language of all formal claims: first-order terms over sorts, some of them matrices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

Size: TypeAlias = tuple[str, ...]
"""A dimension as a sum of blocks, each "1", "n" or "r". Any n >= 1 and r >= 0 may be meant."""


class Malformed(ValueError):
    """A formula or a proof breaks a rule of the language. The kernel rejects it."""


@dataclass(frozen=True)
class Sort:
    """A nonempty kind of object. Numbers, rows and columns are all of the kind ``Matrix``."""

    name: str
    rows: Size = ()
    columns: Size = ()

    @property
    def is_matrix(self) -> bool:
        return self.name == "Matrix"

    def __str__(self) -> str:
        return ".".join([self.name, *("+".join(s) for s in (self.rows, self.columns) if s)])


def matrix(rows: Size, columns: Size = ("1",)) -> Sort:
    return Sort("Matrix", rows, columns)


BOOL, INT, REAL = Sort("Bool"), Sort("Int"), matrix(("1",))


@dataclass(frozen=True)
class Variable:
    name: str
    sort: Sort


@dataclass(frozen=True)
class Number:
    """A natural number, or the zero of any sort of matrix."""

    value: int
    sort: Sort


@dataclass(frozen=True)
class Apply:
    head: str
    args: tuple[Term, ...]
    sort: Sort


@dataclass(frozen=True)
class Quantified:
    head: str
    """``forall`` or ``exists``."""
    variables: tuple[Variable, ...]
    body: Term
    sort: Sort = BOOL


Term: TypeAlias = Variable | Number | Apply | Quantified

TRUE, FALSE = Apply("true", (), BOOL), Apply("false", (), BOOL)


def subterms(term: Term) -> Iterator[Term]:
    """Each part before its own parts, from left to right."""
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, Apply):
            waiting += reversed(part.args)
        elif isinstance(part, Quantified):
            waiting.append(part.body)


def is_larger(term: Term, size: int) -> bool:
    """Whether it has more parts than that. It counts no further, since parts may be shared."""
    return any(islice(subterms(term), size, None))


def sorts(term: Term) -> Iterator[Sort]:
    """Those of all its parts, and of the variables that it binds."""
    for part in subterms(term):
        yield part.sort
        if isinstance(part, Quantified):
            yield from (variable.sort for variable in part.variables)


Signature: TypeAlias = tuple[str, tuple[Sort, ...]]
"""A symbol's name with the sorts that it takes. One name may stand for several symbols."""


def signature(term: Apply) -> Signature:
    return term.head, tuple(arg.sort for arg in term.args)


def symbols(term: Term) -> set[Signature]:
    """What is applied in it."""
    return {signature(part) for part in subterms(term) if isinstance(part, Apply)}


def free(term: Term) -> frozenset[Variable]:
    match term:
        case Variable():
            return frozenset([term])
        case Apply(args=args):
            return frozenset().union(*map(free, args))
        case Quantified(variables=variables, body=body):
            return free(body).difference(variables)
    return frozenset()


def substitute(term: Term, values: Mapping[Variable, Term]) -> Term:
    """All at once. A bound variable that would capture part of a value is renamed."""
    match term:
        case Variable():
            return values.get(term, term)
        case Apply(head, args, sort):
            return Apply(head, tuple(substitute(arg, values) for arg in args), sort)
        case Quantified(head, variables, body):
            inner = {v: values[v] for v in free(term) if v in values}
            incoming = frozenset[Variable]().union(*map(free, inner.values()))
            taken = {*incoming, *free(body), *variables}
            renamed = []
            for variable in variables:
                renamed.append(fresh(variable, taken) if variable in incoming else variable)
                taken.add(renamed[-1])
            inner |= zip(variables, renamed, strict=True)
            return Quantified(head, tuple(renamed), substitute(body, inner))
    return term


def fresh(variable: Variable, taken: set[Variable]) -> Variable:
    while variable in taken:
        variable = Variable(variable.name + "'", variable.sort)
    return variable


def match(pattern: Term, term: Term, holes: Sequence[Variable]) -> dict[Variable, Term] | None:
    """Values for the holes that make the pattern into the term, if there are any."""
    values: dict[Variable, Term] = {}

    def fits(p: Term, t: Term) -> bool:
        if p.sort != t.sort:
            return False
        if isinstance(p, Variable) and p in holes:
            return values.setdefault(p, t) == t
        if isinstance(p, Apply) and isinstance(t, Apply):
            return (
                p.head == t.head and len(p.args) == len(t.args) and all(map(fits, p.args, t.args))
            )
        return p == t and not isinstance(p, Quantified)

    return values if fits(pattern, term) else None


def both(parts: Sequence[Term]) -> Term:
    """The conjunction. That of nothing is true."""
    return Apply("and", tuple(parts), BOOL) if parts[1:] else parts[0] if parts else TRUE


def implies(conditions: Sequence[Term], consequence: Term) -> Term:
    return Apply("implies", (both(conditions), consequence), BOOL) if conditions else consequence


def forall(variables: Sequence[Variable], body: Term) -> Term:
    return Quantified("forall", tuple(variables), body) if variables else body


def conjuncts(term: Term) -> list[Term]:
    if isinstance(term, Apply) and term.head == "and":
        return [part for arg in term.args for part in conjuncts(arg)]
    return [term]


def opened(term: Term) -> tuple[tuple[Variable, ...], list[Term], Term]:
    """``forall variables: conditions imply body``, taken apart as far as names stay distinct."""
    variables: tuple[Variable, ...] = ()
    conditions: list[Term] = []
    taken = set(free(term))
    while True:
        match term:
            case Quantified("forall", more, body) if taken.isdisjoint(more):
                variables, term = variables + more, body
                taken.update(more)
            case Apply("implies", (condition, body)):
                conditions, term = conditions + conjuncts(condition), body
            case _:
                return variables, conditions, term


def instance(term: Term, values: Mapping[str, Term]) -> Term:
    """A universal formula with values for some of its leading variables."""
    variables, conditions, body = opened(term)
    named = {v.name: v for v in variables}
    for name, value in values.items():
        if name not in named or named[name].sort != value.sort:
            raise Malformed(f"the premise has no variable {name} of sort {value.sort}")
    rest = forall([v for v in variables if v.name not in values], implies(conditions, body))
    return substitute(rest, {named[name]: value for name, value in values.items()})
