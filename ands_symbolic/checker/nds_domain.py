"""Where a pair's h is defined and analytic, by z3.

z3 is its own authority here: it gives no proof that other code could follow, so the search for an
answer and the check of a certificate both ask it through this file, and both say that they did.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from gmpy2 import mpq

from ..exact.balls import enclose, precision, to_mpq
from ..exact.conditions import Condition
from ..exact.errors import Undecided
from ..exact.functions import domain_of, root
from ..exact.real import Atom, Polynomial, Scalar, parameters, parts
from ..model.pair import Pair

_RELATIONS = {"==": operator.eq, "!=": operator.ne, ">": operator.gt, ">=": operator.ge}


def needed_everywhere(pair: Pair, *, analytic: bool) -> list[Condition]:
    """The conditions on x under which h is defined, and with ``analytic`` also analytic."""
    own = [c for f in pair.h for c in domain_of(f) if parameters(c.value) & set(pair.states)]
    if analytic:
        own = [Condition(c.value, ">") if c.relation == ">=" else c for c in own]
    return list(dict.fromkeys([*pair.h_domain, *own]))


def candidate(conditions: Sequence[Condition], seconds: float) -> dict[str, Scalar] | None:
    """None if no real values satisfy all the conditions; otherwise values that *may* do so.

    exp, log and tanh are only known by their ranges, so the caller must test the values.

    >>> from ands_symbolic.exact.reading import Reader
    >>> print(candidate(Reader().conditions("x^2 + x + 1 + exp(y) <= 0"), 10))
    None
    """
    import z3

    question = _Question(z3)
    for c in conditions:
        question.solver.add(_RELATIONS[c.relation](operator.mul(*question.fraction(c.value)), 0))
    question.solver.set(timeout=max(1, int(1000 * min(seconds, 3600))))
    outcome = question.solver.check()
    if outcome == z3.unsat:
        return None
    if outcome != z3.sat:
        raise Undecided(f"z3 could not tell whether {conditions[-1]} is possible")
    model = question.solver.model()
    return {
        atom.data: _exact(model.evaluate(variable, model_completion=True), z3)
        for atom, variable in question.variables.items()
        if atom.kind == "parameter"
    }


def _exact(value: Any, z3: Any) -> Scalar:
    if z3.is_rational_value(value):
        return mpq(value.as_string())
    return root(mpq(value.index()), *(mpq(c.as_string()) for c in reversed(list(value.poly()))))


class _Question:
    """A solver, with a variable for each atom and true facts about its values."""

    def __init__(self, z3: Any) -> None:
        self.z3, self.solver = z3, z3.SolverFor("QF_NRA")
        self.variables: dict[Atom, Any] = {}

    def fraction(self, x: Scalar) -> tuple[Any, Any]:
        num, den = parts(x)
        return self._polynomial(num), self._polynomial(den)

    def _polynomial(self, p: Polynomial) -> Any:
        terms = (
            functools.reduce(operator.mul, (self._atom(a) ** e for a, e in m), self._number(c))
            for m, c in p.items()
        )
        return self.z3.Sum(self._number(mpq(0)), *terms)

    def _number(self, c: mpq) -> Any:
        return self.z3.RealVal(str(c))

    def _atom(self, atom: Atom) -> Any:
        if atom not in self.variables:
            y = self.variables[atom] = self.z3.Real(f"v{len(self.variables)}")
            self.solver.add(*self._facts(atom, y))
        return self.variables[atom]

    def _facts(self, atom: Atom, y: Any) -> list[Any]:
        if atom.kind == "parameter":
            return []
        top, bottom = self.fraction(atom.arg)
        facts = []
        if atom.kind == "radical":
            facts = [y >= 0, y**atom.data * bottom == top]
        elif atom.kind == "exp":
            facts = [y > 0, (y - 1) * bottom * bottom >= top * bottom]
        elif atom.kind == "tanh":
            facts = [y > -1, y < 1, y * top * bottom >= 0]
        elif atom.kind == "log":
            facts = [y * top * top >= (top - bottom) * top]
        if not atom.parameters:
            with precision(128):
                ball = enclose(atom.real())
                if 2.0**-1000 < abs(ball) < 2.0**1000:
                    low, high = (self._number(to_mpq(x)) for x in (ball.lower(), ball.upper()))
                    facts += [low <= y, y <= high]
        return facts
