"""The words of users' text: names, numbers and signs, and their one spelling."""

from __future__ import annotations

import re
import unicodedata
from itertools import chain

from gmpy2 import mpq, mpz

from ..runtime.errors import BadInput, quoted
from .limits import MAX_DIGITS, MAX_EXPONENT
from .pacing import paced

FUNCTIONS = frozenset({"sqrt", "tanh", "sigmoid", "atanh", "exp", "log", "root", "det"})
"""The functions of exact numbers. ``root(k, c_d, ..., c_0)`` is a polynomial's k-th real root,
and ``det(a11, a12, ..., akk)`` a determinant."""
SMOOTH_FUNCTIONS = frozenset({"sin", "cos", "tan", "softplus", "silu", "gelu", "gelu_tanh"})
"""Those that only the field of a smooth system may call; see ``model.functions``. Such a word is
a function only before a bracket, so a stored parameter of that name stays one."""
_SYNONYMS = {"ln": "log", "logistic": "sigmoid", "arctanh": "atanh", "artanh": "atanh", "π": "pi"}
NOT_NUMBERS = frozenset({"nan", "inf", "infinity", "oo", "zoo"})
PAD = "\u200a"
"""White space that parts nothing. It fills the place of removed text, so that columns stay."""
_SIGNS = str.maketrans("−–‐‑＋×·⋅∙∗÷⁄∕（）", "----+*****///()")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
RAISED = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SUBSCRIPTS = "₀-₉ₐ-ₜᵢ-ᵪⱼ"
_LETTER = rf"[^\W{_SUPERSCRIPTS}{_SUBSCRIPTS}¼-¾⅐-⅞]"
NAME = rf"(?![\d_]){_LETTER}+[{_SUBSCRIPTS}]*"
"""A regular expression for a name, which a subscript ends. See ``plain_name`` for its spelling."""
TOKEN = re.compile(
    rf"(?P<number>{_NUMBER})|(?P<name>{NAME})|(?P<raised>⁻?[{_SUPERSCRIPTS[:-1]}]+)"
    r"|(?P<sign>\*\*|\S)"
)
_NEXT_NAME = re.compile(rf"(?:[^\w.]++|{_NUMBER})*+(?:({NAME})|.|\Z)", re.DOTALL)
_LONG = 100_000
"""About as many characters as are searched for names in a hundredth of a second."""
_PIECE = re.compile(rf".{{1,{_LONG}}}[^*( ]*", re.DOTALL)
"""That much text, and the rest of its last token."""


def plain_name(name: str) -> str:
    """The one spelling of a name: ``x₁`` is ``x1``, and a pasted italic ``𝑥`` is ``x``."""
    name = unicodedata.normalize("NFKC", name)
    return _SYNONYMS.get(name, name)


def plain_signs(text: str) -> str:
    """The text with pasted signs such as − and × as they are typed. Every column stays."""
    return text if text.isascii() else text.translate(_SIGNS)


def checked_name(name: object) -> str:
    """A name for a state or a parameter that reads back as itself."""
    if isinstance(name, str) and re.fullmatch(NAME, name):
        plain = plain_name(name)
        reserved = plain in FUNCTIONS or plain == "pi" or plain.lower() in NOT_NUMBERS
        if re.fullmatch(NAME, plain) and not reserved:
            return plain
    raise BadInput(
        f"{quoted(name)} cannot be a name: use a letter, then letters, digits or _, "
        "and not the name of a function or constant"
    )


def names_in(text: str) -> list[str]:
    """The names and functions in some text, once each, without parsing it.

    >>> names_in("2x₁ − 1e−3 tanh(x1 + w)")
    ['x1', 'tanh', 'w']
    """
    is_plain, text = text.isascii(), plain_signs(text)
    if len(text) < _LONG:
        found = dict.fromkeys(_NEXT_NAME.findall(text))
    else:
        pieces = paced(_PIECE.findall(text), cost=_LONG)
        found = dict.fromkeys(chain.from_iterable(map(_NEXT_NAME.findall, pieces)))
    del found[""]  # the end of the text always matches
    if is_plain and _SYNONYMS.keys().isdisjoint(found):
        return list(found)
    return list(dict.fromkeys(map(plain_name, found)))


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets. A trailing comma is dropped."""
    pieces: list[list[str]] = [[]]
    depth = 0
    for piece in re.split(r"([(),])", text):
        depth += (piece == "(") - (piece == ")")
        if piece == "," and not depth:
            pieces.append([])
        else:
            pieces[-1].append(piece)
    items = ["".join(piece).strip() for piece in pieces]
    return items[:-1] if len(items) > 1 and not items[-1] else items


def decimal(text: str) -> mpq:
    """The exact value of an unsigned decimal such as ``1.5e-3``."""
    if len(text) > MAX_DIGITS:
        raise BadInput(f"a number has more than {MAX_DIGITS:,} digits, which is the limit")
    if text.isdigit():
        return mpq(mpz(text, 10))
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    shift = mpz(exponent) if exponent else 0
    if abs(shift) > MAX_EXPONENT:
        raise BadInput(f"the exponent of {text:.30} is past the limit of {MAX_EXPONENT:,}")
    shift -= len(fraction)
    digits = mpz(whole + fraction)
    return mpq(digits * mpz(10) ** shift) if shift >= 0 else mpq(digits, mpz(10) ** -shift)
