"""Markdown to its fenced blocks, by CommonMark's rules. No block may get lost in silence."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..runtime.budget import spend
from ..runtime.errors import BadInput, quoted

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
"""Of a file. A long paper has a tenth of either."""

_ALIKE = 0.75
"""difflib's ratio from which a word is taken for a slip: `cliam` has 0.8 with `claim`."""
_ORDINARY = frozenset({"prolog", "proto", "clean", "cmake", "asm"})
"""Languages whose names are that much like one of ours."""
_MEANT = {"conjecture": "claim", "thm": "theorem", "lem": "lemma", "prop": "proposition"} | {
    "cor": "corollary", "def": "definition", "defn": "definition",
}  # fmt: skip
"""Words that a mathematician may write for ours."""
_FENCE = re.compile(
    r"(?:[\s>]|[-*+]\s|\d{1,9}[.)]\s)*+"
    r"(?P<marks>[`~'\"´‘’“”｀]++)(?P<gap>[\s{.]*+)(?P<word>[^\W\d_]++)(?P<rest>.*)"
)
"""A line that looks like the start of a block, in a list or a quotation too."""
_LATE_FENCE = re.compile(r"(?<![`~])(?P<marks>```+|~~~+) ?(?P<word>\w++)(?: [\w-]++)?\s*+$")
"""The same at the end of a line of prose."""
_NAME = re.compile(r"(?:\s++[\w-]++)?[\s}]*+")
_CLAIM_LIKE = re.compile(r"\s*+(?:not )?(?:forall|exists|count|equivalent|minimal|member)\(")
"""How the commonest claims start, to notice those in a block that has no word."""


@dataclass(frozen=True)
class FencedBlock:
    kind: str
    name: str
    line: int
    column: int
    """Those of its opening fence, from 1."""
    lines: tuple[str, ...]
    """Its content, with spaces for the indents and marks around it, so that columns stay."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def error(self, message: str) -> BadInput:
        return BadInput(f"line {self.line}, column {self.column}: {message}")


@cache
def parser() -> MarkdownIt:
    """CommonMark with tables and $mathematics$. HTML is not recognised, so it stays text."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )


def fenced_blocks(text: str, kinds: Collection[str]) -> list[FencedBlock]:
    r"""The blocks whose fence has one of these words. What only resembles one is refused.

    >>> fenced_blocks("> ```claim easy\n> 1 < 2\n> ```", ["claim"])
    [FencedBlock(kind='claim', name='easy', line=1, column=3, lines=('  1 < 2',))]
    """
    lines = re.split(r"\r\n?|\n", text.replace("\0", "\ufffd"))
    if len(text) > MAX_CHARACTERS or len(lines) > MAX_LINES:
        limits = f"{MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines"
        raise BadInput(f"this is past the limit of {limits}; split the file")
    tokens: list[Token] = []
    parser().block.parse("\n".join(lines), parser(), {}, tokens)
    blocks, settled = [], set[int]()
    for token in tokens:
        spend()
        if token.type != "fence" or token.map is None:
            continue
        start, end = token.map
        content = token.content.removesuffix("\n").split("\n") if token.content else []
        if end - start != len(content) + 2:
            raise _fault(lines, start, f"this block is never closed; end it with {token.markup}")
        settled.add(start)
        if block := _block(token, lines, start, content, kinds):
            blocks.append(block)
        elif len(token.markup) > len("```") and token.info.strip() in ("markdown", "md", "text"):
            settled.update(range(start, end))  # it quotes a claim file, on purpose
    for k, line in enumerate(lines):
        spend()
        if k not in settled and (word := _intended_fence(line, kinds)):
            raise _fault(
                lines,
                k,
                f"this looks like the start of a block `{word}`, but Markdown does not read it as "
                f"one; close any block above it, and write ```{word} on a line of its own, "
                "with three backticks and no indent",
            )
    return blocks


def _block(
    token: Token, lines: Sequence[str], start: int, content: Sequence[str], kinds: Collection[str]
) -> FencedBlock | None:
    """The block of a fence that has one of our words, or None for ordinary code."""
    word, name = [*token.info.split(maxsplit=1), "", ""][:2]
    if word.lower() in kinds:
        # Each line of content is the end of its line in the file.
        written = zip(content, lines[start + 1 :], strict=False)
        padded = tuple(line.lstrip(" ").rjust(len(whole)) for line, whole in written)
        column = lines[start].index(token.markup) + 1
        return FencedBlock(word.lower(), name.strip(), start + 1, column, padded)
    words = re.findall(r"[^\W\d_]+", token.info[:100])
    if words and (meant := _resembled(words[0], kinds) or _resembled("".join(words[:2]), kinds)):
        written_kind = quoted(token.info.strip(), 40)
        raise _fault(lines, start, f"{written_kind} is no kind of block; write ```{meant}")
    first = content[0].split() if content else []
    if 0 < len(first) <= 2 and (meant := _resembled(word + first[0], kinds)):
        raise _fault(lines, start, f"write the word on the line of the fence: ```{meant}")
    if not word and any(map(_CLAIM_LIKE.match, content)):
        advice = "write ```claim to check them, or ```text to show them only"
        raise _fault(lines, start, f"this block seems to hold claims; {advice}")
    return None


def _resembled(word: str, kinds: Collection[str]) -> str | None:
    word = word.lower()[:40]
    if word in _ORDINARY:
        return None
    word = _MEANT.get(word, word)
    starts = [kind for kind in sorted(kinds) if word.startswith(kind)]
    return next(iter(starts or difflib.get_close_matches(word, kinds, 1, _ALIKE)), None)


def _intended_fence(line: str, kinds: Collection[str]) -> str | None:
    """The kind of block that a line which opens none was probably meant to open."""
    if found := _FENCE.fullmatch(line):
        marks, rest = found["marks"], found["rest"]
        # A line of prose may start with a `word` in code or in quotation marks.
        is_long = len(marks) >= len("```") and marks[0] in "`~"
        if is_long or ((len(marks) > 1 or marks == "`") and _NAME.fullmatch(rest)):
            return _resembled(found["word"], kinds)
    if found := _LATE_FENCE.search(line):
        return _resembled(found["word"], kinds)
    return None


def _fault(lines: Sequence[str], index: int, message: str) -> BadInput:
    mark = re.search(r"[`~'\"´‘’“”｀]", lines[index])
    return BadInput(f"line {index + 1}, column {mark.start() + 1 if mark else 1}: {message}")
