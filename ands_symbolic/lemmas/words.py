"""The words and signs of a text, each with its place, and a cursor that moves over them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..exact.tokens import NAME, plain_signs
from ..runtime.errors import BadInput

MAX_CHARACTERS = 20_000
"""In one block. The longest proof of the thesis would take a fifth of it."""
MAX_NESTING = 30
"""Of brackets, quantifiers and signs. It keeps far from the end of Python's stack."""
MAX_DIGITS = 50

_PIECE = re.compile(
    r"(?P<blank>[\s$`\ufeff\u200b]+)|(?P<number>(?:[0-9]*\.)?[0-9]+(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>\\?{NAME}['′]*)|(?P<sign><=>|<->|==>|=>|->|[<>=!/:]=|\.\.\.?)"
    r"|(?P<raised>⁻?[⁰¹²³⁴-⁹]+)|(?P<other>\*\*|.)"
)
"""As in a model, but a full stop may follow a number, and a letter may have primes."""
_SPELLINGS = {
    "==": "=", "≠": "!=", "/=": "!=", "≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=",
    "**": "^", "⇒": "implies", "=>": "implies", "==>": "implies", "->": "implies", "→": "implies",
    "⇔": "iff", "<=>": "iff", "<->": "iff", "↔": "iff", "∧": "and", "∨": "or", "¬": "not",
    "∈": "in", "∀": "forall", "∃": "exists", "∎": "qed", "□": "qed", "...": "..", "…": "..",
    "\\ne": "!=", "\\neq": "!=", "\\le": "<=", "\\leq": "<=", "\\ge": ">=", "\\geq": ">=",
    "\\cdot": "*", "\\times": "*", "\\Rightarrow": "implies", "\\Leftrightarrow": "iff",
}  # fmt: skip


@dataclass(frozen=True)
class Word:
    kind: str
    """``name``, ``number``, ``raised`` (digits), ``end``, or a kind of sign."""
    text: str
    line: int
    column: int
    start: int
    stop: int
    begins_line: bool

    @property
    def lower(self) -> str:
        return self.text.lower()


class Unreadable(BadInput):
    """The text breaks a rule of the notation at this word."""

    def __init__(self, word: Word, problem: str) -> None:
        super().__init__(f"line {word.line}, column {word.column}: {problem}")
        self.start = word.start


def plain(name: str) -> str:
    """μ₁′ and \\mu_1' as mu1', so that a letter is the same however it is typed."""
    name = unicodedata.normalize("NFKC", name.lstrip("\\").replace("′", "'"))
    name = re.sub(r"(?<=[^\W\d])_(?=\d+'*$)", "", name)
    called = unicodedata.name(name[0], "")
    if called.startswith("GREEK"):
        greek = called.split()[-1].lower().replace("lamda", "lambda")
        return (greek.title() if "CAPITAL" in called else greek) + name[1:]
    return name


def _refuse_lookalike(word: Word, written: str, shapes: dict[str, str]) -> None:
    """An author who writes both ℓ and l, or ϕ and φ, may mean two letters. We would read one."""
    if any(unicodedata.decomposition(letter).startswith("<super>") for letter in written):
        raise Unreadable(word, f"{written:.40} has a raised letter; write a power with ^")
    is_spelled_out = written.isascii() and written[1:2].isalpha()
    if not is_spelled_out and (first := shapes.setdefault(word.text, written[0])) != written[0]:
        raise Unreadable(word, f"{first} and {written[0]} are one letter here; use only one")


def words(text: str, line: int = 1) -> list[Word]:
    """
    >>> [word.text for word in words("μ₁ ≠ 0.5.")]
    ['mu1', '!=', '0.5', '.', '']
    """
    found: list[Word] = []
    line_start, shapes = 0, dict[str, str]()

    def word(kind: str, written: str, start: int, stop: int) -> Word:
        first = not found or found[-1].line < line
        return Word(kind, written, line, start - line_start + 1, start, stop, first)

    for piece in _PIECE.finditer(plain_signs(text)):
        kind, written = str(piece.lastgroup), piece[0]
        if piece.end() > MAX_CHARACTERS:
            problem = f"a block may have {MAX_CHARACTERS} characters; split it into lemmas"
            raise Unreadable(word(kind, written, *piece.span()), problem)
        if kind == "blank":
            line += written.count("\n")
            line_start = piece.start() + written.rfind("\n") + 1 if "\n" in written else line_start
            continue
        if written in _SPELLINGS:
            written = _SPELLINGS[written]
            kind = "name" if written.isalpha() else "sign"
        found.append(word(kind, plain(written) if kind == "name" else written, *piece.span()))
        if kind == "name":
            _refuse_lookalike(found[-1], written.replace("\N{MICRO SIGN}", "μ"), shapes)
        exponent = written.lower().partition("e")[2].lstrip("+-")
        if kind in ("number", "raised") and (len(written) > MAX_DIGITS or len(exponent) > 2):
            problem = f"a number may have {MAX_DIGITS} digits, and two in its exponent"
            raise Unreadable(found[-1], problem)
    last = found[-1] if found else Word("", "", line, 1, 0, 0, True)
    column = last.column + last.stop - last.start
    return [*found, Word("end", "", last.line, column, last.stop, last.stop, True)]


class Cursor:
    """Keywords are matched whatever their case. Several words are given as ``"such that"``."""

    is_trusted = False
    """In a lemma or a definition. A step of a proof is checked, however it is read."""

    def __init__(self, text: str, line: int = 1) -> None:
        self.text, self.words, self.place = text, words(text, line), 0
        self._nesting = 0

    def peek(self, ahead: int = 0) -> Word:
        return self.words[min(self.place + ahead, len(self.words) - 1)]

    def advance(self) -> Word:
        word = self.peek()
        self.place += word.kind != "end"
        return word

    def sees(self, *choices: str, ahead: int = 0) -> str:
        """The first of the choices that stands here, or nothing."""
        for choice in choices:
            parts = enumerate(choice.split(), ahead)
            if all(self.peek(k).lower == part for k, part in parts):
                return choice
        return ""

    def takes(self, *choices: str) -> str:
        choice = self.sees(*choices)
        self.place += len(choice.split())
        return choice

    def goes_on(self, *choices: str) -> str:
        """Like ``takes``, but a capital at the start of a line begins a new sentence."""
        word = self.peek()
        return "" if word.begins_line and word.text[:1].isupper() else self.takes(*choices)

    def needs(self, *choices: str) -> str:
        if choice := self.takes(*choices):
            return choice
        raise self.expected(f"'{choices[0]}'")

    def expected(self, what: str) -> Unreadable:
        word = self.peek()
        found = "the text ends" if word.kind == "end" else f"found {word.text[:30]!r}"
        return Unreadable(word, f"expected {what}, but {found}")

    def touches(self) -> bool:
        """Whether the next word follows the last one without a blank."""
        return self.peek().kind != "end" and self.peek().start == self.peek(-1).stop

    def is_bullet(self, place: int) -> bool:
        """Whether the word there could be the mark of an item in a list."""
        word = self.words[place]
        is_mark = word.begins_line and word.text in ("-", "+", "*")
        return is_mark and self.words[place + 1].start > word.stop

    def doubt(self, at: Word, problem: str) -> None:
        if self.is_trusted:
            raise Unreadable(at, problem)

    def since(self, first: Word) -> str:
        """The text from that word to here, on one line."""
        return " ".join(self.text[first.start : self.peek(-1).stop].split())

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._nesting >= MAX_NESTING:
            raise Unreadable(self.peek(), f"a formula may be nested {MAX_NESTING} deep")
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1
