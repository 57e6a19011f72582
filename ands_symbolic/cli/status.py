"""How a command ends: exit statuses, its time limit, and text that is safe to print."""

from __future__ import annotations

import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from ..runtime.budget import OVERTIME_SECONDS, Budget
from ..runtime.errors import OutOfTime

STATUS = {"proved": 0, "refuted": 1, "unknown": 3}
BAD_INPUT, CRASH, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141

interrupted = threading.Event()
"""Set by Ctrl-C. A fault that follows is its doing: ctypes turns it into an ArgumentError."""

_RETRY = 0.01
_LONGEST_ALARM = 10**8

_limits = ExitStack()
"""What holds the running command to its time limit."""

# Control characters but for the new line, and the marks that reorder text or are not text at all.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    r"""Text whose control characters are spelled out, so that a file cannot steer the terminal.

    >>> print(plain("a\x1b[2J"))
    a\x1b[2J
    """
    return _CONTROLS.sub(lambda match: ascii(match.group())[1:-1], str(text))


def say(text: object = "") -> None:
    """Print a part of the answer."""
    print(plain(text))


def warn(text: object) -> None:
    """Print a remark or a fault, on standard error."""
    if sys.stderr is not None:  # or print would take standard output, and spoil its JSON
        with suppress(OSError):  # Python would exit with 1, which means refuted
            print(plain(text), file=sys.stderr)


class _Alarm(BaseException):
    """No ``Undecided`` yet, or a search that may fail would catch it and go on."""


def guard_interrupts() -> None:
    """Make Ctrl-C end the process quietly wherever it lands, as in one of z3's destructors."""

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    def unraisable(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is KeyboardInterrupt:  # Python drops what a destructor raises
            again = threading.Timer(_RETRY, signal.raise_signal, [signal.SIGINT])
            again.daemon = True
            again.start()
        elif not interrupted.is_set() and lost.exc_type is not _Alarm:
            sys.__unraisablehook__(lost)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = unraisable


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """One budget for all of a command, until ``lift_time_limit``: reading, computing, checking."""
    if seconds is None:
        yield
        return
    budget = Budget(seconds)
    try:
        with _limits:
            _limits.enter_context(budget.enforced())
            _limits.enter_context(_alarm(budget))
            yield
    except _Alarm:  # whatever the budget's own clock says: to return would mean proved
        raise budget.error() from None


def lift_time_limit() -> None:
    """Once there is an answer, it is written and printed whole."""
    _limits.close()


@contextmanager
def _alarm(budget: Budget) -> Iterator[None]:
    """Stop other people's code, which never calls ``spend``, where the system allows."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        # To interrupt a command that is stopping already could leave the alarm on for good.
        if not isinstance(sys.exception(), _Alarm | OutOfTime):
            raise _Alarm

    previous = signal.signal(signal.SIGALRM, ring)
    delay = min(budget.remaining() + 2 * OVERTIME_SECONDS, _LONGEST_ALARM)
    signal.setitimer(signal.ITIMER_REAL, delay, OVERTIME_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
