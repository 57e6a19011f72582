"""A claim that two flows stay close, which a written certificate proves without a search."""

from __future__ import annotations

from dataclasses import dataclass

from ..checker.certificates import check
from ..formats.matrices import to_json
from ..model.verdict import CERTIFICATE_FORMAT
from .audit import Audit, Kind
from .notation import Shown, equation, formula, indented, relations
from .subjects import WrittenModel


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
