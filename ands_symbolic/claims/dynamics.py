"""Claims about equilibria, cycles and approximation, by ball arithmetic."""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb

from ..checker.certificates import check
from ..checker.claim import confirm
from ..exact.balls import ball_sign, precision
from ..formats.matrices import to_json
from ..model.verdict import CERTIFICATE_FORMAT
from ..runtime.errors import Undecided
from .audit import Audit, Kind, confirm_digits, digits_for
from .notation import ABOUT, Shown, counted, equation, formula, indented, relations, vector, words
from .subjects import WrittenModel

_COUNTING_DIGITS = 6  # a count needs none, and close equilibria get more by themselves
_NARROWEST = 2.0**-16  # halving ends here, as undecided, since it would never isolate a double zero
_BISECTION_BITS = 128  # far finer than the narrowest interval


@dataclass(frozen=True, kw_only=True)
class EquilibriumCount(Kind):
    """How many equilibria there are in the whole space, and how many of them attract."""

    network: WrittenModel
    count: int
    stable: int

    def lines(self) -> list[Shown]:
        count = counted(self.count, "equilibrium", "equilibria")
        return [
            "For " + self.network.introduced() + ",",
            words(f"the network has exactly {count}, {self.stable} of them stable"),
        ]

    def decide(self, audit: Audit) -> str:
        from ..dynamics.equilibria.question import equilibria

        answer = equilibria(self.network.model(), digits=_COUNTING_DIGITS, timeout=None)
        audit.expect(answer)
        confirm(len(answer.equilibria) == self.count, answer.reason)
        if not all(e.hyperbolic for e in answer.equilibria):
            raise Undecided("the eigenvalues do not settle the stability of every equilibrium")
        stable = sum(e.unstable == 0 for e in answer.equilibria)
        confirm(stable == self.stable, f"{stable} of them are stable")
        return "a Krawczyk test isolates each, and the rest of the space is excluded"


@dataclass(frozen=True, kw_only=True)
class SineEquilibria(Kind):
    """How many equilibria one unit has with g = sin, tau = 1 and no bias.

    >>> SineEquilibria(weight=20, count=9).check().detail
    'there are 11'
    """

    weight: int
    count: int

    def lines(self) -> list[Shown]:
        count = counted(self.count, "equilibrium", "equilibria")
        return [equation("u", f"-u + {self.weight} sin(u)") + f" has exactly {count}"]

    def decide(self, audit: Audit) -> str:
        w, count, pieces = self.weight, 0, 0
        with precision(_BISECTION_BITS):
            # Every zero has |u| <= |w|. The ends are lopsided so that no cut falls on u = 0.
            waiting = [(arb(-abs(w) - 1), arb(abs(w) + 2))]
            while waiting:
                low, high = waiting.pop()
                u = low.union(high)
                first, last = (ball_sign(w * end.sin() - end) for end in (low, high))
                monotone = ball_sign(w * u.cos() - 1)
                if first and last and (monotone or ball_sign(w * u.sin() - u)):
                    count, pieces = count + (first != last), pieces + 1
                elif high - low > _NARROWEST:
                    waiting += [(low, (low + high) / 2), ((low + high) / 2, high)]
                else:
                    raise Undecided(f"a zero near {u} was not isolated")
        confirm(count == self.count, f"there are {count}")
        return (
            f"every zero has |u| ≤ {abs(w)}; on each of {pieces} intervals that cover those u, "
            "balls show that the field has no zero or is strictly monotone, so the signs at the "
            "ends count the zeros"
        )


@dataclass(frozen=True, kw_only=True)
class LimitCycle(Kind):
    """An attracting periodic orbit, with its least period and a point where ``section`` cuts it."""

    network: WrittenModel
    section: str
    point: str
    period: str

    def lines(self) -> list[Shown]:
        return [
            "The network with " + self.network.introduced(),
            "has an attracting periodic orbit, which meets " + relations(self.section) + " at",
            indented(formula("u") + ABOUT + vector(self.point)),
            "and has the least period " + formula("T") + ABOUT + formula(self.period),
        ]

    def decide(self, audit: Audit) -> str:
        from ..dynamics.cycle.question import cycle

        mu, digits = self.network.model(), digits_for(self.point, self.period)
        found = cycle(
            mu, self.point, section=self.section, period=self.period, digits=digits, timeout=None
        )
        audit.expect(found)
        if found.period is None or found.stable is None or not found.least:
            raise Undecided("the orbit's stability or its least period was not settled")
        confirm(found.stable, "the orbit is unstable")
        confirm_digits([found.period], self.period, "the period")
        confirm_digits(found.point, self.point, "the point")
        others = " and ".join(z.text(4) for z in found.multipliers[1:])
        return f"a Krawczyk test on the return map encloses it; its multipliers are 1, {others}"


@dataclass(frozen=True, kw_only=True)
class Hints:
    """What ``approximate`` found on its way. The checker confirms each, and trusts none."""

    region: tuple[str, str]
    field_error: str
    gain: str
    width: str
    slices: int
    margin: str


@dataclass(frozen=True, kw_only=True)
class Approximates(Kind):
    """The flow of an A-NDS on the line stays near that of x' = ``target``, as in (3.10)."""

    target: str
    network: WrittenModel
    box: tuple[str, str]
    time: tuple[str, str]
    error: str
    hints: Hints

    def lines(self) -> list[Shown]:
        mu = self.network.model()
        box, time = "{} <= x <= {}".format(*self.box), "{} <= t <= {}".format(*self.time)
        return [
            "From every " + relations(box) + " and for all " + relations(time) + ", the flows of",
            indented(equation("x", self.target)) + " and",
            indented(equation("x", str(mu).partition(" = ")[2])),
            "are at most " + formula(self.error) + " apart",
        ]

    def decide(self, audit: Audit) -> str:
        hints = self.hints
        plan = {"scales": ["1"], "width": hints.width, "slices": hints.slices}
        certificate = {
            "format": CERTIFICATE_FORMAT,
            "kind": "bound",
            "verdict": "proved",
            "claim": "flows",
            "target": f"x' = {self.target}",
            "values": {},
            "model": to_json(self.network.model()),
            "box": [list(self.box)],
            "time": list(self.time),
            "error": self.error,
            "bound": self.error,
            "region": [list(hints.region)],
            "field_error": hints.field_error,
            "gain": hints.gain,
            "plan": plan | {"margin": hints.margin},
        }
        audit.expect(check(certificate, timeout=None))
        return (
            f"both flows stay in [{', '.join(hints.region)}], where the fields differ by at most "
            f"{hints.field_error}, and Gronwall's constant is at most {hints.gain}"
        )
