"""The text of an equation file as statements, each of which knows where it stands."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ..exact.syntax import Node, parse
from ..runtime.errors import BadInput

KEYWORD = re.compile(r"(assume|parameters?)\s+(?![\s='′’])")

_OPERATORS = tuple("+-*/^−–×·⋅")
_UNSEEN = re.compile("[\u200b\u2060\ufeff]")
_SUBSCRIPT = re.compile(r"(?<=[^\W_])_\{(\w+(?:,\w+)*)\}")
_LINE_END = re.compile("\r\n|[\r\u2028\u2029\x85]")
# A comma separates statements only before another "=": in "w = 4,5" it is a fault to report.
_SEPARATOR = re.compile(r";|,(?=[^,;=()]*=)")


@dataclass
class Statement:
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

    def pieces(self) -> Iterator[tuple[str, int]]:
        """The text of each of its lines, and the offset at which that ends."""
        ends = [start - 1 for start, _, _ in self.starts[1:]] + [len(self.text)]
        for (start, _, _), end in zip(self.starts, ends, strict=True):
            yield self.text[start:end], end

    def error(self, message: str, offset: int = 0) -> BadInput:
        line, column = self.place(offset)
        return Node("", line=line, column=column).error(message)

    def tree(self, text: str, offset: int, functions: Collection[str]) -> Node:
        """The tree of ``text``, which stands at this offset."""
        if len(self.starts) == 1:
            return parse(text, functions=functions, line=self.line, column=self.place(offset)[1])
        try:
            return self._placed(parse(text, functions=functions, column=offset + 1))
        except BadInput as error:
            column, _, message = str(error).removeprefix("column ").partition(": ")
            raise self.error(message, int(column) - 1) from None

    def _placed(self, node: Node) -> Node:
        args = tuple(map(self._placed, node.args))
        return Node(node.op, args, node.value, *self.place(node.column - 1))


def statements(text: str) -> Iterator[Statement]:
    """Split at line ends and semicolons, and drop comments and closing punctuation.

    A line without ``=`` continues the one before if an operator or an open bracket joins them.

    >>> [s.text for s in statements("a = 1, b = 2;  # both\\nx' = a\\n  - b*x.")]
    ['a = 1', 'b = 2', "x' = a - b*x"]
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
        text = _UNSEEN.sub(" ", _LINE_END.sub("\n", text))
    for number, line in enumerate(text.split("\n"), 1):
        code = line.partition("#")[0]
        if "_{" in code:  # w_{1,2} is w_1_2, and every column stays where it was
            code = _SUBSCRIPT.sub(lambda match: f"_{match[1].replace(',', '_')}  ", code)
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


def _joined(pieces: list[tuple[str, int, int]]) -> Statement:
    starts, offset = [], 0
    for words, line, column in pieces:
        starts.append((offset, line, column))
        offset += len(words) + 1
    before = [words[:-1] + " " if words.endswith("\\") else words for words, _, _ in pieces[:-1]]
    last = pieces[-1][0]
    if last.endswith((",", ".")) and not last.endswith(".."):
        last = last[:-1]
    return Statement(" ".join([*before, last]).rstrip(), starts)
