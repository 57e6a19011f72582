"""The grammar of what introduces letters: "a dead unit k of m", "x, y > 0"."""

from __future__ import annotations

from abc import abstractmethod
from itertools import pairwise

from .arithmetic import TermReader
from .doubts import refuse_mixed
from .phrases import NOUNS, UNIT_NOUNS, Introduced, Phrase, called, named
from .words import Unreadable

RELATIONS = ("=", "!=", "<=", ">=", "<", ">")
SUCH_THAT = ("such that", "so that", "with", "for which", "where", "satisfying")
OF_A_REPRESENTATION = ("minimal", "irreducible", "reducible", "canonical")
_ONE = ("one", "ones")
"""As in "an irreducible one"."""
_MAX_ADJECTIVES = 3


def _plural(noun: str) -> str:
    return {"symmetry": "symmetries", "weight matrix": "weight matrices"}.get(noun, noun + "s")


_NOUN_FORMS = {form: noun for noun in NOUNS for form in (noun, _plural(noun))}
_LONGEST_FIRST = sorted(_NOUN_FORMS, key=len, reverse=True)


class NounReader(TermReader):
    _is_plural = False
    """Whether the latest noun has several letters."""
    _is_singular = False
    """Whether it is written in the singular."""

    @abstractmethod
    def restriction(self, new: Introduced) -> Phrase: ...

    @abstractmethod
    def _narrowing(self, subject: Phrase, owner: Phrase | None = None) -> list[Phrase]:
        """After a noun: "equivalent to m", "without a dead unit", "that is minimal"."""

    def noun_ahead(self, ahead: int = 0) -> int | None:
        """How many adjectives stand before a noun, if one comes."""
        for count in range(_MAX_ADJECTIVES + 1):
            if (
                count
                and self.peek(ahead + count - 1).lower in OF_A_REPRESENTATION
                and self.sees(*_ONE, ahead=ahead + count)
            ):
                return count
            if form := self.sees(*_LONGEST_FIRST, ahead=ahead + count):
                after = self.peek(ahead + count + len(form.split()))
                return None if after.text == "(" else count
            if not self.is_letter(ahead + count) or len(self.peek(ahead + count).text) == 1:
                break
        return None

    def introduction(self, *, last: bool = False, restricted: bool = True) -> Introduced:
        """New letters: "x, y > 0", "every representation m and every unit k of m with ..."."""
        new = Introduced()
        while True:
            new.include(self.noun_phrase(outer=new, last=last))
            if not self.sees(",", "and"):
                break
            if self.sees("all", "every", "each", "any", ahead=1) and self.sees("and"):
                self.place += 2
            elif self._is_new_letter(new.letters, last) or self._is_named_noun():
                self.advance()
            else:
                break
        if restricted and self.takes(*SUCH_THAT):
            new.conditions.append(self.restriction(new))
        return new

    def quantified(self, *, is_some: bool, last: bool, is_whole: bool = False) -> Introduced:
        """The letters of a quantifier, up to any "such that". They may be ``last`` in a clause.

        Where that clause ``is_whole`` claim of its sentence, "for all x > 0 and y > 0" has one
        reading: nobody claims y > 0 of a y about which nothing is known.
        """
        start = self.place
        if is_some and self.sees("the") and self.is_letter(1):
            self.doubt(self.peek(), "'the' may say that there is only one; write 'a'")
        new = self.introduction(last=last, restricted=False)
        if self.is_trusted:
            refuse_mixed(self.words[start - 1 : self.place], is_some)
        is_closed = self.sees(":", *SUCH_THAT) or (is_whole and not is_some and self.sees("."))
        for place in range(start, self.place) if last and not is_closed else ():
            ahead = place - self.place
            if self.sees("and", ahead=ahead) and self.sees("in", *RELATIONS, ahead=ahead + 2):
                problem = "this may be one more letter or a new statement; use a comma or brackets"
                self.doubt(self.words[place + 1], problem)
        return new

    def _is_named_noun(self) -> bool:
        skip = 2 if self.sees("a", "an", ahead=1) else 1
        return bool(self.sees("and")) and self.noun_ahead(skip) is not None

    def _is_new_letter(self, earlier: list[Phrase], last: bool) -> bool:
        """Whether the word after this comma is one more letter, not the start of a formula."""
        if not self.is_letter(1) or self.peek(1).text in [letter.text for letter in earlier]:
            return False
        if self.sees(",", ":", "in", "of", "and", *SUCH_THAT, ahead=2):
            return True
        if self.sees(*RELATIONS[1:], ahead=2):
            return last or self._ends_a_bound(3)
        return last and (self.peek(2).begins_line or bool(self.sees(".", ";", ")", ahead=2)))

    def _ends_a_bound(self, ahead: int) -> bool:
        """Whether the term there ends as in "y > x + 1: ...", where the formula is yet to come."""
        start = self.place
        self.place += ahead
        try:
            self.term()
            if self.sees(", then"):
                return False
            goes_on = self.sees("and") and self._is_new_letter([], last=False)
            return bool(goes_on or self.sees(",", ":", *SUCH_THAT))
        finally:
            self.place = start

    def noun_phrase(
        self,
        *,
        subjects: list[Phrase] | None = None,
        owner: Phrase | None = None,
        outer: Introduced | None = None,
        last: bool = False,
        single: bool = False,
    ) -> Introduced:
        """ "A dead unit k of m". ``outer`` gains the owner, in "a unit of a representation".

        If ``single``, a noun in the singular has one letter, and an "and" after it is not its own.
        """
        at = self.peek()
        if self.sees("a", "an", "some", "the") and self.is_letter(1):
            self.advance()
        self.takes("arbitrary", "any", "two")
        count, noun, adjectives = self.noun_ahead(), "", []
        if count is not None:
            adjectives = [self.advance() for _ in range(count)]
            form = self.takes(*_ONE, *_LONGEST_FIRST)
            noun = _NOUN_FORMS.get(form, "representation")
        is_singular = bool(noun) and form in (noun, "one")
        if subjects is None:
            subjects = (
                self._letters(last, single and is_singular) if noun or self.is_letter() else []
            )
            if subjects[1:] and is_singular:
                problem = f"'{noun}' may cover this letter or not; write the plural, or a noun each"
                self.doubt(subjects[1].at, problem)
            if subjects[1:] and self.peek(-2).lower == "and" and self.sees(*RELATIONS[1:]):
                self.doubt(self.peek(), "this may bound one letter or both; write 'x, y > 0'")
            if not subjects and not noun:
                raise self.expected("a letter, or a noun such as 'representation'")
            subjects = subjects or [named(f"#{at.line}.{at.column}", at)]
        inside = noun in UNIT_NOUNS and not self.sees("units", "upto", "{", "1", ahead=1)
        if noun and self.takes("of", *(["in"] if inside else [])):
            if owner:
                raise Unreadable(self.peek(-1), "what a representation has is its own")
            owner = self._owner(outer)
        if noun in UNIT_NOUNS and owner is None:
            owner = Phrase("it", (), at)
        owners = (owner,) if owner and noun in UNIT_NOUNS else ()
        new = Introduced(
            [Phrase("letter", owners, s.at, s.text, NOUNS.get(noun)) for s in subjects]
        )
        for word in [a for a in adjectives if a.lower == "equivalent"]:
            adjectives.remove(word)
            alone = [Phrase("other", (subjects[0],), word)] if len(subjects) == 1 else []
            new.conditions += [
                Phrase("are", two, word, word.lower) for two in pairwise([*subjects, *alone])
            ]
        for subject in subjects:
            new.conditions += _implied(noun, subject, owner)
            new.conditions += [Phrase("is", (subject, *owners), a, a.lower) for a in adjectives]
        if self.sees("in", *RELATIONS[1:]):
            sign, bound = self.advance(), self.term()
            within = {part.text for part in bound.walk()}
            if subjects[-1].text in within and subjects[1:]:
                self.doubt(sign, "this may bound one letter or all; say it after 'such that'")
            ranged = [s for s in subjects if s.text not in within or s is subjects[-1]]
            new.conditions += [Phrase(sign.lower, (subject, bound), sign) for subject in ranged]
        self._is_plural = len(subjects) > 1
        new.conditions += self._narrowing(subjects[-1], *owners)
        self._is_singular = is_singular
        return new

    def _letters(self, last: bool, single: bool) -> list[Phrase]:
        found: list[Phrase] = []
        while self.is_letter() and not self.sees(*SUCH_THAT, "equivalent"):
            if self.peek().begins_line and self.peek().text[0].isupper():
                break
            word = self.advance()
            found.append(named(word.text, word))
            if single or not (self.sees(",", "and") and self._is_new_letter(found, last)):
                break
            self.advance()
        return found

    def _owner(self, outer: Introduced | None) -> Phrase:
        if self.takes("the representation", "the network", "the model"):
            return self.term() if self.is_letter() else Phrase("it", (), self.peek(-1))
        if outer is None or not self.sees("a", "an", "any") or self.noun_ahead(1) is None:
            return self.term()
        with self.nested():
            new = self.noun_phrase()
        outer.include(new)
        return named(new.letters[0].text, new.letters[0].at)

    def _refuse_plural(self) -> None:
        """What follows would be said of one of the letters only."""
        if self._is_plural:
            raise Unreadable(self.peek(), "say this of each letter by itself")


def _implied(noun: str, subject: Phrase, owner: Phrase | None) -> list[Phrase]:
    """What the noun says beyond the sort."""
    at = subject.at
    if noun in UNIT_NOUNS and owner:
        return [Phrase("in", (subject, called("units", at, owner)), at)]
    if noun == "visible unit":
        return [Phrase("in", (subject, called("upto", at, Phrase("n", (), at))), at)]
    if noun in ("permutation", "symmetry"):
        return [Phrase(noun, (subject, owner or Phrase("it", (), at)), at)]
    if owner:
        raise Unreadable(owner.at, f"a {noun or 'letter'} does not belong to something")
    if noun == "natural number":
        return [Phrase(">=", (subject, Phrase("number", (), at, "0")), at)]
    return []
