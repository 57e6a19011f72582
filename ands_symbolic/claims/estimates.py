"""Claims that put the estimates of chapter 3 to the test, on a single unit."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..checker.claim import confirm
from ..exact.conditions import Condition
from ..exact.functions import substitute
from ..exact.points import number
from ..exact.real import ZERO, Scalar, parameter, parameters
from .audit import Audit, Kind
from .notation import EQUALS, Shown, equation, formula, indented, joined, relations, words
from .reals import Assuming, confirm_equal, differentiated
from .subjects import WrittenModel


def _at_most(x: Scalar, bound: Scalar) -> list[Condition]:
    return [Condition(bound - x, ">="), Condition(bound + x, ">=")]


def _confirm_solves(curve: Scalar, velocity: Scalar, what: str) -> None:
    """The curve is a function of t alone, starts at 0, and has this velocity."""
    confirm(parameters(curve) <= {"t"}, f"{what} has a letter other than t")
    confirm_equal([substitute(curve, {"t": ZERO})], [ZERO], f"the start of {what}")
    confirm_equal([differentiated(curve, "t")], [velocity], f"the velocity of {what}")


@dataclass(frozen=True, kw_only=True)
class Drifts(Kind):
    """A network's field is within δ of a target's, and yet their flows end more than ε apart."""

    target: str
    network: WrittenModel
    L: str
    delta: str
    curves: tuple[str, str]
    """From 0: the target's trajectory and the network's."""
    time: str
    epsilon: str

    def lines(self) -> list[Shown]:
        curves = (formula(x) + EQUALS + formula(c) for x, c in zip("xu", self.curves, strict=True))
        return [
            "The target " + equation("x", self.target) + " has the Lipschitz constant "
            + relations(f"L = {self.L}") + ".",
            "For " + self.network.introduced() + ", the network's field is within "
            + relations(f"delta = {self.delta}") + " of it.",
            "From 0, the two trajectories are " + joined(curves) + ".",
            "At " + relations(f"t = {self.time}") + " they are more than "
            + relations(f"epsilon = {self.epsilon}") + " apart",
        ]  # fmt: skip

    def decide(self, audit: Audit) -> str:
        mu, scope = self.network.model(), Assuming(audit)
        confirm(mu.n == 1, "the network must have one visible unit")
        target, (x, u) = scope.value(self.target), map(scope.value, self.curves)
        scope.prove(_at_most(differentiated(target, "x"), number(self.L, "L")))
        scope.prove(_at_most(mu.field([parameter("x")])[0] - target, number(self.delta, "δ")))
        _confirm_solves(x, substitute(target, {"x": x}), "x")
        _confirm_solves(u, mu.field([u])[0], "u")
        gap, epsilon = substitute(x - u, {"t": number(self.time, "t")}), number(self.epsilon, "ε")
        confirm(Condition(gap * gap - epsilon * epsilon, ">").holds(), "they are within ε")
        return "the derivatives agree exactly, and a ball around the distance lies above ε"


@dataclass(frozen=True, kw_only=True)
class Picard(Kind):
    """The Picard iterates for (3.3), where one unit has only a bias, against both their bounds."""

    network: WrittenModel
    c: str
    iterates: tuple[str, ...]

    def lines(self) -> list[Shown]:
        k = len(self.iterates)
        iterates = (relations(f"z{j} = {z}") for j, z in enumerate(self.iterates, 1))
        gap = Shown(f"|z{k} - z{k - 1}|", f"|z_{{{k}}} - z_{{{k - 1}}}|")
        top = f"2c|t|^{{{k}}}"
        printed = Shown(f" > 2c|t|^{k}/{k}!", rf"\gt \frac{{{top}}}{{{k}!}}")
        power = "" if k == 2 else f"^{k - 1}"
        repaired = Shown(f" = 2c|t|^{k}/(τ{power} {k}!)", rf"= \frac{{{top}}}{{\tau{power} {k}!}}")
        return [
            "For " + self.network.introduced() + ", the bound (3.1) holds with "
            + relations(f"c = {self.c}") + ".",
            words("The Picard iterates for (3.3) are"),
            indented(joined(iterates)) + ",",
            "and for all " + relations("t < 0") + " they have",
            indented(gap + printed) + ", the printed bound, and",
            indented(gap + repaired) + ", the repaired one",
        ]  # fmt: skip

    def decide(self, audit: Audit) -> str:
        mu, c, k = self.network.model(), number(self.c, "c"), len(self.iterates)
        mu.require_numbers("this claim")
        confirm(len(mu.w) == 2 and not mu.w[1][0] and k > 0, "the unit must have only a bias")
        (bias,), rate = mu.w[0], mu.leak("this claim")
        scope, t = Assuming(audit), parameter("t")
        scope.prove(_at_most(bias, c))
        z = [ZERO, *map(scope.value, self.iterates)]
        for j in range(1, k + 1):
            _confirm_solves(z[j], -rate * z[j - 1] - (c + bias), f"z{j}")
        gap, printed = z[k] - z[k - 1], 2 * c * (-t) ** k / math.factorial(k)
        confirm_equal([gap], [printed * rate ** (k - 1)], "the last difference")
        before = Assuming(audit, [Condition(-t, ">")])
        before.prove([Condition(printed, ">"), Condition(gap - printed, ">")])
        return "the derivatives agree exactly, and no negative t breaks either comparison"
