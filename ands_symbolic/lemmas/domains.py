"""Where terms are defined. To the kernel 1/0 is some number, but to an author it is none.

So a comparison of undefined terms is neither true nor false, and a lemma must be true without it.
This is Kleene's logic, written as a formula of the kernel.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from ..logic.deduction import deduction
from ..logic.reading import build, expression, variables
from ..logic.terms import (
    BOOL,
    FALSE,
    INT,
    Apply,
    Malformed,
    Number,
    Quantified,
    Term,
    Variable,
    both,
    conjuncts,
    implies,
    is_larger,
    substitute,
    subterms,
)
from ..logic.vocabulary import TRANSFORMATION

Domains: TypeAlias = Mapping[str, tuple[Sequence[Variable], Sequence[Term]]]
"""For each of the author's symbols, its arguments and what must hold of them. One that gives a
transformation has a second entry, under ``acting``, for when that applies to a representation."""

_EFFORT = 20_000
"""For z3, to see that a condition goes without saying. One that it misses is left to the proof."""
_MAX_SIZE = 20_000
"""Operations. Each "iff" around an undefined term doubles them."""

_PARTIAL = {
    **dict.fromkeys(("weight", "argument", "drop"), ("S, k", "k in upto(size(S))")),
    **dict.fromkeys(("term", "add"), ("S, k, x", "k in upto(size(S))")),
    **dict.fromkeys(("op1", "op2"), ("mu, l", "l in units(mu)")),
    **dict.fromkeys(("factorial", "monomial", "numbered"), ("k", "k >= 0")),
    **dict.fromkeys(("dimension", "smooth_action", "covering"), ("d", "d >= 0")),
    **dict.fromkeys(
        ("nth_permutation", "nth_subset"),
        ("d, j", "d >= 0 and j in upto(power(2, d) * factorial(d))"),
    ),
    "op3": ("mu, l, j, rho", "l in units(mu) and j in upto(n)"),
    "op4": ("mu, l, k, rho", "l in units(mu) and k in upto(r(mu) - 1)"),
    "unit": ("j", "j in upto(n)"),
    "theta": ("k", "k >= 1"),
    "rescaled": ("S, U, rho, c", "size(U) <= size(S)"),
    "power": ("d, k", "k >= 0"),
    "picard": ("c, k", "k >= 0"),
    "iterated": ("D, k, x", "k >= 0"),
    "inverse": ("sigma, d", "permutation(sigma, d)"),
    "weight_total": ("S, d", "0 <= d <= size(S)"),
    "logistic_total": ("S, d, x", "0 <= d <= size(S)"),
}
"""The library's symbols that have no value at some arguments: their letters, and the domain."""


def defined_and_true(formula: Term, domains: Domains) -> Term:
    """
    >>> from ands_symbolic.lemmas.terms import shown
    >>> from ands_symbolic.logic.reading import formula
    >>> shown(defined_and_true(formula("t / t == 1"), {}), {})
    't ≠ 0 and t/t = 1'
    """
    return _bounds(formula, (), domains)[0]


def true_or_undefined(formula: Term, domains: Domains) -> Term:
    """Only where this fails has the formula a counterexample."""
    return _bounds(formula, (), domains)[1]


def conditions(term: Term, known: Sequence[Term], domains: Domains) -> list[Term]:
    """What must hold for it to have a value, besides what is seen to follow from ``known``."""
    if term.sort == BOOL:
        true, not_false = _bounds(term, known, domains)
        return [] if true == not_false else [implies([not_false], true)]
    return _of_application(term, known, domains)


def _bounds(formula: Term, known: Sequence[Term], domains: Domains) -> tuple[Term, Term]:
    """Where it is true, and where it is not false."""
    match formula:
        case Quantified(head, letters, body):
            outer = [k for k in known if not any(part in letters for part in subterms(k))]
            true, not_false = _bounds(body, outer, domains)
            return Quantified(head, letters, true), Quantified(head, letters, not_false)
        case Apply("not", (inner,)):
            true, not_false = _bounds(inner, known, domains)
            return build("not", not_false), build("not", true)
        case Apply("and" | "or" as head, parts):
            pairs: list[tuple[Term, Term]] = []
            for part in parts:
                before = [may if head == "and" else build("not", must) for must, may in pairs]
                pairs.append(_bounds(part, [*known, *before], domains))
            return build(head, *(p[0] for p in pairs)), build(head, *(p[1] for p in pairs))
        case Apply("implies" | "iff" as head, (left, right)):
            must, may = _bounds(left, known, domains)
            true, not_false = _bounds(right, known if head == "iff" else [*known, may], domains)
            if head == "implies":
                return implies([may], true), implies([must], not_false)
            if (must, true) == (may, not_false):
                return formula, formula
            surely = both([implies([may], true), implies([not_false], must)])
            return _bounded(surely), both([implies([must], not_false), implies([true], may)])
    needed = _of_application(formula, known, domains)
    return both([*needed, formula]), implies(needed, formula)


def _of_application(term: Term, known: Sequence[Term], domains: Domains) -> list[Term]:
    if not isinstance(term, Apply):
        return []
    if term.head == "if":
        test, yes, no = term.args
        found = conditions(test, known, domains)
        for case, value in ((test, yes), (build("not", test), no)):
            needed = conditions(value, [*known, case], domains)
            found += [implies([case], both(needed))] if needed else []
        return found
    found = [needed for part in term.args for needed in conditions(part, known, domains)]
    given = [part for formula in known for part in conjuncts(formula)]
    for asked in map(_bounded, _asked(term, given, domains)):
        if asked not in given and not _follows(asked, known):
            found.append(asked)
    return list(dict.fromkeys(found))


def _follows(asked: Term, known: Sequence[Term]) -> bool:
    """By refutation: as a goal, its bound letters would be taken for those of ``known``."""
    return deduction(FALSE, [*known, build("not", asked)], _EFFORT).status.holds


def _asked(term: Apply, given: Sequence[Term], domains: Domains) -> list[Term]:
    """What the operation itself asks of its arguments."""
    match term.head, term.args:
        case "/", (_, divisor):
            return _nonzero(divisor)
        case "at", (gamma, mu) if gamma.sort == TRANSFORMATION:
            while isinstance(mu, Apply) and mu.head == "at":  # None changes the number of units.
                mu = mu.args[1]
            return applies(gamma, build("size", build("hidden", mu)), given, domains)
        case head, _ if head in _PARTIAL:
            names, condition = _PARTIAL[head]
            values = dict(zip(variables(names), term.args, strict=True))
            return conjuncts(substitute(expression(condition), values))
    return _own(term.head, term.args, given, domains)


def acting(head: str) -> str:
    return f"{head} acts"


def applies(gamma: Term, count: Term, given: Sequence[Term], domains: Domains) -> list[Term]:
    """What must hold for a transformation to apply to a representation with so many units.

    It must be one of their symmetries. Its form tells, or that of a term which is given to be it.
    """
    match gamma:
        case Apply("identity" | "flips"):
            return []
        case Apply("theta", (k,)):
            return [Apply("upto", (k, count), BOOL)]
        case Apply("relabel", (sigma,)):
            return [build("permutation", sigma, count)]
        case Apply("compose", factors):
            each = (x for factor in factors for x in applies(factor, count, given, domains))
            return list(dict.fromkeys(each))
        case Apply("if", (test, *cases)):
            return [build("if", test, *(both(applies(x, count, given, domains)) for x in cases))]
        case Apply(head, arguments) if acting(head) in domains:
            return _own(acting(head), (*arguments, count), given, domains)
    ways = [build("symmetry", gamma, count)]
    for fact in given:
        if isinstance(fact, Apply) and fact.head == "=" and gamma in fact.args:
            same = fact.args[fact.args[0] == gamma]
            ways.append(both(applies(same, count, (), domains)))
    return [build("or", *ways)] if ways[1:] else ways


def _own(key: str, values: Sequence[Term], given: Sequence[Term], domains: Domains) -> list[Term]:
    """A domain of the author's at these values, whose form may tell if they are symmetries."""

    def spelled_out(part: Term, is_asked: bool = True) -> Term:
        """A form may show that something is a symmetry, but never that it is none."""
        match part:
            case Apply("symmetry", (gamma, count)) if is_asked:
                return _bounded(both(applies(gamma, count, given, domains)))
            case Apply("and" | "or" as head, args):
                return build(head, *(spelled_out(x, is_asked) for x in args))
            case Apply("not", (inner,)):
                return build("not", spelled_out(inner, not is_asked))
            case Apply("implies", (test, then)):
                return implies([spelled_out(test, not is_asked)], spelled_out(then, is_asked))
            case Apply("if", (test, *cases)):
                return build("if", test, *(spelled_out(x, is_asked) for x in cases))
            case Quantified(head, bound, body):
                return Quantified(head, bound, spelled_out(body, is_asked))
        return part

    letters, asked = domains.get(key, ((), ()))
    found = (_bounded(substitute(x, dict(zip(letters, values, strict=True)))) for x in asked)
    return [part for whole in found for part in conjuncts(spelled_out(whole))]


def _nonzero(term: Term) -> list[Term]:
    match term:
        case Number(value) if value:
            return []
        case Apply("exp" | "tau" | "n" | "factorial"):
            return []
        case Apply("real" | "neg" | "power", (inner, *_)):
            return _nonzero(inner)
    return [build("!=", term, Number(0, INT))]


def _bounded(formula: Term) -> Term:
    if is_larger(formula, _MAX_SIZE):
        raise Malformed("too much here may be undefined; first suppose that no divisor is 0")
    return formula
