"""Giving an element of the group, whole or in parts."""

from __future__ import annotations

import itertools
import re
from random import Random

from ...algebra.equivalence import equivalent
from ...algebra.group import Symmetry, elements
from ...algebra.ordering import ordering
from ...runtime.errors import BadInput
from . import properties
from .base import Exercise, Judgement, right, wrong
from .products import SYNTAX, element, factors, typed
from .wording import NOTHING, labels, unit, units

_CYCLES = re.compile(r"(\([\d ,]+\) *)+")
_PAIR = re.compile(r"(\d+)\)? *(?:=|->|→|↦|to) *(\d+)")
_MARKED = re.compile(r"(?:λ|lambda) *\((\d+)\) *= *1\b")


class Element(Exercise[Symmetry]):
    """A γ that takes ``mu`` to ``nu`` or, without ``nu``, into the set ``into``: B or C."""

    syntax = SYNTAX

    def generate(self, seed: str) -> None:
        """A network whose answer needs both a sign change and a relabelling."""
        gamma = Random(seed).choice([g for g in elements(self.mu.r) if g.flips and g.cycles()])
        if "into" in self.given:
            self.networks["μ"] = gamma(ordering(self.mu)(self.mu))
        else:
            self.networks["ν"] = gamma(self.mu)

    def read(self, answer: str) -> Symmetry:
        return element(answer, self.mu.r)

    def assess(self, gamma: Symmetry) -> Judgement:
        image = gamma(self.mu)
        if "into" not in self.given:
            fault = properties.same_weights(image, self.networks["ν"], "ν")
        else:
            fault = {"B": properties.canonical, "C": properties.positive}[self.given["into"]](image)
        return wrong(fault) if fault else right(f"γ(μ) has the units {'  '.join(units(image))}.")

    def solution(self) -> str:
        if self.question.answer:
            return self.question.answer
        if "into" in self.given:
            return typed(ordering(self.mu))
        return typed(_between(self))


def _between(exercise: Element | MatchUnits | Flips) -> Symmetry:
    if not (gamma := equivalent(exercise.mu, exercise.networks["ν"]).symmetry):
        raise LookupError("the two networks of this question are not equivalent")
    return gamma


class MatchUnits(Exercise[tuple[int, ...]]):
    """The partner in ``nu`` of each hidden unit of ``mu``."""

    def how(self) -> str:
        return f"Type the partners of μ's units 1 to {self.mu.r} in order, with commas between."

    def read(self, answer: str) -> tuple[int, ...]:
        r, written = self.mu.r, re.sub(r"^(?:σ|sigma) *= *", "", answer)
        if _CYCLES.fullmatch(written):
            listed = re.findall(r"\d+", written)
            if written == answer and written.count("(") == 1 and len(listed) == r:
                raise BadInput(
                    f"that could be a list or a cycle; type {', '.join(listed)} for the list, "
                    f"or sigma = ({' '.join(listed)}) for the cycle"
                )
            return element(written, r).permutation
        if _PAIR.search(written):
            pairs = sorted(labels(" ".join(pair), r) for pair in _PAIR.findall(written))
            complete = [k for k, _ in pairs] == list(range(1, r + 1))
            found = tuple(partner for _, partner in pairs if complete)
        else:
            found = labels(written, r)
        if len(found) != r:
            raise BadInput(f"give {r} numbers, one for each hidden unit of μ")
        return found

    def assess(self, partners: tuple[int, ...]) -> Judgement:
        pairs = zip(partners, _between(self).permutation, strict=True)
        for k, (given, true) in enumerate(pairs, 1):
            if given != true:
                return wrong(
                    f"Unit {k} of μ is {unit(self.mu, k)}, and unit {given} of ν is "
                    f"{unit(self.networks['ν'], given)}: neither equal nor opposite arguments."
                )
        return right(f"As a cycle, σ = {typed(Symmetry(partners))}.")


class Flips(Exercise[frozenset[int]]):
    """The units of ``mu`` whose partner in ``nu`` has the opposite sign."""

    syntax = "Type their numbers in μ, with commas between, or none."

    def read(self, answer: str) -> frozenset[int]:
        if NOTHING.fullmatch(answer):
            return frozenset()
        return frozenset(labels(_MARKED.sub(r"\1", answer), self.mu.r))

    def assess(self, marked: frozenset[int]) -> Judgement:
        gamma = _between(self)
        for k, place in enumerate(gamma.permutation, 1):
            if (k in marked) != (place in gamma.flips):
                return wrong(
                    f"Unit {k} of μ is {unit(self.mu, k)}, and its partner is "
                    f"{unit(self.networks['ν'], place)}: "
                    + ("nothing changed sign." if k in marked else "every sign changed.")
                )
        return right("Those are the labels in μ, before any unit has moved.")


def _fate(gamma: Symmetry, k: int) -> str:
    place = gamma.permutation[k - 1]
    return f"place {place}, {'flipped' if place in gamma.flips else 'unflipped'}"


def _first_difference(one: Symmetry, other: Symmetry) -> int | None:
    return next((k for k in range(1, one.r + 1) if _fate(one, k) != _fate(other, k)), None)


class NormalForm(Exercise[tuple[Symmetry, bool]]):
    """The element ``product`` on ``units`` units, in the form of Proposition 4.1 (4)."""

    syntax = SYNTAX

    def lines(self) -> list[str]:
        return [self.given["product"]]

    def read(self, answer: str) -> tuple[Symmetry, bool]:
        """The element, and whether it is written as different θ's and then disjoint cycles."""
        r = int(self.given["units"])
        written = factors(answer, r)
        rest = list(itertools.dropwhile(lambda factor: not factor.cycles(), written))
        flipped = [k for factor in written for k in factor.flips]
        moved = [k for factor in rest for cycle in factor.cycles() for k in cycle]
        once = all(len(set(found)) == len(found) for found in (flipped, moved))
        return element(answer, r), once and not any(factor.flips for factor in rest)

    def assess(self, value: tuple[Symmetry, bool]) -> Judgement:
        (gamma, normal), wanted = value, self.read(self.given["product"])[0]
        if k := _first_difference(gamma, wanted):
            return wrong(
                f"Yours takes unit {k} to {_fate(gamma, k)}; the product takes it to "
                f"{_fate(wanted, k)}."
            )
        if not normal:
            return wrong(
                "That is the same element, but not yet in the form asked for: each theta at most "
                "once and on the left, then cycles that share no unit."
            )
        return right("Both take every unit to the same place, with the same sign.")


class Commutator(Exercise[tuple[Symmetry, Symmetry]]):
    """Two elements on ``units`` units that do not commute."""

    syntax = "Type two elements with ; between. " + SYNTAX

    def read(self, answer: str) -> tuple[Symmetry, Symmetry]:
        parts = re.split(r";|\band\b|,(?![\d ,]*[)}])", answer)
        if len(parts) != 2:
            raise BadInput("give two elements with ; between, as in theta1; theta2")
        one, other = (element(part, int(self.given["units"])) for part in parts)
        return one, other

    def assess(self, pair: tuple[Symmetry, Symmetry]) -> Judgement:
        one, other = pair[0] * pair[1], pair[1] * pair[0]
        if one == other:
            return wrong(f"These commute: in either order their product is {typed(one)}.")
        return right(f"In one order they give {typed(one)}, and in the other {typed(other)}.")
