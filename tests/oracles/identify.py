"""Pairs and networks with known answers, for the tests of nds and identify."""

import json
import random
from fractions import Fraction

from ands_symbolic.model.pair import Pair
from ands_symbolic.model.representation import Representation

EXAMPLE_11 = Representation([[0, 0, 0], [0, 0, 0]], tau=5)
EXAMPLE_12 = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
TWINS = [[0, 0, 1, -1], [1, 0, 0, 0], [1, 0, 0, 0]]
HIDDEN_ZERO = "(tanh(2) - 2*tanh(1)/(1 + tanh(1)^2))"

# With no leak, 2 tanh u3 = 1 + tanh u2 is invariant, though no affine relation among the u's is.
CURVED = Pair([[0, 0, -1, 2], [1, 0, 0, 1], [1, 0, 1, 0]], h=[0, "atanh(1/2)"], tau="inf")
LATE = Pair(
    [[0, 0, 1, 1, 1], [0, 1, 2, 3, 0], [0, 0, 4, 3, 4], [0, -1, 2, 5, 4]], [[0, 2], [0, 3], [0, 4]]
)


def chain(r):
    """x' = -x + tanh z_1, z_i' = -z_i + tanh z_(i+1), z_r' = -z_r + 1, with h = 0."""
    rows = [[int(j == i + 2) for j in range(r + 2)] for i in range(r)]
    return Pair([*rows, [1] + [0] * (r + 1)], h=[0] * r)


def ladder(m):
    """Pairs of units, each driven by 1 and 2 times a difference that is ever flatter at t = 0."""
    rows = [[0] * (m + 1) for _ in range(m)]
    for i, row in enumerate(rows):
        if i < 2:
            row[0] = i + 1
        else:
            row[i - i % 2 - 1 : i - i % 2 + 1] = [2 * (1 + i % 2), -(1 + i % 2)]
    return Representation(rows)


def dense(n, r=0, seed=0, **options):
    chance = random.Random(seed)
    Wv, A = (
        [[Fraction(chance.randint(-999, 999), 1000) for _ in range(width)] for _ in range(height)]
        for height, width in ((n, 1 + n + r), (r, 1 + n))
    )
    return Representation(Wv, A, **options)


def scattered(count, n):
    chance = random.Random(0)
    return [[chance.randint(-300, 300) / 100 for _ in range(n)] for _ in range(count)]


def stored(verdict):
    """Its certificate, as read back from a file."""
    return json.loads(json.dumps(verdict.certificate()))
