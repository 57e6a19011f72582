"""Limits on size and time. Input past one is refused; work past one is undecided."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from .errors import BadInput, OutOfTime

MAX_DIGITS = 1_000_000
"""Digits written in one number."""

MAX_EXPONENT = 100_000
"""Digits that an exponent or a power may produce, since those are short to write."""

MAX_NESTING = 60
"""Depth of brackets, powers and function calls."""

MAX_DEGREE = 1_000
"""Degree of a root, and power of anything but a rational number."""

MAX_PRODUCT = 250_000
"""Pairs of terms in one product of polynomials."""

MAX_EXPANSION = 50_000
"""Pairs of terms multiplied out for one sum, product or power that users write."""

MAX_ROOT_SIZE = 100_000
"""The square of a polynomial's degree times the bits of its largest coefficient, in ``root``."""

MAX_ATOM_LENGTH = 1_000_000
"""Characters in the argument of one function, with every definition written out."""

MAX_ENTRIES = 50_000_000
"""Entries of one matrix."""

MAX_BITS = 1 << 22
"""Precision for a number whose sign is known to be decidable."""

MAX_HOPEFUL_BITS = 1 << 15
"""Precision for a number that might be a zero which we cannot recognise."""

_watchers: ContextVar[tuple[Callable[[int], None], ...]] = ContextVar("watchers", default=())


def spend(steps: int = 0) -> None:
    """Exact arithmetic reports its work here, so that the limits in force can stop it."""
    for watcher in _watchers.get():
        watcher(steps)


@contextmanager
def _watched(watcher: Callable[[int], None]) -> Iterator[None]:
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


def expansion_limit(extra: int) -> AbstractContextManager[None]:
    """Inside a ``with`` block, allow ``MAX_EXPANSION`` steps and this many more."""
    left = MAX_EXPANSION + extra

    def charge(steps: int) -> None:
        nonlocal left
        left -= steps
        if left < 0:
            raise OutOfTime(f"multiplying this out is past the limit of {MAX_EXPANSION:,} steps")

    return _watched(charge)


class Deadline:
    """A time limit that starts when it is made; ``None`` is no limit.

    >>> Deadline(60).check()
    """

    def __init__(self, seconds: float | None) -> None:
        if seconds is not None and not seconds > 0:
            raise BadInput(f"the timeout must be a positive number of seconds, not {seconds}")
        self.seconds = math.inf if seconds is None else seconds
        self._end = time.monotonic() + self.seconds

    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def check(self) -> None:
        if not self.remaining():
            raise OutOfTime(f"the time limit of {self.seconds:g} s passed")

    def enforced(self) -> AbstractContextManager[None]:
        """Inside a ``with`` block, exact arithmetic and sign tests check this deadline too."""
        return _watched(lambda _: self.check())
