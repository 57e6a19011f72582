"""Pairs of models that between them need every kind of evidence about changes."""

import random

from ands_symbolic import Representation, equivalent

BOTH = ("coordinates", "time")


def network(weights, tau=1, **options):
    """x' = -x/tau + W g(x)."""
    return Representation([[0, *row] for row in weights], None, tau, **options)


def rings(*sizes):
    n, weights, start = sum(sizes), [], 0
    for size in sizes:
        weights += [[2 * (j == start + (i + 1) % size) for j in range(n)] for i in range(size)]
        start += size
    return network(weights)


def linear(L, b=None):
    return Representation([[c, *[0] * len(L)] for c in b or [0] * len(L)], L=L)


def hidden(rows, columns, L, b=None, **options):
    n = len(L)
    Wv = [[c, *[0] * n, *(w[i] for w in columns)] for i, c in enumerate(b or [0] * n)]
    return Representation(Wv, rows, L=L, **options)


def one(leak, weight, g="tanh", **options):
    return Representation([[0, weight]], L=[[leak]], activation=g, **options)


def drawn(n, r, seed, g="tanh", moved=0):
    """``moved`` is added to the last bias."""
    rng = random.Random(seed)
    rows = [[rng.randint(-9, 9) for _ in range(n + 1)] for _ in range(r)]
    rows[-1][0] = f"{rows[-1][0]} + {moved}"
    Wv = [[rng.randint(-9, 9) for _ in range(1 + n + r)] for _ in range(n)]
    return Representation(Wv, rows, 2, activation=g)


def tiny(rng, n, r):
    """Sparse and with few values, so that units look alike, and rows and columns do not span."""

    def rows(count, width, zeros):
        return [rng.choices([0] * zeros + [1, -1, 2], k=width) for _ in range(count)]

    L = rows(n, n, rng.choice([3, 30]))
    return hidden(rows(r, n + 1, 3) or None, rows(r, n, 3), L, rows(1, n, 9)[0])


P, Q = [[1, 2], [-1, 3]], ["1/2", -1]
MINUS, NONE, SHIFT = [[-1, 0], [0, -1]], [[0, 0], [0, 0]], [[0, 1], [0, 0]]
REDUCIBLE = Representation([[1, 1, 2, 3, 1, 1]], [[1, 2], [-1, -2], [0, -1], [3, 0]], 1)
FREE = one("-k", "2*k", assume="k > 0")

PROVED = {
    "generic": (drawn(2, 2, 1), drawn(2, 2, 1).transformed(P, Q, 3), BOTH),
    "logistic": (
        drawn(2, 1, 2, "logistic"),
        drawn(2, 1, 2, "logistic").with_tanh().transformed(P, Q),
        "coordinates",
    ),
    "reducible": (REDUCIBLE, REDUCIBLE.transformed([[-2]], [1]), "coordinates"),
    "irrational": (one(-1, 2), one(-1, 2).transformed([["sqrt(2)"]], [1], "sqrt(3)"), BOTH),
    "atan": (one(-1, 2, "atan"), one(-1, 2, "atan").transformed([[3]]), "coordinates"),
    "time": (one(-1, 2), one(-3, 6), "time"),
    "parameter": (one(-1, 2), FREE, BOTH),
    "linear": (linear(SHIFT), linear([[0, 0], [5, 0]]), "coordinates"),
}
REFUTED = {
    "states": (one(-1, 2), rings(2), BOTH),
    "units": (one(-1, 2), drawn(1, 2, 0), BOTH),
    "time": (one(-1, 2), one(-3, 5), "time"),
    "backwards": (one(-1, 2), one(1, -2), BOTH),
    "trace": (one(-1, 2), one(-3, 6), "coordinates"),
    "gain": (one(-1, 2), one(-1, 3), BOTH),
    "values": (FREE, one(-1, 2), "coordinates"),
    "bias": (drawn(2, 1, 1), drawn(2, 1, 1, moved="1e-40").transformed(P, Q, 3), BOTH),
    "logistic": (drawn(1, 2, 2, "logistic"), drawn(1, 2, 2, "logistic", 1), "coordinates"),
    "irrational": (drawn(1, 1, 3), drawn(1, 1, 3, moved="sqrt(2)"), BOTH),
    "constant unit": (REDUCIBLE, REDUCIBLE.replace(activation="logistic"), BOTH),
    "root": (
        hidden([[0, 1, 0]], [[1, 0]], [[0, 1], [1, 0]]),
        hidden([[0, 1, 0]], [[1, 0]], [[0, 2], [1, 0]]),
        BOTH,
    ),
    "no leak": (
        hidden([[0, 1], [1, 1]], [[1], [2]], [[0]]),
        hidden([[0, 1], [2, 1]], [[2], [4]], [[0]]),
        BOTH,
    ),
    "rings": (rings(4), rings(2, 2), "coordinates"),
    "jordan": (linear(MINUS), linear([[-1, 1], [0, -1]]), BOTH),
    "nilpotent": (linear(SHIFT), linear(NONE), BOTH),
    "drift": (linear([[0]], [1]), linear([[0]]), BOTH),
    "unseen": (
        hidden([[0, 1, 0]], [[0, 1]], NONE, [0, 1]),
        hidden([[0, 1, 0]], [[0, 1]], NONE, [0, 2]),
        BOTH,
    ),
}


def answer(first, second, up_to, status):
    verdict = equivalent(first, second, up_to=up_to)
    assert verdict.status == status, verdict.reason
    return verdict
