"""Limits on size. Input past one is refused; work past one is undecided."""

from contextlib import AbstractContextManager

from ..runtime.budget import step_limit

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
"""Entries of one matrix that is written out, zeros and all."""

MAX_SPARSE_LENGTH = 1_000_000
"""Rows, and columns, of a matrix that is given by its entries other than 0."""

MAX_BITS = 1 << 22
"""Precision for a number whose sign is known to be decidable."""

MAX_HOPEFUL_BITS = 1 << 15
"""Precision for a number that might be a zero which we cannot recognise."""

# No precision below bears on soundness: a ball that is too wide decides nothing.

QUICK_BITS = 64
"""One machine word: for a first look, which settles most signs."""

FINE_BITS = 128
"""Enough to part numbers that agree in every digit of a double."""

AMPLE_BITS = 256
"""For a ball that is computed once, where much may cancel."""

REPORTED_BITS = 80
"""Correct bits in a ball that users see: about 24 digits."""

MAX_DETERMINANT_BITS = 8192
"""Precision for the values of units at points, whose determinant may well be 0."""

SATURATED = 20
"""Beyond this argument tanh is within 10^-17 of ±1, so a double cannot tell them apart."""


def expansion_limit(extra: int) -> AbstractContextManager[None]:
    """Inside a ``with`` block, allow ``MAX_EXPANSION`` steps and this many more."""
    refusal = f"multiplying this out is past the limit of {MAX_EXPANSION:,} steps"
    return step_limit(MAX_EXPANSION + extra, refusal)
