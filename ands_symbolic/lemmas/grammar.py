"""The grammar of formulas: connectives, quantifiers and relations, in signs or in words."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from .arithmetic import BULLET
from .doubts import ARROWS, JOINTS, generic, outside_brackets, refuse_buried, refuse_trailing
from .nouns import RELATIONS, SUCH_THAT
from .phrases import Introduced, Phrase, all_of, called, is_unnamed, named, negated
from .predicates import PredicateReader
from .words import Unreadable, Word

_IFF = ("iff", "if and only if", "exactly when")
_FOR_ALL = ("for all", "for every", "for each", "for any", "forall")
_THERE_IS = ("there is", "there are", "there exists", "there exist", "exists")
_REWORDED = {
    "unless": "for 'A unless B', write 'if not B then A'",
    "neither": "for 'neither A nor B', write 'not A and not B'",
    "nor": "for 'neither A nor B', write 'not A and not B'",
}


class FormulaReader(PredicateReader):
    in_lemma = False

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

    def _refuse_arrows(self, start: int, stop: int) -> None:
        for word in outside_brackets(self.words[start:stop], ARROWS):
            self.doubt(word, "two implications in a row have two readings; add brackets")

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
        kinds, bare = set(), (body, self.place)
        while True:
            start = self.place
            if not (kind := self.goes_on(*_FOR_ALL[:-1], "for some")):
                return body
            new = self._at_the_end(
                is_some=kind == "for some", is_whole=self._is_whole(first, start)
            )
            if self.words[start].begins_line and self.sees(":", ","):
                self.place = start
                return body
            kinds.add(kind == "for some")
            if len(kinds) > 1:
                self.doubt(self.words[start], "put the quantifiers first, to show their order")
            if self.is_trusted:
                refuse_trailing(body, self.words[first:start], new, kind)
            body = new.some(body) if kind == "for some" else new.every(body)
            body = generic(body, self.words[start]) if kind == "for any" else body
            self._trailed[body, first] = bare

    def _is_whole(self, first: int, stop: int) -> bool:
        """Whether these words are one clause, and all that a sentence of a lemma claims so far."""
        begins = first == 0 or self.words[first - 1].text in (".", "Then")
        is_claim = begins and self.in_lemma and self.indefinite is None
        return is_claim and not outside_brackets(self.words[first:stop], JOINTS)

    def _at_the_end(self, *, is_some: bool, is_whole: bool = False) -> Introduced:
        """Letters that follow what is said of them. No word marks the end of their conditions."""
        new = self.quantified(is_some=is_some, last=True, is_whole=is_whole)
        if self.takes(*SUCH_THAT):
            new.conditions.append(self.scope(new, is_some=is_some, is_denied=True))
        return new

    def _in_front(self, *, is_some: bool) -> Introduced:
        new = self.quantified(is_some=is_some, last=False)
        if self.takes(*SUCH_THAT):
            new.conditions.append(self.restriction(new))
        return new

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
            self.doubt(at, "this may govern the last part or the whole; write 'if ... then ...'")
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
                self.doubt(inner[0], "with both 'and' and 'or', add brackets")
            ends = self.sees(
                "and so", "and hence", "and therefore", "and thus", "and let", "and by"
            )
            if ends or not self.goes_on(*(("or",) if joint == "or" else ("and", "but"))):
                return parts[0] if len(parts) == 1 else Phrase(joint, tuple(parts), parts[0].at)

    def _clause(self) -> Phrase:
        at, is_denied = self.peek(), self.peek(-1).lower == "not"
        self.takes("either")
        if at.text in ("forall", "exists", "implies", "iff") and self.sees("(", ahead=1):
            self.place += 2
            return self._as_call(at, self.arguments())
        if self.takes("not"):
            if self.sees("either", "some"):
                self.doubt(at, "this 'not' has two readings; write 'no', or add brackets")
            with self.nested():
                return negated(self._clause())
        if self.takes("if"):
            new, condition = self.condition()
            self.needs("then", ", then", ",")
            condition = self.lasting(condition, new)
            return new.every(Phrase("implies", (condition, self._consequence()), at))
        if kind := self.takes(*_FOR_ALL):
            new = self._in_front(is_some=False)
            self.takes(":", ",")
            self.takes("we have")
            found = new.every(self.scope(new, is_some=False, is_denied=is_denied))
            return generic(found, at) if kind == "for any" else found
        if self.takes(*_THERE_IS, "for some"):
            none, is_prefix = self.takes("no"), at.lower == "for"
            is_denied |= bool(none)
            new = (
                self._in_front(is_some=True)
                if is_prefix
                else self.quantified(is_some=True, last=True)
            )
            opens = self.takes(":", "," if is_prefix else ":", *SUCH_THAT)
            body = [self.scope(new, is_some=True, is_denied=is_denied)] if opens else []
            if opens in SUCH_THAT and self.takes(":"):
                body.append(self.scope(new, is_some=True, is_denied=is_denied))
            return negated(new.some(*body)) if none else new.some(*body)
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
        if self.sees(", and") and not self.sees("if", "let", "suppose", "assume", ahead=2):
            self.doubt(
                self.peek(), "this may be under the 'if' or not; drop the comma, or end here"
            )
        return found

    def _removal(self, at: Word) -> Phrase:
        """As in "removing unit k gives an equivalent representation with fewer units"."""
        unit = self.unit()
        owner = self.owner_of(unit)
        smaller = called("op1", at, owner, unit)
        if self.takes("does not change the", "leaves the same", "keeps the"):
            self.needs("a - nds", "system", "vector field", "field", "dynamics")
            return Phrase("=", (called("ands", at, smaller), called("ands", at, owner)), at)
        self.needs("gives", "yields", "leaves", "produces")
        new = self._at_the_end(is_some=True)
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
            letter = part.parts[0] if part.head in ("in", *RELATIONS) else part
            if letter.head != "name":
                raise Unreadable(part.at, "expected a letter, perhaps with its range")
            new.letters.append(replace(letter, head="letter"))
            new.conditions += [] if letter is part else [part]
        return new.every(last) if at.text == "forall" else new.some(last)

    def _relation(self) -> Phrase:
        self._subject = None if self.is_trusted else self._subject
        start, sides, signs = self.place, [self.term()], []
        while self.sees(*RELATIONS):
            signs.append(self.advance())
            sides.append(self.term())
        if len(unequal := [sign for sign in signs if sign.text == "!="]) > 1:
            self.doubt(unequal[1], "x != y != z may or may not say x != z; join them by 'and'")
        for side, relation in zip(sides, signs, strict=False):
            if (
                side.head == "number"
                and relation.text == "!="
                and self.since(side.at).startswith(f"{side.text}!")
            ):
                self.doubt(relation, "3!=6 may speak of a factorial; write 3 != 6, or 3! = 6")
        for place in filter(self.is_bullet, range(start, self.place) if signs[1:] else ()):
            self.doubt(self.words[place], BULLET)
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
