"""Naming the conditions that fail, and writing down a network, such as a counterexample."""

from __future__ import annotations

import itertools
import re
from random import Random
from typing import Any

from ...algebra.irreducibility import violations
from ...algebra.orbits import orbit
from ...formats.files import loads
from ...model.pair import as_representation
from ...model.representation import Representation
from ...runtime.errors import BadInput
from ...search.disguise import disguise
from ...search.padding import REDUNDANCIES
from . import properties
from .base import Exercise, Judgement, right, wrong
from .products import element, typed
from .wording import NOTHING, expression, joined, units

_HIDDEN_TERM = re.compile(r"tanh *\((?! *\+? *x *\))")


def padded(mu: Representation, seed: str, kinds: list[str]) -> Representation:
    """A network like ``mu``, with one more redundancy of each of these kinds.

    It keeps the bias of ``mu``: a tanh in the bias would look like one more constant unit.
    """
    counts: dict[str, Any] = {kind: kinds.count(kind) for kind in REDUNDANCIES}
    larger = disguise(mu, seed=seed, rational=False, **counts)
    return larger.replace(w=(mu.w[0], *larger.w[1:]))


class Conditions(Exercise[frozenset[str]]):
    """Which of the conditions A to D ``mu`` breaks."""

    syntax = f"{properties.CONDITIONS} Type the letters that fail, or none."

    def generate(self, seed: str) -> None:
        random = Random(seed)
        kinds = random.sample(["split", "dead", "constant", "visible"], random.randint(1, 2))
        self.networks["μ"] = padded(self.mu, seed, kinds)

    def read(self, answer: str) -> frozenset[str]:
        if NOTHING.fullmatch(answer) or answer.lower() == "irreducible":
            return frozenset()
        words = set(re.findall(r"[^\s,;&+.(){}]+", answer.upper()))
        words -= {"AND", "CONDITION", "CONDITIONS", "FAIL", "FAILS", "ONLY"}
        words -= {"IT", "BREAKS", "VIOLATES", "IS", "ARE", "BROKEN", "VIOLATED"}
        if len(words) == 1 and len(set(min(words))) == len(min(words)):
            words = set(min(words))
        if not words or words - set("ABCD"):
            raise BadInput("give some of the letters A, B, C and D with commas between, or none")
        return frozenset(words)

    def assess(self, named: frozenset[str]) -> Judgement:
        if fault := properties.exactly_failing(self.mu, set(named)):
            return wrong(fault)
        found = (f"{str(v)[0].upper()}{str(v)[1:]}." for v in violations(self.mu))
        return right("\n".join(found) or "All four hold, so μ is irreducible.")

    def solution(self) -> str:
        return ", ".join(sorted(properties.failing(self.mu))) or "none"


class WriteNetwork(Exercise[Representation]):
    """A network with one state that has each property in ``needs``, with ; between them."""

    syntax = (
        "Type a right side, such as -x + 1 + 2 tanh(3x - 1). Hidden units are numbered as written; "
        "tanh(x) is the visible unit."
    )

    def read(self, answer: str) -> Representation:
        source = answer if "=" in answer or answer.startswith("{") else f"x' = {answer}"
        if source != answer:
            expression(answer, ["x"])  # so that a typo is reported at its own column
        nu = as_representation(loads(source))
        if not source.startswith("{"):
            # A file's terms share a unit if they are written alike; a student's are each a unit.
            marks = (f"tanh(0*{k} + " for k in itertools.count())
            nu = as_representation(loads(_HIDDEN_TERM.sub(lambda _: next(marks), source)))
        nu.require_numbers("this answer")
        if nu.n != 1 or (nu.states != ("x",) and not source.startswith("{")):
            raise BadInput("give one equation, for the state x")
        return nu.with_tanh().replace(states=("x",))

    def assess(self, nu: Representation) -> Judgement:
        for need in self.given["needs"].split("; "):
            if fault := self._fault(nu, *need.partition(" ")[::2]):
                return wrong(fault)
        return right(f"Its hidden units are {'  '.join(units(nu))}." if nu.r else "None is hidden.")

    def _fault(self, nu: Representation, need: str, detail: str) -> str | None:
        match need:
            case "same":
                return properties.same_field(self.mu, nu)
            case "other":
                return "That is μ itself, weight for weight." if nu == self.mu else None
            case "unrelated":
                found = orbit(self.mu).symmetries() if nu.r == self.mu.r else ()
                moves = (f"That is γ(μ) for γ = {typed(g)}." for g in found if g(self.mu) == nu)
                return next(moves, None)
            case "units":
                wanted = f"The question asks for r = {detail}, but yours has r = {nu.r}"
                return None if nu.r == int(detail) else f"{wanted}: {joined(units(nu))}."
            case "fails":
                return properties.exactly_failing(nu, set(detail))
            case "irreducible":
                return properties.exactly_failing(nu, set())
            case "canonical":
                return properties.canonical(nu)
            case "positive":
                return properties.positive(nu)
            case "unsorted":
                return None if properties.canonical(nu) else "Its rows increase, so it is in B."
            case "image":
                image = element(detail, self.mu.r)(self.mu)
                return properties.same_weights(nu, image, "the true result")
            case "fixed":
                fault = properties.same_weights(element(detail, nu.r)(nu), nu, "yours")
                return fault and f"Apply {detail}. {fault}"
        raise LookupError(f"no network can be asked to be {need}")
