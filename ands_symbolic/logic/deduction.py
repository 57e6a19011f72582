"""The rule ``Deduction``: z3 shows that the premises and the goal's negation have no model.

It knows integers and real numbers. Every other sort is abstract to it and every other symbol is
unknown, sums and products of matrices included, so what it proves holds at all sizes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

import z3

from ..exact.solver import hold_to_budget, new_context
from ..runtime.budget import spend
from ..runtime.turn import aside
from .status import Ruling, Status
from .terms import (
    BOOL,
    INT,
    REAL,
    Apply,
    Number,
    Quantified,
    Sort,
    Term,
    Variable,
    free,
    implies,
    opened,
    sorts,
    subterms,
)

EFFORT = 3_000_000
"""z3's count of its own work. Unlike a time limit, it gives the same answer on a busy machine."""

_REMEMBERED = 4096
"""Translations that are kept, since premises recur. The thesis has about half as many."""

_SORTS = {BOOL: "Bool", INT: "Int", REAL: "Real"}
_LOGIC = {
    "and": "and", "or": "or", "not": "not", "implies": "=>", "iff": "=", "=": "=",
    "!=": "distinct", "if": "ite", "true": "true", "false": "false",
}  # fmt: skip
_ARITHMETIC = {sign: sign for sign in ("+", "-", "*", "/", "<", "<=", ">", ">=")} | {
    "neg": "-", "@": "*", "real": "to_real",
}  # fmt: skip


def deduction(goal: Term, premises: Sequence[Term], effort: int = EFFORT) -> Ruling:
    """Whether the goal follows. Its leading variables stand for any free ones of the premises
    that have their names, so a caller who means "for all" must keep them apart.

    >>> from ands_symbolic.logic.reading import formula
    >>> deduction(formula("forall(t, t * t + 1 > t)"), []).status.value
    'proved for all sizes'
    """
    # A context of its own keeps the search independent of what was checked before.
    solver = z3.SimpleSolver(ctx=new_context())
    solver.set(rlimit=effort)
    solver.from_string(problem(goal, premises))
    hold_to_budget(solver)
    with aside():
        answer = solver.check()
    if answer == z3.unsat:
        return Ruling(Status.ALL_SIZES, "z3 shows that it follows", ("z3",))
    if answer == z3.sat:
        return Ruling(Status.REJECTED, "it does not follow from what it uses, as z3 shows")
    spend()
    return Ruling(Status.UNDECIDED, "z3 could not show that it follows")


def problem(goal: Term, premises: Sequence[Term]) -> str:
    """The question in SMT-LIB, for any solver: the goal follows if this is unsatisfiable."""
    _, conditions, body = opened(goal)
    parts = [_translated(premise) for premise in premises]
    # z3 sees at once that a premise is the goal, but may not once its variables are constants.
    denied = goal if _translated(goal) in parts else implies(conditions, body)
    parts.append(_translated(Apply("not", (denied,), BOOL)))
    declared = dict.fromkeys(line for k in range(2) for part in parts for line in part[k])
    return "\n".join([*declared, *(assertion for _, _, assertion in parts)])


@lru_cache(_REMEMBERED)
def _translated(formula: Term) -> tuple[list[str], list[str], str]:
    """The lines that declare its sorts, that declare its symbols, and that assert it."""
    abstract = [sort for sort in dict.fromkeys(sorts(formula)) if sort not in _SORTS]
    constants, symbols = free(formula), []
    for term in subterms(formula):
        if isinstance(term, Quantified):
            continue
        if term in constants if isinstance(term, Variable) else _is_unknown(term):
            takes = " ".join(_sort(a.sort) for a in getattr(term, "args", ()))
            symbols.append(f"(declare-fun {_name(term)} ({takes}) {_sort(term.sort)})")
    declared = [f"(declare-sort {_sort(sort)} 0)" for sort in abstract]
    return declared, symbols, f"(assert {_written(formula, {})})"


@lru_cache(_REMEMBERED)
def _sort(sort: Sort) -> str:
    return _SORTS.get(sort, f"|{sort}|")


def _meaning(term: Apply) -> str | None:
    """z3's own name for the operation, if it has one."""
    if term.head in _ARITHMETIC and all(t.sort in _SORTS for t in (term, *term.args)):
        return _ARITHMETIC[term.head]
    return _LOGIC.get(term.head)


def _is_unknown(term: Term) -> bool:
    if isinstance(term, Number):
        return term.sort not in _SORTS
    return isinstance(term, Apply) and term.head != "upto" and not _meaning(term)


def _name(term: Variable | Number | Apply) -> str:
    match term:
        case Variable(name, sort):
            return f"|{name}:{sort}|"
        case Number(value, sort):
            return {INT: f"{value}", REAL: f"{value}.0"}.get(sort, f"|{value}:{sort}|")
    # SMT-LIB reserves the names that begin with @, so the sorts come first.
    return _meaning(term) or f"|({','.join(str(a.sort) for a in term.args)}){term.head}|"


def _written(term: Term, bound: Mapping[Variable, str]) -> str:
    """A bound variable is named by its place alone, since z3 takes two formulas for the same only
    if their names agree. Each quantifier nests more than those inside it, so none captures."""
    match term:
        case Quantified(head, variables, body):
            names = {v: f"|bound {_nesting(term)}.{k}|" for k, v in enumerate(variables)}
            listed = " ".join(f"({name} {_sort(v.sort)})" for v, name in names.items())
            inside = _written(body, bound := {**bound, **names})
            if trigger := _trigger(term):
                inside = f"(! {inside} :pattern ({_written(trigger, bound)}))"
            return f"({head} ({listed}) {inside})"
        case Apply("upto", (k, last)):
            return f"(<= 1 {_written(k, bound)} {_written(last, bound)})"
        case Apply(args=args) if args:
            return f"({_name(term)} {' '.join(_written(arg, bound) for arg in args)})"
        case Variable() if term in bound:
            return bound[term]
    return _name(term)


def _nesting(term: Term) -> int:
    """How deep its quantifiers are nested."""
    if isinstance(term, Quantified):
        return 1 + _nesting(term.body)
    return max(map(_nesting, term.args), default=0) if isinstance(term, Apply) else 0


def _trigger(term: Quantified) -> Term | None:
    """The left side of a definition: z3 is to unfold it where that occurs. This only guides."""
    match term.body:
        case Apply("=" | "iff", (Apply() as left, _)) if term.head == "forall":
            plain = all(_is_unknown(t) or isinstance(t, Variable | Number) for t in subterms(left))
            if plain and free(left).issuperset(term.variables):
                return left
    return None
