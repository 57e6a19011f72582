"""The answer to each statement of a claim file."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..claims.decision import Decision, decide
from ..formats.disk import naming
from ..lemmas.passages import Finding, check_passages
from ..model.result import Json, NotABoolean, Result, Status, counted, indented
from ..runtime.budget import current
from ..runtime.lazy import cached_property
from .reading import CLAIMS, Paper, WrittenClaim

_OUTCOMES: tuple[Status, ...] = ("proved", "refuted", "unknown")
_SHARE_OF_PROOFS = 1 / 2
"""Of the time, in a file that has claims too."""
_WORTH_A_RETRY = 2
"""A claim that ran out of time is tried again if it can have this many times as long."""


@dataclass(frozen=True, kw_only=True, repr=False)
class PaperStatement(NotABoolean):
    """A claim, lemma or definition of a claim file, with its answer."""

    kind: str
    name: str
    """That of its block, which may be empty."""
    line: int
    block: int
    """The line of its block's opening fence."""
    says: str
    outcome: Status
    reason: str
    evidence: tuple[str, ...]
    """Lines of text: the witness, the answers that decided it, or the steps of its proof."""
    rests_on: tuple[str, ...]
    answer: Decision | Finding
    """The whole answer, with its exact witness."""

    instead = 'a statement may be unknown; compare its .outcome with "proved"'

    @cached_property
    def certificates(self) -> list[Json]:
        """Those of the questions that decided a claim."""
        if isinstance(self.answer, Finding) or self.outcome == "unknown":
            return []
        return self.answer.certificates()

    def to_json(self) -> Json:
        place = {"id": f"line-{self.line}", "kind": self.kind, "name": self.name, "line": self.line}
        return self.answer.to_json() | place | {"text": self.says, "verdict": self.outcome}

    def __repr__(self) -> str:
        # A lemma always shows how it was read, and what its steps used.
        evidence = () if self.outcome == "proved" and self.kind == CLAIMS else self.evidence
        title = "" if self.kind == CLAIMS else f"{self.kind} {self.name}".strip() + ": "
        head = f"line {self.line}: {self.outcome}: {title}" + self.says.replace("\n", "\n    ")
        return "\n".join([head, *indented([self.reason, *evidence])])


@dataclass(frozen=True, repr=False)
class CheckedPaper(Result):
    """A claim file's statements, in order. It is refuted if any is, and else unknown if any is."""

    paper: Paper
    statements: tuple[PaperStatement, ...]

    instead = "a statement may be unknown; test .holds"

    def __iter__(self) -> Iterator[PaperStatement]:
        return iter(self.statements)

    def __getitem__(self, index: int) -> PaperStatement:
        return self.statements[index]

    @property
    def counts(self) -> dict[Status, int]:
        found = Counter(statement.outcome for statement in self)
        return {outcome: found[outcome] for outcome in _OUTCOMES}

    @property
    def outcome(self) -> Status:
        counts = self.counts
        return "refuted" if counts["refuted"] else "unknown" if counts["unknown"] else "proved"

    @property
    def holds(self) -> bool:
        """Whether every statement is proved."""
        return self.outcome == "proved"

    @property
    def rests_on(self) -> tuple[str, ...]:  # type: ignore[override]  # it is never set
        return tuple(dict.fromkeys(source for statement in self for source in statement.rests_on))

    def certificates(self) -> dict[str, Json]:
        """Those of the questions that decided the claims, by names such as ``line-12-1``."""
        return {
            f"line-{statement.line}-{k}": certificate
            for statement in self
            for k, certificate in enumerate(statement.certificates, 1)
        }

    def tally(self) -> str:
        counts = ", ".join(f"{n} {outcome}" for outcome, n in self.counts.items() if n)
        return f"{counted(len(self.statements), 'statement')}: {counts}"

    def headline(self) -> str:
        return f"{self.outcome}: {self.paper.source} has {self.tally()}."

    def lines(self) -> list[str]:
        return [line for statement in self for line in repr(statement).splitlines()]

    def footnotes(self) -> list[str]:
        return [f"Rests on: {'; '.join(self.rests_on)}."] if self.rests_on else []

    def details(self) -> Json:
        return {
            "verdict": self.outcome,
            "holds": self.holds,
            "counts": dict(self.counts),
            "statements": [statement.to_json() for statement in self],
        }


def check_paper(paper: Paper) -> CheckedPaper:
    """Within the budget in force. Proofs go first, since checking them may find a fault of text."""
    part = 0.0 if not paper.passages else _SHARE_OF_PROOFS if paper.claims else 1.0
    with naming(paper.source):
        with current().share(part, progress=(0, part)).enforced():
            found = list(map(_of_finding, check_passages(paper.passages, models=paper.models)))
        with current().share(1, progress=(part, 1)).enforced():
            found += _all_decided(paper.claims)
    return CheckedPaper(paper, tuple(sorted(found, key=lambda statement: statement.line)))


def _of_finding(finding: Finding) -> PaperStatement:
    return PaperStatement(
        kind=finding.kind,
        name=finding.name,
        line=finding.line,
        block=finding.line - 1,
        says=finding.says,
        outcome=finding.outcome,
        reason=finding.reason.removesuffix(".") + ".",
        evidence=tuple(finding.evidence()),
        rests_on=finding.rests_on,
        answer=finding,
    )


def _all_decided(claims: Sequence[WrittenClaim]) -> list[PaperStatement]:
    """Each claim has its share of the time, so that a slow one starves no other."""
    total, budget = len(claims), current()
    found, cut_short = [], {}
    for k, written in enumerate(claims):
        share = budget.share(1 / (total - k), progress=(k / total, (k + 1) / total))
        seconds = share.remaining()
        with share.enforced():
            found.append(_decided(written))
        # A question keeps some time for its other methods, so it may give up with time left.
        if found[k].outcome == "unknown" and share.remaining() < seconds / 2:
            cut_short[k] = seconds
    for done, (k, seconds) in enumerate(cut_short.items()):
        share = budget.share(1 / (len(cut_short) - done), progress=(1, 1))
        if share.remaining() > _WORTH_A_RETRY * seconds:
            with share.enforced():
                found[k] = _decided(claims[k])
    return found


def _decided(written: WrittenClaim) -> PaperStatement:
    answer = decide(written.claim, timeout=None, progress=current().report)
    notes = [note for note in answer.footnotes() if not note.startswith("Rests on")]
    return PaperStatement(
        kind=CLAIMS,
        name=written.block.name,
        line=written.line,
        block=written.block.line,
        says=textwrap.dedent(written.claim.text).strip(),
        outcome=answer.status,
        reason=" ".join([answer.reason, *notes]),
        evidence=tuple(line for line in answer.explanation() if line != answer.reason),
        rests_on=answer.rests_on,
        answer=answer,
    )
