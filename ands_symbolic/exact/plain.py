"""Numbers as programs write them, read without the parser and many times faster.

Nothing here may accept what the parser refuses, or read it in another way.
"""

from __future__ import annotations

import functools
import re

from gmpy2 import mpq

from .functions import power
from .real import ONE, UNIT, Monomial, Polynomial, Real, Scalar, from_polynomial, parts

_DIGITS = "[0-9]{1,9999}+"
_UNSIGNED = rf"{_DIGITS}(?:/(?!0){_DIGITS}|\.{_DIGITS}(?:e-?[0-9]{{1,3}}+)?+)?+"
_RATIONAL = re.compile(f"-?{_UNSIGNED}")
"""Text that GMP reads as the parser would."""
_RATIONALS = re.compile(f"(?:{_RATIONAL.pattern},)*+")
_ROOT = r"sqrt\([1-9][0-9]{0,8}\)|[1-9][0-9]{0,8}(?:\^|\*\*)\([1-9]/[1-9]\)"
# The parser suspects a lost exponent in 10-3, so a minus after a digit needs its spaces.
_TERM = re.compile(
    rf"(^-?|(?<=.)(?: [-+] |\+|(?<=\))-))"
    rf"(?:(?:({_UNSIGNED})\*|\((-?{_UNSIGNED})\)\*)?({_ROOT})(?:/([1-9][0-9]{{0,999}}+))?"
    rf"|({_UNSIGNED}))"
    r"|(.+)",
    re.DOTALL,
)
"""A sign, and then c*root/d, (c)*root/d or c; or else the rest of a text that is no such sum."""
_MULTIPLE = re.compile(rf"(\()?(-?{_UNSIGNED})(?(1)\))\*({_ROOT})")
"""The commonest sum of all: one term, with its factor."""
_LONGEST_SUM = 10_000
"""Characters. In so few, no sum comes near a limit of the parser."""


def are_rationals(texts: list[str]) -> bool:
    """Whether ``mpq`` reads each of them."""
    joined = ",".join(texts) + ","
    return joined.count(",") == len(texts) and _RATIONALS.fullmatch(joined) is not None


def plain_number(text: str) -> Scalar | None:
    """The value of a rational, or of a sum of multiples of roots; None for any other text.

    >>> from .writing import text
    >>> text(plain_number("1/2 - 3*sqrt(8)/4")), plain_number("2sqrt(2)")
    ('1/2 - 3/2*sqrt(2)', None)
    """
    if "(" not in text:
        return mpq(text) if _RATIONAL.fullmatch(text) else None
    if len(text) > _LONGEST_SUM:
        return None
    if multiple := _MULTIPLE.fullmatch(text):
        _, factor, root = multiple.groups()
        (monomial, c), scale = _root(root), mpq(factor)
        if monomial and scale:
            return Real({monomial: scale if c is ONE else scale * c}, UNIT)
    value: Polynomial = {}
    for sign, factor, bracketed, root, divisor, number, other in _TERM.findall(text):
        if other:
            return None
        monomial, c = _root(root)
        if written := factor or bracketed or number:
            c = mpq(written) if c is ONE else mpq(written) * c
        if divisor:
            c /= mpq(divisor)
        if "-" in sign:
            c = -c
        if monomial in value:
            c += value.pop(monomial)
        if c:
            value[monomial] = c
    return from_polynomial(value)


@functools.lru_cache(maxsize=4096)
def _root(text: str) -> tuple[Monomial, mpq]:
    """The one term of a text that ``_ROOT`` matches; 1 for an empty text."""
    base, *exponent = map(int, re.findall("[0-9]+", text) or [1])
    [(monomial, c)] = parts(power(mpq(base), mpq(*exponent or (1, 2))))[0].items()
    return monomial, ONE if c == 1 else c
