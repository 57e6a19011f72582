"""``within``: prove or refute that two fields are within an error of each other on a box."""

from __future__ import annotations

from collections.abc import Collection
from concurrent.futures import Executor
from functools import partial
from typing import Any

from ..fields.distance import System, difference
from ..model.change import kinds_of_change
from ..model.matching import matching
from ..model.pair import Pair, as_system
from ..numerics.arrays import arithmetic
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, Undecided
from ..runtime.workers import Workers
from .distance import Distance, decided
from .request import read_box, read_error
from .up_to import DistanceUpTo, decided_up_to


@long_call
def within(
    first: System | Pair,
    second: System | Pair,
    *,
    box: Any,
    error: Any,
    up_to: str | Collection[str] | None = None,
    timeout: float | None = 60,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Distance:
    """Prove that the fields' Euclidean distance is at most ``error`` on the box, or find a point.

    States are matched by name, or by position if no name is shared.

    With ``up_to``, which is "coordinates", "time" or both, a change y = P x + q with a speed s is
    fitted first, and the claim is |X(x) - P⁻¹ Y(P x + q)/s| <= error. So the box and the error are
    the first model's. If no such change is found the answer is unknown, and never refuted.

    >>> from ands_symbolic import Representation
    >>> one, two = Representation([[0, 1]]), Representation([[0, 0, 1]], [[0, "1.01"]])
    >>> within(one, two, box="-3:3", error="0.005").status
    'proved'
    >>> within(one, two, box="-3:3", error="0.004").status
    'refuted'
    >>> far = two.transformed(P=100, q=[7], s=3)
    >>> found = within(one, far, box="-3:3", error="0.005", up_to=["coordinates", "time"])
    >>> found.status, round(found.change.s)
    ('proved', 3)
    """
    budget = Budget(timeout, progress)
    kinds = kinds_of_change(up_to)
    first, second = (as_system(model, any_size=not kinds) for model in (first, second))
    if first.n != second.n:
        raise BadInput(f"the models have {first.n} and {second.n} states; a distance needs equal n")
    for model in (first, second):
        model.require_numbers("a distance")
    # A change of coordinates itself says which state is which.
    states = None if "coordinates" in kinds else matching(first, second)
    aligned = second.reordered(states.second) if states else second
    sides, limit = read_box(box, first.n), read_error(error, zero=True)
    asked: dict[str, Any] = {"models": (first, second), "_box": sides, "_error": limit}
    asked["matching"] = states
    try:
        with budget.enforced(), Workers(executor) as workers, arithmetic():
            if kinds:
                return decided_up_to(kinds, aligned, asked, workers)
            return decided(difference(first, aligned), asked, workers)
    except Undecided as obstacle:
        unknown = partial(DistanceUpTo, up_to=kinds) if kinds else Distance
        return unknown(status="unknown", reason=f"{obstacle}.", **asked)
