"""The grammar of what a sentence cites: "by Corollary 4.5 and the definition of minimal"."""

from __future__ import annotations

from dataclasses import dataclass

from .grammar import FormulaReader
from .words import Word

LINKS = (
    "then", "so", "hence", "thus", "therefore", "now", "but", "and", "also", "moreover", "clearly",
    "finally", "first", "next", "consequently", "it follows that", "we have", "we get", "note that",
    "we conclude that", "we know that", "we see that", "in particular", "this means that",
    "that is", "this means", "which means that", "which means", "this gives", "in either case",
    "in both cases", "in each case", "i . e .", ",",
)  # fmt: skip
"""Words that lead from one sentence to the next."""
_RESULTS = (
    "lemma", "proposition", "prop", "corollary", "cor", "theorem", "thm", "operation", "erratum",
    "auxiliary", "fact",
)  # fmt: skip
_ALWAYS_AT_HAND = (
    "definitions", "definition", "hypothesis", "hypotheses", "assumptions", "assumption", "algebra",
    "arithmetic", "above", "induction hypothesis", "conditions", "condition", "choice",
    "supposition",
)  # fmt: skip


@dataclass(frozen=True)
class Reference:
    """A result or a fact, as it was named: ``corollary 4.5``, ``minimality``."""

    name: str
    at: Word


class CitationReader(FormulaReader):
    def _cited_after(self) -> list[Reference]:
        if self.goes_on("( by", "by", ", by", "using"):
            found = self._references()
            self.takes(")")
            return found
        if self.sees("(") and self.sees(*_RESULTS, ahead=1):
            self.advance()
            found = self._references()
            self.needs(")")
            return found
        return []

    def _contradicted(self) -> list[Reference]:
        """What is contradicted is known already. Only a result that is named can add to that."""
        found = []
        while not (self.sees(".", ";", ",") or self.peek().begins_line):
            found += self._reference() if self.sees(*_RESULTS) else []
            self.place += not (self.sees(".", ";", ",") or self.peek().begins_line)
        return found

    def _references(self) -> list[Reference]:
        found = self._reference()
        while self._adds_a_name() or (self.sees(",") and self._lists_another()):
            self.takes(", and", ",", "and")
            found += self._reference()
        return found

    def _adds_a_name(self) -> bool:
        """After "by Lemma 1 and" may come another name, or the next claim."""
        claim = self.sees("is", "has", "(", "=", "<", ">", "<=", ">=", "!=", ahead=2)
        return bool(self.sees("and")) and not claim and not self.sees(*LINKS, ahead=1)

    def _lists_another(self) -> bool:
        numbered = self.sees(*_RESULTS, ahead=1) and self.peek(2).kind == "number"
        return bool(numbered or self.sees("the definition", "and the", ahead=1))

    def _reference(self) -> list[Reference]:
        self.takes("the", "our")
        at = self.peek()
        if self.sees("definition") and self.peek(1).kind == "number":
            self.advance()
            return [Reference(f"definition {self._hyphenated()}", at)]
        if kind := self.takes(*_ALWAYS_AT_HAND):
            if kind.startswith("condition") and self.takes("a", "b", "c", "d", "( a )"):
                self.takes("to d", "- d")
            if self.takes("of"):
                self.takes("a", "an", "the", "being")
                self._hyphenated()
                self.takes("representation", "unit", "units")
            return []
        if self.takes("previous lemma"):
            return [Reference("previous", at)]
        kind = self.takes(*_RESULTS)
        if kind and self.peek(1).kind == "number":
            self.takes(".", "-")
        name = f"{kind} {self._hyphenated()}".strip()
        if self.takes("of") and not self.takes("the thesis"):
            self.term()
        if self.takes("applied to"):
            self.term()
        return [Reference(name, at)]

    def _hyphenated(self) -> str:
        if self.peek().kind not in ("name", "number"):
            raise self.expected("the name of a result, such as 'Corollary 4.5'")
        name = self.advance().text
        while self.touches() and (self.sees("-", "/") or self.peek().kind in ("name", "number")):
            name += self.advance().text
        return name
