"""The doubles in a certificate. The nearest one to each number will do, since the proof is then
made for that double."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..numerics.rounding import Floats
from .claim import confirm, field


def double(value: Any, name: str) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    confirm(math.isfinite(number), f'"{name}" must hold finite numbers')
    return number


def doubles(data: Any, key: str, *shape: int | None) -> Floats:
    """The nested lists under a key. None stands for any length, the same in all rows."""
    entries = np.array(field(data, key, list), dtype=object)
    if shape[0] is None and not len(entries):
        return np.empty([size or 0 for size in shape])
    fits = all(size in (None, found) for size, found in zip(shape, entries.shape, strict=False))
    confirm(fits and entries.ndim == len(shape), f'"{key}" has the wrong size')
    return np.reshape([double(x, key) for x in entries.flat], entries.shape)
