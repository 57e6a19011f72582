"""A proof in the making. Each sentence becomes steps of the kernel, and is judged at once."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ..logic.obligations import INDUCTION, Scope
from ..logic.reading import build, formula
from ..logic.results import CheckedStatement
from ..logic.statements import (
    Algebra,
    Argued,
    Choice,
    Deduction,
    Hypothesis,
    Justification,
    Statement,
    Step,
    Supposition,
)
from ..logic.terms import (
    INT,
    Apply,
    Quantified,
    Term,
    Variable,
    both,
    conjuncts,
    forall,
    free,
    implies,
    opened,
    substitute,
)
from ..model.result import Json, NotABoolean
from ..runtime.errors import BadInput
from .grammar import is_unnamed
from .meaning import Interpreter, Named, noun_of
from .phrases import Phrase
from .premises import LAW, helpful, routes
from .sentences import Sentence, SentenceReader
from .shelf import OWN, Premise, Shelf
from .terms import claimed, shown, source
from .witnesses import described, witness
from .words import Unreadable

MAX_STEPS = 2_000
"""Of the kernel, in one proof."""
_TRUE, _FALSE = formula("True"), formula("False")
Outcome = Literal["proved", "supposed", "false", "does not follow", "barred"]


@dataclass(frozen=True)
class CheckedLine(NotABoolean):
    """One sentence of a proof, judged with what came before it taken for granted."""

    line: int
    column: int
    text: str
    outcome: Outcome
    reason: str = ""
    used: tuple[str, ...] = ()
    """The facts and results that it needed, by their printed names."""
    used_ids: tuple[str, ...] = ()
    witness: Mapping[str, str] = field(default_factory=dict)
    """For a false line, the value of each letter."""
    hints: tuple[str, ...] = ()
    """For one that does not follow, facts and results that might help."""

    instead = "a line may fail in several ways; test its .accepted"

    @property
    def accepted(self) -> bool:
        return self.outcome in ("proved", "supposed")

    def to_json(self) -> Json:
        place = {"line": self.line, "column": self.column, "text": self.text}
        found = {"used": list(self.used), "witness": dict(self.witness), "hints": list(self.hints)}
        return {**place, "outcome": self.outcome, "reason": self.reason, **found}


@dataclass(frozen=True)
class _Case:
    """A supposition that is open, with the letters that it introduced, and the state before it."""

    supposition: Premise
    letters: tuple[Variable, ...]
    is_case: bool
    column: int
    before: _State
    indented: bool = False


@dataclass(frozen=True)
class _State:
    names: Mapping[str, Named]
    known: tuple[Premise, ...]
    steps: tuple[Step, ...] = ()
    cases: tuple[_Case, ...] = ()
    last_case: Term | None = None
    induction: str = ""


class Draft:
    """A lemma, and as much of its proof as has been accepted.

    ``barred`` names results that may not be used. Nor may any result whose proof uses them.

    >>> draft = Draft("Let m be a minimal representation. Then m has no dead unit.")
    >>> draft.add("m is irreducible.")[0].used
    ('Corollary 4.5',)
    >>> draft.add("So r(m) > 0.")[0].outcome
    'false'
    >>> draft.conclude().outcome, draft.checked().status.value
    ('proved', 'proved for all sizes')
    """

    def __init__(
        self,
        lemma: str | Phrase,
        shelf: Shelf | None = None,
        *,
        barred: Collection[str] = (),
        name: str = "1",
        says: str = "",
    ) -> None:
        self.shelf = shelf or Shelf()
        if unknown := [key for key in barred if not self.shelf.find(key)]:
            raise BadInput(f"no result is called {unknown[0]!r}")
        self._barred = self.shelf.resting_on([str(self.shelf.find(key)) for key in barred])
        if isinstance(lemma, str):
            reader, says = SentenceReader(lemma), lemma
            lemma = reader.lemma()
            if reader.peek().kind != "end":
                raise reader.expected("the end of the lemma")
        self._reader, self._at = Interpreter(self.shelf.own), lemma.at
        names, whole = self._opening(lemma)
        self._fixed, conditions, self._goal = opened(whole)
        self._whole = whole
        known = tuple(Premise(f"given-{k}", term) for k, term in enumerate(conditions, 1))
        self._statement = Statement(
            id=f"{OWN}lemma-{name}",
            title=name,
            says=says,
            section="",
            fixed=", ".join(variable.name for variable in self._fixed),
            hypotheses=tuple(Hypothesis(p.name, claimed(p.term)) for p in known),
            conclusions=(Step("conclusion", claimed(self._goal), Deduction(), "The claim."),),
        )
        self._state = _State(names, known)
        self._history: list[_State] = []
        self._concluded: Statement | None = None
        self._why = "By hypothesis."
        for hypothesis in known:
            self._name_witnesses(hypothesis)

    def _opening(self, lemma: Phrase) -> tuple[dict[str, Named], Term]:
        """The lemma as a closed formula, and the letters that its proof may use."""
        letters = self._reader.undeclared(lemma, {})
        names, term = self._reader.read(lemma, {}, letters)
        whole = self._normal(forall(_variables(names, letters), term))
        for variable in opened(whole)[0]:
            names[self._reader.written[variable]] = self._reader.named[variable]
        return names, whole

    @staticmethod
    def _normal(term: Term) -> Term:
        """Just as the kernel will read it."""
        return claimed(term).term

    def _shown(self, term: Term) -> str:
        return shown(term, self._reader.letters)

    @property
    def reading(self) -> str:
        """The lemma as the kernel has it, with the sort of each letter."""
        letters = [f"{self._shown(v)} is {noun_of(v.sort)}" for v in self._fixed]
        return self._shown(self._whole) + (f", where {', '.join(letters)}" if letters else "")

    @property
    def goal(self) -> str:
        return self._shown(self._goal)

    @property
    def known(self) -> list[str]:
        """The hypotheses, and what has been supposed and shown."""
        facts = [p for p in self._state.known if p.term != _TRUE and p.name != INDUCTION]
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
        return line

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

    def counterexample(self) -> dict[str, str] | None:
        """Values that meet the lemma's hypotheses and make it false, if any are found."""
        values = witness(self.shelf.kernel.theory, self._whole, [])
        return None if values is None else described(values, self._reader.letters)

    def _change(self, **changes: Any) -> None:
        self._state = replace(self._state, **changes)

    def _so_far(self, steps: Sequence[Step]) -> Statement:
        return replace(self._statement, steps=tuple(steps), induction=self._state.induction)

    def _closed(self, phrase: Phrase) -> Term:
        """A letter that nothing has introduced means "for all"."""
        letters = self._new_letters(phrase)
        names, term = self._reader.read(phrase, self._state.names, letters)
        return self._normal(forall(_variables(names, letters), term))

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

    def _step(self, term: Term, by: Justification, uses: Sequence[str] = ()) -> Premise:
        """Adds a step, unchecked."""
        step = Step(f"step-{len(self._state.steps) + 1}", claimed(term), by, self._why, (*uses,))
        self._change(steps=(*self._state.steps, step))
        return Premise(step.name, term)

    def _deduce(self, term: Term, premises: Sequence[Premise], *closes: str) -> Premise:
        ended = dict.fromkeys([*closes, *(name for p in premises for name in p.closes)])
        return self._step(term, Deduction(tuple(ended)), [premise.name for premise in premises])

    def _passes(self, before: _State) -> bool:
        """Whether the kernel accepts the steps since that state. If not, they are taken back."""
        rulings = self.shelf.kernel.rulings(self._so_far(self._state.steps), len(before.steps))
        if all(ruling.status.holds for ruling in rulings):
            return True
        self._state = before
        return False

    def _know(self, premise: Premise) -> None:
        self._change(known=(*self._state.known, premise))

    def _prove(self, goal: Term, cited: Collection[str]) -> list[str] | None:
        """The ids of the facts and results that were needed, if the goal follows."""
        before = self._state
        for route in routes(self.shelf, goal, before.known, cited, self._barred):
            premises = [
                self._step(p.term, Algebra()) if p.name == LAW else p for p in route.premises
            ]
            if route.by_algebra:
                proved = self._step(goal, Algebra(), [premise.name for premise in premises])
            else:
                proved = self._deduce(goal, premises)
            if self._passes(before):
                self._know(proved)
                drawn = [p.name for p in route.premises if p.name != LAW and p not in before.known]
                return list(dict.fromkeys(n.partition("[")[0].partition("/")[0] for n in drawn))
        return None

    def _claim(
        self,
        line: CheckedLine,
        goal: Term,
        cited: Collection[str],
        renames: bool = False,
        names_witnesses: bool = True,
    ) -> CheckedLine:
        goal = self._apart(goal)
        if (used := self._prove(goal, cited)) is not None:
            titles = tuple(map(self.shelf.title, used))
            line = replace(line, outcome="proved", used=titles, used_ids=tuple(used))
        else:
            line = self._explained(line, goal, cited)
            self._know(self._step(goal, Argued()))
        if names_witnesses:
            self._name_witnesses(self._state.known[-1], renames)
        return line

    def _apart(self, term: Term) -> Term:
        """The kernel lets no claim bind a variable that names something, so each gets new ones."""
        if not isinstance(term, Quantified):
            return term
        new = tuple(map(self._reader.twin, term.variables))
        body = substitute(term.body, dict(zip(term.variables, new, strict=True)))
        return Quantified(term.head, new, body)

    def _explained(self, line: CheckedLine, goal: Term, cited: Collection[str]) -> CheckedLine:
        known = self._state.known
        derived = {
            s.name for s in self._state.steps if isinstance(s.by, Algebra | Deduction | Argued)
        }
        supposed = [p.term for p in known if p.name not in derived and p.name != INDUCTION]
        values = witness(self.shelf.kernel.theory, goal, supposed)
        if values is not None:
            given = described(values, self._reader.letters)
            reason = "there is no contradiction" if goal == _FALSE else "it is false"
            return replace(line, outcome="false", reason=reason + at_values(given), witness=given)
        reason = f"{self._shown(goal)} was not seen to follow from what is known here"
        if lacking := [self.shelf.title(key) for key in cited if key in self.shelf.unproved]:
            reason += f"; {lacking[0]} is not proved, so it cannot be used"
        entries = helpful(self.shelf, goal, known, self._barred)
        hints = tuple(f"{self.shelf.title(entry.id)}: {entry.says}" for entry in entries)
        return replace(line, outcome="does not follow", reason=reason, hints=hints)

    def _name_witnesses(self, premise: Premise, renames: bool = False) -> None:
        """After "there is a k with ...", the letter k names one, unless it names something else."""
        for part in conjuncts(premise.term):
            if not (isinstance(part, Quantified) and part.head == "exists"):
                continue
            written = [self._reader.written[v] for v in part.variables if v in self._reader.written]
            taken = not renames and not self._state.names.keys().isdisjoint(written)
            if taken or len(written) < len(part.variables):
                continue
            before, offer = self._state, self._apart(part)
            offered = premise if part is premise.term and self._is_new(part) else None
            offered = offered or self._deduce(offer, [premise])
            chosen = offered.term
            if isinstance(chosen, Quantified):
                named = self._step(chosen.body, Choice(_listed(chosen.variables)), [offered.name])
                if self._passes(before):
                    self._know(named)
                    new = {self._reader.written[v]: self._reader.named[v] for v in chosen.variables}
                    self._change(names={**self._state.names, **new})

    def _is_new(self, term: Quantified) -> bool:
        choices = [s.by.names for s in self._state.steps if isinstance(s.by, Choice)]
        return _listed(term.variables) not in choices

    def _absurd(self, line: CheckedLine, cited: Collection[str]) -> CheckedLine:
        """It ends the latest supposition. If that only named objects that exist, one more."""
        line = self._claim(line, _FALSE, cited)
        used = list(line.used_ids)
        while self._state.cases:
            case = self._state.cases[-1]
            self._close()
            if (
                not (case.letters and self._state.cases)
                or (more := self._prove(_FALSE, ())) is None
            ):
                break
            used += [key for key in more if key not in used]
        return replace(line, used_ids=tuple(used), used=tuple(map(self.shelf.title, used)))

    def _begin_induction(self, measure: Phrase) -> None:
        _, term = self._reader.read(measure, self._state.names, sort=INT)
        if self._state.cases or self._state.induction or not free(term) <= set(self._fixed):
            raise Unreadable(measure.at, "an induction is on the lemma's letters, outside cases")
        self._change(induction=source(term))
        asking = Step("asking", claimed(_TRUE), Deduction(), "", (INDUCTION,))
        earlier = Scope(self.shelf.library, self._so_far([])).obligation(asking).premises[0]
        self._know(Premise(INDUCTION, earlier))

    def _suppose(self, sentence: Sentence) -> None:
        if sentence.kind != "suppose":
            places = [k for k, case in enumerate(self._state.cases) if case.is_case]
            if sentence.kind == "otherwise" and not self._state.last_case and self._state.cases:
                places = [len(self._state.cases) - 1]
            if places and self._state.cases[places[-1]].column >= sentence.at.column:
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
            self._open(self._normal(term), _variables(inner, new), inner, sentence)

    def _open(
        self, term: Term, letters: Sequence[Variable], names: Mapping[str, Named], at: Sentence
    ) -> None:
        before = self._state
        if letters:
            self._step(_TRUE, Choice(_listed(letters)))  # Its place is filled when the case ends.
        supposition = self._step(term, Supposition())
        case = _Case(supposition, tuple(letters), at.kind != "suppose", at.at.column, before)
        self._know(supposition)
        self._change(names=names, cases=(*before.cases, case), last_case=None)
        self._name_witnesses(supposition)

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

    def _close_to(self, depth: int) -> None:
        while len(self._state.cases) > depth:
            self._close()

    def _close(self) -> None:
        """What was shown under the latest supposition stays known, as following from it."""
        case = self._state.cases[-1]
        supposition, before = case.supposition, case.before
        inside = self._state.known[len(before.known) + 1 :]
        under = [
            Premise(p.name, implies([supposition.term], p.term), (supposition.name, *p.closes))
            for p in inside
        ]
        self._change(
            names=before.names,
            known=(*before.known, *([] if case.letters else under)),
            cases=self._state.cases[:-1],
            last_case=None if case.letters else supposition.term,
        )
        if case.letters:
            self._generalize(case, inside, under)

    def _generalize(self, case: _Case, inside: Sequence[Premise], under: list[Premise]) -> None:
        """What holds of arbitrary objects holds of all.

        The kernel has no such rule, and needs none. Were there a counterexample, the objects
        could be chosen to be one; and the steps about them hold whichever they are.
        """
        start = len(case.before.steps)
        later = [s.by.names for s in self._state.steps[start + 1 :] if isinstance(s.by, Choice)]
        inner = {name for names in later for name in names.split(", ")}
        plain = [p.term for p in inside if inner.isdisjoint(v.name for v in free(p.term))]
        for shown_here in dict.fromkeys([tuple(plain), tuple(plain[-1:])] if plain else []):
            before = self._state
            supposed = [part for part in conjuncts(case.supposition.term) if part != _TRUE]
            general = implies(supposed, both(shown_here))
            failure = Apply("not", (general,), general.sort)
            name = before.steps[start].name
            exists = claimed(Quantified("exists", case.letters, failure))
            suppose = Step(f"{name}-if", exists, Supposition(), "Suppose a counterexample.")
            choose = replace(before.steps[start], claim=claimed(failure), uses=(suppose.name,))
            steps = before.steps
            self._change(steps=(*steps[:start], suppose, choose, *steps[start + 1 :]))
            checked_so_far = self._state
            particular = self._deduce(general, under)
            premises = [particular, Premise(name, failure)]
            everywhere = self._apart(forall(case.letters, general))
            result = self._deduce(everywhere, premises, suppose.name)
            if self._passes(checked_so_far):
                self._know(result)
                return
            self._state = before


def at_values(values: Mapping[str, str]) -> str:
    return " when " + ", ".join(f"{k} is {v}" for k, v in values.items()) if values else ""


def _variables(names: Mapping[str, Named], letters: Sequence[Phrase]) -> list[Variable]:
    terms = [names[letter.text].term for letter in letters]
    return [term for term in terms if isinstance(term, Variable)]


def _listed(variables: Sequence[Variable]) -> str:
    return ", ".join(variable.name for variable in variables)
