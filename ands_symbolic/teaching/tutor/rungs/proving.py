"""The last rung: write the whole proof, by any valid route."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from ....lemmas.judging import CheckedLine
from ....lemmas.lettering import renaming, same
from ....lemmas.reproving import Reproof, said, working_sentences
from ....lemmas.sentences import MAX_SENTENCES, SentenceReader
from ....logic.reading import variables
from ....logic.statements import Choice, Statement, Step, Supposition
from ....logic.terms import Malformed
from ....runtime.errors import BadInput
from ...exercises.wording import joined
from ..board import BoardLine
from .base import Ruled, Rung, Situation, accepted, declined
from .outline import CACHED, ProofOutline, can_be_typed, is_reasoned
from .script import END, QED, ScriptLine, beginning, script

_REMEMBERED = 4096
"""Judged lines: those of a class of thirty, at work on a few proofs each."""
_LEAP = declined(
    "That leaps to the goal in one step, and leaves the whole argument to the reader. "
    "First show something on the way that the goal then builds on.",
    "leapt to the goal",
)
_ENDINGS = (QED, "done", "q.e.d", "∎")
_OPENINGS = {"suppose": "Suppose", "case": "Case", "abbreviate": "Let"}
_WITHOUT_FORMULA = {
    "absurd": "A contradiction.", "goal": "The goal follows.", "deny": "Suppose the goal fails.",
    "otherwise": "Otherwise.", "conversely": "Conversely.", "induction": "By induction.",
}  # fmt: skip


@lru_cache(CACHED)
def provable(outline: ProofOutline) -> Statement:
    """The statement without the conclusions that are cited, computed or argued in prose."""
    sound: set[str] = set()
    for name, step in outline.all_steps.items():
        inner = [used for used in step.names_used if used in outline.all_steps]
        is_checked = is_reasoned(step) or isinstance(step.by, Supposition)
        if is_checked and can_be_typed(step) and sound.issuperset(inner):
            sound.add(name)
    statement = outline.statement
    return replace(
        statement, conclusions=tuple(c for c in statement.conclusions if c.name in sound)
    )


@dataclass(frozen=True)
class _Attempt:
    """A draft after one more line. Students share it, so it is forked before any change."""

    draft: Reproof
    ruled: Ruled


@lru_cache(_REMEMBERED)
def _attempt(outline: ProofOutline, lines: tuple[str, ...]) -> _Attempt:
    if not lines:
        draft = Reproof(provable(outline), outline.shelf, outline.letters)
        return _Attempt(draft, Ruled("partly", ""))
    draft = _attempt(outline, lines[:-1]).draft.fork()
    try:
        return _Attempt(draft, _judged(outline, draft, lines[-1]))
    except Malformed as fault:
        raise BadInput(str(fault)) from None


def _judged(outline: ProofOutline, draft: Reproof, line: str) -> Ruled:
    word, found = line.strip().lower().rstrip("."), list[CheckedLine]()
    if word == END:
        draft.end_supposition()
    elif word in _ENDINGS:
        found = [] if draft.settle() else [draft.conclude()]
    elif not (found := draft.add(line)):
        raise BadInput("this line claims nothing; write a step, such as: Suppose not.")
    if found and not found[-1].accepted:
        is_goal = found[-1].outcome == "does not follow" and found[-1].reason.startswith(draft.goal)
        is_leap = is_goal and not draft.established and _length(outline) > 1
        return _LEAP if is_leap else _failed(outline, found[-1])
    used = dict.fromkeys(key for sentence in found for key in sentence.used_ids)
    results = [outline.title(key) for key in used if key not in outline.shelf.library.facts]
    text = f"It follows, by {joined(results)}." if results else "It follows."
    if word not in _ENDINGS and not any(sentence.outcome == "proved" for sentence in found):
        text = "What you showed stays known, under that supposition." if word == END else "Go on."
    if draft.concluded is None and not draft.settle():
        return accepted(text, line, last=False)
    if draft.concluded and working_sentences(draft.concluded) < min(2, _length(outline)):
        return _LEAP
    if word not in _ENDINGS and not draft.has_stated_goal:
        return accepted(f"{text} The goal now follows: state it, or type {QED}.", line, last=False)
    if not (checked := draft.checked()).holds:
        return Ruled("unknown", f"The whole proof was checked again, and is {checked.status}.")
    return accepted(f"{text} Your proof is complete: {checked.status}.", line, last=True)


def _length(outline: ProofOutline) -> int:
    return working_sentences(provable(outline))


def _failed(outline: ProofOutline, line: CheckedLine) -> Ruled:
    if line.outcome == "barred":
        name = line.reason.partition(" may not")[0]
        itself = name == outline.shelf.title(outline.statement.id)
        why = "is what you are proving" if itself else "is proved from what you are proving"
        return declined(f"{name} {why}, so to use it would be circular.", "cited the result itself")
    if line.outcome == "false":
        return declined(f"{line.reason[0].upper()}{line.reason[1:]}.", "a false step")
    hints = "".join(f"\nThis might help. {hint}" for hint in line.hints[:1])
    text = f"{line.reason}. It may be true: add a step, or name a result.{hints}"
    return declined(text, "a step that does not follow")


class Proving(Rung):
    """A move is a line of proof, as it was typed."""

    takes = "text"
    how = (
        "Type one step: a claim, or Suppose ..., Let ..., Choose ... such that ..., Contradiction. "
        f"Add 'by Proposition 4.2' to name a result. {END} ends a supposition, and {QED} the proof."
    )

    @staticmethod
    def fits(outline: ProofOutline) -> bool:
        statement = provable(outline)
        return bool(statement.conclusions) and statement.kind != "Erratum"

    def usable(self) -> int:
        for count in range(len(self.moves)):
            try:
                if _attempt(self.outline, self.moves[: count + 1]).ruled.outcome == "wrong":
                    return count
            except BadInput:
                return count
        return len(self.moves)

    @property
    def draft(self) -> Reproof:
        return _attempt(self.outline, self.moves).draft

    def situation(self) -> Situation:
        outline, letters, known = self.outline, self.draft.letters, list[BoardLine]()
        established = self.draft.established
        named = {
            step.uses[0] for _, step, _ in established if isinstance(step.by, Choice) and step.uses
        }
        for term, step, depth in established:
            if step.name not in named:
                is_plain = isinstance(step.by, Supposition) or same(term, step.term)
                opening = outline.opening(step, letters) if is_plain else ""
                shown = replace(outline.formula(term, letters), opening=opening, note=step.why)
                known.append(replace(shown, label=str(len(known) + 1), depth=depth))
        return Situation(
            "Write the next step." if self.moves else "Write the first step.", (*known,)
        )

    def judge(self, answer: str) -> Ruled:
        if len(self.moves) >= MAX_SENTENCES:
            raise BadInput(f"a proof may have {MAX_SENTENCES} lines; undo some, or type again")
        return _attempt(self.outline, (*self.moves, answer)).ruled

    def preview(self, text: str) -> tuple[BoardLine, ...]:
        if text.strip().lower().rstrip(".") in (END, *_ENDINGS):
            return ()
        draft, found = self.draft.fork(), []
        for sentence in SentenceReader(text).proof():
            if (term := draft.meaning(sentence)) is None:
                found.append(BoardLine(text=_WITHOUT_FORMULA[sentence.kind]))
            else:
                shown = self.outline.formula(term, draft.letters)
                found.append(replace(shown, opening=_OPENINGS.get(sentence.kind, "")))
        return tuple(found)

    def _next(self) -> ScriptLine:
        """The line of the statement's own proof that comes after those which the student has."""
        if self.draft.concluded:
            return ScriptLine(QED)
        lines = script(self.outline, provable(self.outline).conclusions)
        place = 0
        for move in self.moves:
            place += place < len(lines) and lines[place].text.strip() == move.strip()
        if place < len(self.moves):  # The student went another way, and may have some steps.
            while place < len(lines) and self._has(lines[place].step):
                place += 1
        return lines[place] if place < len(lines) else ScriptLine(QED)

    def _has(self, step: Step | None) -> bool:
        if step is None:
            return False
        fixed = {variable: variable for variable in variables(self.outline.statement.fixed)}
        terms = [term for term, _, _ in self.draft.established]
        return any(renaming(said(step), term, fixed) is not None for term in terms)

    def hints(self) -> tuple[str, ...]:
        outline, line = self.outline, self._next()
        if line.text in (END, QED):
            return (f"Type {line.text}.",)
        hints = [f"A line that could come next begins: {beginning(line.text)}"]
        if line.step:
            hints.insert(0, f"One way goes on like this: {line.step.why}")
        keys = (n.partition("/")[0] for s in outline.all_steps.values() for n in s.names_used)
        results = [k for k in dict.fromkeys(keys) if k in outline.shelf.library.statements]
        titles = [outline.title(key) for key in results if key not in outline.all_steps]
        plan = f"One proof uses {joined(titles)}." if titles else "Write out what the words mean."
        return (plan, *hints)

    def solution(self) -> str:
        return self._next().text
