"""An undeclared letter means "for all". Where its author may mean something else, it is refused."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from ..logic.vocabulary import LETTERS
from .phrases import Phrase
from .words import Unreadable, plain

_GREEK = {plain(chr(code)) for code in range(ord("α"), ord("ω") + 1)} | {"eps"}
_MARKS = re.compile(r"(_.*|[\d']*)$")
"""What may follow a letter: an index or primes."""


def refuse_doubtful(undeclared: Sequence[Phrase], lemma: Phrase) -> None:
    bound = {part.text for part in lemma.walk() if part.head == "letter"}
    for letter in undeclared:
        name, stem = letter.text, _MARKS.sub("", letter.text)
        if name in bound:
            problem = (
                f"{name} is introduced for another part of this lemma only; "
                f"begin with 'Let {name} be ...', or use another letter"
            )
        elif name == "pi":
            problem = "the number pi is not known here; for a letter, begin with 'Let pi be ...'"
        elif stem[1:] and stem.lower() not in _GREEK and stem not in LETTERS:
            problem = (
                f"{name[:40]} is not defined; write * for a product, "
                f"or begin with 'Let {name[:40]} be ...'"
            )
        else:
            continue
        raise Unreadable(letter.at, problem)


def refuse_models(undeclared: Sequence[Phrase], models: Collection[str]) -> None:
    for letter in undeclared:
        if letter.text in models:
            raise Unreadable(
                letter.at,
                f"a lemma cannot speak of the model {letter.text}; put that in a claim block, "
                f"or for all representations begin with 'Let {letter.text} be a representation'",
            )
