"""The linear part L of a field, and the time constants that it may stand for."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any

from ..exact.conditions import Condition
from ..exact.decide import sign
from ..exact.functions import require
from ..exact.pacing import paced
from ..exact.reading import Reader, at_fault, listed
from ..exact.real import ONE, ZERO, Scalar, parameters
from ..exact.vectors import Matrix, Vector, sparse_row
from ..runtime.errors import BadInput, Undecided


def diagonal(entries: Sequence[Scalar]) -> Matrix:
    n = len(entries)
    return tuple(sparse_row(n, [(i, x)]) for i, x in paced(enumerate(entries), cost=n))


def read_linear_part(reader: Reader, n: int, tau: Any, L: Any) -> Matrix:
    """L as given, or -diag(1/tau); tau is 1 if neither is given."""
    if L is not None:
        if tau is not None:
            raise BadInput("both tau and L are given; keep one of them")
        rows = reader.matrix(L, "L", any_size=True)
        if len(rows) != n or len(rows[0]) != n:
            raise BadInput(f"L must have {n} rows of {n} entries, one for each state")
        return rows
    if getattr(tau, "ndim", None) == 0:
        tau = tau[()]
    if isinstance(tau, str) or not hasattr(tau, "__len__"):
        return diagonal([_rate(reader, 1 if tau is None else tau, "tau")] * n)
    taus = listed(tau, "tau", "a number or a list")
    if len(taus) != n:
        raise BadInput(f"tau has {len(taus)} entries; give one number, or a list of {n}")
    return diagonal([_rate(reader, x, f"tau, entry {i}") for i, x in enumerate(taus, 1)])


def _rate(reader: Reader, tau: Any, place: str) -> Scalar:
    name = tau if isinstance(tau, str) else "inf" if _is_infinite(tau) else ""
    if name.strip().lower() in ("inf", "infinity", "oo", "∞"):
        return ZERO
    value = reader.scalar(tau, place)
    try:
        require(
            value, ">", place + ' must be positive, or "inf" for no leak, not {}', reader.domain
        )
    except Undecided as error:
        raise at_fault(error, place) from None
    return -ONE / value


def _is_infinite(tau: Any) -> bool:
    return not hasattr(tau, "__len__") and bool(tau == math.inf)


def rates(linear: Matrix) -> Vector | None:
    """The diagonal of L, or None if L has other entries."""
    entries = tuple(row[i] for i, row in enumerate(linear))
    n = len(entries)
    counts = (row.count(ZERO) + bool(x) for row, x in zip(linear, entries, strict=True))
    return entries if all(count == n for count in paced(counts, cost=n)) else None


def time_constants(
    linear: Matrix, assumptions: Collection[Condition]
) -> tuple[Scalar | None, ...] | None:
    """One tau a state (None for no leak), or None if L is not -diag(1/tau) with tau > 0."""
    entries = rates(linear)
    if entries is None:
        return None
    taus = tuple(-ONE / x if x else None for x in entries if not x or _leaks(x, assumptions))
    return taus if len(taus) == len(entries) else None


def _leaks(rate: Scalar, assumptions: Collection[Condition]) -> bool:
    try:
        if parameters(rate):
            return Condition(-ONE / rate, ">") in assumptions
        return sign(rate) < 0
    except Undecided:
        return False
