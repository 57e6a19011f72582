"""The grammar of what is said with "is" and "has": "every unit of m is alive"."""

from __future__ import annotations

from ..logic.vocabulary import REP
from .arithmetic import WEIGHTS
from .doubts import generic, harmless_joints, refuse_leading
from .nouns import OF_A_REPRESENTATION, SUCH_THAT, NounReader
from .phrases import (
    NOUNS,
    UNIT_NOUNS,
    Introduced,
    Phrase,
    all_of,
    called,
    is_unnamed,
    named,
    negated,
)
from .words import Unreadable

_CANNOT_BE = ("cannot be", "can not be", "is never")
"""These deny all that follows. After a plain "is not", that is open to doubt."""
_IS_NOT = ("is not", "are not", "were not", "would not be", *_CANNOT_BE)
_IS = ("is", "are", "must be", "were", "would be")
_HAS_NOT = ("does not have", "do not have", "cannot have", "never has", "would not have")
_HAS = ("has", "have", "contains", "had", "would have")
_AMOUNTS = {
    "fewer": "<", "strictly fewer": "<", "more": ">", "as many": "=", "the same number of": "=",
    "one fewer": "=", "one less": "=",
}  # fmt: skip
_BOUNDS = {"at most": "<=", "at least": ">=", "exactly": "=", "more than": ">", "fewer than": "<"}
_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4"}
_AFTER_ADJECTIVE = (".", ",", ";", ":", ")", "and", "or", "but", "then", "to", "by", "if", "iff")
_ARTICLES = (
    "none of its", "none of the", "all of its", "all its", "each of its", "all the", "every",
    "each", "any", "all", "no", "some", "an", "a", "the", "its",
)  # fmt: skip
_THE_ONE_AT_HAND = [f"the {noun}" for noun in NOUNS if noun in UNIT_NOUNS or NOUNS[noun] == REP]


class PredicateReader(NounReader):
    indefinite: Introduced | None = None
    """Inside a condition, what "a representation" introduces. It lasts through the consequence."""

    _indefinites: tuple[Phrase, ...] = ()
    """The clauses that added to ``indefinite``."""
    _subject: Phrase | None = None
    """That of the latest "is" or "has", for "m is minimal, hence irreducible"."""

    def __init__(self, text: str, line: int = 1) -> None:
        super().__init__(text, line)
        self._trailed: dict[tuple[Phrase, int], tuple[Phrase, int]] = {}
        """For each "A for all x" and the place where it begins: A, and the place where A ends."""

    def _about_a_noun(self) -> Phrase | None:
        """A clause whose subject is "every unit of m", "a minimal representation" or "unit k"."""
        article = self.sees(*_ARTICLES)
        if self.sees("the number of") or self.noun_ahead(len(article.split())) is None:
            return None
        at, outer = self.peek(), Introduced()
        self.takes(article)
        new = self.noun_phrase(outer=outer)
        self._refuse_plural()
        is_singular = self._is_singular
        if self.takes("with"):
            new.conditions.append(self.restriction(new))
        letter = new.letters[0]
        subject = named(letter.text, letter.at)
        if article == "the" and is_unnamed(letter.text) and self.peek(-1).lower in NOUNS:
            subject = Phrase("that unit" if letter.parts else "it", (), letter.at)
        is_definite = is_singular and is_unnamed(letter.text) and article in ("", "the", "its")
        if is_definite and self.since(at).lower() not in _THE_ONE_AT_HAND:
            self.doubt(at, "say by a letter which one is meant, or write 'every' or 'some'")
        if article.startswith(("every", "all")) and self.sees(*_IS_NOT, *_HAS_NOT):
            self.doubt(at, "'every ... not' has two readings; write 'no' or 'not every'")
        if not (said := self._predicate(subject, *letter.parts)):
            raise self.expected("'is' or 'has'")
        if subject.head != "name":
            return said
        if article in ("", "the") and not is_unnamed(letter.text):
            is_one = Phrase("a", (subject, all_of([], at)), at, sort=letter.sort)
            found = all_of([is_one, *new.conditions, said], said.at)
        elif article in ("a", "an") and self.indefinite is not None:
            self.indefinite.letters += [*outer.letters, *new.letters]
            found = all_of([*outer.conditions, *new.conditions, said], said.at)
            self._indefinites += (found,)
            return found
        elif article == "some" or (article in ("a", "an") and letter.parts):
            if article != "some":
                self.doubt(letter.at, "'a unit' has two readings here; write 'every' or 'some'")
            found = new.some(said)
        else:
            found = new.every(negated(said) if article.startswith("no") else said)
            found = generic(found, at) if article in ("", "a", "an", "any") else found
        return generic(outer.every(found), at) if outer.letters else found

    def _without_subject(self) -> Phrase | None:
        at = self.peek()
        subject = self._subject or Phrase("it", (), at)
        applied = self.sees("(", ahead=1) and self.peek(1).start == at.stop
        if self.sees(*OF_A_REPRESENTATION) and not applied:
            return Phrase("is", (subject,), at, self.advance().lower)
        return self._predicate(subject) if self._subject else None

    def _about_two(self, first: Phrase, second: Phrase) -> Phrase:
        at, self._subject = self.peek(), None
        if self.takes("have the same number of"):
            self.needs("hidden units")
            return Phrase("=", (called("r", at, first), called("r", at, second)), at)
        self.needs("are")
        self.takes("both")
        head = "are not" if self.takes("not") else "are"
        return Phrase(head, (first, second), at, self._adjective())

    def _predicate(self, subject: Phrase, owner: Phrase | None = None) -> Phrase | None:
        """What is said of the subject with "is" or "has"."""
        if self.takes("satisfies"):
            return self.scope(Introduced([subject]), is_some=True, is_denied=True)
        if verb := self.takes(*_IS_NOT, *_IS):
            self.takes("also", "therefore")
            denied = verb in _IS_NOT and verb not in _CANNOT_BE
            found = self._description(subject, owner, denied=denied)
            found = negated(found) if verb in _CANNOT_BE else found
        elif verb := self.takes(*_HAS_NOT, *_HAS):
            found = self._possession(subject, owner)
            found = negated(found) if verb in _HAS_NOT else found
        else:
            return None
        self._subject = None if is_unnamed(subject.text) else subject
        if self.sees("and") and self.sees(*_IS, *_HAS, ahead=1):
            self.advance()
            with self.nested():
                return all_of([found, self._predicate(subject, owner) or found], found.at)
        return found

    def _description(
        self, subject: Phrase, owner: Phrase | None, *, denied: bool = False
    ) -> Phrase:
        """After "is", or after "is not" if ``denied``. That denies the first property alone."""
        at, denied = self.peek(), denied or bool(self.takes("not"))
        if self.noun_ahead(1 if self.sees("a", "an") else 0) is not None:
            new = self.noun_phrase(subjects=[subject])
            said = Phrase("a", (subject, all_of(new.conditions, at)), at, sort=new.letters[0].sort)
            return negated(said) if denied else said
        found: list[Phrase] = []
        joints = set()
        while True:
            said = self.quality(subject, owner)
            found.append(negated(said) if denied and not found else said)
            skip = 2 if self.sees("not", ahead=1) else 1
            ends = self.sees(*_AFTER_ADJECTIVE, ahead=skip + 1) or self.peek(skip + 1).begins_line
            pair = self.sees("and", ahead=skip + 1) and self.sees("are", "have", ahead=skip + 3)
            if pair or not (self.is_letter(skip) and ends and self.sees("and", "but", "or")):
                return Phrase("or", tuple(found), at) if "or" in joints else all_of(found, at)
            if denied and not found[1:] and skip == 1 and not self.sees("but"):
                problem = "this 'not' may deny one property or both; repeat it, or the subject"
                raise Unreadable(self.peek(), problem)
            joints.add(self.advance().lower)
            if "or" in joints and len(joints) > 1:
                raise Unreadable(
                    at, "with both 'and' and 'or', repeat the subject and use brackets"
                )

    def quality(self, subject: Phrase, owner: Phrase | None = None) -> Phrase:
        """As in "not minimal", "equivalent to v", "dead in m" and "in B"."""
        at, denied = self.peek(), self.takes("not")
        if self.takes("in"):
            found = Phrase("in", (subject, self.term()), at)
        elif (word := self._adjective()) and self.takes("to"):
            found = Phrase("are", (subject, self.term()), at, word)
        else:
            owner = self.term() if self.takes("in") else owner
            found = Phrase("is", (subject, *filter(None, [owner])), at, word)
        return negated(found) if denied else found

    def _adjective(self) -> str:
        if not self.is_letter():
            raise self.expected("a property, such as 'minimal'")
        word = self.advance().text
        return word + self.advance().text if word == "non" and self.takes("-") else word

    def _possession(self, subject: Phrase, owner: Phrase | None = None) -> Phrase:
        """After "has" or "with": "no dead unit", "fewer units than m", "zero outgoing weights"."""
        at = self.peek()
        if amount := self.takes(*_AMOUNTS):
            self.needs("hidden units", "units", "hidden unit", "unit")
            other = self.term() if self.takes("than", "as") else Phrase("other", (subject,), at)
            mine, theirs = called("r", at, subject), called("r", at, other)
            if amount.startswith("one"):
                mine = Phrase("+", (mine, Phrase("number", (), at, "1")), at)
            return Phrase(_AMOUNTS[amount], (mine, theirs), at)
        if self.sees(*WEIGHTS, ahead=1) or (self.sees("a") and self.sees(*WEIGHTS, ahead=2)):
            self.takes("a")
            word = self._adjective()
            self.takes(*WEIGHTS)
            weights = called("w", at, owner or Phrase("owner", (subject,), at), subject)
            return Phrase("is", (weights,), at, word)
        if counted := self._counted_units(subject):
            return counted
        is_denied = any(
            self.peek(-k).lower in ("not", "cannot", "never", "without") for k in (1, 2)
        )
        none = self.takes("no")
        self.takes("any", "some", "at least one")
        if self.sees("two") or self.noun_ahead(1 if self.sees("a", "an") else 0) is None:
            raise self.expected("something that it has, such as 'a dead unit'")
        new = self.noun_phrase(owner=subject, single=True)
        if not new.letters[0].parts:
            raise Unreadable(
                at, "a representation has hidden units; say anything else by a formula"
            )
        if self.takes(*SUCH_THAT):
            new.conditions.append(self.scope(new, is_some=True, is_denied=is_denied or bool(none)))
        return negated(new.some()) if none else new.some()

    def _counted_units(self, subject: Phrase) -> Phrase | None:
        """As in "at most one hidden unit" and "3 units"."""
        at, start = self.peek(), self.place
        bound, count = self.takes(*_BOUNDS), self.advance()
        is_count = count.kind == "number" or count.lower in _COUNTS
        of_units = is_count and self.takes("hidden units", "hidden unit", "units", "unit")
        narrowed = self.is_letter() or self.sees(*SUCH_THAT, "that", "which", "without")
        if of_units and (not narrowed or self.peek().begins_line):
            number = Phrase("number", (), count, _COUNTS.get(count.lower, count.text))
            return Phrase(_BOUNDS.get(bound, "="), (called("r", at, subject), number), at)
        self.place = start
        if is_count and (bound, count.lower) != ("at least", "one"):
            problem = "only all the hidden units are counted in words; give the others letters"
            raise Unreadable(count, problem)
        return None

    def restriction(self, new: Introduced) -> Phrase:
        """After "such that" or "with": a formula, or what the latest letter has."""
        skip = 1 if self.sees("a", "an", "no") else 0
        has = self.noun_ahead(skip) is not None or self.sees(*WEIGHTS, ahead=1)
        if self.peek(-1).lower == "with" and (has or self.sees(*_AMOUNTS)):
            self._refuse_plural()
            letter = new.letters[-1]
            with self.nested():
                return self._possession(named(letter.text, letter.at), *letter.parts)
        return self.formula()

    def scope(self, new: Introduced, *, is_some: bool, is_denied: bool) -> Phrase:
        """What is said of letters that were just introduced, where no word marks its end."""
        start, found = self.place, self.restriction(new)
        if self.is_trusted:
            inner, stop = self._trailed.get((found, start), (found, self.place))
            if is_denied and inner is not found:
                self.doubt(
                    self.words[stop],
                    "this may be inside the quantifier before, or around it; add brackets",
                )
            harmless = () if is_denied else harmless_joints(self.words[:start], new, is_some)
            refuse_leading(inner, self.words[start:stop], new, harmless)
        return found

    def _narrowing(self, subject: Phrase, owner: Phrase | None = None) -> list[Phrase]:
        found = []
        if self.is_letter() and self.sees("to", ahead=1) and not self.peek().begins_line:
            self._refuse_plural()
            found.append(self.quality(subject))
        with self.nested():
            if self.takes("without"):
                self._refuse_plural()
                found.append(negated(self._possession(subject)))
            if self.sees("that", "which") and self.sees(*_IS, *_HAS, *_HAS_NOT, ahead=1):
                self._refuse_plural()
                self.advance()
                found += filter(None, [self._predicate(subject, owner)])
        return found
