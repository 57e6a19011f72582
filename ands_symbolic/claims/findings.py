"""The values that were found, as balls and in a few words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from flint import arb
from gmpy2 import mpq

from ..exact.balls import enclose, precision
from ..exact.enclosure import Enclosure
from ..exact.real import ZERO, Real, parameters
from ..exact.writing import brief, text
from ..model.change import Change
from ..model.change_display import equations, summary
from ..model.pair import Pair
from ..model.representation import Representation
from .values import Between, Members

_MOST_SHOWN = 8
_BITS_PER_DIGIT = 4  # log2(10), rounded up
_GUARD_BITS = 64  # keeps the rounding of a few operations far below the last digit


def bits_for(digits: int) -> int:
    return _GUARD_BITS + _BITS_PER_DIGIT * digits


def balls(names: Iterable[str], bounds: Mapping[str, Between]) -> dict[str, arb]:
    """Around these enclosed numbers. Without an upper bound, the ball decides nothing."""
    ends = {name: (bounds[name].low, bounds[name].high) for name in names}
    return {
        name: arb.nan() if high is None else enclose(ZERO + low).union(enclose(ZERO + high))
        for name, (low, high) in ends.items()
    }


def value_text(
    value: Any, bounds: Mapping[str, Between], digits: int = 8, *, in_full: bool = False
) -> str:
    """A value that was found: briefly, or exactly as it would be typed."""
    if isinstance(value, tuple):
        inner = ", ".join(value_text(x, bounds, digits) for x in value[:_MOST_SHOWN])
        return f"({inner}{', ...' * bool(value[_MOST_SHOWN:])})" if value[1:] else inner
    if isinstance(value, Members):
        return f"a set of which {len(value.certain)} are listed"
    if isinstance(value, Representation | Pair):
        return "; ".join(str(value).splitlines())
    if isinstance(value, Change):
        return f"({', '.join(equations(value) if in_full else summary(value))})"
    if not isinstance(value, Real | mpq):
        return str(value)
    known = bounds.get(brief(value))
    if known is not None and known.high is None:
        return "infinite" if known.is_infinite else f"at least {known.low}"
    if known is not None and isinstance(known.low, int):
        return f"between {known.low} and {known.high}"
    if not parameters(value).isdisjoint(bounds) and parameters(value) <= bounds.keys():
        with precision(bits_for(digits)):
            ball = enclose(value, balls(parameters(value), bounds))
            return Enclosure.of(ball).text(digits) if ball.is_finite() else "not known"
    return text(value) if in_full else brief(value)
