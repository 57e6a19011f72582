"""Finds what a claim follows from. It only proposes steps: the kernel checks each of them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

import z3

from ..exact.solver import hold_to_budget, new_context
from ..logic.deduction import problem
from ..logic.terms import Signature, Term, Variable, free, instance, opened, subterms
from ..logic.vocabulary import CHANGE_SYMBOLS, REP
from ..runtime.budget import spend
from ..runtime.turn import aside
from . import routine
from .shelf import Premise, Shelf, ShelfEntry, topics
from .terms import source

EFFORT = 150_000
"""z3's count of its work, for each set of premises: about a tenth of a second."""
_FURTHER = 30
"""Facts and results that are tried last, though they bring in symbols of their own."""
_MAX_INSTANCES = 16
"""Of one fact or result."""
_NEARBY = 0.4
"""The relevance of a fact that is tried although one of its symbols is new."""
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
    objects = _objects(goal, terms)
    tried = set()
    for thorough, chosen in _selections(shelf, entries, named, here):
        allowed = [entry for entry in chosen if entry.id not in barred]
        drawn = [p for entry in allowed for p in _instances(entry.premise, objects, thorough)]
        laws = [Premise(LAW, law) for law in routine.laws([*terms, *(p.term for p in drawn)])]
        premises = tuple({p.term: p for p in [*drawn, *identities, *laws, *known]}.values())
        if premises not in tried and (core := core_of(goal, premises)) is not None:
            yield Route(False, core)
            yield Route(False, premises)
        tried.add(premises)


def _selections(
    shelf: Shelf, entries: Sequence[ShelfEntry], named: list[ShelfEntry], here: frozenset[Signature]
) -> Iterator[tuple[bool, list[ShelfEntry]]]:
    """Ever more of the library, and whether to try each premise at every object."""
    about = here.union(*(entry.about for entry in named))
    basic, deep = ([*named, *shelf.meanings(about, depth)] for depth in (1, 3))
    reached = here.union(*(entry.about for entry in deep))
    if reached.isdisjoint(CHANGE_SYMBOLS):
        # These results speak of lists and permutations too, and would crowd out the thesis' own.
        entries = [e for e in entries if e.about.isdisjoint(CHANGE_SYMBOLS)]
    plain = [e for e in entries if e.about and e.about <= here]
    within = [e for e in entries if e.about and e.about <= reached]
    facts = [e for e in entries if e.id in shelf.library.facts]
    nearby = [e for e in facts if len(e.about - here) == 1 and shelf.relevance(e, here) >= _NEARBY]
    ranked = sorted(entries, key=lambda e: -shelf.relevance(e, reached) - shelf.relevance(e, here))
    further = [e for e in ranked if not e.about <= reached and e.about & reached][:_FURTHER]
    yield False, named
    yield False, basic
    yield False, [*basic, *plain]
    yield False, [*deep, *(e for e in facts if e.about and e.about <= reached)]
    yield False, [*deep, *within]
    yield True, named
    yield True, [*basic, *plain]
    yield True, [*deep, *nearby]
    yield False, [*deep, *within, *further]
    # Among so many results z3 can miss a short proof, which it finds without those within reach.
    yield False, [*deep, *(e for e in facts if e.about and e.about <= reached), *further]


def _objects(goal: Term, terms: Sequence[Term]) -> list[Term]:
    """The things that are spoken of: letters, representations and numbers of units."""
    at_hand = frozenset(opened(goal)[0]).union(*map(free, terms))
    parts = dict.fromkeys(part for term in terms for part in subterms(term))
    things = [
        part
        for part in parts
        if isinstance(part, Variable) or part.sort == REP or getattr(part, "head", "") == "size"
    ]
    return [thing for thing in things if free(thing) <= at_hand]


def _instances(premise: Premise, objects: Sequence[Term], thorough: bool) -> list[Premise]:
    """z3 takes an instance where it sees a matching term, which can be too often or too seldom.

    "For each μ there is a ν" would feed itself for ever, so it is always given at the
    representations in question. A thorough search does so with all premises and all objects.
    """
    variables, _, body = opened(premise.term)
    if not thorough and not any(getattr(part, "head", "") == "exists" for part in subterms(body)):
        return [premise]
    choices = {
        variable.name: fitting
        for variable in variables
        if thorough or variable.sort == REP
        if (fitting := [thing for thing in objects if thing.sort == variable.sort])
    }
    if not choices or prod(map(len, choices.values())) > _MAX_INSTANCES:
        return [premise]
    found = []
    for values in product(*choices.values()):
        given = dict(zip(choices, values, strict=True))
        written = ", ".join(f"{name}={source(value)}" for name, value in given.items())
        found.append(Premise(f"{premise.name}[{written}]", instance(premise.term, given)))
    return found


def _needed_by_algebra(goal: Term, rules: list[Premise]) -> list[Premise]:
    for rule in list(rules):
        rest = [other for other in rules if other is not rule]
        if routine.is_identity(goal, [other.term for other in rest]):
            rules = rest
    return rules


def core_of(goal: Term, premises: Sequence[Premise]) -> tuple[Premise, ...] | None:
    """Those of the premises that z3 needs, if it finds that the goal follows."""
    spend()
    context = new_context()
    text = problem(goal, [premise.term for premise in premises])
    formulas = list(z3.parse_smt2_string(text, ctx=context))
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
) -> list[ShelfEntry]:
    """Facts and results about what the goal is about, and about little else."""
    wanted, here = topics([goal]), topics([goal, *(premise.term for premise in known)])
    near = [e for e in shelf.entries if e.id not in barred and shelf.relevance(e, wanted)]
    near.sort(key=lambda e: -shelf.relevance(e, wanted) - 2 * shelf.relevance(e, here))
    return list({entry.id: entry for entry in near[:_HINTS]}.values())
