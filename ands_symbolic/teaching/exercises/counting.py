"""Questions whose answer is a count, which the engine works out."""

from __future__ import annotations

from itertools import islice

from ...algebra.orbits import minimal_models, orbit
from ...algebra.reduction import reduce
from ...exact.points import point
from ...exact.real import Real
from ...runtime.errors import BadInput
from .base import Exercise, Judgement, right, wrong
from .products import typed
from .trajectories import features, span
from .wording import entries, equation, joined, units

_MOST_LISTED = 8


class Count(Exercise[int]):
    """How many ``of``: ``units`` at least, ``orbit`` or ``minimal`` models, or ``dimensions``."""

    syntax = "Type a whole number."

    def lines(self) -> list[str]:
        if self.given["of"] != "dimensions":
            return []
        return [f"V is the span of {features(self.mu)} along the trajectory."]

    def read(self, answer: str) -> int:
        (count,) = entries(answer, ["count"])
        if isinstance(count, Real) or count.denominator != 1 or not 0 <= count < 10**9:
            raise BadInput("give a whole number from 0 up, below a billion")
        return int(count)

    def assess(self, guess: int) -> Judgement:
        match self.given["of"]:
            case "units":
                count, shown = self._units(guess)
            case "dimensions":
                count, shown = span(self.mu, point(self.given["start"], self.mu.n))
            case _:
                count, shown = self._models(guess)
        return right(shown) if guess == count else wrong(shown)

    def _units(self, guess: int) -> tuple[int, str]:
        least = reduce(self.mu).model
        if guess >= least.r:
            return least.r, f"{equation(least)} has the same field, with r = {least.r}."
        needed = joined(units(least)[: guess + 1])
        return least.r, f"By Lemma 4.3, nothing else can stand in for {needed}."

    def _models(self, guess: int) -> tuple[int, str]:
        found = orbit(self.mu) if self.given["of"] == "orbit" else minimal_models(self.mu)
        if guess < found.size:
            moves = map(typed, islice(found.symmetries(), min(guess + 1, _MOST_LISTED)))
            more = ", and so do further ones" if guess >= _MOST_LISTED else ""
            return found.size, f"There are more: {joined(moves)} give different networks{more}."
        r, fixing = found.model.r, joined(map(typed, found.stabiliser()), "")
        fixed = f"but μ is fixed by {fixing}" if fixing else "and each gives another network"
        order = found.size * found.stabiliser_order
        subject = "μ has" if self.given["of"] == "orbit" else "Reduced, μ has"
        return found.size, f"{subject} r = {r}. That group has {order} elements, {fixed}."
