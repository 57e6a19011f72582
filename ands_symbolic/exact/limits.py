"""Limits on size and time. Input past one is refused; work past one is undecided."""

import math
import time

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

MAX_ATOM_LENGTH = 1_000_000
"""Characters in the argument of one function, with every definition written out."""

MAX_ENTRIES = 50_000_000
"""Entries of one matrix."""

MAX_BITS = 1 << 22
"""Precision for a number whose sign is known to be decidable."""

MAX_HOPEFUL_BITS = 1 << 15
"""Precision for a number that might be a zero which we cannot recognise."""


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
