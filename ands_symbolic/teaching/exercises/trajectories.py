"""Chapter 6: what a trajectory shows of a network, and what it hides."""

from __future__ import annotations

from ...dynamics.flow import flow
from ...dynamics.identify.question import identify
from ...exact.balls import ball_sign, precision
from ...exact.decide import is_zero
from ...exact.linear import rank
from ...exact.points import point
from ...exact.vectors import Matrix, Vector
from ...model.representation import Representation
from ...runtime.errors import Undecided
from .base import Exercise, Judgement, right, wrong
from .wording import argument, entries, joined, vector

_SECONDS = 10


def features(mu: Representation) -> str:
    """The vector whose span along a trajectory is V."""
    arguments = [*mu.states, *(argument(mu, k) for k in range(1, mu.r + 1))]
    return f"(1, {', '.join(f'tanh({u})' for u in arguments)})"


def unseen(mu: Representation, start: Vector) -> Matrix:
    """A basis of the rows that are orthogonal to V."""
    found = identify(mu, [start], timeout=_SECONDS)
    if not found.complement_is_basis:
        raise Undecided("dim V was not found exactly for this point")
    return found._complement


def span(mu: Representation, start: Vector) -> tuple[int, str]:
    """dim V, and what shows it."""
    rows = unseen(mu, start)
    dimension = len(mu.w) - len(rows)
    hidden = f"V is orthogonal to {joined(map(vector, rows))}" if rows else "V is everything"
    return dimension, f"From {vector(start)}, dim V = {dimension}: {hidden}."


class Start(Exercise[Vector]):
    """A point from which the trajectory of ``mu`` has dim V = ``dimension``."""

    def how(self) -> str:
        return f"Type the point as {', '.join(self.mu.states)}."

    def lines(self) -> list[str]:
        return [f"V is the span of {features(self.mu)} along the trajectory."]

    def read(self, answer: str) -> Vector:
        return entries(answer, self.mu.states)

    def assess(self, start: Vector) -> Judgement:
        dimension, shown = span(self.mu, start)
        return right(shown) if dimension == int(self.given["dimension"]) else wrong(shown)


class Row(Exercise[Vector]):
    """A nonzero row that is orthogonal to V, for the trajectory of ``mu`` from ``start``."""

    def how(self) -> str:
        return f"Type its {len(self.mu.w)} entries, with commas between."

    def lines(self) -> list[str]:
        start = vector(point(self.given["start"], self.mu.n))
        return [f"V is the span of {features(self.mu)} along the trajectory from {start}."]

    def read(self, answer: str) -> Vector:
        return entries(answer, [f"w{j}" for j in range(len(self.mu.w))])

    def assess(self, row: Vector) -> Judgement:
        if all(map(is_zero, row)):
            return wrong("The zero row is orthogonal to everything, and changes no weight.")
        start = point(self.given["start"], self.mu.n)
        basis = unseen(self.mu, start)
        if rank([*basis, row]) == len(basis):
            return right(
                "Add it to a row of weights: the network changes, the trajectory does not."
            )
        probe = self.mu.replace(
            linear=tuple(tuple(0 * x for x in line) for line in self.mu.linear),
            w=tuple((x,) * self.mu.n for x in row),
        )
        for time in range(len(row) + 1):
            state = flow(self.mu, start, time, digits=30, timeout=_SECONDS).enclosures
            with precision(128):
                product = probe.field_ball([x.ball() for x in state])[0]
                if ball_sign(product):
                    about = product.str(5, radius=False)
                    return wrong(f"At t = {time}, its product with that vector is about {about}.")
        return wrong(
            f"It is no combination of {joined(map(vector, basis))}, which span those rows."
        )
