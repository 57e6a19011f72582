"""Conditions on parameters, handed to z3.

Polynomials, radicals and algebraic numbers are translated exactly. Any other atom becomes a
variable with some true facts about it, so "no values" is right, but values that z3 proposes are
only candidates, which the caller checks.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import z3
from gmpy2 import mpq

from ..runtime.budget import current, spend
from ..runtime.errors import TooLarge, Undecided
from ..runtime.turn import aside
from .balls import enclose, precision, to_mpq
from .conditions import Condition
from .fold import Fold
from .functions import domain_of, root
from .limits import AMPLE_BITS
from .real import UNIT, Atom, Polynomial, Scalar, from_polynomial, parameter, parts
from .regions import Joined, Region

_MOST_CANDIDATES = 12
"""Proposals that may fail our own test before we give up."""
_MOST_COMPARED = 12
"""Atoms whose order z3 is told, with a fact for each pair."""
_MOST_DEGREE = 200
"""Far above this, z3 overruns its time limit."""
_MOST_SECONDS = 4e6
"""z3 counts its time limit in 32 bits of milliseconds."""
_LARGEST = 1e300
"""The ends of a ball beyond this, or below its inverse, would be too long as fractions."""


def candidates(
    names: Sequence[str],
    conditions: Iterable[Region],
    excluded: Iterable[Sequence[Scalar]],
) -> Iterator[dict[str, Scalar]]:
    """Values that may satisfy the conditions while making no list in ``excluded`` all zero.

    It yields nothing only if there are no such values; otherwise it ends in ``Undecided``.
    """
    problem = _Problem()
    solver = z3.Solver(ctx=problem.context)
    solver.add([problem.holds(c) for c in conditions])
    for values in excluded:
        inside = [c for x in values for c in (Condition(x, "=="), *domain_of(x))]
        solver.add(z3.Not(z3.And(*map(problem.holds, inside), problem.context)))
    variables = {name: problem.fraction(parameter(name))[0] for name in names}
    solver.add([*problem.comparisons(), *problem.facts])
    for attempt in range(_MOST_CANDIDATES):
        outcome = _checked(solver)
        if outcome == z3.unsat and not attempt:
            return
        if outcome != z3.sat:
            break
        model = solver.model()
        found = {name: model.eval(v, model_completion=True) for name, v in variables.items()}
        yield {name: _exact(value) for name, value in found.items()}
        solver.add(z3.Or(*(variables[name] != found[name] for name in names), problem.context))
    raise Undecided("z3 could not tell whether any values satisfy the conditions")


def new_context() -> Any:
    """z3's global context is not safe in threads, so each question has one of its own."""
    context = z3.Context()
    # Any thread may collect the garbage of this context while z3 works in it.
    z3.Z3_enable_concurrent_dec_ref(context.ref())
    return context


def hold_to_budget(solver: Any) -> float:
    """Tell z3 the seconds that are left, and return them. It must not swallow Ctrl-C either."""
    spend()
    seconds = min(current().remaining(), _MOST_SECONDS)
    solver.set(ctrl_c=False, timeout=math.ceil(seconds * 1000) + 1)
    return seconds


def _checked(solver: Any) -> Any:
    """z3's answer. It works in a thread, since on polynomials it can be slow to stop."""
    seconds = hold_to_budget(solver)
    pool = ThreadPoolExecutor(1)
    work = pool.submit(solver.check)
    try:
        with aside():
            wait([work], seconds)
        if not work.done() or work.result() == z3.unknown:
            spend()
        return work.result() if work.done() else z3.unknown
    finally:
        if not work.done():
            solver.ctx.interrupt()
        pool.shutdown(wait=False)


def _exact(value: Any) -> Scalar:
    if z3.is_algebraic_value(value):
        return root(mpq(value.index()), *(mpq(c.as_string()) for c in reversed(value.poly())))
    return mpq(value.as_string())


class _Problem:
    def __init__(self) -> None:
        self.context = new_context()
        self.variables: dict[Atom, Any] = {}
        self.facts: list[Any] = []

    def number(self, x: mpq) -> Any:
        return z3.RealVal(str(x), self.context)

    def polynomial(self, p: Polynomial) -> Any:
        if any(sum(e for _, e in m) > _MOST_DEGREE for m in p):
            raise TooLarge(f"a condition has a degree above {_MOST_DEGREE}, the limit for z3")
        fold: Fold[Any] = Fold(
            self.number,
            atom=lambda atom, _: self.atom(atom),
            power=lambda t, exponent: z3.Product(*[t] * exponent),
            add=z3.Sum,
        )
        return fold(from_polynomial(p))

    def fraction(self, x: Scalar) -> tuple[Any, Any]:
        num, den = parts(x)
        return self.polynomial(num), self.polynomial(den)

    def holds(self, condition: Region) -> Any:
        """False where the denominator is 0: z3 would give a division there some value."""
        if isinstance(condition, bool):
            return z3.BoolVal(condition, self.context)
        if isinstance(condition, Joined):
            spend()
            inner = list(map(self.holds, condition.parts))
            return z3.And(inner) if condition.holding == "all" else z3.Not(z3.Or(inner))
        top, bottom = self.fraction(condition.value)
        signed = top if parts(condition.value)[1] == UNIT else top * bottom
        relations = {"==": top == 0, "!=": top != 0, ">": signed > 0, ">=": signed >= 0}
        return z3.And(bottom != 0, relations[condition.relation])

    def atom(self, atom: Atom) -> Any:
        if atom not in self.variables:
            t = self.variables[atom] = z3.Real(f"t{len(self.variables)}", self.context)
            self.facts += self._facts_about(atom, t)
        return self.variables[atom]

    def _facts_about(self, atom: Atom, t: Any) -> Iterator[Any]:
        if not atom.parameters:
            with precision(AMPLE_BITS):
                ball = enclose(atom.real())
                ends = ball.lower(), ball.upper()
            if ball.is_finite() and 1 / _LARGEST < abs(ball) < _LARGEST:
                low, high = (self.number(to_mpq(end)) for end in ends)
                yield z3.And(low <= t, t <= high)
        if atom.kind == "root":
            powers = enumerate(atom.data[1])
            yield self.polynomial({((atom, e),) * (e > 0): mpq(c) for e, c in powers if c}) == 0
        elif atom.kind == "radical":
            top, bottom = self.fraction(atom.arg)
            exact = z3.And(t >= 0, z3.Product(bottom, *[t] * atom.data) == top)
            yield z3.Implies(self.holds(Condition(atom.arg, ">=")), exact)
        elif atom.kind == "tanh":
            yield z3.And(t > -1, t < 1, self._same_sign(atom.arg, t))
        elif atom.kind == "exp":
            top, bottom = self.fraction(atom.arg)
            yield z3.And(t > 0, self._same_sign(atom.arg, t - 1))
            yield (t - 1) * bottom * bottom >= top * bottom  # exp x >= 1 + x
        elif atom.kind == "log":
            top, bottom = self.fraction(atom.arg)
            yield self._same_sign(atom.arg - 1, t)
            above = t * top * top >= (top - bottom) * top  # log x >= 1 - 1/x
            yield z3.Implies(self.holds(Condition(atom.arg, ">")), above)

    def _same_sign(self, x: Scalar, t: Any) -> Any:
        return z3.And(
            z3.Implies(self.holds(Condition(x, ">")), t > 0),
            z3.Implies(self.holds(Condition(x, "==")), t == 0),
            z3.Implies(self.holds(Condition(-x, ">")), t < 0),
        )

    def comparisons(self) -> list[Any]:
        """tanh, exp and log rise strictly, and tanh is odd."""
        rising = [atom for atom in self.variables if atom.kind in ("tanh", "exp", "log")]
        facts = []
        for p, q in itertools.combinations(rising[:_MOST_COMPARED], 2):
            if p.kind == q.kind:
                facts.append(self._same_sign(p.arg - q.arg, self.atom(p) - self.atom(q)))
                if p.kind == "tanh":
                    facts.append(self._same_sign(p.arg + q.arg, self.atom(p) + self.atom(q)))
        return facts
