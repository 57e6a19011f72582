"""Which facts that are called definitions are definitions. Any other is an assumption.

A definition only names something, so it cannot make anything provable that was not. It reads
``forall(x, y, s(x, y) == body)``, or with ``iff``, perhaps under conditions. A curve, field, map
or set may be given point by point: ``s(x)(t) == body``, or ``iff(z in s(x), body)``.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ..runtime.budget import Budget
from ..runtime.lazy import cached_property
from .deduction import deduction
from .meanings import is_primitive
from .reading import build
from .sizes import depends_on_r, mentioned, under_some_r
from .statements import Fact
from .terms import (
    INT,
    TRUE,
    Apply,
    Malformed,
    Number,
    Quantified,
    Signature,
    Term,
    Variable,
    both,
    forall,
    free,
    implies,
    opened,
    signature,
    subterms,
)
from .vocabulary import BLOCKS, FAMILY, SYMBOLS, is_sized, own_symbol

DESCENT_EFFORT = 100_000
"""For z3, to show that a recursion ends. The usual ``k - 1`` takes a few hundred."""
_SMOOTH_SORTS = {"Curve", "Field", "SmoothMap", "Family"}
_SMOOTH_OPERATIONS = {
    "+", "-", "neg", "*", "@", "stack", "beside", "transpose", "g", "tanh", "exp", "at", "velocity",
    *(name for name, _ in BLOCKS),
}  # fmt: skip


@dataclass(frozen=True)
class Definition:
    symbol: Signature
    uses: frozenset[Signature]
    """The other symbols in it."""


class Theory:
    """The facts of a library, each with the kind that the kernel finds it to have.

    >>> from ands_symbolic.proofs.registry import thesis
    >>> facts = Theory(thesis().facts).facts
    >>> facts["factorials"].kind, facts["equal-lists"].kind, facts["equal-lists"].objection
    ('definition', 'assumption', 'it does not say what one symbol is')
    """

    def __init__(self, facts: Mapping[str, Fact]) -> None:
        found: dict[str, Definition] = {}
        objections: dict[str, str] = {}
        # Effort bounds this work, so that a fact's kind never depends on the clock.
        with Budget(None).enforced():
            for name, fact in facts.items():
                if fact.kind == "definition":
                    try:
                        found[name] = _definition(fact.claim.term)
                    except Malformed as objection:
                        objections[name] = str(objection)
        times = Counter(definition.symbol for definition in found.values())
        uses = {definition.symbol: definition.uses for definition in found.values()}
        for name, definition in found.items():
            if times[definition.symbol] > 1:
                objections[name] = f"{definition.symbol[0]} is defined more than once"
            elif definition.symbol in _reached(definition.uses, uses):
                objections[name] = f"{definition.symbol[0]} is defined in a circle"
        self._uses = uses
        self.definitions = {found[name].symbol: name for name in found if name not in objections}
        """The name of the fact that defines each symbol."""
        self.facts = dict(facts) | {
            name: replace(facts[name], kind="assumption", objection=objection)
            for name, objection in objections.items()
        }

    @cached_property
    def assumed(self) -> list[tuple[Term, frozenset[Signature]]]:
        """Each well-formed fact that is no definition, with its symbols of the vocabulary."""
        found = []
        for fact in self.facts.values():
            with suppress(Malformed):
                if fact.kind != "definition" and not free(term := fact.claim.term):
                    found.append((term, mentioned(term).intersection(SYMBOLS)))
        return found

    def behind(self, terms: Iterable[Term]) -> list[Fact]:
        """The definitions of the symbols in these formulas, and of those in the definitions."""
        reached = _reached(set().union(*map(mentioned, terms)), self._uses)
        return [self.facts[name] for key, name in self.definitions.items() if key in reached]


def _reached(
    start: Iterable[Signature], uses: Mapping[Signature, frozenset[Signature]]
) -> set[Signature]:
    reached, waiting = set(), list(start)
    while waiting:
        if (symbol := waiting.pop()) not in reached:
            reached.add(symbol)
            waiting += uses.get(symbol, ())
    return reached


def _definition(claim: Term) -> Definition:
    """Raises ``Malformed``, with the reason, unless the claim taken alone is a definition."""
    bound, conditions, equation = opened(claim)
    if not isinstance(equation, Apply) or equation.head not in ("=", "iff"):
        raise Malformed("it does not say what one symbol is")
    left, body = equation.args
    named, points = _named(left)
    symbol = signature(named)
    if symbol not in SYMBOLS and not own_symbol(named.head):
        raise Malformed("it does not say what one symbol is")
    if is_primitive(named.head):
        raise Malformed(f"{named.head} has a meaning already")
    letters = (*named.args, *points)
    if free(claim) or Counter(letters) != Counter(bound):
        raise Malformed(f"{named.head} is not applied to all of the variables, once each")
    parts = [*conditions, body]
    if not any(is_sized(term.sort) for term in (named, *letters)) and any(map(depends_on_r, parts)):
        raise Malformed(f"it depends on r, but {named.head} is to be the same for every r")
    everywhere = all(free(condition).isdisjoint(points) for condition in conditions)
    if named.sort.name in _SMOOTH_SORTS and not (everywhere and _is_smooth(body, points)):
        raise Malformed(f"it also says that {named.head} is smooth, which its form does not show")
    if any(symbol in mentioned(condition) for condition in conditions):
        raise Malformed(f"{named.head} occurs in its own conditions")
    if symbol in mentioned(body) and not _ends(named, conditions, body):
        raise Malformed(f"the recursion of {named.head} is not seen to end")
    return Definition(symbol, frozenset().union(*map(mentioned, parts)) - {symbol})


def _named(left: Term) -> tuple[Apply, tuple[Term, ...]]:
    """``s(x)(t)`` and ``t in s(x)`` as ``s(x)`` and the point t."""
    match left:
        case Apply("at", (Apply() as inner, point)) | Apply("in", (point, Apply() as inner)):
            named, points = _named(inner)
            return named, (*points, point)
        case Apply():
            return left, ()
    raise Malformed("it does not say what one symbol is")


def _is_smooth(term: Term, points: tuple[Term, ...]) -> bool:
    """Whether it is built from the points by smooth operations alone."""
    if isinstance(term, Variable) or free(term).isdisjoint(points):
        return True
    match term:
        case Apply("/", (top, fixed)):
            return free(fixed).isdisjoint(points) and _is_smooth(top, points)
        case Apply("if", (fixed, *cases)):
            return free(fixed).isdisjoint(points) and all(_is_smooth(c, points) for c in cases)
        case Apply("at", (family, _)) if family.sort == FAMILY:
            return False  # Nothing is to rest on a family being smooth in its point.
        case Apply(head, args) if head in _SMOOTH_OPERATIONS:
            return all(_is_smooth(arg, points) for arg in args)
    return False


def _ends(named: Apply, conditions: list[Term], body: Term) -> bool:
    """Whether some integer argument is at least 0, and gets smaller, at every recursive call."""
    symbol, present = signature(named), Variable("present", INT)
    if any(under_some_r(part) and symbol in mentioned(part) for part in subterms(body)):
        return False

    def descends(term: Term, place: int) -> Term:
        """Each call is considered only under the tests that lead to it."""
        if isinstance(term, Quantified):
            return forall(term.variables, descends(term.body, place))
        if not isinstance(term, Apply) or symbol not in mentioned(term):
            return TRUE
        needs = [implies(_tests(term, k), descends(a, place)) for k, a in enumerate(term.args)]
        if signature(term) == symbol:
            needs += [build("<=", Number(0, INT), present), build("<", term.args[place], present)]
        return both(needs)

    return any(
        deduction(
            implies([build("=", present, measure), *conditions], descends(body, place)),
            [],
            DESCENT_EFFORT,
        ).status.holds
        for place, measure in enumerate(named.args)
        if measure.sort == INT
    )


def _tests(term: Apply, place: int) -> list[Term]:
    """What must hold for the argument in this place to matter, reading from the left."""
    earlier = term.args[:place]
    match term.head:
        case "and" | "implies":
            return list(earlier)
        case "or":
            return [build("not", part) for part in earlier]
        case "if" if place:
            return [earlier[0] if place == 1 else build("not", earlier[0])]
    return []
