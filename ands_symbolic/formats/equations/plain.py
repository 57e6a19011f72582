"""Sums with rationals and square roots, as programs write them, split into terms without a tree.

This is a second grammar for a part of the first, kept because it reads a large network about eight
times faster. It must accept nothing that the parser refuses, or reads in another way.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...exact.pacing import paced

_NUMBER = r"[0-9]{1,999}(?:/[1-9][0-9]{0,999}|\.[0-9]{1,999}(?:e-?[0-9]{1,3})?)?"
_ROOT = r"sqrt\([0-9]{1,9}\)"
_MULTIPLE = rf"(?:(?:{_NUMBER}\*|\(-?{_NUMBER}\)\*)?{_ROOT}|{_NUMBER})"
_FACTOR = rf"{_MULTIPLE}|\(-?{_MULTIPLE}(?: [-+] {_MULTIPLE})++\)"
"""A rational, a multiple of a square root, or a sum of those in brackets."""
_ARGUMENT = r"(?:[^()]++|\((?:[^()]++|\([0-9]++\))++\))++"
# In 10-3 and 5.10-3 the parser suspects a lost exponent, so no term here ends in 10 before a -.
_TERM = re.compile(
    rf" ?([-+]) ?(?:(?:({_FACTOR})\*)?(?:(?!sqrt\()([a-z]+)\(({_ARGUMENT})\)|([A-Za-z]\w*+)(?!\())"
    rf"|(?!(?:[1-9]\.)?10 ?-[0-9])({_MULTIPLE}))"
    r"|(.+)",
    re.ASCII | re.DOTALL,
)
_LONG = 100_000
"""Characters whose terms take some milliseconds to read."""
_COST_OF_A_TERM = 20
"""Reading a term takes about as long as looking at this many entries of a matrix."""


def plain_terms(text: str) -> Iterable[tuple[str, ...]]:
    """Each term as its sign, factor, function, argument, name and number, any of them empty.

    A seventh item that is not empty is the rest of a text that is no plain sum.

    >>> [" ".join(filter(None, term)) for term in plain_terms("1/2*tanh(x + 1) - y + 2y")]
    ['+ 1/2 tanh x + 1', '- y', '+ 2', 'y']
    """
    text = text.strip()
    text = text if text.startswith("-") else "+" + text
    if len(text) < _LONG:
        return _TERM.findall(text)
    return paced((term.groups("") for term in _TERM.finditer(text)), _COST_OF_A_TERM)
