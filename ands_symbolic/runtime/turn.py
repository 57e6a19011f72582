"""Threads take turns, because FLINT, mpmath and BLAS keep their settings for the whole process.

Only the thread whose turn it is may change such a setting, and it does so through ``exclusive``.
Whenever it gives up the turn its settings are undone, and they are made again when it resumes. So
each thread computes as if it were alone, and the caller's own settings come back in the end.

``Budget.enforced`` and ``exact.balls.precision`` take the turn, and ``spend`` passes it on, so new
code has only one rule to keep: **never wait for another thread while it is your turn.** Users'
callbacks, executors and locks are waited for inside ``aside``. Python's import locks are safe
because no module takes the turn as it is imported, which a test checks.

A wait for the turn can raise OutOfTime. Code that catches it has neither turn nor settings until it
next spends or enters a block. Balls are right at any precision, but series are not at any length,
so never catch OutOfTime inside ``series_length``.
"""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ContextDecorator, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeAlias

from .errors import OutOfTime

Setting: TypeAlias = Callable[[], AbstractContextManager[Any]]
"""Gives a new ``with`` block each time, which makes a setting and then undoes it."""

_TURN_SECONDS = 0.002
"""How long a turn lasts if another thread waits: many times what passing it on costs."""

wait_until: ContextVar[float] = ContextVar("wait_until", default=math.inf)
"""When waiting for another thread raises OutOfTime, by ``time.monotonic``. A Budget sets it."""


class _Thread(threading.local):
    def __init__(self) -> None:
        self.wanted: list[Setting] = []
        """The settings of the ``exclusive`` blocks that this thread is in, outermost first."""
        self.made: list[AbstractContextManager[Any]] = []
        self.turn_began: float | None = None


_me = _Thread()
_turn = threading.RLock()
_next_in_line = threading.Lock()
"""Held while waiting for the turn, so that a thread which passes it on cannot snatch it back."""


class exclusive(ContextDecorator):
    """A ``with`` block, or a decorated function, that runs in this thread's turn with a setting.

    >>> import mpmath
    >>> with exclusive(lambda: mpmath.workprec(200)):
    ...     with aside():
    ...         print(mpmath.mp.prec)
    ...     print(mpmath.mp.prec)
    53
    200
    """

    def __init__(self, setting: Setting = nullcontext) -> None:
        self._setting = setting

    def _recreate_cm(self) -> exclusive:
        return exclusive(self._setting)

    def __enter__(self) -> None:
        self._depth = len(_me.wanted)
        try:
            _me.wanted.append(self._setting)
            _resume()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        # Going back to a depth also clears up after an inner block that Ctrl-C cut in two.
        del _me.wanted[self._depth :]
        _undo(self._depth)
        if not self._depth:
            _give_up()


@contextmanager
def aside() -> Iterator[None]:
    """Inside a ``with`` block, other threads may have the turn, and our settings are undone."""
    wanted = _me.wanted
    _give_up()
    _me.wanted = []
    try:
        yield
    finally:
        _me.wanted = wanted
        if wanted:
            _resume()


class Lock:
    """For an object that changes as it is used. Unlike the turn, it is not passed on.

    Waiting for it ends with the time limit, and a copy of the object gets a new one.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()

    @contextmanager
    def held(self) -> Iterator[None]:
        is_held = False
        try:
            if not (is_held := self._lock.acquire(blocking=False)):
                with aside():
                    is_held = _wait_for(self._lock)
            yield
        finally:
            if is_held:
                self._lock.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


def pass_on() -> None:
    """Let a waiting thread have its turn if ours has lasted long enough, and then take it back."""
    began = _me.turn_began
    if began is None:
        if _me.wanted:  # the last wait for the turn ran out of time
            _resume()
    elif _next_in_line.locked() and time.monotonic() - began > _TURN_SECONDS:
        _give_up()
        _resume()


def _resume() -> None:
    """Take the turn if it is not ours, and make the settings that are missing."""
    if _me.turn_began is None:
        _wait_for(_next_in_line)
        try:
            _wait_for(_turn)
        finally:
            _next_in_line.release()
        _me.turn_began = time.monotonic()
    made = _me.made
    for setting in _me.wanted[len(made) :]:
        block = setting()
        block.__enter__()
        made.append(block)


def _undo(depth: int) -> None:
    made = _me.made
    while len(made) > depth:
        made.pop().__exit__(None, None, None)


def _give_up() -> None:
    _undo(0)
    if _me.turn_began is not None:
        _me.turn_began = None
        _turn.release()


def _wait_for(lock: threading.Lock | threading.RLock) -> bool:
    if lock.acquire(blocking=False):
        return True
    seconds = min(max(wait_until.get() - time.monotonic(), 0), threading.TIMEOUT_MAX)
    if not lock.acquire(timeout=seconds):
        raise OutOfTime("the time limit passed while another thread was computing")
    return True


def _after_fork() -> None:
    """The threads that held the locks do not exist in a forked child."""
    global _turn, _next_in_line
    _turn, _next_in_line = threading.RLock(), threading.Lock()
    _undo(0)
    _me.turn_began = None
    wait_until.set(math.inf)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
