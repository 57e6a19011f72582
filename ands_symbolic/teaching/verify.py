"""Checks statements of the thesis from scratch, and says how far each is proved."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ..logic.claims import Formula
from ..logic.definitions import Theory
from ..logic.display import text
from ..logic.kernel import Kernel
from ..logic.reading import expression, reference, variables
from ..logic.results import CheckedStatement, CheckedStep, merged
from ..logic.rocq.running import RocqRun, confirm
from ..logic.statements import KINDS, RESULTS, Choice, Deduction, Fact, Supposition
from ..logic.status import Status
from ..logic.vocabulary import SIZE
from ..model.result import Json, Result, latex_table, latex_text
from ..model.result import Status as Answer
from ..proofs.registry import ROCQ_FOLDER, thesis
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput
from .setting import glossary, notation, setting

WIDTH = 80
_ROCQ_SHARE = 0.9
"""Of the time. The rest is for the kernel, which answers even if Rocq has not finished."""
_SHORT = {Status.LISTED_SIZES: "proved, listed sizes"}
_ASSUMES = "facts"
_KINDS = {"background": "of background", "assumption": "describing a symbol", "citation": "cited"}
_SPELLINGS = {word.lower(): prefix for prefix, word in KINDS.items()} | {
    "thm": "theorem", "lem": "lemma", "ex": "example", "op": "operation", "e": "erratum",
}  # fmt: skip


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
        prefix, number = _SPELLINGS.get(parts[1], parts[1]), re.sub("[-_]", ".", parts[2])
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
        return (
            "proved"
            if self.holds
            else "refuted"
            if Status.REJECTED in self._statuses
            else "unknown"
        )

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
        return "\n".join([shown, "", *_wrapped(self.rocq.summary())]) if self.rocq else shown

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
                lines += _wrapped(f"given {'; '.join(sources)}", first + 4, first + 6)
        for checked in self:
            for step in checked.proof:
                if not step.own.status.holds:
                    fault = f"{checked.id}/{step.step.name} is {step.own.status}: {step.own.detail}"
                    lines += ["", *_wrapped(fault)]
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
        return "\n".join([*lines, "", *_wrapped(closing)])

    def latex(self) -> str:
        if len(self.statements) == 1:
            rows = _typeset(self.statements[0])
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


def explained(checked: CheckedStatement) -> str:
    """A statement, each of its steps with its reason, and what it all rests on."""
    statement = checked.statement
    lines = [f"{statement.name}: {statement.title}", "", *_wrapped(statement.says)]
    lines += _formally(checked)
    for title, steps in (("Steps", checked.steps), ("Conclusions", checked.conclusions)):
        if steps:
            lines += ["", title]
        for step in steps:
            lines += ["", *_step(checked.proof.index(step) + 1, step)]
    for note in statement.notes:
        lines += ["", *_wrapped(f"Note: {note}")]
    if checked.trusts:
        lines += ["", "Taken without proof, here or in what it uses (--facts gives the formulas)"]
    for fact in checked.trusts:
        lines += _wrapped(f"{fact.name} ({fact.kind}): {fact.says}", 2, 6)
    definitions = set(checked.facts).difference(
        fact.name for fact in (*checked.trusts, *checked.confirmed)
    )
    summary = {
        "Definitions used": ", ".join(sorted(definitions)),
        "Proved by an outside checker": ", ".join(fact.name for fact in checked.confirmed),
        "Statements used": ", ".join(checked.depends_on),
        "Rests on": "; ".join(checked.rests_on),
        "Link from the steps to the conclusions": checked.link if checked.steps else "",
        "Status": checked.status,
    }
    lines.append("")
    for label, entry in summary.items():
        lines += _wrapped(f"{label}: {entry}", 0, 2) if entry else []
    return "\n".join(lines)


def _formally(checked: CheckedStatement) -> list[str]:
    """What was checked, to be compared with the words. Instances are shown with their steps."""
    statement = checked.statement
    claims = [c for c in statement.conclusions if isinstance(c.claim, Formula)]
    if len(claims) < len(statement.conclusions) and not statement.fixed:
        return []
    scope = f", for all {letters(statement.fixed)}" if statement.fixed else ""
    lines = ["", *_wrapped(f"Formally{scope}:")]
    for hypothesis in statement.hypotheses:
        lines += _wrapped(f"given  {hypothesis.claim.text()}  ({hypothesis.name})", 2, 9)
    for conclusion in claims:
        word = "then " if statement.hypotheses else "claim"
        lines += _wrapped(f"{word}  {conclusion.claim.text()}  ({conclusion.name})", 2, 9)
    for number, sentence in enumerate(setting(checked) + glossary(statement)):
        lines += _wrapped(f"{'     ' if number else 'where'}  {sentence}", 2, 11)
    if statement.induction:
        lines += ["", f"The proof is by induction on {text(expression(statement.induction))}."]
    return lines


def facts(verification: Verification | None = None) -> list[Fact]:
    """The facts that these statements use, or all there are, with the kinds that they have."""
    known = Theory(thesis().facts).facts
    names = set(known) if verification is None else set()
    for checked in () if verification is None else verification:
        names.update(checked.facts, (fact.name for fact in notation(checked.statement)))
    return sorted((fact for fact in known.values() if fact.name in names), key=lambda f: f.kind)


def listed(fact: Fact, rocq: RocqRun | None = None) -> str:
    lines = [*_wrapped(fact.claim.text(), 4, 6), *_wrapped(fact.says, 4)]
    lines += _wrapped(f"It is no definition: {fact.objection}.", 4) if fact.objection else []
    proved = ", proved by Rocq" if rocq and fact.name in rocq.proved else ""
    return "\n".join([f"{fact.name} ({fact.kind}{proved})", *lines])


def _step(number: int, checked: CheckedStep) -> list[str]:
    step = checked.step
    how = step.by.label
    if names := step.names_used:
        how += f" from {', '.join(names)}"
    for name, values in map(reference, step.uses):
        if SIZE in values:
            how += f"; {name} is taken at r = {text(values[SIZE])}"
    if isinstance(step.by, Deduction) and step.by.closes:
        how += f"; closes {', '.join(step.by.closes)}"
    if checked.own.detail and checked.own.status != Status.ALL_SIZES:
        how += f": {checked.own.detail}"
    supposed = isinstance(step.by, Supposition)
    state = f", supposing {', '.join(checked.supposing)}" if checked.supposing else ""
    head = f"{number:2}. {step.name}" + ("" if supposed else f"  [{checked.status}{state}]")
    return [
        *_wrapped(head, 0, 4),
        *_wrapped(opening(checked) + step.claim.text(), 6, 8),
        *_wrapped(step.why, 4),
        *([] if supposed else _wrapped(f"By {how.rstrip('.')}.", 4)),
    ]


def opening(checked: CheckedStep) -> str:
    """The words before the claim of a choice or a supposition."""
    by = checked.step.by
    if isinstance(by, Choice):
        return f"Choose {letters(by.names)} such that "
    return "Suppose " if isinstance(by, Supposition) else ""


def _typeset(checked: CheckedStatement) -> list[str]:
    rows = [f"{latex_text(checked.statement.name)} & & {latex_text(checked.status)}"]
    rows += [rf"\text{{given}} & {h.claim.latex()} &" for h in checked.statement.hypotheses]
    for step in checked.proof:
        claim = latex_text(opening(step)) + step.step.claim.latex()
        rows.append(f"{latex_text(step.step.name)} & {claim} & {latex_text(step.step.by.label)}")
    return rows


def letters(names: str) -> str:
    """
    >>> letters("mu, sigma1")
    'μ, σ₁'
    """
    return ", ".join(map(text, variables(names)))


def _counts(statements: Iterable[CheckedStatement]) -> dict[Status, int]:
    found = Counter(checked.status for checked in statements)
    return {status: found[status] for status in Status if found[status]}


def _wrapped(paragraph: str, indent: int = 0, hanging: int | None = None) -> list[str]:
    margins = " " * indent, " " * (indent if hanging is None else hanging)
    wrapper = textwrap.TextWrapper(WIDTH, *margins, break_on_hyphens=False)
    return [line for part in paragraph.splitlines() for line in wrapper.wrap(part)]
