"""Long loops that a time limit can stop, at almost no cost to each turn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from ..runtime.budget import spend

T = TypeVar("T")

_BETWEEN_CHECKS = 20_000
"""Entries of a matrix that are handled in some milliseconds."""


def batches(items: Iterable[T], cost: int = 1) -> Iterator[list[T]]:
    """The items in lists, with a look at the time limit before each list but the first.

    ``cost`` is the work on one item, counted in entries of a matrix: for a row, its length.
    """
    waiting, size = iter(items), max(1, _BETWEEN_CHECKS // max(1, cost))
    while batch := list(islice(waiting, size)):
        yield batch
        if len(batch) == size:
            spend()


def paced(items: Iterable[T], cost: int = _BETWEEN_CHECKS) -> Iterator[T]:
    """The items one by one, taken in ``batches``; without a ``cost``, each is a batch.

    >>> sum(paced(range(5), cost=10**6))
    10
    """
    return chain.from_iterable(batches(items, cost))
