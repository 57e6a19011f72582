"""What the tests of equilibria, cycles, crossings and pictures share."""

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np

from ands_symbolic import Representation


def ring(tau=5):
    """Example 12, which has a Hopf bifurcation at tau = 2."""
    return Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=tau)


def network(seed, n, r=0, spread=3, **options):
    draw = random.Random(seed)

    def rows(count, width, size):
        return [
            [round(draw.gauss(0, size if j else 1), 2) for j in range(width)] for _ in range(count)
        ]

    return Representation(rows(n, 1 + n + r, spread), rows(r, 1 + n, 1), **options)


def agrees(enclosure, printed):
    """Whether all of an enclosure lies within one unit of a decimal's last place."""
    unit = Fraction(10) ** Decimal(printed).as_tuple().exponent
    data = enclosure.to_json(len(printed) + 5)
    return abs(Fraction(data["mid"]) - Fraction(printed)) + Fraction(data["rad"]) <= unit


def has_digits(data, digits):
    """The promise of --digits, on an enclosure as JSON prints it."""
    return Fraction(data["rad"]) * 10**digits <= max(1, abs(Fraction(data["mid"])))


def gaussian(n, gain, patterns=0):
    """Weights of variance gain²/n, on top of those that store some patterns of signs."""
    draw = np.random.default_rng(0)
    stored = draw.choice([-1, 1], (n, patterns))
    weights = draw.normal(size=(n, n)) * gain / n**0.5 + 2.5 * stored @ stored.T / n
    return Representation(np.column_stack([draw.normal(size=n) / 10, weights]).round(4).tolist())
