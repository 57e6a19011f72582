"""The grammar of formulas, in signs or in words: "a minimal representation has no dead unit"."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from .arithmetic import WEIGHTS, TermReader
from .doubts import (
    ARROWS,
    generic,
    outside_brackets,
    refuse_buried,
    refuse_trailing,
)
from .phrases import NOUNS, UNIT_NOUNS, Introduced, Phrase, all_of, called, named, negated
from .words import Unreadable, Word

_RELATIONS = ("=", "!=", "<=", ">=", "<", ">")
_IFF = ("iff", "if and only if", "exactly when")
_FOR_ALL = ("for all", "for every", "for each", "for any", "forall")
_THERE_IS = ("there is", "there are", "there exists", "there exist", "exists")
SUCH_THAT = ("such that", "so that", "with", "for which", "where", "satisfying")
_CANNOT_BE = ("cannot be", "can not be", "is never")
"""These deny all that follows. After a plain "is not", that is open to doubt."""
_IS_NOT = ("is not", "are not", "were not", "would not be", *_CANNOT_BE)
_IS = (
    "is",
    "are",
    "must be",
    "were",
    "would be",
)
_HAS_NOT = ("does not have", "do not have", "cannot have", "never has", "would not have")
_HAS = ("has", "have", "contains", "had", "would have")
_AMOUNTS = {
    "fewer": "<", "strictly fewer": "<", "more": ">", "as many": "=", "the same number of": "=",
    "one fewer": "=", "one less": "=",
}  # fmt: skip
_BOUNDS = {"at most": "<=", "at least": ">=", "exactly": "=", "more than": ">", "fewer than": "<"}
_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4"}
_AFTER_ADJECTIVE = (".", ",", ";", ":", ")", "and", "or", "but", "then", "to", "by", "if", "iff")
_OF_A_REPRESENTATION = ("minimal", "irreducible", "reducible", "canonical")
_ARTICLES = (
    "none of its", "none of the", "all of its", "all its", "each of its", "all the", "every",
    "each", "any", "all", "no", "some", "an", "a", "the", "its",
)  # fmt: skip
_ONE = ("one", "ones")
"""As in "an irreducible one"."""
_MAX_ADJECTIVES = 3
_REWORDED = {
    "unless": "for 'A unless B', write 'if not B then A'",
    "neither": "for 'neither A nor B', write 'not A and not B'",
    "nor": "for 'neither A nor B', write 'not A and not B'",
}


def _plural(noun: str) -> str:
    return {"symmetry": "symmetries", "weight matrix": "weight matrices"}.get(noun, noun + "s")


_NOUN_FORMS = {form: noun for noun in NOUNS for form in (noun, _plural(noun))}
_LONGEST_FIRST = sorted(_NOUN_FORMS, key=len, reverse=True)


class FormulaReader(TermReader):
    indefinite: Introduced | None = None
    """Inside a condition, what "a representation" introduces. It lasts through the consequence."""

    in_lemma = False
    is_trusted = False
    """In a lemma or a definition. A step of a proof is checked, however it is read."""
    _indefinites: tuple[Phrase, ...] = ()
    """The clauses that added to ``indefinite``."""
    _is_plural = False
    """Whether the latest noun has several letters."""
    _subject: Phrase | None = None
    """That of the latest "is" or "has", for "m is minimal, hence irreducible"."""

    def formula(self) -> Phrase:
        with self.nested():
            start, found = self.place, self._implication()
            at, middle = self.peek(), self.place
            if self._joins(*_IFF):
                if found.head == "implies":
                    self._refuse_arrows(start, middle)
                found = Phrase("iff", (found, self._side()), at)
            return self._quantified_after(found, start)

    def expected(self, what: str) -> Unreadable:
        advice = _REWORDED.get(self.peek().lower)
        return Unreadable(self.peek(), advice) if advice else super().expected(what)

    def _doubt(self, at: Word, problem: str) -> None:
        if self.is_trusted:
            raise Unreadable(at, problem)

    def _refuse_arrows(self, start: int, stop: int) -> None:
        for word in outside_brackets(self.words[start:stop], ARROWS):
            self._doubt(word, "two implications in a row have two readings; add brackets")

    def _side(self) -> Phrase:
        """After "implies" or "iff". "A implies B implies C" may be a chain, or nested."""
        start, is_conditional = self.place, self.sees("if")
        found = self._implication()
        if found.head == "implies" and not is_conditional:
            self._refuse_arrows(start, self.place)
        return found

    def condition(self) -> tuple[Introduced, Phrase]:
        outer, self.indefinite = self.indefinite, Introduced()
        earlier, self._indefinites = self._indefinites, ()
        try:
            found = self.formula()
            refuse_buried(found, self._indefinites)
            return self.indefinite, found
        finally:
            self.indefinite, self._indefinites = outer, earlier

    def lasting(self, condition: Phrase, new: Introduced) -> Phrase:
        """In "if m has a dead unit k, then k ...", the letter outlasts the condition."""
        if condition.head == "and":
            return all_of([self.lasting(part, new) for part in condition.parts], condition.at)
        if condition.head != "exists" or not self.in_lemma:
            return condition
        *letters, body = condition.parts
        texts = [word.text for word in self.words if word.start < condition.at.start]
        earlier = {letter.text for letter in new.letters} | set(texts)
        if any(is_unnamed(letter.text) or letter.text in earlier for letter in letters):
            return condition
        new.letters += letters
        return body

    def _joins(self, *choices: str) -> str:
        if self.sees(", iff (") and self.peek(2).start == self.peek(1).stop:
            return ""  # The next argument, as in forall(x, iff(a, b)).
        return self.goes_on(*choices, *(f", {choice}" for choice in choices))

    def _quantified_after(self, body: Phrase, first: int) -> Phrase:
        """As in "x < y for some y". Of several, the last is the outermost."""
        kinds = set()
        while True:
            start = self.place
            if not (kind := self.goes_on(*_FOR_ALL[:-1], "for some")):
                return body
            new = self.introduction(last=True)
            if self.words[start].begins_line and self.sees(":", ","):
                self.place = start
                return body
            kinds.add(kind == "for some")
            if len(kinds) > 1:
                self._doubt(self.words[start], "put the quantifiers first, to show their order")
            if self.is_trusted:
                refuse_trailing(body, self.words[first:start], new, kind)
            body = new.some(body) if kind == "for some" else new.every(body)
            body = generic(body, self.words[start]) if kind == "for any" else body

    def _implication(self) -> Phrase:
        start, left, at = self.place, self._chain("or"), self.peek()
        joints = self._bare(left, start, "and")
        with self.nested():
            if self.goes_on("implies that", "implies", "only if"):
                return Phrase("implies", (left, self._side()), at)
            if self.goes_on("whenever"):
                return self._provided(left, joints, self._side(), at)
        if not at.begins_line and not self.sees(*_IFF) and self.takes("if"):
            test = self._chain("or")
            if self._joins("else"):
                return Phrase("if", (test, left, self.formula()), at)
            return self._provided(left, joints, test, at)
        return left

    def _provided(self, claim: Phrase, joints: list[Word], condition: Phrase, at: Word) -> Phrase:
        """In "A and B if C", the condition may be for B alone."""
        if joints:
            self._doubt(at, "this may govern the last part or the whole; write 'if ... then ...'")
        return Phrase("implies", (condition, claim), at)

    def _bare(self, latest: Phrase, start: int, joint: str) -> list[Word]:
        """Where ``joint`` joins the parts of what was just read, with no brackets around them."""
        words = self.words[start : self.place] if latest.head == joint else []
        return outside_brackets(words, ("and", "but") if joint == "and" else (joint,))

    def _chain(self, joint: str) -> Phrase:
        parts, inner = [], []
        while True:
            start = self.place
            parts.append(self._chain("and") if joint == "or" else self._clause())
            inner += self._bare(parts[-1], start, "and") if joint == "or" else []
            if inner and parts[1:]:
                self._doubt(inner[0], "with both 'and' and 'or', add brackets")
            ends = self.sees(
                "and so", "and hence", "and therefore", "and thus", "and let", "and by"
            )
            if ends or not self.goes_on(*(("or",) if joint == "or" else ("and", "but"))):
                return parts[0] if len(parts) == 1 else Phrase(joint, tuple(parts), parts[0].at)

    def _clause(self) -> Phrase:
        at = self.peek()
        self.takes("either")
        if at.text in ("forall", "exists", "implies", "iff") and self.sees("(", ahead=1):
            self.place += 2
            return self._as_call(at, self.arguments())
        if self.takes("not"):
            if self.sees("either", "some"):
                self._doubt(at, "this 'not' has two readings; write 'no', or add brackets")
            with self.nested():
                return negated(self._clause())
        if self.takes("if"):
            new, condition = self.condition()
            self.needs("then", ", then", ",")
            condition = self.lasting(condition, new)
            return new.every(Phrase("implies", (condition, self._consequence()), at))
        if kind := self.takes(*_FOR_ALL):
            new = self.introduction()
            self.takes(":", ",")
            self.takes("we have")
            found = new.every(self.formula())
            return generic(found, at) if kind == "for any" else found
        if self.takes(*_THERE_IS, "for some"):
            none = self.takes("no")
            self._refuse_two()
            new = self.introduction(last=at.lower != "for")
            found = new.some(self.formula()) if self.takes(":") else new.some()
            if at.lower == "for" and self.takes(","):
                found = new.some(self.formula())
            return negated(found) if none else found
        if self.takes("removing", "deleting", "dropping"):
            return self._removal(at)
        return self._about_a_noun() or self._without_subject() or self._relation()

    def _consequence(self) -> Phrase:
        """In "if A then B and if C then D", the second "if" may or may not suppose A."""
        start, found, depth = self.place, self.formula(), 0
        if found.head == "iff" and self.sees(*_IFF):
            self._refuse_arrows(start, self.place)
        for word, after in pairwise(self.words[start : self.place]):
            depth += (word.text == "(") - (word.text == ")")
            is_second = word.lower in ("and", "but", "or") and after.lower == "if"
            if self.is_trusted and is_second and not depth:
                raise Unreadable(after, "give this 'if' a sentence of its own, or add brackets")
        return found

    def _refuse_two(self) -> None:
        """Two letters may stand for one thing, so the word would be lost."""
        if self.sees("two"):
            raise Unreadable(self.peek(), "give each of the two a letter, and say that j != k")

    def _without_subject(self) -> Phrase | None:
        at = self.peek()
        subject = self._subject or Phrase("it", (), at)
        applied = self.sees("(", ahead=1) and self.peek(1).start == at.stop
        if self.sees(*_OF_A_REPRESENTATION) and not applied:
            return Phrase("is", (subject,), at, self.advance().lower)
        return self._predicate(subject) if self._subject else None

    def _removal(self, at: Word) -> Phrase:
        """As in "removing unit k gives an equivalent representation with fewer units"."""
        unit = self.unit()
        owner = self.owner_of(unit)
        smaller = called("op1", at, owner, unit)
        if self.takes("does not change the", "leaves the same", "keeps the"):
            self.needs("a - nds", "system", "vector field", "field", "dynamics")
            return called("equivalent", at, smaller, owner)
        self.needs("gives", "yields", "leaves", "produces")
        new = self.introduction(last=True)
        return new.some(Phrase("=", (named(new.letters[0].text, at), smaller), at))

    def _as_call(self, at: Word, parts: list[Phrase]) -> Phrase:
        """The kernel's own way: forall(x, k in units(m), ...), implies(a, b), iff(a, b)."""
        *first, last = parts
        if not first:
            raise Unreadable(at, f"{at.text}(...) needs at least two parts")
        if at.text in ("implies", "iff"):
            return Phrase(at.text, (all_of(first, at), last), at)
        new = Introduced()
        for part in first:
            letter = part.parts[0] if part.head in ("in", *_RELATIONS) else part
            if letter.head != "name":
                raise Unreadable(part.at, "expected a letter, perhaps with its range")
            new.letters.append(replace(letter, head="letter"))
            new.conditions += [] if letter is part else [part]
        return new.every(last) if at.text == "forall" else new.some(last)

    def _relation(self) -> Phrase:
        sides, signs = [self.term()], []
        while self.sees(*_RELATIONS):
            signs.append(self.advance())
            sides.append(self.term())
        if len(unequal := [sign for sign in signs if sign.text == "!="]) > 1:
            self._doubt(unequal[1], "x != y != z may or may not say x != z; join them by 'and'")
        if signs:
            links = zip(signs, pairwise(sides), strict=True)
            return all_of([Phrase(sign.text, pair, sign) for sign, pair in links], signs[0])
        at = self.peek()
        if sign := self.takes("in", "not in", "∉", "is in", "is not in", "lies in"):
            inside = Phrase("in", (sides[0], self.term()), at)
            return negated(inside) if "not" in sign or sign == "∉" else inside
        if self.sees("and") and self.is_letter(1) and self.sees("are", "have", ahead=2):
            self.advance()
            return self._about_two(sides[0], self.term())
        return self._predicate(sides[0]) or sides[0]

    def _about_two(self, first: Phrase, second: Phrase) -> Phrase:
        at, self._subject = self.peek(), None
        if self.takes("have the same number of"):
            self.needs("hidden units")
            return Phrase("=", (called("r", at, first), called("r", at, second)), at)
        self.needs("are")
        self.takes("both")
        head = "are not" if self.takes("not") else "are"
        return Phrase(head, (first, second), at, self._adjective())

    def _adjective(self) -> str:
        if not self.is_letter():
            raise self.expected("a property, such as 'minimal'")
        word = self.advance().text
        return word + self.advance().text if word == "non" and self.takes("-") else word

    def _predicate(self, subject: Phrase, owner: Phrase | None = None) -> Phrase | None:
        """What is said of the subject with "is" or "has"."""
        if self.takes("satisfies"):
            return self.formula()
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
        none = self.takes("no")
        self.takes("any", "some", "at least one")
        self._refuse_two()
        if self.noun_ahead(1 if self.sees("a", "an") else 0) is None:
            raise self.expected("something that it has, such as 'a dead unit'")
        new = self.noun_phrase(owner=subject)
        if not new.letters[0].parts:
            raise Unreadable(
                at, "a representation has hidden units; say anything else by a formula"
            )
        if self.takes(*SUCH_THAT):
            new.conditions.append(self.restriction(new))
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

    def _refuse_plural(self) -> None:
        """What follows would be said of one of the letters only."""
        if self._is_plural:
            raise Unreadable(self.peek(), "say this of each letter by itself")

    def _description(
        self, subject: Phrase, owner: Phrase | None, *, denied: bool = False
    ) -> Phrase:
        """After "is", or after "is not" if ``denied``. That denies the first property alone."""
        at = self.peek()
        if self.noun_ahead(1 if self.sees("a", "an") else 0) is not None:
            new = self.noun_phrase(subjects=[subject])
            said = Phrase("a", (new.letters[0], all_of([*new.conditions], at), subject), at)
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

    def noun_ahead(self, ahead: int = 0) -> int | None:
        """How many adjectives stand before a noun, if one comes."""
        for count in range(_MAX_ADJECTIVES + 1):
            if (
                count
                and self.peek(ahead + count - 1).lower in _OF_A_REPRESENTATION
                and self.sees(*_ONE, ahead=ahead + count)
            ):
                return count
            if form := self.sees(*_LONGEST_FIRST, ahead=ahead + count):
                after = self.peek(ahead + count + len(form.split()))
                return None if after.text == "(" else count
            if not self.is_letter(ahead + count) or len(self.peek(ahead + count).text) == 1:
                break
        return None

    def _about_a_noun(self) -> Phrase | None:
        """A clause whose subject is "every unit of m", "a minimal representation" or "unit k"."""
        article = self.sees(*_ARTICLES)
        if self.sees("the number of") or self.noun_ahead(len(article.split())) is None:
            return None
        at, outer = self.peek(), Introduced()
        self.takes(article)
        new = self.noun_phrase(outer=outer)
        self._refuse_plural()
        if self.takes("with"):
            new.conditions.append(self.restriction(new))
        letter = new.letters[0]
        subject = named(letter.text, letter.at)
        if article == "the" and is_unnamed(letter.text) and self.peek(-1).lower in NOUNS:
            subject = Phrase("that unit" if letter.parts else "it", (), letter.at)
        if article.startswith(("every", "all")) and self.sees(*_IS_NOT, *_HAS_NOT):
            self._doubt(at, "'every ... not' has two readings; write 'no' or 'not every'")
        if not (said := self._predicate(subject, *letter.parts)):
            raise self.expected("'is' or 'has'")
        if subject.head != "name":
            return said
        if article in ("", "the") and not is_unnamed(letter.text):
            found = all_of([*new.conditions, said], said.at)
        elif article in ("a", "an") and self.indefinite is not None:
            self.indefinite.letters += [*outer.letters, *new.letters]
            found = all_of([*outer.conditions, *new.conditions, said], said.at)
            self._indefinites += (found,)
            return found
        elif article == "some" or (article in ("a", "an") and letter.parts):
            if article != "some":
                self._doubt(letter.at, "'a unit' has two readings here; write 'every' or 'some'")
            found = new.some(said)
        else:
            found = new.every(negated(said) if article.startswith("no") else said)
            found = generic(found, at) if article in ("", "a", "an", "any") else found
        return generic(outer.every(found), at) if outer.letters else found

    def introduction(self, *, last: bool = False) -> Introduced:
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
        if self.takes(*SUCH_THAT):
            new.conditions.append(self.restriction(new))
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
        if self.sees(*_RELATIONS[1:], ahead=2):
            return last or bool(self.sees(",", ":", *SUCH_THAT, ahead=4))
        return last and (self.peek(2).begins_line or bool(self.sees(".", ";", ")", ahead=2)))

    def noun_phrase(
        self,
        *,
        subjects: list[Phrase] | None = None,
        owner: Phrase | None = None,
        outer: Introduced | None = None,
        last: bool = False,
    ) -> Introduced:
        """ "A dead unit k of m". ``outer`` gains the owner, in "a unit of a representation"."""
        at = self.peek()
        if self.sees("a", "an", "some", "the") and self.is_letter(1):
            self.advance()
        self.takes("arbitrary", "any", "two")
        count, noun, adjectives = self.noun_ahead(), "", []
        if count is not None:
            adjectives = [self.advance() for _ in range(count)]
            noun = (
                "representation" if self.takes(*_ONE) else _NOUN_FORMS[self.takes(*_LONGEST_FIRST)]
            )
        if subjects is None:
            subjects = self._letters(last) if noun or self.is_letter() else []
            if not subjects and not noun:
                raise self.expected("a letter, or a noun such as 'representation'")
            subjects = subjects or [named(f"#{at.line}.{at.column}", at)]
        inside = noun in UNIT_NOUNS and not self.sees("units", "upto", "{", "1", ahead=1)
        if noun and self.takes("of", *(["in"] if inside else [])):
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
        if self.sees("in", *_RELATIONS[1:]):
            sign, bound = self.advance(), self.term()
            within = {part.text for part in bound.walk()}
            ranged = [subject for subject in subjects if subject.text not in within]
            new.conditions += [Phrase(sign.lower, (subject, bound), sign) for subject in ranged]
        self._is_plural = len(subjects) > 1
        if self.is_letter() and self.sees("to", ahead=1) and not self.peek().begins_line:
            self._refuse_plural()
            new.conditions.append(self.quality(subjects[-1]))
        if self.takes("without"):
            self._refuse_plural()
            with self.nested():
                new.conditions.append(negated(self._possession(subjects[-1])))
        if self.sees("that", "which") and self.sees(*_IS, *_HAS, *_HAS_NOT, ahead=1):
            self._refuse_plural()
            self.advance()
            with self.nested():
                new.conditions += filter(None, [self._predicate(subjects[-1], *owners)])
        return new

    def _letters(self, last: bool) -> list[Phrase]:
        found: list[Phrase] = []
        while self.is_letter() and not self.sees(*SUCH_THAT, "equivalent"):
            if self.peek().begins_line and self.peek().text[0].isupper():
                break
            word = self.advance()
            found.append(named(word.text, word))
            if not (self.sees(",", "and") and self._is_new_letter(found, last)):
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


def is_unnamed(name: str) -> bool:
    """Whether it stands for something to which the author gave no letter."""
    return name.startswith("#")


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
