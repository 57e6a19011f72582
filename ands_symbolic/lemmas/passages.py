"""Checks the lemmas, definitions and proofs of one file, in their order."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..logic.results import CheckedStatement
from ..logic.status import Status
from ..logic.terms import Malformed, Variable
from ..model.result import Json, NotABoolean
from ..runtime.errors import BadInput, Undecided
from .defining import defined
from .draft import Draft
from .judging import CheckedLine, at_values
from .letters import refuse_models
from .meaning import Interpreter
from .sentences import SentenceReader
from .shelf import OWN, Shelf
from .words import Unreadable, words

LEMMAS = frozenset({"lemma", "theorem", "proposition", "corollary"})
BLOCKS = LEMMAS | {"definition", "proof"}
_NAME = re.compile(r"[A-Za-z0-9]+([-.][A-Za-z0-9]+)*")


@dataclass(frozen=True)
class Passage:
    """The inside of a fenced block. ``line`` is the number, in its file, of the first line."""

    kind: str
    name: str
    text: str
    line: int = 1


@dataclass(frozen=True, kw_only=True)
class Finding(NotABoolean):
    """What became of a lemma or a definition. A lemma whose proof fails may still be true."""

    kind: str
    name: str
    line: int
    says: str
    outcome: Literal["proved", "refuted", "unknown"] = "unknown"
    reason: str = ""
    reading: str = ""
    """The formula that the kernel was given, with the sorts of the letters."""
    lines: tuple[CheckedLine, ...] = ()
    witness: dict[str, str] = field(default_factory=dict)
    checked: CheckedStatement | None = None
    """The kernel's result, with every step that was filled in."""
    shelf: Shelf | None = field(default=None, repr=False, compare=False)
    """For a proved lemma, it and all that came before it."""
    letters: dict[Variable, str] = field(default_factory=dict, repr=False)
    """For a proved lemma, the author's letter for each of the kernel's variables."""

    instead = "a lemma may be unknown; test its .outcome"

    @property
    def rests_on(self) -> tuple[str, ...]:
        return self.checked.rests_on if self.checked is not None else ()

    def evidence(self) -> list[str]:
        """How it was read, and what became of each sentence of its proof."""
        rows = [f"read as: {self.reading}"] if self.reading else []
        for line in self.lines:
            how = line.reason or line.outcome + (
                f", by {', '.join(line.used)}" if line.used else ""
            )
            rows += [f"line {line.line}: {line.text}", f"    {how}"]
            rows += [f"    this might help: {hint}" for hint in line.hints]
        return rows

    def to_json(self) -> Json:
        trusts = self.checked.trusts if self.checked is not None else ()
        return {
            "kind": self.kind,
            "name": self.name,
            "line": self.line,
            "says": self.says,
            "reading": self.reading,
            "outcome": self.outcome,
            "reason": self.reason,
            "witness": dict(self.witness),
            "lines": [line.to_json() for line in self.lines],
            "rests_on": list(self.rests_on),
            "trusts": [fact.name for fact in trusts],
        }


def check_passages(
    passages: Sequence[Passage],
    *,
    shelf: Shelf | None = None,
    models: Collection[str] = (),
) -> list[Finding]:
    """One finding for each lemma and each block of definitions. Bad text raises ``BadInput``.

    ``models`` are the names of the file's models, of which a lemma cannot speak.

    >>> check_passages([Passage("lemma", "", "x + y == y + x")])[0].outcome
    'proved'
    """
    findings: list[Finding] = []
    count, stopped = 0, None
    owns: list[Collection[str]] = []
    for passage, proof, overtaken in _paired(passages):
        shelf = shelf or Shelf()
        owns.append(shelf.own)
        count += passage.kind != "definition"
        finding = Finding(
            kind=passage.kind, name=passage.name, line=passage.line, says=passage.text.strip()
        )
        try:
            if stopped:  # It may use the definition that could not be checked.
                raise stopped
            if passage.kind == "definition":
                shelf, finding = _definitions(shelf, passage, finding)
            else:
                finding = replace(finding, name=passage.name or str(count))
                _refuse_late(passage, {*shelf.own}.difference(owns[-1 - overtaken]))
                shelf, finding = _lemma(shelf, passage, proof, finding, models)
        except Undecided as reason:
            stopped, finding = reason, replace(finding, reason=f"unknown: {reason}")
        except Malformed as fault:
            raise BadInput(f"line {passage.line}, column 1: {fault}") from None
        findings.append(finding)
    return findings


def _paired(passages: Sequence[Passage]) -> list[tuple[Passage, Passage | None, int]]:
    """Each lemma with its proof, after the definitions between the two, and with their number."""
    pairs: list[tuple[Passage, Passage | None, int]] = []
    for passage in passages:
        if passage.kind != "proof":
            pairs.append((passage, None, 0))
            continue
        lemmas = [k for k, (earlier, *_) in enumerate(pairs) if earlier.kind in LEMMAS]
        if not lemmas or pairs[lemmas[-1]][1]:
            raise BadInput(f"line {passage.line}, column 1: a proof follows its lemma block")
        pairs.append((pairs.pop(lemmas[-1])[0], passage, len(pairs) - lemmas[-1]))
    return pairs


def _refuse_late(lemma: Passage, names: Collection[str]) -> None:
    """A definition that was made for the proof must not change what the lemma says."""
    for word in words(lemma.text, lemma.line):
        if word.text in names or (word.kind == "name" and word.lower in names):
            problem = f"{word.text} is defined after this lemma; define it before, or rename it"
            raise Unreadable(word, problem)


def _definitions(shelf: Shelf, passage: Passage, finding: Finding) -> tuple[Shelf, Finding]:
    readings = []
    for declared, left, body in SentenceReader(passage.text, passage.line).definitions():
        shelf, reading = defined(shelf, declared, left, body)
        readings.append(reading)
    reason = "the kernel finds that it only names something"
    return shelf, replace(finding, outcome="proved", reason=reason, reading="; ".join(readings))


def _lemma(
    shelf: Shelf, passage: Passage, proof: Passage | None, finding: Finding, models: Collection[str]
) -> tuple[Shelf, Finding]:
    reader, key = SentenceReader(passage.text, passage.line), f"{OWN}lemma-{finding.name}"
    if not _NAME.fullmatch(finding.name) or key in {*shelf.library.statements, *shelf.unproved}:
        problem = "a lemma needs a name of its own, made of letters, digits and hyphens"
        raise Unreadable(reader.peek(), problem)
    lemma, sentences = reader.lemma(), reader.proof()
    refuse_models(Interpreter(shelf.own).undeclared(lemma, {}), models)
    sentences += SentenceReader(proof.text, proof.line).proof() if proof else []
    lines: list[CheckedLine] = []
    try:
        draft = Draft(lemma, shelf, name=finding.name, says=" ".join(finding.says.split()))
        finding = replace(finding, reading=draft.reading)
        for sentence in sentences:
            lines.append(draft.judge(sentence))
        lines.append(replace(draft.conclude(), text="The claim."))
        finding = _judged(draft, replace(finding, lines=tuple(lines)))
    except Undecided as reason:
        finding = replace(finding, lines=tuple(lines), reason=f"unknown: {reason}")
    if finding.outcome == "proved" and finding.checked is not None:
        shelf = shelf.with_lemma(finding.checked.statement)
        return shelf, replace(finding, shelf=shelf, letters=draft.letters)
    return shelf.with_unproved(key), finding


def _judged(draft: Draft, finding: Finding) -> Finding:
    failed = [line for line in finding.lines if not line.accepted]
    if not failed:
        checked = draft.checked()
        finding = replace(finding, checked=checked)
        if checked.status == Status.ALL_SIZES:
            return replace(finding, outcome="proved", reason=str(checked.status))
        faults = [step.own.detail for step in checked.proof if not step.own.status.holds]
        why = faults[0] if faults else f"it uses a result that is only {checked.status}"
        return replace(finding, reason=f"not proved: {why}")
    if (values := draft.counterexample()) is not None:
        reason = "the lemma is false" + at_values(values)
        return replace(finding, outcome="refuted", reason=reason, witness=values)
    if (values := draft.undefined_at()) is not None:
        reason = (
            f"not proved: a term is not defined{at_values(values)}; exclude that by a hypothesis"
        )
        return replace(finding, reason=reason)
    first = failed[0]
    where = f"line {first.line}, column {first.column}"
    if first is finding.lines[-1]:
        where = "its claim"
    return replace(finding, reason=f"not proved: {where}: {first.reason}")
