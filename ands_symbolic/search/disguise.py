"""Another representation of the same A-NDS, for exercises and for testing other tools."""

from __future__ import annotations

from collections.abc import Collection
from random import Random

from gmpy2 import mpq

from ..exact.linear import identity
from ..exact.real import HALF, ONE, ZERO
from ..exact.vectors import SHORTEST_SPARSE, Vector, is_thin, sparse_row, stored_in
from ..model.change import Change, kinds_of_change
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..runtime.errors import BadInput
from ..runtime.options import whole_number
from .padding import REDUNDANCIES, Padding

MOST_ADDED_WEIGHTS = 10_000_000

# Halves are exact in binary too, so a model with such weights can still be saved as arrays.
_NONZERO = [mpq(p, 2) for p in range(-6, 7) if p]
_SCALES = [sign * size for sign in (ONE, -ONE) for size in (HALF, ONE, 2 * ONE)]
_SPEEDS = [mpq(p, 2) for p in (1, 3, 4, 5, 6)]
_BLOCK = 4
"""States that are mixed with each other. In a longer chain the entries of P⁻¹ would grow."""
_FEW = 4
"""The weights that an added unit gets, in or out, if the model is sparse: it stays so."""


def disguise(
    model: Representation | Pair,
    *,
    seed: int | str = 0,
    split: int | None = None,
    dead: int | None = None,
    constant: int | None = None,
    visible: int | None = None,
    cancelling: int | None = None,
    shuffle: bool = True,
    flip: bool = True,
    rational: bool = True,
    up_to: str | Collection[str] | None = None,
) -> Representation:
    """The same A-NDS with redundant hidden units added, and all of them shuffled and flipped.

    The counts say how many units to add against each condition of section 4.3: ``dead`` (A),
    ``constant`` (B), ``visible`` (copies of visible units, C), ``split`` (copies of hidden units,
    D), and ``cancelling`` pairs (D, and then A). If no count is given, a fifth of the hidden
    units, rounded up, are split, and one of each other kind is added; otherwise the rest are 0.
    A constant unit has bias 0 unless ``rational`` is false, since its tanh enters w0.
    The time is linear in the size of the result.

    With ``up_to``, which is "coordinates", "time" or both, a random change of that kind is applied
    first, so that the result is the same only up to such a change.

    >>> from ands_symbolic import equivalent
    >>> mu = Representation([[0, 1, 2]], [[1, 3]])
    >>> other = disguise(mu, seed=1)
    >>> other.r, equivalent(mu, other).status
    (7, 'proved')
    """
    mu = as_representation(model)
    if kinds := kinds_of_change(up_to):
        if mu.n * (mu.n + 2 * mu.r) > MOST_ADDED_WEIGHTS:
            raise BadInput(
                f"a change writes out every weight, zeros included, and this model has more than "
                f"{MOST_ADDED_WEIGHTS:,}, which is the limit; disguise it without a change"
            )
        mu = mu.transformed(_random_change(Random(f"change/{seed}"), mu.n, kinds))
    given = dict(zip(REDUNDANCIES, (dead, constant, visible, split, cancelling), strict=True))
    counts = _counts(mu, given)
    random, padding, n = Random(str(seed)), Padding(mu), mu.n
    sparse = n >= SHORTEST_SPARSE and is_thin(n * len(mu.w), sum(map(bool, stored_in(mu.w))))

    def weights(length: int) -> Vector:
        if sparse:
            places = random.sample(range(length), _FEW)
            return sparse_row(length, [(j, random.choice(_NONZERO)) for j in places])
        return tuple(random.choices(_NONZERO, k=length))

    for unit in _spread(random, range(n, n + mu.r), counts["split"]):
        padding.split(unit, weights(n))
    for unit in _spread(random, range(n), counts["visible"]):
        padding.split(unit, weights(n))
    for _ in range(counts["dead"]):
        padding.dead(weights(n + 1))
    for _ in range(counts["constant"]):
        padding.constant(weights(n), ZERO if rational else random.choice(_NONZERO))
    for _ in range(counts["cancelling"]):
        padding.cancelling(weights(n), weights(n + 1))
    units = list(range(n, len(padding)))
    for unit in units:
        if flip and random.getrandbits(1):
            padding.flip(unit)
    if shuffle:
        random.shuffle(units)
    return padding.model(units)


def _random_change(random: Random, n: int, kinds: Collection[str]) -> Change:
    """Shears and powers of 2, so that P⁻¹ is as short as P, and exact in binary."""
    speed = random.choice(_SPEEDS) if "time" in kinds else ONE
    rows = list(map(list, identity(n)))
    if "coordinates" not in kinds:
        return Change.of(rows, speed=speed)
    order = random.sample(range(n), n)
    neighbours = [(order[k - 1], order[k]) for k in range(n) if k % _BLOCK]
    for i, j in neighbours + [(j, i) for i, j in neighbours]:
        sign = random.choice((ONE, -ONE))
        rows[i] = [x + sign * y if y else x for x, y in zip(rows[i], rows[j], strict=True)]
    scales = random.choices(_SCALES, k=n)
    rows = [[x * scale if x else x for x in row] for row, scale in zip(rows, scales, strict=True)]
    return Change.of(random.sample(rows, n), random.choices(_NONZERO, k=n), speed)


def _spread(random: Random, units: range, count: int) -> list[int]:
    """So many of these units, none twice before each has been taken once."""
    rounds, rest = divmod(count, len(units)) if count else (0, 0)
    return [*units] * rounds + random.sample(units, rest)


def _counts(mu: Representation, given: dict[str, int | None]) -> dict[str, int]:
    if all(count is None for count in given.values()):
        return dict.fromkeys(given, 1) | {"split": -(-mu.r // 5)}
    counts = {kind: 0 if k is None else whole_number(k, kind) for kind, k in given.items()}
    if counts["split"] and not mu.r:
        raise BadInput("this model has no hidden unit to split; ask for another kind of unit")
    if (sum(counts.values()) + counts["cancelling"]) * (2 * mu.n + 1) > MOST_ADDED_WEIGHTS:
        raise BadInput(f"that adds more than {MOST_ADDED_WEIGHTS:,} weights; ask for fewer units")
    return counts
