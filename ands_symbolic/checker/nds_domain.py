"""Where a pair's h is defined and analytic, by z3.

z3 is its own authority here: it gives no proof that other code could follow, so the search for an
answer and the check of a certificate both ask it through this file, and both say that they did.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.conditions import Condition
from ..exact.functions import domain_of
from ..exact.real import Scalar, parameters, parameters_in
from ..model.pair import Pair


def needed_everywhere(pair: Pair, *, analytic: bool) -> list[Condition]:
    """The conditions on x under which h is defined, and with ``analytic`` also analytic."""
    own = [c for f in pair.h for c in domain_of(f) if parameters(c.value) & set(pair.states)]
    if analytic:
        own = [Condition(c.value, ">") if c.relation == ">=" else c for c in own]
    return list(dict.fromkeys([*pair.h_domain, *own]))


def candidate(conditions: Sequence[Condition]) -> dict[str, Scalar] | None:
    """None if no real values satisfy all the conditions; otherwise values that *may* do so.

    exp, log and tanh are only known by their ranges, so the caller must test the values.

    >>> from ands_symbolic.exact.reading import Reader
    >>> print(candidate(Reader().conditions("x^2 + x + 1 + exp(y) <= 0")))
    None
    """
    from ..exact.solver import candidates

    names = sorted(parameters_in(c.value for c in conditions))
    return next(candidates(names, conditions, []), None)
