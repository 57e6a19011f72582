"""A proof in the making. Each sentence becomes steps of the kernel, and is judged at once."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..logic.obligations import INDUCTION, Scope
from ..logic.reading import build, variables
from ..logic.results import CheckedStatement
from ..logic.statements import Algebra, Argued, Deduction, Statement, Step
from ..logic.terms import FALSE, INT, TRUE, Term, Variable, free
from ..model.result import Json, NotABoolean
from ..runtime.errors import BadInput
from .meaning import Interpreter, Named, Names, variables_of
from .phrases import Phrase, is_unnamed
from .premises import helpful
from .reasoning import ProofState, Reasoning
from .sentences import Sentence, SentenceReader
from .shelf import Premise, Shelf
from .terms import claimed, shown, source
from .witnesses import STEPS, described, witness
from .words import Unreadable, words

MAX_STEPS = 2_000
"""Of the kernel, in one proof."""


@dataclass(frozen=True)
class CheckedLine(NotABoolean):
    """One sentence of a proof, judged with what came before it taken for granted."""

    line: int
    column: int
    text: str
    outcome: Literal["proved", "supposed", "false", "does not follow", "barred"]
    reason: str = ""
    used: tuple[str, ...] = ()
    """The facts and results that it needed, by their printed names."""
    used_ids: tuple[str, ...] = ()
    witness: Mapping[str, str] = field(default_factory=dict)
    """For a false line, the value of each letter."""
    hints: tuple[str, ...] = ()
    """For one that does not follow, facts and results that might help."""
    step: str = ""
    """The name of the kernel's step that says what it claims or supposes."""

    instead = "a line may fail in several ways; test its .accepted"

    @property
    def accepted(self) -> bool:
        return self.outcome in ("proved", "supposed")

    def to_json(self) -> Json:
        place = {"line": self.line, "column": self.column, "text": self.text}
        found = {"used": list(self.used), "witness": dict(self.witness), "hints": list(self.hints)}
        return {**place, "outcome": self.outcome, "reason": self.reason, **found}


class Judge(Reasoning):
    """A goal, and as much of its proof as has been accepted."""

    def __init__(
        self,
        statement: Statement,
        goal: Term,
        shelf: Shelf,
        barred: Collection[str],
        reader: Interpreter,
        names: Names,
    ) -> None:
        claim = Step("conclusion", claimed(goal), Deduction(), "The claim.")
        statement = replace(statement, induction="", steps=(), conclusions=(claim,))
        super().__init__(statement, shelf, shelf.resting_on(barred), reader, names)
        self._fixed, self._goal, self._at = variables(statement.fixed), goal, words("")[0]
        self._history: list[ProofState] = []
        self._concluded: Statement | None = None

    def _shown(self, term: Term) -> str:
        return shown(term, self._reader.letters)

    @property
    def letters(self) -> dict[Variable, str]:
        """The author's letter for each of the kernel's variables."""
        return self._reader.letters

    @property
    def goal(self) -> str:
        return self._shown(self._goal)

    @property
    def known(self) -> list[str]:
        """The hypotheses, and what has been supposed and shown."""
        facts = [p for p in self._state.known if p.term != TRUE and p.name != INDUCTION]
        return [self._shown(premise.term) for premise in facts]

    def add(self, text: str, line: int = 1) -> list[CheckedLine]:
        """Judge the sentences of one more line. It is kept only if all of them are accepted."""
        before, found, kept = self._state, [], False
        try:
            for sentence in SentenceReader(text, line).proof():
                found.append(self.judge(sentence))
                if not found[-1].accepted:
                    return found
            kept = True
            self._history.append(before)
            return found
        finally:
            self._state = self._state if kept else before

    def undo(self) -> None:
        """Take back the last line that was kept."""
        if self._history:
            self._state, self._concluded = self._history.pop(), None

    def judge(self, sentence: Sentence) -> CheckedLine:
        """A claim that fails is granted from then on, as prose, so that the rest can be judged."""
        self._why, self._concluded = sentence.text, None
        if len(self._state.steps) > MAX_STEPS:
            raise Unreadable(sentence.at, f"a proof may take {MAX_STEPS} steps; split it")
        self._follow_indentation(sentence)
        line = CheckedLine(sentence.at.line, sentence.at.column, sentence.text, "supposed")
        cited = [self.shelf.resolve(reference) for reference in sentence.cites]
        if refused := [self.shelf.title(key) for key in cited if key in self._barred]:
            reason = f"{refused[0]} may not be used here: it is barred, or rests on what is"
            return replace(line, outcome="barred", reason=reason)
        earlier = self._state.cases
        match sentence.kind, sentence.phrase:
            case "claim" | "choose", Phrase() as phrase:
                return self._claim(line, self._closed(phrase), cited, sentence.kind == "choose")
            case "goal", _:
                return self._claim(line, self._goal, cited)
            case "absurd", _:
                return self._absurd(line, cited)
            case "abbreviate", Phrase(parts=(name, value)):
                _, term = self._reader.read(value, self._state.names, sort=None)
                self._change(names={**self._state.names, name.text: Named(term)})
            case "induction", Phrase() as phrase:
                self._begin_induction(phrase)
            case "deny", _:
                self._open(build("not", self._goal), (), self._state.names, sentence)
            case "conversely", _:
                self._close_to(0)
            case _:
                self._suppose(sentence)
        cases = self._state.cases
        opens = cases and not any(cases[-1] is case for case in earlier)
        return replace(line, step=cases[-1].supposition.name) if opens else line

    def conclude(self) -> CheckedLine:
        """Whether the lemma now follows. The draft stays as it is, so more lines may be added."""
        before, self._why = self._state, "The claim."
        try:
            self._close_to(0)
            line = CheckedLine(self._at.line, self._at.column, self.goal, "proved")
            line = self._claim(line, self._goal, (), names_witnesses=False)
            if line.accepted:
                *steps, last = self._state.steps
                self._concluded = replace(
                    self._so_far(steps), conclusions=(replace(last, name="conclusion"),)
                )
            return line
        finally:
            self._state = before

    def checked(self) -> CheckedStatement:
        """The kernel's check of the whole proof, and of all that it uses. Conclude it first."""
        if not self._concluded:
            raise BadInput("the proof has not been concluded")
        return self.shelf.kernel.extended([], [self._concluded]).check(self._concluded.id)

    def _closed(self, phrase: Phrase) -> Term:
        """A letter that nothing has introduced means "for all"."""
        letters = self._new_letters(phrase)
        return self._reader.closed(phrase, self._state.names, letters)

    def _new_letters(self, phrase: Phrase, declared: Sequence[Phrase] = ()) -> list[Phrase]:
        """One that can only be the lemma's "a representation" becomes the name of that."""
        names = dict(self._state.names)
        letters = self._reader.undeclared(phrase, names)
        letters = [p for p in letters if p.text not in [letter.text for letter in declared]]
        guess, _ = self._reader.read(phrase, names, [*declared, *letters])
        for letter in list(letters):
            sort = guess[letter.text].term.sort
            nameless = [k for k, n in names.items() if is_unnamed(k) and n.term.sort == sort]
            if len(nameless) == 1:
                names[letter.text] = names.pop(nameless[0])
                letters.remove(letter)
        self._change(names=names)
        return letters

    def _claim(
        self,
        line: CheckedLine,
        goal: Term,
        cited: Collection[str],
        renames: bool = False,
        names_witnesses: bool = True,
    ) -> CheckedLine:
        goal = self._apart(goal)
        if (used := self._prove_in_parts(goal, cited)) is not None:
            titles = tuple(map(self.shelf.title, used))
            line = replace(line, outcome="proved", used=titles, used_ids=tuple(used))
        else:
            line = self._explained(line, goal, cited)
            self._know(self._step(goal, Argued()))
        line = replace(line, step=self._state.known[-1].name)
        if names_witnesses:
            self._name_witnesses(self._state.known[-1], renames)
        return line

    def _refuted(self, line: CheckedLine, goal: Term, steps: int = STEPS) -> CheckedLine | None:
        derived = {
            s.name for s in self._state.steps if isinstance(s.by, Algebra | Deduction | Argued)
        }
        supposed = [p.term for p in self._state.known if p.name not in {*derived, INDUCTION}]
        if (values := witness(self.shelf.kernel.theory, goal, supposed, steps)) is None:
            return None
        given = described(values, self._reader.letters)
        reason = "there is no contradiction" if goal == FALSE else "it is false"
        return replace(line, outcome="false", reason=reason + at_values(given), witness=given)

    def _explained(self, line: CheckedLine, goal: Term, cited: Collection[str]) -> CheckedLine:
        known = self._state.known
        if (refuted := self._refuted(line, goal)) is not None:
            return refuted
        reason = f"{self._shown(goal)} was not seen to follow from what is known here"
        if lacking := [self.shelf.title(key) for key in cited if key in self.shelf.unproved]:
            reason += f"; {lacking[0]} is not proved, so it cannot be used"
        entries = helpful(self.shelf, goal, known, self._barred)
        hints = tuple(f"{self.shelf.title(entry.id)}: {entry.says}" for entry in entries)
        return replace(line, outcome="does not follow", reason=reason, hints=hints)

    def _absurd(self, line: CheckedLine, cited: Collection[str]) -> CheckedLine:
        """It ends the latest supposition. If that only named objects that exist, one more."""
        line = self._claim(line, FALSE, cited)
        used = list(line.used_ids)
        while self._state.cases:
            case = self._state.cases[-1]
            self._close()
            if not (case.letters and self._state.cases) or (more := self._prove(FALSE, ())) is None:
                break
            used += [key for key in more if key not in used]
        return replace(line, used_ids=tuple(used), used=tuple(map(self.shelf.title, used)))

    def _begin_induction(self, measure: Phrase) -> None:
        _, term = self._reader.read(measure, self._state.names, sort=INT)
        if self._state.cases or self._state.induction or not free(term) <= set(self._fixed):
            raise Unreadable(measure.at, "an induction is on the lemma's letters, outside cases")
        self._change(induction=source(term))
        asking = Step("asking", claimed(TRUE), Deduction(), "", (INDUCTION,))
        earlier = Scope(self.shelf.library, self._so_far([])).obligation(asking).premises[0]
        self._know(Premise(INDUCTION, earlier))

    def _suppose(self, sentence: Sentence) -> None:
        if sentence.kind != "suppose":
            places = [k for k, case in enumerate(self._state.cases) if case.is_case]
            if sentence.kind == "otherwise" and not self._state.last_case and self._state.cases:
                places = [len(self._state.cases) - 1]
            at = sentence.at
            if places and not (at.begins_line and at.column > self._state.cases[places[-1]].column):
                self._close_to(places[-1])
        if sentence.kind == "otherwise":
            if self._state.last_case is None:
                raise Unreadable(sentence.at, "'Otherwise' follows a case or a supposition")
            self._open(build("not", self._state.last_case), (), self._state.names, sentence)
        elif phrase := sentence.phrase:
            # To declare one of the lemma's letters again is to speak of the same thing.
            names = self._state.names
            new = [
                letter
                for letter in sentence.letters
                if not (named := names.get(letter.text))
                or named.term not in self._fixed
                or letter.sort not in (None, named.term.sort)
            ]
            new += self._new_letters(phrase, new)
            inner, term = self._reader.read(phrase, self._state.names, new)
            self._open(claimed(term).term, variables_of(inner, new), inner, sentence)

    def _follow_indentation(self, sentence: Sentence) -> None:
        """A supposition under which lines were indented ends where the indentation does."""
        if not sentence.at.begins_line:
            return
        for place, case in enumerate(self._state.cases):
            if case.indented and sentence.at.column <= case.column:
                self._close_to(place)
                break
        cases = self._state.cases
        self._change(cases=tuple(replace(c, indented=sentence.at.column > c.column) for c in cases))


def at_values(values: Mapping[str, str]) -> str:
    return " when " + ", ".join(f"{k} is {v}" for k, v in values.items()) if values else ""
