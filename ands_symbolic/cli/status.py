"""How a command ends: exit statuses, a hard time limit, and text that is safe to print."""

from __future__ import annotations

import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..runtime.errors import OutOfTime

STATUS = {"proved": 0, "refuted": 1, "unknown": 3}
BAD_INPUT, CRASH, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141

interrupted = threading.Event()
"""Set by Ctrl-C. A fault that follows is its doing: ctypes turns it into an ArgumentError."""

_GRACE, _RETRY = 2, 0.01
_LONGEST_ALARM = 10**8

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
def time_limit(seconds: float) -> Iterator[None]:
    """Stop work that does not stop by itself soon after its timeout, where the system allows."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise _Alarm

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, min(seconds + _GRACE, _LONGEST_ALARM), 1)
    try:
        yield
    except _Alarm:
        raise OutOfTime(
            f"the time limit of {seconds:g} s passed; raise it with --timeout"
        ) from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
