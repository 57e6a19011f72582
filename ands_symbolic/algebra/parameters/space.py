"""Questions about the values that the parameters of one problem can take."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gmpy2 import mpq

from ...exact.balls import ball_sign, enclose, precision
from ...exact.conditions import Condition
from ...exact.decide import is_zero, sample, sign, vanishes
from ...exact.functions import substitute
from ...exact.limits import QUICK_BITS
from ...exact.real import ONE, ZERO, Scalar, parameters_in
from ...exact.vectors import stored
from ...runtime.budget import Budget
from ...runtime.errors import BadInput, DependsOnParameters, Undecided
from .cases import Case
from .sets import Piece

Values = dict[str, Scalar]
DEFAULT_TIMEOUT = 60.0
_PATIENCE = 1.0
"""Seconds for z3 on a question that only makes an answer shorter."""


class Space:
    """The values of ``names`` that satisfy the assumptions, as the union of ``cases``."""

    def __init__(
        self, names: Iterable[str], assumptions: Iterable[Condition], budget: Budget
    ) -> None:
        self.names = sorted(set(names))
        self.assumptions = tuple(dict.fromkeys(assumptions))
        self.budget = budget
        self.used_z3 = False
        """Whether some answer so far rests on z3 finding no values."""
        self.cases = [c for c in Case.all_of(self.assumptions) if not self.is_empty(Piece(c))]
        if not self.cases:
            raise self.contradiction()

    def contradiction(self) -> BadInput:
        listed = ", ".join(map(str, self.assumptions))
        return BadInput(f"no real values satisfy {listed:.300}; remove one of these conditions")

    def witness(self, case: Case, excluded: Sequence[Case] = ()) -> Values | None:
        """Exact values in the case and in none of the excluded; None if there are none."""
        if case in excluded:
            return None
        free = [name for name in self.names if name not in case.values]
        for guess in _guesses(free):
            if (values := _confirmed(guess, case, excluded)) is not None:
                return values
        if not free and not case.equations and not excluded:
            raise Undecided("could not check the only values that are left")
        from ...exact.solver import candidates

        conditions = [*case.domain, *(Condition(x, "==") for x in case.equations)]
        outside = []
        for other in excluded:
            with contextlib.suppress(BadInput):  # undefined on this case, so apart from it
                outside.append([case.value(x) for x in other.residuals])
        conditions.sort(key=repr)
        for guess in candidates(free, conditions, outside):
            if (values := _confirmed(guess, case, excluded)) is not None:
                return values
        self.used_z3 = True
        return None

    def simple_values(self, most: int | None = 3) -> Iterator[Values]:
        """A few values that satisfy the assumptions, found without z3."""
        case = self.cases[0]
        guesses = _guesses([name for name in self.names if name not in case.values])
        found = (_confirmed(guess, case, ()) for guess in guesses)
        return itertools.islice(filter(None, found), most)

    def is_empty(self, piece: Piece) -> bool:
        """Whether a piece is *proved* to be empty, with little effort."""
        self.budget.check()
        if not (piece.case.equations or piece.case.domain):
            # Each excluded case is then a proper part, cut out by an equation.
            return piece.case in piece.excluded
        try:
            with self.budget.share(1, most=_PATIENCE).enforced():
                return self.witness(piece.case, piece.excluded) is None
        except Undecided:
            return False

    def shortest(self, cases: Iterable[Case]) -> list[Case]:
        """The same union, without the cases proved empty or inside another."""
        kept: list[Case] = []
        for case in sorted(dict.fromkeys(cases), key=lambda case: len(case.own)):
            self.budget.check()
            # A solved case has as many dimensions as free names, so it fits in no smaller one.
            larger = (
                c for c in kept if c.equations or case.equations or len(c.own) < len(case.own)
            )
            if not self._inside_one(case, larger) and not self.is_empty(Piece(case)):
                kept.append(case)
        for case in [case for case in kept if case.equations]:
            if self._inside_one(case, (other for other in kept if other is not case)):
                kept.remove(case)
        return kept

    def _inside_one(self, case: Case, others: Iterable[Case]) -> bool:
        known: dict[Scalar, bool] = {}
        with precision(QUICK_BITS):
            point = sample(name for name in self.names if name not in case.values)
            point |= {name: enclose(x, point) for name, x in case.solved}

            def is_zero_here(x: Scalar) -> bool:
                if x not in known:
                    try:
                        known[x] = not ball_sign(enclose(x, point)) and vanishes(case.value(x))
                    except BadInput:
                        known[x] = False
                return known[x]

            return any(
                all(map(is_zero_here, other.residuals))
                or (bool(case.equations) and self.is_empty(Piece(case, (other,))))
                for other in others
            )

    def sign(self, piece: Piece, x: Scalar) -> int:
        """The one sign that x has throughout the piece, or ``DependsOnParameters``."""
        with contextlib.suppress(DependsOnParameters):
            return sign(x)
        case = piece.case
        for side in (1, -1):
            wrong = Case(case.solved, case.equations, case.domain | {Condition(-side * x, ">=")})
            if self.is_empty(Piece(wrong, piece.excluded)):
                return side
        raise DependsOnParameters("the signs and the order of the units depend on the parameters")


def _guesses(names: Sequence[str]) -> Iterator[Values]:
    """Simple values first, since they become the witness that users read."""
    yield dict.fromkeys(names, ONE)
    if names:
        yield dict.fromkeys(names, ZERO)
        yield {name: mpq(k) for k, name in enumerate(names, 2)}
        rng = random.Random(0)
        for size in (2, 2, 3, 3, 5, 5, 10, 100, 10_000):
            yield {name: mpq(rng.randint(-size, size), rng.randint(1, size)) for name in names}
        yield {name: mpq(rng.randint(1, 996), 997) for name in names}


def _confirmed(free: Values, case: Case, excluded: Sequence[Case]) -> Values | None:
    """All the values, if they are proved to lie in the case and in none of the excluded."""
    try:
        if not all(Condition(substitute(c.value, free), c.relation).holds() for c in case.domain):
            return None
        values = free | {name: substitute(x, free) for name, x in case.solved}
        inside = all(is_zero(substitute(x, free)) for x in case.equations)
        return values if inside and not any(_lies_in(values, c) for c in excluded) else None
    except (BadInput, Undecided):
        return None


def _lies_in(values: Mapping[str, Scalar], case: Case) -> bool:
    try:
        return all(is_zero(substitute(x, values)) for x in case.residuals)
    except BadInput:
        return False


def parameters_in_rows(rows: Iterable[Iterable[Scalar]]) -> frozenset[str]:
    return parameters_in(x for row in rows for x in filter(None, stored(row)))
