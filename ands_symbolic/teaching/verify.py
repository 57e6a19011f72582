"""Checks statements of the thesis from scratch, and says how far each is proved."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ..logic.definitions import Theory
from ..logic.kernel import Kernel
from ..logic.results import CheckedStatement, merged
from ..logic.rocq.running import RocqRun, confirm
from ..logic.statements import PREFIXES, RESULTS, Fact
from ..logic.status import Status
from ..model.result import Json, Result, latex_table, latex_text
from ..model.result import Status as Answer
from ..proofs.registry import ROCQ_FOLDER, thesis
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput
from .explaining import WIDTH, explained, latex_steps, wrapped
from .setting import notation

_ROCQ_SHARE = 0.9
"""Of the time. The rest is for the kernel, which answers even if Rocq has not finished."""
_SHORT = {Status.LISTED_SIZES: "proved, listed sizes"}
_ASSUMES = "facts"
_KINDS = {"background": "of background", "assumption": "describing a symbol", "citation": "cited"}


def resolve(name: str) -> str:
    """The id of a statement, from the ways in which people write it.

    >>> resolve("Proposition 4.4"), resolve("thm5.1"), resolve("4.3")
    ('prop-4.4', 'theorem-5.1', 'lemma-4.3')
    """
    known = list(thesis().statements)
    if not isinstance(name, str):
        raise BadInput(f'an id is text, such as "prop-4.4", not {name!r:.40}')
    written = name.strip().lower()
    if parts := re.fullmatch(r"([a-z]*)[-_. ]*(\d+(?:[-_.]\d+)?)", written):
        prefix, number = PREFIXES.get(parts[1], parts[1]), re.sub("[-_]", ".", parts[2])
        numbered = [key for key in known if key.partition("-")[2] == number]
        written = numbered[0] if not prefix and len(numbered) == 1 else f"{prefix}-{number}"
    else:
        numbered = []
    if written in known:
        return written
    close = numbered or get_close_matches(written[:40], known)
    advice = f"did you mean {' or '.join(close)}?" if close else "`ands verify` lists them all"
    raise BadInput(f"there is no statement {name!r:.40}; {advice}")


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """The checked statements. Index it by id."""

    statements: tuple[CheckedStatement, ...]
    rocq: RocqRun | None = None
    """What Rocq proved of the facts, if it was asked."""

    instead = "a statement may be undecided; test .holds"

    def __getitem__(self, name: str) -> CheckedStatement:
        return {checked.id: checked for checked in self.statements}[resolve(name)]

    def __iter__(self) -> Iterator[CheckedStatement]:
        return iter(self.statements)

    @property
    def holds(self) -> bool:
        """Whether no step is rejected or undecided."""
        return all(status.holds for status in self._statuses)

    @property
    def _statuses(self) -> list[Status]:
        return [*self.counts, *([self.rocq.status] if self.rocq else [])]

    @property
    def counts(self) -> dict[Status, int]:
        return _counts(self.statements)

    @property
    def rests_on(self) -> tuple[str, ...]:  # type: ignore[override]  # it is never set
        return merged(checked.rests_on for checked in self)

    @property
    def outcome(self) -> Answer:
        if Status.REJECTED in self._statuses:
            return "refuted"
        return "proved" if self.holds else "unknown"

    def details(self) -> Json:
        return {
            "holds": self.holds,
            "counts": {status.value: count for status, count in self.counts.items()},
            "on_citations": sum(map(is_proved_from_citations, self)),
            "statements": [checked.to_json() for checked in self.statements],
            "rocq": self.rocq.to_json() if self.rocq else None,
        }

    def headline(self) -> str:
        """One statement with its steps, or several in a table."""
        shown = explained(self.statements[0]) if len(self.statements) == 1 else self.table()
        return "\n".join([shown, "", *wrapped(self.rocq.summary())]) if self.rocq else shown

    def table(self) -> str:
        """A row for each statement, then the counts by status, in 80 columns."""
        results = [c for c in self if is_result(c)]
        others = [c for c in self if not is_result(c)]
        indent = {c.id: "  " for c in others if results}
        first = max(len("statement"), *(len(indent.get(c.id, "") + c.id) for c in self))
        third = max(len(Status.ALL_SIZES), *(len(_SHORT.get(c.status, c.status)) for c in self))
        second = WIDTH - first - third - len(_ASSUMES) - 3 * len("  ")
        second = min(second, max(len("about"), *(len(c.statement.title) for c in self)))

        def row(name: str, title: str, status: str, assumes: object) -> str:
            about = textwrap.shorten(title, second, placeholder="…")
            cells = f"{name:{first}}  {about:{second}}  {status:{third}}"
            return f"{cells}  {assumes:>{len(_ASSUMES)}}".rstrip()

        lines = [row("statement", "about", "status", _ASSUMES)]
        lines.append("-" * len(lines[0]))
        for c in self:
            name, status = indent.get(c.id, "") + c.id, _SHORT.get(c.status, c.status)
            lines.append(row(name, c.statement.title, status, len(c.trusts) or ""))
            if sources := given(c):
                lines += wrapped(f"given {'; '.join(sources)}", first + 4, first + 6)
        for checked in self:
            for step in checked.proof:
                if not step.own.status.holds:
                    fault = f"{checked.id}/{step.step.name} is {step.own.status}: {step.own.detail}"
                    lines += ["", *wrapped(fault)]
        groups = {
            "Lemmas, propositions, corollaries and theorems": results,
            "Examples, errata and supporting statements": others,
        }
        for title, group in groups.items():
            if group:
                lines += ["", f"{title} ({len(group)}):"]
                lines += [f"{count:5}  {words}" for words, count in tally(group).items()]
        kinds = Counter[str](fact.kind for fact in {f for c in self for f in c.trusts})
        assumed = ", ".join(f"{kinds[kind]} {words}" for kind, words in _KINDS.items())
        closing = (
            "'Proved' means checked by machine, from the definitions and from what the row gives. "
            f"'Facts' counts the formulas taken without proof, which --facts lists ({assumed}). "
            "'Argued' means that a step is in prose. `ands verify ID` shows the steps, the "
            "standing hypotheses and all that they rest on."
        )
        return "\n".join([*lines, "", *wrapped(closing)])

    def latex(self) -> str:
        if len(self.statements) == 1:
            rows = latex_steps(self.statements[0])
        else:
            cells = ((c.statement.name, c.statement.title, c.status) for c in self)
            rows = [" & ".join(map(latex_text, row)) for row in cells]
        return latex_table(rows, 3)


@long_call
def verify(
    *ids: str, rocq: bool = False, timeout: float | None = 300, progress: Progress | None = None
) -> Verification:
    """Check these statements, or all, and whatever they use. No verdict is kept between calls.

    With ``rocq``, Rocq first proves the facts that the kernel would otherwise take on trust.
    The steps that are left when the time is up are undecided.

    >>> checked = verify("prop-4.4")["prop-4.4"]
    >>> checked.status.value, checked.rests_on
    ('proved for all sizes', ('Lemma 4.3 (Sussmann, 1992)', 'z3'))
    """
    budget = Budget(timeout, progress)
    wanted = list(dict.fromkeys(map(resolve, ids))) or list(thesis().statements)
    run = None
    if rocq:
        with budget.share(_ROCQ_SHARE, progress=(0, _ROCQ_SHARE)).enforced():
            run = confirm(thesis(), ROCQ_FOLDER)
        budget = budget.share(1, progress=(_ROCQ_SHARE, 1))
    kernel = Kernel(thesis(), budget=budget, confirmed=run.confirmed if run else None)
    checked = []
    for name in wanted:
        checked.append(kernel.check(name))
        budget.report(len(checked) / len(wanted))
    return Verification(tuple(checked), run)


def is_result(checked: CheckedStatement) -> bool:
    """Whether it is a lemma, a proposition, a corollary or a theorem."""
    return checked.statement.kind in RESULTS.values()


def is_proved_from_citations(checked: CheckedStatement) -> bool:
    return checked.status == Status.ALL_SIZES and bool(checked.citations)


def tally(statements: Sequence[CheckedStatement]) -> dict[str, int]:
    """The counts by status, with the proofs that rest on citations apart from those that do not."""
    found = {status.value: count for status, count in _counts(statements).items()}
    borrowing = sum(map(is_proved_from_citations, statements))
    apart = {
        f"{Status.ALL_SIZES}, with no citation": found.pop(Status.ALL_SIZES, 0) - borrowing,
        f"{Status.ALL_SIZES}, given citations": borrowing,
    }
    return {words: count for words, count in (apart | found).items() if count}


def given(checked: CheckedStatement) -> list[str]:
    """What it rests on, in brief: all but z3 and Rocq, which check, and its own citation."""
    brief = dict.fromkeys(source.partition(" (")[0] for source in checked.rests_on)
    return [source for source in brief if source not in ("z3", "Rocq", checked.statement.name)]


def facts(verification: Verification | None = None) -> list[Fact]:
    """The facts that these statements use, or all there are, with the kinds that they have."""
    known = Theory(thesis().facts).facts
    names = set(known) if verification is None else set()
    for checked in () if verification is None else verification:
        names.update(checked.facts, (fact.name for fact in notation(checked.statement)))
    return sorted((fact for fact in known.values() if fact.name in names), key=lambda f: f.kind)


def _counts(statements: Iterable[CheckedStatement]) -> dict[Status, int]:
    found = Counter(checked.status for checked in statements)
    return {status: found[status] for status in Status if found[status]}
