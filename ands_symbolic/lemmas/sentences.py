"""The grammar of whole lemmas, definitions and proofs, sentence by sentence."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from .citations import LINKS, CitationReader, Reference
from .doubts import refuse_generic, refuse_indexed, refuse_reused, refuse_visible
from .nouns import SUCH_THAT
from .phrases import Introduced, Phrase, all_of, called, named
from .words import Unreadable, Word

MAX_SENTENCES = 200
"""In one block. The longest proof of the thesis has fewer than 50 steps."""

_GIVEN = ("let", "suppose", "assume")
_THEN = ("then", "so", "hence", "thus", "therefore", "consequently")
_ENDS = ("qed", "q . e . d", "done", "as required", "as claimed", "as desired")
_ABSURD = (
    "contradiction !", "a contradiction !", "a contradiction", "contradiction",
    "this is a contradiction", "which is a contradiction",
    "this is absurd", "which is absurd", "which is impossible", "this is impossible",
)  # fmt: skip
_ANNOUNCEMENTS = (
    "by contradiction", "we argue by contradiction", "by contraposition", "by cases",
    "we prove the contrapositive",
)  # fmt: skip
_CONCLUDES = (
    "the claim follows", "the result follows", "the lemma follows", "this proves the claim",
    "this proves the lemma", "this completes the proof", "obvious", "trivial",
)  # fmt: skip
_CONTRADICTS = ("this contradicts", "which contradicts", "contradicting", "contrary to")
_BY = (
    "by", "using", "this follows from", "it follows from", "follows from", "the claim follows from",
    "this is", "apply", "use", "immediate from", "from",
)  # fmt: skip
_ASIDES = (
    "for a contradiction", "for contradiction", "towards a contradiction", "to the contrary",
    "on the contrary", "by contradiction", "now", "first", "that", ",",
)  # fmt: skip


@dataclass(frozen=True)
class Sentence:
    kind: str
    """``claim``, ``suppose``, ``case``, ``otherwise``, ``conversely``, ``deny`` (the goal),
    ``choose``, ``abbreviate``, ``absurd``, ``goal`` or ``induction``."""
    at: Word
    phrase: Phrase | None = None
    letters: tuple[Phrase, ...] = ()
    cites: tuple[Reference, ...] = ()
    text: str = field(default="", compare=False)


class SentenceReader(CitationReader):
    def lemma(self) -> Phrase:
        """Hypotheses, then conclusions, as one formula. It stops before the word "Proof"."""
        self._heading("lemma", "theorem", "proposition", "corollary", "claim")
        given, claims, self.in_lemma = Introduced(), list[Phrase](), True
        self.is_trusted = True
        is_marked = False
        for sentence in self.sentences(until="proof"):
            for reference in sentence.cites:  # "x > y by 2" must not pass for x > y.
                raise Unreadable(reference.at, "a result is named in the proof, after 'Proof.'")
            if sentence.kind == "claim" and sentence.phrase:
                if sentence.at.lower in _THEN and claims and not is_marked:
                    problem = "what stands before this may be a hypothesis; begin it with 'Suppose'"
                    raise Unreadable(sentence.at, problem)
                is_conditional = [c.head == "implies" for c in (*claims[-1:], sentence.phrase)]
                if is_conditional == [True, False] and self._continues(sentence.at):
                    problem = "this may be under the 'if' before it or not; write 'and', or 'Also'"
                    raise Unreadable(sentence.at, problem)
                is_marked |= sentence.at.lower in (*_THEN, "we", "it")
                claims.append(sentence.phrase)
            elif sentence.kind in ("suppose", "abbreviate") and sentence.phrase and not claims:
                given.include(Introduced([*sentence.letters]))
                given.conditions.append(self.lasting(sentence.phrase, given))
            else:
                problem = "a lemma has hypotheses (Let, Suppose), then what it claims (Then)"
                raise Unreadable(sentence.at, f"{problem}; its proof begins with 'Proof.'")
        if not claims:
            raise self.expected("what the lemma claims")
        whole = given.every(all_of(claims, claims[0].at))
        refuse_generic(whole)
        refuse_reused(whole)
        refuse_indexed(whole)
        refuse_visible(whole)
        return whole

    def _continues(self, first: Word) -> bool:
        """Whether the sentence begins with "hence" or the like."""
        place = self.words.index(first)
        return self.words[place + (first.lower == "and")].lower in _THEN

    def proof(self) -> list[Sentence]:
        self.in_lemma = self.is_trusted = False
        self._heading("proof")
        return self.sentences()

    def definitions(self) -> list[tuple[Introduced, Phrase, Phrase]]:
        """For each: the letters that were declared, what is defined, and what that means."""
        self._heading("definition")
        found, declared, self.is_trusted = [], Introduced(), True
        while self.peek().kind != "end":
            if self.sees("let") and self.sees("be", ",", "and", ahead=2):
                self.advance()
                declared.include(self._declaration())
            else:
                self.takes("we say that", "say that", "define", "let", "then")
                self.indefinite = new = Introduced([*declared.letters], [*declared.conditions])
                left = self._defined()
                self.indefinite = None
                self.needs("means that", "means", ":=", "=", "iff", "if and only if", "if", "when")
                found.append((new, left, body := self.formula()))
                refuse_generic(body, is_asserted=False)
                refuse_reused(body, {part.text for part in left.walk() if part.head == "name"})
                refuse_indexed(body)
                refuse_visible(all_of([*new.conditions, body], body.at))
            self._full_stop()
        if not found:
            raise self.expected("a definition")
        return found

    def _defined(self) -> Phrase:
        if subject := self._about_a_noun():
            if subject.head != "and" or self.indefinite is None:
                return subject
            self.indefinite.conditions += subject.parts[:-1]
            return subject.parts[-1]
        left = self.term()
        return self._predicate(left) or left

    def _heading(self, *names: str) -> None:
        if self.sees(*names) and (self.sees(".", ":", ahead=1) or self.peek(1).begins_line):
            self.advance()
            self.takes(".", ":")

    def _full_stop(self) -> None:
        goes_on = self.sees(",", "and", "so", "hence", "then")
        if not (self.takes(".", ";", ":") or goes_on or self.peek().begins_line):
            is_factor = self.is_letter() and len(self.peek().text) == 1
            raise self.expected("the end of the sentence" + ", or * for a product" * is_factor)

    def sentences(self, until: str = "") -> list[Sentence]:
        found: list[Sentence] = []
        while True:
            while self.takes(",", ".", ":", *_ENDS):
                pass
            first = self.peek()
            if first.kind == "end" or (until and self.sees(until)):
                return found
            if len(found) >= MAX_SENTENCES:
                raise Unreadable(first, f"a block may have {MAX_SENTENCES} sentences")
            parts = self._sentence()
            found += [replace(part, at=first, text=self.since(first)) for part in parts]
            if self.in_lemma and parts and first.lower != "given":
                self._refuse_list(parts[-1])
            if not parts or parts[-1].kind not in ("conversely", "otherwise"):
                self._full_stop()

    def _refuse_list(self, last: Sentence) -> None:
        """In "Suppose x > 0, y > 0" and "If x > 0, y > 0 then", y > 0 must not become a claim."""
        joint = self.sees("and", ", and", "but", ", but", ", also")
        if joint and last.kind != "claim" and not self.sees(*_GIVEN, ahead=len(joint.split())):
            problem = "for one more hypothesis write 'and suppose', and for the claim 'Then'"
            raise Unreadable(self.peek(), problem)
        if self.sees(":") and not self.sees(*_THEN, ahead=1):
            problem = "a colon follows the letters of a quantifier; a full stop ends a sentence"
            raise Unreadable(self.peek(), problem)
        listed = self.sees(",") and not self.sees(*LINKS, *_GIVEN, ahead=1)
        late = self.sees("then", ", then") and last.kind == "claim"
        if listed or (late and not self.peek().begins_line):
            problem = "a comma does not say how statements are joined; write 'and' or 'then'"
            raise Unreadable(self.peek(), problem)

    def _sentence(self) -> list[Sentence]:
        at, cites, reasons = self.peek(), list[Reference](), list[Sentence]()
        if self.peek().kind == "number" and self.sees(".", ")", ahead=1):
            self.place += 2
        while True:
            if self.takes("by induction on", "induction on", "we use induction on"):
                return [Sentence("induction", at, self.term())]
            if self.takes(*_ANNOUNCEMENTS):
                return []
            if self.takes(*_ABSURD):
                return [*reasons, Sentence("absurd", at, cites=(*cites, *self._cited_after()))]
            if self.takes(*_CONTRADICTS):
                return [*reasons, Sentence("absurd", at, cites=(*cites, *self._contradicted()))]
            if self.takes(*_BY):
                cites += self._references()
                if self.sees(".", ";") or self.peek().begins_line:
                    return [*reasons, Sentence("goal", at, cites=tuple(cites))]
            elif self.takes("since", "because", "as"):
                reason = self.formula()
                reasons.append(Sentence("claim", at, reason, (), (*cites, *self._cited_after())))
            elif self.takes(*_CONCLUDES):
                return [*reasons, Sentence("goal", at, cites=(*cites, *self._cited_after()))]
            elif not self.takes(*LINKS):
                break
        main = self._move(at)
        cites += self._cited_after()
        if self.goes_on("since", "because", ", since", ", because"):
            reason = self.formula()
            cites += self._cited_after()
            reasons.append(Sentence("claim", at, reason, cites=tuple(cites)))
        return [*reasons, replace(main, cites=tuple(cites))]

    def _move(self, at: Word) -> Sentence:
        if self.takes("remove", "delete", "we can remove", "we may remove", "we remove"):
            unit = self.unit()
            smaller = called("op1", at, self.owner_of(unit), unit)
            self.needs("to get", "to obtain", ", giving")
            new = self.introduction(last=True)
            is_it = Phrase("=", (named(new.letters[0].text, at), smaller), at)
            return Sentence("choose", at, new.some(is_it))
        if self.takes("conversely", "for the converse"):
            return Sentence("conversely", at)
        if self.takes("otherwise"):
            return Sentence("otherwise", at)
        if self.takes("case"):
            if self.peek().kind == "number" and self.sees(":", ".", ahead=1):
                self.place += 2
            return Sentence("case", at, self.formula())
        if self.takes("suppose", "assume"):
            while self.takes(*_ASIDES):
                pass
            if self.takes("not .", "otherwise ."):
                self.place -= 1
                return Sentence("deny", at)
            new, condition = self.condition()
            more = []
            while not self.sees("let", "suppose", "assume", ahead=2) and self.takes(", and"):
                self.takes("that")
                more.append(self.formula())
            phrase = all_of([*new.conditions, condition, *more], at)
            return Sentence("suppose", at, phrase, tuple(new.letters))
        if self.sees("let", "put", "set", "write") and self._gives_a_value():
            self.advance()
            name = self._letter()
            self.advance()
            value = Phrase("=", (name, self.term()), at)
            return Sentence("abbreviate", at, value, (replace(name, head="letter"),))
        if self.takes("let", "fix", "consider", "given"):
            new = self._declaration()
            return Sentence("suppose", at, all_of(new.conditions, at), tuple(new.letters))
        if self.takes("take any", "take an arbitrary", "choose any", "pick any"):
            new = self.introduction(last=True)
            return Sentence("suppose", at, all_of(new.conditions, at), tuple(new.letters))
        if self.takes("choose", "pick", "take"):
            return Sentence("choose", at, self.introduction(last=True).some())
        return Sentence("claim", at, self.formula())

    def _gives_a_value(self) -> bool:
        """As in "Let v = ..." and "Let v be op1(m, k)"."""
        applied = self.sees("be", ahead=2) and self.is_letter(3) and self.sees("(", ahead=4)
        return bool(applied or self.sees("=", ":=", ahead=2))

    def _letter(self) -> Phrase:
        if not self.is_letter():
            raise self.expected("a letter")
        word = self.advance()
        return named(word.text, word)

    def _names_before(self, *verbs: str) -> bool:
        ahead = 0
        while self.is_letter(ahead) and self.sees(",", "and", ahead=ahead + 1):
            ahead += 2
        return self.is_letter(ahead) and bool(self.sees(*verbs, ahead=ahead + 1))

    def _declaration(self) -> Introduced:
        """After "Let": "m, v be minimal representations and k a unit of m", or "x > 0"."""
        if not self._names_before("be"):
            return self.introduction(last=True)
        new = Introduced()
        while True:
            subjects = [self._letter()]
            while self.takes(",", "and"):
                subjects.append(self._letter())
            self.takes("be")
            if self.sees("a", "an", "any", "two") or self.noun_ahead() is not None:
                new.include(self.noun_phrase(subjects=subjects, outer=new))
            else:
                new.letters += [replace(subject, head="letter") for subject in subjects]
                new.conditions += self._said_of_each(subjects)
            if self.takes(*SUCH_THAT):
                new.conditions.append(self.restriction(new))
            start = self.place
            if not (self.takes(", and", ",", "and") and self._names_before("be", "a", "an")):
                self.place = start
                return new

    def _said_of_each(self, subjects: list[Phrase]) -> list[Phrase]:
        at = self.peek()
        if self.takes("arbitrary"):
            return []
        if len(subjects) == 2 and not self.sees("to", ahead=1) and self.takes("equivalent"):
            return [Phrase("are", tuple(subjects), at, "equivalent")]
        start, found = self.place, []
        for subject in subjects:
            self.place = start
            found.append(self._description(subject, None))
        return found
