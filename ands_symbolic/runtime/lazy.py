"""An attribute that is computed when it is first read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_property(Generic[T]):
    """``functools.cached_property`` as Python 3.12 has it: without a lock.

    That of 3.11 holds one lock for all instances while it computes, and a thread that waited for
    that lock in its turn would never let the holder finish. Two threads may both compute the
    value; both get the one that was ready first.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]  # asked of the class, as by help()
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
