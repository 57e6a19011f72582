"""Weights that shrink towards values of a seed's own, so that seeds keep different witnesses."""

from __future__ import annotations

from functools import lru_cache
from itertools import count
from random import Random

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...exact.real import ONE, ZERO, Scalar

# Easy to work with on paper. 0 and ±1 are left out, since repairs would merge them with others.
_TARGETS = [s * mpq(p, 2) for s in (1, -1) for p in (*range(4, 20, 2), *range(1, 16, 2))]
_OTHERS = [ZERO, ONE, -ONE, mpq(2), mpq(-2), mpq(3), mpq(-3)]


def personal_weights(seed: int | str) -> SearchStrategy[Scalar]:
    """The k-th weight drawn for a case shrinks to a value that depends on k and on the seed.

    The first values are a seed's digits in base 32, scrambled. So any 32 consecutive whole
    numbers differ in the first weight, and any 1,024 in the first two.
    """
    number = seed if isinstance(seed, int) else Random(seed).getrandbits(64)
    place = st.shared(st.builds(count), key=__name__).map(next)
    drawn = st.tuples(place, st.sampled_from([None, *_OTHERS, *[None] * len(_OTHERS)]))
    return drawn.map(lambda t: _target(number, t[0]) if t[1] is None else t[1])


@lru_cache(maxsize=4096)
def _target(seed: int, place: int) -> Scalar:
    higher, lower = divmod(seed, len(_TARGETS) ** place)
    order = Random(f"{place}/{lower}").sample(_TARGETS, len(_TARGETS))
    return order[higher % len(_TARGETS)]
