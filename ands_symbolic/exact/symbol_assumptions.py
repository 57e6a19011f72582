"""What a caller's SymPy symbol assumes, as conditions on a real parameter."""

from __future__ import annotations

from typing import Any

from ..runtime.errors import BadInput
from .conditions import Condition
from .real import Scalar

_SIGN_FACTS = frozenset(
    prefix + fact
    for fact in ("positive", "negative", "nonpositive", "nonnegative", "nonzero")
    for prefix in ("", "extended_")
) | {"zero"}


def sign_conditions(symbol: Any, x: Scalar) -> list[Condition]:
    """The conditions on x that leave it just the real values which the symbol may take.

    Only a sign can be said in conditions. A symbol that assumes more, such as an integer, is
    refused: an answer for all real values could be refuted at a value that the symbol never takes.
    """
    facts = symbol.assumptions0
    signs = {fact: holds for fact, holds in facts.items() if fact in _SIGN_FACTS}
    advice = f"use Symbol({symbol.name!r}), with at most a sign, and give it values with .subs"
    try:
        real = type(symbol)(symbol.name, real=True, **signs)
    except ValueError:  # SymPy's InconsistentAssumptions
        raise BadInput(f"the symbol {symbol.name} has no real value; {advice}") from None
    if more := sorted(facts.items() - real.assumptions0.items(), key=lambda f: (not f[1], f[0])):
        listed = ", ".join(f"{fact}={holds}" for fact, holds in more[:6])
        raise BadInput(
            f"the symbol {symbol.name} assumes {listed}, but a parameter ranges over real "
            f"intervals; {advice}"
        )
    if real.is_zero:
        return [Condition(x, "==")]
    if real.is_nonnegative or real.is_nonpositive:
        return [Condition(x if real.is_nonnegative else -x, ">" if real.is_nonzero else ">=")]
    return [Condition(x, "!=")] if real.is_nonzero else []
