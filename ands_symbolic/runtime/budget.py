"""The time limit of a call."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from .errors import BadInput, OutOfTime

_watchers: ContextVar[tuple[Callable[[int], None], ...]] = ContextVar("watchers", default=())


def spend(steps: int = 0) -> None:
    """Exact arithmetic reports its work here, so that the limits in force can stop it."""
    for watcher in _watchers.get():
        watcher(steps)


@contextmanager
def watched(watcher: Callable[[int], None]) -> Iterator[None]:
    token = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(token)


class Budget:
    """A time limit that starts when it is made; ``None`` is no limit.

    >>> Budget(60).check()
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
        """Inside a ``with`` block, exact arithmetic and sign tests check this budget too."""
        return watched(lambda _: self.check())
