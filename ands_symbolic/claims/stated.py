"""A step of a proof whose claim is written in the language of claims."""

from __future__ import annotations

from dataclasses import dataclass

from ..checker.claim import confirm
from ..runtime.lazy import cached_property
from . import display
from .audit import Audit, Kind
from .decision import decide
from .notation import Shown
from .reading import ParsedClaim, read
from .subjects import Started, WrittenModel, WrittenSystem


@dataclass(frozen=True)
class Stated(Kind):
    """A claim, and the models that it is ``about``.

    >>> step = Stated("not minimal(mu)", (WrittenModel("0, 1, 1", "0, 1"),))
    >>> print(step.text())
    Take μ = ((0 1 1), (0 1)) and τ = 1.
    μ is not minimal
    >>> step.check().status.value
    'certified instance'
    """

    claim: str
    about: tuple[WrittenModel | Started | WrittenSystem, ...] = ()

    @cached_property
    def _read(self) -> ParsedClaim:
        return read(self.claim, {subject.name: subject.model() for subject in self.about})

    def lines(self) -> list[Shown]:
        introductions = [line for subject in self.about for line in subject.lines()]
        return [*introductions, *display.lines(self._read.tree)]

    def decide(self, audit: Audit) -> str:
        claim = self._read
        confirm(len(claim.models) == len(self.about), "each model needs its own name, and a use")
        answer = decide(claim, timeout=None)
        audit.expect(answer)
        for certificate in answer.certificates():
            audit.recheck(certificate)
        audit.all_weights = any(
            subject.is_generic() and {*claim.models[subject.name].parameters} <= {*claim.free}
            for subject in self.about[:1]
            if isinstance(subject, WrittenModel)
        )
        return answer.reason.rstrip(".")
