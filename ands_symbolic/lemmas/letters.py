"""An undeclared letter means "for all". A letter that may mean something else is refused."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from ..logic.terms import BOOL, INT, REAL, Term, sorts, symbols
from ..logic.vocabulary import LETTERS
from .meaning import Interpreter
from .phrases import Phrase
from .words import Unreadable, plain

_GREEK = {plain(chr(code)) for code in range(ord("α"), ord("ω") + 1)} | {"eps"}
_MARKS = re.compile(r"(_.*|[\d']*)$")
"""What may follow a letter: an index or primes."""
_NUMBERS = {"pi": "the number pi is not known here", "e": "for Euler's number write exp(1)"}
_OF_NETWORKS = {"n": "the number of visible units", "tau": "the time constant"}


def statement_of(lemma: Phrase, reader: Interpreter) -> Term:
    """The lemma for all values of its undeclared letters."""
    _refuse_doubtful(undeclared := reader.undeclared(lemma, {}), lemma)
    term = reader.closed(lemma, {}, undeclared)
    _refuse_constants(lemma, term)
    return term


def _refuse_doubtful(undeclared: Sequence[Phrase], lemma: Phrase) -> None:
    bound = {part.text for part in lemma.walk() if part.head == "letter"}
    for letter in undeclared:
        name, stem = letter.text, _MARKS.sub("", letter.text)
        if name in bound:
            problem = (
                f"{name} is introduced for another part of this lemma only; "
                f"begin with 'Let {name} be ...', or use another letter"
            )
        elif name in _NUMBERS:
            problem = f"{_NUMBERS[name]}; for a letter, begin with 'Let {name} be ...'"
        elif stem[1:] and stem.lower() not in _GREEK and stem not in LETTERS:
            problem = (
                f"{name[:40]} is not defined; write * for a product, "
                f"or begin with 'Let {name[:40]} be ...'"
            )
        else:
            continue
        raise Unreadable(letter.at, problem)


def _refuse_constants(phrase: Phrase, term: Term) -> None:
    """The n of "Let n = 1" is a new letter, which says nothing of the networks beside it."""
    if set(sorts(term)) <= {BOOL, INT, REAL} and ("n", ()) not in symbols(term):
        return
    for part in phrase.walk():
        if part.head == "letter" and part.text in _OF_NETWORKS:
            problem = (
                f"{part.text} is {_OF_NETWORKS[part.text]} already; "
                f"write 'Suppose {part.text} = ...', or use another letter"
            )
            raise Unreadable(part.at, problem)


def refuse_models(undeclared: Sequence[Phrase], models: Collection[str]) -> None:
    for letter in undeclared:
        if letter.text in map(plain, models):
            raise Unreadable(
                letter.at,
                f"a lemma cannot speak of the model {letter.text}; put that in a claim block, "
                f"or for all representations begin with 'Let {letter.text} be a representation'",
            )
