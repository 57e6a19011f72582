"""The grammar of terms: sums, products, powers, and functions applied to their arguments."""

from __future__ import annotations

from abc import ABC, abstractmethod

from .doubts import outside_brackets
from .phrases import Phrase, called, named
from .words import Cursor, Unreadable

KEYWORDS = frozenset(
    """and or not if then else iff implies for all every each some no any there is are be has have
    such that with without than of in by since because so hence thus therefore which where means
    let suppose had were would satisfies never can contains using unless neither nor
    assume choose case otherwise conversely proof qed exactly only does do cannot must contradicting
    contradicts contradiction whenever as the we it its this but from to forall exists""".split()  # noqa: SIM905
)
WEIGHTS = ("outgoing weights", "outgoing weight", "output weights", "output weight")
_SUPERSCRIPTS = {"²": "2", "³": "3"}


class TermReader(Cursor, ABC):
    @abstractmethod
    def formula(self) -> Phrase: ...

    def is_letter(self, ahead: int = 0) -> bool:
        word = self.peek(ahead)
        return word.kind == "name" and word.lower not in KEYWORDS

    def term(self) -> Phrase:
        left = self._product()
        while self.sees("+", "-"):
            if self.sees("-") and self.peek().begins_line and self.peek().column == 1:
                problem = "end the line before with a full stop, or indent this one to continue it"
                raise Unreadable(self.peek(), problem)
            sign = self.advance()
            left = Phrase(sign.text, (left, self._product()), sign)
        return left

    def _product(self) -> Phrase:
        left = self._signed()
        while True:
            sign = self.peek()
            if self.takes("*", "/", "@"):
                left = Phrase(sign.text, (left, self._signed()), sign)
            elif self._follows_a_number():
                if left.head == "/":
                    raise Unreadable(sign, "1/2x can be read in two ways; add brackets or a *")
                left = Phrase("*", (left, self._power()), sign)
            else:
                return left

    def _follows_a_number(self) -> bool:
        """As in 2x, 2 tanh(x) and 2(x + 1)."""
        factor = self.is_letter() or bool(self.sees("("))
        return factor and self.peek(-1).kind == "number" and not self.peek().begins_line

    def _signed(self) -> Phrase:
        at = self.peek()
        if not self.takes("-"):
            return self._power()
        with self.nested():
            return Phrase("neg", (self._signed(),), at)

    def _power(self) -> Phrase:
        base, at = self._applied(), self.peek()
        if self.takes(*_SUPERSCRIPTS):
            return Phrase("^", (base, Phrase("number", (), at, _SUPERSCRIPTS[at.text])), at)
        if not self.takes("^"):
            return base
        with self.nested():
            start, exponent = self.place, self._signed()
        for sign in outside_brackets(self.words[start : self.place], ("^", *_SUPERSCRIPTS)):
            raise Unreadable(sign, "2^3^2 can be read in two ways; add brackets")
        return Phrase("^", (base, exponent), at)

    def _applied(self) -> Phrase:
        found = self._atom()
        while not self.peek().begins_line:
            at = self.peek()
            if found.head != "number" and self.touches() and self.takes("("):
                found = Phrase("call", (found, *self.arguments()), found.at)
            elif self.takes("["):
                found = Phrase("row", (found, self.formula()), at)
                self.needs("]")
            elif self.takes("!"):
                found = called("factorial", at, found)
            else:
                break
        return found

    def arguments(self) -> list[Phrase]:
        found = [self.formula()]
        while self.takes(","):
            found.append(self.formula())
        self.needs(")")
        return found

    def _in_words(self) -> Phrase | None:
        """As in "the outgoing weights of unit k" and "the number of hidden units of m"."""
        at = self.peek()
        with self.nested():
            if self.takes("the units of", "the hidden units of"):
                return called("units", at, self._applied())
            if self.takes("the number of hidden units of", "the number of units of"):
                return called("r", at, self._applied())
            if self.takes(*(f"the {weights} of" for weights in WEIGHTS)):
                unit = self.unit()
                return called("w", at, self.owner_of(unit), unit)
            if self.takes(*(f"its {weights}" for weights in WEIGHTS)):
                unit = Phrase("that unit", (), at)
                return called("w", at, Phrase("owner", (unit,), at), unit)
        return None

    def unit(self) -> Phrase:
        at = self.peek()
        if self.takes("it", "this unit", "that unit", "the dead unit", "a dead unit"):
            return Phrase("that unit", (), at)
        self.takes("hidden unit", "unit", "the unit")
        return self._atom()

    def owner_of(self, unit: Phrase) -> Phrase:
        if self.takes("of", "in", "from"):
            return self._applied()
        return Phrase("owner", (unit,), unit.at)

    def _atom(self) -> Phrase:
        at = self.peek()
        if self.takes("1 .."):
            with self.nested():
                return called("upto", at, self.term())
        if described := self._in_words():
            return described
        if at.kind == "number":
            return Phrase("number", (), at, self.advance().text)
        if bracket := self.takes("(", "{"):
            inside = self.formula()
            if bracket == "{" and inside.text == "1" and self.takes(", .. ,"):
                inside = called("upto", at, self.formula())
            self.needs(")" if bracket == "(" else "}")
            return inside
        if self.takes("|"):
            with self.nested():
                inside = self.term()
            self.needs("|")
            return called("abs", at, inside)
        if self.takes("it"):
            return Phrase("it", (), at)
        if self.is_letter():
            return named(self.advance().text, at)
        raise self.expected("a letter, a number or a bracket")
