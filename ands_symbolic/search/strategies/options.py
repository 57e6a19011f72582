"""The sizes and choices that strategies take, checked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from ...runtime.errors import BadInput
from ...runtime.options import whole_number

Size: TypeAlias = "int | tuple[int, int]"
Choice: TypeAlias = "str | Iterable[str]"


def size_range(size: Size, name: str, lowest: int = 0) -> tuple[int, int]:
    least, most = size if isinstance(size, tuple | list) and len(size) == 2 else (size, size)
    advice = "or give a pair (least, most)"
    least = whole_number(least, name, lowest, advice=advice)
    return least, whole_number(most, name, least, advice=advice)


def choices(choice: Choice, known: Sequence[str], name: str) -> list[str]:
    names = [choice] if isinstance(choice, str) else list(choice)
    if not names or not set(names) <= set(known):
        raise BadInput(f"{name} must be one or more of {', '.join(known)}, not {choice!r:.60}")
    return names
