"""Time limits for models so large that one product or inverse of matrices takes seconds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ..runtime.workers import interruptible

R = TypeVar("R")

_QUICK = 64**3
"""Products of short balls that FLINT does in a few tenths of a second, with room to spare."""

_SHORT_DIGITS = 100
"""A product of longer balls costs at least in proportion to their digits."""


def is_large(n: int, digits: int) -> bool:
    return bool(n**3 * max(1, digits / _SHORT_DIGITS) ** 1.5 > _QUICK)


def apart_if_large(n: int, task: Callable[[int], R], digits: int) -> R:
    """``task(digits)``, in a process that can be stopped if its n×n matrices need that."""
    return interruptible(task, digits) if is_large(n, digits) else task(digits)
