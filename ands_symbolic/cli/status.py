"""Exit statuses, and text that is safe for a terminal."""

from __future__ import annotations

import re
import sys

STATUS = {"proved": 0, "refuted": 1, "unknown": 3}
BAD_INPUT, CRASH, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141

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
    print(plain(text), file=sys.stderr)
