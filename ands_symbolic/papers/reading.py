"""A claim file, with its models and claims read before anything is computed. No text is run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..claims.reading import ParsedClaim, read
from ..exact.tokens import checked_name
from ..formats.disk import FilePath, naming, read_text
from ..formats.files import loads
from ..formats.matrices import AnyModel
from ..lemmas.passages import BLOCKS, Passage
from ..runtime.budget import spend
from ..runtime.errors import BadInput
from .markdown import FencedBlock, fenced_blocks

MODEL, CLAIMS = "ands", "claim"
MAX_BLOCKS = MAX_CLAIMS = 2000
"""In one file; a long paper has a tenth of that."""

_BEFORE_COMMENT = re.compile(r'(?:[^#"]++|"[^"]*+"?)*+')
_COUNT_SIGN = re.compile(r"#(?:[({]|\w++\()")
"""As in #equilibria(mu), with which a claim would be lost as a comment."""
_BLOCK_NAME = re.compile(r"[\w.' -]{0,100}")
"""Of a block of claims. With any other sign, it is more likely a claim on the fence's line."""


@dataclass(frozen=True)
class WrittenClaim:
    claim: ParsedClaim
    line: int
    block: FencedBlock


@dataclass(frozen=True)
class Paper:
    source: str
    """The file's name, for messages."""
    text: str
    blocks: tuple[FencedBlock, ...]
    models: Mapping[str, AnyModel]
    claims: tuple[WrittenClaim, ...]

    @property
    def passages(self) -> list[Passage]:
        """Its lemmas, definitions and proofs. Each is read when those before it are checked."""
        blocks = (block for block in self.blocks if block.kind in BLOCKS)
        return [Passage(block.kind, block.name, block.text, block.line + 1) for block in blocks]


def load_paper(path: FilePath) -> Paper:
    return read_paper(read_text(path), str(path))


def read_paper(text: str, source: str = "the text") -> Paper:
    r"""The models and claims in Markdown, or ``BadInput`` with the line and column of a fault.

    >>> read_paper("```claim\n1 < 2\n3 +* 4\n```", "note.md")
    Traceback (most recent call last):
    ands_symbolic.runtime.errors.BadInput: note.md: line 3, column 4: ...
    """
    with naming(source):
        blocks = fenced_blocks(text, {MODEL, CLAIMS, *BLOCKS})
        if len(blocks) > MAX_BLOCKS:
            raise blocks[MAX_BLOCKS].error(f"the limit is {MAX_BLOCKS:,} blocks; split the file")
        if all(block.kind == MODEL for block in blocks):
            raise BadInput(
                "there is no claim in this file; put each on a line of its own, "
                "between a line ```claim and a line ```"
            )
        models: dict[str, AnyModel] = {}
        for block in blocks:
            if block.kind == MODEL:
                models[_model_name(block, models)] = _model(block)
        claims = []
        for block in blocks:
            for claim in _claims(block, models) if block.kind == CLAIMS else ():
                claims.append(claim)
                if len(claims) > MAX_CLAIMS:
                    raise block.error(f"the limit is {MAX_CLAIMS:,} claims; split the file")
    return Paper(source, text, tuple(blocks), models, tuple(claims))


def _model_name(block: FencedBlock, models: Mapping[str, AnyModel]) -> str:
    if not block.name:
        raise block.error("this model needs a name for claims to call it by, as in ```ands mu")
    try:
        name = checked_name(block.name)
    except BadInput as error:
        raise block.error(str(error)) from None
    if name in models:
        raise block.error(f"there is a model {name} already; give this one another name")
    return name


def _model(block: FencedBlock) -> AnyModel:
    try:
        return loads(block.text)
    except BadInput:
        pass
    try:  # once more, in its place, so that the message has the file's own line numbers
        return loads("\n" * block.line + block.text)
    except BadInput as error:
        if str(error).startswith("line "):
            raise
        raise block.error(f"in this model: {error}") from None


def _claims(block: FencedBlock, models: Mapping[str, AnyModel]) -> Iterator[WrittenClaim]:
    """One a line. A claim goes on while a bracket is open, and # starts a comment."""
    if not _BLOCK_NAME.fullmatch(block.name):
        raise block.error("only a name may follow ```claim; start the claims on the next line")
    pending: list[str] = []
    depth, is_empty = 0, True
    for number, line in enumerate(block.lines, block.line + 1):
        spend()
        code = next(_BEFORE_COMMENT.finditer(line))[0].rstrip()
        if _COUNT_SIGN.match(line, len(line) - len(line[len(code) :].lstrip())):
            raise BadInput(
                f"line {number}, column {line.index('#', len(code)) + 1}: # starts a comment; "
                "write count(...) to count, or put a space after the #"
            )
        if not pending and not code.strip():
            continue
        pending.append(code)
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth <= 0 or number == block.line + len(block.lines):
            first = number + 1 - len(pending)
            yield WrittenClaim(read("\n".join(pending), models, line=first), first, block)
            pending, depth, is_empty = [], 0, False
    if is_empty:
        raise block.error("this block has no claim in it; write one, or remove the block")
