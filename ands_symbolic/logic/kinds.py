"""The kinds of ``Instance`` whose checks the kernel trusts. A proof cannot bring its own.

They are listed by name because ``claims/``, which defines them, stands above the kernel.
"""

from __future__ import annotations

import sys

TRUSTED = {"stated": ("Stated",), "approximation": ("Approximates",)}
"""The classes, under their modules in ``claims/``."""


def is_trusted(kind: type) -> bool:
    """Whether this is the very class that a listed module defines, whatever it calls itself."""
    return any(
        getattr(sys.modules.get(f"ands_symbolic.claims.{module}"), name, None) is kind
        for module, names in TRUSTED.items()
        for name in names
    )
