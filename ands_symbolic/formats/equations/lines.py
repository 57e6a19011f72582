"""The text of an equation file as statements, each of which knows where it stands."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, field

from ...exact.syntax import Node, parse
from ...exact.tokens import PAD, checked_name
from ...runtime.budget import spend
from ...runtime.errors import BadInput

KEYWORD = re.compile(r"(assume|parameters?)\s+(?![\s='′’])")

_OPERATORS = tuple("+-*/^−–‐‑＋×·⋅∙∗÷")
_UNSEEN = re.compile("[\u200b\u2060-\u2063\ufeff]")
_STYLED = re.compile("[\U0001d400-\U0001d7cb\u210e]")
"""The italic and bold letters that a word processor's equations are pasted in."""
_SUBSCRIPT = re.compile(r"(?<=[^\W_])_\{(\w+(?:,\w+)*)\}")
_LINE_END = re.compile("\r\n|[\r\u2028\u2029\x85]")
# A comma separates statements only before another "=": in "w = 4,5" it is a fault to report.
_SEPARATOR = re.compile(r";|,(?=[^,;=()]*=)")


@dataclass
class FileStatement:
    """One equation, definition or assumption, with its continuation lines joined to it."""

    text: str
    starts: list[tuple[int, int, int]] = field(default_factory=list)
    """For each of its lines: the offset in ``text``, and the line and column in the file."""

    @property
    def line(self) -> int:
        return self.starts[0][1]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column of a character."""
        start, line, column = self.starts[bisect_right(self.starts, offset, key=lambda s: s[0]) - 1]
        return line, column + offset - start

    def error(self, message: str, offset: int = 0) -> BadInput:
        line, column = self.place(offset)
        return Node("", line=line, column=column).error(message)

    def name(self, written: str) -> str:
        """A name that this statement introduces."""
        try:
            return checked_name(written)
        except BadInput as error:
            raise self.error(str(error)) from None

    def tree(
        self, text: str, offset: int, functions: Collection[str], known: Container[str]
    ) -> Node:
        """The tree of ``text``, which stands at this offset."""
        if len(self.starts) == 1:
            line, column = self.place(offset)
            return parse(text, functions=functions, known=known, line=line, column=column)
        try:
            return self._placed(parse(text, functions=functions, known=known, column=offset + 1))
        except BadInput as error:
            written, _, message = str(error).removeprefix("column ").partition(": ")
            raise self.error(message, int(written) - 1) from None

    def _placed(self, node: Node) -> Node:
        spend()
        args = tuple(map(self._placed, node.args))
        return Node(node.op, args, node.value, *self.place(node.column - 1))


def statements(text: str) -> Iterator[FileStatement]:
    """Split at line ends and semicolons, and drop comments and closing punctuation.

    A line without ``=`` continues the one before if an operator or an open bracket joins them.

    >>> [s.text for s in statements("a = 1, b = 2;  # both\\nx' = a\\n  - b*x.")]
    ['a = 1', 'b = 2', "x' = a\\n- b*x"]
    """
    pieces: list[tuple[str, int, int]] = []
    depth = 0
    for piece in _pieces(text):
        words = piece[0]
        if pieces and not _continues(pieces[-1][0], words, depth):
            yield _joined(pieces)
            pieces, depth = [], 0
        pieces.append(piece)
        depth += words.count("(") - words.count(")")
    if pieces:
        yield _joined(pieces)


def _pieces(text: str) -> Iterator[tuple[str, int, int]]:
    if "\r" in text or not text.isascii():
        text = _UNSEEN.sub(PAD, _LINE_END.sub("\n", text))
        text = _STYLED.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    for number, line in enumerate(text.split("\n"), 1):
        spend()
        code = line.partition("#")[0]
        if "_{" in code:  # w_{1,2} is w_1_2, and every column stays where it was
            code = _SUBSCRIPT.sub(lambda match: f"_{match[1].replace(',', '_')}{PAD * 2}", code)
        if KEYWORD.match(code.lstrip()):
            parts = code.split(";")
        else:
            parts = _SEPARATOR.split(code) if "," in code or ";" in code else [code]
        column = 1
        for part in parts:
            if words := part.strip():
                yield words, number, column + len(part) - len(part.lstrip())
            column += len(part) + 1


def _continues(before: str, words: str, depth: int) -> bool:
    if "=" in words or KEYWORD.match(words):
        return False
    return depth > 0 or words.startswith(_OPERATORS) or before.endswith((*_OPERATORS, "=", "\\"))


def _joined(pieces: list[tuple[str, int, int]]) -> FileStatement:
    starts, offset = [], 0
    for words, line, column in pieces:
        starts.append((offset, line, column))
        offset += len(words) + 1
    # A line end stays, unless a backslash escapes it: no product runs across one.
    before = [x[:-1] + PAD * 2 if x.endswith("\\") else x + "\n" for x, _, _ in pieces[:-1]]
    last = pieces[-1][0]
    if last.endswith((",", ".")) and not last.endswith(".."):
        last = last[:-1]
    return FileStatement("".join([*before, last]).rstrip(), starts)
