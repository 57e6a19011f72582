"""What mutated code calls. Where a mutant would first act, the process forks: the child finishes
the test as that mutant, and the parent goes on unchanged."""

import itertools
import operator

import numpy as np

SIGNS = {
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Anything": lambda a, b: True,
}

live = set()
"""In the parent, the mutants that this test has not reached yet. In a child, its one mutant."""
is_on = None
"""Set by the runner. It says whether this process is the given mutant, and may fork first."""


def forced(k, value, to):
    differs = k in live and not isinstance(value, np.ndarray) and bool(value) != to
    return to if differs and is_on(k) else value


def quantified(k, quantifier, items):
    items, first, again = itertools.tee(items, 3)
    value, other = quantifier(items), any if quantifier is all else all
    may_differ = value == (quantifier is any) or not list(itertools.islice(first, 1))
    return other(again) if k in live and may_differ and is_on(k) else value


def compared(signs, others, sides):
    def chain(signs):
        if len(signs) == 1:
            return SIGNS[signs[0]](*sides)
        return all(SIGNS[s](*two) for s, two in zip(signs, itertools.pairwise(sides), strict=True))

    value = chain(signs)
    for k in live.intersection(others):
        if np.any(chain(others[k]) != value) and is_on(k):
            return chain(others[k])
    return value


def without_first(items):
    return itertools.islice(items, 1, None)


def without_last(items):
    return (item for item, _ in itertools.pairwise(items))
