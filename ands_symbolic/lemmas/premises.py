"""Finds what a claim follows from. It only proposes steps: the kernel checks each of them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import z3

from ..exact.solver import hold_to_budget, new_context
from ..logic.deduction import problem
from ..logic.terms import Signature, Term, Variable, free, instance, opened, subterms
from ..logic.vocabulary import REP
from ..runtime.budget import spend
from ..runtime.turn import aside
from . import routine
from .shelf import Entry, Premise, Shelf, topics
from .terms import source

EFFORT = 150_000
"""z3's count of its work, for each set of premises: about a tenth of a second."""
_FURTHER = 30
"""Facts and results that are tried last, though they bring in symbols of their own."""
_MAX_INSTANCES = 16
"""Of one result, at the representations that occur."""
_HINTS = 3
LAW = ""
"""The name of a premise that is routine algebra, and is still to be made a step."""


@dataclass(frozen=True)
class Route:
    by_algebra: bool
    premises: tuple[Premise, ...]


def routes(
    shelf: Shelf,
    goal: Term,
    known: Sequence[Premise],
    cited: Collection[str],
    barred: Collection[str],
) -> Iterator[Route]:
    """Ways to the goal, those that need less first. What the author cites is tried first."""
    entries = [entry for entry in shelf.entries if entry.id not in barred]
    named = [entry for entry in entries if entry.id in cited]
    terms = [goal, *(premise.term for premise in known)]
    here = topics(terms)
    if routine.is_identity(goal):
        yield Route(True, ())
    definitions = [e for e in shelf.meanings(topics([goal]), 2) if e.id not in barred]
    equations = [premise for premise in known if not premise.closes]
    for extra in ([], definitions):
        rules = [*equations, *(entry.premise for entry in extra)]
        if routine.is_identity(goal, [rule.term for rule in rules]):
            yield Route(True, tuple(_needed_by_algebra(goal, rules)))
    identities = [Premise(LAW, law) for law in routine.identities(goal, terms[1:])]
    objects = _representations(goal, terms)
    tried = set()
    for chosen in _selections(shelf, entries, named, here):
        allowed = [entry for entry in chosen if entry.id not in barred]
        drawn = [p for entry in allowed for p in _at_each(entry, objects)]
        laws = [Premise(LAW, law) for law in routine.laws([*terms, *(p.term for p in drawn)])]
        premises = tuple({p.term: p for p in [*drawn, *identities, *laws, *known]}.values())
        if premises not in tried and (core := _core(goal, premises)) is not None:
            yield Route(False, core)
            yield Route(False, premises)
        tried.add(premises)


def _selections(
    shelf: Shelf, entries: Sequence[Entry], named: list[Entry], here: frozenset[Signature]
) -> Iterator[list[Entry]]:
    yield named
    basic = [*named, *shelf.meanings(here.union(*(e.about for e in named)), 1)]
    yield basic
    plain = [e for e in entries if e.about and e.about <= here]
    yield [*basic, *plain]
    deep = [*named, *shelf.meanings(here.union(*(e.about for e in named)), 3)]
    reached = here.union(*(entry.about for entry in deep))
    within = [e for e in entries if e.about and e.about <= reached]
    yield [*deep, *(e for e in within if e.id in shelf.library.facts)]
    yield [*deep, *within]
    ranked = sorted(entries, key=lambda e: -shelf.relevance(e, reached) - shelf.relevance(e, here))
    further = [e for e in ranked if e not in within and e.about & reached][:_FURTHER]
    yield [*deep, *within, *further]


def _representations(goal: Term, terms: Sequence[Term]) -> list[Term]:
    at_hand = frozenset(opened(goal)[0]).union(*map(free, terms))
    parts = (part for term in terms for part in subterms(term))
    return [p for p in dict.fromkeys(parts) if p.sort == REP and free(p) <= at_hand]


def _at_each(entry: Entry, objects: Sequence[Term]) -> list[Premise]:
    """A result that says "for each μ there is a ν" would feed itself for ever. Its instances at
    the representations in question do not."""
    premise = entry.premise
    variables, _, body = opened(premise.term)
    holes: list[Variable] = [variable for variable in variables if variable.sort == REP]
    makes = any(getattr(part, "head", "") == "exists" for part in subterms(body))
    if not (holes and objects and makes) or len(objects) ** len(holes) > _MAX_INSTANCES:
        return [premise]
    found = []
    for values in product(objects, repeat=len(holes)):
        given = {hole.name: value for hole, value in zip(holes, values, strict=True)}
        written = ", ".join(f"{name}={source(value)}" for name, value in given.items())
        found.append(Premise(f"{premise.name}[{written}]", instance(premise.term, given)))
    return found


def _needed_by_algebra(goal: Term, rules: list[Premise]) -> list[Premise]:
    for rule in list(rules):
        rest = [other for other in rules if other is not rule]
        if routine.is_identity(goal, [other.term for other in rest]):
            rules = rest
    return rules


def _core(goal: Term, premises: Sequence[Premise]) -> tuple[Premise, ...] | None:
    """Those of the premises that z3 needs, if it finds that the goal follows."""
    spend()
    context = new_context()
    text = problem(goal, [premise.term for premise in premises])
    formulas = list(z3.parse_smt2_string(text, ctx=context))
    if len(formulas) <= len(premises):  # The negated goal is itself one of the premises.
        return tuple(premises)
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=EFFORT)
    switches = [z3.Bool(str(place), context) for place in range(len(premises))]
    solver.add(*map(z3.Implies, switches, formulas), formulas[-1])
    hold_to_budget(solver)
    with aside():
        if solver.check(*switches) != z3.unsat:
            return None
    return tuple(premises[place] for place in sorted(int(str(s)) for s in solver.unsat_core()))


def helpful(
    shelf: Shelf, goal: Term, known: Sequence[Premise], barred: Collection[str]
) -> list[Entry]:
    """Facts and results about what the goal is about, and about little else."""
    wanted, here = topics([goal]), topics([goal, *(premise.term for premise in known)])
    near = [e for e in shelf.entries if e.id not in barred and shelf.relevance(e, wanted)]
    near.sort(key=lambda e: -shelf.relevance(e, wanted) - 2 * shelf.relevance(e, here))
    return list({entry.id: entry for entry in near[:_HINTS]}.values())
