"""The sizes and choices that strategies take, checked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from ...runtime.errors import BadInput

Size: TypeAlias = "int | tuple[int, int]"
Choice: TypeAlias = "str | Iterable[str]"


def size_range(size: Size, name: str, lowest: int = 0) -> tuple[int, int]:
    ends = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(ends) != 2 or set(map(type, ends)) != {int} or not lowest <= ends[0] <= ends[1]:
        raise BadInput(
            f"{name} must be a whole number from {lowest} up, or a pair (least, most) of them, "
            f"not {size!r:.40}"
        )
    return ends[0], ends[1]


def choices(choice: Choice, known: Sequence[str], name: str) -> list[str]:
    names = [choice] if isinstance(choice, str) else list(choice)
    if not names or not set(names) <= set(known):
        raise BadInput(f"{name} must be one or more of {', '.join(known)}, not {choice!r:.60}")
    return names


def numbered(letter: str, count: int) -> tuple[str, ...]:
    return tuple(f"{letter}{i}" for i in range(1, count + 1))
