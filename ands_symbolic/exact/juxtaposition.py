"""When two things side by side are one product, and when a number is what it seems.

``2x``, ``w tanh(x)`` and ``2(x - 1)`` are products. But a unit, a remark or an equation's number
also stands beside a formula, and a pasted number may have lost its layout. Each function here gives
the second reading of some text, with the fix, or None if the text has only one.

A name is *free* unless it is a function, or the file around it introduces it.
"""

from __future__ import annotations

import re
from collections.abc import Container
from typing import NamedTuple

from .spelling import as_latin, is_function, is_unit, is_word


class Factor(NamedTuple):
    """One of the things that stand side by side."""

    kind: str
    """``"number"``, ``"name"``, ``"call"`` or ``"bracket"``, without regard to any power."""
    text: str
    """As it is written, without any power. A name is in its plain spelling."""
    gap: str
    """The white space before it."""
    free: bool = False
    """Whether it has no name but free ones."""
    has_caret: bool = False
    """Whether ``^`` or ``**`` and an exponent follow."""


_NUMBER = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)"
_POWER = r"\s*(?:\^|\*\*|[⁰¹²³⁴-⁹⁻])"
_PASTED_NUMBER = re.compile(
    rf"(?P<power>{_NUMBER}\s*[×·⋅∙]\s*10(?:\s*[-−–+]\s*[0-9]+|[1-9][0-9]?(?![0-9.]))"
    rf"|{_NUMBER}\s*[*∗]\s*10\s?[-−–][0-9]+|10\s?[−–][0-9]+"
    rf"|[0-9]++\.10{_POWER}|[1-9]\.10(?:-[0-9]++(?![\w.*/(^])|[−–][0-9]+))"
    r"|(?P<bare_power>10-[0-9]++(?![\w.*/(^]))"
    rf"|(?P<point>[0-9]++\s*[·⋅∙]\s*+(?!10{_POWER})[0-9]+)"
    rf"|(?P<range>{_NUMBER}–{_NUMBER}(?!\w))"
)
_FORTRAN_POWER = re.compile(r"[dDQ][-+][0-9]")
_BROKEN_POWER = re.compile(r"[dDeE](?:\s*[-+][0-9]|[-+]\s*[0-9])|e\s*[-+]\s*[0-9]|[eE][0-9]+\b")
_INVERSE = r"(?:\^?-1|\^\(-1\)|⁻¹)"
_QUANTITY = re.compile(
    rf"\s*[-+]?{_NUMBER}(?:[eE][-+]?[0-9]+)?(s|\s+(?:[sVAFSΩMhm]|m\ss|[sh]{_INVERSE}|/[sh]))\s*"
)
_LABEL = re.compile(r"\(\s*\w+(?:[-.]\w+)*\s*\)")
_DASHED_LABEL = re.compile(r"-\s*(\((?:[0-9]{1,3}|[1-9][0-9]?\.[0-9]{1,2})[a-z]?\))\s*$")
_COLUMN_GAP = re.compile(r"\s\s|[\t\u2001\u2003\u3000]")
_AS_POWER = "write a power of ten as in 1.5e-3 or 1.5*10^-3"


def of_number(text: str, start: int, *, leads: bool) -> str | None:
    """For the number at ``start`` in text as it was pasted. It ``leads`` if it begins a term.

    >>> of_number("0·5", 0, leads=True)
    '0·5 may be a decimal; write it with a point, or a product with *'
    """
    if (match := _PASTED_NUMBER.match(text, start)) is None:
        return None
    shown = f"{match[0]:.30}"
    match match.lastgroup:
        case "point":
            return f"{shown} may be a decimal; write it with a point, or a product with *"
        case "range":
            return f"{shown} may be a range; give one value, or put spaces around a minus"
        case "bare_power" if not leads:
            return None
    return f"{shown} may have lost a raised exponent; {_AS_POWER}, and otherwise use * and spaces"


def of_pair(left: Factor, right: Factor, rest: str, *, is_first: bool) -> str | None:
    """For two factors side by side, of which the left one may be the first in its term.

    ``rest`` is the start of the text from the right one on.
    """
    product = f"for a product, write {_short(left)}*{_short(right)}"
    if "\n" in right.gap:
        return f"no operator joins this line to the one before; add + or -, or {product}"
    if left.has_caret and not right.gap:
        return "the exponent may or may not end here; put it in brackets, or add *"
    if left.kind == "name" and left.free:
        if is_function(left.text):
            return f"unknown function {left.text}, or one without its brackets; {product}"
        if is_word(left.text) and not (is_first and (right.kind == "call" or not right.free)):
            return f"{left.text:.40} may be a word and not a factor; remove it, or {product}"
        if left.text in ("x", "X") and left.gap and not is_first:
            return f"{left.text} may be a multiplication sign; write * for that, or {product}"
    if right.kind == "name" and left.kind == "number" and _continues_number(left, right, rest):
        return f"{right.text:.20} may be a part of the number before it; {_AS_POWER}; or {product}"
    if right.kind == "name" and right.free:
        is_apart = left.kind != "name" and bool(_COLUMN_GAP.search(right.gap))
        is_apart |= left.kind == "call" and not left.free and bool(right.gap)
        is_glued = left.kind == "number" and not right.gap
        is_joined = is_glued or (left.kind == "number" and rest.startswith(f"{right.text}*"))
        if is_apart or (is_unit(right.text) if is_joined else is_word(right.text)):
            return f"{right.text:.40} may be a unit, a label or a remark; remove it, or {product}"
    return None


def of_whole(text: str, known: Container[str]) -> tuple[str, int] | None:
    """For a whole expression, which may be a quantity such as 10 s or 5 s^-1; with its place."""
    if (match := _QUANTITY.fullmatch(text)) is None:
        return None
    unit = match[1].strip()
    if unit.lstrip("/")[0] in known:
        return None
    fix = "for a quotient, remove the space" if unit[0] == "/" else "for a product, put * before it"
    return f"{unit} may be a unit; remove it, or {fix}", match.end(1) - len(unit)


def of_last_term(text: str) -> str | None:
    """For a whole sum. Some books join an equation to its number with a dash: x + y - (1)."""
    if (match := _DASHED_LABEL.search(text[-20:])) is None:
        return None
    return f"{match[1]} looks like the number of the equation; remove it, or its brackets"


def of_bracket(
    left: Factor, bracket: Factor, *, has_names: bool, is_sum: bool, is_last: bool
) -> str | None:
    """For a bracket that follows another factor, and may be the last in its term.

    A bare number in it may be that of the equation, or further digits as in 0.5(3). At the end of
    a term it must also differ from a label such as (A1), and from a unit or a remark.
    """
    is_label = bool(_LABEL.fullmatch(bracket.text))
    if not has_names:
        among_brackets = left.kind == "bracket" and left.free and not bracket.gap
        doubtful = (is_label and not among_brackets) or (is_last and bool(bracket.gap))
    elif not is_last:
        doubtful = False
    elif not bracket.gap:
        doubtful = is_label and bracket.free and not is_sum
    elif is_sum:
        doubtful = is_label and (bracket.free or bool(_COLUMN_GAP.search(bracket.gap)))
    else:
        doubtful = is_label or bracket.free
    if not doubtful:
        return None
    return (
        f"{bracket.text:.40} looks like the number of the equation, a unit or a remark; "
        "remove it, or put * before it if it is a factor"
    )


def _continues_number(number: Factor, name: Factor, rest: str) -> bool:
    """As in 1.5D-3 and 1d0 (Fortran), 1.5 e-3, 1.5x10^-3, 0.5f and 0x1F (C), and 2j."""
    name, rest = name._replace(text=as_latin(name.text)), as_latin(rest)
    if not name.gap and _FORTRAN_POWER.match(rest):
        return True
    if re.fullmatch(r"[xX]10[0-9]*", name.text):
        return name.free or bool(re.match(r"[xX]10\s*(?:(?:\^|\*\*)\s*\(?-|⁻)", rest))
    if not name.free:
        return False
    suffixes = r"[dD][0-9]+|[ij]" + "|f" * ("." in number.text) + r"|x\w+" * (number.text == "0")
    return bool(_BROKEN_POWER.match(rest) or (not name.gap and re.fullmatch(suffixes, name.text)))


def _short(factor: Factor) -> str:
    return factor.text if len(factor.text) <= 20 and not factor.has_caret else "(...)"
