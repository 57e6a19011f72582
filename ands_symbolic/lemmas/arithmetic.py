"""The grammar of terms. Sums, products and powers are read by the parser of model files."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from functools import partial, reduce
from typing import Any

from ..exact.syntax import Node, Parser
from .phrases import Phrase, called, named
from .words import Cursor, Unreadable, Word

KEYWORDS = frozenset(
    """and or not if then else iff implies for all every each some no any there is are be has have
    such that with without than of in by since because so hence thus therefore which where means
    let suppose had were would satisfies never can contains using unless neither nor
    assume choose case otherwise conversely proof qed exactly only does do cannot must contradicting
    contradicts contradiction whenever as the we it its this but from to forall exists""".split()  # noqa: SIM905
)
WEIGHTS = ("outgoing weights", "outgoing weight", "output weights", "output weight")
BULLET = "this sign may mark an item of a list; join statements by 'and', or write -x without a gap"


class TermReader(Cursor, ABC):
    @abstractmethod
    def formula(self) -> Phrase: ...

    def is_letter(self, ahead: int = 0) -> bool:
        word = self.peek(ahead)
        return word.kind == "name" and word.lower not in KEYWORDS

    def term(self) -> Phrase:
        if self.is_bullet(self.place):
            self.doubt(self.peek(), BULLET)
        arithmetic = _WordArithmetic(self)
        return arithmetic.phrase(arithmetic.sum(0))

    def applied(self) -> Phrase:
        found = self._atom()
        while not self.peek().begins_line:
            at = self.peek()
            if found.head != "number" and self.touches() and self.takes("("):
                found = Phrase("call", (found, *self.arguments()), found.at)
            elif self.takes("["):
                found = Phrase("row", (found, self.formula()), at)
                self.needs("]")
            elif self.takes("!"):
                if self.sees("!"):
                    raise Unreadable(at, "!! may be a double factorial; add brackets")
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
                return called("units", at, self.applied())
            if self.takes("the number of hidden units of", "the number of units of"):
                return called("r", at, self.applied())
            if self.takes(*(f"the {weights} of" for weights in WEIGHTS)):
                unit = self.unit()
                return called("w", at, self.owner_of(unit), unit)
            if self.takes(*(f"its {weights}" for weights in WEIGHTS)):
                unit = Phrase("that unit", (), at)
                return called("w", at, Phrase("owner", (unit,), at), unit)
        return None

    def unit(self) -> Phrase:
        at = self.peek()
        if said := self.takes("it", "this unit", "that unit", "the dead unit", "a dead unit"):
            if "dead" in said:
                self.doubt(at, "say by a letter which unit is meant")
            return Phrase("that unit", (), at)
        self.takes("hidden unit", "unit", "the unit")
        return self._atom()

    def owner_of(self, unit: Phrase) -> Phrase:
        if self.takes("of", "in", "from"):
            return self.applied()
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


class _WordArithmetic(Parser):
    """The parser of models, moved over a reader's words. The reader supplies the operands.

    A node's ``column`` is the place of its first word in the text.
    """

    def __init__(self, reader: TermReader) -> None:
        self._reader, self.text, self.line, self.offset = reader, reader.text, None, 0
        self._first = reader.peek().start
        self._look()

    def _look(self) -> None:
        """Among words, only a number makes a product without a sign: 2x, 2 tanh(x), 2(x + 1)."""
        reader = self._reader
        word, last = reader.peek(), reader.peek(-1)
        is_factor = last.kind == "number" and not word.begins_line
        is_factor &= reader.is_letter() or word.text == "("
        self.kind = "name" if is_factor else "raised" if word.kind == "raised" else "word"
        self.token = {"@": "*", "(": ""}.get(word.text, word.text)
        self.start, self.end = word.start, word.stop
        self.before, self.before_end = last.text, last.stop

    def advance(self) -> None:
        word = self._reader.advance()
        if word.text == "-" and word.column == 1 and word.start > self._first:
            problem = "end the line before with a full stop, or indent this one to continue it"
            raise Unreadable(word, problem)
        self._look()

    def _word(self, start: int, ahead: int = 0) -> Word:
        words = self._reader.words
        return words[bisect_left(words, start, key=lambda word: word.start) + ahead]

    def error(self, message: str, start: int | None = None) -> Unreadable:
        return Unreadable(self._word(self.start if start is None else start), message)

    def primary(self, depth: int) -> Node:
        node = self.node("operand", (), self.start, self._reader.applied())
        self._look()
        return node

    def juxtaposed(self, last: Any, depth: int, *, is_first: bool) -> Any:
        if last.has_caret and self._reader.touches():
            raise self.error("x^2y can be read in two ways; add brackets or a *")
        return self.power(depth)

    def phrase(self, node: Node) -> Phrase:
        """Grouped as in the kernel's language: from the left, and -a*b as (-a)*b."""
        at = self._word(node.column)
        match node.op, node.args:
            case "operand", _:
                operand: Phrase = node.value
                return operand
            case "number", _:
                return Phrase("number", (), at, str(node.value))
            case "neg", (Node("mul", (first, *rest)) as product,):
                return self.phrase(product._replace(args=(node._replace(args=(first,)), *rest)))
            case "pow", (_, exponent) if any(part.op == "pow" for part in exponent.walk()):
                raise Unreadable(at, "2^3^2 can be read in two ways; add brackets")
            case "pow", (_, exponent):
                return Phrase("^", tuple(map(self.phrase, node.args)), self._word(exponent.column))
            case "add" | "mul", (first, *rest):
                return reduce(partial(self._joined, node.op), rest, self.phrase(first))
        return Phrase("neg", (self.phrase(node.args[0]),), at)

    def _joined(self, op: str, left: Phrase, right: Node) -> Phrase:
        at = self._word(right.column)
        if inverse := {("add", "neg"): "-", ("mul", "inv"): "/"}.get((op, right.op)):
            return Phrase(inverse, (left, self.phrase(right.args[0])), at)
        sign = "+" if op == "add" else "@" if self._word(right.column, -1).text == "@" else "*"
        return Phrase(sign, (left, self.phrase(right)), at)
