"""Readers of the options that many calls share."""

from __future__ import annotations

from numbers import Integral

from .errors import BadInput, quoted

MOST_DIGITS = 10_000
"""Of a point that is found by Newton's method, each of whose steps may follow a whole orbit."""


def whole_number(
    value: object, name: str, least: int = 0, most: int | None = None, *, advice: str = ""
) -> int:
    """An integer of Python, NumPy or SymPy in this range, as an ``int``. True and 2.0 are refused.

    >>> whole_number(0, "tries", 1)
    Traceback (most recent call last):
    ands_symbolic.runtime.errors.BadInput: tries must be a whole number from 1 up, not 0
    """
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    end = "up" if most is None else f"to {most:,}"
    fault = f"{name} must be a whole number from {least} {end}, not {quoted(value, 40)}"
    raise BadInput(f"{fault}; {advice}" if advice else fault)


def checked_digits(digits: object) -> int:
    return whole_number(digits, "digits", 1, MOST_DIGITS)
