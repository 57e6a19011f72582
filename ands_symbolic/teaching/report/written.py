"""What ``report`` returns, for the thesis and for a claim file alike."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeVar

from ...model.result import Result, Status
from .markup import tag

Checked = TypeVar("Checked", bound=Result)


@dataclass(frozen=True, repr=False)
class WrittenPage(Result, Generic[Checked]):
    html: str
    verification: Checked
    path: str | None
    """Where it was written, if anywhere."""

    instead = "a statement may be undecided; test .verification.holds"

    @property
    def rests_on(self) -> tuple[str, ...]:  # type: ignore[override]  # it is never set
        return self.verification.rests_on

    @property
    def outcome(self) -> Status:
        return self.verification.outcome

    def tally(self) -> str:
        raise NotImplementedError

    def headline(self) -> str:
        return f"{f'Wrote {self.path}' if self.path else 'A report'}, with {self.tally()}."

    def _repr_html_(self) -> str:
        return tag("iframe", srcdoc=self.html, sandbox="", width="100%", height=600)
