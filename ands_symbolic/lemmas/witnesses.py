"""Looks for numbers and small networks that meet what is supposed, and make a claim false."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from gmpy2 import mpq

from ..logic.definitions import Theory
from ..logic.terms import INT, REAL, Number, Sort, Term, Variable, free, opened, subterms
from ..logic.vocabulary import LABELS, POINT, REP
from ..runtime.budget import spend, step_limit
from ..runtime.errors import Undecided
from .values import Entries, Labels, SmallNetwork, Valuation

_TRIES = 600
STEPS = 150_000
"""Terms that are evaluated in one search: about half a second."""
GLANCE = 10_000
"""The same, for a search that must not keep anyone waiting."""
_EXAMPLES = 5
"""For a quantifier inside a formula."""
_ENTRIES = (0, 1, -1, 1, 2, 2, -2, 3)
_MAX_UNITS = 3
_TRIES_PER_REACH, _MAX_REACH = 40, 4
"""The smallest values are tried first, since they make the plainest counterexample."""
_VARIANTS = 0.7
"""The share of networks made from an earlier one: two that are drawn apart are never equivalent."""


class _Drawing:
    """Values that get larger with ``reach``. A network is often a variant of an earlier one."""

    def __init__(self, random: Random, n: int, reach: int, numbers: Sequence[Any]) -> None:
        self._random, self._n, self._reach, self._numbers = random, n, reach, numbers
        self._networks: list[SmallNetwork] = []

    def value(self, sort: Sort) -> Any:
        random = self._random
        if sort == INT:
            near = int(random.choice(self._numbers)) + random.choice((-1, 0, 1))
            return random.choice((1, 1, random.randint(-1, self._reach + 1), 2, near))
        if sort == REAL:
            near = random.choice(self._numbers) + random.choice(
                (0, 0, 1, mpq(1, 100), -mpq(1, 100))
            )
            simple = mpq(random.randint(-self._reach, self._reach), random.choice((1, 1, 2)))
            return random.choice((simple, simple, near if self._reach > 1 else simple))
        if sort == REP:
            self._networks.append(self._network())
            return self._networks[-1]
        if sort == LABELS:
            count = len(self._networks[0].hidden) if self._networks else self._reach
            shuffled = random.sample(range(1, count + 1), count)
            return Labels(tuple(random.choice((shuffled, random.choices((0, 1), k=count)))))
        if sort.is_matrix and sort.rows == ("1",) and sort.columns == ("1", "n"):
            return self._entries(self._n + 1)
        if sort == POINT:
            return self._entries(self._n)
        raise Undecided("no small example is made of this sort")

    def examples(self, sort: Sort) -> list[Any]:
        earlier = self._networks if sort == REP else []
        found = [*earlier[:_EXAMPLES], *(self.value(sort) for _ in range(_EXAMPLES))]
        del self._networks[_EXAMPLES:]
        return found

    def _entries(self, count: int) -> Entries:
        return tuple(mpq(self._random.choice(_ENTRIES)) for _ in range(count))

    def _network(self) -> SmallNetwork:
        n, random = self._n, self._random
        if self._networks and random.random() < _VARIANTS:
            other = random.choice(self._networks)
            dead = ((mpq(0),) * n, self._entries(n + 1))
            variants = (other.hidden[::-1], (*other.hidden, dead), other.hidden[:-1])
            flipped = other.flipped(lambda k: k == 1)
            return random.choice([other, flipped, *(replace(other, hidden=h) for h in variants)])
        zero = (mpq(0),) * n
        rows = [tuple(mpq(int(i == j)) for i in range(n + 1)) for j in range(1, n + 1)]
        plain = self._reach <= 2
        visible = tuple((zero if plain else self._entries(n), row) for row in rows)
        count = random.randint(0, min(self._reach, _MAX_UNITS))
        hidden = tuple((self._entries(n), self._entries(n + 1)) for _ in range(count))
        return SmallNetwork(zero if plain else self._entries(n), visible, hidden)


def witness(
    theory: Theory, claim: Term, supposed: Sequence[Term], steps: int = STEPS
) -> dict[Variable, Any] | None:
    """Values at which all that is supposed is certainly true, and the claim certainly false."""
    bound, conditions, body = opened(claim)
    needed = [*supposed, *conditions]
    letters = sorted(
        frozenset(bound).union(*map(free, [body, *needed])), key=lambda v: (v.sort != REP, v.name)
    )
    parts = [part for term in [body, *needed] for part in subterms(term)]
    numbers = [mpq(0), *(mpq(part.value) for part in parts if isinstance(part, Number))]
    random = Random(0)
    with suppress(Undecided), step_limit(steps, "no example was found"):
        for attempt in range(_TRIES):
            spend()
            n = 2 if attempt > _TRIES // 3 and attempt % 2 else 1
            drawing = _Drawing(random, n, min(1 + attempt // _TRIES_PER_REACH, _MAX_REACH), numbers)
            valuation = Valuation(theory, n, drawing.examples)
            values = {letter: drawing.value(letter.sort) for letter in letters}
            with suppress(Undecided):
                if not valuation.of(body, values) and all(valuation.of(t, values) for t in needed):
                    return values
    spend()
    return None


def described(values: Mapping[Variable, Any], letters: Mapping[Variable, str]) -> dict[str, str]:
    """Each value as text, under the author's letter. A network is given by its equations."""
    return {letters.get(v, v.name): _described(value) for v, value in values.items()}


def _described(value: Any) -> str:
    match value:
        case SmallNetwork(hidden=hidden):
            units = "; ".join(
                f"unit {k} has w = {_described(w)}, a = {_described(a)}"
                for k, (w, a) in enumerate(hidden, 1)
            )
            equations = "; ".join(str(value.representation()).splitlines())
            return f"the network {equations} ({units or 'no hidden unit'})"
        case Labels(values):
            return "(" + "".join(f"{k} ↦ {v}, " for k, v in enumerate(values, 1)) + "else k ↦ k)"
        case tuple():
            return f"({', '.join(map(str, value))})"
    return str(value)
