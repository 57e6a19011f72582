"""What a cell holds, and columns of cells as floats."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from ...exact.pacing import paced
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from .data import Array

# Possessive, so that a long run of digits is not tried in every way.
_NUMBER = re.compile(r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:[eE][-+]?[0-9]++)?")
_NOT_IN_A_NUMBER = re.compile(r"[^-+0-9.,eE]")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_GROUPED = re.compile(r"[-+]?[0-9]{1,3}(?:[.,'’\s][0-9]{3})+(?:[.,][0-9]+)?")
_STARTS_AS_A_NUMBER = re.compile(r"[-+−–.<>≤≥~'=($€£ ]*\d(?!/\D)")
"""As in <0.1, $5 and 1/3, but not in the unit 1/s."""

_FAILURE = re.compile(r"#+|#[¡¿]?[^\W\da-z][^\sa-z]*|Err:[0-9]+|[-+−]?(?:(?i:inf|infinity)|∞)")
"""What programs write in place of a number: ####, #DIV/0! in any language, Err:502 and inf."""

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "?", "."})
_MINUS = str.maketrans("−–", "--")

T = TypeVar("T")

_BATCH = 20_000
"""Cells converted between two looks at the time limit."""


def watched(items: Iterable[T]) -> Iterator[T]:
    """Rows or cells, until the time limit passes. One costs about 20 entries of a matrix."""
    spend()
    return paced(items, cost=20)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.translate(_MINUS)) is not None


def is_failure(cell: str) -> bool:
    return _FAILURE.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Whether a cell is a number, or stands where a program failed to write one."""
    return is_number(cell) or is_failure(cell)


def are_words(cells: Iterable[str]) -> bool:
    """Whether there are words, and nothing that was meant as a number."""
    words = failures = False
    for cell in cells:
        if _STARTS_AS_A_NUMBER.match(cell):
            return False
        if is_failure(cell):
            failures = True
        elif cell.lower() not in _MISSING:
            words = True
    return words and not failures


class Numbers:
    """Reads the columns of one file, which must have one decimal mark throughout.

    ``option`` picks the columns of a table of times, and is named where that would help.
    """

    def __init__(self, lines: Sequence[int], option: str = "") -> None:
        self._lines, self._option = lines, option
        self._first_with: dict[str, str] = {}
        self._has_decimal_comma = False

    def column(self, cells: Sequence[str], heading: str) -> Array:
        values = np.empty(len(cells))
        for start in range(0, len(cells), _BATCH):
            spend()
            part = slice(start, start + _BATCH)
            values[part] = self._batch(cells[part], self._lines[part], heading)
        return values

    def check_marks(self) -> None:
        """Call this after the last column."""
        comma, point = map(self._first_with.get, ",.")
        if comma and point:
            raise BadInput(
                f"the numbers have both commas ({comma}) and points ({point}); "
                "use one decimal mark, and no thousands separators"
            )
        if comma and not self._has_decimal_comma:
            raise BadInput(
                f"the comma in {comma} may mark decimals or thousands; "
                "write decimal points, and no thousands separators"
            )

    def _batch(self, cells: Sequence[str], lines: Sequence[int], heading: str) -> Array:
        if not (joined := "".join(cells)).isascii():
            cells, joined = [cell.translate(_MINUS) for cell in cells], joined.translate(_MINUS)
        values = np.array([math.nan])
        if not _NOT_IN_A_NUMBER.search(joined):  # float() would also take 1_000 and nan
            with suppress(ValueError):
                pointed = [cell.replace(",", ".") for cell in cells] if "," in joined else cells
                values = np.fromiter(map(float, pointed), float, len(cells))
        if not np.isfinite(values).all():
            line, cell = next(x for x in zip(lines, cells, strict=True) if not _is_finite(x[1]))
            raise BadInput(f"line {line}, column {heading!r:.40}: {_fault(cell, self._option)}")
        for mark in ",.":
            if mark in joined and mark not in self._first_with:
                k = next(k for k, cell in enumerate(cells) if mark in cell)
                self._first_with[mark] = f"{cells[k]:.30} on line {lines[k]}"
        if "," in joined and not self._has_decimal_comma:
            self._has_decimal_comma = any("," in c and not _THOUSANDS.fullmatch(c) for c in cells)
        return values


def _is_finite(cell: str) -> bool:
    return is_number(cell) and math.isfinite(float(cell.replace(",", ".")))


def _fault(cell: str, option: str) -> str:
    if cell.lower() in _MISSING:
        uneven = " (uneven sampling is fine)" * bool(option)
        return f"the value is missing; fill it in or delete the row{uneven}"
    if set(cell) == {"#"}:
        return f"{cell!r:.40} is a number that did not fit; widen the column, and save it again"
    if _GROUPED.fullmatch(cell):
        return f"{cell!r:.40} has thousands separators; save the numbers without them"
    if re.match(r"[0-9]+[-/:.][0-9]+[-/:.][0-9]|[0-9]+:[0-9]", cell):
        return f"{cell!r:.40} is a date or a clock time; give the elapsed time as a number"
    if re.fullmatch(r"[-+]?[0-9]+/[0-9]+", cell):
        return f"{cell!r:.40} is a fraction; write it as a decimal"
    other = f"delete the row, or name the columns to use with {option}"
    fix = f"correct it, {other}" if option else "correct it, or delete the row"
    return f"{cell!r:.40} is not a finite number; {fix}"
